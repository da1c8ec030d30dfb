//! The sentences that move and turn an agent mean what they say, in every setup.

use std::f64::consts::PI;

use glam::{DVec2, dvec2};

use crate::trial::{FPS, SETUPS, STEERED, Setup, always, greatest, least, rule, within};

const WELL: DVec2 = dvec2(4.0, 3.0);
/// The heading from the origin to the well.
const BEARING: f64 = 53.13;

fn by_the_well(setup: Setup) -> String {
    setup.one() + &setup.spot("well", WELL.into(), 0.5)
}

#[test]
fn moving_covers_its_speed_from_the_first_frame_and_keeps_the_heading() {
    let ways = [("forward", DVec2::Y), ("backward", -DVec2::Y), ("left", DVec2::X)];
    for setup in SETUPS {
        for (way, unit) in ways.into_iter().chain([("right", -DVec2::X)]) {
            let rules = always(&format!("move {way} as speed {}", setup.length(0.8)));
            let trial = setup.run(2.0, &rules, &setup.one());
            within!(trial.end(0).distance(unit * 1.6), ..0.02, (way, setup));
            within!(trial.heading_miss(0, 0.0), ..0.5, (way, setup));
        }
    }
}

#[test]
fn turns_add_standing_and_make_a_circle_walking() {
    for setup in SETUPS {
        let rules = always("rotate to RIGHT as speed 50") + &always("rotate to LEFT as speed 20");
        let trial = setup.run(2.0, &rules, &setup.one());
        within!(trial.heading_miss(0, -60.0), ..1.0, setup);
        within!(trial.end(0).length(), ..0.01, setup);

        let rules = always("move forward at 1 m/s\n rotate to LEFT as speed 45");
        let (trial, radius) = (setup.run(6.0, &rules, &setup.one()), 4.0 / PI);
        let misses =
            trial.paths[0].iter().map(|at| (at.distance(DVec2::X * radius) - radius).abs());
        within!(greatest(misses), ..0.06, setup);
        within!(trial.heading_miss(0, 270.0), ..2.0, setup);

        let trial =
            setup.run(3.0, &rule("time from 0.45 to 1.45", "turn left at 90"), &setup.one());
        within!(trial.heading_miss(0, 90.0), ..1.0, setup);
    }
}

#[test]
fn playback_speed_scales_travel_and_cadence_and_zero_freezes() {
    for setup in SETUPS {
        let walk = |when: &str, factor: f64, seconds: f64| {
            let playback = rule(when, &format!("change all actions playback speed {factor}"));
            setup.run(seconds, &(always("move forward at 1 m/s") + &playback), &setup.one())
        };
        let usual = walk("always", 1.0, 2.0).joints().0.pop().unwrap();
        for factor in [0.5, 2.0] {
            // It is at the same point of the same stride, that much sooner.
            let (mut frames, feet) = walk("always", factor, 2.0 / factor).joints();
            let pose = frames.pop().unwrap();
            let miss = greatest(feet.iter().map(|&at| pose[at].distance(usual[at])));
            within!(miss, ..0.05, (factor, setup));
        }
        let frames = walk("time > 0.5", 0.0, 5.0).joints().0;
        let stir = frames[120].iter().zip(&frames[150]).map(|(a, b)| a.distance(*b));
        within!(greatest(stir), ..0.002, setup);
    }
}

#[test]
fn gaits_set_the_pace_and_idle_holds_one_from_its_goal() {
    for setup in SETUPS {
        for (gait, distance) in [("walk", 2.6), ("run", 6.5)] {
            let trial = setup.run(2.0, &always(&format!("play action:{gait}")), &setup.one());
            within!(trial.end(0).distance(DVec2::Y * distance), ..0.02, (gait, setup));
        }
        let bound = setup.block(1, [0.0, 0.0], 0.0, "goal = \"well\"");
        let rules = rule("time < 2", "play action:idle");
        let trial = setup.run(9.0, &rules, &(bound + &setup.spot("well", WELL.into(), 0.5)));
        within!(trial.at(0, 2.0).length(), ..0.01, setup);
        within!(trial.end(0).distance(WELL), ..0.3, setup);
    }
}

