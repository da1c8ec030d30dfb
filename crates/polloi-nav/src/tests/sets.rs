//! Sets for the floor's tests, and what must hold of every floor.

use glam::{Quat, Vec2, Vec3, Vec3Swizzles, vec3};

use crate::{Floor, Ground, Limits, Mesh, Place, Surface, WALL};

/// Faces that are added one by one, with corners of their own.
#[derive(Clone, Default)]
pub(super) struct Set(pub Vec<[Vec3; 3]>);

impl Set {
    pub fn quad(&mut self, [a, b, c, d]: [Vec3; 4]) -> &mut Self {
        self.0.extend([[a, b, c], [a, c, d]]);
        self
    }

    /// Between two corners in plan, rising along X from the first's height to the second's.
    pub fn ramp(&mut self, from: [f32; 3], to: [f32; 3]) -> &mut Self {
        let (from, to) = (Vec3::from(from), Vec3::from(to));
        self.quad([from, to.with_z(from.z), to, from.with_z(to.z)])
    }

    /// Upright, between two opposite corners.
    pub fn wall(&mut self, from: [f32; 3], to: [f32; 3]) -> &mut Self {
        let (from, to) = (Vec3::from(from), Vec3::from(to));
        self.quad([from, to.with_y(from.y), to, from.with_y(to.y)])
    }

    pub fn block(&mut self, [x, y, z]: [f32; 3], [right, top, far]: [f32; 3]) -> &mut Self {
        self.ramp([x, y, z], [right, y, far]).ramp([x, top, z], [right, top, far]);
        self.wall([x, y, z], [right, top, z]).wall([x, y, far], [right, top, far]);
        self.wall([x, y, z], [x, top, far]).wall([right, y, z], [right, top, far])
    }

    pub fn turned(&self, angle: f32, shift: Vec3) -> Self {
        let turn = Quat::from_rotation_y(angle);
        Self(self.0.iter().map(|face| face.map(|at| turn * at + shift)).collect())
    }

    pub fn surface(&self) -> Surface {
        let triangles = (0..self.0.len() as u32).map(|own| [0, 1, 2].map(|at| 3 * own + at));
        Surface::Mesh(Mesh { points: self.0.concat(), triangles: triangles.collect() })
    }

    pub fn ground(&self) -> Ground {
        checked(&[self.surface()], Limits::default())
    }
}

/// Numbers from a seed, by SplitMix64.
pub(super) struct Dice(pub u64);

impl Dice {
    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        low + (high - low) * (mixed >> 40) as f32 / (1 << 24) as f32
    }

    pub fn point(&mut self, low: f32, high: f32) -> Vec3 {
        vec3(self.between(low, high), 0.0, self.between(low, high))
    }
}

pub(super) fn area(floor: &Floor, faces: impl Iterator<Item = u32>) -> f64 {
    let own = faces.map(|face| floor.corners(face).map(|at| at.xz().as_dvec2()));
    own.map(|[a, b, c]| (b - a).perp_dot(c - a) / 2.0).sum()
}

pub(super) fn middle(floor: &Floor, face: u32) -> Place {
    Place { face, at: floor.corners(face).map(Vec3::xz).iter().sum::<Vec2>() / 3.0 }
}

/// The faces that can be reached from a point, which must be on the floor.
pub(super) fn reached(floor: &Floor, from: [f32; 3]) -> Vec<u32> {
    let place = floor.locate(from.into()).unwrap();
    assert!((floor.point(place).y - from[1]).abs() < 0.1, "no floor at {from:?}");
    let (mut faces, mut next) = (vec![place.face], 0);
    while let Some(&face) = faces.get(next) {
        for other in floor.faces[face as usize].across {
            if other != WALL && !faces.contains(&other) {
                faces.push(other);
            }
        }
        next += 1;
    }
    faces
}

pub(super) fn joins(ground: &Ground, from: [f32; 3], to: [f32; 3]) -> bool {
    reached(ground.floor(), from).contains(&reached(ground.floor(), to)[0])
}

/// A ground whose floor is manifold, has only the walls' corners, and has no overlap in a layer.
pub(super) fn checked(surfaces: &[Surface], limits: Limits) -> Ground {
    let ground = Ground::new(surfaces, limits);
    let floor = ground.floor();
    let mut walls = vec![0; floor.points.len()];
    for (face, own) in floor.faces.iter().zip(0..) {
        assert!(area(floor, [own].into_iter()) > 0.0);
        for side in 0..3 {
            let (from, to) = (face.corners[side], face.corners[(side + 1) % 3]);
            let Some(other) = floor.faces.get(face.across[side] as usize) else {
                walls[from as usize] += 1;
                continue;
            };
            let back = other.corners.iter().position(|&corner| corner == to).unwrap();
            assert_eq!((other.corners[(back + 1) % 3], other.across[back]), (from, own));
        }
        let at = middle(floor, own).at;
        let others = floor.faces.iter().zip(0..).filter(|(other, _)| other.layer == face.layer);
        let over = others.filter(|&(_, other)| {
            let [a, b, c] = floor.corners(other).map(Vec3::xz);
            let inside = |(from, to): (Vec2, Vec2)| (to - from).normalize().perp_dot(at - from);
            other != own && [(a, b), (b, c), (c, a)].into_iter().all(|side| inside(side) > 3e-3)
        });
        assert_eq!(over.count(), 0, "a layer overlaps itself at {at}");
    }
    assert_eq!(walls.iter().zip(&floor.points).find(|own| *own.0 != 1), None);
    ground
}
