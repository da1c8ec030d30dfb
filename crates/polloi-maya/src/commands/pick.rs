//! `polloiPick`.

use std::collections::BTreeSet;

use glam::{DMat4, DVec3};
use polloi_job::{Error, Result, one_of};

use super::{Call, Reply};
use crate::edit::Value;
use crate::node::{unique, world_matrix};
use crate::nodes::CACHE;
use crate::shot::camera::{camera_shape, is_orthographic};
use crate::viewport::Aim;
use crate::{identities, numbering};

const MODES: [&str; 4] = ["replace", "add", "remove", "toggle"];

pub(super) fn run(call: &mut Call) -> Result<Reply> {
    let cache = call.cache()?;
    let crowd = call.views.crowd(&cache)?;
    let hit: BTreeSet<usize> = match (call.text("agents"), call.numbers("through")) {
        (Some(text), None) => {
            identities::in_shot(text, crowd.shot()).map_err(|error| error.at(&cache.place()))?
        }
        (None, Some(through)) => {
            let (eye, aim) = aim(call, through.into())?;
            call.views.pick(&cache, eye, &aim)?.into_iter().collect()
        }
        (None, None) if call.has("lookWith") => {
            numbering::picked(&cache, crowd.shot().agents.len())?
        }
        _ => return Err(Error::new("give either `agents` or `through`")),
    };

    let earlier = || numbering::picked(&cache, crowd.shot().agents.len());
    let picked = match call.text("mode").unwrap_or(MODES[0]) {
        "replace" => hit,
        "add" => &earlier()? | &hit,
        "remove" => &earlier()? - &hit,
        "toggle" => &earlier()? ^ &hit,
        mode => {
            return Err(Error::new(format!("`{mode}` is not a mode")).help(one_of(mode, &MODES)));
        }
    };
    let picked: Vec<usize> = picked.into_iter().collect();
    let text = numbering::write(&picked);
    call.edit.set(&cache.path, &CACHE.attribute("picked").short, Value::Text(&text))?;
    if let Some(camera) = call.text("lookWith") {
        super::look::at(call, camera, (&cache, &crowd), &picked)?;
    }
    Ok(Reply::Wholes(picked.into_iter().map(|agent| agent as i32).collect()))
}

/// Where the camera is, and what it is aimed through.
fn aim(call: &Call, through: DVec3) -> Result<(DVec3, Aim)> {
    let name = call.text("camera").ok_or_else(|| Error::new("`through` needs a `camera`"))?;
    let camera = camera_shape(call.scene, &unique(call.scene, name)?)?;
    let matrix: DMat4 = world_matrix(call.scene, &camera, None)?;
    let (is_flat, scale) = (is_orthographic(call.scene, &camera)?, call.scene.setup()?.centimetres);
    let on_film = |point: DVec3| {
        let seen = matrix.inverse().transform_point3(point * scale);
        if is_flat { seen.truncate() } else { seen.truncate() / -seen.z }
    };
    let ray = |x: f64, y: f64| {
        let (from, along) = match is_flat {
            true => (DVec3::new(x, y, 0.0), DVec3::NEG_Z),
            false => (DVec3::ZERO, DVec3::new(x, y, -1.0)),
        };
        (matrix.transform_point3(from), matrix.transform_vector3(along).normalize())
    };
    let (one, other) = (on_film(through), call.numbers("across").map(|at| on_film(at.into())));
    if !(one.is_finite() && other.is_none_or(|other| other.is_finite())) {
        return Err(Error::new("the camera cannot see this point").help("give one in front of it"));
    }
    let aim = match other.filter(|other| other.x != one.x && other.y != one.y) {
        Some(other) => Aim::Rectangle([
            ray(one.x, one.y),
            ray(other.x, one.y),
            ray(other.x, other.y),
            ray(one.x, other.y),
        ]),
        None => Aim::Ray { from: ray(one.x, one.y).0, along: ray(one.x, one.y).1 },
    };
    Ok((matrix.w_axis.truncate(), aim))
}
