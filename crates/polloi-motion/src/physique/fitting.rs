//! Shares a character's joints and skin among its parts.

use glam::{Quat, Vec3};

use super::{Follower, Part, Physique, biped, creature};
use crate::puppet::Build;
use crate::{Character, Piece};

/// What is measured of a character to fit its parts.
pub(super) struct Anatomy<'a> {
    pub character: &'a Character,
    pub rest: Vec<Vec3>,
    /// For each joint, the one that it rides with.
    pub leaders: Vec<Option<usize>>,
    /// For each joint, the vertices that mostly follow it: of skins, and then of rigid pieces.
    pub skin: Vec<[Vec<Vec3>; 2]>,
    /// Every joint's rotation in the skeleton's space, in poses from its idles, walks and runs.
    poses: Vec<Vec<Quat>>,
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
        let sampled = character.sampled();
        let clips = sampled.as_ref().unwrap_or(character).clips.iter();
        let poses = clips.flat_map(|clip| clip.rotations.chunks(leaders.len())).map(|pose| {
            let mut places = Vec::new();
            skeleton.place(Vec3::ZERO, pose, &[], &mut places);
            places.iter().map(|place| place.rotation).collect()
        });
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

    /// The skin, and the rigid pieces, that go with one of some joints, from that joint.
    pub fn flesh(&self, index: usize, joints: &[usize]) -> [Vec<Vec3>; 2] {
        let owned = (0..self.rest.len()).filter(|&joint| self.owner(joint, joints) == Some(index));
        let owned = Vec::from_iter(owned);
        [0, 1].map(|kind| {
            let points = owned.iter().flat_map(|&joint| &self.skin[joint][kind]);
            points.map(|&point| point - self.rest[joints[index]]).collect()
        })
    }

    /// The rotation of one joint and of another, in each pose.
    pub fn turns(&self, joints: [usize; 2]) -> impl Iterator<Item = [Quat; 2]> + Clone {
        self.poses.iter().map(move |pose| joints.map(|joint| pose[joint]))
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
