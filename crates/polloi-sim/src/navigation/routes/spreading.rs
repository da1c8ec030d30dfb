//! Leaving room on the inside of a bend, so that a crowd takes it across its width.

use glam::Vec2;
use polloi_motion::Sample;
use polloi_steer::{Steering, Walker};
use rayon::prelude::*;

use super::Routes;
use super::backing::Backing;
use super::follower::{Follower, leg};
use crate::simulation::metres;

/// Metres that one leaves between its body and that of whoever is on its inside.
const ELBOW: f32 = 0.25;
/// Others are abreast within this ahead or behind, and beside it within this, in metres.
const ABREAST: f32 = 1.0;
const BESIDE: f32 = 1.5;
/// Metres a second at which one who has nobody on its inside closes on its route again.
const CLOSING: f32 = 0.3;
/// One who makes less than this share of its speed is in a queue.
const QUEUING: f32 = 0.25;
/// A smaller change of berth than this, in metres, waits until the agent next looks ahead. So does
/// one that is small beside the distance to its aim.
const NOTICEABLE: f32 = 0.2;

impl Routes {
    /// Each whose turn it is heeds those beside it and those who bar its way.
    pub fn spread(
        &mut self,
        steering: &Steering,
        (samples, walkers): (&[Sample], &[Walker]),
        now: i64,
    ) {
        let first = (-now).rem_euclid(self.period.into()) as usize;
        let due = (first..self.followers.len()).into_par_iter().step_by(self.period as usize);
        let heeded = due.with_min_len(128).map(|agent| {
            let (own, walker) = (&self.followers[agent], &walkers[agent]);
            if own.leg == leg::UNGUIDED || walker.radius == 0.0 || walker.speed == 0.0 {
                return (own.berth, Backing::default());
            }
            let (at, others) = (metres(samples[agent].root), || steering.others_near(agent));
            let berth = if own.side == 0 || own.leg == leg::NONE {
                own.berth
            } else {
                self.berth(own, walker, others())
            };
            (berth, self.backing((own, walker, at), others()))
        });
        let heeded: Vec<_> = heeded.collect();
        let due = self.followers.iter_mut().skip(first).step_by(self.period as usize);
        for (own, (berth, backing)) in due.zip(heeded) {
            if (berth - own.berth).abs()
                > NOTICEABLE + 0.05 * own.bearing.aim.distance(own.bearing.from)
            {
                own.bearing.within = f32::MAX;
            }
            (own.berth, own.backing) = (berth, backing);
        }
    }

    /// It keeps a body's width further out than whoever walks on its inside. So one who is alone
    /// keeps to its route, and berths add up from rank to rank.
    fn berth(
        &self,
        own: &Follower,
        walker: &Walker,
        others: impl Iterator<Item = (usize, Vec2, Vec2, f32)>,
    ) -> f32 {
        let side = f32::from(own.side);
        let inwards = walker.direction.perp() * -side;
        let needed = others.filter_map(|(other, offset, direction, radius)| {
            let (touching, inside) = (walker.radius + radius, offset.dot(inwards));
            (direction.dot(walker.direction) > 0.5
                && offset.dot(walker.direction).abs() < ABREAST + touching - 0.5
                && (0.4 * touching..BESIDE + touching).contains(&inside))
            .then(|| self.followers[other].berth * side + (1.3 * inside).min(touching + ELBOW))
        });
        let kept = own.berth * side - CLOSING * self.period as f32 * self.step;
        // A queue makes for the gap, however wide it stands.
        if walker.velocity.dot(walker.direction) < QUEUING * walker.speed {
            return (0.5 * kept).max(0.0) * side;
        }
        needed.fold(kept.max(0.0), f32::max) * side
    }
}
