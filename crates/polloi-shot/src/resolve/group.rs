//! A placement being resolved, and the starts that its settings give outright.

use std::collections::BTreeMap;
use std::f64::consts::TAU;
use std::ops::Range;

use glam::{DVec2, DVec3};
use polloi_job::{Place, Result};

use super::curve::Curve;
use super::layout::Layout;
use super::placement::Set;
use super::traffic::{Destination, destination};
use super::{Table, formation};
use crate::identity::find_agent;
use crate::settings::{AgentTypeSettings, Formation, Movement, PlacementSettings, Span};
use crate::{Placement, Purpose, Random};

/// One placement, with its names looked up.
pub(super) struct Group<'a> {
    pub own: &'a PlacementSettings,
    pub kind: &'a AgentTypeSettings,
    pub placement: Placement,
    pub goal: Option<Destination>,
    pub layout: &'a Layout,
    pub starts: Vec<Start>,
    /// By an agent's index here.
    pub overrides: BTreeMap<usize, Override>,
    /// The indices of each social group's members, in order.
    pub companies: Vec<Range<usize>>,
}

/// What `[[override]]`s say of how one agent starts.
#[derive(Clone, Default)]
pub(super) struct Override {
    pub radius: Option<Span>,
    pub speed: Option<Span>,
    /// The inner `None` takes its goal away.
    pub goal: Option<Option<Destination>>,
}

/// What is particular to one agent. Points are from the origin.
#[derive(Clone, Copy, Default)]
pub(super) struct Start {
    pub at: DVec3,
    pub heading: Option<f64>,
    pub speed: Option<f64>,
    pub radius: Option<f64>,
    pub goal: Option<DVec3>,
}

impl Group<'_> {
    /// Whether they fly or swim.
    pub fn flies(&self) -> bool {
        self.kind.movement == Movement::Flock
    }

    /// The line that is to blame for one agent's start.
    pub fn place(&self, index: usize) -> Place {
        match self.layout {
            Layout::Table(table) => table.place.line(table.rows[index].line),
            _ => self.own.source.place.clone(),
        }
    }

    fn draw(&self, index: usize, Span(least, most): Span, purpose: Purpose) -> f64 {
        Random::new(self.placement.key, index, purpose).between(least, most)
    }

    pub fn overridden(&self, index: usize) -> Override {
        self.overrides.get(&index).cloned().unwrap_or_default()
    }

    /// The radii of those who have none of their own.
    pub fn radii(&self) -> Span {
        self.own.radius.unwrap_or(self.kind.radius)
    }

    pub fn radius(&self, index: usize) -> f32 {
        let draw = |span| self.draw(index, span, Purpose::Radius);
        let own = self.overridden(index).radius.map(draw).or(self.starts[index].radius);
        own.unwrap_or_else(|| draw(self.radii())) as f32
    }

    /// The members of a social group take the slowest of the speeds that they draw.
    pub fn speed(&self, index: usize) -> f32 {
        let draw = |index, span| self.draw(index, span, Purpose::Speed);
        let own = self.overridden(index).speed.map(|span| draw(index, span));
        let span = self.own.speed.unwrap_or(self.kind.speed);
        let shared = || self.company_of(index).map(|it| draw(it, span)).fold(f64::MAX, f64::min);
        own.or(self.starts[index].speed).unwrap_or_else(shared) as f32
    }

    /// The index and the largest radius of each who is overridden to be larger than the rest.
    pub fn giants(&self) -> impl Iterator<Item = (usize, f64)> {
        let radii = self.overrides.iter().filter_map(|(&index, own)| Some((index, own.radius?.1)));
        radii.filter(|&(_, radius)| radius > self.radii().1)
    }

    /// The one spot that they all go to, if there is one.
    pub fn spot(&self) -> Option<usize> {
        if let Some(Destination::Spot(spot)) = self.goal { Some(spot) } else { None }
    }

    /// The heading that a curve gives one who has nothing else to face.
    pub fn along(&self, heading: Option<f64>) -> Option<f64> {
        let own = self.own;
        let has_goal = own.goal.is_some() || own.goal_offset.is_some() || !own.route.is_empty();
        heading.filter(|_| own.heading.is_none() && !has_goal)
    }

    /// How far one stands from its exact place.
    fn jitter(&self, index: usize) -> DVec2 {
        let mut random = Random::new(self.placement.key, index, Purpose::Start);
        DVec2::from_angle(random.between(0.0, TAU))
            * random.between(0.0, 1.0).sqrt()
            * self.own.jitter
    }
}

