//! Blasts and winds, on bodies and on those who stand.

use glam::Vec3;
use polloi_ragdoll::GRAVITY;
use polloi_shot::{Push, Shot};
use rayon::prelude::*;

use super::fall::Phase;
use super::{Blow, Cast, Dynamics, Scene, id};
use crate::simulation::{TASK, metres};

/// One who stands leans into this much, in metres a second squared, and is not moved.
const LEANING: f32 = 0.35 * GRAVITY;
/// A force counts as a blow of all that it gives in this many seconds.
const GUST: f64 = 0.2;
/// The share of its height at which a force is felt.
const TRUNK: f32 = 0.6;

fn pushes(shot: &Shot, from: f64, seconds: f64) -> Vec<Push> {
    shot.dynamics.forces.iter().filter_map(|force| force.push(from, from + seconds)).collect()
}

fn acceleration(pushes: &[Push], point: Vec3) -> Vec3 {
    pushes.iter().map(|push| push.at(point)).sum()
}

impl Dynamics {
    /// Where a force is felt by one who stands.
    fn trunk(&self, scene: Scene, agent: usize) -> Vec3 {
        let height = self.frame(scene, agent).height * scene.traits[agent].size;
        metres(scene.samples[agent].root) + Vec3::Y * (TRUNK * height)
    }

    /// Whether a force would fell at once one who began to get up as this step ends.
    pub(super) fn is_blown_down(&self, scene: Scene, agent: usize) -> bool {
        let next = pushes(scene.shot, scene.time(scene.sub_steps()), scene.seconds().into());
        acceleration(&next, self.trunk(scene, agent)).length() > LEANING
    }

    /// Forces stagger or fell those who stand in them, and push every body through one sub-step.
    pub(super) fn blow(&mut self, cast: Cast, sub_step: usize) {
        let (scene, seconds) = (cast.scene, cast.scene.seconds());
        let now = pushes(scene.shot, scene.time(sub_step), seconds.into());
        if now.is_empty() {
            return;
        }
        if now.iter().map(|push| push.strength.abs()).sum::<f32>() > LEANING {
            for blow in self.gusts(cast, &now, &pushes(scene.shot, scene.time(sub_step), GUST)) {
                match self.memory.falls.get_mut(&blow.agent) {
                    Some(fall) if fall.phase != Phase::Rising => fall.take(&blow),
                    _ => self.take_blow(cast, &blow, sub_step),
                }
            }
        }
        for body in self.world.bodies_mut() {
            body.kick(|at, _| acceleration(&now, at) * seconds);
        }
    }

    /// A blow for each who is not down, and cannot lean into what pushes it now.
    fn gusts(&self, cast: Cast, now: &[Push], coming: &[Push]) -> Vec<Blow> {
        let scene = cast.scene;
        let gust = |agent: usize| {
            let point = self.trunk(scene, agent);
            let is_moved = acceleration(now, point).length() > LEANING
                && self.is_present(cast, agent)
                && scene.is_on_foot(agent)
                && !scene.shot.is_replayed(agent)
                && self.phase(agent) != Some(Phase::Down);
            is_moved.then(|| {
                let shove = acceleration(coming, point) * GUST as f32;
                Blow {
                    agent,
                    part: 0,
                    by: id(agent),
                    speed: shove.length(),
                    shove,
                    point,
                    sub_step: 0,
                }
            })
        };
        (0..scene.samples.len()).into_par_iter().with_min_len(4 * TASK).filter_map(gust).collect()
    }
}
