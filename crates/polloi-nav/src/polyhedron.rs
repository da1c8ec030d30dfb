//! The convex hull of some points.

use std::sync::Arc;

use glam::{DVec3, Vec2, Vec3, Vec3Swizzles, Vec4};
use serde::{Deserialize, Serialize};

use crate::{Footprint, Volume};

/// The most corners that a hull keeps. A sphere's is then within 4% of its radius.
const MOST_POINTS: usize = 128;
/// A point adds nothing if it is outside by less than this share of the half size.
const SLACK: f64 = 1e-4;
/// Metres of thickness under which points are flat.
const THINNEST: f64 = 5e-4;

/// A convex solid with flat faces. It is cheap to clone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<Vec3>", into = "Vec<Vec3>")]
pub struct Polyhedron(Arc<Facets>);

#[derive(Debug, PartialEq)]
struct Facets {
    points: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
    middle: Vec3,
    half: Vec3,
    /// The points, moved and stretched to span -1 to 1.
    corners: Vec<Vec3>,
    /// Of each triangle among those, as a unit normal and its distance from their middle.
    planes: Vec<Vec4>,
    /// Those between faces that are not in one plane.
    edges: Vec<[u32; 2]>,
}

/// A triangle of a growing hull.
struct Facet {
    corners: [u32; 3],
    normal: DVec3,
    /// The points that were found in front of it, and in front of no other before.
    outside: Vec<u32>,
    /// How far in front the furthest of those is, and which.
    furthest: (f64, u32),
}

fn edges_of([a, b, c]: [u32; 3]) -> [[u32; 2]; 3] {
    [[a, b], [b, c], [c, a]]
}

fn furthest(points: &[DVec3], measure: impl Fn(DVec3) -> f64) -> (f64, u32) {
    let each = points.iter().zip(0..).map(|(&point, index)| (measure(point), index));
    each.fold((0.0, 0), |best, own| if own.0 > best.0 { own } else { best })
}

/// Four points that are far from flat, with the last behind the first three.
fn tetrahedron(points: &[DVec3]) -> Option<[u32; 4]> {
    let a = furthest(points, |point| point.distance(points[0])).1;
    let from = *points.get(a as usize)?;
    let b = furthest(points, |point| point.distance(from)).1;
    let along = (points[b as usize] - from).try_normalize()?;
    let c = furthest(points, |point| along.cross(point - from).length()).1;
    let normal = along.cross(points[c as usize] - from).try_normalize()?;
    let (thickness, d) = furthest(points, |point| normal.dot(point - from).abs());
    let is_behind = normal.dot(points[d as usize] - from) < 0.0;
    (thickness >= THINNEST).then_some(if is_behind { [a, b, c, d] } else { [a, c, b, d] })
}

/// Quickhull (Barber, Dobkin and Huhdanpaa), taking the furthest point of all each time, so that it
/// can stop at any size.
fn wrap(points: &[DVec3], [a, b, c, d]: [u32; 4]) -> Vec<[u32; 3]> {
    let height = |facet: &Facet, point: u32| {
        facet.normal.dot(points[point as usize] - points[facet.corners[0] as usize])
    };
    let mut fresh = vec![[a, b, c], [b, a, d], [c, b, d], [a, c, d]];
    let (mut facets, mut loose) = (Vec::<Facet>::new(), Vec::from_iter(0..points.len() as u32));
    for count in 4.. {
        for corners in fresh {
            let [a, b, c] = corners.map(|corner| points[corner as usize]);
            let normal = (b - a).cross(c - a).normalize_or_zero();
            let mut facet = Facet { corners, normal, outside: Vec::new(), furthest: (0.0, 0) };
            (facet.outside, loose) = loose.iter().partition(|&&own| height(&facet, own) > SLACK);
            let heights = facet.outside.iter().map(|&own| (height(&facet, own), own));
            facet.furthest = heights.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
            facets.push(facet);
        }
        let best = facets.iter().map(|own| own.furthest).max_by(|a, b| a.0.total_cmp(&b.0));
        let Some((_, apex)) = best.filter(|own| own.0 > 0.0 && count < MOST_POINTS) else { break };
        let lit: Vec<Facet>;
        (lit, facets) = facets.into_iter().partition(|own| height(own, apex) > 1e-10);
        let edges = Vec::from_iter(lit.iter().flat_map(|own| edges_of(own.corners)));
        let horizon = edges.iter().filter(|&&[from, to]| !edges.contains(&[to, from]));
        fresh = horizon.map(|&[from, to]| [from, to, apex]).collect();
        loose = lit.into_iter().flat_map(|own| own.outside).collect();
    }
    facets.into_iter().map(|own| own.corners).collect()
}

