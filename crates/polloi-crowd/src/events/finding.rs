//! One agent's events.

use std::ops::RangeInclusive;

use glam::{DQuat, DVec3};
use polloi_cache::{Contact, Hit, Striker};
use polloi_motion::{Play, State};

use super::{Event, EventKind, Hits};
use crate::{Actor, Crowd};

/// Seconds before a landing over which a foot's speed is taken: the first that no cut is in.
const SWINGS: [f64; 3] = [0.25, 0.06, 0.01];
/// A foot that comes down more slowly, in metres a second at size 1, has only shifted.
const SLOWEST_FOOT: f64 = 0.15;
/// Seconds before a blow over which the joint that deals it is seen to move.
const THRUST: f64 = 0.1;
/// The part of their height at rest below which hips are down.
const DOWN: f64 = 0.4;
/// Seconds for which one must have been up, so that a bounce is no second fall.
const UP: f64 = 0.6;
/// The most seconds from being down to landing, and those between the poses that are looked at.
const LANDING: [f64; 2] = [0.5, 1.0 / 240.0];
/// The part of its greatest speed that a body has left once it has landed.
const STOPPED: f64 = 0.35;

pub(super) struct Finder<'a, 'b> {
    pub crowd: &'a Crowd,
    pub actor: &'b Actor<'a>,
    /// Those that the actor has. What is found near their ends may be wrong.
    pub frames: RangeInclusive<i32>,
    pub hits: &'b Hits,
}

