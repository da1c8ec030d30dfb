//! Each character's skeleton and bodies, written once as classes that agents refer to.

use glam::{DMat4, Quat, Vec3};
use polloi_crowd::Outfit;
use polloi_motion::{Placed, Skeleton};

use super::Plan;
use super::layer::{Layer, emit};
use polloi_io::writing::identifiers;

const INDENT: &str = "\t\t\t";

/// The name of a character's class that has no body.
pub(super) fn bare(character: usize) -> String {
    format!("character{character}")
}

pub(super) fn write_all(layer: &mut Layer, plan: &Plan) {
    emit!(layer, "class \"characters\"\n{{");
    for (index, character) in plan.shot.characters.iter().enumerate() {
        skeleton(layer, &bare(index), &character.skeleton);
    }
    plan.worn.outfits.keys().for_each(|outfit| skin(layer, plan, outfit));
    emit!(layer, "}}\n");
}

fn skeleton(layer: &mut Layer, class: &str, skeleton: &Skeleton) {
    let mut paths = identifiers(skeleton.joints.iter().map(|joint| joint.name.as_str()));
    for (index, joint) in skeleton.joints.iter().enumerate() {
        if let Some(parent) = joint.parent {
            paths[index] = format!("{}/{}", paths[parent], paths[index]);
        }
    }
    let joints = format!("uniform token[] joints = [\"{}\"]", paths.join("\", \""));
    emit!(
        layer,
        r#"	def SkelRoot "{class}"
	{{
		float3 xformOp:scale = (1,1,1)
		uniform token[] xformOpOrder = ["xformOp:translate", "xformOp:rotateY", "xformOp:scale"]
		def SkelAnimation "animation"
		{{
			{joints}
			half3[] scales = [{}]
		}}
		def Skeleton "skeleton" (prepend apiSchemas = ["SkelBindingAPI"])
		{{
			rel skel:animationSource = </characters/{class}/animation>
			{joints}"#,
        vec!["(1,1,1)"; paths.len()].join(",")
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
    let joints = skeleton.joints.iter();
    let rest = joints.clone().enumerate();
    let rest = rest.map(|(index, joint)| skeleton.oriented(index, joint.offset, Quat::IDENTITY));
    layer.array("\t\t\tuniform matrix4d[] restTransforms", rest, matrix, "");
    let bound = joints.zip(skeleton.rest_positions());
    let bound = bound.map(|(joint, position)| Placed { position, rotation: joint.axes });
    layer.array("\t\t\tuniform matrix4d[] bindTransforms", bound, matrix, "");
    emit!(layer, "\t\t}}\n\t}}");
}

fn skin(layer: &mut Layer, plan: &Plan, outfit: &Outfit) {
    let (class, bare) = (outfit.name(plan.shot), bare(outfit.character));
    let body = outfit.body(plan.shot);
    emit!(
        layer,
        r#"	def SkelRoot "{class}" (references = </characters/{bare}>)
	{{
		def Mesh "body" (prepend apiSchemas = ["SkelBindingAPI"])
		{{
			uniform token subsetFamily:materialBind:familyType = "partition"
			rel skel:skeleton = </characters/{class}/skeleton>
			matrix4d primvars:skel:geomBindTransform = ((1,0,0,0),(0,1,0,0),(0,0,1,0),(0,0,0,1))"#
    );
    let points: Vec<Vec3> = body.vertices.iter().map(|vertex| vertex.position).collect();
    layer.triangles(INDENT, &points, &body.triangles);
    let smooth = " (interpolation = \"vertex\")";
    let direction = |layer: &mut Layer, normal: Vec3| layer.tuple(&normal.as_dvec3().to_array(), 4);
    layer.array("\t\t\tnormal3f[] normals", body.normals(), direction, smooth);
    if !body.uvs.is_empty() {
        let uv = |layer: &mut Layer, uv: &glam::Vec2| layer.tuple(&uv.as_dvec2().to_array(), 6);
        layer.array("\t\t\ttexCoord2f[] primvars:st", &body.uvs, uv, smooth);
    }

    let number = |layer: &mut Layer, value: f64| layer.number(value, 6);
    let by_fours = " (\n\t\t\t\telementSize = 4\n\t\t\t\tinterpolation = \"vertex\"\n\t\t\t)";
    let joints = body.vertices.iter().flat_map(|vertex| vertex.joints.map(f64::from));
    layer.array("\t\t\tint[] primvars:skel:jointIndices", joints, number, by_fours);
    let weights = body.vertices.iter().flat_map(|vertex| vertex.weights.map(f64::from));
    layer.array("\t\t\tfloat[] primvars:skel:jointWeights", weights, number, by_fours);
    // Each agent gives only its own palette, which these index.
    let materials = body.materials.iter().map(|&material| f64::from(material));
    layer.array("\t\t\tint[] primvars:displayColor:indices", materials, number, "");
    for &material in &plan.worn.outfits[outfit] {
        emit!(
            layer,
            r#"			def GeomSubset "{}" (prepend apiSchemas = ["MaterialBindingAPI"])
			{{
				uniform token elementType = "face"
				uniform token familyName = "materialBind"
				rel material:binding = <{}>"#,
            plan.materials.name(outfit.character, material),
            plan.materials.plain(outfit.character, material)
        );
        let faces = body.materials.iter().zip(0..).filter(|face| usize::from(*face.0) == material);
        layer.array("\t\t\t\tint[] indices", faces.map(|face| f64::from(face.1)), number, "");
        emit!(layer, "\t\t\t}}");
    }
    emit!(layer, "\t\t}}\n\t}}");
}
