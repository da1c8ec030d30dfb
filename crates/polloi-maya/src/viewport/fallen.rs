//! Distant rag-dolls: each is the shared pose that is most like it, turned to lie as it does.

use glam::{Quat, Vec3, Vec4};
use polloi_motion::{Library, Placed, Tumbling};

/// The most poses that a rag-doll is compared with, which it is on every frame.
const MOST: usize = 12;

/// The shared poses that may stand for a character's rag-dolls.
pub struct Fallen {
    /// Of each part.
    masses: Vec<f32>,
    candidates: Vec<Candidate>,
}

struct Candidate {
    /// An index into the shared poses.
    pose: u8,
    /// Where its first part's joint is.
    position: Vec3,
    /// The inverse of each part's rotation.
    unturns: Vec<Quat>,
}

impl Fallen {
    /// Chooses, of the shared `poses`, the one at `standing` and the lowest of those after it.
    pub fn new(library: &Library, poses: &[Vec<Placed>], standing: usize) -> Self {
        let (parts, head) = (&library.physique().parts, library.character().rig.head);
        let mut chosen = Vec::from_iter(standing..poses.len());
        let height = |pose: usize| poses[pose][head].position.y;
        chosen[1..].sort_by(|&a, &b| height(a).total_cmp(&height(b)));
        let candidate = |&pose: &usize| Candidate {
            pose: pose as u8,
            position: parts.first().map_or(Vec3::ZERO, |part| poses[pose][part.joint].position),
            unturns: parts.iter().map(|part| poses[pose][part.joint].rotation.inverse()).collect(),
        };
        Self {
            masses: parts.iter().map(|part| part.mass).collect(),
            candidates: chosen.iter().take(MOST).map(candidate).collect(),
        }
    }

    /// The pose for the rag-doll of an agent of some size, and where to put that pose's origin:
    /// from the first part's joint, in the shot's axes.
    pub fn of(&self, doll: &Tumbling, size: f32) -> Option<(u8, Placed)> {
        if doll.parts() != self.masses.len() {
            return None;
        }
        let rotations = Vec::from_iter((0..doll.parts()).map(|part| doll.rotation(part)));
        // The sum of the turns that each part needs is their mean, and is longest where they agree.
        let sum = |candidate: &Candidate| {
            let turns = rotations.iter().zip(&candidate.unturns).map(|(&to, &from)| to * from);
            turns
                .map(Vec4::from)
                .zip(&self.masses)
                .fold(Vec4::ZERO, |sum, (turn, mass)| sum + turn * mass.copysign(sum.dot(turn)))
        };
        let sums = self.candidates.iter().map(|candidate| (candidate, sum(candidate)));
        let (best, sum) = sums.max_by(|a, b| a.1.length().total_cmp(&b.1.length()))?;
        let rotation = Quat::from_vec4(sum.try_normalize()?);
        Some((best.pose, Placed { position: rotation * best.position * -size, rotation }))
    }
}
