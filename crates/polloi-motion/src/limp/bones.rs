//! How all of a skeleton's joints go with the few parts of its rag-doll.

use glam::{Quat, Vec3};

use super::clearing::Limb;
use crate::curve::{lerp, mix_places, slerp};
use crate::database::ClipId;
use crate::{Library, Placed};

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
    /// In a spine, a neck or a tail: the bone of the next part, and its share of that one's turn.
    share: Option<(usize, f32)>,
}

impl Bones {
    pub fn of(library: &Library) -> Self {
        let (character, parts) = (library.character(), &library.physique().parts);
        let (skeleton, first) = (&character.skeleton, parts[0].joint);
        let part_of = |joint: usize| parts.iter().position(|part| part.joint == joint);
        let leaders = leaders(library);
        let lineage = |joint: usize| {
            std::iter::successors(Some(joint), |&at| leaders[at]).take(leaders.len())
        };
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
        all.sort_by_key(|bone| lineage(bone.joint).count());

        let (rest, width) = (skeleton.rest_positions(), MIDDLE * character.height());
        for index in 0..all.len() {
            let joint = all[index].joint;
            if all[index].part.is_none() || (rest[joint].x - rest[first].x).abs() > width {
                continue;
            }
            let run =
                Vec::from_iter(lineage(joint).skip(1).take_while(|&at| part_of(at).is_none()));
            for bone in all.iter_mut().filter(|bone| bone.share.is_none()) {
                let before = run.iter().position(|&own| own == bone.joint);
                let share = |before: usize| (run.len() - before) as f32 / (run.len() + 1) as f32;
                bone.share = before.map(|before| (index, share(before)));
            }
        }
        let under = |top: usize| {
            (0..leaders.len()).filter(|&joint| lineage(joint).any(|at| at == top)).collect()
        };
        Self { first, all, limbs: Limb::all(parts, under) }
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
                place.rotation =
                    slerp(Quat::IDENTITY, bend, share * slack) * rigid[bone.joint].rotation;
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

/// What each joint hangs from as it falls.
fn leaders(library: &Library) -> Vec<Option<usize>> {
    let (character, physique) = (library.character(), library.physique());
    let (skeleton, parts) = (&character.skeleton, &physique.parts);
    let mut leaders = vec![None; skeleton.joints.len()];
    physique.followers.iter().for_each(|own| leaders[own.joint] = Some(own.leader));
    let carriers = skeleton.lineage(parts[0].joint).skip_while(|&at| !skeleton.joints[at].slides);
    carriers.skip(1).for_each(|joint| leaders[joint] = None);

    let links = || character.puppet.iter().flat_map(|puppet| &puppet.links);
    for (part, parent) in parts.iter().filter_map(|part| Some((part, parts[part.parent?].joint))) {
        let link = links().find(|link| link.joint == part.joint);
        let own = link.map_or(skeleton.joints[part.joint].parent, |link| link.leader);
        let mut above = std::iter::successors(own, |&at| leaders[at]).take(leaders.len());
        let holder = above.find(|&at| parts.iter().any(|part| part.joint == at));
        leaders[part.joint] = if holder == Some(parent) { own } else { Some(parent) };
    }
    leaders
}
