//! The ground's settings as surfaces, and the shot's origin.

use glam::{DVec2, DVec3, Vec2, Vec3Swizzles};
use polloi_job::{Place, Result};
use polloi_nav::{Ground, HeightMap, Mesh, Surface, Unwalkable, triangulate, triangulate_faces};

use super::{Assets, within_reach};
use crate::Space;
use crate::settings::{GroundSettings, ShotSettings};

/// The origin and the surfaces. The origin is at `anchor`, level with the first piece of ground,
/// so that a shot behaves the same wherever in the world it is put. With no anchor, it is
/// on that piece. A shot that replays a cache is given its `origin`.
pub(super) fn resolve(
    settings: &ShotSettings,
    anchor: Option<DVec2>,
    origin: Option<DVec3>,
    assets: &mut dyn Assets,
) -> Result<(DVec3, Vec<Surface>)> {
    pieces(&settings.ground, settings.space(), origin, anchor, assets)
}

/// Ground for a shot whose origin is already fixed.
pub fn resolve_ground(
    ground: &[GroundSettings],
    space: Space,
    origin: DVec3,
    assets: &mut dyn Assets,
) -> Result<Vec<Surface>> {
    Ok(pieces(ground, space, Some(origin), None, assets)?.1)
}

fn pieces(
    ground: &[GroundSettings],
    space: Space,
    mut origin: Option<DVec3>,
    anchor: Option<DVec2>,
    assets: &mut dyn Assets,
) -> Result<(DVec3, Vec<Surface>)> {
    let mut surfaces = Vec::new();
    for own in ground {
        let mut origin_at = |point: DVec3| {
            *origin.get_or_insert(anchor.map_or(point, |at| DVec3::new(at.x, point.y, at.y)))
        };
        let alternatives: [(_, &[_]); 3] = [
            ("polygon", &["holes", "height"]),
            ("mesh", &[]),
            ("height_map", &["size", "center", "height", "relief"]),
        ];
        let key = own.source.choice("`[[ground]]`", &alternatives)?;
        let place = own.source.of(key);
        surfaces.push(if let Some(file) = &own.height_map {
            height_map(
                own,
                file,
                origin_at(DVec3::new(own.center.x, own.height, own.center.y)),
                assets,
            )?
        } else {
            let (points, triangles) = match &own.mesh {
                Some(file) => faces(file, space, assets).map_err(|error| error.at(place))?,
                None => polygon(own, place)?,
            };
            let origin = origin_at(points[0]);
            points.iter().try_for_each(|&point| within_reach(point - origin, place))?;
            let points = points.iter().map(|&point| (point - origin).as_vec3()).collect();
            Surface::Mesh(Mesh { points, triangles })
        });
    }
    let anchor = anchor.unwrap_or_default();
    Ok((origin.unwrap_or(DVec3::new(anchor.x, 0.0, anchor.y)), surfaces))
}

/// Fails where there is nothing to walk on, and names the setting that ruled it all out.
pub(super) fn check_walkable(settings: &ShotSettings, ground: &Ground) -> Result<()> {
    let Some(cause) = ground.unwalkable() else { return Ok(()) };
    let first = &settings.ground[0].source.place;
    let place = |key| if settings.source.has(key) { settings.source.of(key) } else { first };
    let degrees = |slope: f32| libm::atanf(slope).to_degrees();
    Err(match cause {
        Unwalkable::Slope(gentlest) => {
            let message = format!(
                "the ground is too steep to walk on: `max_slope` is {:.0}°, and its gentlest slope is {:.1}°",
                degrees(ground.limits().slope),
                degrees(gentlest),
            );
            place("max_slope").error(message).help("raise `max_slope`, or check the shot's `up`")
        }
        Unwalkable::Headroom => place("headroom")
            .error("no part of the ground has `headroom` clear above it")
            .help("lower `headroom`, or check the shot's `units`"),
        Unwalkable::Area => first
            .error("the ground is too small to stand on")
            .help("check the shot's `units`, and that the mesh's faces have an area"),
    })
}

type Triangles = (Vec<DVec3>, Vec<[u32; 3]>);

fn polygon(own: &GroundSettings, place: &Place) -> Result<Triangles> {
    let (points, triangles) = triangulate(&own.polygon, &own.holes);
    if triangles.is_empty() {
        return Err(place
            .error("this `polygon` has no area")
            .help("give three or more corners that are not in a line, and smaller holes"));
    }
    Ok((points.iter().map(|point| DVec3::new(point.x, own.height, point.y)).collect(), triangles))
}

fn faces(file: &str, space: Space, assets: &mut dyn Assets) -> Result<Triangles> {
    let mesh = assets.mesh(file)?;
    let points: Vec<DVec3> = mesh.points.iter().map(|&point| space.point_in(point)).collect();
    let triangles = triangulate_faces(&points, &mesh.faces);
    Ok((points, triangles))
}

fn height_map(
    own: &GroundSettings,
    file: &str,
    origin: DVec3,
    assets: &mut dyn Assets,
) -> Result<Surface> {
    let place = own.source.of("height_map");
    let (Some(size), Some(relief)) = (own.size.map(DVec2::from), own.relief) else {
        return Err(place
            .error("a `height_map` needs `size` and `relief`")
            .help("add, for example, `size = [200, 200]` and `relief = 15`"));
    };
    let picture = assets.height_map(file).map_err(|error| error.at(place))?;
    let corner = own.center - size / 2.0 - origin.xz();
    within_reach(corner.abs().max((corner + size).abs()).extend(own.height - origin.y), place)?;
    let pixels =
        Vec2::new(picture.width as f32, (picture.values.len() / picture.width as usize) as f32);
    let height = |&value: &f32| (own.height - origin.y + f64::from(value) * relief) as f32;
    Ok(Surface::HeightMap(HeightMap {
        corner: corner.as_vec2(),
        cell: size.as_vec2() / (pixels - 1.0),
        columns: picture.width,
        heights: picture.values.iter().map(height).collect(),
    }))
}
