//! What a rule does.

use super::parser::{Parse, Parser};
use super::report::Diagnostic;
use super::units::{Dimension, Quantity};
use crate::tree::{Action, Angle, Kind, Name, Object, Output, Person, Place, Value, Way};

/// Degrees a second, where a turn gives no speed.
const TURNING: f32 = 120.0;

const WAYS: &[(&str, Way)] = &[
    ("to? the? forward|forwards|ahead|front", Way::Forward),
    ("straight ahead|on?", Way::Forward),
    ("to? the? backward|backwards|back", Way::Backward),
    ("to? the|my? left", Way::Left),
    ("to? the|my? right", Way::Right),
];
const VERTICAL: &str = "to? up|down|upward|downward|upwards|downwards";
const UP: &str = "to? up|upward|upwards";

impl Action {
    /// Whether it has a strength that lasts while its rule holds, and is not done at a stroke.
    pub(super) fn lasts(&self) -> bool {
        matches!(
            self,
            Self::Move(..)
                | Self::Stop
                | Self::Turn(_)
                | Self::Climb(..)
                | Self::Pitch(_)
                | Self::TurnBy(..)
                | Self::Face(_)
                | Self::GoTo(..)
                | Self::ArriveBy(..)
                | Self::Follow(..)
                | Self::FollowCourse(..)
                | Self::Keep(..)
                | Self::Flee(..)
                | Self::Playback(_)
                | Self::Change(..)
        )
    }
}

