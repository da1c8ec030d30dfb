//! A character file's props and chains.

use std::path::Path;

use glam::{Affine3, DVec3, EulerRot, Quat, Vec3};
use polloi_job::{Job, Place, Result, one_of};
use polloi_motion::capture::Fault;
use polloi_motion::{Chain, Character, Skeleton};
use polloi_shot::settings::{ChainSettings, CharacterSettings, PropSettings};

use crate::{model, paths};

/// The rig's name for each HumanIK joint that it has.
type JointMap = [(String, String)];

pub(super) fn attach(
    path: &Path,
    own: &CharacterSettings,
    (character, map): (&mut Character, &JointMap),
    job: &mut Job,
) -> Result<()> {
    own.prop.iter().try_for_each(|own| prop(path, own, (character, map), job))?;
    for own in &own.chain {
        character.attachments.chains.push(chain(own, &character.skeleton)?);
    }
    Ok(())
}

fn find<'a>(
    name: &str,
    what: &str,
    known: impl Iterator<Item = &'a String>,
    place: &Place,
) -> Result<usize> {
    let known: Vec<&str> = known.map(String::as_str).collect();
    let bare = || known.iter().position(|own| own.rsplit(':').next() == Some(name));
    known.iter().position(|&own| own == name).or_else(bare).ok_or_else(|| {
        place.error(format!("the character has no {what} `{name}`")).help(one_of(name, &known))
    })
}

fn joint(name: &str, skeleton: &Skeleton, place: &Place) -> Result<usize> {
    find(name, "joint", skeleton.joints.iter().map(|joint| &joint.name), place)
}

fn prop(
    path: &Path,
    own: &PropSettings,
    (character, map): (&mut Character, &JointMap),
    job: &mut Job,
) -> Result<()> {
    let blame = |fault: Fault| own.source.of("name").error(fault.message).help(fault.help);
    let Some(file) = &own.file else {
        if let Some(key) = ["joint", "at", "rotate", "scale"].iter().find(|key| own.source.has(key))
        {
            let error = own.source.of(key).error(format!("a prop with `{key}` needs a `file`"));
            return Err(error.help("add one, or leave a piece of the rig where it is"));
        }
        let names = character.wardrobe.pieces.iter().map(|piece| &piece.name);
        let piece = find(&own.name, "piece", names, own.source.of("name"))?;
        return if own.drops { character.loosen(piece).map_err(blame) } else { Ok(()) };
    };
    let place = own.source.of("file");
    let holder = own.joint.as_ref().ok_or_else(|| {
        place
            .error("a prop with a `file` needs a `joint`")
            .help("add, say, `joint = \"RightHand\"`")
    })?;
    let find = |name| joint(name, &character.skeleton, own.source.of("joint"));
    let mapped = map.iter().find(|pair| pair.0 == *holder);
    let holder = find(holder).or_else(|error| mapped.map_or(Err(error), |pair| find(&pair.1)))?;
    let model = model::read(&paths::find(path, file), job).map_err(|error| error.at(place))?;
    let [x, y, z] = own.rotate.unwrap_or_default().map(|degrees| degrees.to_radians() as f32);
    let upright = Quat::from_rotation_arc(model.up.unwrap_or(Vec3::Y), Vec3::Y);
    let placed = Affine3::from_scale_rotation_translation(
        Vec3::splat((own.scale * model.metres.unwrap_or(1.0)) as f32),
        Quat::from_euler(EulerRot::ZYX, z, y, x) * upright,
        DVec3::from(own.at.unwrap_or_default()).as_vec3(),
    );
    let warnings = character.add_prop(&own.name, &model, (holder, placed), own.drops);
    warnings.map_err(blame)?.into_iter().for_each(|warning| job.warn(&place.error(warning)));
    Ok(())
}

fn chain(own: &ChainSettings, skeleton: &Skeleton) -> Result<Chain> {
    let place = own.source.of("joints");
    let mut joints: Vec<usize> =
        own.joints.iter().map(|name| joint(name, skeleton, place)).collect::<Result<_>>()?;
    if let [first] = joints[..] {
        let child = |&at: &usize| skeleton.joints.iter().position(|own| own.parent == Some(at));
        joints = std::iter::successors(Some(first), child).collect();
    }
    if joints.is_empty() {
        return Err(place.error("this chain has no `joints`").help("name its first joint"));
    }
    if let Some(pair) = joints.windows(2).find(|at| skeleton.joints[at[1]].parent != Some(at[0])) {
        let [above, below] = [0, 1].map(|at| &skeleton.joints[pair[at]].name);
        let error = place.error(format!("`{below}` is not a child of `{above}`"));
        return Err(error.help("list every joint from the base to the tip, or only the first"));
    }
    let [stiffness, weight, flutter] =
        [own.stiffness, own.weight, own.flutter].map(|own| own as f32);
    Ok(Chain { joints, stiffness, weight, flutter })
}
