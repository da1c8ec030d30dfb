//! One agent on its way: going straight while it can, and otherwise along a route.

use std::cell::LazyCell;

use bytemuck::{Pod, Zeroable};
use glam::{IVec3, Vec2, Vec3, Vec3Swizzles};
use polloi_nav::{Bearing, Following, Milestone, Place};
use polloi_shot::{Shot, Side};
use polloi_steer::{CORE, Walker};

use super::atlas::{Atlas, Taste};
use super::backing::Backing;
use crate::navigation::{Journey, Lead};
use crate::simulation::metres;

/// Metres that an agent may stray from its line, or its target move, before it looks again.
const LEASH: f32 = 0.2;
/// One whose aim is far off may stray up to so many metres, while it keeps this share of its speed.
const FAR_ASTRAY: f32 = 1.0;
const HINDERED: f32 = 0.7;
/// A route still serves a target that has moved by a metre, or by this share of what remains of it.
const DRIFT: f32 = 0.15;
/// An agent looks so many metres along its route, besides its radius and half a second's walk.
const LOOK: f32 = 0.3;
/// Nearer to its target than this, in metres, nobody minds sides or regions.
const CLOSE: f32 = 1.5;

/// What a follower is doing.
pub(super) mod leg {
    /// It is going nowhere, or something else leads it.
    pub const NONE: u8 = 0;
    pub const STRAIGHT: u8 = 1;
    /// It is on a route of its own to its target.
    pub const ROUTED: u8 = 2;
    /// It is on a route of its own to its drawn route.
    pub const JOINING: u8 = 3;
    pub const DRAWN: u8 = 4;
    /// It never finds its way.
    pub const UNGUIDED: u8 = 5;
}

/// What an agent remembers of its way.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Follower {
    pub bearing: Bearing,
    /// Where its target was when it chose its way.
    pub target: IVec3,
    /// Its own route, among everybody's milestones.
    pub first: u32,
    pub count: u32,
    /// What is left of its drawn route, in metres: infinite until it joins, and negative if none.
    pub drawn: f32,
    /// How far to the side of its route it keeps, to leave room for others.
    pub berth: f32,
    pub backing: Backing,
    pub leg: u8,
    /// Whether its own route gets to where it was asked to.
    pub reaches: u8,
    /// Whether the map has changed in a way that may bear on it.
    pub is_stale: u8,
    /// The side of its route that it would spread to: 1, -1, or 0 for neither.
    pub side: i8,
}

/// One agent in one step.
#[derive(Clone, Copy)]
pub(super) struct Walk<'a> {
    pub atlas: &'a Atlas,
    pub shot: &'a Shot,
    pub agent: usize,
    pub at: Vec3,
    pub speed: f32,
    pub journey: Journey,
}

/// A route that an agent needs.
#[derive(Clone, Copy)]
pub(super) struct Need {
    pub ends: [Place; 2],
    /// [`leg::ROUTED`] or [`leg::JOINING`].
    pub leg: u8,
    /// Whether the second end is where it wants to be, and not only the nearest floor to that.
    pub is_on_floor: bool,
}

impl<'a> Walk<'a> {
    pub fn taste(&self) -> Taste<'a> {
        self.atlas.taste(self.shot, self.agent)
    }

    pub fn curve(&self) -> &'a [Milestone] {
        &self.atlas.curves[self.shot.agents[self.agent].placement as usize]
    }

    /// Steering lets a body this near to a wall, so lines are tried at that.
    fn squeezed(&self) -> f32 {
        (CORE - 0.005) * self.shot.agents[self.agent].radius
    }

    fn following(&self, path: &'a [Milestone], berth: f32, is_drawn: bool) -> Following<'a> {
        let taste = self.taste();
        Following {
            map: self.atlas.corridors(),
            path,
            radius: self.squeezed(),
            clearance: 0.5 * taste.liked.clearance,
            look: taste.radius + LOOK + 0.5 * self.speed.max(1.0),
            berth,
            shortcut: (is_drawn || !taste.is_plain()).then_some(taste.liked.shortcut),
            costs: taste.costs,
        }
    }

    /// Whether the straight line is the route that it would plan.
    fn likes_line(&self, [from, to]: [Place; 2]) -> bool {
        let (map, taste) = (self.atlas.corridors(), self.taste());
        (taste.is_plain() || from.at.distance(to.at) < CLOSE)
            && map.is_clear(from, to, taste.keep())
    }

    /// Whether a straight line costs no more than any way could.
    pub fn is_cheapest(&self, ends: [Place; 2]) -> bool {
        let (map, taste) = (self.atlas.corridors(), self.taste());
        let is_cheap = |costs: polloi_nav::Costs| {
            let [from, to] = ends.map(|end| map.floor().point(end));
            costs.along(from, to) <= 1.001 * costs.least() * ends[0].at.distance(ends[1].at)
        };
        taste.liked.side == Side::Any
            && taste.costs.is_some_and(is_cheap)
            && map.is_clear(ends[0], ends[1], taste.keep())
    }
}

