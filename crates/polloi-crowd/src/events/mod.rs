//! Footfalls, blows, falls and deaths, for dust, blood and sound.
//!
//! Each is found from the steps near it alone, so frame ranges listed apart agree.

mod finding;

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec3;
use polloi_cache::{Contact, Hit};
use polloi_job::{Job, Result};
use rayon::prelude::*;

use crate::{BLOCK, Crowd, Selection};
use finding::Finder;

/// Seconds of the shot whose events are in memory at once.
const WINDOW: f64 = 6.0;
/// Seconds between an event and the farthest pose that decides it, besides three steps.
const REACH: f64 = 1.2;

/// What happened.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum EventKind {
    /// A foot came down.
    Footfall,
    /// An attack landed.
    Blow,
    /// A shape or a body ran into an agent.
    Impact,
    /// An agent was beaten.
    Death,
    /// A body hit the ground.
    Fall,
}

impl EventKind {
    /// The word for it in tables.
    pub fn name(self) -> &'static str {
        ["footfall", "blow", "impact", "death", "fall"][self as usize]
    }
}

/// One moment of one agent, in the shot's units and axes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event<'a> {
    /// What happened.
    pub kind: EventKind,
    /// When. It is kept to a thousandth of a frame.
    pub frame: f64,
    /// The same, in seconds from the first frame.
    pub time: f64,
    /// Who stepped, struck, was run into, was beaten or fell.
    pub agent: usize,
    /// Whom a blow landed on, or who dealt an impact or the last blow.
    pub other: Option<usize>,
    /// The shape that dealt an impact.
    pub shape: Option<&'a str>,
    /// The agent's joint that it is about.
    pub joint: &'a str,
    /// The clip that the agent played, or else its gait.
    pub clip: &'a str,
    /// Where it happened.
    pub position: [f64; 3],
    /// The degrees that the agent faces.
    pub heading: f64,
    /// The energy that a blow took, or the speed of a foot, an impact or a fall. A death has that of
    /// its blow, or 0.
    pub strength: f64,
}

/// A crowd's hits, each after the frame on which it happened.
#[derive(Default)]
struct Hits {
    /// By their agent.
    own: BTreeMap<usize, Vec<(f64, Hit)>>,
    /// Blows by their target.
    taken: BTreeMap<usize, Vec<(f64, Hit)>>,
}

impl Hits {
    fn of(crowd: &Crowd) -> Result<Self> {
        let (timing, mut hits, mut met) = (crowd.shot().timing, Self::default(), BTreeSet::new());
        for (step, hit) in crowd.hits()? {
            let seconds = (step as f64 - 1.0 + f64::from(hit.part)) * timing.step;
            let timed = (f64::from(timing.first) + seconds * timing.fps, hit);
            match hit.contact {
                Contact::Blow { target, .. } => {
                    hits.taken.entry(target as usize).or_default().push(timed)
                }
                Contact::Impact { by, .. } => {
                    // What goes on pushing has struck only once.
                    met.insert((step + 1, hit.agent, by));
                    if met.contains(&(step, hit.agent, by)) {
                        continue;
                    }
                }
            }
            hits.own.entry(hit.agent as usize).or_default().push(timed);
        }
        Ok(hits)
    }
}

impl Crowd {
    /// Gives `take` the events of some agents, in order of time and a batch at a time. A frame has
    /// those up to the next.
    pub fn events<'a>(
        &'a self,
        selection: &Selection,
        job: &mut Job,
        mut take: impl FnMut(Vec<Event<'a>>) -> Result<()>,
    ) -> Result<()> {
        let (timing, hits) = (self.shot().timing, Hits::of(self)?);
        let energy = Vec::from_iter(self.variable_named("energy").ok());
        let margin = ((REACH + 3.0 * timing.step) * timing.fps).ceil() as i32;
        let (first, last) = selection.frames.clone().into_inner();
        let (length, total) =
            ((WINDOW * timing.fps).ceil() as i32, selection.frames.clone().count());
        for from in (first..=last).step_by(length as usize) {
            job.progress("finding events", from.abs_diff(first) as usize, total)?;
            let to = last.min(from.saturating_add(length - 1));
            let read = from.saturating_sub(margin).max(timing.first)
                ..=to.saturating_add(margin).min(timing.last);
            let is_within = |event: &Event| {
                (f64::from(from)..f64::from(to) + 1.0).contains(&event.frame)
                    && event.frame <= timing.last.into()
            };
            let block = |agents: &[usize]| {
                let (actors, mut found) = (self.actors(agents, read.clone())?, Vec::new());
                let readings = self.readings(agents, read.clone(), &energy)?;
                for (place, actor) in actors.iter().enumerate() {
                    let finder = Finder { crowd: self, actor, frames: read.clone(), hits: &hits };
                    let energy = |frame| readings.variables(place, frame).next();
                    found.extend(finder.all(energy).into_iter().filter(is_within));
                }
                Ok(found)
            };
            let blocks = job.run(|| {
                selection.agents.par_chunks(BLOCK).map(block).collect::<Result<Vec<_>>>()
            })?;
            let mut found = blocks.concat();
            found.sort_by(|a, b| a.frame.total_cmp(&b.frame).then(a.kind.cmp(&b.kind)));
            take(found)?;
        }
        job.progress("finding events", total, total)
    }

    fn point_out(&self, point: DVec3) -> [f64; 3] {
        self.shot().space.point_out(point + self.shot().origin).into()
    }
}
