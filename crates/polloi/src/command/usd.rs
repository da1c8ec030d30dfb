//! The flags that only USD has.

use clap::Args;

use crate::{UsdOptions, UsdPart};

#[derive(Args)]
pub struct Usd {
    /// Value clips of this many frames, in a folder beside the .usda; 0 is one file [default: 48
    /// for a large export, and else 0]
    #[arg(long, value_name = "N")]
    pub clip_frames: Option<u32>,
    /// How many times in a frame a skeleton may be keyed, for curved motion blur (.usda)
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub sub_frames: u32,
    /// A skeleton for every agent, however far (.usda)
    #[arg(long)]
    pub no_instancing: bool,
    /// Leave out those who never come within this distance of the camera's view (.usda)
    #[arg(long, value_name = "MARGIN", allow_negative_numbers = true)]
    pub cull: Option<f64>,
    /// One task's share of the stage: `plan`, then the clips that start in frames A-B, then `top`
    #[arg(long, value_name = "PART", allow_hyphen_values = true)]
    pub part: Option<UsdPart>,
    /// Bind the materials of this USD file by name, or as this .toml says (.usda)
    #[arg(long, value_name = "FILE")]
    pub look: Option<std::path::PathBuf>,
    /// Deformed meshes with velocities, for cloth and fur, and no skeletons (.usda)
    #[arg(long)]
    pub deform: bool,
    /// The frames in which those ease from the bind pose into the first
    #[arg(long, value_name = "N", default_value_t = UsdOptions::default().ease_frames, requires = "deform")]
    pub ease_frames: u32,
}

impl Usd {
    pub fn options(&self) -> UsdOptions {
        let mut options = UsdOptions::default();
        (options.clip_frames, options.sub_frames) = (self.clip_frames, self.sub_frames);
        (options.instancing, options.cull) = (!self.no_instancing, self.cull);
        (options.part, options.look) = (self.part.clone(), self.look.clone());
        (options.deform, options.ease_frames) = (self.deform, self.ease_frames);
        options
    }

    /// What was written of a file, as words to go before its name.
    pub fn written(&self) -> &'static str {
        match self.part {
            Some(UsdPart::Plan) => "the plan of ",
            Some(UsdPart::Clips(_)) => "clips of ",
            _ => "",
        }
    }
}
