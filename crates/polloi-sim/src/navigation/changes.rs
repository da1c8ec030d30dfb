//! Keeps navigation fit for a shot that a program changes between steps.

use std::sync::Arc;

use glam::{IVec3, Vec3Swizzles};
use polloi_nav::Ground;
use polloi_shot::Shot;

use super::{Navigation, may_need_routes};
use crate::simulation::metres;

/// So many agents may be added before flow fields are looked at again.
const FEW: usize = 40;

/// What navigation was made for, and what has changed since.
#[derive(Clone, Copy)]
pub(super) struct Fit {
    agents: usize,
    had_travellers: bool,
    may_have_travellers: bool,
    is_outdated: bool,
}

impl Fit {
    pub fn new(shot: &Shot) -> Self {
        Self {
            agents: shot.agents.len(),
            had_travellers: may_need_routes(shot),
            may_have_travellers: false,
            is_outdated: false,
        }
    }
}

impl Navigation {
    /// Has the map made again before the next step.
    pub fn outdate(&mut self) {
        self.fit.is_outdated = true;
    }

    /// Notes that an agent is now at a point, or goes to it.
    #[inline]
    pub fn reach(&mut self, point: IVec3) {
        self.fit.may_have_travellers = true;
        let is_beyond = |routes: &super::Routes| routes.is_unmapped(metres(point).xz());
        self.fit.is_outdated |= self.routes.as_ref().is_some_and(is_beyond);
    }

    /// Notes an agent's radius.
    pub fn admit(&mut self, shot: &Shot, agent: usize) {
        self.fit.is_outdated |= self.routes.as_ref().is_some_and(|own| !own.fits(shot, agent));
    }

    /// Takes an agent off its drawn route, for a new goal. Only a spot can have a flow field.
    #[inline]
    pub fn redirect(&mut self, agent: usize, is_to_a_spot: bool) {
        self.fit.may_have_travellers = true;
        self.routes.iter_mut().for_each(|routes| routes.leave_curve(agent));
        self.flows.iter_mut().filter(|_| !is_to_a_spot).for_each(|flows| flows.exclude(agent));
    }

    /// Has an agent find its way afresh.
    pub fn forget(&mut self, agent: usize) {
        self.routes.iter_mut().for_each(|routes| routes.forget(agent));
    }

    /// Catches up with all that was noted, and with the agents that the shot has gained.
    pub fn refit(&mut self, shot: &Shot, ground: &Arc<Ground>) {
        let (fit, count) = (self.fit, shot.agents.len());
        self.fit.may_have_travellers = false;
        if !self.is_idle() && self.leads.len() < count {
            self.routes.iter_mut().for_each(|routes| routes.grow(shot));
            self.flows.iter_mut().for_each(|flows| flows.grow(count));
            self.leads.resize(count, None);
        }
        let has_first_travellers =
            fit.may_have_travellers && !fit.had_travellers && may_need_routes(shot);
        // Those who join share no flow field until this, so it is done whenever the crowd doubles.
        let has_grown = count >= FEW.max(2 * fit.agents) || (fit.agents == 0 && count > 0);
        if fit.is_outdated || has_first_travellers || has_grown {
            let earlier = std::mem::replace(self, Self::new(shot, ground));
            if let Some((routes, earlier)) = self.routes.as_mut().zip(earlier.routes) {
                routes.take_over(earlier);
            }
        }
    }
}
