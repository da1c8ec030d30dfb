//! Deals the crowd's looks out again so that look-alikes are apart on screen, and out of step.
//!
//! McDonnell and others found that twins in looks are spotted sooner than twins in motion, and that
//! distance and being out of step hide them ("Clone Attack!", 2008). docs/variety.md has the measure.

mod company;
mod likeness;

use std::collections::BTreeMap;
use std::f32::consts::TAU;

use glam::Vec2;
use polloi_job::{Job, Result};
use polloi_shot::{Part, Purpose, Shot};

use crate::Crowd;
use company::Company;
use likeness::ALIKE;
pub use likeness::Appearances;

/// The most passes over those who are beside a look-alike, and the looks that each tries in a pass.
const PASSES: usize = 24;
const TRIES: usize = 24;
/// The most companions that a pass compares, so that a huge crowd takes seconds too.
const EFFORT: usize = 1 << 24;
/// Companions matter more to put out of step the less they differ, from this down.
const SIMILAR: f32 = 2.0 * ALIKE;
/// How much it matters for the rest, since twins in motion show whatever they wear.
const UNLIKE: f32 = 0.1;
/// Gaits whose numbers are this near have nearly one tempo.
const NEAR_GAIT: u8 = 32;

/// A part for every agent, and how well they hide twins.
pub struct Cast {
    /// For each agent of the cache. Those whom layers add are in no shot that could be cast.
    pub parts: Vec<Part>,
    /// The look-alike pairs close together on screen, summed over the moments, in the cache.
    pub before: u64,
    /// The same with these parts.
    pub after: u64,
    /// How many moments of the shot were looked at.
    pub moments: usize,
}

/// Who has whose look.
struct Deal<'a> {
    company: &'a Company,
    appearances: Appearances,
    /// For each agent, the one whose look it has.
    looks: Vec<usize>,
    /// For each agent, itself, or the original that it is dressed as.
    models: &'a [usize],
}

/// Casts a crowd for all its cameras.
pub fn cast(crowd: &Crowd, job: &mut Job) -> Result<Cast> {
    let (shot, company) = (crowd.shot(), Company::new(crowd, job)?);
    let agents = || 0..shot.agents.len();
    let (own, simulated) = (Vec::from_iter(agents().map(|it| shot.part(it))), crowd.cache().shot());
    let model = |agent: usize| crowd.original(agent).filter(|&it| own[it] == own[agent]);
    let models = &Vec::from_iter(agents().map(|agent| model(agent).unwrap_or(agent)));
    let deal =
        |appearances| Deal { company: &company, appearances, looks: agents().collect(), models };
    let before = deal(job.run(|| Appearances::new(shot, |agent| shot.look(agent)))).pairs();
    let mut deal =
        deal(job.run(|| Appearances::new(shot, |agent| shot.look_in(agent, &own[agent]))));
    // What a layer dresses or adds will look the same under any cast, so it is not dealt out.
    let undressed = undressed(crowd, &own);
    let free = (0..simulated.agents.len()).filter(|agent| !undressed.contains_key(agent));
    let groups = groups(shot, &company, free);
    let tries = (EFFORT / company.size().max(1)).clamp(4, TRIES);
    for pass in 0..PASSES {
        job.progress("casting", pass, PASSES)?;
        groups.iter().for_each(|group| deal.improve(shot, group, pass, tries));
    }
    job.progress("casting", PASSES, PASSES)?;
    let part = |agent: usize| Part {
        gait: own[agent].gait,
        phase: own[agent].phase,
        ..undressed.get(&agent).unwrap_or(&own[deal.looks[agent]]).clone()
    };
    let mut parts: Vec<Part> = agents().map(part).collect();
    deal.break_step(&mut parts);
    parts.truncate(simulated.agents.len());
    Ok(Cast { parts, before, after: deal.pairs(), moments: company.moments })
}

/// The simulated part of each whom a layer dresses. A cast keeps that, so that muting the layer
/// still takes its looks away.
fn undressed(crowd: &Crowd, parts: &[Part]) -> BTreeMap<usize, Part> {
    let (Some(shot), simulated) = (&crowd.shot, crowd.cache().shot()) else {
        return BTreeMap::new();
    };
    // Parts in a wardrobe that was published since cannot be compared with those in the old one.
    let characters = shot.characters.iter().zip(&simulated.characters);
    let is_kept = Vec::from_iter(characters.map(|(new, old)| new.wardrobe == old.wardrobe));
    let agents = (0..simulated.agents.len()).filter(|&it| is_kept[simulated.character_of(it)]);
    agents.map(|it| (it, simulated.part(it))).filter(|(it, own)| *own != parts[*it]).collect()
}

