//! An agent with a skeleton of its own: what it adds to its character's class.

mod keys;

use std::ops::RangeInclusive;

use glam::Vec3;
use polloi_crowd::Take;
use polloi_motion::{Pose, Skeleton};

use crate::Export;
use crate::character::{bare, carries_hips};
use crate::layer::{Layer, emit};
use crate::materials::Materials;
use keys::{Ticking, WINDOW};

/// Metres added to a box, for the rounding of numbers.
const MARGIN: f32 = 0.01;
/// That, and this part of the bound.
const MARGIN_OF_BOUND: f32 = 0.1;

const ROOT: &str = "double3 xformOp:translate";
const HEADING: &str = "double xformOp:rotateY";
const HIPS: &str = "float3 xformOp:translate:hips";
const TRANSLATIONS: &str = "float3[] translations";
const ROTATIONS: &str = "quatf[] rotations";

/// The frames that must be read to write these.
pub fn needed(frames: &RangeInclusive<i32>) -> RangeInclusive<i32> {
    frames.start() - 2 * WINDOW..=frames.end() + 2 * WINDOW
}

/// Its prim, and how far it ever reaches from its root. The take must have the whole shot.
pub fn prim(
    export: &Export,
    materials: &Materials,
    take: &Take,
    is_animated: bool,
) -> (String, f32) {
    let (mut layer, number, outfit) = (Layer::new(export.shot), take.actor.number, take.outfit());
    let has_body = materials.worn.outfits.contains_key(&outfit);
    let class = if has_body { outfit.name(export.shot) } else { bare(take.character) };
    emit!(layer, "\tdef SkelRoot \"agent{number}\" (references = </characters/{class}>)\n\t{{");
    let (corners, size) = (extent(export, take), take.look.size);
    layer.extent("\t\t", corners.into_iter(), 0.0);
    layer.visibility(&take.presence());
    if size != 1.0 {
        emit!(layer, "\t\tfloat3 xformOp:scale = ({size},{size},{size})");
    }
    if is_animated {
        animate(&mut layer, export, take, export.shutter_frames());
    }
    if has_body {
        emit!(layer, "\t\tover \"body\"\n\t\t{{");
        layer.extent("\t\t\t", corners.into_iter(), 0.0);
        materials.agent(&mut layer, number, &outfit);
        emit!(layer, "\t\t}}");
    }
    emit!(layer, "\t}}");
    (layer.text, corners[0].abs().max(corners[1].abs()).length() * size)
}

/// What it has in a value clip.
pub fn clip(export: &Export, take: &Take, frames: RangeInclusive<i32>) -> String {
    let mut layer = Layer::new(export.shot);
    emit!(layer, "\tover \"agent{}\"\n\t{{", take.actor.number);
    animate(&mut layer, export, take, frames);
    emit!(layer, "\t}}");
    layer.text
}

/// What it has in the clips' manifest.
pub fn declare(layer: &mut Layer, export: &Export, number: usize) {
    emit!(layer, "\tover \"agent{number}\"\n\t{{\n\t\t{ROOT}\n\t\t{HEADING}");
    if carries_hips(export, export.shot.character_of(number)) {
        emit!(layer, "\t\t{HIPS}\n\t\tover \"animation\"\n\t\t{{");
    } else {
        emit!(layer, "\t\tover \"animation\"\n\t\t{{\n\t\t\t{TRANSLATIONS}");
    }
    emit!(layer, "\t\t\t{ROTATIONS}\n\t\t}}\n\t}}");
}

/// One box for all frames, which holds the limbs however they turn.
fn extent(export: &Export, take: &Take) -> [Vec3; 2] {
    let (reach, skeleton) = (&export.reaches[take.character], &take.actor.character().skeleton);
    let (hips, lever) = (skeleton.joints[0].offset, reach.levers[0]);
    let grow = |[least, most]: [Vec3; 2], corner: Vec3| [least.min(corner), most.max(corner)];
    let [least, most] = if carries_hips(export, take.character) {
        [hips - lever, hips + lever]
    } else {
        let add = |all, pose: Pose| reach.corners(&pose).fold(all, grow);
        Ticking::new(export, take).every(keys_reach(export)).fold([Vec3::MAX, Vec3::MIN], add)
    };
    let margin = MARGIN + (MARGIN_OF_BOUND * take.least_allowance() / take.look.size).min(lever);
    [least - margin, most + margin]
}

/// The frames on which an export may have keys.
fn keys_reach(export: &Export) -> RangeInclusive<i32> {
    let (timing, [first, last]) = (export.shot.timing, export.frames);
    let beyond = if export.is_exact() { 1 } else { 1 + WINDOW };
    (first - beyond).max(timing.first - 1)..=(last + beyond).min(timing.last + 1)
}

fn animate(layer: &mut Layer, export: &Export, take: &Take, frames: RangeInclusive<i32>) {
    let keys = Ticking::new(export, take).keys(frames);
    let skeleton: &Skeleton = &take.actor.character().skeleton;
    layer.timeline("\t\t", ROOT, &keys, |layer, key| {
        layer.terse_point(key.pose.root.position, key.lengths);
    });
    layer.timeline("\t\t", HEADING, &keys, |layer, key| {
        layer.number(key.pose.root.heading.to_degrees(), key.degrees);
    });
    if carries_hips(export, take.character) {
        layer.timeline("\t\t", HIPS, &keys, |layer, key| {
            layer.terse_point(key.pose.hips - skeleton.joints[0].offset, layer.decimals);
        });
    }
    emit!(layer, "\t\tover \"animation\"\n\t\t{{");
    if !carries_hips(export, take.character) {
        layer.timeline("\t\t\t", TRANSLATIONS, &keys, |layer, key| {
            key.write_translations(layer, skeleton);
        });
    }
    layer.timeline("\t\t\t", ROTATIONS, &keys, |layer, key| key.write_rotations(layer));
    emit!(layer, "\t\t}}");
}
