//! Single tests: of numbers, and by chance.

use super::conditions::not;
use super::parser::{Parse, Parser};
use super::report::Diagnostic;
use super::units::{Dimension, Quantity};
use crate::tree::{Bearing, Condition, Course, Limit, Measure, Range, Span, Value};

/// How a number stands to a limit. The flag is whether the limit itself passes.
#[derive(Clone, Copy, PartialEq)]
enum Relation {
    Below(bool),
    Above(bool),
    Equal,
    Unequal,
}

const RELATIONS: &[(&str, Relation)] = &[
    ("<=", Relation::Below(true)),
    (">=", Relation::Above(true)),
    ("<", Relation::Below(false)),
    (">", Relation::Above(false)),
    ("!=", Relation::Unequal),
    ("=|equals|exactly", Relation::Equal),
    ("equal to", Relation::Equal),
    ("less|fewer|smaller|lower than or equal to", Relation::Below(true)),
    ("more|greater|larger|higher than or equal to", Relation::Above(true)),
    ("less|fewer|smaller|lower|closer|nearer|slower than", Relation::Below(false)),
    ("more|greater|larger|higher|bigger|further|farther|faster than", Relation::Above(false)),
    ("at most", Relation::Below(true)),
    ("no more|greater than", Relation::Below(true)),
    ("at least", Relation::Above(true)),
    ("no less|fewer than", Relation::Above(true)),
    ("below|under|before", Relation::Below(false)),
    ("above|over|after", Relation::Above(false)),
];

pub(super) fn limit(at: Value, closed: bool) -> Option<Limit> {
    Some(Limit { at, closed, fuzz: None })
}