/// The middle of some points, and half of their size.
fn extent(points: &[Vec3]) -> (Vec3, Vec3) {
    let low = points.iter().copied().fold(Vec3::MAX, Vec3::min);
    let high = points.iter().copied().fold(Vec3::MIN, Vec3::max);
    (0.5 * (low + high), 0.5 * (high - low))
}

/// The triangles of the hull of some points, unless they are flat.
fn triangles(points: &[Vec3]) -> Option<Vec<[u32; 3]>> {
    points.iter().all(|point| point.is_finite()).then_some(())?;
    let mut exact = Vec::from_iter(points.iter().map(|point| point.as_dvec3()));
    let (start, (middle, half)) = (tetrahedron(&exact)?, extent(points));
    exact.iter_mut().for_each(|point| *point = (*point - middle.as_dvec3()) / half.as_dvec3());
    Some(wrap(&exact, start))
}

impl Polyhedron {
    /// The hull of some points, in metres, unless they are all in one plane.
    pub fn around(points: &[Vec3]) -> Option<Self> {
        let mut used = triangles(points)?.into_flattened();
        used.sort_unstable();
        used.dedup();
        Self::try_from(Vec::from_iter(used.into_iter().map(|own| points[own as usize]))).ok()
    }

    /// Its corners, of which there are at most 128.
    pub fn points(&self) -> &[Vec3] {
        &self.0.points
    }

    /// Indices into [`Self::points`], anticlockwise from outside.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.0.triangles
    }

    /// The middle of its bounds, and half of their size.
    pub fn extent(&self) -> (Vec3, Vec3) {
        (self.0.middle, self.0.half)
    }

    /// [`Self::points`] as a [`crate::Primitive`] has them, spanning -1 to 1.
    pub fn corners(&self) -> &[Vec3] {
        &self.0.corners
    }

    /// The creases between its faces.
    pub fn edges(&self) -> &[[u32; 2]] {
        &self.0.edges
    }

    /// Whether a line from a point, among its corners, has any part in it.
    pub(crate) fn meets(&self, start: Vec3, along: Vec3) -> bool {
        let (mut enters, mut leaves) = (0.0_f32, 1.0_f32);
        self.0.planes.iter().all(|plane| {
            let (room, rate) = (plane.w - plane.truncate().dot(start), plane.truncate().dot(along));
            match rate {
                0.0 => return room >= 0.0,
                ..0.0 => enters = enters.max(room / rate),
                _ => leaves = leaves.min(room / rate),
            }
            enters <= leaves
        })
    }

    /// The unit way out of it that is shortest for a point, or from it to a point outside, where
    /// its corners are stretched by `half`.
    pub(crate) fn normal_near(&self, half: Vec3, at: Vec3) -> Vec3 {
        let (mut face, mut edge) = ((f32::MIN, Vec3::Y), (f32::MAX, Vec3::ZERO));
        for (plane, triangle) in self.0.planes.iter().zip(&self.0.triangles) {
            let (normal, length) = (plane.truncate() / half).normalize_and_length();
            let height = normal.dot(at) - plane.w / length;
            face = if height > face.0 { (height, normal) } else { face };
            if height > 0.0 {
                let corners = triangle.map(|own| self.0.corners[own as usize] * half);
                let away = at - nearest_on(&corners, at);
                edge = if away.length() < edge.0 { (away.length(), away) } else { edge };
            }
        }
        if face.0 > 1e-4 { edge.1.normalize_or(face.1) } else { face.1 }
    }

    /// What there is of it, as a volume's primitive, between two heights from the volume's middle.
    pub(crate) fn cut(&self, volume: &Volume, low: f32, high: f32) -> Option<Footprint> {
        let mut placed = [Vec3::ZERO; MOST_POINTS];
        placed.iter_mut().zip(self.corners()).for_each(|(own, &at)| *own = volume.axes * at);
        let within =
            placed[..self.corners().len()].iter().filter(|at| (low..=high).contains(&at.y));
        let mut points: Vec<Vec2> = within.map(|&at| (volume.centre + at).xz()).collect();
        for [from, to] in self.edges().iter().map(|edge| edge.map(|own| placed[own as usize])) {
            for level in [low, high].into_iter().filter(|&own| (from.y < own) != (to.y < own)) {
                let at = from.lerp(to, (level - from.y) / (to.y - from.y));
                points.push((volume.centre + at).xz());
            }
        }
        Footprint::around_many(points, 0.0)
    }
}

