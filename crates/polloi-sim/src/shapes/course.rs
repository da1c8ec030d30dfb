//! Where one shape is about to be. Its keys are known, and only a free one has to be guessed at.

use glam::{Mat3, Vec2, Vec3, Vec3Swizzles};
use polloi_nav::{Footprint, Primitive, Volume};
use polloi_shot::Shape;

use super::Stance;
use crate::dynamics::Loose;

/// Seconds between the moments at which a course is known.
pub(super) const BEAT: f32 = 0.25;
/// Eight seconds, and now.
pub(super) const MOST_BEATS: usize = 33;
/// Seconds ahead that agents see the smallest shape. They see a second more for each metre of its
/// radius, which is about what it takes to walk out of its way.
const HORIZON: f32 = 3.0;
/// Slower than this, in metres a second, is standing still.
const CREEP: f32 = 0.01;
/// A free shape that is slower than this is known to all who are near it, as a keyed one is.
const AMBLE: f32 = 0.5;

pub(super) struct Course {
    /// Now and at each beat, or only now if it stays still for that long.
    pub volumes: Vec<Stance>,
    /// At the end of this step.
    pub next: Stance,
    /// The greatest plan radius of its volumes.
    pub radius: f32,
    /// Its centre's velocity, at its fastest over the next two seconds.
    pub velocity: Vec2,
    /// The speed of its rim about its centre, likewise.
    pub spin: f32,
    /// Whether it is a free shape on the move, which only those who see it keep clear of.
    pub is_wild: bool,
    /// Whether it is also light enough to bounce off one who stands, and so pushes nobody.
    pub yields: bool,
}

/// A sphere's rolling changes nothing, and is left out.
fn volume(shape: &Shape, loose: Option<&Loose>, time: f64) -> Volume {
    let volume = loose.map_or_else(|| shape.volume(time), |loose| loose.volume(shape, time));
    let sizes = Vec3::from([0, 1, 2].map(|axis| volume.axes.col(axis).length()));
    if volume.primitive == Primitive::Ball && sizes.min_element() > 0.999 * sizes.max_element() {
        return Volume { axes: Mat3::from_diagonal(sizes), ..volume };
    }
    volume
}

fn spin(from: &Volume, to: &Volume) -> f32 {
    let change = to.axes - from.axes;
    [0, 1, 2].map(|axis| change.col(axis).length()).into_iter().fold(0.0, f32::max) / BEAT
}

fn moves(from: &Volume, to: &Volume) -> bool {
    from.centre.distance(to.centre) / BEAT + spin(from, to) > CREEP
}

/// The point of a line between two points that is nearest the origin, and how far along it that is.
pub(super) fn nearest(from: Vec2, to: Vec2) -> (Vec2, f32) {
    let along = to - from;
    let part = (-from.dot(along) / along.length_squared().max(1e-12)).clamp(0.0, 1.0);
    (from + along * part, part)
}

/// Where a shape and a point come nearest between two beats, unless that is at either beat: the
/// direction away from the shape, and the gap. The gap is zero where it passes right through.
pub(super) fn passing(beats: [(&Footprint, Vec2); 2]) -> Option<(Vec2, f32)> {
    let [(was_away, was_gap), (away, gap)] = beats.map(|(footprint, at)| footprint.clearance(at));
    let (offset, part) = nearest(was_away * was_gap, away * gap);
    (gap.min(was_gap) > 0.0 && part > 0.0 && part < 1.0).then(|| {
        let away = offset.normalize_or(away.perp());
        let [before, after] = beats.map(|(footprint, at)| -footprint.extent(at, away));
        (away, before.min(after).max(0.0))
    })
}

impl Course {
    pub fn new(shape: &Shape, loose: Option<&Loose>, time: f64, step: f64) -> Self {
        let now = volume(shape, loose, time);
        let wild = loose.filter(|loose| loose.velocity.length() > AMBLE);
        let mut course = Self {
            volumes: vec![Stance::new(now.clone())],
            next: Stance::new(now.clone()),
            radius: now.plan_radius(),
            velocity: Vec2::ZERO,
            spin: 0.0,
            is_wild: wild.is_some(),
            yields: wild.is_some_and(|loose| !loose.is_heavy),
        };
        if !shape.is_keyed() && loose.is_none() {
            return course;
        }
        course.next = Stance::new(volume(shape, loose, time + step));
        for beat in 1..MOST_BEATS {
            if beat as f32 * BEAT > HORIZON + course.radius {
                break;
            }
            let from = &course.volumes[beat - 1];
            let to = volume(shape, loose, time + f64::from(beat as f32 * BEAT));
            course.radius = course.radius.max(to.plan_radius());
            if beat as f32 * BEAT <= 2.0 {
                let velocity = (to.centre - from.centre).xz() / BEAT;
                if velocity.length_squared() > course.velocity.length_squared() {
                    course.velocity = velocity;
                }
                course.spin = course.spin.max(spin(from, &to));
            }
            course.volumes.push(Stance::new(to));
        }
        if !(1..course.volumes.len()).any(|beat| course.moves_at(beat)) {
            course.volumes.truncate(1);
        }
        course
    }

    pub fn is_still(&self) -> bool {
        self.volumes.len() == 1
    }

    /// Metres of extra room that agents give it for its speed.
    pub fn berth(&self) -> f32 {
        (0.06 * self.velocity.length()).min(0.3)
    }

    /// Whether it moves between a beat and the one before.
    pub fn moves_at(&self, beat: usize) -> bool {
        moves(&self.volumes[beat - 1], &self.volumes[beat])
    }

    /// The level velocity of its part nearest a point, up to a beat. Growth is left out.
    pub fn velocity_near(&self, beat: usize, point: Vec3) -> Vec2 {
        let (from, to) = (&self.volumes[beat - 1], &self.volumes[beat]);
        let mut travel = to.centre - from.centre;
        for axis in 0..3 {
            let (direction, half) = from.axes.col(axis).normalize_and_length();
            let along = direction.dot(point - from.centre).max(-half).min(half);
            travel += (to.axes.col(axis).normalize_or(direction) - direction) * along;
        }
        travel.xz() / BEAT
    }

    /// The least and greatest X and Z of what is within `margin` of any of it.
    pub fn bounds(&self, margin: f32) -> [Vec2; 2] {
        let each = self.volumes.iter().map(|volume| volume.bounds(margin));
        each.fold([Vec2::MAX, Vec2::MIN], |all, own| [all[0].min(own[0]), all[1].max(own[1])])
    }
}
