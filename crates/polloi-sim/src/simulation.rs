//! The state of a simulation, and its step.

use glam::{IVec3, Vec2, Vec3, Vec3Swizzles};
use polloi_cache::Step;
use polloi_motion::{Library, METRE, Motion, Sample, State, Stride, facing, follow_roots};
use polloi_nav::{Ground, STEP_HEIGHT, WallIndex};
use polloi_shot::{Purpose, Shot};
use polloi_steer::{InstructionSet, Steering, Walker};
use rayon::prelude::*;

use crate::errand::{Errand, Target, spot_targets, top_speed};
use crate::shapes::{DASH, Detour, Intent, Scratch, Shapes};
use crate::surroundings::{AmongShapes, Surroundings};

const _: () = assert!(polloi_shot::settings::MOST_AGENTS <= polloi_steer::MOST_WALKERS);

/// Agents that one thread takes at a time.
const TASK: usize = 512;

/// A shot being simulated. Every array is in agent order.
pub struct Simulation<'a> {
    shot: &'a Shot,
    ground: Ground,
    walls: WallIndex,
    libraries: Vec<Library>,
    traits: Vec<Traits>,
    steering: Steering,
    /// None where there is no shape to avoid, so that such a shot pays nothing for them.
    shapes: Option<Shapes>,
    /// Where each root goes in this step, between the stages that move and act.
    roots: Vec<IVec3>,

    /// Steps since the first frame: negative during the preroll.
    now: i64,
    samples: Vec<Sample>,
    motions: Vec<Motion>,
    walkers: Vec<Walker>,
    errands: Vec<Errand>,
    /// Empty where there is no shape to avoid.
    detours: Vec<Detour>,
}

/// What never changes about an agent, drawn once.
#[derive(Clone, Copy)]
struct Traits {
    character: u32,
    style: u32,
    /// Half a millimetre by which steering sees it off its place, so that no scene is symmetric.
    bias: Vec2,
}

#[inline]
pub(crate) fn metres(position: IVec3) -> Vec3 {
    position.as_vec3() * (1.0 / METRE)
}

#[inline]
fn units(metres: f32) -> i32 {
    (metres * METRE + 0.5_f32.copysign(metres)) as i32
}

impl<'a> Simulation<'a> {
    /// The shot at the start of its preroll, with those who have a goal already in their stride.
    pub fn new(shot: &'a Shot, instructions: InstructionSet) -> Self {
        let largest =
            |of: fn(&polloi_shot::Agent) -> f32| shot.agents.iter().map(of).fold(0.0, f32::max);
        let top_speed = top_speed(largest(|agent| agent.speed));
        let avoids = shot.shapes.iter().any(|shape| shape.avoid);
        let fastest = if avoids { top_speed.max(DASH) } else { top_speed };
        let (step, radius) = (shot.timing.step as f32, largest(|agent| agent.radius));
        let steering = Steering::new(instructions, step, radius, fastest);
        let shapes = avoids.then(|| Shapes::new(shot, top_speed, steering.reach()));
        let (ground, errands) = rayon::join(|| Ground::new(&shot.ground), || Errand::all(shot));
        let traits = (0..shot.agents.len()).into_par_iter().map(|agent| Traits {
            character: shot.character_of(agent) as u32,
            style: shot.style(agent),
            bias: facing(shot.random(agent, Purpose::Bias).bits() as u16 as i32) * 5e-4,
        });
        let count = shot.agents.len();
        let mut simulation = Self {
            shot,
            walls: ground.walls(steering.reach()),
            ground,
            libraries: shot.characters.iter().cloned().map(Library::new).collect(),
            traits: traits.collect(),
            steering,
            detours: vec![Detour::default(); if shapes.is_some() { count } else { 0 }],
            shapes,
            roots: vec![IVec3::ZERO; count],
            now: -i64::from(shot.timing.preroll),
            samples: vec![Sample::default(); count],
            motions: vec![Motion::default(); count],
            walkers: vec![Walker::default(); count],
            errands,
        };
        simulation.set_off();
        simulation
    }