#[test]
fn going_to_a_spot_arrives_and_stays_or_leaves_by_an_exit() {
    for setup in SETUPS {
        let trial = setup.run(9.0, &always("go to spot well"), &by_the_well(setup));
        within!(trial.end(0).distance(WELL), ..0.3, setup);
        within!(trial.stir_after(7.0), ..0.03, setup);
        let trial =
            setup.run(9.0, &always("go to spot well"), &(by_the_well(setup) + "remove = true"));
        within!(trial.paths[0].len() as f64 / FPS, 3.4..4.5, setup);
    }
}

#[test]
fn many_settle_round_one_spot() {
    let set = STEERED.block(40, [0.0, 0.0], 0.0, "") + &STEERED.spot("well", WELL.into(), 0.5);
    let trial = STEERED.run(25.0, &always("go to spot well"), &set);
    within!(greatest((0..40).map(|agent| trial.end(agent).distance(WELL))), ..3.5, ());
    within!(trial.closest_pair(), 0.45.., ());
    within!(trial.stir_after(23.0), ..0.05, ());
}

#[test]
fn arriving_by_a_frame_is_on_time_near_and_far() {
    for setup in SETUPS {
        for (distance, frame) in [(2.0, 150), (6.0, 150), (20.0, 180)] {
            let set = setup.one() + &setup.spot("well", [0.0, distance], 0.5);
            let trial = setup.run(7.0, &always(&format!("go to spot well by frame {frame}")), &set);
            let reached = trial.paths[0].iter().position(|at| at.y >= distance - 0.5).unwrap();
            within!(reached as i32 + 1 - frame, -5..=5, (distance, setup));
        }
    }
}

#[test]
fn following_keeping_and_fleeing_hold_their_distances() {
    let cases = [
        ("follow spot well at 1 m", 0.9..1.1),
        ("keep 2 m from spot well", 1.9..2.1),
        ("keep 7 m from spot well", 6.9..7.2),
        ("flee from spot well at 2 m/s", 18.5..21.0),
    ];
    for setup in SETUPS {
        for (action, range) in cases.clone() {
            let trial = setup.run(8.0, &always(action), &by_the_well(setup));
            within!(trial.end(0).distance(WELL), range, (action, setup));
        }
        let leader =
            setup.block(1, [0.0, 4.0], 0.0, &format!("goal_offset = {}", setup.point(0.0, 30.0)));
        let set = leader + &setup.block(1, [0.0, 0.0], 0.0, "master = 0");
        let trial = setup.run(12.0, &always("follow my master at 2 m"), &set);
        within!(trial.end(0).distance(trial.end(1)), 1.8..2.2, setup);
    }
}

#[test]
fn facing_and_turning_come_round_without_moving() {
    let cases = [
        ("face spot well", BEARING),
        ("turn towards spot well", BEARING),
        ("turn away from spot well", BEARING + 180.0),
        ("turn to heading -90", -90.0),
    ];
    for setup in SETUPS {
        for (action, heading) in cases {
            let trial = setup.run(3.0, &always(action), &by_the_well(setup));
            within!(trial.heading_miss(0, heading), ..1.0, (action, setup));
            within!(trial.end(0).length(), ..0.01, (action, setup));
        }
    }
}

#[test]
fn a_road_is_joined_and_followed_either_way_to_its_end() {
    for setup in SETUPS {
        let set = setup.one() + &setup.road(&[[3.0, -8.0], [3.0, 8.0]], 2.0);
        for (action, sign) in [("follow road", 1.0), ("follow road backwards", -1.0)] {
            let trial = setup.run(14.0, &always(action), &set);
            within!(trial.at(0, 5.0).x, 2.0..4.0, (action, setup));
            within!(trial.end(0).y * sign, 7.9..9.0, (action, setup));
            within!(trial.stir_after(13.0), ..0.05, (action, setup));
        }
    }
}

