//! Whom an edit is for.

use glam::{DVec2, Vec3Swizzles};
use polloi_job::{Job, Place, Result, one_of};
use polloi_motion::{Root, State};
use polloi_shot::settings::{Span, Who};
use polloi_shot::{Purpose, Random, Shot};
use rayon::prelude::*;

use crate::{Actor, BLOCK, Crowd, range};

/// The most names that a warning lists.
const LISTED: usize = 200;
/// How many moments of a block of agents are in memory while they are chosen from.
pub(super) const WINDOW: usize = 256;

/// Names for a message.
pub(super) fn listed(names: &[String]) -> String {
    let more = names.len().saturating_sub(LISTED);
    let shown = names[..names.len() - more].join("`, `");
    format!("`{shown}`{}", if more > 0 { format!(" and {more} more") } else { String::new() })
}

impl Crowd {
    /// The agents whom an edit is for, in order. It warns of those who are named and are not there.
    pub fn choose(&self, who: &Who, job: &mut Job) -> Result<Vec<usize>> {
        let shot = self.shot();
        who.check()?;
        let mut gone = Vec::new();
        let mut agents = Vec::from_iter(0..shot.agents.len());
        if who.source.has("agents") {
            agents =
                who.agents.iter().flat_map(|own| named(shot, own.0.trim(), &mut gone)).collect();
            agents.sort_unstable();
            agents.dedup();
        }
        if !gone.is_empty() {
            let message =
                format!("the edit leaves out those who are not in the crowd: {}", listed(&gone));
            let help = "take them out of the layer, or name them as they are now called";
            job.warn(&who.source.of("agents").error(message).help(help));
        }
        if let Some(name) = who.placement {
            match placed(shot, name, agents) {
                Ok(placed) => agents = placed,
                Err(gone) => {
                    job.warn(&gone.at(who.source.of("placement")));
                    return Ok(Vec::new());
                }
            }
        }
        if !self.meets_shot(who.when, 0.0, who.source.of("when"), job) {
            return Ok(Vec::new());
        }
        if who.share < 1.0 {
            agents.retain(|&it| self.draws(it, who.seed, "share").between(0.0, 1.0) < who.share);
        }
        if who.state.is_some() || !who.region.is_empty() {
            let passing = |agents: &[usize]| self.passing(agents, who);
            let blocks: Vec<_> = job.run(|| agents.par_chunks(BLOCK).map(passing).collect());
            agents = blocks.into_iter().collect::<Result<Vec<_>>>()?.concat();
        }
        if agents.is_empty() && gone.is_empty() {
            let actions = shot.characters.iter().flat_map(|own| &own.actions).map(|it| &it.action);
            let mut states = vec!["idle", "walk", "run", "ragdoll"];
            states.extend(shot.behaviour.states.iter().chain(actions).map(String::as_str));
            states.dedup();
            let is_unknown = |own: &&str| !states.iter().any(|it| it.eq_ignore_ascii_case(own));
            let help = who.state.filter(is_unknown).map(|own| one_of(own, &states));
            let help = help.unwrap_or("an agent must pass every test that is given".into());
            job.warn(&who.source.place.error("this edit is for nobody").help(help));
        }
        Ok(agents)
    }

    /// Whether any of an edit's frames, or of the `margin` on each side, is in the shot. If none is,
    /// it warns: a layer may outlive the range that it was written for.
    pub(super) fn meets_shot(
        &self,
        frames: Option<Span>,
        margin: f64,
        place: &Place,
        job: &mut Job,
    ) -> bool {
        let (start, end) = self.shot().timing.frames().into_inner();
        let is_outside = |&Span(first, last): &Span| {
            (last + margin).round() < start.into() || (first - margin).round() > end.into()
        };
        let Some(Span(first, last)) = frames.filter(is_outside) else { return true };
        let frames = match first == last {
            true => format!("frame {first} is"),
            false => format!("frames {first} to {last} are"),
        };
        let error = place.error(format!("{frames} not in the shot, so this edit changes nothing"));
        job.warn(&error.help(format!("give frames from {start} to {end}, as the cache has them")));
        false
    }

    /// An agent's random numbers for one thing that layers draw. They go by its identity alone, and
    /// so outlast a new seed.
    pub(super) fn draws(&self, agent: usize, seed: u64, thing: &str) -> Random {
        let placement = self.shot().placement_of(agent);
        let key = Random::key(Random::key(seed, thing), &placement.name);
        Random::new(key, agent - placement.first, Purpose::Edit)
    }

