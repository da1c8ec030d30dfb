//! A region node as a `[[region]]`, and what regions cost an agent type.

use glam::DVec3;
use polloi_job::Result;
use polloi_shot::settings::{Data, Value};

use super::entries::{Entries, numbers};
use super::labels::{self, listed};
use super::{geometry, placement};
use crate::node::world_matrix;

pub(super) fn settings(mut entries: Entries) -> Result<Value> {
    let (node, ruler) = (entries.node, entries.ruler);
    labels::tags(&mut entries)?;
    let corners = match node.source("curve")? {
        Some(curve) => geometry::polyline(node.scene, &curve, ruler.frame)?,
        None => {
            let matrix = world_matrix(node.scene, &node.path, ruler.frame)?;
            let corners = placement::rectangle(&entries.numbers("size")?, ruler.space.up);
            corners.map(|corner: DVec3| matrix.transform_point3(corner)).into()
        }
    };
    placement::outline(&mut entries, "polygon", &corners)?;
    entries.copy(&["cost"])?;
    Ok(entries.finish())
}

/// Adds an agent type's `costs`, from text such as `grass = 3, road = 10`.
pub(super) fn costs(entries: &mut Entries) -> Result<()> {
    let (text, place) = (entries.node.text("costs")?, entries.node.place_of("costs"));
    let mut costs: Vec<(String, Value)> = Vec::new();
    for part in listed(&text) {
        let sides = part.rsplit_once('=').map(|(name, cost)| (name.trim(), cost.trim().parse()));
        let Some((name, Ok(cost))) = sides.filter(|sides| !sides.0.is_empty()) else {
            let error = place.error(format!("`{part}` does not give a region a cost"));
            return Err(error.help("write them as `grass = 3, road = 10`"));
        };
        if costs.iter().any(|earlier| earlier.0 == name) {
            return Err(place.error(format!("`{name}` has two costs")).help("remove one"));
        }
        costs.push((name.into(), numbers(&[cost], &place)));
    }
    if !costs.is_empty() {
        entries.put_from("costs", "costs", Data::Table(costs));
    }
    Ok(())
}
