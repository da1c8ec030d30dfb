//! Flow over time: people through each line, each way, and out of each exit.

use std::ops::RangeInclusive;

use glam::{Vec2, Vec3, Vec3Swizzles, dvec2};
use polloi_crowd::Crowd;
use polloi_job::{Error, Job, Result};
use polloi_nav::Storeys;
use polloi_shot::{Shot, Up};

use super::chart::{Axes, LETTER, MARGINS, PAPER, round_up};
use super::strides::{self, Stride};
use super::{Gate, number};
use crate::picture::{Picture, Pixel};

/// Okabe and Ito's colours, which the colour-blind can tell apart. A picture has no more curves.
const COLORS: [Pixel; 8] = [
    [0, 114, 178],
    [213, 94, 0],
    [0, 158, 115],
    [204, 121, 167],
    [230, 159, 0],
    [86, 180, 233],
    [0, 0, 0],
    [200, 188, 40],
];
/// How far above or below a line, in metres, one on another storey still crosses it, as on stairs.
const LEEWAY: f32 = 1.0;
/// The most letters of a name in the legend.
const LONGEST_NAME: usize = 14;

pub struct Flow<'a> {
    shot: &'a Shot,
    /// The shot's steps at which the intervals start, and at which the last ends.
    marks: Vec<usize>,
    /// Two for each line, and then one for each exit.
    counters: Vec<Counter>,
}

struct Counter {
    name: String,
    /// The axis that people cross nearest to, such as `+x`, or `out`.
    way: String,
    /// For each interval.
    counts: Vec<u32>,
}

impl<'a> Flow<'a> {
    pub fn measure(
        crowd: &'a Crowd,
        frames: RangeInclusive<i32>,
        gates: &[Gate],
        interval: Option<f64>,
        job: &mut Job,
    ) -> Result<Self> {
        let (shot, steps) = (crowd.shot(), strides::steps(crowd, &frames));
        let seconds = steps.clone().count() as f64 * shot.timing.step;
        let interval = interval.unwrap_or_else(|| round_up((seconds / 40.0).max(1.0)));
        if !(interval > 0.0 && interval.is_finite()) {
            let error = Error::new(format!("the interval is {interval} s"));
            return Err(error.help("use more than 0 seconds"));
        }
        let pitch = ((interval / shot.timing.step).round() as usize).max(1);
        // The steps left over join the last interval: too few of them would give a wild rate.
        let intervals = (steps.clone().count() / pitch).max(1);
        let marks = steps.clone().step_by(pitch).take(intervals).chain([steps.end() + 1]).collect();

        let lines = gates.iter().map(|gate| ends(shot, gate)).collect::<Result<Vec<_>>>()?;
        let exits: Vec<_> = shot.spots.iter().filter(|spot| spot.remove).collect();
        let crossings = gates.iter().zip(&lines).flat_map(|(gate, &[from, to])| {
            [1.0, -1.0].map(|sign| (&gate.name, way(shot, sign * (to - from).xz().perp())))
        });
        let names = crossings.chain(exits.iter().map(|exit| (&exit.name, "out".into())));
        let counter = |(name, way): (&String, _)| Counter {
            name: name.clone(),
            way,
            counts: vec![0; intervals],
        };
        let mut counters: Vec<Counter> = names.map(counter).collect();
        if counters.is_empty() {
            return Err(Error::new("the shot has no exit, and no line is given")
                .help("give a line to count people at"));
        }

        let storeys = match lines[..] {
            [] => Storeys::default(),
            _ => job.run(|| Storeys::new(crowd.ground().floor())),
        };
        let add = |events: &mut Vec<(usize, usize)>, stride: Stride| {
            for (index, &line) in lines.iter().enumerate() {
                let way = crossing(line, &stride, &storeys);
                events.extend(way.map(|way| (2 * index + way, stride.step)));
            }
            if stride.leaves {
                let time = (steps.start() + stride.step) as f64 * shot.timing.step;
                let exit = exit_at(&exits, &stride, time);
                events.extend(exit.map(|exit| (2 * lines.len() + exit, stride.step)));
            }
        };
        strides::tally(crowd, &frames, job, add, |events| {
            for (counter, step) in events {
                counters[counter].counts[(step / pitch).min(intervals - 1)] += 1;
            }
        })?;
        Ok(Self { shot, marks, counters })
    }

    pub fn rows(&self) -> impl Iterator<Item = [String; 7]> {
        let header = ["name", "way", "start", "end", "count", "flow", "total"].map(String::from);
        std::iter::once(header).chain(self.counters.iter().flat_map(|counter| {
            self.intervals(counter).map(|([start, end], count, total)| {
                let [start, end, count, flow, total] =
                    [start, end, count, count / (end - start), total].map(number);
                [counter.name.clone(), counter.way.clone(), start, end, count, flow, total]
            })
        }))
    }