impl Parser<'_> {
    /// Reads an action. One that cannot be simulated gives nothing.
    pub(super) fn output(&mut self) -> Parse<Option<Output>> {
        let first = self.at;
        let action = self.action()?;
        let word = self.at;
        let smooth = self.eat("smooth over?").then(|| self.value(Dimension::Time)).transpose()?;
        if smooth.is_some() && action.as_ref().is_some_and(|action| !action.lasts()) {
            let message = "this action is done at a stroke, so it cannot be smoothed";
            let help = "`smooth` is for moving, turning, playback speed and `change`";
            return Err(Diagnostic::error(self.since(word), message, help));
        }
        Ok(action.map(|action| Output { action, smooth, span: self.since(first), memory: 0 }))
    }

    pub(super) fn action(&mut self) -> Parse<Option<Action>> {
        let first = self.at;
        if let Some(name) = self.python()? {
            return Ok(Some(Action::Python(name)));
        }
        if let Some(enables) =
            self.choose(&[("enable dynamics", true), ("disable dynamics", false)])
        {
            return Ok(Some(Action::Dynamics(enables)));
        }
        if let Some(action) = self.vertical()? {
            self.flying.push(self.since(first));
            return Ok(Some(action));
        }
        for read in [Self::turning, Self::travel, Self::assignment, Self::dealing, Self::proxy] {
            if let Some(action) = read(self)? {
                return Ok(Some(action));
            }
        }
        let help = "start with a verb, such as `move`, `turn`, `go to`, `follow`, `play` or `set`";
        Err(self.unexpected("an action", help))
    }

    /// Reads `climb`, `move down` or `rotate to UP`, if one is next.
    fn vertical(&mut self) -> Parse<Option<Action>> {
        if let Some(up) = self.choose(&[("climb", true), ("dive", false)]) {
            return Ok(Some(Action::Climb(up, self.speed(Dimension::Speed)?)));
        }
        let turns = self.sees("rotate|turn");
        if !self.eat_before("move|go|fly|swim|rotate|turn", |own, ahead| {
            own.matches(ahead, VERTICAL).is_some()
        }) {
            return Ok(None);
        }
        let (up, span) = (self.sees(UP), self.span_of(self.at));
        self.eat(VERTICAL);
        if !turns {
            return Ok(Some(Action::Climb(up, self.speed(Dimension::Speed)?)));
        }
        let speed = self.speed(Dimension::Turning)?.unwrap_or(Value::Number(TURNING));
        let speed = Quantity::new(speed, Dimension::Turning, span);
        Ok(Some(Action::Pitch(if up { speed } else { speed.negated() }.value)))
    }

    /// Reads `as speed 2` or `at 2`, if it is next.
    pub(super) fn speed(&mut self, wanted: Dimension) -> Parse<Option<Value>> {
        let Some(speed) = self.stated_speed()? else { return Ok(None) };
        // `turn left at 90 degrees` and `turn left at angle` are rates too.
        if (speed.dimension, wanted) != (Dimension::Angle, Dimension::Turning) {
            self.want(&speed, wanted);
        }
        Ok(Some(speed.value))
    }

    fn stated_speed(&mut self) -> Parse<Option<Quantity>> {
        // In `at speed * 2`, the word is a variable or a measure.
        let keyword = |own: &mut Self, ahead: usize| {
            let sign = matches!(own.peek(ahead).word(), "-" | "+");
            let tight = own.peek(ahead).end == own.peek(ahead + 1).start;
            own.starts_value(ahead) || sign && tight || !own.is_declared(ahead - 1)
        };
        let stated = self.eat_before("as|at|with? a? speed|rate of?", keyword) || self.eat("at|as");
        let mut speed = stated.then(|| self.quantity()).transpose()?;
        speed.iter_mut().for_each(|speed| _ = self.rate(speed));
        Ok(speed)
    }

    fn turning(&mut self) -> Parse<Option<Action>> {
        if self.eat("look at") {
            return Ok(Some(Action::Look(self.place()?)));
        }
        if self.eat("face") {
            return Ok(Some(Action::Face(self.place()?)));
        }
        if !self.eat("rotate|turn") {
            return Ok(None);
        }
        if let Some(left) = self.choose(&[(WAYS[3].0, true), (WAYS[4].0, false)]) {
            let span = self.span_of(self.at);
            if self.sees("by") || self.is_number() {
                let help = "write `at 90` for degrees a second, or `turn to heading 90`";
                return Err(Diagnostic::error(span, "a turn to one side takes a speed", help));
            }
            let speed = self.speed(Dimension::Turning)?.unwrap_or(Value::Number(TURNING));
            let speed = Quantity::new(speed, Dimension::Turning, span);
            return Ok(Some(Action::Turn(if left { speed } else { speed.negated() }.value)));
        }
        let angle = if self.eat("to|towards? heading") {
            Angle::Heading(self.value(Dimension::Angle)?)
        } else if self.eat("away from") {
            Angle::Away(self.place()?)
        } else if self.eat("towards|toward|to face?") {
            Angle::Towards(self.place()?)
        } else if let Some(speed) = self.speed(Dimension::Turning)? {
            return Ok(Some(Action::Turn(speed)));
        } else {
            let help = "write `left`, `right`, `towards`, `away from` or `to heading`";
            return Err(self.unexpected("a way to turn", help));
        };
        Ok(Some(Action::TurnBy(angle, self.speed(Dimension::Turning)?)))
    }

    fn travel(&mut self) -> Parse<Option<Action>> {
        let first = self.at;
        let action = if self.eat("stop moving|walking?") || self.eat("stand still") {
            Action::Stop
        } else if self.eat("flee away? from?") || self.eat("run|move|walk|go away? from") {
            Action::Flee(self.place()?, self.speed(Dimension::Speed)?)
        } else if self.eat("keep|stay") {
            self.eat("a distance of");
            let gap = self.value(Dimension::Length)?;
            self.expect("away? from", "keep 1 m from my opponent")?;
            Action::Keep(self.place()?, gap)
        } else if self.eat("follow") {
            self.follow(first)?
        } else if self.eat("arrive at") {
            let place = self.destination()?;
            self.expect("by|on|at frame", "arrive at spot exit by frame 100")?;
            Action::ArriveBy(place, self.value(Dimension::Frame)?)
        } else if self.eat("seek") {
            self.go_to()?
        } else if self.eat("move|go|walk") {
            if !self.sees("back to")
                && let Some(way) = self.choose(WAYS)
            {
                Action::Move(way, self.speed(Dimension::Speed)?)
            } else if self.eat("back? to|towards|toward") {
                self.go_to()?
            } else if self.starts_name(0) && !self.sees("speed") {
                let help = "write `forward`, `backward`, `left`, `right`, or `to` and a place";
                return Err(self.unexpected("a way to move", help));
            } else {
                Action::Move(Way::Forward, self.speed(Dimension::Speed)?)
            }
        } else {
            return Ok(None);
        };
        Ok(Some(action))
    }

    fn go_to(&mut self) -> Parse<Action> {
        let place = self.destination()?;
        if self.eat("by|on") {
            self.expect("frame", "go to spot exit by frame 100")?;
            return Ok(Action::ArriveBy(place, self.value(Dimension::Frame)?));
        }
        Ok(Action::GoTo(place, self.speed(Dimension::Speed)?))
    }

    fn follow(&mut self, first: usize) -> Parse<Action> {
        let flow = self.eat("the? flow");
        let place = match flow && !self.eat("of") {
            true => Place::Object(self.any_road(first)),
            false => self.place()?,
        };
        if let Place::Object(course @ Object { kind: Kind::Road | Kind::Path, .. }) = place {
            let ways =
                [("backwards|backward", true), ("against its|the flow", true), ("forwards", false)];
            let against = self.choose(&ways) == Some(true);
            return Ok(Action::FollowCourse(course, against, self.speed(Dimension::Speed)?));
        }
        let mut gap = None;
        if self.eat("at a? distance of?") || !self.sees("at a? speed") && self.eat("at") {
            let found = self.quantity()?;
            if found.dimension == Dimension::Speed {
                return Ok(Action::Follow(place, None, Some(found.value)));
            }
            self.want(&found, Dimension::Length);
            gap = Some(found.value);
        }
        Ok(Action::Follow(place, gap, self.speed(Dimension::Speed)?))
    }

    /// Reads the actions that concern clips, states and other agents.
    fn dealing(&mut self) -> Parse<Option<Action>> {
        let action = if self.eat("play") {
            if !self.eat("action? :") {
                self.eat_before("the", Self::starts_name);
                self.eat_before("action", Self::starts_name);
            }
            let name = self.name("an action")?;
            self.eat("action|animation");
            let tags = self.tags()?;
            let first = self.at;
            let upper = self.eat("on|with my|the? upper body");
            if upper && crate::link::GAITS.iter().any(|gait| name.text.eq_ignore_ascii_case(gait.0))
            {
                let message = "a gait cannot play on the upper body alone";
                return Err(Diagnostic::error(self.since(first), message, "leave these words out"));
            }
            Action::Play(name, tags, upper)
        } else if self.eat("leave my|the? opponent") || self.eat("disengage") {
            Action::Disengage
        } else if self.eat("leave") {
            self.expect("the? shot", "leave the shot")?;
            Action::Leave
        } else if self.eat("drop") {
            if self.eat("all? my|the? props") {
                return Ok(Some(Action::Drop(None)));
            }
            self.eat_before("my|the", Self::starts_name);
            Action::Drop(Some(self.name("a prop")?))
        } else if self.eat("make") {
            let person = self.other()?;
            self.expect("my master", "make them my master")?;
            Action::SetMaster(Some(person))
        } else if self.eat("forget") {
            self.expect("my? master", "forget my master")?;
            Action::SetMaster(None)
        } else if self.eat("challenge|engage") {
            Action::Challenge(self.other()?)
        } else if self.eat("strike|attack|hit") {
            let (span, person) = (self.span_of(self.at - 1), self.other()?);
            self.expect("for", "strike my opponent for 20")?;
            let damage = self.value(Dimension::Any)?;
            let tags = if self.sees("with") { self.tags()? } else { Vec::new() };
            Action::Strike(person, damage, Name { text: "attack".into(), span, index: 0 }, tags)
        } else if self.eat("switch") {
            Action::Switch(self.targets()?)
        } else {
            return Ok(None);
        };
        Ok(Some(action))
    }

    /// Reads a person who is not the agent.
    pub(super) fn other(&mut self) -> Parse<Person> {
        let first = self.at;
        let person = self.person()?;
        if person == Person::Me {
            let help = "write `them`, `my master` or `my opponent`";
            return Err(Diagnostic::error(self.since(first), "this has to be another agent", help));
        }
        Ok(person)
    }

    /// Reads what follows `switch`: states, each with its weight.
    pub(super) fn targets(&mut self) -> Parse<Vec<(Name, Value)>> {
        let first = self.at;
        self.expect("to", "switch to ATTACK")?;
        let mut targets = Vec::new();
        while targets.is_empty() || self.eat(",? or to?") {
            self.eat_before("state", Self::starts_name);
            let name = self.name("a state")?;
            let weighted = self.eat("with weight|chance|probability")
                || self.is_number()
                || self.is_declared(0)
                || self.sees("(");
            targets.push((name, weighted.then(|| self.value(Dimension::Share)).transpose()?));
        }
        let (span, weights) = (self.since(first), targets.iter().flat_map(|own| &own.1).count());
        if weights != 0 && weights != targets.len() {
            let help = "give each a weight, or none for even odds";
            return Err(Diagnostic::error(span, "only some of these states have a weight", help));
        }
        if weights == 1 {
            let help = "name the other states with `or`, or use `when chance 30% a second`";
            self.faults.warn(span, "one state is always chosen, whatever its weight", help);
        }
        let even =
            |(name, weight): (Name, Option<Value>)| (name, weight.unwrap_or(Value::Number(1.0)));
        Ok(targets.into_iter().map(even).collect())
    }
}
