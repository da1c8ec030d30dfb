//! A character that plays its own clips: an animal, or a rigid mesh.

use std::f32::consts::TAU;

use glam::{Quat, Vec2, Vec3, Vec3Swizzles};

use super::own::Matched;
use crate::capture::{Fault, Overrides};
use crate::puppet::{Build, Link, Puppet, Turn};
use crate::{
    Action, ActionClip, ActionKey, Character, Clip, FootTrack, Leg, OwnTrack, Placed, Play, Rig,
    Skeleton, Wardrobe, mannequin,
};

/// Body lengths that one with no feet on the ground goes in a cycle of its walk, and of its run.
const LENGTHS_A_CYCLE: [f32; 2] = [0.7, 1.5];
/// About how far a ball rolls in its clip, in metres. That is many turns of a small one, so that
/// each step of the simulation is a small part of a cycle.
const ROLLED: f32 = 3.0;

/// The least and greatest corner of a wardrobe's box.
fn bounds(wardrobe: &Wardrobe) -> [Vec3; 2] {
    let points = wardrobe.vertices().map(|vertex| vertex.position);
    points.fold([Vec3::ZERO; 2], |[low, high], at| [low.min(at), high.max(at)])
}

/// A gait in which the performer takes no part.
pub(super) fn gait(
    name: &str,
    action: Action,
    duration: f32,
    speed: f32,
    own: Vec<OwnTrack>,
) -> Clip {
    Clip {
        name: name.into(),
        action,
        duration,
        speed,
        hips: vec![mannequin::skeleton().joints[0].offset],
        rotations: vec![Quat::IDENTITY; mannequin::JOINTS],
        feet: [0, 1].map(|_| FootTrack::shuffle(Vec2::ZERO, 0.0)),
        own,
        entry: Default::default(),
    }
}

/// An action in which the performer holds one pose.
pub(super) fn held(
    name: &str,
    action: &str,
    play: Play,
    duration: f32,
    pose: &[Quat],
) -> ActionClip {
    let key = ActionKey::new(mannequin::skeleton().joints[0].offset, pose, [false; 2]);
    ActionClip::new(name, action, play, duration, vec![key; 2])
}

/// A character that holds its rest pose, or `rolls` about its first joint.
pub(super) fn character(mut skeleton: Skeleton, wardrobe: Wardrobe, rolls: bool) -> Character {
    let link = |(joint, own): (usize, &crate::Joint)| Link {
        joint,
        leader: own.parent,
        offset: own.offset,
        turn: Turn::Own(Quat::IDENTITY),
    };
    let links = skeleton.joints.iter().enumerate().map(link).collect();
    // The tilt to the slope moves whatever hangs from the agent's root.
    skeleton.joints.iter_mut().skip(1).for_each(|joint| joint.slides = joint.parent.is_none());
    let [low, high] = bounds(&wardrobe);
    let base = if rolls { Vec2::ZERO } else { (0.3 * (high - low).xz()).max(Vec2::splat(0.01)) };
    let still = |action: Action, speed| gait("rest", action, 1.0, speed, Vec::new());
    let clips = match rolls {
        true => rolling(skeleton.joints[0].offset.y),
        false => vec![still(Action::Idle, 0.0), still(Action::Walk, 1.0)],
    };
    let named = |joint: &crate::Joint| crate::capture::names::mentions(&joint.name, &["head"]);
    let head = skeleton.joints.iter().position(named).unwrap_or(0);
    let rig = Rig {
        legs: [Leg { hip: 0, knee: 0, ankle: 0, ball: 0 }; 2],
        waist: 0,
        head,
        ..mannequin::rig()
    };
    let puppet = Puppet {
        performer: mannequin::skeleton(),
        rig: mannequin::rig(),
        stature: 1.0,
        links,
        build: Build::Creature { base, saddle: None },
    };
    Character {
        skeleton,
        rig,
        wardrobe,
        clips,
        actions: Vec::new(),
        attachments: Default::default(),
        puppet: Some(puppet),
        physique: None,
    }
}

