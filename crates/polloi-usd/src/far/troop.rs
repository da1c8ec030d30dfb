//! Agents who wear the same, and the poses that they share.

use glam::{DVec3, Vec3};
use polloi_crowd::{Outfit, Take};
use polloi_motion::keys::{Blend, Placer};

use super::HOLDS;
use super::holds::{Holds, Station, Target, stations};
use crate::Export;
use crate::layer::Layer;
use crate::rounding::Rounded;
use crate::survey::Member;

/// About how many bytes of text an agent saves on each frame by having no skeleton.
const SAVING: f32 = 150.0;
/// The fewest and most frames whose saving counts. A short shot still gains in a renderer's memory,
/// and a long one must not grow in ours.
const SAVED_FRAMES: [f32; 2] = [120.0, 240.0];
/// The part of an allowance that rounding a shared pose may use.
const ROUNDING: f32 = 0.1;
/// The last digit of a position is at most this part of an allowance.
const DIGIT: f32 = 0.2;

/// Marks a hold for which no pose has been found.
const MISSING: u16 = u16::MAX;
/// Marks a hold in which the agent is not seen.
const UNSEEN: u16 = u16::MAX - 1;

/// One instancer in the making.
pub struct Troop {
    pub outfit: Outfit,
    /// For each material.
    pub textures: Vec<Option<usize>>,
    /// The decimals of a position, and of a mesh's point.
    pub decimals: [usize; 2],
    pub poses: Vec<Rounded>,
    /// Each pose's joints and tips, one pose after another.
    points: Vec<Vec3>,
    /// How many may join, and how many have tried.
    candidates: usize,
    tried: usize,
    /// How many poses take as much text as one agent saves.
    credit: f32,
}

/// One agent's whole shot as an instance.
pub struct Instance {
    pub stations: Vec<Station>,
    /// For each hold, an index into [`Troop::poses`].
    pub holds: Vec<u16>,
    /// For each frame.
    pub presence: Vec<bool>,
}

impl Troop {
    pub fn new(
        export: &Export,
        outfit: Outfit,
        textures: Vec<Option<usize>>,
        members: &[&Member],
    ) -> Self {
        let least = |of: fn(&Member) -> f32| {
            let metres = members.iter().map(|own| of(own)).fold(f32::MAX, f32::min);
            Layer::decimals_within(export.shot.space.units.metres(), DIGIT * metres)
        };
        let joints = export.shot.characters[outfit.character].skeleton.joints.len();
        let bytes = 17 * outfit.body(export.shot).vertices.len() + 36 * joints + 250;
        let frames = export.shot.timing.frames().count() as f32;
        Self {
            outfit,
            textures,
            decimals: [least(|own| own.allowance * own.size), least(|own| own.allowance)],
            poses: Vec::new(),
            points: Vec::new(),
            candidates: members.len(),
            tried: 0,
            credit: SAVING * frames.clamp(SAVED_FRAMES[0], SAVED_FRAMES[1]) / bytes as f32,
        }
    }

    /// Matches an agent to the poses so far. `None` if it moves too fast for a held pose.
    pub fn try_on(&self, export: &Export, take: &Take) -> Option<Instance> {
        let stations = stations(export, take, self.decimals[0]);
        let (mut holds, mut used) = (Holds::new(export, take, &stations), Vec::new());
        let presence = holds.presence();
        let find = |hold: i32| {
            let frames = [(hold - 1).max(0) / HOLDS, hold / HOLDS];
            if !frames.iter().any(|&frame| presence[frame as usize]) {
                return Some(UNSEEN);
            }
            let target = holds.target(hold);
            let found = self.find(target, 0, &mut used);
            found.or_else(|| target.is_possible().then_some(MISSING))
        };
        let holds = (0..=(presence.len() as i32 - 1) * HOLDS).map(find).collect::<Option<_>>()?;
        Some(Instance { stations, holds, presence })
    }

    /// Adds the poses that an agent lacks, unless they would cost more than they are likely to save.
    /// It was tried on the first `known` poses.
    pub fn admit(
        &mut self,
        export: &Export,
        take: &Take,
        instance: Option<Instance>,
        known: usize,
    ) -> Option<Instance> {
        self.tried += 1;
        let (before, worth) = (self.poses.len(), self.credit * self.candidates as f32);
        // A pose that was first needed by the nth agent is needed by about one in n.
        let likely = (before + (worth / self.tried as f32) as usize).min((worth / 2.0) as usize);
        let most = likely.max(before + self.credit as usize);
        let mut instance = instance?;
        if self.complete(export, take, &mut instance, known..most.min(UNSEEN.into())).is_none() {
            self.points.truncate(self.points.len() / self.poses.len().max(1) * before);
            self.poses.truncate(before);
            return None;
        }
        let mut last = *instance.holds.iter().find(|&&pose| pose != UNSEEN)?;
        for pose in &mut instance.holds {
            last = if *pose == UNSEEN { last } else { *pose };
            *pose = last;
        }
        Some(instance)
    }

    /// Fills the missing holds from the poses in `room`, and adds poses up to its end.
    fn complete(
        &mut self,
        export: &Export,
        take: &Take,
        instance: &mut Instance,
        room: std::ops::Range<usize>,
    ) -> Option<()> {
        let (mut holds, mut used) = (Holds::new(export, take, &instance.stations), Vec::new());
        for (hold, pose) in (0..).zip(&mut instance.holds).filter(|own| *own.1 == MISSING) {
            if let Some(found) = self.find(holds.target(hold), room.start, &mut used) {
                *pose = found;
                continue;
            }
            (self.poses.len() < room.end).then_some(())?;
            let (exact, target) = (holds.pose(hold), holds.target(hold));
            let (rounded, points) = [ROUNDING, 0.0].into_iter().find_map(|part| {
                let rounded = Rounded::new(export, take.character, &exact, part * target.allowance);
                let mut placer = Placer::new(export.baker.layout(take.character));
                placer.place(&[Blend::of(&rounded.pose, DVec3::ZERO)]);
                let points = Vec::from_iter(placer.points(0));
                target.admits(&points).then_some((rounded, points))
            })?;
            *pose = self.poses.len() as u16;
            self.poses.push(rounded);
            self.points.extend(points);
        }
        Some(())
    }

    /// A pose that will do: one that the agent has `used`, the latest first, or one from `first` on.
    fn find(&self, target: &Target, first: usize, used: &mut Vec<u16>) -> Option<u16> {
        let width = self.points.len().checked_div(self.poses.len())?;
        let fits = |pose: u16| target.admits(&self.points[usize::from(pose) * width..][..width]);
        let pose = match used.iter().rposition(|&pose| fits(pose)) {
            Some(at) => used.remove(at),
            None => (first as u16..self.poses.len() as u16).find(|&pose| fits(pose))?,
        };
        used.push(pose);
        Some(pose)
    }
}
