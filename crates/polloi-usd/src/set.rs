//! A layer's header, the cameras, the ground and free shapes.

use glam::Vec3;
use polloi_crowd::{GROUND_COLOR, Rolling, SHAPE_COLOR};
use polloi_shot::{FILM_WIDTH, Shot, Up, View};

use super::Export;
use super::layer::{Layer, emit};

/// The nearest and farthest that the camera sees, in metres.
const CLIPPING: [f64; 2] = [0.1, 10_000.0];

pub(super) fn header(layer: &mut Layer, export: &Export) {
    header_from(layer, export, export.frames[0]);
}

/// That of a stage which starts on another frame.
pub(super) fn header_from(layer: &mut Layer, export: &Export, first: i32) {
    let (shot, last, fps) = (export.shot, export.frames[1], export.shot.timing.fps);
    emit!(
        layer,
        r#"#usda 1.0
(
	doc = "Written by Polloi {}"
	defaultPrim = "crowd"
	metersPerUnit = {}
	upAxis = "{}"
	startTimeCode = {first}
	endTimeCode = {last}
	timeCodesPerSecond = {fps}
	framesPerSecond = {fps}
)
"#,
        env!("CARGO_PKG_VERSION"),
        shot.space.units.metres(),
        if shot.space.up == Up::Z { "Z" } else { "Y" }
    );
}

/// Starts the prim that puts Polloi's axes and origin in the shot's.
pub(super) fn open_top(layer: &mut Layer, shot: &Shot, metadata: &str) {
    let [x, y, z] = shot.space.point_out(shot.origin).to_array();
    emit!(
        layer,
        r#"def Xform "crowd"{metadata}
{{
	double3 xformOp:translate = ({x}, {y}, {z})
	double xformOp:rotateX = {}
	uniform token[] xformOpOrder = ["xformOp:translate", "xformOp:rotateX"]"#,
        if shot.space.up == Up::Z { 90 } else { 0 }
    );
}

/// Writes each camera, on every sub-frame if it moves.
pub(super) fn cameras(layer: &mut Layer, export: &Export) {
    let (timing, rate) = (export.shot.timing, export.options.sub_frames);
    let (first, last) = export.shutter_frames().into_inner();
    for own in export.baker.cameras() {
        let exact = |frame: f64| own.camera.view(timing.seconds(frame));
        let view = |tick: u32| {
            let frame = f64::from(first) + f64::from(tick) / f64::from(rate);
            let end = frame.clamp(timing.first.into(), timing.last.into());
            let mut view = exact(end);
            if end != frame {
                // Past the shot's ends it goes on as it was going, as the agents do.
                let before = exact(2.0 * end - frame);
                let moved = view.position - before.position;
                view.position += moved;
                let turn = before.rotation.inverse() * view.rotation;
                view.rotation *= turn;
            }
            (frame, view)
        };
        let ticks = if own.camera.is_keyed() { last.abs_diff(first) * rate } else { 0 };
        let name = own.node(export.baker.cameras().len());
        camera(layer, &name, &Vec::from_iter((0..=ticks).map(view)));
    }
}

/// Writes a camera with these views, of which there is at least one.
fn camera(layer: &mut Layer, name: &str, views: &[(f64, View)]) {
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
