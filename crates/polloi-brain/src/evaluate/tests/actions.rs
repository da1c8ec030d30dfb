//! How actions add, outrank each other and are smoothed.

use glam::{Vec2, vec3};

use super::assert_near;
use super::scene::Scene;
use crate::{Gait, Intent, NOBODY};

/// Each rule's priority, truth and actions.
type Rules<'a> = &'a [(i32, f32, &'a str)];

/// A brain whose rules are named `r0`, `r1` and so on.
pub fn brain(rules: Rules) -> String {
    let rule = |(at, (priority, truth, then)): (usize, &(i32, f32, &str))| {
        format!("rule r{at} priority {priority}\nwhen {truth} > 0.5 fuzzy 0.5\nthen {then}\n")
    };
    format!("remember x = 0\n{}", String::from_iter(rules.iter().enumerate().map(rule)))
}

fn check(read: impl Fn(&Scene) -> f32, cases: &[(Rules, f32)]) {
    for (rules, expected) in cases {
        assert_near(read(Scene::new(&brain(rules)).run(1)), *expected, &format!("{rules:?}"));
    }
}

fn intent(rules: Rules) -> Intent {
    Scene::new(&brain(rules)).run(1).intents[0]
}

#[test]
fn turns_of_one_priority_add_and_a_higher_one_leaves_what_it_does_not_take() {
    let (left, right) = ("rotate to LEFT as speed 20", "rotate to RIGHT as speed 50");
    check(
        |scene| scene.intents[0].turn.to_degrees(),
        &[
            (&[(0, 1.0, left), (0, 1.0, right)], -30.0),
            (&[(0, 0.5, left), (0, 0.1, right)], 5.0),
            (&[(0, 1.0, right), (1, 1.0, left)], 20.0),
            (&[(0, 1.0, right), (1, 0.75, left)], 2.5),
            (&[(-1, 1.0, right), (0, 0.5, left), (0, 0.25, left)], -10.0),
            (&[(0, 1.0, right), (1, 0.5, left), (2, 0.5, left)], 2.5),
            (&[(0, 1.0, right), (1, 1.0, "move forward")], -50.0),
            (&[(0, 1.0, right), (1, 1.0, "rotate to LEFT as speed sqrt(-hp)")], -50.0),
            (&[(0, 1.0, right), (1, 1.0, "turn to heading 90 as speed sqrt(-hp)")], -50.0),
            (&[(0, 1.0, right), (1, 1.0, "follow my start as speed sqrt(-hp)")], -50.0),
        ],
    );
}

#[test]
fn variables_are_changed_added_to_and_set() {
    let (up, down) = ("change x as speed 30", "change x as speed -10");
    check(
        |scene| scene.read("x"),
        &[
            (&[(0, 0.5, up), (0, 1.0, down)], 0.5),
            (&[(1, 0.5, up), (0, 1.0, down)], 1.0),
            (
                &[(0, 0.5, "add 2 to x"), (0, 1.0, "subtract 5 from x"), (0, 0.4, "add 9 to x")],
                -3.0,
            ),
            (&[(1, 1.0, "add 2 to x"), (0, 1.0, "add 1 to x")], 3.0),
            (&[(0, 0.4, "set x to 1")], 0.0),
            (&[(0, 0.6, "set x to 1"), (0, 0.9, "set x to 2"), (0, 0.9, "set x to 3")], 2.0),
            (&[(1, 0.6, "set x to 1"), (0, 1.0, "set x to 2"), (0, 1.0, up)], 1.0),
            (&[(1, 0.4, "set x to 1"), (0, 1.0, "set x to 2")], 2.0),
            (&[(0, 1.0, up), (0, 1.0, "set x to 2")], 5.0),
            (&[(1, 1.0, up), (0, 1.0, "set x to 2")], 3.0),
            (&[(1, 1.0, "set hp to 1"), (0, 1.0, "set x to hp")], 100.0),
            (&[(1, 1.0, "set x to sqrt(-hp)"), (0, 1.0, "set x to 2")], 2.0),
            (&[(0, 1.0, "change x as speed hp / x"), (0, 1.0, "add hp / x to x")], 0.0),
        ],
    );
}

#[test]
fn the_slowest_playback_counts_times_the_fastest() {
    let [half, quarter, thrice, huge] =
        [0.5, 0.25, 3.0, 99.0].map(|own| format!("change all actions playback speed {own}"));
    check(
        |scene| scene.intents[0].playback,
        &[
            (&[(0, 1.0, &half), (0, 1.0, &half)], 0.5),
            (&[(0, 0.5, &half)], 0.75),
            (&[(0, 1.0, &half), (0, 1.0, &quarter), (0, 1.0, &thrice)], 0.75),
            (&[(1, 1.0, &thrice), (0, 1.0, &half)], 3.0),
            (&[(0, 1.0, &huge)], 10.0),
        ],
    );
}

#[test]
fn smoothing_follows_its_rule_with_the_same_time_constant_at_any_step() {
    for (step, steps) in [(0.1, 5), (0.02, 25)] {
        let mut scene = Scene::new("rule r when time < 4.99 then turn left at 100 smooth 0.5 s");
        scene.step = step;
        let turns =
            [1, 9, 1, 20].map(|count| scene.run(count * steps).intents[0].turn.to_degrees());
        assert_eq!(turns.map(f32::round), [63.0, 100.0, 37.0, 0.0]);
        assert_eq!(turns[3], 0.0);
    }
}

#[test]
fn an_action_that_happens_or_not_reaches_the_intent() {
    let all = "play run, play cheer, set position to spot exit, set heading to 450, leave the shot, \
               make my opponent my master, challenge my master";
    let own = intent(&[(0, 0.5, all)]);
    assert_eq!((own.gait, own.play, own.leave), (Some(Gait::Run), Some(0), true));
    assert_eq!((own.master, own.challenge), (Some(2), Some(1)));
    assert_eq!(own.position, Some(vec3(6.0, 0.0, 8.0)));
    assert_near(own.heading.unwrap().to_degrees(), 90.0, "heading");
    assert_eq!(format!("{:?}", intent(&[(0, 0.49, all)])), format!("{:?}", Intent::IDLE));

    let rival = "strike my opponent for hp / 5, forget my master, leave my opponent, play walk";
    let own = intent(&[(0, 0.6, all), (0, 0.7, rival)]);
    let blow = own.strike.map(|blow| (blow.target, blow.damage));
    assert_eq!((own.play, blow, own.gait), (None, Some((2, 20.0)), Some(Gait::Walk)));
    assert_eq!((own.master, own.challenge, own.disengage), (Some(NOBODY), None, true));
}

#[test]
fn an_action_on_nobody_is_idle() {
    let then = "strike my opponent for 9, challenge my master, make my opponent my master, \
                set position to my master, follow my master, face my opponent";
    let mut scene = Scene::new(&brain(&[(1, 1.0, then), (0, 1.0, "move forward as speed 2")]));
    (scene.bodies[0].master, scene.bodies[0].opponent) = (NOBODY, NOBODY);
    let expected = Intent { own: Vec2::Y * 2.0, spare: 0.0, ..Intent::IDLE };
    assert_eq!(format!("{:?}", scene.run(1).intents[0]), format!("{expected:?}"));
}

#[test]
fn a_shared_variable_adds_over_everybody_and_the_first_to_set_it_wins() {
    let text = "share total = 5\nshare first = 0\nshare seen = 0
        rule a then add 1 to total, change total as speed 10, set seen to total
        rule b when my number >= 600 then set first to my number";
    let mut scene = Scene::crowd(text, 1100);
    scene.bodies[600].present = false;
    scene.run(2);
    for (variable, expected) in [("total", 4401.0), ("first", 601.0), ("seen", 2203.0)] {
        assert_eq!(scene.column(variable), [expected; 1100], "{variable}");
    }
}

#[test]
fn a_wound_leaves_no_less_than_no_energy() {
    let mut minds = Scene::new("").minds;
    let left = [30.0, 90.0].map(|damage| {
        minds.wound(1, damage);
        minds.energy(1)
    });
    assert_eq!((left, minds.energy(0)), ([70.0, 0.0], 100.0));
}
