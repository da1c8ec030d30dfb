//! How agents are now, for programs to read between steps.

use glam::Vec3;
use polloi_brain::Minds;
use polloi_motion::{Act, Placed, Sample, Stride, Tilt, Track, Tumble, Walk, follow_roots};
use polloi_nav::Ground;
use polloi_shot::{Agent, Shot};

use super::{Simulation, metres, units};

/// How far down the ground is taken to be, in metres, for one who flies where there is none.
const ABYSS: f32 = 1000.0;

/// An agent's track at one step, and at those on either side.
struct Around<'a> {
    step: usize,
    samples: [Sample; 3],
    act: Act,
    tilt: Tilt,
    tumbles: &'a [Tumble],
}

impl Track for Around<'_> {
    fn sample(&self, step: usize) -> Sample {
        self.samples[(step + 1).saturating_sub(self.step).min(2)]
    }

    fn act(&self, _step: usize) -> Act {
        self.act
    }

    fn tilt(&self, _step: usize) -> Tilt {
        self.tilt
    }

    fn tumbles(&self, _step: usize) -> &[Tumble] {
        self.tumbles
    }
}

impl<'a> Simulation<'a> {
    pub(crate) fn shot(&self) -> &'a Shot {
        self.shot
    }

    pub(crate) fn ground(&self) -> &std::sync::Arc<Ground> {
        &self.ground
    }

    /// The shot's agents, with the goals that they have now.
    pub(crate) fn agents(&self) -> &[Agent] {
        &self.agents
    }

    /// None in a shot with no behaviour.
    pub(crate) fn minds(&self) -> Option<&Minds> {
        self.behaviour.as_ref().map(|own| own.minds())
    }

    /// How an agent moved in the last step.
    #[inline]
    pub(crate) fn velocity(&self, agent: usize) -> Vec3 {
        let (level, flocks) = (self.walkers[agent].velocity, self.flocks.as_ref());
        flocks.and_then(|own| own.velocity(agent)).unwrap_or(Vec3::new(level.x, 0.0, level.y))
    }

    /// An agent's joints. The step to come is not known, so it is taken to be like the last.
    pub(crate) fn pose(&self, agent: usize) -> Vec<Placed> {
        let (recorded, traits, step) = (self.recorded(), self.traits[agent], self.shot.timing.step);
        let (now, act) =
            (self.samples[agent], recorded.acts.get(agent).copied().unwrap_or_default());
        let tilt = recorded.tilts.get(agent).copied().unwrap_or_default();
        let library = &self.libraries[traits.character as usize];
        let (mut motion, playback) = (self.motions[agent], act.playback());
        let [before, mut next] =
            [-playback, playback].map(|by| motion.onwards(&now, by * step as f32));
        if self.shot.flocking_of(agent).is_none() {
            let root = std::mem::replace(&mut next, now).root;
            let root =
                self.ground.footing(metres(root)).map_or(root, |height| root.with_y(units(height)));
            let (ladder, wanted) = (library.ladder(traits.style), self.walkers[agent].direction);
            let (sample, motion) = (&mut next, &mut motion);
            let stride = Stride { ladder, sample, motion, root, wanted, turn: None, playback };
            follow_roots(&mut [stride], step as f32);
        }
        let tumbles = Tumble::owned_by(recorded.tumbles, agent);
        // What physics moved is known only up to now, and so is posed at the very end of its step.
        let (samples, at) = match tumbles {
            [] => ([before, now, next], self.now.max(0) as f64),
            _ => ([now; 3], self.now.max(1) as f64 - 1e-5),
        };
        let track = Around { step: at as usize, samples, act, tilt, tumbles };
        let has_seat = self.shot.placement_of(agent).seats;
        let ground = |near: Vec3| match self.shot.flocking_of(agent) {
            _ if has_seat => metres(now.root).y,
            Some(_) => self.ground.below(near).unwrap_or(near.y - ABYSS),
            None => self.ground.foothold(near),
        };

        let walk = Walk { library, style: traits.style, size: traits.size, track: &track, step };
        let among = |nearby: polloi_motion::Nearby| walk.pose_among(at * step, ground, nearby);
        let pose = match self.shot.is_on_foot(agent) {
            true => self.fixtures.around(&self.ground, metres(now.root), among),
            false => walk.pose(at * step, ground),
        };
        pose.in_the_world(&library.character().skeleton)
    }
}
