//! Blending poses and placing their nodes, several at once.

use std::array::from_fn;
use std::f64::consts::TAU;

use fearless_simd::{Level, dispatch, f32x4, f32x8, prelude::*};
use glam::{DVec3, Quat, Vec3};

use super::Layout;
use super::chain::Vectors;
use super::poses::{NEARLY_STRAIGHT, shift};
use crate::Pose;

/// How many poses are placed at once.
pub const LANES: usize = 8;

/// The pose that [`super::between`] gives.
#[derive(Clone, Copy)]
pub struct Blend<'a> {
    /// The key before.
    pub from: &'a Pose,
    /// The key after.
    pub to: &'a Pose,
    /// The part of the way.
    pub part: f64,
    /// What its points are measured from.
    pub origin: DVec3,
}

/// The nodes of the poses that were last placed.
pub struct Placer<'a> {
    layout: &'a Layout,
    pub(super) positions: Vec<Vectors<LANES>>,
    rotations: Vec<[[f32; LANES]; 4]>,
}

/// X, Y and Z in each lane.
type Points<S> = [f32x8<S>; 3];
/// X, Y, Z and W in each lane.
type Quats<S> = [f32x8<S>; 4];

impl<'a> Blend<'a> {
    /// One pose as it is.
    pub fn of(pose: &'a Pose, origin: DVec3) -> Self {
        Self { from: pose, to: pose, part: 0.0, origin }
    }

    /// A joint's position in its parent's space.
    fn position(&self, joint: usize, offset: Vec3) -> Vec3 {
        match joint {
            0 => self.from.hips.lerp(self.to.hips, self.part as f32),
            _ => offset + shift(self.from, joint).lerp(shift(self.to, joint), self.part as f32),
        }
    }
}

impl<'a> Placer<'a> {
    /// For a layout of the character's own skeleton, as [`Layout::new`] makes.
    pub fn new(layout: &'a Layout) -> Self {
        assert!(layout.rearranged.is_none(), "whole poses are keyed on their own skeleton");
        let (positions, rotations) = (Vectors::all(Vec3::ZERO), [[0.0; LANES]; 4]);
        let count = layout.nodes.len();
        Self { layout, positions: vec![positions; count], rotations: vec![rotations; count] }
    }

    /// Places from one to [`LANES`] poses.
    pub fn place(&mut self, blends: &[Blend]) {
        self.place_with(Level::new(), blends);
    }

    /// The points of one of those whose error is bounded: its joints, and then the tips.
    pub fn points(&self, lane: usize) -> impl Iterator<Item = Vec3> {
        self.positions[1..].iter().map(move |own| own.at(lane))
    }

    pub(super) fn place_with(&mut self, level: Level, blends: &[Blend]) {
        for (lane, Blend { from, to, part, origin }) in blends.iter().enumerate() {
            let position = from.root.position.lerp(to.root.position, *part) - *origin;
            self.positions[0].set(lane, position.as_vec3());
            let heading = from.root.heading + (to.root.heading - from.root.heading) * part;
            let rotation = Quat::from_rotation_y((heading % TAU) as f32).to_array();
            self.rotations[0].iter_mut().zip(rotation).for_each(|(all, own)| all[lane] = own);
        }
        let lanes = from_fn(|lane| &blends[lane.min(blends.len() - 1)]);
        dispatch!(level, simd => self.descend(simd, lanes));
    }

    /// Places each node below the root.
    #[inline(always)]
    fn descend<S: Simd>(&mut self, simd: S, lanes: [&Blend; LANES]) {
        let size = f32x8::load_array(simd, lanes.map(|own| own.from.size));
        let part = f32x8::load_array(simd, lanes.map(|own| own.part as f32));
        let from = lanes.map(|own| &own.from.rotations[..]);
        let to = lanes.map(|own| &own.to.rotations[..]);
        for (index, node) in self.layout.nodes.iter().enumerate().skip(1) {
            let joint = self.layout.links.get(index - 1).map(|link| link.joint);
            let mut local = [f32x8::splat(simd, 0.0); 3];
            for (axis, local) in local.iter_mut().enumerate() {
                *local = f32x8::splat(simd, node.rest[axis]);
            }
            if let Some(joint) = joint.filter(|_| node.slides()) {
                let mut own = Vectors::all(Vec3::ZERO);
                (0..LANES).for_each(|lane| own.set(lane, lanes[lane].position(joint, node.rest)));
                local = load(simd, &own.0);
            }
            let above = load(simd, &self.rotations[node.parent]);
            let moved = rotate(above, [local[0] * size, local[1] * size, local[2] * size]);
            let start = load(simd, &self.positions[node.parent].0);
            for (axis, own) in self.positions[index].0.iter_mut().enumerate() {
                (start[axis] + moved[axis]).store_array(own);
            }
            if let Some(joint) = joint {
                let turned = multiply(above, slerp(simd, (&from, &to), joint, part));
                for (own, turned) in self.rotations[index].iter_mut().zip(turned) {
                    turned.store_array(own);
                }
            }
        }
    }
}

