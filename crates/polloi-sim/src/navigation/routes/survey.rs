//! What can be asked about routes without changing them.

use std::collections::BTreeMap;

use glam::{Vec3, Vec3Swizzles};
use polloi_job::Error;
use polloi_nav::{Milestone, Query};
use polloi_shot::Shot;

use super::follower::leg;
use super::{NOTHING, POINT, Routes};
use crate::errand::Target;
use crate::simulation::metres;

/// The way that an agent means to go, in metres from the shot's origin.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Itinerary {
    /// From where it is to where its way ends.
    pub points: Vec<Vec3>,
    /// Whether that is where it wants to be, and not only as near as it can get.
    pub reaches: bool,
    /// Whether it is on its drawn route, or on the way to that.
    pub is_drawn: bool,
    /// How far to the side of its route it keeps, to leave room for others.
    pub berth: f32,
}

impl Routes {
    /// None for one who has no route.
    pub fn itinerary(&self, shot: &Shot, agent: usize, at: Vec3) -> Option<Itinerary> {
        let own = &self.followers[agent];
        let curve = &self.atlas.curves.get(shot.agents[agent].placement as usize)?[..];
        let (path, next) = (own.path(&self.milestones), own.bearing.reference as usize + 1);
        let after = |path: &'_ [Milestone], next: usize| path[next.min(path.len() - 1)..].to_vec();
        let ahead = match own.leg {
            leg::ROUTED => after(path, next),
            leg::DRAWN => after(curve, next),
            leg::JOINING => {
                let joined = curve.partition_point(|on| on.remaining >= own.drawn);
                [after(path, next), curve[joined..].to_vec()].concat()
            }
            _ => return None,
        };
        let points = ahead.iter().map(|own| self.atlas.corridors().floor().point(own.place()));
        Some(Itinerary {
            points: std::iter::once(at).chain(points).collect(),
            reaches: own.leg != leg::ROUTED || own.reaches != 0,
            is_drawn: own.leg != leg::ROUTED,
            berth: own.berth.abs(),
        })
    }

    /// The metres that are left of an agent's route, if it has one.
    pub fn remaining(&self, agent: usize, at: Vec3) -> Option<f32> {
        self.followers[agent].lead(at.xz()).map(|lead| lead.remaining)
    }

    /// What a metre at a place costs an agent.
    pub fn price(&self, shot: &Shot, agent: usize, place: polloi_nav::Place) -> f32 {
        let costs = self.atlas.taste(shot, agent).costs;
        costs.map_or(1.0, |costs| costs.at(self.map().floor().point(place)))
    }

    /// How many times the map has changed.
    pub fn map_version(&self) -> usize {
        self.atlas.map.version
    }

    /// The length of the shortest route to a target. None if there is no way to it.
    pub fn distance(&self, radius: f32, from: Vec3, to: &Target) -> Option<f32> {
        let map = self.atlas.corridors();
        let start = self.atlas.place(from)?;
        let (goal, is_on_floor) = self.atlas.goal(to, from)?;
        let route = self.atlas.search(&Query::shortest(start, goal, radius), |_| 1.0);
        let end = map.floor().point(route.points.last()?.place);
        let is_inside = (end - metres(to.at)).xz().length() <= to.radius
            && (end.y - metres(to.at).y).abs() < 1.0;
        (is_inside || (route.reaches && is_on_floor)).then_some(route.length)
    }

    /// One for each spot that some found no way to, and one for each placement's own goals.
    pub fn warnings(&self, shot: &Shot) -> Vec<Error> {
        let mut goals = BTreeMap::new();
        for (agent, &goal) in self.missed.iter().enumerate().filter(|own| *own.1 != NOTHING) {
            let placement = if goal == POINT { shot.agents[agent].placement } else { 0 };
            goals.entry((goal, placement)).or_insert((agent, 0)).1 += 1;
        }
        let warning = |((goal, _), (first, count)): ((u32, u32), (usize, usize))| {
            let who = match count {
                1 => format!("`{}`", shot.identity(first)),
                _ => format!("`{}` and {} more", shot.identity(first), count - 1),
            };
            let goal = match (shot.spots.get(goal as usize), shot.agents[first].goal) {
                (Some(spot), _) => format!("the spot `{}`", spot.name),
                (_, polloi_shot::Goal::Point(at)) => {
                    let at = shot.space.point_out(shot.origin + metres(at).as_dvec3());
                    format!("the goal at [{:.2}, {:.2}, {:.2}]", at.x, at.y, at.z)
                }
                _ => "its goal".into(),
            };
            Error::new(format!("{goal} cannot be reached by {who}, who went as near as they could"))
                .help("open a way wider than twice their `radius`, or check the shot's `step_height`, `max_slope` and `headroom`")
        };
        goals.into_iter().map(warning).collect()
    }
}
