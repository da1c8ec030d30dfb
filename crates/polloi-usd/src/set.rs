//! The camera, the ground and free shapes.

use glam::Vec3;
use polloi_crowd::{GROUND_COLOR, Rolling, SHAPE_COLOR};
use polloi_shot::{FILM_WIDTH, View};

use super::layer::{Layer, emit};

/// The nearest and farthest that the camera sees, in metres.
const CLIPPING: [f64; 2] = [0.1, 10_000.0];

/// Writes a camera with these views, of which there is at least one.
pub(super) fn camera(layer: &mut Layer, name: &str, views: &[(i32, View)]) {
    // USD measures a lens and its film in tenths of the stage's unit.
    let millimetre = 0.01 / layer.metres;
    let [width, height] = views[0].1.resolution.map(f64::from);
    let [near, far] = CLIPPING.map(|metres| (metres / layer.metres) as f32);
    emit!(
        layer,
        r#"	def Camera "{name}"
	{{
		float horizontalAperture = {}
		float verticalAperture = {}
		float2 clippingRange = ({near}, {far})
		uniform token[] xformOpOrder = ["xformOp:translate", "xformOp:orient"]"#,
        (FILM_WIDTH * millimetre) as f32,
        (FILM_WIDTH * millimetre * height / width) as f32
    );
    layer.samples("\t\tfloat focalLength", views, |layer, view| {
        layer.number(view.focal_length * millimetre, 7);
    });
    layer.samples("\t\tdouble3 xformOp:translate", views, |layer, view| layer.point(view.position));
    layer
        .samples("\t\tquatd xformOp:orient", views, |layer, view| layer.rotation(view.rotation, 9));
    emit!(layer, "\t}}");
}

pub(super) fn ground(layer: &mut Layer, index: usize, points: &[Vec3], triangles: &[[u32; 3]]) {
    emit!(layer, "\tdef Mesh \"ground{index}\"\n\t{{");
    layer.triangles("\t\t", points, triangles);
    layer.array("\t\tcolor3f[] primvars:displayColor", [GROUND_COLOR], Layer::color, "");
    emit!(layer, "\t}}");
}

pub(super) fn shape(layer: &mut Layer, name: &str, shape: &Rolling, with_mesh: bool) {
    emit!(layer, "\tdef Xform \"{name}\"\n\t{{");
    let order = r#"["xformOp:translate", "xformOp:orient", "xformOp:scale"]"#;
    emit!(layer, "\t\tuniform token[] xformOpOrder = {order}");
    let keys = &shape.keys[..];
    layer.samples("\t\tdouble3 xformOp:translate", keys, |layer, own| layer.point(own.position));
    layer.samples("\t\tquatd xformOp:orient", keys, |layer, own| layer.rotation(own.rotation, 7));
    let grows = keys.iter().any(|key| key.1.scale != keys[0].1.scale);
    layer.samples(
        "\t\tdouble3 xformOp:scale",
        if grows { keys } else { &keys[..1] },
        |layer, own| {
            layer.tuple(&own.scale.to_array(), 6);
        },
    );
    if with_mesh {
        emit!(layer, "\t\tdef Mesh \"mesh\"\n\t\t{{");
        layer.triangles("\t\t\t", &shape.mesh.points, &shape.mesh.triangles);
        layer.array("\t\t\tcolor3f[] primvars:displayColor", [SHAPE_COLOR], Layer::color, "");
        emit!(layer, "\t\t}}");
    }
    emit!(layer, "\t}}");
}
