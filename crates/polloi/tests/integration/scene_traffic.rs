//! Emitters, regions, routes and the limits of walking, from a shot file into a scene and back.

use crate::scene_brains::{assert_same, both};
use crate::stage::Stage;

const EVERYTHING: &str = r#"
frames = [1, 49]
preroll = 1
max_slope = 35
step_height = 0.25
headroom = 2.5

[[region]]
name = "the lawn"
tags = ["grass", "soft"]
polygon = [[0, 0], [8, 0], [8, 6]]
cost = 2
[[region]]
tags = ["grass"]
polygon = [[-9, 0], [-2, 0], [-2, 6], [-9, 6]]
height = 3
[[region]]
polygon = [[0, 10], [8, 10], [8, 16]]
cost = 0.5

[[agent_type]]
name = "walker"
clearance = 0.75
side = "left"
shortcut = 2
avoid_jams = 1.5
costs = { grass = 3, "the lawn" = 7 }
[[agent_type]]
name = "blind"
navigate = false

[[spot]]
name = "west"
tags = ["out"]
at = [-20, 0, 0]
remove = true
rate = 2
[[spot]]
name = "east"
tags = ["out"]
at = [20, 0, 0]
remove = true
keys = [{ frame = 13, rate = 4 }, { frame = 25, rate = 0 }]

[[emitter]]
name = "door"
type = "walker"
curve = [[0, 0, 0], [0, 0, 9]]
goal = "out"
choose = "random"
count = 4
rate = 9
master = "few"
[[emitter]]
type = "blind"
area = [[0, 0], [9, 0], [9, 9]]
heading = 90
goal = "east"
speed = 2
color = [0, 0.5, 1]
keys = [{ frame = 1, rate = 2 }, { frame = 25, rate = 8 }]

[[placement]]
name = "few"
type = "walker"
count = 3
formation = "grid"
at = [0, 0, 0]
route = [[0, 0, 0], [5, 0, 9], [15, 0, 9]]

[[override]]
agent = "emitter2/1"
goal = "out"
"#;

fn everything() -> Stage {
    let stage = Stage::new();
    stage.write("shot.toml", EVERYTHING);
    stage
}

#[test]
fn every_setting_comes_back_from_a_scene() {
    let shots = both(&everything());
    let (navigation, traffic) = (&shots[1].navigation, &shots[1].traffic);
    assert_eq!(navigation.preferences[0].costs, [7.0, 3.0, 0.5]);
    assert_eq!(navigation.preferences[1].costs, [2.0, 1.0, 0.5]);
    assert_eq!((navigation.limits.step, navigation.routes[0].is_empty()), (0.25, false));
    assert_eq!((traffic.emitters.len(), traffic.exits.len(), traffic.choosers.len()), (2, 2, 5));
    assert_same(shots);
}

#[test]
fn a_fault_names_its_attribute() {
    let stage = everything();
    both(&stage);
    let scene = String::from_utf8(stage.read("scene.ma")).unwrap();
    for (from, to, words) in [
        ("grass = 3", "grass 3", ["walkerShape.costs", "`grass 3`"]),
        ("grass = 3", "gras = 3", ["walkerShape.costs", "`grass`"]),
        ("grass = 3", "grass = 0", ["walkerShape.costs", "out of range"]),
        (
            "\".gtg\" -type \"string\" \"out",
            "\".gtg\" -type \"string\" \"in",
            ["doorShape.goalTag", "`in`"],
        ),
    ] {
        assert!(scene.contains(from), "{from}");
        stage.write("broken.ma", scene.replace(from, to));
        let said = stage.remarks("simulate broken.ma -o crowd.polloi", 1);
        assert!(words.iter().all(|word| said.contains(word)), "{said}");
    }
}

#[test]
fn a_region_a_route_or_a_limit_that_means_nothing_says_why() {
    let stage = Stage::new();
    for (from, to, words) in [
        ("[[0, 0], [8, 0], [8, 6]]", "[[0, 0], [8, 0], [9, 0]]", "`polygon` has no area"),
        ("[5, 0, 9], [15, 0, 9]", "[0, 5, 0]", "`route` has no length"),
        ("headroom = 2.5", "headroom = 0.2", "`step_height` is no less than `headroom`"),
    ] {
        stage.refuses(&EVERYTHING.replace(from, to), &[words]);
    }
}
