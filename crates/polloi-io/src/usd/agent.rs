//! One agent: what it adds to its character's class.

use polloi_crowd::Take;
use polloi_shot::Shot;

use super::character::class;
use super::layer::{Layer, emit};

/// Metres by which flesh may stand out past the farthest that a joint can reach.
const FLESH: f32 = 0.15;

pub(super) fn write(shot: &Shot, take: &Take, bodies: bool) -> String {
    let (mut layer, number, poses) = (Layer::new(shot), take.actor.number, take.poses());
    let class = class(take.character, bodies.then(|| take.body()));
    emit!(layer, "\tdef SkelRoot \"agent{number}\" (references = </characters/{class}>)\n\t{{");
    // One box for all frames, which holds the limbs however they turn.
    let (hips, reach) = (poses.iter().map(|key| key.1.hips), take.layout().reach() + FLESH);
    layer.extent("\t\t", hips.clone(), reach);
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

    emit!(layer, "\t\tover \"animation\"\n\t\t{{");
    // Only the hips slide, so the rest of each list is the same text.
    let mut offsets = Layer::new(shot);
    for joint in &take.actor.character().skeleton.joints[1..] {
        offsets.text.push(',');
        offsets.point(joint.offset);
    }
    layer.samples("\t\t\tfloat3[] translations", &poses, |layer, pose| {
        layer.text.push('[');
        layer.point(pose.hips);
        layer.text.extend([&offsets.text, "]"]);
    });
    layer.samples("\t\t\tquatf[] rotations", &poses, |layer, pose| {
        layer.list(&pose.rotations, |layer, rotation| layer.rotation(rotation.as_dquat(), 6));
    });
    emit!(layer, "\t\t}}");

    if bodies {
        emit!(layer, "\t\tover \"body\"\n\t\t{{");
        layer.extent("\t\t\t", hips, reach);
        let (declaration, by_face) =
            ("\t\t\tcolor3f[] primvars:displayColor", " (interpolation = \"uniform\")");
        layer.array(declaration, shot.look(number).colors, Layer::color, by_face);
        emit!(layer, "\t\t}}");
    }
    emit!(layer, "\t}}");
    layer.text
}
