//! Sentences about rag-dolls: `marked bone collideBy: bar`, `my head is hit by shape ball`.

use super::comparisons::limit;
use super::conditions::not;
use super::parser::{Parse, Parser};
use super::report::Diagnostic;
use super::units::Dimension;
use crate::tree::{
    Cause, Condition, Impact, Kind, Name, Object, Person, Place, Quality, Range, Value, Which,
};

const STRUCK: &str = "is|are? not? hit|struck|collide|collides|collided by|with";

impl Parser<'_> {
    /// Reads a test whose subject is a bone, or `dynamics`, if one is next.
    pub(super) fn dynamics(&mut self) -> Parse<Option<Condition>> {
        let first = self.at;
        let states = [
            ("my? dynamics is|are? enabled|on|active", true),
            ("my? dynamics is|are? disabled|off", false),
        ];
        if let Some(enabled) = self.choose(&states) {
            let limp = Condition::Is(Person::Me, Quality::Limp);
            return Ok(Some(if enabled { limp } else { not(limp) }));
        }
        let (person, collides) = (self.sees("their"), |own: &mut Self, ahead| {
            own.matches(ahead, STRUCK).is_some() || own.matches(ahead, "collideby").is_some()
        });
        let person = if person { Person::Them } else { Person::Me };
        let is_named = |own: &mut Self, ahead| own.starts_name(ahead) && collides(own, ahead + 1);
        let bone = if self.eat_before("my|their|a|any? marked? bone", collides) {
            None
        } else if self.eat_before("my|their? marked? bone", is_named)
            || !self.starts_place(0) && self.eat_before("my|their", is_named)
        {
            Some(self.name("a bone")?)
        } else if self.eat("my|their|a|any? marked bone") {
            let help = "write it as in `marked bone collideBy:_KINEPRIM_`";
            return Err(self.missing("`collideBy`", help));
        } else {
            return Ok(None);
        };
        if person == Person::Them {
            self.mention_them(first);
        }
        self.eat("is|are");
        let denied = self.eat("not");
        Ok(self.collision(person, bone)?.map(|own| if denied { not(own) } else { own }))
    }

    /// Reads `hit by shape ball harder than 2`, if it is next.
    pub(super) fn collision(
        &mut self,
        person: Person,
        bone: Option<Name>,
    ) -> Parse<Option<Condition>> {
        if !self.eat("collideby") && !self.eat(STRUCK) {
            return Ok(None);
        }
        self.eat(":");
        let value =
            Value::Impact(Box::new(Impact { person, bone, cause: self.cause_of_impact()? }));
        let forms = [("harder|faster than", true), ("softer|slower than", false)];
        let Some(harder) = self.choose(&forms) else {
            let from = limit(Value::Number(0.0), true);
            return Ok(Some(Condition::Within(Box::new(Range {
                value,
                from,
                to: None,
                wraps: false,
            }))));
        };
        let end = limit(self.value(Dimension::Speed)?, false);
        let (from, to) = if harder { (end, None) } else { (None, end) };
        self.fuzzy(Range { value, from, to, wraps: false }, Dimension::Speed).map(Some)
    }

    /// Reads what may follow `impact speed`: `on my head`, and `from shape ball`.
    pub(super) fn impact(&mut self, person: Person) -> Parse<Value> {
        let bone = self.eat("on my|their? bone?").then(|| self.name("a bone")).transpose()?;
        // Any other `from` starts a range.
        let names_a_cause = |own: &mut Self, ahead| {
            own.matches(ahead, "the|a|any? kinematic? shape|someone|somebody|them").is_some()
                || own.matches(ahead, "my master|opponent").is_some()
        };
        let is_narrowed = self.eat_before("from", names_a_cause);
        let cause = if is_narrowed { self.cause_of_impact()? } else { Cause::Anything };
        Ok(Value::Impact(Box::new(Impact { person, bone, cause })))
    }

    fn cause_of_impact(&mut self) -> Parse<Cause> {
        let first = self.at;
        let plain = [
            ("anything|something", Cause::Anything),
            ("someone|somebody|anyone|anybody", Cause::Anybody),
        ];
        if let Some(cause) = self.choose(&plain) {
            return Ok(cause);
        }
        if !self.starts_place(0) {
            let name = self.name("a shape")?;
            let is_any = name.key().trim_matches('_') == "kineprim";
            let which = if is_any { Which::Nearest(None) } else { Which::Named(name) };
            return Ok(Cause::Shape(Object { kind: Kind::Shape, which, span: self.since(first) }));
        }
        match self.place()? {
            Place::Person(person) => Ok(Cause::Person(person)),
            Place::Object(object @ Object { kind: Kind::Shape, .. }) => Ok(Cause::Shape(object)),
            _ => {
                let help = "name a shape or an agent, as in `shape ball` or `someone`";
                Err(Diagnostic::error(self.since(first), "nothing collides with this", help))
            }
        }
    }
}
