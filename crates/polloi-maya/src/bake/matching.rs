//! The joints of a rig in the scene, matched by name to a character's.

use std::collections::BTreeSet;

use glam::{DMat4, DQuat, DVec3, EulerRot, Quat};
use polloi_io::writing::identifiers;
use polloi_job::{Error, Job, Place, Result};
use polloi_motion::Skeleton;
use polloi_motion::keys::{Link, RotateOrder};

use crate::CENTIMETRES;
use crate::attribute::{Attribute, Kind, XYZ};
use crate::node::{ancestors, bare, parent, world_matrix};
use crate::scene::Scene;

/// Centimetres by which a joint may be from the character's without a warning.
const ASTRAY: f64 = 0.1;

/// A rig's joints that a character has too, each after its parent.
pub(super) struct Matched {
    pub links: Vec<Link>,
    /// For each link.
    pub targets: Vec<Target>,
}

/// A joint to key.
pub(super) struct Target {
    pub node: String,
    /// Its link's translation at rest, in the character's centimetres.
    pub offset: DVec3,
    /// The link's translation when its own is zero.
    origin: DVec3,
    /// The character's centimetres in a unit of its own translation.
    pub unit: f64,
    /// Its translation and its rotation, where no curve drives them.
    pub held: [[Option<f64>; 3]; 2],
    /// Whether it hangs from the agent's root.
    pub is_top: bool,
}

impl Target {
    /// Its own translation along an axis, given its link's in centimetres.
    pub fn translation(&self, axis: usize, length: f64) -> f64 {
        (length - self.origin[axis]) / self.unit
    }
}

impl Matched {
    pub fn new(
        scene: &dyn Scene,
        joints: &BTreeSet<String>,
        skeleton: &Skeleton,
        job: &mut Job,
    ) -> Result<Self> {
        let pairs = pair(joints, skeleton, job)?;
        let above = |node: &str| {
            ancestors(node).skip(1).find_map(|at| pairs.iter().position(|own| own.0 == at))
        };
        let world = pairs.iter().map(|pair| world_matrix(scene, pair.0, None));
        let (world, rest) = (world.collect::<Result<Vec<DMat4>>>()?, skeleton.rest_positions());
        let is_bone = |&(node, joint): &(&str, usize)| {
            let (own, above) = (&skeleton.joints[joint], above(node).map(|at| pairs[at].1));
            joint > 0 && !own.slides && above.is_some() && above == own.parent
        };
        // A character file may have resized the rig.
        let (mut wanted, mut found) = (0.0, 0.0);
        for (index, pair) in pairs.iter().enumerate().filter(|own| is_bone(own.1)) {
            wanted += f64::from(skeleton.joints[pair.1].offset.length()) * CENTIMETRES;
            found += above(pair.0).map_or(0.0, |at| world[at].w_axis.distance(world[index].w_axis));
        }
        let size = Some(wanted / found).filter(|size| size.is_normal()).unwrap_or(1.0);

        let mut matched = Self { links: Vec::new(), targets: Vec::new() };
        let (mut driven, mut astray) = (Vec::new(), Vec::new());
        for &(node, joint) in &pairs {
            let (link, holder) = (above(node), parent(node));
            let holder = (!holder.is_empty()).then(|| world_matrix(scene, holder, None));
            let holder = holder.transpose()?.unwrap_or(DMat4::IDENTITY);
            let space = holder * scene.matrix(node, "offsetParentMatrix")?;
            let (scale, turn, place) = rigid(node, space)?;
            let (mut along, mut origin, mut offset) = (Quat::IDENTITY, DVec3::ZERO, rest[joint]);
            if let Some(link) = link {
                let (_, above, start) = rigid(node, world[link])?;
                along = skeleton.joints[pairs[link].1].axes * (above.inverse() * turn).as_quat();
                origin = turn.inverse() * (place - start) * size;
                offset -= rest[pairs[link].1];
            }
            let fixed = |long, short| -> Result<Quat> {
                let angles = Attribute::new(long, short, Kind::Angle).parts(XYZ);
                let angles = scene.numbers(node, &angles, &[])?;
                Ok(DQuat::from_euler(EulerRot::ZYX, angles[2], angles[1], angles[0]).as_quat())
            };
            let order =
                scene.numbers(node, &Attribute::new("rotateOrder", "ro", Kind::Whole), &[])?;
            matched.links.push(Link {
                joint,
                parent: link,
                along,
                from: along * fixed("jointOrient", "jo")?,
                to: skeleton.joints[joint].axes * fixed("rotateAxis", "ra")?.inverse(),
                order: RotateOrder::ALL.get(order[0] as usize).copied(),
            });
            let unit = scale * size;
            let target = Target {
                node: node.into(),
                offset: (along.inverse() * offset).as_dvec3() * CENTIMETRES,
                origin,
                unit,
                held: held(scene, node, &mut driven)?,
                is_top: link.is_none(),
            };
            let miss = |axis: usize| {
                let wanted = target.translation(axis, target.offset[axis]);
                target.held[0][axis].map_or(0.0, |held| (held - wanted).abs() * unit)
            };
            if is_bone(&(node, joint)) && (0..3).any(|axis| miss(axis) > ASTRAY) {
                astray.push(bare(node));
            }
            matched.targets.push(target);
        }
        if !driven.is_empty() {
            let error = Error::new(format!("the rig constrains or drives {}", listed(&driven)));
            return Err(error.help("bake onto a copy of the rig that has only its joints and skin"));
        }
        if !astray.is_empty() {
            let message = format!("the character has {} elsewhere than the rig", listed(&astray));
            job.warn(&Error::new(message).help("make the character from this rig again"));
        }
        Ok(matched)
    }
}

