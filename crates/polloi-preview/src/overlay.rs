//! The corridor map, routes and regions of a cache, as lines that lie on the ground.

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};

use glam::{Vec2, Vec3, Vec3Swizzles, vec3};
use polloi_crowd::Crowd;
use polloi_job::{Job, Result};
use polloi_nav::{CorridorMap, Edge, Ground, Storeys};
use polloi_shot::Region;
use polloi_sim::{Itineraries, Kind, MapOverTime};

use crate::guides::Wire;

/// The most agents whose routes are drawn. More would only hide each other.
pub const MOST_ROUTES: usize = 200;
/// The map's colour on each storey, from the bottom.
const STOREYS: [Vec3; 4] =
    [vec3(0.0, 0.1, 0.75), vec3(0.5, 0.0, 0.6), vec3(0.0, 0.3, 0.25), vec3(0.25, 0.1, 0.0)];
const REGIONS: [Vec3; 4] =
    [vec3(0.02, 0.35, 0.02), vec3(0.03, 0.03, 0.04), vec3(0.6, 0.3, 0.0), vec3(0.0, 0.35, 0.5)];
/// On an endless ground, the map is left out where it is further than this from any obstacle.
const OPEN: f32 = 30.0;
/// Metres by which a line floats, so that a stair's treads do not hide it.
const LIFT: f32 = 0.06;
/// Metres between the heights that a line takes from the ground, and the most of them.
const DRAPING: (f32, f32) = (0.5, 400.0);
/// Metres between the lines that hatch a region, and the most of them.
const HATCHING: (f32, f32) = (1.0, 200.0);

/// Which parts of navigation are drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Shown {
    /// The medial axis, and the lines from it to the nearest walls.
    pub map: bool,
    /// The ways that agents mean to go.
    pub routes: bool,
    /// The parts of the ground that have costs of their own.
    pub regions: bool,
}

/// What is drawn of navigation over some frames.
#[derive(Default)]
pub struct Overlay {
    /// The lines of the map and the regions, each with the steps at which it is there.
    fixed: Vec<(Range<usize>, Wire)>,
    /// The steps at which those change.
    changes: Vec<usize>,
    routes: Itineraries,
}

impl Overlay {
    /// A cache holds no routes, so to show those of `agents` it simulates its shot again.
    pub fn new(
        crowd: &Crowd,
        shown: Shown,
        agents: &[usize],
        frames: &RangeInclusive<i32>,
        job: &mut Job,
    ) -> Result<Self> {
        let (shot, mut overlay) = (crowd.shot(), Self::default());
        let steps = crate::plot::steps(crowd, frames);
        if shown.regions {
            for (region, color) in shot.navigation.regions.iter().zip(REGIONS.iter().cycle()) {
                let wires = hatched(region, *color, crowd.ground());
                overlay.fixed.extend(wires.into_iter().map(|wire| (0..usize::MAX, wire)));
            }
        }
        if shown.map {
            job.run(|| overlay.add_map(crowd, steps.clone()));
        }
        if shown.routes {
            // The routes that were simulated are no longer those of the edited.
            let is_plain = |&agent: &usize| !crowd.is_edited(agent) && !crowd.is_hidden(agent);
            let agents = Vec::from_iter(agents.iter().copied().filter(is_plain));
            let last = crowd.cache().shot().timing.steps() - 2;
            let steps = last.min(*steps.start())..=last.min(*steps.end());
            overlay.routes = Itineraries::replay(crowd.cache(), &agents, steps, job)?;
        }
        Ok(overlay)
    }

    /// At most [`MOST_ROUTES`] of some agents, evenly chosen.
    pub fn some_of(agents: impl ExactSizeIterator<Item = usize>) -> Vec<usize> {
        let stride = agents.len().div_ceil(MOST_ROUTES).max(1);
        agents.step_by(stride).collect()
    }

    /// A number that differs between two steps if [`Self::fixed`] does.
    pub fn version(&self, step: usize) -> usize {
        self.changes.partition_point(|&change| change <= step)
    }

    /// The map and the regions at a step.
    pub fn fixed(&self, step: usize) -> impl Iterator<Item = Wire> {
        self.fixed.iter().filter(move |(steps, _)| steps.contains(&step)).map(|own| own.1)
    }

    /// The routes on a frame or sub-frame of the shot.
    pub fn routes(&self, crowd: &Crowd, frame: f64) -> Result<Vec<Wire>> {
        let routes: Vec<_> = self.routes.at(crowd.shot().timing.step_at(frame)).collect();
        let agents: Vec<usize> = routes.iter().map(|own| own.0).collect();
        let actors = crowd.actors(&agents, frame.floor() as i32..=frame.ceil() as i32)?;
        let mut wires = Vec::new();
        for (actor, (_, kind, corners)) in actors.iter().zip(routes) {
            let color = match kind {
                Kind::Planned => vec3(1.0, 0.25, 0.0),
                Kind::Drawn => vec3(1.0, 0.85, 0.0),
                Kind::Flowing => vec3(0.0, 0.7, 0.1),
                Kind::Thwarted => vec3(0.9, 0.0, 0.1),
            };
            let mut from = actor.root(frame).position.as_vec3();
            for &to in corners {
                drape([from, to], color, |near| crowd.ground().footing(near), &mut wires);
                from = to;
            }
        }
        Ok(wires)
    }

