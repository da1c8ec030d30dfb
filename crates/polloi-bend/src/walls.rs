//! Standing courses on the ground, and pushing them out of walls.

use std::ops::Range;

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::course::level;
use crate::push::Pushing;
use crate::{Flaw, Trouble};

/// Metres into a wall: deeper than the first a body is pushed, and than the second reported.
const TOUCHING: f32 = 0.005;
const INSIDE: f32 = 0.02;
/// How far aside a way round is looked for, in metres, beyond how far the edit moved the course.
const DETOUR: f32 = 3.0;

/// The ground, and whatever stands on it.
pub trait Terrain {
    /// The height of the ground at `to`, for one who walks there from `from`, if there is any.
    fn footing(&self, from: Vec3, to: Vec2) -> Option<f32>;

    /// How far a point of the ground is from any wall on a step, or else more than any radius.
    fn room(&self, at: Vec3, step: usize) -> f32;
}

impl Pushing<'_> {
    /// Stands some steps of a course on the ground, and gives each run of them on which it has none
    /// or is more than `slack` into a wall.
    fn stand(&mut self, agent: usize, steps: Range<usize>, slack: f32) -> Vec<Range<usize>> {
        let (course, before) = (&mut self.courses[agent], &self.rules.before[agent]);
        let Some(terrain) = self.rules.terrain.filter(|_| course.is_grounded) else {
            return Vec::new();
        };
        let mut last = match self.rules.is_native && steps.start == course.first {
            true => before.points[0],
            false => course.point(steps.start.saturating_sub(1)),
        };
        let mut runs = Vec::<Range<usize>>::new();
        for step in steps {
            let (point, was) = (&mut course.points[step - course.first], before.point(step));
            if self.rules.is_native && point.xz() == was.xz() {
                (*point, last) = (was, was);
                continue;
            }
            let footing = terrain.footing(last, point.xz());
            point.y = footing.unwrap_or(last.y);
            let is_clear = footing.is_some() && {
                last = *point;
                let room = terrain.room(*point, step) + slack;
                room >= course.radius || self.rules.is_native && room >= terrain.room(was, step)
            };
            match runs.last_mut() {
                _ if is_clear => {}
                Some(run) if run.end == step => run.end += 1,
                _ => runs.push(step..step + 1),
            }
        }
        runs
    }

    /// Stands some steps on the ground, pushes them out of walls if asked, and says if any was in one.
    pub fn clear_walls(&mut self, agent: usize, steps: Range<usize>, pushes: bool) -> bool {
        let runs = self.stand(agent, steps, TOUCHING);
        for run in runs.iter().filter(|_| pushes) {
            let middle = (run.start + run.end - 1) / 2;
            let give = self.give(agent, middle as f32);
            if let Some(way) = self.way_out(agent, middle, run.len()).filter(|_| give > 0.02) {
                self.push(agent, middle as f32, run.len() as f32, way / give.max(0.3));
            }
        }
        !runs.is_empty()
    }

    /// The shortest move that frees a point: to either side, or back to where it was simulated.
    fn way_out(&self, agent: usize, step: usize, steps: usize) -> Option<Vec2> {
        let (course, terrain) = (&self.courses[agent], self.rules.terrain?);
        let (at, was) = (course.point(step), self.rules.before[agent].point(step));
        let aside = course.travel(step, steps / 2 + 1).perp().normalize_or(Vec2::X);
        let (back, moved) = (was - at).xz().normalize_and_length();
        let back = if moved > 0.0 { back } else { aside.perp() };
        let aside = if aside.dot(back) < 0.0 { -aside } else { aside };
        let is_clear = |way: &Vec2| {
            let to = at + level(*way);
            let room = |height| terrain.room(to.with_y(height), step);
            terrain.footing(at, to.xz()).is_some_and(|height| room(height) > course.radius + 0.005)
        };
        let lengths = std::iter::successors(Some(0.02), |length| Some(length * 1.15 + 0.01));
        let lengths = lengths.take_while(|&length| length < moved + DETOUR);
        lengths.flat_map(|length| [aside, -aside, back].map(|way| way * length)).find(is_clear)
    }

    /// Stands a course on the ground, and says when it is in a wall or off the ground.
    pub fn blocked(&mut self, agent: usize) -> Option<Trouble> {
        let runs = self.stand(agent, self.courses[agent].steps(), INSIDE);
        Some(Trouble { agent, steps: runs.first()?.start..runs.last()?.end, flaw: Flaw::Blocked })
    }
}
