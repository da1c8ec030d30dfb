//! Each character's skeleton and bodies, written once as classes that agents refer to.

use glam::{DMat4, Quat, Vec3};
use polloi_crowd::Outfit;
use polloi_motion::{Body, Placed};

use super::Export;
use super::layer::{Layer, emit};
use super::materials::Materials;
use polloi_io::writing::identifiers;
use polloi_shot::Shot;

const SMOOTH: &str = " (interpolation = \"vertex\")";

/// The name of a character's class that has no body.
pub(super) fn bare(character: usize) -> String {
    format!("character{character}")
}

/// Whether an agent's transform carries its hips, so that its joints need no keys of translation.
pub(super) fn carries_hips(export: &Export, character: usize) -> bool {
    let others = &export.shot.characters[character].skeleton.joints[1..];
    !export.is_exact() && others.iter().all(|joint| joint.parent.is_some() && !joint.slides)
}

pub(super) fn skeleton(layer: &mut Layer, export: &Export, index: usize) {
    let (class, skeleton) = (bare(index), &export.shot.characters[index].skeleton);
    let mut paths = identifiers(skeleton.joints.iter().map(|joint| joint.name.as_str()));
    for (index, joint) in skeleton.joints.iter().enumerate() {
        if let Some(parent) = joint.parent {
            paths[index] = format!("{}/{}", paths[parent], paths[index]);
        }
    }
    let joints = format!("uniform token[] joints = [\"{}\"]", paths.join("\", \""));
    let rest = skeleton.joints.iter().enumerate();
    let rest = rest.map(|(index, joint)| skeleton.oriented(index, joint.offset, Quat::IDENTITY));
    emit!(layer, "\tdef SkelRoot \"{class}\"\n\t{{");
    let mut order = r#""xformOp:translate", "xformOp:rotateY", "xformOp:scale""#.to_owned();
    if carries_hips(export, index) {
        order += r#", "xformOp:translate:hips""#;
        emit!(layer, "\t\tfloat3 xformOp:translate:hips = (0,0,0)");
    }
    emit!(
        layer,
        r#"		double3 xformOp:translate = (0,0,0)
		double xformOp:rotateY = 0
		float3 xformOp:scale = (1,1,1)
		uniform token[] xformOpOrder = [{order}]
		def SkelAnimation "animation"
		{{
			{joints}
			half3[] scales = [{}]"#,
        vec!["(1,1,1)"; paths.len()].join(",")
    );
    layer.array(
        "\t\t\tfloat3[] translations",
        rest.clone().map(|own| own.position),
        Layer::point,
        "",
    );
    emit!(
        layer,
        r#"		}}
		def Skeleton "skeleton" (prepend apiSchemas = ["SkelBindingAPI"])
		{{
			rel skel:animationSource = </characters/{class}/animation>
			{joints}"#
    );
    let matrix = |layer: &mut Layer, Placed { position, rotation }| {
        let (rotation, position) = (rotation.as_dquat().normalize(), position.as_dvec3());
        let matrix = DMat4::from_rotation_translation(rotation, position / layer.metres);
        // USD's matrices are for row vectors, so its rows are these columns.
        for (row, before) in matrix.to_cols_array_2d().iter().zip("(,,,".chars()) {
            layer.text.push(before);
            layer.tuple(row, 7);
        }
        layer.text.push(')');
    };
    layer.array("\t\t\tuniform matrix4d[] restTransforms", rest, matrix, "");
    let bound = skeleton.joints.iter().zip(skeleton.rest_positions());
    let bound = bound.map(|(joint, position)| Placed { position, rotation: joint.axes });
    layer.array("\t\t\tuniform matrix4d[] bindTransforms", bound, matrix, "");
    emit!(layer, "\t\t}}\n\t}}");
}

pub(super) fn skin(layer: &mut Layer, shot: &Shot, materials: &Materials, outfit: &Outfit) {
    let (class, bare) = (outfit.name(shot), bare(outfit.character));
    let body = outfit.body(shot);
    emit!(
        layer,
        r#"	def SkelRoot "{class}" (references = </characters/{bare}>)
	{{
		def Mesh "body" (prepend apiSchemas = ["SkelBindingAPI"])
		{{
			rel skel:skeleton = </characters/{class}/skeleton>
			matrix4d primvars:skel:geomBindTransform = ((1,0,0,0),(0,1,0,0),(0,0,1,0),(0,0,0,1))"#
    );
    surface(layer, &body);
    let direction = |layer: &mut Layer, normal: Vec3| layer.tuple(&normal.as_dvec3().to_array(), 4);
    layer.array("\t\t\tnormal3f[] normals", body.normals(), direction, SMOOTH);

    let number = |layer: &mut Layer, value: f64| layer.number(value, 6);
    let by_fours = " (\n\t\t\t\telementSize = 4\n\t\t\t\tinterpolation = \"vertex\"\n\t\t\t)";
    let joints = body.vertices.iter().flat_map(|vertex| vertex.joints.map(f64::from));
    layer.array("\t\t\tint[] primvars:skel:jointIndices", joints, number, by_fours);
    let weights = body.vertices.iter().flat_map(|vertex| vertex.weights.map(f64::from));
    layer.array("\t\t\tfloat[] primvars:skel:jointWeights", weights, number, by_fours);
    materials.mesh(layer, outfit, &body, &[]);
    emit!(layer, "\t\t}}\n\t}}");
}

/// A body's points at rest, its faces and its UVs.
pub(super) fn surface(layer: &mut Layer, body: &Body) {
    let points: Vec<Vec3> = body.vertices.iter().map(|vertex| vertex.position).collect();
    layer.triangles("\t\t\t", &points, &body.triangles);
    if !body.uvs.is_empty() {
        let uv = |layer: &mut Layer, uv: &glam::Vec2| layer.tuple(&uv.as_dvec2().to_array(), 6);
        layer.array("\t\t\ttexCoord2f[] primvars:st", &body.uvs, uv, SMOOTH);
    }
}
