//! One agent's rag-doll: taking over from its animation, its muscles, and its record.

use std::collections::BTreeSet;

use glam::{Vec2, Vec3, Vec3Swizzles};
use polloi_motion::{Sway, Tumble};
use polloi_ragdoll::{Muscles, Place, Velocity};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::rising::Aim;
use super::{Blow, Cast, Dynamics, Scene, id};
use crate::behaviour::Behaviour;

/// The shove, in metres a second, that makes one stagger, and that which throws one down.
const JOSTLE: f32 = 0.25;
const THROW: f32 = 1.6;
/// Seconds for which one staggers after the last blow, and in which it then gets its animation back.
const STAGGER: f32 = 0.4;
const RECOVERY: f32 = 0.35;
/// The tone of its muscles meanwhile.
const BRACED: f32 = 0.7;
/// One who staggers falls once its hips are this share of its height, or so many radians, astray.
const ASTRAY: f32 = 0.15;
const KEELED: f32 = 0.7;
/// Seconds in which one who falls lets go, and the share of its muscles' tone that it keeps.
const LETTING_GO: f32 = 1.6;
const LAST_TONE: f32 = 0.1;
/// Seconds in which its spine and its collar bones go slack, as posing shows them.
const SLACKENING: f32 = 0.25;
/// Seconds in which a lying pose gives way to the get-up.
const RISING: f32 = 0.6;
/// Metres from a blow at which a part takes half as much of it.
const SPREAD: f32 = 0.5;
/// The speed at which one who is beaten reels back, and at which one crawls, in metres a second.
const REEL: f32 = 1.2;
const CRAWL: f32 = 0.7;

/// What an agent is doing with its body.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum Phase {
    /// It keeps its feet, and still steers.
    Staggering,
    Down,
    /// It has no body again, and its last pose fades into its get-up.
    Rising,
}

/// One agent, from the blow until it is up again.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Fall {
    pub phase: Phase,
    /// Seconds since that began, or since the last blow to one who staggers.
    pub age: f32,
    /// The share of its pose that is its body's.
    pub weight: f32,
    /// Its act's count of cuts. One who is put elsewhere loses its body.
    pub cuts: i32,
    /// Whether a stagger may end in a fall with no rule to say so.
    pub topples: bool,
    /// What a stagger has yet to add to its walk.
    pub shove: Vec2,
    /// Seconds that it has lain still, and that a shape at rest has kept it from getting up.
    pub rested: f32,
    pub blocked: f32,
    /// The unit way that it crawls out from there, or zero.
    pub crawl: Vec2,
    /// What its rules last said of dynamics.
    pub told: Option<bool>,
    pub aim: Aim,
}

impl Fall {
    fn enter(&mut self, phase: Phase) {
        (self.phase, self.age) = (phase, 0.0);
    }

    /// Takes a blow while it has its body.
    pub fn take(&mut self, blow: &Blow) {
        match (self.phase, blow.shove.length()) {
            _ if !self.topples => {}
            (Phase::Staggering, THROW..) => self.enter(Phase::Down),
            (Phase::Staggering, JOSTLE..) => self.enter(Phase::Staggering),
            _ => {}
        }
    }

    fn sway(&self) -> Sway {
        Sway { weight: self.weight, age: if self.phase == Phase::Down { self.age } else { 0.0 } }
    }
}

impl Blow {
    pub fn hardest(blows: &[Self]) -> Option<&Self> {
        blows.iter().max_by(|a, b| a.shove.length().total_cmp(&b.shove.length()))
    }
}

fn keys(tumble: &Tumble) -> usize {
    tumble.numbers().len() / tumble.width().max(1)
}

fn push(tumble: &mut Tumble, pose: &[Place], sway: Sway) {
    tumble.push(pose[0].position, pose.iter().map(|place| place.rotation), sway);
}

/// The record of an agent's rag-doll, which is added if it has none.
pub(super) fn tumble_of(tumbles: &mut Vec<Tumble>, agent: usize) -> &mut Tumble {
    let new = Tumble::of(agent);
    let found = tumbles.binary_search_by_key(&new.order(), Tumble::order);
    let index = found.unwrap_or_else(|index| {
        tumbles.insert(index, new);
        index
    });
    &mut tumbles[index]
}

impl Dynamics {
    pub(super) fn phase(&self, agent: usize) -> Option<Phase> {
        self.memory.falls.get(&agent).map(|fall| fall.phase)
    }

