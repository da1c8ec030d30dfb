//! An obstacle's outline, and where it enters the discs of an edge.

use glam::{DVec2, Vec2};

use super::carve::{Intruder, Piece, Stretch};
use super::curve::Curve;
use super::graph::NONE;
use super::site::{Disc, Site, Spoke};
use crate::plane::hull_of_sorted;

/// About how far an outline is grown, in metres, so that it overlaps what it only touched.
const SWELL: f64 = 1e-4;

pub(super) struct Convex {
    /// Each starts where the one after it ends, and faces out.
    walls: Vec<Site>,
    pub bounds: [DVec2; 2],
}

impl Convex {
    /// The hull of the finite points, if there are any. No two `id`s grow it alike, so equal
    /// obstacles do not share walls.
    pub fn around(outline: &[Vec2], id: u32) -> Option<Self> {
        let swell = SWELL * (1.0 + f64::from(id.wrapping_mul(0x9E37_79B9)) / f64::from(u32::MAX));
        let points = outline.iter().filter(|at| at.is_finite()).map(|at| at.as_dvec2());
        let points: Vec<DVec2> = points.collect();
        let mut corners = hull(points.clone());
        if corners.len() < 3 {
            let specks = [DVec2::X, DVec2::Y, -DVec2::ONE].map(|offset| offset * swell);
            corners = hull(points.iter().flat_map(|&at| specks.map(|by| at + by)).collect());
        }
        let count = corners.len();
        let grown = (0..count).map(|index| {
            let [before, own, after] = [count - 1, 0, 1].map(|by| corners[(index + by) % count]);
            let outwards = [before - own, own - after].map(|side| side.perp().normalize_or_zero());
            let sum = outwards[0] + outwards[1];
            own + sum * (2.0 * swell / sum.length_squared().max(0.25))
        });
        let corners = hull(grown.collect());
        let pairs = corners.iter().zip(corners.iter().cycle().skip(1));
        let low = corners.iter().copied().reduce(DVec2::min)?;
        let high = corners.iter().copied().reduce(DVec2::max)?;
        let walls = pairs.map(|(&own, &after)| Site::wall(after, own, NONE)).collect();
        Some(Self { walls, bounds: [low, high] })
    }

    fn sites(&self) -> impl Iterator<Item = Site> {
        self.walls.iter().flat_map(|&wall| [wall, Site::corner(wall.from, NONE)])
    }

    fn holds(&self, at: DVec2) -> bool {
        self.walls.iter().all(|wall| wall.normal.dot(at - wall.from) <= 0.0)
    }

    /// Its nearest point, which is the point itself inside it.
    pub fn nearest(&self, at: DVec2) -> DVec2 {
        if self.holds(at) {
            return at;
        }
        let feet = self.walls.iter().map(|wall| wall.foot(at));
        feet.min_by(|a, b| a.distance_squared(at).total_cmp(&b.distance_squared(at))).unwrap_or(at)
    }

    pub fn enters(&self, disc: &Disc) -> bool {
        disc.power(disc.centre.clamp(self.bounds[0], self.bounds[1])) <= 0.0
            && disc.power(self.nearest(disc.centre)) <= 0.0
    }

    /// The spans of a curve whose discs it enters, in order.
    pub fn spans(&self, curve: &Curve) -> Vec<[f64; 2]> {
        let (mut marks, mut spans) = (Vec::new(), Vec::<[f64; 2]>::new());
        curve.divide(self.sites().map(|site| curve.touches(&site)), &mut marks);
        for pair in marks.windows(2) {
            if self.enters(&curve.disc(0.5 * (pair[0] + pair[1]))) {
                match spans.last_mut() {
                    Some(last) if pair[0] - last[1] < 1e-9 => last[1] = pair[1],
                    _ => spans.push([pair[0], pair[1]]),
                }
            }
        }
        spans
    }

