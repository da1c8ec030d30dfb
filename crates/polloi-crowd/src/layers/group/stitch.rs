//! Making a group's motion longer with another's.

use std::sync::Arc;

use polloi_bend::{Course, Moving, join, line_up, match_up};
use polloi_job::{Job, Place, Result};
use polloi_motion::{Carry, State};
use polloi_shot::settings::{AgentName, StitchSettings, Who};

use super::pins::seconds;
use super::{Group, HEADING};
use crate::Crowd;
use crate::layers::Context;
use crate::layers::choosing::{listed, named};

/// The most frames that stitches may make a shot last.
const MOST_FRAMES: f64 = 1e6;

impl Group {
    /// Those who are in the shot on a step, and how each moves between two others.
    fn moving(&self, at: usize, [from, to]: [usize; 2], step: f64) -> (Vec<usize>, Vec<Moving>) {
        let present = (0..self.agents.len())
            .filter(|&own| self.tracks[own].samples[at].state() != State::Absent);
        let moving = |index: usize| {
            let (course, heading) = (&self.courses[index], self.tracks[index].samples[at].heading);
            let velocity = (course.point(to) - course.point(from)) / step as f32;
            (
                index,
                Moving {
                    at: course.point(at),
                    velocity,
                    heading: (f64::from(heading) * HEADING) as f32,
                },
            )
        };
        present.map(moving).unzip()
    }
}

impl Crowd {
    /// Makes the first of some stitches. The last of a layer warns of those who are left behind.
    pub(in crate::layers) fn stitch(
        &mut self,
        all: &[StitchSettings],
        context: &mut Context,
    ) -> Result<()> {
        self.stitch_one(&all[0], context)?;
        if all[1..].iter().all(|later| later.mute) {
            let everybody = Vec::from_iter(0..self.shot().agents.len());
            self.warn_of_stops(&everybody, &all[0].source.place, context.job)?;
        }
        Ok(())
    }

    fn stitch_one(&mut self, own: &StitchSettings, context: &mut Context) -> Result<()> {
        let other = self.open_other(own.cache.as_deref(), own.source.of("cache"), context)?;
        let (timing, job, place) = (self.shot().timing, &mut *context.job, &own.source.place);
        let group = self.chosen_group(&own.who(), job)?;
        let seam = match own.frame {
            Some(frame) => self.step_after(frame, own.source.of("frame"))?,
            None => self.end_of_motion(&group),
        };
        let (members, ours) = group.moving(seam, [seam - 1, seam], timing.step);
        let agents = Vec::from_iter(members.iter().map(|&index| group.agents[index]));
        if agents.is_empty() {
            let message =
                format!("none of the group is in the shot on frame {}", self.frame_of(seam - 1));
            job.warn(&place.error(message).help("give a `frame` before they leave"));
            return Ok(());
        }
        let next = match (&own.to[..], &own.cache) {
            ([], None) => group,
            ([], Some(_)) => other.group(&Vec::from_iter(0..other.shot().agents.len()), 0, job)?,
            (to, _) => other.group(&other.named_all(to, own.source.of("to"), job), 0, job)?,
        };
        let (start, end) = match own.frames {
            Some(frames) => {
                frames.map(|frame| other.step_after(frame, own.source.of("frames"))).into()
            }
            None => (Ok(1), Ok(other.end_of_motion(&next))),
        };
        let (start, end, pace) = (start? - 1, end?, other.shot().timing.step / timing.step);
        let (partners, theirs) = next.moving(start, [start, start + 1], other.shot().timing.step);
        let partners = Vec::from_iter(partners.iter().map(|&index| next.agents[index]));
        self.check_partners(&agents, (&other, &partners), place)?;
        // The last frame needs a step after it.
        let last_step = seam + (end.saturating_sub(start) as f64 * pace + 1e-6) as usize;
        let frames = (last_step as f64 * timing.step * timing.fps - 1e-3).floor();
        let last = timing.first.checked_add(frames as i32).filter(|_| frames < MOST_FRAMES);
        let Some(last) =
            last.filter(|&last| last_step > seam && timing.step_at(last.into()) >= seam)
        else {
            let error =
                own.source.of("frames").error("the motion to stitch on is too short or too long");
            return Err(
                error.help("give a first frame and a later one, for a shot of under a million")
            );
        };
        self.lengthen(last);

        let (from, to, turn) = line_up(&ours, &theirs);
        let carry = Carry::new(from, to, turn);
        let carried = |own: &Moving| {
            let (at, velocity) =
                (carry.point(own.at.into()), carry.rotation.as_quat() * own.velocity);
            Moving { at: at.as_vec3(), velocity, heading: own.heading + turn as f32 }
        };
        let theirs = Vec::from_iter(theirs.iter().map(carried));
        let matches = match_up(&ours, &theirs).into_iter().map(|at| (partners[at], theirs[at]));
        let (partners, theirs): (Vec<_>, Vec<_>) = matches.unzip();
        let delay = seam as f64 - start as f64 * pace;
        self.splice_all(&agents, (&other, &partners), seam, (delay, end + 1), carry)
            .map_err(|own| own.at(place))?;
        self.join_all(&agents, seam, [&ours, &theirs], own, job)
    }

