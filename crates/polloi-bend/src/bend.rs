//! Bending a group's motion to meet pins.
//!
//! The first solve lets the group turn and scale on each plane, which is linear. The second keeps
//! the turns and restores the scale. Neither matrix depends on where the pins are.

use glam::{DVec2, Vec3, Vec3Swizzles};

use crate::Course;
use crate::course::{ease, level, wrapped};
use crate::graph::{Follower, Graph};
use crate::least_squares::Factored;
use crate::planes::Planes;

/// One agent at one time, whose place is given.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pin {
    /// An index into the courses.
    pub agent: usize,
    /// A time at which it is in the shot.
    pub seconds: f64,
}

/// A group with its pins and holds, ready to follow the pins wherever they go.
pub struct Bend {
    planes: Planes,
    step: f64,
    /// The plane and the unknown of each pin.
    pins: Vec<(usize, usize)>,
    /// The unknown of each plane's turn.
    turns: Vec<usize>,
    /// Each agent's first plane, and how it moves on each from there.
    followers: Vec<(usize, Vec<Follower>)>,
    turning: Factored,
    rigid: Factored,
}

/// A group that meets its pins.
pub struct Bent {
    /// The courses. Those on the ground have their old heights.
    pub courses: Vec<Course>,
    /// How far the formation has turned to the left, on each step from 0.
    pub turns: Vec<f32>,
}

impl Bend {
    /// Makes the first solve for one or more courses. `holds` are the times at which nobody moves,
    /// and a pin at one of those is ignored.
    pub fn new(courses: &[Course], step: f64, pins: &[Pin], holds: &[f64]) -> Self {
        let first = courses.iter().map(|own| own.first).min().unwrap_or(0);
        let last = courses.iter().map(|own| own.steps().end - 1).max().unwrap_or(0);
        let (pinned, times): (Vec<_>, Vec<_>) =
            pins.iter().map(|pin| (pin.agent, pin.seconds)).unzip();
        let planes = Planes::new([first, last].map(|end| end as f64 * step), &times, holds);
        let graph = Graph::new(&planes, courses, step, &pinned);
        let pin = |pin: &Pin| {
            let span = &graph.spans[pin.agent];
            let plane = planes.at(pin.seconds).clamp(span.start, span.end - 1);
            (plane, graph.vertex(pin.agent, plane))
        };
        let pins = Vec::from_iter(pins.iter().map(pin));
        let turns = Vec::from_iter((0..planes.count()).map(|plane| graph.turn(plane)));
        let held = |plane: usize| graph.unknowns(plane).map(move |_| plane);
        let mut is_given =
            Vec::from_iter((0..planes.count()).flat_map(held).map(|plane| planes.is_held[plane]));
        pins.iter().for_each(|&(_, vertex)| is_given[vertex] = true);
        let is_free = holds.is_empty() && pins.iter().any(|pin| is_turned(&pins, pin.0));
        let energy = graph.energy(if is_free { 1e-5 } else { 1.0 });
        let turning = energy.factor(&is_given);
        turns.iter().for_each(|&turn| is_given[turn] = true);
        let rigid = energy.factor(&is_given);
        let follower = |agent: usize| (graph.spans[agent].start, graph.follower(agent));
        let followers = (0..courses.len()).map(follower).collect();
        Self { planes, step, pins, turns, followers, turning, rigid }
    }

    /// The same courses, with each pin moved from where its agent was by one of `shifts`. Heights
    /// count only for those who do not keep to the ground.
    pub fn apply(&self, courses: &[Course], shifts: &[Vec3]) -> Bent {
        let mut given = self.given(shifts.iter().map(|shift| shift.xz().as_dvec2()));
        let angles = self.angles(&self.turning.solve(&given));
        for (&turn, &angle) in self.turns.iter().zip(&angles) {
            given[turn] = DVec2::from_angle(angle.into()) - DVec2::X;
        }
        let moves = self.rigid.solve(&given);
        let rises = courses.iter().any(|own| !own.is_grounded).then(|| {
            self.rigid.solve(&self.given(shifts.iter().map(|shift| DVec2::X * f64::from(shift.y))))
        });
        let bend = |(course, (first, followers)): (&Course, &(usize, Vec<Follower>))| {
            let shift = |(own, &turn): (&Follower, &usize)| {
                let mean = |values: &[DVec2]| -> DVec2 {
                    let part = |&(at, weight): &(u32, f32)| values[at as usize] * f64::from(weight);
                    own.leaders.iter().map(part).sum()
                };
                let rise = rises.as_deref().filter(|_| !course.is_grounded).map(mean);
                let shift = mean(&moves) + moves[turn].rotate(own.arm);
                level(shift.as_vec2()).with_y(rise.map_or(0.0, |rise| rise.x as f32))
            };
            let shifts = Vec::from_iter(followers.iter().zip(&self.turns[*first..]).map(shift));
            let shifts = self.planes.curve(*first, &shifts, course.steps(), self.step);
            let points = course.points.iter().zip(shifts).map(|(point, shift)| point + shift);
            Course { points: points.collect(), ..*course }
        };
        let end = courses.iter().map(|own| own.steps().end).max().unwrap_or(0);
        let angles = Vec::from_iter(angles.iter().map(|angle| Vec3::X * -angle));
        Bent {
            courses: courses.iter().zip(&self.followers).map(bend).collect(),
            turns: self.planes.curve(0, &angles, 0..end, self.step).map(|own| own.x).collect(),
        }
    }

    fn given(&self, shifts: impl Iterator<Item = DVec2>) -> Vec<DVec2> {
        let mut given = vec![DVec2::ZERO; self.turns[self.turns.len() - 1] + 1];
        for (&(plane, vertex), shift) in self.pins.iter().zip(shifts) {
            given[vertex] = if self.planes.is_held[plane] { DVec2::ZERO } else { shift };
        }
        given
    }

    /// Each plane's turn from X towards Z.
    ///
    /// A group that is held back shrinks to nothing in the first solve, where its turn would flip.
    /// So a path alone turns it by less than a quarter, and only two pins on a plane do the rest.
    fn angles(&self, solved: &[DVec2]) -> Vec<f32> {
        let similarity = |plane: usize| (solved[self.turns[plane]] + DVec2::X).as_vec2();
        let gentle = |plane| libm::atan2f(similarity(plane).y, similarity(plane).x.max(0.5));
        let (times, mut anchors) = (&self.planes.times, Vec::<(f64, f32)>::new());
        let mut last = 0.0;
        for (plane, &time) in times.iter().enumerate() {
            if self.planes.is_held[plane] {
                last = 0.0;
            } else if is_turned(&self.pins, plane) {
                last += wrapped(similarity(plane).to_angle() - last);
            } else {
                continue;
            }
            anchors.push((time, last - gentle(plane)));
        }
        let rest = |time: f64| {
            let next = anchors.partition_point(|anchor| anchor.0 < time);
            match (anchors[..next].last(), anchors.get(next)) {
                (Some(from), Some(to)) => {
                    from.1 + (to.1 - from.1) * ease(((time - from.0) / (to.0 - from.0)) as f32)
                }
                (from, to) => from.or(to).map_or(0.0, |only| only.1),
            }
        };
        times.iter().enumerate().map(|(plane, &time)| gentle(plane) + rest(time)).collect()
    }
}

/// Whether two agents are pinned on a plane, which says how the group is turned there.
fn is_turned(pins: &[(usize, usize)], plane: usize) -> bool {
    let mut pins = pins.iter().filter(|pin| pin.0 == plane);
    pins.next().is_some_and(|first| pins.any(|other| other != first))
}
