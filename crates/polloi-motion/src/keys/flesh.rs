//! The points of a skin whose error is bounded, and how far any of it reaches.

use glam::Vec3;

use crate::{Character, Pose, Vertex};

/// The farthest vertex that mostly follows each joint, from that joint.
pub(super) fn tips(character: &Character, rest: &[Vec3]) -> Vec<Vec3> {
    let mut tips = vec![Vec3::ZERO; rest.len()];
    for vertex in character.wardrobe.vertices() {
        for (joint, _) in pulls(vertex).filter(|pull| pull.1 >= 0.5) {
            let tip = vertex.position - rest[joint];
            if tip.length_squared() >= tips[joint].length_squared() {
                tips[joint] = tip;
            }
        }
    }
    tips
}

/// For each rigid piece, its joint and two vertices from there that no turn can both leave still.
pub(super) fn corners(character: &Character, rest: &[Vec3]) -> Vec<(usize, [Vec3; 2])> {
    let corners = character.wardrobe.pieces.iter().filter_map(|piece| {
        let joint = piece.joint?;
        let farthest = |measure: &dyn Fn(Vec3) -> f32| {
            let points = piece.levels[0].vertices.iter().map(|own| own.position - rest[joint]);
            points.max_by(|a, b| measure(*a).total_cmp(&measure(*b)))
        };
        let tip = farthest(&Vec3::length)?;
        Some((joint, [tip, farthest(&|point| point.cross(tip).length())?]))
    });
    corners.collect()
}

/// How far a character's skin can be from the joints that have no parent, however the rest turn.
pub struct Reach {
    /// The joints with no parent, each with its offset and its reach while nothing slides.
    tops: Vec<(usize, Vec3, f32)>,
    /// How far the skin and joints below each joint can be from it, while nothing slides.
    pub levers: Vec<f32>,
}

impl Reach {
    /// Studies a character.
    pub fn new(character: &Character) -> Self {
        let (joints, rest) = (&character.skeleton.joints, character.skeleton.rest_positions());
        let mut reaches = vec![0.0_f32; joints.len()];
        for vertex in character.wardrobe.vertices() {
            for (joint, _) in pulls(vertex) {
                reaches[joint] = reaches[joint].max(vertex.position.distance(rest[joint]));
            }
        }
        let mut tops = Vec::new();
        for (index, joint) in joints.iter().enumerate().rev() {
            match joint.parent {
                Some(at) => reaches[at] = reaches[at].max(reaches[index] + joint.offset.length()),
                None => tops.push((index, joint.offset, reaches[index])),
            }
        }
        Self { tops, levers: reaches }
    }

    /// Corners of boxes that hold a pose's skin, in the skeleton's space.
    pub fn corners(&self, pose: &Pose) -> impl Iterator<Item = Vec3> + Clone {
        let hangs = |joint: &usize| self.tops.iter().all(|top| top.0 != *joint);
        let slid = (0..pose.shifts.len()).filter(|&at| pose.shifts[at] != Vec3::ZERO).filter(hangs);
        let slid: f32 = slid.map(|joint| pose.shifts[joint].length()).sum();
        self.tops.iter().flat_map(move |&(joint, offset, reach)| {
            let centre = super::position(pose, joint, offset);
            [centre - (reach + slid), centre + (reach + slid)]
        })
    }
}

fn pulls(vertex: &Vertex) -> impl Iterator<Item = (usize, f32)> {
    std::iter::zip(vertex.joints.map(usize::from), vertex.weights).filter(|pull| pull.1 > 0.0)
}
