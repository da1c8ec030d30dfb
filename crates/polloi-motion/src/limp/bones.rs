//! How all of a skeleton's joints go with the few parts of its rag-doll.

use glam::{Quat, Vec3};

use super::clearing::Limb;
use crate::curve::{lerp, logarithm, mix_places, slerp};
use crate::database::ClipId;
use crate::{Library, Part, Placed};

/// How far a joint may be from the middle of the body and still be of its spine, in its heights.
const MIDDLE: f32 = 0.01;

/// A skeleton as a tree that hangs from its rag-doll's first part. All is in the agent's space.
pub(crate) struct Bones {
    /// The first part's joint.
    first: usize,
    /// Each after its leader. A root that stays on the floor has none, and plays on as animated.
    all: Vec<Bone>,
    pub(super) limbs: Vec<Limb>,
}

struct Bone {
    joint: usize,
    leader: usize,
    part: Option<usize>,
    /// Its place in its leader's space when it has let go, which is that of one who stands.
    lax: Placed,
    /// In a spine, a neck or a tail: the bone of the part whose bend it shares, and how much more
    /// of that bend it has than physics gave it.
    share: Option<(usize, f32)>,
}

impl Bones {
    pub fn of(library: &Library) -> Self {
        let (character, parts) = (library.character(), &library.physique().parts);
        let (skeleton, first) = (&character.skeleton, parts[0].joint);
        let part_of = |joint: usize| parts.iter().position(|part| part.joint == joint);
        let leaders = leaders(library);
        let mut standing = Vec::new();
        match library.clip_pose(ClipId::Gait(library.ladder(0).rungs[0].0), 0.0) {
            Some(pose) => skeleton.place(pose.hips, &pose.rotations, &pose.shifts, &mut standing),
            None => standing.resize(leaders.len(), Placed::default()),
        }
        let bone = |joint: usize| {
            let leader = leaders[joint]?;
            let lax = standing[leader].inverse().then(standing[joint]);
            Some(Bone { joint, leader, part: part_of(joint), lax, share: None })
        };
        let mut all: Vec<Bone> = (0..leaders.len()).filter_map(bone).collect();
        all.sort_by_key(|bone| lineage(&leaders, bone.joint).count());

        let (rest, width) = (skeleton.rest_positions(), MIDDLE * character.height());
        let mut carriers = Vec::from_iter(parts.iter().map(|part| part.joint));
        for (index, part) in parts.iter().enumerate().skip(1) {
            let own = all.iter().position(|bone| bone.joint == part.joint);
            let is_spinal = (rest[part.joint].x - rest[first].x).abs() <= width;
            let Some(own) = own.filter(|_| is_spinal) else { continue };
            let run = bending(parts, index, &leaders, character.rig.head);
            let middle = run.iter().position(|&joint| joint == part.joint).unwrap_or(0);
            for bone in all.iter_mut().filter(|bone| bone.share.is_none()) {
                let share =
                    |at: usize| (at + 1) as f32 / run.len() as f32 - f32::from(at >= middle);
                bone.share = run.iter().position(|&at| at == bone.joint).map(|at| (own, share(at)));
            }
            carriers[index] = run[run.len() - 1];
        }
        let under = |top: usize| {
            (0..leaders.len())
                .filter(|&joint| lineage(&leaders, joint).any(|at| at == top))
                .collect()
        };
        let carrier = |part: usize| {
            let joint = carriers[part];
            (joint, standing[joint].inverse().then(standing[parts[part].joint]))
        };
        Self { first, all, limbs: Limb::all(parts, under, carrier) }
    }

    /// The joints as physics had them, with the first part's at `position`. By `slack`, those that
    /// are no part's have gone from their animated places to their lax ones.
    pub fn rigid(
        &self,
        animated: &[Placed],
        position: Vec3,
        rotation: impl Fn(usize) -> Quat,
        slack: f32,
    ) -> Vec<Placed> {
        let mut places = animated.to_vec();
        places[self.first] = Placed { position, rotation: rotation(0) };
        for bone in &self.all {
            let place = places[bone.leader].then(mix_places(bone.local(animated), bone.lax, slack));
            let rotation = bone.part.map_or(place.rotation, &rotation);
            places[bone.joint] = Placed { rotation, ..place };
        }
        places
    }

