//! An agent's actions, and the movement that their clips give it.

use glam::Vec2;
use polloi_brain::NOBODY;
use polloi_motion::{Act, Progress, facing};

use super::{Driver, UNSTEERED_LAG, Walking, pace_at, to_world};
use crate::behaviour::{Repertoire, Scene, flag, mark};
use crate::errand::LAG;

/// Seconds over which the speed that an agent had runs out, once a clip carries it.
pub(crate) const SLIDE: f32 = 0.2;

impl Driver<'_> {
    pub fn play(
        &mut self,
        act: &mut Act,
        scene: Scene,
        number: usize,
        repertoire: &Repertoire,
    ) -> Progress {
        let (library, random) = (scene.library(number), scene.random(number));
        let Self { intent, body, step, .. } = *self;
        let conduct = &mut *self.conduct;
        // Clips change speed only as fast as the root can, or the stride would have to make up for it.
        let lag = if self.avoids { LAG } else { UNSTEERED_LAG };
        let miss = (conduct.playback - intent.playback) * (lag / (lag + step));
        conduct.playback = intent.playback + if miss.abs() < 2e-3 { 0.0 } else { miss };
        conduct.pace = pace_at(intent.gait, self.agent.speed);

        let mut asked = intent.play.and_then(|action| repertoire.named[action as usize]);
        if let Some(blow) = intent.strike.filter(|_| !library.is_busy(act)) {
            (asked, conduct.target, conduct.damage) = (repertoire.attack, blow.target, blow.damage);
        } else if !library.is_busy(act) && asked.is_some() {
            conduct.target = NOBODY;
        }
        if let Some(get_up) =
            asked.filter(|_| body.fallen && !body.beaten && asked == repertoire.get_up)
        {
            library.start(act, get_up, random);
        }
        let progress =
            library.advance(act, asked.filter(|_| !body.beaten), random, conduct.playback, step);
        conduct.put(flag::HIT, false);
        self.order.blow = progress.blow && conduct.target != NOBODY;
        let is_eventful = self.order.blow
            || (body.fallen != (body.beaten || library.lying(act).is_some()))
            || (intent.challenge.is_some() && body.opponent == NOBODY)
            || intent.master.is_some_and(|master| master != body.master)
            || (intent.disengage
                | intent.leave
                | intent.position.is_some()
                | intent.heading.is_some());
        *self.marks |= if is_eventful { mark::EVENTFUL } else { 0 };
        progress
    }

    /// A clip moves it, or it lies still.
    pub fn be_carried(&mut self, progress: &Progress) {
        let ahead = facing(self.sample.heading);
        let own = (self.walker.velocity - self.conduct.carried) * (SLIDE / (SLIDE + self.step));
        self.conduct.carried = to_world(ahead, progress.travel) / self.step;
        let velocity = self.conduct.carried + own;
        (self.walker.direction, self.walker.speed) = (Vec2::ZERO, 0.0);
        (self.walker.drift, self.walker.top_speed) = (velocity, velocity.length());
        (self.order.walking, self.order.turn) =
            (Walking::At(velocity), Some(progress.turn / self.step));
        (self.conduct.aim, self.conduct.rest) = (ahead, self.sample.root);
        self.conduct.put(flag::COASTING, true);
    }
}
