//! Showing rules the world, and running them.

use glam::{Vec2, Vec3};
use polloi_brain::{Body, Intent, Moment, NOBODY, Trace};
use polloi_motion::{State, facing};
use polloi_shot::Shot;
use polloi_steer::Walker;

use super::{Behaviour, Scene, flag};
use crate::dynamics::Loose;
use crate::perception::Perception;
use crate::simulation::metres;

impl Behaviour<'_> {
    /// Notes how everybody and everything stands, for rules to read.
    pub fn sense(&mut self, scene: Scene, walkers: &[Walker], loose: &[Loose]) {
        self.hits.clear();
        let Self { minds, repertoires, .. } = self;
        let time = scene.now as f64 * self.shot.timing.step;
        self.perception.move_to(time);
        self.perception.follow(loose, time);
        let state = (&mut self.bodies, &self.conducts, &self.acts, scene.samples, walkers);
        scene.roster.for_each(state, |(agent, (body, conduct, act, sample, walker))| {
            let clips = &repertoires[scene.traits[agent].character as usize].known_as;
            let [playing, group] =
                *act.playing().and_then(|own| clips.get(own.clip)).unwrap_or(&[NOBODY; 2]);
            *body = Body {
                position: metres(sample.root),
                velocity: Vec3::new(walker.velocity.x, 0.0, walker.velocity.y),
                ahead: if conduct.has(flag::STEERED) {
                    conduct.aim
                } else {
                    facing(sample.heading)
                },
                pace: conduct.pace,
                master: conduct.master,
                opponent: conduct.opponent,
                playing,
                group,
                present: sample.state() != State::Absent,
                beaten: conduct.has(flag::COMBATANT) && minds.energy(agent) <= 0.0,
                fallen: conduct.has(flag::FALLEN),
                hit: conduct.has(flag::HIT),
                limp: conduct.has(flag::LIMP),
                at_rest: conduct.has(flag::AT_REST)
                    || conduct.flags & (flag::FALLEN | flag::THROWN) == flag::FALLEN
                        && walker.velocity == Vec2::ZERO,
                ..*body
            };
        });
    }

    /// Runs everybody's rules.
    pub fn decide(&mut self, now: i64) {
        let moment = moment(self.shot, (&self.bodies, &self.collisions), &self.perception, now);
        self.minds.decide(&moment, &mut self.intents);
    }

    /// What one agent's rules would do, after [`Self::sense`].
    pub fn trace(&mut self, now: i64, agent: usize) -> Option<(Trace, Intent)> {
        let moment = moment(self.shot, (&self.bodies, &self.collisions), &self.perception, now);
        self.minds.trace(&moment, agent)
    }
}

fn moment<'a>(
    shot: &Shot,
    (bodies, collisions): (&'a [Body], &'a [polloi_brain::Collision]),
    set: &'a Perception,
    now: i64,
) -> Moment<'a> {
    let (timing, time) = (shot.timing, now as f64 * shot.timing.step);
    let clock = (now + i64::from(timing.preroll) + 1) as u32;
    Moment {
        bodies,
        collisions,
        set,
        clock,
        step: timing.step,
        time,
        frame: f64::from(timing.first) + time * timing.fps,
    }
}
