//! Layer files: choosing agents, stacking, muting, bad input, and what outputs make of them.

use std::collections::BTreeSet;

use polloi_crowd::Layer;
use polloi_shot::settings::Data;

use super::{WALKERS, job, layered, root};
use crate::stage::{Stage, WALKER, area};

fn text(stage: &Stage, name: &str) -> String {
    String::from_utf8(stage.read(name)).unwrap()
}

/// The identities of those whom a `[[hide]]` with these settings hides.
fn hidden(stage: &Stage, settings: &str) -> BTreeSet<String> {
    let [_, crowd] = layered(stage, &format!("[[hide]]\n{settings}"));
    let agents = (0..crowd.shot().agents.len()).filter(|&agent| crowd.is_hidden(agent));
    agents.map(|agent| crowd.shot().identity(agent)).collect()
}

#[test]
fn agents_are_chosen_by_every_test_at_once() {
    let stage = Stage::new();
    stage.simulate(WALKERS);
    let chosen = |settings| Vec::from_iter(hidden(&stage, settings)).join(" ");
    assert_eq!(chosen("agents = [0, '2-3', 'idlers/1']"), "idlers/1 north/0 north/2 north/3");
    assert_eq!(chosen("placement = 'idlers'\nagents = ['5-6']"), "idlers/0");
    assert_eq!(chosen("state = 'idle'"), "idlers/0 idlers/1");
    let region = "region = [[0, 5], [30, 5], [30, 9], [0, 9]]";
    assert_eq!(chosen(region).matches("north").count(), 3);
    assert_eq!(hidden(&stage, &format!("{region}\nwhen = 10")).len(), 0);
}

#[test]
fn a_share_outlasts_a_new_simulation_and_the_gone_are_listed() {
    let stage = Stage::new();
    stage.simulate(&format!("frames = [1, 3]\n{WALKER}{}", area("north", 100, 0, "")));
    let [third, half] = ["share = 0.33", "share = 0.5"].map(|own| hidden(&stage, own));
    assert!(third.is_subset(&half) && (35..65).contains(&half.len()) && third.len() < half.len());

    let placements = area("south", 7, 20, "") + &area("north", 60, 0, "");
    stage.simulate(&format!("frames = [1, 3]\nseed = 9\n{WALKER}{placements}"));
    let is_left = |own: &&String| own[6..].parse::<usize>().unwrap() < 60;
    assert!(
        hidden(&stage, "share = 0.5\nplacement = 'north'").iter().eq(half.iter().filter(is_left))
    );

    let named = "agents = ['north/70', 'north/2', 'west/0', 66, 67]";
    assert_eq!(Vec::from_iter(hidden(&stage, named)), ["north/2", "north/59"]);
    let said = stage.remarks("export crowd.polloi -o a.csv --layer layer.toml", 0);
    assert!(said.contains("`north/70`, `west/0`, `67`") && said.contains("layer.toml:2"), "{said}");
}

#[test]
fn the_hidden_are_in_no_output_and_a_muted_layer_is_no_layer() {
    let stage = Stage::new();
    stage.simulate(WALKERS);
    let (cache, hide) = (
        stage.read("crowd.polloi"),
        "hide = [{ agents = [3] }, { agents = [4], frames = [6, 7] }]",
    );
    stage.write("layer.toml", hide);
    for (file, [gone, kept]) in [("a.ma", ["agent3", "agent4"]), ("a.usda", ["agent3", "agent4"])] {
        stage.run(&format!("export crowd.polloi -o {file} --frames 5-8 --lod-pixels 0 --no-bodies --layer layer.toml"));
        assert!(!text(&stage, file).contains(gone) && text(&stage, file).contains(kept));
    }
    stage.run("export crowd.polloi -o a.csv --frames 5-8 --agents 3-4 --layer layer.toml");
    let rows = text(&stage, "a.csv");
    assert_eq!(Vec::from_iter(rows.lines().skip(1).map(|row| &row[..3])), ["4,5", "4,8"]);

    stage.write("layer.toml", format!("mute = true\n{hide}"));
    stage.run("export crowd.polloi -o a.csv --layer layer.toml");
    stage.run("export crowd.polloi -o b.csv");
    assert!(stage.read("a.csv") == stage.read("b.csv") && cache == stage.read("crowd.polloi"));
}

