//! One agent as BVH, with a row for every frame.

use std::f64::consts::{PI, TAU};
use std::path::Path;

use glam::{DQuat, DVec3, EulerRot};
use polloi_crowd::{Crowd, Selection};
use polloi_job::{Error, Job, Output, Result};
use polloi_motion::keys::{RotateOrder, position};
use polloi_motion::{Pose, Skeleton};
use polloi_shot::{Shot, Up};

use crate::writing::{identifiers, push_numbers, push_text};

/// Metres from a last joint to its end site, which other programs need to draw a bone.
const END_SITE: f64 = 0.05;

/// Z, X and then Y from the parent's side, as most BVH files have it.
const USUAL_ORDER: RotateOrder = RotateOrder::Yxz;

/// The skeleton as BVH has it: one tree, in the shot's units and axes, at the agent's size.
struct Tree<'a> {
    shot: &'a Shot,
    skeleton: &'a Skeleton,
    /// From Polloi's axes to the shot's.
    turn: DQuat,
    /// Decimals that keep a micrometre.
    decimals: usize,
    /// For each joint.
    orders: Vec<RotateOrder>,
}

/// Writes the one agent that is selected.
pub fn export(crowd: &Crowd, selection: &Selection, path: &Path, job: &mut Job) -> Result<()> {
    if selection.agents.len() != 1 {
        let count = selection.agents.len();
        return Err(Error::new(format!("a `.bvh` holds one agent, and {count} are chosen"))
            .help("choose one by its number, as with `--agents 7`, or export a `.glb`"));
    }
    let (shot, frames) = (crowd.shot(), selection.frames.clone());
    let actor = crowd.actors(&selection.agents, frames.clone())?.remove(0);
    let mut tree = Tree {
        shot,
        skeleton: &actor.character().skeleton,
        turn: DQuat::from_rotation_x(if shot.space.up == Up::Z { PI / 2.0 } else { 0.0 }),
        decimals: if shot.space.units.metres() > 0.01 { 6 } else { 4 },
        orders: vec![USUAL_ORDER; actor.character().skeleton.joints.len()],
    };
    if actor.is_ever_limp() {
        let all = Vec::from_iter(frames.clone().map(|at| tree.locals(&actor.pose(at.into()))));
        for (joint, order) in tree.orders.iter_mut().enumerate() {
            *order = order
                .unless_it_locks(&Vec::from_iter(all.iter().map(|own| own[joint].1.as_quat())));
        }
    }
    let (mut text, count) = (String::new(), frames.clone().count());
    let order = tree.hierarchy(actor.pose((*frames.start()).into()).size, &mut text);
    push_text(
        &mut text,
        format_args!("MOTION\nFrames: {count}\nFrame Time: {:.9}\n", shot.timing.fps.recip()),
    );

    let (mut output, mut angles) = (Output::create(path)?, vec![DVec3::ZERO; order.len()]);
    for (done, frame) in frames.enumerate() {
        job.progress("writing BVH", done, count)?;
        let locals = tree.locals(&actor.pose(frame.into()));
        for &joint in &order {
            let (position, rotation) = locals[joint];
            if tree.has_position(joint) {
                push_numbers(&mut text, &position.to_array(), tree.decimals, " ");
                text.push(' ');
            }
            angles[joint] = nearest_angles(rotation, tree.orders[joint], angles[joint]);
            push_numbers(&mut text, &angles[joint].to_array().map(f64::to_degrees), 5, " ");
            text.push(' ');
        }
        text.pop();
        text.push('\n');
        output.append(std::mem::take(&mut text))?;
    }
    job.progress("writing BVH", count, count)?;
    output.finish()
}