impl TryFrom<Vec<Vec3>> for Polyhedron {
    type Error = &'static str;

    fn try_from(points: Vec<Vec3>) -> Result<Self, Self::Error> {
        let triangles = (points.len() <= MOST_POINTS).then(|| triangles(&points)).flatten();
        let (triangles, (middle, half)) = (triangles.ok_or("not a hull")?, extent(&points));
        let corners = Vec::from_iter(points.iter().map(|&point| (point - middle) / half));
        let plane = |triangle: &[u32; 3]| {
            let [a, b, c] = triangle.map(|own| corners[own as usize].as_dvec3());
            let normal = (b - a).cross(c - a).normalize_or(DVec3::Y);
            let reach = corners.iter().map(|own| normal.dot(own.as_dvec3())).fold(-2.0, f64::max);
            normal.extend(reach).as_vec4()
        };
        let planes = Vec::from_iter(triangles.iter().map(plane));
        let sides = triangles.iter().zip(&planes).flat_map(|(&own, &plane)| {
            edges_of(own).map(|[from, to]| ([from.min(to), from.max(to)], plane.truncate()))
        });
        let mut sides = Vec::from_iter(sides);
        sides.sort_by_key(|side| side.0);
        let shared = sides.chunk_by(|one, other| one.0 == other.0);
        let creases = shared.filter(|own| own[0].1.distance(own[own.len() - 1].1) > 1e-4);
        let edges = creases.map(|own| own[0].0).collect();
        Ok(Self(Arc::new(Facets { points, triangles, middle, half, corners, planes, edges })))
    }
}

impl From<Polyhedron> for Vec<Vec3> {
    fn from(own: Polyhedron) -> Self {
        own.points().to_vec()
    }
}

/// The point of a triangle that is nearest another.
pub fn nearest_on(&[a, b, c]: &[Vec3; 3], at: Vec3) -> Vec3 {
    let (normal, sides) = ((b - a).cross(c - a), [(a, b), (b, c), (c, a)]);
    if sides.iter().all(|(from, to)| (to - from).cross(at - from).dot(normal) > 0.0) {
        return at - (at - a).project_onto(normal);
    }
    let on_side = |(from, to): (Vec3, Vec3)| {
        let part = (at - from).dot(to - from) / from.distance_squared(to).max(1e-20);
        from.lerp(to, part.clamp(0.0, 1.0))
    };
    let nearer =
        |a: Vec3, b: Vec3| if b.distance_squared(at) < a.distance_squared(at) { b } else { a };
    let [first, second, third] = sides.map(on_side);
    nearer(nearer(first, second), third)
}