    /// Starts each record where the last step left it, and fades those of all who rise.
    pub(super) fn open_records(&mut self, scene: Scene) {
        let falls = &mut self.memory.falls;
        self.memory.tumbles.retain_mut(|tumble| {
            tumble.hold();
            if tumble.prop().is_some() {
                return true;
            }
            let Some(fall) = falls.get_mut(&tumble.owner()).filter(|fall| fall.weight > 0.0) else {
                return false;
            };
            for _ in (0..scene.sub_steps()).filter(|_| fall.phase == Phase::Rising) {
                fall.age += scene.seconds();
                let left = (1.0 - fall.age / RISING).max(0.0);
                fall.weight = left * left * (3.0 - 2.0 * left);
                tumble.push_weight(fall.weight);
            }
            true
        });
    }

    /// Fells those whom rules tell to fall, and the beaten. `blows` are the last step's.
    pub(super) fn obey(&mut self, cast: Cast, behaviour: &Behaviour, blows: &[Blow]) {
        for (agent, told) in behaviour.told_of_dynamics() {
            let slumps = behaviour.is_beaten(agent)
                && (cast.scene.shot.toughness_of(agent).ragdoll_when_beaten
                    || self.phase(agent) == Some(Phase::Rising));
            let had_a_body = self.world.body(id(agent)).is_some();
            if (told == Some(true) || slumps) && self.fell(cast, agent, 0) && !had_a_body {
                // A blow too light to have made it stagger still decides which way it goes.
                let own = &blows[blows.partition_point(|blow| blow.agent < agent)..];
                let own = &own[..own.partition_point(|blow| blow.agent == agent)];
                let root = crate::simulation::metres(cast.scene.samples[agent].root);
                let back = -polloi_motion::facing(cast.scene.samples[agent].heading) * REEL;
                let chest =
                    0.75 * self.frame(cast.scene, agent).height * cast.scene.traits[agent].size;
                let reel = slumps.then(|| (root + Vec3::Y * chest, back.extend(0.0).xzy()));
                let blow = Blow::hardest(own).map(|blow| (blow.point, blow.shove)).or(reel);
                if let Some(((point, shove), body)) = blow.zip(self.world.body_mut(id(agent))) {
                    body.kick(|at, _| {
                        shove / (1.0 + at.distance_squared(point) / (SPREAD * SPREAD))
                    });
                }
            }
            if let Some(fall) = self.memory.falls.get_mut(&agent) {
                fall.told = told.or(fall.told);
            }
        }
    }

    /// Has one who stands stagger or fall under a blow that is about to land, if it is one who does.
    pub(super) fn take_blow(&mut self, cast: Cast, blow: &Blow, sub_step: usize) {
        let (agent, hardness) = (blow.agent, blow.shove.length());
        let topples = cast.scene.shot.toughness_of(agent).ragdoll;
        // Rules hear of a blow a step late, by when the shape would have gone through one with no body.
        let brain = cast.scene.shot.behaviour.role_of(agent).and_then(|role| role.brain);
        let can_fall = topples || brain.is_some_and(|own| self.falling.contains(&own));
        if hardness < JOSTLE || !can_fall || cast.scene.shot.is_replayed(agent) {
            return;
        }
        let lies = cast.acts.get(agent).and_then(|act| cast.scene.library(agent).lying(act));
        let is_floored = topples && (hardness >= THROW || lies.is_some());
        if is_floored || self.phase(agent) == Some(Phase::Rising) {
            self.fell(cast, agent, sub_step);
        } else if lies.is_none() {
            let fall = self.take_over(cast, agent, sub_step, Phase::Staggering);
            (fall.topples, fall.shove) = (topples, blow.shove.xz().clamp_length_max(THROW));
        }
    }

    /// Has an agent fall from the start of a sub-step. False if it is down already, or cannot fall.
    pub(super) fn fell(&mut self, cast: Cast, agent: usize, sub_step: usize) -> bool {
        match self.memory.falls.get_mut(&agent) {
            Some(Fall { phase: Phase::Down, .. }) => return false,
            Some(fall @ Fall { phase: Phase::Staggering, .. }) => fall.enter(Phase::Down),
            _ => {
                if !self.is_present(cast, agent) || !cast.scene.is_on_foot(agent) {
                    return false;
                }
                self.take_over(cast, agent, sub_step, Phase::Down);
            }
        }
        true
    }

