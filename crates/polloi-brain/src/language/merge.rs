//! Joins a brain to the presets that it uses, and to what is built in.

use std::collections::BTreeSet;

use super::declarations::{SCOPES, sphere};
use super::lexer::{self, Class, Token};
use super::parser::{Known, Parse, Parser};
use super::report::{Diagnostic, Faults};
use super::rules::TRANSITION;
use super::{MOST_NAMES, MOST_RULES};
use crate::tree::{BUILT_IN, Brain, Name, Rule, Scope, Span, Value, Variable};
use crate::{PRESETS, Preset, preset};

/// What every brain has.
pub(super) fn built_in() -> Brain {
    let name = |text: &str| Name { text: text.into(), ..Name::default() };
    let full = Value::Number(100.0);
    let facts = [
        (Scope::Own, full.clone(), "Free for any use."),
        (Scope::Own, full.clone(), "Free for any use."),
        (Scope::Own, full, "At 0 or less, the agent is beaten."),
        (Scope::Setting, Value::Metres(5.0), "How far its sphere reaches."),
    ];
    let variables = BUILT_IN.into_iter().zip(facts).map(|(text, (scope, start, help))| Variable {
        name: name(text),
        scope,
        start: [start.clone(), start],
        help: help.into(),
    });
    Brain {
        variables: variables.collect(),
        senses: vec![sphere(name("sphere"))],
        ..Brain::default()
    }
}

/// Reads a text and the presets that it uses. `within` are the presets that led to it, and it last.
pub(super) fn read(text: &str, within: &[&'static str], faults: &mut Faults) -> Brain {
    let tokens = lexer::tokens(text);
    let lines = || tokens.split(Token::ends_line);
    let (mut brain, mut used, mut first_use) = (Brain::default(), within.to_vec(), usize::MAX);
    for line in lines().filter(|line| line.first().is_some_and(|first| first.word() == "use")) {
        first_use = first_use.min(line[0].start);
        for Preset { name, text } in listed(&line[1..]).filter_map(|words| preset(&spelt(words))) {
            if !used.contains(name) {
                used.push(name);
                merge(&mut brain, read(text, &[within, &[*name]].concat(), faults));
            }
        }
    }
    let known = known(lines(), &brain);
    let own = Parser::new(text, within.last().copied(), tokens, known, faults).brain();
    if !within_limits(&own, faults) {
        return brain;
    }
    check_duplicates(&own, faults);
    let leads = own.states.first().filter(|state| state.span.start < first_use);
    let leads = leads.map(|state| state.name.key());
    merge(&mut brain, own);
    if let Some(index) = brain.states.iter().position(|state| Some(state.name.key()) == leads) {
        brain.states[..=index].rotate_right(1);
    }
    brain
}

/// The words of each preset on a `use` line.
fn listed(line: &[Token]) -> impl Iterator<Item = &[Token]> {
    line.split(|token| matches!(token.word(), "," | "and")).filter(|words| !words.is_empty())
}

fn spelt(words: &[Token]) -> String {
    let words = words.iter().filter(|word| word.word() != "-").take(8);
    words.map(|word| word.key.as_str()).collect::<Vec<_>>().join("_")
}

impl Parser<'_> {
    /// Checks what follows `use`, which [`read`] has already merged.
    pub(super) fn used(&mut self) -> Parse<()> {
        let names: Vec<_> = PRESETS.iter().map(|preset| preset.name).collect();
        loop {
            let (first, mut words) = (self.at, Vec::new());
            while !self.peek(0).ends_line() && !self.sees(",|and") {
                words.push(self.peek(0).clone());
                self.at += 1;
            }
            if words.is_empty() {
                return Err(self.missing("the name of a preset", &polloi_job::one_of("", &names)));
            }
            let name = format!("{:.40}", spelt(&words));
            if preset(&name).is_none() {
                let message = format!("there is no preset `{}`", name.escape_debug());
                let help = polloi_job::one_of(&name, &names);
                return Err(Diagnostic::error(self.since(first), message, help));
            }
            if !self.eat(",|and and?") {
                return Ok(());
            }
        }
    }
}

