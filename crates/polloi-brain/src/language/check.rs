//! Checks the names in a whole brain, and declares what its rules leave undeclared.

use std::collections::{BTreeMap, BTreeSet};

use super::declarations::zeroed;
use super::measures::MEASURED;
use super::merge::within_limits;
use super::report::Faults;
use super::slips::suggestion;
use super::{MOST_FAULTS, MOST_NAMES};
use crate::Node;
use crate::tree::{
    Action, BUILT_IN, Brain, Condition, Name, Person, Quality, Rule, Scope, Value, Variable,
};

/// Names by what they are matched by, each as it first appears.
#[derive(Default)]
struct Seen {
    keys: BTreeSet<String>,
    names: Vec<Name>,
}

impl Seen {
    fn add(&mut self, name: &Name) {
        if self.keys.insert(name.key()) {
            self.names.push(name.clone());
        }
    }

    fn has(&self, name: &Name) -> bool {
        self.keys.contains(&name.key())
    }

    fn of<'a>(names: impl Iterator<Item = &'a Name>) -> Self {
        let mut seen = Self::default();
        names.for_each(|name| seen.add(name));
        seen
    }

    /// The first of its names that `other` lacks.
    fn outside<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a Name> {
        self.names.iter().filter(|name| !other.has(name)).take(MOST_FAULTS)
    }

    fn texts(&self) -> impl Iterator<Item = &str> {
        self.names.iter().take(MOST_NAMES).map(|name| name.text.as_str())
    }
}

/// What the rules name.
#[derive(Default)]
struct Uses {
    read: Seen,
    /// Variables of other agents.
    theirs: Seen,
    set: Seen,
    timed: Seen,
    started: Seen,
    senses: Seen,
    states: Seen,
}

impl Uses {
    fn note(&mut self, node: Node) {
        match node {
            Node::Value(Value::Variable(Person::Me, name)) => self.read.add(name),
            Node::Value(Value::Variable(_, name)) => self.theirs.add(name),
            Node::Value(Value::Timer(name)) => self.timed.add(name),
            Node::Search(search) => self.senses.add(&search.sense),
            Node::Condition(Condition::Sees(_, name)) => self.senses.add(name),
            Node::Condition(Condition::Is(Person::Me, Quality::State(name))) => {
                self.states.add(name)
            }
            Node::Output(output) => match &output.action {
                Action::Set(name, _) | Action::Change(name, _) | Action::Add(name, _) => {
                    self.set.add(name)
                }
                Action::StartTimer(name) => self.started.add(name),
                Action::Switch(states) => states.iter().for_each(|own| self.states.add(&own.0)),
                _ => {}
            },
            _ => {}
        }
    }
}

pub(super) fn check(brain: &mut Brain, faults: &mut Faults) {
    // A line that was not read may be the one that sets a variable or leads to a state.
    let whole = faults.errors.is_empty();
    let mut uses = Uses::default();
    brain.walk(&mut |node| uses.note(node));
    if whole {
        warn_of_variables(&brain.variables, &uses, faults);
    }
    check_variables(brain, &uses, faults);
    let senses = Seen::of(brain.senses.iter().map(|sense| &sense.name));
    for name in uses.senses.outside(&senses) {
        let declare = || format!("declare it: `sense {} = circle with range 5 m`", name.text);
        let help = suggestion(&name.text, senses.texts()).unwrap_or_else(declare);
        faults.error(name.span, format!("there is no sense `{}`", name.text), help);
    }
    let states = Seen::of(brain.states.iter().map(|state| &state.name));
    for name in uses.states.outside(&states) {
        let declare = || format!("add `state {}` and its rules", name.text);
        let help = suggestion(&name.text, states.texts()).unwrap_or_else(declare);
        faults.error(name.span, format!("there is no state `{}`", name.text), help);
    }
    if within_limits(brain, faults) && faults.errors.is_empty() {
        warn_of_states(brain, faults);
    }
}

