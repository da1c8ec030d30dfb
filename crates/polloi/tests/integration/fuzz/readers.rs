//! Each reader, its samples, and what is done with whatever it accepts.

use std::path::Path;

use polloi::{Crowd, FarmOptions, Job, ReadOptions, Result, Shot, Silent, SimulateOptions};
use polloi_io::assignment::Assignment;
use polloi_shot::settings::{CharacterSettings, LayerSettings, Section, ShotSettings};

use super::mutation::Dice;
use super::{Trial, settings};
use crate::attachments::flag;
use crate::motion::synthetic_walk;
use crate::stage::WALKER;

const SHOTS: [&[u8]; 4] = [
    include_bytes!("../../fixtures/format-1.toml"),
    include_bytes!("../../fixtures/format-1-brains.toml"),
    include_bytes!("../../fixtures/format-1-falls.toml"),
    include_bytes!("../../fixtures/format-1-ways.toml"),
];
const LAYER: &[u8] = include_bytes!("../../fixtures/layer-format-1.toml");
const GROUP_EDITS: &[u8] = br#"[[merge]]
cache = "plain.polloi"
name = "more"
agents = ["leaving/0"]
by = [100, 100, 0]
delay = 2
[[stitch]]
agents = [2]
frame = 120
frames = [101, 110]
blend = 5
[[drag]]
agents = [2, "3"]
pins = [{ agent = 2, frame = 115, at = [600, 300, 50] }]
hold = [101]
"#;
const CHARACTER: &[u8] = br#"size = [0.9, 1.1]
[[prop]]
name = "flag"
file = "flag.glb"
joint = "RightHand"
at = [0, 0.1, 0]
[[chain]]
joints = ["cloth1"]
stiffness = 0.3
[[choice]]
name = "body"
option = [{ name = "slight", weight = 2 }, { name = "heavy" }]
[[material]]
name = "shirt"
palette = [[0.6, 0.1, 0.1], [0.2, 0.2, 0.5]]
[body]
mass = 95
part = [{ name = "*_shin", bend = [0, 100] }]
[[clip]]
file = "walk.bvh"
action = "cheer"
frames = [3, 40]
"#;
const RIGGED: &[u8] = br#"rig = "walk.bvh"
height = 1.7
[[clip]]
file = "walk.bvh"
action = "walk"
loop = [0, 75]
notation = "Ft Up Hd Rt St L (1 45) R (38 8) K 1 4 12"
"#;
const SET: &[u8] =
    b"mtllib set.mtl\no floor\nv 0 0 0 1 1 1\nv 0 0 9\nv 9 0 9 0 0 0\nv 9 0 0\nv 5 0 3
v 4 0.2 4\nv 5 0.2 4\nv 4 2 5\nvt 0 0\nvt 1 1\nusemtl red\nf 1/1 2/2 3/1 4/1 5/2
g step\nf -3 -2 \\\n-1\nf 6 7 3\n";
const ONE_WALKER: &str = "[[placement]]\ntype = 'walker'\ncount = 2\nformation = 'grid'\n\
    at = [1, 0, 6]\ngoal_offset = [6, 0, 1]\n";
/// Shots with more agents times steps than this are read, and not simulated.
const MOST_SIMULATED: usize = 2000;

fn job() -> Job<'static> {
    Job::new(Some(1), Silent).unwrap()
}

/// Simulates a shot beside `file`, and checks that its joints are somewhere.
fn play(shot: &Shot, file: &Path, job: &mut Job) -> Result<()> {
    let timing = shot.resolved().timing;
    if shot.agent_count().max(1) * (timing.steps() + timing.preroll as usize) > MOST_SIMULATED {
        return Ok(());
    }
    let cache = file.with_file_name("crowd.polloi");
    shot.simulate(&cache, &SimulateOptions::default(), job)?;
    pose(&Crowd::open(&cache).unwrap())
}

fn pose(crowd: &Crowd) -> Result<()> {
    for agent in 0..crowd.agent_count().min(8) {
        let joints = crowd.joints(agent, (*crowd.frames().end()).into())?.unwrap_or_default();
        assert!(joints.iter().flat_map(|own| own.position).all(f64::is_finite), "{joints:?}");
    }
    Ok(())
}

fn read_shot(file: &Path, job: &mut Job) -> Result<()> {
    play(&Shot::read(file, None, job)?, file, job)
}

/// Checks a file by itself, and then as `shot.toml` beside it uses it.
fn read_in_shot(file: &Path, job: &mut Job) -> Result<()> {
    polloi::lint(file, job)?;
    read_shot(&file.with_file_name("shot.toml"), job)
}

fn trial_with_shot(name: &str, rounds: u64, rest: &str) -> Trial {
    let trial = Trial::new(name, rounds);
    trial.write("shot.toml", format!("frames = [1, 12]\n{WALKER}{rest}"));
    trial
}

