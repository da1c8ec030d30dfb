//! A road or a path, from where an agent stands.

use glam::{Vec2, Vec3, Vec3Swizzles};
use polloi_brain::Sighting;
use polloi_nav::{Ground, Line, Probe, Station};
use polloi_shot::{Profile, Way};

use super::{Moment, STATURE};

/// How far before its start or past its end one is still on a way, in metres: enough for rounding.
const DOORSTEP: f32 = 0.01;

/// A road or a path at one step.
pub(super) struct WayNow {
    middle: Line,
    /// Its middle a step before and the steps in a second, if it has moved since.
    before: Option<(Line, f32)>,
    profile: Profile,
}

impl WayNow {
    pub fn new(way: &Way, ground: Option<&Ground>, now: Moment) -> Self {
        let earlier = now.time - now.step;
        let moved = way.moves() && way.points(earlier) != way.points(now.time);
        Self {
            middle: way.middle(now.time, ground),
            before: moved.then(|| (way.middle(earlier, ground), now.step.recip() as f32)),
            profile: way.profile(now.time),
        }
    }

    pub fn move_to(&mut self, way: &Way, ground: Option<&Ground>, now: Moment) {
        if way.moves() {
            *self = Self::new(way, ground, now);
        } else if way.is_keyed() {
            self.profile = way.profile(now.time);
        }
    }

    /// The nearest part from above, unless that is on another storey and some part is on this one.
    #[inline]
    pub fn sight_road(&self, ground: &Ground, from: Vec3) -> Sighting {
        let nearest = self.middle.nearest(Probe { at: from, height: 0.0, weight: 0.0 });
        if ground.shares_storey(nearest.at, from) {
            return self.sighting(nearest, from, 0.0);
        }
        let headroom = ground.limits().headroom;
        let at = from - Vec3::Y * (0.5 * headroom);
        let level = self.middle.nearest(Probe { at, height: headroom, weight: 100.0 });
        if (level.at.y - from.y).abs() < headroom {
            self.sighting(level, from, 0.0)
        } else {
            self.sighting(nearest, from, f32::INFINITY)
        }
    }

    /// The part nearest the line from the feet to the head.
    #[inline]
    pub fn sight_path(&self, from: Vec3) -> Sighting {
        let body = Probe { at: from, height: STATURE, weight: 1.0 };
        let nearest = self.middle.nearest(body);
        self.sighting(nearest, from, nearest.at.y - body.level_with(nearest.at.y).y)
    }

    /// The part nearest the middle of one who flies.
    pub fn sight_aloft(&self, from: Vec3) -> Sighting {
        let nearest = self.middle.nearest(Probe { at: from, height: 0.0, weight: 1.0 });
        let seen = self.sighting(nearest, from, nearest.at.y - from.y);
        let outside = nearest.at.distance(from) - seen.radius;
        Sighting { distance: seen.distance.max(outside), ..seen }
    }

    /// `gap` is how far the station is above or below the body.
    #[inline]
    fn sighting(&self, station: Station, from: Vec3, gap: f32) -> Sighting {
        let Station { at, tangent, share, beyond } = station;
        let (along, away) = (tangent.xz().normalize_or_zero(), (from - at).xz());
        let (width, offset) = (self.profile.width(share), away.perp_dot(along));
        let (radius, is_alongside) = (0.5 * width, beyond.abs() <= DOORSTEP);
        let distance = if is_alongside {
            (away.length() - radius).max(0.0)
        } else {
            Vec2::new(away.dot(along), (offset.abs() - radius).max(0.0)).length()
        };
        let inside = is_alongside && away.length_squared() + gap * gap <= radius * radius;
        let edge = radius * self.profile.flow_edge;
        let depth = ((offset.abs() - (radius - edge)) / edge.max(1e-6)).clamp(0.0, 1.0);
        let flows = beyond <= DOORSTEP;
        let inwards = depth * self.profile.flow_orientation * -offset.signum();
        let moved = |(line, rate): &(Line, f32)| (at - line.at(share).at) * *rate;
        Sighting {
            at,
            distance,
            radius,
            velocity: self.before.as_ref().map_or(Vec3::ZERO, moved),
            inside,
            along: if flows { along } else { Vec2::ZERO },
            rise: if flows { tangent.y } else { 0.0 },
            inwards: if flows { inwards } else { 0.0 },
            on_edge: inside && depth > 0.0,
            offset,
            width,
        }
    }
}

/// Less for the nearer of two ways. Of those that hold `from`, that whose middle is nearest.
#[inline]
pub(super) fn remoteness(seen: &Sighting, from: Vec3) -> f32 {
    if seen.inside {
        return -1.0 / (1.0 + seen.offset.abs());
    }
    let half = 0.5 * STATURE;
    let gap = ((seen.at.y - from.y - half).abs() - half).max(0.0);
    Vec2::new(seen.distance, gap).length()
}
