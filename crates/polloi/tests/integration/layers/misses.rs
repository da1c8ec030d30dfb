//! Edits that miss the shot's frames or its agents say so, and change nothing.

use polloi_motion::State;

use super::{WALKERS, actor, job, layered};
use crate::stage::{Stage, WALKER};

#[test]
fn frames_outside_the_shot_are_warned_of_and_choose_or_change_nobody() {
    let stage = Stage::new();
    stage.simulate(WALKERS);
    let export = |name: &str, layer: &str| {
        stage.write("layer.toml", layer);
        let options = "--joints --agents 0,7 --layer layer.toml";
        (stage.remarks(&format!("export crowd.polloi -o {name} {options}"), 0), stage.read(name))
    };
    let plain = export("plain.csv", "format = 1").1;
    let joint = "[[joint]]\nname = 'Spine'\nrotate = [0, 40, 0]\nframes";
    for (edit, outside, inside) in [
        ("[[hide]]\nstate = 'idle'\nwhen", "146", "[145, 200]"),
        ("[[hide]]\nstate = 'idle'\nwhen", "[-9, 0]", "[-9, 1]"),
        ("[[hide]]\nframes", "[146, 200]", "[145, 200]"),
        ("[[action]]\nto = 'cheer'\nframes", "[200, 300]", "[100, 300]"),
        ("[[look_at]]\nat = [9, 9, 9]\nframes", "[-50, 0]", "[-50, 9]"),
        (joint, "[157, 200]", "[150, 200]"),
    ] {
        let (said, rows) = export("a.csv", &format!("{edit} = {outside}"));
        let line = format!("layer.toml:{}", edit.lines().count());
        assert!(said.contains("not in the shot") && said.contains(&line), "{edit}\n{said}");
        assert!(said.contains("from 1 to 145") && rows == plain, "{edit}");
        let (said, rows) = export("a.csv", &format!("{edit} = {inside}"));
        assert!(!said.contains("warning") && rows != plain, "{edit}\n{said}");
    }
}

#[test]
fn settling_nobody_adds_no_ground() {
    let stage = Stage::new();
    stage.simulate(WALKERS);
    let ground = "ground = [{ polygon = [[-9, -9], [30, -9], [30, 40], [-9, 40]], height = 2 }]";
    for (who, pieces) in [("agents = ['west/0']", 0), ("share = 0", 0), ("agents = [0]", 1)] {
        let [_, crowd] = layered(&stage, &format!("[[settle]]\n{who}\n{ground}"));
        assert_eq!(crowd.shot().ground.len(), pieces, "{who}");
    }
}

#[test]
fn a_turn_is_about_the_start_of_one_who_comes_in_late() {
    let stage = Stage::new();
    let door =
        "[[emitter]]\ntype = 'walker'\nrate = 0.05\narea = [[20, 0], [21, 0], [21, 1], [20, 1]]";
    stage.simulate(&format!("frames = [1, 1500]\n{WALKER}{door}"));
    let [plain, turned] = layered(&stage, "[[turn]]\nagents = [2]\ndegrees = 90");
    assert_eq!(actor(&plain, 2).root(700.0).state, State::Absent);
    let [was, is] = [&plain, &turned].map(|crowd| actor(crowd, 2).root(1500.0));
    assert!(was.state != State::Absent && was.position.distance(is.position) < 0.3);
    assert!((was.heading - is.heading).abs() > 1.5);
}

#[test]
fn a_hide_of_all_the_frames_ends_with_them_when_the_shot_is_made_longer() {
    let stage = Stage::new();
    stage.simulate(WALKERS);
    let hide = "hide = [{ agents = [0], frames = [1, 145] }, { agents = [1] }]";
    let [plain, short] = layered(&stage, hide);
    assert!(short.is_hidden(0) && short.is_hidden(1));
    stage.write("more.toml", "[[stitch]]\nplacement = 'north'");
    let layers =
        ["layer.toml", "more.toml"].map(|own| polloi_io::layer::read(&stage.path(own)).unwrap());
    let long = polloi_io::layer::apply(&plain, &layers, &mut job()).unwrap();
    let states = [145.0, 146.0, 200.0].map(|frame| actor(&long, 0).root(frame).state);
    assert_eq!(states, [State::Absent, State::Walk, State::Walk]);
    assert!(!long.is_hidden(0) && long.is_hidden(1));
}

#[test]
fn a_check_of_nobody_does_not_say_that_there_are_no_faults() {
    let stage = Stage::new();
    stage.simulate(WALKERS);
    stage.write("layer.toml", "[[hide]]\nframes = [1, 20]");
    let check = |frames| format!("check crowd.polloi --layer layer.toml --frames {frames}");
    assert!(stage.run(&check("1-20")).starts_with("Nobody is in frames 1-20"));
    assert!(stage.remarks(&(check("1-20") + " --json"), 0).contains("nobody to check"));
    assert!(stage.run(&check("1-21")).starts_with("No faults"));
}
