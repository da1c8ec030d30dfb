//! A corridor as a row of openings that keep a clearance and a side, and the string through them.

use glam::DVec2;

use super::Lane;
use super::cells::{Girth, Spot};
use super::graph::{Graph, NONE};
use super::site::{Disc, Site, Spoke};
use crate::plane::on_segment;

/// A route keeps to its lane in passages up to twice this wide, in metres, and is freer in wider.
const WIDEST_LANE: f64 = 5.0;
/// The cosine of the most that a route turns at once round a corner, which is 30°.
const SHARPEST: f64 = 0.866;
/// A route's ends may be near walls. It keeps at most this part of a wall's distance from an end.
const MERGING: f64 = 0.7;

/// An opening across a corridor, with the end on the `perp` side first.
#[derive(Clone, Copy, Debug)]
pub(super) struct Portal {
    pub ends: [DVec2; 2],
    pub disc: Disc,
    pub id: u32,
    /// Whether the start is short of it, and whether the goal is beyond it.
    parts: [bool; 2],
}

/// A disc with the spokes to its centre.
#[derive(Clone, Copy)]
struct Section {
    disc: Disc,
    spokes: [Spoke; 2],
}

impl Section {
    #[inline(always)]
    fn new([left, right]: [&Site; 2], disc: Disc) -> Self {
        let scale = 1.0 / disc.room.max(1e-12);
        let spoke = |site: &Site| match site.is_corner() {
            true => Spoke { foot: site.from, normal: (disc.centre - site.from) * scale },
            false => Spoke { foot: disc.centre - site.normal * disc.room, normal: site.normal },
        };
        Self { disc, spokes: [spoke(left), spoke(right)] }
    }
}

/// Makes a corridor's portals.
pub(super) struct Corridor<'a> {
    pub ends: [Spot; 2],
    pub girth: Girth,
    pub clearance: f64,
    pub lane: Lane,
    pub portals: &'a mut Vec<Portal>,
}

