//! Caches of format 1.

use std::collections::BTreeSet;

use polloi_cache::{Cache, Change, Setting};
use polloi_job::{Job, Silent};
use polloi_shot::Shot;

use super::{CACHES, fixture, stage, text};

fn open(name: &str) -> Cache {
    Cache::open(&fixture(&format!("{name}.polloi"))).unwrap()
}

fn assert_alike(table: &str, expected: &str, tolerance: f64) {
    assert_eq!(table.lines().count(), expected.lines().count());
    for (row, expected) in table.lines().zip(expected.lines()) {
        let is_alike =
            |(cell, other): (&str, &str)| match (cell.parse::<f64>(), other.parse::<f64>()) {
                (Ok(number), Ok(other)) => (number - other).abs() <= tolerance,
                _ => cell == other,
            };
        let (cells, others) = (row.split(','), expected.split(','));
        let is_same =
            cells.clone().count() == others.clone().count() && cells.zip(others).all(is_alike);
        assert!(is_same, "{row}\nwas\n{expected}");
    }
}

#[test]
fn each_gives_its_table_and_every_other_output() {
    let stage = stage();
    for (name, flags) in CACHES {
        stage.run(&format!("export {name}.polloi -o now.csv {flags}"));
        // Roots are stored. Joints are posed from them, which a later release may do a little better.
        let tolerance = if flags == "--joints" { 0.03 } else { 1e-3 };
        let table = text(&stage, &format!("{name}.csv"));
        assert_alike(&text(&stage, "now.csv"), &table, tolerance);
        let agent = table.lines().nth(1).unwrap().split(',').next().unwrap();
        for (file, part) in [("now.ma", "_Hips"), ("now.usda", "")] {
            let only = format!("--agents {agent} --lod-pixels 0 --no-bodies");
            stage.run(&format!("export {name}.polloi -o {file} {only}"));
            let node = format!("\"agent{agent}{part}\"");
            assert!(text(&stage, file).contains(&node), "{name} as {file}");
        }
    }
}

/// So neither a cache's sections nor a shot's settings have changed their meaning. Where agents are
/// scattered, when they are due and who walks with whom are left out: a later release may differ there.
#[test]
fn each_holds_what_its_shot_file_says() {
    let job = &mut Job::new(Some(1), Silent).unwrap();
    for (name, _) in CACHES {
        let cache = open(name);
        let read = polloi_io::shot::read(&fixture(&format!("{name}.toml")), None, job).unwrap();
        let stored: &Shot = &cache.outset();
        macro_rules! assert_same {
            ($($($part:ident).+)*) => {
                $(assert_eq!(stored.$($part).+, read.$($part).+, "{name}: {}", stringify!($($part).+));)*
            };
        }
        assert_same!(timing seed space origin agent_types spots shapes bounds roads paths);
        assert_same!(attributes labels manners flocks fields navigation traffic.exits dynamics);
        let outline = |shot: &Shot| {
            let groups =
                shot.placements.iter().map(|own| (own.name.clone(), own.agent_type, own.color));
            (Vec::from_iter(groups), shot.ground.len())
        };
        assert_eq!(outline(stored), outline(&read), "{name}");
    }
}

#[test]
fn a_log_keeps_each_kind_of_change() {
    let cache = open("format-1-edits");
    let (mut amendments, mut settings) = (0, BTreeSet::new());
    for (step, change) in cache.changes().map(Option::unwrap) {
        match change {
            Change::Amend(_) => amendments += 1,
            Change::Set { setting, agents, numbers } => {
                if setting == Setting::Speed {
                    assert_eq!((step, &agents[..]), (3, &[0, 1][..]));
                    assert_eq!(numbers, [0.5_f32, 2.0].map(|own| own.to_bits() as i32));
                }
                settings.insert(format!("{setting:?}").replace(char::is_numeric, ""));
            }
        }
    }
    let kinds = "Goal Heading Position Radius Removal Speed Spot Stand Variable()";
    assert_eq!((amendments, Vec::from_iter(settings).join(" ")), (2, kinds.into()));
    let shot = cache.shot();
    assert_eq!((cache.outset().agents.len(), shot.identity(6)), (6, "guests@6/0".into()));
    assert_eq!(shot.script.as_ref().unwrap().text, super::writing::SCRIPT);
}

#[test]
fn characters_keep_their_meshes_textures_clips_and_bodies() {
    let cache = open("format-1-edits");
    let [host, barrel] = [2, 4].map(|own| &cache.shot().characters[cache.shot().character_of(own)]);
    assert_eq!(host.wardrobe.textures[0].bytes[..], std::fs::read(fixture("halves.jpg")).unwrap());
    let lantern = host.wardrobe.pieces.iter().find(|own| own.name == "lantern").unwrap();
    assert_eq!(lantern.levels[0].triangles.len(), 6);
    assert!(host.actions.iter().any(|own| own.action == "greet" && own.entry.tags == ["friendly"]));
    assert!((host.physique.as_ref().unwrap().mass() - 95.0).abs() < 0.01);
    assert_eq!(barrel.wardrobe.pieces[0].levels[0].triangles.len(), 6);
    assert_eq!((cache.shot().cast[2].gait, cache.shot().cast[2].phase), (Some(17), Some(40)));
}

#[test]
fn a_fall_keeps_its_events() {
    let stage = stage();
    stage.run("export format-1-falls.polloi -o events.csv --events");
    assert!(
        text(&stage, "events.csv")
            .lines()
            .any(|row| row.contains("impact") && row.contains("ball"))
    );
}

#[test]
fn a_new_simulation_can_replay_one() {
    let stage = stage();
    stage.run(
        "simulate format-1.toml -o crowd.polloi --replay format-1.polloi --resimulate leaving",
    );
    stage.run("export crowd.polloi -o now.csv --agents 2-3");
    stage.run("export format-1.polloi -o then.csv --agents 2-3");
    assert_alike(&text(&stage, "now.csv"), &text(&stage, "then.csv"), 1e-3);
}

#[test]
fn a_later_format_is_refused() {
    let stage = stage();
    let mut bytes = stage.read("format-1.polloi");
    bytes[8] = polloi_cache::VERSION as u8 + 1;
    stage.write("later.polloi", bytes);
    assert!(stage.remarks("info later.polloi", 1).contains("use a newer Polloi"));
}
