//! The floor's walls as steering takes them, which is by height and not by face.

use glam::{Vec3, Vec3Swizzles};

use super::{Floor, Place};
use crate::walls::Wall;

/// How far apart the heights along a wall are tried, in metres.
const SPACING: f32 = 0.5;
/// How far the foot of a wall may be from the floor's height, in metres.
const SAG: f32 = 0.2;

impl Floor {
    /// Every wall, in pieces that follow the floor's height.
    pub(crate) fn fences(&self) -> Vec<Wall> {
        let mut fences = Vec::new();
        for side in self.walls() {
            let [from, to] = self.ends(side).map(Vec3::xz);
            let count = if self.relief.is_level(side.face) {
                1
            } else {
                (from.distance(to) / SPACING).clamp(1.0, 8192.0) as usize
            };
            let feet = (0..=count).map(|index| from.lerp(to, index as f32 / count as f32));
            let feet: Vec<_> = feet.map(|at| self.point(Place { face: side.face, at })).collect();
            let outwards = (from - to).perp().normalize_or_zero();
            let mut runs = vec![(0, count)];
            while let Some((first, last)) = runs.pop() {
                let ends = [feet[first], feet[last]];
                let line = |own: usize| {
                    ends[0].lerp(ends[1], (own - first) as f32 / (last - first) as f32)
                };
                if (first..last).all(|own| (feet[own].y - line(own).y).abs() < SAG)
                    || last - first == 1
                {
                    fences.push(Wall::of_edge(ends, outwards));
                } else {
                    runs.extend([(first.midpoint(last), last), (first, first.midpoint(last))]);
                }
            }
        }
        fences
    }
}
