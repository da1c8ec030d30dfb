//! A social group: abreast where there is room, and folded into a V and then a file where there is
//! not.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3Swizzles};
use polloi_shot::LARGEST_GROUP;
use polloi_steer::{Steering, Walker};

use super::room::{Room, fit};
use super::{Everybody, Wish, is_under_way, left_of};

/// Metres that a group looks for walls: at most, and at least.
pub(super) const REACH: f32 = 6.0;
const FORESIGHT: f32 = 4.0;
/// It narrows by this much on each side for each metre, so as to be in file by a doorway.
const TAPER: f32 = 0.15;
/// Metres between the bodies of two who are abreast, and of two in a file.
const ELBOW: f32 = 0.24;
const HEEL: f32 = 0.55;
/// Metres by which the middle of a V hangs back, and the share of its width that it keeps.
const V_DEPTH: f32 = 0.5;
const V_WIDTH: f32 = 0.85;
/// Strangers within this of a body, in metres, crowd it.
const PERSONAL: f32 = 1.35;
/// Seconds that it takes to fold, and to open out again.
const FOLDING: f32 = 0.5;
const OPENING: f32 = 2.0;
/// The share of the way to its place that a member makes up in a second.
const PULL: f32 = 0.8;
/// How much faster than the group's pace one goes to catch up.
const CATCHING_UP: f32 = 1.2;
/// The rest slow for one who is this many metres out of the group, and stop at twice that.
const SLACK: f32 = 2.0;
/// Seconds that they wait for one who does not come.
const PATIENCE: f32 = 15.0;
/// Within this of the goal, in metres, each goes its own way.
const ARRIVING: f32 = 2.0;

/// What a group remembers.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Bond {
    /// 0 is abreast, 1 a V and 2 a file.
    fold: f32,
    /// The mean number of strangers near a member in the last step.
    strangers: f32,
    /// Seconds for which it has waited, since it was last whole.
    waited: f32,
}

impl Bond {
    pub fn look_around(&mut self, members: Range<usize>, steering: &Steering, walkers: &[Walker]) {
        let (mut present, mut strangers) = (0, 0);
        for agent in members.clone().filter(|&agent| walkers[agent].radius > 0.0) {
            let near = steering.others_near(agent).filter(|(other, offset, ..)| {
                !members.contains(other) && offset.length() < walkers[agent].radius + PERSONAL
            });
            (present, strangers) = (present + 1, strangers + near.count());
        }
        self.strangers = strangers as f32 / present.max(1) as f32;
    }

