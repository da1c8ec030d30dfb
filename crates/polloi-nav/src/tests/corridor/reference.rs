//! Slow and plain answers for a flat floor.

use glam::DVec2;

use super::{SIZE, point, rectangle};
use crate::{Dice, contains};

type Segment = [DVec2; 2];

/// A square with convex blocks on it.
pub struct Plan {
    blocks: Vec<Vec<DVec2>>,
    walls: Vec<Segment>,
}

pub fn foot([from, to]: Segment, at: DVec2) -> DVec2 {
    from.lerp(
        to,
        ((at - from).dot(to - from) / from.distance_squared(to).max(1e-30)).clamp(0.0, 1.0),
    )
}

fn crossing([a, b]: Segment, [c, d]: Segment) -> Option<DVec2> {
    let (near, far) = ((d - c).perp_dot(a - c), (d - c).perp_dot(b - c));
    let parts = ((b - a).perp_dot(c - a) > 0.0) != ((b - a).perp_dot(d - a) > 0.0);
    (parts && (near > 0.0) != (far > 0.0)).then(|| a.lerp(b, near / (near - far)))
}

/// The shortest line from one segment to another.
fn bridge(one: Segment, other: Segment) -> Segment {
    let lines = one.map(|end| [end, foot(other, end)]).into_iter();
    let lines = lines.chain(other.map(|end| [foot(one, end), end]));
    let lines = lines.chain(crossing(one, other).map(|at| [at, at]));
    lines.min_by(|a, b| a[0].distance(a[1]).total_cmp(&b[0].distance(b[1]))).unwrap()
}

fn sides(ring: &[DVec2]) -> impl Iterator<Item = Segment> {
    (0..ring.len()).map(|index| [ring[index], ring[(index + 1) % ring.len()]])
}

impl Plan {
    pub fn new(blocks: &[Vec<DVec2>]) -> Self {
        let border = rectangle(0.0, 0.0, SIZE, SIZE);
        let walls = blocks.iter().chain([&border]).flat_map(|ring| sides(ring)).collect();
        Self { blocks: blocks.to_vec(), walls }
    }

    /// How far a point is from the walls. It is negative off the floor.
    pub fn room(&self, at: DVec2) -> f64 {
        let room =
            self.walls.iter().map(|&wall| foot(wall, at).distance(at)).fold(f64::MAX, f64::min);
        let is_off = at.min_element() < 0.0 || at.max_element() > SIZE;
        if is_off || self.blocks.iter().any(|block| contains(block, at)) { -room } else { room }
    }

    pub fn point_with_room(&self, dice: &mut Dice, room: f64) -> DVec2 {
        std::iter::repeat_with(|| point(dice)).find(|&at| self.room(at) > room).unwrap()
    }

    pub fn gap(&self, line: Segment) -> f64 {
        let bridges = self.walls.iter().map(|&wall| bridge(wall, line));
        bridges.map(|[from, to]| from.distance(to)).fold(f64::MAX, f64::min)
    }

    /// Whether a line goes more than a millimetre into a block.
    pub fn is_blocked(&self, [from, to]: Segment) -> bool {
        self.blocks.iter().any(|block| {
            let (mut enters, mut leaves) = (0.0f64, 1.0f64);
            for [a, b] in sides(block) {
                let [near, far] =
                    [from, to].map(|end| (b - a).normalize().perp_dot(end - a) - 1e-3);
                match (near > 0.0, far > 0.0) {
                    (false, false) => return false,
                    (false, true) => enters = enters.max(near / (near - far)),
                    (true, false) => leaves = leaves.min(near / (near - far)),
                    (true, true) => {}
                }
            }
            enters < leaves
        })
    }

    /// Whether a disc can get between two points where it fits. It cannot just when a ring of walls
    /// and of gaps too narrow for it crosses the line between them an odd number of times.
    pub fn joins(&self, ends: Segment, radius: f64) -> bool {
        let mut odd: Vec<Option<bool>> = vec![None; self.walls.len()];
        for first in 0..odd.len() {
            let mut waiting = vec![(first, odd[first].unwrap_or(false))];
            while let Some((index, is_odd)) = waiting.pop() {
                match odd[index].replace(is_odd) {
                    Some(before) if before != is_odd => return false,
                    Some(_) => continue,
                    None => {}
                }
                for (other, &wall) in self.walls.iter().enumerate() {
                    let [from, to] = bridge(self.walls[index], wall);
                    if from.distance(to) < 2.0 * radius {
                        let legs = [[self.walls[index][0], from], [from, to], [to, wall[0]]];
                        let crossed = legs.iter().filter_map(|&leg| crossing(leg, ends)).count();
                        waiting.push((other, is_odd ^ (crossed % 2 == 1)));
                    }
                }
            }
        }
        true
    }

    /// The true shortest length between each pair of ends, on a visibility graph.
    pub fn shortest(&self, pairs: &[Segment]) -> Vec<f64> {
        let corners = self.blocks.iter().flatten().filter(|&&at| self.room(at) > -1e-9);
        let points: Vec<DVec2> = pairs.iter().flatten().chain(corners).copied().collect();
        let length =
            |a: DVec2, b| if self.is_blocked([a, b]) { f64::INFINITY } else { a.distance(b) };
        let mut lengths: Vec<Vec<f64>> =
            points.iter().map(|&a| points.iter().map(|&b| length(a, b)).collect()).collect();
        for by in 2 * pairs.len()..points.len() {
            let onward = lengths[by].clone();
            for row in &mut lengths {
                let first = row[by];
                row.iter_mut().zip(&onward).for_each(|(own, rest)| *own = own.min(first + rest));
            }
        }
        (0..pairs.len()).map(|pair| lengths[2 * pair][2 * pair + 1]).collect()
    }
}
