//! Ties each joint of a biped to a joint of the performer.

use glam::{Quat, Vec3};

use crate::capture::Fault;
use crate::capture::landmarks::{
    ANKLE, CHEST, COUNT, ELBOW, HEAD, HIP, HIPS, KNEE, Landmarks, SHOULDER, TOE, WRIST,
};
use crate::capture::names::mentions;
use crate::mannequin::{self, ARMS, LEGS, NECK, SPINE, outwards};
use crate::puppet::{Link, Turn};
use crate::{Skeleton, Wardrobe};

/// Radians by which each joint of a relaxed finger curls.
const CURL: f32 = 0.3;
/// Words in the names of joints that only steer a rig.
const CONTROLS: [&str; 6] = ["ik", "ctrl", "control", "effector", "pole", "target"];

/// For each landmark, the rotation from the rig's rest pose to the performer's T-pose.
pub(super) fn fixes(rest: &[Vec3], landmarks: &Landmarks) -> [Quat; COUNT] {
    let bone = |from: usize, to: usize| rest[landmarks.joints[to]] - rest[landmarks.joints[from]];
    let aim = |way: Vec3, along: Vec3| Quat::from_rotation_arc(way.normalize_or(along), along);
    let mut fixes = [Quat::IDENTITY; COUNT];
    for side in 0..2 {
        let [hip, knee, ankle, toe, shoulder, elbow, wrist] =
            [HIP, KNEE, ANKLE, TOE, SHOULDER, ELBOW, WRIST].map(|pair| pair[side]);
        fixes[hip] = aim(bone(hip, knee), Vec3::NEG_Y);
        fixes[knee] = aim(bone(knee, ankle), Vec3::NEG_Y);
        let toes = bone(ankle, toe);
        if toes.z > 0.3 * toes.length() {
            fixes[ankle] = aim(toes.with_y(0.0), Vec3::Z);
        }
        fixes[toe] = fixes[ankle];
        let out = Vec3::X * outwards(side);
        fixes[shoulder] = aim(bone(shoulder, elbow), out);
        fixes[elbow] = aim(fixes[shoulder] * bone(elbow, wrist), out) * fixes[shoulder];
        fixes[wrist] = fixes[elbow];
    }
    fixes.map(Quat::normalize)
}

/// The joints that follow the performer.
struct Strings<'a> {
    skeleton: &'a Skeleton,
    /// For each joint that follows, how, and the one that comes before it in the body.
    tied: Vec<Option<(Turn, Option<usize>)>>,
}

impl Strings<'_> {
    /// Ties a joint that is not tied yet, and gives it back.
    fn tie(&mut self, joint: usize, before: usize, leading: usize, fix: Quat) -> usize {
        let turn = Turn::Follows { joints: [leading as u8; 2], weight: 0.0, fix };
        self.tied[joint].get_or_insert((turn, Some(before)));
        joint
    }

    /// Shares the bends of three of the performer's joints among those that are still free from
    /// `before` down to `end`. `leading` starts with the joint that those three hang from.
    fn spread(&mut self, mut before: usize, end: usize, leading: [usize; 4], top: usize) -> usize {
        let is_free = |at: &usize| self.tied[*at].is_none() && !self.skeleton.is_within(top, *at);
        let chain: Vec<usize> = self.skeleton.lineage(end).take_while(is_free).collect();
        for (index, &joint) in chain.iter().rev().enumerate() {
            let place = 3.0 * (index + 1) as f32 / chain.len() as f32;
            let joints = [0, 1].map(|next| leading[(place as usize + next).min(3)] as u8);
            let turn = Turn::Follows { joints, weight: place.fract(), fix: Quat::IDENTITY };
            (self.tied[joint], before) = (Some((turn, Some(before))), joint);
        }
        before
    }

    fn tied_above(&self, joint: usize) -> Option<usize> {
        self.skeleton.lineage(joint).skip(1).find(|&at| self.tied[at].is_some())
    }
}

