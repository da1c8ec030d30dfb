//! The agent types that fly or swim, and where their agents start.

use std::collections::HashMap;
use std::f64::consts::TAU;

use glam::{IVec3, Vec3};
use polloi_job::{Place, Result, one_of};
use polloi_nav::Hull;

use super::group::{Group, Start};
use super::layout::Layout;
use super::perceived::Perceived;
use super::placement::Set;
use super::{look_up, within_reach};
use crate::settings::{AgentTypeSettings, Movement, ShotSettings};
use crate::{Enclosure, Flocking, Purpose, Random, Shot};

/// Places that an agent tries, before its volume is taken to be full.
const THROWS: usize = 500;
const SETTINGS: [&str; 11] = [
    "separation",
    "alignment",
    "cohesion",
    "flock_range",
    "turn_rate",
    "banking",
    "collides",
    "inside",
    "flees",
    "flee_range",
    "chases",
];

/// How each agent type flocks, or nothing if none does.
pub(super) fn resolve(shot: &ShotSettings, set: &Perceived) -> Result<Vec<Option<Flocking>>> {
    let all = shot.agent_type.iter().map(|own| flocking(own, shot, set));
    let all = all.collect::<Result<Vec<_>>>()?;
    Ok(if all.iter().all(Option::is_none) { Vec::new() } else { all })
}

fn flocking(
    own: &AgentTypeSettings,
    shot: &ShotSettings,
    set: &Perceived,
) -> Result<Option<Flocking>> {
    if own.movement != Movement::Flock {
        let Some(key) = SETTINGS.into_iter().find(|key| own.source.has(key)) else {
            return Ok(None);
        };
        let error = own.source.of(key).error(format!("`{key}` is a setting of flocks"));
        return Err(error.help("add `movement = \"flock\"`, or remove it"));
    }
    let types = Vec::from_iter(shot.agent_type.iter().map(|kind| kind.name.as_str()));
    let kind = |key: &str, name: &Option<String>| {
        let found =
            name.as_ref().map(|name| look_up(name, &types, "[[agent_type]]", own.source.of(key)));
        found.transpose().map(|index| index.map(|index| index as u32))
    };
    let inside = own.inside.as_ref().map(|name| enclosure(name, set, own.source.of("inside")));
    Ok(Some(Flocking {
        separation: own.separation as f32,
        alignment: own.alignment as f32,
        cohesion: own.cohesion as f32,
        range: own.flock_range as f32,
        turn_rate: own.turn_rate.to_radians() as f32,
        banking: own.banking as f32,
        inside: inside.transpose()?,
        flees: kind("flees", &own.flees)?,
        flee_range: own.flee_range as f32,
        chases: kind("chases", &own.chases)?,
    }))
}

fn enclosure(name: &str, set: &Perceived, place: &Place) -> Result<Enclosure> {
    let bounds = set.bounds.iter().zip(0..).map(|(own, at)| (&*own.name, Enclosure::Bound(at)));
    let paths = set.paths.iter().zip(0..).map(|(own, at)| (&*own.name, Enclosure::Path(at)));
    let (names, all): (Vec<&str>, Vec<_>) = bounds.chain(paths).unzip();
    names.iter().position(|&own| own == name).map(|at| all[at]).ok_or_else(|| {
        let help = match names.is_empty() {
            true => format!("add one with `name = {name:?}`"),
            false => one_of(name, &names),
        };
        place.error(format!("there is no `[[bound]]` or `[[path]]` named `{name}`")).help(help)
    })
}

/// Refuses a flock of bipeds, whose feet need the ground.
pub(super) fn check_characters(settings: &ShotSettings, shot: &Shot) -> Result<()> {
    let walks = |&agent: &usize| {
        shot.flocking_of(agent).is_some()
            && !shot.characters[shot.character_of(agent)].is_creature()
    };
    let Some(agent) = (0..shot.agents.len()).find(walks) else { return Ok(()) };
    let placement = shot.placement_of(agent);
    let message = format!("`{}` has a biped, which cannot fly or swim", placement.name);
    let error = settings.agent_type[placement.agent_type].source.of("movement").error(message);
    Err(error.help("use `character = \"fish\"`, or a character file with `biped = false`"))
}

/// The balls that have been placed, under each cell that they reach.
struct Taken {
    cell: f32,
    balls: HashMap<IVec3, Vec<(Vec3, f32)>>,
}

impl Taken {
    fn cells(&self, at: Vec3, radius: f32) -> impl Iterator<Item = IVec3> + use<> {
        let [low, high] = [at - radius, at + radius].map(|at| (at / self.cell).floor().as_ivec3());
        let rows = (low.x..=high.x).flat_map(move |x| (low.y..=high.y).map(move |y| (x, y)));
        rows.flat_map(move |(x, y)| (low.z..=high.z).map(move |z| IVec3::new(x, y, z)))
    }

    fn is_free(&self, at: Vec3, radius: f32) -> bool {
        let mut near = self.cells(at, radius).filter_map(|cell| self.balls.get(&cell)).flatten();
        near.all(|&(other, its)| other.distance(at) >= radius + its)
    }

    fn add(&mut self, at: Vec3, radius: f32) {
        self.cells(at, radius)
            .for_each(|cell| self.balls.entry(cell).or_default().push((at, radius)));
    }
}

