//! Euler angles that do not flip.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::Quat;

/// The middle angle past which the other two swing nearly three times as fast as a joint turns.
const NEAR_LOCK: f32 = 1.2;

/// The order in which a joint turns about its axes, numbered as Maya's `rotateOrder` is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum RotateOrder {
    Xyz,
    Yzx,
    Zxy,
    Xzy,
    Yxz,
    Zyx,
}

impl RotateOrder {
    /// Every order, by its number.
    pub const ALL: [Self; 6] = [Self::Xyz, Self::Yzx, Self::Zxy, Self::Xzy, Self::Yxz, Self::Zyx];

    /// The order whose middle angle stays farthest from a quarter turn, where the other two spin.
    pub(super) fn safest(rotations: impl Iterator<Item = Quat> + Clone) -> Self {
        let risk = |order: &Self| order.risk(rotations.clone());
        Self::ALL.into_iter().min_by(|a, b| risk(a).total_cmp(&risk(b))).unwrap_or(Self::Xyz)
    }

    /// This order, or else the safest if these rotations bring this one near gimbal lock.
    pub fn unless_it_locks(self, rotations: &[Quat]) -> Self {
        let all = rotations.iter().copied();
        if self.risk(all.clone()) < NEAR_LOCK { self } else { Self::safest(all) }
    }

    /// The greatest middle angle. Below half a radian any order is safe, and Maya's default comes
    /// first.
    pub(super) fn risk(self, rotations: impl Iterator<Item = Quat>) -> f32 {
        rotations.map(|rotation| self.angles(rotation)[1].abs()).fold(0.5, f32::max)
    }

    /// The axes from the parent's side to the child's, which is the name backwards.
    pub fn axes(self) -> [usize; 3] {
        [[2, 1, 0], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [0, 1, 2]][self as usize]
    }

    /// The angles about [`Self::axes`], with the middle one within a quarter turn.
    ///
    /// It works on the quaternion's half angles, which stay accurate at gimbal lock.
    pub fn angles(self, rotation: Quat) -> [f32; 3] {
        let [outer, middle, inner] = self.axes().map(|axis| rotation.xyz()[axis]);
        let (sign, real) = (if (self as usize) < 3 { 1.0 } else { -1.0 }, rotation.w);
        if middle == 0.0 && outer == 0.0 {
            return [0.0, 0.0, nearest_turn(2.0 * libm::atan2f(inner, real), 0.0)];
        }
        let sum = glam::vec2(real - middle, inner + outer * sign);
        let difference = glam::vec2(real + middle, outer * sign - inner);
        let middle = 2.0 * libm::atan2f(difference.length(), sum.length()) - FRAC_PI_2;
        let [sum, difference] = [sum, difference].map(|half| libm::atan2f(half.y, half.x));
        [nearest_turn((sum + difference) * sign, 0.0), middle, nearest_turn(sum - difference, 0.0)]
    }

    /// Other angles for the same rotation, in any order: those closest to `previous`.
    pub fn closest(angles: [f32; 3], previous: [f32; 3]) -> [f32; 3] {
        closest_branch(angles, previous).0
    }
}

/// [`RotateOrder::closest`], and whether its middle angle runs the other way.
pub(super) fn closest_branch(angles: [f32; 3], previous: [f32; 3]) -> ([f32; 3], bool) {
    let near = |angles: [f32; 3]| [0, 1, 2].map(|at| nearest_turn(angles[at], previous[at]));
    let gap = |angles: [f32; 3]| (0..3).map(|at| (angles[at] - previous[at]).abs()).sum::<f32>();
    // The other branch is half a turn away on two axes.
    if gap(angles) < 1.0 {
        return (angles, false);
    }
    let (same, other) = (near(angles), near([angles[0] + PI, PI - angles[1], angles[2] + PI]));
    if gap(other) < gap(same) { (other, true) } else { (same, false) }
}

fn nearest_turn(angle: f32, to: f32) -> f32 {
    if (angle - to).abs() <= PI { angle } else { angle + TAU * ((to - angle) / TAU).round() }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;

    fn compose(order: RotateOrder, angles: [f32; 3]) -> Quat {
        std::iter::zip(order.axes(), angles)
            .map(|(axis, angle)| Quat::from_axis_angle(Vec3::AXES[axis], angle))
            .product()
    }

    #[test]
    fn every_order_gives_the_rotation_back_even_at_gimbal_lock() {
        for order in RotateOrder::ALL {
            for angles in
                [[0.3, -0.7, 2.9], [-3.0, FRAC_PI_2, 1.0], [0.0, 0.0, -2.0], [1.0, 2.5, 0.0]]
            {
                let rotation = compose(order, angles);
                let back = compose(order, order.angles(rotation));
                assert!(back.abs_diff_eq(rotation, 2e-6) || back.abs_diff_eq(-rotation, 2e-6));
            }
        }
    }

    #[test]
    fn angles_count_on_through_whole_turns_and_past_the_pole() {
        let mut previous = [0.0; 3];
        for step in 1..100 {
            let angles = [0.2, 0.13, -0.17].map(|rate| rate * step as f32);
            let found = RotateOrder::Zxy.angles(compose(RotateOrder::Zxy, angles));
            previous = RotateOrder::closest(found, previous);
            assert!(Vec3::from(previous).abs_diff_eq(angles.into(), 1e-3), "step {step}");
        }
    }

    #[test]
    fn a_hinge_that_passes_a_quarter_turn_is_not_the_middle_axis() {
        let elbow = (0..20).map(|step| Quat::from_rotation_y(0.1 * step as f32));
        assert_ne!(RotateOrder::safest(elbow).axes()[1], 1);
    }
}
