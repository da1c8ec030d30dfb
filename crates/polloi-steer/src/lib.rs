//! Neighbours and local movement: the vectorised hot path.
//!
//! Everything is on the ground plane, in metres and seconds; a vector's `y` is the world's Z.
//! Each kernel is written once, generic over its width, and no result depends on the lane, the
//! instruction set or the number of threads.
//!
//! Internal to Polloi. Programs use the `polloi` crate.

mod contact;
mod counterflow;
mod instructions;
mod lanes;
mod models;
mod neighbours;
mod pedestrian;
mod places;
mod proxy;
#[cfg(test)]
mod reference;
mod resorting;
mod rows;
mod storeys;
#[cfg(test)]
mod tests;
mod unyielding;
mod walker;

pub use contact::CORE;
pub use instructions::InstructionSet;
pub use models::{Around, Model, Models, Movement, Neighbour, Particles, SocialForce};
pub use proxy::Proxy;
pub use unyielding::{Course, MARK_SECONDS, MARKS};
pub use walker::{MOST_WALLS, Steered, Walker, Wall, Walls};

use contact::Contact;
use counterflow::Counterflow;
use glam::Vec2;
use neighbours::Neighbours;
use pedestrian::{Pedestrians, Proposals};
use rayon::prelude::*;
use rows::Rows;

/// The most walkers that one [`Steering`] can hold.
pub const MOST_WALKERS: usize = 1 << rows::AGENT_BITS;

/// Chooses everybody's next velocity. It keeps only scratch space between steps.
pub struct Steering {
    instructions: InstructionSet,
    step: f32,
    rows: Rows,
    neighbours: Neighbours,
    counterflow: Counterflow,
    models: Models,
    proposals: Vec<Proposals>,
    allowed: Vec<Proposals>,
}

impl Steering {
    /// Steering for steps of `step` seconds, for walkers no larger or faster than those given.
    pub fn new(instructions: InstructionSet, step: f32, radius: f32, top_speed: f32) -> Self {
        let reach = 2.0 * radius + (4.0 * top_speed * step).max(2.5);
        Self {
            instructions,
            step,
            rows: Rows::new(reach.max(3.0), radius, top_speed),
            neighbours: Neighbours::default(),
            counterflow: Counterflow::default(),
            models: Models::default(),
            proposals: Vec::new(),
            allowed: Vec::new(),
        }
    }

    /// The same, for a crowd in which not all are pedestrians.
    pub fn with_models(self, models: Models) -> Self {
        Self { models, ..self }
    }

    /// Gives an agent another of those models.
    pub fn set_model(&mut self, agent: usize, model: u32) {
        self.models.set(agent, model);
    }

    /// How far away a neighbour or a wall still matters, in metres.
    pub fn reach(&self) -> f32 {
        self.rows.reach
    }

    /// Says how high each of `count` walkers stands in the coming step. Two whose heights differ by
    /// `apart` do not meet. A shot with one storey need never call it.
    pub fn set_heights(&mut self, count: usize, apart: f32, height: impl Fn(usize) -> f32 + Sync) {
        let storeys = &mut self.rows.storeys;
        // Bodies that touch on a steep slope must still meet.
        storeys.apart = apart.max(3.0 * self.rows.largest_radius);
        let heights = (0..count).into_par_iter().with_min_len(4096).map(&height);
        heights.collect_into_vec(&mut storeys.of_agents);
        let range = |(low, high): (f32, f32), &own: &f32| (low.min(own), high.max(own));
        let (low, high) = storeys.of_agents.iter().fold((f32::MAX, f32::MIN), range);
        if high - low < storeys.apart {
            storeys.of_agents.clear();
        }
    }

    /// From now on looks only at these of `count` walkers. The others must be absent.
    pub fn attend_to(&mut self, count: usize, agents: impl Iterator<Item = usize>) {
        self.rows.attend_to(count, agents);
    }

    /// Runs every stage, on the current thread pool. Read the outcome with [`Self::steered`].
    pub fn steer(&mut self, walkers: &[Walker], walls: &dyn Walls) {
        self.steer_around(walkers, &[], walls);
    }