    /// Gives an agent a body that is posed and moves as it is shown.
    fn take_over(&mut self, cast: Cast, agent: usize, sub_step: usize, phase: Phase) -> &mut Fall {
        let scene = cast.scene;
        let [pose, next] = [0, 1].map(|later| self.shown(cast, agent, sub_step + later));
        let moving = |(&from, to)| Velocity::between(from, to, scene.seconds());
        let velocities = Vec::from_iter(pose.iter().zip(next).map(moving));
        let build = self.frame(scene, agent).build.scaled(scene.traits[agent].size);
        self.world.add(id(agent), build, &pose, &velocities).muscles_mut().target = pose.clone();

        let tumble = tumble_of(&mut self.memory.tumbles, agent);
        // One who was getting up keeps what has been shown of that.
        let kept = tumble.numbers().iter().take(sub_step * tumble.width()).copied().collect();
        *tumble = Tumble::from_numbers(tumble.order(), tumble.width() as u32, kept)
            .unwrap_or_else(|| Tumble::of(agent));
        (keys(tumble)..sub_step).for_each(|_| push(tumble, &pose, Sway { weight: 0.0, age: 0.0 }));
        push(tumble, &pose, Sway { weight: 1.0, age: 0.0 });

        let fall = Fall {
            phase,
            age: 0.0,
            weight: 1.0,
            cuts: cast.acts.get(agent).map_or(0, |act| act.cuts()),
            topples: true,
            shove: Vec2::ZERO,
            rested: 0.0,
            blocked: 0.0,
            crawl: Vec2::ZERO,
            told: None,
            aim: Aim::at(scene.samples[agent].root),
        };
        self.memory.falls.entry(agent).insert_entry(fall).into_mut()
    }

    /// Sets the muscles of those who are awake, for one sub-step.
    pub(super) fn brace(&mut self, cast: Cast, sub_step: usize, stirred: &BTreeSet<usize>) {
        let (scene, stirred) = (cast.scene, Vec::from_iter(stirred.iter().copied()));
        let target = |&agent: &usize| {
            let staggers = self.phase(agent) == Some(Phase::Staggering);
            staggers.then(|| self.animated(cast, agent, sub_step + 1))
        };
        let targets: Vec<_> = stirred.par_iter().with_min_len(16).map(target).collect();
        for (agent, target) in stirred.into_iter().zip(targets) {
            let (traits, frames) = (scene.traits[agent], &self.frames);
            let frame = &frames[traits.character as usize];
            let (Some(fall), Some(body)) =
                (self.memory.falls.get_mut(&agent), self.world.body_mut(id(agent)))
            else {
                continue;
            };
            let (hips, wanted) = (body.pose()[0], body.muscles_mut().target[0]);
            let is_steady = hips.position.distance(wanted.position)
                < ASTRAY * frame.height * traits.size
                && hips.rotation.angle_between(wanted.rotation) < KEELED;
            let target = target.filter(|_| (is_steady || !fall.topples) && body.fault().is_none());
            if let Some(target) = target {
                let velocity = (target[0].position - wanted.position) / scene.seconds();
                *body.muscles_mut() = Muscles { target, tone: BRACED, balance: 1.0, velocity };
                continue;
            }
            if fall.phase == Phase::Staggering {
                fall.enter(Phase::Down);
            }
            let left = (1.0 - fall.age / LETTING_GO).max(LAST_TONE);
            let muscles = body.muscles_mut();
            (muscles.tone, muscles.balance) = (scene.shot.toughness_of(agent).muscles * left, 0.0);
            frame.flailing.lead(&mut muscles.target, traits.style, fall.age, scene.seconds());
            let share = scene.seconds() / (SLACKENING - fall.age).max(scene.seconds());
            for (part, &anchor) in frame.anchors.iter().enumerate().skip(1) {
                body.ease_joint(part, anchor * traits.size, share);
            }
            if fall.crawl != Vec2::ZERO {
                let way = fall.crawl.extend(0.0).xzy();
                body.kick(|_, velocity| way * (0.5 * (CRAWL - velocity.dot(way)).max(0.0)));
            }
        }
    }

    /// Adds an agent's body to its record, as a sub-step ends.
    pub(super) fn record(&mut self, scene: Scene, agent: usize, sub_step: usize) {
        let (Some(fall), Some(body)) =
            (self.memory.falls.get_mut(&agent), self.world.body(id(agent)))
        else {
            return;
        };
        let tumble = tumble_of(&mut self.memory.tumbles, agent);
        // It slept until now.
        (keys(tumble)..=sub_step).for_each(|_| tumble.push_weight(fall.weight));
        fall.age += scene.seconds();
        let recovers = fall.phase == Phase::Staggering && fall.age > STAGGER;
        let change = scene.seconds() / RECOVERY * if recovers { -1.0 } else { 3.0 };
        fall.weight = (fall.weight + change).clamp(0.0, 1.0);
        push(tumble, body.pose(), fall.sway());
    }
}
