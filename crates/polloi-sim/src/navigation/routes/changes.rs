//! What changes about routes between steps.

use glam::Vec2;
use polloi_shot::Shot;

use super::follower::{Follower, leg};
use super::{NOTHING, Routes, tempers};

impl Routes {
    /// Takes in the agents that the shot has gained.
    pub fn grow(&mut self, shot: &Shot) {
        let follower = |agent: usize| Follower {
            leg: if shot.preferences(agent).navigate { leg::NONE } else { leg::UNGUIDED },
            drawn: if shot.route_of(agent).is_empty() { -1.0 } else { f32::INFINITY },
            ..Follower::default()
        };
        self.followers.extend((self.followers.len()..shot.agents.len()).map(follower));
        self.missed.resize(shot.agents.len(), NOTHING);
        self.tempers.resize_with(tempers(shot), Default::default);
        self.atlas.curves.resize(shot.placements.len(), Vec::new());
    }

    /// Keeps of the routes on an earlier map what does not depend on it.
    pub fn take_over(&mut self, earlier: Self) {
        let followers = self.followers.iter_mut().zip(earlier.followers);
        followers.for_each(|(own, earlier)| own.drawn = earlier.drawn);
        self.missed.iter_mut().zip(earlier.missed).for_each(|(own, earlier)| *own = earlier);
    }

    /// Whether a point is on an endless ground, and beyond the part of it that is mapped.
    #[inline]
    pub fn is_unmapped(&self, at: Vec2) -> bool {
        self.atlas.map.is_unmapped(at)
    }

    /// Whether the map was made for an agent of this one's type and radius.
    pub fn fits(&self, shot: &Shot, agent: usize) -> bool {
        self.atlas.fits(shot, agent)
    }

    /// Has an agent find its way afresh.
    pub fn forget(&mut self, agent: usize) {
        if let Some(own) = self.followers.get_mut(agent).filter(|own| own.leg != leg::UNGUIDED) {
            *own = Follower { drawn: own.drawn, leg: leg::NONE, ..Follower::default() };
        }
    }

    /// Takes an agent off its drawn route for good.
    #[inline]
    pub fn leave_curve(&mut self, agent: usize) {
        if let Some(own) = self.followers.get_mut(agent).filter(|own| own.drawn >= 0.0) {
            own.drawn = -1.0;
            self.forget(agent);
        }
    }
}
