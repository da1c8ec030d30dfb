//! Gives every agent of every placement its start, speed, size and goal.

use std::f64::consts::TAU;

use glam::{DVec3, IVec3, Vec3};
use polloi_job::Result;
use polloi_motion::METRE;

use super::group::Group;
use super::layout::Layout;
use super::perceived::Perceived;
use super::scatter::Occupancy;
use super::stage::Terrain;
use super::starts::put_on_ground;
use super::traffic::{Destination, destination};
use super::{Assets, distinct, look_up, over_the_world, within_reach};
use crate::settings::ShotSettings;
use crate::{
    Agent, Goal, Parties, Placement, Purpose, Random, Shape, Spot, Timing, Traffic, Troop,
};

/// What agents are placed on.
pub(super) struct Set<'a> {
    pub settings: &'a ShotSettings,
    pub timing: Timing,
    pub origin: DVec3,
    pub terrain: Terrain<'a>,
    pub spots: &'a [Spot],
    pub shapes: &'a [Shape],
    pub perceived: &'a Perceived,
    pub kept: &'a super::Kept,
}

impl Set<'_> {
    pub fn place(
        &self,
        layouts: &[Layout],
        (traffic, headed): (&mut Traffic, &mut Vec<u32>),
        assets: &mut dyn Assets,
    ) -> Result<(Vec<Placement>, Vec<Agent>, Parties)> {
        let mut groups = self.groups(layouts)?;
        let radii = groups.iter().flat_map(|group| {
            let own = group.starts.iter().filter_map(|start| start.radius);
            own.chain(group.giants().map(|giant| giant.1)).chain([group.radii().1])
        });
        let largest_radius = radii.fold(0.0, f64::max);
        let (mut fixed, mut taken) =
            (Vec::new(), Occupancy::new(largest_radius, self.terrain.limits().headroom));
        for group in groups.iter_mut().filter(|group| !group.flies()) {
            if group.own.seats {
                let mut starts = group.starts.iter().enumerate();
                starts.try_for_each(|(at, own)| within_reach(own.at, &group.place(at)))?;
                continue;
            }
            put_on_ground((self.terrain, self.settings.headroom as f32), group, assets)?;
            let mut crowded = Vec::new();
            for (index, start) in group.starts.iter().enumerate() {
                let (at, radius) = (start.at.as_vec3(), group.radius(index));
                if taken.is_free(at, 0.7 * radius) {
                    taken.add(at, radius)
                } else {
                    crowded.push(index)
                }
                fixed.push((at, radius));
            }
            if let Some(&first) = crowded.first() {
                let message = format!(
                    "{} of `{}` start on top of somebody else, and will step apart",
                    crowded.len(),
                    group.placement.name
                );
                assets.warn(
                    group
                        .place(first)
                        .error(message)
                        .help("give each a start of its own, two radii from the next"),
                );
            }
        }
        self.keep_starts(&mut groups, &mut fixed);
        self.scatter(&mut groups, &fixed, largest_radius)?;
        self.put_aloft(&mut groups)?;

        let (mut agents, mut parties) = (Vec::new(), Parties::default());
        for (number, group) in groups.iter().enumerate() {
            if group.starts.is_empty() {
                assets.warn(
                    group
                        .own
                        .source
                        .place
                        .error(format!("`{}` has no agents", group.placement.name)),
                );
            }
            for index in 0..group.starts.len() {
                if group.starts[index].heading.or(group.own.heading).is_some() {
                    headed.push(agents.len() as u32);
                }
                agents.push(self.agent(group, [number, index], traffic)?);
            }
            if !group.flies() {
                self.check_goals(group, &agents[group.placement.first..], assets);
            }
            let first = group.placement.first as u32;
            let companies = group.companies.iter();
            parties
                .groups
                .extend(companies.map(|it| first + it.start as u32..first + it.end as u32));
            group.come_together(number, traffic);
            if group.own.hold_ranks && !group.starts.is_empty() {
                let heading = (self.facing(group).unwrap_or(0.0) % TAU) as f32;
                parties.troops.push(Troop {
                    members: first..agents.len() as u32,
                    leader: first,
                    heading,
                });
            }
        }
        Ok((groups.into_iter().map(|group| group.placement).collect(), agents, parties))
    }

    fn groups<'a>(&'a self, layouts: &'a [Layout]) -> Result<Vec<Group<'a>>> {
        let types: Vec<&str> =
            self.settings.agent_type.iter().map(|kind| kind.name.as_str()).collect();
        let (mut groups, mut first) = (Vec::<Group>::new(), 0);
        for (own, layout) in self.settings.placement.iter().zip(layouts) {
            let agent_type = look_up(&own.r#type, &types, "[[agent_type]]", own.source.of("type"))?;
            let (spots, place) = (&self.settings.spot, own.source.of("goal"));
            let goal = own.goal.as_ref().map(|goal| destination(goal, own.choose, spots, place));
            let goal = goal.transpose()?;
            let name = own.name.clone().unwrap_or_else(|| format!("placement{}", groups.len() + 1));
            let (key, color) =
                (self.kept.key(self.settings.seed, &name), own.color.map(|color| color.0));
            let placement = Placement { name, agent_type, seats: own.seats, first, key, color };
            first += layout.count(own);
            let kind = &self.settings.agent_type[agent_type];
            let (starts, overrides, companies) = Default::default();
            let mut group =
                Group { own, kind, placement, goal, layout, starts, overrides, companies };
            group.starts = self.given_starts(&group)?;
            groups.push(group);
        }
        distinct(
            if self.settings.emitter.is_empty() { "placement" } else { "placement or emitter" },
            groups.iter().map(|group| (group.placement.name.as_str(), &group.own.source)),
        )?;
        self.override_starts(&mut groups, first)?;
        groups.iter_mut().for_each(|group| group.companies = group.draw_companies());
        Ok(groups)
    }

    /// Warns once if any of a placement's goals has no ground under it.
    fn check_goals(&self, group: &Group, agents: &[Agent], assets: &mut dyn Assets) {
        let is_off = |at: Vec3| self.terrain.nearest(at).is_none();
        let floats = |spot: &Spot| spot.at.0.iter().any(|key| is_off(key.1.as_vec3()));
        let spots = match &group.goal {
            Some(Destination::Tagged(choice)) => choice.spots.clone(),
            _ => Vec::from_iter(group.spot().map(|spot| spot as u32)),
        };
        let spot = spots.into_iter().find(|&spot| floats(&self.spots[spot as usize]));
        let mut lost = agents.iter().enumerate().filter(|(_, agent)| match agent.goal {
            Goal::Stay => false,
            Goal::Point(at) => is_off(at.as_vec3() / METRE),
            Goal::Spot(own) => spot == Some(own),
        });
        let Some((first, agent)) = lost.next() else { return };
        let (place, goal) = match (agent.goal, spot) {
            (Goal::Spot(_), Some(spot)) => {
                let name = &self.spots[spot as usize].name;
                (group.own.source.of("goal").clone(), format!("the spot `{name}`"))
            }
            _ => (group.place(first), "a goal".into()),
        };
        let message = format!(
            "{} of `{}` head for {goal}, which has no ground under it",
            lost.count() + 1,
            group.placement.name
        );
        assets.warn(place.error(message).help("move it, or widen the ground"));
    }

    /// The spot that an agent sets out for. One who chooses it by a tag is noted in `traffic`.
    fn spot(
        &self,
        group: &Group,
        index: usize,
        goal: &Destination,
        traffic: &mut Traffic,
    ) -> usize {
        let choice = match goal {
            Destination::Spot(spot) => return *spot,
            Destination::Tagged(choice) => choice,
        };
        let known = traffic.choices.iter().position(|own| own == choice).unwrap_or_else(|| {
            traffic.choices.push(choice.clone());
            traffic.choices.len() - 1
        });
        let agent = (group.placement.first + index) as u32;
        traffic.choosers.extend((!group.own.seats).then_some([agent, known as u32]));
        let index = if group.own.hold_ranks { 0 } else { group.company_of(index).start };
        let random = Random::new(group.placement.key, index, Purpose::Choice);
        let distance = |spot: u32| {
            self.spots[spot as usize].at.at(-self.settings.preroll).distance(group.starts[index].at)
        };
        choice.pick(random, |_| true, distance).expect("a tag has spots") as usize
    }

    fn agent(
        &self,
        group: &Group,
        [number, index]: [usize; 2],
        traffic: &mut Traffic,
    ) -> Result<Agent> {
        let start = group.starts[index];
        let whole = |point: DVec3| -> IVec3 { (point * f64::from(METRE)).round().as_ivec3() };
        let offset = group.own.goal_offset.map(|offset| start.at + offset);
        let end = group.own.route.last().filter(|_| group.goal.is_none());
        let overridden = group.overridden(index).goal;
        let wanted = match &overridden {
            Some(goal) => (None, goal),
            None => (start.goal.or(offset).or(end.map(|&end| end - self.origin)), &group.goal),
        };
        let (goal, target) = match wanted {
            (Some(point), _) => {
                let point = over_the_world(point, &group.place(index))?;
                let point = self
                    .terrain
                    .nearest(point.as_vec3())
                    .filter(|_| !group.flies())
                    .map_or(point, |height| point.with_y(height.into()));
                (Goal::Point(whole(point)), point)
            }
            (None, Some(goal)) => {
                let spot = self.spot(group, index, goal, traffic);
                (Goal::Spot(spot as u32), self.spots[spot].at.at(-self.settings.preroll))
            }
            (None, None) => (Goal::Stay, start.at),
        };
        let to_goal = (whole(target) - whole(start.at)).as_dvec3();
        let heading = start
            .heading
            .or(group.own.heading)
            .unwrap_or_else(|| libm::atan2(to_goal.x, to_goal.z));
        Ok(Agent {
            placement: number as u32,
            position: whole(start.at),
            heading: (heading % TAU) as f32,
            speed: group.speed(index),
            radius: group.radius(index),
            goal: if group.own.seats { Goal::Stay } else { goal },
        })
    }
}
