//! Finding a way among those who never give way, and whose paths are known.
//!
//! The models count on a neighbour to do its part, and so walk into gaps that are about to close.
//! One who would meet such a neighbour instead tries a fan of velocities against their paths, and
//! takes the cheapest.

use std::f32::consts::TAU;

use glam::Vec2;
use rayon::prelude::*;

use crate::rows::{BLOCK, floor};
use crate::{MOST_WALLS, Steering, Walker, Wall, Walls};

/// Points on a [`Course`].
pub const MARKS: usize = 9;
/// Seconds from one to the next.
pub const MARK_SECONDS: f32 = 0.4;
/// How far off an unyielding walker is heeded, in metres, which is also the side of a cell.
const SIGHT: f32 = 7.0;
/// The directions that are tried, and the shares of the top speed.
const WAYS: usize = 16;
const PACES: [f32; 3] = [0.25, 0.6, 0.95];
/// Metres a second at which even the slowest may step out of the way.
const SIDESTEP: f32 = 1.0;
/// Seconds that a walker takes to follow its choice, so that legs can keep up.
const LAG: f32 = 0.25;
/// The gaps that it means to leave to the unyielding and to others, in metres.
const BERTHS: [f32; 2] = [0.06, 0.1];
/// Seconds for which others are expected to keep their velocities.
const HORIZON: f32 = 1.5;
/// What a change of velocity, the unyielding, and others and walls cost, where straying by a metre a
/// second from the velocity that it wants costs 1.
const STEADINESS: f32 = 0.2;
const DANGER: f32 = 14.0;
const CROWDING: f32 = 8.0;

/// Where one who never gives way will be.
#[derive(Clone, Copy)]
pub struct Course {
    /// Its index among the walkers.
    pub agent: usize,
    /// From now on, [`MARK_SECONDS`] apart.
    pub marks: [Vec2; MARKS],
}

/// Somebody else, as one walker foresees it.
struct Threat {
    /// From where the walker is now.
    marks: [Vec2; MARKS],
    /// Between their centres when they touch.
    contact: f32,
}

/// One walker's choice.
struct Outlook<'a> {
    own: &'a Walker,
    unyielding: &'a [Threat],
    /// The offset, velocity and contact of each neighbour who gives way.
    others: &'a [(Vec2, Vec2, f32)],
    walls: &'a [Wall],
}

fn cell(at: Vec2) -> (i32, i32) {
    (floor(at.y / SIGHT), floor(at.x / SIGHT))
}

/// How near the line between two points comes to the origin, squared.
fn closest(from: Vec2, to: Vec2) -> f32 {
    let along = to - from;
    let part = (-from.dot(along) / along.length_squared().max(1e-9)).clamp(0.0, 1.0);
    (from + along * part).length_squared()
}

impl Outlook<'_> {
    /// How badly taking up a velocity runs into the unyielding. What is sooner counts for more.
    fn danger(&self, velocity: Vec2) -> f32 {
        let lag = (self.own.velocity - velocity) * LAG;
        let furthest = if self.own.speed > 0.0 { self.own.goal_distance.max(1.0) } else { SIGHT };
        let path: [Vec2; MARKS] = std::array::from_fn(|mark| {
            let seconds = mark as f32 * MARK_SECONDS;
            (velocity * seconds).clamp_length_max(furthest)
                + lag * (seconds / (seconds + 0.5 * LAG))
        });
        let mut danger = 0.0;
        for Threat { marks, contact } in self.unyielding {
            let berth = contact + BERTHS[0];
            for mark in 1..MARKS {
                let squared = closest(marks[mark - 1] - path[mark - 1], marks[mark] - path[mark]);
                if squared < berth * berth {
                    danger += (1.0 - squared.sqrt() / berth) / (mark as f32 * (mark as f32).sqrt());
                }
            }
        }
        danger
    }

    fn cost(&self, velocity: Vec2) -> f32 {
        let crowding = self.others.iter().map(|&(offset, theirs, contact)| {
            let gap = closest(offset, offset + (theirs - velocity) * HORIZON).sqrt();
            (1.0 - gap / (contact + BERTHS[1])).max(0.0)
        });
        let walled = self.walls.iter().map(|wall| {
            (velocity.dot(wall.towards) - (wall.distance - self.own.radius).max(0.0)).max(0.0)
        });
        velocity.distance(self.own.wanted())
            + STEADINESS * velocity.distance(self.own.velocity)
            + DANGER * self.danger(velocity)
            + CROWDING * (crowding.sum::<f32>() + walled.sum::<f32>())
    }

    /// The velocity to take up, unless neither the one that it has nor that it wants is in danger.
    fn choose(&self, fan: &[Vec2]) -> Option<Vec2> {
        let Walker { velocity, direction, top_speed, .. } = *self.own;
        let plain = [self.own.wanted().clamp_length_max(top_speed), velocity, Vec2::ZERO];
        if self.danger(plain[0]) + self.danger(velocity) == 0.0 {
            return None;
        }
        let (ahead, top_speed) = (direction.normalize_or(Vec2::X), top_speed.max(SIDESTEP));
        let tried = plain.into_iter().chain(fan.iter().map(|own| ahead.rotate(*own) * top_speed));
        tried.map(|own| (own, self.cost(own))).min_by(|a, b| a.1.total_cmp(&b.1)).map(|own| own.0)
    }
}

