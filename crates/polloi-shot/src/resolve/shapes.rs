//! The shapes' settings, in metres with Y up.

use glam::{DVec3, Vec3Swizzles};
use polloi_job::Result;

use super::{Keys, WORLD_RADIUS, distinct, within_reach};
use crate::settings::{ShapeSettings, ShotSettings, Source};
use crate::{Form, RotateOrder, Shape, Space, Timing, Transform, Units, Up};

pub(super) fn resolve(shot: &ShotSettings, timing: Timing, origin: DVec3) -> Result<Vec<Shape>> {
    let shapes = shot.shape.iter().zip(1..);
    let shapes = shapes.map(|(own, number)| shape(own, number, shot.space(), timing, origin));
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
) -> Result<Shape> {
    own.source.choice("`[[shape]]`", &[("box", &[]), ("sphere", &[])])?;
    let keys = Keys::new(ShapeSettings::section(), &own.source, &own.keys, space, timing)?;
    let (form, size) = match own.r#box.map(|size| size_in(size.into(), space)) {
        Some(size) => (Form::Box(size), size),
        None => {
            let radius = own.sphere.unwrap_or_default();
            (Form::Sphere(radius), DVec3::splat(2.0 * radius))
        }
    };
    let name = own.name.clone().unwrap_or_else(|| format!("shape{number}"));
    let transform = transform(&keys, own.at, own.rotate, own.scale, origin)?;
    check_size(&name, size, &transform, &own.source)?;
    let Transform { at, rotate, order, scale } = transform;
    Ok(Shape { name, form, avoid: own.avoid, at, rotate, order, scale })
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
