//! Makes a character of a studio's model, and clips for it of any capture.

mod bind;
mod biped;
mod creature;
mod fish;
mod garments;
mod grounded;
mod guess;
mod own;
mod rider;
mod space;
mod sticks;
mod strings;
mod takes;

use glam::{Affine3, Vec3};

use self::biped::Biped;
pub use self::fish::fish;
pub use self::garments::add_garments;
use self::own::Matched;
pub use self::rider::seat;
pub(crate) use self::rider::unrigged;
use self::space::Survey;
pub use self::takes::{action_word, guess_action, is_loop, is_reference};
use crate::capture::landmarks::{ANKLE, HEAD, HIPS, Landmarks};
use crate::capture::source::{joint_nodes, skeleton_of, unscaled};
use crate::capture::{
    ActionFindings, Capture, Fault, Findings, Overrides, Performer, to_action, to_clip,
};
use crate::model::Model;
use crate::puppet::Turn;
use crate::{Action, ActionClip, Character, Clip, Joint, OwnTrack, Skeleton, Wardrobe, mannequin};

/// What the user says of a rig, in place of what would be detected.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RigOverrides {
    /// Whether it walks as a person does.
    pub is_biped: Option<bool>,
    /// The file's unit of length.
    pub metres_a_unit: Option<f32>,
    /// The file's up axis.
    pub up: Option<Vec3>,
    /// The axis that it looks along, in the file.
    pub facing: Option<Vec3>,
    /// Metres from its lowest point to its highest. It overrules the unit.
    pub height: Option<f32>,
    /// Pairs of a HumanIK name and the name in the file.
    pub joints: Vec<(String, String)>,
    /// Whether it is a ball.
    pub rolls: bool,
}

/// What a rig was read with, whether detected or overridden.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "the fields are those of `RigOverrides`")]
pub struct RigFindings {
    pub is_biped: bool,
    pub metres_a_unit: f32,
    pub up: Vec3,
    pub facing: Vec3,
    pub height: f32,
    pub joints: Vec<(String, String)>,
}

/// A character that is being given its clips.
pub struct Rigged {
    /// It starts with the built-in clips if it is a biped, and holds its rest pose if not.
    pub character: Character,
    /// The mannequin has none.
    pub findings: Option<RigFindings>,
    /// From the rig's file to the character's space.
    pub space: Affine3,
    performer: Character,
    biped: Option<Biped>,
}

/// Gives a number to each joint whose name an earlier one has.
fn name_apart(skeleton: &mut Skeleton) {
    let mut taken = std::collections::BTreeSet::new();
    for joint in &mut skeleton.joints {
        let stem = if joint.name.is_empty() { "joint" } else { &joint.name };
        let mut names =
            std::iter::once(stem.to_owned()).chain((2..).map(|at| format!("{stem}_{at}")));
        joint.name = names.find(|name| taken.insert(name.clone())).unwrap_or_default();
    }
}

/// The skeleton of some nodes and the meshes on it. With no nodes, it is one joint at `middle`.
fn dress(
    model: &Model,
    nodes: &[usize],
    places: &[Affine3],
    middle: Vec3,
) -> (Skeleton, Wardrobe, Vec<String>) {
    let mut skeleton = skeleton_of(model, nodes, places);
    if nodes.is_empty() {
        skeleton.joints.push(Joint::new("Body", None, middle));
    }
    let joints: Vec<Option<usize>> =
        (0..places.len()).map(|node| nodes.binary_search(&node).ok()).collect();
    let (wardrobe, warnings) = Wardrobe::of(model, &skeleton, &joints, places);
    (skeleton, wardrobe, warnings)
}

/// Every vertex of a model's meshes in the world, or of its skins if it has any.
fn points(model: &Model, places: &[Affine3]) -> Vec<Vec3> {
    let has_skin = model.meshes.iter().any(|mesh| !mesh.binds.is_empty());
    let meshes = model.meshes.iter().filter(|mesh| has_skin != mesh.binds.is_empty());
    let placed = meshes.flat_map(|mesh| {
        let matrix =
            mesh.binds.first().map_or(places[mesh.node], |(node, bind)| places[*node] * *bind);
        mesh.points.iter().map(move |&point| matrix.transform_point3(point))
    });
    placed.collect()
}

impl Rigged {
    /// The built-in character.
    pub fn mannequin() -> Self {
        let character = mannequin::character();
        Self {
            performer: character.performer(),
            character,
            findings: None,
            space: Affine3::IDENTITY,
            biped: None,
        }
    }

