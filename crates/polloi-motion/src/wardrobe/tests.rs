use glam::{Affine3, Vec3, vec3};

use super::packing::Packed;
use super::simplify::distance;
use super::*;
use crate::model::{Mesh, Model, Node, Transform};
use crate::{Joint, Skeleton, mannequin};

/// One mesh on the second of three joints that stand a metre apart.
fn fitted(mesh: Mesh, scale: Vec3) -> (Wardrobe, Vec<String>) {
    let node = |index: usize| Node {
        name: index.to_string(),
        parent: index.checked_sub(1),
        rest: Transform { translation: Vec3::Y, ..Transform::IDENTITY },
        is_joint: true,
    };
    let mut nodes: Vec<Node> = (0..3).map(node).collect();
    let joints = nodes.iter().map(|node| Joint::new(&node.name, node.parent, Vec3::Y)).collect();
    nodes.push(Node {
        parent: Some(1),
        rest: Transform { scale, ..Transform::IDENTITY },
        ..node(3)
    });
    let model = Model { nodes, meshes: vec![Mesh { node: 3, ..mesh }], ..Model::default() };
    Wardrobe::of(&model, &Skeleton { joints }, &[Some(0), Some(1), Some(2), None], &model.at_rest())
}

fn triangle(points: [Vec3; 3]) -> Mesh {
    Mesh {
        name: "flag".into(),
        points: points.into(),
        triangles: vec![[0, 1, 2]],
        ..Mesh::default()
    }
}

#[test]
fn a_mirrored_prop_is_rigid_on_its_joint_and_faces_outwards() {
    let (wardrobe, warnings) =
        fitted(triangle([Vec3::ZERO, Vec3::X, Vec3::Y]), vec3(-1.0, 1.0, 1.0));
    let (piece, body) = (&wardrobe.pieces[0], &wardrobe.pieces[0].levels[0]);
    assert_eq!((piece.joint, body.vertices[1].position), (Some(1), vec3(-1.0, 2.0, 0.0)));
    assert_eq!(body.normals(), [Vec3::Z; 3]);
    assert!(warnings.is_empty() && wardrobe.is_sound(3));
}

#[test]
fn unweighted_vertices_follow_the_nearest_joint_with_a_warning() {
    let (held, loose) = ([(0, 1.0), (0, 0.0), (0, 0.0), (0, 0.0)], [(0, 0.0); 4]);
    let mesh = Mesh {
        binds: vec![(0, Affine3::IDENTITY)],
        influences: vec![held, loose, loose],
        ..triangle([Vec3::ZERO, vec3(0.1, 1.5, 0.0), vec3(0.0, 2.4, 0.0)])
    };
    let (wardrobe, warnings) = fitted(mesh, Vec3::ONE);
    assert_eq!(Vec::from_iter(wardrobe.vertices().map(|vertex| vertex.joints[0])), [0, 1, 2]);
    assert!(warnings[0].starts_with("2 of the 3 vertices of `flag`"), "{warnings:?}");
}

#[test]
fn plainer_levels_are_smaller_and_within_their_errors() {
    let character = mannequin::character();
    let finest = character.wardrobe.body(&character.wardrobe.usual(), 0);
    let errors = [0.0, 0.02, 0.06];
    let levels = simplify::levels(finest.clone(), &character.skeleton, &errors);
    for ((body, error), part) in levels.iter().zip(errors).skip(1).zip([3, 8]) {
        assert!(body.triangles.len() * part < finest.triangles.len(), "{}", body.triangles.len());
        for vertex in finest.vertices.iter().step_by(7) {
            let mut corners =
                body.triangles.iter().map(|own| own.map(|at| body.vertices[at as usize].position));
            assert!(corners.any(|corners| distance(vertex.position, corners) <= error));
        }
    }
}

#[test]
fn the_mannequin_wears_one_top_and_one_bottom_of_its_build() {
    let wardrobe = mannequin::character().wardrobe;
    let names = wardrobe.worn(&[2, 2, 1, 3]).into_iter().map(|at| &wardrobe.pieces[at].name);
    assert_eq!(Vec::from_iter(names), ["head", "shoes", "cap", "heavy_coat", "heavy_shorts"]);
    assert!(wardrobe.is_sound(23) && wardrobe.size == [1.0; 2]);
    for body in wardrobe.pieces.iter().flat_map(|piece| &piece.levels) {
        assert!(Body::try_from(Packed::from(body.clone())).as_ref() == Ok(body));
    }
}

#[test]
fn a_hat_from_a_file_in_other_units_and_axes_lands_on_the_head() {
    let mut character = mannequin::character();
    let node = |joint: &Joint| Node {
        name: format!("hats:{}", joint.name),
        parent: joint.parent,
        rest: Transform {
            translation: 100.0 * vec3(joint.offset.x, -joint.offset.z, joint.offset.y),
            ..Transform::IDENTITY
        },
        is_joint: true,
    };
    let (head, mut model) = (character.rig.head, Model::default());
    model.nodes = character.skeleton.joints.iter().map(node).collect();
    model.meshes.push(Mesh { node: head, ..triangle([20.0 * Vec3::Z, Vec3::X, Vec3::Y]) });
    crate::rigging::add_garments(&mut character, &model).unwrap();
    let hat = character.wardrobe.pieces.last().unwrap();
    let crown = character.skeleton.rest_positions()[head] + 0.2 * Vec3::Y;
    assert!(hat.joint == Some(head) && hat.levels[0].vertices[0].position.distance(crown) < 1e-4);

    model.nodes[head].rest.translation.z += 30.0;
    let fault = crate::rigging::add_garments(&mut character, &model).unwrap_err();
    assert!(fault.message.contains("from where the rig has it"), "{}", fault.message);
}
