//! States, clocks and chance.

use super::assert_near;
use super::scene::Scene;

/// The steps, from 0, in which a condition holds.
fn steps_of(when: &str, rest: &str, first_frame: f64) -> Vec<usize> {
    let mut scene =
        Scene::new(&format!("remember x = 0\nrule r when {when} then add 1 to x\n{rest}"));
    scene.first_frame = first_frame;
    (0..60).filter(|_| scene.read("x") < scene.run(1).read("x")).collect()
}

#[test]
fn a_clock_equals_a_moment_in_the_first_step_at_or_after_it() {
    let timer = "rule s when time = 1 then start timer bout";
    let cycle = "state A\nswitch to A after 1.9 s";
    for (when, rest, expected) in [
        ("frame = 1", "", &[0][..]),
        ("frame = 48", "", &[20]),
        ("frame = 49", "", &[20]),
        ("frame = 50", "", &[21]),
        ("time = 0.3", "", &[3]),
        ("time = 30 frames", "", &[13]),
        ("frame > 49 and frame <= 56.2", "", &[21, 22, 23]),
        ("timer bout = 2 s", timer, &[30]),
        ("timer bout < 0.3", timer, &[11, 12]),
        ("time in state = 0.5", cycle, &[5, 25, 45]),
        ("attribute alarm from 4 to 4.1", "", &[10, 11]),
    ] {
        assert_eq!(steps_of(when, rest, 1.0), expected, "{when}");
    }
    for frame in 864_000..864_025 {
        assert_eq!(steps_of(&format!("frame = {frame}"), "", 864_000.0).len(), 1, "{frame}");
    }
}

#[test]
fn chance_and_periods_have_the_same_rates_at_any_step() {
    let text = "remember lucky = 0\nremember both = 0\nremember once = 0\nremember beats = 0
        remember early = 0\nremember drawn = 0
        rule a when chance 30% a second then set lucky to 1
        rule b when chance 50% once and chance 50% once then set both to 1
        rule c when chance 30% once then change once as speed 1
        rule d when every 0.25 s then add 1 to beats
        rule e when every 4 s then add 1 to early
        rule f then set drawn to random(2, 3)";
    for (step, steps) in [(0.2, 5), (0.04, 25)] {
        let mut scene = Scene::crowd(text, 2000);
        scene.step = step;
        scene.run(steps);
        for (variable, mean) in
            [("lucky", 0.3), ("both", 0.25), ("once", 0.3), ("early", 0.25), ("drawn", 2.5)]
        {
            assert!((scene.mean(variable) - mean).abs() < 0.03, "{variable} at {step}");
        }
        assert!(scene.column("once").iter().all(|&own| own == 0.0 || own > 0.999));
        assert_eq!(scene.column("beats"), [4.0; 2000]);
    }
}

#[test]
fn a_switch_takes_effect_as_the_step_ends_and_entry_actions_follow_each_other() {
    let mut scene = Scene::new(
        "remember x = 0\nremember y = 0\nremember steps = 0
        state A
          on entry set x to 1, set x to x * 3
          rule a then set y to x
          switch to B when time > 0 and someone who is fallen
        state B
          on entry set x to their number * 10, add x to x, play cheer
          rule b then add 1 to steps",
    );
    let step = |scene: &mut Scene| {
        scene.run(1);
        let values = ["x", "y", "steps"].map(|name| scene.read(name));
        (scene.state(0).to_owned(), values, scene.intents[0].play)
    };
    assert_eq!(step(&mut scene), ("A".into(), [3.0, 3.0, 0.0], None));
    assert_eq!(step(&mut scene), ("B".into(), [60.0, 3.0, 0.0], Some(0)));
    assert_eq!(step(&mut scene), ("B".into(), [60.0, 3.0, 1.0], None));
}

#[test]
fn a_transition_for_every_state_holds_its_state_and_enters_it_once() {
    let mut scene = Scene::new(
        "remember entries = 0\nswitch to FLEE when time < 1
        state CALM\nstate FLEE\non entry add 1 to entries\nswitch to CALM when always",
    );
    assert_eq!((scene.run(10).read("entries"), scene.state(0)), (1.0, "FLEE"));
    assert_eq!(scene.run(1).state(0), "CALM");
}

#[test]
fn states_are_drawn_by_weight() {
    let text =
        "state A\nswitch to B 20% or C 50% or D 30% or A 0% when always\nstate B\nstate C\nstate D";
    let mut scene = Scene::crowd(text, 3000);
    scene.run(1);
    for (state, share) in [("A", 0.0), ("B", 0.2), ("C", 0.5), ("D", 0.3)] {
        let count = (0..3000).filter(|&agent| scene.state(agent) == state).count();
        assert!((count as f32 / 3000.0 - share).abs() <= 0.12 * share, "{state}: {count}");
    }
}

#[test]
fn entering_a_state_starts_its_smoothing_anew() {
    let mut scene =
        Scene::new("state A\nswitch to A after 0.9 s\nrule r then turn left at 100 smooth 1 s");
    let turns = [1, 9, 1].map(|steps| scene.run(steps).intents[0].turn);
    assert!(turns[1] > 5.0 * turns[0]);
    assert_near(turns[2], turns[0], "anew");
}