impl Parser<'_> {
    /// Reads a condition that has no `and`, `or` or `not` at its top.
    pub(super) fn test(&mut self) -> Parse<Condition> {
        let first = self.at;
        self.context.subject = first;
        let constants = [("always|true", Condition::Always), ("never|false", Condition::Never)];
        if !self.is_declared(0)
            && let Some(constant) = self.choose(&constants)
        {
            return Ok(constant);
        }
        let keyword = |own: &mut Self, ahead| !own.is_declared(0) || own.starts_value(ahead);
        if self.eat_before("with? a? chance|probability of?", keyword) {
            let chance = self.quantity()?;
            return self.chance(chance);
        }
        if let Some(after) = self.choose(&[("after frame", true), ("before frame", false)]) {
            let end = limit(self.value(Dimension::Frame)?, false);
            let (from, to) = if after { (end, None) } else { (None, end) };
            return self
                .fuzzy(Range { value: Value::Frame, from, to, wraps: false }, Dimension::Frame);
        }
        if self.eat("every second") {
            return Ok(Condition::Every(Value::Number(1.0)));
        }
        if self.eat_before("every", keyword) {
            let period = self.quantity()?;
            self.want(&period, Dimension::Time);
            if matches!(period.value, Value::Number(time) | Value::Frames(time) if time <= 0.0) {
                let message = "a period has to be more than 0";
                return Err(Diagnostic::error(
                    period.span,
                    message,
                    "write `always` for every step",
                ));
            }
            return Ok(Condition::Every(period.value));
        }
        for read in [Self::someone, Self::with, Self::statement] {
            if let Some(condition) = read(self)? {
                return Ok(condition);
            }
        }
        if !self.starts_signed_value(0) {
            let help = "write a test, such as `always`, `hp < 10` or `someone in my sphere`";
            return Err(self.unexpected("a condition", help));
        }
        let tested = self.quantity()?;
        match self.eat("chance") {
            true => self.chance(tested),
            false => self.comparison(tested),
        }
    }

    fn chance(&mut self, chance: Quantity) -> Parse<Condition> {
        self.want(&chance, Dimension::Share);
        if matches!(chance.value, Value::Number(share) if !(0.0..=1.0).contains(&share)) {
            let help = "write a share from 0% to 100%, or a number from 0 to 1";
            self.faults.warn(chance.span, "this chance is outside 0% to 100%", help);
        }
        let often = [("/|a|per|each|every second|sec|s", false), ("once", true)];
        let Some(once) = self.choose(&often) else {
            let help = "add `a second`, or `once` to draw once for each stay in a state";
            return Err(self.missing("`a second` or `once`", help));
        };
        Ok(Condition::Chance { chance: chance.value, once, draw: 0 })
    }

    fn comparison(&mut self, tested: Quantity) -> Parse<Condition> {
        let verb = self.eat("is|are|of");
        let denied = verb && self.eat("not");
        let (dimension, span) = (tested.dimension, tested.span);
        let mut range = Range { value: tested.value, from: None, to: None, wraps: false };
        let mut unequal = false;
        if self.sees("from|between") {
            let [low, high] = self.ends(dimension)?;
            self.bound(&mut range, [low, high], [true, true]);
        } else {
            let variable = |own: &mut Self| own.is_declared(0) && !own.starts_signed_value(1);
            let relation = if variable(self) { None } else { self.choose(RELATIONS) };
            let worded = self.peek(1).word() != "than";
            let Some(relation) = relation.or((verb && worded).then_some(Relation::Equal)) else {
                let help = "compare the number, with `<`, `>`, `=` or `from … to`";
                return Err(self.unexpected("a comparison", help));
            };
            let other = self.quantity()?;
            self.want(&other, dimension);
            match relation {
                Relation::Below(first) if !self.context.counting && self.sees("<|<=") => {
                    let last = self.choose(RELATIONS) == Some(Relation::Below(true));
                    let low = Quantity::new(range.value, dimension, span);
                    let high = self.quantity()?;
                    self.want(&high, other.dimension);
                    range = Range { value: other.value, from: None, to: None, wraps: false };
                    self.bound(&mut range, [low, high], [first, last]);
                    return self.fuzzy(range, other.dimension);
                }
                Relation::Below(closed) => range.to = limit(other.value, closed),
                Relation::Above(closed) => range.from = limit(other.value, closed),
                Relation::Equal | Relation::Unequal => {
                    unequal = relation == Relation::Unequal;
                    range.from = limit(other.value, true);
                    range.to = range.from.clone();
                    range.wraps = wraps(&range.value);
                }
            }
        }
        let condition = self.fuzzy(range, dimension)?;
        Ok(if denied != unequal { not(condition) } else { condition })
    }

    fn bound(&mut self, range: &mut Range, [mut low, mut high]: [Quantity; 2], closed: [bool; 2]) {
        range.wraps = wraps(&range.value);
        let reversed = self.pair(&mut low, &high);
        if let (true, Value::Number(end)) = (reversed && range.wraps, &mut high.value) {
            *end += 360.0;
        } else if reversed {
            let span = Span { end: high.span.end, ..low.span };
            self.faults.warn(span, "this range is empty", "put the smaller number first");
        }
        (range.from, range.to) = (limit(low.value, closed[0]), limit(high.value, closed[1]));
    }

    /// Ends a test with its `fuzzy`, if it has one.
    pub(super) fn fuzzy(&mut self, mut range: Range, dimension: Dimension) -> Parse<Condition> {
        if self.eat("fuzzy") {
            let labelled = self.eat("in");
            let lower = self.fuzz(dimension)?;
            let second = labelled && self.eat(",? out") || self.eat_before(",", Self::starts_value);
            let upper = if second { self.fuzz(dimension)? } else { lower.clone() };
            for (limit, fuzz) in [(&mut range.from, lower), (&mut range.to, upper)] {
                if let Some(limit) = limit {
                    limit.fuzz = Some(fuzz).filter(|fuzz| *fuzz != Value::Number(0.0));
                }
            }
        }
        Ok(Condition::Within(Box::new(range)))
    }

    fn fuzz(&mut self, dimension: Dimension) -> Parse<Value> {
        let fuzz = self.quantity()?;
        self.want(&fuzz, dimension);
        if matches!(fuzz.value, Value::Number(width) | Value::Metres(width) if width < 0.0) {
            let help = "give how far to each side of the limit the truth fades";
            return Err(Diagnostic::error(fuzz.span, "fuzz cannot be negative", help));
        }
        Ok(fuzz.value)
    }
}

fn wraps(value: &Value) -> bool {
    matches!(
        value,
        Value::To(_, Bearing::Angle | Bearing::Heading)
            | Value::Of(_, Measure::Heading)
            | Value::Along(_, Course::Direction)
    )
}
