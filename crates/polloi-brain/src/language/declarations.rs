//! Variables and senses.

use super::lexer::Class;
use super::measures::is_taken;
use super::parser::{Context, Parse, Parser};
use super::report::Diagnostic;
use super::units::{Dimension, Quantity};
use crate::Node;
use crate::tree::{BUILT_IN, Form, Name, Person, Scope, Sense, Span, Value, Variable};

pub(super) const SCOPES: &[(&str, Scope)] =
    &[("setting", Scope::Setting), ("remember", Scope::Own), ("share", Scope::Shared)];

const FORMS: &[(&str, Form)] = &[
    ("a? circle|sphere", Form::Circle),
    ("a? cone", Form::Cone),
    ("a? triangle", Form::Triangle),
    ("a? rectangle", Form::Rectangle),
];

/// A variable that starts at 0.
pub(super) fn zeroed(name: Name, scope: Scope) -> Variable {
    Variable { name, scope, start: [Value::Number(0.0), Value::Number(0.0)], help: String::new() }
}

/// A circle whose range is `sphere_range`.
pub(super) fn sphere(name: Name) -> Sense {
    let range = Name { text: BUILT_IN[3].into(), ..name.clone() };
    let (range, spread) = (Value::Variable(Person::Me, range), Value::Number(360.0));
    Sense { name, form: Form::Circle, range, spread, blocked: false }
}

impl Parser<'_> {
    /// Reads what follows `remember`. A variable whose start is at fault is still declared.
    pub(super) fn declare_variable(&mut self, scope: Scope, all: &mut Vec<Variable>) -> Parse<()> {
        let (span, word) = (self.span_of(self.at), self.peek(0).word());
        if self.peek(0).class == Class::Word && is_taken(word) {
            let message =
                format!("`{word}` is a word of the language, so it cannot name a variable");
            return Err(Diagnostic::error(
                span,
                message,
                format!("try `{word}_value` or `my_{word}`"),
            ));
        }
        let name = self.name("a variable")?;
        if scope == Scope::Shared && BUILT_IN.contains(&name.key().as_str()) {
            let message = format!("every agent has its own `{}`", name.text);
            return Err(Diagnostic::error(span, message, "share a variable with another name"));
        }
        if name.key().starts_with("timer ") {
            return Err(Diagnostic::error(span, "this is the name of a timer", "choose another"));
        }
        let mut variable = zeroed(name, scope);
        let result = self.start().map(|start| variable.start = start);
        if self.peek(0).class == Class::Break {
            variable.help = self.peek(0).key.clone();
        }
        all.push(variable);
        result
    }

    fn start(&mut self) -> Parse<[Value; 2]> {
        if self.peek(0).ends_line() {
            return Ok([Value::Number(0.0), Value::Number(0.0)]);
        }
        if !self.sees("from|between") {
            self.expect("=|is|as|:", "remember score = 0")?;
        }
        let first = self.at;
        let [mut low, high] = if self.peek(0).class == Class::List {
            self.list()?.try_into().map_err(|_| {
                let help = "write the least and the most, as in `[0, 100]`";
                Diagnostic::error(self.since(first), "a range has two numbers", help)
            })?
        } else if self.sees("from|between") {
            self.ends(Dimension::Any)?
        } else {
            let low = self.quantity()?;
            if self.eat("to") {
                [low, self.quantity()?]
            } else if let Value::Random(ends, _) = low.value {
                ends.map(|end| Quantity::new(end, Dimension::Any, low.span))
            } else {
                [low.clone(), low]
            }
        };
        self.want(&high, low.dimension);
        let span = self.since(first);
        if self.pair(&mut low, &high) {
            return Err(Diagnostic::error(
                span,
                "this range is empty",
                "put the smaller number first",
            ));
        }
        let mut ends = [low, high];
        if self.sees_period() {
            let period = self.at;
            for end in &mut ends {
                self.at = period;
                self.rate(end);
            }
        }
        let mut ends = ends.map(|end| end.value);
        ends.iter_mut().try_for_each(|end| constant(end, span)).map(|()| ends)
    }

    /// Reads what follows `sense`. One whose outline is at fault is still declared.
    pub(super) fn declare_sense(&mut self, all: &mut Vec<Sense>) -> Parse<()> {
        let mut sense = sphere(self.name("a sense")?);
        self.context = Context::default();
        let result = self.outline(&mut sense);
        all.push(sense);
        result?;
        match self.context.them.or(self.context.search) {
            Some(span) => {
                let message = "the size of a sense cannot depend on who is sensed";
                Err(Diagnostic::error(span, message, "use a number or a variable"))
            }
            None => Ok(()),
        }
    }

    fn outline(&mut self, sense: &mut Sense) -> Parse<()> {
        self.expect("=|is|as|:", "sense sight = cone with range 10 m and angle 120")?;
        let first = self.at;
        let help = "write `circle`, `cone`, `triangle` or `rectangle`";
        sense.form = self.choose(FORMS).ok_or_else(|| self.unexpected("an outline", help))?;
        let (spread, example, most) = match sense.form {
            Form::Circle => (None, "", 0.0),
            Form::Cone => {
                (Some((",? with|and? an? angle of|=?", Dimension::Angle)), "angle 120", 360.0)
            }
            Form::Triangle => {
                (Some((",? with|and? an? angle of|=?", Dimension::Angle)), "angle 60", 179.0)
            }
            Form::Rectangle => {
                (Some((",? with|and? a? width of|=?", Dimension::Length)), "width 2 m", f32::MAX)
            }
        };
        let mut lacking = spread.is_some();
        loop {
            if self.eat(",? with|and|of? a? range|radius|length of|=?") {
                sense.range = self.size(Dimension::Length, f32::MAX)?;
            } else if let Some((_, dimension)) = spread.filter(|spread| self.eat(spread.0)) {
                (sense.spread, lacking) = (self.size(dimension, most)?, false);
            } else if self.eat(",? and? blocked by walls") {
                sense.blocked = true;
            } else if !self.peek(0).ends_line() {
                self.eat(",? with|and?");
                let help =
                    "a sense has a `range`, a cone or triangle an `angle`, a rectangle a `width`";
                return Err(self.unexpected("a size of this outline", help));
            } else if lacking {
                let (message, help) = ("this outline lacks a size", format!("add `and {example}`"));
                return Err(Diagnostic::error(self.since(first), message, help));
            } else {
                return Ok(());
            }
        }
    }

    fn size(&mut self, dimension: Dimension, most: f32) -> Parse<Value> {
        let size = self.quantity()?;
        self.want(&size, dimension);
        if matches!(size.value, Value::Number(own) | Value::Metres(own) if own < 0.0 || own > most)
        {
            let help = match dimension {
                Dimension::Angle => format!("give the whole angle, from 0 to {most}"),
                _ => "give a length of 0 or more".into(),
            };
            return Err(Diagnostic::error(size.span, "this size is out of range", help));
        }
        Ok(size.value)
    }
}

fn constant(value: &mut Value, span: Span) -> Parse<()> {
    let mut fixed = true;
    value.walk(&mut |node| {
        use Value::{Binary, Frames, Metres, Number, Unary};
        fixed &=
            matches!(node, Node::Value(Number(_) | Metres(_) | Frames(_) | Unary(..) | Binary(..)));
    });
    let help = "write a number or a range such as `0 to 100`, or `set` it in a rule";
    let error = || Diagnostic::error(span, "a variable has to start at a fixed number", help);
    fixed.then_some(()).ok_or_else(error)
}
