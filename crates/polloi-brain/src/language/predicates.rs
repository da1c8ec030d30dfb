//! What can be said of a person or a place: `I am beaten`, `spot[0] is on LEFT`.

use super::comparisons::limit;
use super::conditions::not;
use super::parser::{Parse, Parser};
use super::report::Diagnostic;
use super::units::Dimension;
use crate::tree::{
    Bearing, Condition, Course, Kind, Name, Object, Person, Place, Quality, Range, Side, Value,
};

/// Words that start a test whose subject is that of the test before.
const WHERE: &str = "on|to|in|behind|ahead|within|closer|nearer|further|farther|above|below";

#[derive(Clone, Copy, PartialEq)]
enum Sector {
    Left,
    Right,
    Front,
    Back,
    Up,
    Down,
}

const SECTORS: &[(&str, Sector)] = &[
    ("on|to|at? the|my? left", Sector::Left),
    ("on|to|at? the|my? right", Sector::Right),
    ("on|to|at|in? the|my? front|ahead|forward|forwards", Sector::Front),
    ("on|to|at|in? the|my? behind|back|backward|backwards", Sector::Back),
    ("on|to|at? the|my? up|upward|upwards|top", Sector::Up),
    ("on|to|at? the|my? down|downward|downwards|bottom", Sector::Down),
    ("above me", Sector::Up),
    ("below me", Sector::Down),
];

const QUALITIES: &[(&str, Quality)] = &[
    ("beaten|defeated|dead", Quality::Beaten),
    ("fallen|down", Quality::Fallen),
    ("limp", Quality::Limp),
    ("at rest", Quality::AtRest),
    ("hit", Quality::Hit),
    ("engaged", Quality::Engaged),
    ("busy", Quality::Playing(None)),
    ("an|my enemy", Quality::Side(Side::Enemy)),
    ("a|my friend", Quality::Side(Side::Friend)),
    ("in|on my team", Quality::Side(Side::Friend)),
];

