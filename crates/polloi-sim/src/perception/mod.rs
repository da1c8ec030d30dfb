//! The set as rules see it: spots, shapes, bounds, roads, paths, walls and keyed numbers.

mod solid;
mod way;

use std::sync::{Arc, OnceLock};

use glam::{Vec3, Vec3Swizzles};
use polloi_brain::tree::Kind;
use polloi_brain::{EYES, Set, Sighting};
use polloi_nav::{Ground, RectangleIndex, Screens};
use polloi_shot::{Bound, Shape, Shot};

use solid::Solid;
use way::WayNow;

use crate::dynamics::Loose;

/// How tall a body counts as, in metres.
const STATURE: f32 = 1.75;
/// The least radius of a spot, in metres, so that one who walks to it reaches it.
const SMALLEST_SPOT: f32 = 0.3;
/// How near one comes, in metres, to be at a shape that agents keep clear of.
const ARM: f32 = 0.75;

/// A shot's set at the time of one step.
pub struct Perception<'a> {
    shot: &'a Shot,
    ground: Arc<Ground>,
    spots: Vec<SpotNow>,
    shapes: Vec<Solid>,
    bounds: Vec<Solid>,
    roads: Vec<WayNow>,
    paths: Vec<WayNow>,
    attributes: Vec<f32>,
    /// These two are made when a rule first asks what is hidden.
    screens: OnceLock<Screens>,
    near_shapes: OnceLock<RectangleIndex>,
}

#[derive(Clone, Copy)]
struct SpotNow {
    at: Vec3,
    velocity: Vec3,
    radius: f32,
    /// Its centre and its velocity, where it is not dropped to the ground.
    aloft: [Vec3; 2],
    /// Whether it has no ground under it, and so belongs to no storey.
    floats: bool,
}

/// The time of a step, and its length. Velocities are over the step before it.
#[derive(Clone, Copy)]
struct Moment {
    time: f64,
    step: f64,
}

impl<'a> Perception<'a> {
    /// The set at the first frame.
    pub fn new(shot: &'a Shot, ground: Arc<Ground>) -> Self {
        let now = Moment { time: 0.0, step: shot.timing.step };
        Self {
            spots: shot.spots.iter().map(|spot| SpotNow::new(spot, &ground, now)).collect(),
            shapes: shot.shapes.iter().map(|own| shape(own, now)).collect(),
            bounds: shot.bounds.iter().map(|own| bound(own, now)).collect(),
            roads: shot.roads.iter().map(|road| WayNow::new(road, Some(&ground), now)).collect(),
            paths: shot.paths.iter().map(|path| WayNow::new(path, None, now)).collect(),
            attributes: shot.attributes.iter().map(|own| own.value.at(0.0) as f32).collect(),
            screens: OnceLock::new(),
            near_shapes: OnceLock::new(),
            shot,
            ground,
        }
    }

    /// The same, reading another shot.
    pub fn on<'b>(self, shot: &'b Shot) -> Perception<'b> {
        Perception { shot, ..self }
    }

    /// Puts what is keyed as it is at a time, in seconds from the first frame.
    pub fn move_to(&mut self, time: f64) {
        let (shot, ground) = (self.shot, &*self.ground);
        let now = Moment { time, step: shot.timing.step };
        for (own, spot) in self.spots.iter_mut().zip(&shot.spots) {
            if spot.at.varies() || spot.radius.varies() {
                *own = SpotNow::new(spot, ground, now);
            }
        }
        for (own, keyed) in self.shapes.iter_mut().zip(&shot.shapes).filter(|own| own.1.is_keyed())
        {
            *own = shape(keyed, now);
            self.near_shapes.take();
        }
        for (own, keyed) in self.bounds.iter_mut().zip(&shot.bounds).filter(|own| own.1.is_keyed())
        {
            *own = bound(keyed, now);
        }
        for (own, road) in self.roads.iter_mut().zip(&shot.roads) {
            own.move_to(road, Some(ground), now);
        }
        for (own, path) in self.paths.iter_mut().zip(&shot.paths) {
            own.move_to(path, None, now);
        }
        for (own, attribute) in self.attributes.iter_mut().zip(&shot.attributes) {
            *own = attribute.value.at(time) as f32;
        }
    }

    /// Puts the shapes that physics moves where it has them at a time.
    pub(crate) fn follow(&mut self, loose: &[Loose], time: f64) {
        for own in loose {
            let shape = &self.shot.shapes[own.shape];
            let arm = if shape.avoid { ARM } else { 0.0 };
            self.shapes[own.shape] = Solid::new(&own.volume(shape, time), own.velocity, arm);
            self.near_shapes.take();
        }
    }
}

