//! The last two samples of everybody, so that anybody can be posed within the step being taken.

use bytemuck::{Pod, Zeroable, cast_slice};
use polloi_motion::{Act, Placed, Sample, State, Track, Tumble, Walk};
use polloi_ragdoll::Place;
use rayon::prelude::*;

use super::builds::place;
use super::{Cast, Dynamics};
use crate::navigation::take;
use crate::simulation::{TASK, metres};

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Past {
    pub sample: Sample,
    pub act: Act,
}

/// Each is in agent order.
#[derive(Default)]
pub(super) struct History {
    /// As this step began.
    pub start: Vec<Past>,
    /// A step before that. One who has been put elsewhere since is absent.
    earlier: Vec<Sample>,
}

/// One agent's track around the step being taken.
struct Lately<'a> {
    /// The number of the middle one of these.
    step: usize,
    steps: [Past; 3],
    tumbles: &'a [Tumble],
}

impl Lately<'_> {
    fn at(&self, step: usize) -> &Past {
        &self.steps[(step + 1).saturating_sub(self.step).min(2)]
    }
}

impl Track for Lately<'_> {
    fn sample(&self, step: usize) -> Sample {
        self.at(step).sample
    }

    fn act(&self, step: usize) -> Act {
        self.at(step).act
    }

    fn tumbles(&self, _step: usize) -> &[Tumble] {
        self.tumbles
    }
}

impl History {
    pub fn len(&self) -> usize {
        self.start.len()
    }

    pub fn state(&self) -> &[u8] {
        cast_slice(&self.start)
    }

    pub fn restore(&mut self, state: &mut &[u8], agents: usize) -> Option<()> {
        take(state, agents).map(|start| self.start = start)
    }
}

impl Dynamics {
    /// Notes how everybody stands as a step begins. `acts` is empty in a shot with no behaviour.
    pub fn remember(&mut self, samples: &[Sample], acts: &[Act]) {
        self.saved.take();
        let History { start, earlier } = &mut self.history;
        start.resize(samples.len(), Past::default());
        earlier.resize(samples.len(), Sample::default());
        let state = (start, earlier, samples).into_par_iter().enumerate().with_min_len(4 * TASK);
        state.for_each(|(agent, (start, earlier, &sample))| {
            let act = acts.get(agent).copied().unwrap_or_default();
            *earlier =
                if act.cuts() == start.act.cuts() { start.sample } else { Sample::default() };
            *start = Past { sample, act };
        });
    }

    /// Whether an agent is in the shot from the start of this step to its end.
    pub(super) fn is_present(&self, cast: Cast, agent: usize) -> bool {
        [&self.history.start[agent].sample, &cast.scene.samples[agent]]
            .iter()
            .all(|sample| sample.state() != State::Absent)
    }

    /// Where an agent's parts are shown as a sub-step starts.
    pub(super) fn shown(&self, cast: Cast, agent: usize, sub_step: usize) -> Vec<Place> {
        let is_replayed = cast.scene.shot.is_replayed(agent);
        let tumbles = if is_replayed { cast.scene.replayed } else { &self.memory.tumbles[..] };
        self.pose(cast, agent, sub_step, Tumble::owned_by(tumbles, agent))
    }

    /// Where its animation alone has them.
    pub(super) fn animated(&self, cast: Cast, agent: usize, sub_step: usize) -> Vec<Place> {
        self.pose(cast, agent, sub_step, &[])
    }

    fn pose(&self, cast: Cast, agent: usize, sub_step: usize, tumbles: &[Tumble]) -> Vec<Place> {
        let (joints, library) =
            (self.joints(cast, agent, sub_step, tumbles), cast.scene.library(agent));
        library.physique().parts.iter().map(|part| place(joints[part.joint])).collect()
    }

    /// Each of its joints in the world, given the records of its rag-doll and its props.
    pub(super) fn joints(
        &self,
        cast: Cast,
        agent: usize,
        sub_step: usize,
        tumbles: &[Tumble],
    ) -> Vec<Placed> {
        let (Cast { scene, acts }, start) = (cast, self.history.start[agent]);
        let steps = [
            Past { sample: self.history.earlier[agent], ..start },
            start,
            Past {
                sample: scene.samples[agent],
                act: acts.get(agent).copied().unwrap_or_default(),
            },
        ];
        // An idle plays by the clock, so steps keep the numbers that they have in the cache.
        let track = Lately { step: usize::try_from(scene.now).unwrap_or(1), steps, tumbles };
        let (library, traits, step) =
            (scene.library(agent), scene.traits[agent], scene.shot.timing.step);
        let walk = Walk { library, style: traits.style, size: traits.size, track: &track, step };
        // At the very end it would be the next step that was posed.
        let part = (sub_step as f64 / scene.sub_steps() as f64).min(1.0 - 1e-4);
        let (ground, root) = (scene.ground, metres(start.sample.root));
        let pose = scene.fixtures.around(ground, root, |nearby| {
            walk.pose_among((track.step as f64 + part) * step, |near| ground.foothold(near), nearby)
        });
        pose.in_the_world(&library.character().skeleton)
    }
}
