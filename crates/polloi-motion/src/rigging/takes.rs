//! What the name of a take or a file says that it is for.

use crate::capture::names::{bare, words};

/// Words that make a take something other than a plain idle, walk or run.
#[rustfmt::skip]
const QUALIFIERS: [&str; 45] = [
    "back", "backward", "backwards", "bwd", "strafe", "left", "right", "side", "turn", "start",
    "stop", "enter", "exit", "to", "crouch", "crouching", "crawl", "sneak", "jump", "lie", "lay",
    "sleep", "sit", "sitting", "kneel", "kneeling", "pistol", "rifle", "gun", "bow", "sword",
    "torch", "melee", "ranged", "spell", "aim", "talking", "push", "carry", "stairs", "injured",
    "water", "impulse", "up", "down",
];

/// An action, words of which a name has one, and words of which it has none.
#[rustfmt::skip]
const ACTIONS: [(&str, &[&str], &[&str]); 9] = [
    ("get_up", &["getup"], &[]),
    ("fall", &["death", "die", "dying", "fall", "knockdown"], &["loop", "idle"]),
    ("attack", &["attack", "punch", "kick", "slash", "stab", "jab", "bite", "headbutt"],
        &["enter", "exit", "block", "idle", "spinning"]),
    ("hit", &["hit", "hurt", "damage", "flinch"], &["block"]),
    ("cheer", &["cheer", "cheering", "victory", "celebrate", "bravo", "clap", "clapping"], &[]),
    ("guard", &["guard", "blocking"], &[]),
    ("ride", &["ride", "riding"], &[]),
    ("run", &["run", "running", "jog", "jogging", "sprint", "trot", "canter", "gallop"], &QUALIFIERS),
    ("walk", &["walk", "walking", "stroll", "march"], &QUALIFIERS),
];

/// Whether a take only holds a reference pose.
pub fn is_reference(name: &str) -> bool {
    let words = words(name);
    words
        .last()
        .is_some_and(|last| ["pose", "tpose", "bindpose", "restpose"].contains(&last.as_str()))
}

/// The action that a name suggests. Swimming and flying are the gaits of a creature.
pub fn guess_action(name: &str, is_creature: bool) -> Option<&'static str> {
    let words = words(name);
    let has = |any: &[&str]| words.iter().any(|word| any.contains(&word.as_str()));
    let rises = has(&["standup", "getup"]) || (has(&["stand", "get"]) && has(&["up"]));
    if has(&["sit", "sitting", "seated"]) && !is_creature {
        // Seats have a height, so sitting on the floor is an action of its own.
        return match () {
            () if has(&["floor", "ground"]) => None,
            () if rises || has(&["exit"]) => Some("stand_up"),
            () if has(&["down", "enter"]) => Some("sit_down"),
            () => Some("sit"),
        };
    }
    let lies_then_stands = |three: &[String]| {
        ["lie", "lay", "lying"].contains(&&three[0][..])
            && three[1] == "to"
            && ["idle", "stand"].contains(&&three[2][..])
    };
    if rises && has(&["get", "lie", "lying"]) || words.windows(3).any(lies_then_stands) {
        return Some("get_up");
    }
    let goes = has(&["walk", "walking", "run", "running", "jog", "jogging", "sprint"]);
    if let Some(change) = ["start", "stop", "turn"].into_iter().find(|own| has(&[own]))
        && goes
        && !is_creature
    {
        return Some(change);
    }
    let travels = has(&["swim", "swimming", "fly", "flying", "flap"]);
    if let Some(found) = ACTIONS.iter().find(|(_, marks, bars)| has(marks) && !has(bars)) {
        Some(found.0)
    } else if has(&QUALIFIERS) || (travels && !is_creature) {
        None
    } else if has(&["idle", "stand", "standing"]) {
        Some("idle")
    } else if travels {
        Some(if has(&["fast", "flap", "fly", "flying"]) { "run" } else { "walk" })
    } else {
        None
    }
}

/// A name as one word that a rule can spell: `Jump_Start` is `jump_start`.
pub fn action_word(name: &str) -> String {
    let name = bare(name).to_ascii_lowercase();
    let parts = name.split(|letter: char| !letter.is_ascii_alphanumeric());
    let word = parts.filter(|part| !["", "loop"].contains(part)).collect::<Vec<_>>().join("_");
    match word.starts_with(|letter: char| letter.is_ascii_alphabetic()) {
        true => word,
        false => format!("clip_{word}"),
    }
}

/// Whether a name says that its take goes round.
pub fn is_loop(name: &str) -> bool {
    let marks = ["loop", "idle", "cycle", "glide", "sleep", "eat", "eating", "graze"];
    words(name).iter().any(|word| marks.contains(&word.as_str()))
        && !words(name).contains(&"to".into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_plain_idle_walk_or_run_is_a_gait() {
        let guesses = [
            ("Walking_A", Some("walk")),
            ("soldier@Jog_Fwd_Loop", Some("run")),
            ("Walking_Backwards", None),
            ("Sit_Chair_Idle", Some("sit")),
            ("Sit_Chair_StandUp", Some("stand_up")),
            ("Sitting_Enter", Some("sit_down")),
            ("Sit_Floor_Idle", None),
            ("Lie_StandUp", Some("get_up")),
            ("lay_to_idle", Some("get_up")),
            ("idle_to_lay", None),
            ("Swim_Fwd_Loop", None),
            ("1H_Melee_Attack_Chop", Some("attack")),
            ("Armature|Death01", Some("fall")),
            ("16_15", None),
            ("Run_To_Stop", Some("stop")),
            ("Jump_Start", None),
        ];
        for (name, action) in guesses {
            assert_eq!(guess_action(name, false), action, "{name}");
        }
        assert_eq!(guess_action("Fish|Swimming_Fast", true), Some("run"));
        assert_eq!(action_word("Rig|2H Spin_Loop"), "clip_2h_spin");
    }
}