    /// The stretches of an edge that it displaces, made to agree with which nodes it displaces.
    pub fn stretches(&self, edge: u32, curve: &Curve, nodes: [bool; 2]) -> Vec<Stretch> {
        let (mut spans, [first, last]) = (self.spans(curve), curve.span);
        spans.retain(|span| span[1] - span[0] > 1e-9 || nodes.contains(&true));
        if nodes[0] && spans.first().is_none_or(|span| span[0] > first + 1e-9) {
            spans.insert(0, [first; 2]);
        }
        if nodes[1] && spans.last().is_none_or(|span| span[1] < last - 1e-9) {
            spans.push([last; 2]);
        }
        let stretch = |span: &[f64; 2]| Stretch { edge, cuts: span.map(|t| Some(curve.disc(t))) };
        let mut stretches: Vec<_> = spans.iter().map(stretch).collect();
        for end in (0..2).filter(|&end| nodes[end]) {
            stretches[end * (spans.len() - 1)].cuts[end] = None;
        }
        stretches
    }

    /// The site that a disc which grows along a spoke touches first, and its room then.
    fn first_touched(&self, spoke: Spoke) -> Option<(Site, f64)> {
        let touches = self.sites().map(|site| (site, site.touch(spoke))).filter(|(site, room)| {
            let centre = spoke.at(*room);
            let along = site.to - site.from;
            site.is_corner()
                || *room >= 0.0
                    && along.dot(centre - site.from) >= 0.0
                    && along.dot(centre - site.to) <= 0.0
        });
        touches.min_by(|a, b| a.1.total_cmp(&b.1))
    }
}

impl Intruder for Convex {
    fn touch(&self, spoke: Spoke) -> f64 {
        let touched = self.first_touched(spoke).filter(|_| !self.holds(spoke.foot));
        touched.map_or(0.0, |(_, room)| room)
    }

    fn divide(&self, site: &Site, [first, last]: [Spoke; 2], pieces: &mut Vec<Piece>) {
        // In radians round a corner, and in metres along a wall.
        let gone = |Spoke { foot, normal }: Spoke| {
            if !site.is_corner() {
                return first.normal.perp_dot(foot - first.foot);
            }
            let angle = libm::atan2(first.normal.perp_dot(normal), first.normal.dot(normal));
            if angle < -1.0 { angle + std::f64::consts::TAU } else { angle }
        };
        let spoke_at = |gone: f64| {
            if site.is_corner() {
                return Spoke { normal: DVec2::from_angle(gone).rotate(first.normal), ..first };
            }
            Spoke { foot: first.foot + first.normal.perp() * gone, ..first }
        };
        let mut marks = Vec::new();
        for wall in &self.walls {
            for foot in [wall.from, wall.to] {
                let square = Spoke { foot, normal: wall.normal };
                marks.push(square.disc(site.touch(square)));
            }
            let [near, far] = [wall.from, wall.to].map(|end| site.normal.dot(end - site.from));
            if near * far < 0.0 {
                marks
                    .push(Disc { centre: wall.from.lerp(wall.to, near / (near - far)), room: 0.0 });
            }
        }
        let length = gone(last).max(0.0);
        let marks = marks.into_iter().filter(|disc| disc.room >= 0.0 && disc.room < 1e9);
        let mut marks: Vec<f64> = marks.map(|disc| gone(site.spoke(disc.centre))).collect();
        marks.retain(|&gone| gone > 1e-10 && gone < length - 1e-10);
        marks.extend([0.0, length]);
        marks.sort_unstable_by(f64::total_cmp);
        for pair in marks.windows(2) {
            let (start, middle) = (spoke_at(pair[0]), spoke_at(0.5 * (pair[0] + pair[1])));
            let touched = self.first_touched(middle).filter(|_| !self.holds(middle.foot));
            let facing = touched.map(|(site, _)| site);
            if let Some(last) = pieces.last_mut() {
                if last.facing == facing {
                    continue;
                }
                last.end = start.disc(last.facing.and(facing).map_or(0.0, |_| self.touch(start)));
            }
            pieces.push(Piece { facing, end: Disc::default() });
        }
    }
}

/// The inside is on the `perp` side, and no corner is straight.
fn hull(mut points: Vec<DVec2>) -> Vec<DVec2> {
    points.sort_unstable_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    hull_of_sorted(points, |a, b, c| (b - a).perp_dot(c - b) <= 1e-12)
}
