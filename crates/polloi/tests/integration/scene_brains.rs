//! Brains, overrides and perception objects, from a shot file into a scene and back.

use polloi_job::{Job, Silent};
use polloi_shot::Shot;

use crate::stage::Stage;

/// Every setting, with names that Maya does not allow, or has taken.
const EVERYTHING: &str = r#"
frames = [1, 25]
[[agent_type]]
name = "foot soldier"
brain = "count.brain"
team = "red \"one\""
avoid = false
variables = { score = [1, 2.5] }
[[agent_type]]
name = "side"
brain = "wander"

[[placement]]
name = "north"
type = "foot soldier"
count = 4
formation = "grid"
at = [0, 0, 0]
master = "north"
radius = [0.2, 0.3]
avoid = true
[[placement]]
name = "south"
type = "side"
count = 3
formation = "grid"
at = [9, 0, 0]
speed = 2
team = "青"
master = "north/2"
rules = '''
# A "quote", a \ and l'été; // not the end
remember score = 0
rule count
	when always
	then change score as speed 2
'''
variables = { score = -4 }

[[override]]
agent = "south/1"
goal = "top"
master = 0
speed = 0.5
radius = 0.125
variables = { score = 7 }
[[override]]
agent = 3
brain = "wander"
team = "blue"
avoid = false
[[override]]
agent = "north/1"
brain = ""
team = ""
master = ""

[[spot]]
name = "top"
number = 7
tags = ["exit", "far"]
at = [0, 0, 20]
[[spot]]
name = "near gate"
at = [0, 0, 5]
[[shape]]
sphere = 1
at = [-9, 0, 0]
number = 3
tags = ["rock"]
[[bound]]
name = "north"
at = [1, 2, 3]
rotate = [0, 30, 0]
keys = [{ frame = 1, box = [1, 2, 3] }, { frame = 13, box = [4, 2, 3] }]
[[road]]
curve = [[0, 0, 0], [0, 0, 8], [4, 0, 12]]
scale = [2, 1, 1]
flow_edge = 0.5
keys = [
    { frame = 1, width = 3, at = [0, 0, 0], flow_orientation = 10 },
    { frame = 25, width = 6, at = [3, 0, 0], flow_orientation = 40 },
]
[[path]]
name = "air"
number = 2
tags = ["high"]
widths = [1, 0.5, 2]
keys = [
    { frame = 1, curve = [[0, 1, 0], [0, 2, 8]] },
    { frame = 13, curve = [[0, 1, 0], [3, 2, 8]] },
]
[[attribute]]
name = "alarm"
keys = [{ frame = 7, value = 0 }, { frame = 19, value = 1.5 }]
"#;

const COUNT: &str =
    "remember score = 0\nrule count\n  when always\n  then change score as speed 1\n";

/// The shot of `shot.toml`, and that of the scene that is made from it.
pub fn both(stage: &Stage) -> [Shot; 2] {
    let (job, file) = (&mut Job::new(Some(1), Silent).unwrap(), stage.path("shot.toml"));
    stage.write("scene.ma", polloi_maya::scene_of(&file, job).unwrap());
    let scene = polloi_maya::read_shot(&stage.path("scene.ma"), None, None, &[], job);
    [polloi_io::shot::read(&file, None, job).unwrap(), scene.unwrap()]
}

/// A camera comes back as other keys, and ground as a mesh.
pub fn assert_same([file, scene]: [Shot; 2]) {
    assert_eq!((&file.behaviour, &file.manners), (&scene.behaviour, &scene.manners));
    assert_eq!((&file.bounds, &file.attributes), (&scene.bounds, &scene.attributes));
    assert_eq!((&file.roads, &file.paths), (&scene.roads, &scene.paths));
    assert_eq!(
        (&file.spots, &file.shapes, &file.labels),
        (&scene.spots, &scene.shapes, &scene.labels)
    );
    assert_eq!((&file.agent_types, &file.placements), (&scene.agent_types, &scene.placements));
    assert_eq!((&file.navigation, &file.traffic), (&scene.navigation, &scene.traffic));
    assert_eq!((file.agents.len(), file.space), (scene.agents.len(), scene.space));
    file.agents.iter().zip(&scene.agents).for_each(|(own, other)| assert_eq!(own, other));
}

fn everything(opening: &str) -> Stage {
    let stage = Stage::new();
    stage.write("shot.toml", format!("{opening}{EVERYTHING}"));
    stage.write("count.brain", COUNT);
    stage
}