#[test]
fn a_changed_layer_gives_what_it_would_have_from_the_start_and_reads_back() {
    let stage = Stage::new();
    stage.simulate(WALKERS);
    let [plain, mut crowd] = layered(&stage, "format = 1");
    let by = |x: f64| {
        let place = polloi_job::Place::named("test");
        let number =
            |own| polloi_shot::settings::Value { data: Data::Number(own), place: place.clone() };
        Data::List([x, 0.0, 0.0].map(number).into())
    };
    let mut layer = Layer::new(&stage.path("written.toml"));
    let mut moved = |layer: &Layer| {
        crowd = polloi_io::layer::apply(&crowd, std::slice::from_ref(layer), &mut job()).unwrap();
        (root(&crowd, 0, 9).x - root(&plain, 0, 9).x).round()
    };
    for x in [1.0, 2.0, 4.0] {
        layer.add("move", vec![("by", by(x))]);
    }
    assert_eq!([moved(&layer), moved(&layer)], [7.0; 2]);
    assert!(layer.set("move", 1, "by", Some(by(8.0))) && moved(&layer) == 13.0);
    assert!(layer.set("move", 2, "mute", Some(Data::Flag(true))) && moved(&layer) == 9.0);
    assert!(layer.remove("move", 0) && moved(&layer) == 8.0);
    layer.set_muted(true);
    assert_eq!(moved(&layer), 0.0);
    polloi_io::layer::write(&layer).unwrap();
    let mut read = polloi_io::layer::read(&layer.path).unwrap();
    assert!(read.is_muted());
    read.set_muted(false);
    assert_eq!(moved(&read), 8.0);
}

#[test]
fn a_bad_layer_is_refused_with_its_line_and_a_doubtful_one_is_warned_of() {
    let stage = Stage::new();
    stage.simulate(&format!(
        "{WALKERS}[[ground]]\npolygon = [[-9, -9], [30, -9], [30, 40], [-9, 40]]"
    ));
    for (layer, status, expected) in [
        ("[[hid]]", 1, "did you mean `hide`?"),
        ("format = 2", 1, "use a newer Polloi"),
        ("[[move]]\nagents = [0]", 1, "needs `by`"),
        ("[[retime]]\nkeys = [[9, 9], [1, 20]]", 1, "time does not go on"),
        ("[[hide]]\nwhen = 3", 1, "only for `state` and `region`"),
        ("[[joint]]\nname = 'Hips'\nrotate = [0, 9, 0]", 1, "carries a foot"),
        ("[[duplicate]]\nname = 'north'", 1, "cannot name the new agents"),
        ("[[looks]]\ncolors = { shirt = 'red' }", 1, "a colour such as"),
        ("[[settle]]\nground = [{ mesh = 'lost.obj' }]", 1, "lost.obj"),
        ("[[action]]\nto = 'chear'", 0, "did you mean `cheer`?"),
        ("[[hide]]\nstate = 'wlak'", 0, "did you mean `walk`?"),
        ("[[move]]\nby = [20, 0, 0]", 0, "no ground: `idlers/0`, `idlers/1`"),
    ] {
        stage.write("layer.toml", layer);
        let said = stage.remarks("lint crowd.polloi --layer layer.toml", status);
        assert!(said.contains(expected) && said.contains("layer.toml:"), "{layer}\n{said}");
    }
}

#[test]
fn the_first_layer_format_still_opens() {
    let stage = Stage::new();
    stage.write("crowd.polloi", include_bytes!("../../fixtures/format-1.polloi"));
    let [plain, crowd] = layered(&stage, include_str!("../../fixtures/layer-format-1.toml"));
    assert_eq!(crowd.shot().agents.len(), plain.shot().agents.len() + 1);
    assert!(
        crowd.is_hidden(1) && !crowd.is_hidden(0) && (root(&crowd, 4, 110).y - 2.0).abs() < 1e-3
    );
    let said = stage.run("info layer.toml --json");
    assert!(
        said.contains("\"kind\": \"layer\"") && said.matches("\"place\"").count() == 12,
        "{said}"
    );
}