    /// Those whom some names mean, in order.
    fn named_all(&self, names: &[AgentName], place: &Place, job: &mut Job) -> Vec<usize> {
        let mut gone = Vec::new();
        let mut agents = Vec::from_iter(
            names.iter().flat_map(|own| named(self.shot(), own.0.trim(), &mut gone)),
        );
        if !gone.is_empty() {
            let message =
                format!("the stitch leaves out those who are not there: {}", listed(&gone));
            job.warn(&place.error(message).help("name them as the other motion's cache does"));
        }
        agents.sort_unstable();
        agents.dedup();
        agents
    }

    fn chosen_group(&self, who: &Who, job: &mut Job) -> Result<Group> {
        let mut agents = self.choose(who, job)?;
        // One who is hidden only to the end so far will be seen in what is added.
        agents.retain(|&agent| !self.is_hidden_over(agent, [0.0, f64::MAX]));
        self.group(&agents, 0, job)
    }

    /// The last step that a frame's pose is made from.
    fn step_after(&self, frame: i32, place: &Place) -> Result<usize> {
        seconds(&self.shot().timing, frame, place)
            .map(|_| self.shot().timing.step_at(frame.into()) + 1)
    }

    /// The cache's last step, or a later one where stitches have kept a group moving.
    fn end_of_motion(&self, group: &Group) -> usize {
        let last_move = |own: &Course| {
            own.points.windows(2).rposition(|pair| pair[0] != pair[1]).map(|at| own.first + at + 1)
        };
        let end = self.cache.shot().timing.steps() - 1;
        group.courses.iter().filter_map(last_move).fold(end, usize::max)
    }

    fn check_partners(
        &self,
        agents: &[usize],
        (other, partners): (&Self, &[usize]),
        place: &Place,
    ) -> Result<()> {
        if partners.len() < agents.len() {
            let message = format!(
                "{} agents cannot carry on with the motion of {}",
                agents.len(),
                partners.len()
            );
            return Err(place.error(message).help("choose fewer `agents`, or more in `to`"));
        }
        let flies = |crowd: &Self, agent: usize| crowd.shot().flocking_of(agent).is_some();
        let all = agents.iter().map(|&own| flies(self, own));
        if all
            .chain(partners.iter().map(|&own| flies(other, own)))
            .any(|own| own != flies(self, agents[0]))
        {
            let error = place.error("some of these agents walk, and some fly or swim");
            return Err(error.help("stitch each kind apart"));
        }
        Ok(())
    }

    /// Gives each agent its partner's track from just after the seam. `timing` is as for adopting.
    fn splice_all(
        &mut self,
        agents: &[usize],
        (other, partners): (&Self, &[usize]),
        seam: usize,
        timing: (f64, usize),
        carry: Carry,
    ) -> Result<()> {
        let (mut both, mut sorted) = (self.clone(), partners.to_vec());
        sorted.sort_unstable();
        // The copies are never seen, so their name has only to be unlike any other.
        let copies = both.adopt("\0", other, &sorted, false, timing)?;
        both.carry(&copies, carry);
        for (&agent, partner) in agents.iter().zip(partners) {
            both.splice(agent, copies[sorted.partition_point(|own| own < partner)], seam + 1);
            *self.plans.slot(agent) = Some(Arc::new(both.plan(agent)));
        }
        Ok(())
    }

    /// Takes the jump out of spliced tracks. `starts` are the agents and their partners at the seam.
    fn join_all(
        &mut self,
        agents: &[usize],
        seam: usize,
        [ours, theirs]: [&[Moving]; 2],
        own: &StitchSettings,
        job: &mut Job,
    ) -> Result<()> {
        let (step, mut group) = (self.shot().timing.step, self.group(agents, seam, job)?);
        let (mut courses, mut turns) = (Vec::new(), Vec::new());
        let blend = (own.blend / self.shot().timing.fps).max(2.0 * step) as f32;
        for (index, course) in group.courses.iter_mut().enumerate() {
            let at = agents.partition_point(|&agent| agent < group.agents[index]);
            // The seam's own sample was kept, so the partner's must stand in for it.
            let height = course.point(seam + 1).y - theirs[at].velocity.y * step as f32;
            course.points[0] = theirs[at].at.with_y(height);
            let heading = f64::from(group.tracks[index].samples[seam + 1].heading) * HEADING;
            let joined = join(&ours[at], course, heading as f32, blend, step);
            courses.push(joined.0);
            turns.push(joined.1);
        }
        let holds = [seam as f64 * step];
        self.part_newcomers(&group, &mut courses, &holds, &own.source.place, job)?;
        for course in group.courses.iter_mut().chain(&mut courses) {
            let points = (seam + 1..course.steps().end.max(seam + 2)).map(|at| course.point(at));
            (course.points, course.first) = (points.collect(), seam + 1);
        }
        self.follow_all(&group, &courses, &[], |index, at| turns[index][at - seam], job);
        Ok(())
    }
}