    fn add_map(&mut self, crowd: &Crowd, steps: RangeInclusive<usize>) {
        let (shot, mut version) = (crowd.shot(), None);
        let mut map = MapOverTime::new(shot);
        let storeys = Storeys::new(map.corridors().floor());
        // The lines of each edge that is there now.
        let mut present: BTreeMap<[u32; 6], Range<usize>> = BTreeMap::new();
        for step in steps {
            let now = Some(map.move_to(shot, step));
            if std::mem::replace(&mut version, now) == now {
                continue;
            }
            self.changes.push(step);
            let (map, mut gone) = (map.corridors(), std::mem::take(&mut present));
            let is_near = |edge: &Edge| {
                !crowd.ground().is_endless() || edge.rooms[0].max(edge.rooms[1]) < OPEN
            };
            for edge in map.edges().filter(is_near) {
                let [a, b] =
                    edge.ends.map(|end| [end.face, end.at.x.to_bits(), end.at.y.to_bits()]);
                let key = [a[0], a[1], a[2], b[0], b[1], b[2]];
                present.entry(key).or_insert_with(|| {
                    gone.remove(&key).unwrap_or_else(|| {
                        let (first, wires) =
                            (self.fixed.len(), of_edge(&edge, map, &storeys, crowd.ground()));
                        self.fixed.extend(wires.into_iter().map(|wire| (step..usize::MAX, wire)));
                        first..self.fixed.len()
                    })
                });
            }
            gone.into_values().flatten().for_each(|index| self.fixed[index].0.end = step);
        }
    }
}

/// An edge, and paler lines from its ends to their nearest walls.
fn of_edge(edge: &Edge, map: &CorridorMap, storeys: &Storeys, ground: &Ground) -> Vec<Wire> {
    let (ends, mut wires) = (edge.ends.map(|end| map.floor().point(end)), Vec::new());
    let color = STOREYS[storeys.of(ends[0].y.midpoint(ends[1].y)) % STOREYS.len()];
    drape(ends, color, |near| ground.footing(near), &mut wires);
    for (end, walls) in ends.into_iter().zip(edge.nearest) {
        for wall in walls.map(|at| vec3(at.x, end.y, at.y)) {
            let (pale, short) = (color.lerp(Vec3::splat(0.4), 0.6), wall.move_towards(end, 0.02));
            drape([end, short], pale, |near| ground.footing(near), &mut wires);
        }
    }
    wires
}

/// A region's outline, and diagonal lines across it.
fn hatched(region: &Region, color: Vec3, ground: &Ground) -> Vec<Wire> {
    let corners = || region.outline.iter().copied();
    let mut lines: Vec<[Vec2; 2]> =
        corners().zip(corners().cycle().skip(1)).map(Into::into).collect();
    let (sides, level) = (lines.len(), |at: Vec2| at.element_sum());
    let [low, high] =
        [f32::min, f32::max].map(|pick| corners().map(level).reduce(pick).unwrap_or_default());
    let count = ((high - low) / HATCHING.0).clamp(2.0, HATCHING.1) as usize;
    for own in (0..count).map(|index| low + (high - low) * (index as f32 + 0.5) / count as f32) {
        let crossed =
            lines[..sides].iter().filter(|ends| (level(ends[0]) < own) != (level(ends[1]) < own));
        let mut crossings: Vec<Vec2> =
            crossed.map(|&[a, b]| a.lerp(b, (own - level(a)) / (level(b) - level(a)))).collect();
        crossings.sort_by(|a, b| a.x.total_cmp(&b.x));
        lines.extend(crossings.as_chunks::<2>().0);
    }
    let (mut wires, height) = (Vec::new(), |at: Vec3| ground.nearest(at.with_y(region.height)));
    for ends in lines.into_iter().map(|ends| ends.map(|at| vec3(at.x, region.height, at.y))) {
        drape(ends, color, height, &mut wires);
    }
    wires
}

/// Lays a line on the ground, whose height is asked for near the last. It bends only where that does.
fn drape(
    ends: [Vec3; 2],
    color: Vec3,
    height: impl Fn(Vec3) -> Option<f32>,
    wires: &mut Vec<Wire>,
) {
    let [from, to] = ends.map(Vec3::xz);
    let count = (from.distance(to) / DRAPING.0).ceil().clamp(1.0, DRAPING.1);
    let laid =
        |at: Vec2, near: f32| vec3(at.x, height(vec3(at.x, near, at.y)).unwrap_or(near), at.y);
    let (mut last, mut rise) = (laid(from, ends[0].y), f32::NAN);
    for index in 1..=count as usize {
        let next = laid(from.lerp(to, index as f32 / count), last.y);
        match wires.last_mut().filter(|_| (next.y - last.y - rise).abs() < 0.002) {
            Some(wire) => wire.ends[1] = next + Vec3::Y * LIFT,
            None => {
                wires.push(Wire { ends: [last, next].map(|end| end + Vec3::Y * LIFT), color });
                rise = next.y - last.y;
            }
        }
        last = next;
    }
}
