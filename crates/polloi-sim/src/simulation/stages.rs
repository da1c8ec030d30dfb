//! The stages of a step, in order.

use glam::{IVec3, Vec2, Vec3Swizzles};
use polloi_job::Result;
use polloi_motion::{State, Stride, facing, follow_roots_on};
use polloi_shot::Goal;
use polloi_steer::{MOST_WALLS, Walker, Wall, Walls};
use rayon::prelude::*;

use super::{Simulation, TASK, metres, units};
use crate::behaviour::{Behaviour, BodiesNear, Order, Scene, Walking};
use crate::errand::{Target, spot_targets};
use crate::navigation::Travellers;
use crate::shapes::{Intent, Scratch};
use crate::surroundings::{AmongShapes, Surroundings, short_of, slide};

/// An endless floor ends this far from the origin, in a sample's units, so that they cannot overflow.
const EDGE: i32 = 1 << 30;
/// The hardest that one with rules flinches while it has room, in metres a second squared.
const FLINCH: f32 = 12.0;

/// Empty in a shot with no behaviour.
fn orders<'a>(behaviour: &'a Option<Behaviour>) -> &'a [Order] {
    behaviour.as_ref().map_or(&[], |behaviour| &behaviour.orders)
}

fn fallen<'a>(behaviour: &'a Option<Behaviour>) -> BodiesNear<'a> {
    behaviour.as_ref().map(Behaviour::bodies_near).unwrap_or_default()
}

/// What behaviour reads of a simulation, borrowed field by field.
macro_rules! scene {
    ($simulation:ident) => {
        Scene {
            libraries: &$simulation.libraries,
            traits: &$simulation.traits,
            agents: &$simulation.agents,
            roster: &$simulation.roster,
            samples: &$simulation.samples,
            now: $simulation.now,
        }
    };
}
pub(super) use scene;

