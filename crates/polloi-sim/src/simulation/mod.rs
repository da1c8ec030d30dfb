//! The state of a simulation, and its step.

mod calls;
mod changes;
mod flight;
mod footing;
mod influences;
mod outset;
mod physics;
mod present;
mod replayed;
mod restored;
mod stages;
mod traffic;

use std::sync::Arc;

use glam::{IVec3, Vec2, Vec3};
use polloi_brain::{Intent, Trace};
use polloi_cache::Step;
use polloi_job::{Error, Result};
use polloi_motion::{Act, Library, METRE, Motion, Sample, State, facing};
use polloi_nav::{CorridorMap, Ground, WallIndex};
use polloi_shot::{Agent, Currents, Fixtures, Purpose, Shot};
use polloi_steer::{InstructionSet, Steering, Walker};
use rayon::prelude::*;

use self::changes::Pending;
use crate::behaviour::Behaviour;
use crate::composite::Composites;
use crate::dynamics::Dynamics;
use crate::errand::{Errand, Target, spot_targets, top_speed};
use crate::flock::Flocks;
use crate::models;
use crate::navigation::{Itinerary, Navigation};
use crate::parties::{HASTE, Parties};
use crate::recording::Recording;
use crate::shapes::{DASH, Detour, Shapes};
use crate::traffic::{Roster, Traffic};

const _: () = assert!(polloi_shot::settings::MOST_AGENTS <= polloi_steer::MOST_WALKERS);

/// Agents that one thread takes at a time.
pub(crate) const TASK: usize = 512;
/// Steering looks far enough for rules that ask for this, in metres a second.
const SPRINT: f32 = 6.0;

/// A shot being simulated. Every array is in agent order.
pub struct Simulation<'a> {
    shot: &'a Shot,
    /// The shot's, with the spot that each has now chosen where its goal is a tag.
    agents: Vec<Agent>,
    ground: Arc<Ground>,
    walls: WallIndex,
    /// Only for posing.
    fixtures: Fixtures,
    /// False where nobody has yet needed them, so that they are empty.
    has_walls: bool,
    libraries: Vec<Library>,
    traits: Vec<Traits>,
    steering: Steering,
    /// What steering was made for: instructions, and the greatest speed and radius on foot.
    instructions: InstructionSet,
    largest: [f32; 2],
    pending: Pending,
    /// Whether any ground lies over other ground, so that steering must be told heights.
    has_storeys: bool,
    /// None where there is no shape to avoid, so that such a shot pays nothing for them.
    shapes: Option<Shapes>,
    /// None where nobody has a brain, a team or a master, likewise.
    behaviour: Option<Behaviour<'a>>,
    /// None where there are no particles, and none where nobody can have a proxy.
    currents: Option<Currents<'a>>,
    composites: Option<Composites<'a>>,
    /// None where each walks alone.
    parties: Option<Parties<'a>>,
    /// None where nobody flies or swims.
    flocks: Option<Flocks<'a>>,
    /// None where nothing can fall.
    dynamics: Option<Dynamics>,
    /// None where nobody replays.
    recording: Option<Recording>,
    navigation: Navigation,
    /// None where there is no emitter, no exit with a rate and no goal that is a tag.
    traffic: Option<Traffic<'a>>,
    roster: Roster,
    /// Where each root goes in this step, between the stages that move and act.
    roots: Vec<IVec3>,
    /// Those who reached an exit in this step.
    left: Vec<usize>,

    /// Steps since the first frame: negative during the preroll.
    now: i64,
    samples: Vec<Sample>,
    motions: Vec<Motion>,
    walkers: Vec<Walker>,
    errands: Vec<Errand>,
    /// Empty where there is no shape to avoid.
    detours: Vec<Detour>,
    /// Empty unless the shot [`Shot::has_cuts`]. They play nothing.
    cuts: Vec<Act>,
}

/// What never changes about an agent, drawn once.
#[derive(Clone, Copy)]
pub(crate) struct Traits {
    pub character: u32,
    pub style: u32,
    pub size: f32,
    /// Half a millimetre by which steering sees it off its place, so that no scene is symmetric.
    pub bias: Vec2,
}

