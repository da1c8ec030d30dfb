//! Where a deformed mesh's points are and how fast they move, from when it starts to ease in.

use glam::{DQuat, DVec3, Quat, Vec3};
use polloi_crowd::Actor;
use polloi_motion::{Body, Pose};

/// Frames to each side of a sample between which its velocities are measured.
const NEAR: f64 = 0.02;
/// Seconds of its first motion, run backwards, that a mesh eases in by.
const RUN_UP: f64 = 0.1;

/// One agent, with the frames in which it eases in.
pub struct Performance<'a> {
    pub actor: &'a Actor<'a>,
    pub rest: Vec<Vec3>,
    pub fps: f64,
    /// The frames of the bind pose, of the first that is exported, and of the shot's last.
    pub frames: [f64; 3],
}

impl Performance<'_> {
    /// From the shot's origin.
    pub fn points(&self, body: &Body, frame: f64) -> Vec<DVec3> {
        let (pose, mut places, mut points) = (self.pose(frame), Vec::new(), Vec::new());
        self.actor.character().skeleton.place(
            pose.hips,
            &pose.rotations,
            &pose.shifts,
            &mut places,
        );
        body.skin(&self.rest, &places, &mut points);
        let turn = DQuat::from_rotation_y(pose.root.heading);
        points.iter().map(|&own| pose.root.position + turn * (own * pose.size).as_dvec3()).collect()
    }

    /// In metres a second. Nothing moves across a cut.
    pub fn velocities(&self, body: &Body, frame: f64) -> Vec<DVec3> {
        let ([start, first, last], cuts) = (self.frames, |at: f64| self.actor.root(at).cuts);
        let [from, to] = [frame - NEAR, frame + NEAR].map(|at| {
            let is_joined =
                (start..=last).contains(&at) && cuts(at.max(first)) == cuts(frame.max(first));
            if is_joined { at } else { frame }
        });
        let moves = std::iter::zip(self.points(body, from), self.points(body, to));
        moves.map(|(before, after)| (after - before) * self.fps / (to - from).max(NEAR)).collect()
    }

    /// A mesh leaves the bind pose at rest, and reaches the first frame at that frame's speed.
    fn pose(&self, frame: f64) -> Pose {
        let [start, first, _] = self.frames;
        if frame >= first {
            return self.actor.pose(frame);
        }
        let mut pose = self.actor.pose(first);
        let next =
            Some(self.actor.pose(first + NEAR)).filter(|own| own.root.cuts == pose.root.cuts);
        let next = next.unwrap_or_else(|| pose.clone());
        let part = (frame - start) / (first - start);
        let weight = (part * part * (3.0 - 2.0 * part)) as f32;
        // The root's speed follows the weight, and this is its integral.
        let travel = (first - start) * (part * part * part * (1.0 - 0.5 * part) - 0.5) / NEAR;
        pose.root.position += (next.root.position - pose.root.position) * travel;
        let early = first - frame;
        let back = -early / (1.0 + early / (RUN_UP * self.fps)) / NEAR;
        pose.root.heading += (next.root.heading - pose.root.heading) * back * f64::from(weight);
        let eased =
            |rest: Vec3, own: Vec3, next: Vec3| rest.lerp(own + (next - own) * back as f32, weight);
        pose.hips = eased(self.rest[0], pose.hips, next.hips);
        pose.shifts
            .iter_mut()
            .zip(&next.shifts)
            .for_each(|(own, &next)| *own = eased(Vec3::ZERO, *own, next));
        for (own, &next) in pose.rotations.iter_mut().zip(&next.rotations) {
            let turn = own.inverse() * next;
            let run_up = Quat::from_scaled_axis(
                turn.xyz() * 2.0_f32.copysign(turn.w) * back as f32 * weight,
            );
            *own = Quat::IDENTITY.slerp(*own, weight) * run_up;
        }
        pose
    }
}
