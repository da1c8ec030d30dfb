//! What a check finds.

use std::cmp::Ordering;

use glam::DVec3;
use polloi_shot::Shot;

use crate::Check;

/// What is wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Kind {
    /// Even the stillest foot moves.
    Slide,
    /// A joint, or the whole body, jumps.
    Pop,
    /// Two agents are too close.
    Overlap,
    /// A body is in a wall.
    Wall,
    /// A body is in the ground.
    Ground,
    /// An agent gets nowhere.
    Stuck,
    /// An agent turns round and round.
    Spin,
    /// Two who look the same are side by side, and in step.
    Twins,
}

/// One thing that is wrong with one agent, or one pair, over a run of frames.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fault {
    /// What is wrong.
    pub kind: Kind,
    /// The agent's number.
    pub agent: usize,
    /// The other of a pair, whose number is higher.
    pub other: Option<usize>,
    /// Its first and last frame.
    pub frames: [i32; 2],
    /// The frame on which it is largest on screen, or else furthest past its limit. The fields
    /// below are of that frame.
    pub frame: i32,
    /// In [`Kind::unit`].
    pub measured: f32,
    /// Likewise, with any allowance.
    pub limit: f32,
    /// Its size on screen, which is 0 if no camera sees it.
    pub pixels: f32,
    /// The index of the camera in which it is largest.
    pub camera: usize,
    /// The joint of the agent's character at which it was measured.
    pub joint: Option<usize>,
    /// Where it is, from the shot's origin.
    pub at: DVec3,
}

/// How many faults there are of one kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// Of any size.
    pub found: u64,
    /// Those that are large enough on screen to fail the check.
    pub failing: u64,
}

/// All that a check found.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Findings {
    /// The largest on screen, largest first.
    pub faults: Vec<Fault>,
    /// For each of [`Kind::ALL`]. They count those that were left out of `faults` too.
    pub tallies: [Tally; Kind::ALL.len()],
    /// Whether nobody was in any of the frames.
    pub saw_nobody: bool,
}

impl Kind {
    /// Every kind.
    pub const ALL: &[Self] = &[
        Self::Slide,
        Self::Pop,
        Self::Overlap,
        Self::Wall,
        Self::Ground,
        Self::Stuck,
        Self::Spin,
        Self::Twins,
    ];

    /// The word for it in reports.
    pub fn name(self) -> &'static str {
        ["slide", "pop", "overlap", "wall", "ground", "stuck", "spin", "twins"][self as usize]
    }

    /// What its measure and its limit are in.
    pub fn unit(self) -> &'static str {
        ["m/s", "m/s²", "radii", "m", "m", "s", "degrees", "s"][self as usize]
    }
}

impl Fault {
    /// One that no camera has seen yet, on one frame.
    pub(crate) fn new(kind: Kind, agent: usize, frame: i32, at: DVec3) -> Self {
        let (other, joint, frames) = (None, None, [frame; 2]);
        let (measured, limit, pixels, camera) = (0.0, 0.0, 0.0, 0);
        Self { kind, agent, other, frames, frame, measured, limit, pixels, camera, joint, at }
    }

    /// The name of its joint.
    pub fn joint_name<'a>(&self, shot: &'a Shot) -> Option<&'a str> {
        let joints = &shot.characters[shot.character_of(self.agent)].skeleton.joints;
        Some(&joints.get(self.joint?)?.name)
    }

    /// What is wrong, as the end of a sentence that starts with the agent.
    pub fn describe(&self, shot: &Shot) -> String {
        let Self { measured, limit, .. } = self;
        let limit = (limit * 1e4).round() / 1e4;
        let joint = self.joint_name(shot).unwrap_or("body");
        let other = self.other.map(|other| shot.identity(other)).unwrap_or_default();
        match self.kind {
            Kind::Slide => format!("slides its feet at {measured:.2} m/s (limit {limit})"),
            Kind::Pop => format!("pops its {joint} at {measured:.0} m/s² (limit {limit})"),
            Kind::Overlap => {
                format!("is {measured:.2} of their radii from {other} (limit {limit})")
            }
            Kind::Wall => format!("has its {joint} {measured:.3} m in a wall (limit {limit})"),
            Kind::Ground => {
                format!("has its {joint} {measured:.3} m in the ground (limit {limit})")
            }
            Kind::Stuck => format!("gets nowhere for {measured:.1} s (limit {limit})"),
            Kind::Spin => format!("spins by {measured:.0}° in four seconds (limit {limit})"),
            Kind::Twins => {
                format!("is in step with its twin {other} for {measured:.1} s (limit {limit})")
            }
        }
    }

    /// Puts the worse first. No two faults are equal in this order.
    pub(crate) fn rank(&self, other: &Self) -> Ordering {
        let excess = |own: &Self| match own.kind {
            Kind::Overlap => own.limit / own.measured.max(1e-6),
            _ => own.measured / own.limit.max(1e-6),
        };
        let name = |own: &Self| (own.agent, own.frame, own.kind, own.other);
        (other.pixels.total_cmp(&self.pixels))
            .then(excess(other).total_cmp(&excess(self)))
            .then(name(self).cmp(&name(other)))
    }
}

impl Findings {
    /// Of every kind together.
    pub fn total(&self) -> Tally {
        let sum = |count: fn(&Tally) -> u64| self.tallies.iter().map(count).sum();
        Tally { found: sum(|own| own.found), failing: sum(|own| own.failing) }
    }

    /// How many faults there are, in a sentence.
    pub fn verdict(&self, check: &Check) -> String {
        let (Tally { found, failing }, frames) = (self.total(), &check.frames);
        let (first, last, pixels) = (frames.start(), frames.end(), check.limits.pixels);
        let faults = match found {
            0 if self.saw_nobody => {
                return format!("Nobody is in frames {first}-{last}, so nothing was checked.");
            }
            0 => return format!("No faults in frames {first}-{last}."),
            1 => "1 fault".into(),
            _ => format!("{found} faults"),
        };
        let failing = if failing == 0 { "none".into() } else { failing.to_string() };
        format!("{faults} in frames {first}-{last}, {failing} larger than {pixels} px on screen.")
    }
}
