//! How deep a body is in the ground, in a wall, or in a shape that stands still.

use glam::{Quat, Vec2, Vec3, Vec3Swizzles};
use polloi_crowd::Crowd;
use polloi_nav::{Footprint, Interior, RectangleIndex, Surface};

use crate::figure::{Figure, Subject};
use crate::screen::Screens;
use crate::{Fault, Kind};

/// The furthest that a way out is looked for, in metres.
const DEEPEST: f32 = 2.0;
/// How far to the side a hip is, as a share of a body's height.
const HIP: f32 = 0.05;
/// How far from a root the ground is known to have nothing on it, in metres.
const OPEN: f32 = 1.2;
/// How many ways out are tried, evenly round the level.
const WAYS: usize = 16;

pub struct Solids<'a> {
    crowd: &'a Crowd,
    limit: f32,
    /// The set's steep faces that are higher than a step.
    faces: Vec<[Vec3; 3]>,
    near_faces: RectangleIndex,
    shapes: Vec<Interior>,
    near_shapes: RectangleIndex,
    /// All that is within [`OPEN`] of a face or a shape.
    surroundings: RectangleIndex,
    ways: [Vec3; WAYS],
}

impl<'a> Solids<'a> {
    pub fn new(crowd: &'a Crowd, limit: f32) -> Self {
        let (shot, ground) = (crowd.shot(), crowd.ground());
        let mut faces = Vec::new();
        for surface in &shot.ground {
            let Surface::Mesh(mesh) = surface else { continue };
            let all = mesh.triangles.iter().map(|own| own.map(|at| mesh.points[at as usize]));
            faces.extend(all.filter(|&[a, b, c]| {
                let (normal, limits) = ((b - a).cross(c - a), ground.limits());
                normal.xz().length() > limits.slope * normal.y.abs()
                    && (a.max(b).max(c) - a.min(b).min(c)).y > limits.step
            }));
        }
        let bounds = |&[a, b, c]: &[Vec3; 3]| [a.min(b).min(c).xz(), a.max(b).max(c).xz()];
        let still = shot.shapes.iter().enumerate().filter(|(index, shape)| {
            shape.avoid && shape.is_fixed() && shot.dynamics.free_shape(*index).is_none()
        });
        let volumes = still.map(|(_, shape)| shape.volume(0.0));
        let (shapes, outlines): (_, Vec<_>) =
            volumes.filter_map(|own| Some((own.interior()?, own.bounds(0.0)))).unzip();
        let way =
            |index: usize| Vec2::from_angle(std::f32::consts::TAU * index as f32 / WAYS as f32);
        let grown = |[low, high]: [Vec2; 2]| [low - OPEN, high + OPEN];
        let all = faces.iter().map(bounds).chain(outlines.iter().copied());
        Self {
            crowd,
            limit,
            surroundings: RectangleIndex::new(all.map(grown).collect()),
            near_faces: RectangleIndex::new(faces.iter().map(bounds).collect()),
            faces,
            shapes,
            near_shapes: RectangleIndex::new(outlines),
            ways: std::array::from_fn(|index| way(index).extend(0.0).xzy()),
        }
    }

    /// Reports the deepest part of a figure in a wall, and the deepest in the ground.
    pub fn touch(
        &self,
        subject: &Subject,
        figure: &Figure,
        frame: i32,
        screens: &Screens,
        mut found: impl FnMut(Fault),
    ) {
        let root = figure.root.position.as_vec3();
        let left =
            Quat::from_rotation_y((figure.root.heading % std::f64::consts::TAU) as f32) * Vec3::X;
        let hip = HIP * subject.height;
        let mut deepest = [(Kind::Wall, self.limit, None), (Kind::Ground, self.limit, None)];
        let open = self.open_ground(subject, root);
        for probe in &subject.anatomy.probes {
            let own = figure.point(probe, subject.size);
            let (at, radius) = (root + own, probe.radius * subject.size);
            let is_high = |(level, slope): (f32, f32)| {
                let far = own.xz().length();
                far < OPEN && at.y - radius > level + slope * far
            };
            if open.is_some_and(is_high) {
                continue;
            }
            let depths = match subject.sits {
                true => [0.0, radius - own.y],
                false => {
                    // A limb goes out from its own side of the trunk.
                    let aside = (own - figure.middle).dot(left).clamp(-hip, hip);
                    self.depths(subject, root, (root + figure.middle + left * aside, at), radius)
                }
            };
            for (deepest, depth) in deepest.iter_mut().zip(depths) {
                if depth > deepest.1 {
                    (deepest.1, deepest.2) = (depth, Some((probe.joint, own)));
                }
            }
        }
        for (kind, measured, part) in deepest {
            let Some((joint, own)) = part else { continue };
            let fault = Fault::new(kind, subject.agent, frame, figure.world(own));
            let fault = Fault { measured, limit: self.limit, joint: Some(joint), ..fault };
            found(screens.sized(fault, measured + 0.1 * subject.height, measured));
        }
    }

