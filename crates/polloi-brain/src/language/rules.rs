//! The lines of a brain: rules, states and transitions.

use super::comparisons::limit;
use super::conditions::{Clause, all, senses};
use super::declarations::SCOPES;
use super::lexer::Class;
use super::parser::{Context, Parse, Parser, named};
use super::report::Diagnostic;
use super::units::Dimension;
use crate::tree::{
    Action, Brain, Condition, Measure, Name, Output, Person, Range, Rule, Span, State, Value,
};

/// The version of the language.
const FORMAT: f64 = 1.0;
/// Words that start a line and end the rule before it.
const OPENERS: &str = "rule|state|remember|setting|share|sense|use|when|if";
const ENTRY: &str = "on entry|enter|entering";

impl Parser<'_> {
    /// Reads a whole text, without the presets that it uses.
    pub(super) fn brain(&mut self) -> Brain {
        let mut brain = Brain::default();
        while self.peek(0).class != Class::End && !self.faults.is_full() {
            let first = self.at;
            self.context = Context::default();
            let mut rule = None;
            if let Some(scope) = self.choose(SCOPES) {
                self.line("", |own| own.declare_variable(scope, &mut brain.variables));
            } else if self.eat("sense") {
                self.line("", |own| own.declare_sense(&mut brain.senses));
            } else if self.eat("format =?") {
                if self.line("", Self::format).is_none() {
                    // What a later format adds would be taken for slips.
                    break;
                }
            } else if self.eat("use") {
                self.line("", Self::used);
            } else if self.eat("state") {
                let name = self.line("", |own| own.name("a state").inspect(|_| _ = own.eat(":")));
                let span = self.since(first);
                // Its rules are still checked if its name is at fault.
                let name = name.unwrap_or(Name { text: String::new(), span, index: 0 });
                brain.states.push(State { name, entry: Vec::new(), rules: Vec::new(), span });
            } else if self.eat(ENTRY) {
                self.entry(first, brain.states.last_mut());
            } else if self.sees("switch") {
                rule = self.transition();
            } else if self.sees("rule|when|if|then") {
                rule = Some(self.rule());
            } else {
                let help =
                    "start with `rule`, `state`, `remember`, `setting`, `share`, `sense` or `use`";
                self.line::<()>("", |own| Err(own.unexpected("a way to start a line", help)));
                continue;
            }
            match brain.states.last_mut() {
                Some(state) if rule.is_some() || self.token(first).word() == "on" => {
                    state.span.end = self.since(first).end;
                    state.rules.extend(rule);
                }
                _ => brain.rules.extend(rule),
            }
        }
        brain.flying = std::mem::take(&mut self.flying);
        brain
    }

    fn format(&mut self) -> Parse<()> {
        match self.peek(0).class {
            Class::Number(FORMAT) => self.at += 1,
            Class::Number(later) if later > FORMAT => {
                let message = format!("`format` is {later}, and this Polloi reads format {FORMAT}");
                return Err(Diagnostic::error(
                    self.span_of(self.at),
                    message,
                    "use a newer Polloi",
                ));
            }
            _ => return Err(self.unexpected("the number of a format", "write `format 1`")),
        }
        Ok(())
    }

    fn entry(&mut self, first: usize, state: Option<&mut State>) {
        let span = self.since(first);
        self.eat(":|then");
        let outputs = self.outputs(true);
        for output in &outputs {
            if matches!(output.action, Action::Switch(_)) {
                let help = "add `when` and a condition, to make it a transition";
                self.faults.error(output.span, "a state cannot switch on entry", help);
            } else if output.action.lasts() {
                let message = "this action lasts, but an entry is over at once";
                self.faults.warn(output.span, message, "move it to a rule of the state");
            }
        }
        match state {
            Some(state) => state.entry.extend(outputs),
            None => {
                self.faults.error(span, "`on entry` is not in a state", "put `state NAME` above it")
            }
        }
    }

    fn rule(&mut self) -> Rule {
        let first = self.at;
        let mut name = Name { text: String::new(), span: self.span_of(first), index: 0 };
        let mut priority = 0;
        if self.eat("rule") {
            self.line("when|if|then|priority", |own| own.rule_name().map(|own| name = own));
        } else if !self.failed {
            let message = format!("`{}` does not belong to a rule", self.peek(0).word());
            self.faults.error(name.span, message, "put `rule NAME` above it");
        }
        self.priority(&mut priority);
        let (when, when_span) = self.when();
        self.priority(&mut priority);
        if !self.eat(",? then :?") && !self.failed {
            let help = "add `then` and what the rule does";
            let error = match self.ends_rule() {
                true => Diagnostic::error(name.span, "this rule has no action", help),
                false => self.missing("`then`", help),
            };
            self.faults.push(error);
            self.failed = true;
            while !self.ends_rule() && !self.sees("then") {
                self.skip_line();
            }
        }
        let then = self.outputs(when.as_ref().is_none_or(senses));
        let when = when.unwrap_or(Condition::Never);
        Rule { name, priority, when, when_span, then, span: self.since(first) }
    }

    fn skip_line(&mut self) {
        while !self.peek(0).ends_line() {
            self.at += 1;
        }
        self.skip_break();
    }

    /// Reads a rule's name, which may be several words.
    fn rule_name(&mut self) -> Parse<Name> {
        let first = self.at;
        let name = if self.peek(0).class == Class::Quoted {
            self.name("a rule")?
        } else {
            let within = |class| matches!(class, Class::Word | Class::Number(_) | Class::Sign);
            while within(self.peek(0).class) && !self.sees("when|if|then|priority|:|,|{") {
                // A slip for `priority` would otherwise pass as a part of the name.
                if self.at > first
                    && self.peek(0).word().starts_with("pri")
                    && self.peek(1).class != Class::Word
                    && !self.peek(1).ends_line()
                {
                    break;
                }
                self.at += 1;
            }
            if self.at == first {
                return Err(self.missing("the name of a rule", "name it, as in `rule give_way`"));
            }
            named(self.written(self.since(first)), self.since(first))?
        };
        self.eat(":|,");
        Ok(name)
    }

    fn priority(&mut self, priority: &mut i32) {
        if !self.eat("priority =|:?") {
            return;
        }
        self.line("when|if|then|after", |own| {
            let sign = own.choose(&[("-", -1.0), ("+", 1.0)]).unwrap_or(1.0);
            match own.peek(0).class {
                Class::Number(number) if number.fract() == 0.0 && number <= 1e9 => {
                    *priority = (sign * number) as i32;
                    own.at += 1;
                    own.eat(":");
                    Ok(())
                }
                _ => Err(own.unexpected("a whole number", "write it as in `priority 2`")),
            }
        });
    }

    /// Reads the `when` lines that are next. Their condition is `None` if one is at fault.
    fn when(&mut self) -> (Option<Condition>, Span) {
        let first = self.at + usize::from(self.sees("when|if"));
        let mut clauses = Some(Vec::<Clause>::new());
        while self.eat("when|if :?") {
            if self.peek(0).class == Class::Break && self.matches(1, "then").is_none() {
                self.at += 1;
            }
            let line = self.line("then|priority", |own| {
                own.clauses().inspect(|_| {
                    _ = own.eat_before(",|:", |own, ahead| {
                        own.peek(ahead).ends_line() || own.peek(ahead).word() == "then"
                    })
                })
            });
            (self.context.searching, self.context.counting, self.context.theirs) =
                (false, false, false);
            clauses = clauses.zip(line).map(|(mut all, line)| {
                all.extend(line);
                all
            });
        }
        let span = self.since(first);
        let span = if self.at > first { span } else { Span { end: span.start, ..span } };
        let whole =
            clauses.map(all).and_then(|whole| whole.map_err(|own| self.faults.push(own)).ok());
        if let Some(them) = whole.as_ref().and_then(|whole| whole.them) {
            let help =
                "put it straight after `someone in my sphere with`, or name a place or a person";
            self.faults.error(
                them,
                "this is about the one sensed, but nobody is sensed here",
                help,
            );
            return (None, span);
        }
        (whole.map(|whole| whole.condition), span)
    }

    /// Reads actions up to the next rule. They may speak of `them` if somebody is `sensed`.
    fn outputs(&mut self, sensed: bool) -> Vec<Output> {
        let mut outputs = Vec::new();
        let mut needed = !self.failed;
        if self.peek(0).class == Class::Break {
            self.at += 1;
            if needed && self.ends_rule() {
                self.at -= 1;
            }
        }
        while (needed || !self.ends_rule()) && !self.faults.is_full() {
            needed = false;
            let it = self.context.it.take();
            self.context = Context { it, course: self.context.course.take(), ..Context::default() };
            self.line("", |own| {
                own.eat("then");
                outputs.extend(own.output()?);
                // No action starts with a number, so a comma before one is a decimal comma.
                while !(own.peek(0).word() == "," && matches!(own.peek(1).class, Class::Number(_)))
                    && (own.eat(",? and then?") || own.eat(", then?") || own.eat("then"))
                {
                    own.skip_break();
                    outputs.extend(own.output()?);
                }
                let Some(them) = own.context.them.filter(|_| !sensed) else { return Ok(()) };
                let help = "add `someone in my sphere` to the rule's condition";
                let message = "this is about the one sensed, but the rule senses nobody";
                Err(Diagnostic::error(them, message, help))
            });
        }
        outputs
    }

    /// Whether the line at the cursor starts something other than an action.
    fn ends_rule(&mut self) -> bool {
        let condition = |ahead| matches!(self.peek(ahead).word(), "when" | "if" | "after");
        let transition = self.peek(0).word() == "switch" && {
            let length = (0..).take_while(|&ahead| !self.peek(ahead).ends_line()).count();
            (0..length + 2).any(condition)
        };
        transition || self.peek(0).class == Class::End || self.sees(OPENERS) || self.sees(ENTRY)
    }

    fn transition(&mut self) -> Option<Rule> {
        let first = self.at;
        self.at += 1;
        let targets = self.line("when|if|after|priority", Self::targets);
        let (span, them) = (self.since(first), self.context.them.take());
        let mut priority = 0;
        self.priority(&mut priority);
        let after = self.at;
        let (when, when_span) = if self.sees("after frame") {
            (self.line("priority", Self::test), self.since(after))
        } else if self.eat("after") {
            let time = self.line("priority", |own| own.value(Dimension::Time));
            let value = Value::Of(Person::Me, Measure::TimeInState);
            let range = |time| Range { value, from: limit(time, true), to: None, wraps: false };
            (time.map(|time| Condition::Within(Box::new(range(time)))), self.since(after))
        } else {
            self.when()
        };
        self.priority(&mut priority);
        let (targets, when) = (targets?, when?);
        if let Some(them) = them.or(self.context.them).filter(|_| !senses(&when)) {
            let message = "this is about the one sensed, but the rule senses nobody";
            self.faults.error(them, message, "add `someone in my sphere` to the condition");
        }
        let states: Vec<_> = targets.iter().map(|target| target.0.text.as_str()).collect();
        let name = Name { text: format!("{TRANSITION}{}", states.join(" or ")), span, index: 0 };
        let then = vec![Output { action: Action::Switch(targets), smooth: None, span, memory: 0 }];
        Some(Rule { name, priority, when, when_span, then, span: self.since(first) })
    }
}

/// How the name of a transition starts.
pub(super) const TRANSITION: &str = "switch to ";
