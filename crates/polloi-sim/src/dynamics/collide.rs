//! The sub-steps of one step.

use std::collections::BTreeSet;

use glam::Vec3Swizzles;
use polloi_motion::Tumble;
use polloi_ragdoll::{Body, Events, Id, Mover};
use rayon::prelude::*;

use super::bystanders::{Bystander, GENTLE, Striker, index};
use super::fall::Phase;
use super::sweeps::Sweep;
use super::{Blow, Cast, Dynamics, Scene, id};
use crate::behaviour::Behaviour;
use crate::simulation::metres;

/// The fastest that a body is expected to go once something strikes it, in metres a second.
const THROWN: f32 = polloi_ragdoll::TOP_SPEED;

/// What one step's physics leaves for the agents.
#[derive(Default)]
pub(crate) struct Outcome {
    pub(super) sweeps: Vec<Sweep>,
    /// Those whose bodies moved.
    pub(super) stirred: BTreeSet<usize>,
}

impl Dynamics {
    /// Moves every body through the step that everybody else has just taken.
    pub fn collide(&mut self, scene: Scene, behaviour: Option<&Behaviour>) -> Outcome {
        let cast = Cast { scene, acts: behaviour.map_or(&[], |own| &own.acts) };
        let last_blows = std::mem::take(&mut self.memory.blows);
        self.open_records(scene);
        self.memory.free.iter_mut().for_each(Tumble::hold);
        self.drop_props(cast);
        self.release(scene, 0, &mut Vec::new());
        behaviour.iter().for_each(|behaviour| self.obey(cast, behaviour, &last_blows));

        let has_bodies = !self.world.bodies().is_empty();
        let mut outcome =
            Outcome { sweeps: Sweep::all(scene, &self.world, has_bodies), ..Outcome::default() };
        let moving = outcome.sweeps.iter().filter(|sweep| sweep.moves).map(|sweep| sweep.bounds);
        let step = scene.shot.timing.step as f32;
        let lively = self.world.bodies().iter().filter(|body| self.needs_bystanders(body));
        let zones = Vec::from_iter(
            moving.chain(lively.map(|body| body.bounds().grown(body.speed() * step))),
        );
        let (mut bystanders, mut reach) = (Vec::new(), 0.0);
        if !zones.is_empty() {
            reach = self.widest_reach(scene);
            bystanders = self.bystanders(cast, &index(zones.into_iter(), reach + THROWN * step));
        }

        let mut has_still_shapes = has_bodies;
        for sub_step in 0..scene.sub_steps() {
            self.release(scene, sub_step, &mut outcome.sweeps);
            self.blow(cast, sub_step);
            let mut movers = self.strike(cast, sub_step, &outcome.sweeps, (&mut bystanders, reach));
            if self.world.bodies().is_empty() {
                continue;
            }
            if !std::mem::replace(&mut has_still_shapes, true) {
                outcome.sweeps = Sweep::all(scene, &self.world, true);
            }
            movers.extend(outcome.sweeps.iter().map(|sweep| sweep.mover(sub_step).clone()));
            self.sub_step(cast, sub_step, &movers, &mut outcome.stirred);
        }
        let blows = &mut self.memory.blows;
        let kind = |blow: &Blow| (blow.agent, blow.part, blow.by);
        blows.sort_by(|a, b| kind(a).cmp(&kind(b)).then(b.speed.total_cmp(&a.speed)));
        blows.dedup_by_key(|blow| kind(blow));
        outcome
    }

    /// Those who step over one who has come to rest must not keep kicking it awake.
    fn needs_bystanders(&self, body: &Body) -> bool {
        body.fault().is_none()
            && match body.id() {
                Id::Agent(agent) => {
                    let fall = self.memory.falls.get(&(agent as usize));
                    !body.is_asleep() && fall.is_none_or(|fall| fall.rested == 0.0)
                }
                Id::Shape(_) => true,
                Id::Prop { .. } => !body.is_asleep(),
            }
    }

