//! The times at which a group is sampled, and the curve through values at those times.

use std::ops::Range;

use glam::Vec3;

/// Seconds between planes, unless that would make more than [`MOST`].
const SPACING: f64 = 0.75;
const MOST: f64 = 60.0;
/// A short gap between pins or holds is still cut in four, but into nothing shorter than this.
const SHORTEST: f64 = 0.2;

/// Two or more times, in order, among which is that of every pin and hold.
pub(crate) struct Planes {
    pub times: Vec<f64>,
    pub is_held: Vec<bool>,
}

impl Planes {
    /// Planes from `start` to `end`. A hold outside those holds the nearer, unless a pin is there.
    pub fn new([start, end]: [f64; 2], pins: &[f64], holds: &[f64]) -> Self {
        let is_near =
            |times: &[f64], time: f64| times.iter().any(|own| (own - time).abs() < SHORTEST);
        let within = |&hold: &f64| {
            let time = hold.clamp(start, end);
            (time == hold || !is_near(pins, time)).then_some(time)
        };
        let holds = Vec::from_iter(holds.iter().filter_map(within));
        let mut fixed = [pins, &holds].concat();
        for time in [start, end] {
            if !is_near(&fixed, time) {
                fixed.push(time);
            }
        }
        fixed.sort_by(f64::total_cmp);
        fixed.dedup_by(|later, earlier| *later - *earlier < 1e-6);
        if let [only] = fixed[..] {
            fixed.push(only + SPACING);
        }
        let (spacing, mut times) = (SPACING.max((end - start) / MOST), vec![fixed[0]]);
        for pair in fixed.windows(2) {
            let gap = pair[1] - pair[0];
            let pieces = ((gap / spacing) as usize + 1).max(((gap / SHORTEST) as usize).min(4));
            times.extend((1..pieces).map(|piece| pair[0] + gap * piece as f64 / pieces as f64));
            times.push(pair[1]);
        }
        let mut planes = Self { is_held: vec![false; times.len()], times };
        for hold in holds {
            let plane = planes.at(hold);
            planes.is_held[plane] = true;
        }
        planes
    }

    pub fn count(&self) -> usize {
        self.times.len()
    }

    /// The first plane that is not before a time, or else the last.
    pub fn at(&self, time: f64) -> usize {
        self.times.partition_point(|&own| own < time - 1e-6).min(self.count() - 1)
    }

    /// The fewest planes, and at least two, that take in these times.
    pub fn around(&self, [from, to]: [f64; 2]) -> Range<usize> {
        let first = self.times.partition_point(|&own| own <= from).clamp(1, self.count() - 1) - 1;
        first..self.at(to).max(first + 1) + 1
    }

    /// Seconds from a plane to the next.
    pub fn gap(&self, plane: usize) -> f64 {
        self.times[plane + 1] - self.times[plane]
    }

    /// The seconds that are nearer to a plane than to any other.
    pub fn share(&self, plane: usize) -> f64 {
        (self.times[(plane + 1).min(self.count() - 1)] - self.times[plane.saturating_sub(1)]) / 2.0
    }

    /// Second derivatives at a plane, from planes within `span`: the seconds that each stands for,
    /// and each plane's coefficient. A hold is a mirror, so that nothing bends across it.
    pub fn curvatures(&self, plane: usize, span: &Range<usize>) -> Vec<(f64, Vec<(usize, f64)>)> {
        let sides = [plane.wrapping_sub(1), plane + 1].into_iter().filter(|own| span.contains(own));
        let sides = sides.map(|side| (side, (self.times[side] - self.times[plane]).abs()));
        match Vec::from_iter(sides)[..] {
            ref sides if self.is_held[plane] => {
                let mirrored =
                    |&(side, gap): &(usize, f64)| (gap / 2.0, vec![(side, 2.0 / gap / gap)]);
                sides.iter().map(mirrored).collect()
            }
            [(before, last), (after, next)] => {
                let share = self.share(plane);
                let [last, next] = [last, next].map(|gap| 1.0 / (gap * share));
                vec![(share, vec![(before, last), (plane, -last - next), (after, next)])]
            }
            _ => Vec::new(),
        }
    }

    /// A smooth curve through `values`, on the planes from `first`, at each of `steps`. It is flat
    /// at each hold, and straight beyond its ends.
    pub fn curve(
        &self,
        first: usize,
        values: &[Vec3],
        steps: Range<usize>,
        step: f64,
    ) -> impl Iterator<Item = Vec3> {
        let gap = move |at: usize| self.gap(first + at) as f32;
        let chord = move |at: usize| (values[at + 1] - values[at]) / gap(at);
        let slope = move |at: usize| match at {
            _ if self.is_held[first + at] => Vec3::ZERO,
            0 => chord(0),
            _ if at + 1 == values.len() => chord(at - 1),
            _ => chord(at - 1).lerp(chord(at), gap(at - 1) / (gap(at - 1) + gap(at))),
        };
        let (mut at, mut slopes) = (0, [slope(0), slope(1)]);
        steps.map(move |own| {
            let time = own as f64 * step;
            while at + 2 < values.len() && time > self.times[first + at + 1] {
                at += 1;
                slopes = [slopes[1], slope(at + 1)];
            }
            let part = (time - self.times[first + at]) as f32 / gap(at);
            let (rise, [from, to]) = (values[at + 1] - values[at], slopes.map(|own| own * gap(at)));
            match part {
                ..=0.0 => values[at] + from * part,
                1.0.. => values[at + 1] + to * (part - 1.0),
                _ => {
                    let bow = (from - rise) * (1.0 - part) - (to - rise) * part;
                    values[at] + (rise + bow * (1.0 - part)) * part
                }
            }
        })
    }
}
