//! What agents do to each other: blows, falls, pairs and masters.
//!
//! Few agents have any of these in a step, so they are taken on one thread, in agent order. Every
//! blow of a step is judged before any takes effect, so two can fell each other.

use glam::Vec3Swizzles;
use polloi_brain::NOBODY;
use polloi_cache::{Contact, Hit};
use polloi_job::{Place, Result};
use polloi_motion::{State, facing, to_world};
use polloi_shot::master_cycle;
use polloi_steer::Walker;

use super::{Behaviour, Scene, flag, mark};
use crate::simulation::metres;

/// The gap between two bodies that a blow crosses, in metres, and the cosine of its widest angle.
const REACH: f32 = 0.8;
const AIM: f32 = 0.5;
/// The part of an agent's radius that is from its middle to its chest.
const TRUNK: f32 = 0.5;

impl Behaviour<'_> {
    /// Those for whom the last stage has something to do.
    pub fn eventful(&self) -> Vec<usize> {
        (0..self.marks.len()).filter(|&agent| self.marks[agent] & mark::EVENTFUL != 0).collect()
    }

    /// Ends a step in which `eventful` agents did something, and `left` left the shot.
    pub fn settle(
        &mut self,
        scene: Scene,
        eventful: &[usize],
        left: &[usize],
        walkers: &mut [Walker],
    ) -> Result<()> {
        let mut struck: Vec<usize> = Vec::new();
        let attack = |&agent: &usize| {
            (scene.library(agent).reaction(&self.acts[agent]), self.part_of_blow(scene, agent))
        };
        for (&agent, attack) in eventful.iter().zip(Vec::from_iter(eventful.iter().map(attack))) {
            struck.extend(self.land_blow(scene, agent, attack));
            if self.orders[agent].winds_up {
                let target = self.conducts[agent].target as usize;
                self.conducts[target].assailant = agent as u32;
            }
        }
        for &agent in struck.iter().chain(eventful).chain(left) {
            self.fall_or_rise(scene, agent, &mut walkers[agent]);
        }
        self.pair(scene, eventful);
        self.change_masters(eventful, scene.now)
    }

    /// The [`Hit::part`] at which an agent's clip strikes, if that is in this step.
    fn part_of_blow(&self, scene: Scene, agent: usize) -> f32 {
        let act = &self.acts[agent];
        let ahead = act.playing().and_then(|playing| {
            let clip = scene.library(agent).character().actions.get(playing.clip)?;
            Some(clip.blow? - clip.part(playing.time) * clip.duration)
        });
        let played = act.playback() * self.shot.timing.step as f32;
        (1.0 + ahead.unwrap_or(0.0) / played.max(1e-6)).clamp(0.0, 1.5)
    }

    /// Gives whom an agent's blow lands on, if anybody.
    fn land_blow(
        &mut self,
        scene: Scene,
        agent: usize,
        (reaction, part): (Option<&str>, f32),
    ) -> Option<usize> {
        let (own, target) = (&scene.samples[agent], self.conducts[agent].target as usize);
        let other = scene
            .samples
            .get(target)
            .filter(|other| self.orders[agent].blow && other.state() != State::Absent)?;
        let (offset, room) =
            (metres(other.root - own.root), self.bodies[agent].radius + self.bodies[target].radius);
        let is_ahead = offset.xz().dot(facing(own.heading)) >= AIM * offset.xz().length();
        let (library, size) = (scene.library(agent), scene.traits[agent].size);
        let paired =
            library.paired_distance(&self.acts[agent]).unwrap_or(0.0) * library.scale(size);
        let reach = room + (REACH * size).max(1.6 * self.bodies[agent].radius);
        if !is_ahead
            || offset.length() > reach.max(paired + self.bodies[target].radius)
            || self.bodies[target].fallen
            || self.shot.is_replayed(target)
        {
            return None;
        }
        let (damage, ahead) = (self.conducts[agent].damage, facing(own.heading));
        let near =
            offset.xz() - offset.xz().normalize_or_zero() * TRUNK * self.bodies[target].radius;
        let reach = [near.perp_dot(ahead), near.dot(ahead)];
        let contact = Contact::Blow { target: target as u32, damage, reach };
        self.hits.push(Hit { agent: agent as u32, part, contact });
        self.minds.wound(target, damage);
        self.conducts[target].put(flag::HIT | flag::COMBATANT, true);
        let hit = self.repertoires[scene.traits[target].character as usize].hit;
        let (library, act, random) =
            (scene.library(target), &mut self.acts[target], scene.random(target));
        if self.minds.energy(target) > 0.0
            && !reaction.is_some_and(|name| library.react(act, name, random))
            && let Some(hit) = hit
        {
            library.start(act, hit, random);
        }
        Some(target)
    }

    /// Makes an obstacle of one who is beaten or falls, and an agent again of one who gets up.
    pub(super) fn fall_or_rise(&mut self, scene: Scene, agent: usize, walker: &mut Walker) {
        let (library, sample) = (scene.library(agent), &scene.samples[agent]);
        let (conduct, act) = (&mut self.conducts[agent], &mut self.acts[agent]);
        let is_beaten = conduct.has(flag::COMBATANT) && self.minds.energy(agent) <= 0.0;
        let fall = self.repertoires[scene.traits[agent].character as usize].fall;
        if let Some(fall) = fall.filter(|_| is_beaten && library.playing(act) != fall) {
            library.start(act, fall, scene.random(agent));
        }
        let (lying, is_present) = (library.lying(act), sample.state() != State::Absent);
        if is_present && conduct.has(flag::THROWN) {
            return;
        }
        let is_down = is_present && (is_beaten || lying.is_some());
        let was_moved =
            self.intents[agent].position.is_some() || self.intents[agent].heading.is_some();
        if conduct.has(flag::FALLEN) && (!is_down || was_moved) {
            self.fallen.remove(agent);
            conduct.put(flag::FALLEN, false);
        }
        let (at, radius) = (metres(sample.root), self.bodies[agent].radius);
        if is_down && !conduct.has(flag::FALLEN) {
            // It slides on as the speed that it had runs out.
            let rest = at.xz() + walker.velocity * super::drive::SLIDE;
            conduct.lying = lying
                .unwrap_or_default()
                .map(|end| rest + to_world(facing(sample.heading), end * scene.scale(agent)));
            conduct.put(flag::FALLEN, true);
            self.fallen.add(agent, conduct.lying, at.y, radius);
        }
        walker.radius = if is_present && !is_down { radius } else { 0.0 };
        if walker.radius == 0.0 {
            self.part(agent);
        }
    }

    pub(super) fn part(&mut self, agent: usize) {
        let opponent = std::mem::replace(&mut self.conducts[agent].opponent, NOBODY);
        if let Some(other) = self.conducts.get_mut(opponent as usize) {
            other.opponent = NOBODY;
        }
    }

    /// Makes opponents of challengers and those they challenge, the nearest pairs first.
    fn pair(&mut self, scene: Scene, eventful: &[usize]) {
        let mut challenges = Vec::new();
        for &agent in eventful {
            if self.intents[agent].disengage {
                self.part(agent);
            }
            challenges.extend(self.intents[agent].challenge.map(|rival| {
                let apart = scene.samples[rival as usize].root - scene.samples[agent].root;
                (metres(apart).length_squared(), agent, rival as usize)
            }));
        }
        challenges.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (_, agent, rival) in challenges {
            let is_free = |own: usize| {
                let conduct = &self.conducts[own];
                conduct.opponent == NOBODY
                    && !conduct.has(flag::FALLEN)
                    && scene.samples[own].state() != State::Absent
            };
            if is_free(agent) && is_free(rival) {
                (self.conducts[agent].opponent, self.conducts[rival].opponent) =
                    (rival as u32, agent as u32);
            }
        }
    }

    fn change_masters(&mut self, eventful: &[usize], now: i64) -> Result<()> {
        let changes =
            || eventful.iter().filter_map(|&agent| Some((agent, self.intents[agent].master?)));
        changes().for_each(|(agent, master)| self.conducts[agent].master = master);
        let master_of = |agent: usize| {
            Some(self.conducts[agent].master).filter(|&own| own != NOBODY).map(|own| own as usize)
        };
        let Some(cycle) = changes().find_map(|(agent, _)| master_cycle(master_of, agent)) else {
            return Ok(());
        };
        let timing = self.shot.timing;
        let frame = f64::from(timing.first) + (now as f64 * timing.step * timing.fps).ceil();
        Err(self
            .shot
            .cycle_error(&cycle)
            .at(&Place::named(&format!("the rules, on frame {frame}"))))
    }
}
