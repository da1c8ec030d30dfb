//! A placement node as a `[[placement]]`.

use glam::{DMat4, DVec3};
use polloi_job::{Place, Result};
use polloi_shot::settings::Data;
use polloi_shot::{Row, Space, Table, Units, Up};

use super::entries::{DECIMALS, Entries, Ruler, numbers, rounded};
use super::{Held, geometry};
use crate::node::{Node, world_matrix};

/// Adds where its agents start, after any goal.
pub(super) fn settings(entries: &mut Entries, held: &mut Held) -> Result<()> {
    let (node, ruler) = (entries.node, entries.ruler);
    if entries.numbers("goalOffset")? != [0.0; 3] {
        entries.copy(&["goal_offset"])?;
    }
    if entries.flag("useColor")? {
        entries.copy(&["color"])?;
    }
    if entries.flag("seats")? {
        entries.copy(&["seats"])?;
    }
    let (layout, is_free) = (entries.choice("layout")?, entries.flag("faceGoal")?);
    let faces_goal = is_free && (entries.has("goal") || entries.has("goal_offset"));
    let matrix = world_matrix(node.scene, &node.path, ruler.frame)?;
    let mut faces_itself = matches!(layout, "curve" | "table");
    match layout {
        "rectangle" => {
            let corners = rectangle(&entries.numbers("size")?, ruler.space.up);
            area(entries, &corners.map(|corner| matrix.transform_point3(corner)), ruler)?;
        }
        "area" => {
            let outline = geometry::polyline(node.scene, &input(node, "curve")?, ruler.frame)?;
            area(entries, &outline, ruler)?;
        }
        "formation" => {
            entries.copy(&["count", "formation", "spacing", "jitter"])?;
            entries.put_numbers("at", &ruler.point(matrix.w_axis.truncate()).to_array());
            if entries.numbers("columns")?[0] > 0.0 {
                entries.copy(&["columns"])?;
            }
            faces_itself = entries.choice("formation")? == "ring";
        }
        "curve" => {
            let line = geometry::polyline(node.scene, &input(node, "curve")?, ruler.frame)?;
            let point = |&point| numbers(&ruler.point(point).to_array(), &node.place());
            entries.put("curve", Data::List(line.iter().map(point).collect()));
            let is_band = entries.numbers("width")?[0] > 0.0;
            entries.copy(&["count", if is_band { "width" } else { "jitter" }])?;
            if !is_band && entries.numbers("rows")?[0] > 1.0 {
                entries.copy(&["rows", "tread", "rise"])?;
            }
        }
        "mesh" => {
            let mesh = geometry::mesh(node.scene, &input(node, "mesh")?, ruler)?;
            held.meshes.insert(node.path.clone(), mesh);
            entries.put_text("mesh", &node.path);
            entries.copy(&["count"])?;
        }
        "table" => {
            entries.copy(&["points"])?;
            if !entries.has("points") {
                let error = node.place_of("points").error("the layout is `table`, with no file");
                return Err(error.help("choose a table of starts"));
            }
        }
        _ => {
            let row = |(line, (position, heading)): (usize, (DVec3, Option<f64>))| {
                let heading = heading.filter(|_| !faces_goal);
                Row { line: line + 1, position, heading, speed: None, radius: None, goal: None }
            };
            let rows =
                given_starts(node, layout, ruler)?.into_iter().enumerate().map(row).collect();
            held.tables.insert(node.path.clone(), Table { place: node.place(), rows });
            entries.put_text("points", &node.path);
        }
    }
    // A heading of 0 is left out, so that one whose override has a goal may face that.
    let heading = heading(matrix, ruler.space.up);
    if !(faces_goal || is_free && (faces_itself || heading == 0.0)) {
        entries.put_numbers("heading", &[heading]);
    }
    Ok(())
}

/// What is connected to an attribute that the layout needs.
fn input(node: &Node, attribute: &str) -> Result<String> {
    node.source(attribute)?.ok_or_else(|| {
        let message = format!("this placement's {attribute} has been deleted, or is not connected");
        let help = "select one with the placement and click Connect, or choose another layout";
        node.place_of(attribute).error(message).help(help)
    })
}

/// The corners of a rectangle, in the placement's own space.
pub(crate) fn rectangle(size: &[f64], up: Up) -> [DVec3; 4] {
    let axes = Space { units: Units::Metres, up };
    [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)]
        .map(|(x, z)| axes.point_out(DVec3::new(x * size[0], 0.0, z * size[1])))
}

fn area(entries: &mut Entries, outline: &[DVec3], ruler: Ruler) -> Result<()> {
    let (node, up) = (entries.node, ruler.space.up);
    let (upwards, across) = if up == Up::Y { (1, 2) } else { (2, 1) };
    let height = outline.iter().map(|corner| corner[upwards]).sum::<f64>() / outline.len() as f64;
    let mut corners: Vec<[f64; 2]> = outline
        .iter()
        .map(|corner| [corner.x, corner[across]].map(|own| ruler.length(own)))
        .collect();
    corners.dedup();
    if corners.first() == corners.last() {
        corners.pop();
    }
    if corners.len() < 3 {
        let error = node.place().error("seen from above, this placement has no room in it");
        return Err(error.help("check its rotation and scale, or its curve"));
    }
    entries.put("area", Data::List(corners.iter().map(|at| numbers(at, &node.place())).collect()));
    entries.put_numbers("height", &[ruler.length(height)]);
    entries.copy(&["count"])
}

/// Each agent's start in the shot's units, and its heading if it has its own.
fn given_starts(node: &Node, layout: &str, ruler: Ruler) -> Result<Vec<(DVec3, Option<f64>)>> {
    let (scene, up) = (node.scene, ruler.space.up);
    match layout {
        "transforms" => {
            let start = |path: String| {
                let matrix = world_matrix(scene, &path, ruler.frame)?;
                if !matrix.is_finite() {
                    return Err(Place::named(&path).error("its world matrix is not a number"));
                }
                Ok((ruler.point(matrix.w_axis.truncate()), Some(heading(matrix, up))))
            };
            node.sources("transforms")?.into_iter().map(start).collect()
        }
        "shells" => {
            let foot = |[low, high]: [DVec3; 2]| {
                let (mut foot, upwards) = (low.midpoint(high), if up == Up::Y { 1 } else { 2 });
                foot[upwards] = low[upwards];
                (foot.map(|part| rounded(part, ruler.decimals() + 1)), None)
            };
            let mesh = geometry::mesh(scene, &input(node, "mesh")?, ruler)?;
            Ok(geometry::shells(&mesh).into_iter().map(foot).collect())
        }
        _ => {
            let path = input(node, "particles")?;
            let matrix = world_matrix(scene, &path, ruler.frame)?;
            let start = |point| (ruler.point(matrix.transform_point3(point)), None);
            Ok(scene.particles(&path)?.into_iter().map(start).collect())
        }
    }
}

/// The way that a transform faces, in degrees from 0 to 360.
fn heading(matrix: DMat4, up: Up) -> f64 {
    let axes = Space { units: Units::Metres, up };
    let ahead = axes.point_in(matrix.transform_vector3(axes.point_out(DVec3::Z)));
    let degrees = rounded(libm::atan2(ahead.x, ahead.z).to_degrees(), DECIMALS);
    rounded(degrees.rem_euclid(360.0), DECIMALS)
}