    /// A height at a root and a slope from there that no ground within [`OPEN`] is above, where no
    /// wall, step or shape is that near. Most of a body is higher, and need not be looked at.
    fn open_ground(&self, subject: &Subject, root: Vec3) -> Option<(f32, f32)> {
        let ground = self.crowd.ground_of(subject.agent);
        let is_open = !(subject.sits || subject.flies)
            && ground.walls_in_a_stride().is_open(root.xz())
            && !ground.steps().are_near(root)
            && self.surroundings.holding(root.xz()).next().is_none();
        let level = is_open.then(|| ground.footing(root))??;
        Some((level + ground.limits().step, ground.limits().slope))
    }

    /// How deep a ball at `at` is in a wall, and in the ground. It hangs from `middle`.
    fn depths(
        &self,
        subject: &Subject,
        root: Vec3,
        (middle, at): (Vec3, Vec3),
        radius: f32,
    ) -> [f32; 2] {
        let own = self.crowd.ground_of(subject.agent);
        let step = own.limits().step;
        // Ground that is well above the agent's own is a ceiling, if there is any other under it.
        let reach = if subject.flies { root.y - step } else { root.y + step };
        let sunk = |at: Vec3| match own.footing(at.with_y(at.y.min(reach))) {
            Some(height) => height - at.y,
            None if subject.flies => f32::MIN,
            None => f32::MAX,
        };
        let under = sunk(at);
        let (mut wall, mut ground) = (0.0_f32, under + radius);
        if under > 0.0 && ground > self.limit {
            // What is just inside a riser or the ground's edge is only as deep as it is from there.
            let out = if under > step { step } else { self.limit.min(0.5 * under) };
            let aside = self.way_out(at, &[], |at| sunk(at) > out);
            let is_beside = under == f32::MAX || under > step && aside < under.min(DEEPEST);
            (wall, ground) = match is_beside {
                true => (aside + radius, 0.0),
                false if aside < DEEPEST => (0.0, under.min(aside) + radius),
                false => (0.0, ground),
            };
        }
        if !self.faces.is_empty() {
            let (from, mut depth) = (middle.with_y(at.y), 0.0);
            let beyond = self.through_faces(from, at, radius);
            if beyond > self.limit {
                // A limb that clips a corner is only as deep as it must move to clear that.
                let crosses = |own: Vec3| self.through_faces(from + own - at, own, 0.0) > 0.0;
                depth = beyond.min(self.way_out(at, &[], crosses) + radius);
            }
            wall = wall.max(depth);
        }
        if !self.shapes.is_empty() && at.y > root.y + Footprint::ANKLE && self.is_in_a_shape(at) {
            let out = self.way_out(at, &[Vec3::Y, Vec3::NEG_Y], |at| self.is_in_a_shape(at));
            wall = wall.max(out + radius);
        }
        [wall, ground]
    }

    fn is_in_a_shape(&self, at: Vec3) -> bool {
        self.near_shapes.holding(at.xz()).any(|index| self.shapes[index].meets(at, at))
    }

    /// The least distance from a point to one that is not inside, on the level or in `other` ways.
    fn way_out(&self, at: Vec3, other: &[Vec3], is_inside: impl Fn(Vec3) -> bool) -> f32 {
        let is_out =
            |far: f32| self.ways.iter().chain(other).any(|&way| !is_inside(at + way * far));
        let (mut near, mut far) = (0.0, self.limit);
        while far < DEEPEST && !is_out(far) {
            (near, far) = (far, 2.0 * far);
        }
        for _ in 0..if near > 0.0 { 6 } else { 0 } {
            let middle = near.midpoint(far);
            *if is_out(middle) { &mut far } else { &mut near } = middle;
        }
        far.min(DEEPEST)
    }

    /// How far a ball reaches past any face that is between it and `from`.
    fn through_faces(&self, from: Vec3, at: Vec3, radius: f32) -> f32 {
        let beyond = |index: usize| {
            let [a, b, c] = self.faces[index];
            let normal = (b - a).cross(c - a).normalize_or_zero();
            let [near, far] = [from, at].map(|end| normal.dot(end - a));
            let crossing = from.lerp(at, near / (near - far));
            let is_within =
                |[start, end]: [Vec3; 2]| (end - start).cross(crossing - start).dot(normal) >= 0.0;
            let crosses = near * far < 0.0 && [[a, b], [b, c], [c, a]].into_iter().all(is_within);
            // One that is only just under the top of a low wall is no deeper than that.
            crosses.then(|| far.abs().min(a.y.max(b.y).max(c.y) - at.y) + radius)
        };
        self.near_faces.along(from.xz(), at.xz()).filter_map(beyond).fold(0.0, f32::max)
    }
}
