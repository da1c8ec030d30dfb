//! Turns that are added to single joints, once an agent is posed.

use std::sync::Arc;

use glam::{EulerRot, Quat, Vec3};
use polloi_job::{Job, Result, one_of};
use polloi_motion::{Character, Pose};
use polloi_shot::settings::{JointSettings, Span};

use super::Plan;
use crate::Crowd;

/// The part of a skeleton's height at rest below which a joint is taken for a foot.
const ANKLE_HIGH: f32 = 0.12;

pub(super) struct Bend {
    joint: usize,
    /// Radians about X, Y and Z.
    angles: Vec3,
    /// The seconds between which it has all of them, and those that it takes to come and to go.
    seconds: [f64; 2],
    fade: f64,
}

impl Crowd {
    pub(super) fn offset_joint(&mut self, own: &JointSettings, job: &mut Job) -> Result<()> {
        if !self.meets_shot(own.frames, (own.fade - 1.0).max(0.0), own.source.of("frames"), job) {
            return Ok(());
        }
        let (timing, place) = (self.shot().timing, own.source.of("name"));
        let seconds =
            own.frames.map(|Span(first, last)| [first, last].map(|at| timing.seconds(at)));
        let (seconds, fade) = (seconds.unwrap_or([f64::MIN, f64::MAX]), own.fade / timing.fps);
        let angles = Vec3::from(own.rotate.map(|own| own as f32));
        let mut bends = vec![None; self.libraries.len()];
        for agent in self.choose(&own.who(), job)? {
            let index = self.shot().character_of(agent);
            if bends[index].is_none() {
                let character = self.library(index).character();
                let names =
                    Vec::from_iter(character.skeleton.joints.iter().map(|own| &own.name[..]));
                let joint = character.skeleton.find(&own.name);
                if joint.is_none() {
                    let message = format!(
                        "a character has no joint `{}`, so its agents are as they were",
                        own.name
                    );
                    job.warn(&place.error(message).help(one_of(&own.name, &names)));
                }
                let walks = self.shot().flocking_of(agent).is_none();
                if walks && joint.is_some_and(|joint| carries_a_foot(character, joint)) {
                    let error =
                        place.error(format!("`{}` carries a foot, which would slide", own.name));
                    return Err(error.help("turn a joint of the back, an arm or the head"));
                }
                bends[index] =
                    Some(joint.map(|joint| Arc::new(Bend { joint, angles, seconds, fade })));
            }
            if let Some(Some(bend)) = &bends[index] {
                self.replan(agent, |plan| plan.bends.push(bend.clone()));
            }
        }
        Ok(())
    }
}

fn carries_a_foot(character: &Character, joint: usize) -> bool {
    let (skeleton, attached) = (&character.skeleton, &character.attachments);
    let rest = skeleton.rest_positions();
    let is_attached = |at: &usize| {
        attached.props.iter().any(|own| own.joint == *at)
            || attached.chains.iter().any(|own| own.joints.contains(at))
    };
    let low = ANKLE_HIGH * character.height();
    let mut feet = (0..rest.len()).filter(|at| rest[*at].y < low && !is_attached(at));
    feet.any(|foot| skeleton.is_within(foot, joint))
}

impl Plan {
    /// Adds its joints' turns to a pose so many seconds into the shot. `share` is how much of the
    /// pose is animated, and `dropped` has a bit for each prop that is to stay where it lies.
    pub fn bend(
        &self,
        character: &Character,
        pose: &mut Pose,
        time: f64,
        share: f32,
        dropped: u16,
    ) {
        if self.bends.is_empty() {
            return;
        }
        let places = |pose: &Pose| {
            let mut places = Vec::new();
            character.skeleton.place(pose.hips, &pose.rotations, &pose.shifts, &mut places);
            places
        };
        let before = (dropped != 0 && !pose.shifts.is_empty()).then(|| places(pose));
        for bend in &self.bends {
            let outside = (bend.seconds[0] - time).max(time - bend.seconds[1]);
            let part = (1.0 - outside / bend.fade).clamp(0.0, 1.0) as f32;
            let angles = bend.angles * (share * part * part * (3.0 - 2.0 * part));
            if angles != Vec3::ZERO {
                let turn = Quat::from_euler(EulerRot::ZYX, angles.z, angles.y, angles.x);
                pose.rotations[bend.joint] = (turn * pose.rotations[bend.joint]).normalize();
            }
        }
        let Some(before) = before else { return };
        let (after, props) = (places(pose), character.attachments.props.iter().enumerate());
        for (_, prop) in props.filter(|(index, _)| dropped >> index & 1 == 1) {
            let joint = &character.skeleton.joints[prop.joint];
            let Some(parent) = joint.parent else { continue };
            let local = after[parent].inverse().then(before[prop.joint]);
            pose.rotations[prop.joint] = local.rotation;
            pose.shifts[prop.joint] = local.position - joint.offset;
        }
    }
}
