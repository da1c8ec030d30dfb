//! A field as lines, for the viewport and the preview.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};

use crate::{Course, Current};

/// How far out a field that reaches everywhere is drawn, in metres.
const ENDLESS: f32 = 4.0;
/// The most rows of arrows along a curve.
const MOST_ROWS: f32 = 40.0;

/// Points evenly round a circle, and the first again.
fn circle(centre: Vec3, [one, other]: [Vec3; 2], pieces: usize) -> Vec<Vec3> {
    let turns = (0..=pieces).map(|piece| Vec2::from_angle(TAU * piece as f32 / pieces as f32));
    turns.map(|turn| centre + one * turn.x + other * turn.y).collect()
}

impl Current {
    /// The ends of lines that show where it starts to fade and where it ends, with circles of so
    /// many pieces, and of arrows as long as it carries in a second.
    pub fn sketch(&self, pieces: usize) -> Vec<[Vec3; 2]> {
        let size = if self.radius > 0.0 { self.radius } else { ENDLESS };
        let reaches = [self.radius, self.radius * (1.0 - self.falloff)];
        let reaches = || reaches.into_iter().filter(|&reach| reach > 0.0);
        let (mut strips, mut tails) = (Vec::new(), Vec::new());
        let mut around = |centre: Vec3, planes: &[[Vec3; 2]]| {
            for (plane, reach) in planes.iter().flat_map(|own| reaches().map(move |r| (own, r))) {
                strips.push(circle(centre, plane.map(|axis| axis * reach), pieces));
            }
            for share in [0.35, 0.7] {
                tails.extend(&circle(centre, planes[0].map(|axis| axis * size * share), 8)[1..]);
            }
        };
        match &self.course {
            Course::Wind(centre, _) | Course::Attractor(centre) => {
                around(*centre, &[[Vec3::X, Vec3::Z], [Vec3::X, Vec3::Y], [Vec3::Y, Vec3::Z]])
            }
            Course::Vortex(centre, axis) => {
                around(*centre, &[axis.any_orthonormal_pair().into()]);
                strips.push(vec![*centre, centre + axis * size]);
            }
            Course::Curve(line) => {
                let left = |tangent: Vec3| Vec3::Y.cross(tangent).normalize_or(Vec3::X);
                for side in reaches().flat_map(|reach| [reach, -reach]).chain([0.0]) {
                    strips.push(
                        line.stations().map(|own| own.at + left(own.tangent) * side).collect(),
                    );
                }
                let rows =
                    (line.length() / size.max(1.5 * self.strength.abs())).clamp(1.0, MOST_ROWS);
                for row in 0..rows as usize {
                    let own = line.at((row as f32 + 0.5) / rows.trunc());
                    tails.extend(
                        [-0.5, 0.0, 0.5].map(|side| own.at + left(own.tangent) * side * size),
                    );
                }
            }
        }
        for tail in tails {
            let velocity = self.velocity(tail);
            let barb = Vec3::Y.cross(velocity).normalize_or(Vec3::X) * (0.12 * velocity.length());
            let neck = tail + velocity * 0.75;
            strips.extend([
                vec![tail, tail + velocity],
                vec![neck + barb, tail + velocity, neck - barb],
            ]);
        }
        strips.iter().flat_map(|strip| strip.windows(2).map(|ends| [ends[0], ends[1]])).collect()
    }
}