    /// The same with each bend of a spine spread over its joints, as far as they are slack.
    pub fn supple(&self, rigid: &[Placed], slack: f32) -> Vec<Placed> {
        let mut places = rigid.to_vec();
        for bone in &self.all {
            let mut place = places[bone.leader].then(bone.local(rigid));
            if let Some((next, share)) = bone.share {
                let next = &self.all[next];
                let unbent = rigid[next.leader].rotation * next.lax.rotation;
                let bend = rigid[next.joint].rotation * unbent.inverse();
                place.rotation = Quat::from_scaled_axis(logarithm(bend) * (share * slack))
                    * rigid[bone.joint].rotation;
            } else if bone.part.is_some() {
                place.rotation = rigid[bone.joint].rotation;
            }
            places[bone.joint] = place;
        }
        places
    }

    /// A pose `part` of the way from one to another. Each joint turns against its leader, so a
    /// knee that both bend the right way never bends the wrong one.
    pub fn mixed(&self, from: &[Placed], to: &[Placed], part: f32) -> Vec<Placed> {
        let (mut places, first) = (from.to_vec(), self.first);
        places[first] = Placed {
            position: lerp(from[first].position, to[first].position, part),
            rotation: slerp(from[first].rotation, to[first].rotation, part).normalize(),
        };
        for bone in &self.all {
            let local = mix_places(bone.local(from), bone.local(to), part);
            places[bone.joint] = places[bone.leader].then(local);
        }
        places
    }
}

impl Bone {
    fn local(&self, places: &[Placed]) -> Placed {
        places[self.leader].inverse().then(places[self.joint])
    }
}

/// A joint, its leader, and so on.
fn lineage(leaders: &[Option<usize>], joint: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(joint), |&at| leaders[at]).take(leaders.len())
}

/// The joints that share one part's bend, in order: those above its own that lead to nothing else,
/// and those below it as far as the body forks, or to the `head`. With as many below as above, the
/// part ends up where physics had it.
fn bending(parts: &[Part], part: usize, leaders: &[Option<usize>], head: usize) -> Vec<usize> {
    let is_within = |joint: usize, top: usize| lineage(leaders, joint).any(|at| at == top);
    let held = |top: usize| parts.iter().filter(|own| is_within(own.joint, top)).count();
    let (joint, mut children) =
        (parts[part].joint, parts.iter().filter(|own| own.parent == Some(part)));
    let last = match (children.next(), children.next()) {
        (None, _) if is_within(head, joint) => head,
        (Some(child), Some(_)) => {
            lineage(leaders, child.joint).find(|&at| held(at) + 1 >= held(joint)).unwrap_or(joint)
        }
        _ => joint,
    };
    let mut run = Vec::from_iter(lineage(leaders, last).take_while(|&at| held(at) <= held(joint)));
    run.reverse();
    run
}

/// What each joint hangs from as it falls.
fn leaders(library: &Library) -> Vec<Option<usize>> {
    let (character, physique) = (library.character(), library.physique());
    let (skeleton, parts) = (&character.skeleton, &physique.parts);
    let mut leaders = vec![None; skeleton.joints.len()];
    physique.followers.iter().for_each(|own| leaders[own.joint] = Some(own.leader));
    let links = || character.puppet.iter().flat_map(|puppet| &puppet.links);
    for (part, parent) in parts.iter().filter_map(|part| Some((part, parts[part.parent?].joint))) {
        let link = links().find(|link| link.joint == part.joint);
        let own = link.map_or(skeleton.joints[part.joint].parent, |link| link.leader);
        let is_a_part = |at: &usize| parts.iter().any(|part| part.joint == *at);
        let holder = own.and_then(|own| lineage(&leaders, own).find(is_a_part));
        leaders[part.joint] = if holder == Some(parent) { own } else { Some(parent) };
    }
    leaders
}
