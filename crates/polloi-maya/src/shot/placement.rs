//! A placement node as a `[[placement]]`, and an emitter as an `[[emitter]]`.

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
    if entries.choice("choose")? != "nearest" {
        entries.copy(&["choose"])?;
    }
    if entries.numbers("inGroups")?[0] > 0.0 {
        entries.copy(&["in_groups", "group_size"])?;
    }
    if let Some(route) = node.source("route")? {
        line(entries, "route", &route)?;
    }
    if node.kind.has("seats") && entries.flag("seats")? {
        entries.copy(&["seats"])?;
    }
    let (layout, is_free) = (entries.choice("layout")?, entries.flag("faceGoal")?);
    let faces_goal = is_free && ["goal", "goal_offset", "route"].iter().any(|own| entries.has(own));
    let matrix = world_matrix(node.scene, &node.path, ruler.frame)?;
    let mut faces_itself = matches!(layout, "curve" | "table");
    match layout {
        "rectangle" => {
            let corners = rectangle(&entries.numbers("size")?, ruler.space.up);
            outline(entries, "area", &corners.map(|corner| matrix.transform_point3(corner)))?;
            count(entries)?;
        }
        "area" => {
            let corners = geometry::polyline(node.scene, &input(node, "curve")?, ruler.frame)?;
            outline(entries, "area", &corners)?;
            count(entries)?;
        }
        "formation" => {
            entries.copy(&["count", "formation", "spacing", "jitter"])?;
            entries.put_numbers("at", &ruler.point(matrix.w_axis.truncate()).to_array());
            if entries.numbers("columns")?[0] > 0.0 {
                entries.copy(&["columns"])?;
            }
            if entries.flag("holdRanks")? {
                entries.copy(&["hold_ranks"])?;
            }
            faces_itself = entries.choice("formation")? == "ring";
        }
        "curve" => {
            line(entries, "curve", &input(node, "curve")?)?;
            count(entries)?;
            if entries.numbers("width")?[0] > 0.0 {
                entries.copy(&["width"])?;
            } else if node.kind.has("rows") {
                entries.copy(&["jitter"])?;
                if entries.numbers("rows")?[0] > 1.0 {
                    entries.copy(&["rows", "tread", "rise"])?;
                }
            }
        }
        "mesh" => {
            let mesh = geometry::mesh(node.scene, &input(node, "mesh")?, ruler)?;
            held.meshes.insert(node.path.clone(), mesh);
            entries.put_text("mesh", &node.path);
            entries.copy(&["count"])?;
        }
        "volume" => {
            entries.copy(&["volume", "count"])?;
            if !entries.has("volume") {
                let error =
                    node.place_of("volume").error("the layout is `volume`, with none named");
                return Err(error.help("give the name of a bound or a path"));
            }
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

fn count(entries: &mut Entries) -> Result<()> {
    let is_endless = entries.node.kind.has("useCount") && !entries.flag("useCount")?;
    if is_endless { Ok(()) } else { entries.copy(&["count"]) }
}

/// Adds the points of a curve, as the setting that is named like its attribute.
fn line(entries: &mut Entries, setting: &str, curve: &str) -> Result<()> {
    let (node, ruler) = (entries.node, entries.ruler);
    let point = |point| numbers(&ruler.point(point).to_array(), &node.place());
    let points = geometry::polyline(node.scene, curve, ruler.frame)?.into_iter().map(point);
    entries.put_from(setting, setting, Data::List(points.collect()));
    Ok(())
}

/// What is connected to an attribute that the layout needs.
fn input(node: &Node, attribute: &str) -> Result<String> {
    node.source(attribute)?.ok_or_else(|| {
        let word = node.kind.word;
        let message = format!("this {word}'s {attribute} has been deleted, or is not connected");
        let help =
            format!("select one with the {word} and click Connect, or choose another layout");
        node.place_of(attribute).error(message).help(help)
    })
}

/// The corners of a rectangle, in the placement's own space.
pub(crate) fn rectangle(size: &[f64], up: Up) -> [DVec3; 4] {
    let axes = Space { units: Units::Metres, up };
    [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)]
        .map(|(x, z)| axes.point_out(DVec3::new(x * size[0], 0.0, z * size[1])))
}

/// Adds some corners as seen from above, and their mean `height`.
pub(super) fn outline(entries: &mut Entries, setting: &str, outline: &[DVec3]) -> Result<()> {
    let (node, ruler, up) = (entries.node, entries.ruler, entries.ruler.space.up);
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
        let message = format!("seen from above, this {} has no room in it", node.kind.word);
        return Err(node.place().error(message).help("check its rotation and scale, or its curve"));
    }
    entries.put(setting, Data::List(corners.iter().map(|at| numbers(at, &node.place())).collect()));
    entries.put_numbers("height", &[ruler.length(height)]);
    Ok(())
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
