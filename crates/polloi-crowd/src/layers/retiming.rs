//! Offsets and warps in time.

use std::sync::Arc;

use polloi_cache::Stretch;
use polloi_job::{Job, Result};
use polloi_motion::{Sample, State, Sway, Tilt, Track, Tumble};
use polloi_shot::settings::RetimeSettings;

use super::footage::Footage;
use super::plan::{Body, Change};
use crate::Crowd;

/// About the seconds over which a change of pace is spread, to each side.
const EASE: f32 = 0.4;
/// The keys of a rag-doll in a step that covers others in part.
const KEYS: usize = 7;

/// From new steps to old.
#[derive(Clone)]
pub(super) struct Warp {
    /// Pairs of an old step and a new one, both rising. Beyond them time passes at `speed`.
    keys: Arc<[[f64; 2]]>,
    speed: f64,
    delay: f64,
    /// How many steps there were, and are to be.
    counts: [usize; 2],
}

impl Warp {
    /// One that passes `speed` old steps in each new one.
    pub fn steady(speed: f64, delay: f64, counts: [usize; 2]) -> Self {
        Self { keys: Arc::new([]), speed, delay, counts }
    }

    /// The old step that each new one shows.
    pub fn times(&self, step: f32) -> Vec<f64> {
        let time = |new: usize| {
            let (new, keys) = (new as f64 - self.delay, &self.keys);
            let after = keys.partition_point(|key| key[1] <= new);
            let from = keys.get(after.saturating_sub(1)).copied().unwrap_or_default();
            let to = keys.get(after).filter(|_| after > 0);
            let speed = to.map_or(self.speed, |to| (to[0] - from[0]) / (to[1] - from[1]));
            (from[0] + (new - from[1]) * speed).clamp(0.0, (self.counts[0] - 1) as f64)
        };
        let mut times = Vec::from_iter((0..self.counts[1]).map(time));
        let spread = EASE / step;
        let passes = if self.keys.is_empty() { 0 } else { (0.5 * spread * spread) as usize };
        for _ in 0..passes.min(400) {
            let mut before = times[0];
            for at in 1..times.len() - 1 {
                (before, times[at]) =
                    (times[at], 0.25 * (before + 2.0 * times[at] + times[at + 1]));
            }
        }
        times
    }
}

impl Crowd {
    pub(super) fn retime(&mut self, own: &RetimeSettings, job: &mut Job) -> Result<()> {
        let timing = self.shot().timing;
        let steps = |frames: f64| frames / (timing.fps * timing.step);
        let keys = own.keys.iter().map(|key| key.map(|at| steps(at - f64::from(timing.first))));
        let keys: Arc<[_]> =
            if own.keys.is_empty() { Arc::new([[0.0; 2]]) } else { keys.collect() };
        for agent in self.choose(&own.who(), job)? {
            let mut random = self.draws(agent, own.seed, "retime");
            let [delay, speed] = [own.delay, own.speed].map(|own| random.between(own.0, own.1));
            let (keys, delay, counts) = (keys.clone(), steps(delay), [timing.steps(); 2]);
            self.change(agent, Change::Warp(Warp { keys, speed, delay, counts }));
        }
        Ok(())
    }

    /// Makes the shot last until a later frame. Everybody stays where the cache ends.
    pub fn lengthen(&mut self, last: i32) {
        let old = self.shot().timing;
        if last > old.last {
            self.shot_mut().timing.last = last;
            let warp = Warp::steady(1.0, 0.0, [old.steps(), self.shot().timing.steps()]);
            for agent in 0..self.shot().agents.len() {
                self.change(agent, Change::Warp(warp.clone()));
            }
        }
    }
}

/// A time as a step and a part of it.
fn split(time: f64, count: usize) -> (usize, f32) {
    let time = time.clamp(0.0, (count - 1) as f64);
    let step = (time + 1e-4) as usize;
    (step, Some((time - step as f64) as f32).filter(|&part| part > 1e-4).unwrap_or(0.0))
}

