//! A shape at one moment, and the part of it that is in a walker's way.

use std::f32::consts::TAU;
use std::sync::LazyLock;

use glam::{Mat2, Mat3, Vec2, Vec3, Vec3Swizzles};

use crate::footprint::MOST_CORNERS;
use crate::{Footprint, Polyhedron};

/// How far a circle bulges past the sides of [`CIRCLE`], for each unit of radius.
const BULGE: f32 = 0.0086;

static CIRCLE: LazyLock<[Vec2; MOST_CORNERS]> = LazyLock::new(|| {
    std::array::from_fn(|corner| Vec2::from_angle(TAU * corner as f32 / MOST_CORNERS as f32))
});

/// A convex body that spans -1 to 1 along each of its axes.
#[derive(Clone, Debug, PartialEq)]
pub enum Primitive {
    /// Stretched, a box.
    Cube,
    /// Stretched, an ellipsoid.
    Ball,
    /// A ball drawn out along Y. This share of its length is straight.
    Capsule(f32),
    /// [`Polyhedron::corners`].
    Faceted(Polyhedron),
}

/// A primitive that is stretched, turned and put in place.
#[derive(Clone, Debug, PartialEq)]
pub struct Volume {
    /// What it is made from.
    pub primitive: Primitive,
    /// Its middle.
    pub centre: Vec3,
    /// From its middle to its surface along each of its own axes, which are square to each other.
    pub axes: Mat3,
}

/// A volume made ready for asking what passes through it.
#[derive(Clone, Debug)]
pub struct Interior {
    primitive: Primitive,
    centre: Vec3,
    /// From the world's directions to the primitive's.
    inverse: Mat3,
}

impl Interior {
    /// Whether any of the straight line between two points is in it.
    #[inline]
    pub fn meets(&self, from: Vec3, to: Vec3) -> bool {
        let (start, along) = (self.inverse * (from - self.centre), self.inverse * (to - from));
        match &self.primitive {
            Primitive::Cube => meets_cube(start, along),
            Primitive::Ball => meets_ball(start, along),
            Primitive::Capsule(straight) => meets_capsule(*straight, start, along),
            Primitive::Faceted(own) => meets_cube(start, along) && own.meets(start, along),
        }
    }
}

#[inline]
fn meets_cube(start: Vec3, along: Vec3) -> bool {
    let along = Vec3::select(along.cmpeq(Vec3::ZERO), Vec3::splat(1e-20), along);
    let (one, other) = ((-1.0 - start) / along, (1.0 - start) / along);
    one.min(other).max_element().max(0.0) <= one.max(other).min_element().min(1.0)
}

#[inline]
fn meets_ball(start: Vec3, along: Vec3) -> bool {
    let part = -start.dot(along) / along.length_squared().max(1e-20);
    (start + along * part.clamp(0.0, 1.0)).length_squared() <= 1.0
}

/// A line that is nearest the axis beyond an end can meet it only by meeting that end's ball.
fn meets_capsule(straight: f32, start: Vec3, along: Vec3) -> bool {
    let part = -start.xz().dot(along.xz()) / along.xz().length_squared().max(1e-20);
    let nearest = start + along * part.clamp(0.0, 1.0);
    let (end, cap) = (nearest.y.max(-straight).min(straight), Vec3::ONE.with_y(1.0 - straight));
    meets_ball((start - Vec3::Y * end) / cap, along / cap)
}

impl Volume {
    /// Its inside, unless it is scaled to a line or to nothing. A flat one is a millimetre thick.
    pub fn interior(&self) -> Option<Interior> {
        let row = |axis: usize| {
            let [own, one, other] = [0, 1, 2].map(|next| self.axes.col((axis + next) % 3));
            if own.length() > 5e-4 {
                return Some(own / own.length_squared());
            }
            Some(one.cross(other).try_normalize()? / 5e-4)
        };
        let inverse = Mat3::from_cols(row(0)?, row(1)?, row(2)?).transpose();
        Some(Interior { primitive: self.primitive.clone(), centre: self.centre, inverse })
    }