    /// The same, where the `unyielding` keep their velocities and leave all the avoiding to others.
    pub fn steer_around(&mut self, walkers: &[Walker], unyielding: &[Course], walls: &dyn Walls) {
        self.sort(walkers);
        self.find_neighbours();
        let has_pedestrians = !self.models.are_all_orca();
        if has_pedestrians {
            self.measure_counterflow();
        }
        for own in unyielding.iter().filter(|own| walkers[own.agent].radius > 0.0) {
            self.rows.mark_unyielding(own.agent);
        }
        if has_pedestrians {
            self.propose(walls);
        }
        self.propose_by_models(walkers, walls);
        self.propose_around(walkers, unyielding, walls);
        self.keep_apart(walls);
    }

    /// Stage 1: sorts those who are present into rows.
    pub fn sort(&mut self, walkers: &[Walker]) {
        self.rows.rebuild(self.instructions, walkers);
    }

    /// Stage 2: finds the ten nearest to each.
    pub fn find_neighbours(&mut self) {
        self.neighbours.rebuild(self.instructions, &self.rows);
    }

    /// Stage 3: measures how many go which way, on a grid.
    pub fn measure_counterflow(&mut self) {
        self.counterflow.rebuild(self.instructions, &self.rows);
    }

    /// Stage 4: the pedestrian model proposes a velocity for each.
    pub fn propose(&mut self, walls: &dyn Walls) {
        let Self { rows, neighbours, counterflow, step, .. } = self;
        Pedestrians { rows, neighbours, counterflow, walls, step: *step }
            .propose(self.instructions, &mut self.proposals);
    }

    /// Those who are not pedestrians propose by their own models instead.
    fn propose_by_models(&mut self, walkers: &[Walker], walls: &dyn Walls) {
        let Self { instructions, rows, neighbours, proposals, step, .. } = self;
        self.models.propose((*instructions, rows, neighbours), (walkers, walls), *step, proposals);
    }

    /// Stage 5: cuts back the proposals that would end in contact.
    pub fn keep_apart(&mut self, walls: &dyn Walls) {
        let Self { rows, neighbours, proposals, step, .. } = self;
        Contact { rows, neighbours, proposals, walls, step: *step }
            .resolve(self.instructions, &mut self.allowed);
    }

    /// Each neighbour of a walker who was present: the offset to it, its radius, and the velocity
    /// that it was given.
    pub fn neighbours_of(&self, agent: usize) -> impl Iterator<Item = (Vec2, f32, Vec2)> {
        let slot = self.rows.slot_of(agent);
        let [own_x, own_z, ..] = self.rows.records[slot];
        let ranks = self.neighbours.blocks[slot / rows::BLOCK].iter();
        let others = ranks.map(move |slots| slots[slot % rows::BLOCK] as usize);
        others.filter(move |&other| other != slot).map(move |other| {
            let [x, z, .., radius] = self.rows.records[other];
            let steered = self.allowed[other / rows::BLOCK].get(other % rows::BLOCK);
            (Vec2::new(x - own_x, z - own_z), radius, steered.velocity)
        })
    }

    /// The same neighbours: the number of each, the offset to it, the direction that it wanted, and
    /// its radius.
    pub fn others_near(&self, agent: usize) -> impl Iterator<Item = (usize, Vec2, Vec2, f32)> {
        let slot = self.rows.slot_of(agent);
        let [own_x, own_z, ..] = self.rows.records[slot];
        let ranks = self.neighbours.blocks[slot / rows::BLOCK].iter();
        let others = ranks.map(move |slots| slots[slot % rows::BLOCK] as usize);
        others.filter(move |&other| other != slot).filter_map(move |other| {
            let [x, z, _, _, ahead_x, ahead_z, _, radius] = self.rows.records[other];
            let offset = Vec2::new(x - own_x, z - own_z);
            Some((self.rows.agent_in(other)?, offset, Vec2::new(ahead_x, ahead_z), radius))
        })
    }

    /// The outcome for a walker who was present.
    #[inline]
    pub fn steered(&self, agent: usize) -> Steered {
        let slot = self.rows.slot_of(agent);
        self.allowed[slot / rows::BLOCK].get(slot % rows::BLOCK)
    }
}
