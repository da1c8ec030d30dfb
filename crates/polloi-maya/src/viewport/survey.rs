//! Who is where on one frame, who is nearest, and the exact poses of those who need them.

use std::f64::consts::{FRAC_1_SQRT_2, TAU};
use std::ops::RangeInclusive;

use glam::{Affine3, DMat4, DVec3, Quat, Vec2, Vec3};
use polloi_crowd::{BLOCK, Crowd, Cursor, Detail};
use polloi_job::{Error, Result};
use polloi_motion::{Glance, Placed, State, Tilt, Tumbling, facing};
use polloi_shot::{Space, Units, Up};
use rayon::prelude::*;

use super::surface::{self, Surface};
use super::wardrobe::{Costume, Outfit, Wardrobe};
use super::{Show, shared};

/// Of those who share poses, how many wear all their own colours.
const DRESSED: usize = 4000;
/// How far a body may stray from the finest, in radians: two pixels of an HD frame at 36 mm.
pub const TOLERANCE: f32 = 0.001;
/// The slope past which ground is taken for a step, and a body tilts no further.
const STEEPEST: f32 = 0.6;
/// The colour of a picked agent: Maya's green for what is selected, in linear RGB.
const PICKED: Vec3 = Vec3::new(0.056, 1.0, 0.366);

/// One agent who is shown.
#[derive(Clone, Copy)]
pub struct Seen {
    /// Its root, in the world.
    pub position: DVec3,
    /// The X and Z of the way that it faces, with Y up.
    pub ahead: Vec2,
    /// How far the ground rises in a metre to its left and ahead, for one who is down. For one who
    /// flies, its pitch and its bank. Else zero.
    pub slope: Vec2,
    pub flies: bool,
    /// From the eye, in metres.
    pub distance: f32,
    pub size: f32,
    pub agent: u32,
    pub character: u32,
    /// The shared pose that is most like its own.
    pub pose: u8,
    pub picked: bool,
    /// For a rag-doll, its index among its block's. There [`Survey::lying`] has its shared pose's place.
    pub limp: Option<u8>,
}

/// Where a rag-doll is, in the world.
#[derive(Clone, Copy)]
pub struct Lying {
    /// Its first part's joint.
    pub middle: DVec3,
    /// From its shared pose's space.
    pub stance: DMat4,
}

/// An agent in its exact pose.
pub struct Figure<'a> {
    pub seen: Seen,
    pub costume: &'a Costume,
    pub outfit: &'a Outfit,
    /// The level of detail that suits its distance.
    pub level: usize,
    /// Each joint, from the root, in the world's axes and in centimetres.
    pub joints: Vec<Placed>,
}

/// Everybody who is shown on one frame.
pub struct Survey<'a> {
    pub crowd: &'a Crowd,
    pub wardrobe: &'a Wardrobe,
    frame: f64,
    pub up: Up,
    pub eye: DVec3,
    /// For each block, in order of number.
    blocks: Vec<Vec<Seen>>,
    lying: Vec<Vec<Lying>>,
}

/// How each agent is drawn.
pub struct Tiers {
    /// Those in their exact pose. The skinned are first, and each kind is in order of number.
    pub posed: Vec<Seen>,
    pub skinned: usize,
    /// The least ranks that share a pose, and that wear only their own shirt.
    first_shared: u64,
    pub first_plain: u64,
    /// The least rank at which a rag-doll shares a pose. No shared pose is quite like one.
    first_shared_limp: u64,
}

impl Tiers {
    /// Whether an agent is drawn in a shared pose.
    #[inline]
    pub fn shares(&self, seen: &Seen) -> bool {
        seen.rank() >= if seen.limp.is_some() { self.first_shared_limp } else { self.first_shared }
    }
}

impl Seen {
    /// Less for one who is nearer. No two are equal.
    #[inline]
    pub fn rank(&self) -> u64 {
        u64::from(self.distance.to_bits()) << 32 | u64::from(self.agent)
    }
}

impl Figure<'_> {
    /// Those of its pieces, at its level of detail.
    pub fn surfaces(&self) -> impl Iterator<Item = &Surface> {
        self.outfit.pieces.iter().map(|&piece| &self.costume.surfaces[piece][self.level])
    }

    /// The way that each joint moves its surfaces.
    pub fn matrices(&self) -> Vec<Affine3> {
        surface::matrices(&self.costume.rest, &self.joints, self.seen.size)
    }
}