    /// A model as a character, and any warnings.
    pub fn new(model: &Model, given: &RigOverrides) -> Result<(Self, Vec<String>), Fault> {
        let nodes = if given.rolls { Vec::new() } else { joint_nodes(model) };
        let mut places = bind::pose(model);
        if nodes.len() > u16::MAX.into() || !places.iter().all(Affine3::is_finite) {
            return Err(Fault::new(
                "the rig has too many joints, or one that is nowhere",
                "export it again",
            ));
        }
        if nodes.is_empty() && model.meshes.is_empty() {
            return Err(Fault::new(
                "there are no joints and no meshes",
                "export the skeleton with its skin",
            ));
        }
        let mut skeleton = skeleton_of(model, &nodes, &places);
        let is_biped = given.is_biped.or((!given.joints.is_empty()).then_some(true));
        let mut landmarks = match Landmarks::find(&skeleton, &given.joints, &mannequin::skeleton())
        {
            Err(fault) if is_biped == Some(true) => return Err(fault),
            found => found.ok().filter(|_| is_biped != Some(false)),
        };
        if let Some(landmarks) = landmarks.as_ref().filter(|_| model.meshes.is_empty()) {
            places = bind::standing(model, &landmarks.joints.map(|joint| nodes[joint]));
            skeleton = skeleton_of(model, &nodes, &places);
        }
        landmarks = landmarks.filter(|own| is_biped.is_some() || space::is_upright(&skeleton, own));

        let (points, mut warnings) = (points(model, &places), Vec::new());
        if nodes.is_empty() {
            skeleton.joints.push(Joint::new("Body", None, Vec3::ZERO));
        }
        let survey =
            Survey { model, skeleton: &skeleton, points: &points, landmarks: landmarks.as_ref() };
        let (mut space, findings) = survey.space(given, &mut warnings)?;
        if given.rolls {
            let placed = points.iter().map(|&point| space.transform_point3(point));
            let middle = placed
                .clone()
                .fold(Vec3::MAX, Vec3::min)
                .midpoint(placed.fold(Vec3::MIN, Vec3::max));
            space.translation -= middle.with_y(0.0);
        }
        places.iter_mut().for_each(|place| *place = space * *place);
        let (mut skeleton, mut wardrobe, more) =
            dress(model, &nodes, &places, Vec3::Y * 0.5 * findings.height * f32::from(given.rolls));
        warnings.extend(more);
        name_apart(&mut skeleton);
        if wardrobe.pieces.is_empty() {
            let [top, head] = [HIPS, HEAD].map(|at| landmarks.as_ref().map(|own| own.joints[at]));
            wardrobe = sticks::wardrobe(&skeleton, top.unwrap_or(0), head);
        }
        let (biped, character) = match landmarks {
            Some(landmarks) => {
                Biped::new(skeleton, wardrobe, landmarks).map(|own| (Some(own.0), own.1))?
            }
            None => (None, creature::character(skeleton, wardrobe, given.rolls)),
        };
        Ok((
            Self {
                performer: character.performer(),
                character,
                findings: Some(findings),
                space,
                biped,
            },
            warnings,
        ))
    }

    /// One loop of a capture as an idle, a walk or a run. With no `action`, that is detected too.
    pub fn gait(
        &self,
        capture: &Capture,
        name: &str,
        action: Option<Action>,
        overrides: &Overrides,
    ) -> Result<(Clip, Findings), Fault> {
        if self.character.is_creature() {
            let matched = self.matched(capture);
            let (clip, cycle) = matched.gait(name, action, overrides, &self.character.wardrobe)?;
            let (performer, action, speed) = (self.performer_of(&matched), clip.action, clip.speed);
            return Ok((clip, Findings { performer, action, cycle, speed, contacts: [None; 2] }));
        }
        let overrides = self.overrides_for(capture, overrides);
        let (mut clip, found) = to_clip(capture, name, action, &overrides, &self.performer)?;
        if overrides.kinship.is_some() {
            let [first, frames] =
                [found.cycle[0], found.cycle[1] - found.cycle[0]].map(|at| at as f32);
            let start = found.contacts[0].map_or(0.0, |[lands, _]| lands as f32 - first);
            let frame = |part: f32| first + (start + part * frames) % frames.max(1e-3);
            clip.own = self.own_tracks(capture, clip.duration, frame);
        } else if let Some(biped) = &self.biped {
            biped.adopt_gait(&mut clip);
        }
        Ok((clip, found))
    }