#[inline(always)]
fn load<S: Simd, const N: usize>(simd: S, rows: &[[f32; LANES]; N]) -> [f32x8<S>; N] {
    let mut loaded = [f32x8::splat(simd, 0.0); N];
    for (own, row) in loaded.iter_mut().zip(rows) {
        *own = f32x8::load_array_ref(simd, row);
    }
    loaded
}

/// One joint's rotation in each lane. Transposing is cheaper than loading each number.
#[inline(always)]
fn gather<S: Simd>(simd: S, poses: &[&[Quat]; LANES], joint: usize) -> Quats<S> {
    let mut pairs = [f32x8::splat(simd, 0.0); 4];
    for (pair, [one, other]) in pairs.iter_mut().zip(poses.as_chunks().0) {
        let one = f32x4::load_array_ref(simd, one[joint].as_ref());
        *pair = one.combine(f32x4::load_array_ref(simd, other[joint].as_ref()));
    }
    let (first, second) = (pairs[0].deinterleave(pairs[1]), pairs[2].deinterleave(pairs[3]));
    let ((x, z), (y, w)) = (first.0.deinterleave(second.0), first.1.deinterleave(second.1));
    [x, y, z, w]
}

/// As [`super::between`] blends a joint.
#[inline(always)]
fn slerp<S: Simd>(
    simd: S,
    poses: (&[&[Quat]; LANES], &[&[Quat]; LANES]),
    joint: usize,
    part: f32x8<S>,
) -> Quats<S> {
    let (from, to) = (gather(simd, poses.0, joint), gather(simd, poses.1, joint));
    let (one, signed) = (f32x8::splat(simd, 1.0), dot(from, to));
    let cosine = signed.abs();
    let eased = part + part * (one - part) * (one - part * 2.0) * (one - cosine) / 3.0;
    let (rest, towards) = (one - eased, signed.simd_ge(0.0).select(eased, -eased));
    let mut blend = from;
    for (own, to) in blend.iter_mut().zip(to) {
        *own = *own * rest + to * towards;
    }
    let scale = one / dot(blend, blend).sqrt();
    for (own, from) in blend.iter_mut().zip(from) {
        *own = part.simd_eq(0.0).select(from, *own * scale);
    }
    let mut wide = cosine.simd_lt(NEARLY_STRAIGHT).to_bitmask();
    while wide != 0 {
        let lane = wide.trailing_zeros() as usize;
        let exact = poses.0[lane][joint].slerp(poses.1[lane][joint], part[lane]);
        for (own, exact) in blend.iter_mut().zip(exact.to_array()) {
            own[lane] = exact;
        }
        wide &= wide - 1;
    }
    blend
}

#[inline(always)]
fn dot<S: Simd>(one: Quats<S>, other: Quats<S>) -> f32x8<S> {
    one[0] * other[0] + one[1] * other[1] + one[2] * other[2] + one[3] * other[3]
}

#[inline(always)]
fn multiply<S: Simd>([x0, y0, z0, w0]: Quats<S>, [x1, y1, z1, w1]: Quats<S>) -> Quats<S> {
    [
        w0 * x1 + x0 * w1 + y0 * z1 - z0 * y1,
        w0 * y1 - x0 * z1 + y0 * w1 + z0 * x1,
        w0 * z1 + x0 * y1 - y0 * x1 + z0 * w1,
        w0 * w1 - x0 * x1 - y0 * y1 - z0 * z1,
    ]
}

#[inline(always)]
fn rotate<S: Simd>([x, y, z, w]: Quats<S>, [a, b, c]: Points<S>) -> Points<S> {
    let (kept, along, across) =
        (w * w - (x * x + y * y + z * z), (a * x + b * y + c * z) * 2.0, w * 2.0);
    [
        a * kept + x * along + (y * c - b * z) * across,
        b * kept + y * along + (z * a - c * x) * across,
        c * kept + z * along + (x * b - a * y) * across,
    ]
}