/// Those who may swap looks: of one character and one placement colour. Those who are never beside
/// anybody stay out, or the common looks would all be dealt to them.
fn groups(shot: &Shot, company: &Company, free: impl Iterator<Item = usize>) -> Vec<Vec<usize>> {
    let mut groups: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for agent in free.filter(|&agent| !company.of[agent].is_empty()) {
        let color = shot.placement_of(agent).color.map(|own| own.to_array().map(f32::to_bits));
        groups.entry((shot.character_of(agent), color)).or_default().push(agent);
    }
    groups.into_values().collect()
}

impl Deal<'_> {
    fn look(&self, agent: usize) -> usize {
        self.looks[self.models[agent]]
    }

    fn difference(&self, agent: usize, other: u32) -> f32 {
        self.appearances.difference(self.look(agent), self.look(other as usize), SIMILAR)
    }

    /// The measure.
    fn pairs(&self) -> u64 {
        let of = |agent: usize| {
            let alike = self.company.of[agent]
                .iter()
                .filter(|own| self.difference(agent, own.agent) < ALIKE);
            alike.map(|own| u64::from(own.moments)).sum::<u64>()
        };
        (0..self.looks.len()).map(of).sum::<u64>() / 2
    }

    /// How badly an agent's look suits its company. It stops counting at `limit`.
    fn cost(&self, agent: usize, limit: f32) -> f32 {
        let mut cost = 0.0;
        for other in &self.company.of[agent] {
            let difference = self.appearances.difference(
                self.looks[agent],
                self.look(other.agent as usize),
                ALIKE,
            );
            if difference < ALIKE {
                // Where look-alikes cannot be avoided, the less alike the better.
                cost += f32::from(other.moments) * (1.5 - 0.5 * difference / ALIKE);
                if cost >= limit {
                    break;
                }
            }
        }
        cost
    }

    /// Swaps looks within a group wherever that costs less.
    fn improve(&mut self, shot: &Shot, group: &[usize], pass: usize, tries: usize) {
        for &agent in group {
            let mut cost = self.cost(agent, f32::MAX);
            let salt = shot.random(agent, Purpose::Looks).bits();
            let mut random = polloi_shot::Random::new(salt, pass, Purpose::Looks);
            for _ in 0..tries {
                if cost == 0.0 {
                    break;
                }
                let other = group[(random.bits() % group.len() as u64) as usize];
                self.looks.swap(agent, other);
                let own = self.cost(agent, cost);
                let theirs = if own < cost { self.cost(other, f32::MAX) } else { f32::MAX };
                self.looks.swap(agent, other);
                if own < cost && own + theirs < cost + self.cost(other, theirs) {
                    self.looks.swap(agent, other);
                    cost = own;
                }
            }
        }
    }

    /// Starts each agent where it is most out of step with its company, and gives another
    /// gait to one who still has a look-alike beside it.
    fn break_step(&self, parts: &mut [Part]) {
        // Each agent's change of phase, as a point on the unit circle.
        let mut shifts = vec![Vec2::X; parts.len()];
        for agent in (0..3).flat_map(|_| 0..parts.len()) {
            let pulls = self.company.of[agent].iter().map(|other| {
                let likeness = UNLIKE + (SIMILAR - self.difference(agent, other.agent)).max(0.0);
                shifts[other.agent as usize].rotate(other.lead) * likeness
            });
            shifts[agent] = (-pulls.sum::<Vec2>()).normalize_or(shifts[agent]);
        }
        for (agent, shift) in shifts.into_iter().enumerate() {
            let hundredths = (libm::atan2f(shift.y, shift.x) / TAU * 100.0).round() as i32;
            parts[agent].phase =
                parts[agent].phase.map(|own| (i32::from(own) + hundredths).rem_euclid(100) as u8);
            let gait = parts[agent].gait.unwrap_or(0);
            let shares_gait = self.company.of[agent].iter().any(|other| {
                let theirs = parts[other.agent as usize].gait.unwrap_or(0);
                theirs.abs_diff(gait) < NEAR_GAIT && self.difference(agent, other.agent) < ALIKE
            });
            // An odd step changes the clips too, wherever there are two or four to choose from.
            parts[agent].gait = Some(if shares_gait { gait.wrapping_add(127) } else { gait });
        }
    }
}