    fn set_off(&mut self) {
        let (shot, spots) = (self.shot, self.spots());
        let state =
            (&mut self.samples, &mut self.motions, &mut self.walkers, &self.traits).into_par_iter();
        state.enumerate().for_each(|(number, (sample, motion, walker, traits))| {
            let (agent, ladder) = (
                &shot.agents[number],
                self.libraries[traits.character as usize].ladder(traits.style),
            );
            let (ahead, to_goal) = (
                Vec2::from(libm::sincosf(agent.heading)),
                Target::of(agent, &spots).offset(agent.position),
            );
            let under_way = to_goal.normalize_or_zero().dot(ahead) > 0.7 && to_goal.length() > 0.5;
            let velocity =
                if under_way { ahead * agent.speed.min(to_goal.length()) } else { Vec2::ZERO };
            let phase = shot.random(number, Purpose::Phase).between(0.0, 0.9999) as f32;
            (*sample, *motion) = ladder.start(agent.position, agent.heading, velocity, phase);
            *walker = Walker { velocity, radius: agent.radius, ..Walker::default() };
        });
    }

    /// Advances every agent by one fixed step.
    pub fn step(&mut self) {
        self.follow();
        self.heed();
        self.avoid();
        self.advance();
        self.act();
        self.now += 1;
    }

    /// Stage 1: each agent looks to its goal.
    pub fn follow(&mut self) {
        let (spots, step) = (self.spots(), self.shot.timing.step as f32);
        let state =
            (&mut self.walkers, &mut self.errands, &self.samples, &self.shot.agents, &self.traits);
        state.into_par_iter().with_min_len(TASK).for_each(
            |(walker, errand, sample, agent, traits)| {
                walker.position = metres(sample.root).xz() + traits.bias;
                errand.follow(Target::of(agent, &spots), sample, agent.speed, step, walker);
            },
        );
    }

    /// Stage 2: each changes what it wants, to go round shapes and to get out of their way.
    pub fn heed(&mut self) {
        let (time, shot) = (self.now as f64 * self.shot.timing.step, self.shot);
        let Some(shapes) = &mut self.shapes else { return };
        shapes.foresee(&shot.shapes, &self.ground, time);
        let spots = spot_targets(shot, &self.ground, time);
        let state = (&mut self.walkers, &mut self.detours, &self.samples, &self.shot.agents);
        state.into_par_iter().enumerate().with_min_len(TASK / 8).for_each_init(
            Scratch::default,
            |scratch, (number, (walker, detour, sample, agent))| {
                if sample.state() != State::Absent {
                    let goal = Target::of(agent, &spots).offset(sample.root);
                    let intent = Intent { goal, pace: agent.speed, ahead: facing(sample.heading) };
                    let (set, own) = (
                        (&self.ground, &self.walls),
                        (shapes.body(number, metres(sample.root)), intent),
                    );
                    shapes.heed(set, own, (walker, detour), scratch);
                }
            },
        );
    }

    /// Stage 3: each chooses a velocity among its neighbours, the walls and the shapes.
    pub fn avoid(&mut self) {
        let surroundings = Surroundings { walls: &self.walls, samples: &self.samples };
        let walkers = &self.walkers;
        match &self.shapes {
            Some(shapes) => {
                self.steering.steer(walkers, &AmongShapes { surroundings, shapes, walkers })
            }
            None => self.steering.steer(walkers, &surroundings),
        }
    }

