//! Pictures and movies of a crowd, drawn without a GPU.
//!
//! A [`director`] chooses the view. The [`scene`] poses the [`figure`]s, sorts them and the
//! [`terrain`] into horizontal [`band`]s, and draws each band on one thread in a fixed order, so
//! the pixels do not depend on the number of threads.
//!
//! Internal to Polloi. Programs use the `polloi` crate.

mod animation;
mod band;
mod clips;
mod director;
mod faults;
mod figure;
mod guides;
mod lens;
mod lettering;
mod light;
mod movie;
mod overlay;
mod pattern;
mod physique;
mod picture;
mod plot;
mod raster;
mod scene;
mod shapes;
mod sheet;
mod sieve;
mod terrain;

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use polloi_crowd::{Crowd, Selection};
use polloi_job::{Error, Job, Output, Result};
use polloi_nav::Storeys;
use polloi_shot::Camera;

pub use crate::clips::{SheetOptions, write_character, write_model};
use crate::director::Director;
pub use crate::faults::{MOST_PICTURES, fault_page};
pub use crate::guides::Wire;
pub use crate::overlay::{Overlay, Shown};
pub use crate::plot::{Gate, Plot};
use crate::scene::Scene;
use crate::sheet::Sheet;

/// The pixels that a picture may have each way.
const SIDES: RangeInclusive<u32> = 16..=8192;

/// Where a preview looks from.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Viewpoint {
    /// Each of the cameras.
    #[default]
    Camera,
    /// Straight down on the whole crowd, with +X to the right.
    Top,
    /// Close beside one agent.
    Follow {
        /// The agent's number.
        agent: usize,
        /// 0 looks from the front, and 90 from the agent's left.
        degrees: f64,
    },
}

/// What a preview shows.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Where it looks from.
    pub viewpoint: Viewpoint,
    /// By default the middle frame for a picture, and every frame for a movie.
    pub frames: Option<RangeInclusive<i32>>,
    /// Width and height in pixels, of each tile on a contact sheet. The default suits the format.
    pub size: Option<[u32; 2]>,
    /// What is drawn of navigation.
    pub shown: Shown,
    /// The highest storey that is drawn, counted from 0. By default all are.
    pub storey: Option<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Still,
    Sheet,
    Gif,
    Mp4,
}

/// Draws a crowd to a `.png`, `.gif` or `.mp4`. A `.png` of several frames is a contact sheet.
/// Returns the files: with several cameras, `shot.png` becomes `shot.wide.png` and so on.
pub fn write(crowd: &Crowd, options: &Options, path: &Path, job: &mut Job) -> Result<Vec<PathBuf>> {
    let cameras = crowd.cameras();
    if cameras.len() == 1 || options.viewpoint != Viewpoint::Camera {
        return draw(crowd, &cameras[0].camera, options, path, job).map(|()| vec![path.into()]);
    }
    Format::of(path, options)?;
    let suffix = path.extension().unwrap_or_default().to_string_lossy();
    let each = cameras.iter().map(|own| {
        let path = path.with_extension(format!("{}.{suffix}", own.name));
        draw(crowd, &own.camera, options, &path, job).map(|()| path)
    });
    each.collect()
}

fn draw(
    crowd: &Crowd,
    camera: &Camera,
    options: &Options,
    path: &Path,
    job: &mut Job,
) -> Result<()> {
    let format = Format::of(path, options)?;
    let followed = match options.viewpoint {
        Viewpoint::Follow { agent, .. } => Some([agent..=agent]),
        _ => None,
    };
    let agents = followed.as_ref().map(|ranges| &ranges[..]);
    let mut frames = Selection::new(crowd, agents, options.frames.clone())?.frames;
    if format == Format::Still {
        let middle = frames.start().midpoint(*frames.end());
        frames = middle..=middle;
    }
    let size = checked(options.size.unwrap_or_else(|| format.size(camera, options.viewpoint)))?;

    let director = job.run(|| Director::new(crowd, (options.viewpoint, camera), &frames, size))?;
    let ceiling = job.run(|| options.storey.map(|storey| ceiling(crowd, storey)).transpose())?;
    let routed = Overlay::some_of(match options.viewpoint {
        Viewpoint::Follow { agent, .. } => agent..agent + 1,
        _ => 0..crowd.shot().agents.len(),
    });
    let overlay = Overlay::new(crowd, options.shown, &routed, &frames, job)?;
    let scene = job.run(|| Scene::new(crowd, director, overlay, ceiling.unwrap_or(f32::INFINITY)));
    let fps = crowd.shot().timing.fps;
    match format {
        Format::Still => job.run(|| scene.draw(*frames.start()))?.save(path),
        Format::Sheet => Sheet::new(frames, size)?.draw(&scene, job)?.save(path),
        Format::Gif => animation::write(&scene, frames, fps, path, job),
        Format::Mp4 => movie::write(&scene, frames, fps, Output::create(path)?, job),
    }
}

/// The height above which nothing is drawn, if a storey is to be seen.
fn ceiling(crowd: &Crowd, storey: usize) -> Result<f32> {
    let storeys = Storeys::new(crowd.ground().floor());
    if storey >= storeys.count() {
        let help = format!("they are numbered from 0, and the highest is {}", storeys.count() - 1);
        return Err(Error::new(format!("there is no storey {storey}")).help(help));
    }
    Ok(storeys.top(storey))
}

/// The size, if a picture may have it.
fn checked(size: [u32; 2]) -> Result<[u32; 2]> {
    if size.iter().all(|side| SIDES.contains(side)) {
        return Ok(size);
    }
    let help = format!("give a size from {} to {} each way", SIDES.start(), SIDES.end());
    Err(Error::new(format!("cannot draw a picture of {}x{} pixels", size[0], size[1])).help(help))
}

impl Format {
    fn of(path: &Path, options: &Options) -> Result<Self> {
        let suffix = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let several = options.frames.as_ref().is_some_and(|frames| frames.start() != frames.end());
        match suffix.as_str() {
            "png" if several => Ok(Self::Sheet),
            "png" => Ok(Self::Still),
            "gif" => Ok(Self::Gif),
            "mp4" => Ok(Self::Mp4),
            _ => Err(Error::new(format!("cannot tell what kind of picture {} is", path.display()))
                .help("end its name in .png, .gif or .mp4")),
        }
    }

    fn size(self, camera: &Camera, viewpoint: Viewpoint) -> [u32; 2] {
        let [width, height] = camera.resolution;
        let fitted = |longest: u32| {
            let scale = (f64::from(longest) / f64::from(width.max(height))).min(1.0);
            [width, height].map(|side| ((f64::from(side) * scale).round() as u32).max(16))
        };
        match (self, viewpoint) {
            (Self::Sheet, Viewpoint::Follow { .. }) => [320, 480],
            (Self::Sheet, _) => fitted(480),
            (Self::Gif, Viewpoint::Follow { .. }) => [640, 480],
            (Self::Gif, _) => fitted(640),
            (Self::Still | Self::Mp4, _) => fitted(*SIDES.end()),
        }
    }
}