    /// For each member in turn.
    pub fn wishes(
        &mut self,
        members: Range<usize>,
        (everybody, walkers): (Everybody, &[Walker]),
        room: &Room,
    ) -> [Option<Wish>; LARGEST_GROUP] {
        let mut wishes = [None; LARGEST_GROUP];
        let is_willing = |agent: usize| everybody.is_willing(agent, &walkers[agent]);
        let walking = members.clone().filter(|&it| is_willing(it) && is_under_way(&walkers[it]));
        let remaining = |&agent: &usize| walkers[agent].goal_distance;
        // Whoever is in front shows the way, so that all take one route.
        let front = walking.clone().min_by(|a, b| remaining(a).total_cmp(&remaining(b)));
        let Some(guide) = front.filter(|guide| remaining(guide) > ARRIVING) else { return wishes };
        let (feet, ahead) = (everybody.feet(guide), walkers[guide].direction);
        let radius = members.clone().map(|agent| walkers[agent].radius).fold(0.0, f32::max);
        let span = (members.len() - 1) as f32 * (2.0 * radius + HEEL);
        let lag = |agent: usize| everybody.feet(agent).distance(feet) - span;
        let near = Vec::from_iter(walking.clone().filter(|&agent| lag(agent) < SLACK));
        let pace = near.iter().map(|&agent| everybody.pace(agent)).fold(f32::MAX, f32::min);

        let half = 0.5 * (near.len() - 1) as f32 * (2.0 * radius + ELBOW);
        let (straight, margin) = (everybody.straight(guide, &walkers[guide]), radius + 0.1);
        // A route may aim only a stride ahead, which is too late to fold.
        let depth = straight.max(remaining(&guide).min(FORESIGHT));
        let sides = room.beside((guide, feet), ahead, depth, [3.0 * half + margin, TAPER]);
        let [fits, _] = fit([half, -half], sides, margin);
        let narrow = ((1.0 - fits) / (1.0 - V_WIDTH)).min(1.0) + 2.0 * (V_WIDTH - fits).max(0.0);
        let wanted = narrow.max(0.5 * (self.strangers - 1.0)).clamp(0.0, 2.0);
        let time = if wanted > self.fold { FOLDING } else { OPENING };
        self.fold += (wanted - self.fold) * everybody.step / (everybody.step + time);

        let has_arrived = |agent: usize| is_willing(agent) && walkers[agent].speed == 0.0;
        let awaited = members.clone().filter(|&it| walkers[it].radius > 0.0 && !has_arrived(it));
        let mut share = self.wait(awaited.map(lag).fold(0.0, f32::max), everybody.step);
        // To stop in a doorway or a crush would hold up the one who is waited for.
        if self.fold > 1.5 {
            share = share.max(0.6);
        }
        for agent in walking.filter(|agent| !near.contains(agent)) {
            let haste = if self.waited < PATIENCE { CATCHING_UP } else { 1.0 };
            wishes[agent - members.start] =
                Some(Wish::along(&walkers[agent], walkers[agent].speed * haste));
        }

        let seen = |&agent: &usize| {
            let offset = (everybody.feet(agent) - feet).xz();
            Vec2::new(offset.dot(left_of(ahead)), offset.dot(ahead))
        };
        let now = Vec::from_iter(near.iter().map(seen));
        let middle = now.iter().sum::<Vec2>() / now.len() as f32;
        let places = places(&now, self.fold, radius);
        let edge = places.iter().map(|place| place.x).fold(0.0, f32::max);
        let [scale, shift] = fit([middle.x + edge, middle.x - edge], sides, margin);
        for ((&agent, now), place) in near.iter().zip(now).zip(places) {
            let miss = Vec2::new((middle.x + place.x) * scale + shift, middle.y + place.y) - now;
            let forward = (pace + PULL * miss.y).clamp(0.3 * pace, CATCHING_UP * pace) * share;
            let sideways = (PULL * miss.x).clamp(-0.5 * pace, 0.5 * pace) * share;
            let (velocity, own) =
                (ahead * forward + left_of(ahead) * sideways, everybody.feet(agent));
            // One whose own way is the opposite is backing out for somebody, or has a wall to round.
            let agrees = near.len() > 1 && walkers[agent].direction.dot(ahead) > -0.5;
            let onwards = own.xz() + velocity.normalize_or_zero() * straight.clamp(0.5, 1.5);
            wishes[agent - members.start] = Some(if agrees && room.is_clear(own, onwards) {
                Wish::towards(velocity, true, &everybody.samples[agent])
            } else {
                Wish::along(&walkers[agent], forward.min(CATCHING_UP * walkers[agent].speed))
            });
        }
        wishes
    }

    /// The share of its pace that it keeps while somebody is `lag` metres out of it.
    fn wait(&mut self, lag: f32, step: f32) -> f32 {
        let share = (2.0 - lag / SLACK).clamp(0.0, 1.0);
        self.waited = if lag < SLACK { 0.0 } else { self.waited + step * (1.0 - share) };
        if self.waited < PATIENCE { share } else { 1.0 }
    }
}

/// The place of each, as (left, ahead) about their middle. They keep the order in which they are
/// `now`, so that nobody has to cross another.
fn places(now: &[Vec2], fold: f32, radius: f32) -> Vec<Vec2> {
    let middle = 0.5 * (now.len() - 1) as f32;
    let order = |index: usize, axis: usize| {
        let is_before = |&other: &usize| (now[other][axis], other) < (now[index][axis], index);
        (0..now.len()).filter(is_before).count() as f32 - middle
    };
    let outward = (0..now.len()).map(|index| order(index, 0).abs()).sum::<f32>() / now.len() as f32;
    let place = |index: usize| {
        let abreast = Vec2::X * order(index, 0) * (2.0 * radius + ELBOW);
        let bent = Vec2::new(abreast.x * V_WIDTH, (order(index, 0).abs() - outward) * V_DEPTH);
        let filed = Vec2::Y * order(index, 1) * (2.0 * radius + HEEL);
        if fold < 1.0 { abreast.lerp(bent, fold) } else { bent.lerp(filed, fold - 1.0) }
    };
    (0..now.len()).map(place).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn three_fold_from_a_line_into_a_v_and_then_a_file() {
        let now = [Vec2::new(0.7, 0.1), Vec2::new(-0.7, 0.2), Vec2::ZERO];
        let [line, bent, file] = [0.0, 1.0, 2.0].map(|fold| places(&now, fold, 0.25));
        assert!(line.iter().all(|own| own.y == 0.0) && line[0].x > 0.7 && line[1].x < -0.7);
        assert!(bent[0].y == bent[1].y && bent[2].y < bent[0].y - 0.4 && bent[0].x < line[0].x);
        assert!(file.iter().all(|own| own.x.abs() < 1e-6));
        assert!(file[1].y > file[0].y + 1.0 && file[0].y > file[2].y + 1.0);
    }
}
