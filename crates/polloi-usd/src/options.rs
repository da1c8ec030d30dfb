//! The choices that only USD has.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::str::FromStr;

use polloi_job::{Error, Result};

/// The frames in a value clip, unless another number is asked for.
pub const CLIP_FRAMES: u32 = 48;
const EASE_FRAMES: u32 = 24;
const MOST_EASE_FRAMES: u32 = 10_000;
const MOST_SUB_FRAMES: u32 = 16;

/// How a USD stage is written.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct UsdOptions {
    /// The frames in each value clip. 0 is one file with no clips. `None` is one file unless the
    /// export is large.
    pub clip_frames: Option<u32>,
    /// How many times in a frame a skeleton may be keyed, from 1 to 16.
    pub sub_frames: u32,
    /// Whether far agents may share poses in point instancers.
    pub instancing: bool,
    /// Leaves out those who never come within this distance of a camera's view, in the shot's units.
    pub cull: Option<f64>,
    /// `None` writes all of the stage.
    pub part: Option<UsdPart>,
    /// A USD file of materials, or a `.toml` table into one, to bind in place of the previews.
    pub look: Option<PathBuf>,
    /// Whether agents are deformed meshes with velocities, and have no skeletons.
    pub deform: bool,
    /// The frames in which deformed meshes ease from the bind pose into the first.
    pub ease_frames: u32,
    /// Those that instancers have even if they change. An export's own take their place.
    #[doc(hidden)]
    pub variables: Vec<String>,
}

/// One task's share of a stage with value clips.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum UsdPart {
    /// What is decided over the whole shot. Another part does this itself if it has not been done.
    Plan,
    /// The clips that start in these frames.
    Clips(RangeInclusive<i32>),
    /// The file that is opened, once every clip is there.
    Top,
}

impl Default for UsdOptions {
    fn default() -> Self {
        Self {
            clip_frames: None,
            sub_frames: 1,
            instancing: true,
            cull: None,
            part: None,
            look: None,
            deform: false,
            ease_frames: EASE_FRAMES,
            variables: Vec::new(),
        }
    }
}

impl UsdOptions {
    pub(crate) fn check_looks(&self, has_bodies: bool) -> Result<()> {
        let is_split = self.part.is_some() || self.clip_frames > Some(0) || self.cull.is_some();
        let (message, help) = if self.ease_frames > MOST_EASE_FRAMES {
            (format!("easing in cannot take {} frames", self.ease_frames), "use up to 10000")
        } else if self.ease_frames != EASE_FRAMES && !self.deform {
            ("only deformed meshes ease in".into(), "ask for those with `--deform`")
        } else if self.deform && is_split {
            (
                "deformed meshes are one file, with no clips, parts or culling".into(),
                "leave those out",
            )
        } else if !has_bodies && (self.deform || self.look.is_some() || !self.variables.is_empty())
        {
            ("looks, variables and deformed meshes need bodies".into(), "leave out `--no-bodies`")
        } else {
            return Ok(());
        };
        Err(Error::new(message).help(help))
    }

    /// Refuses what cannot be written.
    #[doc(hidden)]
    pub fn check(&self) -> Result<()> {
        if !(1..=MOST_SUB_FRAMES).contains(&self.sub_frames) {
            let error = Error::new(format!("a frame cannot have {} sub-frames", self.sub_frames));
            return Err(error.help(format!("use from 1 to {MOST_SUB_FRAMES}")));
        }
        if let Some(margin) = self.cull.filter(|margin| !(margin.is_finite() && *margin >= 0.0)) {
            let help = "give the length of the longest shadow, or 0";
            return Err(Error::new(format!("cannot cull with a margin of {margin}")).help(help));
        }
        if self.part.is_some() && self.clip_frames == Some(0) {
            let help = format!("give each clip some frames, such as {CLIP_FRAMES}");
            return Err(Error::new("a stage with no clips has no parts").help(help));
        }
        Ok(())
    }
}

impl FromStr for UsdPart {
    type Err = String;

    /// Reads `plan`, `top`, or frames such as `1-48`.
    fn from_str(text: &str) -> std::result::Result<Self, String> {
        match text {
            "plan" => Ok(Self::Plan),
            "top" => Ok(Self::Top),
            _ => polloi_crowd::range(text)
                .map(Self::Clips)
                .map_err(|_| "a part is `plan`, `top`, or rising frames such as 1-48".into()),
        }
    }
}
