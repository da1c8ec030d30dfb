//! Ways of moving other than the pedestrian's. ORCA is a vector kernel, and each of the
//! rest is one file with one [`Model`].
//!
//! They share the pedestrians' neighbours and their hard pass, so any of them mix in one crowd.

mod orca;
mod particles;
mod social_force;
#[cfg(test)]
mod tests;

use bytemuck::Zeroable;
use glam::Vec2;
use rayon::prelude::*;

use orca::Orca;
pub use particles::Particles;
pub use social_force::SocialForce;

use crate::neighbours::{NEAREST, Neighbours};
use crate::pedestrian::Proposals;
use crate::rows::{BLOCK, Rows, TASK};
use crate::{InstructionSet, MOST_WALLS, Walker, Wall, Walls};

/// A way of choosing a velocity. It keeps nothing between steps.
pub trait Model: Send + Sync {
    /// The velocity that a walker would take in this step. It is then held to the walker's top
    /// speed, and cut back where it would end in contact.
    fn propose(&self, own: &Walker, around: &Around) -> Vec2;

    /// Whether others can count on it to take its half of avoiding them.
    fn gives_way(&self) -> bool {
        true
    }
}

/// What one walker is among.
pub struct Around<'a> {
    /// Nearest first.
    pub neighbours: &'a [Neighbour],
    /// Nearest first.
    pub walls: &'a [Wall],
    /// Seconds in a step.
    pub step: f32,
}

/// Another walker, as a model sees it.
#[derive(Clone, Copy, Default)]
pub struct Neighbour {
    /// To its centre, and never zero.
    pub offset: Vec2,
    /// That of the last step.
    pub velocity: Vec2,
    /// That of its body.
    pub radius: f32,
    /// Whether it means to walk.
    pub walks: bool,
    /// Its model's [`Model::gives_way`].
    pub gives_way: bool,
}

/// How a kind of agent chooses its velocity.
pub enum Movement {
    /// The default model.
    Pedestrian,
    /// Velocity obstacles.
    Orca {
        /// Whether it leaves half of each avoidance to the other, or takes it all.
        reciprocal: bool,
    },
    /// A model that takes one walker at a time.
    Plain(Box<dyn Model>),
}

impl Movement {
    fn gives_way(&self) -> bool {
        if let Self::Plain(model) = self { model.gives_way() } else { true }
    }
}

/// Who moves by which model. The default has only pedestrians, and costs nothing.
#[derive(Default)]
pub struct Models {
    all: Vec<Movement>,
    /// For each agent, an index into `all`.
    of_agents: Vec<u32>,
    /// How many agents have each of `all`.
    counts: Vec<usize>,
    has_heedless: bool,
}

impl Models {
    /// `of_agents` has an index into `all` for each agent.
    pub fn new(all: Vec<Movement>, of_agents: Vec<u32>) -> Self {
        let mut counts = vec![0; all.len()];
        of_agents.iter().for_each(|&model| counts[model as usize] += 1);
        Self { has_heedless: !all.iter().all(Movement::gives_way), all, of_agents, counts }
    }

    pub(crate) fn set(&mut self, agent: usize, model: u32) {
        self.counts[std::mem::replace(&mut self.of_agents[agent], model) as usize] -= 1;
        self.counts[model as usize] += 1;
    }

    #[inline(always)]
    fn of(&self, agent: usize) -> &Movement {
        &self.all[self.of_agents[agent] as usize]
    }

    fn in_use(&self) -> impl Iterator<Item = &Movement> {
        self.all.iter().zip(&self.counts).filter(|own| *own.1 > 0).map(|own| own.0)
    }

    /// The model that everybody has, if they do.
    #[inline(always)]
    fn only(&self) -> Option<&Movement> {
        let first = *self.of_agents.first()? as usize;
        (self.counts[first] == self.of_agents.len()).then(|| &self.all[first])
    }

    /// Whether the pedestrian's stages can be left out. A plain model needs them, for its
    /// impatience and clearance.
    pub(crate) fn are_all_orca(&self) -> bool {
        !self.of_agents.is_empty() && self.in_use().all(|own| matches!(own, Movement::Orca { .. }))
    }

    /// Replaces the proposals of those who are not pedestrians.
    pub(crate) fn propose(
        &self,
        (instructions, rows, neighbours): (InstructionSet, &Rows, &Neighbours),
        (walkers, walls): (&[Walker], &dyn Walls),
        step: f32,
        proposals: &mut Vec<Proposals>,
    ) {
        if self.are_all_orca() {
            // The last block's padding must not keep what somebody once proposed there.
            proposals.truncate(rows.blocks.len().saturating_sub(1));
            proposals.resize(rows.blocks.len(), Proposals::zeroed());
        }
        if self.in_use().any(|own| matches!(own, Movement::Orca { .. })) {
            Orca { models: self, rows, neighbours, walkers, walls, step }
                .propose(instructions, proposals);
        }
        if !self.in_use().any(|own| matches!(own, Movement::Plain(_))) {
            return;
        }
        proposals.par_iter_mut().enumerate().with_min_len(TASK).for_each(|(block, proposals)| {
            let mut others = [Neighbour::default(); NEAREST];
            let mut found = [Wall::default(); MOST_WALLS];
            for (lane, slot) in (block * BLOCK..).take(BLOCK).enumerate() {
                let Some(agent) = rows.agent_in(slot) else { break };
                let Movement::Plain(model) = self.of(agent) else { continue };
                let own = &walkers[agent];
                let slots = neighbours.blocks[block].iter().map(|slots| slots[lane] as usize);
                let near = slots.filter(|&other| other != slot);
                let near = near.map(|other| self.neighbour(rows, slot, other));
                let count =
                    others.iter_mut().zip(near).map(|(place, other)| *place = other).count();
                let walled = walls.near(agent, own.position, &mut found);
                let around = Around { neighbours: &others[..count], walls: &found[..walled], step };
                let velocity = model.propose(own, &around).clamp_length_max(own.top_speed);
                (proposals.velocity[0][lane], proposals.velocity[1][lane]) = velocity.into();
            }
        });
    }

    fn neighbour(&self, rows: &Rows, slot: usize, other: usize) -> Neighbour {
        let [own_x, own_z, ..] = rows.records[slot];
        let [x, z, velocity_x, velocity_z, .., speed, radius] = rows.records[other];
        let offset = Vec2::new(x - own_x, z - own_z);
        // Two on the very same point part along X, in slot order.
        let parting = Vec2::X * if other < slot { -1e-3 } else { 1e-3 };
        let model = rows.agent_in(other).map(|agent| self.of(agent));
        Neighbour {
            offset: if offset.length_squared() < 1e-12 { parting } else { offset },
            velocity: Vec2::new(velocity_x, velocity_z),
            radius,
            walks: speed > 0.0,
            gives_way: !rows.is_unyielding(other) && model.is_none_or(Movement::gives_way),
        }
    }
}

/// A walker's last velocity, taken towards the one that it wants over `lag` seconds.
fn eased(own: &Walker, lag: f32, step: f32) -> Vec2 {
    own.velocity.lerp(own.wanted(), step / (step + lag))
}
