//! What fields, proxies and flocks ask of an agent's behaviour.

use glam::{Vec2, Vec3};
use polloi_brain::Gait;
use polloi_steer::Walker;
use rayon::prelude::*;

use super::{Behaviour, Walking};
use crate::errand::LAG;
use crate::simulation::TASK;

impl Behaviour<'_> {
    /// Whether it steers itself in this step, among its neighbours.
    pub fn is_free(&self, agent: usize) -> bool {
        self.orders[agent].walking == Walking::Steered
    }

    /// Whether it walks in this step, and without the built-in avoidance.
    pub fn is_heedless(&self, agent: usize) -> bool {
        !self.avoiders[agent] && !self.is_down(agent) && self.acts[agent].playing().is_none()
    }

    pub fn is_down(&self, agent: usize) -> bool {
        self.bodies[agent].fallen || self.bodies[agent].beaten
    }

    pub fn is_moved_by_rules(&self, agent: usize) -> bool {
        let intent = &self.intents[agent];
        intent.spare < 1.0 || matches!(intent.gait, Some(Gait::Walk | Gait::Run))
    }

    /// Tells rules how one who flies moves, and the way that it faces.
    pub fn sense_aloft(&mut self, agent: usize, velocity: Vec3, ahead: Vec2) {
        let body = &mut self.bodies[agent];
        (body.flies, body.velocity, body.ahead) = (true, velocity, ahead);
    }

    /// It may be [`polloi_brain::NOBODY`].
    pub fn master(&self, agent: usize) -> u32 {
        self.conducts[agent].master
    }

    /// Has the heedless whom fields or companions carry take the velocity that they now want.
    pub fn carry_heedless(
        &mut self,
        walkers: &[Walker],
        is_carried: impl Fn(usize) -> bool + Sync,
    ) {
        let (mut orders, step) = (std::mem::take(&mut self.orders), self.shot.timing.step as f32);
        let state = (&mut orders, walkers).into_par_iter().enumerate();
        state.with_min_len(TASK).for_each(|(agent, (order, walker))| {
            if walker.radius > 0.0 && is_carried(agent) && self.is_heedless(agent) {
                order.walking =
                    Walking::At(walker.velocity.lerp(walker.wanted(), step / (step + LAG)));
            }
        });
        self.orders = orders;
    }
}
