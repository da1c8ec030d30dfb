//! Finds the landmarks of a biped from how its skeleton branches, where names say nothing.

use glam::Vec3;

use super::landmarks::{ANKLE, CHEST, ELBOW, HEAD, HIP, HIPS, KNEE, SHOULDER, TOE, WRIST};
use super::names::mentions;
use crate::Skeleton;

/// The first bones of twin limbs differ in length by less than this part.
const ALIKE: f32 = 0.05;
/// More children than this of one joint are a face or a cloth, and the rest are not compared.
const MOST_CHILDREN: usize = 32;

struct Tree<'a> {
    skeleton: &'a Skeleton,
    rest: Vec<Vec3>,
    children: Vec<Vec<usize>>,
    /// For each joint, the length of the longest chain below it.
    reach: Vec<f32>,
}

/// Two branches of one joint that mirror each other.
#[derive(Clone, Copy)]
struct Twins {
    parent: usize,
    branches: [usize; 2],
}

/// Every landmark, if the skeleton has two pairs of limbs and a head.
pub(super) fn find(skeleton: &Skeleton) -> Option<[Option<usize>; CHEST]> {
    skeleton.joints.first()?;
    let tree = Tree::of(skeleton);
    let twins = tree.twins();
    let first = *twins.first()?;
    let is_apart = |other: &&Twins| {
        !first.branches.iter().any(|&own| skeleton.is_within(other.branches[0], own))
    };
    let second = *twins.iter().find(is_apart)?;
    let is_above = first.parent != second.parent && skeleton.is_within(first.parent, second.parent);
    let (legs, arms) = if is_above { (second, first) } else { (first, second) };
    let [legs_found, arms_found] =
        [legs, arms].map(|own| Some([tree.limb(own.branches[0])?, tree.limb(own.branches[1])?]));
    let (mut legs_found, mut arms_found) = (legs_found?, arms_found?);

    let up = (tree.rest[arms_found[0][0]] + tree.rest[arms_found[1][0]]
        - tree.rest[legs_found[0][0]]
        - tree.rest[legs_found[1][0]])
        .try_normalize()?;
    let toe = |leg: [usize; 3]| tree.longest(leg[2]);
    let toes =
        legs_found.map(|leg| toe(leg).map_or(Vec3::ZERO, |at| tree.rest[at] - tree.rest[leg[2]]));
    let usual = if up.y.abs() > up.z.abs() { Vec3::Z } else { Vec3::NEG_Y };
    let left = up.cross((toes[0] + toes[1]).reject_from_normalized(up).normalize_or(usual));
    for pair in [&mut legs_found, &mut arms_found] {
        if (tree.rest[pair[0][0]] - tree.rest[pair[1][0]]).dot(left) < 0.0 {
            pair.swap(0, 1);
        }
    }

    let mut found = [None; CHEST];
    (found[HIPS], found[HEAD]) = (Some(legs.parent), Some(tree.head(arms, up)?));
    for side in 0..2 {
        let joints = legs_found[side].into_iter().chain(arms_found[side]);
        for (pair, joint) in [HIP, KNEE, ANKLE, SHOULDER, ELBOW, WRIST].into_iter().zip(joints) {
            found[pair[side]] = Some(joint);
        }
        found[TOE[side]] = toe(legs_found[side]);
    }
    Some(found)
}

impl<'a> Tree<'a> {
    fn of(skeleton: &'a Skeleton) -> Self {
        let count = skeleton.joints.len();
        let (mut children, mut reach) = (vec![Vec::new(); count], vec![0.0_f32; count]);
        for (index, joint) in skeleton.joints.iter().enumerate().rev() {
            if let Some(parent) = joint.parent {
                children[parent].insert(0, index);
                reach[parent] = reach[parent].max(reach[index] + joint.offset.length());
            }
        }
        Self { skeleton, rest: skeleton.rest_positions(), children, reach }
    }

    /// The child that leads furthest.
    fn longest(&self, joint: usize) -> Option<usize> {
        let reach = |at: &usize| self.reach[*at] + self.skeleton.joints[*at].offset.length();
        self.children[joint].iter().copied().max_by(|a, b| reach(a).total_cmp(&reach(b)))
    }

    fn chain(&self, from: usize) -> Vec<usize> {
        std::iter::successors(Some(from), |&at| self.longest(at)).collect()
    }

    /// The lengths of a branch's first three bones. Further out, one side may hold a prop.
    fn bones(&self, from: usize) -> Option<Vec3> {
        let second = self.longest(from)?;
        let bones = [from, second, self.longest(second)?];
        Some(bones.map(|at| self.skeleton.joints[at].offset.length()).into())
    }

    /// Longest first.
    fn twins(&self) -> Vec<Twins> {
        let mut twins = Vec::new();
        for (parent, children) in self.children.iter().enumerate() {
            let children = &children[..children.len().min(MOST_CHILDREN)];
            for (index, &one) in children.iter().enumerate() {
                let own = self.bones(one);
                let is_twin = |other: &&usize| {
                    own.zip(self.bones(**other)).is_some_and(|(own, other)| {
                        (own - other).abs().element_sum() < ALIKE * own.element_sum()
                    })
                };
                let others = children[index + 1..].iter().filter(is_twin);
                twins.extend(others.map(|&other| Twins { parent, branches: [one, other] }));
            }
        }
        twins.sort_by(|a, b| self.reach[b.branches[0]].total_cmp(&self.reach[a.branches[0]]));
        twins
    }

    /// The three joints in a row whose shorter bone is longest.
    fn limb(&self, from: usize) -> Option<[usize; 3]> {
        let mut chain = self.chain(from);
        chain.retain(|&at| !mentions(&self.skeleton.joints[at].name, &["twist", "roll"]));
        let shorter = |own: &[usize; 3]| {
            let [upper, middle, lower] = own.map(|at| self.rest[at]);
            upper.distance(middle).min(middle.distance(lower))
        };
        let triples = chain.windows(3).map(|own| [own[0], own[1], own[2]]);
        triples.max_by(|a, b| shorter(a).total_cmp(&shorter(b)))
    }

    /// Up the neck, the first joint that branches, or else the last.
    fn head(&self, arms: Twins, up: Vec3) -> Option<usize> {
        let top = |at: &usize| self.chain(*at).last().map_or(0.0, |&end| self.rest[end].dot(up));
        let necks = self.children[arms.parent].iter().filter(|at| !arms.branches.contains(at));
        let neck = self.chain(necks.copied().max_by(|a, b| top(a).total_cmp(&top(b)))?);
        neck.iter().find(|&&at| self.children[at].len() > 1).or(neck.last()).copied()
    }
}