impl Tree<'_> {
    fn has_position(&self, joint: usize) -> bool {
        let joint = &self.skeleton.joints[joint];
        joint.slides || joint.parent.is_none()
    }

    fn vector(&self, metres: DVec3) -> DVec3 {
        self.turn * metres / self.shot.space.units.metres()
    }

    /// Writes the joints, and returns their order. Any other without a parent hangs from the first.
    fn hierarchy(&self, size: f32, text: &mut String) -> Vec<usize> {
        let joints = &self.skeleton.joints;
        let names = identifiers(joints.iter().map(|joint| joint.name.as_str()));
        let mut children = vec![Vec::new(); joints.len()];
        (1..joints.len()).for_each(|at| children[joints[at].parent.unwrap_or(0)].push(at));
        let offset = |metres: DVec3| {
            let mut line = String::from("OFFSET ");
            push_numbers(&mut line, &self.vector(metres).to_array(), self.decimals, " ");
            line
        };
        text.push_str("HIERARCHY\n");
        // `None` closes the joint at that depth.
        let (mut order, mut waiting) = (Vec::new(), vec![(Some(0), 0)]);
        while let Some((joint, depth)) = waiting.pop() {
            let indent = "\t".repeat(depth);
            let mut line = |line: &str| text.extend([&indent, line, "\n"]);
            let Some(joint) = joint else {
                line("}");
                continue;
            };
            let base =
                if joints[joint].parent.is_none() { joints[0].offset } else { glam::Vec3::ZERO };
            let own = ((joints[joint].offset - base) * size).as_dvec3();
            let positions =
                if self.has_position(joint) { "6 Xposition Yposition Zposition" } else { "3" };
            line(&format!("{} {}", if joint == 0 { "ROOT" } else { "JOINT" }, names[joint]));
            line("{");
            line(&format!("\t{}", offset(own)));
            let [a, b, c] = self.orders[joint].axes().map(|axis| ['X', 'Y', 'Z'][axis]);
            line(&format!("\tCHANNELS {positions} {a}rotation {b}rotation {c}rotation"));
            if children[joint].is_empty() {
                let end = format!("\t\t{}", offset(own.normalize_or(DVec3::Y) * END_SITE));
                ["\tEnd Site", "\t{", &end, "\t}"].into_iter().for_each(line);
            }
            order.push(joint);
            waiting.push((None, depth));
            waiting.extend(children[joint].iter().rev().map(|&child| (Some(child), depth + 1)));
        }
        order
    }

    /// Each joint's position and rotation in its parent's space.
    fn locals(&self, pose: &Pose) -> Vec<(DVec3, DQuat)> {
        let (size, heading) = (f64::from(pose.size), DQuat::from_rotation_y(pose.root.heading));
        let (hips, hips_turn) =
            (pose.hips.as_dvec3() * size, pose.rotations[0].as_dquat().normalize());
        let local = |(index, joint): (usize, &polloi_motion::Joint)| {
            let position = position(pose, index, joint.offset).as_dvec3() * size;
            let rotation = pose.rotations[index].as_dquat().normalize();
            let (position, rotation) = match (index, joint.parent) {
                (0, _) => {
                    (self.shot.origin + pose.root.position + heading * hips, heading * rotation)
                }
                (_, None) => {
                    (hips_turn.inverse() * (position - hips), hips_turn.inverse() * rotation)
                }
                _ => (position, rotation),
            };
            (self.vector(position), self.turn * rotation * self.turn.inverse())
        };
        self.skeleton.joints.iter().enumerate().map(local).collect()
    }
}

/// Of the angles about an order's axes that spell a rotation, those nearest to the frame before.
fn nearest_angles(rotation: DQuat, order: RotateOrder, before: DVec3) -> DVec3 {
    use EulerRot::{XYZ, XZY, YXZ, YZX, ZXY, ZYX};
    let (a, b, c) = rotation.to_euler([ZYX, XZY, YXZ, YZX, ZXY, XYZ][order as usize]);
    let [first, second] = [DVec3::new(a, b, c), DVec3::new(a + PI, PI - b, c + PI)]
        .map(|own| own + ((before - own) / TAU).round() * TAU);
    if first.distance(before) <= second.distance(before) { first } else { second }
}
