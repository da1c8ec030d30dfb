//! `and`, `or`, `not` and brackets, arranged so that a search scores all its tests on one person.

use std::mem::replace;

use super::MOST_TESTS;
use super::parser::{Parse, Parser};
use super::report::Diagnostic;
use crate::tree::{Condition, Search, Span};

/// A part of a condition.
pub(super) struct Clause {
    pub condition: Condition,
    /// A mention of the one sensed, outside any search.
    pub them: Option<Span>,
    /// A search anywhere within it.
    pub search: Option<Span>,
}

/// What stands between one `and` or `or` and the next.
pub(super) struct Operand {
    /// Parts that must all hold.
    pub clauses: Vec<Clause>,
    /// Whether it comes after `or`.
    pub or: bool,
    /// Whether it is a search that no bracket ends.
    open: bool,
}

impl Parser<'_> {
    /// Reads a condition, as the parts that must all hold. [`all`] makes them one.
    pub(super) fn clauses(&mut self) -> Parse<Vec<Clause>> {
        self.nested(|own| {
            let mut operands = vec![own.operand()?];
            while let Some(or) = own.choose(&[(",? and", false), (",? or", true)]) {
                operands.push(Operand { or, ..own.operand()? });
            }
            own.grow(if operands.len() > 1 { 2 } else { 0 })?;
            by_precedence(absorb(operands)?)
        })
    }

    pub(super) fn operand(&mut self) -> Parse<Operand> {
        if self.eat("not") {
            let within = self.nested(|own| {
                let within = own.operand()?;
                own.grow(1).map(|()| within)
            })?;
            let clause = all(within.clauses)?;
            let clause = Clause { condition: not(clause.condition), ..clause };
            return Ok(Operand { clauses: vec![clause], ..within });
        }
        if !self.sees("(") {
            return self.single();
        }
        // A value holds no condition but a count's, and those do not nest. So to try it first costs
        // at most one more pass for each level of brackets, and never doubles.
        let (mark, open) = (self.mark(), self.at);
        let as_value = match (!self.not_values.contains(&open)).then(|| self.single()) {
            Some(Ok(operand)) => return Ok(operand),
            Some(Err(error)) => Some((self.at, error)),
            None => None,
        };
        self.rewind(mark);
        self.at += 1;
        let clauses = self.clauses().and_then(|clauses| self.close(open).map(|()| clauses));
        match (clauses, as_value) {
            (Ok(clauses), _) => Ok(Operand { clauses, or: false, open: false }),
            (Err(_), Some((reached, error))) if reached > self.at => {
                self.at = reached;
                Err(error)
            }
            (Err(error), _) => Err(error),
        }
    }

    fn single(&mut self) -> Parse<Operand> {
        self.context.tests += 1;
        if self.context.tests > MOST_TESTS {
            let message = format!("this condition has more than {MOST_TESTS} tests");
            return Err(Diagnostic::error(self.span_of(self.at), message, "split the rule"));
        }
        let outer = (self.context.them.take(), self.context.search.take());
        let mut condition = self.test()?;
        let them = replace(&mut self.context.them, outer.0);
        let search = replace(&mut self.context.search, outer.1);
        let open = host(&mut condition).is_some();
        Ok(Operand { clauses: vec![Clause { condition, them, search }], or: false, open })
    }
}

pub(super) fn not(condition: Condition) -> Condition {
    Condition::Not(Box::new(condition))
}

/// Whether a condition leaves somebody for the actions to call `them`.
pub(super) fn senses(condition: &Condition) -> bool {
    match condition {
        Condition::Someone(_) => true,
        Condition::All(parts) | Condition::Any(parts) => parts.iter().any(senses),
        _ => false,
    }
}

/// The search that a condition is, or denies.
fn host(condition: &mut Condition) -> Option<&mut Search> {
    match condition {
        Condition::Someone(search) => Some(search),
        Condition::Not(within) => host(within),
        _ => None,
    }
}

/// Adds a test that must also hold.
pub(super) fn require(whole: &mut Condition, more: Condition) {
    match (&mut *whole, more) {
        (_, Condition::Always) => {}
        (Condition::Always, more) => *whole = more,
        (Condition::All(parts), Condition::All(more)) => parts.extend(more),
        (Condition::All(parts), more) => parts.push(more),
        (_, more) => {
            *whole = Condition::All(vec![replace(whole, Condition::Never)]);
            require(whole, more);
        }
    }
}

