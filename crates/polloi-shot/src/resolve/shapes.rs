//! The shapes' settings, in metres with Y up.

use glam::{DVec3, Vec3Swizzles};
use polloi_job::Result;
use polloi_nav::Polyhedron;

use super::{Assets, Keys, WORLD_RADIUS, distinct, within_reach};
use crate::settings::{ShapeSettings, ShotSettings, Source};
use crate::{Form, RotateOrder, Shape, Space, Timing, Transform, Units, Up};

pub(super) fn resolve(
    shot: &ShotSettings,
    timing: Timing,
    origin: DVec3,
    assets: &mut dyn Assets,
) -> Result<Vec<Shape>> {
    let shapes = shot.shape.iter().zip(1..);
    let shapes =
        shapes.map(|(own, number)| shape(own, number, shot.space(), timing, origin, assets));
    let shapes = shapes.collect::<Result<Vec<_>>>()?;
    let named = shapes.iter().zip(&shot.shape);
    distinct("shape", named.map(|(shape, own)| (shape.name.as_str(), &own.source)))?;
    Ok(shapes)
}

fn shape(
    own: &ShapeSettings,
    number: usize,
    space: Space,
    timing: Timing,
    origin: DVec3,
    assets: &mut dyn Assets,
) -> Result<Shape> {
    own.source
        .choice("`[[shape]]`", &["box", "sphere", "capsule", "hull"].map(|own| (own, &[][..])))?;
    let keys = Keys::new(ShapeSettings::section(), &own.source, &own.keys, space, timing)?;
    let (form, size) = form(own, space, assets)?;
    let name = own.name.clone().unwrap_or_else(|| format!("shape{number}"));
    let transform = transform(&keys, own.at, own.rotate, own.scale, origin)?;
    check_size(&name, size, &transform, &own.source)?;
    let Transform { at, rotate, order, scale } = transform;
    Ok(Shape { name, form, avoid: own.avoid, at, rotate, order, scale })
}

/// A shape's form, and the size of a box about its centre that holds it.
fn form(own: &ShapeSettings, space: Space, assets: &mut dyn Assets) -> Result<(Form, DVec3)> {
    if let Some(size) = own.r#box.map(|size| size_in(size.into(), space)) {
        return Ok((Form::Box(size), size));
    }
    if let Some([radius, length]) = own.capsule {
        if length < 2.0 * radius - 1e-9 {
            let error = own.source.of("capsule").error("this `capsule` is shorter than it is wide");
            return Err(error.help("give its radius, and then a length of twice that or more"));
        }
        let form = Form::Capsule { radius, half_length: (0.5 * length - radius).max(0.0) };
        return Ok((form, DVec3::splat(2.0 * radius).with_y(length)));
    }
    let Some(file) = &own.hull else {
        let radius = own.sphere.unwrap_or_default();
        return Ok((Form::Sphere(radius), DVec3::splat(2.0 * radius)));
    };
    let place = own.source.of("hull");
    let mesh = assets.mesh(file).map_err(|error| error.at(place))?;
    let mut is_used = vec![false; mesh.points.len()];
    mesh.faces.iter().flatten().for_each(|&corner| is_used[corner as usize] = true);
    let used = mesh.points.iter().zip(is_used).filter(|own| own.1);
    let points = Vec::from_iter(used.map(|own| space.point_in(*own.0).as_vec3()));
    let reach = points.iter().map(|point| point.abs().as_dvec3()).fold(DVec3::ZERO, DVec3::max);
    if reach.max_element() > 0.5 * WORLD_RADIUS {
        let error = place.error("this `hull` reaches more than 25 km from its mesh's origin");
        return Err(error.help("check the shot's `units`"));
    }
    let solid = Polyhedron::around(&points).ok_or_else(|| {
        let error = place.error("the mesh of this `hull` is flat, or has no faces");
        error.help("make it a millimetre thick or more, or use a thin `box`")
    })?;
    Ok((Form::Hull(solid), 2.0 * reach))
}

/// Sizes along the axes of a space, as sizes with Y up.
pub(super) fn size_in(size: DVec3, space: Space) -> DVec3 {
    if space.up == Up::Y { size } else { size.xzy() }
}

/// A section's `at`, `rotate` and `scale`.
pub(super) fn transform(
    keys: &Keys,
    at: Option<DVec3>,
    rotate: [f64; 3],
    scale: [f64; 3],
    origin: DVec3,
) -> Result<Transform> {
    let axes = Space { units: Units::Metres, ..keys.space };
    Ok(Transform {
        at: keys.points("at", at, origin)?,
        rotate: keys.values("rotate", Some(rotate))?.map(|turns| axes.point_in(turns.into())),
        order: if axes.up == Up::Y { RotateOrder::Xyz } else { RotateOrder::Xzy },
        scale: keys.values("scale", Some(scale))?.map(|scale| size_in(scale.into(), axes)),
    })
}

/// Refuses a thing of this size that is put too far out, or scaled too large.
pub(super) fn check_size(name: &str, size: DVec3, own: &Transform, source: &Source) -> Result<()> {
    own.at.0.iter().try_for_each(|key| within_reach(key.1, source.of("at")))?;
    if own.scale.0.iter().any(|key| (key.1 * size).abs().max_element() > WORLD_RADIUS) {
        let message = format!("`scale` makes `{name}` more than 50 km across");
        return Err(source.of("scale").error(message).help("scale it down"));
    }
    Ok(())
}