/// Each of the rig's joints that has the name of one of the skeleton's, in order of path.
fn pair<'a>(
    joints: &'a BTreeSet<String>,
    skeleton: &Skeleton,
    job: &mut Job,
) -> Result<Vec<(&'a str, usize)>> {
    let (mut pairs, mut missing): (Vec<(&str, usize)>, _) = (Vec::new(), Vec::new());
    for (index, joint) in skeleton.joints.iter().enumerate() {
        let names = [bare(&joint.name), &joint.name].map(|name| identifiers([name]).remove(0));
        let is_free = |node: &&String| pairs.iter().all(|pair| pair.0 != *node);
        let is_named = |node: &&String| names.iter().any(|name| name == bare(node));
        match joints.iter().filter(is_named).find(is_free) {
            Some(node) => pairs.push((node, index)),
            None => missing.push(joint.name.as_str()),
        }
    }
    if !missing.is_empty() {
        let error = Error::new(format!("the rig has no joint named {}", listed(&missing)));
        if pairs.first().is_none_or(|pair| pair.1 != 0) {
            return Err(error.help("give the rig that these agents' character was made from"));
        }
        job.warn(&error.help("the others were keyed; add these to the rig if it needs them"));
    }
    pairs.sort_unstable();
    Ok(pairs)
}

/// A joint's translation and rotation, but for parts that have curves. If anything else drives
/// one, the joint is added to `driven`.
fn held<'a>(
    scene: &dyn Scene,
    node: &'a str,
    driven: &mut Vec<&'a str>,
) -> Result<[[Option<f64>; 3]; 2]> {
    let mut held = [[None; 3]; 2];
    let vectors = [("translate", "t", Kind::Length), ("rotate", "r", Kind::Angle)];
    for (held, (long, short, kind)) in held.iter_mut().zip(vectors) {
        let whole = Attribute::new(long, short, kind).parts(XYZ);
        let (values, mut sources) =
            (scene.numbers(node, &whole, &[])?, scene.sources(node, &whole)?);
        for (axis, (long, short)) in whole.parts.iter().enumerate() {
            let own = scene.sources(node, &Attribute::new(long, short, kind))?;
            held[axis] = own.is_empty().then_some(values[axis]);
            sources.extend(own);
        }
        for source in sources {
            if !scene.kind(&source.node)?.starts_with("animCurveT") {
                driven.push(bare(node));
            }
        }
    }
    driven.dedup();
    Ok(held)
}

/// The one scale, the rotation and the position of a space that a joint is in.
fn rigid(node: &str, matrix: DMat4) -> Result<(f64, DQuat, DVec3)> {
    let (scale, rotation, position) = matrix.to_scale_rotation_translation();
    let is_even = scale.min_element() > 0.0 && scale.max_element() < 1.001 * scale.min_element();
    if !is_even {
        let error = Place::named(node).error("what is above this is mirrored or unevenly scaled");
        return Err(error.help("give the rig's groups and joints the same scale on every axis"));
    }
    Ok((scale.x, rotation.normalize(), position))
}

fn listed(names: &[&str]) -> String {
    format!("`{}`", names.join("`, `"))
}
