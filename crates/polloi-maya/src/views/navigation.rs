//! The corridor map, routes and regions that a cache node shows.

use std::sync::Arc;

use glam::{DMat4, Vec3};
use polloi_crowd::Crowd;
use polloi_job::{Job, Result, Silent};
use polloi_preview::{Overlay, Shown, Wire};

use super::locator::{CONTENTS, upright};
use crate::drawing::{Batch, Geometry, Style};
use crate::node::Node;
use crate::{CENTIMETRES, numbering};

/// What is kept of one cache between redraws.
pub(super) struct Prepared {
    asked: (Shown, Vec<usize>),
    /// A fault is kept too, as finding it again would take a replay on every frame.
    overlay: Result<Overlay>,
    /// The map and the regions, with their version.
    fixed: Option<(usize, Arc<Geometry>)>,
}

/// What a cache node asks for.
pub(crate) fn shown(node: &Node) -> Result<Shown> {
    let (map, routes) = (node.flag("showMap")?, node.flag("showRoutes")?);
    Ok(Shown { map, routes, regions: node.flag("showRegions")? })
}

/// Routes are those of the picked agents, or with none picked, of some of all.
pub(super) fn batches(
    kept: &mut Option<Prepared>,
    node: &Node,
    crowd: &Crowd,
) -> Result<Vec<Batch>> {
    let (shot, shown) = (crowd.shot(), shown(node)?);
    if shown == Shown::default() {
        *kept = None;
        return Ok(Vec::new());
    }
    let picked = Vec::from_iter(numbering::picked(node, shot.agents.len())?);
    let agents = match picked[..] {
        _ if !shown.routes => Vec::new(),
        [] => Overlay::some_of(0..shot.agents.len()),
        _ => Overlay::some_of(picked.into_iter()),
    };
    let asked = (shown, agents);
    kept.take_if(|own| own.asked != asked);
    let Prepared { overlay, fixed, .. } = kept.get_or_insert_with(|| {
        let overlay = Job::new(None, Silent).and_then(|mut job| {
            Overlay::new(crowd, shown, &asked.1, &shot.timing.frames(), &mut job)
        });
        Prepared { asked, overlay, fixed: None }
    });
    let overlay = overlay.as_ref().map_err(|error| error.clone().at(&node.place()))?;

    let frame = node.number("time")?.max(shot.timing.first.into()).min(shot.timing.last.into());
    let step = shot.timing.step_at(frame);
    fixed.take_if(|own| own.0 != overlay.version(step));
    let (_, fixed) =
        fixed.get_or_insert_with(|| (overlay.version(step), lines(overlay.fixed(step))));
    let routes = lines(overlay.routes(crowd, frame)?.into_iter());
    let placed = upright(node.scene.setup()?.up.unwrap_or_default())
        * DMat4::from_translation(shot.origin * CENTIMETRES);
    let batch = |(key, geometry): (u32, Arc<Geometry>)| {
        let (style, instances, colors) = (Style::Lines, vec![placed], Vec::new());
        (!geometry.indices.is_empty()).then_some(Batch { key, style, geometry, instances, colors })
    };
    Ok([(CONTENTS - 1, fixed.clone()), (CONTENTS - 2, routes)]
        .into_iter()
        .filter_map(batch)
        .collect())
}

fn lines(wires: impl Iterator<Item = Wire>) -> Arc<Geometry> {
    let mut geometry = Geometry::default();
    for Wire { ends, color } in wires {
        geometry.positions.extend(ends.map(|end: Vec3| end * CENTIMETRES as f32));
        geometry.colors.extend([color.extend(1.0); 2]);
    }
    geometry.indices = (0..geometry.positions.len() as u32).collect();
    geometry.finish()
}
