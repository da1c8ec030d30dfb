//! Scatters agents in areas, clear of each other and of walls.
//!
//! Areas that overlap take turns, and one that has all its agents goes on throwing ghosts while
//! its neighbours throw. So no start depends on any count, until an area is so full that it needs
//! the ghosts' places or has to be packed in rows.

use glam::{Vec3, Vec3Swizzles};
use polloi_nav::{RectangleIndex, Volume};
use rustc_hash::FxHashMap;

use super::region::{Region, Site};
use super::stage::Terrain;
use crate::{Purpose, Random};

/// Metres between bodies that an agent looks for before it settles for any free place.
const ELBOW_ROOM: f64 = 0.35;
/// Metres of height that are kept clear of shapes. Characters are not read to place agents.
const STATURE: f32 = 1.8;
const THROWS: usize = 400;
/// An area with room for more than this is slow to fill, and so is first weighed against its count.
const MANY: usize = 100_000;
/// Rows are this much looser than touching, to allow for rounding.
const SLACK: f64 = 1.001;

/// Discs on the ground, indexed by place. Only ever searched, so the map's order does not matter.
pub struct Occupancy {
    cell: f64,
    headroom: f32,
    last_in_cell: FxHashMap<(i32, i32), u32>,
    /// Each disc's centre, radius, and the one before it in its cell.
    discs: Vec<(Vec3, f32, Option<u32>)>,
}

impl Occupancy {
    /// An empty one, for discs no larger than this. Those `headroom` apart are on other storeys.
    pub fn new(largest_radius: f64, headroom: f32) -> Self {
        Self {
            cell: 2.0 * (2.0 * largest_radius + ELBOW_ROOM),
            headroom,
            last_in_cell: FxHashMap::default(),
            discs: Vec::new(),
        }
    }

    fn cell_of(&self, at: Vec3, shift: f64) -> (i32, i32) {
        let cell = |along: f32| (f64::from(along) / self.cell + shift).floor() as i32;
        (cell(at.x), cell(at.z))
    }

    /// Puts a disc down.
    pub fn add(&mut self, at: Vec3, radius: f32) {
        let before = self.last_in_cell.insert(self.cell_of(at, 0.0), self.discs.len() as u32);
        self.discs.push((at, radius, before));
    }

    /// Whether a disc here touches none of the others on its storey.
    pub fn is_free(&self, at: Vec3, radius: f32) -> bool {
        let (column, row) = self.cell_of(at, -0.5);
        [(0, 0), (1, 0), (0, 1), (1, 1)].iter().all(|(right, down)| {
            let last = self
                .last_in_cell
                .get(&(column + right, row + down))
                .map(|&index| self.discs[index as usize]);
            std::iter::successors(last, |disc| Some(self.discs[disc.2? as usize])).all(
                |(other, other_radius, _)| {
                    (other - at).with_y(0.0).length() >= radius + other_radius
                        || (other.y - at.y).abs() > self.headroom
                },
            )
        })
    }
}

/// One area to fill.
pub(super) struct Area {
    pub region: Region,
    pub count: usize,
    /// The largest radius of its agents.
    pub radius: f64,
    pub key: u64,
}

/// What an area is scattered on and among.
pub(super) struct Floor<'a> {
    terrain: Terrain<'a>,
    /// As they are when the simulation starts.
    shapes: Vec<Volume>,
    near_shapes: RectangleIndex,
    /// Those whose starts were given, as centre and radius.
    fixed: &'a [(Vec3, f32)],
    largest_radius: f64,
}

/// An area that is too small: its index, and about how many it holds.
pub(super) struct Overfull(pub usize, pub usize);

impl Area {
    /// How far apart the bounds are: negative where they overlap.
    fn gap(&self, other: &Self) -> f64 {
        let ((low, high), (other_low, other_high)) = (self.region.bounds, other.region.bounds);
        (low - other_high).max(other_low - high).max_element()
    }

    fn may_touch(&self, other: &Self) -> bool {
        self.gap(other) < self.radius + other.radius + ELBOW_ROOM
    }
}

/// Moves into `group` every one of `others` that a chain of links joins to it.
fn gather(group: &mut Vec<usize>, others: &mut Vec<usize>, linked: impl Fn(usize, usize) -> bool) {
    let mut next = 0;
    while let Some(&member) = group.get(next) {
        group.extend(others.extract_if(.., |&mut other| linked(other, member)));
        next += 1;
    }
    group.sort_unstable();
}

impl<'a> Floor<'a> {
    pub fn new(
        terrain: Terrain<'a>,
        shapes: Vec<Volume>,
        fixed: &'a [(Vec3, f32)],
        largest_radius: f64,
    ) -> Self {
        let bounds = shapes.iter().map(|shape| shape.bounds(largest_radius as f32));
        Self {
            terrain,
            near_shapes: RectangleIndex::new(bounds.collect()),
            shapes,
            fixed,
            largest_radius,
        }
    }

