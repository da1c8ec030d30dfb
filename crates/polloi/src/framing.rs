//! Other cameras and other frame numbers, for a crowd that is already simulated.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use polloi_crowd::NamedCamera;
use polloi_job::{Job, Place, Result};
use polloi_shot::{Camera, Shot};

use crate::Crowd;

/// How a crowd is seen and numbered in the edit.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Framing {
    /// In place of the shot's camera. Each is a TOML file with a `[camera]`, a Maya ASCII scene as
    /// `scene.ma` or `scene.ma:camera1`, or `shot` for the cache's own.
    pub cameras: Vec<PathBuf>,
    /// Added to the number of every frame, both those that are written and those that are asked for.
    pub frame_offset: i32,
}

impl Crowd {
    /// The same crowd, of which every output is made for these cameras and frame numbers.
    pub fn framed(mut self, framing: &Framing, job: &mut Job) -> Result<Self> {
        self.0.renumber(framing.frame_offset)?;
        let mut cameras = Vec::new();
        for source in &framing.cameras {
            let (name, camera) = numbered(source, &self.0, job)?;
            NamedCamera::add(&mut cameras, &name, camera);
        }
        self.0.set_cameras(cameras);
        Ok(self)
    }

    /// The names of its cameras, of which there is at least one.
    pub fn cameras(&self) -> Vec<&str> {
        self.0.cameras().iter().map(|own| own.name.as_str()).collect()
    }

    /// These frames, or else all, with `handles` more on both sides. It warns of handles that were
    /// not simulated, and leaves them out.
    pub fn with_handles(
        &self,
        frames: Option<RangeInclusive<i32>>,
        handles: u32,
        job: &mut Job,
    ) -> Result<RangeInclusive<i32>> {
        self.0.with_handles(frames, handles, job)
    }
}

fn numbered(source: &Path, crowd: &polloi_crowd::Crowd, job: &mut Job) -> Result<(String, Camera)> {
    let (timing, place, mut name) = (crowd.shot().timing, Place::file(source), String::new());
    let camera = crowd.numbered(|first| {
        let camera;
        (name, camera) = read(source, crowd.shot(), first, job)?;
        Ok(camera)
    })?;
    if camera.is_keyed() && !camera.moves(timing) && timing.first < timing.last {
        let message = format!(
            "the camera has keys, and yet stands still over frames {}-{}",
            timing.first, timing.last
        );
        job.warn(&place.error(message).help("check its frame numbers, and the frame offset"));
    }
    Ok((name, camera))
}

pub(crate) fn read(
    source: &Path,
    shot: &Shot,
    first: i32,
    job: &mut Job,
) -> Result<(String, Camera)> {
    if source == Path::new(NamedCamera::SHOT) {
        return Ok((NamedCamera::SHOT.into(), shot.camera.clone()));
    }
    let text = source.to_string_lossy();
    if let Some(at) = text.to_ascii_lowercase().find(".ma:") {
        let (file, node) = (Path::new(&text[..at + 3]), &text[at + 4..]);
        return polloi_maya::read_camera(file, Some(node), shot, first, job);
    }
    let stem = source.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    match source.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("toml") => Ok((stem, polloi_io::camera::read(source, shot, first, job)?)),
        Some("ma") => polloi_maya::read_camera(source, None, shot, first, job),
        _ => Err(Place::file(source).error("a camera cannot be read from this").help(
            "give a `.toml` with a `[camera]`, `scene.ma:NAME`, or `shot` for the cache's own",
        )),
    }
}
