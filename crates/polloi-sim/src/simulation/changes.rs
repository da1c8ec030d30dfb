//! Makes the changes that programs ask for between steps.
//!
//! Whatever these change outside [`Simulation::state`] follows from the changes alone. So a run
//! resumes by making its logged changes again with no steps between them, and then restoring.

use std::f32::consts::TAU;

use glam::IVec3;
use polloi_brain::turned;
use polloi_cache::Setting;
use polloi_motion::{Act, Motion, Sample, State, facing};
use polloi_shot::{Goal, Shot};
use polloi_steer::Walker;

use super::stages::scene;
use super::{Simulation, Traits, metres};
use crate::behaviour::Scene;
use crate::errand::Errand;
use crate::models;
use crate::shapes::Detour;
use crate::traffic::Roster;

/// Steering is made for so much more than a speed or a radius that outgrows it.
const HEADROOM: f32 = 1.25;
/// One who is put further than this, in metres, finds its way afresh.
const JUMP: f32 = 1.0;
/// Seconds between counts of those who share a goal, while goals change.
const RECOUNT: f64 = 1.0;

/// What must catch up with the changes before the next step.
#[derive(Clone, Copy, Default)]
pub(super) struct Pending {
    /// Somebody has joined, or has a new radius.
    sizes: bool,
    /// Somebody is faster or larger than steering was made for.
    limits: bool,
    goals: bool,
}

