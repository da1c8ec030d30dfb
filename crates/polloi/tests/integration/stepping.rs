//! A simulation that a program steps and changes.

use glam::DVec3;
use polloi::{Crowd, Job, NewAgent, RouteQuery, Shot, Silent, SimulateOptions, Simulation};

use crate::stage::{Stage, WALKER, area};

/// A room with a wall across most of it, and a door beyond that.
pub const ROOM: &str = "[[ground]]\npolygon = [[0, 0], [40, 0], [40, 20], [0, 20]]\n\
    holes = [[[19, 0.1], [20, 0.1], [20, 15], [19, 15]]]\n\
    [[spot]]\nname = \"door\"\nat = [38, 0, 5]\nradius = 1\n";

pub fn job() -> Job<'static> {
    Job::new(Some(2), Silent).unwrap()
}

/// Writes `shot.toml`, and starts it into `crowd.polloi`.
fn start(stage: &Stage, shot: &str) -> Simulation {
    stage.write("shot.toml", shot);
    let (job, cache) = (&mut job(), stage.path("crowd.polloi"));
    let shot = Shot::read(&stage.path("shot.toml"), None, job).unwrap();
    Simulation::new(&shot, Some(&cache), &SimulateOptions::default(), None, job).unwrap()
}

/// Ten frames a second, so that frame `n` is step `n`.
pub fn timed(last: i32, rest: &str) -> String {
    format!("format = 1\nfps = 10\nframes = [0, {last}]\n{rest}")
}

fn step_to(simulation: &Simulation, frame: i32) {
    while simulation.frame() < f64::from(frame) {
        simulation.step().unwrap();
    }
}

fn write_back(own: &Simulation) {
    own.set_positions(None, &own.positions(None).unwrap()).unwrap();
    own.set_headings(None, &own.headings(None).unwrap()).unwrap();
    own.set_goals(None, &own.goals(None).unwrap()).unwrap();
    own.set_speeds(None, &own.speeds(None).unwrap()).unwrap();
    own.set_radii(None, &own.radii(None).unwrap()).unwrap();
    for name in own.variables() {
        own.set_variable(&name, None, &own.variable(&name, None).unwrap()).unwrap();
    }
    own.poses(None).unwrap();
    own.routes(&[RouteQuery::new(own.positions(Some(&[5])).unwrap()[0], [1.0; 3])]).unwrap();
}

#[test]
fn stepping_and_writing_back_what_was_read_give_the_bytes_of_the_command() {
    let rules = "rules = \"remember mood = 0\\nrule r when always then change mood as speed 1\"\n";
    let far = "units = \"ft\"\nup = \"z\"\npreroll = 0.5\n[[agent_type]]\nname = \"walker\"\n\
        speed = [3, 5]\n[[placement]]\ntype = \"walker\"\ncount = 9\ngoal_offset = [7, 9, 0]\n\
        area = [[9000, 7], [9030, 7], [9030, 37], [9000, 37]]\n";
    let leavers = "[[spot]]\nname = \"out\"\nat = [5, 0, 5]\nradius = 2\nremove = true\n";
    let groups = area("stay", 6, 0, "") + &area("go", 20, 1, "goal = \"out\"");
    for shot in [timed(30, far), timed(30, &format!("{ROOM}{leavers}{WALKER}{rules}{groups}"))] {
        let stage = Stage::new();
        let simulation = start(&stage, &shot);
        while simulation.step().unwrap() {
            write_back(&simulation);
        }
        assert!(!simulation.step().unwrap());
        simulation.finish(&mut job()).unwrap();
        stage.run("simulate shot.toml -o whole.polloi");
        assert!(stage.read("crowd.polloi") == stage.read("whole.polloi"));
    }
}

