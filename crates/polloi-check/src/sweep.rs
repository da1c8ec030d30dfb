//! Goes through a shot half a second at a time, so that memory does not grow with its length.

use std::ops::RangeInclusive;

use polloi_crowd::{Actor, BLOCK, Crowd, NamedCamera};
use polloi_job::{Job, Result};
use rayon::prelude::*;

use crate::anatomy::Anatomy;
use crate::company::{Company, Stand};
use crate::figure::Subject;
use crate::ledger::Ledger;
use crate::screen::Screens;
use crate::solids::Solids;
use crate::watch::Watch;
use crate::{Fault, Findings, LimitSettings, waiting};

/// How many faults are listed, unless more or fewer are asked for.
pub const MOST_FAULTS: usize = 1000;
/// The most frames that are held at once.
const LONGEST_WINDOW: usize = 32;
/// The most seconds by which a fault starts before it is first seen, where it could join another.
const HINDSIGHT: f64 = 4.0;
/// The agents whom a thread takes at once. Fewer than a block, so that a small crowd uses them all.
const BATCH: usize = BLOCK / 8;

/// What to check, and how strictly.
#[derive(Clone, Debug)]
pub struct Check {
    /// Frames of the crowd, and at least one.
    pub frames: RangeInclusive<i32>,
    /// What faults are sized in, and at least one.
    pub cameras: Vec<NamedCamera>,
    /// What is let pass.
    pub limits: LimitSettings,
    /// How many of the largest faults to list. All are counted.
    pub most: usize,
}

impl Check {
    /// The whole shot in the crowd's cameras, with the default limits.
    pub fn of(crowd: &Crowd) -> Self {
        let (frames, cameras) = (crowd.shot().timing.frames(), crowd.cameras().to_vec());
        Self { frames, cameras, limits: LimitSettings::default(), most: MOST_FAULTS }
    }
}

/// What every measure reads.
pub struct Scene<'a> {
    pub crowd: &'a Crowd,
    pub limits: &'a LimitSettings,
    pub fps: f64,
    pub subjects: Vec<Subject<'a>>,
    pub solids: Solids<'a>,
}

/// What a batch of agents did in a window.
struct Seen {
    /// For each frame.
    stands: Vec<Vec<Stand>>,
    faults: Vec<Fault>,
}

/// Finds a crowd's faults. They are the same on any number of threads.
pub fn check(crowd: &Crowd, check: &Check, job: &mut Job) -> Result<Findings> {
    let (shot, limits, fps) = (crowd.shot(), &check.limits, crowd.shot().timing.fps);
    let anatomies =
        Vec::from_iter((0..shot.characters.len()).map(|at| Anatomy::new(crowd.library(at))));
    let subjects = (0..shot.agents.len()).map(|agent| Subject::new(shot, &anatomies, agent));
    let solids = Solids::new(crowd, limits.depth as f32);
    let scene = Scene { crowd, limits, fps, subjects: subjects.collect(), solids };
    let company = job.run(|| Company::new(shot, limits));
    let mut watches: Vec<Watch> = scene.subjects.iter().copied().map(Watch::new).collect();
    let (mut ledger, mut saw_nobody) = (Ledger::new(limits, fps, check.most), true);

    let (length, total) =
        (((fps / 2.0).round() as usize).clamp(1, LONGEST_WINDOW), check.frames.clone().count());
    for (index, first) in check.frames.clone().step_by(length).enumerate() {
        job.progress("checking", index * length, total)?;
        let screens =
            |frame: i32| (frame, Screens::new(&check.cameras, shot.timing.seconds(frame.into())));
        let window = Vec::from_iter((first..=*check.frames.end()).take(length).map(screens));
        ledger.close_before(first.saturating_sub((HINDSIGHT * fps) as i32));
        let (faults, is_empty) = job.run(|| look(&scene, &company, &mut watches, &window))?;
        saw_nobody &= is_empty;
        faults.into_iter().flatten().for_each(|fault| ledger.add(fault));
    }
    job.progress("checking", total, total)?;
    if saw_nobody {
        let warning = crowd.cache().place().error("there is nobody to check");
        job.warn(&warning.help("see that the frames are right, and that no layer hides everybody"));
    }
    Ok(Findings { saw_nobody, ..ledger.finish() })
}

/// All that is wrong in a window, and whether it is empty. Sightings of one fault are in order of time.
fn look(
    scene: &Scene,
    company: &Company,
    watches: &mut [Watch],
    window: &[(i32, Screens)],
) -> Result<(Vec<Vec<Fault>>, bool)> {
    let blocks = watches.par_chunks_mut(BLOCK).map(|watches| {
        let agents: Vec<usize> = watches.iter().map(|watch| watch.subject.agent).collect();
        let actors = scene.crowd.actors(&agents, window[0].0..=window[window.len() - 1].0)?;
        let batches = watches.par_chunks_mut(BATCH).zip(actors.par_chunks(BATCH));
        Ok(batches.map(|(watches, actors)| follow(scene, watches, actors, window)).collect())
    });
    let blocks: Vec<Result<Vec<Seen>>> = blocks.collect();
    let seen =
        Vec::from_iter(blocks.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten());
    let stands = |at: usize| Vec::from_iter(seen.iter().flat_map(|own| &own.stands[at]).copied());
    let of_pairs = |(at, (frame, screens)): (usize, &(i32, Screens))| {
        company.faults(scene, &stands(at), *frame, screens)
    };
    let mut faults: Vec<Vec<Fault>> = window.par_iter().enumerate().map(of_pairs).collect();
    let (last, (frame, screens)) = (window.len() - 1, &window[window.len() - 1]);
    faults.push(waiting::stuck(
        scene,
        watches,
        &stands(last),
        (*frame, window.len() as i32),
        screens,
    ));
    let is_empty = seen.iter().flat_map(|own| &own.stands).all(Vec::is_empty);
    faults.extend(seen.into_iter().map(|own| own.faults));
    Ok((faults, is_empty))
}

fn follow(
    scene: &Scene,
    watches: &mut [Watch],
    actors: &[Actor],
    window: &[(i32, Screens)],
) -> Seen {
    let stands = window.iter().map(|_| Vec::with_capacity(watches.len())).collect();
    let mut seen = Seen { stands, faults: Vec::new() };
    for (watch, actor) in watches.iter_mut().zip(actors) {
        let first = seen.faults.len();
        for ((frame, screens), stands) in window.iter().zip(&mut seen.stands) {
            // A window is no longer than the pause that parts two faults of a kind.
            let found = |fault: Fault| match seen.faults[first..]
                .iter_mut()
                .find(|own| own.kind == fault.kind)
            {
                Some(earlier) => earlier.absorb(&fault),
                None => seen.faults.push(fault),
            };
            stands.extend(watch.advance(scene, actor, (*frame, screens), found));
        }
        let (frame, screens) = &window[window.len() - 1];
        seen.faults.extend(watch.spin(scene, *frame, screens));
    }
    seen
}
