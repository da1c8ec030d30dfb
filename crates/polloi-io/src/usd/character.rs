//! Each character's skeleton and bodies, written once as classes that agents refer to.

use glam::Vec3;
use polloi_motion::{Body, Character, Skeleton};

use super::layer::{Layer, emit};
use crate::writing::identifiers;

const INDENT: &str = "\t\t\t";

/// The name of a character's class, with one of its bodies or with none.
pub(super) fn class(character: usize, body: Option<usize>) -> String {
    let level = body.map_or(String::new(), |level| format!("_level{level}"));
    format!("character{character}{level}")
}

pub(super) fn write_all(layer: &mut Layer, characters: &[Character], bodies: bool) {
    emit!(layer, "class \"characters\"\n{{");
    for (index, character) in characters.iter().enumerate() {
        let bare = class(index, None);
        skeleton(layer, &bare, &character.skeleton);
        let wardrobe = &character.wardrobe;
        for level in (0..wardrobe.errors.len()).filter(|_| bodies) {
            let body = &wardrobe.body(&wardrobe.usual(), level);
            skin(layer, &class(index, Some(level)), &bare, body);
        }
    }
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
		uniform token[] xformOpOrder = ["xformOp:translate", "xformOp:rotateY"]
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
    let matrix = |layer: &mut Layer, position: Vec3| {
        layer.text.push_str("((1,0,0,0),(0,1,0,0),(0,0,1,0),");
        layer.tuple(&(position.as_dvec3() / layer.metres).extend(1.0).to_array(), 5);
        layer.text.push(')');
    };
    let offsets = skeleton.joints.iter().map(|joint| joint.offset);
    layer.array("\t\t\tuniform matrix4d[] restTransforms", offsets, matrix, "");
    layer.array("\t\t\tuniform matrix4d[] bindTransforms", skeleton.rest_positions(), matrix, "");
    emit!(layer, "\t\t}}\n\t}}");
}

fn skin(layer: &mut Layer, class: &str, bare: &str, body: &Body) {
    emit!(
        layer,
        r#"	def SkelRoot "{class}" (references = </characters/{bare}>)
	{{
		def Mesh "body" (prepend apiSchemas = ["SkelBindingAPI"])
		{{
			rel skel:skeleton = </characters/{class}/skeleton>
			matrix4d primvars:skel:geomBindTransform = ((1,0,0,0),(0,1,0,0),(0,0,1,0),(0,0,0,1))"#
    );
    let points: Vec<Vec3> = body.vertices.iter().map(|vertex| vertex.position).collect();
    layer.triangles(INDENT, &points, &body.triangles);
    let smooth = " (interpolation = \"vertex\")";
    let direction = |layer: &mut Layer, normal: Vec3| layer.tuple(&normal.as_dvec3().to_array(), 4);
    layer.array("\t\t\tnormal3f[] normals", normals(&points, &body.triangles), direction, smooth);

    let number = |layer: &mut Layer, value: f64| layer.number(value, 6);
    let by_fours = " (\n\t\t\t\telementSize = 4\n\t\t\t\tinterpolation = \"vertex\"\n\t\t\t)";
    let joints = body.vertices.iter().flat_map(|vertex| vertex.joints.map(f64::from));
    layer.array("\t\t\tint[] primvars:skel:jointIndices", joints, number, by_fours);
    let weights = body.vertices.iter().flat_map(|vertex| vertex.weights.map(f64::from));
    layer.array("\t\t\tfloat[] primvars:skel:jointWeights", weights, number, by_fours);
    // Each agent gives only its own palette, which these index.
    let materials = body.materials.iter().map(|&material| f64::from(material));
    layer.array("\t\t\tint[] primvars:displayColor:indices", materials, number, "");
    emit!(layer, "\t\t}}\n\t}}");
}

/// Each vertex's normal, with its triangles weighted by their areas.
fn normals(points: &[Vec3], triangles: &[[u32; 3]]) -> Vec<Vec3> {
    let mut sums = vec![Vec3::ZERO; points.len()];
    for triangle in triangles {
        let [a, b, c] = triangle.map(|corner| points[corner as usize]);
        triangle.iter().for_each(|&corner| sums[corner as usize] += (b - a).cross(c - a));
    }
    sums.into_iter().map(|sum| sum.normalize_or(Vec3::Y)).collect()
}
