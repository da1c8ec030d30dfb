//! What a shape takes up of the ground plane, as one who stands beside it meets it.

use glam::Vec2;

pub(crate) const MOST_CORNERS: usize = 24;

/// A convex outline, grown all round by a radius. It may be a single point or a line.
#[derive(Clone, Copy, Debug)]
pub struct Footprint {
    /// The inside is on the `perp` side of each edge.
    corners: [Vec2; MOST_CORNERS],
    count: usize,
    rounding: f32,
}

impl Footprint {
    /// What is lower than this, in metres, is under the feet.
    pub const ANKLE: f32 = 0.1;

    /// A circle.
    pub fn disc(centre: Vec2, radius: f32) -> Self {
        Self { corners: [centre; MOST_CORNERS], count: 1, rounding: radius }
    }

    /// The hull of up to [`MOST_CORNERS`] points.
    pub(crate) fn around(points: &mut [Vec2], rounding: f32) -> Option<Self> {
        points.sort_unstable_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
        let mut own = Self::disc(*points.first()?, rounding);
        let mut chain = [Vec2::ZERO; 2 * MOST_CORNERS];
        let count = hull(points, &mut chain);
        // An edge that rounding alone has made would have a direction that means nothing.
        let apart = |a: Vec2, b: Vec2| a.distance_squared(b) > 1e-6;
        for &corner in &chain[..count.min(MOST_CORNERS)] {
            if apart(corner, own.corners[own.count - 1]) && apart(corner, own.corners[0]) {
                own.corners[own.count] = corner;
                own.count += 1;
            }
        }
        Some(own)
    }

    /// The hull of any number of points. Corners that matter least are left out, and it is grown to
    /// hold them.
    pub(crate) fn around_many(mut points: Vec<Vec2>, rounding: f32) -> Option<Self> {
        if points.len() <= MOST_CORNERS {
            return Self::around(&mut points, rounding);
        }
        points.sort_unstable_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
        let mut chain = vec![Vec2::ZERO; 2 * points.len()];
        let count = hull(&points, &mut chain);
        chain.truncate(count);
        let mut dropped = Vec::new();
        while chain.len() > MOST_CORNERS {
            let area = |&at: &usize| {
                let [a, b, c] = [chain.len() - 1, 0, 1].map(|own| chain[(at + own) % chain.len()]);
                (b - a).perp_dot(c - b)
            };
            let least = (0..chain.len()).min_by(|a, b| area(a).total_cmp(&area(b)))?;
            dropped.push(chain.remove(least));
        }
        let own = Self::around(&mut chain, 0.0)?;
        let beyond = dropped.iter().map(|&point| own.clearance(point).1).fold(0.0, f32::max);
        Some(Self { rounding: rounding + beyond, ..own })
    }

    /// The hull of several that are about as round as each other.
    pub(crate) fn around_all(parts: &[Self]) -> Option<Self> {
        let rounding = parts.iter().map(|own| own.rounding).fold(0.0, f32::max);
        Self::around_many(parts.iter().flat_map(Self::corners).copied().collect(), rounding)
    }

    /// A convex polygon that holds it, and is a centimetre wide at the least.
    pub fn polygon(&self) -> Vec<Vec2> {
        const TWELFTH: Vec2 = Vec2::new(0.866_025_4, 0.5);
        // A twelve-sided polygon that holds a circle has its corners this much further out.
        const CORNER: f32 = 1.035_276_2;
        if self.count > 2 && self.rounding == 0.0 {
            return self.corners().to_vec();
        }
        let turns = std::iter::successors(Some(Vec2::X), |&turn| Some(turn.rotate(TWELFTH)));
        let ring = turns.take(12).map(|turn| turn * (CORNER * self.rounding.max(5e-3)));
        let points = ring.flat_map(|out| self.corners().iter().map(move |&corner| corner + out));
        let mut points: Vec<Vec2> = points.collect();
        points.sort_unstable_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
        let mut chain = vec![Vec2::ZERO; 2 * points.len()];
        let count = hull(&points, &mut chain);
        chain.truncate(count);
        chain
    }

    fn corners(&self) -> &[Vec2] {
        &self.corners[..self.count]
    }

