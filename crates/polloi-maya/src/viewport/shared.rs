//! Distant agents, who share a few poses of each gait and of their actions as instances.

use std::sync::Arc;

use glam::{Affine3, DMat4, DVec4, IVec3, Vec2, Vec3};
use polloi_motion::{
    Character, Glance, Library, METRE, Placed, Pose, Sample, State, Stride, Tilt, Walk,
    follow_roots,
};
use polloi_shot::Up;
use rayon::prelude::*;

use super::skinned::light;
use super::surface::{Builder, Point, Surface};
use super::survey::{Seen, Survey, TOLERANCE, Tiers};
use super::swatches::{Swatches, nearest};
use crate::drawing::{Batch, Geometry, Style};

/// The speeds of a slow walk, a walk and a run, in metres a second.
const GAITS: [f32; 3] = [0.6, 1.35, 3.3];
/// Poses in a cycle of each gait.
const PHASES: usize = 16;
/// Poses of one who stands. Each agent keeps to one.
const IDLES: usize = 6;
/// The poses of the gait. Those of actions come after them.
pub const POSES: usize = GAITS.len() * PHASES + IDLES;
/// How many colours an agent keeps. The rest of it takes the nearest of them.
const GARMENTS: usize = 4;
/// About how far away the nearest who share poses are in a dense crowd, in metres.
const NEAREST: f32 = 40.0;
/// Seconds between the samples of a straight walk, and how many it takes to settle.
const STEP: f32 = 0.05;
const SETTLING: usize = 80;
/// The mean cosine between a cylinder's normals and the eye, over its outline.
const MEAN_COSINE: f32 = std::f32::consts::FRAC_PI_4;

/// What stands for all of a character's agents at a distance: its commonest outfit.
pub struct StandIn<'a> {
    /// The pieces at the level of the nearest who share poses, and at the plainest.
    near: Vec<&'a Surface>,
    plain: Vec<&'a Surface>,
    /// The crowd's mean colour for each swatch.
    mean: &'a [Vec3],
    /// The swatches that agents keep, the main one first.
    garments: Vec<usize>,
}

/// A character in one pose. Each geometry is with the swatch that colours it.
pub struct SharedPose {
    garments: Vec<(usize, Arc<Geometry>)>,
    /// The plainest body's main garment, and the rest of it painted in the crowd's mean colours.
    main: Option<(usize, Arc<Geometry>)>,
    remainder: Arc<Geometry>,
}

/// The index of the pose that is most like an agent's gait.
#[inline]
pub fn pose_for(glance: &Glance, style: u32) -> u8 {
    let gait = match glance.root.state {
        State::Run => 2,
        State::Walk => usize::from(glance.speed > GAITS[0].midpoint(GAITS[1])),
        // The low byte chooses the agent's clips, so this is a pose from its own idle.
        _ => return (POSES - IDLES) as u8 + style as u8 % IDLES as u8,
    };
    (gait * PHASES + (glance.phase * PHASES as f32 + 0.5) as u32 as usize % PHASES) as u8
}

/// The joints of each of the gait's poses, in the agent's own space.
pub fn gait(library: &Library) -> Vec<Vec<Placed>> {
    let pose = |style, track: &[Sample], time| {
        Walk { library, style, size: 1.0, track, step: STEP.into() }.pose(time, |_| 0.0)
    };
    let mut poses = Vec::with_capacity(POSES);
    for speed in GAITS {
        let track = straight(library, 0, speed);
        let times = (0..2000)
            .map(|tick| (SETTLING as f64 * (1.0 + f64::from(tick) / 2100.0)) * f64::from(STEP));
        let phases: Vec<(f64, f32)> =
            times.map(|time| (time, Glance::at(&track[..], STEP.into(), time).phase)).collect();
        poses.extend((0..PHASES).map(|index| {
            let miss =
                |phase: f32| ((phase - index as f32 / PHASES as f32 + 1.5).fract() - 0.5).abs();
            let nearest = phases.iter().min_by(|a, b| miss(a.1).total_cmp(&miss(b.1)));
            pose(0, &track, nearest.map_or(0.0, |nearest| nearest.0))
        }));
    }
    poses.extend(
        (0..IDLES as u32).map(|style| pose(style, &straight(library, style, 0.0), style.into())),
    );
    let joints = |pose: &Pose| {
        let mut joints = Vec::new();
        library.character().skeleton.place(pose.hips, &pose.rotations, &pose.shifts, &mut joints);
        joints
    };
    poses.iter().map(joints).collect()
}

