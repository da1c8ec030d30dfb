//! How agents start: facing their way, and already in their stride.

use glam::Vec2;
use polloi_motion::{State, facing};
use polloi_steer::Walker;
use rayon::prelude::*;

use super::Simulation;
use crate::errand::Target;

impl Simulation<'_> {
    pub(super) fn begin(&mut self) {
        self.set_off(0);
        self.hold_back();
        self.choose(true);
        self.set_off_along_routes();
        self.set_off_by_rules();
        self.take_off(0);
    }

    /// Starts everybody from the `first` agent on, towards its goal.
    pub(super) fn set_off(&mut self, first: usize) {
        let (shot, spots) = (self.shot, self.spots());
        let state = (
            first..shot.agents.len(),
            &mut self.samples[first..],
            &mut self.motions[first..],
            &mut self.walkers[first..],
            &self.traits[first..],
        );
        state.into_par_iter().for_each(|(number, sample, motion, walker, traits)| {
            let (agent, ladder) = (
                &shot.agents[number],
                self.libraries[traits.character as usize].ladder(traits.style),
            );
            let (ahead, to_goal) = (
                Vec2::from(libm::sincosf(agent.heading)),
                Target::of(agent, &spots).offset(agent.position),
            );
            let under_way = to_goal.normalize_or_zero().dot(ahead) > 0.7 && to_goal.length() > 0.5;
            let velocity =
                if under_way { ahead * agent.speed.min(to_goal.length()) } else { Vec2::ZERO };
            let phase = shot.phase(number);
            (*sample, *motion) =
                ladder.start_sized(traits.size, agent.position, agent.heading, velocity, phase);
            let streams = shot.manner_of(number).streams;
            *walker = Walker { velocity, radius: agent.radius, streams, ..Walker::default() };
        });
    }

    /// Turns those who cannot go straight to the way that they plan.
    fn set_off_along_routes(&mut self) {
        if self.navigation.is_idle() {
            return;
        }
        self.sense();
        if self.behaviour.is_some() {
            self.try_and_undo(Self::decide);
        }
        self.plan();
        let spots = self.spots();
        for agent in 0..self.agents.len() {
            let has_chosen = self.agents[agent].goal != self.shot.agents[agent].goal;
            if self.navigation.lead(agent).is_some() || has_chosen {
                self.set_out(agent, &spots);
            }
        }
    }

    /// Puts one who is at its start into its stride, along the way that it has planned.
    pub(super) fn set_out(&mut self, number: usize, spots: &[Target]) {
        let (agent, lead) = (&self.agents[number], self.navigation.lead(number));
        let straight = Target::of(agent, spots).offset(agent.position);
        let remaining = lead.map_or(straight.length(), |own| own.remaining);
        let way = lead.map_or(straight.normalize_or_zero(), |own| own.direction);
        let is_free = self.shot.navigation.headed.binary_search(&(number as u32)).is_err();
        let turns = is_free && way != Vec2::ZERO;
        let heading = if turns { libm::atan2f(way.x, way.y) } else { agent.heading };
        let ahead = Vec2::from(libm::sincosf(heading));
        let is_under_way = way.dot(ahead) > 0.7 && remaining > 0.5;
        let speed = if is_under_way { agent.speed.min(remaining) } else { 0.0 };
        self.start(number, heading, ahead * speed, 1.0);
        self.behaviour.iter_mut().for_each(|behaviour| behaviour.face(number, ahead));
    }

    /// Runs some stages for what they leave besides the state. Routes are kept, being dear to plan.
    fn try_and_undo(&mut self, stages: fn(&mut Self)) {
        let saved = self.agents_state().concat();
        stages(self);
        self.restore_agents(&mut &saved[..]);
    }

    /// Puts those with brains in the stride that their rules first ask for. The rules are tried
    /// and undone twice, since the gait that they choose sets the pace that they use.
    fn set_off_by_rules(&mut self) {
        for _ in 0..if self.shot.behaviour.brains.is_empty() { 0 } else { 2 } {
            self.try_and_undo(|own| {
                own.sense();
                own.decide();
                own.plan();
                own.follow();
            });
            for (number, agent) in self.shot.agents.iter().enumerate() {
                if self.samples[number].state() != State::Absent {
                    let ahead = facing(self.samples[number].heading);
                    let is_turned = !self.navigation.is_idle();
                    let heading =
                        if is_turned { libm::atan2f(ahead.x, ahead.y) } else { agent.heading };
                    self.start_by_rules(number, heading);
                }
            }
        }
    }

    pub(super) fn start_by_rules(&mut self, agent: usize, heading: f32) {
        let ordered = self.behaviour.as_mut().and_then(|behaviour| behaviour.set_off(agent));
        if let Some((velocity, playback)) = ordered {
            self.start(agent, heading, velocity, playback);
        }
    }

    /// Puts an agent at its start, in the stride that suits a velocity.
    fn start(&mut self, agent: usize, heading: f32, velocity: Vec2, playback: f32) {
        let (traits, at) = (&self.traits[agent], self.shot.agents[agent].position);
        let ladder = self.libraries[traits.character as usize].ladder(traits.style);
        let (stride, phase) = (velocity / playback.max(0.01), self.shot.phase(agent));
        (self.samples[agent], self.motions[agent]) =
            ladder.start_sized(traits.size, at, heading, stride, phase);
        self.walkers[agent].velocity = velocity;
    }
}
