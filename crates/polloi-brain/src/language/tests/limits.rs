//! No text crashes the parser, or gives a tree that is too deep for what reads it.

use polloi_job::Place as Source;

use super::{DECLARED, clean};
use crate::language::{MOST_BYTES, MOST_FAULTS, MOST_HEIGHT, MOST_NAMES, MOST_NESTING, MOST_RULES};
use crate::tree::{Condition, Object, Place, Value, Which};
use crate::{Node, PRESETS, Part, SENTENCES, Severity, parse};

/// A seeded xorshift generator.
struct Dice(u64);

impl Dice {
    fn below(&mut self, count: usize) -> usize {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        (self.0 >> 11) as usize % count
    }

    fn pick<T: Copy>(&mut self, among: &[T]) -> T {
        among[self.below(among.len())]
    }
}

fn on_a_small_stack(work: fn()) {
    std::thread::Builder::new().stack_size(512 << 10).spawn(work).unwrap().join().unwrap();
}

fn depth(condition: &Condition) -> usize {
    1 + match condition {
        Condition::All(parts) | Condition::Any(parts) => parts.iter().map(depth).max().unwrap(),
        Condition::Not(within) => depth(within),
        Condition::Someone(search) => depth(&search.with),
        Condition::Within(range) => {
            let limits = range.from.iter().chain(&range.to).map(|limit| &limit.at);
            limits.chain([&range.value]).map(height).max().unwrap()
        }
        _ => 0,
    }
}

fn height(value: &Value) -> usize {
    1 + match value {
        Value::Unary(_, within)
        | Value::To(Place::Object(Object { which: Which::Numbered(within), .. }), _) => {
            height(within)
        }
        Value::To(Place::Point(parts), _) => parts.iter().map(height).max().unwrap(),
        Value::Binary(_, parts) | Value::Random(parts, _) => {
            parts.iter().map(height).max().unwrap()
        }
        Value::Count(search) => depth(&search.with),
        _ => 0,
    }
}

/// Checks what holds for any text, and returns whether it has no errors.
fn survives(text: &str) -> bool {
    let mut parsed = parse(text);
    assert!(parsed.diagnostics.len() <= 2 * MOST_FAULTS);
    for fault in parsed.diagnostics.iter().filter(|fault| fault.span.preset.is_none()) {
        assert!(text.get(fault.span.start..fault.span.end).is_some(), "{fault:?} in {text:?}");
        assert!(fault.report(text, &Source::named("x")).to_string().len() < 3000, "{text:?}");
        assert!(!fault.help.is_empty());
    }
    parsed.brain.walk(&mut |node| match node {
        Node::Condition(condition) => assert!(depth(condition) <= 100, "{text:?}"),
        Node::Value(value) => assert!(height(value) <= 100, "{text:?}"),
        Node::Search(search) => search.with.walk(&mut |node| {
            assert!(!matches!(node, Node::Search(_)), "{text:?}");
        }),
        _ => {}
    });
    parsed.diagnostics.iter().all(|fault| fault.severity == Severity::Warning)
}

#[test]
fn random_bytes_and_random_words_are_survived() {
    on_a_small_stack(|| {
        let mut dice = Dice(1);
        let mut words: Vec<_> = SENTENCES.iter().flat_map(|own| own.text.split(' ')).collect();
        words.extend("( ) [ ] , ' ’ \" # - ° İ n't \n \n \n \r when then rule with it".split(' '));
        for _ in 0..3000 {
            let bytes: Vec<u8> = (0..dice.below(60)).map(|_| dice.below(256) as u8).collect();
            survives(&String::from_utf8_lossy(&bytes));
            let start = dice.pick(&["", "rule r when ", "rule r then ", "state A\nswitch to "]);
            let soup: Vec<_> = (0..dice.below(12)).map(|_| dice.pick(&words)).collect();
            survives(&format!("{start}{}", soup.join(dice.pick(&[" ", " ", " ", ""]))));
        }
    });
}

