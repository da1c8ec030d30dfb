//! People, things in the set, and points.

use super::lexer::Class;
use super::parser::{Parse, Parser};
use super::report::Diagnostic;
use super::units::Dimension;
use crate::tree::{Kind, Object, Person, Place, Value, Which};

const KINDS: &[(&str, Kind)] = &[
    ("spot", Kind::Spot),
    ("kinematic? shape", Kind::Shape),
    ("bound", Kind::Bound),
    ("road", Kind::Road),
    ("path", Kind::Path),
];
const OBJECT: &str = "the|a|any? nearest|closest|random? kinematic? spot|shape|bound|road|path";

const PLACES: &[(&str, Place)] = &[
    ("i|me|im|myself", Place::Person(Person::Me)),
    ("them|they", Place::Person(Person::Them)),
    ("my|the? master", Place::Person(Person::Master)),
    ("my|the? opponent", Place::Person(Person::Opponent)),
    ("my|the? goal", Place::Goal),
    ("my|the? start", Place::Start),
    ("the? enemy front", Place::EnemyFront),
];

/// Words that carry a sentence on after `road` or `spot`, so that they are not its name.
const SEQUELS: &str = "points|point|backwards|backward|forwards|against|tagged|distance|angle|\
    relative|closing|speed|has|does|exists|equals|less|more|greater|above|below|under|over|within|\
    harder|softer|faster|slower";

/// The most tokens of a place that `it` can stand for, as each `it` is a copy.
const MOST_REPEATED: usize = 16;

impl Parser<'_> {
    pub(super) fn starts_place(&mut self, ahead: usize) -> bool {
        let variable = self.is_declared(ahead) && self.peek(ahead + 1).word() != "front";
        self.peek(ahead).class == Class::List
            || self.matches(ahead, OBJECT).is_some()
            || self.matches(ahead, "it").is_some()
            || !variable && PLACES.iter().any(|own| self.matches(ahead, own.0).is_some())
    }

    pub(super) fn place(&mut self) -> Parse<Place> {
        let place = self.destination()?;
        if let Place::Object(Object { which: Which::Random(_), span, .. }) = place {
            let message = "a random one can only follow `go to` or `set position to`";
            let help = "draw a number into a variable, and write `spot[variable]`";
            return Err(Diagnostic::error(span, message, help));
        }
        Ok(place)
    }

    /// Reads a place that may be `a random spot`.
    pub(super) fn destination(&mut self) -> Parse<Place> {
        let first = self.at;
        if self.eat("it") {
            let it = self.context.it.clone();
            return self.recall(first, it);
        }
        let before = self.context.them.take();
        let place = self.nested(Self::named_place)?;
        let them = self.context.them.is_some();
        self.context.them = before.or(self.context.them);
        if place != Place::Person(Person::Me) {
            let repeats = |index| self.token(index).word() == "it";
            let counts = self.context.search.is_some_and(|own| own.start > self.token(first).start);
            let short =
                self.at - first <= MOST_REPEATED && !counts && !(first..self.at).any(repeats);
            self.context.it = short.then(|| (place.clone(), them));
            if let Place::Object(object @ Object { kind: Kind::Road | Kind::Path, .. }) = &place {
                self.context.course = short.then(|| (object.clone(), them));
            }
        }
        Ok(place)
    }

    /// What the `it` at the token `first` stands for.
    pub(super) fn recall<T>(&mut self, first: usize, last: Option<(T, bool)>) -> Parse<T> {
        let Some((last, them)) = last else {
            let help = "name the thing here, or earlier in the rule, as in `I am on road main`";
            return Err(Diagnostic::error(self.since(first), "it is not clear what `it` is", help));
        };
        if them {
            self.mention_them(first);
        }
        self.nested(|own| own.grow(MOST_REPEATED)).map(|()| last)
    }

    fn named_place(&mut self) -> Parse<Place> {
        let first = self.at;
        if self.peek(0).class == Class::List {
            let parts = self.list()?;
            parts.iter().for_each(|part| self.want(part, Dimension::Length));
            let parts: Vec<Value> = parts.into_iter().map(|part| part.value).collect();
            return parts.try_into().map(Place::Point).map_err(|_| {
                let message = "a point has three numbers";
                Diagnostic::error(self.since(first), message, "write `(x, y, z)`")
            });
        }
        if self.sees(OBJECT) {
            return self.object().map(Place::Object);
        }
        let Some(place) = self.choose(PLACES) else {
            let help = "say what it is, as in `spot exit`, `them`, `my master` or `(x, y, z)`";
            return Err(self.unexpected("a place", help));
        };
        if place == Place::Person(Person::Them) {
            self.mention_them(first);
        }
        Ok(place)
    }

    fn object(&mut self) -> Parse<Object> {
        let first = self.at;
        self.eat("the|a|any");
        let random = self.choose(&[("random", true), ("nearest|closest", false)]);
        let kind =
            self.choose(KINDS).ok_or_else(|| self.missing("`spot`", "name a kind of thing"))?;
        let open = self.at;
        let which = if self.eat("tagged") {
            let tag = Some(self.name("a tag")?);
            if random == Some(true) { Which::Random(tag) } else { Which::Nearest(tag) }
        } else if let Some(random) = random {
            if random { Which::Random(None) } else { Which::Nearest(None) }
        } else if self.eat("[|(") {
            let which = match self.peek(0).class {
                Class::Quoted => Which::Named(self.name("a thing")?),
                _ => Which::Numbered(Box::new(self.value(Dimension::Any)?)),
            };
            self.close(open).map(|()| which)?
        } else if let Class::Number(number) = self.peek(0).class {
            self.at += 1;
            Which::Numbered(Box::new(Value::Number(number as f32)))
        } else if self.starts_name(0) && !self.sees(SEQUELS) {
            Which::Named(self.name("a thing")?)
        } else {
            Which::Nearest(None)
        };
        Ok(Object { kind, which, span: self.since(first) })
    }

    /// Reads a road or a path.
    pub(super) fn course(&mut self) -> Parse<Object> {
        let first = self.at;
        if self.eat("it") {
            let course = self.context.course.clone();
            return self.recall(first, course);
        }
        match self.place()? {
            Place::Object(object @ Object { kind: Kind::Road | Kind::Path, .. }) => Ok(object),
            _ => {
                let (message, help) = ("this is not a road or a path", "write `road` or `path[0]`");
                Err(Diagnostic::error(self.since(first), message, help))
            }
        }
    }

    /// The nearest road, for words from the token `first` that name none.
    pub(super) fn any_road(&mut self, first: usize) -> Object {
        let road =
            Object { kind: Kind::Road, which: Which::Nearest(None), span: self.since(first) };
        self.context.course = Some((road.clone(), false));
        road
    }

    pub(super) fn person(&mut self) -> Parse<Person> {
        let first = self.at;
        let help = "write `them`, `my master` or `my opponent`";
        if !self.starts_place(0) {
            return Err(self.unexpected("an agent", help));
        }
        match self.place()? {
            Place::Person(person) => Ok(person),
            _ => Err(Diagnostic::error(self.since(first), "this is not an agent", help)),
        }
    }
}
