//! Ways of moving other than the pedestrian's. Each is one file with one [`Model`].
//!
//! They share the pedestrians' neighbours and their hard pass, so any of them mix in one crowd.

mod orca;
mod particles;
mod social_force;
#[cfg(test)]
mod tests;

use glam::Vec2;
use rayon::prelude::*;

pub use orca::Orca;
pub use particles::Particles;
pub use social_force::SocialForce;

use crate::neighbours::{NEAREST, Neighbours};
use crate::pedestrian::Proposals;
use crate::rows::{BLOCK, Rows, TASK};
use crate::{MOST_WALLS, Walker, Wall, Walls};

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

/// Who moves by which model. The default has only pedestrians, and costs nothing.
#[derive(Default)]
pub struct Models {
    /// `None` is the pedestrian's.
    pub all: Vec<Option<Box<dyn Model>>>,
    /// For each agent, an index into `all`.
    pub of_agents: Vec<u32>,
}

impl Models {
    fn of(&self, agent: usize) -> Option<&dyn Model> {
        self.all[self.of_agents[agent] as usize].as_deref()
    }

    /// Replaces the proposals of those who are not pedestrians.
    pub(crate) fn propose(
        &self,
        (rows, neighbours): (&Rows, &Neighbours),
        (walkers, walls): (&[Walker], &dyn Walls),
        step: f32,
        proposals: &mut [Proposals],
    ) {
        if self.of_agents.is_empty() {
            return;
        }
        proposals.par_iter_mut().enumerate().with_min_len(TASK).for_each(|(block, proposals)| {
            let mut others = [Neighbour::default(); NEAREST];
            let mut found = [Wall::default(); MOST_WALLS];
            for (lane, slot) in (block * BLOCK..).take(BLOCK).enumerate() {
                let Some(agent) = rows.agent_in(slot) else { break };
                let (Some(model), own) = (self.of(agent), &walkers[agent]) else { continue };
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
        let model = rows.agent_in(other).and_then(|agent| self.of(agent));
        Neighbour {
            offset: if offset.length_squared() < 1e-12 { parting } else { offset },
            velocity: Vec2::new(velocity_x, velocity_z),
            radius,
            walks: speed > 0.0,
            gives_way: !rows.is_unyielding(other) && model.is_none_or(Model::gives_way),
        }
    }
}

/// A walker's last velocity, taken towards the one that it wants over `lag` seconds.
fn eased(own: &Walker, lag: f32, step: f32) -> Vec2 {
    own.velocity.lerp(own.wanted(), step / (step + lag))
}