impl<'a> Survey<'a> {
    pub fn new(
        crowd: &'a Crowd,
        wardrobe: &'a Wardrobe,
        cursors: &mut [Cursor],
        show: &Show,
    ) -> Result<Self> {
        if show.frame.is_nan() {
            return Err(Error::new("the frame to show is not a number").help("check its time"));
        }
        let (shot, timing) = (crowd.shot(), crowd.shot().timing);
        let frame = show.frame.clamp(timing.first.into(), timing.last.into());
        let (time, space) =
            (timing.seconds(frame), Space { units: Units::Centimetres, up: show.up });
        let [picked, hidden] = [show.picked, show.hidden].map(|of| flags(of, shot.agents.len()));
        let look = |cursor: &mut Cursor| {
            cursor.seek(crowd, frame, Detail::Roots)?;
            let (mut block, mut lying) = (Vec::with_capacity(BLOCK), Vec::new());
            for agent in cursor.agents().filter(|&agent| !hidden[agent]) {
                let mut glance = Glance::at(&cursor.lane(agent), timing.step, time);
                if glance.root.state == State::Absent {
                    continue;
                }
                let position = space.point_out(glance.root.position + shot.origin);
                let look = &wardrobe.looks[agent];
                // The shared poses are those of size 1, whose gait is alike at this speed.
                glance.speed /= look.size.sqrt();
                let character = look.character as usize;
                let still = glance.root.action.and_then(|_| {
                    wardrobe.costumes[character].stills.of(&shot.characters[character], &glance)
                });
                let ahead = facing((glance.root.heading * (65536.0 / TAU)) as i64 as i32);
                let is_low = still.is_some_and(|still| still.is_low);
                let tilt = Tilt::at(&cursor.lane(agent), timing.step, time);
                let mut seen = Seen {
                    position,
                    ahead,
                    slope: match tilt {
                        Some(angles) => angles,
                        None if is_low => slope(crowd, agent, glance.root.position, ahead),
                        None => Vec2::ZERO,
                    },
                    flies: tilt.is_some(),
                    distance: 0.01 * position.distance(show.eye) as f32,
                    size: look.size,
                    agent: agent as u32,
                    character: look.character,
                    pose: match still {
                        Some(still) => shared::POSES as u8 + still.index,
                        None => shared::pose_for(&glance, look.style),
                    },
                    picked: picked[agent],
                    limp: None,
                };
                if let Some(doll) = Tumbling::doll(&cursor.lane(agent), timing.step, time)
                    && doll.prevails()
                    && let Some((pose, origin)) =
                        wardrobe.costumes[character].fallen.of(&doll, look.size)
                {
                    let middle = doll.position() + shot.origin;
                    let stance = DMat4::from_scale_rotation_translation(
                        DVec3::splat(look.size.into()),
                        (upright(show.up) * origin.rotation).as_dquat(),
                        space.point_out(middle + origin.position.as_dvec3()),
                    );
                    (seen.pose, seen.limp) = (pose, Some(lying.len() as u8));
                    lying.push(Lying { middle: space.point_out(middle), stance });
                }
                block.push(seen);
            }
            Ok((block, lying))
        };
        let (blocks, lying) =
            first_error(cursors.par_iter_mut().map(look).collect())?.into_iter().unzip();
        Ok(Self { crowd, wardrobe, frame, up: show.up, eye: show.eye, blocks, lying })
    }

    /// In order of number.
    pub fn everybody(&self) -> impl Iterator<Item = &Seen> {
        self.blocks.iter().flatten()
    }

    /// Where one is who is a rag-doll.
    #[inline]
    pub fn lying(&self, seen: &Seen) -> Option<&Lying> {
        Some(&self.lying[seen.agent as usize / BLOCK][usize::from(seen.limp?)])
    }

    #[inline]
    pub fn color(&self, seen: &Seen, swatch: usize) -> Vec3 {
        let Wardrobe { colors, swatches, .. } = self.wardrobe;
        if seen.picked { PICKED } else { colors[seen.agent as usize * swatches + swatch] }
    }

