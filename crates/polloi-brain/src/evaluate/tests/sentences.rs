//! What each condition and value comes to, in [`Scene::among`].

use glam::{DVec3, Vec2};

use super::assert_near;
use super::scene::{Scene, names};
use crate::Names;

const DECLARED: &str = "remember result = -999\nremember whom = -1\nsetting seven = 7
sense sight = cone with range 30 m and angle 100
sense narrow = cone with range 30 m and angle 80
sense wedge = triangle with range 1.5 m and angle 100
sense stub = triangle with range 1.3 m and angle 100
sense strip = rectangle with range 2 m and width 3 m
sense thin = rectangle with range 2 m and width 2.6 m
sense walled = circle with range 20 m blocked by walls
sense tiring = circle with range hp / 40\n";
/// What a value that does not exist leaves in `result`.
const NONE: f32 = -999.0;

fn scene(rule: &str, names: &Names) -> Scene {
    Scene::among(&format!("{DECLARED}rule r\n{rule}\nstate BUSY"), names)
}

fn truth(mut scene: Scene) -> f32 {
    scene.trace(0).unwrap().0.rules[0].truth
}

fn check_truths(cases: &[(&str, f32)]) {
    for (when, expected) in cases {
        assert_near(truth(scene(&format!("when {when}\nthen stop"), &names())), *expected, when);
    }
}

fn check_facts(true_ones: &[&str], false_ones: &[&str]) {
    check_truths(&Vec::from_iter(true_ones.iter().map(|&when| (when, 1.0))));
    check_truths(&Vec::from_iter(false_ones.iter().map(|&when| (when, 0.0))));
}

fn check_values(names: &Names, cases: &[(&str, f32)]) {
    for (value, expected) in cases {
        let rule = format!("when an enemy in my sphere\nthen set result to {value}");
        assert_near(scene(&rule, names).run(1).read("result"), *expected, value);
    }
}

#[test]
fn limits_are_open_or_closed_as_written() {
    #[rustfmt::skip]
    check_facts(
        &["always", "hp <= 100", "hp >= 100", "hp = 100", "hp != 99", "hp from 100 to 101",
          "hp * 0.001 + 0.2 = 0.3", "hp * 10000 > 999999", "hp / 0 > 1000000"],
        &["never", "hp < 100", "hp > 100", "hp != 100", "hp from 0 to 99.9",
          "hp * 10000 = 1000001", "sqrt(-hp) < 1", "sqrt(-hp) >= 1", "sqrt(-hp) < 1 fuzzy 9"],
    );
}

#[test]
fn fuzzy_truth_is_a_trapezoid_and_logic_takes_the_least_or_the_greatest() {
    check_truths(&[
        ("hp - 180 from -90 to 0 fuzzy 30", 0.667),
        ("hp - 200 from -90 to 0 fuzzy 30", 0.333),
        ("hp - 190 from -90 to 0 fuzzy 30", 0.5),
        ("hp - 145 from -90 to 0 fuzzy 30", 1.0),
        ("hp - 70 from -90 to 0 fuzzy 30", 0.0),
        ("hp from 0 to 105 fuzzy 1, 10", 0.75),
        ("hp from 98 to 200 fuzzy 10, 1", 0.6),
        ("hp < 98 fuzzy 10 and hp < 106 fuzzy 10", 0.4),
        ("hp < 98 fuzzy 10 or hp < 106 fuzzy 10", 0.8),
        ("not hp < 106 fuzzy 10", 0.2),
        ("always or never and never", 1.0),
        ("(always or never) and never", 0.0),
        ("someone in my sphere with angle from -30 to 0 fuzzy 30", 0.25),
    ]);
}

#[test]
fn a_range_of_angles_may_pass_behind() {
    check_truths(&[
        ("someone with angle from 135 to 225", 1.0),
        ("someone with angle from 135 to -135", 1.0),
        ("someone with angle from -180 to -170", 1.0),
        ("someone with angle from 300 to 330", 1.0),
        ("someone with angle from 100 to 170", 0.0),
        ("someone with angle from -170 to -120 fuzzy 20", 0.25),
        ("my master's heading = 270", 1.0),
    ]);
}

