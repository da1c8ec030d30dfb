//! Looking at the others in a sense.

use std::mem::replace;

use super::conditions::{Operand, all, by_precedence, nested_search, not, require};
use super::measures::GROUPS;
use super::parser::{Parse, Parser};
use crate::tree::{Condition, Limit, Name, Person, Place, Range, Search, Side, Value};

/// Each with whether it is denied.
const SEARCHES: &[(&str, (Side, bool))] = &[
    ("someone|somebody|anyone|anybody", (Side::Anyone, false)),
    ("another agent|person", (Side::Anyone, false)),
    ("nobody|noone", (Side::Anyone, true)),
    ("no -? one", (Side::Anyone, true)),
    ("an|any|some enemy", (Side::Enemy, false)),
    ("no enemy|enemies", (Side::Enemy, true)),
    ("a|any|some friend", (Side::Friend, false)),
    ("no friend|friends", (Side::Friend, true)),
];
const BARE: &[(&str, (Side, bool))] =
    &[("enemy", (Side::Enemy, false)), ("friend", (Side::Friend, false))];

/// Words that start another test of the one sensed, in a count.
const THEIRS: &str = "distance|angle|relative|closing|their|they|with|whose|team|type|state";

impl Parser<'_> {
    /// Reads `someone in my sphere with …`, `I see an enemy` or their like, if one is next.
    pub(super) fn someone(&mut self) -> Parse<Option<Condition>> {
        let first = self.at;
        let blind = self.eat("i do|can not see") || self.eat("i cannot see");
        let seen = blind || self.eat("i can? see");
        self.eat("there is|are");
        if let Some(condition) = self.none_left() {
            return Ok(Some(condition));
        }
        let bare = !self.is_declared(0) && self.matches(1, "front").is_none();
        let found = self.choose(SEARCHES).or_else(|| bare.then(|| self.choose(BARE)).flatten());
        let Some((side, denied)) = found else {
            self.at = first;
            return Ok(None);
        };
        let sense = self.usual_sense(first, seen);
        let condition = Condition::Someone(Box::new(self.search(first, side, sense)?));
        self.context.searched = true;
        self.context.it = Some((Place::Person(Person::Them), true));
        self.context.topic = self.context.it.clone();
        Ok(Some(if denied != blind { not(condition) } else { condition }))
    }

    /// Reads `no enemies are left`.
    fn none_left(&mut self) -> Option<Condition> {
        let first = self.at;
        let side = self.eat("no").then(|| self.choose(GROUPS)).flatten();
        let Some(side) = side.filter(|_| self.eat("are? left")) else {
            self.at = first;
            return None;
        };
        let to = Some(Limit { at: Value::Number(1.0), closed: false, fuzz: None });
        let range = Range { value: Value::Left(side), from: None, to, wraps: false };
        Some(Condition::Within(Box::new(range)))
    }

    /// Reads what follows `number of people`.
    pub(super) fn count(&mut self, first: usize, side: Side) -> Parse<Value> {
        let outer = (replace(&mut self.context.counting, true), self.context.it.clone());
        let search = self.search(first, side, self.usual_sense(first, false))?;
        (self.context.counting, self.context.it) = outer;
        Ok(Value::Count(Box::new(search)))
    }

    /// The sense for the words from the token `first`, if they name none.
    pub(super) fn usual_sense(&self, first: usize, seen: bool) -> Name {
        let text = if seen && self.known.sight { "sight" } else { "sphere" };
        Name { text: text.into(), span: self.since(first), index: 0 }
    }

    fn search(&mut self, first: usize, side: Side, sense: Name) -> Parse<Search> {
        let span = self.since(first);
        if self.context.searching {
            return Err(nested_search(span));
        }
        self.context.searching = true;
        let them = self.context.them;
        let mut search = Search { sense, side, with: Condition::Always };
        self.nested(|own| own.describe(&mut search))?;
        (self.context.searching, self.context.them) = (false, them);
        self.context.search = Some(span);
        Ok(search)
    }

    fn describe(&mut self, search: &mut Search) -> Parse<()> {
        loop {
            if self.eat("who|that? is|are? in|within|inside my") {
                search.sense = self.name("a sense")?;
            } else if self.eat("who|that? is|are? in sight|sphere") {
                self.at -= 1;
                search.sense = self.name("a sense")?;
            } else if self.eat("who|that? is|are? nearby") || self.eat("who|that? is|are? near me")
            {
                continue;
            } else if self.sees("with|whose") || self.sees("who has") {
                let mut operands = vec![self.operand()?];
                while self.context.counting && self.count_runs_on() {
                    let or = self.choose(&[("or", true), ("and", false)]) == Some(true);
                    let mut operand = self.operand()?;
                    operand.or = or;
                    operands.push(operand);
                }
                require(&mut search.with, all(by_precedence(operands)?)?.condition);
            } else {
                let (mark, first) = (self.mark(), self.at);
                self.eat("who|that");
                match self.predicate(first, Place::Person(Person::Them))? {
                    Some(test) => require(&mut search.with, test),
                    None => {
                        self.rewind(mark);
                        return Ok(());
                    }
                }
            }
        }
    }

    /// A count is a value, so a test after `and` is its own only where the words show it.
    fn count_runs_on(&mut self) -> bool {
        let Some(ahead) = self.matches(0, "and|or not?") else { return false };
        let elsewhere =
            self.matches(ahead, "distance|angle to|from").is_some() && self.starts_place(ahead + 2);
        !elsewhere && self.matches(ahead, THEIRS).is_some()
    }

    /// Reads `with hp < 3`, in which the first word describes the one sensed.
    pub(super) fn with(&mut self) -> Parse<Option<Condition>> {
        let first = self.at;
        if !self.eat("with|whose") && !self.eat("who has") {
            return Ok(None);
        }
        self.eat_before("a|an", |own, ahead| own.starts_name(ahead) && !own.is_declared(0));
        let outer = replace(&mut self.context.theirs, true);
        let Operand { clauses, .. } = self.nested(Self::operand)?;
        self.context.theirs = outer;
        let clause = all(clauses)?;
        if let Some(search) = clause.search {
            return Err(nested_search(search));
        }
        if clause.them.is_some() {
            self.mention_them(first);
        }
        Ok(Some(clause.condition))
    }
}
