//! What a road or a path shows: its edges, its edge regions, and the way that it flows.

use glam::{DMat4, Quat, Vec3};
use polloi_job::Result;
use polloi_nav::smooth;
use polloi_shot::Up;

use super::lines::{Lines, PIECES};
use super::locator::{CONTENTS, upright, wire};
use crate::CENTIMETRES;
use crate::drawing::Batch;
use crate::node::Node;
use crate::nodes::ROAD;
use crate::shot::{curve_of, polyline, widths_of};

/// The most rows of arrows, or rings, along one curve.
const MOST_MARKS: f32 = 40.0;

/// A place on the middle, with Y up and in centimetres.
#[derive(Clone, Copy)]
struct Station {
    at: Vec3,
    /// The unit way that it runs.
    along: Vec3,
    /// Half of the width there.
    reach: f32,
}

impl Station {
    /// From the middle to the left edge.
    fn left(self) -> Vec3 {
        Vec3::Y.cross(self.along).normalize_or(Vec3::X) * self.reach
    }

    /// From the middle to the top of a tube.
    fn up(self) -> Vec3 {
        self.along.cross(self.left())
    }
}

pub(super) fn batch(node: &Node, up: Up) -> Result<Batch> {
    let points = polyline(node.scene, &curve_of(node)?, None)?;
    let placed = DMat4::from_translation(points[0]) * upright(up);
    let inward = placed.inverse();
    let metres: Vec<_> =
        points.iter().map(|&at| inward.transform_point3(at) / CENTIMETRES).collect();
    let points: Vec<Vec3> = smooth(&metres).into_iter().map(|at| at * CENTIMETRES as f32).collect();
    let number = |attribute| node.number(attribute).map(|own| own as f32);
    let (width, edge, turn) = (number("width")?, number("flowEdge")?, number("flowOrientation")?);
    let (stations, marks) = stations(&points, width, &widths_of(node)?);
    let lines =
        if node.kind.id == ROAD.id { road(&stations, edge) } else { tube(&stations, &marks, edge) };
    let lines = marks.into_iter().fold(lines, |lines, mark| flow(lines, mark, edge, turn));
    Ok(wire(CONTENTS, lines.finish(), vec![placed]))
}

/// One at each point, and others that are evenly spaced.
fn stations(points: &[Vec3], width: f32, widths: &[f64]) -> (Vec<Station>, Vec<Station>) {
    let (mut distances, last) = (vec![0.0], points.len() - 1);
    for two in points.windows(2) {
        distances.push(distances[distances.len() - 1] + two[0].distance(two[1]));
    }
    let length = distances[last];
    if !(length > 0.0 && length.is_finite()) {
        return Default::default();
    }
    let reach = |distance: f32| {
        let Some(end) = widths.len().checked_sub(1) else { return width / 2.0 };
        let place = distance / length * end as f32;
        let [from, to] = [place as usize, place as usize + 1].map(|at| widths[at.min(end)] as f32);
        width / 2.0 * (from + (to - from) * place.fract())
    };
    let is_closed = last > 1 && points[0].abs_diff_eq(points[last], 0.01);
    let station = |at: usize| {
        let before = if at == 0 && is_closed { last - 1 } else { at.saturating_sub(1) };
        let after = if at == last && is_closed { 1 } else { last.min(at + 1) };
        let along = (points[after] - points[before]).normalize_or(Vec3::Z);
        Station { at: points[at], along, reach: reach(distances[at]) }
    };
    let stations: Vec<Station> = (0..=last).map(station).collect();
    let count = (length / width).clamp(1.0, MOST_MARKS) as usize;
    let mark = |index: usize| {
        let distance = length * (index as f32 + 0.5) / count as f32;
        let to = distances.partition_point(|&own| own <= distance).clamp(1, last);
        let part = (distance - distances[to - 1]) / (distances[to] - distances[to - 1]);
        let (from, to) = (stations[to - 1], stations[to]);
        let along = from.along.lerp(to.along, part).normalize_or(from.along);
        Station { at: from.at.lerp(to.at, part), along, reach: reach(distance) }
    };
    let marks = (0..count).map(mark).collect();
    (stations, marks)
}

fn road(stations: &[Station], edge: f32) -> Lines {
    [1.0, 1.0 - edge, edge - 1.0, -1.0].into_iter().fold(Lines::default(), |lines, share| {
        lines.strip(stations.iter().map(|own| own.at + own.left() * share))
    })
}

fn tube(stations: &[Station], marks: &[Station], edge: f32) -> Lines {
    let mut lines = Lines::default();
    for (left, up) in [(1.0, 0.0), (-1.0, 0.0), (0.0, 1.0), (0.0, -1.0)] {
        lines = lines.strip(stations.iter().map(|own| own.at + own.left() * left + own.up() * up));
    }
    for own in marks.iter().chain(stations.first()).chain(stations.last()) {
        for share in [1.0, 1.0 - edge] {
            lines = lines.circle(own.at, [own.left() * share, own.up() * share], PIECES);
        }
    }
    lines
}

/// An arrow on the middle, and one at each edge that turns inwards as the flow does there.
fn flow(lines: Lines, mark: Station, edge: f32, turn: f32) -> Lines {
    let arrow = |lines: Lines, side: f32, length: f32| {
        let turned = Quat::from_rotation_y(-side * turn);
        let (ahead, across) =
            (turned * mark.along * mark.reach * length, turned * mark.left() * length / 5.0);
        let from = mark.at + mark.left() * side;
        let head = [ahead * 0.7 + across, ahead, ahead * 0.7 - across];
        lines.strip([from, from + ahead]).strip(head.map(|point| from + point))
    };
    let sides = [1.0, -1.0].into_iter().filter(|_| edge > 0.0);
    sides.fold(arrow(lines, 0.0, 0.8), |lines, side| arrow(lines, side, 0.5))
}
