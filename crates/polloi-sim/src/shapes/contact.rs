//! Shapes at close quarters: as walls for steering, and as what pushes those still in their way.

use glam::{Vec2, Vec3Swizzles};
use polloi_steer::{CORE, MOST_WALLS, Wall};

use super::course::{BEAT, Course, passing};
use super::{Body, DASH, Shapes};

/// A shape that closes in counts as being where it will be in this many seconds.
const LEAD: f32 = 0.4;
/// Beats before a shape goes by from which its lane is walled off, so that nobody is jostled in.
const WARNING: usize = 5;
/// The most that a push changes a velocity, in metres a second squared.
const JOLT: f32 = 10.0;

/// How much of their two radii a push may take up between two agents.
const SQUEEZE: f32 = 0.25;

/// For one whom a shape is about to pass, the direction away from it then, and the gap.
fn lane_edge(course: &Course, body: Body) -> Option<(Vec2, f32)> {
    let volumes = course.volumes.get(..=WARNING)?;
    let (at, mut earlier) = (body.at.xz(), body.footprint(&volumes[0])?);
    let mut nearest = earlier.clearance(at);
    for volume in &volumes[1..] {
        let later = body.footprint(volume)?;
        let next = later.clearance(at);
        if let Some(between) = passing([(&earlier, at), (&later, at)]) {
            return (between.1 > 0.0).then_some(between);
        } else if next.1 <= 0.0 {
            return None;
        } else if next.1 > nearest.1 - 1e-3 {
            return Some(nearest);
        }
        (earlier, nearest) = (later, next);
    }
    None
}

impl Shapes {
    /// Those that come within `reach` of a body in this many seconds, and perhaps others.
    fn within(&self, body: Body, reach: f32, seconds: f32) -> impl Iterator<Item = &Course> {
        self.near(body).map(|(_, course)| course).filter(move |course| {
            let distance = course.volumes[0].centre.xz().distance(body.at.xz());
            !course.yields && distance < course.radius + reach + course.velocity.length() * seconds
        })
    }

    /// Adds the shapes in steering's reach to the first `count` of `found`, keeping the nearest in
    /// order, and returns how many there then are. One who is inside a shape is let out of them all.
    pub fn add_walls(
        &self,
        body: Body,
        velocity: Vec2,
        found: &mut [Wall; MOST_WALLS],
        count: usize,
    ) -> usize {
        let (at, mut walls, mut total) = (body.at.xz(), *found, count);
        for course in self.within(body, self.reach, WARNING as f32 * BEAT) {
            let Some(footprint) = body.footprint(&course.volumes[0]) else { continue };
            let (mut away, mut distance) = footprint.clearance(at);
            if distance < 0.0 {
                return count;
            }
            if !course.is_still()
                && let Some(next) = body.footprint(&course.next)
            {
                let closing = (distance - next.clearance(at).1) / self.step;
                distance = (distance - LEAD * closing.clamp(0.0, 1.0)).max(0.0);
            }
            // One who is striding into the lane means to cross it, and must not be stopped dead.
            let holds = |&(away, gap): &(Vec2, f32)| {
                gap < distance && -velocity.dot(away) < 0.5 + (gap - body.radius).max(0.0)
            };
            if let Some(edge) = lane_edge(course, body).filter(holds) {
                (away, distance) = edge;
            }
            if distance < self.reach {
                total = crate::surroundings::insert(
                    &mut walls,
                    total,
                    Wall { towards: -away, distance },
                );
            }
        }
        *found = walls;
        total
    }

    /// The steered velocity, with whatever more it takes to end the step outside the shapes. No
    /// push is harder than a runner's start, or goes into one of the `walls` or far into one of the
    /// `neighbours`. Where that is not enough, the shape passes through.
    pub fn push(
        &self,
        body: Body,
        [before, steered]: [Vec2; 2],
        walls: impl FnOnce(&mut [Wall; MOST_WALLS]) -> usize,
        neighbours: impl Iterator<Item = (Vec2, f32, Vec2)>,
    ) -> Vec2 {
        let (at, core, mut velocity) = (body.at.xz(), CORE * body.radius, steered);
        let near = self.within(body, body.radius + steered.length() * self.step, BEAT);
        for course in near.filter(|course| !course.is_still()) {
            let footprints = body.footprint(&course.volumes[0]).zip(body.footprint(&course.next));
            let Some((now, next)) = footprints else { continue };
            let (was_away, was_gap) = now.clearance(at);
            let (away, gap) = next.clearance(at + velocity * self.step);
            if was_gap > 0.0 && away.dot(was_away) > 0.0 {
                velocity += away * ((body.radius.min(was_gap) - gap).max(0.0) / self.step);
            }
        }
        if velocity == steered {
            return steered;
        }
        let jolt = (JOLT * self.step).max(steered.distance(before));
        velocity = before + (velocity - before).clamp_length_max(jolt);
        velocity = velocity.clamp_length_max(DASH.max(steered.length()));

        let mut found = [Wall::default(); MOST_WALLS];
        let count = walls(&mut found);
        let walls = found[..count]
            .iter()
            .map(|wall| (wall.towards, (wall.distance - core).max(0.0) / self.step));
        let people = neighbours.map(|(offset, radius, theirs)| {
            let (towards, distance) = offset.normalize_and_length();
            let room = (distance - (1.0 - SQUEEZE) * (body.radius + radius)).max(0.0);
            (towards, (0.5 * room / self.step + towards.dot(theirs)).max(0.0))
        });
        let limits: Vec<_> = people.chain(walls).collect();
        for &(towards, limit) in &limits {
            velocity -= towards * (towards.dot(velocity) - limit).max(0.0);
        }
        // Sliding along one may have gone into another. What steering gave is allowed by them all.
        let extra = velocity - steered;
        let parts = limits.iter().map(|&(towards, limit)| {
            ((limit - towards.dot(steered)).max(0.0) + 1e-3) / towards.dot(extra).max(1e-6)
        });
        steered + extra * parts.fold(1.0, f32::min)
    }
}