/// What is named, and the quality of having that name.
type Label = (&'static str, fn(Name) -> Quality);
const LABELS: &[(&str, Label)] = &[
    ("team", ("a team", Quality::Team)),
    ("type", ("a type", Quality::Type)),
    ("state", ("a state", Quality::State)),
];

impl Parser<'_> {
    /// Reads a test of a person or a place, if one is next.
    pub(super) fn statement(&mut self) -> Parse<Option<Condition>> {
        let (mark, first) = (self.mark(), self.at);
        if let Some(condition) = self.dynamics()? {
            return Ok(Some(condition));
        }
        if self.sees("it points|point") {
            let course = self.course()?;
            return self.predicate(first, Place::Object(course));
        }
        let owner = self.choose(&[("my", Person::Me), ("their", Person::Them)]);
        if let Some(condition) = self.label(first, owner.unwrap_or(Person::Them))? {
            return Ok(Some(condition));
        }
        self.at = first;
        if !self.starts_place(0) {
            let topic =
                self.context.topic.clone().filter(|_| self.sees(WHERE) && !self.is_declared(0));
            let Some((subject, _)) = &topic else { return Ok(None) };
            let Some(test) = self.whereabouts(first, subject)? else { return Ok(None) };
            return self.recall(first, topic).map(|_| Some(test));
        }
        let subject = self.place()?;
        let topic = self.context.it.clone().filter(|it| it.0 == subject);
        if let Place::Person(person) = subject {
            let possessive = self.at;
            if self.eat("'s")
                && let Some(condition) = self.label(first, person)?
            {
                return Ok(Some(condition));
            }
            self.at = possessive;
        }
        if let Some(condition) = self.predicate(first, subject.clone())? {
            self.context.topic = topic;
            return Ok(Some(condition));
        }
        if self.eat("is|am|are|have|has not?") || subject == Place::Person(Person::Me) {
            let help =
                "say where it is or what it is, as in `on my left`, `in bound[0]` or `beaten`";
            return Err(self.unexpected("something to test", help));
        }
        self.rewind(mark);
        Ok(None)
    }

    /// Reads `team red` or `state is ATTACK`.
    fn label(&mut self, first: usize, person: Person) -> Parse<Option<Condition>> {
        let (start, variable) = (self.at, self.is_declared(0));
        let Some((what, quality)) = self.choose(LABELS) else { return Ok(None) };
        let denied = self.choose(&[("is not", true), ("!=", true), ("is|=|:", false)]);
        let labels =
            if denied.is_some() { !variable && !self.is_number() } else { self.starts_name(0) };
        if !labels {
            self.at = start;
            return Ok(None);
        }
        let condition = Condition::Is(person, quality(self.name(what)?));
        if person == Person::Them {
            self.mention_them(first);
        }
        Ok(Some(if denied == Some(true) { not(condition) } else { condition }))
    }

    /// Reads what is said of a subject, which began at the token `first`, if that is next.
    pub(super) fn predicate(&mut self, first: usize, subject: Place) -> Parse<Option<Condition>> {
        let start = self.at;
        let mut denied = self.eat("do|does|can not") || self.eat("cannot");
        if !denied {
            self.eat("is|am|are|can");
            denied = self.eat("not");
        }
        let condition = if self.eat("points|point|pointing") {
            let Place::Object(object @ Object { kind: Kind::Road | Kind::Path, .. }) = subject
            else {
                let (span, help) =
                    (self.since(first), "write `is on my left` for where a thing is");
                return Err(Diagnostic::error(span, "only a road or a path points", help));
            };
            let help = "write `left`, `right`, `forward`, `back`, `up` or `down`";
            let found = self.sector(
                [Course::Direction, Course::Slope].map(|own| Value::Along(object.clone(), own)),
            )?;
            Some(found.ok_or_else(|| self.unexpected("a direction", help))?)
        } else if self.eat("exists|exist") {
            Some(Condition::Exists(subject))
        } else if let Place::Person(person) = subject
            && self.sees("down")
        {
            // Somebody who is lower is `on DOWN`, or `below me`.
            self.of_person(first, person)?
        } else if let Some(condition) = self.whereabouts(first, &subject)? {
            Some(condition)
        } else if let Place::Person(person) = subject {
            self.of_person(first, person)?
        } else {
            None
        };
        if condition.is_none() {
            self.at = start;
        }
        Ok(condition.map(|condition| if denied { not(condition) } else { condition }))
    }

    /// Reads where a subject is, as the agent sees it.
    fn whereabouts(&mut self, first: usize, subject: &Place) -> Parse<Option<Condition>> {
        if *subject == Place::Person(Person::Me) {
            return Ok(None);
        }
        let angles =
            [Bearing::Angle, Bearing::Elevation].map(|own| Value::To(subject.clone(), own));
        if let Some(condition) = self.sector(angles)? {
            return Ok(Some(condition));
        }
        if !self.sees("in my team") && self.eat("in|within|inside my") {
            return Ok(Some(Condition::Sees(subject.clone(), self.name("a sense")?)));
        }
        if self.eat("in sight") || self.eat("visible") {
            return Ok(Some(Condition::Sees(subject.clone(), self.usual_sense(first, true))));
        }
        let Some(mut range) = self.nearness()? else { return Ok(None) };
        self.eat("of|to|from me");
        range.value = Value::To(subject.clone(), Bearing::Distance);
        self.fuzzy(range, Dimension::Length).map(Some)
    }

    /// Reads `within 2 m` or `further than 2 m`, as a range whose value is still to be given.
    fn nearness(&mut self) -> Parse<Option<Range>> {
        let forms = [
            ("within", (true, true)),
            ("closer|nearer than", (true, false)),
            ("further|farther away? than", (false, false)),
        ];
        let Some((near, closed)) = self.choose(&forms) else { return Ok(None) };
        let end = limit(self.value(Dimension::Length)?, closed);
        let (from, to) = if near { (None, end) } else { (end, None) };
        Ok(Some(Range { value: Value::Number(0.0), from, to, wraps: false }))
    }

    /// Reads `on my left` or `above me`, as a test of the angle round or of the angle upwards.
    fn sector(&mut self, [round, upwards]: [Value; 2]) -> Parse<Option<Condition>> {
        let Some(sector) = self.choose(SECTORS) else { return Ok(None) };
        self.eat("side");
        self.eat("of? me");
        let end = |at, closed| limit(Value::Number(at), closed);
        let (from, to) = match sector {
            Sector::Left => (end(0.0, false), end(180.0, true)),
            Sector::Right => (end(-180.0, true), end(0.0, false)),
            Sector::Front => (end(-90.0, true), end(90.0, true)),
            Sector::Up => (end(0.0, false), None),
            Sector::Down => (None, end(0.0, false)),
            Sector::Back => (end(90.0, false), end(270.0, false)),
        };
        let value = if matches!(sector, Sector::Up | Sector::Down) { upwards } else { round };
        let range =
            Range { value, from, to, wraps: matches!(sector, Sector::Front | Sector::Back) };
        let mut condition = self.fuzzy(range, Dimension::Angle)?;
        // One fuzz softens only the limit ahead, or a turn to what is behind would stall.
        if let Condition::Within(range) = &mut condition
            && let Range { from: Some(from), to: Some(to), wraps: false, .. } = &mut **range
            && from.fuzz == to.fuzz
        {
            (if sector == Sector::Left { to } else { from }).fuzz = None;
        }
        Ok(Some(condition))
    }

    fn of_person(&mut self, first: usize, person: Person) -> Parse<Option<Condition>> {
        let start = self.at;
        let is = |quality| Ok(Some(Condition::Is(person, quality)));
        if let Some(condition) = self.collision(person, None)? {
            return Ok(Some(condition));
        }
        if let Some(quality) = self.choose(QUALITIES) {
            return is(quality);
        }
        if self.eat("alive") {
            return Ok(Some(not(Condition::Is(person, Quality::Beaten))));
        }
        if self.eat("playing") {
            self.eat_before("action :?", Self::starts_name);
            return is(Quality::Playing(Some(self.name("an action")?)));
        }
        if self.eat("in|on|of|from the?")
            && let Some((what, quality)) = self.choose(LABELS)
        {
            return is(quality(self.name(what)?));
        }
        self.at = start;
        if self.eat("have|has a|an|any?") {
            let none = self.eat("no");
            let mine = person == Person::Me;
            let condition = if self.eat("opponent") {
                Condition::Is(person, Quality::Engaged)
            } else if mine && self.eat("master") {
                Condition::Exists(Place::Person(Person::Master))
            } else if mine && self.eat("goal") {
                Condition::Exists(Place::Goal)
            } else if self.eat("fallen") {
                Condition::Is(person, Quality::Fallen)
            } else if self.eat("reached|entered") || self.eat("arrived at") {
                self.inside(person)?
            } else {
                self.at = start;
                return Ok(None);
            };
            return Ok(Some(if none { not(condition) } else { condition }));
        }
        if person == Person::Me
            && let Some(condition) = self.of_me(first)?
        {
            return Ok(Some(condition));
        }
        if self.eat_before("in|on|at|inside of?", Self::starts_place) || self.eat("reach|enter") {
            return self.inside(person).map(Some);
        }
        if self.eat_before("outside|off of?", Self::starts_place) {
            return self.inside(person).map(|inside| Some(not(inside)));
        }
        Ok(None)
    }

    fn of_me(&mut self, first: usize) -> Parse<Option<Condition>> {
        if self.eat("see") {
            let (sense, place) = (self.usual_sense(first, true), self.place()?);
            let sense = if self.eat("in|with my") { self.name("a sense")? } else { sense };
            return Ok(Some(Condition::Sees(place, sense)));
        }
        if self.eat("on|in|at the? edge flow") || self.eat("on|in|at the? flow|edge") {
            let named = self.eat("of") || self.starts_place(0);
            let course = if named { self.course()? } else { self.any_road(first) };
            return Ok(Some(Condition::OnEdge(course)));
        }
        let Some(mut range) = self.nearness()? else { return Ok(None) };
        self.expect("of|to|from", "I am within 2 m of spot exit")?;
        range.value = Value::To(self.place()?, Bearing::Distance);
        self.fuzzy(range, Dimension::Length).map(Some)
    }

    fn inside(&mut self, person: Person) -> Parse<Condition> {
        let first = self.at;
        let Place::Object(object) = self.place()? else {
            let span = self.since(first);
            let help = format!("write `distance to {:.40} < 1 m`", self.written(span));
            return Err(Diagnostic::error(span, "this has no inside to be in", help));
        };
        Ok(Condition::Inside(person, object))
    }
}