#[test]
fn real_brains_with_words_changed_are_survived() {
    on_a_small_stack(|| {
        let mut dice = Dice(2);
        let of = |part| SENTENCES.iter().filter(move |own| own.part == part).map(|own| own.text);
        let [conditions, actions, values] =
            [Part::Condition, Part::Action, Part::Value].map(|part| of(part).collect::<Vec<_>>());
        let mut accepted = 0;
        for round in 0..3000 {
            let [first, second, third] = [(); 3].map(|()| dice.pick(&conditions));
            let (action, value) = (dice.pick(&actions), dice.pick(&values));
            let made = format!(
                "{DECLARED}state ATTACK\nrule r\nwhen someone and ({first} or not {second}) \
                and {third}\nthen {action}\nset hp to {value}"
            );
            let text = if round % 10 == 0 { dice.pick(PRESETS).text } else { &made };
            let mut words: Vec<_> = text.split_inclusive([' ', '\n']).collect();
            for _ in 0..dice.below(3) {
                let (at, other) = (dice.below(words.len()), dice.pick(&words));
                match dice.below(4) {
                    0 => words[at] = "",
                    1 => words.insert(at, other),
                    2 => words[at] = other,
                    _ => words.truncate(at + 1),
                }
            }
            accepted += usize::from(survives(&words.concat()));
        }
        assert!((500..2500).contains(&accepted), "{accepted}");
    });
}

#[test]
fn every_recursive_form_is_refused_when_it_is_too_deep() {
    on_a_small_stack(|| {
        for (start, open, core, close, end) in [
            ("", "(", "hp > 1", ")", ""),
            ("", "(", "hp", ")", " > 1"),
            ("", "not ", "always", "", ""),
            ("", "not (hp > 1 or mp > 1 and ", "always", ")", ""),
            ("someone ", "with ", "hp > 1", "", ""),
            ("someone ", "with (angle > 0 or ", "hp > 1", ")", ""),
            ("number of people with ", "(", "angle > 0", ")", " > 1"),
            ("", "(", "number of people with ((angle) > 0)", ")", " > 1"),
            ("", "-", "hp", "", " > 1"),
            ("", "hp ^ ", "hp", "", " > 1"),
            ("", "hp + ", "hp", "", " > 1"),
            ("", "(", "hp", " * 2 + 1 + 1 + 1) m", " > 1"),
            ("", "abs(", "hp", ")", " > 1"),
            ("min(", "hp, ", "hp", "", ") > 1"),
            ("", "a random number from 0 to ", "1", "", " > 1"),
            ("", "distance to spot[", "1", "]", " > 1"),
            ("", "distance to (0, 0, ", "1", ")", " > 1"),
            ("", "spot[", "1", "] to me distance", " > 1"),
            ("", "hp > 1 and ", "always", "", ""),
        ] {
            let text = |count| {
                let (open, close) = (open.repeat(count), close.repeat(count));
                format!("rule r when {start}{open}{core}{close}{end} then stop")
            };
            assert!(survives(&text(5)), "{}", text(5));
            [14, 20, 29, 31, 32, 33, 88, 89, 90]
                .into_iter()
                .for_each(|count| _ = survives(&text(count)));
            assert!(!survives(&text(20_000)), "{open}");
            assert!(!survives(&format!("rule r when {start}{}", open.repeat(20_000))), "{open}");
        }
        let doubling = " and distance to spot[angle to it + angle to it] > 1".repeat(100);
        assert!(!survives(&format!("rule r when I am at spot[0]{doubling} then stop")));
    });
}

#[test]
fn each_limit_is_reached_and_one_more_is_an_error() {
    fn lines(count: usize, line: &str) -> String {
        (0..count).map(|index| line.replace('N', &index.to_string())).collect()
    }
    type Text = fn(usize) -> String;
    let forms: [(usize, Text); 9] = [
        (MOST_BYTES, |count| "#".repeat(count)),
        (MOST_NAMES - 4, |count| lines(count, "share vN\n")),
        (MOST_NAMES - 1, |count| lines(count, "sense sN = circle\n")),
        (MOST_NAMES, |count| lines(count, "switch to sN when always\nstate sN\n")),
        (MOST_RULES, |count| lines(count, "rule rN then stop\n")),
        (1000, |count| format!("rule r {}then stop", lines(count, "when hp > N\n"))),
        (200, |count| format!("share {}", "é".repeat(count))),
        (MOST_NESTING, |count| {
            format!("rule r when {}hp > 1{} then stop", "(".repeat(count), ")".repeat(count))
        }),
        (MOST_HEIGHT, |count| format!("share x = {}", vec!["1"; count].join(" + "))),
    ];
    for (most, text) in forms {
        clean(&text(most));
        assert!(!survives(&text(most + 1)), "{most}");
    }
}
