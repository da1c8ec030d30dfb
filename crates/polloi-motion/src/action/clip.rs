//! A clip that plays over the gait, as plain data.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::curve::{along, smoothstep};

/// How an action's clip ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Play {
    /// It plays to its end, and fades out.
    Once,
    /// It goes round for as long as it is asked for.
    Loop,
    /// It stays in its last pose until another is started.
    Hold,
}

impl Play {
    /// Every way to play.
    pub const ALL: [Self; 3] = [Self::Once, Self::Loop, Self::Hold];

    /// The word for it in files.
    pub fn name(self) -> &'static str {
        ["once", "loop", "hold"][self as usize]
    }

    /// How an action with this name plays, unless it is told otherwise.
    pub fn usual(action: &str) -> Self {
        match action {
            "cheer" | "guard" | "sit" => Self::Loop,
            "fall" => Self::Hold,
            _ => Self::Once,
        }
    }
}

/// How much of the body a clip takes from the gait.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cover {
    /// All of it. The agent does not walk meanwhile.
    Whole,
    /// All but the feet. The hips move from the gait's as they do from the idle's.
    Stance,
    /// From the waist up. The hips, the legs and the travel are the gait's.
    Upper,
}

impl Cover {
    /// The word for it in files.
    pub fn name(self) -> &'static str {
        ["whole", "stance", "upper"][self as usize]
    }

    /// How much an action with this name takes.
    pub fn usual(action: &str) -> Self {
        if action == "guard" { Self::Stance } else { Self::Whole }
    }
}

/// One way to do an action.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ActionClip {
    /// For people to know it by.
    pub name: String,
    /// What rules ask for, in lower case.
    pub action: String,
    /// How it ends.
    pub play: Play,
    /// How much of the body it takes.
    pub cover: Cover,
    /// Seconds from the first key to the last, which in a loop is the same pose.
    pub duration: f32,
    /// Seconds that its trunk takes to fade in.
    pub fade: f32,
    /// Seconds until it strikes.
    pub blow: Option<f32>,
    /// The clip or the action with which one who is struck answers it. It makes the two a pair.
    pub reaction: Option<String>,
    /// How far ahead the other of a pair stands, unless that is left to its reach.
    pub distance: Option<f32>,
    /// The root's X, Z and heading at each key, from where it began. Empty if it stays there.
    pub travel: Vec<Vec3>,
    /// Evenly spaced.
    pub keys: Vec<ActionKey>,
    /// The joints of a rig that play their own motion.
    pub own: Vec<crate::OwnTrack>,
    /// Its group, tags, contacts and important frames.
    pub entry: crate::database::Entry,
}

/// A pose, in the space that the root had when the clip began.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ActionKey {
    /// The first joint's position.
    pub(crate) hips: Vec3,
    /// Each joint's rotation in its parent's space, as fractions of `i16::MAX`.
    pub(crate) rotations: Vec<[i16; 4]>,
    /// Which feet are on the ground.
    pub(crate) planted: [bool; 2],
}

fn unpack(packed: &[i16; 4]) -> Quat {
    Quat::from_vec4(glam::Vec4::from(packed.map(f32::from)).normalize())
}

impl ActionKey {
    pub(crate) fn new(hips: Vec3, rotations: &[Quat], planted: [bool; 2]) -> Self {
        let pack = |part: f32| crate::sample::whole(part * f32::from(i16::MAX)) as i16;
        let rotations = rotations.iter().map(|turn| turn.normalize().to_array().map(pack));
        Self { hips, rotations: rotations.collect(), planted }
    }

    pub(crate) fn rotations(&self) -> impl Iterator<Item = Quat> {
        self.rotations.iter().map(unpack)
    }
}

/// An [`ActionClip::travel`] that ends under the hips. It waits until the feet have left the gait's
/// footprints, since the gait would step to follow it.
pub(crate) fn follow_hips(
    keys: &[ActionKey],
    headings: impl Iterator<Item = f32>,
    duration: f32,
) -> Vec<Vec3> {
    let (wait, last) = (0.2_f32.min(0.2 * duration), (keys.len() - 1) as f32);
    let root = |(index, (key, heading)): (usize, (&ActionKey, f32))| {
        let caught_up = smoothstep((duration * index as f32 / last - wait) / (3.0 * wait));
        Vec3::new(key.hips.x, key.hips.z, heading) * caught_up
    };
    keys.iter().zip(headings).enumerate().map(root).collect()
}

impl ActionClip {
    /// One that stays on the spot, strikes nothing, and covers and fades as its action usually does.
    pub(crate) fn new(
        name: &str,
        action: &str,
        play: Play,
        duration: f32,
        keys: Vec<ActionKey>,
    ) -> Self {
        Self {
            name: name.into(),
            action: action.into(),
            play,
            cover: Cover::usual(action),
            duration,
            fade: match action {
                "hit" | "fall" => 0.12,
                _ if play == Play::Loop => 0.5,
                _ => 0.25,
            },
            blow: None,
            reaction: None,
            distance: None,
            travel: Vec::new(),
            keys,
            own: Vec::new(),
            entry: Default::default(),
        }
    }

    /// How far from its first key to its last it is after `time` seconds, from 0 to 1.
    #[inline]
    pub fn part(&self, time: f32) -> f32 {
        let part = (time / self.duration).max(0.0);
        if self.play == Play::Loop { part - part as u32 as f32 } else { part }.min(1.0)
    }

    /// Whether a performer is on the ground at one of its keys.
    #[inline]
    pub(crate) fn is_down(&self, performer: &crate::Character, key: usize) -> bool {
        self.keys[key].hips.y < 0.4 * performer.leg_length() + performer.rig.girth
    }

    /// The root's X, Z and heading after `time` seconds.
    #[inline]
    pub(crate) fn travelled(&self, time: f32) -> Vec3 {
        if self.travel.is_empty() { Vec3::ZERO } else { along(&self.travel, self.part(time)) }
    }

    /// A joint's rotation at each key. That of the first joint is from the root as it travels.
    pub(crate) fn rotations_of(&self, joint: usize) -> impl Iterator<Item = Quat> + Clone {
        self.keys.iter().enumerate().map(move |(index, key)| {
            let heading = self.travel.get(index).filter(|_| joint == 0).map_or(0.0, |root| root.z);
            Quat::from_rotation_y(-heading) * unpack(&key.rotations[joint])
        })
    }

    pub(crate) fn is_sound(&self, joints: usize) -> bool {
        let key_is_sound = |key: &ActionKey| {
            key.hips.is_finite()
                && key.rotations.len() == joints
                && key.rotations().all(Quat::is_finite)
        };
        let travels = self.play != Play::Loop && self.travel.len() == self.keys.len();
        self.keys.len() > 1
            && self.entry.is_sound()
            && self.keys.iter().all(key_is_sound)
            && (self.travel.is_empty() || travels)
            && self.travel.iter().all(|root| root.abs().cmplt(Vec3::splat(1e3)).all())
            && (1e-3..1e4).contains(&self.duration)
            && (1e-3..1e4).contains(&self.fade)
            && self.distance.is_none_or(|distance| (0.0..1e6).contains(&distance))
            && self.blow.is_none_or(|blow| (0.0..=self.duration).contains(&blow))
    }
}
