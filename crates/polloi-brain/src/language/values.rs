//! Arithmetic.

use super::lexer::Class;
use super::parser::{Parse, Parser};
use super::report::Diagnostic;
use super::slips::suggestion;
use super::units::{Dimension, Quantity, binary};
use crate::tree::{Binary, Span, Unary, Value};

#[derive(Clone, Copy)]
enum Function {
    One(Unary),
    Many(Binary),
    Clamp,
    Random,
}

/// Each with an example.
const FUNCTIONS: &[(&str, Function, &str)] = &[
    ("abs", Function::One(Unary::Abs), "abs(x)"),
    ("sign", Function::One(Unary::Sign), "sign(x)"),
    ("floor", Function::One(Unary::Floor), "floor(x)"),
    ("round", Function::One(Unary::Round), "round(x)"),
    ("sqrt", Function::One(Unary::Sqrt), "sqrt(x)"),
    ("sin", Function::One(Unary::Sin), "sin(x)"),
    ("cos", Function::One(Unary::Cos), "cos(x)"),
    ("min", Function::Many(Binary::Min), "min(a, b)"),
    ("max", Function::Many(Binary::Max), "max(a, b)"),
    ("clamp", Function::Clamp, "clamp(x, least, most)"),
    ("random", Function::Random, "random(least, most)"),
];