impl<'a> Finder<'a, '_> {
    /// `energy` gives the agent's on a frame, if it has any.
    pub fn all(&self, energy: impl Fn(f64) -> Option<f32>) -> Vec<Event<'a>> {
        let timing = self.crowd.shot().timing;
        let [from, to] = [self.frames.start(), self.frames.end()].map(|&own| f64::from(own));
        let first = timing.step_at(from) + usize::from(*self.frames.start() > timing.first);
        let (mut found, mut last_down, mut had_energy) = (Vec::new(), None, false);
        for step in first..=timing.step_at(to) {
            let frame = self.frame(step as f64 * timing.step);
            if !self.is_present(frame) {
                continue;
            }
            let landings = self.actor.landings(step).into_iter();
            found.extend(landings.filter_map(|(time, foot)| self.footfall(self.frame(time), foot)));
            if self.is_down(frame) {
                let was_up = |last: usize| (step - last) as f64 * timing.step > UP.max(timing.step);
                if last_down.replace(step).is_none_or(was_up) && step > first {
                    found.extend(self.fall(frame));
                }
            }
            let has_energy = energy(frame).is_some_and(|own| own > 0.0);
            if std::mem::replace(&mut had_energy, has_energy) && !has_energy {
                found.extend(self.death(frame));
            }
        }
        let hits = self.hits.own.get(&self.actor.number).into_iter().flatten();
        let hits = hits.filter(|own| (from..=to).contains(&own.0) && self.is_present(own.0));
        found.extend(hits.map(|(frame, hit)| self.hit(*frame, hit)));
        found
    }

    fn footfall(&self, frame: f64, foot: usize) -> Option<Event<'a>> {
        let (cuts, first) = (self.actor.root(frame).cuts, self.frame(0.0));
        let lifts = SWINGS.map(|seconds| (frame - seconds * self.fps()).max(first));
        let is_joined = |&lift: &f64| self.is_present(lift) && self.actor.root(lift).cuts == cuts;
        let lift =
            lifts.into_iter().find(is_joined).filter(|_| self.actor.limp(frame).is_none())?;
        let [from, to] = [lift, frame].map(|at| self.joints(at)[foot]);
        let speed = from.distance(to) * self.fps() / (frame - lift);
        let slowest = SLOWEST_FOOT * self.hips_height().min(1.0);
        (speed > slowest)
            .then(|| self.moving(EventKind::Footfall, frame, foot, self.ground(to), speed))
    }

    fn is_down(&self, frame: f64) -> bool {
        let actions = &self.actor.character().actions;
        let clip = self.actor.root(frame).action.and_then(|own| actions.get(own.clip));
        let may_be =
            clip.is_some_and(|own| own.play == Play::Hold) || self.actor.limp(frame).is_some();
        may_be && self.is_low(self.hips(frame))
    }

    fn is_low(&self, hips: DVec3) -> bool {
        hips.y - self.ground(hips).y < DOWN * self.hips_height()
    }

    /// That of one who is down at the step on a frame, and was not at the one before.
    fn fall(&self, down: f64) -> Option<Event<'a>> {
        let (step, [longest, look]) = (self.crowd.shot().timing.step, LANDING);
        let frame = |index: usize| down + (index as f64 * look - step) * self.fps();
        let (mut before, mut fastest) = (self.hips(frame(0)), 0.0_f64);
        let looks = ((step + longest) / look) as usize;
        for index in (1..=looks).take_while(|&index| frame(index) <= (*self.frames.end()).into()) {
            let hips = self.hips(frame(index));
            let speed = (before.y - hips.y) / look;
            (before, fastest) = (hips, fastest.max(speed));
            if index == looks || (speed < STOPPED * fastest && self.is_low(hips)) {
                let joint = self.actor.character().hips();
                return Some(self.moving(
                    EventKind::Fall,
                    frame(index),
                    joint,
                    self.ground(hips),
                    fastest,
                ));
            }
        }
        None
    }

    /// That of one whose energy is gone at the step on a frame, if it is one who can be beaten.
    fn death(&self, frame: f64) -> Option<Event<'a>> {
        let (shot, agent) = (self.crowd.shot(), self.actor.number);
        let half_step = 0.501 * shot.timing.step * self.fps();
        let mut blows = self.hits.taken.get(&agent).into_iter().flatten();
        let last = blows.rfind(|own| own.0 <= frame + half_step);
        if last.is_none() {
            shot.behaviour.role_of(agent)?.team?;
        }
        let last = last.filter(|own| own.0 >= frame - half_step);
        let frame = last.map_or(frame, |own| own.0);
        let mut event =
            self.event(EventKind::Death, frame, self.actor.character().hips(), self.hips(frame));
        if let Some((_, Hit { agent, contact: Contact::Blow { damage, .. }, .. })) = last {
            (event.other, event.strength) = (Some(*agent as usize), (*damage).into());
        }
        Some(event)
    }

    fn hit(&self, frame: f64, hit: &Hit) -> Event<'a> {
        let (root, joints) = (self.actor.root(frame), self.joints(frame));
        match hit.contact {
            Contact::Blow { target, damage, reach: [left, ahead] } => {
                let reach = DQuat::from_rotation_y(root.heading)
                    * DVec3::new(left.into(), 0.0, ahead.into());
                let (way, before) =
                    (reach.normalize_or_zero(), self.joints(frame - THRUST * self.fps()));
                // A foot that stands far forward is not what strikes.
                let lead =
                    |&at: &usize| joints[at].dot(way) + 2.0 * joints[at].distance(before[at]);
                let joint =
                    (0..joints.len()).max_by(|a, b| lead(a).total_cmp(&lead(b))).unwrap_or(0);
                let at = (root.position + reach).with_y(joints[joint].y);
                let event = self.event(EventKind::Blow, frame, joint, at);
                Event { other: Some(target as usize), strength: damage.into(), ..event }
            }
            Contact::Impact { by, joint, speed } => {
                let joint = (joint as usize).min(joints.len() - 1);
                let event =
                    self.moving(EventKind::Impact, frame, joint, joints[joint], speed.into());
                match by {
                    Striker::Agent(other) => Event { other: Some(other as usize), ..event },
                    Striker::Shape(shape) => {
                        let shape = self.crowd.shot().shapes.get(shape as usize);
                        Event { shape: shape.map(|own| own.name.as_str()), ..event }
                    }
                }
            }
        }
    }

    /// One whose strength is a speed, given in metres a second.
    fn moving(
        &self,
        kind: EventKind,
        frame: f64,
        joint: usize,
        at: DVec3,
        speed: f64,
    ) -> Event<'a> {
        let strength = speed / self.crowd.shot().space.units.metres();
        Event { strength, ..self.event(kind, frame, joint, at) }
    }

    fn event(&self, kind: EventKind, frame: f64, joint: usize, at: DVec3) -> Event<'a> {
        let (root, character) = (self.actor.root(frame), self.actor.character());
        let clip = root.action.and_then(|own| character.actions.get(own.clip));
        let frame = (frame * 1e3).round() / 1e3;
        Event {
            kind,
            frame,
            time: self.crowd.shot().timing.seconds(frame),
            agent: self.actor.number,
            other: None,
            shape: None,
            joint: &character.skeleton.joints[joint].name,
            clip: clip.map_or(root.state.name(), |own| &own.name),
            position: self.crowd.point_out(at),
            heading: 180.0 - (180.0 - root.heading.to_degrees()).rem_euclid(360.0),
            strength: 0.0,
        }
    }

    fn is_present(&self, frame: f64) -> bool {
        self.actor.root(frame).state != State::Absent
    }

    fn joints(&self, frame: f64) -> Vec<DVec3> {
        self.actor.joints(&self.actor.pose(frame))
    }

    fn hips(&self, frame: f64) -> DVec3 {
        self.joints(frame)[self.actor.character().hips()]
    }

    /// At rest.
    fn hips_height(&self) -> f64 {
        let (character, size) = (self.actor.character(), self.crowd.shot().size(self.actor.number));
        let lineage = character.skeleton.lineage(character.hips());
        (lineage.map(|joint| character.skeleton.joints[joint].offset.y).sum::<f32>() * size).into()
    }

    fn ground(&self, near: DVec3) -> DVec3 {
        near.with_y(self.crowd.foothold(self.actor.number, near.as_vec3()).into())
    }

    fn frame(&self, seconds: f64) -> f64 {
        f64::from(self.crowd.shot().timing.first) + seconds * self.fps()
    }

    fn fps(&self) -> f64 {
        self.crowd.shot().timing.fps
    }
}
