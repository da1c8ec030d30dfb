//! Actions that give an agent a proxy, or take one away.

use super::parser::{Parse, Parser};
use super::units::Dimension;
use crate::tree::{Action, Person, Place, Proxy, Value};

const WITHOUT: &[(&str, Proxy)] = &[
    ("show no aggression", Proxy::Aggression),
    ("take no priority", Proxy::Priority),
    ("show no authority", Proxy::Authority),
    ("protect nobody", Proxy::Protection),
];

impl Parser<'_> {
    pub(super) fn proxy(&mut self) -> Parse<Option<Action>> {
        let me = Place::Person(Person::Me);
        if let Some(kind) = self.choose(WITHOUT) {
            return Ok(Some(Action::Claim(kind, me, Value::Number(0.0))));
        }
        let (kind, place) = if self.eat("show") {
            let kinds = [("aggression", Proxy::Aggression), ("authority", Proxy::Authority)];
            let help = "write `show aggression` or `show authority`";
            (self.choose(&kinds).ok_or_else(|| self.unexpected("something to show", help))?, me)
        } else if self.eat("take") {
            self.expect("priority at", "take priority at spot door")?;
            (Proxy::Priority, self.place()?)
        } else if self.eat("protect myself") {
            (Proxy::Protection, me)
        } else if self.eat("protect") {
            (Proxy::Protection, Place::Person(self.person()?))
        } else {
            return Ok(None);
        };
        let strength = self.eat("with a? strength of?").then(|| self.value(Dimension::Share));
        Ok(Some(Action::Claim(kind, place, strength.transpose()?.unwrap_or(Value::Number(1.0)))))
    }
}
