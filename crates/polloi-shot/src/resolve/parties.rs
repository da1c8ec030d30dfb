//! Who is in which social group, their starts side by side, and the leader of each formation.

use std::collections::BTreeMap;
use std::f64::consts::TAU;
use std::ops::Range;

use glam::{DQuat, DVec3, IVec2, Vec3, Vec3Swizzles};
use polloi_job::Result;
use polloi_nav::contains;

use super::group::{Group, Start};
use super::placement::Set;
use super::region::Site;
use super::scatter::{Floor, Occupancy};
use crate::settings::{PlacementSettings, Span};
use crate::{Goal, Purpose, Random, Shot, Traffic, Troop};

/// Metres between the bodies of two who start side by side.
const GAP: f64 = 0.25;
/// Two whose given starts or goals are further apart than this, in metres, are no companions.
const APART: f64 = 3.0;
/// Twelfths of a turn from straight ahead at which a companion is tried: beside, and then behind.
const SIDES: [f64; 12] = [3.0, 9.0, 4.0, 8.0, 2.0, 10.0, 5.0, 7.0, 6.0, 1.0, 11.0, 0.0];

/// Refuses settings that cannot both hold.
pub(super) fn check(own: &PlacementSettings) -> Result<()> {
    let (key, other, help) = match (own.in_groups > 0.0, own.hold_ranks) {
        (true, true) => ("in_groups", "`hold_ranks`", "remove one"),
        (true, _) if own.seats => ("in_groups", "`seats`", "remove one, as the seated never walk"),
        (_, true) if own.seats => ("hold_ranks", "`seats`", "remove one, as the seated never walk"),
        _ => return Ok(()),
    };
    Err(own.source.of(key).error(format!("`{key}` does not go with {other}")).help(help))
}

impl Group<'_> {
    /// The indices of each social group's members. No group depends on the agents after it.
    pub fn draw_companies(&self) -> Vec<Range<usize>> {
        let (share, Span(least, most)) = (self.own.in_groups, self.own.group_size);
        let count = self.starts.len().max(self.own.count.unwrap_or(0));
        // Each size is half as common as the one before.
        let sizes = least.round() as usize..=most.round() as usize;
        let weighted = || sizes.clone().map(|size| (size, 1.0 / f64::from(1 << size)));
        let total: f64 = weighted().map(|own| own.1).sum();
        let mean = weighted().map(|(size, weight)| size as f64 * weight).sum::<f64>() / total;
        let chance = share / (mean - share * (mean - 1.0));
        let (mut companies, mut first) = (Vec::new(), 0);
        while share > 0.0 && first < count {
            let mut random = Random::new(self.placement.key, first, Purpose::Company);
            let (is_alone, mut draw) =
                (random.between(0.0, 1.0) >= chance, random.between(0.0, total));
            let drawn = weighted().find(|(_, weight)| {
                draw -= weight;
                draw < 0.0
            });
            let size = drawn.filter(|_| !is_alone).map_or(1, |own| own.0);
            let members = Vec::from_iter(first..count.min(first + size));
            let runs = members.chunk_by(|&a, &b| self.suit(a, b)).filter(|run| run.len() > 1);
            companies.extend(runs.map(|run| run[0]..run[0] + run.len()));
            first += size;
        }
        companies
    }

    /// Whether two can be companions, for all that is given of their starts and goals.
    fn suit(&self, one: usize, other: usize) -> bool {
        let is_near = |a: Option<DVec3>, b: Option<DVec3>| match (a, b) {
            (Some(a), Some(b)) => a.distance(b) <= APART.max(1.5 * self.own.spacing),
            _ => a == b,
        };
        let [a, b] = [one, other].map(|index| self.starts.get(index));
        [one, other].iter().all(|&index| self.overridden(index).goal.is_none())
            && is_near(a.map(|own| own.at), b.map(|own| own.at))
            && is_near(a.and_then(|own| own.goal), b.and_then(|own| own.goal))
    }

    /// The indices of an agent's social group, or else its own alone.
    pub fn company_of(&self, index: usize) -> Range<usize> {
        let next = self.companies.partition_point(|own| own.end <= index);
        let company = self.companies.get(next).filter(|own| own.contains(&index));
        company.cloned().unwrap_or(index..index + 1)
    }

    /// Makes the members of each of an emitter's groups due together.
    pub fn come_together(&self, placement: usize, traffic: &mut Traffic) {
        for emitter in traffic.emitters.iter_mut().filter(|own| own.placement == placement) {
            for company in &self.companies {
                let due = emitter.due[company.start];
                emitter.due[company.clone()].fill(due);
            }
        }
    }

    /// Whether it holds its ranks behind its own first agent.
    pub fn is_led_by_its_first(&self) -> bool {
        let (name, master) = (&self.placement.name, self.own.master.as_ref());
        let names = [String::new(), name.clone(), format!("{name}/0")];
        self.own.hold_ranks && master.is_none_or(|own| names.iter().any(|it| it == own.0.trim()))
    }
}

