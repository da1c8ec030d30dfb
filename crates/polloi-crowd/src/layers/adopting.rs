//! Agents whom layers add.

use std::sync::Arc;

use glam::DVec3;
use polloi_job::{Error, Job, Result};
use polloi_motion::Carry;
use polloi_shot::settings::{DuplicateSettings, MOST_AGENTS};
use polloi_shot::{Agent, AgentType, Goal, Part, Placement, Random, Retouch, Role};

use super::plan::Change;
use super::retiming::Warp;
use crate::Crowd;

impl Crowd {
    pub(super) fn duplicate(&mut self, own: &DuplicateSettings, job: &mut Job) -> Result<()> {
        super::edits::within_reach(own.by, own.source.of("by"))?;
        let mut agents = self.choose(&own.who(), job)?;
        agents.retain(|&agent| !self.is_hidden(agent));
        let timing = (0.0, self.shot().timing.steps());
        let copies = self.adopt(&own.name, &self.clone(), &agents, own.same_looks, timing);
        let copies = copies.map_err(|error| error.at(own.source.of("name")))?;
        self.carry(&copies, Carry::new(DVec3::ZERO, own.by, 0.0));
        self.check_footing(&copies, own.source.of("by"), job)
    }

    /// Adds copies of some agents of this crowd or another, given in order, and gives their numbers.
    /// Those of `north` are the placement `NAME.north`. They have the first `count` of their own
    /// steps, `delay` of this crowd's steps later, and are still to be carried from their own origin.
    /// An error has no place yet.
    pub(super) fn adopt(
        &mut self,
        name: &str,
        other: &Self,
        agents: &[usize],
        same_looks: bool,
        (delay, count): (f64, usize),
    ) -> Result<Vec<usize>> {
        let (theirs, first) = (other.shot(), self.shot().agents.len());
        self.check_room(name, agents.len())?;
        let is_foreign = !Arc::ptr_eq(&self.cache, &other.cache);
        let kind =
            |agent: usize| (theirs.placement_of(agent).agent_type, theirs.character_of(agent));
        let mut kinds = Vec::<((usize, usize), (usize, usize))>::new();
        for own in agents.iter().map(|&agent| kind(agent)) {
            if kinds.iter().all(|known| known.0 != own) {
                kinds.push((own, if is_foreign { self.add_kind(name, other, own) } else { own }));
            }
        }
        let here = |agent: usize| kinds.iter().find(|own| own.0 == kind(agent)).map(|own| own.1);
        let shot = self.shot_mut();
        shot.retouches.resize(first, Retouch::default());
        for together in
            agents.chunk_by(|&a, &b| theirs.agents[a].placement == theirs.agents[b].placement)
        {
            let original = theirs.placement_of(together[0]);
            let name = format!("{name}.{}", original.name);
            let (key, first) = (Random::key(shot.seed, &name), shot.agents.len());
            let agent_type = here(together[0]).unwrap_or_default().0;
            shot.placements.push(Placement { name, agent_type, first, key, ..original.clone() });
            if !shot.navigation.routes.is_empty() {
                shot.navigation.routes.push(Vec::new());
            }
            for &agent in together {
                let placement = shot.placements.len() as u32 - 1;
                shot.agents.push(Agent { placement, goal: Goal::Stay, ..theirs.agents[agent] });
                let (size, style) = (Some(theirs.size(agent)), Some(theirs.style(agent)));
                let retouch = theirs.retouches.get(agent).filter(|_| same_looks).copied();
                shot.retouches.push(Retouch { size, style, ..retouch.unwrap_or_default() });
                if same_looks {
                    shot.cast.resize(shot.agents.len() - 1, Part::default());
                    shot.cast.push(theirs.part(agent));
                }
                let (behaviour, character) =
                    (&mut shot.behaviour, here(agent).unwrap_or_default().1);
                if !behaviour.is_empty() {
                    let plain = Role {
                        brain: None,
                        team: None,
                        character,
                        avoid: true,
                        variables: Vec::new(),
                    };
                    let role =
                        theirs.behaviour.role_of(agent).filter(|_| !is_foreign).unwrap_or(&plain);
                    let known = behaviour.roles.iter().position(|own| own == role);
                    behaviour.casting.push(known.unwrap_or(behaviour.roles.len()) as u32);
                    behaviour.roles.extend(known.is_none().then(|| role.clone()));
                }
            }
        }
        let copies = Vec::from_iter(first..first + agents.len());
        let (counts, speed) =
            ([count, self.shot().timing.steps()], self.shot().timing.step / theirs.timing.step);
        let is_retimed = counts != [theirs.timing.steps(); 2] || delay != 0.0 || speed != 1.0;
        for (&copy, &agent) in copies.iter().zip(agents) {
            *self.plans.slot(copy) = Some(Arc::new(other.plan(agent)));
            if is_retimed {
                self.change(copy, Change::Warp(Warp::steady(speed, delay, counts)));
            }
            if is_foreign {
                let ground = self.ground.clone();
                self.replan(copy, |plan| plan.ground = ground);
            }
        }
        Ok(copies)
    }

    fn check_room(&self, name: &str, count: usize) -> Result<()> {
        let (shot, prefix) = (self.shot(), format!("{name}."));
        let is_taken = |own: &Placement| own.name == name || own.name.starts_with(&prefix);
        if name.trim().is_empty() || shot.placements.iter().any(is_taken) {
            let error = Error::new(format!("`{name}` cannot name the new agents"));
            return Err(error.help("give a name that no placement and no other edit has"));
        }
        if shot.agents.len() + count > MOST_AGENTS {
            let error = Error::new(format!("that would make over {MOST_AGENTS} agents"));
            return Err(error.help("choose fewer"));
        }
        Ok(())
    }

    /// Adds one of another crowd's agent types with one of its characters, and gives their indices.
    fn add_kind(
        &mut self,
        name: &str,
        other: &Self,
        (kind, character): (usize, usize),
    ) -> (usize, usize) {
        let (theirs, count) = (other.shot(), self.libraries.len());
        let known =
            self.shot().characters.iter().position(|own| *own == theirs.characters[character]);
        self.libraries.extend(known.is_none().then(|| other.libraries[character].clone()));
        let (shot, original) = (self.shot_mut(), &theirs.agent_types[kind]);
        shot.characters.extend(known.is_none().then(|| theirs.characters[character].clone()));
        let (name, character) = (format!("{name}.{}", original.name), known.unwrap_or(count));
        let (index, flocking) =
            (shot.agent_types.len(), theirs.flocks.get(kind).cloned().flatten());
        shot.agent_types.push(AgentType { name, character, size: original.size });
        if flocking.is_some() || !shot.flocks.is_empty() {
            shot.flocks.resize(index, None);
            shot.flocks.push(flocking);
        }
        shot.manners.extend(shot.manners.first().cloned());
        (index, character)
    }
}