    /// The whole of it, seen from above.
    pub fn outline(&self) -> Option<Footprint> {
        let half = self.half_size().y + 1.0;
        self.footprint(self.centre.y - half, 2.0 * half)
    }

    /// Half of its size along each axis of the world.
    pub fn half_size(&self) -> Vec3 {
        let Mat3 { x_axis: x, y_axis: y, z_axis: z } = self.axes;
        match &self.primitive {
            Primitive::Cube => x.abs() + y.abs() + z.abs(),
            Primitive::Ball => (x * x + y * y + z * z).map(f32::sqrt),
            Primitive::Capsule(straight) => self.cap(*straight).half_size() + y.abs() * *straight,
            Primitive::Faceted(own) => {
                own.corners().iter().map(|&at| (self.axes * at).abs()).fold(Vec3::ZERO, Vec3::max)
            }
        }
    }

    /// The ball that a capsule is drawn out from, at its middle.
    fn cap(&self, straight: f32) -> Self {
        let axes = Mat3 { y_axis: self.axes.y_axis * (1.0 - straight), ..self.axes };
        Self { primitive: Primitive::Ball, centre: self.centre, axes }
    }

    /// The least and greatest X and Z of what is within `margin` of it.
    pub fn bounds(&self, margin: f32) -> [Vec2; 2] {
        let half = self.half_size().xz() + margin;
        [self.centre.xz() - half, self.centre.xz() + half]
    }

    /// The radius of an upright cylinder about its middle that holds it.
    pub fn plan_radius(&self) -> f32 {
        let [x, y, z] = [0, 1, 2].map(|axis| self.axes.col(axis).xz());
        match &self.primitive {
            Primitive::Cube => {
                let corners = [x + y + z, x + y - z, x - y + z, x - y - z];
                corners.map(Vec2::length).into_iter().fold(0.0, f32::max)
            }
            Primitive::Ball => {
                let (squares, mixed) = (x * x + y * y + z * z, x.x * x.y + y.x * y.y + z.x * z.y);
                let spread = Vec2::new(0.5 * (squares.x - squares.y), mixed).length();
                (0.5 * squares.element_sum() + spread).sqrt()
            }
            Primitive::Capsule(straight) => {
                self.cap(*straight).plan_radius() + y.length() * straight
            }
            Primitive::Faceted(own) => {
                own.corners().iter().map(|&at| (self.axes * at).xz().length()).fold(0.0, f32::max)
            }
        }
    }

    /// What there is of it between the ankles and the crown of one who stands at `floor`.
    pub fn footprint(&self, floor: f32, height: f32) -> Option<Footprint> {
        let (low, high) = (floor + Footprint::ANKLE.min(0.1 * height), floor + height);
        let (low, high, half) = (low - self.centre.y, high - self.centre.y, self.half_size());
        // A shape that is scaled to nothing is gone.
        if low >= half.y || high <= -half.y || half.max_element() < 1e-4 {
            return None;
        }
        match &self.primitive {
            Primitive::Cube => self.cut_box(low, high),
            Primitive::Ball => self.cut_ellipsoid(low, high),
            Primitive::Capsule(straight) => self.cut_capsule(*straight, low, high),
            Primitive::Faceted(own) => own.cut(self, low, high),
        }
    }

    /// The hull of the cuts of its ball, at the places along it that can reach furthest.
    fn cut_capsule(&self, straight: f32, low: f32, high: f32) -> Option<Footprint> {
        let (cap, along) = (self.cap(straight), self.axes.y_axis * straight);
        let cut = |part: f32| {
            let offset = along * part;
            let ball = Self { centre: self.centre + offset, ..cap.clone() };
            ball.cut_ellipsoid(low - offset.y, high - offset.y)
        };
        let reach = cap.half_size().y;
        if along.xz().length() < 1e-4 {
            // A capsule with no straight part has nothing to divide by.
            let part = 0.0_f32.max(low).min(high) / along.y;
            return cut(if part.is_nan() { 0.0 } else { part.clamp(-1.0, 1.0) });
        }
        if along.y.abs() < 1e-4 || (low <= -along.y.abs() && along.y.abs() <= high) {
            return Footprint::around_all(&[cut(-1.0)?, cut(1.0)?]);
        }
        let beyond = [0.0, 0.4, 0.7, 0.9, 0.98].map(|share| share * reach);
        let levels = beyond.iter().rev().map(|own| low - own).chain(beyond.map(|own| high + own));
        let mut parts = Vec::from_iter(levels.map(|level| (level / along.y).clamp(-1.0, 1.0)));
        parts.dedup();
        let mut points = Vec::new();
        for offset in parts.into_iter().map(|part| along * part) {
            let ring = cap.cuts(low - offset.y, high - offset.y).rim();
            points.extend(ring.map(|point| point + offset.xz()));
        }
        Footprint::around_many(points, 2.0 * BULGE * cap.plan_radius())
    }