    /// Those who are in the state and the region at once.
    fn passing(&self, agents: &[usize], who: &Who) -> Result<Vec<usize>> {
        let timing = self.shot().timing;
        let Span(first, last) = who.when.unwrap_or(Span(f64::MIN, f64::MAX));
        let [first, last] =
            [first, last].map(|at| (at.round() as i32).clamp(timing.first, timing.last));
        let frames = (first..last).step_by(((timing.fps * timing.step) as usize).max(1));
        let (mut waiting, mut passed) = (agents.to_vec(), Vec::new());
        for frames in Vec::from_iter(frames.chain([last])).chunks(WINDOW) {
            let found = self.passing_on(&waiting, frames, who)?;
            waiting.retain(|agent| found.binary_search(agent).is_err());
            passed.extend(found);
        }
        passed.sort_unstable();
        Ok(passed)
    }

    fn passing_on(&self, agents: &[usize], frames: &[i32], who: &Who) -> Result<Vec<usize>> {
        let (first, last, origin) = (frames[0], frames[frames.len() - 1], self.shot().origin.xz());
        let frames = frames.iter().copied().map(f64::from);
        let actors = self.actors(agents, first..=last)?;
        let conduct = who.state.map(|_| self.conduct(agents, first..=last, &[])).transpose()?;
        let passes = |place: usize, actor: &Actor, frame: f64| {
            let root @ Root { state, position, action, .. } = actor.root(frame);
            let is_in = |wanted: &str| {
                let action = action.and_then(|own| actor.character().actions.get(own.clip));
                let doing = actor.limp(frame).map(|_| "ragdoll");
                let doing = doing.or(action.map(|own| &own.action[..])).unwrap_or(state.name());
                let shown =
                    conduct.as_ref().map(|own| own.state(place, frame, &actors[place], &root));
                shown.into_iter().chain([doing]).any(|own| own.eq_ignore_ascii_case(wanted))
            };
            state != State::Absent
                && (who.region.is_empty() || is_within(who.region, position.xz() + origin))
                && who.state.is_none_or(is_in)
        };
        let passing = actors.iter().enumerate();
        let passing = passing.filter(|&(at, it)| frames.clone().any(|frame| passes(at, it, frame)));
        Ok(passing.map(|(_, actor)| actor.number).collect())
    }
}

/// The agents whom one name means. What it names that is not there is added to `gone`.
pub(super) fn named(shot: &Shot, name: &str, gone: &mut Vec<String>) -> Vec<usize> {
    let count = shot.agents.len();
    if let Ok(numbers) = range::<usize>(name) {
        let (first, last) = (count.max(*numbers.start()), *numbers.end());
        gone.extend((first == last).then(|| last.to_string()));
        gone.extend((first < last).then(|| format!("{first}-{last}")));
        return (*numbers.start()..count.min(last.saturating_add(1))).collect();
    }
    let is_placement = shot.placements.iter().any(|own| own.name == name);
    let one = shot.agent_named(name).ok().filter(|_| !is_placement).map(|agent| vec![agent]);
    let found = one.or_else(|| placed(shot, name, (0..count).collect()).ok());
    gone.extend(found.is_none().then(|| name.into()));
    found.unwrap_or_default()
}

/// [`Shot::placed`], where a name may also be that of an edit that added agents.
fn placed(shot: &Shot, name: &str, mut agents: Vec<usize>) -> Result<Vec<usize>> {
    let prefix = format!("{name}.");
    let added = Vec::from_iter(shot.placements.iter().map(|own| own.name.starts_with(&prefix)));
    if !added.contains(&true) || shot.placements.iter().any(|own| own.name == name) {
        return shot.placed(name, agents);
    }
    agents.retain(|&agent| added[shot.agents[agent].placement as usize]);
    Ok(agents)
}

fn is_within(outline: &[DVec2], point: DVec2) -> bool {
    let crosses = |(a, b): &(&DVec2, &DVec2)| {
        (a.y > point.y) != (b.y > point.y)
            && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)
    };
    outline.iter().zip(outline.iter().cycle().skip(1)).filter(crosses).count() % 2 == 1
}