fn shape(shape: &Shape, now: Moment) -> Solid {
    let velocity = now.velocity(|time| shape.at.at(time).as_vec3());
    Solid::new(&shape.volume(now.time), velocity, if shape.avoid { ARM } else { 0.0 })
}

fn bound(bound: &Bound, now: Moment) -> Solid {
    let velocity = now.velocity(|time| bound.transform.at.at(time).as_vec3());
    Solid::new(&bound.volume(now.time), velocity, 0.0)
}

impl Moment {
    fn velocity(self, place: impl Fn(f64) -> Vec3) -> Vec3 {
        (place(self.time) - place(self.time - self.step)) / self.step as f32
    }
}

impl SpotNow {
    fn new(spot: &polloi_shot::Spot, ground: &Ground, now: Moment) -> Self {
        let place = |time: f64| {
            let at = spot.at.at(time).as_vec3();
            at.with_y(ground.nearest(at).unwrap_or(at.y))
        };
        let (at, radius) = (place(now.time), (spot.radius.at(now.time) as f32).max(SMALLEST_SPOT));
        let put = |time: f64| spot.at.at(time).as_vec3();
        let aloft = [put(now.time), now.velocity(put)];
        Self {
            at,
            aloft,
            velocity: now.velocity(place),
            radius,
            floats: ground.nearest(at).is_none(),
        }
    }

    #[inline]
    fn sight(&self, ground: &Ground, from: Vec3) -> Sighting {
        let Self { at, velocity, radius, floats, .. } = *self;
        let distance = at.xz().distance(from.xz());
        let inside = distance <= radius && (floats || ground.shares_storey(at, from));
        Sighting { at, distance, radius, velocity, inside, ..Sighting::default() }
    }
}

impl Set for Perception<'_> {
    #[inline]
    fn sight(&self, kind: Kind, index: usize, from: Vec3) -> Sighting {
        match kind {
            Kind::Spot => self.spots[index].sight(&self.ground, from),
            Kind::Shape => self.shapes[index].sight(from),
            Kind::Bound => self.bounds[index].sight(from),
            Kind::Road => self.roads[index].sight_road(&self.ground, from),
            Kind::Path => self.paths[index].sight_path(from),
        }
    }

    fn sight_aloft(&self, kind: Kind, index: usize, from: Vec3) -> Sighting {
        match kind {
            Kind::Spot => {
                let SpotNow { aloft: [at, velocity], radius, .. } = self.spots[index];
                let distance = at.distance(from);
                Sighting {
                    at,
                    distance,
                    radius,
                    velocity,
                    inside: distance <= radius,
                    ..Sighting::default()
                }
            }
            Kind::Shape => self.shapes[index].sight_aloft(from),
            Kind::Bound => self.bounds[index].sight_aloft(from),
            Kind::Road => self.roads[index].sight_aloft(from),
            Kind::Path => self.paths[index].sight_aloft(from),
        }
    }

    fn nearest(&self, kind: Kind, among: &[u32], from: Vec3) -> Option<usize> {
        if let [only] = among {
            return Some(*only as usize);
        }
        let mut best = (f32::INFINITY, None);
        for index in among.iter().map(|&index| index as usize) {
            let remoteness = match kind {
                Kind::Spot => {
                    let SpotNow { at, floats, .. } = self.spots[index];
                    at.distance_squared(if floats { from.with_y(at.y) } else { from })
                }
                Kind::Shape => self.shapes[index].remoteness(from, best.0),
                Kind::Bound => self.bounds[index].remoteness(from, best.0),
                Kind::Road | Kind::Path => way::remoteness(&self.sight(kind, index, from), from),
            };
            if remoteness < best.0 {
                best = (remoteness, Some(index));
            }
        }
        best.1
    }

    fn is_hidden(&self, from: Vec3, to: Vec3) -> bool {
        let (from, to) = (from + Vec3::Y * EYES, to + Vec3::Y * EYES);
        let near_shapes = self.near_shapes.get_or_init(|| {
            RectangleIndex::new(self.shapes.iter().map(|shape| shape.rectangle).collect())
        });
        let hides = |at: usize| self.shot.shapes[at].avoid && self.shapes[at].meets(from, to);
        self.screens.get_or_init(|| Screens::new(&self.ground)).hide(from, to)
            || near_shapes.along(from.xz(), to.xz()).any(hides)
    }

    fn attribute(&self, index: usize) -> f32 {
        self.attributes[index]
    }
}