impl Traits {
    fn of(shot: &Shot, agent: usize) -> Self {
        Self {
            character: shot.character_of(agent) as u32,
            style: shot.style(agent),
            size: shot.size(agent),
            bias: facing(shot.random(agent, Purpose::Bias).bits() as u16 as i32) * 5e-4,
        }
    }
}

/// Steering, and the shapes to avoid if there are any, for those on foot who prefer up to a speed.
fn steering(
    shot: &Shot,
    instructions: InstructionSet,
    [speed, radius]: [f32; 2],
) -> (Steering, Option<Shapes>) {
    let haste = if shot.parties.is_empty() { 1.0 } else { HASTE };
    let top_speed = top_speed(haste * speed);
    let avoids = shot.shapes.iter().any(|shape| shape.avoid);
    let fastest = if avoids { top_speed.max(DASH) } else { top_speed };
    let fastest = if shot.behaviour.brains.is_empty() { fastest } else { fastest.max(SPRINT) };
    let fastest = fastest + models::currents(shot).as_ref().map_or(0.0, Currents::top_speed);
    let steering = Steering::new(instructions, shot.timing.step as f32, radius, fastest)
        .with_models(models::models(shot));
    let shapes = avoids.then(|| Shapes::new(shot, top_speed, steering.reach()));
    (steering, shapes)
}

#[inline]
pub(crate) fn metres(position: IVec3) -> Vec3 {
    position.as_vec3() * (1.0 / METRE)
}

#[inline]
pub(crate) fn units(metres: f32) -> i32 {
    (metres * METRE + 0.5_f32.copysign(metres)) as i32
}

impl<'a> Simulation<'a> {
    /// The shot at the start of its preroll, with those who have a goal already in their stride.
    pub fn new(shot: &'a Shot, instructions: InstructionSet) -> Result<Self> {
        let on_foot = (0..shot.agents.len()).filter(|&agent| shot.flocking_of(agent).is_none());
        let largest = |of: fn(&Agent) -> f32| {
            on_foot.clone().map(|agent| of(&shot.agents[agent])).fold(0.0, f32::max)
        };
        let largest = [largest(|agent| agent.speed), largest(|agent| agent.radius)];
        let ((steering, shapes), currents) =
            (steering(shot, instructions, largest), models::currents(shot));
        let (ground, errands) =
            rayon::join(|| Ground::new(&shot.ground, shot.navigation.limits), || Errand::all(shot));
        let traits = (0..shot.agents.len()).into_par_iter().map(|agent| Traits::of(shot, agent));
        let (count, ground) = (shot.agents.len(), Arc::new(ground));
        let mut libraries: Vec<_> = shot.characters.iter().cloned().map(Library::new).collect();
        let behaviour = (!shot.behaviour.is_empty())
            .then(|| Behaviour::new(shot, ground.clone(), &mut libraries));
        let behaviour = behaviour.transpose()?;
        let all_sit = (0..count).all(|agent| shot.placement_of(agent).seats);
        let walls = || if all_sit { WallIndex::default() } else { ground.walls(steering.reach()) };
        let (navigation, walls) = rayon::join(|| Navigation::new(shot, &ground), walls);
        let is_shared = |column: usize| {
            let scope = behaviour.as_ref().map(|own| own.minds().program().columns[column].scope);
            scope == Some(polloi_brain::tree::Scope::Shared)
        };
        let mut simulation = Self {
            recording: Recording::new(shot, is_shared)?,
            shot,
            agents: shot.agents.clone(),
            instructions,
            largest,
            pending: Pending::default(),
            has_walls: !all_sit,
            cuts: Vec::new(),
            traffic: (!shot.traffic.is_empty()).then(|| Traffic::new(shot)),
            has_storeys: ground.has_storeys(&shot.ground),
            parties: Parties::new(shot, &ground),
            walls,
            fixtures: Fixtures::new(shot),
            ground,
            flocks: Flocks::new(shot, &libraries),
            dynamics: Dynamics::new(shot, &libraries, behaviour.as_ref()),
            libraries,
            currents,
            composites: Composites::new(shot, behaviour.as_ref()),
            behaviour,
            traits: traits.collect(),
            steering,
            detours: vec![Detour::default(); if shapes.is_some() { count } else { 0 }],
            shapes,
            navigation,
            roster: Roster::full(count),
            roots: vec![IVec3::ZERO; count],
            left: Vec::new(),
            now: -i64::from(shot.timing.preroll),
            samples: vec![Sample::default(); count],
            motions: vec![Motion::default(); count],
            walkers: vec![Walker::default(); count],
            errands,
        };
        simulation.begin();
        simulation.count_cuts();
        simulation.replay(simulation.now)?;
        simulation.announce();
        simulation.list_together();
        Ok(simulation)
    }

