//! Those who keep together: social groups, and formations that hold their ranks. Both change what
//! their members want, once each has followed its own goal. See `docs/groups.md`.

mod room;
mod social;
mod trail;
mod troop;

use std::sync::Arc;

use bytemuck::{cast_slice, cast_slice_mut};
use glam::{Vec2, Vec3};
use polloi_motion::{Sample, facing};
use polloi_nav::Ground;
use polloi_shot::{Agent, Shot};
use polloi_steer::{Steering, Walker};
use rayon::prelude::*;

use crate::behaviour::Behaviour;
use crate::errand::{Target, pace_when_facing, top_speed};
use crate::navigation::Navigation;
use crate::simulation::metres;
use room::Room;
use social::Bond;
use troop::March;

/// How much faster than its pace a member may go to get to its place.
pub(crate) const HASTE: f32 = 1.35;
/// One who wants less than this, in metres a second, stands and shuffles.
const SHUFFLE: f32 = 0.2;

/// The groups and formations of a shot that has some.
pub(crate) struct Parties<'a> {
    shot: &'a Shot,
    room: Room<'a>,
    /// For each social group.
    bonds: Vec<Bond>,
    /// Each after any that its leader marches in.
    marches: Vec<March>,
    /// For each agent, made anew in each step.
    pub wishes: Vec<Option<Wish>>,
}

/// What its party would have an agent do in one step.
#[derive(Clone, Copy)]
pub(crate) struct Wish {
    velocity: Vec2,
    /// Whether it turns to the way that it goes, rather than shuffling.
    walks: bool,
    /// Whether it is in its place in ranks that are whole.
    pub is_in_step: bool,
    /// From it to where it heads for, unless it keeps to its own way.
    pub aim: Option<Vec2>,
}

/// Everybody, after each has followed its own goal.
#[derive(Clone, Copy)]
pub(crate) struct Everybody<'a> {
    /// The shot's, with the goals that they have now.
    pub agents: &'a [Agent],
    pub samples: &'a [Sample],
    pub spots: &'a [Target],
    pub navigation: &'a Navigation,
    pub behaviour: Option<&'a Behaviour<'a>>,
    /// Seconds in a step.
    pub step: f32,
}

impl Everybody<'_> {
    fn feet(&self, agent: usize) -> Vec3 {
        metres(self.samples[agent].root)
    }

    fn pace(&self, agent: usize) -> f32 {
        self.behaviour.map_or(self.agents[agent].speed, |own| own.pace(agent))
    }

    /// Whether it is here, on its feet, and left to its goal by its rules.
    fn is_willing(&self, agent: usize, walker: &Walker) -> bool {
        walker.radius > 0.0 && self.behaviour.is_none_or(|own| own.orders[agent].is_unbidden)
    }

    /// Metres for which one who walks means to keep to its direction. A route aims short of a
    /// doorway, so a metre is added to that.
    fn straight(&self, agent: usize, walker: &Walker) -> f32 {
        self.navigation.lead(agent).map_or(walker.goal_distance, |lead| lead.straight + 1.0)
    }
}

/// Whether it means to walk, and is not waiting for others to pass.
fn is_under_way(walker: &Walker) -> bool {
    walker.speed > 0.0 && walker.direction != Vec2::ZERO
}

/// A quarter turn to the left of a direction.
fn left_of(ahead: Vec2) -> Vec2 {
    -ahead.perp()
}

impl Wish {
    /// To go at a speed along its own way.
    fn along(walker: &Walker, speed: f32) -> Self {
        let walks = speed > SHUFFLE.min(0.5 * walker.speed);
        let velocity = if walks { walker.direction * speed } else { Vec2::ZERO };
        Self { velocity, walks, is_in_step: false, aim: None }
    }