    fn cut_box(&self, low: f32, high: f32) -> Option<Footprint> {
        let Mat3 { x_axis: x, y_axis: y, z_axis: z } = self.axes;
        let turns = [(x, y, z), (y, z, x), (z, x, y)];
        let quarters = |a: Vec3, b: Vec3| [a + b, a - b, b - a, -a - b];
        if let Some(&(_, a, b)) = turns.iter().find(|(_, a, b)| a.y.abs() + b.y.abs() < 1e-4) {
            return Footprint::around(&mut quarters(a, b).map(|at| (self.centre + at).xz()), 0.0);
        }
        let (mut points, mut count) = ([Vec2::ZERO; MOST_CORNERS], 0);
        for (along, a, b) in turns {
            for middle in quarters(a, b) {
                let rise = if along.y.abs() < 1e-9 { 1e-9 } else { along.y };
                let (one, other) = ((low - middle.y) / rise, (high - middle.y) / rise);
                let ends = [one.min(other).max(-1.0), one.max(other).min(1.0)];
                for end in ends.into_iter().filter(|_| ends[0] <= ends[1]) {
                    points[count] = (self.centre + middle + along * end).xz();
                    count += 1;
                }
            }
        }
        Footprint::around(&mut points[..count], 0.0)
    }

    fn cut_ellipsoid(&self, low: f32, high: f32) -> Option<Footprint> {
        let cuts = self.cuts(low, high);
        let Cuts { waist, lean, low, high, .. } = cuts;
        let (widest, radius) = (0.0_f32.max(low).min(high), self.plan_radius());
        if waist.determinant().abs() > 0.9999 * radius * radius && lean.length() < 1e-3 * radius {
            return Some(Footprint::disc(self.centre.xz(), radius * width(widest)));
        }
        Footprint::around(&mut cuts.rim(), BULGE * radius * width(widest))
    }

    #[inline]
    fn cuts(&self, low: f32, high: f32) -> Cuts {
        let (up, half) = (self.axes.row(1).normalize_or(Vec3::Y), self.half_size().y.max(1e-6));
        let (low, high) = ((low / half).max(-1.0), (high / half).min(1.0));
        let (one, other) = up.any_orthonormal_pair();
        let [one, other, lean] = [one, other, up].map(|axis| (self.axes * axis).xz());
        Cuts { centre: self.centre.xz(), waist: Mat2::from_cols(one, other), lean, low, high }
    }
}

/// Level cuts of an ellipsoid, which are like ellipses whose middles lie along a leaning line.
struct Cuts {
    centre: Vec2,
    waist: Mat2,
    lean: Vec2,
    /// The lowest and the highest, from -1 to 1.
    low: f32,
    high: f32,
}

fn width(level: f32) -> f32 {
    (1.0 - level * level).max(0.0).sqrt()
}

impl Cuts {
    /// Points round the outline of them all.
    #[inline]
    fn rim(&self) -> [Vec2; MOST_CORNERS] {
        let Self { centre, waist, lean, low, high } = *self;
        let shear =
            if waist.determinant().abs() > 1e-9 { waist.inverse() * lean } else { Vec2::ZERO };
        CIRCLE.map(|outwards| {
            let slope = shear.dot(outwards);
            let level = (slope / (1.0 + slope * slope).sqrt()).max(low).min(high);
            centre + lean * level + waist * outwards * width(level)
        })
    }
}
