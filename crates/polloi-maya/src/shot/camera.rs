//! A Maya camera as a shot's.

use std::f64::consts::TAU;

use glam::{DMat3, DVec3};
use polloi_job::{Place, Result};
use polloi_shot::settings::{CameraSettings, Data, Value};
use polloi_shot::{Camera, FILM_WIDTH, Shot, Space, Units, Up, View};

use super::entries::{DECIMALS, Ruler, numbers};
use super::moving::rotation;
use super::samples::{self, Track};
use crate::INCH;
use crate::attribute::{Attribute, Kind};
use crate::node::{bare, parent, shape};
use crate::scene::Scene;

/// How far ahead `look_at` is, in centimetres: so far that its rounding does not turn the view.
const AHEAD: f64 = 10_000.0;
/// A view that is nearer than this to vertical, in radians, is tilted to it, to give `roll` a zero.
const POLE: f64 = 0.002;

/// The camera shape at or under a path.
pub(crate) fn camera_shape(scene: &dyn Scene, path: &str) -> Result<String> {
    shape(scene, path, "camera")?.ok_or_else(|| Place::named(path).error("this is not a camera"))
}

pub(crate) fn is_orthographic(scene: &dyn Scene, camera: &str) -> Result<bool> {
    Ok(scene.numbers(camera, &Attribute::new("orthographic", "o", Kind::Flag), &[])?[0] != 0.0)
}

/// What people call a camera: the name of its transform.
pub(crate) fn name<'a>(scene: &dyn Scene, path: &'a str) -> Result<&'a str> {
    Ok(bare(if scene.kind(path)? == "camera" { parent(path) } else { path }))
}

/// A camera over a shot that is already simulated, whose first frame is the scene's `first`.
pub(crate) fn for_shot(
    scene: &dyn Scene,
    path: &str,
    shot: &Shot,
    first: i32,
    up: Up,
) -> Result<Camera> {
    let timing = shot.timing.starting_at(first);
    let ruler = Ruler { space: Space { units: Units::Metres, up }, frame: None };
    let table = settings(scene, path, ruler, &samples::frames(timing)?)?;
    let own = CameraSettings::from_table(&table, ruler.space)?;
    polloi_shot::resolve_camera(&own, ruler.space, timing, shot.origin)
}

pub(super) fn settings(
    scene: &dyn Scene,
    path: &str,
    ruler: Ruler,
    frames: &[f64],
) -> Result<Value> {
    let path = camera_shape(scene, path)?;
    let place = Place::named(&path);
    if is_orthographic(scene, &path)? {
        let error = place.error("this camera is orthographic, so nobody is far from it");
        return Err(error.help("choose a perspective camera"));
    }
    let pixels = |long, short, default| -> Result<f64> {
        let attribute = Attribute::new(long, short, Kind::Whole).default(&[default]);
        Ok(scene.numbers("defaultResolution", &attribute, &frames[..1])?[0])
    };
    let resolution = [pixels("width", "w", 960.0)?, pixels("height", "h", 540.0)?];

    let axes = Space { units: Units::Metres, ..ruler.space };
    let (mut at, mut look_at, mut rolls) = (Vec::new(), Vec::new(), Vec::<f64>::new());
    for matrix in scene.world_matrices(&path, frames)? {
        let own = rotation(DMat3::from_mat4(matrix));
        let [right, top, back] = [own.x_axis, own.y_axis, own.z_axis].map(|to| axes.point_in(to));
        let is_vertical = back.with_y(0.0).length() < POLE;
        let back = if is_vertical { (DVec3::Y - top * POLE) * back.y.signum() } else { back };
        let level = View::looking(back, DVec3::ZERO, 0.0, [0; 2]).rotation.inverse() * right;
        let (roll, last) = (libm::atan2(level.y, level.x), rolls.last().copied().unwrap_or(0.0));
        rolls.push(roll + TAU * ((last - roll) / TAU).round());
        at.push(ruler.point(matrix.w_axis.truncate()));
        look_at.push(ruler.point(matrix.w_axis.truncate() - axes.point_out(back) * AHEAD));
    }
    let lenses = focal_lengths(scene, &path, resolution[0] / resolution[1], frames)?;
    let tracks = [
        Track::vectors("at", ruler.decimals(), at.into_iter()),
        Track::vectors("look_at", ruler.decimals(), look_at.into_iter()),
        Track::numbers("roll", DECIMALS - 1, rolls.into_iter().map(f64::to_degrees)),
        Track::numbers("focal_length", DECIMALS - 1, lenses.into_iter()),
    ];
    let resolution = numbers(&resolution, &Place::named("defaultResolution"));
    let mut entries = vec![("resolution".into(), resolution)];
    entries.extend(samples::settings(&tracks, frames, &place));
    Ok(Value { data: Data::Table(entries), place })
}

/// The lens that gives the same picture on a shot's film back.
fn focal_lengths(scene: &dyn Scene, path: &str, aspect: f64, frames: &[f64]) -> Result<Vec<f64>> {
    let read = |attribute: Attribute| scene.numbers(path, &attribute, frames);
    let number =
        |long, short, default| Attribute::new(long, short, Kind::Number).default(&[default]);
    let sides = [("horizontalFilmAperture", "hfa"), ("verticalFilmAperture", "vfa")];
    let apertures = read(Attribute {
        parts: sides.iter().map(|&(long, short)| (long.into(), short.into())).collect(),
        ..number("cameraAperture", "cap", 0.0).default(&[1.41732, 0.94488])
    })?;
    let choices = Kind::Choice(&[("Fill", 0), ("Horizontal", 1), ("Vertical", 2), ("Overscan", 3)]);
    let fits = read(Attribute::new("filmFit", "ff", choices).default(&[1.0]))?;
    let (lenses, scales) =
        (read(number("focalLength", "fl", 35.0))?, read(number("cameraScale", "cs", 1.0))?);
    let lens = |at: usize| {
        let (across, by_height) = (apertures[2 * at], apertures[2 * at + 1] * aspect);
        let width = match fits[at] as i32 {
            0 => across.min(by_height),
            2 => by_height,
            3 => across.max(by_height),
            _ => across,
        };
        lenses[at] * FILM_WIDTH / (width * INCH * scales[at])
    };
    Ok((0..frames.len()).map(lens).collect())
}
