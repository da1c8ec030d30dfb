//! One loop of a take, seen from a root that moves evenly along +Z, with its ends joined.

use std::f32::consts::TAU;

use glam::{Quat, Vec3};

use super::Fault;
use super::landmarks::{ANKLE, HIP, TOE};
use super::take::{Figure, Take};
use crate::Placed;
use crate::curve::{locate, logarithm};

/// Figures in a cycle of two steps.
const STRIDE_FIGURES: usize = 128;
/// The standard deviation of the blur that takes out capture noise, in cycles of two steps.
const BLUR: f32 = 0.012;
/// Below this speed, in metres a second, the hips are staying on the spot.
const SLOWEST: f32 = 0.15;

pub(super) struct Cycle {
    /// Evenly spaced. The last leads back to the first.
    pub figures: Vec<Figure>,
    /// The file's frames at the two ends.
    pub frames: [usize; 2],
    pub duration: f32,
    /// At the mannequin's size.
    pub speed: f32,
    /// Whether it walks on the spot, as an animator's cycle does.
    pub is_on_the_spot: bool,
}

impl Cycle {
    /// A walk or run. `speed` is as captured.
    pub fn travelling(take: &Take, span: [usize; 2], speed: Option<f32>) -> Result<Self, Fault> {
        let figures = &take.figures[span[0]..=span[1]];
        let duration = (span[1] - span[0]) as f32 * take.frame_time;
        let mut velocity = travel(figures).with_y(0.0) / duration;
        let is_on_the_spot = velocity.length() < SLOWEST;
        if is_on_the_spot {
            velocity -= floor_velocity(take, span);
        }
        let ahead = velocity.normalize_or_zero();
        if ahead.dot(mean_ahead(figures)) < 0.7 {
            return Err(Fault::new(
                "the capture does not travel the way that it faces",
                "use a straight forward walk or run, or choose such a part of this with `frames`",
            ));
        }
        let speed = speed.map_or(velocity.length(), |speed| speed * take.growth);
        if !(SLOWEST..20.0).contains(&speed) {
            return Err(Fault::new(
                format!("the capture travels at {speed:.2} m/s at the mannequin's size"),
                format!("check `speed`, `units` and the frame time; {SLOWEST} to 20 m/s can play"),
            ));
        }
        let figures = blurred(&closed(figures, ahead, STRIDE_FIGURES), BLUR);
        Ok(Self {
            figures,
            frames: span.map(|index| take.first + index),
            duration,
            speed,
            is_on_the_spot,
        })
    }

    /// An idle. A single frame is held.
    pub fn standing(take: &Take, span: [usize; 2]) -> Self {
        let figures = &take.figures[span[0]..=span[1]];
        let duration = ((span[1] - span[0]) as f32 * take.frame_time).clamp(0.5, 600.0);
        let figures = closed(figures, mean_ahead(figures), (duration * 40.0) as usize);
        let figures = blurred(&figures, 0.04 / duration);
        Self {
            figures,
            frames: span.map(|index| take.first + index),
            duration,
            speed: 0.0,
            is_on_the_spot: false,
        }
    }

    /// The figure at any phase.
    pub fn at(&self, phase: f32) -> Figure {
        let (index, next, part) = locate(self.figures.len(), phase.rem_euclid(1.0));
        self.figures[index].lerp(&self.figures[next], part)
    }

    /// Evenly spaced figures.
    pub fn keys(&self, count: usize) -> Vec<Figure> {
        (0..count).map(|key| self.at(key as f32 / count as f32)).collect()
    }

    /// Bends time smoothly so that the two phases in `landings` become 0 and 0.5. Returns the
    /// function from an old phase to a new one.
    pub fn retime(&mut self, landings: [f32; 2]) -> impl Fn(f32) -> f32 + use<> {
        let late = (landings[1] - landings[0]).rem_euclid(1.0) - 0.5;
        let shift = move |phase: f32| landings[0] + late * 0.5 * (1.0 - libm::cosf(TAU * phase));
        let count = self.figures.len();
        let phases = (0..count).map(|index| index as f32 / count as f32);
        self.figures = phases.map(|phase| self.at(phase + shift(phase))).collect();
        move |old| (0..16).fold(old, |new, _| old - shift(new))
    }
}

