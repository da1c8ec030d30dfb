//! `polloiPlot`.

use polloi_job::{Error, Place, Result};
use polloi_preview::{Gate, Plot};
use polloi_shot::{Space, Units};

use super::connect::{CURVES, split};
use super::{Call, Reply};
use crate::node::parent;
use crate::shot::polyline;

pub(super) fn run(call: &mut Call) -> Result<Reply> {
    let (file, cache) = (call.needed_file()?, call.cache()?);
    let crowd = call.views.crowd(&cache)?;
    let number = |flag| call.numbers(flag).map(|[own]| own);
    let (plot, unused) = match call.text("kind") {
        Some("density") => {
            let metres = crowd.shot().space.units.metres();
            (Plot::Density { cell: number("cell").map(|cell| cell * metres) }, "interval")
        }
        Some("flow") => (Plot::Flow { gates: gates(call)?, interval: number("interval") }, "cell"),
        _ => return Err(Error::new("`kind` must be `density` or `flow`")),
    };
    if call.has(unused) {
        return Err(
            Error::new(format!("`{unused}` does not go with this `kind`")).help("leave it out")
        );
    }
    let frames = call.numbers("frames").map(|[first, last]| first as i32..=last as i32);
    plot.write(&crowd, frames, None, &file, call.job)?;
    Ok(Reply::Text(file.to_string_lossy().into()))
}

/// A line between the ends of each curve that is given, or else selected.
fn gates(call: &Call) -> Result<Vec<Gate>> {
    let space = Space { units: Units::Centimetres, up: call.scene.setup()?.up.unwrap_or_default() };
    let gate = |path: &String| {
        let points = polyline(call.scene, path, None)?;
        let ends = [0, points.len() - 1].map(|end| space.point_in(points[end]));
        Ok(Gate { name: parent(path).rsplit('|').next().unwrap_or(path).into(), ends })
    };
    let (curves, others) = split(call.scene, &call.sorted_objects()?.1, CURVES)?;
    if let Some(other) = others.first().filter(|_| !call.arguments.objects.is_empty()) {
        let error = Place::named(other).error("this is not a curve");
        return Err(error.help("draw a curve across the way that people are to be counted in"));
    }
    curves.iter().map(gate).collect()
}
