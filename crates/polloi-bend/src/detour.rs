//! Another way for one whom pushes cannot free, as between two who leave no room.
//!
//! It is the cheapest path through space and time on a grid that moves with the agent's unparted
//! course, while everybody else stays as they are.

use std::ops::Range;

use glam::{IVec2, Vec2, Vec3Swizzles};

use crate::Course;
use crate::boxes::overlap;
use crate::course::{ease, level};
use crate::push::Pushing;

/// Metres across a cell, the cells from the grid's middle to its edge, and those along a side.
const CELL: f32 = 0.15;
const HALF: i32 = 28;
const SIDE: usize = 2 * HALF as usize + 1;
/// Seconds from one grid to the next, in which a path may move two cells each way.
const BEAT: f32 = 0.25;
/// Seconds before and after the trouble that may change.
const LEEWAY: f32 = 6.0;

// Costs in a beat.
/// Of the square of the metres off course, and of the cells moved.
const ASTRAY: f32 = 0.02;
const MOVING: f32 = 0.15;
/// Of being wholly inside a bystander or a wall, and inside one of the group, who can give way.
const SOLID: f32 = 30.0;
const YIELDING: f32 = 6.0;
const NEVER: f32 = 1e6;

fn offset(cell: usize) -> Vec2 {
    (IVec2::new((cell % SIDE) as i32, (cell / SIDE) as i32) - HALF).as_vec2() * CELL
}

fn nearest(offset: Vec2) -> [usize; 2] {
    (offset / CELL + (HALF as f32 + 0.5)).to_array().map(|at| (at as usize).min(SIDE - 1))
}

/// The cells of a row or a column that are within a move of one, and what each move costs.
fn moves(from: usize) -> impl Iterator<Item = (usize, f32)> {
    let cost = move |to: usize| (to, MOVING * from.abs_diff(to).pow(2) as f32);
    (from.saturating_sub(2)..(from + 3).min(SIDE)).map(cost)
}

/// The least that it costs to reach each cell in one more move.
fn onwards(costs: &[f32]) -> Vec<f32> {
    let spread = |from: &[f32], to: &mut [f32], stride: usize| {
        for (cells, cost) in [(stride, MOVING), (2 * stride, 4.0 * MOVING)] {
            for (to_first, from_first) in [(cells, 0), (0, cells)] {
                for (to, from) in to[to_first..].iter_mut().zip(&from[from_first..]) {
                    *to = if from + cost < *to { from + cost } else { *to };
                }
            }
        }
    };
    let mut across = costs.to_vec();
    costs.chunks(SIDE).zip(across.chunks_mut(SIDE)).for_each(|(from, to)| spread(from, to, 1));
    let mut both = across.clone();
    spread(&across, &mut both, SIDE);
    both
}

