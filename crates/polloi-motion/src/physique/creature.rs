//! The parts of an animal or a thing: one for each long bone that moves skin, free to turn a little
//! further than its clips turn it.

use glam::{Quat, Vec3, Vec4};

use super::fitting::Anatomy;
use super::solid::principal_axes;
use super::{Limits, Part, Solid};

const MOST_PARTS: usize = 20;
/// A bone that is shorter than this part of the whole body is one with its parent.
const SHORTEST: f32 = 0.09;
/// Kilograms in a cubic metre of solid. It is less than flesh has, since the solids overlap.
const DENSITY: f32 = 650.0;
/// The least share of the mass in a part. A solver cannot hold a feather to an ox.
const LIGHTEST: f32 = 0.008;
/// Radians of twist and of swing that every joint has each way, and that it has beyond its clips.
const RANGE: [f32; 3] = [0.2, 0.45, 0.45];
const MARGIN: f32 = 0.15;

fn size<'a>(points: impl Iterator<Item = &'a Vec3>) -> Vec3 {
    let [low, high] =
        points.fold([Vec3::MAX, Vec3::MIN], |[low, high], &at| [low.min(at), high.max(at)]);
    (high - low).max(Vec3::ZERO)
}

/// Hangs every joint from the one that carries most of the body, and gives that one. A limb that
/// the rig hangs from a control, as an IK foot is, goes with the nearest skin.
fn gather(anatomy: &mut Anatomy, skinned: &[usize]) -> usize {
    let is_top = |&&joint: &&usize| anatomy.lineage(joint).skip(1).all(|at| !skinned.contains(&at));
    let mut tops = Vec::from_iter(skinned.iter().filter(is_top).copied());
    let bulk = |top: &usize| size(anatomy.flesh(0, &[*top]).iter().flatten()).element_product();
    let root = tops.iter().copied().max_by(|a, b| bulk(a).total_cmp(&bulk(b))).unwrap_or(0);
    tops.retain(|&top| top != root);
    anatomy.leaders[root] = None;
    for top in tops {
        let gap = |&&joint: &&usize| {
            let points = anatomy.skin[joint].iter().flatten();
            points.map(|point| point.distance(anatomy.rest[top])).fold(f32::MAX, f32::min)
        };
        let joined = skinned.iter().filter(|&&joint| anatomy.owner(joint, &[root]).is_some());
        let gaps = joined.map(|joint| (gap(&joint), *joint));
        anatomy.leaders[top] = gaps.min_by(|a, b| a.0.total_cmp(&b.0)).map(|own| own.1);
    }
    for (joint, leader) in anatomy.leaders.iter_mut().enumerate() {
        *leader = leader.or((joint != root).then_some(root));
    }
    root
}

/// Leaves out the joints of short bones. The first stays, and the rest are in order of depth.
fn prune(anatomy: &Anatomy, joints: &mut Vec<usize>, body: f32) {
    let reaches = |joints: &[usize]| {
        let mut reaches = vec![[0.0_f32; 2]; joints.len()];
        let mut indices = vec![None; anatomy.rest.len()];
        joints.iter().enumerate().for_each(|(index, &joint)| indices[joint] = Some(index));
        let owner = |joint: usize| anatomy.lineage(joint).find_map(|at| indices[at]);
        for (joint, skin) in anatomy.skin.iter().enumerate() {
            let Some(owner) = owner(joint) else { continue };
            let gaps = skin.iter().flatten().map(|at| at.distance(anatomy.rest[joints[owner]]));
            reaches[owner][1] = gaps.fold(reaches[owner][1], f32::max);
        }
        for &joint in joints {
            if let Some(above) = anatomy.leaders[joint].and_then(owner) {
                let gap = anatomy.rest[joint].distance(anatomy.rest[joints[above]]);
                reaches[above][0] = reaches[above][0].max(gap);
            }
        }
        Vec::from_iter(reaches.into_iter().map(|[bone, skin]| if bone > 0.0 { bone } else { skin }))
    };
    // The bar rises by steps, and not a bone at a time, so that left and right fare alike.
    let mut shortest = SHORTEST * body;
    loop {
        let lengths = reaches(joints).into_iter().enumerate().skip(1);
        match lengths.min_by(|a, b| a.1.total_cmp(&b.1)) {
            Some((index, length)) if length < shortest || !length.is_finite() => {
                _ = joints.remove(index)
            }
            Some(_) if joints.len() > MOST_PARTS => shortest *= 1.1,
            _ => return,
        }
    }
}

