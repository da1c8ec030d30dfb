//! The edits that treat agents as a group: dragging it, stitching more motion on, and merging
//! another in. They read whole tracks, and hand the work to `polloi_bend`.

mod drag;
mod merge;
mod pins;
mod report;
mod stitch;
mod surroundings;

use std::f64::consts::TAU;

use glam::Vec2;
use polloi_bend::{Course, turns};
use polloi_cache::Stretch;
use polloi_job::{Job, Result};
use polloi_motion::{Sample, facing};
use rayon::prelude::*;

use super::footage::metres;
use crate::{BLOCK, Crowd};

/// The height of an agent of size 1, in metres.
const STATURE: f32 = 1.8;
/// Radians in a unit of a sample's heading.
const HEADING: f64 = TAU / 65536.0;

/// Agents who are in the shot at some time, as they are before an edit.
struct Group {
    agents: Vec<usize>,
    tracks: Vec<Stretch>,
    courses: Vec<Course>,
}

impl Crowd {
    /// Those of these agents who are ever in the shot from a step on, and their tracks from there.
    fn group(&self, agents: &[usize], from: usize, job: &Job) -> Result<Group> {
        let read = |agents: &[usize]| self.tracks(agents, 0..self.shot().timing.steps());
        let blocks: Vec<_> = job.run(|| agents.par_chunks(BLOCK).map(read).collect());
        let tracks = blocks.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten();
        let mut group = Group { agents: Vec::new(), tracks: Vec::new(), courses: Vec::new() };
        for (&agent, track) in agents.iter().zip(tracks) {
            if let Some(course) = self.course(agent, &track, from) {
                group.agents.push(agent);
                group.tracks.push(track);
                group.courses.push(course);
            }
        }
        Ok(group)
    }

    /// A whole track's roots, from a step on.
    fn course(&self, agent: usize, track: &Stretch, from: usize) -> Option<Course> {
        let (shot, [first, last]) = (self.shot(), track.presence()?);
        let samples = track.samples.get(first.max(from)..=last).filter(|own| !own.is_empty())?;
        let (radius, flies) = (shot.agents[agent].radius, shot.flocking_of(agent).is_some());
        Some(Course {
            first: first.max(from),
            points: samples.iter().map(|own| metres(own.root).as_vec3()).collect(),
            radius,
            height: if flies { 2.0 * radius } else { STATURE * shot.size(agent) },
            is_grounded: !flies && !shot.placement_of(agent).seats,
        })
    }

    /// Gives a group new courses, which it faces as it did the old. `turned` is how far one of them
    /// turns on a step besides, and at `holds` none turns.
    fn follow_all(
        &mut self,
        group: &Group,
        after: &[Course],
        holds: &[f64],
        turned: impl Fn(usize, usize) -> f32 + Sync,
        job: &Job,
    ) {
        let step = self.shot().timing.step;
        let path = |index: usize| {
            let (before, after, samples) =
                (&group.courses[index], &after[index], &group.tracks[index].samples);
            let faces = |at: usize| -> [Vec2; 2] {
                let more = (f64::from(turned(index, at)) / HEADING) as i32;
                [0, more].map(|more| facing(samples[at].heading.wrapping_add(more)))
            };
            let turns = turns(before, after, step, holds, faces);
            let laps = (f64::from(turned(index, before.first) - turns[0]) / TAU).round() * TAU;
            let turns = turns.into_iter().map(|turn| f64::from(turn) + laps);
            // Only the change is in single precision, so what did not move stays exactly.
            let root = |(at, own): (usize, &Sample)| match at < before.first {
                true => metres(own.root),
                false => metres(own.root) + (after.point(at) - before.point(at)).as_dvec3(),
            };
            let roots = samples[..before.steps().end].iter().enumerate().map(root).collect();
            let turns = std::iter::repeat_n(0.0, before.first).chain(turns).collect();
            crate::Course { times: Vec::new(), roots, turns }
        };
        let paths: Vec<_> = job.run(|| (0..after.len()).into_par_iter().map(path).collect());
        for (&agent, path) in group.agents.iter().zip(paths) {
            self.follow(agent, path);
        }
    }
}
