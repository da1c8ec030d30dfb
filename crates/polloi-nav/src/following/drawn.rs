//! Making a drawn curve fit to follow.

use glam::Vec3;

use super::{Milestone, milestones};
use crate::{CorridorMap, Costs, Place};

/// Metres between the points that are taken of a curve, unless that would make more than so many.
const SPACING: f32 = 0.75;
const MOST_POINTS: f32 = 4000.0;
/// A point of a curve that is further than this above or below the floor is not on it, in metres.
const ALOFT: f32 = 1.0;

/// Evenly spaced points of a curve, each with the length that is left after it.
fn evenly(curve: &[Vec3]) -> Vec<(Vec3, f32)> {
    let total: f32 = curve.windows(2).map(|piece| piece[0].distance(piece[1])).sum();
    let spacing = SPACING.max(total / MOST_POINTS);
    let (mut points, mut gone) = (Vec::new(), 0.0);
    for piece in curve.windows(2) {
        let length = piece[0].distance(piece[1]);
        while let next = points.len() as f32 * spacing
            && next < (gone + length).min(total - 0.25 * spacing)
        {
            points.push((piece[0].lerp(piece[1], (next - gone) / length), total - next));
        }
        gone += length;
    }
    points.extend(curve.last().map(|&end| (end, 0.0)));
    points
}

/// What can be walked of a curve by one who comes from `start`, which may be none of it. It is
/// moved off the walls that it grazes, and `route` takes it round those that it crosses.
///
/// What remains at each milestone is measured on the curve as drawn, so that it means the same
/// however the map changes.
pub fn walkable(
    map: &CorridorMap,
    (curve, start): (&[Vec3], Place),
    [radius, clearance]: [f32; 2],
    costs: Option<Costs>,
    mut route: impl FnMut(Place, Place) -> Option<Vec<Place>>,
) -> Vec<Milestone> {
    let floor = map.floor();
    let mut kept: Vec<(Place, f32)> = Vec::new();
    for (point, remaining) in evenly(curve) {
        let place = floor.locate(point).filter(|&own| (floor.point(own).y - point.y).abs() < ALOFT);
        let Some(place) = place.map(|place| map.stand_off(place, radius + clearance)) else {
            continue;
        };
        let (last, before) = *kept.last().unwrap_or(&(start, remaining));
        if map.wall_distance(place) < radius || (last.at == place.at && !kept.is_empty()) {
            continue;
        }
        if !map.is_clear(last, place, radius) {
            let Some(round) = route(last, place) else { continue };
            let count = if kept.is_empty() { 0 } else { round.len().saturating_sub(1) };
            kept.extend((1..count).map(|index| {
                (round[index], before + (remaining - before) * (index as f32 / count as f32))
            }));
        }
        kept.push((place, remaining));
    }
    let corners = Vec::from_iter(kept.iter().map(|own| map.waypoint(own.0)));
    let mut path = milestones(map, &corners, [radius, clearance], costs);
    path.iter_mut().zip(kept).for_each(|(own, (_, remaining))| own.remaining = remaining);
    path
}
