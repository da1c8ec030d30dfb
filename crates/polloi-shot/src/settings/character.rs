//! The settings of a character.

use glam::Vec3;
use polloi_job::Result;
use polloi_motion::{Cover, Play};

use super::declaration::{choices, section};
use super::field::Names;
use super::{ChoiceSettings, Data, Field, Kind, MaterialSettings, Setting, Span, Value};
use crate::{Space, Units, Up};

choices!(Cover { Whole = "whole" 0, Stance = "stance" 1, Upper = "upper" 2, });
choices!(Play { Once = "once" 0, Loop = "loop" 1, Hold = "hold" 2, });
choices!(Axis { X = "x" 0 | "+x", Y = "y" 1 | "+y", Z = "z" 2 | "+z", NegativeX = "-x" 3, NegativeY = "-y" 4, NegativeZ = "-z" 5, });

/// An axis of a rig's file, and which way along it.
#[derive(Clone, Copy, Debug)]
pub enum Axis {
    X,
    Y,
    Z,
    NegativeX,
    NegativeY,
    NegativeZ,
}

impl Axis {
    /// Its unit vector.
    pub fn way(self) -> Vec3 {
        [Vec3::X, Vec3::Y, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Y, Vec3::NEG_Z][self as usize]
    }
}

section! {
    /// The settings at the top of a character file.
    CharacterSettings "character" {
        /// The version of the character file.
        format: usize = 1, "fmt".range(1.0, 1.0);
        /// An FBX, glTF, BVH or OBJ file with its skeleton and skin. With none it is the mannequin.
        rig: Option<String>, "rig";
        /// The rig's unit of length.
        units: Option<ClipUnits>, "unt".range(1e-6, 1e3);
        /// The rig's up axis.
        up: Option<Axis>, "upa";
        /// The axis that the rig looks along.
        facing: Option<Axis>, "fac";
        /// Metres from the rig's lowest point to its highest. It overrules `units`.
        height: Option<f64>, "hgt".range(0.01, 100.0);
        /// Whether the rig walks as a person does. Any other plays only its own clips.
        biped: Option<bool>, "bip";
        /// The rig's names for HumanIK joints, such as `{ LeftFoot = "lAnkle" }`.
        joints: Option<Names>, "jnt";
        /// Whether the rig is a ball, which turns as it goes.
        rolls: bool = false, "rol";
        /// A folder of clips, or a file of takes. What each is for is guessed.
        clips: Option<String>, "cls";
        /// Whether every clip is also played with left and right swapped.
        mirror: bool = false, "mir";
        /// The scale of its agents. Their strides match it.
        size: Span = Span(1.0, 1.0), "siz".range(0.05, 20.0);
        /// Further FBX or glTF files whose meshes are skinned to the same skeleton.
        wardrobe: Vec<String>, "wrd";
        /// Meshes that nobody wears. In a name, `*` stands for anything.
        hide: Vec<String>, "hid";
        /// The material that takes a placement's `color`. The mannequin's is `shirt`.
        tint: Option<String>, "tnt";
        /// In place of `tint`, meshes that take a placement's `color`, and lose their texture to it.
        tint_pieces: Vec<String>, "tnp";
        /// What its agents may wear. With none, they wear every mesh.
        choice: Vec<ChoiceSettings>, "cho";
        /// How its materials vary.
        material: Vec<MaterialSettings>, "mat";
        /// One who rides it.
        rider: Option<RiderSettings>, "rdr";
        /// What it carries.
        prop: Vec<super::PropSettings>, "prp";
        /// Its joints that follow through.
        chain: Vec<super::ChainSettings>, "chn";
        /// Changes to the rag-doll that is fitted to it.
        body: Option<super::BodySettings>, "bod";
        /// Its motion. An action that has no clip here keeps the built-in ones.
        clip: Vec<ClipSettings>, "clp";
    }
}

section! {
    /// A biped who sits on a character that is not one.
    RiderSettings "[rider]" {
        /// A character file, or a rig. With none it is the mannequin.
        character: Option<String>, "chr";
        /// The mount's joint that carries it. With none, the one under its seat.
        joint: Option<String>, "jnt";
        /// Metres to the left, up and ahead, from the middle of the mount's back to the seat.
        offset: Option<[f64; 3]>, "off".range(-100.0, 100.0);
    }
}

section! {
    /// One captured clip. All but `file` is detected, and `polloi info` shows what was found.
    /// Frames count from 0.
    ClipSettings "[[clip]]" {
        /// An FBX, glTF or BVH file, or a folder of them.
        file: String, "fil";
        /// Which of the file's takes. With none, all of them, or those whose names suit `action`.
        take: Option<String>, "tak";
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
        /// How much of the body an action takes: `whole`, `stance` (all but the feet, which still
        /// step), or `upper` (from the waist up). With none, a `guard` is a stance and the rest whole.
        cover: Option<Cover>, "cov";
        /// The clip or the action that answers this one's blow. The two fighters are then lined up.
        reaction: Option<String>, "rea";
        /// Metres between the two at the blow, centre to centre. With none, what the blow reaches.
        distance: Option<f64>, "dst".range(0.05, 100.0);
        /// How an action ends. With none, `cheer`, `guard` and `sit` loop, `fall` holds its last
        /// pose, and the rest play once.
        play: Option<Play>, "ply";
        /// The frame on which an action strikes.
        blow: Option<usize>, "blw".range(0.0, 1e7);
        /// Its group: `locomotion`, `fight`, `fall`, `bravo`, or any other word.
        group: Option<String>, "grp";
        /// Words by which rules ask for it. They are added to those that are detected.
        tags: Vec<String>, "tgs";
        /// The frames that a bake prefers for its keys.
        important_frames: Option<Vec<usize>>, "imp".range(0.0, 1e7);
        /// Its group, tags, speed, contacts and important frames, with frames that count from 1,
        /// such as `"Ft Up Hd Rt St L (1 23) R (1 23) K 1 4 12 20 23"`.
        notation: Option<String>, "ntn";
        /// Whether it is also played with left and right swapped. With none, as the character says.
        mirror: Option<bool>, "mir";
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