    /// Gives a body to each who is about to be struck, and returns the parts of those who still stand.
    fn strike(
        &mut self,
        cast: Cast,
        sub_step: usize,
        sweeps: &[Sweep],
        (bystanders, reach): (&mut [Bystander], f32),
    ) -> Vec<Mover> {
        if bystanders.is_empty() {
            return Vec::new();
        }
        let scene = cast.scene;
        // One who only staggers would otherwise set a dense crowd staggering for ever.
        let staggers = |body: &Body| match body.id() {
            Id::Agent(agent) => self.phase(agent as usize) == Some(Phase::Staggering),
            _ => false,
        };
        let bodies = self.world.bodies().iter().filter(|body| self.needs_bystanders(body));
        let bodies = bodies.filter_map(|body| {
            Striker::body(body, scene.seconds(), body.speed() >= GENTLE && !staggers(body))
        });
        let shapes = sweeps.iter().filter(|sweep| sweep.moves);
        let shapes = shapes.filter_map(|sweep| Striker::shape(sweep.mover(sub_step)));
        let strikers = Vec::from_iter(shapes.chain(bodies));
        let near = index(strikers.iter().map(|striker| striker.bounds), reach);

        let meetings = bystanders.par_iter_mut().with_min_len(16).filter_map(|own| {
            let at = metres(scene.samples[own.agent].root).xz();
            let mut near = near.holding(at).map(|striker| &strikers[striker]).peekable();
            near.peek()?;
            Some((own.agent, self.meet(cast, own, sub_step, near)?))
        });
        let mut movers = Vec::new();
        for (agent, meeting) in meetings.collect::<Vec<_>>() {
            if let Some(blow) = Blow::hardest(&meeting.blows) {
                self.take_blow(cast, blow, sub_step);
            }
            if self.world.body(id(agent)).is_none() {
                movers.extend(meeting.movers);
            }
            self.memory.blows.extend(meeting.blows.iter().map(|&blow| Blow { sub_step, ..blow }));
        }
        movers
    }

    fn sub_step(
        &mut self,
        cast: Cast,
        sub_step: usize,
        movers: &[Mover],
        stirred: &mut BTreeSet<usize>,
    ) {
        let scene = cast.scene;
        self.lay_scenery(scene.ground);
        self.note_waking(stirred);
        self.brace(cast, sub_step, stirred);
        let events = self.world.step(scene.seconds(), movers);
        self.note_waking(stirred);
        self.take_events(scene, sub_step, events);
        self.record_free(sub_step);
        self.record_props(sub_step);
        stirred.iter().for_each(|&agent| self.record(scene, agent, sub_step));
    }

    fn note_waking(&self, stirred: &mut BTreeSet<usize>) {
        for body in self.world.bodies().iter().filter(|body| !body.is_asleep()) {
            if let Id::Agent(agent) = body.id() {
                stirred.insert(agent as usize);
            }
        }
    }

    fn take_events(&mut self, scene: Scene, sub_step: usize, events: Events) {
        let frozen = events.frozen.into_iter().map(|(id, fault)| (id, fault, scene.now));
        self.memory.frozen.extend(frozen);
        for strike in events.strikes.iter().filter(|strike| strike.speed >= GENTLE) {
            let Id::Agent(agent) = strike.struck else { continue };
            let (agent, own) = (agent as usize, &self.frame(scene, agent as usize).build);
            let blow = Blow::new(agent, own, strike, strike.speed, self.share(strike));
            self.memory.falls.get_mut(&agent).into_iter().for_each(|fall| fall.take(&blow));
            self.memory.blows.push(Blow { sub_step, ..blow });
        }
    }

    /// How much of the speed of a blow that physics dealt goes to a body that it struck.
    fn share(&self, strike: &polloi_ragdoll::Strike) -> f32 {
        let Some(struck) = self.world.body(strike.struck) else { return 0.0 };
        let mass = self.world.body(strike.by).map(|body| body.build().mass());
        let behind = match (strike.by, mass) {
            (Id::Shape(_), None) => return 1.0,
            (Id::Agent(other), _) if self.phase(other as usize) != Some(Phase::Down) => 0.0,
            // A rag-doll gives way too.
            (Id::Agent(_), Some(mass)) => 0.5 * mass,
            (_, mass) => mass.unwrap_or(0.0),
        };
        behind / (behind + struck.build().mass())
    }
}