/// `along` is the way that the bone runs.
fn limits(anatomy: &Anatomy, joints: [usize; 2], along: Vec3) -> Limits {
    let turns = anatomy.turns(joints);
    let sum = turns.clone().map(|[parent, own]| parent.inverse() * own);
    let sum: Vec4 = sum.map(|turn| Vec4::from(turn) * turn.w.signum()).sum();
    // Most of an animal's joints bend about its left.
    let hinge = Vec3::X.reject_from_normalized(along).normalize_or(along.any_orthonormal_vector());
    let axes = Quat::from_mat3(&glam::Mat3::from_cols(along, hinge.cross(along), hinge));
    let frames = [Quat::from_vec4(sum.normalize_or(Vec4::W)) * axes, axes].map(Quat::normalize);
    let mut limits = Limits { frames, ranges: RANGE.map(|each| [-each, each]) };
    turns.for_each(|[parent, own]| limits.widen(limits.angles(parent, own), MARGIN));
    limits
}

/// Any `rider` is the joint that carries one, whose skin is left alone.
pub(super) fn parts(anatomy: &mut Anatomy, rider: Option<usize>, omitted: &[String]) -> Vec<Part> {
    let is_own = |&joint: &usize| anatomy.owner(joint, rider.as_slice()).is_none();
    let has_skin = |&joint: &usize| anatomy.skin[joint].iter().any(|points| !points.is_empty());
    let skinned = Vec::from_iter((0..anatomy.rest.len()).filter(is_own).filter(has_skin));
    let root = gather(anatomy, &skinned);
    let anatomy = &*anatomy;
    let body = size(skinned.iter().flat_map(|&joint| anatomy.skin[joint].iter().flatten()));
    let body = body.max_element().max(0.01);

    let mut joints = vec![root];
    joints.extend(skinned.iter().filter(|&&joint| joint != root));
    joints.sort_by_cached_key(|&joint| anatomy.lineage(joint).count());
    prune(anatomy, &mut joints, body);
    let name = |joint: usize| &anatomy.character.skeleton.joints[joint].name;
    joints.retain(|&joint| joint == root || !omitted.contains(name(joint)));

    let owners = Vec::from_iter(joints.iter().copied().chain(rider));
    let part = |(index, &joint): (usize, &usize)| {
        let mut points = anatomy.flesh(index, &owners).concat();
        if points.is_empty() {
            points.push(Vec3::ZERO);
        }
        let (axes, least) = (principal_axes(&points), 0.012 * body);
        let solids = [
            Solid::capsule(&points, axes, least),
            Solid::block(&points, Quat::IDENTITY, least),
            Solid::block(&points, axes, least),
        ];
        let solid = solids.into_iter().min_by(|a, b| a.volume().total_cmp(&b.volume()));
        let solid = solid.unwrap_or(solids[0]);
        let parent = anatomy.leaders[joint].and_then(|leader| anatomy.owner(leader, &joints));
        let along = solid.centre().normalize_or(Vec3::Z);
        let limits = limits(anatomy, [joints[parent.unwrap_or(0)], joint], along);
        Part {
            name: name(joint).clone(),
            joint,
            parent,
            solid,
            mass: DENSITY * solid.volume(),
            limits,
        }
    };
    let mut parts = Vec::from_iter(joints.iter().enumerate().map(part));
    let lightest = LIGHTEST * parts.iter().map(|part| part.mass).sum::<f32>();
    parts.iter_mut().for_each(|part| part.mass = part.mass.max(lightest));
    parts
}
