//! Brains made at random from the catalogue, with awkward numbers in place of its own.

use glam::Vec3;

use super::Dice;
use super::scene::{Scene, body, cast, link, names};
use crate::{Body, Cast, Goal, Minds, NOBODY, Part, SENTENCES, Severity, parse};

const NUMBERS: &[&str] = &[
    "0",
    "-3",
    "hp",
    "-hp",
    "(hp ^ 19)",
    "(-(hp ^ 19))",
    "(hp ^ -20)",
    "(hp / (mp - mp))",
    "(-hp / (mp - mp))",
    "sqrt(-hp)",
    "(distance to my master)",
    "(number of people)",
];

/// A sentence of the catalogue, with some of its numbers replaced.
fn sentence(dice: &mut Dice, part: Part, group: &str) -> String {
    let wanted = SENTENCES.iter().filter(|own| own.part == part && own.group.starts_with(group));
    let text = dice.pick(&Vec::from_iter(wanted)).text;
    let word = |word: &str| match word.parse::<f32>().map(|_| dice.below(3)) {
        Ok(0) => dice.pick(NUMBERS).to_owned(),
        Ok(1) => format!("({})", sentence(dice, Part::Value, "")),
        _ => word.to_owned(),
    };
    Vec::from_iter(text.split(' ').map(word)).join(" ")
}

fn line(dice: &mut Dice, name: usize) -> String {
    let [a, b] = [0; 2].map(|_| sentence(dice, Part::Condition, ""));
    let when = match dice.below(5) {
        0 => format!("({a}) or not ({b})"),
        1 => format!("({a}) and ({b})"),
        2 => format!("someone in my sphere or ({a})"),
        _ => "someone in my sphere".into(),
    };
    let mut then = sentence(dice, Part::Action, "");
    if dice.below(4) == 0 {
        then = format!("{then} smooth {}", dice.pick(NUMBERS));
    }
    match dice.below(10) {
        0 => format!(
            "{}\n",
            sentence(dice, Part::Declaration, "Senses").replace("hearing", "sphere")
        ),
        1 => format!("on entry {then}\n"),
        _ => format!("rule r{name} priority {}\nwhen {when}\nthen {then}\n", dice.below(3)),
    }
}

/// Lines that do not parse and link are left out.
fn brain(dice: &mut Dice) -> String {
    let states = "state ATTACK\nswitch to REST when chance 90% a second\n";
    let whole = |lines: &str| {
        format!(
            "rule t when every 1 s then start timer bout\n{states}{lines}state REST\nswitch to ATTACK after 0.1 s\n"
        )
    };
    let is_sound = |text: &str| {
        parse(text).diagnostics.iter().all(|own| own.severity != Severity::Error)
            && link(&[text], &names()).is_ok()
    };
    let mut lines = String::new();
    for name in 0..10 {
        let longer = format!("{lines}{}", line(dice, name));
        if is_sound(&whole(&longer)) {
            lines = longer;
        }
    }
    whole(&lines)
}

#[test]
fn no_brain_panics_or_leaves_a_number_that_is_not_finite() {
    let mut rules = 0;
    for seed in 0..150 {
        let dice = &mut Dice(seed);
        let text = brain(dice);
        rules += text.matches("\nrule ").count();
        let bodies = Vec::from_iter((0..6).map(|agent| Body {
            velocity: Vec3::X * dice.pick(&[0.0, 2.0]),
            team: dice.pick(&[0, 1, NOBODY]),
            flies: agent % 3 == 0,
            master: dice.pick(&[(agent + 1) % 6, NOBODY]),
            opponent: dice.pick(&[agent ^ 1, NOBODY]),
            ..body(dice.pick(&[0.0, 3.0]), dice.pick(&[0.0, 0.5]))
        }));
        let goals = [Goal::None, Goal::Point(Vec3::ZERO), Goal::Spot(2)];
        let casts = (0..6).map(|key| Cast { goal: dice.pick(&goals), ..cast(0, key) }).collect();
        let mut scene =
            Scene::of(Minds::new(link(&[&text], &names()).unwrap(), casts, 0, |_| &[]), bodies);
        for function in 0..scene.minds.program().functions.len() {
            scene.minds.answer(
                function,
                &[0, 1, 2, 3, 4, 5],
                &[0.0, -3.0, 1e38, -1e38, 1e-38, 7.0],
            );
        }
        for agent in 0..6 {
            let foretold = format!("{:?}", scene.trace(agent).unwrap().1);
            let intents = format!("{:?}", scene.run(1).intents);
            assert_eq!(foretold, format!("{:?}", scene.intents[agent]), "{text}");
            assert!(!intents.contains("NaN") && !intents.contains("inf"), "{text}\n{intents}");
            assert!(scene.minds.rows().iter().all(|own| own.is_finite()), "{text}");
        }
    }
    assert!(rules > 600, "{rules}");
}