/// The starts that a placement was scattered on, as its groups take them.
struct Pool {
    starts: Vec<Start>,
    is_taken: Vec<bool>,
    cell: f64,
    in_cell: BTreeMap<[i32; 2], Vec<usize>>,
    /// All from this one on are taken.
    end: usize,
}

impl Pool {
    fn new(group: &Group) -> Self {
        let (starts, cell) = (group.starts.clone(), 1.0 + 4.0 * group.radii().1);
        let mut in_cell = BTreeMap::<_, Vec<_>>::new();
        for (index, own) in starts.iter().enumerate() {
            in_cell.entry((own.at.xz() / cell).floor().as_ivec2().into()).or_default().push(index);
        }
        Self { is_taken: vec![false; starts.len()], end: starts.len(), starts, cell, in_cell }
    }

    /// The `wanted` one if it is free, and otherwise any that is.
    fn take(&mut self, wanted: Option<usize>) -> Start {
        let index = wanted.filter(|&own| !self.is_taken[own]).unwrap_or_else(|| {
            self.end = self.is_taken[..self.end].iter().rposition(|is| !is).expect("one for each");
            self.end
        });
        self.is_taken[index] = true;
        self.starts[index]
    }

    fn nearest(&self, to: DVec3) -> Option<usize> {
        let middle = (to.xz() / self.cell).floor().as_ivec2();
        let cells = (0..9).map(|at| (middle + IVec2::new(at % 3, at / 3) - 1).to_array());
        let near = cells.filter_map(|cell| self.in_cell.get(&cell)).flatten().copied();
        let distance = |&index: &usize| self.starts[index].at.distance(to);
        near.filter(|&own| !self.is_taken[own]).min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }
}

