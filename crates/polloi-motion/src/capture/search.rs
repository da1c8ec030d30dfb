//! Searches a take for the two frames that make the best loop.

use glam::Vec3;

use super::landmarks::{ANKLE, ELBOW, HEAD, HIP, KNEE, WRIST};
use super::take::Take;

/// The landmarks that must agree at the two ends of a loop.
const COMPARED: [usize; 9] =
    [HEAD, KNEE[0], KNEE[1], ANKLE[0], ANKLE[1], ELBOW[0], ELBOW[1], WRIST[0], WRIST[1]];
/// Seconds for which a difference of velocity counts as one of position.
const FORESIGHT: f32 = 0.08;
/// The shortest and longest cycle of two steps, in seconds.
pub(super) const STRIDE_TIME: [f32; 2] = [0.35, 2.5];
/// How far each foot must get ahead of the other for it to be a step, in metres.
const LEAST_STEP: f32 = 0.1;
/// The longest loop of an idle, in seconds.
const LONGEST_REST: f32 = 12.0;

/// How the lead of the left foot over the right has varied over some frames.
struct Leads {
    last: f32,
    least: f32,
    most: f32,
    travel: f32,
}

impl Leads {
    fn from(lead: f32) -> Self {
        Self { last: lead, least: lead, most: lead, travel: 0.0 }
    }

    fn over(take: &Take, [start, end]: [usize; 2]) -> Self {
        let leads = leads(take);
        let mut seen = Self::from(leads[start]);
        leads[start..=end].iter().for_each(|&lead| seen.add(lead));
        seen
    }

    fn add(&mut self, lead: f32) {
        // Capture noise, summed over many frames, would pass for another step.
        if (lead - self.last).abs() > 0.02 {
            self.travel += (lead - self.last).abs();
            self.last = lead;
        }
        (self.least, self.most) = (self.least.min(lead), self.most.max(lead));
    }

    /// Whether each foot has passed the other once.
    fn is_one_cycle(&self) -> bool {
        self.least < -LEAST_STEP
            && self.most > LEAST_STEP
            && (1.7..2.5).contains(&(self.travel / (self.most - self.least)))
    }
}

fn leads(take: &Take) -> Vec<f32> {
    take.figures.iter().map(|figure| figure.across(ANKLE).dot(figure.ahead())).collect()
}

/// For each frame, the places and velocities to compare. They keep the world's axes, so that a
/// turn or a change of speed counts against a loop.
fn features(take: &Take) -> Vec<Vec<Vec3>> {
    let features = |index: usize| {
        let figure = &take.figures[index];
        let pair = |at| [figure.at(at) - figure.between(HIP), take.velocity(index, at) * FORESIGHT];
        COMPARED.into_iter().flat_map(pair).collect()
    };
    (0..take.figures.len()).map(features).collect()
}

fn mismatch(a: &[Vec3], b: &[Vec3]) -> f32 {
    (std::iter::zip(a, b).map(|(a, b)| a.distance_squared(*b)).sum::<f32>() / a.len() as f32).sqrt()
}

/// Whether the frames hold one step with each foot.
pub(super) fn has_stride(take: &Take, span: [usize; 2]) -> bool {
    Leads::over(take, span).is_one_cycle()
}

/// Whether one foot gains a step's length on the other within the frames.
pub(super) fn feet_move(take: &Take, span: [usize; 2]) -> bool {
    let seen = Leads::over(take, span);
    seen.most - seen.least > LEAST_STEP
}

/// The cycle of two steps whose ends agree best for its size.
pub(super) fn stride(take: &Take) -> Option<[usize; 2]> {
    let (leads, features) = (leads(take), features(take));
    let [shortest, longest] = STRIDE_TIME.map(|seconds| (seconds / take.frame_time) as usize);
    let last = leads.len() - 1;
    let closes = |at: &usize| features[0][*at].distance(features[last][*at]) < 0.005;
    if (shortest..=longest).contains(&last)
        && (0..features[0].len()).step_by(2).all(|at| closes(&at))
        && has_stride(take, [0, last])
    {
        // An animator's loop.
        return Some([0, last]);
    }
    let mut best = (f32::INFINITY, None);
    for start in 0..leads.len() {
        let mut seen = Leads::from(leads[start]);
        for end in (start + 1..leads.len()).take(longest) {
            seen.add(leads[end]);
            if end - start >= shortest && seen.is_one_cycle() {
                let cost = mismatch(&features[start], &features[end]) / (seen.most - seen.least);
                if cost < best.0 {
                    best = (cost, Some([start, end]));
                }
            }
        }
    }
    best.1
}

/// A long loop whose ends agree, and in which the feet stay where they are.
pub(super) fn rest(take: &Take) -> [usize; 2] {
    let (features, last) = (features(take), take.figures.len() - 1);
    let spacing = ((0.04 / take.frame_time) as usize).max(1);
    let longest = (LONGEST_REST / take.frame_time) as usize;
    let mut best = (f32::INFINITY, [0, last.min(longest)]);
    for start in (0..last).step_by(spacing) {
        let mut drift = 0.0_f32;
        for end in (start + 1..=last).take(longest) {
            let moved = |at| take.figures[end].at(at).distance(take.figures[start].at(at));
            drift = drift.max(moved(ANKLE[0])).max(moved(ANKLE[1]));
            let flaw = 0.005 + mismatch(&features[start], &features[end]) + 0.2 * drift;
            let cost = flaw / (end - start) as f32;
            if cost < best.0 {
                best = (cost, [start, end]);
            }
        }
    }
    best.1
}
