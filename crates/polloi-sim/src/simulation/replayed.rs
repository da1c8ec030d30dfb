//! The stages of a shot in which some replay. Whatever other stages do to those is undone here.

use glam::{Vec2, Vec3, Vec3Swizzles};
use polloi_job::Result;
use polloi_motion::{Sample, State, Track, Tumble};
use polloi_steer::Walker;

use super::{Simulation, metres};
use crate::behaviour::Showing;

/// One who goes more slowly than this, in metres a second, stands.
const STANDING: f32 = 0.15;
/// A rag-doll lies when its hips are lower than this, and reaches so far each way. Metres at size 1.
const LOW: f32 = 0.6;
const HALF_LENGTH: f32 = 0.8;

/// The ends of a rag-doll that lies as a step ends, seen from above.
fn ends(doll: &Tumble, sample: &Sample, size: f32) -> Option<[Vec2; 2]> {
    let doll = doll.at(1.0).filter(|own| own.prevails())?;
    let (hips, along) = (doll.position().as_vec3(), doll.rotation(0) * Vec3::Y);
    let is_low = hips.y - metres(sample.root).y < LOW * size;
    is_low.then(|| [1.0, -1.0].map(|side| (hips + along * side * HALF_LENGTH * size).xz()))
}

impl Simulation<'_> {
    /// Each who replays tells the others exactly how it is about to move.
    pub(super) fn announce(&mut self) {
        let Some(recording) = &self.recording else { return };
        for (place, &agent) in recording.agents.iter().enumerate() {
            let (sample, travel) = recording.outlook(place, self.now);
            let velocity = travel.unwrap_or_default() / self.shot.timing.step as f32;
            let (direction, speed) = velocity.xz().normalize_and_length();
            let walks = speed > STANDING;
            self.walkers[agent] = Walker {
                position: metres(sample.root).xz(),
                velocity: velocity.xz(),
                direction: if walks { direction } else { Vec2::ZERO },
                speed: if walks { speed } else { 0.0 },
                radius: self.walkers[agent].radius,
                top_speed: speed,
                goal_distance: 1e3,
                ..Walker::default()
            };
            self.flocks.iter_mut().for_each(|flocks| flocks.announce(agent, velocity));
        }
    }

    /// Each who replays becomes what its cache has at a step.
    pub(super) fn replay(&mut self, step: i64) -> Result<()> {
        let Some(recording) = &mut self.recording else { return Ok(()) };
        recording.move_to(step)?;
        (0..recording.agents.len()).for_each(|place| self.show(place, step));
        Ok(())
    }

    /// Undoes what a program set of any of these who replay.
    pub(super) fn overrule(&mut self, agents: &[u32]) {
        let Some(recording) = &mut self.recording else { return };
        // A run that resumes makes its changes again with no steps between them.
        if recording.move_to(self.now).is_err() {
            return;
        }
        let place = |&agent: &u32| recording.agents.binary_search(&(agent as usize)).ok();
        for place in Vec::from_iter(agents.iter().filter_map(place)) {
            self.show(place, self.now);
        }
    }

    fn show(&mut self, place: usize, now: i64) {
        let Some(recording) = &self.recording else { return };
        let (agent, lane, step) =
            (recording.agents[place], recording.lane(place), recording.step(now));
        let ((sample, travel), act) = (recording.outlook(place, now), lane.act(step));
        let mut is_in_the_way = travel.is_some()
            && !self.shot.placement_of(agent).seats
            && self.shot.flocking_of(agent).is_none();
        self.samples[agent] = sample;
        self.cuts.get_mut(agent).into_iter().for_each(|own| *own = act);
        self.flocks.iter_mut().for_each(|flocks| flocks.tilts[agent] = lane.tilt(step));
        if let Some(behaviour) = &mut self.behaviour {
            let (state, variables) = recording.memory(place, step);
            let minds = behaviour.minds_mut();
            minds.memories_mut().0[agent] = state;
            variables.for_each(|(column, value)| minds.set_variable(agent, column, value));
            let doll = lane.tumbles(step).first().filter(|own| own.prop().is_none());
            let (traits, is_present) = (self.traits[agent], sample.state() != State::Absent);
            let showing = Showing {
                act,
                is_limp: is_present && doll.is_some(),
                doll_ends: doll.and_then(|own| ends(own, &sample, traits.size)),
                is_still: travel.is_some_and(|own| own.length() < 1e-3),
            };
            let library = &self.libraries[traits.character as usize];
            is_in_the_way &= !behaviour.show(agent, &sample, (library, traits.size), showing);
        }
        self.walkers[agent].radius = if is_in_the_way { self.agents[agent].radius } else { 0.0 };
    }

    /// Puts what happened to those who replay among what happened to the rest, for the cache.
    pub(super) fn list_together(&mut self) {
        let Some(recording) = &mut self.recording else { return };
        let tumbles = self.dynamics.as_ref().map_or(&[][..], |own| own.tumbles());
        recording.list(tumbles, self.behaviour.iter().flat_map(|own| &own.hits));
    }
}
