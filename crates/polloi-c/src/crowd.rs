//! A cache.

use std::ffi::c_char;
use std::sync::Arc;

use polloi::{Crowd, Job, Poses, Silent};

use crate::agent::PolloiJoint;
use crate::handles::Handles;
use crate::outcome::{Outcome, PolloiStatus, guard};
use crate::pointers::{Array, Out, Text};
use crate::simulation::PolloiPoint;

static CROWDS: Handles<Arc<Crowd>> = Handles::new("crowd");

/// An open cache.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct PolloiCrowd {
    /// Means nothing outside the library. 0 is no crowd.
    pub handle: u64,
}

fn pose(crowd: &Crowd, agent: usize, frame: f64) -> Outcome<Poses<'_>> {
    Ok(crowd.poses(&[agent], &[frame], &mut Job::new(Some(1), Silent)?)?)
}

/// Opens a cache.
#[unsafe(no_mangle)]
pub extern "C" fn polloi_crowd_open(cache: Text, crowd: Out<PolloiCrowd>) -> PolloiStatus {
    guard(|| {
        let (give, opened) = (crowd.writer("crowd")?, Crowd::open(cache.path("cache")?)?);
        give(PolloiCrowd { handle: CROWDS.add(Arc::new(opened)) });
        Ok(())
    })
}

/// Its first and last frames.
#[unsafe(no_mangle)]
pub extern "C" fn polloi_crowd_frames(
    crowd: PolloiCrowd,
    first: Out<i32>,
    last: Out<i32>,
) -> PolloiStatus {
    guard(|| {
        let frames = CROWDS.get(crowd.handle)?.frames();
        let (first, last) = (first.writer("first")?, last.writer("last")?);
        first(*frames.start());
        last(*frames.end());
        Ok(())
    })
}

/// Where everybody is on a frame or sub-frame, in the order of their numbers. One who is not in the
/// shot then is at NaN.
#[unsafe(no_mangle)]
pub extern "C" fn polloi_crowd_positions(
    crowd: PolloiCrowd,
    frame: f64,
    points: Array<PolloiPoint>,
    capacity: usize,
    count: Out<usize>,
) -> PolloiStatus {
    guard(|| {
        let (crowd, job) = (CROWDS.get(crowd.handle)?, &mut Job::new(Some(1), Silent)?);
        let tracks = crowd.tracks(&Vec::from_iter(0..crowd.agent_count()), &[frame], &[], job)?;
        points.fill("points", capacity, count, &PolloiPoint::all(&tracks.positions))
    })
}

/// An agent's joints on a frame or sub-frame, parents first. They are NaN if it is not in the shot
/// then.
#[unsafe(no_mangle)]
pub extern "C" fn polloi_crowd_pose(
    crowd: PolloiCrowd,
    agent: usize,
    frame: f64,
    joints: Array<PolloiJoint>,
    capacity: usize,
    count: Out<usize>,
) -> PolloiStatus {
    guard(|| {
        let crowd = CROWDS.get(crowd.handle)?;
        let Poses { positions, rotations, .. } = pose(&crowd, agent, frame)?;
        let joint = |(position, rotation): (_, [f32; 4])| PolloiJoint {
            position,
            rotation: rotation.map(f64::from),
        };
        let all = Vec::from_iter(positions.into_iter().zip(rotations).map(joint));
        joints.fill("joints", capacity, count, &all)
    })
}

/// The name of one of those joints. `count` includes the zero that ends it.
#[unsafe(no_mangle)]
pub extern "C" fn polloi_crowd_joint_name(
    crowd: PolloiCrowd,
    agent: usize,
    joint: usize,
    name: Array<c_char>,
    capacity: usize,
    count: Out<usize>,
) -> PolloiStatus {
    guard(|| {
        let crowd = CROWDS.get(crowd.handle)?;
        let names = pose(&crowd, agent, (*crowd.frames().start()).into())?.joints;
        name.fill_with_name(capacity, count, &names, joint)
    })
}

/// Closes a cache.
#[unsafe(no_mangle)]
pub extern "C" fn polloi_crowd_close(crowd: PolloiCrowd) -> PolloiStatus {
    guard(|| CROWDS.take(crowd.handle).map(drop))
}
