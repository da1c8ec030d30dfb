//! Warnings of what a group edit could not mend.

use polloi_bend::{Course, Flaw, Trouble};
use polloi_job::{Job, Place, Result};
use polloi_shot::WORLD_RADIUS;

use crate::Crowd;

/// The most pins or collisions that are named one by one.
pub(super) const LISTED: usize = 12;

/// Agents as `--agents` takes them, after the word for them.
pub(super) fn numbered(mut agents: Vec<usize>) -> String {
    agents.sort_unstable();
    agents.dedup();
    let run = |run: &[usize]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    let runs = Vec::from_iter(agents.chunk_by(|one, next| one + 1 == *next).map(run));
    format!("agent{} {}", if agents.len() == 1 { "" } else { "s" }, runs.join(","))
}

impl Crowd {
    /// An agent's number and its identity.
    pub(super) fn describe(&self, agent: usize) -> String {
        format!("agent {agent}, `{}`", self.shot().identity(agent))
    }

    /// The frame that is nearest to a step.
    pub(super) fn frame_of(&self, step: usize) -> i32 {
        let timing = self.shot().timing;
        let frames = (step as f64 * timing.step * timing.fps).round() as i32;
        timing.first.saturating_add(frames).min(timing.last)
    }

    /// Refuses courses that a track cannot hold.
    pub(super) fn check_reach(&self, courses: &[Course], place: &Place) -> Result<()> {
        let mut points = courses.iter().flat_map(|own| &own.points);
        if points.all(|own| own.abs().cmple(glam::Vec3::splat(WORLD_RADIUS as f32)).all()) {
            return Ok(());
        }
        Err(place
            .error("this takes the group over 50 km from the shot")
            .help("check the layer's units"))
    }

    /// Gives one warning for each kind of trouble, which names everybody who has it.
    pub(super) fn report(
        &self,
        all: &[Trouble],
        group: &[usize],
        bystanders: &[usize],
        place: &Place,
        job: &mut Job,
    ) {
        let frames = |troubles: &[&Trouble]| {
            let first = troubles.iter().map(|own| own.steps.start).min().unwrap_or(0);
            let last = troubles.iter().map(|own| own.steps.end - 1).max().unwrap_or(0);
            format!("frames {}-{}", self.frame_of(first), self.frame_of(last))
        };
        let rank = |own: &Trouble| match own.flaw {
            Flaw::Blocked => (0, -(own.steps.len() as f32)),
            Flaw::HitsMember(_) | Flaw::HitsBystander(_) => (1, 0.0),
            Flaw::Fast(speed) => (2, -speed),
            Flaw::Slow(speed) => (3, speed),
        };
        let detail = |own: &&Trouble| {
            let how = match own.flaw {
                Flaw::Blocked => "is there".into(),
                Flaw::HitsMember(other) => format!("hits {},", self.describe(group[other])),
                Flaw::HitsBystander(other) => format!("hits {},", self.describe(bystanders[other])),
                Flaw::Fast(speed) => format!("reaches {speed:.1} m/s"),
                Flaw::Slow(speed) => format!("drops to {speed:.1} m/s"),
            };
            format!("{}, {how} on {}", self.describe(group[own.agent]), frames(&[own]))
        };
        let mut all = Vec::from_iter(all);
        all.sort_by(|a, b| rank(a).0.cmp(&rank(b).0).then(rank(a).1.total_cmp(&rank(b).1)));
        for alike in all.chunk_by(|a, b| rank(a).0 == rank(b).0) {
            let (what, help, shown) = [
                ("in a wall or off the ground", "keep the group further from walls and edges", 1),
                ("in a collision", "give the group more room, or edit the others with it", LISTED),
                ("unnaturally fast", "move the group less, or give it more frames", 1),
                ("unnaturally slow", "move the group less, or give it more frames", 1),
            ][rank(alike[0]).0];
            let agents = numbered(alike.iter().map(|own| group[own.agent]).collect());
            let details = Vec::from_iter(alike.iter().take(shown).map(detail)).join("; ");
            let message =
                format!("this leaves {agents} {what} within {}: {details}", frames(alike));
            job.warn(&place.error(message).help(help));
        }
    }
}
