//! Each fault points at its words and says how to mend them.

use polloi_job::Place;

use crate::{Severity, parse};

/// Checks lines of `text | the words at fault | a part of the message or the help`. A text is a
/// whole brain with `;` for line ends, or else one line of a rule.
fn check(severity: Severity, cases: &str) {
    for case in cases.lines().filter(|case| !case.is_empty()) {
        let [text, words, said] = case.split(" | ").collect::<Vec<_>>()[..] else {
            panic!("{case}")
        };
        let text = match text.split_once(' ') {
            Some(("when", _)) => format!("rule r;{text};then stop"),
            Some(("then", _)) => format!("rule r;{text}"),
            _ => text.into(),
        };
        let text = text.replace(';', "\n");
        let faults = parse(&text).diagnostics;
        let [fault] = &faults[..] else { panic!("{case}: {faults:#?}") };
        assert_eq!(
            (fault.severity, fault.span.text(&text)),
            (severity, words),
            "{case}: {fault:?}"
        );
        assert!(format!("{} {}", fault.message, fault.help).contains(said), "{case}: {fault:?}");
    }
}

#[test]
fn a_slip_gets_the_word_that_was_meant() {
    let cases = "
when sombody in my sphere | sombody | `somebody`
when someone in my spere | spere | `sphere`
when someone in my sphere wiht distance < 2 | wiht | `with`
when someone in my sphere with distnce < 2 | distnce | `distance`
when my distnce from spot(2) > 50 | distnce | `distance`
when I am on raod | raod | `road`
when I'm on road and it pionts left | pionts | `points`
when spot[0] is on LFET | LFET | `left`
when hp < 3 adn mp > 2 | adn | `and`
when hp is les than 3 | les | `less`
when alwys | alwys | `always`
when sqr(hp) > 1 | sqr | `sqrt`
when enrgy < 1 | enrgy | `energy`
then move foward | foward | `forward`
then rotate to left as sped 10 | sped | `speed`
then follow my mastr | mastr | `master`
then enable dynamic | dynamic | `dynamics`
rule r;whn always;then stop | whn | `when`
rule r priorty 2;then stop | priorty | `priority`
rule r then stop;rul s;when always;then stop | rul | `rule`
remeber x = 1 | remeber | `remember`
use wandr | wandr | `wander`
sense s = cone with rnage 3 | rnage | `range`
state REST;switch to RSET when always | RSET | `REST`
rule r when bout > 1 then start timer bout | bout | `timer bout`";
    check(Severity::Error, cases);
}

#[test]
fn a_mistake_says_how_to_mend_it() {
    let cases = "
when hp < ?? | ?? | put a number
when hp < |  | the line ends where a number should be
when hp < 1,5 | , | `1.5`
when hp < 1e99 | 1e99 | too large
when (hp < 3 | ( | not closed
when (hp + ) > 3 | ) | not a number
when I am on road \"main | \"main | not closed
when distance < 2 | distance | nobody is sensed
when distance to exit < 2 | exit | `spot exit`
when it points left | it | not clear
when chance 30% |  | `once`
when someone with someone | someone | cannot be within
when someone and number of people > distance | number of people | cannot be within
when distance to a random spot < 1 | a random spot | `go to`
when min(1) > 0 | min(1) | `min(a, b)`
then go to exit | exit | `spot exit`
then face them | them | senses nobody
rule r when nobody then flee from them | them | senses nobody
then play walk smooth 1 s | smooth 1 s | cannot be smoothed
then set sphere_range to 3 | sphere_range | `remember`
then set speed to 3 | speed | `move forward at 2`
then turn left by 90 | by | takes a speed
rule r;when always | r | no action
rule r priority 1.5 then stop | 1.5 | whole number
rule r then stop;else stop | else | lower `priority`
state A;when always;then stop | when | `rule NAME`
on entry play cheer | on entry | `state NAME`
state A;on entry switch to A | switch to A | transition
state A;switch to A 30% or A when always | to A 30% or A | each a weight
remember distance = 3 | distance | word of the language
remember x = hp | hp | fixed number
remember x = 9 to 1 | 9 to 1 | smaller number first
share x;share X | X | twice
share hp | hp | its own
sense s = cone with range 3 | cone with range 3 | `and angle 120`
sense s = triangle with angle 200 | 200 | 179
sense s = circle with range distance | distance | who is sensed";
    check(Severity::Error, cases);
}

#[test]
fn what_is_probably_not_meant_draws_a_warning() {
    let cases = "
state A;state B;switch to A when always | B | never reached
remember x = 1;rule r when x > 0 then stop | x | `setting`
then set enrgy to 3 | enrgy | `energy`
when someone and their enrgy < 1 | enrgy | `energy`
when timer bout > 1 | bout | `start timer bout`
rule r when timer buot > 1 then start timer bout | buot | `bout`
state A;on entry move forward | move forward | lasts
when hp from 10 to 0 | 10 to 0 | empty
when distance to spot[0] < 2 s | 2 s | a time, where a length belongs
then move forward at 2 m | 2 m | `1.5 m/s`
when chance 30 a second | 30 | 100%
then set hp to 1 / 0 | 0 | zero
when someone with distance < 2 and hp < 3 | hp | `their hp`
rule a then stop;rule A then stop | A | already
state A;switch to A 30% when always | to A 30% | always chosen";
    check(Severity::Warning, cases);
}

#[test]
fn errors_are_shown_in_their_lines_one_after_another() {
    let text = "rule turn\r\n  when\thp < é\r\n  then rotat to left as speed 10\r\n";
    let errors = parse(text).errors(text, &Place::named("walker.brain")).unwrap();
    let expected = "there is no variable `é`
  --> walker.brain:2:13
   |
 2 |   when hp < é
   |             ^ declare it: `remember é = 0`

error: `rotat` is not an action
  --> walker.brain:3:8
   |
 3 |   then rotat to left as speed 10
   |        ^^^^^ did you mean `rotate`?";
    assert_eq!(errors.to_string(), expected);
}
