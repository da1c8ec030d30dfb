//! Reading many agents on many frames at once.

use std::f64::consts::FRAC_PI_2;

use glam::DQuat;
use polloi_crowd::{Actor, BLOCK, Selection};
use polloi_job::{Error, Job, Result};
use polloi_motion::State;
use polloi_shot::Up;
use rayon::prelude::*;

use crate::Crowd;

/// Agent-frames that are read between reports of progress.
const BATCH: usize = 100_000;

/// What a `.csv` export holds, in the shot's units and axes. Each list has all the frames of the
/// first agent, then those of the next. Where an agent is not in the shot, its numbers are NaN.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Tracks<'a> {
    /// The ground under it, or where it flies.
    pub positions: Vec<[f64; 3]>,
    /// In degrees, from -180 to 180.
    pub headings: Vec<f64>,
    /// As [`Crowd::state`] gives them.
    pub states: Vec<Option<&'a str>>,
    /// A list for each variable that was asked for.
    pub variables: Vec<Vec<f32>>,
}

/// The joints of agents who share a skeleton, in the shot's units and axes. Each list goes by
/// agent, then frame, then joint. Where an agent is not in the shot, its numbers are NaN.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Poses<'a> {
    /// The joints' names, parents first.
    pub joints: Vec<&'a str>,
    /// The index of each joint's parent.
    pub parents: Vec<Option<usize>>,
    /// In the world.
    pub positions: Vec<[f64; 3]>,
    /// Quaternions as `[x, y, z, w]`, which turn each joint's own axes to the world's.
    pub rotations: Vec<[f32; 4]>,
}

impl Crowd {
    /// Its frames a second.
    pub fn fps(&self) -> f64 {
        self.0.shot().timing.fps
    }

    /// The names of its brains' variables.
    pub fn variables(&self) -> &[String] {
        &self.0.shot().behaviour.variables
    }

    /// An agent's identity, such as `north/12`.
    pub fn identity(&self, agent: usize) -> Result<String> {
        self.require(&[agent], &[]).map(|()| self.0.shot().identity(agent))
    }