    /// To leave its own way for a velocity. One who faces the wrong way turns before it speeds up.
    fn towards(velocity: Vec2, walks: bool, sample: &Sample) -> Self {
        let (way, speed) = velocity.normalize_and_length();
        let (walks, aim) = (walks && speed > SHUFFLE, Some(velocity * 2.0));
        let velocity = match walks {
            true => way * pace_when_facing(speed, facing(sample.heading), way),
            false => velocity.clamp_length_max(2.0 * SHUFFLE),
        };
        Self { velocity, walks, is_in_step: false, aim }
    }

    fn tell(&self, walker: &mut Walker) {
        walker.want(self.velocity, self.walks);
        walker.top_speed = walker.top_speed.max(top_speed(self.velocity.length()));
    }
}

impl<'a> Parties<'a> {
    /// None where each walks alone, so that such a shot pays nothing for them.
    pub fn new(shot: &'a Shot, ground: &Arc<Ground>) -> Option<Self> {
        let own = Some(&shot.parties).filter(|own| !own.is_empty())?;
        let mut troops = Vec::from_iter(&own.troops);
        troops.sort_by_cached_key(|troop| {
            let above = |&agent: &usize| own.leader_of(agent).filter(|&leader| leader != agent);
            std::iter::successors(Some(troop.leader as usize), above).take(own.troops.len()).count()
        });
        let marches = Vec::from_iter(troops.into_iter().map(|troop| March::new(shot, troop)));
        let reach = marches.iter().map(March::reach).fold(social::REACH, f32::max);
        Some(Self {
            shot,
            room: Room::new(shot, ground.clone(), reach),
            bonds: vec![Bond::default(); own.groups.len()],
            marches,
            wishes: vec![None; shot.agents.len()],
        })
    }

    /// The same, reading another shot.
    pub fn on<'b>(self, shot: &'b Shot) -> Parties<'b> {
        Parties { shot, room: self.room.on(shot), ..self }
    }

    /// Changes what each member wants, at a time in seconds.
    pub fn keep_together(&mut self, everybody: Everybody, time: f64, walkers: &mut [Walker]) {
        self.room.move_to(time);
        self.wishes.fill(None);
        let (room, before) = (&self.room, &*walkers);
        let groups = (&self.shot.parties.groups, &mut self.bonds).into_par_iter().with_min_len(64);
        let wishes = groups.flat_map_iter(|(members, bond)| {
            let members = members.start as usize..members.end as usize;
            let wishes = bond.wishes(members.clone(), (everybody, before), room);
            members.zip(wishes).filter_map(|(agent, wish)| Some((agent, wish?)))
        });
        let wishes: Vec<_> = wishes.collect();
        let mut grant = |wishes: Vec<(usize, Wish)>, walkers: &mut [Walker]| {
            for (agent, wish) in wishes {
                wish.tell(&mut walkers[agent]);
                self.wishes[agent] = Some(wish);
            }
        };
        grant(wishes, walkers);
        for march in &mut self.marches {
            let wishes = march.wishes((everybody, &*walkers), room);
            grant(wishes, walkers);
        }
    }

    /// Each group notes how crowded it is, once steering has found its neighbours.
    pub fn look_around(&mut self, steering: &Steering, walkers: &[Walker]) {
        let groups = (&self.shot.parties.groups, &mut self.bonds).into_par_iter().with_min_len(64);
        groups.for_each(|(members, bond)| {
            bond.look_around(members.start as usize..members.end as usize, steering, walkers);
        });
    }

    /// Its part of [`crate::Simulation::state`].
    pub fn state(&self) -> impl Iterator<Item = &[u8]> {
        [cast_slice::<_, u8>(&self.bonds)]
            .into_iter()
            .chain(self.marches.iter().flat_map(March::state))
    }

    /// The same, to be overwritten.
    pub fn state_mut(&mut self) -> Vec<&mut [u8]> {
        let marches = self.marches.iter_mut().flat_map(March::state_mut);
        [cast_slice_mut::<_, u8>(&mut self.bonds)].into_iter().chain(marches).collect()
    }
}