#[test]
fn stop_holds_against_moves_of_its_own_priority_but_not_a_higher_one() {
    for setup in SETUPS {
        for action in ["move forward", "go to spot well", "flee from spot well"] {
            let rules = always(action) + &rule("time > 1", "stop");
            let trial = setup.run(4.0, &rules, &by_the_well(setup));
            within!(trial.stir_after(3.0), ..0.03, (action, setup));
            let trial = setup.run(
                4.0,
                &rules.replacen(" when", " priority 1\n when", 1),
                &by_the_well(setup),
            );
            within!(trial.stir_after(3.0), 0.8.., (action, setup));
        }
    }
}

#[test]
fn a_higher_turn_holds_the_heading_against_a_lower_destination() {
    for setup in SETUPS {
        let rules = always("go to spot well")
            + "rule hold priority 1\n when always\n then turn to heading 0";
        let trial = setup.run(3.0, &rules, &by_the_well(setup));
        within!(trial.end(0).x.abs(), ..0.05, setup);
        within!(trial.end(0).y, 2.0.., setup);
    }
}

#[test]
fn smoothing_eases_an_action_in() {
    for setup in SETUPS {
        let trial =
            setup.run(2.0, &rule("time > 0.95", "turn left at 60 smooth 1 s"), &setup.one());
        // In one time constant it covers 1/e of what it otherwise would.
        within!(trial.heading_miss(0, 22.5), ..4.0, setup);
    }
}

#[test]
fn setting_a_position_and_a_heading_is_a_cut() {
    for setup in SETUPS {
        let jump = rule("time = 1", "set position to spot well\n set heading to 90");
        let trial = setup.run(3.0, &(always("move forward at 1 m/s") + &jump), &by_the_well(setup));
        assert_eq!(trial.speeds(0).iter().filter(|&&speed| speed > 1.1).count(), 1, "{setup:?}");
        within!(trial.end(0).distance(WELL + DVec2::X * (2.0 - setup.step)), ..0.03, setup);
        within!(trial.heading_miss(0, 90.0), ..0.5, setup);
    }
}

#[test]
fn a_brain_that_only_counts_leaves_the_walk_alone() {
    let set = STEERED.block(1, [0.0, 0.0], 20.0, "goal_offset = [0, 0, 6]")
        + &STEERED.block(1, [9.0, 0.0], 170.0, "goal_offset = [0, 0, 4]");
    let counting = format!("remember score\n{}", always("change score as speed 1"));
    let [with, without] = [&counting, ""].map(|rules| STEERED.run(8.0, rules, &set));
    let pairs = with.paths.iter().flatten().zip(without.paths.iter().flatten());
    within!(greatest(pairs.map(|(a, b)| a.distance(*b))), ..0.05, ());
}

#[test]
fn rules_that_turn_left_and_right_by_turns_show_no_wobble() {
    let rules = always("move forward")
        + &rule("spot[0] is on LEFT", "rotate to LEFT as speed 180")
        + &rule("spot[0] is on RIGHT", "rotate to RIGHT as speed 180");
    for setup in SETUPS {
        let trial = setup.run(8.0, &rules, &(setup.one() + &setup.spot("far", [8.0, 6.0], 0.5)));
        let headings = &trial.headings[0][60..200];
        let turned = headings.windows(2).map(|pair| (pair[1] - pair[0]).abs()).sum::<f64>();
        within!(turned, ..45.0, setup);
        within!(least(trial.paths[0].iter().map(|at| at.distance(dvec2(8.0, 6.0)))), ..0.3, setup);
    }
}

#[test]
fn feet_stay_planted_and_nothing_pops_as_rules_come_and_go() {
    let actions = [
        "move forward",
        "move left at 0.6 m/s",
        "move backward at 0.8 m/s",
        "rotate to LEFT as speed 180",
        "go to spot well",
        "flee from spot well",
        "face spot well",
    ];
    let standing = actions.map(|action| (String::new(), action));
    let walking = ["rotate to LEFT as speed 120", "change all actions playback speed 0.2", "stop"]
        .map(|action| (always("move forward"), action));
    for setup in SETUPS {
        for (base, action) in standing.iter().chain(&walking) {
            let rules = rule("time from 0.5 to 2.5", action) + base;
            let (slide, pop) = setup.run(4.0, &rules, &by_the_well(setup)).slide_and_pop();
            within!(slide, ..0.08, (action, setup));
            within!(pop, ..120.0, (action, setup));
        }
    }
}
