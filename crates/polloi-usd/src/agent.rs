//! One agent: what it adds to its character's class.

use glam::Quat;
use polloi_crowd::{Finish, Take};
use polloi_motion::keys::position;
use polloi_motion::{Pose, Skeleton};

use super::Plan;
use super::character::bare;
use super::layer::{Layer, emit};

/// Metres added to a box, for the rounding of numbers.
const MARGIN: f32 = 0.01;

pub(super) fn write(plan: &Plan, take: &Take) -> String {
    let (mut layer, number, poses) = (Layer::new(plan.shot), take.actor.number, take.poses());
    let outfit = take.outfit();
    let materials = plan.worn.outfits.get(&outfit);
    let class = materials.map_or_else(|| bare(take.character), |_| outfit.name(plan.shot));
    emit!(layer, "\tdef SkelRoot \"agent{number}\" (references = </characters/{class}>)\n\t{{");
    // One box for all frames, which holds the limbs however they turn.
    let corners = poses.iter().flat_map(|key| plan.reaches[take.character].corners(&key.1));
    layer.extent("\t\t", corners.clone(), MARGIN);
    let presence = take.presence();
    if presence.iter().any(|change| !change.1) {
        layer.samples("\t\ttoken visibility", &presence, |layer, &present| {
            layer.text.push_str(if present { "\"inherited\"" } else { "\"invisible\"" });
        });
    }
    layer.samples("\t\tdouble3 xformOp:translate", &poses, |layer, pose| {
        layer.point(pose.root.position)
    });
    layer.samples("\t\tdouble xformOp:rotateY", &poses, |layer, pose| {
        layer.number(pose.root.heading.to_degrees(), 3);
    });
    let size = poses[0].1.size;
    if size != 1.0 {
        emit!(layer, "\t\tfloat3 xformOp:scale = ({size},{size},{size})");
    }
    animation(&mut layer, Layer::new(plan.shot), &take.actor.character().skeleton, &poses);

    if let Some(materials) = materials {
        emit!(layer, "\t\tover \"body\"\n\t\t{{");
        layer.extent("\t\t\t", corners, MARGIN);
        let (declaration, by_face) =
            ("\t\t\tcolor3f[] primvars:displayColor", " (interpolation = \"uniform\")");
        layer.array(declaration, take.look.colors.iter().copied(), Layer::color, by_face);
        for &material in materials {
            let finish = Finish::of(plan.shot, take.character, &take.look, material);
            let Some(path) = plan.materials.textured(&finish) else { continue };
            let name = plan.materials.name(take.character, material);
            emit!(layer, "\t\t\tover \"{name}\"\n\t\t\t{{");
            emit!(layer, "\t\t\t\trel material:binding = <{path}>\n\t\t\t}}");
        }
        emit!(layer, "\t\t}}");
    }
    emit!(layer, "\t}}");
    layer.text
}

fn animation(layer: &mut Layer, mut spare: Layer, skeleton: &Skeleton, poses: &[(i32, Pose)]) {
    emit!(layer, "\t\tover \"animation\"\n\t\t{{");
    let joints = || skeleton.joints.iter().enumerate();
    // Few joints slide, and the others' text is the same on every frame.
    let fixed = joints().map(|(index, joint)| {
        spare.point(skeleton.oriented(index, joint.offset, Quat::IDENTITY).position);
        Some(std::mem::take(&mut spare.text)).filter(|_| index > 0 && !joint.slides)
    });
    let fixed: Vec<Option<String>> = fixed.collect();
    layer.samples("\t\t\tfloat3[] translations", poses, |layer, pose| {
        layer.list(joints(), |layer, (index, joint)| match &fixed[index] {
            Some(text) => layer.text.push_str(text),
            None => {
                let position = position(pose, index, joint.offset);
                layer.point(skeleton.oriented(index, position, Quat::IDENTITY).position);
            }
        });
    });
    layer.samples("\t\t\tquatf[] rotations", poses, |layer, pose| {
        layer.list(joints(), |layer, (index, joint)| {
            let own = skeleton.oriented(index, joint.offset, pose.rotations[index]);
            layer.rotation(own.rotation.as_dquat(), 6);
        });
    });
    emit!(layer, "\t\t}}");
}