/// Moves into each open search the tests of the one sensed that come straight after it.
fn absorb(operands: Vec<Operand>) -> Parse<Vec<Operand>> {
    let describes = |operand: &Operand| {
        operand.clauses.iter().any(|clause| clause.them.is_some())
            && operand.clauses.iter().all(|clause| clause.search.is_none())
    };
    let mut operands = operands.into_iter().peekable();
    let mut kept = Vec::new();
    while let Some(mut operand) = operands.next() {
        let search = operand.clauses.first_mut().and_then(|clause| host(&mut clause.condition));
        if let Some(search) = search.filter(|_| operand.open) {
            let condition = replace(&mut search.with, Condition::Always);
            let clauses = vec![Clause { condition, them: None, search: None }];
            let mut tests = vec![Operand { clauses, or: false, open: false }];
            tests.extend(std::iter::from_fn(|| operands.next_if(describes)));
            for clause in by_precedence(tests)? {
                require(&mut search.with, clause.condition);
            }
        }
        kept.push(operand);
    }
    Ok(kept)
}

/// Binds `and` before `or`.
pub(super) fn by_precedence(operands: Vec<Operand>) -> Parse<Vec<Clause>> {
    let (mut options, mut current) = (Vec::new(), Vec::new());
    for operand in operands {
        if operand.or {
            options.push(all(std::mem::take(&mut current))?);
        }
        current.extend(operand.clauses);
    }
    if options.is_empty() {
        return Ok(current);
    }
    options.push(all(current)?);
    Ok(vec![joined(options, Condition::Any)])
}

/// Joins parts with `and`. Like searches become one, and take in the tests of the one sensed.
pub(super) fn all(clauses: Vec<Clause>) -> Parse<Clause> {
    let mut kept: Vec<Clause> = Vec::new();
    let mut loose = Vec::new();
    // The searches so far: those that find somebody, and the latest of those and of the denied.
    let mut found = Vec::new();
    let (mut latest, mut denied) = (None, None);
    let mut first_denied = None;
    for mut clause in clauses {
        if let Condition::Someone(search) = &mut clause.condition {
            let key = (search.sense.key(), search.side);
            if let Some(&(_, index)) = found.iter().find(|(other, _)| *other == key) {
                latest = Some(index);
                loose.push((latest, replace(&mut search.with, Condition::Always)));
                continue;
            }
            latest = Some(kept.len());
            found.push((key, kept.len()));
        } else if host(&mut clause.condition).is_some() {
            denied = Some(kept.len());
            first_denied = first_denied.or(denied);
        } else if let (Some(_), Some(search)) = (clause.them, clause.search) {
            return Err(nested_search(search));
        } else if clause.them.is_some() && latest.or(denied).is_some() {
            loose.push((latest.or(denied), clause.condition));
            continue;
        }
        kept.push(clause);
    }
    for (index, test) in loose {
        add_to_search(&mut kept, index, test);
    }
    if let Some(index) = found.first().map(|first| first.1).or(first_denied) {
        let early: Vec<_> = kept.extract_if(..index, |clause| clause.them.is_some()).collect();
        let index = index - early.len();
        early.into_iter().for_each(|own| add_to_search(&mut kept, Some(index), own.condition));
    }
    Ok(joined(kept, Condition::All))
}

fn add_to_search(clauses: &mut [Clause], index: Option<usize>, test: Condition) {
    if let Some(search) = index.and_then(|index| host(&mut clauses[index].condition)) {
        require(&mut search.with, test);
    }
}

fn joined(clauses: Vec<Clause>, join: fn(Vec<Condition>) -> Condition) -> Clause {
    let them = clauses.iter().find_map(|clause| clause.them);
    let search = clauses.iter().find_map(|clause| clause.search);
    let mut parts: Vec<_> = clauses.into_iter().map(|clause| clause.condition).collect();
    let condition = if parts.len() > 1 { Some(join(parts)) } else { parts.pop() };
    Clause { condition: condition.unwrap_or(Condition::Always), them, search }
}

pub(super) fn nested_search(span: Span) -> Diagnostic {
    let help = "keep its result in a variable, in a rule of its own";
    Diagnostic::error(span, "a search cannot be within a test of the one sensed", help)
}
