//! An agent's actions, and the movement that their clips give it.

use glam::{Vec2, Vec3, Vec3Swizzles};
use polloi_brain::{Look, NOBODY};
use polloi_motion::{Act, Progress, facing, to_world};

use super::{Driver, UNSTEERED_LAG, Walking, pace_at};
use crate::behaviour::{Repertoire, Scene, flag, mark};
use crate::errand::LAG;

/// Seconds over which the speed that an agent had runs out, once a clip carries it.
pub(crate) const SLIDE: f32 = 0.2;
/// The height of the performer's eyes, in metres.
const EYES: f32 = 1.65;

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
        self.order.dynamics = intent.dynamics;
        let is_thrown = conduct.has(flag::THROWN);
        if is_thrown {
            // Which get-up fits is for physics to say, and when.
            let rises = asked
                .take()
                .is_some_and(|own| Some(library.whole_action(own)) == repertoire.get_up);
            (self.order.dynamics, conduct.target) =
                (intent.dynamics.or(rises.then_some(false)), NOBODY);
        } else if let Some(blow) = intent.strike.filter(|_| !library.is_busy(act)) {
            (asked, conduct.target, conduct.damage) =
                (repertoire.named[blow.action as usize], blow.target, blow.damage);
        } else if !library.is_busy(act) && asked.is_some() {
            conduct.target = NOBODY;
        }
        if let Some(get_up) = asked.filter(|&own| {
            body.fallen && !body.beaten && Some(library.whole_action(own)) == repertoire.get_up
        }) {
            library.start(act, get_up, random);
        }
        if intent.drops != 0 {
            let named = repertoire.props.iter().enumerate();
            let named = named.filter(|(name, _)| intent.drops >> name & 1 == 1);
            let props = named.fold(0, |all, (_, props)| all | props);
            act.drop_props(props, self.sample, self.walker.velocity);
        }
        if self.has_seat && asked.is_none() && intent.gait.is_none() {
            asked = library.sitting();
        }
        library.confine(act, asked.filter(|_| !body.beaten), intent.upper, random);
        let progress =
            library.advance(act, asked.filter(|_| !body.beaten), random, conduct.playback, step);
        let way = |look: Look| {
            let eyes = if look.is_agent { 0.0 } else { EYES * scene.scale(number) };
            let (way, ahead) = (look.at - body.position, facing(self.sample.heading));
            Vec3::new(way.xz().perp_dot(ahead), way.y - eyes, way.xz().dot(ahead))
        };
        act.look(intent.look.filter(|_| !body.fallen).map(way), step);
        conduct.put(flag::HIT, false);
        self.order.blow = progress.blow && conduct.target != NOBODY;
        let is_eventful = self.order.blow
            || (body.fallen != (body.beaten || is_thrown || library.lying(act).is_some()))
            || (intent.challenge.is_some() && body.opponent == NOBODY)
            || intent.master.is_some_and(|master| master != body.master)
            || (intent.disengage
                | intent.leave
                | intent.position.is_some()
                | intent.heading.is_some());
        *self.marks |= if is_eventful { mark::EVENTFUL } else { 0 };
        let may_fall = self.order.dynamics.is_some() || (body.beaten && !(body.limp && is_thrown));
        *self.marks |= if may_fall { mark::DYNAMIC } else { 0 };
        Progress { travel: progress.travel * scene.scale(number), ..progress }
    }

    /// It stays as it is, and with no radius steering passes it over.
    pub fn keep_seat(&mut self) {
        (self.walker.velocity, self.walker.radius) = (Vec2::ZERO, 0.0);
        (self.order.walking, self.order.turn) = (Walking::Seated, Some(0.0));
    }

    /// What is left of its own velocity, once a clip carries it.
    pub fn sliding(&self) -> Vec2 {
        (self.walker.velocity - self.conduct.carried) * (SLIDE / (SLIDE + self.step))
    }

    /// A clip moves it, or it lies still. `own` is a velocity besides the clip's.
    pub fn be_carried(&mut self, progress: &Progress, own: Vec2) {
        let ahead = facing(self.sample.heading);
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
