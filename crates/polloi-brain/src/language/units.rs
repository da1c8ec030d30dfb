//! Units, and the kinds of number that they belong to.

use super::lexer::Class;
use super::parser::{Parse, Parser, is_grammar};
use super::report::Diagnostic;
use crate::tree::{Binary, Span, Unary, Value};

/// What a number measures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Dimension {
    /// Not known, and so right anywhere.
    Any,
    Length,
    Speed,
    Time,
    Angle,
    Turning,
    Share,
    Frame,
}

impl Dimension {
    /// What it is called, and an example.
    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Any => ("a number", "2"),
            Self::Length => ("a length", "2 m"),
            Self::Speed => ("a speed", "1.5 m/s"),
            Self::Time => ("a time", "2 s"),
            Self::Angle => ("an angle", "90 degrees"),
            Self::Turning => ("a speed of turning", "120 degrees a second"),
            Self::Share => ("a share", "30%"),
            Self::Frame => ("a frame's number", "100"),
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Unit {
    dimension: Dimension,
    /// In metres, seconds, degrees or frames.
    size: f64,
    value: fn(f32) -> Value,
}

const fn unit(dimension: Dimension, size: f64) -> Unit {
    let metric = matches!(dimension, Dimension::Length | Dimension::Speed);
    Unit { dimension, size, value: if metric { Value::Metres } else { Value::Number } }
}

const UNITS: &[(&str, Unit)] = &[
    ("m|metre|metres|meter|meters", unit(Dimension::Length, 1.0)),
    ("cm|centimetres|centimeters", unit(Dimension::Length, 0.01)),
    ("mm|millimetres|millimeters", unit(Dimension::Length, 0.001)),
    ("km|kilometres|kilometers", unit(Dimension::Length, 1000.0)),
    ("in|inch|inches", unit(Dimension::Length, 0.0254)),
    ("ft|foot|feet", unit(Dimension::Length, 0.3048)),
    ("yd|yard|yards", unit(Dimension::Length, 0.9144)),
    ("kph", unit(Dimension::Speed, 1.0 / 3.6)),
    ("mph", unit(Dimension::Speed, 0.44704)),
    ("s|sec|secs|second|seconds", unit(Dimension::Time, 1.0)),
    ("ms|milliseconds", unit(Dimension::Time, 0.001)),
    ("min|minute|minutes", unit(Dimension::Time, 60.0)),
    ("frames|frame", Unit { dimension: Dimension::Time, size: 1.0, value: Value::Frames }),
    ("degrees|degree|deg|°", unit(Dimension::Angle, 1.0)),
    ("radians|radian|rad", unit(Dimension::Angle, 180.0 / std::f64::consts::PI)),
    ("%|percent", unit(Dimension::Share, 0.01)),
];

/// Each with its length in seconds.
const PERIODS: &[(&str, f64)] = &[
    ("/|a|per|each|every second|sec|s", 1.0),
    ("/|a|per|each|every minute|min", 60.0),
    ("/|an|per|each|every hour|h", 3600.0),
];

/// A value with what is known of it before it runs.
#[derive(Clone)]
pub(super) struct Quantity {
    pub value: Value,
    pub dimension: Dimension,
    pub span: Span,
    /// The unit after it, if it is one number and a unit.
    unit: Option<Unit>,
}

impl Quantity {
    pub fn new(value: Value, dimension: Dimension, span: Span) -> Self {
        Self { value, dimension, span, unit: None }
    }

    pub fn negated(self) -> Self {
        let value = match self.value {
            Value::Number(number) => Value::Number(-number),
            Value::Metres(number) => Value::Metres(-number),
            Value::Frames(number) => Value::Frames(-number),
            other => Value::Unary(Unary::Negate, Box::new(other)),
        };
        Self { value, ..self }
    }
}

pub(super) fn binary(operation: Binary, left: Value, right: Value) -> Value {
    Value::Binary(operation, Box::new([left, right]))
}

impl Parser<'_> {
    /// Reads a number and its unit, if one is next.
    pub(super) fn literal(&mut self) -> Parse<Option<Quantity>> {
        let (first, Class::Number(number)) = (self.at, self.peek(0).class) else { return Ok(None) };
        self.at += 1;
        let found = self.unit();
        let Unit { dimension, size, value } = found.unwrap_or(unit(Dimension::Any, 1.0));
        let (number, span) = ((number * size) as f32, self.since(first));
        if !number.is_finite() {
            return Err(Diagnostic::error(span, "this number is too large", "keep it under 1e38"));
        }
        Ok(Some(Quantity { value: value(number), dimension, span, unit: found }))
    }

    /// Reads the unit, if any, after a bracket or a variable.
    pub(super) fn with_unit(&mut self, first: usize, plain: Quantity) -> Parse<Quantity> {
        let Some(unit) = self.unit() else { return Ok(plain) };
        self.grow(1)?;
        let value = binary(Binary::Multiply, plain.value, (unit.value)(unit.size as f32));
        Ok(Quantity::new(value, unit.dimension, self.since(first)))
    }

    fn unit(&mut self) -> Option<Unit> {
        let next = self.peek(1);
        let other_sense = match self.peek(0).word() {
            "in" => next.class == Class::Word && !is_grammar(&next.key),
            "%" => matches!(next.class, Class::Number(_)),
            _ => false,
        };
        let found = if other_sense { None } else { self.choose(UNITS) }?;
        let rate = match found.dimension {
            Dimension::Length => Dimension::Speed,
            Dimension::Angle => Dimension::Turning,
            _ => return Some(found),
        };
        Some(self.choose(PERIODS).map_or(found, |period| unit(rate, found.size / period)))
    }

    /// Whether `/s` or its like is next, and not a division by a variable.
    pub(super) fn sees_period(&mut self) -> bool {
        let (key, next) = (self.peek(1).word(), self.peek(2).word());
        let divisor = self.is_declared(1) || self.known.assigned.contains(key) || next == "(";
        !divisor && PERIODS.iter().any(|(pattern, _)| self.sees(pattern))
    }

    /// Reads `a second` or `per minute` if it is next, and makes the value a rate per second.
    pub(super) fn rate(&mut self, amount: &mut Quantity) -> bool {
        let Some(period) = self.choose(PERIODS) else { return false };
        if period != 1.0 {
            let value = std::mem::replace(&mut amount.value, Value::Time);
            amount.value = binary(Binary::Divide, value, Value::Number(period as f32));
        }
        true
    }

    /// Warns if a number is of another kind than is wanted.
    pub(super) fn want(&mut self, found: &Quantity, wanted: Dimension) {
        let known = found.dimension != Dimension::Any && wanted != Dimension::Any;
        if known && found.dimension != wanted {
            let ((is, _), (needed, example)) = (found.dimension.words(), wanted.words());
            let help = format!("write {needed}, such as `{example}`");
            self.faults.warn(found.span, format!("this is {is}, where {needed} belongs"), help);
        }
    }

    /// Gives the ends of `1 to 2 m` the one unit, and returns whether they are the wrong way round.
    pub(super) fn pair(&mut self, low: &mut Quantity, high: &Quantity) -> bool {
        if let (Value::Number(number), None, Some(unit)) = (&low.value, low.unit, high.unit) {
            low.value = (unit.value)((f64::from(*number) * unit.size) as f32);
        }
        match (&low.value, &high.value) {
            (Value::Number(low), Value::Number(high))
            | (Value::Metres(low), Value::Metres(high))
            | (Value::Frames(low), Value::Frames(high)) => low > high,
            _ => false,
        }
    }
}