/// The track of one who goes straight ahead over level ground, for twice the time to settle.
fn straight(library: &Library, style: u32, speed: f32) -> Vec<Sample> {
    let (ladder, velocity) = (library.ladder(style), Vec2::Y * speed);
    let (mut sample, mut motion) = ladder.start(IVec3::ZERO, 0.0, velocity, 0.0);
    let step = |step: usize| {
        let root = IVec3::Z * (step as f32 * STEP * speed * METRE) as i32;
        let wanted = velocity.normalize_or_zero();
        let stride = Stride {
            ladder,
            sample: &mut sample,
            motion: &mut motion,
            root,
            wanted,
            turn: None,
            playback: 1.0,
        };
        follow_roots(&mut [stride], STEP);
        sample
    };
    (1..=2 * SETTLING).map(step).collect()
}

impl<'a> StandIn<'a> {
    /// `pieces` has each level of each piece that it wears.
    pub fn new(
        character: &Character,
        pieces: &[&'a [Surface]],
        swatches: &Swatches,
        mean: &'a [Vec3],
    ) -> Self {
        let level = |level: usize| Vec::from_iter(pieces.iter().map(|levels| &levels[level]));
        let near = level(character.body_within(TOLERANCE * NEAREST));
        // What is higher shows more in a crowd.
        let mut shown = vec![0.0; mean.len()];
        for surface in &near {
            for [a, b, c] in surface.triangles.iter().map(|triangle| surface.corners(triangle)) {
                let area = (b.position - a.position).cross(c.position - a.position).length();
                shown[a.swatch] += area * a.position.y.max(1.0);
            }
        }
        let mut garments: Vec<usize> = (0..mean.len()).filter(|&own| shown[own] > 0.0).collect();
        garments.sort_by(|&a, &b| shown[b].total_cmp(&shown[a]));
        garments.sort_by_key(|&own| Some(swatches.0[own].material) != character.wardrobe.tinted);
        garments.truncate(GARMENTS);
        Self { near, plain: level(character.wardrobe.errors.len() - 1), mean, garments }
    }

    /// In the pose that these matrices give.
    pub fn pose(&self, matrices: &[Affine3]) -> SharedPose {
        let garment_of = |swatch: usize| {
            let colors = self.garments.iter().map(|&own| self.mean[own]);
            let own = self.garments.iter().position(|&own| own == swatch);
            own.unwrap_or_else(|| nearest(colors, self.mean[swatch]))
        };
        let homes: Vec<usize> = (0..self.mean.len()).map(garment_of).collect();
        let mut garments: [Builder; GARMENTS] = Default::default();
        for surface in &self.near {
            let skinned: Vec<(Vec3, Vec3)> = surface.skin(matrices).collect();
            for triangle in &surface.triangles {
                let garment = homes[surface.corners(triangle)[0].swatch];
                garments[garment].add(triangle.map(|at| skinned[at as usize]));
            }
        }
        let (mut main, mut remainder) = (Builder::default(), Geometry::default());
        for surface in &self.plain {
            let skinned: Vec<(Vec3, Vec3)> = surface.skin(matrices).collect();
            let paint = |point: &Point| (self.mean[point.swatch] * light(MEAN_COSINE)).extend(1.0);
            let first = remainder.positions.len() as u32;
            remainder.positions.extend(skinned.iter().map(|point| point.0));
            remainder.colors.extend(surface.points.iter().map(paint));
            for triangle in &surface.triangles {
                if self.garments.first() == Some(&surface.corners(triangle)[0].swatch) {
                    main.add(triangle.map(|at| skinned[at as usize]));
                } else {
                    remainder.indices.extend(triangle.map(|at| first + at));
                }
            }
        }
        SharedPose {
            garments: self.garments.iter().copied().zip(garments.map(Builder::finish)).collect(),
            main: self.garments.first().map(|&swatch| (swatch, main.finish())),
            remainder: remainder.finish(),
        }
    }
}

impl SharedPose {
    /// The batches of those in all their own colours, and of those in only their main one.
    fn draw(&self, survey: &Survey, [dressed, plain]: &[Vec<&Seen>; 2]) -> Vec<Batch> {
        let stances = |all: &[&Seen]| Vec::from_iter(all.iter().map(|seen| stance(seen, survey)));
        let lit = |(swatch, geometry): &(usize, Arc<Geometry>), all: &[&Seen], instances| {
            let colors = all.iter().map(|seen| survey.color(seen, *swatch).extend(1.0)).collect();
            Batch { key: 0, style: Style::Lit, geometry: geometry.clone(), instances, colors }
        };
        let (near, instances) = (stances(dressed), stances(plain));
        let mut batches: Vec<Batch> =
            self.garments.iter().map(|garment| lit(garment, dressed, near.clone())).collect();
        batches.extend(self.main.as_ref().map(|main| lit(main, plain, instances.clone())));
        let geometry = self.remainder.clone();
        batches.push(Batch {
            key: 0,
            style: Style::Painted,
            geometry,
            instances,
            colors: Vec::new(),
        });
        // A character may be all one colour.
        batches.retain(|batch| !batch.geometry.indices.is_empty());
        batches
    }
}

/// From an agent's own space to the world.
#[inline]
fn stance(seen: &Seen, survey: &Survey) -> DMat4 {
    if let Some(lying) = survey.lying(seen) {
        return lying.stance;
    }
    let (up, slope) = (survey.up, if seen.flies { glam::Vec2::ZERO } else { seen.slope });
    let (sine, cosine) = (f64::from(seen.ahead.x), f64::from(seen.ahead.y));
    let level = |x, z: f64| match up {
        Up::Y => DVec4::new(x, 0.0, z, 0.0),
        Up::Z => DVec4::new(x, -z, 0.0, 0.0),
    };
    let above = if up == Up::Y { DVec4::Y } else { DVec4::Z };
    let left = level(cosine, -sine) + above * f64::from(slope.x);
    let ahead = level(sine, cosine) + above * f64::from(slope.y);
    let size = f64::from(seen.size);
    let upright =
        DMat4::from_cols(left * size, above * size, ahead * size, seen.position.extend(1.0));
    if !seen.flies {
        return upright;
    }
    let middle = 100.0 * survey.crowd.library(seen.character as usize).middle().as_dvec3();
    let tilt = Tilt::rotation(seen.slope).as_dquat();
    upright * DMat4::from_rotation_translation(tilt, tilt * -middle)
}

/// The batches of every pose of every character.
pub fn draw(survey: &Survey, tiers: &Tiers) -> Vec<Batch> {
    let (mut poses, mut firsts) = (Vec::<&SharedPose>::new(), Vec::new());
    for costume in &survey.wardrobe.costumes {
        firsts.push(poses.len());
        poses.extend(&costume.poses);
    }
    let mut sharers = vec![[Vec::new(), Vec::new()]; poses.len()];
    for seen in survey.everybody().filter(|seen| tiers.shares(seen)) {
        let is_plain = seen.rank() >= tiers.first_plain && !seen.picked;
        let pose = firsts[seen.character as usize] + usize::from(seen.pose);
        sharers[pose][usize::from(is_plain)].push(seen);
    }
    poses
        .par_iter()
        .zip(&sharers)
        .flat_map_iter(|(pose, sharers)| pose.draw(survey, sharers))
        .collect()
}
