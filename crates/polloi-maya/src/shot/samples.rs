//! Whatever moves, sampled through the shot and thinned to the keys of a shot file.

use glam::DVec3;
use polloi_job::{Error, Place, Result};
use polloi_shot::Timing;
use polloi_shot::settings::{Data, Value};

use super::entries::{numbers, rounded};

/// Samples are at most this many seconds apart.
const SUB_STEP: f64 = 1.0 / 60.0;
/// Each takes a matrix for every parent of whatever is sampled.
const MOST_SAMPLES: usize = 1_000_000;

/// The frames to sample: every whole frame that the simulation reaches, and sub-steps between.
pub(super) fn frames(timing: Timing) -> Result<Vec<f64>> {
    let parts = (1.0 / (timing.fps * SUB_STEP) - 1e-9).ceil().max(1.0);
    let frames = |steps: f64| (steps * timing.step * timing.fps - 1e-9).ceil();
    let first = f64::from(timing.first) - frames(timing.preroll.into());
    let last = f64::from(timing.first) + frames((timing.steps() - 1) as f64);
    let count = ((last - first) * parts) as usize;
    if count >= MOST_SAMPLES {
        let message = format!("`frames` needs more than the limit of {MOST_SAMPLES} samples");
        return Err(Error::new(message).help("shorten the shot, or write it as a shot file"));
    }
    Ok((0..=count).map(|part| rounded(first + part as f64 / parts, 6)).collect())
}

/// The samples of one setting.
pub(super) struct Track {
    setting: &'static str,
    /// The numbers in each sample: 1, 3 for a vector, or 3 for each of several points.
    width: usize,
    /// Those to which `values` are rounded.
    decimals: i32,
    values: Vec<f64>,
}

impl Track {
    pub fn new(
        setting: &'static str,
        decimals: i32,
        width: usize,
        values: impl Iterator<Item = f64>,
    ) -> Self {
        Self {
            setting,
            width,
            decimals,
            values: values.map(|own| rounded(own, decimals)).collect(),
        }
    }

    pub fn numbers(
        setting: &'static str,
        decimals: i32,
        values: impl Iterator<Item = f64>,
    ) -> Self {
        Self::new(setting, decimals, 1, values)
    }

    pub fn vectors(
        setting: &'static str,
        decimals: i32,
        values: impl Iterator<Item = DVec3>,
    ) -> Self {
        Self::new(setting, decimals, 3, values.flat_map(|value| value.to_array()))
    }

    fn samples(&self) -> Vec<&[f64]> {
        self.values.chunks(self.width).collect()
    }

    fn is_still(&self) -> bool {
        self.values.chunks(self.width).all(|own| own == &self.values[..self.width])
    }

    /// One sample as a setting.
    fn entry(&self, at: usize, place: &Place) -> (String, Value) {
        let sample = &self.values[at * self.width..][..self.width];
        let points = || Data::List(sample.chunks(3).map(|point| numbers(point, place)).collect());
        let data = if self.width > 3 { points() } else { numbers(sample, place).data };
        (self.setting.into(), Value { data, place: place.clone() })
    }

    /// Which samples straight lines must join to pass all the others within their rounding.
    fn corners(&self, frames: &[f64]) -> Vec<bool> {
        let (values, tolerance) = (self.samples(), 1.01 * libm::pow(10.0, (-self.decimals).into()));
        // A key holds beyond the ends, so stillness there needs none.
        let start = values.iter().take_while(|&&value| value == values[0]).count().max(1) - 1;
        let last = values[values.len() - 1];
        let end = values.len() - values.iter().rev().take_while(|&&own| own == last).count().max(1);
        let (mut kept, mut spans) = (vec![false; values.len()], vec![(start, end.max(start))]);
        while let Some((from, to)) = spans.pop() {
            (kept[from], kept[to]) = (true, true);
            let miss = |at: usize| {
                let part = (frames[at] - frames[from]) / (frames[to] - frames[from]);
                let line =
                    values[from].iter().zip(values[to]).map(|(a, b)| a * (1.0 - part) + b * part);
                line.zip(values[at]).fold(0.0, |most: f64, (a, b)| most.max((a - b).abs()))
            };
            let worst = (from + 1..to).map(|at| (miss(at), at)).max_by(|a, b| a.0.total_cmp(&b.0));
            if let Some((_, at)) = worst.filter(|worst| worst.0 > tolerance) {
                spans.extend([(from, at), (at, to)]);
            }
        }
        kept
    }
}

/// Each track that is still as a setting, and the others as `keys`.
pub(super) fn settings(tracks: &[Track], frames: &[f64], place: &Place) -> Vec<(String, Value)> {
    let (still, moving): (Vec<&Track>, Vec<&Track>) =
        tracks.iter().partition(|track| track.is_still());
    let corners: Vec<Vec<bool>> = moving.iter().map(|track| track.corners(frames)).collect();
    let key = |(at, &frame): (usize, &f64)| {
        let keyed = moving.iter().zip(&corners).filter(|(_, corners)| corners[at]);
        let mut entries = vec![("frame".to_owned(), numbers(&[frame], place))];
        entries.extend(keyed.map(|(track, _)| track.entry(at, place)));
        (entries.len() > 1).then(|| Value { data: Data::Table(entries), place: place.clone() })
    };
    let keys: Vec<Value> = frames.iter().enumerate().filter_map(key).collect();
    let mut entries: Vec<_> = still.into_iter().map(|track| track.entry(0, place)).collect();
    if !keys.is_empty() {
        entries.push(("keys".into(), Value { data: Data::List(keys), place: place.clone() }));
    }
    entries
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn samples_cover_the_preroll_and_the_last_step_at_sixty_a_second_or_more() {
        for fps in [12.0, 23.976, 24.0, 25.0, 60.0, 120.0] {
            let timing = Timing { fps, first: 1001, last: 1050, step: 0.1, preroll: 7 };
            let frames = frames(timing).unwrap();
            assert!(timing.seconds(frames[0]) <= -0.7);
            assert!(timing.seconds(frames[frames.len() - 1]) >= (timing.steps() - 1) as f64 * 0.1);
            assert!(frames.windows(2).all(|two| (two[1] - two[0]) / fps <= SUB_STEP + 1e-6));
            assert!(frames.contains(&1001.0) && frames.contains(&1050.0));
        }
    }

    #[test]
    fn a_move_between_two_holds_needs_two_keys() {
        let frames: Vec<f64> = (0..100).map(f64::from).collect();
        let values = frames.iter().map(|frame| (frame.clamp(20.0, 70.0) - 20.0) / 3.0);
        let corners = Track::numbers("radius", 4, values).corners(&frames);
        assert_eq!((0..100).filter(|&at| corners[at]).collect::<Vec<_>>(), [20, 70]);
    }
}