    /// Each area's starts.
    pub fn scatter(&self, areas: &[Area]) -> Result<Vec<Vec<Site>>, Overfull> {
        for (index, area) in areas.iter().enumerate() {
            let room = area.region.room(area.radius);
            if room > MANY && area.count > room {
                return Err(Overfull(index, room));
            }
        }
        let mut starts = vec![Vec::new(); areas.len()];
        let mut waiting: Vec<usize> = (0..areas.len()).collect();
        while let Some(first) = waiting.pop() {
            let mut group = vec![first];
            gather(&mut group, &mut waiting, |a, b| areas[a].may_touch(&areas[b]));
            self.throw(areas, &group, &mut starts);
            let (mut short, mut filled): (Vec<_>, Vec<_>) =
                group.iter().partition(|&&index| starts[index].len() < areas[index].count);
            if !short.is_empty() && self.pack(areas, &short, &filled, &mut starts).is_err() {
                // Those scattered over the same ground waste room, and must be packed as well.
                gather(&mut short, &mut filled, |a, b| areas[a].gap(&areas[b]) < 0.0);
                self.pack(areas, &short, &filled, &mut starts)?;
            }
        }
        Ok(starts)
    }

    /// Those whose starts were given, and those of the `filled` areas.
    fn occupancy(&self, areas: &[Area], filled: &[usize], starts: &[Vec<Site>]) -> Occupancy {
        let mut taken = Occupancy::new(self.largest_radius, self.terrain.limits().headroom);
        self.fixed.iter().for_each(|&(at, radius)| taken.add(at, radius));
        for &index in filled {
            starts[index].iter().for_each(|site| taken.add(site.at, areas[index].radius as f32));
        }
        taken
    }

    /// The site on the ground, if it is clear of the walls and in no solid or shape.
    pub fn standing_room(&self, radius: f64, site: Site) -> Option<Site> {
        let (at, radius) = (self.terrain.dropped(site.at)?, radius as f32);
        let touches = |shape: usize| {
            let footprint = self.shapes[shape].footprint(at.y, STATURE);
            footprint.is_some_and(|footprint| footprint.clearance(at.xz()).1 < radius)
        };
        let free = self.terrain.is_clear_of_walls(at, radius)
            && !self.terrain.is_in_solid(at)
            && !self.near_shapes.holding(at.xz()).any(touches);
        free.then_some(Site { at, ..site })
    }

    /// Throws darts in turns. An area stops short when its darts find no room.
    fn throw(&self, areas: &[Area], group: &[usize], starts: &mut [Vec<Site>]) {
        let (mut taken, mut throwing) = (self.occupancy(areas, &[], starts), group.to_vec());
        for turn in 0.. {
            if throwing.iter().all(|&index| turn >= areas[index].count) {
                break;
            }
            throwing.retain(|&index| {
                let found = self.dart(&areas[index], turn, &taken);
                if let Some(site) = found {
                    taken.add(site.at, areas[index].radius as f32);
                    starts[index].extend((turn < areas[index].count).then_some(site));
                }
                found.is_some()
            });
        }
        // Those that stopped short try again without the ghosts.
        let mut taken = self.occupancy(areas, group, starts);
        for &index in group {
            while starts[index].len() < areas[index].count {
                let Some(site) = self.dart(&areas[index], starts[index].len(), &taken) else {
                    break;
                };
                taken.add(site.at, areas[index].radius as f32);
                starts[index].push(site);
            }
        }
    }

    fn dart(&self, area: &Area, turn: usize, taken: &Occupancy) -> Option<Site> {
        let mut random = Random::new(area.key, turn, Purpose::Start);
        let throws = (0..200 * THROWS).filter_map(|_| area.region.throw(&mut random));
        let mut landed = throws
            .filter_map(|site| self.standing_room(area.radius, site))
            .take(THROWS)
            .enumerate();
        let room = |throw| area.radius * SLACK + if throw < 12 { ELBOW_ROOM } else { 0.0 };
        landed
            .find(|(throw, site)| taken.is_free(site.at, room(*throw) as f32))
            .map(|(_, site)| site)
    }

    /// Stands a group on places drawn from the closest packing, round the `filled` areas' starts.
    fn pack(
        &self,
        areas: &[Area],
        group: &[usize],
        filled: &[usize],
        starts: &mut [Vec<Site>],
    ) -> Result<(), Overfull> {
        let mut taken = self.occupancy(areas, filled, starts);
        for &index in group {
            let area = &areas[index];
            let is_free = |site: &Site| taken.is_free(site.at, (area.radius * SLACK) as f32);
            let mut sites = area.region.packed(
                2.0 * area.radius * SLACK * SLACK,
                area.count,
                |turn| Random::new(area.key, turn, Purpose::Start),
                |site| self.standing_room(area.radius, site).filter(is_free),
            );
            if sites.len() < area.count {
                // Darts do better than rows in a strip that is narrower than a row.
                let thrown = Some(starts[index].len()).filter(|&thrown| thrown < area.count);
                return Err(Overfull(index, sites.len().max(thrown.unwrap_or(0))));
            }
            sites.truncate(area.count);
            sites.iter().for_each(|site| taken.add(site.at, area.radius as f32));
            starts[index] = sites;
        }
        Ok(())
    }
}