    /// Where these agents are and what they do, on these frames or sub-frames.
    pub fn tracks(
        &self,
        agents: &[usize],
        frames: &[f64],
        variables: &[&str],
        job: &mut Job,
    ) -> Result<Tracks<'_>> {
        self.require(agents, frames)?;
        let variables = variables.iter().map(|name| self.0.variable_named(name));
        let variables: Vec<usize> = variables.collect::<Result<_>>()?;
        let (shot, count) = (self.0.shot(), [agents.len(), frames.len()]);
        let mut all = Tracks {
            positions: room(&count)?,
            headings: room(&count)?,
            states: room(&count)?,
            variables: variables.iter().map(|_| room(&count)).collect::<Result<_>>()?,
        };
        let read = |agents: &[usize]| {
            let actors = self.0.actors(agents, span(frames))?;
            let conduct = self.0.conduct(agents, span(frames), &variables)?;
            let mut own =
                Tracks { variables: vec![Vec::new(); variables.len()], ..Tracks::default() };
            for (place, actor) in actors.iter().enumerate() {
                for &frame in frames {
                    let root = actor.root(frame);
                    let is_there = root.state != State::Absent;
                    let at = actor
                        .tilt(frame)
                        .map_or_else(|| actor.ground_under(&root), |_| root.position);
                    let at = shot.space.point_out(at + shot.origin).to_array();
                    let heading = 180.0 - (180.0 - root.heading.to_degrees()).rem_euclid(360.0);
                    own.positions.push(if is_there { at } else { [f64::NAN; 3] });
                    own.headings.push(if is_there { heading } else { f64::NAN });
                    own.states.push(is_there.then(|| conduct.state(place, frame, actor, &root)));
                    for (list, value) in
                        own.variables.iter_mut().zip(conduct.variables(place, frame))
                    {
                        list.push(if is_there { value } else { f32::NAN });
                    }
                }
            }
            Ok(own)
        };
        in_batches("reading tracks", agents, frames.len(), job, read, |own| {
            all.positions.extend(own.positions);
            all.headings.extend(own.headings);
            all.states.extend(own.states);
            all.variables.iter_mut().zip(own.variables).for_each(|(list, own)| list.extend(own));
        })?;
        Ok(all)
    }

    /// The poses of these agents on these frames or sub-frames.
    pub fn poses(&self, agents: &[usize], frames: &[f64], job: &mut Job) -> Result<Poses<'_>> {
        self.require(agents, frames)?;
        let shot = self.0.shot();
        let skeleton = |agent: usize| {
            let joints = &self.0.library(shot.character_of(agent)).character().skeleton.joints;
            joints.iter().map(|joint| (joint.name.as_str(), joint.parent))
        };
        let Some(&first) = agents.first() else { return Ok(Poses::default()) };
        if let Some(other) = agents.iter().find(|&&own| !skeleton(own).eq(skeleton(first))) {
            let error = Error::new(format!("agents {first} and {other} have different skeletons"));
            return Err(error.help("ask for the poses of one character's agents at a time"));
        }
        let (joints, parents): (Vec<_>, Vec<_>) = skeleton(first).unzip();
        let (count, cost) =
            ([agents.len(), frames.len(), joints.len()], frames.len() * joints.len());
        let mut all = Poses { joints, parents, positions: room(&count)?, rotations: room(&count)? };
        let read = |agents: &[usize]| {
            let mut own = Poses::default();
            for actor in self.0.actors(agents, span(frames))? {
                frames.iter().for_each(|&frame| self.push_pose(&actor, frame, &mut own));
            }
            Ok(own)
        };
        in_batches("posing", agents, cost, job, read, |own| {
            all.positions.extend(own.positions);
            all.rotations.extend(own.rotations);
        })?;
        Ok(all)
    }

    fn push_pose(&self, actor: &Actor, frame: f64, poses: &mut Poses) {
        let (shot, pose, skeleton) =
            (self.0.shot(), actor.pose(frame), &actor.character().skeleton);
        if pose.root.state == State::Absent {
            poses.positions.extend(skeleton.joints.iter().map(|_| [f64::NAN; 3]));
            poses.rotations.extend(skeleton.joints.iter().map(|_| [f32::NAN; 4]));
            return;
        }
        let points = actor.joints(&pose).into_iter();
        poses
            .positions
            .extend(points.map(|own| shot.space.point_out(own + shot.origin).to_array()));
        let up = DQuat::from_rotation_x(if shot.space.up == Up::Z { FRAC_PI_2 } else { 0.0 });
        let turn = (up * DQuat::from_rotation_y(pose.root.heading)).as_quat();
        let mut places = Vec::new();
        skeleton.place(pose.hips, &pose.rotations, &pose.shifts, &mut places);
        let turns = places.iter().zip(&skeleton.joints);
        poses
            .rotations
            .extend(turns.map(|(own, joint)| (turn * own.rotation * joint.axes).to_array()));
    }

    fn require(&self, agents: &[usize], frames: &[f64]) -> Result<()> {
        if let Some(frame) = frames.iter().find(|frame| !frame.is_finite()) {
            return Err(Error::new(format!("there is no frame {frame}")));
        }
        let last: Vec<_> = agents.iter().max().map(|&last| last..=last).into_iter().collect();
        Selection::new(&self.0, Some(&last), (!frames.is_empty()).then(|| span(frames))).map(drop)
    }
}

/// The whole frames that take in all of these.
fn span(frames: &[f64]) -> std::ops::RangeInclusive<i32> {
    let (first, last) = frames
        .iter()
        .fold((f64::MAX, f64::MIN), |(first, last), &own| (first.min(own), last.max(own)));
    first.floor() as i32..=last.ceil() as i32
}

/// An empty list with room for the product of these counts.
fn room<T>(counts: &[usize]) -> Result<Vec<T>> {
    let mut list = Vec::new();
    let count = counts.iter().fold(1, |count: usize, &own| count.saturating_mul(own));
    list.try_reserve_exact(count).map(|()| list).map_err(|_| {
        Error::new(format!("there is not enough memory for {count} values"))
            .help("ask for fewer agents or frames")
    })
}

/// Reads agents, each of whom has `cost` values, on all threads, and keeps the results in order.
fn in_batches<T: Send>(
    task: &str,
    agents: &[usize],
    cost: usize,
    job: &mut Job,
    read: impl Fn(&[usize]) -> Result<T> + Sync,
    mut keep: impl FnMut(T),
) -> Result<()> {
    if cost == 0 {
        return Ok(());
    }
    let (threads, mut done) = (job.run(rayon::current_num_threads), 0);
    let share = (BATCH / cost).clamp(1, BLOCK);
    for batch in agents.chunks(share * threads.max(BATCH / cost / share)) {
        job.progress(task, done, agents.len())?;
        let parts: Vec<T> =
            job.run(|| batch.par_chunks(share).map(&read).collect::<Result<_>>())?;
        parts.into_iter().for_each(&mut keep);
        done += batch.len();
    }
    job.progress(task, done, done)
}