/// The names that a text may use before it declares them.
fn known<'a>(lines: impl Iterator<Item = &'a [Token]>, presets: &Brain) -> Known {
    let sight = presets.senses.iter().any(|sense| sense.name.key() == "sight");
    let mut known = Known { sight, ..Known::default() };
    let built_in = built_in();
    let inherited = built_in.variables.iter().chain(&presets.variables);
    known.variables.extend(inherited.map(|variable| (variable.name.key(), variable.scope)));
    for line in lines {
        if let [first, name, ..] = line {
            known.sight |= (first.word(), name.word()) == ("sense", "sight");
            let scope = SCOPES.iter().find(|scope| scope.0 == first.word());
            if let Some((_, scope)) = scope.filter(|_| name.class == Class::Word) {
                known.variables.insert(name.key.clone(), *scope);
            }
        }
        let sets =
            |pair: &&[Token]| matches!(pair[0].word(), "set" | "change" | "increase" | "decrease");
        known.assigned.extend(line.windows(2).filter(sets).map(|pair| pair[1].key.clone()));
    }
    known
}

/// Adds a brain to another. Its parts take the place of those with the same name.
pub(super) fn merge(base: &mut Brain, over: Brain) {
    replace(&mut base.variables, over.variables, |variable| &variable.name);
    replace(&mut base.senses, over.senses, |sense| &sense.name);
    replace(&mut base.rules, over.rules, |rule| &rule.name);
    let inherited = base.states.len();
    for state in over.states {
        match base.states[..inherited].iter_mut().find(|own| own.name.key() == state.name.key()) {
            Some(own) => {
                replace(&mut own.rules, state.rules, |rule| &rule.name);
                if !state.entry.is_empty() {
                    own.entry = state.entry;
                }
                (own.name.span, own.span) = (state.name.span, state.span);
            }
            None => base.states.push(state),
        }
    }
    base.flying.extend(over.flying);
}

fn replace<T>(base: &mut Vec<T>, over: Vec<T>, name: fn(&T) -> &Name) {
    let mut inherited: Vec<_> = base.iter().map(|own| Some(name(own).key())).collect();
    let mut replaced = BTreeSet::new();
    for part in over {
        let key = Some(name(&part).key());
        match inherited.iter().position(|own| *own == key) {
            Some(index) => {
                replaced.insert(inherited[index].take());
                base[index] = part;
            }
            None => base.push(part),
        }
    }
    // A preset may have several transitions of one name, and all of them go.
    let mut inherited = inherited.into_iter();
    base.retain(|_| inherited.next().is_none_or(|key| !replaced.contains(&key)));
}

/// Whether a brain has no more of anything than it may.
pub(super) fn within_limits(brain: &Brain, faults: &mut Faults) -> bool {
    let mut rules = brain.rules.iter().chain(brain.states.iter().flat_map(|state| &state.rules));
    let excess = [
        ("variables", MOST_NAMES, brain.variables.get(MOST_NAMES).map(|own| own.name.span)),
        ("senses", MOST_NAMES, brain.senses.get(MOST_NAMES).map(|own| own.name.span)),
        ("states", MOST_NAMES, brain.states.get(MOST_NAMES).map(|own| own.name.span)),
        ("rules", MOST_RULES, rules.nth(MOST_RULES).map(|own| own.name.span)),
    ];
    let first = |(what, most, span): (_, _, Option<Span>)| Some((what, most, span?));
    let Some((what, most, span)) = excess.into_iter().find_map(first) else { return true };
    let message = format!("the brain has more than {most} {what}");
    faults.error(span, message, "split it among several agent types");
    false
}

fn check_duplicates(brain: &Brain, faults: &mut Faults) {
    let declared = [
        ("variable", repeats(brain.variables.iter().map(|own| &own.name))),
        ("sense", repeats(brain.senses.iter().map(|own| &own.name))),
        ("state", repeats(brain.states.iter().map(|own| &own.name))),
    ];
    for (what, names) in declared {
        for name in names {
            let message = format!("the {what} `{}` is declared twice", name.text);
            faults.error(name.span, message, "remove one of them, or rename it");
        }
    }
    let named = |rule: &&Rule| !rule.name.text.starts_with(TRANSITION);
    for rules in brain.states.iter().map(|state| &state.rules).chain([&brain.rules]) {
        for name in repeats(rules.iter().filter(named).map(|rule| &rule.name)) {
            let message = format!("there is already a rule `{}`", name.text);
            faults.warn(name.span, message, "rename it, so that `explain` can tell them apart");
        }
    }
}

fn repeats<'a>(names: impl Iterator<Item = &'a Name>) -> Vec<&'a Name> {
    let mut seen = BTreeSet::new();
    names.filter(|name| !name.text.is_empty() && !seen.insert(name.key())).collect()
}
