//! Sentences about rag-dolls, in [`Scene::among`].

use super::scene::{Scene, link, names};
use crate::{Collider, Collision, Labels};

/// The ball has met agent 0's head, a tagged bar its shin, and its opponent its chest. The bar has
/// met its master too, and the one behind lies still.
fn scene(text: &str) -> Scene {
    let mut names = names();
    names.objects[1].push(Labels { name: "bar".into(), number: 4, tags: vec!["low".into()] });
    let mut scene = Scene::among(text, &names);
    let all = [
        (0, 5, Collider::Shape(0), 2.0),
        (0, 3, Collider::Shape(1), 6.0),
        (0, 4, Collider::Agent(2), 9.0),
        (1, 2, Collider::Shape(1), 1.0),
    ];
    scene.collisions =
        all.map(|(agent, joint, by, speed)| Collision { agent, joint, by, speed }).into();
    (scene.bodies[3].limp, scene.bodies[3].at_rest) = (true, true);
    scene
}

#[test]
fn a_rule_knows_which_bone_which_shape_and_how_hard() {
    for (when, expected) in [
        ("marked bone collideBy:_KINEPRIM_", 1.0),
        ("marked bone collideBy: KINEPRIM_ harder than 7", 0.0),
        ("marked bone collideBy: bar harder than 5", 1.0),
        ("bone Head collideBy: bar", 0.0),
        ("my head is hit by shape ball", 1.0),
        ("my head is not hit by shape ball", 0.0),
        ("my shin is hit by shape[4]", 1.0),
        ("my tail is hit by anything", 0.0),
        ("my head is hit by a shape tagged low", 0.0),
        ("I am hit by a shape tagged low softer than 7 m/s", 1.0),
        ("I am hit by any shape harder than 5 fuzzy 2", 0.75),
        ("I am hit by someone harder than 8", 1.0),
        ("I collide with my opponent", 1.0),
        ("I am hit by my master", 0.0),
        ("I am hit", 0.0),
        ("my master is hit by bar", 1.0),
        ("my opponent is hit by anything", 0.0),
        ("someone in my sphere who is hit by shape bar", 1.0),
        ("someone in my sphere and their shin is hit by ball", 0.0),
        ("my impact speed = 9", 1.0),
        ("my impact speed from 8 to 10", 1.0),
        ("my impact speed from any shape = 6", 1.0),
        ("my impact speed on my head from shape ball = 2", 1.0),
        ("my opponent's impact speed < 1", 0.0),
        ("I am down or I am limp or I am at rest or my dynamics are enabled", 0.0),
        ("someone in my sphere who is down and they are limp and they are at rest", 1.0),
    ] {
        let truth =
            scene(&format!("rule r when {when} then stop")).trace(0).unwrap().0.rules[0].truth;
        assert_eq!(truth, expected, "{when}");
    }
}

#[test]
fn the_higher_priority_says_whether_dynamics_are_enabled() {
    let rules = "rule fall when I am hit by anything then enable dynamics\n";
    assert_eq!(scene(rules).run(1).intents[0].dynamics, Some(true));
    let rules = format!("{rules}rule rise priority 1 when always then disable dynamics");
    assert_eq!(scene(&rules).run(1).intents[0].dynamics, Some(false));
    assert_eq!(
        Scene::new("rule r when I am hit by ball then enable dynamics").run(1).intents[0].dynamics,
        None
    );
}

#[test]
fn a_bone_that_nobody_has_is_pointed_at() {
    let text = "rule r when my haed is hit by ball then stop";
    let (_, fault) = link(&[text], &names()).unwrap_err();
    assert_eq!(fault.span.text(text), "haed");
    assert!(fault.help.contains("`head`"), "{fault:?}");
}