impl Simulation<'_> {
    /// The same, reading another shot: one that has been amended, or none while that is done.
    pub(crate) fn on<'b>(self, shot: &'b Shot) -> Simulation<'b> {
        Simulation {
            shot,
            behaviour: self.behaviour.map(|own| own.on(shot)),
            currents: self.currents.map(|own| own.on(&shot.fields)),
            composites: self.composites.map(|own| own.on(shot)),
            parties: self.parties.map(|own| own.on(shot)),
            flocks: self.flocks.map(|own| own.on(shot)),
            traffic: self.traffic.map(|own| own.on(shot)),
            ..self
        }
    }

    /// Starts the agents that the shot has gained.
    pub(crate) fn grow(&mut self) {
        let (shot, first, count) = (self.shot, self.agents.len(), self.shot.agents.len());
        self.agents.extend_from_slice(&shot.agents[first..]);
        self.traits.extend((first..count).map(|agent| Traits::of(shot, agent)));
        self.roots.resize(count, IVec3::ZERO);
        self.samples.resize(count, Sample::default());
        self.motions.resize(count, Motion::default());
        self.walkers.resize(count, Walker::default());
        self.errands.resize(count, Errand::default());
        self.detours.resize(self.shapes.as_ref().map_or(0, |_| count), Detour::default());
        self.count_cuts();
        self.behaviour.iter_mut().for_each(|own| own.grow(&self.libraries));
        self.composites.iter_mut().for_each(|own| own.grow());
        self.parties.iter_mut().for_each(|own| own.wishes.resize(count, None));
        self.flocks.iter_mut().for_each(|own| own.grow(&self.libraries));
        self.traffic.iter_mut().for_each(|own| own.grow());
        self.set_off(first);
        self.take_off(first);
        for (number, agent) in (first..).zip(&shot.agents[first..]) {
            self.allow_for(number);
            self.navigation.admit(shot, number);
            self.navigation.reach(agent.position);
            if let Goal::Point(at) = agent.goal {
                self.navigation.reach(at);
            }
        }
        (self.pending.sizes, self.pending.goals) = (true, true);
    }

    /// Gives everybody a count of cuts, in a shot that needs them and has no behaviour.
    pub(crate) fn count_cuts(&mut self) {
        if self.shot.has_cuts && self.behaviour.is_none() {
            self.cuts.resize(self.agents.len(), Act::default());
        }
    }

    /// Notes that a shape is about to move for the first time.
    pub(crate) fn unfix(&mut self) {
        // Only an endless ground has such shapes built into its map.
        if self.ground.is_endless() {
            self.navigation.outdate();
        }
    }

    /// Sets something for agents who exist, after the shot has taken its own part of that.
    pub(crate) fn set(&mut self, setting: Setting, agents: &[u32], numbers: &[i32]) {
        self.set_each(setting, agents, numbers);
        self.overrule(agents);
    }

    fn set_each(&mut self, setting: Setting, agents: &[u32], numbers: &[i32]) {
        let each = agents.iter().map(|&agent| agent as usize);
        match setting {
            Setting::Position => {
                let points = numbers.chunks_exact(3).map(IVec3::from_slice);
                each.zip(points).for_each(|(agent, root)| self.shift(agent, root));
            }
            Setting::Heading => {
                for (agent, &heading) in each.zip(numbers) {
                    let radians = f32::from(heading as i16) * (TAU / 65536.0);
                    self.restart(agent, self.samples[agent].root, Some(radians));
                    self.cut(agent, true);
                }
            }
            Setting::Goal | Setting::Spot | Setting::Stand => {
                each.for_each(|agent| self.redirect(agent));
            }
            Setting::Speed => each.for_each(|agent| {
                self.agents[agent].speed = self.shot.agents[agent].speed;
                self.allow_for(agent);
            }),
            Setting::Radius => each.for_each(|agent| self.resize(agent)),
            Setting::Variable(column) => {
                let Some(behaviour) = &mut self.behaviour else { return };
                for (agent, &bits) in each.zip(numbers) {
                    behaviour.minds_mut().set_variable(agent, column, f32::from_bits(bits as u32));
                }
            }
            Setting::Answer(function) => {
                self.answer(function, agents, bytemuck::cast_slice(numbers));
            }
            Setting::Removal => each.for_each(|agent| {
                (self.samples[agent].state, self.walkers[agent].radius) =
                    (State::Absent as i32, 0.0);
                if let Some(behaviour) = &mut self.behaviour {
                    behaviour.displace(scene!(self), agent, false, &mut self.walkers[agent]);
                }
            }),
        }
    }

    #[inline]
    fn shift(&mut self, agent: usize, root: IVec3) {
        let (traits, sample) = (&self.traits[agent], &mut self.samples[agent]);
        if metres(root.wrapping_sub(sample.root)).length_squared() > JUMP * JUMP {
            self.navigation.forget(agent);
        }
        if !self.libraries[traits.character as usize].ladder(traits.style).shift(sample, root) {
            self.restart(agent, root, None);
        }
        self.agents[agent].position = root;
        self.navigation.reach(root);
        self.cut(agent, false);
    }

    /// Starts an agent's stride again at a point. A new heading turns its velocity with it.
    pub(super) fn restart(&mut self, agent: usize, root: IVec3, heading: Option<f32>) {
        let (sample, walker) = (&mut self.samples[agent], &mut self.walkers[agent]);
        let before = facing(sample.heading);
        let before = libm::atan2f(before.x, before.y);
        let (heading, traits) = (heading.unwrap_or(before), &self.traits[agent]);
        walker.velocity = turned(walker.velocity, heading - before);
        let ladder = self.libraries[traits.character as usize].ladder(traits.style);
        let playback = self.behaviour.as_ref().map_or(1.0, |own| own.acts[agent].playback());
        let velocity = walker.velocity / playback.max(0.01);
        (*sample, self.motions[agent]) =
            ladder.start_sized(traits.size, root, heading, velocity, sample.part_of_cycle());
    }

    #[inline]
    fn cut(&mut self, agent: usize, is_turned: bool) {
        let Some(behaviour) = &mut self.behaviour else {
            return self.cuts.get_mut(agent).into_iter().for_each(Act::cut);
        };
        behaviour.acts[agent].cut();
        behaviour.displace(scene!(self), agent, is_turned, &mut self.walkers[agent]);
    }

    #[inline]
    fn redirect(&mut self, agent: usize) {
        let (own, given) = (&mut self.agents[agent], &self.shot.agents[agent]);
        (own.goal, own.position, self.pending.goals) = (given.goal, given.position, true);
        self.navigation.redirect(agent, matches!(given.goal, Goal::Spot(_)));
        if let Goal::Point(at) = given.goal {
            self.navigation.reach(at);
        }
        if let Some(behaviour) = &mut self.behaviour {
            behaviour.recast(agent, given);
            behaviour.rest(scene!(self), agent);
        }
    }

    fn resize(&mut self, agent: usize) {
        let (radius, walker) = (self.shot.agents[agent].radius, &mut self.walkers[agent]);
        (self.agents[agent].radius, self.pending.sizes) = (radius, true);
        walker.radius = if walker.radius > 0.0 { radius } else { 0.0 };
        if let Some(behaviour) = &mut self.behaviour {
            behaviour.recast(agent, &self.agents[agent]);
            behaviour.lay_again(scene!(self), agent);
        }
        self.navigation.admit(self.shot, agent);
        self.allow_for(agent);
    }

    #[inline]
    fn allow_for(&mut self, agent: usize) {
        let own = &self.agents[agent];
        for (largest, own) in self.largest.iter_mut().zip([own.speed, own.radius]) {
            if own > *largest && self.shot.flocking_of(agent).is_none() {
                (*largest, self.pending.limits) = (HEADROOM * own, true);
            }
        }
    }

    /// Catches up with the changes since the last step. Work for everybody waits for this, so that
    /// many small changes cost no more than one large one.
    pub(crate) fn refit(&mut self) {
        let (shot, count) = (self.shot, self.agents.len());
        let Pending { sizes, limits, goals } = std::mem::take(&mut self.pending);
        if sizes || limits {
            let (steering, shapes) = super::steering(shot, self.instructions, self.largest);
            if !self.has_walls || steering.reach() != self.steering.reach() {
                (self.walls, self.has_walls) = (self.ground.walls(steering.reach()), true);
            }
            // The earlier one has room for everybody already.
            let earlier = std::mem::replace(&mut self.steering, steering);
            if !limits {
                self.steering = earlier.with_models(models::models(shot));
            }
            self.shapes = shapes;
            self.traffic.iter_mut().for_each(|traffic| traffic.refit());
            self.roster = Roster::full(count);
            self.steering.attend_to(count, self.roster.agents());
        }
        self.navigation.refit(shot, &self.ground);
        let is_due = self.now % ((RECOUNT / shot.timing.step) as i64).max(1) == 0;
        if goals && is_due {
            let is_present = |agent: usize| self.samples[agent].state() != State::Absent;
            Errand::gather(&mut self.errands, &self.agents, is_present);
        }
        self.pending.goals = goals && !is_due;
    }

    /// Lets a step go by with nobody moved, for a run that is about to be restored.
    pub(crate) fn pass(&mut self) {
        self.navigation.move_to(self.shot, self.now);
        self.now += 1;
    }
}
