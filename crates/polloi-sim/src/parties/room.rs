//! How much room a party has on either side, between walls, shapes at rest and dear regions.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3Swizzles};
use polloi_nav::{Costs, Ground, RectangleIndex, Regions, Volume};
use polloi_shot::Shot;

use super::left_of;

/// What is within this ahead or behind, in metres, is alongside.
const ALONGSIDE: f32 = 0.5;
/// No party looks further than this, in metres.
const FURTHEST: f32 = 40.0;
/// A region is kept out of if it costs more than this times the ground underfoot.
const DEAR: f32 = 2.0;
/// Metres of height that must be clear of shapes.
const STATURE: f32 = 1.8;

pub(super) struct Room<'a> {
    shot: &'a Shot,
    ground: Arc<Ground>,
    reach: f32,
    regions: Regions,
    /// The walls, and from the index `borders` on, the borders of regions.
    walls: Vec<[Vec3; 2]>,
    borders: usize,
    near_walls: RectangleIndex,
    /// Those that are at rest in this step.
    shapes: Vec<Volume>,
    near_shapes: RectangleIndex,
}

impl<'a> Room<'a> {
    /// For parties that look no further than `reach`.
    pub fn new(shot: &'a Shot, ground: Arc<Ground>, reach: f32) -> Self {
        let (mut walls, reach) = (Vec::new(), reach.min(FURTHEST));
        if !ground.is_endless() {
            walls.extend(ground.floor().walls().map(|side| ground.floor().ends(side)));
        }
        let (borders, areas) = (walls.len(), shot.navigation.regions.iter());
        for own in areas.clone() {
            let corners = own.outline.iter().map(|at| Vec3::new(at.x, own.height, at.y));
            walls.extend(corners.clone().zip(corners.cycle().skip(1)).map(<[Vec3; 2]>::from));
        }
        let regions = Regions::new(ground.clone(), areas.map(|own| (&own.outline[..], own.height)));
        let bounds = |[a, b]: &[Vec3; 2]| [a.min(*b).xz() - reach, a.max(*b).xz() + reach];
        let near_walls = RectangleIndex::new(walls.iter().map(bounds).collect());
        let (shapes, near_shapes) = (Vec::new(), RectangleIndex::new(Vec::new()));
        Self { shot, ground, reach, regions, walls, borders, near_walls, shapes, near_shapes }
    }

    /// The same, reading another shot.
    pub fn on<'b>(self, shot: &'b Shot) -> Room<'b> {
        Room { shot, ..self }
    }

    pub fn move_to(&mut self, time: f64) {
        let at_rest = self.shot.obstacles().filter_map(|(_, own)| {
            let volume = own.volume(time);
            (volume.bounds(0.0) == own.volume(time + 0.5).bounds(0.0)).then_some(volume)
        });
        self.shapes = at_rest.collect();
        let bounds = self.shapes.iter().map(|own| own.bounds(self.reach));
        self.near_shapes = RectangleIndex::new(bounds.collect());
    }

    /// Metres to the left and to the right of an agent who will go `straight` metres `ahead`, up to
    /// `most`. What it is coming to counts already, as wider by `taper` for each metre off.
    pub fn beside(
        &self,
        (agent, feet): (usize, Vec3),
        ahead: Vec2,
        straight: f32,
        [most, taper]: [f32; 2],
    ) -> [f32; 2] {
        let (at, mut room) = (feet.xz(), [most; 2]);
        let depth = straight.min(most / taper).min(self.reach).max(ALONGSIDE);
        let seen =
            |point: Vec2| Vec2::new((point - at).dot(left_of(ahead)), (point - at).dot(ahead));
        let mut note = |point: Vec2| {
            let side = &mut room[usize::from(point.x < 0.0)];
            *side = side.min(point.x.abs() + taper * (point.y - ALONGSIDE).max(0.0));
        };
        let costs = Costs { regions: &self.regions, each: &self.shot.preferences(agent).costs };
        let is_dear_beyond = |point: Vec2| {
            let beyond = left_of(ahead) * (point.x + 0.1_f32.copysign(point.x)) + ahead * point.y;
            costs.at(feet + Vec3::new(beyond.x, 0.0, beyond.y)) > DEAR * costs.at(feet)
        };
        for wall in self.near_walls.holding(at) {
            let [from, to] = self.walls[wall];
            let (start, end) = (seen(from.xz()), seen(to.xz()));
            if start.y.max(end.y) < -ALONGSIDE || start.y.min(end.y) > depth {
                continue;
            }
            let parts = match end.y - start.y {
                span if span.abs() < 1e-4 => [0.0, 0.5, 1.0],
                span => {
                    [-ALONGSIDE, ALONGSIDE, depth].map(|y| ((y - start.y) / span).clamp(0.0, 1.0))
                }
            };
            for part in parts {
                let (point, rise) = (start.lerp(end, part), from.lerp(to, part).y - feet.y);
                let bars = match wall < self.borders {
                    true => rise.abs() < self.ground.limits().headroom,
                    false => point.x.abs() < most && is_dear_beyond(point),
                };
                if bars {
                    note(point);
                }
            }
        }
        for shape in self.near_shapes.holding(at) {
            let Some(footprint) = self.shapes[shape].footprint(feet.y, STATURE) else { continue };
            for probe in (0..=depth as usize).map(|metres| at + ahead * metres as f32) {
                let (away, distance) = footprint.clearance(probe);
                let point = seen(probe - away * distance);
                if distance > 0.0 && (-ALONGSIDE..=depth).contains(&point.y) {
                    note(point);
                }
            }
        }
        room
    }

    /// Whether a straight line over the floor gets to a point.
    pub fn is_clear(&self, feet: Vec3, to: Vec2) -> bool {
        let (at, (way, length)) = (feet.xz(), (to - feet.xz()).normalize_and_length());
        let is_hit = |shape: usize| {
            let footprint = self.shapes[shape].footprint(feet.y, STATURE);
            footprint.is_some_and(|own| own.hit(at, way, length, 0.1).is_some())
        };
        let is_walled = || {
            let floor = self.ground.floor();
            floor.locate(feet).is_some_and(|from| floor.walk(from, to).wall.is_some())
        };
        let has_walls = self.near_walls.holding(at).any(|wall| wall < self.borders);
        !(self.near_shapes.holding(at).any(is_hit) || (has_walls && is_walled()))
    }
}

/// Fits a span from `right` up to `left` into the `room` on its left and right, less a `margin`.
/// Gives what to scale it by and then add to it.
pub(super) fn fit([left, right]: [f32; 2], room: [f32; 2], margin: f32) -> [f32; 2] {
    let (most, least) = (room[0] - margin, margin - room[1]);
    if most - least >= left - right {
        return [1.0, (least - right).max(0.0) + (most - left).min(0.0)];
    }
    let scale = (most - least).max(0.0) / (left - right).max(1e-3);
    [scale, most.midpoint(least) - scale * left.midpoint(right)]
}