impl Follower {
    pub fn path<'a>(&self, milestones: &'a [Milestone]) -> &'a [Milestone] {
        &milestones[self.first as usize..][..self.count as usize]
    }

    /// Metres from a point to the end of its route.
    #[inline]
    pub fn remaining(&self, at: Vec2) -> f32 {
        self.bearing.aim.distance(at) + self.bearing.beyond
    }

    #[inline]
    pub fn lead(&self, at: Vec2) -> Option<Lead> {
        if let Some(direction) = self.backing.direction().filter(|_| self.leg != leg::NONE) {
            return Some(Lead { direction, straight: CLOSE, remaining: self.remaining(at) });
        }
        (leg::ROUTED..=leg::DRAWN).contains(&self.leg).then(|| {
            let offset = self.bearing.aim - at;
            let straight = offset.length();
            let joined = if self.leg == leg::JOINING { self.drawn } else { 0.0 };
            Lead {
                direction: offset * (1.0 / straight.max(1e-6)),
                straight,
                remaining: straight + self.bearing.beyond + joined,
            }
        })
    }

    /// Whether it can carry on with nothing to think about, as it can in most steps. Its walker is
    /// given when it is its turn for the checks that nobody makes in every step.
    #[inline]
    pub fn is_content(&self, at: Vec2, journey: &Journey, due: Option<&Walker>) -> bool {
        let (bearing, is_due) = (&self.bearing, due.is_some());
        let has_strayed = |walker: &Walker| {
            let strayed = bearing.strayed(at);
            strayed > LEASH
                && (strayed > (LEASH + 0.1 * at.distance(bearing.aim)).min(FAR_ASTRAY)
                    || walker.velocity.dot(walker.direction) < HINDERED * walker.speed)
        };
        self.leg != leg::NONE
            && (self.leg >= leg::JOINING) == (journey.is_own && self.drawn >= 0.0)
            && at.distance_squared(bearing.aim) >= bearing.within * bearing.within
            && !due.is_some_and(|walker| self.is_stale != 0 || has_strayed(walker))
            && (self.leg >= leg::JOINING || journey.target.at == self.target || {
                self.moved(journey) < if is_due { LEASH } else { self.tolerance(at) }
            })
    }

    fn moved(&self, journey: &Journey) -> f32 {
        metres(journey.target.at).distance(metres(self.target))
    }

    fn tolerance(&self, at: Vec2) -> f32 {
        (DRIFT * self.remaining(at)).max(1.0)
    }

    /// Chooses what to head for, unless it needs a new route for that.
    pub fn think(&mut self, walk: &Walk, milestones: &[Milestone]) -> Option<Need> {
        let place = LazyCell::new(|| walk.atlas.place(walk.at).unwrap_or_default());
        let here = &|| *place;
        let is_stale = std::mem::take(&mut self.is_stale) != 0;
        if walk.journey.is_own && self.drawn >= 0.0 {
            let carries_on = self.leg == leg::JOINING
                && !is_stale
                && self.advance(walk, here, self.path(milestones))
                && self.bearing.attraction + 1.0 < self.count as f32;
            if carries_on {
                return None;
            }
            let need = self.take_curve(walk, here);
            if self.drawn >= 0.0 {
                return need;
            }
        }
        let moved = self.moved(&walk.journey);
        let is_new = is_stale
            || !matches!(self.leg, leg::STRAIGHT | leg::ROUTED)
            || moved >= self.tolerance(walk.at.xz());
        let mut ends_in_sight = self.leg == leg::STRAIGHT;
        let keeps = !is_new && !ends_in_sight && self.advance(walk, here, self.path(milestones));
        if keeps {
            ends_in_sight = self.reaches != 0 && self.bearing.attraction + 1.0 >= self.count as f32;
            if !ends_in_sight && moved < LEASH {
                return None;
            }
        }
        let (goal, is_on_floor) = walk.atlas.goal(&walk.journey.target, walk.at)?;
        let sees = || match ends_in_sight && !is_new {
            true => walk.atlas.corridors().is_clear(here(), goal, walk.squeezed()),
            false => walk.likes_line([here(), goal]),
        };
        if is_on_floor && sees() {
            let (from, aim) = (walk.at.xz(), metres(walk.journey.target.at).xz());
            self.bearing = Bearing { from, aim, ..Bearing::default() };
            (self.leg, self.target, self.count) = (leg::STRAIGHT, walk.journey.target.at, 0);
            (self.berth, self.side) = (0.0, 0);
            return None;
        }
        let is_served = keeps && !(ends_in_sight && moved >= LEASH);
        (!is_served).then_some(Need { ends: [here(), goal], leg: leg::ROUTED, is_on_floor })
    }

    /// Chooses the next point of a route. False if it has lost sight of it.
    fn advance(&mut self, walk: &Walk, here: &dyn Fn() -> Place, path: &[Milestone]) -> bool {
        let following = walk.following(path, self.berth, self.leg == leg::DRAWN);
        let Some(bearing) = following.advance(walk.at.xz(), here, &self.bearing) else {
            return false;
        };
        let bend = &path[(bearing.attraction.ceil() as usize).min(path.len() - 1)];
        let level = &path[bearing.reference.round() as usize];
        let side = bend.open_side().unwrap_or_else(|| {
            let own = if level.aside(walk.at.xz()) == 0.0 { bend } else { level };
            let aside = own.aside(walk.at.xz());
            if aside == 0.0 { 0.0 } else { aside.signum() }
        });
        (self.bearing, self.side) = (bearing, side as i8);
        true
    }

    /// Sets off on a route that has been planned for it. `first` is left for the caller.
    pub fn take_route(&mut self, walk: &Walk, need: &Need, path: &[Milestone], reaches: bool) {
        (self.leg, self.target, self.count) = (need.leg, walk.journey.target.at, path.len() as u32);
        (self.reaches, self.is_stale) = (u8::from(reaches && need.is_on_floor), 0);
        self.bearing = Bearing::at(0.0);
        if need.leg == leg::JOINING && !reaches {
            (self.drawn, self.leg) = (-1.0, leg::NONE);
        } else if !self.advance(walk, &|| need.ends[0], path) {
            // One who is wedged where it does not fit makes for the route all the same.
            let next = path[1.min(path.len() - 1)];
            let (from, aim, beyond) = (walk.at.xz(), next.at, next.remaining);
            let (attraction, within) = (1.0_f32.min(path.len() as f32 - 1.0), from.distance(aim));
            let within = (within - LEASH).max(0.0);
            self.bearing = Bearing { reference: 0.0, attraction, from, aim, beyond, within };
        }
        if self.leg == leg::JOINING {
            let halfway = 0.5 * self.bearing.aim.distance(walk.at.xz());
            self.bearing.within = self.bearing.within.max(halfway);
        }
    }

    /// Goes on along its drawn route, or asks for the way to it. At its end it has none left.
    fn take_curve(&mut self, walk: &Walk, here: &dyn Fn() -> Place) -> Option<Need> {
        let curve = walk.curve();
        let following = walk.following(curve, 0.0, true);
        if curve.len() < 2 {
            (self.drawn, self.leg) = (-1.0, leg::NONE);
            return None;
        }
        if self.drawn == f32::INFINITY {
            self.drawn = curve[following.entrance(walk.at)].remaining;
        }
        let before = *self;
        if self.leg != leg::DRAWN {
            let passed = curve.partition_point(|own| own.remaining >= self.drawn);
            (self.leg, self.bearing) = (leg::DRAWN, Bearing::at(passed.max(1) as f32 - 1.0));
        }
        let onwards = following.onwards(self.bearing.reference, following.look).ceil();
        if !self.advance(walk, here, curve) {
            *self = before;
            let ends = [here(), curve[onwards as usize].place()];
            self.drawn = curve[onwards as usize].remaining;
            return Some(Need { ends, leg: leg::JOINING, is_on_floor: true });
        }
        (self.drawn, self.count) = (curve[self.bearing.reference as usize].remaining, 0);
        self.bearing.beyond +=
            curve[curve.len() - 1].at.distance(metres(walk.journey.target.at).xz());
        if self.bearing.attraction == following.end() {
            self.bearing.within = following.look + self.berth.abs();
            if self.bearing.aim.distance(walk.at.xz()) < self.bearing.within {
                (self.drawn, self.leg) = (-1.0, leg::NONE);
            }
        }
        None
    }
}
