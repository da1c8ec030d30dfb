//! Who is close to whom on screen, over the whole shot.

use std::f32::consts::TAU;

use glam::{DVec3, Vec2};
use polloi_job::{Job, Result};
use polloi_motion::{Glance, State};
use polloi_shot::View;
use rayon::prelude::*;

use crate::{Crowd, Cursor, Detail};

/// Seconds between the moments that are looked at, and the most of them.
const INTERVAL: f64 = 0.5;
const MOMENTS: usize = 24;
/// The fewest pixels that an agent is tall for its look to be made out.
const SMALLEST: f32 = 4.0;
/// How many of an agent's nearest on screen are close to it.
const NEAREST: usize = 6;
/// How far apart they may be, in heights on screen of the smaller.
const REACH: f32 = 2.0;
/// How many times taller on screen the one may be.
const TALLER: f32 = 2.0;

/// Each agent's companions: those of its character who are ever close to it.
pub struct Company {
    pub of: Vec<Vec<Companion>>,
    pub moments: usize,
}

pub struct Companion {
    pub agent: u32,
    /// On how many moments, summed over the cameras.
    pub moments: u16,
    /// How far it is ahead in its stride: the sum of a point on the unit circle for each moment on
    /// which both are under way.
    pub lead: Vec2,
}

/// An agent in the picture. Lengths are pixels.
struct Seen {
    agent: u32,
    middle: Vec2,
    height: f32,
    /// Its phase on the unit circle, or zero if it stands.
    stride: Vec2,
}

impl Company {
    pub fn new(crowd: &Crowd, job: &mut Job) -> Result<Self> {
        let (shot, timing) = (crowd.shot(), crowd.shot().timing);
        let moments = (1 + (timing.seconds(timing.last.into()) / INTERVAL) as usize).min(MOMENTS);
        let heights: Vec<f32> = shot.characters.iter().map(|own| own.height()).collect();
        let mut cursors = Cursor::all(crowd);
        let mut of: Vec<Vec<Companion>> = shot.agents.iter().map(|_| Vec::new()).collect();
        for moment in 0..moments {
            job.progress("finding neighbours", moment, moments)?;
            let part = (moment as f64 + 0.5) / moments as f64;
            let frame = f64::from(timing.first) + part * f64::from(timing.last - timing.first);
            for own in crowd.cameras() {
                let view = own.camera.view(timing.seconds(frame));
                let seen = job.run(|| in_picture(crowd, &mut cursors, &heights, (frame, view)))?;
                for [one, other] in job.run(|| close_pairs(&seen)) {
                    let (one, other) = (&seen[one], &seen[other]);
                    if shot.character_of(one.agent as usize)
                        == shot.character_of(other.agent as usize)
                    {
                        meet(&mut of[one.agent as usize], one, other);
                        meet(&mut of[other.agent as usize], other, one);
                    }
                }
            }
        }
        job.progress("finding neighbours", moments, moments)?;
        // The longest company first, so that a bad look is given up soonest.
        of.iter_mut().for_each(|own| own.sort_by_key(|other| std::cmp::Reverse(other.moments)));
        Ok(Self { of, moments })
    }

    /// Everybody's companions, counted together.
    pub fn size(&self) -> usize {
        self.of.iter().map(Vec::len).sum()
    }
}

fn meet(companions: &mut Vec<Companion>, own: &Seen, other: &Seen) {
    let index =
        companions.iter().position(|known| known.agent == other.agent).unwrap_or_else(|| {
            companions.push(Companion { agent: other.agent, moments: 0, lead: Vec2::ZERO });
            companions.len() - 1
        });
    companions[index].moments = companions[index].moments.saturating_add(1);
    companions[index].lead += other.stride.rotate(own.stride.with_y(-own.stride.y));
}

/// From left to right.
fn in_picture(
    crowd: &Crowd,
    cursors: &mut [Cursor],
    heights: &[f32],
    (frame, view): (f64, View),
) -> Result<Vec<Seen>> {
    let (shot, time) = (crowd.shot(), crowd.shot().timing.seconds(frame));
    let block = |cursor: &mut Cursor| {
        cursor.seek(crowd, frame, Detail::Roots)?;
        let seen = cursor.agents().filter_map(|agent| {
            let glance = Glance::at(&cursor.lane(agent), shot.timing.step, time);
            see(&view, agent, &glance, heights[shot.character_of(agent)] * shot.size(agent))
        });
        Ok(Vec::from_iter(seen))
    };
    let blocks: Vec<Result<Vec<Seen>>> = cursors.par_iter_mut().map(block).collect();
    let mut seen =
        Vec::from_iter(blocks.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten());
    seen.sort_by(|a, b| a.middle.x.total_cmp(&b.middle.x));
    Ok(seen)
}

fn see(view: &View, agent: usize, glance: &Glance, metres: f32) -> Option<Seen> {
    let middle = glance.root.position + DVec3::Y * f64::from(0.5 * metres);
    let local = view.rotation.inverse() * (middle - view.position);
    let scale = (view.focal_pixels() / -local.z) as f32;
    let (middle, height) = (local.as_vec3().truncate() * scale, metres * scale);
    let edge = 0.5 * (Vec2::from(view.resolution.map(|pixels| pixels as f32)) + height);
    let is_seen =
        glance.root.state != State::Absent && height >= SMALLEST && middle.abs().cmplt(edge).all();
    let is_under_way = matches!(glance.root.state, State::Walk | State::Run);
    let stride = if is_under_way { Vec2::from_angle(TAU * glance.phase) } else { Vec2::ZERO };
    is_seen.then_some(Seen { agent: agent as u32, middle, height, stride })
}

/// Each pair once, as indices.
fn close_pairs(seen: &[Seen]) -> Vec<[usize; 2]> {
    let nearest = |(index, own): (usize, &Seen)| {
        let mut found: Vec<(f32, usize)> = Vec::with_capacity(NEAREST + 1);
        let mut reach = REACH * own.height;
        let is_within =
            |other: usize, reach: f32| (seen[other].middle.x - own.middle.x).abs() <= reach;
        for step in 1.. {
            let sides = [index.checked_sub(step), Some(index + step).filter(|&at| at < seen.len())];
            let sides = sides.map(|side| side.filter(|&other| is_within(other, reach)));
            if sides == [None; 2] {
                break;
            }
            for other in sides.into_iter().flatten() {
                let (gap, height) = (own.middle.distance(seen[other].middle), seen[other].height);
                if gap <= reach.min(REACH * height)
                    && height.max(own.height) <= TALLER * height.min(own.height)
                {
                    found.insert(found.partition_point(|near| near.0 <= gap), (gap, other));
                    found.truncate(NEAREST);
                    reach = found.get(NEAREST - 1).map_or(reach, |last| last.0);
                }
            }
        }
        found.into_iter().map(move |(_, other)| [index.min(other), index.max(other)])
    };
    let mut pairs: Vec<[usize; 2]> = seen.par_iter().enumerate().flat_map_iter(nearest).collect();
    pairs.par_sort_unstable();
    pairs.dedup();
    pairs
}
