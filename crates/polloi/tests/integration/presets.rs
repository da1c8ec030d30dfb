//! Each preset has the effect that its summary claims, and its settings change that effect.

use glam::{DVec2, dvec2};

use crate::trial::{SETUPS, STEERED, Setup, UNSTEERED, greatest, least, within};

/// Presets state their units, so they are tried in centimetres.
const FOREIGN: Setup = Setup { foreign: true, ..STEERED };

fn mean(numbers: &[f64]) -> f64 {
    numbers.iter().sum::<f64>() / numbers.len() as f64
}

#[test]
fn wanderers_stay_near_their_start() {
    for roaming in [3.0, 8.0] {
        let set = format!("variables = {{ roaming = {} }}\n{}", 100.0 * roaming, FOREIGN.one());
        let trial = FOREIGN.run(90.0, "use wander", &set);
        let furthest = greatest(trial.paths[0].iter().map(|at| at.length()));
        within!(furthest, roaming - 0.5..roaming + 2.5, roaming);
        within!(mean(&trial.speeds(0)), 1.1.., roaming);
    }
}

#[test]
fn wanderers_do_not_stick_on_walls() {
    let room = "[[ground]]\npolygon = [[-3, -3], [3, -3], [3, 3], [-3, 3]]\n";
    for setup in [STEERED, UNSTEERED] {
        let trial = setup.run(60.0, "use wander", &(setup.block(4, [0.0, 0.0], 0.0, "") + room));
        for agent in 0..4 {
            within!(least(trial.speeds(agent).windows(150).map(mean)), 0.35.., (agent, setup));
        }
    }
}

#[test]
fn avoiders_cross_each_other_and_reach_their_goals() {
    for setup in SETUPS.into_iter().filter(|setup| !setup.avoid) {
        let starts = [dvec2(0.0, -5.0), dvec2(0.0, 5.0), dvec2(-5.0, 0.0), dvec2(5.0, 0.0)];
        let walker = |(at, heading): (&DVec2, f64)| {
            let goal = format!("goal_offset = {}", setup.point(-2.0 * at.x, -2.0 * at.y));
            setup.block(1, (*at).into(), heading, &goal)
        };
        let set: String = starts.iter().zip([0.0, 180.0, 90.0, -90.0]).map(walker).collect();
        within!(setup.run(6.0, "", &set).closest_pair(), ..0.1, setup);
        let trial = setup.run(16.0, "use avoid", &set);
        within!(trial.closest_pair(), 0.5.., setup);
        within!(greatest((0..4).map(|own| trial.end(own).distance(-starts[own]))), ..0.3, setup);
    }
}

#[test]
fn road_followers_keep_their_line_round_a_bend_either_way() {
    let ring: Vec<_> =
        (0..=12).map(|at| DVec2::from_angle(f64::from(at % 12 * 30).to_radians())).collect();
    let ring: Vec<_> = ring.iter().map(|&at| (at * 10.0).into()).collect();
    for (backwards, sign) in [(0, 1.0), (1, -1.0)] {
        let own = format!("variables = {{ backwards = {backwards} }}");
        let set = FOREIGN.block(1, [10.8, 0.0], 0.0, &own) + &FOREIGN.road(&ring, 4.0);
        let trial = FOREIGN.run(14.0, "use follow_road", &set);
        within!(trial.end(0).distance(DVec2::Y * (10.8 * sign)), ..1.6, backwards);
        within!(
            greatest(trial.paths[0].iter().map(|at| (at.length() - 10.8).abs())),
            ..0.3,
            backwards
        );
    }
}

