//! A pose with only the digits that its bound needs.

use glam::{DVec3, Quat, Vec3};
use polloi_motion::keys::{Blend, LANES, Placer, position};
use polloi_motion::{Pose, Skeleton};

use crate::Export;
use crate::layer::{Layer, decimals, round};

/// The most decimals of a quaternion, and of degrees.
const FINEST: [usize; 2] = [6, 3];
/// The metres under which rounding is not checked.
const FINEST_STEP: f32 = 1e-6;
/// The part of a budget that is measured. The rest is for quaternions not quite of unit length,
/// which USD does not normalise.
const MEASURED: f32 = 0.75;

/// A pose as a reader finds it.
pub struct Rounded {
    pub pose: Pose,
    /// Each joint's rotation with the rig's own axes, as `w, x, y, z`, and its decimals.
    turns: Vec<([f32; 4], u8)>,
    /// The decimals of a length.
    pub lengths: usize,
    /// The decimals of the heading.
    pub degrees: usize,
}

impl Rounded {
    /// Rounds a pose as coarsely as moves no joint or tip by more than `budget` metres.
    pub fn new(export: &Export, character: usize, pose: &Pose, budget: f32) -> Self {
        Self::all(export, character, &[(pose, budget)]).remove(0)
    }

    /// The same for many poses, each with its budget, which is quicker.
    pub fn all(export: &Export, character: usize, poses: &[(&Pose, f32)]) -> Vec<Self> {
        let in_steps = |at: usize, step: f32| Self::in_steps(export, character, poses[at].0, step);
        let mut untried = Vec::from_iter(poses.iter().map(|own| own.1 / 2.0).enumerate());
        let mut all = Vec::from_iter(untried.iter().map(|&(at, step)| in_steps(at, step)));
        let mut placer = Placer::new(export.baker.layout(character));
        while !untried.is_empty() {
            untried.retain(|own| own.1 >= FINEST_STEP);
            for some in std::mem::take(&mut untried).chunks(LANES / 2) {
                let pairs = some.iter().flat_map(|&(at, _)| {
                    let exact = poses[at].0;
                    [exact, &all[at].pose].map(|own| Blend::of(own, exact.root.position))
                });
                placer.place(&Vec::from_iter(pairs));
                for (pair, &(at, step)) in some.iter().enumerate() {
                    let mut points = placer.points(2 * pair).zip(placer.points(2 * pair + 1));
                    if points.any(|(exact, found)| exact.distance(found) > MEASURED * poses[at].1) {
                        all[at] = in_steps(at, step / 2.5);
                        untried.push((at, step / 2.5));
                    }
                }
            }
        }
        all
    }

    /// The last digit of each number moves what is below it by about `step` metres at most.
    fn in_steps(export: &Export, character: usize, exact: &Pose, step: f32) -> Self {
        let (skeleton, units) =
            (&export.shot.characters[character].skeleton, export.shot.space.units);
        let (levers, mut pose) = (&export.reaches[character].levers, exact.clone());
        let lengths = Layer::decimals_within(units.metres(), step / exact.size.max(1.0));
        let point =
            |point: DVec3| point.map(|own| round(own / units.metres(), lengths) * units.metres());
        let angle = |joint: usize| f64::from(step / (levers[joint].max(0.05) * exact.size));
        let degrees = decimals(angle(0).to_degrees(), FINEST[1]);
        pose.root.position = point(pose.root.position);
        pose.root.heading = round(pose.root.heading.to_degrees(), degrees).to_radians();

        let mut turns = Vec::with_capacity(skeleton.joints.len());
        for (index, joint) in skeleton.joints.iter().enumerate() {
            let above = joint.parent.map_or(Quat::IDENTITY, |parent| skeleton.joints[parent].axes);
            let at = position(exact, index, joint.offset);
            let own = skeleton.oriented(index, at, exact.rotations[index]);
            let digits = decimals(angle(index), FINEST[0]).max(1);
            let turn @ [w, x, y, z] = unit(own.rotation, digits);
            turns.push((turn, digits as u8));
            let found = Quat::from_xyzw(x, y, z, w).normalize();
            pose.rotations[index] = above * found * joint.axes.inverse();
            if index == 0 || joint.slides {
                let at = above * point(own.position.as_dvec3()).as_vec3();
                match pose.shifts.get_mut(index).filter(|_| index > 0) {
                    Some(shift) => *shift = at - joint.offset,
                    None if index == 0 => pose.hips = at,
                    None => {}
                }
            }
        }
        Self { pose, turns, lengths, degrees }
    }

    pub fn write_rotations(&self, layer: &mut Layer) {
        layer.list(&self.turns, |layer, (turn, digits)| {
            // The largest part may have one more, and the others' is a zero, which is left out.
            layer.terse(&turn.map(f64::from), usize::from(*digits + 1).min(FINEST[0]));
        });
    }

    pub fn write_translations(&self, layer: &mut Layer, skeleton: &Skeleton) {
        layer.list(skeleton.joints.iter().enumerate(), |layer, (index, joint)| {
            let at: Vec3 = position(&self.pose, index, joint.offset);
            let at = skeleton.oriented(index, at, Quat::IDENTITY).position;
            layer.terse_point(at, layer.decimals);
        });
    }
}

/// A rotation as `w, x, y, z` with so many decimals, and its largest part chosen to keep its length.
fn unit(rotation: Quat, digits: usize) -> [f32; 4] {
    let exact = [rotation.w, rotation.x, rotation.y, rotation.z].map(f64::from);
    let largest =
        (0..4).fold(0, |best, at| if exact[at].abs() > exact[best].abs() { at } else { best });
    let mut parts = exact.map(|part| round(part, digits));
    parts[largest] = 0.0;
    let rest = (1.0 - parts.iter().map(|part| part * part).sum::<f64>()).max(0.0).sqrt();
    // An error in the length moves a point in proportion to the turn.
    let digits = if largest == 0 && rest > 0.99 { digits } else { (digits + 1).min(FINEST[0]) };
    parts[largest] = round(rest, digits).copysign(exact[largest]);
    parts.map(|part| part as f32)
}