impl Simulation<'_> {
    /// Notes how everybody and everything stands, for rules to read.
    pub fn sense(&mut self) {
        self.feel();
        let loose = self.loose();
        if let Some(behaviour) = &mut self.behaviour {
            behaviour.sense(scene!(self), &self.walkers, &loose);
            self.flocks.iter().for_each(|flocks| flocks.show(&self.samples, behaviour));
        }
    }

    /// Each agent's rules say what it does.
    pub fn decide(&mut self) {
        if let Some(behaviour) = &mut self.behaviour {
            behaviour.decide(self.now);
        }
    }

    /// Each finds its way to where it is going.
    pub fn plan(&mut self) {
        let spots = self.spots();
        self.navigation.plan(Travellers {
            shot: self.shot,
            agents: &self.agents,
            samples: &self.samples,
            walkers: &self.walkers,
            spots: &spots,
            behaviour: self.behaviour.as_ref(),
            now: self.now,
        });
    }

    /// For each of some agents, what leads it and the corners that are ahead of it.
    pub(crate) fn ways(&self, agents: &[usize]) -> Vec<Option<(crate::Kind, Vec<glam::Vec3>)>> {
        let travellers = Travellers {
            shot: self.shot,
            agents: &self.agents,
            samples: &self.samples,
            walkers: &self.walkers,
            spots: &self.spots(),
            behaviour: self.behaviour.as_ref(),
            now: self.now,
        };
        let way = |&agent: &usize| {
            self.samples.get(agent).and_then(|_| self.navigation.way(travellers, agent))
        };
        agents.iter().map(way).collect()
    }

    /// Each sets the velocity that it wants, for its goal and its rules.
    pub fn follow(&mut self) {
        let (spots, step) = (self.spots(), self.shot.timing.step as f32);
        if let Some(behaviour) = &mut self.behaviour {
            let ways = (&spots[..], &self.navigation);
            return behaviour.drive(scene!(self), ways, &mut self.walkers, &mut self.errands);
        }
        let state =
            (&mut self.walkers, &mut self.errands, &self.samples, &self.agents[..], &self.traits);
        self.roster.for_each(state, |(number, (walker, errand, sample, agent, traits))| {
            if sample.state() == State::Absent {
                return;
            }
            walker.position = metres(sample.root).xz() + traits.bias;
            let way = (Target::of(agent, &spots), self.navigation.lead(number));
            errand.follow(way, sample, agent.speed, step, walker);
        });
    }

    /// Each changes what it wants, to go round shapes and to get out of their way.
    pub fn heed(&mut self) {
        let (time, shot) = (self.now as f64 * self.shot.timing.step, self.shot);
        let loose = self.loose();
        let Some(shapes) = &mut self.shapes else { return };
        shapes.foresee(&shot.shapes, &loose, &self.ground, time);
        let spots = spot_targets(shot, &self.ground, time);
        let state = (&mut self.walkers, &mut self.detours, &self.samples, &self.agents[..]);
        state.into_par_iter().enumerate().with_min_len(TASK / 8).for_each_init(
            Scratch::default,
            |scratch, (number, (walker, detour, sample, agent))| {
                let (goal, pace) = match &self.behaviour {
                    _ if walker.radius == 0.0 => return,
                    None => {
                        let lead = self.navigation.lead(number);
                        (Target::of(agent, &spots).ahead(sample.root, lead), agent.speed)
                    }
                    Some(own) if own.orders[number].walking != Walking::Steered => return,
                    Some(own) if walker.speed > 0.0 => {
                        (own.orders[number].goal, own.pace(number).max(walker.speed))
                    }
                    Some(own) => (own.orders[number].goal, own.pace(number)),
                };
                let aim = self.parties.as_ref().and_then(|own| own.wishes[number]?.aim);
                let intent =
                    Intent { goal: aim.unwrap_or(goal), pace, ahead: facing(sample.heading) };
                let (set, own) = (
                    (&*self.ground, &self.walls),
                    (shapes.body(number, metres(sample.root)), intent),
                );
                shapes.heed(set, own, (walker, detour), scratch);
            },
        );
    }

    /// Each chooses a velocity among its neighbours, the walls, the fallen and the shapes.
    pub fn avoid(&mut self) {
        self.announce();
        if self.has_storeys {
            let height = |agent: usize| metres(self.samples[agent].root).y;
            self.steering.set_heights(self.samples.len(), self.ground.limits().headroom, height);
        }
        let (walkers, fallen) = (&self.walkers, fallen(&self.behaviour));
        let surroundings = Surroundings { walls: &self.walls, samples: &self.samples, fallen };
        let replayed =
            &self.recording.as_ref().map_or(Vec::new(), |own| own.courses(self.now, walkers));
        match &self.shapes {
            Some(shapes) => self.steering.steer_around(
                walkers,
                replayed,
                &AmongShapes { surroundings, shapes, walkers },
            ),
            None => self.steering.steer_around(walkers, replayed, &surroundings),
        }
    }

    /// Each who is on a route leaves room for those on its inside, or backs out of their way.
    pub fn spread(&mut self) {
        self.navigation.spread(&self.steering, (&self.samples, &self.walkers), self.now);
    }

    /// Each moves over the ground, pushed by any shape. One who would step off it stays.
    pub fn advance(&mut self) {
        let (step, orders) = (self.shot.timing.step as f32, orders(&self.behaviour));
        let fallen = fallen(&self.behaviour);
        let surroundings = Surroundings { walls: &self.walls, samples: &self.samples, fallen };
        let state = (&mut self.roots, &mut self.walkers, &self.samples);
        self.roster.for_each(state, |(agent, (root, walker, sample))| {
            *root = sample.root;
            if sample.state() == State::Absent || !self.shot.walks(agent) {
                return;
            }
            let within_walls = |walker: &Walker, velocity: Vec2| {
                let mut found = [Wall::default(); MOST_WALLS];
                let count = match &self.shapes {
                    Some(shapes) => {
                        surroundings.with_shapes(shapes, agent, walker.velocity, &mut found)
                    }
                    None => surroundings.near(agent, walker.position, &mut found),
                };
                slide(velocity, &found[..count], self.shot.agents[agent].radius, step)
            };
            let mut velocity = match orders.get(agent).map(|order| order.walking) {
                Some(Walking::Seated) => return,
                Some(Walking::At(Vec2::ZERO)) => Vec2::ZERO,
                Some(Walking::At(mut velocity)) => {
                    if orders[agent].winds_up && walker.radius > 0.0 {
                        let (steered, others) =
                            (self.steering.steered(agent), self.steering.neighbours_of(agent));
                        velocity =
                            short_of(others, [steered.velocity, velocity], walker.radius, step);
                    }
                    within_walls(walker, velocity)
                }
                _ => {
                    let steered = self.steering.steered(agent);
                    walker.impatience = steered.impatience;
                    let (change, most) = (steered.velocity - walker.velocity, FLINCH * step);
                    if orders.is_empty() || change.length_squared() <= most * most {
                        steered.velocity
                    } else {
                        let eased = walker.velocity + change.clamp_length_max(most);
                        let others = self.steering.neighbours_of(agent);
                        let eased =
                            short_of(others, [steered.velocity, eased], walker.radius, step);
                        within_walls(walker, eased)
                    }
                }
            };
            if let Some(shapes) = self.shapes.as_ref().filter(|_| walker.radius > 0.0) {
                velocity = shapes.push(
                    shapes.body(agent, metres(sample.root)),
                    [walker.velocity, velocity],
                    |found| surroundings.with_shapes(shapes, agent, walker.velocity, found),
                    self.steering.neighbours_of(agent),
                );
            }
            let travel = velocity * step;
            let moved = sample.root + IVec3::new(units(travel.x), 0, units(travel.y));
            let footing = self.ground.step_to(metres(moved), travel.length_squared().sqrt());
            if let Some(height) = footing.filter(|_| moved.xz().abs().max_element() < EDGE) {
                *root = moved.with_y(units(height));
            }
            // Too slow to move at all is standing still, and must not decay into subnormal numbers.
            walker.velocity = if root.xz() == sample.root.xz() { Vec2::ZERO } else { velocity };
        });
    }

    /// Each turns and steps to follow its root, and leaves if it has reached its exit.
    pub fn act(&mut self) {
        let (spots, step) = (self.spots(), self.shot.timing.step as f32);
        let has_exits = spots.iter().any(|spot| spot.is_exit);
        let state = (
            self.samples.par_chunks_mut(TASK),
            self.motions.par_chunks_mut(TASK),
            self.walkers.par_chunks_mut(TASK),
        );
        let tasks = state.into_par_iter().enumerate();
        let tasks = tasks.filter(|(task, _)| self.roster.has_any(task * TASK..(task + 1) * TASK));
        let left = tasks.flat_map_iter(|(task, (samples, motions, walkers))| {
            let mut strides = Vec::with_capacity(TASK);
            let mut leavers = Vec::new();
            for ((sample, motion), (walker, agent)) in
                samples.iter_mut().zip(motions).zip(walkers.iter().zip(task * TASK..))
            {
                if sample.state() == State::Absent || !self.shot.walks(agent) {
                    continue;
                }
                let (root, traits) = (self.roots[agent], &self.traits[agent]);
                let (spot, turn, playback) =
                    self.behaviour.as_ref().map_or((None, None, 1.0), |own| {
                        (own.orders[agent].spot, own.orders[agent].turn, own.acts[agent].playback())
                    });
                let leaves = |exit: &u32| {
                    let exit = &spots[*exit as usize];
                    exit.is_left_by(sample.root, root, &self.ground)
                        && !self.navigation.is_short_of(agent, root, exit)
                };
                if has_exits {
                    let goal = if let Goal::Spot(own) = self.agents[agent].goal {
                        Some(own)
                    } else {
                        None
                    };
                    if let Some(exit) = goal.filter(leaves).or_else(|| spot.filter(leaves)) {
                        leavers.push((agent, exit));
                    }
                }
                let ladder = self.libraries[traits.character as usize].ladder(traits.style);
                strides.push(Stride {
                    ladder,
                    sample,
                    motion,
                    root,
                    wanted: walker.direction,
                    turn,
                    playback,
                });
            }
            follow_roots_on(self.instructions.level(), &mut strides, step);
            leavers
        });
        let mut reached: Vec<(usize, u32)> = left.collect();
        if let Some(flocks) = &self.flocks {
            reached.extend(flocks.leavers());
            reached.sort_unstable();
        }
        self.traffic.iter_mut().for_each(|traffic| traffic.let_out(self.now, &mut reached));
        self.left = reached.into_iter().map(|(agent, _)| agent).collect();
        for &agent in &self.left {
            (self.samples[agent].state, self.walkers[agent].radius) = (State::Absent as i32, 0.0);
        }
    }

    /// Rules put agents elsewhere or out of the shot, blows land, and pairs and masters change.
    pub fn settle(&mut self) -> Result<()> {
        let eventful = self.behaviour.as_ref().map_or(Vec::new(), Behaviour::eventful);
        eventful.iter().for_each(|&agent| self.put(agent));
        let Some(behaviour) = &mut self.behaviour else { return Ok(()) };
        behaviour.settle(scene!(self), &eventful, &self.left, &mut self.walkers)
    }

    /// Obeys `set position`, `set heading` and `leave the shot`. A walker needs ground there.
    fn put(&mut self, agent: usize) {
        let Some(behaviour) = &mut self.behaviour else { return };
        let (intent, sample) = (behaviour.intent(agent), &mut self.samples[agent]);
        if intent.leave {
            sample.state = State::Absent as i32;
        }
        if self.shot.placement_of(agent).seats {
            return;
        }
        let flies = self.shot.flocking_of(agent).is_some();
        let on_ground = |at: glam::Vec3| Some(at.with_y(self.ground.nearest(at)?));
        let at = if flies { intent.position } else { intent.position.and_then(on_ground) };
        let turns = intent.heading.is_some() && !behaviour.is_thrown(agent);
        if sample.state() == State::Absent || (at.is_none() && !turns) {
            return;
        }
        let (root, heading) =
            (at.map_or(sample.root, |at| at.to_array().map(units).into()), intent.heading);
        self.restart(agent, root, heading);
        self.behaviour.iter_mut().for_each(|own| own.cut(agent, &self.samples[agent]));
    }
}