    /// The unit direction that leads away from it, and how far a point is: negative inside.
    pub fn clearance(&self, at: Vec2) -> (Vec2, f32) {
        let (mut from, mut inside) = (self.corners[self.count - 1], self.count > 2);
        let (mut least, mut nearest, mut edge) = (f32::MAX, Vec2::ZERO, Vec2::ZERO);
        for &to in self.corners() {
            let (along, offset) = (to - from, at - from);
            inside &= along.perp_dot(offset) > 0.0;
            let part = (offset.dot(along) / along.length_squared().max(1e-12)).clamp(0.0, 1.0);
            let offset = offset - along * part;
            if offset.length_squared() < least {
                (least, nearest, edge) = (offset.length_squared(), offset, along);
            }
            from = to;
        }
        let distance = if inside { -least.sqrt() } else { least.sqrt() };
        let away =
            if least > 1e-8 { nearest / distance } else { (-edge.perp()).normalize_or(Vec2::X) };
        (away, distance - self.rounding)
    }

    /// The distance to another, which is zero or less where they overlap.
    pub fn gap(&self, other: &Self) -> f32 {
        let one_way = |own: &Self, other: &Self| {
            let corners =
                own.corners().iter().map(|&corner| other.clearance(corner).1 - own.rounding);
            corners.fold(f32::MAX, f32::min)
        };
        // Two that cross have no corner inside each other, and no edge with a gap beyond it.
        let parted = |own: &Self, other: &Self| {
            let mut edges = own.corners().iter().zip(own.corners().iter().cycle().skip(1));
            edges.any(|(&from, &to)| {
                other.corners().iter().all(|&corner| (to - from).perp_dot(corner - from) <= 0.0)
            })
        };
        let gap = one_way(self, other).min(one_way(other, self));
        if parted(self, other) || parted(other, self) { gap } else { gap.min(0.0) }
    }

    /// How far it reaches past `from` along a unit direction.
    pub fn extent(&self, from: Vec2, direction: Vec2) -> f32 {
        let reaches = self.corners().iter().map(|&corner| direction.dot(corner - from));
        reaches.fold(f32::MIN, f32::max) + self.rounding
    }

    /// How far a disc goes along a unit direction before it touches, if that is within `length`.
    /// One that touches already is stopped only by going deeper.
    pub fn hit(&self, from: Vec2, direction: Vec2, length: f32, radius: f32) -> Option<f32> {
        let (mut away, mut distance) = self.clearance(from);
        let (radius, mut gone) = (radius.min(distance - 0.02), 0.0);
        // Newton's method, which cannot overshoot as the distance is convex.
        for _ in 0..12 {
            let closing = -away.dot(direction);
            gone += (distance - radius) / closing;
            if closing < 1e-4 || gone > length {
                return None;
            }
            (away, distance) = self.clearance(from + direction * gone);
            if distance < radius + 2e-3 {
                break;
            }
        }
        Some(gone)
    }

    /// The unit direction from a point outside that passes `margin` clear, or as clear as the point
    /// is, and the distance to where it passes. `side` is 1 for the `perp` side and -1 for the other.
    pub fn tangent(&self, from: Vec2, side: f32, margin: f32) -> (Vec2, f32) {
        let (away, distance) = self.clearance(from);
        let radius = (self.rounding + margin.min(distance - 5e-3)).max(0.0);
        let past = |&corner: &Vec2| {
            let offset = corner - from;
            let length = (offset.length_squared() - radius * radius).max(0.0).sqrt();
            ((offset * length + offset.perp() * (side * radius)).normalize_or(away), length)
        };
        let turn =
            |line: &(Vec2, f32)| side * line.0.perp_dot(away) / (-line.0.dot(away)).max(1e-6);
        let lines = self.corners().iter().map(past);
        lines.max_by(|a, b| turn(a).total_cmp(&turn(b))).unwrap_or((away, 0.0))
    }
}

/// Puts the hull of sorted points at the start of `chain`, by Andrew's monotone chain, and gives
/// its length.
#[inline]
fn hull(points: &[Vec2], chain: &mut [Vec2]) -> usize {
    let mut count = 0;
    for forwards in [true, false] {
        let kept = count + 1;
        for index in 0..points.len() {
            let point = points[if forwards { index } else { points.len() - 1 - index }];
            while count > kept
                && (chain[count - 1] - chain[count - 2]).perp_dot(point - chain[count - 1]) <= 0.0
            {
                count -= 1;
            }
            chain[count] = point;
            count += 1;
        }
        count -= 1;
    }
    count
}
