//! States, variables and actions come back from a cache as they went in.

use std::sync::Arc;

use polloi_cache::{Cursor, Detail, Step, Writer};
use polloi_crowd::Crowd;
use polloi_job::{Job, Pool, Silent};
use polloi_maya::viewport::{Playback, Show};
use polloi_motion::{Act, Track};
use polloi_shot::{Goal, Shot};
use polloi_sim::Simulation;
use polloi_steer::InstructionSet;
use serde_json::{Value, json};

use crate::stage::{Stage, WALKER, area};
use crate::viewport::SHOW;

const AGENTS: usize = 300;
const BRAIN: &str = "rules = '''
remember Score = 0
state Waiting
  rule count
    when always
    then change Score as speed 2
  rule go
    when time in state > 0.95 s
    then switch to DONE
state DONE
  rule rest
    when always
    then stop
'''\n";

/// Any bits, which change for some agents and not for others.
fn noise(step: usize, agent: usize, field: usize) -> u32 {
    let seed = (step / (1 + agent % 7) * 1009 + agent) * 31 + field;
    (seed as u32).wrapping_mul(0x9e37_79b1).rotate_left(13).wrapping_mul(0x5bd1_e995)
}

/// Mostly small numbers, so that they pass for clips and ages, and some that are wild.
fn act(step: usize, agent: usize) -> Act {
    let mut act = Act::default();
    for (field, number) in
        bytemuck::cast_slice_mut(std::slice::from_mut(&mut act)).iter_mut().enumerate()
    {
        let bits = noise(step, agent, field) as i32;
        *number = [bits >> 27, bits >> 17, bits, i32::MIN, i32::MAX]
            [noise(step, agent, 40 + field) as usize % 5];
    }
    act
}

/// Writes `crowd.polloi` by hand, with states below `states` and with any acts and variables.
fn forge(stage: &Stage, states: u32, change: fn(&mut Shot)) -> polloi::Result<Crowd> {
    let crowd = area("all", AGENTS, 0, "");
    stage.write("shot.toml", format!("fps = 10\nframes = [1, 40]\n{WALKER}{BRAIN}{crowd}"));
    let (job, path) = (&mut Job::new(None, Silent).unwrap(), stage.path("crowd.polloi"));
    let shot = polloi_io::shot::read(&stage.path("shot.toml"), None, job).unwrap();
    let mut changed = shot.clone();
    change(&mut changed);
    let (mut writer, _) = Writer::create(&path, &changed, false).unwrap();
    let simulation = Simulation::new(&shot, InstructionSet::best()).unwrap();
    let width = shot.behaviour.variables.len() + 3;
    for step in 0..shot.timing.steps() {
        let state = |agent| (noise(step, agent, 20) % (states + 1)).wrapping_sub(1);
        let variable = |at: usize| f32::from_bits(noise(step, at / width, at % width));
        let step = Step {
            samples: simulation.samples(),
            acts: &Vec::from_iter((0..AGENTS).map(|agent| act(step, agent))),
            states: &Vec::from_iter((0..AGENTS).map(state)),
            variables: &Vec::from_iter((0..AGENTS * width).map(variable)),
            ..Step::default()
        };
        writer.push(step, &[]).unwrap();
    }
    writer.finish().unwrap();
    Crowd::open(&path)
}

#[test]
fn any_bits_come_back_across_blocks_and_chunks() {
    let stage = Stage::new();
    let crowd = forge(&stage, 2, |_| ()).unwrap();
    let (cache, agents, steps) = (crowd.cache(), [0, 6, 255, 256, 299], 20..33);
    let tracks = cache.read(&agents, steps.clone()).unwrap();
    let states = cache.states(&agents, steps.clone()).unwrap();
    let scores = cache.variable(4, &agents, steps.clone()).unwrap();
    let mut cursors = Cursor::all(cache);
    for step in steps.clone().chain([22, 31, 24]) {
        for (place, &agent) in agents.iter().enumerate() {
            let state = [None, Some("Waiting"), Some("DONE")][noise(step, agent, 20) as usize % 3];
            assert_eq!(states.at(place, step), state);
            assert_eq!(scores.at(place, step).to_bits(), noise(step, agent, 4));
            assert_eq!(tracks[place].act(step), act(step, agent));
            let cursor = &mut cursors[agent / 256];
            cursor.seek(cache, step as f64 + 1.0, Detail::Roots).unwrap();
            for step in step - 1..step + 2 {
                assert_eq!(cursor.lane(agent).act(step), act(step, agent));
            }
        }
    }
}

#[test]
fn a_cache_made_by_hand_is_drawn_or_refused_and_never_panics() {
    let stage = Stage::new();
    let mut playback = Playback::new(Arc::new(forge(&stage, 3, |_| ()).unwrap()));
    for (frame, posed) in [(1.0, 0), (7.5, AGENTS), (26.3, AGENTS), (40.0, 0)] {
        playback.draw(&Show { frame, posed, ..SHOW }, &Pool::new(Some(1)).unwrap()).unwrap();
    }
    stage.run("export crowd.polloi -o a.csv --joints --agents 0-40");
    stage.run("export crowd.polloi -o a.ma --agents 0-4");
    stage.run("export crowd.polloi -o a.usda --agents 0-4");
    stage.run("preview crowd.polloi -o a.png --size 64x64");
    assert!(stage.remarks("export crowd.polloi -o b.csv", 1).contains("the cache is damaged"));
    let error = stage.remarks("explain crowd.polloi --agent 0 --frame 3", 1);
    assert!(error.contains("by frame 25") && error.contains("another version"), "{error}");
    assert!(forge(&stage, 2, |shot| shot.agents[9].goal = Goal::Spot(7)).is_err());
    assert!(stage.remarks("explain crowd.polloi --agent 0 --frame 3", 1).contains("is damaged"));
}

/// One agent with states, one who cheers, and one with no brain.
fn three_kinds(stage: &Stage) {
    let cheer = "rules = '''\nrule glad\n  when always\n  then play action:cheer\n'''";
    let crowds =
        [area("a", 1, 0, BRAIN), area("b", 1, 20, cheer), area("c", 1, 40, "team = \"red\"")];
    stage.simulate(&format!("fps = 20\nframes = [1, 41]\n{WALKER}{}", crowds.concat()));
}

#[test]
fn a_table_has_the_state_or_the_action_or_the_gait_and_steps_of_variables() {
    let stage = Stage::new();
    three_kinds(&stage);
    let frames = stage.tracks();
    let states = |frame| Vec::from_iter(frames[&frame].values().map(|row| row.state.as_str()));
    assert_eq!(states(10), ["Waiting", "cheer", "idle"]);
    assert_eq!(states(40), ["DONE", "cheer", "idle"]);

    stage.run("export crowd.polloi -o a.csv --agents 0 --frames 10-13 --variables SCORE,hp");
    let table = String::from_utf8(stage.read("a.csv")).unwrap();
    assert_eq!(table.lines().next(), Some("agent,frame,x,y,z,heading,state,SCORE,hp"));
    let crowd = polloi::Crowd::open(&stage.path("crowd.polloi")).unwrap();
    for ((row, frame), expected) in table.lines().skip(1).zip(10..).zip([0.8, 1.0, 1.0, 1.2]) {
        let score: f32 = row.split(',').nth(7).unwrap().parse().unwrap();
        assert!((score - expected).abs() < 1e-5, "{row}");
        assert_eq!(crowd.variable(0, frame, "score").unwrap(), Some(score));
    }
    assert_eq!(table.lines().count(), 5);
    assert_eq!(crowd.state(crowd.agent("b/0").unwrap(), 10).unwrap(), Some("cheer"));

    let facts: Value =
        serde_json::from_str(&stage.run("info crowd.polloi --frame 40 --json")).unwrap();
    assert_eq!(facts["states"], json!({"DONE": 1, "cheer": 1, "idle": 1}));
    assert_eq!(facts["brain_states"], json!(["Waiting", "DONE"]));
    assert_eq!((&facts["teams"], &facts["variables"][4]), (&json!(["red"]), &json!("Score")));
}

#[test]
fn variables_that_cannot_be_exported_are_refused() {
    let stage = Stage::new();
    three_kinds(&stage);
    let refused = |options: &str, words: &str| {
        let error = stage.remarks(&format!("export crowd.polloi {options}"), 1);
        assert!(error.contains(words) && !stage.path("a.csv").exists(), "{error}");
    };
    refused("-o a.csv --variables hp,scor", "did you mean `Score`?");
    refused("-o a.csv --variables hp --joints", "without `--joints`");
    refused("-o a.glb --variables hp", "columns of a `.csv`");
    stage.simulate(&format!("frames = [1, 2]\n{WALKER}{}", area("a", 1, 0, "")));
    refused("-o a.csv --variables energy", "nobody has a brain");
}

#[test]
fn what_does_not_change_costs_almost_nothing() {
    let stage = Stage::new();
    let [few, many] = [0, 20].map(|count| {
        let variables = String::from_iter((0..count).map(|at| format!("remember v{at} = {at}\n")));
        let rules = format!("rules = '''\n{variables}rule a\n  when always\n  then stop\n'''");
        let crowd = area("a", 256, 0, &rules);
        stage.simulate(&format!("fps = 10\nframes = [1, 99]\n{WALKER}radius = 0.15\n{crowd}"));
        stage.read("crowd.polloi").len()
    });
    assert!((many - few) * 100 < 20 * 256 * 100, "{few} bytes became {many}");
}