impl Corridor<'_> {
    /// Lays portals along some halves, and gives those that lie between the ends.
    pub fn lay(&mut self, graph: &Graph, halves: &[u32]) -> &[Portal] {
        self.portals.clear();
        let is_round = self.girth.radius > 0.0 || self.clearance > 0.0 || self.lane != Lane::Any;
        // Where the last half ended, unless that was at a fork.
        let mut before = None;
        for (index, &half) in halves.iter().enumerate() {
            let (own, discs, side) =
                (graph.edge(half / 2), graph.discs(half / 2), half as usize % 2);
            let sites = [&own.sites[side], &own.sites[1 - side]];
            let start = if index == 0 { self.ends[0].disc } else { discs[side] };
            let end = if index + 1 == halves.len() { self.ends[1].disc } else { discs[1 - side] };
            let start = before.unwrap_or_else(|| {
                let start = Section::new(sites, start);
                self.open(&start, own.id);
                start
            });
            let end = Section::new(sites, end);
            if is_round {
                self.round(sites, [&start, &end], own.id, 6);
            }
            self.open(&end, own.id);
            before = graph.node(own.nodes[1 - side]).halves.contains(&NONE).then_some(end);
        }
        let first = self.portals.iter().position(|portal| portal.parts[0]);
        let last = self.portals.iter().rposition(|portal| portal.parts[1]);
        first.zip(last).and_then(|(first, last)| self.portals.get(first..=last)).unwrap_or(&[])
    }

    /// Lays enough portals between two sections that their chords keep the radius from a corner.
    #[inline(always)]
    fn round(&mut self, sites: [&Site; 2], [start, end]: [&Section; 2], id: u32, depth: u32) {
        let side = usize::from(!sites[0].is_corner());
        let cosine = start.spokes[side].normal.dot(end.spokes[side].normal);
        let kept = self.girth.kept.min(start.disc.room).min(end.disc.room);
        let needed = (f64::from(self.girth.needed) - 4e-4).max(0.0);
        let cuts = cosine < SHARPEST || kept * kept * (1.0 + cosine) < 2.0 * needed * needed;
        if cuts && depth > 0 && sites[side].is_corner() {
            self.halve(sites, [start, end], id, depth);
        }
    }

    fn halve(&mut self, sites: [&Site; 2], [start, end]: [&Section; 2], id: u32, depth: u32) {
        let side = usize::from(!sites[0].is_corner());
        let (one, other) = (start.spokes[side], end.spokes[side]);
        let spoke = Spoke { normal: (one.normal + other.normal).normalize_or_zero(), ..one };
        let (least, most) =
            (start.disc.room.min(end.disc.room), start.disc.room.max(end.disc.room));
        let disc = spoke.disc(sites[1 - side].touch(spoke).min(most).max(least));
        let middle = Section::new(sites, disc);
        self.round(sites, [start, &middle], id, depth - 1);
        self.open(&middle, id);
        self.round(sites, [&middle, end], id, depth - 1);
    }

    #[inline(always)]
    fn open(&mut self, &Section { disc, spokes }: &Section, id: u32) {
        let least = self.girth.kept.min(disc.room);
        let mut ends = spokes.map(|spoke| spoke.at(least));
        let ahead = (spokes[1].foot - spokes[0].foot).perp();
        let [start, goal] = self.ends.map(|spot| spot.at);
        let parts = [ends[0] - start, goal - ends[0]].map(|offset| ahead.dot(offset) > 1e-9);
        if self.clearance > 0.0 || self.lane != Lane::Any {
            let (clear, lane) =
                ((least + self.clearance).min(disc.room), disc.room.min(WIDEST_LANE));
            let far = (1.5 * lane).min(2.0 * disc.room - clear).max(clear);
            // With Y up, the `perp` side of a way in plan is on the walker's right.
            let wanted = match self.lane {
                Lane::Any => [clear; 2],
                Lane::Left => [far, clear],
                Lane::Middle => [clear.max(lane); 2],
                Lane::Right => [clear, far],
            };
            let kept = [0, 1].map(|side| {
                let foot = spokes[side].foot;
                let near = foot.distance_squared(start).min(foot.distance_squared(goal));
                let is_near = wanted[side] * wanted[side] > MERGING * MERGING * near;
                if is_near { least.max(MERGING * near.sqrt()) } else { wanted[side] }
            });
            let common = kept[0].min(kept[1]);
            let [from, to] = spokes.map(|spoke| spoke.at(common));
            let parts = kept.map(|kept| (kept - common) / (2.0 * (disc.room - common)).max(1e-9));
            ends = [from.lerp(to, parts[0]), to.lerp(from, parts[1])];
        }
        self.portals.push(Portal { ends, disc, id, parts });
    }
}

/// The bends of the shortest line through portals, each with its portal's index, by the funnel
/// algorithm. Lanes can make portals overlap, so each funnel opens on one that faces its apex.
pub(super) fn pull(start: DVec2, portals: &[Portal], goal: DVec2) -> Vec<(DVec2, usize)> {
    let (mut apex, mut bends) = (start, Vec::with_capacity(32));
    let (mut sides, mut index) = (None::<[(DVec2, usize); 2]>, 0);
    while index <= portals.len() {
        let ends = portals.get(index).map_or([goal; 2], |portal| portal.ends);
        let rays = ends.map(|end| end - apex);
        let mut bend = None;
        if let Some(sides) = &mut sides {
            for (side, turn) in [(0, 1.0), (1, -1.0)] {
                if turn * (sides[side].0 - apex).perp_dot(rays[side]) <= 0.0 {
                    if turn * (sides[1 - side].0 - apex).perp_dot(rays[side]) < 0.0 {
                        bend = Some(sides[1 - side]);
                        break;
                    }
                    sides[side] = (ends[side], index);
                }
            }
        } else if rays[1].perp_dot(rays[0]) > 1e-9 {
            sides = Some(ends.map(|end| (end, index)));
        } else {
            let nearest = on_segment(ends[0], ends[1], apex);
            bend = (nearest.distance_squared(apex) > 1e-10).then_some((nearest, index));
        }
        if let Some(bend) = bend {
            bends.extend((bend.1 < portals.len()).then_some(bend));
            (apex, index, sides) = (bend.0, bend.1, None);
        }
        index += 1;
    }
    bends
}
