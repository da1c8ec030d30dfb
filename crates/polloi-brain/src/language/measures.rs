//! The numbers that an agent can know: variables, and measures of itself, others and the set.

use super::lexer::Class;
use super::parser::{Parse, Parser, is_grammar};
use super::report::Diagnostic;
use super::units::Dimension;
use crate::tree::{
    Axis, BUILT_IN, Bearing, Course, Kind, Measure, Name, Person, Place, Scope, Side, Value,
};

type Measured = (Value, Dimension);

/// Words that mean one thing wherever a value or a test starts.
const TAKEN: &[&str] = &[
    "i", "me", "my", "they", "them", "their", "it", "the", "always", "never", "someone",
    "somebody", "anyone", "anybody", "nobody", "distance", "angle", "spot", "shape", "bound",
    "road", "path",
];

/// Words that are measures unless a variable is declared with that name.
pub(super) const MEASURED: &[&str] =
    &["speed", "velocity", "pace", "heading", "radius", "number", "position", "frame", "time"];

/// Whether no variable can have this name.
pub(super) fn is_taken(word: &str) -> bool {
    TAKEN.contains(&word) || is_grammar(word)
}

const AXES: &[(&str, Axis)] =
    &[("in|along? x", Axis::X), ("in|along? y", Axis::Y), ("in|along? z", Axis::Z)];
const SPEEDS: &[(&str, Axis)] =
    &[("speedx|velocityx", Axis::X), ("speedy|velocityy", Axis::Y), ("speedz|velocityz", Axis::Z)];

/// Those of several words, which no variable can hide.
const PHRASES: &[(&str, (Measure, Dimension))] = &[
    ("time in this|the|my? state", (Measure::TimeInState, Dimension::Time)),
    ("x position", (Measure::Position(Axis::X), Dimension::Length)),
    ("y position", (Measure::Position(Axis::Y), Dimension::Length)),
    ("z position", (Measure::Position(Axis::Z), Dimension::Length)),
];
const WORDS: &[(&str, (Measure, Dimension))] = &[
    ("speed|velocity", (Measure::Speed, Dimension::Speed)),
    ("pace", (Measure::Pace, Dimension::Speed)),
    ("heading", (Measure::Heading, Dimension::Angle)),
    ("radius", (Measure::Radius, Dimension::Length)),
    ("number", (Measure::Number, Dimension::Any)),
];
const COURSES: &[(&str, (Course, Dimension))] = &[
    ("direction|flow of", (Course::Direction, Dimension::Angle)),
    ("offset from|on|in", (Course::Offset, Dimension::Length)),
    ("slope of", (Course::Slope, Dimension::Angle)),
    ("width of", (Course::Width, Dimension::Length)),
];
const TOTALS: &[(&str, Kind)] = &[
    ("spots", Kind::Spot),
    ("shapes", Kind::Shape),
    ("bounds", Kind::Bound),
    ("roads", Kind::Road),
    ("paths", Kind::Path),
];
pub(super) const GROUPS: &[(&str, Side)] =
    &[("people|agents|others", Side::Anyone), ("enemies", Side::Enemy), ("friends", Side::Friend)];