    /// Advances every agent by one fixed step. It fails if rules make a cycle of masters.
    pub fn step(&mut self) -> Result<()> {
        self.remember();
        self.enter();
        self.sense();
        self.decide();
        self.plan();
        self.lead_in();
        self.follow();
        self.lead_in_by_rules();
        self.announce();
        self.keep_together();
        self.fly();
        self.heed();
        self.carry();
        self.give_way();
        let climbers = self.climb();
        self.keep_footing();
        self.avoid();
        self.spread();
        self.look_around();
        self.advance();
        self.drag_roots();
        self.act();
        self.tread(&climbers);
        self.replay(self.now + 1)?;
        self.collide();
        self.settle()?;
        self.list_together();
        self.now += 1;
        Ok(())
    }

    /// What an agent's rules will do in the coming step, unless it has none or has left.
    pub fn trace(&mut self, agent: usize) -> Option<(Trace, Intent)> {
        // It senses those who come in at this step, and they must still be to come afterwards.
        let saved = self.traffic.is_some().then(|| self.state().concat());
        self.enter();
        self.sense();
        let traced = self.behaviour.as_mut().and_then(|own| own.trace(self.now, agent));
        if let Some(saved) = saved {
            self.restore(&saved);
        }
        traced
    }

    /// The velocity that an agent with behaviour wanted in the last step.
    pub(crate) fn wanted(&self, agent: usize) -> Vec2 {
        self.behaviour.as_ref().map_or(Vec2::ZERO, |behaviour| behaviour.orders[agent].velocity)
    }

    pub(crate) fn spots(&self) -> Vec<Target> {
        spot_targets(self.shot, &self.ground, self.now as f64 * self.shot.timing.step)
    }

    /// Everybody, now.
    pub fn samples(&self) -> &[Sample] {
        &self.samples
    }