#[test]
fn a_write_shows_on_its_own_frame_as_a_cut_and_can_be_explained() {
    let stage = Stage::new();
    let simulation = start(&stage, &timed(60, &format!("{WALKER}{}", area("all", 3, 0, ""))));
    let before = DVec3::from(simulation.positions(None).unwrap()[1]);
    step_to(&simulation, 30);
    simulation.set_positions(Some(&[1]), &[[50.0, 3.0, 7.0]]).unwrap();
    simulation.set_headings(Some(&[1]), &[90.0]).unwrap();
    simulation.set_goals(Some(&[2]), &[[0.0, 0.0, 900.0]]).unwrap();
    simulation.set_speeds(Some(&[2]), &[4.0]).unwrap();
    simulation.finish(&mut job()).unwrap();

    let (frames, crowd) = (stage.tracks(), Crowd::open(&stage.path("crowd.polloi")).unwrap());
    assert_eq!((frames[&30][&1].at, frames[&30][&1].heading), (DVec3::new(50.0, 0.0, 7.0), 90.0));
    assert!(frames[&60][&1].at.distance(frames[&30][&1].at) < 0.05, "it stands where it was put");
    for joint in crowd.joints(1, 29.9).unwrap().unwrap() {
        assert!(DVec3::from(joint.position).distance(before) < 2.2, "{joint:?}");
    }
    assert!((frames[&60][&2].at.distance(frames[&55][&2].at) - 2.0).abs() < 0.2);
    let said = stage.run("explain crowd.polloi --agent 2 --frame 30");
    assert!(said.contains("set its goal, speed") && said.contains("walks to its goal"), "{said}");
}

#[test]
fn added_agents_reach_every_output_and_no_number_is_reused() {
    let stage = Stage::new();
    let grid = "[[placement]]\nname = \"all\"\ntype = \"walker\"\ncount = 250\nformation = \"grid\"\n\
        at = [0, 0, -40]\n[[agent_type]]\nname = \"runner\"\nspeed = 3\n";
    let simulation = start(&stage, &timed(60, &format!("{WALKER}{grid}")));
    let mut seen = Vec::new();
    for (frame, number) in (30..45).zip(250..) {
        step_to(&simulation, frame);
        let mut agent = NewAgent::at([f64::from(frame) * 2.0, 0.0, 0.0]);
        agent.goal = Some([f64::from(frame) * 2.0, 0.0, 100.0]);
        let like = if frame < 40 { "runner" } else { "all" };
        assert_eq!(simulation.add_agents(like, &[agent]).unwrap(), number..number + 1);
        if frame == 33 {
            simulation.remove_agents(&[number - 1, 7]).unwrap();
        }
        seen.push((frame, simulation.positions(None).unwrap()));
    }
    assert_eq!(simulation.identity(261).unwrap(), "all@260/1");
    assert_eq!(simulation.placed("runner").unwrap().len(), 9);
    simulation.finish(&mut job()).unwrap();

    let frames = stage.tracks();
    assert_eq!((frames[&0].len(), frames[&29].len(), frames[&60].len()), (250, 250, 263));
    for (frame, positions) in seen {
        let present = positions.iter().enumerate().filter(|own| !own.1[0].is_nan());
        assert!(present.clone().map(|own| own.0).eq(frames[&frame].keys().copied()), "{frame}");
        for (agent, &at) in present {
            assert!(frames[&frame][&agent].at.distance(at.into()) < 2e-4, "{agent} on {frame}");
        }
    }
    assert!((frames[&60][&259].at.z - 6.3).abs() < 0.3, "{:?}", frames[&60][&259]);
    for file in ["a.ma", "a.usda", "a.glb"] {
        stage.run(&format!("export crowd.polloi -o {file} --agents 251,264"));
        assert!(String::from_utf8_lossy(&stage.read(file)).contains("agent264"), "{file}");
    }
    assert!(stage.run("explain crowd.polloi --agent 264 --frame 5").contains("yet to be added"));
    assert!(stage.run("explain crowd.polloi --agent 264 --frame 50").contains("all@260/4"));

    // The viewport's reader jumps back to before they joined.
    let cache = polloi_cache::Cache::open(&stage.path("crowd.polloi")).unwrap();
    for mut cursor in polloi_cache::Cursor::all(&cache) {
        for frame in [55, 3, 29, 30, 36, 26] {
            use polloi_motion::{State, Track};
            cursor.seek(&cache, frame.into(), polloi_cache::Detail::Whole).unwrap();
            for agent in cursor.agents() {
                let is_present = cursor.lane(agent).sample(frame as usize).state() != State::Absent;
                assert_eq!(is_present, frames[&frame].contains_key(&agent), "{agent} on {frame}");
            }
        }
    }
}

