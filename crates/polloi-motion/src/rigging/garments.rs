//! Meshes from a further file that has the same skeleton, in whatever units and axes.

use glam::{Affine3, Mat3, Vec3};

use super::bind;
use crate::Character;
use crate::capture::Fault;
use crate::model::Model;

/// How far a joint may be from the character's own, in parts of its height.
const FIT: f32 = 0.03;

/// Adds a model's meshes to a character's wardrobe, and gives any warnings. Joints match by name.
pub fn add_garments(character: &mut Character, model: &Model) -> Result<Vec<String>, Fault> {
    let (skeleton, mut places) = (&character.skeleton, bind::pose(model));
    let joint_of =
        |name: &str| skeleton.joints.iter().position(|own| bare(&own.name) == bare(name));
    let joints: Vec<Option<usize>> = model.nodes.iter().map(|node| joint_of(&node.name)).collect();
    // Only the joints that a skin uses say where they were when it was bound.
    let mut nodes: Vec<usize> =
        model.meshes.iter().flat_map(|mesh| &mesh.binds).map(|own| own.0).collect();
    nodes.sort_unstable();
    nodes.dedup();
    nodes.retain(|&node| joints[node].is_some());
    if nodes.len() < 3 {
        nodes = (0..joints.len()).filter(|&node| joints[node].is_some()).collect();
    }
    let rest = skeleton.rest_positions();
    let pair = |&node: &usize| Some([places[node].translation, rest[joints[node]?]]);
    let pairs: Vec<[Vec3; 2]> = nodes.iter().filter_map(pair).collect();
    let help = "export the meshes with the rig's skeleton, in the pose in which the rig was bound";
    let Some((space, miss)) = fit(&pairs, model.up.unwrap_or(Vec3::Y)) else {
        return Err(Fault::new("too few joints have the names of the rig's", help));
    };
    if miss > FIT * character.height() {
        return Err(Fault::new(format!("a joint is {miss:.2} m from where the rig has it"), help));
    }
    if model.meshes.is_empty() {
        return Err(Fault::new("there are no meshes", help));
    }
    places.iter_mut().for_each(|place| *place = space * *place);
    Ok(character.wardrobe.add(model, skeleton, &joints, &places))
}

/// Without its namespace.
fn bare(name: &str) -> &str {
    name.rsplit([':', '|']).next().unwrap_or(name)
}

/// The scale, quarter turns and move that best take each first point to its second, and the most
/// that they miss by.
fn fit(pairs: &[[Vec3; 2]], up: Vec3) -> Option<(Affine3, f32)> {
    let side = |side: usize| pairs.iter().map(move |pair| pair[side]);
    let middles = [0, 1].map(|at| side(at).sum::<Vec3>() / pairs.len() as f32);
    let [from, to] = [0, 1].map(|at| side(at).map(|own| own.distance(middles[at])).sum::<f32>());
    let scale = Some(to / from).filter(|scale| scale.is_normal())?;
    let ways = [Vec3::X, Vec3::Y, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Y, Vec3::NEG_Z];
    let turns = ways.into_iter().flat_map(|x| {
        ways.into_iter()
            .filter(move |y| x.dot(*y) == 0.0)
            .map(move |y| Mat3::from_cols(x, y, x.cross(y)))
    });
    let trial = |turn: Mat3| {
        let space =
            Affine3::from_mat3_translation(turn * scale, middles[1] - turn * middles[0] * scale);
        let misses = pairs.iter().map(|pair| space.transform_point3(pair[0]).distance(pair[1]));
        // Joints in one line fit several turns, and then the upright one wins.
        let bias = if (turn * up).y > 0.5 { 0.0 } else { 1e-3 };
        (space, misses.fold(0.0, f32::max) + bias)
    };
    turns.map(trial).min_by(|a, b| a.1.total_cmp(&b.1))
}