impl Pushing<'_> {
    /// Gives an agent a new way past what troubles it on these steps.
    pub fn detour(
        &mut self,
        agent: usize,
        unparted: &Course,
        trouble: &Range<usize>,
        heeds_walls: bool,
    ) {
        let (beat, leeway) =
            (BEAT / self.rules.step as f32, (LEEWAY / self.rules.step as f32) as usize);
        let steps = overlap(
            &unparted.steps(),
            &(trouble.start.saturating_sub(leeway)..trouble.end + leeway),
        );
        let beats = (steps.len() as f32 / beat) as usize + 2;
        let time = |at: usize| steps.start as f32 + at as f32 * beat;
        let is_cut = [steps.start > unparted.first, steps.end < unparted.steps().end];
        let others = self.within_reach(agent, unparted, &steps);
        let astray =
            Vec::from_iter((0..SIDE * SIDE).map(|cell| ASTRAY * offset(cell).length_squared()));
        let mut totals: Vec<Vec<f32>> = Vec::new();
        for at in 0..beats {
            let mut costs = totals.last().map_or(vec![0.0; SIDE * SIDE], |last| onwards(last));
            costs.iter_mut().zip(&astray).for_each(|(cost, astray)| *cost += astray);
            let is_end = (at == 0 && is_cut[0]) || (at + 1 == beats && is_cut[1]);
            if is_end || self.fixed[agent].iter().any(|fixed| (fixed - time(at)).abs() <= beat) {
                let now = self.courses[agent].between(time(at)) - unparted.between(time(at));
                let [x, z] = nearest(now.xz());
                costs.fill(NEVER);
                costs[z * SIDE + x] = 0.0;
            }
            for part in [-0.33, 0.0, 0.33] {
                self.add_others(&mut costs, agent, unparted, &others, time(at) + part * beat);
            }
            if heeds_walls {
                self.add_walls(&mut costs, agent, unparted, time(at));
            }
            totals.push(costs);
        }
        let path = cheapest(&totals);
        for step in steps.clone() {
            let now = (step - steps.start) as f32 / beat;
            // A mean over two beats either side rounds the path's corners.
            let weight = |at: usize| ease(1.0 - (at as f32 - now).abs() / 2.0);
            let near = (now as usize).saturating_sub(1)..(now as usize + 3).min(beats);
            let mean = near.clone().map(|at| path[at] * weight(at)).sum::<Vec2>()
                / near.map(weight).sum::<f32>();
            let fade = |is_cut: bool, steps: usize| {
                if is_cut { ease(steps as f32 / (4.0 * beat)) } else { 1.0 }
            };
            let part = fade(is_cut[0], step - steps.start) * fade(is_cut[1], steps.end - 1 - step);
            let new = unparted.point(step) + level(mean * self.give(agent, step as f32));
            let point = &mut self.courses[agent].points[step - unparted.first];
            *point += level((new - *point).xz() * part);
        }
    }

    /// Those who are ever on an agent's grid.
    fn within_reach(&self, agent: usize, unparted: &Course, steps: &Range<usize>) -> Vec<usize> {
        let is_near = |&other: &usize| {
            let other = self.course(other);
            let reach = HALF as f32 * CELL + 2.0 + other.radius;
            let apart = |step: usize| (other.point(step) - unparted.point(step)).xz().abs();
            overlap(steps, &other.steps()).step_by(4).any(|step| apart(step).max_element() < reach)
        };
        let all = 0..self.courses.len() + self.rules.bystanders.courses.len();
        all.filter(|&other| other != agent).filter(is_near).collect()
    }

    fn add_others(
        &self,
        costs: &mut [f32],
        agent: usize,
        unparted: &Course,
        others: &[usize],
        step: f32,
    ) {
        let (middle, height) = (unparted.between(step), self.courses[agent].between(step).y);
        for &index in others {
            let other = self.course(index);
            let (there, reach) = (other.between(step), 1.1 * (unparted.radius + other.radius));
            if !other.steps().contains(&(step as usize)) || (there.y - height).abs() > other.height
            {
                continue;
            }
            let weight = if index < self.courses.len() { YIELDING } else { SOLID };
            let there = (there - middle).xz();
            let ([left, top], [right, bottom]) = (nearest(there - reach), nearest(there + reach));
            for cell in (top..=bottom).flat_map(|z| z * SIDE + left..=z * SIDE + right) {
                costs[cell] += weight * (1.0 - offset(cell).distance(there) / reach).max(0.0);
            }
        }
    }

    fn add_walls(&self, costs: &mut [f32], agent: usize, unparted: &Course, step: f32) {
        let Some(terrain) = self.rules.terrain.filter(|_| unparted.is_grounded) else { return };
        let (middle, from) = (unparted.between(step), self.courses[agent].between(step));
        // The ground is slow to ask, so it is asked only of cells that may still be on the path.
        let most = costs.iter().copied().fold(f32::MAX, f32::min) + SOLID;
        for (cell, cost) in costs.iter_mut().enumerate() {
            let at = middle + level(offset(cell));
            let footing = (*cost < most).then(|| terrain.footing(from, at.xz())).flatten();
            let room = footing.map_or(0.0, |height| terrain.room(at.with_y(height), step as usize));
            *cost += SOLID * (1.0 - room / (unparted.radius + CELL / 2.0)).clamp(0.0, 1.0);
        }
    }
}

/// The offset on each beat of the path that ends cheapest.
fn cheapest(totals: &[Vec<f32>]) -> Vec<Vec2> {
    let (mut path, mut next) = (Vec::new(), None);
    for costs in totals.iter().rev() {
        let ways: Vec<(usize, f32)> = match next {
            None => (0..SIDE * SIDE).map(|cell| (cell, 0.0)).collect(),
            Some(next) => {
                let row = |(z, cost)| {
                    moves(next % SIDE).map(move |(x, more)| (z * SIDE + x, cost + more))
                };
                moves(next / SIDE).flat_map(row).collect()
            }
        };
        let total = |way: &(usize, f32)| costs[way.0] + way.1;
        next = ways.iter().min_by(|a, b| total(a).total_cmp(&total(b))).map(|way| way.0);
        path.extend(next.map(offset));
    }
    path.reverse();
    path
}