impl Parser<'_> {
    /// Whether a value with no sign may start there.
    pub(super) fn starts_value(&mut self, ahead: usize) -> bool {
        let token = self.peek(ahead);
        matches!(token.class, Class::Number(_)) || token.word() == "(" || self.starts_name(ahead)
    }

    pub(super) fn starts_signed_value(&mut self, ahead: usize) -> bool {
        matches!(self.peek(ahead).word(), "-" | "+") || self.starts_value(ahead)
    }

    /// Reads a value that should be of a kind.
    pub(super) fn value(&mut self, wanted: Dimension) -> Parse<Value> {
        let found = self.quantity()?;
        self.want(&found, wanted);
        Ok(found.value)
    }

    pub(super) fn quantity(&mut self) -> Parse<Quantity> {
        self.nested(|own| {
            let mut sum = own.product()?;
            while let Some(sign) = own.choose(&[("+", Binary::Add), ("-", Binary::Subtract)]) {
                let term = own.product()?;
                sum = own.combine(sign, sum, term)?;
            }
            own.grow(1).map(|()| sum)
        })
    }

    fn product(&mut self) -> Parse<Quantity> {
        let signs = [("*", Binary::Multiply), ("/", Binary::Divide), ("mod|%", Binary::Modulo)];
        let mut product = self.factor()?;
        while !self.sees_period()
            && let Some(sign) = self.choose(&signs)
        {
            let factor = self.factor()?;
            if sign != Binary::Multiply && factor.value == Value::Number(0.0) {
                self.faults.warn(factor.span, "this divides by zero", "divide by something else");
            }
            product = self.combine(sign, product, factor)?;
        }
        Ok(product)
    }

    fn factor(&mut self) -> Parse<Quantity> {
        let first = self.at;
        if let Some(negative) = self.choose(&[("-", true), ("+", false)]) {
            let mut within = self.nested(Self::factor)?;
            within.span = self.since(first);
            self.grow(1)?;
            return Ok(if negative { within.negated() } else { within });
        }
        let base = match self.literal()? {
            Some(literal) => literal,
            None => {
                let plain = self.atom()?;
                self.with_unit(first, plain)?
            }
        };
        if !self.eat("^") {
            return Ok(base);
        }
        let power = self.nested(Self::factor)?;
        self.combine(Binary::Power, base, power)
    }

    fn combine(&mut self, operation: Binary, left: Quantity, right: Quantity) -> Parse<Quantity> {
        self.grow(1)?;
        let dimension = match operation {
            // A plain factor may be a rate, as in `turn left at angle * 2`.
            Binary::Multiply | Binary::Divide | Binary::Power => Dimension::Any,
            _ if left.dimension == Dimension::Any => right.dimension,
            _ => {
                self.want(&right, left.dimension);
                left.dimension
            }
        };
        let span = Span { end: right.span.end, ..left.span };
        Ok(Quantity::new(binary(operation, left.value, right.value), dimension, span))
    }

    fn atom(&mut self) -> Parse<Quantity> {
        let first = self.at;
        if self.peek(0).class != Class::List && self.eat("(") {
            let within = self.quantity().and_then(|within| self.close(first).map(|()| within));
            let within = within.inspect_err(|_| _ = self.not_values.insert(first))?;
            return Ok(Quantity::new(within.value, within.dimension, self.since(first)));
        }
        if self.peek(1).word() == "(" {
            let name = self.peek(0).word();
            if let Some(&(_, function, example)) = FUNCTIONS.iter().find(|own| own.0 == name) {
                return self.call(function, example);
            }
            if self.peek(0).class == Class::Word && !self.starts_place(0) {
                let (span, name) = (self.span_of(first), self.peek(0).word());
                let names = FUNCTIONS.iter().map(|own| own.0);
                let help = suggestion(name, names.clone().chain(["spot", "shape", "road", "path"]));
                let all = || format!("use one of `{}`", names.collect::<Vec<_>>().join("`, `"));
                let message = format!("`{name:.40}` is not a function");
                return Err(Diagnostic::error(span, message, help.unwrap_or_else(all)));
            }
        }
        if !self.is_declared(0) && self.sees("random number? from|between")
            || self.sees("a random number? from|between")
        {
            self.eat("a? random number?");
            let [low, high] = self.ends(Dimension::Any)?;
            return self.random(first, low, high);
        }
        let (value, dimension) = self.measure()?;
        Ok(Quantity::new(value, dimension, self.since(first)))
    }

    /// Reads the bracket that closes the token `open`.
    pub(super) fn close(&mut self, open: usize) -> Parse<()> {
        let bracket = if self.token(open).word() == "[" { "]" } else { ")" };
        if self.eat(bracket) {
            return Ok(());
        }
        if self.peek(0).ends_line() || self.sees("then") {
            let help = format!("add its `{bracket}`");
            return Err(Diagnostic::error(self.span_of(open), "this bracket is not closed", help));
        }
        Err(self.missing(&format!("`{bracket}`"), "close the bracket before it"))
    }

    /// Reads values in brackets, with commas between them.
    pub(super) fn list(&mut self) -> Parse<Vec<Quantity>> {
        let open = self.at;
        self.at += 1;
        let mut values = vec![self.quantity()?];
        while self.eat(",") {
            values.push(self.quantity()?);
        }
        self.close(open).map(|()| values)
    }

    /// Reads `from a to b` or `between a and b`.
    pub(super) fn ends(&mut self, wanted: Dimension) -> Parse<[Quantity; 2]> {
        let between = self.choose(&[("between", true), ("from", false)]) == Some(true);
        let low = self.quantity()?;
        match between {
            true => self.expect("and", "between 0 and 10")?,
            false => self.expect("to", "from 0 to 10")?,
        }
        let high = self.quantity()?;
        self.want(&low, wanted);
        self.want(&high, wanted);
        Ok([low, high])
    }

    fn random(&mut self, first: usize, mut low: Quantity, high: Quantity) -> Parse<Quantity> {
        self.pair(&mut low, &high);
        self.grow(1)?;
        let value = Value::Random(Box::new([low.value, high.value]), 0);
        Ok(Quantity::new(value, high.dimension, self.since(first)))
    }

    fn call(&mut self, function: Function, example: &str) -> Parse<Quantity> {
        let first = self.at;
        self.at += 1;
        let values = self.list()?;
        let (count, span) = (values.len(), self.since(first));
        let mut values = values.into_iter();
        let result = match (function, values.next(), values.next()) {
            (Function::One(unary), Some(within), None) => {
                let kept = matches!(unary, Unary::Abs | Unary::Floor | Unary::Round);
                let dimension = if kept { within.dimension } else { Dimension::Any };
                self.grow(1)?;
                Quantity::new(Value::Unary(unary, Box::new(within.value)), dimension, span)
            }
            (Function::Many(operation), Some(left), Some(right)) => {
                let both = self.combine(operation, left, right)?;
                values.try_fold(both, |all, next| self.combine(operation, all, next))?
            }
            (Function::Clamp, Some(within), Some(least)) if count == 3 => {
                let raised = self.combine(Binary::Max, within, least)?;
                values.try_fold(raised, |all, most| self.combine(Binary::Min, all, most))?
            }
            (Function::Random, Some(low), Some(high)) if count == 2 => {
                self.random(first, low, high)?
            }
            _ => {
                let numbers =
                    if count == 1 { "one number".into() } else { format!("{count} numbers") };
                let message = format!("`{}` does not take {numbers}", self.token(first).word());
                return Err(Diagnostic::error(span, message, format!("write `{example}`")));
            }
        };
        Ok(Quantity::new(result.value, result.dimension, span))
    }
}
