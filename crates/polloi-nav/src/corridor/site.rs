//! What the medial axis keeps its distance from.

use glam::DVec2;

use crate::plane::on_segment;

/// One face of a wall, or a corner that juts out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Site {
    pub from: DVec2,
    pub to: DVec2,
    /// Towards the floor, which is on the `perp` side. A corner's is zero.
    pub normal: DVec2,
    /// The floor's point at `from`. An obstacle has none.
    pub point: u32,
}

/// A ray from a site towards the medial axis.
#[derive(Clone, Copy, Debug)]
pub(super) struct Spoke {
    pub foot: DVec2,
    pub normal: DVec2,
}

/// A disc that touches two sites or more, and holds none.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Disc {
    pub centre: DVec2,
    pub room: f64,
}

impl Site {
    pub fn corner(at: DVec2, point: u32) -> Self {
        Self { from: at, to: at, normal: DVec2::ZERO, point }
    }

    pub fn wall(from: DVec2, to: DVec2, point: u32) -> Self {
        Self { from, to, normal: (to - from).perp().normalize_or_zero(), point }
    }

    #[inline]
    pub fn is_corner(&self) -> bool {
        self.normal == DVec2::ZERO
    }

    /// Its nearest point.
    #[inline]
    pub fn foot(&self, at: DVec2) -> DVec2 {
        on_segment(self.from, self.to, at)
    }

    /// The spoke through a point that is square to it.
    #[inline]
    pub fn spoke(&self, at: DVec2) -> Spoke {
        if self.is_corner() {
            return Spoke { foot: self.from, normal: (at - self.from).normalize_or_zero() };
        }
        Spoke { foot: at - self.normal * self.normal.dot(at - self.from), normal: self.normal }
    }

    /// How large a disc grows along a spoke before it touches the corner, or the wall's whole line.
    #[inline]
    pub fn touch(&self, Spoke { foot, normal }: Spoke) -> f64 {
        let offset = self.from - foot;
        let (gap, closing) = if self.is_corner() {
            (offset.length_squared(), 2.0 * normal.dot(offset))
        } else {
            (-self.normal.dot(offset), 0.5 * self.normal.distance_squared(normal))
        };
        if closing > 0.0 { gap / closing } else { f64::INFINITY }
    }
}

impl Spoke {
    #[inline]
    pub fn at(&self, distance: f64) -> DVec2 {
        self.foot + self.normal * distance
    }

    pub fn disc(&self, room: f64) -> Disc {
        Disc { centre: self.at(room), room }
    }
}

impl Disc {
    /// Negative inside. Of two discs that overlap, the one with less holds a point if either does.
    #[inline]
    pub fn power(&self, at: DVec2) -> f64 {
        self.centre.distance_squared(at) - self.room * self.room
    }
}
