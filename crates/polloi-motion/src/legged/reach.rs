//! IK for a leg of any number of joints, by damped least squares (Wampler, 1986).

use glam::{Mat3, Quat, Vec3};

use crate::Placed;

const PASSES: usize = 16;

/// Turns a chain's joints as little as will move its last by `shift`. That one keeps its rotation.
/// All are in one space, and `length` is the chain's.
pub(super) fn reach(chain: &mut [Placed], shift: Vec3, length: f32) {
    let last = chain.len() - 1;
    let (target, kept) = (chain[last].position + shift, chain[last].rotation);
    for _ in 0..PASSES {
        let end = chain[last].position;
        let miss = (target - end).clamp_length_max(0.2 * length);
        if miss.length() < 1e-4 * length {
            break;
        }
        let (mut give, mut levers) = (Mat3::ZERO, 0.0);
        for lever in chain[..last].iter().map(|joint| end - joint.position) {
            let along = Mat3::from_cols(lever * lever.x, lever * lever.y, lever * lever.z);
            give += Mat3::IDENTITY * lever.length_squared() - along;
            levers += lever.length();
        }
        // Damping that grows with the miss keeps a leg at full stretch from shaking.
        let damping = 1e-3 * length * length + 0.5 * levers * miss.length();
        let pull = (give + Mat3::IDENTITY * damping).inverse() * miss;
        for joint in (0..last).rev() {
            let pivot = chain[joint].position;
            let half_turn = 0.5 * (end - pivot).cross(pull);
            let turn = Quat::from_vec4(half_turn.extend(1.0).normalize_or(glam::Vec4::W));
            for below in &mut chain[joint..] {
                below.position = pivot + turn * (below.position - pivot);
                below.rotation = turn * below.rotation;
            }
        }
    }
    chain[last].rotation = kept;
}