#[test]
fn all_tests_of_the_one_sensed_are_of_the_same_person() {
    let (left, near) = ("angle from 45 to 135", "distance < 2.5");
    for (when, them) in [
        ("someone in my sphere".into(), Some(2)),
        (format!("someone with {left}"), Some(1)),
        (format!("someone with {left} and {near}"), None),
        (format!("someone with {left} and my hp > 3 and {near}"), None),
        (format!("someone with {left} and someone with {near}"), None),
        (format!("someone with {left}\nwhen someone with {near}"), None),
        (format!("someone with {left} or {near}"), Some(2)),
        (format!("someone with {left} and not {near}"), Some(1)),
        (format!("someone with ({left} or angle = 180) and distance > 3.5"), Some(3)),
        (format!("(someone with {left} and {near}) or someone who is fallen"), Some(3)),
        (format!("(someone with {left} or my hp < 0) and my mp > 0"), Some(1)),
        (format!("my hp > 0 or someone with {left}"), Some(1)),
        ("someone with distance > 3.2 fuzzy 2".into(), Some(3)),
        ("someone with distance < 5 fuzzy 2".into(), Some(2)),
    ] {
        let when: String = when;
        let mut scene = scene(&format!("when {when}\nthen set whom to their number"), &names());
        let rule = scene.trace(0).unwrap().0.rules.remove(0);
        assert_eq!((rule.them, rule.truth > 0.0), (them, them.is_some()), "{when}");
        assert_eq!(scene.run(1).read("whom"), them.map_or(-1.0, |them| them as f32), "{when}");
    }
    check_facts(&[&format!("not someone with {left} and {near}")], &["nobody in my sphere"]);
}

#[test]
fn a_sense_holds_those_in_its_outline_who_pass_its_filters() {
    check_values(
        &names(),
        &[
            ("number of people in my sphere", 3.0),
            ("number of people in my sight", 2.0),
            ("number of people in my narrow", 1.0),
            ("number of people in my wedge", 1.0),
            ("number of people in my stub", 0.0),
            ("number of people in my strip", 1.0),
            ("number of people in my thin", 0.0),
            ("number of people in my walled", 3.0),
            ("number of friends in my walled", 0.0),
            ("number of people in my tiring", 1.0),
            ("number of enemies in my sphere", 1.0),
            ("number of friends in my sphere", 1.0),
            ("number of people with team blue", 2.0),
            ("number of people with type rider", 1.0),
            ("number of people in my sight with state calm", 1.0),
            ("number of people with hp < 50", 1.0),
            ("number of people with distance < 3 fuzzy 2", 1.5),
        ],
    );
}

#[test]
fn people_are_what_their_bodies_say() {
    #[rustfmt::skip]
    check_facts(
        &["I have a master", "I have a goal", "I have an opponent", "I am in team RED",
          "I am of type walker", "I am in state BUSY", "my master is in state CALM",
          "my master is playing cheer", "my master is busy", "I am playing walk",
          "my opponent is playing run", "someone who is beaten and they are fallen",
          "my opponent is hit", "I am engaged", "my master is a friend", "my opponent is an enemy"],
        &["I have no master", "I am in team blue", "I am of type rider", "my master is in state BUSY",
          "I am playing cheer", "I am busy", "I am playing idle", "I am beaten", "I am fallen",
          "I am hit", "my master is engaged", "my master is an enemy", "an enemy who is fallen",
          "someone who is fallen and they are a friend", "no enemies are left"],
    );
}

#[test]
fn places_are_where_the_set_says() {
    #[rustfmt::skip]
    check_facts(
        &["I am in bound pit", "my master is in bound[1]", "someone who is in bound pen",
          "I am at spot[1]", "I'm on road", "I'm in path[0]", "I'm on flow and it point to LEFT",
          "spot[0] is on LEFT", "spot[seven] is on RIGHT", "spot \"CAFÉ\" is within 4 m",
          "my master is on LEFT", "my start is behind", "I see shape ball", "I see spot exit",
          "shape[0] is in my sphere", "spot[7] is in my walled", "spot[seven] exists"],
        &["I am in bound pen", "I am at spot exit", "I am in path far", "I am on the edge of path[0]",
          "I'm on road and it point to RIGHT", "spot[0] is on RIGHT", "I see my master",
          "spot exit is in my sphere", "spot exit is in my walled", "spot[hp] exists",
          "distance to spot[hp] < 1000", "distance to spot[hp] >= 0"],
    );
}

#[test]
fn a_master_who_has_left_does_not_exist() {
    for when in ["I have a master", "my master's hp > 0", "distance to my master > 0"] {
        let mut scene = scene(&format!("when {when}\nthen stop"), &names());
        scene.bodies[0].master = 5;
        assert_eq!(truth(scene), 0.0, "{when}");
    }
}