/// One of the samples, with a few settings at their extremes.
fn stretched(samples: &[&[u8]], section: &Section, dice: &mut Dice) -> Vec<u8> {
    let sample = std::str::from_utf8(dice.pick::<&[u8]>(samples)).unwrap();
    let mut written = polloi_io::settings::parse(sample, &polloi_job::Place::named("")).unwrap();
    for _ in 0..1 + dice.below(3) {
        let text = settings::assignment(section, dice, &|key| written.get(key).is_some());
        _ = Assignment::parse(&text).unwrap().apply(&mut written);
    }
    if let polloi_shot::settings::Data::Table(entries) = &mut written.data {
        let line = |(key, value): &(String, _)| {
            format!("{key} = {}\n", polloi_io::shot_text::inline(value)).into_bytes()
        };
        return entries.iter().flat_map(line).collect();
    }
    unreachable!("a file is a table")
}

#[test]
fn shots() {
    Trial::new("shots", 40).mutate("shot.toml", &SHOTS, read_shot);
}

#[test]
fn shots_with_extreme_settings() {
    let make = |dice: &mut Dice| stretched(&SHOTS, &ShotSettings::section(), dice);
    Trial::new("extreme-shots", 40).run("shot.toml", make, read_shot);
}

#[test]
fn overrides_and_ranges() {
    let trial = Trial::new("overrides", 100);
    let shot = trial.write("shot.toml", SHOTS[0]);
    let samples = [&b"placement.leaving.count=3"[..], b"ground[0].polygon[1]=[900, 9]", b"-10--2"];
    let samples = [&samples[..], &[b"camera.keys=[{ frame = 1, look_at = [1, 2, 3] }]"]].concat();
    trial.mutate("set.txt", &samples, |file, job| {
        let text = polloi_io::text::read(file)?;
        _ = (text.parse::<polloi::UsdPart>(), Assignment::parse_each(&text));
        if let Ok(range) = polloi_crowd::range::<i32>(&text) {
            assert!(!range.is_empty());
            return Ok(());
        }
        let mut options = ReadOptions::default();
        options.set.push(Assignment::parse(&text)?.to_string());
        Shot::read_with(&shot, &options, job).map(drop)
    });
}

#[test]
fn brains() {
    let rest = format!("brain = 'own.brain'\nteam = 'red'\n{ONE_WALKER}");
    let presets = ["avoid", "fight", "flee", "wander"].map(polloi_brain::preset);
    let mut samples = presets.map(|own| own.unwrap().text.as_bytes()).to_vec();
    let own = include_str!("../../fixtures/format-1.brain").replace("play greet", "play wave");
    samples.push(own.as_bytes());
    trial_with_shot("brains", 40, &rest).mutate("own.brain", &samples, read_in_shot);
}

#[test]
fn tables() {
    let rest = "[[placement]]\ntype = 'walker'\npoints = 'people.csv'\n\
        [[ground]]\npolygon = [[0, 0], [9, 0], [9, 9], [0, 9]]";
    let samples = [
        &b"x,y,z,heading,speed,radius,goal_x,goal_y,goal_z,note\n1,0,1,90,1.2,0.3,8,0,8,\"a,\nb\"\n"[..],
        b"Title\r\n\r\nX;Y;Z;Goal X;Goal Y;Goal Z\r\n1,5;0;2;7;0;3\r\n# note\r\n3;0;4;1;0;1\r\n",
        b"# x y z goal_x goal_y goal_z radius\n1.5  0  2 5 0 5 0.2\n",
    ];
    trial_with_shot("tables", 60, rest).mutate("people.csv", &samples, |file, job| {
        let shot = Shot::read(&file.with_file_name("shot.toml"), None, job)?;
        shot.routes_in_table(file, job).and(play(&shot, file, job))
    });
}

#[test]
fn casts() {
    let trial = Trial::new("casts", 30);
    let shot = format!("cast = 'cast.csv'\nframes = [1, 2]\n{WALKER}{ONE_WALKER}");
    let shot = trial.write("shot.toml", shot);
    let sample = b"identity,gait,phase,choice:body,color:shirt,shade:shirt\n\
        placement1/0,3,40,heavy,#c03828,12\nplacement1/1,,99,slight,,\n";
    trial.mutate("cast.csv", &[sample], |_, job| read_shot(&shot, job));
}

#[test]
fn meshes() {
    let rest = format!(
        "{ONE_WALKER}[[ground]]\nmesh = 'set.obj'\n[[placement]]\ntype = 'walker'\ncount = 1\n\
         mesh = 'set.obj'\n[[shape]]\nhull = 'set.obj'\nat = [20, 0, 0]"
    );
    let trial = trial_with_shot("meshes", 40, &rest);
    trial.write("set.mtl", "newmtl red\nKd 1 0 0\n");
    trial.mutate("set.obj", &[SET], |file, job| {
        polloi_io::model::read(file, job).and(read_in_shot(file, job))
    });
}

