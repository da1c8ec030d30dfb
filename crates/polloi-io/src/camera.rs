//! The `[camera]` of a TOML file, for a shot that is already simulated.

use std::path::Path;

use polloi_job::{Job, Place, Result};
use polloi_shot::settings::{CameraSettings, ShotSettings};
use polloi_shot::{Camera, Shot, Space, resolve_camera};

/// Reads a file that holds a camera alone, in the units and axes of `shot` unless it names its own,
/// or a whole shot file. The shot's first frame is `first` among its keys.
pub fn read(path: &Path, shot: &Shot, first: i32, job: &mut Job) -> Result<Camera> {
    let written = crate::settings::read(path)?;
    let settings = ShotSettings::read(&written)?;
    let Some(table) = written.get("camera") else {
        let error = Place::file(path).error("there is no `[camera]` in this file");
        return Err(error.help("add one, with `at` and `look_at`"));
    };
    let has = |key: &str| written.get(key).is_some() || written.get("agent_type").is_some();
    if has("fps") && (settings.fps - shot.timing.fps).abs() > 1e-3 {
        let message = format!(
            "this is at {} frames a second, and the cache at {}",
            settings.fps, shot.timing.fps
        );
        let warning = settings.source.of("fps").error(message);
        job.warn(&warning.help("its keys are taken by their frame numbers"));
    }
    let space = Space {
        units: if has("units") { settings.units } else { shot.space.units },
        up: if has("up") { settings.up } else { shot.space.up },
    };
    let timing = shot.timing.starting_at(first);
    resolve_camera(&CameraSettings::from_table(table, space)?, space, timing, shot.origin)
}
