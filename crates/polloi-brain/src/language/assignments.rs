//! Actions that set something: a variable, a timer, the playback speed or the agent's place.

use super::measures::{MEASURED, is_taken};
use super::parser::{Parse, Parser};
use super::report::Diagnostic;
use super::units::{Dimension, Quantity};
use crate::tree::{Action, Name, Value};

impl Parser<'_> {
    pub(super) fn assignment(&mut self) -> Parse<Option<Action>> {
        if self.eat("start|restart|reset") {
            self.expect("the|my? timer", "start timer bout")?;
            return Ok(Some(Action::StartTimer(self.timer()?)));
        }
        if self.eat("change|set all? my|the? actions|action? 's? playback speed") {
            self.eat("to|=");
            let speed = self.quantity()?;
            self.want(&speed, Dimension::Share);
            return Ok(Some(Action::Playback(speed.value)));
        }
        if self.eat("set") {
            return self.set().map(Some);
        }
        let verbs = [
            ("change", None),
            ("increase|raise", Some(false)),
            ("decrease|reduce|lower", Some(true)),
        ];
        if let Some(lessens) = self.choose(&verbs) {
            let name = self.variable()?;
            if lessens.is_none() && self.eat("to") {
                return Ok(Some(Action::Set(name, self.value(Dimension::Any)?)));
            }
            let (first, negative) = (self.at, lessens == Some(true));
            if let Some(rate) = self.speed(Dimension::Any)? {
                let rate = Quantity::new(rate, Dimension::Any, self.since(first));
                return Ok(Some(Action::Change(name, signed(rate, negative))));
            }
            self.expect("by", "change hp by -5 a second")?;
            let mut amount = self.quantity()?;
            let rate = self.rate(&mut amount) || is_rate(&amount);
            return Ok(Some(alter(name, signed(amount, negative), rate)));
        }
        let Some(negative) = self.choose(&[("add", false), ("subtract", true)]) else {
            return Ok(None);
        };
        let mut amount = self.quantity()?;
        let rate = self.rate(&mut amount) || is_rate(&amount);
        match negative {
            true => self.expect("from", "subtract 1 from score")?,
            false => self.expect("to", "add 1 to score")?,
        }
        let name = self.variable()?;
        let rate = rate || self.rate(&mut amount);
        Ok(Some(alter(name, signed(amount, negative), rate)))
    }

    fn set(&mut self) -> Parse<Action> {
        if !self.is_declared(0) {
            if self.eat("my|the? position") {
                self.eat("to|=");
                return Ok(Action::SetPosition(self.destination()?));
            }
            if self.eat("my|the? heading") {
                self.eat("to|=");
                return Ok(Action::SetHeading(self.value(Dimension::Angle)?));
            }
            if self.eat("my|the? master") {
                self.eat("to|=");
                return Ok(Action::SetMaster(Some(self.other()?)));
            }
        }
        let name = self.variable()?;
        if !self.eat_before("value to|=?", Self::starts_signed_value) {
            self.expect("to|=", "set hp to 11")?;
        }
        Ok(Action::Set(name, self.value(Dimension::Any)?))
    }

    /// Reads the name of a variable that is to be changed.
    fn variable(&mut self) -> Parse<Name> {
        let first = self.at;
        if self.eat("their") || self.eat("my master|opponent 's") {
            let message = "an agent can only change its own variables and shared ones";
            let help = "give the other agent a rule that changes it";
            return Err(Diagnostic::error(self.since(first), message, help));
        }
        self.eat("my|the");
        let (word, declared) = (self.at, self.is_declared(0));
        let name = self.name("a variable")?;
        let key = self.token(word).word();
        if is_taken(key) || !declared && MEASURED.contains(&key) {
            let help = match key {
                "speed" | "velocity" | "pace" => "give a speed to an action: `move forward at 2`",
                "heading" => "write `set heading to 90`, or `turn left at 90`",
                _ => "give the variable another name",
            };
            let message = format!("`{}` is a word of the language, and not a variable", name.text);
            return Err(Diagnostic::error(name.span, message, help));
        }
        if !declared && !self.sees("to|=|value|by|as|at|with|speed") {
            self.context.stranger.get_or_insert(word);
        }
        Ok(name)
    }
}

/// Whether its unit says `a second`, as `2 m/s` does.
fn is_rate(amount: &Quantity) -> bool {
    matches!(
        (&amount.value, amount.dimension),
        (Value::Metres(_), Dimension::Speed) | (Value::Number(_), Dimension::Turning)
    )
}

fn signed(amount: Quantity, negative: bool) -> Value {
    if negative { amount.negated() } else { amount }.value
}

fn alter(name: Name, amount: Value, rate: bool) -> Action {
    if rate { Action::Change(name, amount) } else { Action::Add(name, amount) }
}