impl Set<'_> {
    /// Gives those who fly or swim their heights, and scatters those who start in a volume.
    pub fn put_aloft(&self, groups: &mut [Group]) -> Result<()> {
        groups.iter().try_for_each(check_layout)?;
        let mut groups = Vec::from_iter(groups.iter_mut().filter(|group| group.flies()));
        // The larger go first, as they would find no room among the rest.
        groups.sort_by(|a, b| b.radii().1.total_cmp(&a.radii().1));
        let Some(smallest) = groups.last().map(|group| group.radii().1) else { return Ok(()) };
        let cell = (4.0 * smallest).max(0.5 * groups[0].radii().1).max(0.5) as f32;
        let mut taken = Taken { cell, balls: HashMap::new() };
        for group in &mut groups {
            for index in 0..group.starts.len() {
                let (mut at, radius) = (group.starts[index].at, group.radius(index));
                within_reach(at, &group.place(index))?;
                if matches!(group.layout, Layout::Area) {
                    at.y = group.own.height - self.origin.y;
                }
                let floor = self.terrain.below(at.as_vec3());
                let floor = floor.or_else(|| self.terrain.nearest(at.as_vec3()));
                at.y = floor.map_or(at.y, |floor| at.y.max((floor + radius).into()));
                group.starts[index].at = at;
                if !group.own.emits() {
                    taken.add(at.as_vec3(), radius);
                }
            }
        }
        groups.into_iter().try_for_each(|group| self.fill(group, &mut taken))
    }

    fn fill(&self, group: &mut Group, taken: &mut Taken) -> Result<()> {
        let (own, time) = (group.own, -f64::from(self.timing.preroll) * self.timing.step);
        let Some(name) = &own.volume else { return Ok(()) };
        let (place, count) = (own.source.of("volume"), own.count.unwrap_or(0));
        let throw = self.thrower(enclosure(name, self.perceived, place)?, time);
        let shapes = self.shapes.iter().filter(|shape| shape.avoid);
        let hulls = Vec::from_iter(shapes.filter_map(|shape| Hull::new(&shape.volume(time))));
        group.starts = vec![Start::default(); count];
        for index in 0..count {
            let mut random = Random::new(group.placement.key, index, Purpose::Start);
            let radius = group.radius(index);
            let is_free = |&(at, _): &(Vec3, f64)| {
                taken.is_free(at, radius)
                    && hulls.iter().all(|hull| hull.clearance(at).1 >= radius)
                    && self.is_in_the_open(at, radius)
            };
            let found = (0..THROWS).filter_map(|_| throw(&mut random, radius)).find(is_free);
            let (at, heading) = found.ok_or_else(|| {
                let placement = &group.placement.name;
                let message =
                    format!("`{name}` has room for {index} of the {count} of `{placement}`");
                let help = "enlarge it, raise it above the ground, or lower `count` or `radius`";
                place.error(message).help(help)
            })?;
            within_reach(at.as_dvec3(), place)?;
            taken.add(at, radius);
            let heading = group.along(Some(heading));
            group.starts[index] = Start { at: at.as_dvec3(), heading, ..Start::default() };
        }
        Ok(())
    }

    /// Draws a place for a ball that is wholly in an enclosure, and a heading there.
    fn thrower(
        &self,
        enclosure: Enclosure,
        time: f64,
    ) -> impl Fn(&mut Random, f32) -> Option<(Vec3, f64)> + use<> {
        let Perceived { bounds, paths, .. } = self.perceived;
        let (hull, tube) = match enclosure {
            Enclosure::Bound(index) => (Hull::new(&bounds[index as usize].volume(time)), None),
            Enclosure::Path(index) => {
                let path = &paths[index as usize];
                (None, Some((path.middle(time, None), path.profile(time))))
            }
        };
        move |random, radius| {
            let part = Vec3::from([0; 3].map(|_| random.between(-1.0, 1.0) as f32));
            let Some((middle, profile)) = &tube else {
                let &Hull { centre, axes, half, .. } =
                    hull.as_ref().filter(|own| own.half.min_element() >= radius)?;
                return Some((centre + axes * (part * (half - radius)), random.between(0.0, TAU)));
            };
            let station = middle.at(random.between(0.0, 1.0) as f32);
            let (room, way) = (0.5 * profile.width(station.share) - radius, station.tangent);
            let across = part.reject_from_normalized(way.normalize_or(Vec3::Z));
            let heading = libm::atan2f(way.x, way.z).into();
            (room >= 0.0 && part.length() <= 1.0).then_some((station.at + across * room, heading))
        }
    }

    /// Whether a ball is clear of the ground, and neither under all of it nor in a solid.
    fn is_in_the_open(&self, at: Vec3, radius: f32) -> bool {
        let Some(nearest) = self.terrain.nearest(at) else { return true };
        // Half a radius more is room for any slope that counts as ground.
        (nearest - at.y).abs() >= 1.5 * radius
            && self.terrain.below(at).is_some()
            && !self.terrain.is_in_solid(at)
            && self.terrain.is_clear_of_walls(at, radius)
    }
}

fn check_layout(group: &Group) -> Result<()> {
    let (own, source) = (group.own, &group.own.source);
    let (key, fault, help) = match group.flies() {
        false if own.volume.is_some() => {
            ("volume", "is for flocks", "give their agent type `movement = \"flock\"`")
        }
        true if own.seats => ("seats", "is not for flocks", "remove it"),
        true if own.hold_ranks => ("hold_ranks", "is not for flocks", "remove it"),
        true if own.in_groups > 0.0 => ("in_groups", "is not for flocks", "remove it"),
        true if !own.route.is_empty() => {
            ("route", "is not for flocks", "name a `[[path]]` as their agent type's `inside`")
        }
        _ => return Ok(()),
    };
    Err(source.of(key).error(format!("`{key}` {fault}")).help(help))
}