impl Set<'_> {
    /// Stands the members of an emitter's groups side by side. With no room they share a place,
    /// and so come in one after another.
    pub fn enter_abreast(&self, group: &mut Group, floor: &Floor) {
        for company in group.companies.clone() {
            for index in company.start + 1..company.end {
                let beside = self.beside(group, company.start..index, floor, |_| true);
                group.starts[index] = beside.unwrap_or(group.starts[company.start]);
            }
        }
    }

    /// Stands the members of a scattered placement's groups side by side, or where it is too
    /// `taken` for that, on the nearest of its starts.
    pub fn stand_abreast(&self, group: &mut Group, floor: &Floor, taken: &mut Occupancy) {
        let (mut pool, radius) = (Pool::new(group), group.radii().1 as f32);
        let mut is_placed = vec![false; group.starts.len()];
        for (giant, _) in group.giants() {
            (pool.is_taken[giant], is_placed[giant]) = (true, true);
        }
        for company in group.companies.clone() {
            for index in company.clone() {
                if std::mem::replace(&mut is_placed[index], true) {
                    continue;
                }
                let is_free = |at: Vec3| taken.is_free(at, radius);
                group.starts[index] = match self.beside(group, company.start..index, floor, is_free)
                {
                    Some(start) => {
                        taken.add(start.at.as_vec3(), radius);
                        start
                    }
                    None if index == company.start => pool.take(Some(index)),
                    None => pool.take(pool.nearest(group.starts[company.start].at)),
                };
            }
        }
        let alone = (0..is_placed.len()).filter(|&index| !is_placed[index]);
        let (moved, kept): (Vec<_>, Vec<_>) = alone.partition(|&index| pool.is_taken[index]);
        kept.into_iter()
            .chain(moved)
            .for_each(|index| group.starts[index] = pool.take(Some(index)));
    }

    /// A start for the agent after some `others`, next to one of them.
    fn beside(
        &self,
        group: &Group,
        others: Range<usize>,
        floor: &Floor,
        is_free: impl Fn(Vec3) -> bool,
    ) -> Option<Start> {
        let (own, radius) = (group.own, f64::from(group.radius(others.end)).max(group.radii().1));
        let first = group.starts[others.start];
        let heading = own.heading.or(first.heading).or(self.bearing(group, first.at));
        let least = |other: usize| radius + f64::from(group.radius(other)) + GAP;
        let suits = |side: f64, other: usize| {
            let turn = DQuat::from_rotation_y(heading.unwrap_or(0.0) + side * TAU / 12.0);
            let (from, step) = (group.starts[other].at, turn * DVec3::Z * least(other));
            let room = |part: f64| {
                let site = Site { at: (from + step * part).as_vec3(), heading: None };
                let at = floor.standing_room(radius, site)?.at.as_dvec3();
                ((at.y - from.y).abs() < least(other)).then_some(at)
            };
            let at = room(0.5).and(room(1.0))?;
            let is_apart = |it: usize| at.distance(group.starts[it].at) > least(it) - 0.01;
            let is_inside = own.area.is_empty() || contains(&own.area, (at + self.origin).xz());
            (is_inside && others.clone().all(is_apart) && is_free(at.as_vec3())).then_some(at)
        };
        let at = SIDES.iter().find_map(|&side| others.clone().find_map(|it| suits(side, it)))?;
        Some(Start { at, ..first })
    }

    /// The heading in which one sets out from a point, as far as the settings tell.
    pub fn bearing(&self, group: &Group, from: DVec3) -> Option<f64> {
        let own = group.own;
        let route = own.route.iter().map(|&at| at - self.origin - from);
        let tagged = |&(_, spot): &(usize, &crate::settings::SpotSettings)| {
            own.goal.as_ref().is_some_and(|goal| spot.name == *goal || spot.tags.contains(goal))
        };
        let spots = self.settings.spot.iter().enumerate().filter(tagged);
        let spots = spots.map(|(spot, _)| self.spots[spot].at.at(0.0) - from);
        let way = route.skip(1).find(|own| own.xz().length() > APART);
        let way =
            way.or(spots.min_by(|a, b| a.length().total_cmp(&b.length()))).or(own.goal_offset);
        way.map(|to| libm::atan2(to.x, to.z))
    }
}

/// Gives each formation its leader, and to members with no goal the spot that the leader goes to.
pub(super) fn appoint(placements: &[PlacementSettings], shot: &mut Shot) -> Result<()> {
    for troop in 0..shot.parties.troops.len() {
        let Troop { members, mut leader, .. } = shot.parties.troops[troop].clone();
        let own = &placements[shot.agents[members.start as usize].placement as usize];
        if let Some(name) = own.master.as_ref().filter(|name| !name.0.is_empty()) {
            leader = shot.agent_named(&name.0).map_err(|it| it.at(own.source.of("master")))? as u32;
        }
        shot.parties.troops[troop].leader = leader;
        if let goal @ Goal::Spot(_) = shot.agents[leader as usize].goal {
            let agents = shot.agents[members.start as usize..members.end as usize].iter_mut();
            agents.filter(|it| it.goal == Goal::Stay).for_each(|it| it.goal = goal);
        }
    }
    Ok(())
}