#[test]
fn every_setting_comes_back_from_a_scene() {
    for opening in ["", "units = \"dm\"\nup = \"z\""] {
        let shots = both(&everything(opening));
        assert_eq!((shots[1].behaviour.masters.len(), shots[1].paths[0].curve.0.len()), (5, 2));
        assert_same(shots);
    }
}

#[test]
fn models_proxies_and_fields_come_back_from_a_scene() {
    let shot = r#"
        frames = [1, 25]
        spot = [{ name = "gate", tags = ["door"], at = [1, 0, 0] }]
        agent_type = [
            { name = "a", movement = "orca", reciprocal = false, aggression = 0.5, rank = -2 },
            { name = "b", movement = "particles", priority = 2, priority_at = "door" },
            { name = "c", movement = "social_force", authority = 1.5, protection = 3 },
            { name = "d", streams = 2.5 },
        ]
        placement = [{ type = "a", count = 1, formation = "grid", at = [0, 0, 0] }]
        field = [
            { rotate = [10, 20, 30], keys = [{ frame = 1, strength = 0 }, { frame = 13, strength = -3 }] },
            { kind = "vortex", at = [1, 2, 3], rotate = [30, 0, 0], radius = 9, pull = 0.5 },
            { kind = "attractor", name = "drain pipe", at = [0, 4, 0], radius = 7, falloff = 1 },
            { kind = "curve", curve = [[0, 0, 0], [5, 1, 2], [9, 0, 9]], scale = [2, 1, 1] },
        ]"#;
    for opening in ["", "units = \"dm\"\nup = \"z\""] {
        let stage = Stage::new();
        stage.write("shot.toml", format!("{opening}{shot}"));
        let shots = both(&stage);
        assert_eq!((shots[0].fields.len(), &shots[0].fields), (4, &shots[1].fields));
        assert_same(shots);
    }
}

#[test]
fn flocks_come_back_from_a_scene() {
    let shot = r#"
        frames = [1, 25]
        bound = [{ name = "the tank", box = [30, 30, 30], at = [0, 20, 20] }]
        placement = [{ type = "a", count = 5, volume = "the tank" }]
        [[agent_type]]
        name = "a"
        movement = "flock"
        character = "fish"
        separation = 2
        alignment = 0.5
        cohesion = 3
        flock_range = 7
        turn_rate = 90
        banking = 0
        inside = "the tank"
        flees = "b"
        flee_range = 11
        [[agent_type]]
        name = "b"
        movement = "flock"
        chases = "a""#;
    for opening in ["", "units = \"dm\"\nup = \"z\""] {
        let stage = Stage::new();
        stage.write("shot.toml", format!("{opening}{shot}"));
        let shots = both(&stage);
        assert_eq!((shots[0].flocks.len(), &shots[0].flocks), (2, &shots[1].flocks));
        assert_same(shots);
    }
}

#[test]
fn every_example_comes_back_from_its_scene() {
    for example in polloi::Example::all() {
        let stage = Stage::new();
        stage.run(&format!("new {} .", example.name()));
        let [file, mut scene] = both(&stage);
        // Keys that are sampled again may be other keys on the same lines.
        scene.shapes.clone_from(&file.shapes);
        assert_same([file, scene]);
    }
}

#[test]
fn a_fault_names_its_attribute() {
    let stage = everything("");
    both(&stage);
    let scene = String::from_utf8(stage.read("scene.ma")).unwrap();
    for (from, to, words) in [
        ("score = -4", "score -4", ["southShape.variables", "`score -4`"]),
        ("change score as speed 2", "chnge score as speed 2", ["southShape.rules", "chnge"]),
        ("\"south/1\"", "\"south\"", ["overrideShape1.agents", "`south`"]),
        ("\"south/1\"", "\"sooth/1\"", ["overrideShape1.agents", "sooth"]),
        ("\"north/2\"", "\"north/9\"", ["southShape.masterAgent", "north"]),
        ("1, 0.5, 2", "1, wide", ["airShape.widths", "`wide`"]),
    ] {
        assert!(scene.contains(from), "{from}");
        stage.write("broken.ma", scene.replace(from, to));
        let said = stage.remarks("simulate broken.ma -o crowd.polloi", 1);
        assert!(words.iter().all(|word| said.contains(word)), "{said}");
    }
}
