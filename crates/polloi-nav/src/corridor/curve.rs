//! The discs along an edge, as polynomials in the metres gone along its axis.

use glam::DVec2;

use super::site::{Disc, Site};

/// The coefficients of 1, t and t².
pub(super) type Quadratic = [f64; 3];

/// The bisector of two sites. It has the first of them on its `perp` side.
#[derive(Clone, Copy, Debug)]
pub(super) struct Curve {
    origin: DVec2,
    axis: DVec2,
    bend: DVec2,
    room: Quadratic,
    /// Between two corners the room is the hypotenuse of `room[0]` and t.
    between_corners: bool,
    /// Whether the room is least where t is 0.
    has_neck: bool,
    pub span: [f64; 2],
}

impl Curve {
    pub fn new([left, right]: &[Site; 2], [start, end]: [Disc; 2]) -> Self {
        let (axis, length) = (end.centre - start.centre).normalize_and_length();
        let widening = if length > 0.0 { (end.room - start.room) / length } else { 0.0 };
        let mut curve = Self {
            origin: start.centre,
            axis,
            bend: DVec2::ZERO,
            room: [start.room, widening, 0.0],
            between_corners: left.is_corner() && right.is_corner(),
            has_neck: true,
            span: [0.0, length],
        };
        let (corner, wall, turn) =
            if left.is_corner() { (left, right, -1.0) } else { (right, left, 1.0) };
        let gap = wall.normal.dot(corner.from - wall.from);
        if curve.between_corners {
            let (across, width) = (right.from - left.from).normalize_and_length();
            (curve.origin, curve.axis) = (left.from.midpoint(right.from), across.perp());
            curve.room = [0.5 * width, 0.0, 0.0];
        } else if corner.is_corner() && gap > 1e-9 {
            curve.origin = corner.from - wall.normal * (0.5 * gap);
            (curve.axis, curve.bend) = (wall.normal.perp() * turn, wall.normal * (0.5 / gap));
            curve.room = [0.5 * gap, 0.0, 0.5 / gap];
        } else {
            curve.has_neck = false;
            return curve;
        }
        let [first, last] = [start, end].map(|disc| curve.axis.dot(disc.centre - curve.origin));
        curve.span = [first, last.max(first)];
        curve
    }

    pub fn disc(&self, t: f64) -> Disc {
        let [least, slope, bend] = self.room;
        let room = if self.between_corners {
            (least * least + t * t).sqrt()
        } else {
            least + (slope + bend * t) * t
        };
        Disc { centre: self.origin + (self.axis + self.bend * t) * t, room }
    }

    /// The t of a point of the curve, or of the end that it is beyond.
    pub fn along(&self, at: DVec2) -> f64 {
        self.axis.dot(at - self.origin).max(self.span[0]).min(self.span[1])
    }

    /// The narrowest disc, if that is between the ends.
    pub fn neck(&self) -> Option<Disc> {
        (self.has_neck && self.span[0] < -1e-9 && self.span[1] > 1e-9).then(|| self.disc(0.0))
    }

    /// Zero where the room is as given.
    pub fn has_room(&self, room: f64) -> Quadratic {
        let [least, slope, bend] = self.room;
        if self.between_corners {
            return [least * least - room * room, 0.0, 1.0];
        }
        [least - room, slope, bend]
    }

    /// How far the centre is past a point, along a unit direction.
    pub fn past(&self, point: DVec2, direction: DVec2) -> Quadratic {
        [self.origin - point, self.axis, self.bend].map(|term| direction.dot(term))
    }

    /// Zero where the disc touches a corner, or a wall's whole line.
    pub fn touches(&self, site: &Site) -> Quadratic {
        let [least, slope, bend] = self.room;
        if site.is_corner() {
            let offset = self.origin - site.from;
            let square = 1.0 + 2.0 * (offset.dot(self.bend) - least * bend) - slope * slope;
            return [
                offset.length_squared() - least * least,
                2.0 * (offset.dot(self.axis) - least * slope),
                if self.between_corners { 0.0 } else { square },
            ];
        }
        let [gap, closing, turning] = self.past(site.from, site.normal);
        if self.between_corners {
            let across = site.normal.perp_dot(self.axis);
            return [gap * gap - least * least, 2.0 * gap * closing, -across * across];
        }
        [gap - least, closing - slope, turning - bend]
    }

    /// The roots that lie between the ends.
    pub fn roots(&self, [constant, linear, square]: Quadratic) -> impl Iterator<Item = f64> {
        // This form loses no digits, and a missing root comes out infinite or not a number.
        let spread = (linear * linear - 4.0 * square * constant).sqrt();
        let half = -0.5 * (linear + spread.copysign(linear));
        let [first, last] = self.span;
        [half / square, constant / half].into_iter().filter(move |&t| t > first && t < last)
    }

    /// Lists the ends and the roots of some quadratics, in order.
    pub fn divide(&self, quadratics: impl Iterator<Item = Quadratic>, marks: &mut Vec<f64>) {
        marks.clear();
        marks.extend(self.span);
        marks.extend(quadratics.flat_map(|quadratic| self.roots(quadratic)));
        marks.sort_unstable_by(f64::total_cmp);
    }
}