/// A ball's gaits, at a metre a second.
fn rolling(radius: f32) -> Vec<Clip> {
    let round = TAU * radius.max(1e-3);
    let turns = (ROLLED / round).ceil().min(100.0);
    let last = 16 * turns as usize;
    let key = |key: usize| Placed {
        position: Vec3::ZERO,
        rotation: Quat::from_rotation_x(TAU * key as f32 / 16.0),
    };
    let own = vec![OwnTrack::new(0, &(0..=last).map(key).collect::<Vec<_>>())];
    vec![
        gait("rest", Action::Idle, 1.0, 0.0, Vec::new()),
        gait("roll", Action::Walk, turns * round, 1.0, own),
    ]
}

impl Matched<'_> {
    /// The first and last frame to play, if the capture is of this skeleton.
    fn span(&self, overrides: &Overrides) -> Result<[usize; 2], Fault> {
        overrides.check(self.capture.frame_count())?;
        let joints = self.skeleton.joints.iter().zip(&self.joints);
        let missing: Vec<&str> =
            joints.filter(|own| own.1.is_none()).map(|own| &own.0.name[..]).collect();
        if 2 * missing.len() > self.joints.len() {
            let shown = missing[..missing.len().min(6)].join("`, `");
            return Err(Fault::new(
                format!(
                    "the skeleton lacks {} of the rig's joints, such as `{shown}`",
                    missing.len()
                ),
                "a rig that is not a biped plays only clips of its own skeleton; if it is one, set \
                 `biped = true` and name its joints in `joints`",
            ));
        }
        Ok(overrides.cycle.or(overrides.frames).unwrap_or([0, self.capture.frame_count() - 1]))
    }

    /// How far the whole body has gone over the ground between two frames.
    fn travel(&self, [first, last]: [usize; 2]) -> Vec3 {
        let moved = std::iter::zip(self.places(last), self.places(first));
        let mut moves: Vec<Vec3> =
            moved.map(|(to, from)| (to.position - from.position).with_y(0.0)).collect();
        moves.sort_by(|a, b| a.length().total_cmp(&b.length()));
        moves[moves.len() / 2]
    }

    /// The tracks of a loop on the spot, and its seconds. The gap between its ends is spread over it.
    fn looped(&self, [first, last]: [usize; 2]) -> (Vec<OwnTrack>, f32) {
        let seconds = ((last - first) as f32 * self.capture.frame_time as f32).max(0.1);
        let key = |joint: usize, part: f32| {
            let [from, now, to] = [0.0, part, 1.0]
                .map(|at| self.key(joint, first as f32 + at * (last - first) as f32));
            let closing = Quat::IDENTITY.slerp(from.rotation * to.rotation.inverse(), part);
            Placed {
                position: now.position - (to.position - from.position) * part,
                rotation: closing * now.rotation,
            }
        };
        (self.tracks(0..self.joints.len(), seconds, key), seconds)
    }

    /// How fast the ground goes by under the feet, if any come down to it and push back.
    fn pace(&self, [first, last]: [usize; 2], height: f32) -> Option<f32> {
        let frames: Vec<Vec<Placed>> =
            (first..=last).take(2000).map(|at| self.places(at)).collect();
        let drift = self.travel([first, last]).z / (last - first).max(1) as f32;
        let mut speeds = Vec::new();
        for joint in 0..self.joints.len() {
            let heights = frames.iter().map(|frame| frame[joint].position.y);
            let (low, high) =
                (heights.clone().fold(f32::MAX, f32::min), heights.fold(f32::MIN, f32::max));
            let down = low + (0.15 * (high - low)).min(0.02 * height);
            let steps =
                frames.windows(2).map(|pair| [pair[0][joint].position, pair[1][joint].position]);
            if low.abs() < 0.05 * height && high - low > 0.01 * height {
                let planted = steps.filter(|[from, to]| from.y.max(to.y) < down);
                speeds.extend(planted.map(|[from, to]| drift + from.z - to.z));
            }
        }
        speeds.sort_by(f32::total_cmp);
        let speed = speeds.get(speeds.len() / 2)? / self.capture.frame_time as f32;
        let stride = speed * (last - first) as f32 * self.capture.frame_time as f32;
        (speed > 0.05 * height && stride > 0.2 * height).then_some(speed)
    }

    /// A loop as one of the gaits, and the frames that it was made of.
    pub fn gait(
        &self,
        name: &str,
        action: Option<Action>,
        overrides: &Overrides,
        wardrobe: &Wardrobe,
    ) -> Result<(Clip, [usize; 2]), Fault> {
        let (span, [low, high]) = (self.span(overrides)?, bounds(wardrobe));
        let ((own, seconds), length) = (self.looped(span), high.z - low.z);
        let travelled = Some(self.travel(span).length()).filter(|&far| far > 0.1 * length);
        let speed = overrides
            .speed
            .or(travelled.map(|far| far / seconds))
            .or_else(|| self.pace(span, high.y));
        let action = action.unwrap_or(if speed.is_some() { Action::Walk } else { Action::Idle });
        let speed = match action {
            Action::Idle => 0.0,
            _ => speed
                .unwrap_or(length * LENGTHS_A_CYCLE[usize::from(action == Action::Run)] / seconds)
                .max(0.01),
        };
        Ok((gait(name, action, seconds, speed, own), span))
    }

    /// One of the clips of an action, and the frames that it was made of.
    pub fn action(
        &self,
        name: &str,
        action: &str,
        overrides: &Overrides,
    ) -> Result<(ActionClip, [usize; 2]), Fault> {
        let (span, play) = (self.span(overrides)?, overrides.play.unwrap_or(Play::usual(action)));
        let (frames, frame_time) = ((span[1] - span[0]) as f32, self.capture.frame_time as f32);
        let (own, seconds) = if play == Play::Loop {
            self.looped(span)
        } else {
            let seconds = (frames * frame_time).max(0.5);
            let key = |joint, part: f32| {
                self.key(joint, span[0] as f32 + (part * seconds / frame_time).min(frames))
            };
            (self.tracks(0..self.joints.len(), seconds, key), seconds)
        };
        let blow = overrides
            .blow
            .map(|frame| (frame.saturating_sub(span[0]) as f32 * frame_time).min(seconds));
        let blow = blow.or((action == "attack").then_some(0.5 * seconds));
        let clip = held(name, action, play, seconds.min(9e3), &[Quat::IDENTITY; mannequin::JOINTS]);
        Ok((ActionClip { own, blow, ..clip }, span))
    }
}

/// Gives a creature the gaits that it lacks. It walks as it runs, or else glides in its idle, and
/// one with no idle treads its slowest gait at half speed.
pub(super) fn complete(clips: &mut Vec<Clip>) {
    let slowest = |clips: &[Clip], action: Action| {
        let own = clips.iter().filter(|clip| clip.action == action);
        own.min_by(|a, b| a.speed.total_cmp(&b.speed)).cloned()
    };
    if slowest(clips, Action::Walk).is_none() {
        let glide = slowest(clips, Action::Idle).map(|idle| Clip { speed: 1.0, ..idle });
        let walk = slowest(clips, Action::Run).or(glide);
        clips.extend(walk.map(|clip| Clip { action: Action::Walk, ..clip }));
    }
    if let (None, Some(walk)) = (slowest(clips, Action::Idle), slowest(clips, Action::Walk)) {
        clips.push(Clip {
            action: Action::Idle,
            speed: 0.0,
            duration: 2.0 * walk.duration,
            ..walk
        });
    }
}
