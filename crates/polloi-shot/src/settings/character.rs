//! The settings of a character.

use polloi_job::Result;
use polloi_motion::Play;

use super::declaration::{choices, section};
use super::field::Names;
use super::{Data, Field, Kind, Setting, Value};
use crate::{Space, Units, Up};

choices!(Play { Once = "once" 0, Loop = "loop" 1, Hold = "hold" 2, });

section! {
    /// The settings at the top of a character file.
    CharacterSettings "character" {
        /// The version of the character file.
        format: usize = 1, "fmt".range(1.0, 1.0);
        /// Its motion. An action that has no clip here keeps the built-in ones.
        clip: Vec<ClipSettings>, "clp";
    }
}

section! {
    /// One captured clip. All but `file` is detected, and `polloi info` shows what was found.
    /// Frames count from 0.
    ClipSettings "[[clip]]" {
        /// A BVH file.
        file: String, "fil";
        /// What it is for: `idle`, `walk`, `run`, or any other word, such as `attack`, `hit`,
        /// `fall`, `cheer` or `guard`, which makes it an action that rules can play.
        action: Option<String>, "act";
        /// The file's unit of length.
        units: Option<ClipUnits>, "unt".range(1e-6, 1e3);
        /// The file's up axis.
        up: Option<Up>, "upa";
        /// The first and last frames to look at. With none, all but a leading T-pose.
        frames: Option<[usize; 2]>, "frs".range(0.0, 1e7);
        /// The frames at which one loop starts, and starts again.
        r#loop: Option<[usize; 2]>, "lop".range(0.0, 1e7);
        /// How fast the performer goes, in metres a second.
        speed: Option<f64>, "spd".range(0.05, 50.0);
        /// The frames at which the left foot lands and lifts.
        left_contact: Option<[usize; 2]>, "lct".range(0.0, 1e7);
        /// The frames at which the right foot lands and lifts.
        right_contact: Option<[usize; 2]>, "rct".range(0.0, 1e7);
        /// The file's names for HumanIK joints, such as `{ LeftFoot = "lAnkle" }`.
        joints: Option<Names>, "jnt";
        /// How an action ends. With none, `cheer`, `guard` and `sit` loop, `fall` holds its last
        /// pose, and the rest play once.
        play: Option<Play>, "ply";
        /// The frame on which an action strikes.
        blow: Option<usize>, "blw".range(0.0, 1e7);
    }
}

/// Metres in one unit of a capture.
#[derive(Clone, Copy, Debug)]
pub struct ClipUnits(pub f64);

impl Field for ClipUnits {
    fn kind() -> Kind {
        Kind::Plain("a unit such as `\"cm\"`, or the metres in one")
    }

    fn read(value: &Value, setting: &Setting, space: Space) -> Result<Self> {
        match value.data {
            Data::Number(_) => f64::read(value, setting, space).map(Self),
            _ => Units::read(value, setting, space).map(|units| Self(units.metres())),
        }
    }
}