    /// Draws the rate above the running total, for the busiest counters.
    pub fn draw(&self, size: [u32; 2]) -> Picture {
        let (mut picture, size) =
            (Picture::new(size, PAPER), Vec2::from(size.map(|own| own as f32)));
        let mut shown: Vec<&Counter> = self.counters.iter().collect();
        shown.sort_by_key(|counter| std::cmp::Reverse(counter.total()));
        let used = shown.iter().filter(|counter| counter.total() > 0).count();
        shown.truncate(used.clamp(1, COLORS.len()));
        let width = legend(&mut picture, size, &shown, used.saturating_sub(shown.len()));

        let curves = |counter: &&Counter| {
            let (mut rates, mut totals) = (Vec::new(), vec![dvec2(self.time(0), 0.0)]);
            for ([start, end], count, total) in self.intervals(counter) {
                rates.extend([start, end].map(|time| dvec2(time, count / (end - start))));
                totals.push(dvec2(end, total));
            }
            [rates, totals]
        };
        let curves: Vec<_> = shown.iter().map(curves).collect();
        let across = format!("seconds from frame {}", self.shot.timing.first);
        for (panel, upwards) in ["people a second", "people so far"].into_iter().enumerate() {
            let points = curves.iter().flat_map(|own| &own[panel]);
            let top = 1.08 * points.fold(1.0, |most: f64, point| most.max(point.y));
            let near = Vec2::Y * (0.5 * size.y * panel as f32);
            let axes = Axes {
                corners: [near + MARGINS[0], near + Vec2::new(width, 0.5 * size.y) - MARGINS[1]],
                values: [dvec2(self.time(0), top), dvec2(self.time(self.marks.len() - 1), 0.0)],
            };
            axes.rule(&mut picture);
            for (curve, color) in curves.iter().zip(COLORS).rev() {
                for ends in curve[panel].windows(2) {
                    picture.stroke(
                        [0, 1].map(|end| axes.place(ends[end])),
                        2.5,
                        color,
                        axes.corners,
                    );
                }
            }
            axes.draw(&mut picture, [&across, upwards]);
        }
        picture
    }

    /// For each interval: when it starts and ends, its count, and the total so far.
    fn intervals(&self, counter: &Counter) -> impl Iterator<Item = ([f64; 2], f64, f64)> {
        counter.counts.iter().enumerate().scan(0.0, |total, (index, &count)| {
            *total += f64::from(count);
            Some(([self.time(index), self.time(index + 1)], count.into(), *total))
        })
    }

    fn time(&self, mark: usize) -> f64 {
        self.marks[mark] as f64 * self.shot.timing.step
    }
}

impl Counter {
    fn total(&self) -> u32 {
        self.counts.iter().sum()
    }
}

/// A gate's ends, from the shot's origin.
fn ends(shot: &Shot, gate: &Gate) -> Result<[Vec3; 2]> {
    let [from, to] = gate.ends.map(|end| (end - shot.origin).as_vec3());
    if (1e-3..1e7).contains(&from.xz().distance(to.xz())) && (from.y - to.y).is_finite() {
        return Ok([from, to]);
    }
    Err(Error::new(format!("the line `{}` does not run along the ground", gate.name))
        .help("give it two ends that are apart, as seen from above"))
}

/// The shot's axis that is nearest to a direction in plan.
fn way(shot: &Shot, direction: Vec2) -> String {
    let (axis, part) = match shot.space.up {
        _ if direction.x.abs() > direction.y.abs() => ('x', direction.x),
        Up::Y => ('z', direction.y),
        Up::Z => ('y', -direction.y),
    };
    format!("{}{axis}", if part > 0.0 { '+' } else { '-' })
}

/// 0 for a stride that crosses a line towards its `perp`, and 1 for one that crosses back.
fn crossing([from, to]: [Vec3; 2], stride: &Stride, storeys: &Storeys) -> Option<usize> {
    let along = (to - from).xz();
    let [before, after] = [stride.from, stride.to].map(|at| along.perp_dot((at - from).xz()));
    if (before > 0.0) == (after > 0.0) {
        return None;
    }
    let at = stride.from.lerp(stride.to, before / (before - after));
    let share = (at - from).xz().dot(along) / along.length_squared();
    let height = from.lerp(to, share).y;
    let is_level = storeys.of(height) == storeys.of(at.y) || (height - at.y).abs() < LEEWAY;
    ((0.0..=1.0).contains(&share) && is_level).then_some(usize::from(before > 0.0))
}

/// The nearest exit that a last stride touches. A rule can take an agent out anywhere else.
fn exit_at(exits: &[&polloi_shot::Spot], stride: &Stride, time: f64) -> Option<usize> {
    let slack = 1.0 + stride.from.distance(stride.to);
    let touched = exits.iter().enumerate().filter_map(|(index, exit)| {
        let offset = exit.at.at(time).as_vec3() - stride.to;
        let outside = offset.xz().length() - exit.radius.at(time) as f32;
        (outside < slack).then_some((index, outside.abs() + offset.y.abs()))
    });
    touched.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
}

/// Names each curve at the right, with its total. Returns the width that is left.
fn legend(picture: &mut Picture, size: Vec2, shown: &[&Counter], others: usize) -> f32 {
    let entry = |counter: &&Counter| {
        let name: String = counter.name.chars().take(LONGEST_NAME).collect();
        format!("{name}, {}: {}", counter.way, counter.total())
    };
    let mut entries: Vec<String> = shown.iter().map(entry).collect();
    entries.extend((others > 0).then(|| format!("{others} not drawn")));
    let letters = entries.iter().map(|own| own.chars().count()).max().unwrap_or_default();
    let left = size.x - (letters + 4) as f32 * LETTER.x;
    for (index, entry) in entries.iter().enumerate() {
        let at = Vec2::new(left, MARGINS[0].y + (index as f32 + 0.5) * 1.3 * LETTER.y);
        if let Some(&color) = COLORS.get(index) {
            picture.fill([at - Vec2::Y * 3.0, at + Vec2::new(2.0 * LETTER.x, 3.0)], color);
        }
        picture.label(entry, at + Vec2::X * 3.0 * LETTER.x, 0.0);
    }
    left
}