    /// Stage 4: each moves over the ground, pushed by any shape. One who would step off it stays.
    pub fn advance(&mut self) {
        let step = self.shot.timing.step as f32;
        let surroundings = Surroundings { walls: &self.walls, samples: &self.samples };
        let state = (&mut self.roots, &mut self.walkers, &self.samples).into_par_iter();
        state.enumerate().with_min_len(TASK).for_each(|(agent, (root, walker, sample))| {
            *root = sample.root;
            if sample.state() == State::Absent {
                return;
            }
            let mut steered = self.steering.steered(agent);
            if let Some(shapes) = &self.shapes {
                steered.velocity = shapes.push(
                    shapes.body(agent, metres(sample.root)),
                    [walker.velocity, steered.velocity],
                    |found| surroundings.with_shapes(shapes, agent, walker.velocity, found),
                    self.steering.neighbours_of(agent),
                );
            }
            let travel = steered.velocity * step;
            let moved = sample.root + IVec3::new(units(travel.x), 0, units(travel.y));
            let within_a_step = |height: &f32| {
                (height - metres(moved).y).abs() < STEP_HEIGHT + 4.0 * travel.length()
            };
            if let Some(height) = self.ground.footing(metres(moved)).filter(within_a_step) {
                *root = moved.with_y(units(height));
            }
            // Too slow to move at all is standing still, and must not decay into subnormal numbers.
            walker.velocity =
                if root.xz() == sample.root.xz() { Vec2::ZERO } else { steered.velocity };
            walker.impatience = steered.impatience;
        });
    }

    /// Stage 5: each turns and steps to follow its root, and leaves if it has reached its exit.
    pub fn act(&mut self) {
        let (spots, step) = (self.spots(), self.shot.timing.step as f32);
        let state = (
            self.samples.par_chunks_mut(TASK),
            self.motions.par_chunks_mut(TASK),
            self.walkers.par_chunks_mut(TASK),
        );
        state.into_par_iter().enumerate().for_each(|(task, (samples, motions, walkers))| {
            let mut strides = Vec::with_capacity(TASK);
            let mut leavers = Vec::new();
            for ((sample, motion), (walker, index)) in
                samples.iter_mut().zip(motions).zip(walkers.iter().zip(0..))
            {
                if sample.state() == State::Absent {
                    continue;
                }
                let agent = task * TASK + index;
                let (root, traits) = (self.roots[agent], &self.traits[agent]);
                if Target::of(&self.shot.agents[agent], &spots).is_left_by(
                    sample.root,
                    root,
                    &self.ground,
                ) {
                    leavers.push(index);
                }
                let ladder = self.libraries[traits.character as usize].ladder(traits.style);
                strides.push(Stride {
                    ladder,
                    sample,
                    motion,
                    root,
                    wanted: walker.direction,
                    turn: None,
                    playback: 1.0,
                });
            }
            follow_roots(&mut strides, step);
            for index in leavers {
                (samples[index].state, walkers[index].radius) = (State::Absent as i32, 0.0);
            }
        });
    }

    fn spots(&self) -> Vec<Target> {
        spot_targets(self.shot, &self.ground, self.now as f64 * self.shot.timing.step)
    }

    /// Everybody, now.
    pub fn samples(&self) -> &[Sample] {
        &self.samples
    }

    /// What a cache keeps of everybody, now.
    pub fn recorded(&self) -> Step<'_> {
        Step { samples: &self.samples, ..Step::default() }
    }

    /// What steering was last told of everybody.
    pub fn walkers(&self) -> &[Walker] {
        &self.walkers
    }

    /// All that the next steps depend on, besides the shot.
    pub fn state(&self) -> Vec<&[u8]> {
        use bytemuck::{bytes_of, cast_slice};
        let mut parts = vec![
            bytes_of(&self.now),
            cast_slice(&self.samples),
            cast_slice(&self.motions),
            cast_slice(&self.walkers),
            cast_slice(&self.errands),
        ];
        parts.extend(self.shapes.as_ref().map(|_| cast_slice::<_, u8>(&self.detours)));
        parts
    }

    /// Goes back to a [`Self::state`] of the same shot. False if it is not one.
    pub fn restore(&mut self, mut state: &[u8]) -> bool {
        use bytemuck::{bytes_of_mut, cast_slice_mut};
        if state.len() != self.state().iter().map(|part| part.len()).sum() {
            return false;
        }
        let parts: [&mut [u8]; 6] = [
            bytes_of_mut(&mut self.now),
            cast_slice_mut(&mut self.samples),
            cast_slice_mut(&mut self.motions),
            cast_slice_mut(&mut self.walkers),
            cast_slice_mut(&mut self.errands),
            cast_slice_mut(&mut self.detours),
        ];
        for part in parts {
            let own;
            (own, state) = state.split_at(part.len());
            part.copy_from_slice(own);
        }
        true
    }
}