#[test]
fn seekers_visit_every_spot_and_linger() {
    let spots = [[0.0, 6.0], [5.0, 0.0], [-5.0, 0.0]];
    let set = spots.iter().zip(["a", "b", "c"]).map(|(&at, name)| FOREIGN.spot(name, at, 0.5));
    let set = FOREIGN.one() + &set.collect::<String>();
    for (lingering, share) in [(0, 0.0..0.05), (4, 0.2..0.45)] {
        let set = format!("variables = {{ lingering = {lingering} }}\n{set}");
        let trial = FOREIGN.run(90.0, "use seek_spots", &set);
        for spot in spots {
            within!(least(trial.paths[0].iter().map(|at| at.distance(spot.into()))), ..0.55, spot);
        }
        let standing = trial.speeds(0).iter().filter(|&&speed| speed < 0.15).count();
        within!(standing as f64 / trial.paths[0].len() as f64, share, lingering);
    }
}

#[test]
fn only_one_who_sees_an_enemy_flees_and_it_calms_down() {
    let set = FOREIGN.block(1, [0.0, 5.0], 180.0, "team = \"wolves\"\nrules = \"remember hunger\"")
        + &FOREIGN.block(1, [1.0, 0.0], 0.0, "team = \"sheep\"")
        + &FOREIGN.block(1, [-1.0, 0.0], 180.0, "team = \"sheep\"")
        + &FOREIGN.block(1, [3.0, 0.0], 0.0, "team = \"sheep\"\nvariables = { wariness = 400 }");
    let trial = FOREIGN.run(8.0, "use flee", &set);
    within!(trial.end(1).distance(trial.end(0)), 12.0..18.0, ());
    within!(greatest([2, 3].map(|own| trial.end(own).distance(trial.at(own, 0.0)))), ..0.3, ());
    within!(trial.stir_after(7.0), ..0.05, ());
}

#[test]
fn a_shape_is_fled_only_if_it_is_seen_coming() {
    let ball = |to: f64| {
        let keys =
            format!("[{{ frame = 1, at = [0, 1, 12] }}, {{ frame = 151, at = [0, 1, {to}] }}]");
        format!("[[shape]]\nsphere = 0.5\navoid = false\nkeys = {keys}\n")
    };
    let end = |heading: f64, own: &str, to: f64| {
        STEERED
            .run(6.0, "use flee", &(STEERED.block(1, [0.0, 0.0], heading, own) + &ball(to)))
            .end(0)
    };
    within!(end(0.0, "", 1.0).y, ..-5.0, "it faces the ball");
    within!(end(180.0, "", 1.0).length(), ..0.01, "it faces away");
    within!(end(0.0, "goal_offset = [0, 0, 10]", 12.0).y, 7.0.., "the ball is still");
}

#[test]
fn followers_let_their_leader_through_and_settle_round_it() {
    let goal = format!("goal_offset = {}", FOREIGN.point(0.0, 22.0));
    let set = FOREIGN.block(1, [0.0, 0.0], 0.0, &goal)
        + &FOREIGN.block(25, [0.0, 7.0], 0.0, "master = 0\njitter = 15");
    let trial = FOREIGN.run(32.0, "use follow_leader", &set);
    within!(trial.at(0, 22.0).y, 21.5.., "alone it takes 18 s");
    let gaps = || (1..26).map(|agent| trial.end(agent).distance(trial.end(0)));
    within!(least(gaps()), 0.9.., ());
    within!(greatest(gaps()), ..6.0, ());
    within!(trial.closest_pair(), 0.45.., ());
    within!(trial.stir_after(31.0), ..0.1, ());
}

#[test]
fn presets_combine() {
    let set = UNSTEERED.block(9, [0.0, 0.0], 0.0, "spacing = 1.5");
    let run =
        |rules: &str| UNSTEERED.run(40.0, rules, &format!("variables = {{ roaming = 5 }}\n{set}"));
    within!(run("use wander").closest_pair(), ..0.25, ());
    let trial = run("use wander, avoid, follow_road, seek_spots, flee, follow_leader");
    within!(trial.closest_pair(), 0.45.., ());
    within!(least((0..9).map(|agent| mean(&trial.speeds(agent)))), 0.7.., ());
}
