//! Frames rendered from the crowd's USD by Blender's Cycles.

mod blender;

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use glam::DVec3;
use polloi_crowd::{GROUND_COLOR, Selection};
use polloi_farm::Quality;
use polloi_job::{Error, Job, Output, Result, create_parent};
use serde_json::json;

use crate::{Crowd, ExportOptions};
use blender::{Blender, Report};

const TASK: &str = "rendering";

/// What to render.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RenderOptions {
    /// `None` is the middle frame.
    pub frames: Option<RangeInclusive<i32>>,
    /// The size of a picture, and its samples.
    pub quality: Quality,
    /// The most that any joint may be off in the picture.
    pub lod_pixels: f64,
    /// A file whose materials take the place of the characters'.
    pub look: Option<PathBuf>,
    /// An export of this crowd, to render in place of a new one.
    pub usd: Option<PathBuf>,
    /// Blender, or a Python that has `bpy`. `None` is that of the variable `POLLOI_BLENDER`, or
    /// else one on the PATH.
    pub blender: Option<PathBuf>,
}

impl Default for RenderOptions {
    fn default() -> Self {
        Self {
            frames: None,
            quality: Quality::default(),
            lod_pixels: 1.0,
            look: None,
            usd: None,
            blender: None,
        }
    }
}

impl Crowd {
    /// Renders `.png`, `.jpg` or `.exr` pictures with Cycles, and returns their files.
    ///
    /// The frame's number takes the place of `####` in the name, or else comes before the suffix
    /// if there are several frames. So does the camera's name, if there are several.
    pub fn render(
        &self,
        path: &Path,
        options: &RenderOptions,
        job: &mut Job,
    ) -> Result<Vec<PathBuf>> {
        let suffix = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        if !["png", "jpg", "exr"].contains(&suffix.as_str()) {
            return Err(Error::new(format!("cannot render to {}", path.display()))
                .help("end the name in `.png`, `.jpg` or `.exr`"));
        }
        options.quality.check()?;
        if options.usd.is_none() {
            self.check_looks(options.look.as_deref())?;
        }
        let (shot, cameras) = (self.0.shot(), self.0.cameras());
        let middle = shot.timing.first.midpoint(shot.timing.last);
        let frames = options.frames.clone().unwrap_or(middle..=middle);
        let frames = Selection::new(&self.0, Some(&[]), Some(frames))?.frames;
        let blender = Blender::find(options.blender.as_deref())?;
        create_parent(path)?;
        let scratch = tempfile::Builder::new().prefix("polloi-render-").tempdir();
        let scratch = scratch.map_err(|cause| Error::writing(&std::env::temp_dir(), &cause))?;
        let stage = self.stage(scratch.path(), &frames, options, job)?;

        let (mut pictures, mut files) = (Vec::new(), Vec::new());
        for (frame, own) in frames.clone().flat_map(|at| cameras.iter().map(move |own| (at, own))) {
            pictures.push(json!({
                "frame": frame,
                "camera": own.node(cameras.len()),
                "size": options.quality.size.unwrap_or(own.camera.resolution),
                "file": format!("{}.{suffix}", files.len()),
            }));
            let camera = Some(own.name.as_str()).filter(|_| cameras.len() > 1);
            files.push(numbered(path, camera, frame, frames.start() != frames.end()));
        }
        // The sun is the same whichever frames are asked for.
        let view = cameras[0].camera.view(shot.timing.seconds(middle.into()));
        let request = json!({
            "stage": stage.to_string_lossy(),
            "samples": options.quality.samples,
            "threads": job.run(rayon::current_num_threads),
            "sun": over_left_shoulder(view.rotation * DVec3::X).to_array(),
            "floor": shot.ground.is_empty().then_some(-shot.origin.y),
            "floor_color": GROUND_COLOR.to_array(),
            "pictures": pictures,
        });
        collect(&blender, scratch.path(), &request, &files, job).map(|()| files)
    }

    /// The stage to render: the one that was given, or else a new one in `folder`.
    fn stage(
        &self,
        folder: &Path,
        frames: &RangeInclusive<i32>,
        options: &RenderOptions,
        job: &mut Job,
    ) -> Result<PathBuf> {
        if let Some(given) = &options.usd {
            if options.look.is_some() {
                let error = Error::new("a look cannot be given to a stage that is already written");
                return Err(error.help("export the stage with it"));
            }
            let found = given.metadata().and_then(|_| std::path::absolute(given));
            return found.map_err(|cause| Error::reading(given, &cause));
        }
        // An export counts the camera's pixels, and the picture may have more or fewer.
        let widths = self.0.cameras().iter().map(|own| own.camera.resolution[0]);
        let scale = options.quality.size.zip(widths.min());
        let scale = scale.map_or(1.0, |(size, width)| f64::from(width) / f64::from(size[0]));
        let mut export = ExportOptions {
            frames: Some(frames.clone()),
            lod_pixels: options.lod_pixels * scale,
            ..ExportOptions::default()
        };
        export.usd.look.clone_from(&options.look);
        let stage = folder.join("crowd.usda");
        self.export(&stage, &export, job).map(|_| stage)
    }
}

/// Runs Blender, and puts each picture in its place as soon as it is whole.
fn collect(
    blender: &Blender,
    folder: &Path,
    request: &serde_json::Value,
    files: &[PathBuf],
    job: &mut Job,
) -> Result<()> {
    let (mut done, mut percent) = (0, 0);
    blender.run(folder, request, |report| {
        match report {
            Report::Nothing => {}
            Report::Percent(now) => percent = now.clamp(percent, 99),
            Report::Warning(text) => job.warn(&Error::new(text)),
            Report::Rendered(name) => {
                let (picture, Some(file)) = (folder.join(name), files.get(done)) else {
                    return Err(Error::new("Blender rendered more pictures than were asked for"));
                };
                let bytes = std::fs::read(&picture);
                Output::save(file, &bytes.map_err(|cause| Error::reading(&picture, &cause))?)?;
                // A long range would fill the temporary folder.
                let _ = std::fs::remove_file(picture);
                (done, percent) = (done + 1, 0);
            }
        }
        job.progress(TASK, 100 * done + percent, 100 * files.len())
    })?;
    files.get(done).map_or(Ok(()), |file| {
        Err(Error::new(format!("Blender ended before it had rendered {}", file.display())))
    })
}

/// Where the sun is for a camera whose right is this way. It is lower than the preview's.
fn over_left_shoulder(right: DVec3) -> DVec3 {
    let right = right.with_y(0.0).normalize_or(DVec3::X);
    (right * -0.72 + right.cross(DVec3::Y) * 0.36 + DVec3::Y * 0.58).normalize()
}

fn numbered(path: &Path, camera: Option<&str>, frame: i32, is_sequence: bool) -> PathBuf {
    let mut stem = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let camera = camera.map_or(String::new(), |name| format!(".{name}"));
    if let Some(last) = stem.rfind('#') {
        let first = stem[..last].trim_end_matches('#').len();
        stem.replace_range(first..=last, &format!("{frame:0width$}", width = last + 1 - first));
        stem.insert_str(stem[..first].trim_end_matches(['.', '_']).len(), &camera);
    } else if is_sequence {
        stem = format!("{stem}{camera}.{frame:04}");
    } else if camera.is_empty() {
        return path.into();
    } else {
        stem += &camera;
    }
    path.with_file_name(stem).with_added_extension(path.extension().unwrap_or_default())
}