fn check_variables(brain: &mut Brain, uses: &Uses, faults: &mut Faults) {
    let mut declared = Seen::of(brain.variables.iter().map(|variable| &variable.name));
    let settings = brain.variables.iter().filter(|variable| variable.scope == Scope::Setting);
    let settings = Seen::of(settings.map(|variable| &variable.name));
    for name in uses.set.names.iter().filter(|name| settings.has(name)) {
        let message = format!("`{}` is a setting, which rules cannot change", name.text);
        faults.error(name.span, message, "declare it with `remember`");
    }
    let timers = Seen::of(uses.started.names.iter().chain(&uses.timed.names));
    for (names, scope) in [(&uses.set, Scope::Own), (&timers, Scope::Timer)] {
        for name in &names.names {
            if !declared.has(name) {
                declared.add(name);
                brain.variables.push(zeroed(name.clone(), scope));
            }
        }
    }
    for name in uses.read.outside(&declared) {
        let timer = Name { text: format!("timer {}", name.text), ..Name::default() };
        let words = MEASURED.iter().copied().chain(["distance", "angle"]);
        let help = match declared.has(&timer) {
            true => Some(format!("did you mean `{}`?", timer.text)),
            false => suggestion(&name.text, declared.texts().chain(words)),
        };
        let help = help.unwrap_or_else(|| format!("declare it: `remember {} = 0`", name.text));
        faults.error(name.span, format!("there is no variable `{}`", name.text), help);
    }
}

fn warn_of_variables(variables: &[Variable], uses: &Uses, faults: &mut Faults) {
    for Variable { name, scope, start, .. } in &variables[BUILT_IN.len()..] {
        if *scope == Scope::Own
            && start[0] == start[1]
            && uses.read.has(name)
            && !uses.set.has(name)
        {
            let message = format!("`{}` is read, but no rule sets it", name.text);
            faults.warn(name.span, message, "set it in a rule, or declare it with `setting`");
        }
    }
    let declared = Seen::of(variables.iter().map(|variable| &variable.name));
    for name in
        uses.set.outside(&declared).filter(|name| !uses.read.has(name) && !uses.theirs.has(name))
    {
        if let Some(help) = suggestion(&name.text, declared.texts()) {
            let message = format!("`{}` is not declared, so this makes a new variable", name.text);
            faults.warn(name.span, message, help);
        }
    }
    for name in uses.theirs.outside(&declared).filter(|name| !uses.set.has(name)) {
        if let Some(help) = suggestion(&name.text, declared.texts().chain(MEASURED.iter().copied()))
        {
            let message = format!("`{}` is taken for a variable of another brain", name.text);
            faults.warn(name.span, message, help);
        }
    }
    for name in uses.timed.outside(&uses.started) {
        let bare = |text: &'_ str| text.trim_start_matches("timer ").to_owned();
        let started: Vec<_> = uses.started.texts().map(bare).collect();
        let help = suggestion(&bare(&name.text), started.iter().map(String::as_str));
        let help = help.unwrap_or_else(|| format!("add the action `start {}`", name.text));
        faults.warn(name.span, format!("`{}` is never started", name.text), help);
    }
}

/// The states that rules can switch to.
fn targets(rules: &[Rule]) -> impl Iterator<Item = String> {
    let live = rules.iter().filter(|rule| rule.when != Condition::Never);
    live.flat_map(|rule| &rule.then).flat_map(|output| match &output.action {
        Action::Switch(states) => states.iter().map(|state| state.0.key()).collect(),
        _ => Vec::new(),
    })
}

fn warn_of_states(brain: &Brain, faults: &mut Faults) {
    let mut unreached: BTreeMap<_, _> =
        brain.states.iter().map(|own| (own.name.key(), own)).collect();
    let first = brain.states.first().map(|state| state.name.key());
    let mut next: Vec<_> = targets(&brain.rules).chain(first).collect();
    while let Some(key) = next.pop() {
        next.extend(unreached.remove(&key).into_iter().flat_map(|state| targets(&state.rules)));
    }
    for state in brain.states.iter().filter(|state| unreached.contains_key(&state.name.key())) {
        let name = &state.name.text;
        let help = format!("add `switch to {name} when …` to a state that is reached");
        faults.warn(state.name.span, format!("the state `{name}` is never reached"), help);
    }
}