#[test]
fn one_who_is_added_to_an_empty_set_has_its_brain_and_finds_its_way() {
    let stage = Stage::new();
    let rules = "rules = \"remember age = 2\\nrule r when always then change age as speed 1\"\n";
    for rules in ["", rules] {
        let simulation = start(&stage, &timed(400, &format!("{ROOM}{WALKER}speed = 2\n{rules}")));
        step_to(&simulation, 3);
        simulation.add_agents("walker", &[NewAgent::at([15.0, 0.0, 5.0])]).unwrap();
        step_to(&simulation, 10);
        simulation.send(None, Some("door")).unwrap();
        let route = simulation.routes(&[RouteQuery::new([15.0, 0.0, 5.0], [38.0, 0.0, 5.0])]);
        assert!((32.0..33.5).contains(&route.unwrap()[0].as_ref().unwrap().length));
        simulation.finish(&mut job()).unwrap();
        assert!(stage.tracks()[&400][&0].at.distance(DVec3::new(38.0, 0.0, 5.0)) < 1.1);
        let age = simulation.variable("AGE", None).map(|own| own[0].round());
        assert_eq!(age.ok(), (!rules.is_empty()).then_some(42.0));
    }
}

#[test]
fn a_shape_that_is_moved_pushes_and_blocks_and_is_kept_where_it_went() {
    let stage = Stage::new();
    let set = "[[shape]]\nname = \"cart\"\nbox = [2, 2, 8]\nat = [-6, 1, 5]\n";
    let simulation = start(&stage, &timed(90, &format!("{set}{WALKER}{}", area("all", 12, 0, ""))));
    let length = |x: f64| {
        let query = RouteQuery::new([x - 3.0, 0.0, 5.0], [x + 3.0, 0.0, 5.0]);
        simulation.routes(&[query]).unwrap().remove(0).unwrap().length
    };
    assert!(length(-6.0) > 10.0 && length(6.0) < 6.01);
    for step in 1..=80 {
        let x = -6.0 + 0.15 * f64::from(step);
        simulation.move_shape("cart", Some([x, 1.0, 5.0]), None).unwrap();
        simulation.step().unwrap();
        for at in simulation.positions(None).unwrap() {
            assert!((at[0] - x).abs() > 1.1 || (at[2] - 5.0).abs() > 4.1, "{at:?} at step {step}");
        }
    }
    assert!(length(-6.0) < 6.01 && length(6.0) > 10.0);
    simulation.finish(&mut job()).unwrap();
    let cache = polloi_cache::Cache::open(&stage.path("crowd.polloi")).unwrap();
    let x = |time: f64| cache.shot().shapes[0].pose(time).position.x + cache.shot().origin.x;
    assert!([x(0.0) + 6.0, x(4.05) - 0.075, x(9.0) - 6.0].iter().all(|miss| miss.abs() < 1e-9));
    stage.run("explain crowd.polloi --agent 0 --frame 85");
}

#[test]
fn a_pose_between_steps_is_near_the_one_that_the_cache_then_has() {
    let stage = Stage::new();
    let people = area("go", 2, 0, "goal_offset = [30, 0, 9]") + &area("stay", 1, 0, "");
    let simulation = start(&stage, &timed(40, &format!("{WALKER}{people}")));
    let mut poses = Vec::new();
    while simulation.frame() <= 40.0 {
        poses.push(simulation.poses(None).unwrap());
        simulation.step().unwrap();
    }
    simulation.finish(&mut job()).unwrap();
    let crowd = Crowd::open(&stage.path("crowd.polloi")).unwrap();
    for (frame, agent) in (0..=40).flat_map(|frame| [(frame, 0), (frame, 1), (frame, 2)]) {
        let joints = crowd.joints(agent, frame as f64).unwrap().unwrap();
        assert!(joints.iter().map(|own| own.name).eq(simulation.joint_names(agent).unwrap()));
        for (joint, live) in joints.iter().zip(&poses[frame][agent]) {
            let miss = DVec3::from(joint.position).distance(live.position.into());
            assert!(miss < 0.03, "{} of {agent} is {miss} off on {frame}", joint.name);
        }
    }
}

