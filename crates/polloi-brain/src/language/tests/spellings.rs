//! Every spelling of a sentence gives one tree.

use super::{DECLARED, clean, plain, rule};
use crate::tree::{Action, Bearing, Condition, Limit, Person, Place, Range, Value, Way};
use crate::{PRESETS, Part, SENTENCES, parse};

/// Spellings of one condition on each line.
const CONDITIONS: &str = "
someone in my sphere with distance < 20 | somebody closer than 20 | there is someone whose distance is less than 20 | someone is in my sphere and their distance to me < 20 | someone nearby with a distance of less than 20
someone in my sphere with angle from -90 to 0 fuzzy 30 | someone with angle between −90° and 0 fuzzy 30, 30 | someone with -90 <= angle <= 0 fuzzy in 30 out 30
someone in my sphere with distance < 20 fuzzy 0, 5 | someone with distance < 20 fuzzy 5
someone in my sphere with relative speedX < 2 | someone with relative velocity in x below 2
someone in my sphere with hp < 2 | someone whose hp is under 2 | someone and their HP < 2
someone in my sphere with team red | someone of team red | someone and they are in team red | someone and their team is red
someone with state A | someone who is in state A | someone and they’re in state A
nobody in my sphere | no one is in my sphere | not someone in my sphere | !anybody
an enemy in my sight | I see an enemy | I can see any enemy | an enemy is in sight
no enemy in my sight | I don't see an enemy | I can't see any enemy
I'm on road[1] and it point to LEFT | I am on road(1) && it points to the left | I’m on road 1 and road[1] points left
I'm on road and it point to RIGHT | I am on the road and it points right
I am in path(0) and it points right | Im in path[0] and it is pointing to my right
I'm on flow and it points to left | I am on the edge of the road and it points left
I'm not in bound[2] | I am outside bound[2] | not I am inside bound 2
I am on road main | I am on road[\"main\"] | I am on the road “MAIN”
my velocity of translation in X > 3 | my velocity in x is greater than 3 | my speedX > 3
my position in Z >= 1 | my z position is at least 1 | position z ≥ 1
spot[0] is on RIGHT | spot(0) is to my right | spot 0 is right of me
my master is on LEFT | the master is on the left side
spot[0] is on BACK | spot[0] is behind me
spot(0) to me distance < 8 | my distance from spot(0) < 8 | the distance to spot[0] is less than 8 | spot[0] is closer than 8 | I am closer than 8 to spot[0]
my master is closer than 100 and on the left | distance to my master < 100 and it is on my left
my master's hp < 3 | my master hp < 3 | the hp of my master < 3
my HP from 0 to 10 | hp is between 0 and 10
distance to my goal from 1 m to 2 m | distance to my goal from 100 to 200 cm
angle to my goal from 135 to 225 | angle to my goal from 135 to -135
hp != 3 | hp is not 3 | !(hp == 3) | hp isn't equal to 3
hp < 1 or mp < 1 and score < 1 | hp < 1 || (mp < 1 && score < 1) | ((hp) < 1) or\n mp < 1\n and score < 1
hp < 1 and mp < 1 | hp < 1\nwhen mp < 1 | (hp < 1 # why\n and mp < 1)
chance 30% a second | 30 percent chance per second | with probability 0.3 a second
frame > 100 | after frame 100 | the current frame is over 100
I have no master | I don't have a master
my speed > 1 m/s | my speed > 3.6 km/h | speed > 100 cm per second | my speed > 60 m a minute
number of people with distance < 2 and angle > 0 > 3 | (number of people in my sphere with (distance < 2 and angle > 0)) is more than 3
";

const ACTIONS: &str = "
move FORWARD as speed 60 | move forward at 60 | walk forwards at speed 60 | go ahead with speed 60 | move at a speed of 60 a second
move BACKWARD as speed 2 | move back at 2
rotate to LEFT as speed 120 | turn left at 120 | turn to the left at 120 degrees per second | turn left | turn right at -120
play action:walk | play walk | play action walk | play the walk action | play 'walk'
play action:attack, upper, right | play attack upper right | play attack with upper and right | play the attack action, 'upper', right
play attack, upper, stop, turn left | play attack upper and stop then turn left | play attack with upper, stop, turn left
strike my opponent for 20 with lower, left, move | strike my opponent for 20 with lower left and move
change all actions playback speed 0.5 | set the playback speed to 50%
set hp value 11 | set my hp to 11 | set HP = 11 | change hp to 11
change hp as speed -5 | change hp by -5/s | decrease hp by 5 a second | subtract 5 from hp per second
add distance to score | increase score by their distance
follow my master | follow the master
follow them at 2 m as speed 3 | follow them at a distance of 2 m at 3
follow them at 3 m/s | follow them as speed 3 m/s
follow road backwards | follow the road against the flow
flee from them | move away from them | run away from it
go to spot exit by frame 100 | arrive at spot exit on frame 100
make them my master | set my master to them
stop, play walk | stop and play walk | stop\n play walk | stop and then play walk | stop,\n play walk
set hp to 1 + 2 * 3 ^ 2 | set hp to 1 + (2 × (3 ^ 2))
set hp to clamp(mp, 0, 1) | set hp to min(max(mp, 0), 1)
set hp to mp mod 2 | set hp to mp % 2
set hp to random(0, 1) | set hp to a random number between 0 and 1
";

/// Checks that the spellings on each line agree, and that those on different lines do not.
fn agree(lines: &str, tree: impl Fn(&str) -> String) {
    let mut seen = Vec::new();
    let lines = lines.replace("\n ", "\r").replace("\nwhen", "\rwhen");
    for line in lines.split('\n').filter(|line| !line.is_empty()) {
        let trees: Vec<_> = line.split(" | ").map(|spelling| (tree(spelling), spelling)).collect();
        trees.iter().for_each(|(own, spelling)| assert_eq!(*own, trees[0].0, "{spelling}"));
        assert!(!seen.contains(&trees[0].0), "{line}");
        seen.push(trees[0].0.clone());
    }
}

#[test]
fn spellings_of_a_condition_agree() {
    agree(CONDITIONS, |when| plain(&rule(when, "stop").when));
}

#[test]
fn spellings_of_an_action_agree() {
    agree(ACTIONS, |then| plain(&rule("someone", then).then));
}

#[test]
fn sides_are_ranges_of_the_angle_with_the_left_positive() {
    let end = |at, closed, fuzz: Option<f32>| {
        Some(Limit { at: Value::Number(at), closed, fuzz: fuzz.map(Value::Number) })
    };
    for (side, from, to, wraps) in [
        ("on LEFT", end(0.0, false, None), end(180.0, true, None), false),
        ("on RIGHT fuzzy 10", end(-180.0, true, None), end(0.0, false, Some(10.0)), false),
        ("in front", end(-90.0, true, None), end(90.0, true, None), true),
        ("behind fuzzy 5, 9", end(90.0, false, Some(5.0)), end(270.0, false, Some(9.0)), true),
    ] {
        let value = Value::To(Place::Person(Person::Master), Bearing::Angle);
        let expected = Condition::Within(Box::new(Range { value, from, to, wraps }));
        assert_eq!(rule(&format!("my master is {side}"), "stop").when, expected);
    }
}

#[test]
fn units_become_metres_seconds_and_degrees() {
    for (written, value) in [
        ("30 cm", Value::Metres(0.3)),
        ("10 in", Value::Metres(0.254)),
        ("-2ft/s", Value::Metres(-0.6096)),
        ("18 km/h", Value::Metres(5.0)),
        ("250 ms", Value::Number(0.25)),
        ("2 min", Value::Number(120.0)),
        ("12 frames", Value::Frames(12.0)),
        ("3.14159265 rad", Value::Number(180.0)),
        (".5e2%", Value::Number(0.5)),
    ] {
        let then = rule("always", &format!("set hp to {written}")).then;
        assert!(matches!(&then[0].action, Action::Set(_, own) if *own == value), "{then:?}");
    }
    assert_eq!(
        rule("always", "rotate to RIGHT as speed 50").then[0].action,
        Action::Turn(Value::Number(-50.0))
    );
    assert_eq!(rule("always", "move left").then[0].action, Action::Move(Way::Left, None));
}

#[test]
fn text_from_any_editor_reads_the_same() {
    let text = "rule a\n  when I'm on road \"x y\" and hp > -1  # why\n  then stop\n";
    let expected = plain(&clean(text));
    for changed in [
        format!("\u{feff}{}", text.replace('\n', "\r\n")),
        text.replace('\n', "\r").replace(' ', "\u{a0}").replace("x\u{a0}y", "x y"),
        text.replace("  ", "\t").replace('\'', "’").replace('-', "−").replacen('"', "“", 1),
        text.to_uppercase().trim_end().into(),
    ] {
        assert_eq!(plain(&clean(&changed)), expected, "{changed:?}");
    }
}

#[test]
fn everyday_words_can_name_variables_and_rules() {
    let names = "target count x t a s m timer_1 speed_limit near turn fear speed time chance left \
        team state timer enemy goal min random value end rate größe";
    for name in names.split(' ') {
        let text = format!(
            "remember {name} = 0\nrule {name}\nwhen {name} > 1 and ({name}) < 2 / {name}\n\
            then set {name} to {name} + 1, move forward at {name}, add {name} to {name}\n\
            change {name} as speed {name} and turn left at {name} * 2 and go to spot[{name}]"
        );
        let reads = plain(&clean(&text).rules).matches("variable(me").count();
        assert_eq!(reads, 9, "{name}");
    }
}

#[test]
fn what_needs_flying_is_listed() {
    for (when, then) in [
        ("I’m in path[0] and it point to UP", "dive"),
        ("(spot[0] is on DOWN)", "move DOWN as speed 2"),
        ("always", "rotate to UP as speed 3"),
    ] {
        let brain = clean(&format!("rule r when {when} then {then}"));
        assert_eq!(brain.flying.len(), 1);
    }
}

#[test]
fn every_sentence_of_the_catalogue_parses() {
    for sentence in SENTENCES {
        let (text, states) = (sentence.text, "state REST\nstate ROAM\nstate ATTACK\n");
        let text = match sentence.part {
            Part::Declaration if text.starts_with("state") => text.into(),
            Part::Declaration => format!("{states}{text}"),
            Part::Condition => format!("{DECLARED}{states}rule r when {text} then stop"),
            Part::Action => format!("{DECLARED}{states}rule r when someone then {text}"),
            Part::Value => format!("{DECLARED}rule r when someone then set score to {text}"),
        };
        let mut parsed = parse(&text);
        parsed.diagnostics.retain(|fault| !fault.message.contains("never"));
        assert_eq!(parsed.diagnostics, [], "{text}");
    }
}

#[test]
fn presets_and_the_manual_have_no_faults() {
    for preset in PRESETS {
        assert!(clean(preset.text).flying.is_empty() && preset.summary().ends_with('.'));
        assert_eq!(crate::preset(&preset.name.to_uppercase().replace('_', "-")), Some(preset));
        clean(&format!("use {}", preset.name.replace('_', " ")));
    }
    let page = include_str!("../../../../../docs/language.md");
    let sample = page.split("```").find_map(|own| own.strip_prefix("brain"));
    assert_eq!(clean(sample.unwrap()).states.len(), 2);
}
