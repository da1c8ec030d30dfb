//! Crowd simulation for Maya and the render farm: read a [`Shot`], simulate it into a cache, and
//! open that as a [`Crowd`] to pose, export or draw. A [`Simulation`] takes a shot one step at a
//! time, and lets a program or a [`Script`] change it between the steps.
//!
//! ```
//! use polloi::{Crowd, Example, ExportOptions, Job, Shot, Silent, SimulateOptions};
//!
//! # fn main() -> polloi::Result<()> {
//! # let scratch = tempfile::tempdir().unwrap();
//! # let folder = scratch.path();
//! let job = &mut Job::new(None, Silent)?;
//! let file = Example::named("plaza")?.write(folder)?;
//! let cache = folder.join("plaza.polloi");
//! Shot::read(&file, None, job)?.simulate(&cache, &SimulateOptions::default(), job)?;
//!
//! let crowd = Crowd::open(&cache)?;
//! let joints = crowd.joints(0, 12.5)?.expect("agent 0 is in the shot");
//! assert_eq!(joints[0].name, "Hips");
//!
//! let mut options = ExportOptions::default();
//! options.nearest = Some(10);
//! crowd.export(&folder.join("nearest.ma"), &options, job)?;
//! # Ok(())
//! # }
//! ```

mod cast;
mod check;
#[doc(hidden)]
pub mod command;
mod crowd;
mod events;
mod example;
mod explanation;
mod farm;
mod framing;
mod info;
mod layers;
mod looks;
mod plot;
mod render;
mod route;
mod settings;
mod sheet;
mod shot;
mod shot_file;
mod simulation;
mod tracks;

pub use cast::LookAlikes;
pub use check::{CheckOptions, Fault, FaultKind, Report, Tally};
pub use crowd::{Crowd, ExportOptions, Exported, Joint, KeyBand, PreviewOptions, Viewpoint};
pub use example::Example;
pub use explanation::Explanation;
pub use farm::farm;
pub use framing::Framing;
pub use info::{Info, info, lint};
pub use plot::{DensityOptions, FlowOptions};
pub use polloi_crowd::{Event, EventKind};
pub use polloi_farm::{FarmOptions, Quality};
pub use polloi_job::{Error, Job, Observer, Result, Silent};
pub use polloi_sim::{JointPose, NewAgent};
pub use polloi_usd::{UsdOptions, UsdPart};
pub use render::RenderOptions;
pub use route::{Route, RouteQuery};
pub use settings::{Settings, Value};
pub use sheet::{SheetOptions, contact_sheet};
pub use shot::{ReadOptions, Shot, SimulateOptions, instruction_sets, map_paths};
pub use shot_file::ShotFile;
pub use simulation::{Call, Script, Simulation};
pub use tracks::{Poses, Tracks};