#[test]
fn angles_are_from_the_way_that_the_agent_faces() {
    let mut scene = scene("then set result to angle to my master", &names());
    scene.bodies[0].ahead = Vec2::NEG_ONE.normalize();
    assert_near(scene.run(1).read("result"), -135.0, "turned");
}

#[test]
fn values_measure_people_and_places() {
    #[rustfmt::skip]
    check_values(&names(), &[
        ("my hp + mp + energy + sphere_range", 305.0), ("my master's hp", 40.0), ("their fear", 7.0),
        ("my speed", 1.0), ("their speed", 3.0), ("my pace", 1.25), ("my radius", 0.25),
        ("my master's heading", -90.0), ("their number", 2.0), ("my master's position in X", 3.0),
        ("my velocity of translation in Z", 1.0), ("distance", 2.0), ("angle", -45.0),
        ("relative heading to my master", -90.0), ("relative heading to spot exit", NONE),
        ("relative speed", 2.0), ("relative speedX to my master", -2.0),
        ("closing speed to my master", 2.0), ("closing speed", -std::f32::consts::SQRT_2),
        ("distance to spot exit", 10.0), ("angle to spot[0]", 36.87), ("distance to shape ball", 4.5),
        ("distance to the nearest spot", 0.5), ("distance to the nearest spot tagged shop", 4.0),
        ("distance to (3, 9, 4)", 5.0), ("distance to my goal", 4.0), ("distance to my start", 6.0),
        ("distance to spot[seven + 0.9]", 4.0), ("distance to (hp ^ 9, 0, 0)", NONE),
        ("direction of road[0]", 70.0), ("direction of path near", 90.0),
        ("my offset from road", 1.5), ("width of road lane", 4.0), ("number of spots", 3.0),
        ("enemies left", 2.0), ("friends left", 3.0), ("people left", 5.0),
        ("the frame", 1.0), ("the time", 0.0), ("time in state", 0.0), ("attribute alarm", 3.0),
    ]);
    check_facts(&["distance to the enemy front from 1.9 to 2.1"], &[]);
}

#[test]
fn arithmetic_is_the_same_at_linking_and_at_each_step() {
    #[rustfmt::skip]
    let cases = [
        ("1 + X * 2", 15.0), ("(1 - X) / 4", -1.5), ("-X mod 3", 2.0), ("X ^ 2", 49.0),
        ("abs(-X)", 7.0), ("sign(-X)", -1.0), ("sign(X - 7)", 0.0), ("floor(X / 2)", 3.0),
        ("round(X / 2)", 4.0), ("sqrt(X + 2)", 3.0), ("sin(X + 23)", 0.5), ("cos(X + 53)", 0.5),
        ("min(9, X, 8)", 7.0), ("max(X, 8)", 8.0), ("clamp(X, 0, 5)", 5.0), ("random(X, X)", 7.0),
        ("X / (X - 7)", NONE), ("X mod (X - 7)", NONE), ("max(sqrt(-X), 1)", NONE),
    ];
    for (value, expected) in cases {
        let [constant, variable] = ["7", "seven"].map(|seven| value.replace('X', seven));
        check_values(&names(), &[(&constant, expected), (&variable, expected)]);
    }
}

#[test]
fn rules_compute_in_the_shots_units_and_axes_however_far_out() {
    let names = Names { metres: 0.01, z_up: true, origin: DVec3::new(1e4, 2.0, -1e4), ..names() };
    #[rustfmt::skip]
    check_values(&names, &[
        ("2 m", 200.0), ("36 km/h", 1000.0), ("12 frames", 0.5), ("sphere_range", 500.0),
        ("distance", 200.0), ("my speed", 100.0), ("my pace", 125.0), ("my radius", 25.0),
        ("my master's position in X - 1000000", 300.0), ("my position in Y", 1e6),
        ("my position in Z", 200.0), ("my velocity in Y", -100.0), ("relative speedY", -200.0),
        ("width of road", 400.0), ("my offset from road", 150.0),
        ("round(distance to (1000300, 999600, 0))", 500.0),
        ("round(angle to (1000300, 999600, 0))", 37.0),
        ("number of people with distance < 250", 1.0), ("number of people in my strip", 1.0),
    ]);
    assert_eq!(truth(scene("when my position in X > 999999\nthen stop", &names)), 1.0);
}
