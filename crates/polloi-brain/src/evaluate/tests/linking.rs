//! What linking refuses.

use super::scene::{EXTRA, link, names};
use crate::Names;

#[test]
fn a_name_that_the_shot_lacks_is_pointed_at_with_the_fix() {
    for (text, words, expected) in [
        ("rule r then go to spot exti", "exti", "did you mean `exit`?"),
        ("rule r then go to spot[2]", "spot[2]", "the shot has 0, 1, 7"),
        ("rule r then go to a random spot tagged shoq", "shoq", "did you mean `shop`?"),
        ("rule r when I am in bound pet then stop", "pet", "no bound named `pet`"),
        ("rule r when someone with team bleu then stop", "bleu", "did you mean `blue`?"),
        ("rule r when I am of type ridr then stop", "ridr", "did you mean `rider`?"),
        ("rule r when my master is in state CLAM then stop", "CLAM", "did you mean `CALM`?"),
        ("rule r when my master's faer > 1 then stop", "faer", "did you mean `fear`?"),
        ("rule r when attribute alram > 1 then stop", "alram", "did you mean `alarm`?"),
        ("state A\non entry play cheeer", "cheeer", "did you mean `cheer`?"),
        ("rule r then play attack, upper, lfet", "lfet", "tags are `upper`, `lower`, `right`"),
        ("rule r then strike my opponent for 1 with low", "low", "no clip of `attack` has"),
        ("rule r then play cheer loud", "loud", "they have no tags"),
        ("rule r then play walk, bold", "bold", "speed chooses"),
        ("share fear = 0", "fear", "shared in some brains and not in others"),
        ("remember x = sqrt(-1)", "x", "does not start at a number"),
    ] {
        let (brain, fault) = link(&[EXTRA, text], &names()).expect_err(text);
        let said = format!("{}: {}", fault.message, fault.help);
        assert_eq!((brain, fault.span.text(text)), (1, words));
        assert!(said.contains(expected), "{said}");
    }
}

#[test]
fn a_blow_needs_a_character_that_can_attack() {
    let names = Names { actions: Vec::new(), ..names() };
    let (_, fault) = link(&["rule r then strike my opponent for 1"], &names).unwrap_err();
    assert_eq!(fault.message, "there is no action named `attack`");
}

#[test]
fn a_sentence_that_needs_flying_links_and_is_listed() {
    let text = "rule r when always then move UP as speed 1";
    let program = link(&[EXTRA, text], &names()).unwrap();
    let listed = program.flying.iter().map(|(brain, fault)| (*brain, fault.span.text(text)));
    assert_eq!(Vec::from_iter(listed), [(1, "move UP as speed 1")]);
}