#[test]
fn a_write_for_thousands_names_its_first_fault_and_reaches_everybody() {
    let grid =
        "[[placement]]\ntype = \"walker\"\ncount = 4500\nformation = \"grid\"\nat = [0, 0, 0]\n";
    let stage = Stage::new();
    let simulation = start(&stage, &timed(1, &format!("{WALKER}{grid}")));
    let speeds = Vec::from_iter((0..4500).map(|agent| f64::from(agent) / 1024.0));
    let mut bad = speeds.clone();
    (bad[2100], bad[4499]) = (-1.0, -1.0);
    assert!(simulation.set_speeds(None, &bad).unwrap_err().to_string().contains("agent 2100"));
    simulation.set_speeds(None, &speeds).unwrap();
    assert!(simulation.speeds(None).unwrap() == speeds);
}

#[test]
fn bad_values_are_errors_that_change_nothing() {
    let stage = Stage::new();
    let set = "[[shape]]\nname = \"cart\"\nsphere = 1\nat = [30, 1, 15]\n";
    let shot = timed(20, &format!("{ROOM}{set}{WALKER}team = \"red\"\n{}", area("all", 4, 1, "")));
    let run = |meddle: &dyn Fn(&Simulation)| {
        let simulation = start(&stage, &shot);
        step_to(&simulation, 5);
        simulation.remove_agents(&[3]).unwrap();
        meddle(&simulation);
        simulation.finish(&mut job()).unwrap();
        assert!(simulation.step().unwrap_err().to_string().contains("it is finished"));
        stage.read("crowd.polloi")
    };
    let meddled = run(&|own| {
        let (two, good, nan) = (Some(&[0, 1][..]), [2.0, 0.0, 2.0], [f64::NAN; 3]);
        let mut slow = NewAgent::at(good);
        slow.speed = Some(-1.0);
        for (outcome, words) in [
            (own.set_positions(two, &[good, nan]), "of agent 1 is not finite"),
            (own.set_positions(two, &[good, [-5.0; 3]]), "no ground under it"),
            (own.set_positions(two, &[good; 3]), "3 values of position for 2 agents"),
            (own.set_positions(None, &[]), "0 values of position for 4 agents"),
            (own.set_goals(two, &[good, [1e300; 3]]), "over 50 km"),
            (own.set_headings(two, &[3.0, f64::INFINITY]), "not finite"),
            (own.set_speeds(two, &[1.0, f64::NAN]), "from 0 to 50"),
            (own.set_radii(two, &[0.3, 0.0]), "from 0.01 to 20"),
            (own.set_variable("energy", two, &[1.0, 1e300]), "not finite"),
            (own.set_variable("enregy", two, &[1.0]), "did you mean `energy`"),
            (own.set_speeds(Some(&[0, 3]), &[2.0]), "agent 3 (`all/3`) is not in the shot"),
            (own.remove_agents(&[0, usize::MAX]), "there is no agent"),
            (own.positions(Some(&[3])).map(drop), "left or been removed"),
            (own.send(two, Some("dor")), "did you mean `door`"),
            (
                own.add_agents("walker", &[NewAgent::at(good), slow]).map(drop),
                "speed -1.0 of agent 5",
            ),
            (own.add_agents("waker", &[NewAgent::at(good)]).map(drop), "did you mean `walker`"),
            (own.move_shape("cart", Some(good), Some(nan)), "`rotate`"),
            (own.move_shape("car", Some(good), None), "did you mean `cart`"),
        ] {
            let said = outcome.unwrap_err().to_string();
            assert!(said.contains(words), "{said}");
        }
    });
    assert!(meddled == run(&|_| {}));
}
