//! Plainer levels of detail, by collapsing edges for as long as no vertex is left too far behind.
//!
//! Each vertex that goes is remembered by the nearest triangle, so errors do not add up unseen.
//! They are measured at rest and with every joint bent, or a straight arm would lose its elbow.

use std::collections::BTreeMap;

use glam::{Quat, Vec3};

use super::Body;
use crate::Skeleton;

/// The parts of a tolerance that sweeps allow in turn, so that the cheapest collapses come first.
const SWEEPS: [f32; 4] = [0.3, 0.6, 1.0, 1.0];
/// How far each joint is bent, in radians.
const BEND: f32 = 0.7;
/// The least cosine of the angle through which a collapse may turn a triangle.
const TURN: f32 = 0.2;

/// A mesh being simplified. A place is the first of the vertices that are in one position.
struct Shrinking<'a> {
    body: &'a Body,
    bent: Vec<Vec3>,
    faces: Vec<Face>,
    /// For each place, the faces that remain round it.
    fans: Vec<Vec<usize>>,
}

struct Face {
    places: [usize; 3],
    /// The vertex whose UV each corner has.
    corners: [u32; 3],
    /// The places that are gone and that it stands for, each with a material that it had.
    stands_for: Vec<(usize, u16)>,
    remains: bool,
}

/// A body for each tolerance, in metres. They must rise from 0.
pub(super) fn levels(body: Body, skeleton: &Skeleton, tolerances: &[f32]) -> Vec<Body> {
    let mut mesh = Shrinking::new(&body, skeleton);
    let plainer = |&tolerance: &f32| {
        for part in SWEEPS {
            (0..body.vertices.len()).for_each(|place| mesh.remove(place, part * tolerance));
        }
        mesh.body()
    };
    let mut levels: Vec<Body> = tolerances[1..].iter().map(plainer).collect();
    levels.insert(0, body);
    levels
}

impl<'a> Shrinking<'a> {
    fn new(body: &'a Body, skeleton: &Skeleton) -> Self {
        // No axis is along a limb that lies on X, Y or Z.
        let bend = |joint: usize| {
            let axis = Vec3::new(1.0, 1.0, if joint.is_multiple_of(2) { 1.0 } else { -1.0 });
            Quat::from_axis_angle(axis.normalize(), BEND)
        };
        let rotations: Vec<Quat> = (0..skeleton.joints.len()).map(bend).collect();
        let (mut joints, mut bent) = (Vec::new(), Vec::new());
        skeleton.place(skeleton.joints[0].offset, &rotations, &[], &mut joints);
        body.skin(&skeleton.rest_positions(), &joints, &mut bent);

        let (welds, mut fans) = (body.welds(), vec![Vec::new(); body.vertices.len()]);
        let face = |(index, &corners): (usize, &[u32; 3])| {
            let places @ [a, b, c] = corners.map(|at| welds[at as usize] as usize);
            let remains = a != b && b != c && c != a;
            places.iter().filter(|_| remains).for_each(|&place| fans[place].push(index));
            Face { places, corners, stands_for: Vec::new(), remains }
        };
        let faces = body.triangles.iter().enumerate().map(face).collect();
        Self { body, bent, faces, fans }
    }

    fn position(&self, place: usize) -> Vec3 {
        self.body.vertices[place].position
    }

    /// Collapses a place onto the nearest neighbour that keeps within the tolerance, if any does.
    fn remove(&mut self, from: usize, tolerance: f32) {
        let mut around: Vec<usize> =
            self.fans[from].iter().flat_map(|&face| self.faces[face].places).collect();
        around.retain(|&place| place != from);
        let gap = |place: &usize| self.position(*place).distance_squared(self.position(from));
        around.sort_by(|a, b| gap(a).total_cmp(&gap(b)).then(a.cmp(b)));
        // An edge with one face is a border, and a place on one moves only along it.
        let edges = || around.chunk_by(|a, b| a == b);
        let is_on_border = edges().any(|edge| edge.len() == 1);
        let mut orphans = Vec::new();
        for &face in &self.fans[from] {
            orphans.push((from, self.body.materials[face]));
            orphans.extend(&self.faces[face].stands_for);
        }
        orphans.sort_unstable();
        orphans.dedup();
        let mut targets = edges().filter(|edge| !is_on_border || edge.len() == 1);
        let trial =
            |edge: &[usize]| Some((edge[0], self.homes(from, edge[0], &orphans, tolerance)?));
        if let Some((to, homes)) = targets.find_map(trial) {
            self.collapse(from, to);
            for (orphan, home) in orphans.into_iter().zip(homes) {
                self.faces[home].stands_for.push(orphan);
            }
        }
    }

