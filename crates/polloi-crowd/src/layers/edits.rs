//! The edits that hide agents, or change where they are or how large.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use glam::DVec3;
use polloi_job::{Job, Place, Result};
use polloi_motion::{Carry, SIZES, State};
use polloi_nav::Ground;
use polloi_shot::settings::{
    HideSettings, MoveSettings, ScaleSettings, SettleSettings, TurnSettings,
};
use polloi_shot::{Retouch, WORLD_RADIUS};
use rayon::prelude::*;

use super::Context;
use super::choosing::{WINDOW, listed};
use super::footage::metres;
use super::plan::Change;
use crate::{BLOCK, Crowd};

/// How many times in a shot moved agents are looked at for ground under them.
const MOMENTS: usize = 12;

/// Refuses a point or a move that would take places past what a sample holds.
pub(super) fn within_reach(point: DVec3, place: &Place) -> Result<()> {
    if point.abs().max_element() <= WORLD_RADIUS {
        return Ok(());
    }
    Err(place.error("this is over 50 km from the shot").help("check the layer's units"))
}

impl Crowd {
    pub(super) fn hide_chosen(&mut self, own: &HideSettings, job: &mut Job) -> Result<()> {
        if !self.meets_shot(own.frames, 0.0, own.source.of("frames"), job) {
            return Ok(());
        }
        for agent in self.choose(&own.who(), job)? {
            self.hide(agent, own.frames.map(|own| own.0..=own.1));
        }
        Ok(())
    }

    /// Hides an agent on some frames, or on all.
    pub fn hide(&mut self, agent: usize, frames: Option<RangeInclusive<f64>>) {
        let timing = self.shot().timing;
        let frames = frames.map(|own| [own.start() - 0.5, own.end() + 0.5]);
        let seconds = frames.map_or([f64::MIN, f64::MAX], |own| own.map(|at| timing.seconds(at)));
        self.replan(agent, |plan| plan.hidden.push(seconds));
    }

    pub(super) fn displace(&mut self, own: &MoveSettings, job: &mut Job) -> Result<()> {
        let agents = self.choose(&own.who(), job)?;
        self.carry(&agents, Carry::new(DVec3::ZERO, own.by, 0.0));
        self.check_footing(&agents, own.source.of("by"), job)
    }

    pub(super) fn turn(&mut self, own: &TurnSettings, job: &mut Job) -> Result<()> {
        let agents = self.choose(&own.who(), job)?;
        let about = match own.about {
            Some(about) => about - self.shot().origin,
            None => self.middle_of_starts(&agents)?,
        };
        within_reach(about, own.source.of("about"))?;
        self.carry(&agents, Carry::new(about, about, own.degrees));
        self.check_footing(&agents, &own.source.place, job)
    }

    /// Puts agents elsewhere with their whole paths, in the same stride.
    pub fn carry(&mut self, agents: &[usize], carry: Carry) {
        for &agent in agents {
            if self.shot().placement_of(agent).seats {
                let seat = &mut self.shot_mut().agents[agent].position;
                *seat = carry.place(*seat);
            }
            self.change(agent, Change::Carry(carry));
        }
    }

    pub(super) fn scale(&mut self, own: &ScaleSettings, job: &mut Job) -> Result<()> {
        for agent in self.choose(&own.who(), job)? {
            let factor = self.draws(agent, own.seed, "scale").between(own.by.0, own.by.1) as f32;
            let (shot, old) = (self.shot().agents.len(), self.shot().size(agent));
            let (new, edited) = ((old * factor).clamp(SIZES[0], SIZES[1]), self.shot_mut());
            edited.retouches.resize(shot, Retouch::default());
            edited.retouches[agent].size = Some(new);
            edited.agents[agent].radius *= new / old;
            self.change(agent, Change::Resize(new / old));
        }
        Ok(())
    }

    pub(super) fn settle(&mut self, own: &SettleSettings, context: &mut Context) -> Result<()> {
        let (agents, shot) = (self.choose(&own.who(), context.job)?, self.shot());
        let (read, limits) = (context.read_ground, shot.navigation.limits);
        let mut surfaces =
            read(context.path, &own.ground, context.space, shot.origin, context.job)?;
        if agents.is_empty() {
            return Ok(());
        }
        let ground = Arc::new(Ground::new(&surfaces, limits));
        self.ground = if agents.len() == shot.agents.len() {
            ground.clone()
        } else {
            surfaces.splice(0..0, shot.ground.iter().cloned());
            Arc::new(Ground::new(&surfaces, limits))
        };
        self.shot_mut().ground = surfaces;
        agents.iter().for_each(|&agent| self.replan(agent, |plan| plan.ground = ground.clone()));
        self.carry(&agents, Carry::new(DVec3::ZERO, DVec3::ZERO, 0.0));
        self.check_footing(&agents, own.source.of("ground"), context.job)
    }

    pub(super) fn middle_of_starts(&self, agents: &[usize]) -> Result<DVec3> {
        let (mut starts, steps) = (Vec::new(), self.shot().timing.steps());
        for agents in agents.chunks(BLOCK) {
            let (mut found, mut window) = (vec![None; agents.len()], 0..1);
            while found.contains(&None) && !window.is_empty() {
                for (start, track) in found.iter_mut().zip(self.tracks(agents, window.clone())?) {
                    let first = track.samples.iter().find(|own| own.state() != State::Absent);
                    *start = start.or(first.map(|own| metres(own.root)));
                }
                window = window.end..steps.min(window.end + WINDOW);
            }
            starts.extend(found.into_iter().flatten());
        }
        Ok(starts.iter().sum::<DVec3>() / starts.len().max(1) as f64)
    }

    /// Warns of walkers who have no ground under them, and refuses any who are out of the world.
    pub(crate) fn check_footing(
        &self,
        agents: &[usize],
        place: &Place,
        job: &mut Job,
    ) -> Result<()> {
        let shot = self.shot();
        let faults = |agents: &[usize]| {
            let is_endless = agents.iter().all(|&agent| self.ground_of(agent).is_endless());
            let mut faults = BTreeMap::new();
            for moment in 0..if is_endless { 1 } else { MOMENTS } {
                let step = moment * (shot.timing.steps() - 2) / (MOMENTS - 1);
                for (&agent, track) in agents.iter().zip(self.tracks(agents, step..step + 1)?) {
                    let (sample, root) = (track.samples[0], metres(track.samples[0].root));
                    let is_far = root.abs().max_element() > WORLD_RADIUS;
                    let walks =
                        !shot.placement_of(agent).seats && shot.flocking_of(agent).is_none();
                    let floats = walks && self.ground_of(agent).nearest(root.as_vec3()).is_none();
                    if (is_far || floats)
                        && sample.state() != State::Absent
                        && !self.is_hidden(agent)
                    {
                        faults.insert(agent, is_far);
                    }
                }
            }
            Ok(Vec::from_iter(faults))
        };
        let blocks: Vec<_> = job.run(|| agents.par_chunks(BLOCK).map(faults).collect());
        let faults = blocks.into_iter().collect::<Result<Vec<_>>>()?.concat();
        if let Some(&(agent, _)) = faults.iter().find(|own| own.1) {
            let message = format!("this puts `{}` over 50 km from the shot", shot.identity(agent));
            return Err(place.error(message).help("check the layer's units"));
        }
        if !faults.is_empty() {
            let names = Vec::from_iter(faults.iter().map(|own| shot.identity(own.0)));
            let message = format!("some now walk where there is no ground: {}", listed(&names));
            job.warn(
                &place.error(message).help("move them less, or give them ground with `[[settle]]`"),
            );
        }
        Ok(())
    }
}