impl Footage {
    /// Has each step show an old one, which need not be whole.
    pub fn retime(&mut self, body: &Body, times: &[f64]) {
        let (old, count) = (&self.track, self.track.samples.len());
        let is_kept = |&(at, &time): &(usize, &f64)| at < count && split(time, count) == (at, 0.0);
        let kept = times.iter().enumerate().take_while(is_kept).count();
        let (mut new, mut origins) = (old.part(0..kept), self.origins[..kept].to_vec());
        for (at, &time) in times.iter().enumerate().skip(kept) {
            let (step, part) = split(time, count);
            let (next, before) = ((step + 1).min(count - 1), times[at.saturating_sub(1)]);
            let mut sample = Sample::between(old, step, part);
            if sample.state() == State::Absent {
                sample = left(old, [before, time]).unwrap_or(sample);
            } else if part > 0.0 {
                sample.root = body.standing(sample.root);
            }
            new.samples.push(sample);
            origins.push(self.origins[step] + (self.origins[next] - self.origins[step]) * part);
            if !old.acts.is_empty() {
                let mut act = old.act(step).between(&old.act(next), part, self.step);
                if let Some(last) = new.acts.last() {
                    body.library.pace(
                        last,
                        &mut act,
                        (time - before) as f32 * (self.step / body.step),
                        body.step,
                    );
                }
                new.acts.push(act);
            }
            if !old.tilts.is_empty() {
                let angles = old.tilt(step).angles();
                let angles =
                    angles.map(|own| own.lerp(old.tilt(next).angles().unwrap_or(own), part));
                new.tilts.push(angles.map_or(Tilt::default(), |own| Tilt::new(own.x, own.y)));
            }
            if let all @ [_, ..] = &tumbles(old, [before, time])[..] {
                new.tumbles.resize(at, Vec::new());
                new.tumbles.push(all.to_vec());
            }
        }
        (self.track, self.origins, self.step) = (new, origins, body.step);
        if kept < times.len() {
            self.mark_stale(kept);
        }
    }
}

/// Where one who leaves between two times would be at the second, so that it keeps its pace.
fn left(track: &Stretch, times: [f64; 2]) -> Option<Sample> {
    let [from, to] = times.map(|time| split(time, track.samples.len()).0);
    let gone = (from..=to).find(|&at| track.sample(at).state() == State::Absent)?;
    let (last, sample) =
        (track.sample(gone.checked_sub(1).filter(|_| gone > from)?), track.sample(gone));
    let onwards = (sample.root - last.root).as_dvec3() * (times[1] - gone as f64);
    Some(Sample { root: sample.root + onwards.as_ivec3(), ..sample })
}

/// What physics did between two times, as one step. A body has no weight where it has no record.
fn tumbles(track: &Stretch, [from, to]: [f64; 2]) -> Vec<Tumble> {
    if track.tumbles.is_empty() {
        return Vec::new();
    }
    let [start, end] = [from, to].map(|time| split(time, track.samples.len()));
    let last = (end.0 + usize::from(end.1 > 0.0)).max(1);
    let first = (start.0 + 1).min(last);
    let mut bodies = Vec::from_iter((first..=last).flat_map(|step| track.tumbles(step)));
    bodies.sort_by_key(|own| own.prop());
    bodies.dedup_by_key(|own| own.prop());
    let rekeyed = |body: &&Tumble| {
        let of = |step: usize| track.tumbles(step).iter().find(|own| own.prop() == body.prop());
        body.rekeyed(if from == to { 1 } else { KEYS }, |new, part| {
            let time = from + (to - from) * f64::from(part);
            let step = (time as usize + 1).clamp(first, last);
            let records = (first..=last).filter_map(|at| Some((at, of(at)?)));
            let Some((at, record)) = records.min_by_key(|own| own.0.abs_diff(step)) else { return };
            let Some(old) = record.at((time - (at - 1) as f64) as f32) else { return };
            let sway = Sway { weight: if at == step { old.weight() } else { 0.0 }, ..old.sway() };
            new.push(old.position().as_vec3(), (0..old.parts()).map(|at| old.rotation(at)), sway);
        })
    };
    bodies.iter().map(rekeyed).collect()
}