impl Parser<'_> {
    pub(super) fn measure(&mut self) -> Parse<Measured> {
        let first = self.at;
        if self.starts_place(0) {
            return self.measure_of_place();
        }
        if self.eat("their") {
            self.mention_them(first);
            return self.owned(first, Some(Person::Them));
        }
        let owner = self.eat("my").then_some(Person::Me);
        self.eat("the");
        if let Some((course, dimension)) = self.choose(COURSES) {
            return Ok((Value::Along(self.course()?, course), dimension));
        }
        if self.eat_before("timer", Self::starts_name) || self.eat("time since timer?") {
            return Ok((Value::Timer(self.timer()?), Dimension::Time));
        }
        if self.eat_before("attribute", Self::starts_name) {
            return Ok((Value::Attribute(self.name("an attribute")?), Dimension::Any));
        }
        match self.measure_of_shot(first)? {
            Some(measured) => Ok(measured),
            None => self.owned(first, owner),
        }
    }

    /// Reads a timer's name, as that of its variable.
    pub(super) fn timer(&mut self) -> Parse<Name> {
        let name = self.name("a timer")?;
        Ok(Name { text: format!("timer {}", name.text), ..name })
    }

    /// Reads `python:name()`, if it is next. This name keeps its case.
    pub(super) fn python(&mut self) -> Parse<Option<Name>> {
        let first = self.at;
        if !self.eat("run|call? maya? python :") {
            return Ok(None);
        }
        let mut text = self.name("a Python function")?.text;
        while self.eat(".") {
            text = format!("{text}.{}", self.name("a Python function")?.text);
        }
        self.expect("( )", "python:name()")?;
        super::parser::named(&text, self.since(first)).map(Some)
    }

    fn measure_of_shot(&mut self, first: usize) -> Parse<Option<Measured>> {
        if let Some(name) = self.python()? {
            self.eat("return|returns value?");
            return Ok(Some((Value::Python(name), Dimension::Any)));
        }
        let mark = self.mark();
        let counted = self.eat("number|count of");
        if counted && let Some(kind) = self.choose(TOTALS) {
            return Ok(Some((Value::Total(kind), Dimension::Any)));
        }
        if let Some(side) = self.choose(GROUPS) {
            if self.eat("left") {
                return Ok(Some((Value::Left(side), Dimension::Any)));
            }
            if counted || self.sees("in my") {
                return Ok(Some((self.count(first, side)?, Dimension::Any)));
            }
        } else if counted && !self.starts_place(0) {
            let help = "count `people`, `enemies` or `friends`, or a kind of thing such as `spots`";
            return Err(self.unexpected("something to count", help));
        }
        self.rewind(mark);
        let free = !self.is_declared(0);
        if self.eat("current frame") || free && self.eat("frame number?") {
            return Ok(Some((Value::Frame, Dimension::Frame)));
        }
        let time = self.eat("current time") || free && !self.sees("time in") && self.eat("time");
        Ok(time.then_some((Value::Time, Dimension::Time)))
    }

    /// Reads `spot(0) to me distance` or `my master's hp`.
    fn measure_of_place(&mut self) -> Parse<Measured> {
        let first = self.at;
        let place = self.place()?;
        let span = self.since(first);
        if !self.eat("to me") {
            self.eat("'s");
        }
        if let Some((bearing, dimension)) = self.bearing() {
            self.eat("to|from me");
            return Ok((Value::To(place, bearing), dimension));
        }
        match place {
            Place::Person(person) if self.starts_name(0) => self.owned(first, Some(person)),
            _ if self.peek(0).class == Class::Word && !is_grammar(self.peek(0).word()) => {
                Err(self.unexpected("known of a place", "ask for its `distance` or its `angle`"))
            }
            _ => {
                let help = "measure it with `distance to` or `angle to`";
                Err(Diagnostic::error(span, "this is a place, where a number belongs", help))
            }
        }
    }

    fn bearing(&mut self) -> Option<(Bearing, Dimension)> {
        let simple = [
            ("distance", (Bearing::Distance, Dimension::Length)),
            ("elevation angle", (Bearing::Elevation, Dimension::Angle)),
            ("relative height", (Bearing::Height, Dimension::Length)),
            ("angle", (Bearing::Angle, Dimension::Angle)),
            ("relative heading|direction", (Bearing::Heading, Dimension::Angle)),
            ("closing speed", (Bearing::Closing, Dimension::Speed)),
        ];
        self.choose(&simple).or_else(|| {
            let first = self.at;
            let relative = self.eat("relative");
            let bearing = match relative.then(|| self.velocity()).flatten() {
                Some(axis) => Bearing::Velocity(axis),
                None if relative && self.eat("speed|velocity") => Bearing::Speed,
                None => {
                    self.at = first;
                    return None;
                }
            };
            Some((bearing, Dimension::Speed))
        })
    }

    /// Reads `speedX` or `velocity of translation in X`.
    fn velocity(&mut self) -> Option<Axis> {
        self.along("speed|velocity of translation")
            .or_else(|| self.along("speed|velocity"))
            .or_else(|| if self.is_declared(0) { None } else { self.choose(SPEEDS) })
    }

    /// Reads a pattern and an axis, or nothing.
    fn along(&mut self, pattern: &'static str) -> Option<Axis> {
        let first = self.at;
        let axis = self.eat(pattern).then(|| self.choose(AXES)).flatten();
        if axis.is_none() {
            self.at = first;
        }
        axis
    }

    /// Reads a measure or a variable, after the word for its `owner` if there was one.
    fn owned(&mut self, first: usize, owner: Option<Person>) -> Parse<Measured> {
        if let Some((bearing, dimension)) = self.bearing() {
            let mut place = Place::Person(owner.unwrap_or(Person::Me));
            if place != Place::Person(Person::Me) {
                self.eat("to|from me");
            } else if self.eat("between me and")
                || self.eat_before("from me to", Self::starts_place)
                || self.eat_before("to|from|of|towards", |own, ahead| {
                    // `distance to exit < 2` can only mean a place, and gets that error.
                    own.starts_place(ahead) || own.matches(ahead + 1, "<|>|<=|>=|is").is_some()
                })
            {
                place = self.place()?;
            }
            if place == Place::Person(Person::Me) {
                self.mention_them(first);
                place = Place::Person(Person::Them);
            }
            return Ok((Value::To(place, bearing), dimension));
        }
        if self.eat("impact speed") {
            let person = self.owner(first, owner, true)?;
            return Ok((self.impact(person)?, Dimension::Speed));
        }
        if self.eat("velocity|speed of rotation") {
            let help = "keep `my heading` in a variable, and compare the two";
            let message = "the speed of turning is not measured";
            return Err(Diagnostic::error(self.since(first), message, help));
        }
        let word = self.at;
        let scope = self.known.variables.get(self.peek(0).word()).copied();
        let measure = (self.choose(PHRASES))
            .or_else(|| Some((Measure::Velocity(self.velocity()?), Dimension::Speed)))
            .or_else(|| Some((Measure::Position(self.along("position")?), Dimension::Length)))
            .or_else(|| if owner.is_none() && scope.is_some() { None } else { self.choose(WORDS) });
        if let Some((measure, dimension)) = measure {
            if scope == Some(Scope::Own) && self.at == word + 1 {
                let help = "rename the variable, or read it by its name alone";
                let message = "this is the built-in measure, and not the variable of that name";
                self.faults.warn(self.since(first), message, help);
            }
            return Ok((Value::Of(self.owner(first, owner, true)?, measure), dimension));
        }
        if !self.starts_name(0) || is_taken(self.peek(0).word()) {
            let help = "write a number, a variable, or a measure such as `my speed`";
            return Err(self.unexpected("a number", help));
        }
        let name = self.name("a variable")?;
        let built_in = BUILT_IN[..3].contains(&name.key().as_str());
        if scope.is_none() && !self.known.assigned.contains(&name.key()) {
            self.context.stranger.get_or_insert(word);
            // Straight after `with` it would pass for a variable of another brain.
            let theirs = owner.is_none() && self.context.theirs && first == self.context.subject;
            if let Some(slip) = theirs.then(|| self.slip(word)).flatten() {
                return Err(slip);
            }
        }
        self.eat("value");
        let person = match scope {
            Some(Scope::Setting | Scope::Shared) if !self.sees("of") => owner.unwrap_or(Person::Me),
            _ => self.owner(first, owner, built_in)?,
        };
        Ok((Value::Variable(person, name), Dimension::Any))
    }

    /// Whose number was just read. One that `anybody` has draws a warning if that is not plain.
    fn owner(&mut self, first: usize, said: Option<Person>, anybody: bool) -> Parse<Person> {
        if let Some(person) = said {
            return Ok(person);
        }
        if self.eat_before("of", Self::starts_place) {
            return self.person();
        }
        let leads = first == self.context.subject;
        if leads && self.context.theirs {
            self.mention_them(first);
            return Ok(Person::Them);
        }
        if leads && anybody && self.context.searched {
            let (span, words) = (self.since(first), self.written(self.since(first)));
            let help = format!("write `my {words}` or `their {words}`");
            self.faults.warn(span, "this is the agent's own, and not that of the one sensed", help);
        }
        Ok(Person::Me)
    }
}
