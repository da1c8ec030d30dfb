//! Shares a character's joints and skin among its parts.

use glam::{Quat, Vec3};

use super::{Follower, Part, Physique, biped, creature};
use crate::database::ClipId;
use crate::puppet::Build;
use crate::{Action, Character, Library, Piece, Placed};

/// How many are taken from each clip.
const POSES: usize = 16;

/// What is measured of a character to fit its parts.
pub(super) struct Anatomy<'a> {
    pub character: &'a Character,
    pub rest: Vec<Vec3>,
    /// For each joint, the one that it rides with.
    pub leaders: Vec<Option<usize>>,
    /// For each joint, the vertices that mostly follow it: of skins, and then of rigid pieces.
    pub skin: Vec<[Vec<Vec3>; 2]>,
    /// Every joint's place in poses from its idles, walks and runs. The first is an idle's start.
    poses: Vec<Vec<Placed>>,
}

impl<'a> Anatomy<'a> {
    fn of(character: &'a Character) -> Self {
        let (skeleton, wardrobe) = (&character.skeleton, &character.wardrobe);
        let mut leaders = Vec::from_iter(skeleton.joints.iter().map(|joint| joint.parent));
        for link in character.puppet.iter().flat_map(|puppet| &puppet.links) {
            leaders[link.joint] = link.leader;
        }
        let props = character.attachments.props.iter().map(|prop| prop.joint);
        let chains = character.attachments.chains.iter().map(|chain| chain.joints[0]);
        let loose = Vec::from_iter(props.chain(chains));
        let mut skin = vec![[Vec::new(), Vec::new()]; leaders.len()];
        for Piece { joint, levels, .. } in wardrobe.usual().iter().map(|&at| &wardrobe.pieces[at]) {
            for vertex in &levels[0].vertices {
                let most = vertex.joints[glam::Vec4::from(vertex.weights).max_position()];
                skin[usize::from(most)][usize::from(joint.is_some())].push(vertex.position);
            }
        }
        for (joint, own) in skin.iter_mut().enumerate() {
            if loose.iter().any(|&top| skeleton.is_within(joint, top)) {
                *own = Default::default();
            }
        }
        let library = Library::new(Character { physique: None, ..character.clone() });
        let pose = |clip: usize, part: f32| {
            let (pose, mut places) = (library.clip_pose(ClipId::Gait(clip), part)?, Vec::new());
            skeleton.place(pose.hips, &pose.rotations, &pose.shifts, &mut places);
            Some(places)
        };
        let mut clips = Vec::from_iter(0..character.clips.len());
        clips.sort_by_key(|&clip| character.clips[clip].action != Action::Idle);
        let parts = || (0..POSES).map(|at| at as f32 / POSES as f32);
        let poses = clips.iter().flat_map(|&clip| parts().filter_map(move |part| pose(clip, part)));
        Self { character, rest: skeleton.rest_positions(), poses: poses.collect(), leaders, skin }
    }

    /// A joint, its leader, and so on.
    pub fn lineage(&self, joint: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(joint), |&at| self.leaders[at]).take(self.leaders.len())
    }

    /// Which of some joints is the nearest at or above a joint.
    pub fn owner(&self, joint: usize, joints: &[usize]) -> Option<usize> {
        self.lineage(joint).find_map(|at| joints.iter().position(|&own| own == at))
    }

    /// A point at rest that goes with `joint`, in the space of the joint `from`. The joints between
    /// are as in the idle, which is how a rag-doll holds them: its fingers are curled.
    pub fn seen(&self, from: usize, joint: usize, point: Vec3) -> Vec3 {
        let idle = &self.poses[0];
        idle[from].inverse().point(idle[joint].point(point - self.rest[joint]))
    }

    /// The skin, and the rigid pieces, that go with one of some joints, from that joint.
    pub fn flesh(&self, index: usize, joints: &[usize]) -> [Vec<Vec3>; 2] {
        let owned = (0..self.rest.len()).filter(|&joint| self.owner(joint, joints) == Some(index));
        let owned = Vec::from_iter(owned);
        [0, 1].map(|kind| {
            let seen = |&joint: &usize| {
                self.skin[joint][kind].iter().map(move |&at| self.seen(joints[index], joint, at))
            };
            owned.iter().flat_map(seen).collect()
        })
    }

    /// The rotation of one joint and of another, in each pose.
    pub fn turns(&self, joints: [usize; 2]) -> impl Iterator<Item = [Quat; 2]> + Clone {
        self.poses.iter().map(move |pose| joints.map(|joint| pose[joint].rotation))
    }

    fn followers(&self, parts: &[Part]) -> Vec<Follower> {
        let joints = Vec::from_iter(parts.iter().map(|part| part.joint));
        let follower = |joint: usize| {
            let leader = self.leaders[joint]?;
            (self.owner(joint, &joints).is_some() && !joints.contains(&joint))
                .then_some(Follower { joint, leader })
        };
        let mut followers = Vec::from_iter((0..self.rest.len()).filter_map(follower));
        followers.sort_by_cached_key(|own| self.lineage(own.joint).count());
        followers
    }
}

impl Physique {
    /// The parts that suit a character's skeleton and skin. Each that is `omitted`, by name, is made
    /// one with its parent. The first cannot be.
    pub fn fit(character: &Character, omitted: &[String]) -> Self {
        let (mut anatomy, mut parts) = (Anatomy::of(character), Vec::new());
        match character.puppet.as_ref().map(|puppet| puppet.build) {
            Some(Build::Creature { saddle, .. }) => {
                let rider = saddle.and_then(|_| biped::pelvis(character));
                parts = creature::parts(&mut anatomy, rider, omitted);
                if rider.is_some() {
                    biped::add_parts(&anatomy, omitted, &mut parts);
                }
            }
            _ => biped::add_parts(&anatomy, omitted, &mut parts),
        }
        Self { followers: anatomy.followers(&parts), parts }
    }
}