impl Set<'_> {
    /// Hands each `[[override]]` to the group of its agent, among `agents` in all.
    pub fn override_starts(&self, groups: &mut [Group], agents: usize) -> Result<()> {
        for own in &self.settings.r#override {
            let placements: Vec<_> = groups.iter().map(|group| &group.placement).collect();
            let (name, place) = (own.agent.0.trim(), own.source.of("agent"));
            let (agent, count) =
                find_agent(&placements, agents, name).map_err(|error| error.at(place))?;
            if count > 1 {
                let error = place.error(format!("`{name}` is {count} agents, and not one"));
                return Err(error.help(format!(
                    "name one, such as `{name}/0`, or give these settings to the placement"
                )));
            }
            let group = &mut groups[placements.partition_point(|own| own.first <= agent) - 1];
            let (spots, place) = (&self.settings.spot, own.source.of("goal"));
            let goal = own.goal.as_deref().map(|goal| match goal {
                "" => Ok(None),
                _ => destination(goal, group.own.choose, spots, place).map(Some),
            });
            let before = group.overrides.entry(agent - group.placement.first).or_default();
            *before = Override {
                radius: own.radius.or(before.radius),
                speed: own.speed.or(before.speed),
                goal: goal.transpose()?.or(before.goal.take()),
            };
        }
        Ok(())
    }

    /// The starts of a group that is not scattered, before they are dropped to the ground.
    pub fn given_starts(&self, group: &Group) -> Result<Vec<Start>> {
        Ok(match group.layout {
            _ if group.own.emits() => Vec::new(),
            Layout::Table(table) => self.rows(table)?,
            Layout::Formation(formation) => self.formation(group, *formation),
            Layout::Curve(curve) if group.own.width == 0.0 => self.file(group, curve),
            Layout::Area | Layout::Curve(_) | Layout::Mesh(_) | Layout::Volume => Vec::new(),
        })
    }

    fn rows(&self, table: &Table) -> Result<Vec<Start>> {
        let (space, kind, placement) =
            (self.settings.space(), AgentTypeSettings::section(), PlacementSettings::section());
        let (heading, speed, radius) =
            (placement.setting("heading"), kind.setting("speed"), kind.setting("radius"));
        let start = |row: &super::Row| {
            let check = |setting: &crate::settings::Setting, written: Option<f64>| {
                written
                    .map(|number| setting.number(number, space, &table.place.line(row.line)))
                    .transpose()
            };
            Ok(Start {
                at: space.point_in(row.position) - self.origin,
                heading: check(heading, row.heading)?,
                speed: check(speed, row.speed)?,
                radius: check(radius, row.radius)?,
                goal: row.goal.map(|goal| space.point_in(goal) - self.origin),
            })
        };
        table.rows.iter().map(start).collect()
    }

    /// The heading of a formation, unless nothing gives it one.
    pub fn facing(&self, group: &Group) -> Option<f64> {
        let own = group.own;
        let front = own.at.unwrap_or_default() - self.origin;
        if own.hold_ranks {
            return own.heading.or(self.bearing(group, front));
        }
        let to_goal =
            group.spot().map(|spot| self.spots[spot].at.at(0.0) - front).or(own.goal_offset);
        own.heading.or(to_goal.map(|to| libm::atan2(to.x, to.z)))
    }

    fn formation(&self, group: &Group, formation: Formation) -> Vec<Start> {
        let (own, heading) = (group.own, self.facing(group));
        let front = own.at.unwrap_or_default() - self.origin;
        let turn = glam::DQuat::from_rotation_y(heading.unwrap_or(0.0));
        let start = |(index, place): (usize, DVec2)| {
            let offset = place * own.spacing + group.jitter(index);
            let offset = turn * DVec3::new(offset.x, 0.0, offset.y);
            let inwards = (formation == Formation::Ring && heading.is_none())
                .then(|| libm::atan2(-offset.x, -offset.z));
            let heading = if own.hold_ranks { heading } else { inwards };
            Start { at: front + offset, heading, ..Start::default() }
        };
        let places = if group.is_led_by_its_first() { formation::led } else { formation::places };
        let places = places(formation, own.count.unwrap_or(0), own.columns);
        places.into_iter().enumerate().map(start).collect()
    }

    fn file(&self, group: &Group, curve: &Curve) -> Vec<Start> {
        let start = |(index, (at, heading)): (usize, (DVec3, f64))| {
            let nudge = group.jitter(index);
            let at = at - self.origin + DVec3::new(nudge.x, 0.0, nudge.y);
            Start { at, heading: group.along(Some(heading)), ..Start::default() }
        };
        let (own, count) = (group.own, group.own.count.unwrap_or(0));
        if own.seats || own.rows > 1 {
            let places = curve.tiers(count, own.rows, [own.tread, own.rise]);
            return places.into_iter().enumerate().map(start).collect();
        }
        curve.places(count).enumerate().map(start).collect()
    }
}
