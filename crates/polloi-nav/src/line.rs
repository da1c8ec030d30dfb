//! The middle of a road or a path, indexed to find its nearest point.

use std::array::from_fn;

use glam::{Vec3, Vec3Swizzles};

/// Boxes in each node of the tree: a power of two.
const FAN: usize = 8;

/// Straight pieces, at least one. It is closed if it ends where it starts.
pub struct Line {
    knots: Vec<Knot>,
    closed: bool,
    /// A tree of boxes round runs of pieces, a level at a time from the single pieces up.
    levels: Vec<Vec<Node>>,
    /// The pieces of each of the lowest nodes.
    runs: Vec<Run>,
}

#[derive(Clone, Copy)]
struct Knot {
    at: Vec3,
    tangent: Vec3,
    /// Of the line's length, up to here.
    share: f32,
}

/// The least and the greatest of X, Y and Z, for each box.
struct Node([[f32; FAN]; 3], [[f32; FAN]; 3]);

/// Pieces seen from above, laid out to be searched at once. The last is repeated to fill the lanes.
struct Run {
    /// X and Z.
    start: [[f32; FAN]; 2],
    along: [[f32; FAN]; 2],
    /// The reciprocal of each one's squared length.
    inverse: [f32; FAN],
}

/// An upright stretch from which the nearest point is sought.
#[derive(Clone, Copy, Debug)]
pub struct Probe {
    /// Its foot.
    pub at: Vec3,
    /// How far it rises.
    pub height: f32,
    /// How much a metre above or below it counts, where one along the ground counts as 1.
    pub weight: f32,
}

/// A point of a line.
#[derive(Clone, Copy, Debug)]
pub struct Station {
    /// Where.
    pub at: Vec3,
    /// The unit way that the line runs, which changes smoothly along it. Zero if it has no length.
    pub tangent: Vec3,
    /// Of the line's length, up to here.
    pub share: f32,
    /// How far the probe is past the end of an open line, or if negative before its start.
    pub beyond: f32,
}

/// The nearest point so far: its squared distance, its piece, and how far along that it is.
type Best = (f32, usize, f32);

impl Line {
    /// Through these points, of which there must be at least one.
    pub fn new(mut points: Vec<Vec3>) -> Self {
        points.dedup();
        points.resize(points.len().max(2), points[0]);
        let pieces = points.len() - 1;
        let closed = pieces > 2 && points[0] == points[pieces];
        let chord = |piece: usize| (points[piece + 1] - points[piece]).normalize_and_length();
        let total: f64 = (0..pieces).map(|piece| f64::from(chord(piece).1)).sum();
        let mut gone = 0.0;
        let knot = |index: usize| {
            let ends = if closed { [pieces - 1, 0] } else { [0, pieces - 1] };
            let before = chord(index.checked_sub(1).unwrap_or(ends[0]));
            let after = chord(if index < pieces { index } else { ends[1] });
            gone += if index > 0 { f64::from(before.1) } else { 0.0 };
            // The shorter piece is the better guide to the tangent.
            let tangent = (before.0 * after.1 + after.0 * before.1).normalize_or_zero();
            Knot { at: points[index], tangent, share: (gone / total.max(1e-9)) as f32 }
        };
        let knots = (0..=pieces).map(knot).collect();

        let mut boxes: Vec<[Vec3; 2]> =
            points.windows(2).map(|ends| [ends[0].min(ends[1]), ends[0].max(ends[1])]).collect();
        let mut levels = Vec::new();
        while levels.is_empty() || boxes.len() > 1 {
            levels.push(boxes.chunks(FAN).map(Node::new).collect());
            let join = |a: [Vec3; 2], b: [Vec3; 2]| [a[0].min(b[0]), a[1].max(b[1])];
            boxes = boxes.chunks(FAN).filter_map(|run| run.iter().copied().reduce(join)).collect();
        }
        let runs = (0..pieces).step_by(FAN).map(|first| Run::new(&points[first..])).collect();
        Self { knots, closed, levels, runs }
    }

    /// The ends of its pieces, in order.
    pub fn stations(&self) -> impl ExactSizeIterator<Item = Station> {
        self.knots.iter().map(|&Knot { at, tangent, share }| Station {
            at,
            tangent,
            share,
            beyond: 0.0,
        })
    }

    /// Its length.
    pub fn length(&self) -> f32 {
        self.knots.windows(2).map(|ends| ends[0].at.distance(ends[1].at)).sum()
    }

    /// The point at a share of its length.
    pub fn at(&self, share: f32) -> Station {
        let after = self.knots.partition_point(|knot| knot.share <= share);
        let piece = after.clamp(1, self.knots.len() - 1) - 1;
        let (from, to) = (self.knots[piece].share, self.knots[piece + 1].share);
        self.station(piece, ((share - from) / (to - from).max(1e-12)).clamp(0.0, 1.0), 0.0)
    }

    /// Its nearest point. This moves smoothly with the probe, inside bends as well, until quite
    /// another part of the line is nearer.
    #[inline]
    pub fn nearest(&self, probe: Probe) -> Station {
        let mut best = (f32::MAX, 0, 0.0);
        self.search(self.levels.len() - 1, 0, &probe, &mut best);
        let (_, mut piece, part) = best;
        let from = probe.level_with(self.station(piece, part, 0.0).at.y);
        // The nearest point jumps where pieces meet. Sharing out the space between the planes that
        // are square to the tangents at their ends has no jump.
        let axes = Vec3::new(1.0, probe.weight.min(1.0), 1.0);
        let ahead = |index: usize| {
            let Knot { at, tangent, .. } = self.knots[index];
            ((from - at) * axes).dot(tangent)
        };
        let last = self.knots.len() - 2;
        for _ in 0..3 {
            let (start, end) = (ahead(piece), ahead(piece + 1));
            piece = match (start < 0.0, end > 0.0) {
                (false, false) => return self.station(piece, start / (start - end).max(1e-9), 0.0),
                (true, false) if piece > 0 || self.closed => piece.checked_sub(1).unwrap_or(last),
                (false, true) if piece < last || self.closed => (piece + 1) % (last + 1),
                (true, false) => return self.station(0, 0.0, start),
                (false, true) => return self.station(last, 1.0, end),
                (true, true) => break,
            };
        }
        self.station(best.1, part, 0.0)
    }