/// The links of every joint, and the joint that goes where the performer's hips do. A joint that
/// does not hang from the one before it in the body is made to slide.
pub(super) fn links(
    skeleton: &mut Skeleton,
    landmarks: &Landmarks,
    fixes: &[Quat; COUNT],
    wardrobe: &Wardrobe,
) -> Result<(Vec<Link>, usize), Fault> {
    let (rest, at) = (skeleton.rest_positions(), landmarks.joints);
    let is_raised = |joint: &usize| rest[*joint].y > rest[at[KNEE[0]]].y;
    let top = skeleton.lineage(at[HIPS]).take_while(is_raised).last().unwrap_or(at[HIPS]);
    let mut strings = Strings { skeleton, tied: vec![None; rest.len()] };

    let above_legs = HIP.into_iter().flat_map(|hip| skeleton.lineage(at[hip]).skip(1));
    let pelvis: Vec<usize> = above_legs
        .chain(skeleton.lineage(at[HIPS]))
        .filter(|&own| skeleton.is_within(own, top))
        .collect();
    for &joint in &pelvis {
        strings.tie(joint, top, mannequin::HIPS, Quat::IDENTITY);
    }
    let chest =
        strings.spread(top, at[CHEST], [mannequin::HIPS, SPINE[0], SPINE[1], SPINE[2]], top);
    strings.spread(chest, at[HEAD], [SPINE[2], NECK[0], NECK[1], mannequin::HEAD], top);
    for (side, (leg, [collar, upper, fore, hand])) in LEGS.into_iter().zip(ARMS).enumerate() {
        let is_collar = |own: &usize| strings.tied[*own].is_none() && *own != at[CHEST];
        let collar_bone = skeleton.joints[at[SHOULDER[side]]].parent.filter(is_collar);
        let shoulder =
            collar_bone.map_or(chest, |own| strings.tie(own, chest, collar, Quat::IDENTITY));
        let arm = [(SHOULDER, upper), (ELBOW, fore), (WRIST, hand)];
        let leg = [(HIP, leg.hip), (KNEE, leg.knee), (ANKLE, leg.ankle), (TOE, leg.ball)];
        for (start, limb) in [(shoulder, &arm[..]), (top, &leg[..])] {
            limb.iter().fold(start, |before, &(pair, leading)| {
                strings.tie(at[pair[side]], before, leading, fixes[pair[side]])
            });
        }
    }

    let mut is_seen = vec![false; rest.len()];
    for vertex in wardrobe.vertices() {
        for (joint, weight) in std::iter::zip(vertex.joints, vertex.weights) {
            is_seen[usize::from(joint)] |= weight > 0.0;
        }
    }
    let is_control = |joint: usize| {
        let is_named = |at: usize| mentions(&skeleton.joints[at].name, &CONTROLS);
        let mut apart = skeleton.lineage(joint).take_while(|&at| !skeleton.is_within(top, at));
        !is_seen[joint] && strings.tied[joint].is_none() && apart.any(is_named)
    };
    let link = |joint: usize| {
        let (parent, above) = (skeleton.joints[joint].parent, strings.tied_above(joint));
        let is_root = |own: usize| skeleton.is_within(top, own);
        let steers = is_control(joint) && above.is_none_or(|own| own == top);
        let leader = match strings.tied[joint] {
            _ if is_root(joint) => parent,
            Some((_, before)) => {
                let in_pelvis =
                    before == Some(top) && above.is_some_and(|own| pelvis.contains(&own));
                if in_pelvis || above == before { parent } else { before }
            }
            // What hangs from the root goes with the joint that it is beside. One that is far off,
            // as a knee's pole is, would be flung about by any but the hips.
            None if steers || (above.is_none() && parent.is_none_or(is_root)) => {
                let gap = |own: &usize| rest[*own].distance(rest[joint]);
                let body = (0..rest.len()).filter(|&own| strings.tied[own].is_some());
                body.filter(|&own| !skeleton.is_within(own, joint))
                    .min_by(|a, b| gap(a).total_cmp(&gap(b)))
                    .map(|own| if gap(&own) < 0.7 * rest[at[KNEE[0]]].y { own } else { top })
            }
            None => parent,
        };
        let offset = rest[joint] - leader.map_or(Vec3::ZERO, |own| rest[own]);
        let is_in_a_foot = (0..2).any(|side| {
            let foot = rest[at[TOE[side]]].distance(rest[at[ANKLE[side]]]);
            leader == Some(at[ANKLE[side]]) && offset.length() < 1.1 * foot
        });
        let is_apart = !is_in_a_foot && offset.length() > 0.1 * rest[at[KNEE[0]]].y;
        let turn = match strings.tied[joint] {
            Some((turn, _)) => turn,
            // A control that is outside the body would swing round its joint as if on a lever.
            None if steers && is_apart => Turn::Never,
            None => Turn::Own(relaxed(skeleton, joint, &at, fixes)),
        };
        Link { joint, leader, offset, turn }
    };
    let links = in_order((0..rest.len()).map(link).collect())?;
    for link in links.iter().filter(|link| link.joint > 0) {
        let joint = &mut skeleton.joints[link.joint];
        joint.slides = link.leader != joint.parent || link.joint == top;
    }
    Ok((links, top))
}

/// The rotation of a joint that nothing moves. Fingers curl a little.
fn relaxed(skeleton: &Skeleton, joint: usize, at: &[usize; COUNT], fixes: &[Quat; COUNT]) -> Quat {
    let name = &skeleton.joints[joint].name;
    let is_finger =
        mentions(name, &["index", "middle", "mid", "ring", "pinky", "little", "finger"])
            && !mentions(name, &["metacarpal", "in", "base"]);
    let hand = (0..2).find(|&side| is_finger && skeleton.is_within(joint, at[WRIST[side]]));
    hand.map_or(Quat::IDENTITY, |side| {
        Quat::from_axis_angle(fixes[WRIST[side]].inverse() * Vec3::Z, -CURL * outwards(side))
            .normalize()
    })
}

/// Puts each link after its leader's.
fn in_order(mut waiting: Vec<Link>) -> Result<Vec<Link>, Fault> {
    let (mut placed, mut links) = (vec![false; waiting.len()], Vec::new());
    while !waiting.is_empty() {
        let before = waiting.len();
        waiting.retain(|link| {
            placed[link.joint] = link.leader.is_none_or(|leader| placed[leader]);
            links.extend(placed[link.joint].then_some(*link));
            !placed[link.joint]
        });
        if waiting.len() == before {
            return Err(Fault::new(
                "the rig's hips, spine and limbs do not hang from each other as a body's do",
                "name them in `joints`, or set `biped = false`",
            ));
        }
    }
    Ok(links)
}