    /// The face that would stand for each orphan after a collapse, if it is allowed.
    fn homes(
        &self,
        from: usize,
        to: usize,
        orphans: &[(usize, u16)],
        tolerance: f32,
    ) -> Option<Vec<usize>> {
        let normal = |places: [usize; 3]| {
            let [a, b, c] = places.map(|place| self.position(place));
            (b - a).cross(c - a).normalize_or_zero()
        };
        let mut after = Vec::new();
        for &face in self.fans[from].iter().chain(&self.fans[to]) {
            let before = self.faces[face].places;
            if before.contains(&from) && before.contains(&to) {
                continue;
            }
            let places = before.map(|place| if place == from { to } else { place });
            if places != before && normal(before).dot(normal(places)) < TURN {
                return None;
            }
            after.push((face, places));
        }
        let home = |&(place, material): &(usize, u16)| {
            let stray = |&(face, places): &(usize, [usize; 3])| {
                // A colour may vanish only where it is a speck.
                let is_alike = self.body.materials[face] == material;
                let speck =
                    if is_alike { 0.0 } else { self.position(place).distance(self.position(to)) };
                (self.stray(place, places).max(speck), face)
            };
            let nearest = after.iter().map(stray).min_by(|a, b| a.0.total_cmp(&b.0))?;
            (nearest.0 <= tolerance).then_some(nearest.1)
        };
        orphans.iter().map(home).collect()
    }

    /// How far a place is from a triangle, at rest or bent.
    fn stray(&self, place: usize, triangle: [usize; 3]) -> f32 {
        let rest = distance(self.position(place), triangle.map(|at| self.position(at)));
        rest.max(distance(self.bent[place], triangle.map(|at| self.bent[at])))
    }

    fn collapse(&mut self, from: usize, to: usize) {
        let fan = std::mem::take(&mut self.fans[from]);
        let corner = |face: &Face, place| face.places.iter().position(|&own| own == place);
        // The faces on the edge show which UV at one end goes with which at the other.
        let mut heirs = Vec::new();
        for &index in &fan {
            let face = &mut self.faces[index];
            face.stands_for.clear();
            if let (Some(old), Some(new)) = (corner(face, from), corner(face, to)) {
                heirs.push((face.corners[old], face.corners[new]));
                face.remains = false;
                face.places.iter().for_each(|&place| self.fans[place].retain(|&own| own != index));
            }
        }
        for index in fan {
            let face = &mut self.faces[index];
            let Some(moved) = corner(face, from).filter(|_| face.remains) else { continue };
            let heir = heirs.iter().find(|heir| heir.0 == face.corners[moved]);
            face.corners[moved] = heir.map_or(face.corners[moved], |heir| heir.1);
            face.places[moved] = to;
            self.fans[to].push(index);
        }
    }

    fn body(&self) -> Body {
        let (mut body, mut numbers) = (Body::default(), BTreeMap::new());
        let faces = self.faces.iter().zip(&self.body.materials);
        for (face, &material) in faces.filter(|(face, _)| face.remains) {
            let triangle = [0, 1, 2].map(|at| {
                let (place, uv) = (face.places[at], self.body.uvs.get(face.corners[at] as usize));
                let key = (place, uv.map(|uv| uv.to_array().map(f32::to_bits)));
                *numbers.entry(key).or_insert_with(|| {
                    body.vertices.push(self.body.vertices[place]);
                    body.uvs.extend(uv);
                    body.vertices.len() as u32 - 1
                })
            });
            body.triangles.push(triangle);
            body.materials.push(material);
        }
        body
    }
}

/// From a point to the nearest of a triangle.
pub(super) fn distance(point: Vec3, [a, b, c]: [Vec3; 3]) -> f32 {
    let (edges, normal) = ([(a, b), (b, c), (c, a)], (b - a).cross(c - a));
    if edges.iter().all(|&(from, to)| (to - from).cross(point - from).dot(normal) > 0.0) {
        return (point - a).dot(normal).abs() / normal.length();
    }
    let squares = edges.map(|(from, to)| {
        let part = (point - from).dot(to - from) / from.distance_squared(to).max(1e-20);
        point.distance_squared(from.lerp(to, part.clamp(0.0, 1.0)))
    });
    squares[0].min(squares[1]).min(squares[2]).sqrt()
}