    #[inline]
    fn station(&self, piece: usize, part: f32, beyond: f32) -> Station {
        let (from, to) = (&self.knots[piece], &self.knots[piece + 1]);
        Station {
            at: from.at.lerp(to.at, part),
            tangent: from.tangent.lerp(to.tangent, part).normalize_or_zero(),
            share: from.share + (to.share - from.share) * part,
            beyond,
        }
    }

    fn search(&self, level: usize, node: usize, probe: &Probe, best: &mut Best) {
        if level == 0 && probe.weight == 0.0 {
            let (squared, lane, part) = self.runs[node].nearest(probe.at);
            if squared < best.0 {
                *best = (squared, FAN * node + lane, part);
            }
            return;
        }
        let mut gaps = self.levels[level][node].gaps(probe);
        loop {
            let lane = least(&gaps);
            let is_nearer = gaps[lane] < best.0;
            if !is_nearer {
                return;
            }
            gaps[lane] = f32::INFINITY;
            let child = FAN * node + lane;
            if level > 0 {
                self.search(level - 1, child, probe, best);
                continue;
            }
            let (squared, part) = probe.nearest(self.knots[child].at, self.knots[child + 1].at);
            if squared < best.0 {
                *best = (squared, child, part);
            }
        }
    }
}

/// Unlike `f32::max`, this is one instruction.
#[inline]
fn most(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// The first lane with the least, to within rounding, of numbers that are not negative.
#[inline]
fn least(numbers: &[f32; FAN]) -> usize {
    // Such floats sort as their bits do, and the lane rides in the lowest.
    let keys: [u32; FAN] =
        from_fn(|lane| numbers[lane].to_bits() & !(FAN as u32 - 1) | lane as u32);
    keys.into_iter().fold(u32::MAX, u32::min) as usize % FAN
}

impl Run {
    fn new(points: &[Vec3]) -> Self {
        let piece = |lane: usize| lane.min(points.len() - 2);
        let along = |lane: usize| (points[piece(lane) + 1] - points[piece(lane)]).xz();
        Self {
            start: from_fn(|axis| from_fn(|lane| points[piece(lane)].xz()[axis])),
            along: from_fn(|axis| from_fn(|lane| along(lane)[axis])),
            inverse: from_fn(|lane| along(lane).length_squared().max(1e-12).recip()),
        }
    }

    /// The nearest point, with its lane for its piece.
    #[inline]
    fn nearest(&self, at: Vec3) -> Best {
        let mut parts = [0.0; FAN];
        let squares = from_fn(|lane| {
            let (x, z) = (at.x - self.start[0][lane], at.z - self.start[1][lane]);
            let (along_x, along_z) = (self.along[0][lane], self.along[1][lane]);
            let part = most((x * along_x + z * along_z) * self.inverse[lane], 0.0);
            parts[lane] = if part < 1.0 { part } else { 1.0 };
            let (x, z) = (x - along_x * parts[lane], z - along_z * parts[lane]);
            x * x + z * z
        });
        let lane = least(&squares);
        (squares[lane], lane, parts[lane])
    }
}

impl Node {
    /// A lane with no box is infinitely far from everything.
    fn new(boxes: &[[Vec3; 2]]) -> Self {
        let side = |side: usize| {
            from_fn(|axis| {
                from_fn(|lane| boxes.get(lane).map_or(f32::INFINITY, |own| own[side][axis]))
            })
        };
        Self(side(0), side(1))
    }

    /// The squared distance to each box.
    #[inline]
    fn gaps(&self, probe: &Probe) -> [f32; FAN] {
        let gap = |axis: usize, rise: f32, lane: usize| {
            let at = probe.at[axis];
            most(most(self.0[axis][lane] - (at + rise), at - self.1[axis][lane]), 0.0)
        };
        from_fn(|lane| {
            let (x, z) = (gap(0, 0.0, lane), gap(2, 0.0, lane));
            let y = -most(-gap(1, probe.height, lane), -1e6) * probe.weight;
            x * x + y * y + z * z
        })
    }
}

impl Probe {
    /// Its point that is nearest a height.
    #[inline]
    pub fn level_with(&self, height: f32) -> Vec3 {
        Vec3::new(self.at.x, height.max(self.at.y).min(self.at.y + self.height), self.at.z)
    }

    /// The squared distance to a piece, and how far along it the nearest point is.
    #[inline]
    fn nearest(&self, from: Vec3, to: Vec3) -> (f32, f32) {
        let (along, axes) = (to - from, Vec3::new(1.0, self.weight, 1.0));
        let share = |dot: f32, squared: f32| (dot / squared.max(1e-12)).clamp(0.0, 1.0);
        let mut part = share((self.at - from).xz().dot(along.xz()), along.xz().length_squared());
        let height = from.y + along.y * part;
        let own = self.level_with(height);
        if self.weight > 0.0 && own.y != height {
            part = share(((own - from) * axes).dot(along * axes), (along * axes).length_squared());
        }
        let at = from + along * part;
        (((self.level_with(at.y) - at) * axes).length_squared(), part)
    }
}
