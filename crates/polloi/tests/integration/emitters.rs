//! Agents who come in during a shot.

use std::collections::BTreeMap;

use glam::DVec3;
use polloi::Crowd;

use crate::cache::{RESUME, interrupt};
use crate::stage::{Frames, Stage, WALKER, closest_pair, table};

/// An exit 12 m along +X from the emitters here.
const EXIT: &str = "[[spot]]\nname = \"end\"\nat = [12, 0, 3]\nradius = 2\nremove = true\n";
/// A 6 m line across the street.
const DOOR: &str = "curve = [[0, 0, 0], [0, 0, 6]]\n";

fn emitter(name: &str, rest: &str) -> String {
    format!("[[emitter]]\nname = \"{name}\"\ntype = \"walker\"\ngoal = \"end\"\n{rest}\n")
}

/// A shot with a frame for each step.
fn street(frames: u32, top: &str, rest: &str) -> String {
    format!("fps = 10\nframes = [1, {frames}]\n{top}\n{WALKER}{EXIT}{rest}")
}

/// The first frame of each who is ever in the shot.
fn entries(frames: &Frames) -> BTreeMap<usize, i32> {
    let rows = frames.iter().rev();
    rows.flat_map(|(&frame, rows)| rows.keys().map(move |&agent| (agent, frame))).collect()
}

#[test]
fn they_come_at_the_keyed_rate_once_each_and_in_their_stride() {
    let keys = "keys = [{ frame = 100, rate = 1 }, { frame = 101, rate = 0 }, \
        { frame = 150, rate = 0 }, { frame = 151, rate = 2.5 }]";
    let frames = Stage::new().frames(&street(350, "", &emitter("door", &format!("{DOOR}{keys}"))));
    let entries = entries(&frames);
    let between =
        |from: i32, to: i32| entries.values().filter(|at| (from..to).contains(at)).count();
    assert!((9..=11).contains(&between(1, 106)), "{entries:?}");
    assert_eq!(between(106, 150), 0);
    assert!((47..=51).contains(&between(150, 351)), "{entries:?}");
    for (agent, &first) in entries.iter().filter(|(_, first)| **first < 340) {
        let seen = frames.iter().filter(|(_, rows)| rows.contains_key(agent)).map(|own| *own.0);
        assert!(seen.zip(first..).all(|(frame, next)| frame == next), "{agent} comes back");
        let [row, next] = [first, first + 1].map(|frame| &frames[&frame][agent]);
        assert!(row.at.x < 0.2 && row.state == "walk", "{agent}: {row:?}");
        assert!(row.at.distance(next.at) > 0.09, "{agent} comes in slowly");
    }
    assert!(closest_pair(&frames) > 0.45);
}

#[test]
fn a_preroll_fills_the_street_and_a_count_ends_it() {
    let rest = emitter("door", &format!("{DOOR}rate = 2\ncount = 50"));
    let frames = Stage::new().frames(&street(200, "preroll = 20", &rest));
    assert!((12..=19).contains(&frames[&1].len()) && !frames[&1].contains_key(&0));
    assert_eq!(entries(&frames).keys().last(), Some(&49));
    assert!(!frames.contains_key(&200));
}

#[test]
fn one_whose_place_is_taken_waits() {
    let stage = Stage::new();
    let narrow = "curve = [[0, 0, 2.9], [0, 0, 3.1]]\nrate = 20\ncount = 10";
    let lorry = "[[shape]]\nbox = [2, 2, 2]\n\
        keys = [{ frame = 30, at = [0, 1, 3] }, { frame = 40, at = [-5, 1, 3] }]\n";
    let frames = stage.frames(&street(150, "", &(emitter("door", narrow) + lorry)));
    let waited = entries(&frames);
    assert!(waited.len() == 10 && waited.values().all(|&frame| frame > 30), "{waited:?}");
    assert!(closest_pair(&frames) > 0.45);

    let stander = table(&stage, "x,y,z\n0,0,3\n");
    let frames = stage.frames(&street(30, "", &(emitter("door", narrow) + &stander)));
    assert_eq!(entries(&frames).len(), 1);
}

#[test]
fn they_keep_their_identities_and_take_overrides() {
    let stage = Stage::new();
    let shot = |rate: u32| {
        let own = "[[override]]\nagent = \"second/3\"\nspeed = 3\n";
        let rest = emitter("first", &format!("{DOOR}rate = {rate}"))
            + &emitter("second", &format!("{DOOR}width = 2\nspeed = [1, 2]"));
        stage.resolve(&street(100, "", &(rest + own + &table(&stage, "x,y,z\n5,0,0\n"))))
    };
    let [few, many] = [1, 4].map(shot);
    assert_eq!([few.identity(0), few.identity(1)], ["placement1/0", "first/0"]);
    let second = |shot: &polloi_shot::Shot| {
        let agents = shot.agent_named("second").unwrap()..shot.agents.len();
        Vec::from_iter(agents.map(|own| (shot.agents[own], shot.due(own), shot.style(own))))
    };
    assert!(many.agents.len() > few.agents.len() + 25 && second(&few) == second(&many));
    assert_eq!(second(&few)[3].0.speed, 3.0);
}

