//! Which parts of a character are measured, and which of its actions are violent.

use std::ops::RangeInclusive;

use glam::Vec3;
use polloi_motion::{ActionClip, Character, Library};

/// Seconds on either side of a blow's landing in which it may be sudden.
const BLOW: f32 = 0.4;

/// A point or a ball that a joint carries.
#[derive(Clone, Copy)]
pub struct Probe {
    pub joint: usize,
    pub offset: Vec3,
    pub radius: f32,
}

/// What an action's clip means to do.
pub struct Intent {
    /// The seconds in which it strikes, is struck or falls.
    pub impact: Option<RangeInclusive<f32>>,
    /// Whether it is one side of a blow.
    pub is_blow: bool,
    /// Whether it goes to the ground, or comes from there.
    pub is_down: bool,
}

/// Lengths are those of an agent of size 1.
pub struct Anatomy {
    /// The joints that show: those that move skin, but for props and chains.
    pub body: Vec<usize>,
    /// The joints of its feet and the ends of its soles, each with its height at rest.
    pub feet: Vec<(Probe, f32)>,
    /// What must keep out of walls and the ground.
    pub probes: Vec<Probe>,
    pub height: f32,
    pub is_biped: bool,
    /// For each of its actions' clips.
    pub intents: Vec<Intent>,
}

impl Anatomy {
    pub fn new(library: &Library) -> Self {
        let character = library.character();
        let (skeleton, rig, is_biped) =
            (&character.skeleton, &character.rig, !character.is_creature());
        let (body, rest) = (body(character), skeleton.rest_positions());
        let probe = |&joint: &usize| {
            let is_trunk = is_biped
                && skeleton.is_within(rig.head, joint)
                && skeleton.is_within(joint, character.hips());
            Probe { joint, offset: Vec3::ZERO, radius: if is_trunk { rig.girth } else { 0.0 } }
        };
        let mut soles = Vec::new();
        for leg in rig.legs.iter().filter(|_| is_biped) {
            let sole = rest[leg.ankle].y + rig.heel.y;
            let tip = Vec3::new(0.0, sole - rest[leg.ball].y, rig.toe_length);
            let ends = [(leg.ankle, rig.heel), (leg.ball, tip)];
            soles.extend(ends.map(|(joint, offset)| Probe { joint, offset, radius: 0.0 }));
        }
        let feet = library.feet();
        let feet = feet.iter().map(probe).chain(soles.iter().copied());
        Self {
            feet: feet.map(|own| (own, rest[own.joint].y + own.offset.y)).collect(),
            probes: body.iter().map(probe).chain(soles).collect(),
            body,
            height: character.height().max(rest.iter().map(|at| at.y).fold(0.0, f32::max)),
            is_biped,
            intents: character.actions.iter().map(|clip| intent(character, clip)).collect(),
        }
    }

    /// Whether it is one rigid thing, such as a ball.
    pub fn is_rigid(&self) -> bool {
        self.body.len() == 1
    }
}

fn body(character: &Character) -> Vec<usize> {
    let mut shows = vec![false; character.skeleton.joints.len()];
    for vertex in character.wardrobe.vertices() {
        let moving = vertex.joints.iter().zip(vertex.weights).filter(|(_, weight)| *weight > 0.0);
        moving.for_each(|(&joint, _)| shows[usize::from(joint)] = true);
    }
    let attachments = &character.attachments;
    let chains = attachments.chains.iter().flat_map(|chain| chain.joints.iter().copied());
    chains.chain(attachments.props.iter().map(|prop| prop.joint)).for_each(|at| shows[at] = false);
    let is_bare = !shows.contains(&true);
    (0..shows.len()).filter(|&joint| shows[joint] || is_bare).collect()
}

fn intent(character: &Character, clip: &ActionClip) -> Intent {
    let answers = |other: &ActionClip| {
        other.reaction.as_ref().is_some_and(|name| [&clip.name, &clip.action].contains(&name))
    };
    let is_struck = clip.action == "hit" || character.actions.iter().any(answers);
    let falls = clip.action == "fall";
    let impact = match clip.blow {
        _ if falls => Some(0.0..=clip.duration),
        Some(blow) => Some(blow - BLOW..=blow + BLOW),
        None => is_struck.then_some(0.0..=BLOW),
    };
    Intent { is_blow: impact.is_some(), impact, is_down: falls || clip.action == "get_up" }
}
