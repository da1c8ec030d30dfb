//! Visits every part of a brain, each after the parts within it.

use crate::tree::{
    Action, Angle, Brain, Cause, Condition, Object, Output, Place, Range, Rule, Search, Value,
    Which,
};

/// A part of a brain.
#[expect(missing_docs, reason = "the types say it all")]
pub enum Node<'a> {
    Condition(&'a mut Condition),
    Value(&'a mut Value),
    Place(&'a mut Place),
    Object(&'a mut Object),
    Search(&'a mut Search),
    Output(&'a mut Output),
}

type Visit<'a> = &'a mut dyn FnMut(Node);

impl Brain {
    /// Visits its declarations, its rules and its states.
    pub fn walk(&mut self, visit: Visit) {
        let starts = self.variables.iter_mut().flat_map(|variable| &mut variable.start);
        let sizes = self.senses.iter_mut().flat_map(|sense| [&mut sense.range, &mut sense.spread]);
        starts.chain(sizes).for_each(|value| value.walk(visit));
        self.rules.iter_mut().for_each(|rule| rule.walk(visit));
        for state in &mut self.states {
            state.entry.iter_mut().for_each(|output| output.walk(visit));
            state.rules.iter_mut().for_each(|rule| rule.walk(visit));
        }
    }
}

impl Rule {
    /// Visits its condition and its actions.
    pub fn walk(&mut self, visit: Visit) {
        self.when.walk(visit);
        self.then.iter_mut().for_each(|output| output.walk(visit));
    }
}

impl Condition {
    /// Visits its parts, and itself.
    pub fn walk(&mut self, visit: Visit) {
        match self {
            Self::Always | Self::Never | Self::Is(..) => {}
            Self::All(parts) | Self::Any(parts) => parts.iter_mut().for_each(|own| own.walk(visit)),
            Self::Not(part) => part.walk(visit),
            Self::Within(range) => {
                let Range { value, from, to, .. } = &mut **range;
                value.walk(visit);
                for limit in from.iter_mut().chain(to) {
                    limit.at.walk(visit);
                    walk_optional(&mut limit.fuzz, visit);
                }
            }
            Self::Someone(search) => search.walk(visit),
            Self::Exists(place) | Self::Sees(place, _) => place.walk(visit),
            Self::Inside(_, object) | Self::OnEdge(object) => object.walk(visit),
            Self::Chance { chance: value, .. } | Self::Every(value) => value.walk(visit),
        }
        visit(Node::Condition(self));
    }
}

impl Value {
    /// Visits its parts, and itself.
    pub fn walk(&mut self, visit: Visit) {
        match self {
            Self::To(place, _) => place.walk(visit),
            Self::Along(object, _) => object.walk(visit),
            Self::Count(search) => search.walk(visit),
            Self::Impact(impact) => {
                Place::Person(impact.person).walk(visit);
                match &mut impact.cause {
                    Cause::Shape(object) => object.walk(visit),
                    Cause::Person(person) => Place::Person(*person).walk(visit),
                    Cause::Anything | Cause::Anybody => {}
                }
            }
            Self::Unary(_, part) => part.walk(visit),
            Self::Random(parts, _) | Self::Binary(_, parts) => {
                parts.iter_mut().for_each(|part| part.walk(visit))
            }
            Self::Number(_)
            | Self::Metres(_)
            | Self::Frames(_)
            | Self::Variable(..)
            | Self::Timer(_)
            | Self::Attribute(_)
            | Self::Python(_)
            | Self::Of(..)
            | Self::Frame
            | Self::Time
            | Self::Total(_)
            | Self::Left(_) => {}
        }
        visit(Node::Value(self));
    }
}

fn walk_optional(value: &mut Option<Value>, visit: Visit) {
    value.iter_mut().for_each(|value| value.walk(visit));
}

impl Search {
    fn walk(&mut self, visit: Visit) {
        self.with.walk(visit);
        visit(Node::Search(self));
    }
}

impl Object {
    fn walk(&mut self, visit: Visit) {
        if let Which::Numbered(number) = &mut self.which {
            number.walk(visit);
        }
        visit(Node::Object(self));
    }
}

impl Place {
    fn walk(&mut self, visit: Visit) {
        match self {
            Self::Object(object) => object.walk(visit),
            Self::Point(parts) => parts.iter_mut().for_each(|part| part.walk(visit)),
            Self::Person(_) | Self::Goal | Self::Start | Self::EnemyFront => {}
        }
        visit(Node::Place(self));
    }
}

impl Output {
    /// Visits its parts, and itself.
    pub fn walk(&mut self, visit: Visit) {
        match &mut self.action {
            Action::Move(_, speed) | Action::Climb(_, speed) => walk_optional(speed, visit),
            Action::Turn(value)
            | Action::Pitch(value)
            | Action::Playback(value)
            | Action::Set(_, value)
            | Action::Change(_, value)
            | Action::Add(_, value)
            | Action::SetHeading(value)
            | Action::Strike(_, value, ..) => value.walk(visit),
            Action::TurnBy(angle, speed) => {
                match angle {
                    Angle::Towards(place) | Angle::Away(place) => place.walk(visit),
                    Angle::Heading(heading) => heading.walk(visit),
                }
                walk_optional(speed, visit);
            }
            Action::Face(place) | Action::Look(place) | Action::SetPosition(place) => {
                place.walk(visit)
            }
            Action::GoTo(place, speed) | Action::Flee(place, speed) => {
                place.walk(visit);
                walk_optional(speed, visit);
            }
            Action::ArriveBy(place, value)
            | Action::Keep(place, value)
            | Action::Claim(_, place, value) => {
                place.walk(visit);
                value.walk(visit);
            }
            Action::Follow(place, gap, speed) => {
                place.walk(visit);
                walk_optional(gap, visit);
                walk_optional(speed, visit);
            }
            Action::FollowCourse(object, _, speed) => {
                object.walk(visit);
                walk_optional(speed, visit);
            }
            Action::Switch(states) => states.iter_mut().for_each(|(_, weight)| weight.walk(visit)),
            Action::Stop
            | Action::Python(_)
            | Action::Play(..)
            | Action::StartTimer(_)
            | Action::Drop(_)
            | Action::Leave
            | Action::Dynamics(_)
            | Action::SetMaster(_)
            | Action::Challenge(_)
            | Action::Disengage => {}
        }
        walk_optional(&mut self.smooth, visit);
        visit(Node::Output(self));
    }
}
