//! The stages of a shot with emitters, exits that have a rate, or goals that are tags.

use polloi_motion::State;
use polloi_shot::Goal;

use super::{Simulation, metres};
use crate::errand::Target;

impl Simulation<'_> {
    /// Takes the emitters' agents out, each as it will stand when it comes in, and those whom a
    /// percentage leaves out.
    pub(super) fn hold_back(&mut self) {
        let shot = self.shot;
        let to_come = shot.traffic.emitters.iter().flat_map(|emitter| {
            let first = shot.placements[emitter.placement].first;
            first..first + emitter.due.len()
        });
        for agent in to_come.chain((0..shot.agents.len()).filter(|&own| shot.is_left_out(own))) {
            (self.samples[agent].state, self.walkers[agent].radius) = (State::Absent as i32, 0.0);
        }
    }

    /// Those who are due come in, and those whose goal is a tag choose a spot if they need one.
    pub fn enter(&mut self) {
        let Some(traffic) = &mut self.traffic else { return };
        traffic.admit(self.now, &self.roster, &self.samples, &self.walkers);
        for &agent in &traffic.entrants {
            self.samples[agent].state = State::Idle as i32;
            self.walkers[agent].radius = self.shot.agents[agent].radius;
        }
        // Those who replay come in unannounced, so every block stays on the roster.
        if self.recording.is_none() && self.roster.review(&self.samples, &traffic.entrants) {
            self.steering.attend_to(self.samples.len(), self.roster.agents());
        }
        self.choose(false);
    }

    pub(super) fn choose(&mut self, is_start: bool) {
        if self.shot.traffic.choosers.is_empty() {
            return;
        }
        let (spots, samples) = (self.spots(), &self.samples);
        let Some(traffic) = &mut self.traffic else { return };
        self.navigation.move_to(self.shot, self.now);
        let length = |agent: usize, to: &Target| {
            self.navigation.distance(self.shot, agent, metres(samples[agent].root), to)
        };
        for (agent, spot) in traffic.choose((self.now, is_start), (samples, &spots), length) {
            self.send(agent, spot);
        }
    }

    /// Makes a spot an agent's goal.
    pub(super) fn send(&mut self, agent: usize, spot: u32) {
        self.agents[agent].goal = Goal::Spot(spot);
        self.behaviour.iter_mut().for_each(|behaviour| behaviour.send(agent, spot));
    }

    fn entrants(&self) -> Vec<usize> {
        self.traffic.as_ref().map_or(Vec::new(), |traffic| traffic.entrants.clone())
    }

    /// Puts those who have just come in into their stride, along the way that they have planned.
    pub(super) fn lead_in(&mut self) {
        let entrants = self.entrants();
        let spots = if entrants.is_empty() { Vec::new() } else { self.spots() };
        entrants.into_iter().for_each(|agent| self.set_out(agent, &spots));
    }

    /// Gives those of them who have brains the stride that their rules ask for.
    pub(super) fn lead_in_by_rules(&mut self) {
        for agent in self.entrants() {
            let ahead = polloi_motion::facing(self.samples[agent].heading);
            self.start_by_rules(agent, libm::atan2f(ahead.x, ahead.y));
        }
    }
}
