//! Where people and things are, for a batch.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::batch::{LANES, Pairs, View};
use crate::tree::{Kind, Name, Object, Person, Place, Which};
use crate::{Body, Goal, Sighting};

/// The draw of a random thing that is not kept, above those that linking numbers.
const ANY_THING: u32 = 1 << 30;

/// A place, as one agent sees it.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    pub at: Vec3,
    pub distance: f32,
    /// Within this of `at` it is reached.
    pub radius: f32,
    pub velocity: Vec3,
    /// The way that it faces or runs, or zero.
    pub ahead: Vec2,
    pub spot: Option<u32>,
}

impl Mark {
    #[inline(always)]
    fn point(at: Vec3, own: &Body) -> Self {
        let distance = own.length(at - own.position);
        Self { at, distance, radius: 0.0, velocity: Vec3::ZERO, ahead: Vec2::ZERO, spot: None }
    }

    pub fn of(kind: Kind, index: usize, sighting: &Sighting) -> Self {
        let Sighting { at, distance, radius, velocity, along, .. } = *sighting;
        let spot = (kind == Kind::Spot).then_some(index as u32);
        Self { at, distance, radius, velocity, ahead: along, spot }
    }

    #[inline(always)]
    pub fn offset(&self, own: &Body) -> Vec2 {
        (self.at - own.position).xz()
    }

    /// The unit way to it, or straight ahead for one who is on it.
    #[inline(always)]
    pub fn direction(&self, own: &Body) -> Vec2 {
        self.offset(own).normalize_or(own.ahead)
    }

    /// The level and the upward part of the unit way to it. For one who walks it is level.
    #[inline(always)]
    pub fn slope(&self, own: &Body) -> Vec2 {
        if !own.flies {
            return Vec2::X;
        }
        Vec2::new(self.offset(own).length(), self.at.y - own.position.y).normalize_or(Vec2::X)
    }

    /// How fast the distance to it shrinks.
    #[inline(always)]
    pub fn closing(&self, own: &Body) -> f32 {
        let relative = own.velocity - self.velocity;
        self.slope(own).dot(Vec2::new(relative.xz().dot(self.direction(own)), relative.y))
    }
}

impl View<'_> {
    /// Calls `each` with the lane, the agent and the place, for those for whom it exists.
    #[inline(always)]
    pub fn each_mark(
        &self,
        place: &Place,
        pairs: &Pairs,
        mut each: impl FnMut(usize, &Body, Mark),
    ) {
        if matches!(place, Place::EnemyFront) {
            for lane in pairs.lanes() {
                let own = self.body(pairs, lane);
                if let Some(at) = self.nearby.enemy_front(own) {
                    each(lane, own, Mark::point(at, own));
                }
            }
            return;
        }
        let Place::Person(person) = place else {
            return self.each_far_mark(place, pairs, &mut each);
        };
        for lane in pairs.lanes() {
            if let Some((_, other)) = self.who(*person, pairs, lane) {
                let own = self.body(pairs, lane);
                let (velocity, ahead) = (other.velocity, other.ahead);
                let radius = own.radius + other.radius + 0.3;
                each(
                    lane,
                    own,
                    Mark { velocity, ahead, radius, ..Mark::point(other.position, own) },
                );
            }
        }
    }

    fn each_far_mark(
        &self,
        place: &Place,
        pairs: &Pairs,
        each: &mut dyn FnMut(usize, &Body, Mark),
    ) {
        let mut parts = [[0.0; LANES]; 3];
        match place {
            Place::Object(object) => {
                return self.each_sighting(
                    object,
                    Person::Me,
                    pairs,
                    &mut |lane, index, sighting| {
                        each(lane, self.body(pairs, lane), Mark::of(object.kind, index, sighting));
                    },
                );
            }
            Place::Point(values) => parts = values.each_ref().map(|part| self.value(part, pairs)),
            _ => {}
        }
        for lane in pairs.lanes() {
            let (own, cast) = (self.body(pairs, lane), &self.casts[pairs.own[lane] as usize]);
            let at = match (place, cast.goal) {
                (Place::Goal, Goal::Spot(spot)) => {
                    let sighting = own.sight(self.moment.set, Kind::Spot, spot as usize);
                    each(lane, own, Mark::of(Kind::Spot, spot as usize, &sighting));
                    None
                }
                (Place::Goal, Goal::Point(at)) => Some(at),
                (Place::Start, _) => Some(cast.start),
                (Place::Point(_), _) => {
                    Some(self.program.space.point(parts.each_ref().map(|part| part[lane])))
                }
                _ => None,
            };
            // Further out than this, a position does not fit a sample.
            if let Some(at) = at.filter(|at| at.abs().cmplt(Vec3::splat(1e5)).all()) {
                each(lane, own, Mark::point(at, own));
            }
        }
    }

    /// Calls `each` with the lane, the thing's index and how a person sees it.
    pub fn each_sighting(
        &self,
        object: &Object,
        person: Person,
        pairs: &Pairs,
        each: &mut dyn FnMut(usize, usize, &Sighting),
    ) {
        let (kind, set) = (object.kind, self.moment.set);
        let numbers = match &object.which {
            Which::Numbered(number) => self.value(number, pairs),
            _ => [0.0; LANES],
        };
        for lane in pairs.lanes() {
            let Some((_, body)) = self.who(person, pairs, lane) else { continue };
            let index = match &object.which {
                Which::Named(name) => Some(name.index),
                Which::Numbered(_) => self.program.objects[kind as usize].numbered(numbers[lane]),
                Which::Nearest(tag) => match self.group(kind, tag) {
                    &[only] => Some(only as usize),
                    among => body.nearest(set, kind, among),
                },
                Which::Random(tag) => {
                    let (among, part) = (
                        self.group(kind, tag),
                        self.random(pairs.own[lane], ANY_THING, self.moment.clock),
                    );
                    among.get((part * among.len() as f32) as usize).map(|&index| index as usize)
                }
            };
            if let Some(index) = index {
                each(lane, index, &body.sight(set, kind, index));
            }
        }
    }

    /// The things of a kind that have a tag, or all of them.
    pub fn group(&self, kind: Kind, tag: &Option<Name>) -> &[u32] {
        &self.program.objects[kind as usize].groups[tag.as_ref().map_or(0, |tag| tag.index)]
    }
}