fn travel(figures: &[Figure]) -> Vec3 {
    figures[figures.len() - 1].between(HIP) - figures[0].between(HIP)
}

fn mean_ahead(figures: &[Figure]) -> Vec3 {
    figures.iter().map(Figure::ahead).sum::<Vec3>().normalize_or(Vec3::Z)
}

/// How the floor slides under one who walks on the spot: the median velocity of the lowest foot.
fn floor_velocity(take: &Take, [start, end]: [usize; 2]) -> Vec3 {
    let mut feet: Vec<(f32, Vec3)> = Vec::new();
    for (index, figure) in (start..=end).map(|index| (index, &take.figures[index])) {
        let height = |side: usize| figure.at(ANKLE[side]).y + figure.at(TOE[side]).y;
        feet.extend([0, 1].map(|side| (height(side), take.velocity(index, TOE[side]))));
    }
    feet.sort_by(|a, b| a.0.total_cmp(&b.0));
    feet.truncate(feet.len().div_ceil(6));
    let median = |axis: usize| {
        let mut values: Vec<f32> = feet.iter().map(|foot| foot.1[axis]).collect();
        values.sort_by(f32::total_cmp);
        values[values.len() / 2]
    };
    Vec3::new(median(0), 0.0, median(2))
}

/// Resamples the figures in the root's space, spreading the gap between the ends over the loop.
fn closed(figures: &[Figure], ahead: Vec3, count: usize) -> Vec<Figure> {
    let last = figures.len() - 1;
    let close = |index: usize| {
        let phase = index as f32 / count as f32;
        let position = phase * last as f32;
        let before = position as usize;
        let mut figure = figures[before].lerp(&figures[(before + 1).min(last)], position.fract());
        for (place, (start, end)) in
            figure.0.iter_mut().zip(figures[0].0.iter().zip(figures[last].0))
        {
            let gap = logarithm(end.rotation * start.rotation.inverse());
            place.position -= (end.position - start.position) * (phase - 0.5);
            place.rotation = Quat::from_scaled_axis(gap * (0.5 - phase)) * place.rotation;
        }
        figure
    };
    let closed: Vec<Figure> = (0..count).map(close).collect();
    let centre = closed.iter().map(|figure| figure.between(HIP)).sum::<Vec3>() / count as f32;
    let rotation = Quat::from_rotation_y(-libm::atan2f(ahead.x, ahead.z));
    let root = Placed { position: rotation * -centre, rotation };
    closed.iter().map(|figure| figure.moved(root)).collect()
}

/// A Gaussian blur round the loop, with a standard deviation of `width` loops.
fn blurred(figures: &[Figure], width: f32) -> Vec<Figure> {
    let (count, deviation) = (figures.len(), width * figures.len() as f32);
    let blur = |index: usize| {
        let (mut mean, mut total) = (figures[index], 1.0);
        for away in 1..=(3.0 * deviation) as usize {
            let weight = 2.0 * libm::expf(-0.5 * (away * away) as f32 / (deviation * deviation));
            let (before, after) = ((index + count - away) % count, (index + away) % count);
            total += weight;
            mean = mean.lerp(&figures[before].lerp(&figures[after], 0.5), weight / total);
        }
        mean
    };
    (0..count).map(blur).collect()
}

/// The constant that best turns each first rotation into the second, applied in its own space.
/// It stands in for whatever rest pose and joint axes the file has.
pub(super) fn calibration(pairs: impl Iterator<Item = (Quat, Quat)>) -> Quat {
    let sum = pairs.fold(glam::Vec4::ZERO, |sum, (captured, wanted)| {
        let difference = glam::Vec4::from(captured.inverse() * wanted);
        sum + difference * sum.dot(difference).signum()
    });
    Quat::from_vec4(sum.normalize_or(glam::Vec4::W))
}