    pub fn tiers(&self, posed: usize, skinned: usize) -> Tiers {
        let mut ranks = Vec::with_capacity(self.blocks.len() * BLOCK);
        self.blocks.iter().for_each(|block| ranks.extend(block.iter().map(Seen::rank)));
        let counts = [posed.saturating_add(DRESSED), posed, skinned.min(posed)];
        let mut after = u64::MAX;
        let [first_plain, first_shared, first_rigid] = counts.map(|count| {
            if count < ranks.len() {
                after = *ranks.select_nth_unstable(count).1;
                ranks.truncate(count);
            }
            after
        });
        let blocks = self.blocks.iter().zip(&self.lying).filter(|(_, lying)| !lying.is_empty());
        let limp = blocks.flat_map(|(block, _)| block).filter(|seen| seen.limp.is_some());
        let mut limp = Vec::from_iter(limp.map(Seen::rank).filter(|&rank| rank >= first_shared));
        let first_shared_limp =
            if posed < limp.len() { *limp.select_nth_unstable(posed).1 } else { u64::MAX };
        let skinned = ranks.len();
        let mut tiers =
            Tiers { posed: Vec::new(), skinned, first_shared, first_plain, first_shared_limp };
        tiers.posed = self.everybody().filter(|seen| !tiers.shares(seen)).copied().collect();
        tiers.posed.sort_by_key(|seen| seen.rank() >= first_rigid);
        tiers
    }

    /// Poses these agents, reading the feet only of the blocks that they are in.
    pub fn pose(&self, cursors: &mut [Cursor], agents: &[Seen]) -> Result<Vec<Figure<'a>>> {
        let mut needed = vec![false; cursors.len()];
        agents.iter().for_each(|seen| needed[seen.agent as usize / BLOCK] = true);
        let needed = cursors.par_iter_mut().zip(needed).filter(|(_, needed)| *needed);
        let seek =
            |(cursor, _): (&mut Cursor, _)| cursor.seek(self.crowd, self.frame, Detail::Whole);
        first_error(needed.map(seek).collect())?;
        let upright = upright(self.up);
        let figure = |seen: &Seen| {
            let agent = seen.agent as usize;
            let actor = self.crowd.actor_at(&cursors[agent / BLOCK], agent, self.frame);
            let (pose, character) = (actor.pose(self.frame), actor.character());
            let turn = upright * Quat::from_rotation_y((pose.root.heading % TAU) as f32);
            let mut joints = Vec::new();
            character.skeleton.place(pose.hips, &pose.rotations, &pose.shifts, &mut joints);
            for Placed { position, rotation } in &mut joints {
                (*position, *rotation) = (turn * *position * (100.0 * seen.size), turn * *rotation);
            }
            let costume = &self.wardrobe.costumes[seen.character as usize];
            let level = character.body_within(TOLERANCE * seen.distance / seen.size);
            let outfit = &costume.outfits[self.wardrobe.looks[agent].outfit as usize];
            Figure { seen: *seen, costume, outfit, level, joints }
        };
        Ok(agents.par_iter().with_min_len(16).map(figure).collect())
    }
}

/// From Polloi's axes to a scene's.
pub fn upright(up: Up) -> Quat {
    let half = FRAC_1_SQRT_2 as f32;
    if up == Up::Z { Quat::from_xyzw(half, 0.0, 0.0, half) } else { Quat::IDENTITY }
}

/// How far the ground under a root rises in a metre to the left, and ahead.
fn slope(crowd: &Crowd, agent: usize, root: DVec3, ahead: Vec2) -> Vec2 {
    let root = root.as_vec3();
    let rise = |x: f32, z: f32| crowd.foothold(agent, root + 0.5 * Vec3::new(x, 0.0, z)) - root.y;
    (2.0 * Vec2::new(rise(ahead.y, -ahead.x), rise(ahead.x, ahead.y))).clamp_length_max(STEEPEST)
}

/// The earliest error, which collecting in parallel would leave to chance.
fn first_error<T>(results: Vec<Result<T>>) -> Result<Vec<T>> {
    results.into_iter().collect()
}

fn flags(ranges: &[RangeInclusive<usize>], count: usize) -> Vec<bool> {
    let mut flags = vec![false; count];
    for range in ranges {
        let end = range.end().saturating_add(1).min(count);
        flags[end.min(*range.start())..end].fill(true);
    }
    flags
}
