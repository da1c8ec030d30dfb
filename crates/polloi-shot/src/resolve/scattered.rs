//! The starts of the groups that are scattered over an area, a band or a mesh.

use glam::{Vec3, Vec3Swizzles};
use polloi_job::Result;

use super::group::{Group, Start};
use super::layout::Layout;
use super::placement::Set;
use super::region::{Region, Site};
use super::scatter::{Area, Floor, Occupancy, Overfull};
use super::within_reach;
use crate::{Purpose, Random};

/// Places that an emitter's agent tries, before the emitter is taken to have no free ground.
const THROWS: usize = 10_000;

impl Set<'_> {
    /// Gives a group that wholly replays the starts that it had, and adds those to the `fixed`.
    pub fn keep_starts(&self, groups: &mut [Group], fixed: &mut Vec<(Vec3, f32)>) {
        let is_scattered =
            |own: &&mut Group| own.starts.is_empty() && !own.own.emits() && !own.flies();
        for group in groups.iter_mut().filter(is_scattered) {
            let kept = self.kept.placement(&group.placement.name);
            let agents = kept.and_then(|own| own.1.get(..group.own.count.unwrap_or(0)));
            for agent in agents.unwrap_or_default() {
                let at = agent.position.as_dvec3() / f64::from(polloi_motion::METRE);
                group.starts.push(Start { at, ..Start::default() });
                fixed.push((at.as_vec3(), agent.radius));
            }
        }
    }

    /// Gives them their starts, clear of the `fixed` centres and radii of all the others.
    pub fn scatter(
        &self,
        groups: &mut [Group],
        fixed: &[(Vec3, f32)],
        largest_radius: f64,
    ) -> Result<()> {
        let start = -f64::from(self.timing.preroll) * self.timing.step;
        let shapes: Vec<_> = self.shapes.iter().map(|shape| shape.volume(start)).collect();
        let floor = |fixed| Floor::new(self.terrain, shapes.clone(), fixed, largest_radius);
        for group in groups.iter_mut().filter(|group| group.own.emits()) {
            let bare = Floor::new(self.terrain, Vec::new(), &[], 0.0);
            group.starts = self.entrances(group, &bare)?;
            self.enter_abreast(group, &bare);
        }
        // The few who are larger go first, as they would find no room among the rest.
        let giants = self.sites(groups, &floor(fixed), |group| {
            let radius = group.giants().map(|giant| giant.1).reduce(f64::max)?;
            Some((group.giants().count(), radius, !group.placement.key))
        })?;
        let mut taken = fixed.to_vec();
        for (group, starts) in &giants {
            let each = groups[*group].giants().zip(starts);
            taken.extend(each.map(|((_, radius), start)| (start.at.as_vec3(), radius as f32)));
        }
        let rest = self.sites(groups, &floor(&taken), |group| {
            Some((group.own.count.unwrap_or(0), group.radii().1, group.placement.key))
        })?;
        let scattered = Vec::from_iter(rest.iter().map(|own| own.0));
        rest.into_iter().for_each(|(group, starts)| groups[group].starts = starts);
        for (group, starts) in giants {
            let indices: Vec<_> = groups[group].giants().map(|giant| giant.0).collect();
            indices.into_iter().zip(starts).for_each(|(at, own)| groups[group].starts[at] = own);
        }
        if scattered.iter().any(|&group| !groups[group].companies.is_empty()) {
            let mut occupancy = Occupancy::new(largest_radius, self.terrain.limits().headroom);
            taken.iter().for_each(|&(at, radius)| occupancy.add(at, radius));
            for group in scattered.iter().map(|&group| &groups[group]) {
                let radius = group.radii().1 as f32;
                group.starts.iter().for_each(|own| occupancy.add(own.at.as_vec3(), radius));
            }
            let floor = floor(&[]);
            scattered
                .iter()
                .for_each(|&it| self.stand_abreast(&mut groups[it], &floor, &mut occupancy));
        }
        Ok(())
    }

    /// Where each of an emitter's agents appears. They come at different times, so may share places.
    fn entrances(&self, group: &Group, floor: &Floor) -> Result<Vec<Start>> {
        let (own, region) = (group.own, self.region(group)?);
        let throw = |random: &mut Random| match (&region, group.layout) {
            (Some((region, _)), _) => region.throw(random),
            (None, Layout::Curve(curve)) => {
                let (at, heading) = curve.place(random.between(0.0, curve.length()));
                Some(Site { at: (at - self.origin).as_vec3(), heading: Some(heading) })
            }
            (None, _) => None,
        };
        let key = if own.area.is_empty() { "curve" } else { "area" };
        own.curve.iter().try_for_each(|&at| within_reach(at - self.origin, own.source.of(key)))?;
        let start = |index: usize| {
            let mut random = Random::new(group.placement.key, index, Purpose::Start);
            let radius = group.overridden(index).radius.unwrap_or(group.radii()).1;
            let room =
                |site| if group.flies() { Some(site) } else { floor.standing_room(radius, site) };
            let site = (0..THROWS).find_map(|_| room(throw(&mut random)?));
            let site = site.ok_or_else(|| {
                let message =
                    format!("the {key} of `{}` has room for nobody", group.placement.name);
                own.source.of(key).error(message).help("put it over free ground, clear of walls")
            })?;
            Ok(Start {
                at: site.at.as_dvec3(),
                heading: group.along(site.heading),
                ..Start::default()
            })
        };
        (0..own.count.unwrap_or(0)).map(start).collect()
    }

    /// What a group is scattered over, if it is, and what errors call that.
    fn region(&self, group: &Group) -> Result<Option<(Region, &'static str)>> {
        let (own, origin) = (group.own, self.origin);
        let (region, key) = match group.layout {
            Layout::Area => {
                let outline = own.area.iter().map(|&corner| corner - origin.xz()).collect();
                (Region::outline(outline, (own.height - origin.y) as f32), "area")
            }
            Layout::Curve(curve) if own.width > 0.0 => {
                (Region::facets(curve.band(own.width, origin)), "curve")
            }
            Layout::Mesh(mesh) => (
                Region::mesh(
                    mesh,
                    origin,
                    self.terrain.limits(),
                    &group.placement.name,
                    own.source.of("mesh"),
                )?,
                "mesh",
            ),
            Layout::Curve(_) | Layout::Formation(_) | Layout::Table(_) | Layout::Volume => {
                return Ok(None);
            }
        };
        let (low, high) = region.bounds;
        within_reach(low.min(-high).min(glam::DVec2::ZERO).extend(0.0), own.source.of(key))?;
        Ok(Some((region, key)))
    }

    /// Starts for each group that is scattered, by its index. `wanted` gives a group's count, their
    /// radius and the key of their draws.
    fn sites(
        &self,
        groups: &[Group],
        floor: &Floor,
        wanted: impl Fn(&Group) -> Option<(usize, f64, u64)>,
    ) -> Result<Vec<(usize, Vec<Start>)>> {
        let (mut scattered, mut areas) = (Vec::new(), Vec::new());
        for (index, group) in
            groups.iter().enumerate().filter(|(_, own)| !own.own.emits() && own.starts.is_empty())
        {
            if let Some((count, radius, key)) = wanted(group)
                && let Some((region, what)) = self.region(group)?
            {
                areas.push(Area { region, count, radius, key });
                scattered.push((index, what));
            }
        }
        let starts = floor.scatter(&areas).map_err(|Overfull(index, room)| {
            let ((group, what), count) = (scattered[index], areas[index].count);
            let group = &groups[group];
            let name = &group.placement.name;
            let message = if areas[index].radius > group.radii().1 {
                format!("the {what} of `{name}` has room for {room} of the {count} overridden to be larger")
            } else {
                format!("`count` is {count}, but the {what} of `{name}` has room for {room}")
            };
            let more = match what {
                "curve" => "raise `width`",
                "mesh" => "enlarge the mesh or the part of it that is not black",
                _ => "enlarge the area",
            };
            let help = if room == 0 {
                format!("put the {what} over free ground")
            } else {
                format!("lower `count` or the agent type's `radius`, or {more}")
            };
            group.own.source.of("count").error(message).help(help)
        })?;
        let each = scattered.into_iter().zip(starts).map(|((group, _), sites)| {
            let start = |site: Site| Start {
                at: site.at.as_dvec3(),
                heading: groups[group].along(site.heading),
                ..Start::default()
            };
            (group, sites.into_iter().map(start).collect())
        });
        Ok(each.collect())
    }
}