#[test]
fn captures() {
    let trial = trial_with_shot("captures", 20, &format!("character = 'walk.bvh'\n{ONE_WALKER}"));
    trial.mutate("walk.bvh", &[synthetic_walk().as_bytes()], read_in_shot);
}

#[test]
fn gltf() {
    let trial = trial_with_shot("gltf", 60, &format!("character = 'rig.gltf'\n{ONE_WALKER}"));
    let mut model = flag();
    let sway = |frame: u8| {
        let turn = glam::Quat::from_rotation_y(0.1 * f32::from(frame));
        model
            .nodes
            .iter()
            .map(move |own| polloi_motion::model::Transform { rotation: turn, ..own.rest })
    };
    let locals = (0..4).flat_map(sway).collect();
    model.takes.push(polloi_motion::model::Take { name: "idle".into(), frame_time: 0.04, locals });
    let path = trial.folder.join("rig.glb");
    polloi_io::glb::write_model(&model, &path).unwrap();
    let whole = std::fs::read(path).unwrap();
    let length = u32::from_le_bytes(whole[12..16].try_into().unwrap()) as usize;
    let mut document: serde_json::Value = serde_json::from_slice(&whole[20..][..length]).unwrap();
    document["buffers"][0]["uri"] = "rig.bin".into();
    trial.write("rig.bin", &whole[28 + length..]);
    let text = format!("{document:#}").replace("  ", "");
    trial.and(&[15453]).mutate(
        "rig.gltf",
        &[text.as_bytes(), text.as_bytes(), &whole],
        read_in_shot,
    );
}

/// The parser is a library's, but not what is made of its result.
#[test]
fn fbx() {
    let sample = include_bytes!("../../../../polloi-io/src/fbx/arm.fbx");
    Trial::new("fbx", 60).mutate("rig.fbx", &[sample], polloi::lint);
}

fn trial_of_characters(name: &str) -> Trial {
    let rest = format!("character = 'own.toml'\nragdoll = true\n{ONE_WALKER}");
    let trial = trial_with_shot(name, 10, &rest);
    trial.write("walk.bvh", synthetic_walk());
    polloi_io::glb::write_model(&flag(), &trial.folder.join("flag.glb")).unwrap();
    trial
}

fn read_character(file: &Path, job: &mut Job) -> Result<()> {
    read_shot(&file.with_file_name("shot.toml"), job)
}

#[test]
fn characters() {
    trial_of_characters("characters").mutate("own.toml", &[CHARACTER, RIGGED], read_character);
    let make =
        |dice: &mut Dice| stretched(&[CHARACTER, RIGGED], &CharacterSettings::section(), dice);
    trial_of_characters("extreme-characters").run("own.toml", make, read_character);
}

#[test]
fn layers() {
    let trial = Trial::new("layers", 30);
    let cache = trial.write("plain.polloi", include_bytes!("../../fixtures/format-1.polloi"));
    let read = |file: &Path, job: &mut Job| pose(&Crowd::open_with_layers(&cache, &[file], job)?);
    trial.mutate("layer.toml", &[LAYER, GROUP_EDITS], read);
    let make = |dice: &mut Dice| stretched(&[LAYER, GROUP_EDITS], &LayerSettings::section(), dice);
    trial.run("extreme.toml", make, read);
}

#[test]
fn looks() {
    let trial = Trial::new("looks", 100);
    let shot = trial.write("shot.toml", format!("{WALKER}{ONE_WALKER}"));
    let shot = Shot::read(&shot, None, &mut job()).unwrap();
    let sample = b"#usda 1.0\n( subLayers = [@look.usda@] doc = \"\"\"a\"\"\" )\n\
        def Scope \"Looks\" {\n def Material \"shirt\" { asset a = @@@shot.toml@@@ /* } */ }\n\
        over 'skin' { token a.connect = </Looks/shirt.outputs:b> }\n}\n";
    trial.mutate("look.usda", &[sample], |file, _| {
        polloi_io::look::read(file, shot.resolved()).map(drop)
    });
}

#[test]
fn farm_orders() {
    let trial = trial_with_shot("orders", 200, ONE_WALKER);
    let mut options = FarmOptions::default();
    (options.wedges, options.frames) = (vec!["seed=1,2".into()], Some(2..=9));
    options.set = vec!["placement.count=1".into()];
    polloi::farm(&trial.folder.join("shot.toml"), &trial.folder, &options, &mut job()).unwrap();
    let sample = std::fs::read(trial.folder.join("polloi-job.json")).unwrap();
    trial.mutate("polloi-job.json", &[&sample], |_, _| {
        let order = polloi_farm::Order::read(&trial.folder, &mut job())?;
        let chunk = order.chunk(1, &(1..=12));
        assert!(*chunk.start() >= 1 && *chunk.end() <= 12);
        order.wedge(Some("1_seed-1")).map(drop)
    });
}
