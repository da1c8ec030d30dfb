//! What a body allows, whatever it is told: limbs among walls, a runner's brakes, and turning round.

use glam::DVec3;

use crate::check::faults;
use crate::trial::{FPS, STEERED, Setup, Trial, UNSTEERED, always, greatest, least, rule, within};

/// Half the width of a passage that shoulders fit and swinging arms do not, and where it ends.
const SIDE: f64 = 0.235;
const END: f64 = 3.0;

#[test]
fn hands_and_feet_keep_out_of_the_walls_of_a_narrow_dead_end() {
    let edges = format!(
        "[[ground]]\npolygon = [[-{SIDE}, -2], [{SIDE}, -2], [{SIDE}, {END}], [-{SIDE}, {END}]]"
    );
    let block = |name: &str, size: [f64; 3], at: [f64; 3]| {
        format!("[[shape]]\nname = \"{name}\"\nbox = {size:?}\nat = {at:?}\n")
    };
    let shapes = block("left", [1.0, 3.0, 9.0], [SIDE + 0.5, 1.5, 0.0])
        + &block("right", [1.0, 3.0, 9.0], [-SIDE - 0.5, 1.5, 0.0])
        + &block("end", [3.0, 3.0, 1.0], [0.0, 1.5, END + 0.5]);
    let walk = |set: &str| {
        let goal = format!("goal_offset = [0, 0, {}]", END - 0.2);
        let walker = STEERED.block(1, [0.0, 0.0], 0.0, &goal);
        STEERED.run(6.0, "", &format!("radius = 0.2\n{walker}{set}"))
    };
    let reach = |trial: &Trial| {
        let joints = trial.joints().0.into_iter().flatten();
        joints.map(DVec3::abs).fold(DVec3::ZERO, DVec3::max)
    };
    let open = reach(&walk(""));
    assert!(open.x > SIDE + 0.02 && open.z > END - 0.15, "{open} in the open");
    for set in [edges, shapes] {
        let trial = walk(&set);
        within!(trial.end(0).y, END - 0.6.., set);
        within!(reach(&trial).x, ..SIDE, set);
        within!(reach(&trial).z, ..open.z, set);
        assert_eq!(faults(&trial.stage, &[]), [], "{set}");
    }
}

#[test]
fn one_who_brushes_a_wall_leans_its_shoulder_away() {
    let set = "[[ground]]\npolygon = [[-0.145, -2], [3, -2], [3, 7], [-0.145, 7]]";
    let walker = STEERED.block(1, [0.0, 0.0], 0.0, "goal_offset = [0, 0, 5]");
    let trial = STEERED.run(3.0, "", &format!("radius = 0.14\n{walker}{set}"));
    within!(trial.end(0).x, ..0.02, ());
    assert_eq!(faults(&trial.stage, &[]), []);
}

#[test]
fn a_runner_gathers_speed_gradually_and_brakes_for_a_wall() {
    let hall = "[[ground]]\npolygon = [[-9, -2], [9, -2], [9, 12], [-9, 12]]";
    let trial = STEERED.run(7.0, &rule("frame > 6", "move forward at 3"), &(STEERED.one() + hall));
    let step = |frames: &[f64]| frames.iter().sum::<f64>() / 3.0;
    let speeds = Vec::from_iter(trial.speeds(0).chunks_exact(3).map(step));
    let running = speeds.windows(2).filter(|own| own[0].min(own[1]) > 1.5);
    let changes = Vec::from_iter(running.map(|own| (own[1] - own[0]) * FPS / 3.0));
    within!(greatest(speeds), 2.8.., ());
    within!(greatest(changes.iter().copied()), 1.0..2.5, ());
    within!(least(changes), -4.1..-1.5, ());
    assert_eq!(faults(&trial.stage, &[]), []);
}

/// Twelve who heed nobody, each at its own place in its stride.
fn dozen(rules: &str) -> Trial {
    let setup = Setup { step: 0.04, ..UNSTEERED };
    setup.run(3.0, rules, &setup.block(12, [0.0, 0.0], 0.0, ""))
}

#[test]
fn a_swinging_foot_carries_on_when_its_root_stops_short() {
    let trial = dozen(&(rule("frame <= 45", "move forward at 2") + &rule("frame > 45", "stop")));
    assert_eq!(faults(&trial.stage, &[("pop", 74.0)]), []);
}

#[test]
fn one_who_leaves_the_ground_between_a_walk_and_a_run_is_running() {
    let trial = dozen(&always("move forward at 2.19"));
    assert_eq!(faults(&trial.stage, &[("slide", 0.04)]), []);
}

#[test]
fn one_who_is_drawn_round_and_round_waits_before_it_has_turned_a_whole_circle() {
    let places = [[9.0, 0.0], [0.0, -9.0], [-9.0, 0.0], [0.0, 9.0], [9.0, 0.1]];
    let (mut rules, mut rest) = (String::new(), STEERED.one());
    for (index, place) in places.into_iter().enumerate() {
        let until = if index < 4 { 18 * index + 18 } else { 1000 };
        let when = format!("frame > {} and frame <= {until}", 18 * index);
        rules += &rule(&when, &format!("face spot at{index}"));
        rest += &STEERED.spot(&format!("at{index}"), place, 0.1);
    }
    let trial = STEERED.run(8.0, &rules, &rest);
    let turns = trial.headings[0].windows(2).map(|own| libm::remainder(own[1] - own[0], 360.0));
    within!(turns.take(4 * FPS as usize).sum::<f64>(), 300.0..350.0, ());
    within!(trial.heading_miss(0, 90.0), ..3.0, ());
}