    /// A capture as one of the clips of `action`.
    pub fn action(
        &self,
        capture: &Capture,
        name: &str,
        action: &str,
        overrides: &Overrides,
    ) -> Result<(ActionClip, ActionFindings), Fault> {
        let frame_time = capture.frame_time as f32;
        if self.character.is_creature() {
            let matched = self.matched(capture);
            let (clip, frames) = matched.action(name, action, overrides)?;
            let blow = clip.blow.map(|time| frames[0] + (time / frame_time).round() as usize);
            return Ok((
                clip,
                ActionFindings { performer: self.performer_of(&matched), frames, blow },
            ));
        }
        let overrides = self.overrides_for(capture, overrides);
        let (mut clip, found) = to_action(capture, name, action, &overrides, &self.performer)?;
        if overrides.kinship.is_some() {
            let [first, last] = found.frames.map(|at| at as f32);
            let frame = |part: f32| (first + part * clip.duration / frame_time).min(last);
            clip.own = self.own_tracks(capture, clip.duration, frame);
        } else if let Some(biped) = &self.biped {
            biped.adopt_action(&mut clip);
        }
        Ok((clip, found))
    }

    /// The character, with `clips` and `actions` ahead of the built-in ones that they do not replace.
    pub fn finish(self, mut clips: Vec<Clip>, actions: Vec<ActionClip>) -> Character {
        let mut character = self.character;
        if character.is_creature() {
            creature::complete(&mut clips);
        }
        character.clips.retain(|built_in| clips.iter().all(|clip| clip.action != built_in.action));
        character.clips.splice(0..0, clips);
        character
            .actions
            .retain(|built_in| actions.iter().all(|clip| clip.action != built_in.action));
        character.actions.splice(0..0, actions);
        let gaits = character.clips.iter().flat_map(|clip| &clip.own);
        for track in gaits.chain(character.actions.iter().flat_map(|clip| &clip.own)) {
            character.skeleton.joints[track.joint].slides |= track.joint > 0 && track.slides();
        }
        character
    }

    fn matched<'a>(&'a self, capture: &'a Capture) -> Matched<'a> {
        Matched::new(&self.character.skeleton, &self.space, capture)
    }

    fn performer_of(&self, matched: &Matched) -> Performer {
        let up = self.findings.as_ref().map_or(Vec3::Y, |found| found.up);
        Performer { metres_a_unit: matched.metres, up, leading_t_pose: false, joints: Vec::new() }
    }

    /// A capture of the rig's own skeleton is read as the rig was, and keeps its rotations.
    fn overrides_for(&self, capture: &Capture, given: &Overrides) -> Overrides {
        let (Some(biped), Some(found)) = (&self.biped, &self.findings) else {
            return given.clone();
        };
        let has_its_names =
            found.joints.iter().all(|(_, name)| capture.skeleton.find(name).is_some());
        let find = |joints: &[(String, String)]| {
            Landmarks::find(&capture.skeleton, joints, &self.performer.skeleton).ok()
        };
        let mut overrides = given.clone();
        if has_its_names
            && given.joints.is_empty()
            && find(&[]).is_none_or(|own| own.names != found.joints)
        {
            overrides.joints = found.joints.clone();
        }
        let theirs = find(&overrides.joints).filter(|_| capture.frame_count() > 0);
        let turn = unscaled(&self.space).rotation;
        overrides.kinship =
            theirs.and_then(|own| biped.kinship(&self.character.skeleton, turn, capture, &own));
        if overrides.kinship.is_some() {
            overrides.metres_a_unit.get_or_insert(self.matched(capture).metres);
        }
        overrides
    }

    /// The tracks of a biped's fingers, hand slots and the like. `frame` is that at a part of the clip.
    fn own_tracks(
        &self,
        capture: &Capture,
        seconds: f32,
        frame: impl Fn(f32) -> f32,
    ) -> Vec<OwnTrack> {
        let (Some(biped), Some(puppet)) = (&self.biped, &self.character.puppet) else {
            return Vec::new();
        };
        let (skeleton, matched) = (&self.character.skeleton, self.matched(capture));
        // Whatever lies between the hips and a foot stays at rest, or the foot would miss its print.
        let bears_a_foot =
            |joint| ANKLE.iter().any(|&at| skeleton.is_within(biped.landmarks.joints[at], joint));
        let free = puppet
            .links
            .iter()
            .filter(|link| matches!(link.turn, Turn::Own(_)))
            .map(|link| link.joint);
        let free =
            free.filter(|&joint| skeleton.is_within(joint, biped.top) && !bears_a_foot(joint));
        matched.tracks(free, seconds, |joint, part| matched.key(joint, frame(part)))
    }
}
