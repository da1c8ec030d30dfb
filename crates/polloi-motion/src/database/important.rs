//! Chooses the few frames from which interpolation best rebuilds a clip.

use glam::Vec3;

use super::{ClipId, Mark, Timing};
use crate::Library;

/// The most frames of one clip that are looked at.
const MOST_SEEN: u32 = 120;
/// How far a joint may be from the line between two important frames, as a part of the body's size.
const CLOSE_ENOUGH: f32 = 0.02;
/// The most important frames for each second, unless there are more contacts than that.
const MOST_A_SECOND: f32 = 10.0;

/// The frames that are `needed`, and then each frame that those so far rebuild worst.
pub(super) fn frames(
    library: &Library,
    id: ClipId,
    timing: &Timing,
    duration: f32,
    needed: impl Iterator<Item = Mark>,
) -> Vec<Mark> {
    let ([first, last], skeleton) = (timing.frames, &library.character().skeleton);
    let mut chosen: Vec<u32> = needed.map(|mark| mark.frame).chain([first, last]).collect();
    chosen.retain(|frame| (first..=last).contains(frame));
    let stride = (last - first).div_ceil(MOST_SEEN.min((30.0 * duration) as u32 + 1)).max(1);
    let mut seen: Vec<u32> =
        (first..=last).step_by(stride as usize).chain(chosen.clone()).collect();
    for frames in [&mut chosen, &mut seen] {
        frames.sort_unstable();
        frames.dedup();
    }
    let mut places = Vec::new();
    let joints = |&frame: &u32| {
        let Some(pose) = library.clip_pose(id, timing.mark(frame).part) else { return Vec::new() };
        skeleton.place(pose.hips, &pose.rotations, &pose.shifts, &mut places);
        places.iter().map(|place| place.position).collect()
    };
    let poses: Vec<Vec<Vec3>> = seen.iter().map(joints).collect();
    let rest = skeleton.rest_positions();
    let size = 2.0 * rest.iter().map(|at| at.distance(rest[0])).fold(0.01, f32::max);

    // The worst miss between two of the frames that were seen, and where it is.
    let worst = |from: usize, to: usize| {
        let miss = |at: usize| {
            let part = (seen[at] - seen[from]) as f32 / (seen[to] - seen[from]) as f32;
            let joints = poses[from].iter().zip(&poses[to]).zip(&poses[at]);
            let misses =
                joints.map(|((from, to), own)| from.lerp(*to, part).distance_squared(*own));
            (misses.fold(0.0, f32::max).sqrt(), [from, at, to])
        };
        (from + 1..to).map(miss).max_by(|a, b| a.0.total_cmp(&b.0))
    };
    let keys: Vec<usize> =
        chosen.iter().map(|&frame| seen.partition_point(|&at| at < frame)).collect();
    let mut gaps: Vec<_> = keys.windows(2).filter_map(|pair| worst(pair[0], pair[1])).collect();
    while chosen.len() < (MOST_A_SECOND * duration) as usize + 2
        && let Some(gap) = (0..gaps.len()).max_by(|&a, &b| gaps[a].0.total_cmp(&gaps[b].0))
        && gaps[gap].0 > CLOSE_ENOUGH * size
    {
        let (_, [from, at, to]) = gaps.swap_remove(gap);
        chosen.push(seen[at]);
        gaps.extend(worst(from, at).into_iter().chain(worst(at, to)));
    }
    chosen.sort_unstable();
    chosen.into_iter().map(|frame| timing.mark(frame)).collect()
}