impl Steering {
    /// The unyielding propose what they will do anyway, and those in their way a way through them.
    pub(crate) fn propose_around(
        &mut self,
        walkers: &[Walker],
        courses: &[Course],
        walls: &dyn Walls,
    ) {
        let present = courses.iter().filter(|own| walkers[own.agent].radius > 0.0);
        let mut sorted = Vec::from_iter(present.map(|own| (cell(own.marks[0]), own)));
        if sorted.is_empty() {
            return;
        }
        sorted.sort_by_key(|own| own.0);
        // Ways that are nearer to straight ahead are closer together.
        let turn = |way: usize| {
            let part = 2.0 * way as f32 / WAYS as f32 - 1.0;
            let (sine, cosine) = libm::sincosf(0.25 * TAU * part * (1.0 + part.abs()));
            PACES.map(|pace| Vec2::new(cosine, sine) * pace)
        };
        let fan = Vec::from_iter((0..WAYS).flat_map(turn));
        let Self { rows, neighbours, proposals, step, .. } = self;
        proposals.par_iter_mut().enumerate().for_each(|(block, proposals)| {
            let (mut unyielding, mut others) = (Vec::new(), Vec::new());
            for (lane, slot) in (block * BLOCK..).take(BLOCK).enumerate() {
                let Some(agent) = rows.agent_in(slot) else { break };
                let (own, [x, z]) = (&walkers[agent], &mut proposals.velocity);
                if rows.is_unyielding(slot) {
                    (x[lane], z[lane]) = own.velocity.into();
                    continue;
                }
                let (row, column) = cell(own.position);
                unyielding.clear();
                for row in row - 1..=row + 1 {
                    let first = sorted.partition_point(|own| own.0 < (row, column - 1));
                    let near = sorted[first..].iter().take_while(|own| own.0 <= (row, column + 1));
                    for &(_, &Course { agent, marks }) in near {
                        let marks = marks.map(|at| at - own.position);
                        let contact = own.radius + walkers[agent].radius;
                        let is_in_reach = |(mark, at): (usize, &Vec2)| {
                            let reach =
                                own.top_speed.max(SIDESTEP) * (mark + 1) as f32 * MARK_SECONDS;
                            at.length() < contact + reach
                        };
                        if marks[0].length() < SIGHT
                            && marks.iter().enumerate().any(is_in_reach)
                            && rows.storeys.meet(slot, rows.slot_of(agent))
                        {
                            unyielding.push(Threat { marks, contact });
                        }
                    }
                }
                if unyielding.is_empty() {
                    continue;
                }
                let slots = neighbours.blocks[block].iter().map(|slots| slots[lane] as usize);
                others.clear();
                others.extend(slots.filter(|&it| it != slot && !rows.is_unyielding(it)).map(
                    |it| {
                        let [x, z, along_x, along_z, .., radius] = rows.records[it];
                        (
                            Vec2::new(x, z) - own.position,
                            Vec2::new(along_x, along_z),
                            own.radius + radius,
                        )
                    },
                ));
                let mut found = [Wall::default(); MOST_WALLS];
                let count = walls.near(agent, own.position, &mut found);
                let outlook = Outlook {
                    own,
                    unyielding: &unyielding,
                    others: &others,
                    walls: &found[..count],
                };
                if let Some(chosen) = outlook.choose(&fan) {
                    (x[lane], z[lane]) = own.velocity.lerp(chosen, *step / (*step + LAG)).into();
                }
            }
        });
    }
}