#[test]
fn rules_start_when_they_come_and_sense_nobody_who_is_to_come() {
    let stage = Stage::new();
    let rules = "rules = '''\nremember age = 0\nremember seen = 0\n\
        rule grow\n when always\n then change age as speed 1\n\
        rule look\n when someone in my sphere\n then set seen to 1\n'''";
    let late = "count = 1\nkeys = [{ frame = 20, rate = 0 }, { frame = 21, rate = 50 }]";
    let watcher = table(&stage, "x,y,z\n-1,0,3\n") + rules + "\n";
    stage.simulate(&street(
        40,
        "",
        &(watcher + &emitter("door", &format!("{DOOR}{late}\n{rules}"))),
    ));
    let crowd = Crowd::open(&stage.path("crowd.polloi")).unwrap();
    let variable = |agent, frame, name| crowd.variable(agent, frame, name).unwrap();
    assert_eq!((variable(0, 20, "seen"), variable(1, 20, "age")), (Some(0.0), None));
    assert_eq!(variable(0, 25, "seen"), Some(1.0));
    assert!((variable(1, 31, "age").unwrap() - 1.1).abs() < 0.11);
    assert!(stage.run("explain crowd.polloi --agent 1 --frame 5").contains("yet to come"));
    assert!(stage.run("explain crowd.polloi --agent 0 --frame 20").contains("door/0"));
}

#[test]
fn no_joint_jumps_as_they_come_in() {
    let stage = Stage::new();
    stage.simulate(&street(60, "", &emitter("door", &format!("{DOOR}rate = 2\ncount = 8"))));
    let (crowd, entries) =
        (Crowd::open(&stage.path("crowd.polloi")).unwrap(), entries(&stage.tracks()));
    assert_eq!(entries.len(), 8);
    for (agent, first) in entries {
        assert!(crowd.joints(agent, f64::from(first) - 0.01).unwrap().is_none());
        let joints = |part: i32| {
            let joints = crowd.joints(agent, f64::from(first) + f64::from(part) / 10.0).unwrap();
            Vec::from_iter(joints.unwrap().iter().map(|joint| DVec3::from(joint.position)))
        };
        for part in 0..30 {
            let moved = joints(part).into_iter().zip(joints(part + 1)).map(|(a, b)| a.distance(b));
            // A swinging foot does about 5 m/s.
            assert!(moved.fold(0.0, f64::max) < 0.065, "{agent} at {part}");
        }
    }
}

#[test]
fn the_absent_take_next_to_no_room_in_the_steps_of_a_cache() {
    let stage = Stage::new();
    let size = |frames: u32| {
        let burst = "area = [[-30, -30], [0, -30], [0, 30], [-30, 30]]\ncount = 2560\nkeys = [";
        let keys = format!(
            "{{ frame = {}, rate = 0 }}, {{ frame = {}, rate = 1e5 }}]",
            frames - 2,
            frames - 1
        );
        stage.simulate(&street(frames, "", &emitter("late", &(burst.to_owned() + &keys))));
        stage.read("crowd.polloi").len()
    };
    // A walker takes about 8 bytes a step.
    let (short, long) = (size(50), size(250));
    assert!(long - short < 2560 * 200 / 50, "{short} and {long}");
    assert!(stage.tracks()[&250].len() > 1000);
}

#[test]
fn traffic_gives_the_same_bytes_on_any_threads_and_after_resuming() {
    let stage = Stage::new();
    let exits = "[[spot]]\nname = \"near\"\ntags = [\"out\"]\nat = [4, 0, 3]\nremove = true\n\
        keys = [{ frame = 70, rate = 3 }, { frame = 71, rate = 0 }]\n\
        [[spot]]\nname = \"far\"\ntags = [\"out\"]\nat = [-6, 0, 3]\nremove = true\nrate = 2.5\n";
    // The few who are numbered last leave at step 100, which is the first after a checkpoint.
    let last = "[[emitter]]\ntype = \"walker\"\ncurve = [[0, 0, 40], [300, 0, 40]]\nrate = 99\n\
        count = 300\nrules = \"rule go\\n when frame >= 100\\n then leave the shot\"\n";
    let door = emitter("door", &format!("{DOOR}rate = 12")).replace("\"end\"", "\"out\"");
    stage.simulate(&street(160, "preroll = 2", &format!("{exits}{door}{last}")));
    let whole = stage.read("crowd.polloi");
    stage.run("simulate shot.toml -o crowd.polloi --threads 3");
    assert!(stage.read("crowd.polloi") == whole);
    for step in [80, 130] {
        interrupt(&stage, step, || {});
        assert!(stage.remarks(RESUME, 0).contains("resumed at frame"));
        assert!(stage.read("crowd.polloi") == whole, "{step}");
    }
}

#[test]
fn an_emitter_that_cannot_work_says_why() {
    let stage = Stage::new();
    let ground = "[[ground]]\npolygon = [[5, 0], [15, 0], [15, 6], [5, 6]]\n";
    for (rest, words) in [
        (emitter("door", ""), &["`[[emitter]]` needs exactly one of `area`, `curve`"][..]),
        (emitter("door", DOOR) + ground, &["the curve of `door` has room for nobody"]),
        (emitter("door", &format!("{DOOR}rate = -1")), &["`rate` is -1"]),
        (emitter("door", DOOR).repeat(2), &["already a placement or emitter named `door`"]),
    ] {
        stage.refuses(&street(100, "", &rest), words);
    }
}