    /// What a cache keeps of everybody, now.
    pub fn recorded(&self) -> Step<'_> {
        let tilts = self.flocks.as_ref().map_or(&[][..], |flocks| &flocks.tilts);
        let free = self.dynamics.as_ref().map_or(&[][..], Dynamics::free);
        let tumbles = match &self.recording {
            Some(recording) => &recording.all_tumbles,
            None => self.dynamics.as_ref().map_or(&[][..], Dynamics::tumbles),
        };
        let Some(own) = &self.behaviour else {
            return Step {
                samples: &self.samples,
                acts: &self.cuts,
                tilts,
                free,
                tumbles,
                ..Step::default()
            };
        };
        let (states, variables) = (own.minds().states(), own.minds().rows());
        Step {
            samples: &self.samples,
            acts: &own.acts,
            hits: self.recording.as_ref().map_or(&own.hits, |own| &own.all_hits),
            states,
            variables,
            tilts,
            free,
            tumbles,
        }
    }

    /// What is left of an agent's route. None for one who goes straight, or nowhere.
    pub fn itinerary(&self, agent: usize) -> Option<Itinerary> {
        let sample = self.samples.get(agent).filter(|own| own.state() != State::Absent)?;
        self.navigation.itinerary(self.shot, agent, metres(sample.root))
    }

    /// The map as the last step had it, with the shapes at rest. None where nobody can need one.
    pub fn map(&self) -> Option<&CorridorMap> {
        self.navigation.map()
    }

    /// One for each goal that some have so far found no way to, and for each frozen body.
    pub fn warnings(&self) -> Vec<Error> {
        let frozen = self.dynamics.iter().flat_map(|own| own.warnings(self.shot));
        self.navigation.warnings(self.shot).into_iter().chain(frozen).collect()
    }

    /// What steering was last told of everybody.
    pub fn walkers(&self) -> &[Walker] {
        &self.walkers
    }

    /// All that the next steps depend on, besides the shot.
    pub fn state(&self) -> Vec<&[u8]> {
        let bodies = self.dynamics.iter().flat_map(Dynamics::state).collect();
        [self.agents_state(), self.navigation.state(), bodies].concat()
    }

    /// The part of that whose size is fixed.
    fn agents_state(&self) -> Vec<&[u8]> {
        use bytemuck::{bytes_of, cast_slice};
        let mut parts = vec![
            bytes_of(&self.now),
            cast_slice(&self.samples),
            cast_slice(&self.motions),
            cast_slice(&self.walkers),
            cast_slice(&self.errands),
        ];
        parts.extend(self.shapes.as_ref().map(|_| cast_slice::<_, u8>(&self.detours)));
        parts.extend(self.shot.has_cuts.then(|| cast_slice::<_, u8>(&self.cuts)));
        parts.extend(self.composites.as_ref().map(Composites::state));
        parts.extend(self.parties.iter().flat_map(Parties::state));
        parts.extend(self.flocks.iter().flat_map(Flocks::state));
        parts.extend(self.traffic.iter().flat_map(Traffic::state));
        parts.extend(self.behaviour.iter().flat_map(Behaviour::state));
        parts
    }

    /// Goes back to a [`Self::state`] of the same shot. False if it is not one, and the
    /// simulation is then of no use.
    pub fn restore(&mut self, mut state: &[u8]) -> bool {
        let is_whole = self.restore_agents(&mut state)
            && self.navigation.restore(&mut state).is_some()
            && self.dynamics.iter_mut().all(|own| own.restore(&mut state).is_some())
            && state.is_empty()
            && self.recording.iter_mut().all(|own| own.move_to(self.now).is_ok());
        if is_whole {
            self.list_together();
        }
        is_whole
    }

    fn restore_agents(&mut self, state: &mut &[u8]) -> bool {
        use bytemuck::{bytes_of_mut, cast_slice_mut};
        if state.len() < self.agents_state().iter().map(|part| part.len()).sum() {
            return false;
        }
        let parts: [&mut [u8]; 8] = [
            bytes_of_mut(&mut self.now),
            cast_slice_mut(&mut self.samples),
            cast_slice_mut(&mut self.motions),
            cast_slice_mut(&mut self.walkers),
            cast_slice_mut(&mut self.errands),
            cast_slice_mut(&mut self.detours),
            cast_slice_mut(&mut self.cuts),
            self.composites.as_mut().map(Composites::state_mut).unwrap_or_default(),
        ];
        let parts = parts.into_iter().chain(self.parties.iter_mut().flat_map(Parties::state_mut));
        let parts = parts.chain(self.flocks.iter_mut().flat_map(Flocks::state_mut));
        let parts = parts.chain(self.traffic.iter_mut().flat_map(Traffic::state_mut));
        for part in parts.chain(self.behaviour.iter_mut().flat_map(Behaviour::state_mut)) {
            let own;
            (own, *state) = state.split_at(part.len());
            part.copy_from_slice(own);
        }
        if !self.is_in_range() {
            return false;
        }
        self.behaviour.iter_mut().for_each(|behaviour| behaviour.restored(&self.samples));
        if self.traffic.is_some() {
            self.roster = Roster::full(self.samples.len());
            self.steering.attend_to(self.samples.len(), self.roster.agents());
        }
        for (agent, spot) in Vec::from_iter(self.traffic.iter().flat_map(Traffic::chosen)) {
            self.send(agent, spot);
        }
        true
    }
}
