//! Turns captured motion into clips for a performer: the mannequin, or one with a rig's legs.
//!
//! The work is done on the positions of a few landmarks, scaled to the mannequin's legs. A joint's
//! rotation counts only as a change from its mean. So the capture's units, proportions, rest pose,
//! joint axes and heading make no difference to the clip.

mod action;
mod blow;
mod cycle;
mod feet;
mod grounding;
pub(crate) mod landmarks;
pub(crate) mod names;
mod search;
mod shape;
pub(crate) mod source;
mod take;
mod upper_body;

use glam::{Quat, Vec3};

pub use self::action::{ActionFindings, to_action};
use self::cycle::Cycle;
use self::landmarks::Landmarks;
use self::take::Take;
pub(crate) use self::take::likeliest_unit;
use crate::clip::CYCLE_KEYS;
use crate::{Action, Character, Clip, Placed, Play, Skeleton};

/// Keys a second in an idle.
const IDLE_KEY_RATE: f32 = 10.0;

/// Motion as a file holds it, in the file's own units and axes.
#[derive(Clone, Debug, PartialEq)]
pub struct Capture {
    /// The joints.
    pub skeleton: Skeleton,
    /// Seconds between frames.
    pub frame_time: f64,
    locals: Vec<Placed>,
}

/// What the user says of a capture, in place of what would be detected. Frames count from 0.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Overrides {
    /// The file's unit of length.
    pub metres_a_unit: Option<f32>,
    /// The file's up axis.
    pub up: Option<Vec3>,
    /// The first and last frame to use. No T-pose is looked for.
    pub frames: Option<[usize; 2]>,
    /// The frame that starts the loop, and the frame that repeats it.
    pub cycle: Option<[usize; 2]>,
    /// Metres a second, as captured.
    pub speed: Option<f32>,
    /// For each foot, a frame on which it lands and one on which it lifts.
    pub contacts: [Option<[usize; 2]>; 2],
    /// Pairs of a HumanIK name and the name in the file.
    pub joints: Vec<(String, String)>,
    /// How an action ends.
    pub play: Option<Play>,
    /// The frame on which an action strikes.
    pub blow: Option<usize>,
    /// For a capture of the rig's own skeleton. [`crate::rigging::Rigged`] finds it.
    pub kinship: Option<Kinship>,
}

/// What is known of a capture whose rest pose is the rig's, so that its rotations need no guessing.
#[derive(Clone, Debug, PartialEq)]
pub struct Kinship {
    /// What turns each landmark's rotation into the performer's, applied in its own space.
    pub(crate) fixes: [Quat; landmarks::COUNT],
    /// The way that the rig faces in its file.
    pub(crate) ahead: Vec3,
}

/// How a capture was read, whether detected or overridden.
#[derive(Clone, Debug, PartialEq)]
pub struct Performer {
    /// The file's unit of length.
    pub metres_a_unit: f32,
    /// The file's up axis.
    pub up: Vec3,
    /// Whether the first frame is a reference pose, and was left out.
    pub leading_t_pose: bool,
    /// Pairs of a HumanIK name and the name in the file.
    pub joints: Vec<(String, String)>,
}

/// What a clip was made with, whether detected or overridden. The fields are those of [`Overrides`].
#[derive(Clone, Debug, PartialEq)]
pub struct Findings {
    /// How the file was read.
    pub performer: Performer,
    /// What the clip is for.
    pub action: Action,
    /// The frame that starts the loop, and the frame that repeats it.
    pub cycle: [usize; 2],
    /// Metres a second, as captured.
    pub speed: f32,
    /// Each foot's landing and lifting frame within the loop, so the lift may come first. An idle
    /// has none.
    pub contacts: [Option<[usize; 2]>; 2],
}

/// Why a capture cannot be a clip.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// What is wrong.
    pub message: String,
    /// How to mend it.
    pub help: String,
}

impl Fault {
    pub(crate) fn new(message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { message: message.into(), help: help.into() }
    }
}

impl Capture {
    /// `locals` has every joint's place in its parent's space, one frame after another.
    pub fn new(skeleton: Skeleton, frame_time: f64, locals: Vec<Placed>) -> Self {
        Self { skeleton, frame_time, locals }
    }

    /// The number of frames.
    pub fn frame_count(&self) -> usize {
        self.locals.len().checked_div(self.skeleton.joints.len()).unwrap_or(0)
    }

    /// Every joint in the world, on a frame below [`Self::frame_count`].
    pub fn places(&self, frame: usize) -> Vec<Placed> {
        let joints = self.skeleton.joints.len();
        let mut places = self.locals[frame * joints..][..joints].to_vec();
        self.skeleton.resolve(&mut places);
        places
    }
}

impl Overrides {
    pub(crate) fn check(&self, frame_count: usize) -> Result<(), Fault> {
        let Some(last) = frame_count.checked_sub(1) else {
            return Err(Fault::new("the capture has no frames", "export it with its animation"));
        };
        let pairs = [
            ("frames", self.frames, true),
            ("loop", self.cycle, true),
            ("left_contact", self.contacts[0], false),
            ("right_contact", self.contacts[1], false),
        ];
        for (key, pair, ordered) in pairs {
            let Some([from, to]) = pair else { continue };
            let [low, high] = self.frames.filter(|_| key != "frames").unwrap_or([0, last]);
            if from.min(to) < low || from.max(to) > high || (ordered && from > to) {
                let order = if ordered { ", the earlier first" } else { "" };
                return Err(Fault::new(
                    format!("`{key} = [{from}, {to}]` does not fit the capture's frames"),
                    format!("give two frames from {low} to {high}{order}"),
                ));
            }
        }
        let numbers = [
            ("units", self.metres_a_unit),
            ("speed", self.speed),
            ("up", self.up.map(Vec3::length)),
        ];
        match numbers.iter().find(|(_, value)| value.is_some_and(|v| !(v > 0.0 && v.is_finite()))) {
            Some((key, _)) => Err(Fault::new(
                format!("`{key}` must be finite and more than zero"),
                format!("leave `{key}` out to have it detected"),
            )),
            None => Ok(()),
        }
    }
}

/// Makes one loop of a capture into a clip for `onto`, which is a performer. With no `action`,
/// that is detected too.
pub fn to_clip(
    capture: &Capture,
    name: &str,
    action: Option<Action>,
    overrides: &Overrides,
    onto: &Character,
) -> Result<(Clip, Findings), Fault> {
    if overrides.play.is_some() || overrides.blow.is_some() {
        return Err(Fault::new(
            "`play` and `blow` mean nothing to an idle, a walk or a run",
            "leave them out, or name the action, as in `action = \"attack\"`",
        ));
    }
    overrides.check(capture.frame_count())?;
    let landmarks = Landmarks::find(&capture.skeleton, &overrides.joints, &onto.skeleton)?;
    let take = Take::new(capture, &landmarks, overrides, onto)?;

    let given = overrides.cycle.map(|frames| take.within(frames)).transpose()?;
    if let Some([from, to]) = overrides.cycle
        && action != Some(Action::Idle)
        && (to - from) as f32 * take.frame_time < search::STRIDE_TIME[0]
    {
        return Err(Fault::new(
            format!("`loop = [{from}, {to}]` is too short, and holds no whole cycle"),
            format!(
                "give frames at least {} s apart, or set `action = \"idle\"` to hold a pose",
                search::STRIDE_TIME[0]
            ),
        ));
    }
    let stride = match (action, given) {
        (Some(Action::Idle), _) => None,
        (_, Some(span)) => search::has_stride(&take, span).then_some(span),
        (_, None) => search::stride(&take),
    };
    let (cycle, steps, action) = match (stride, action) {
        (Some(span), _) => {
            let mut cycle = Cycle::travelling(&take, span, overrides.speed)?;
            let steps = feet::steps(&mut cycle, overrides.contacts, landmarks.has_toes, onto)?;
            let action = action.unwrap_or(steps.action());
            (cycle, steps, action)
        }
        (None, None) if given.is_some_and(|span| search::feet_move(&take, span)) => {
            return Err(Fault::new(
                "`loop` is not one whole cycle, and the feet do not stay put in it",
                "give two frames one step with each foot apart, leave `loop` out to have it \
                 detected, or set `action = \"idle\"`",
            ));
        }
        (None, None | Some(Action::Idle)) => {
            let cycle = Cycle::standing(&take, given.unwrap_or_else(|| search::rest(&take)));
            let steps = feet::standing(&cycle, landmarks.has_toes, onto);
            (cycle, steps, Action::Idle)
        }
        (None, Some(action)) => {
            return Err(Fault::new(
                format!("the capture has no whole cycle of a {}", action.name()),
                "it needs a step with each foot; check `frames` and `loop`, or use another capture",
            ));
        }
    };

    let key_count = match action {
        Action::Idle => ((cycle.duration * IDLE_KEY_RATE) as usize).max(4),
        _ => CYCLE_KEYS,
    };
    let (hips, rotations) =
        upper_body::keys(&cycle.keys(key_count), cycle.speed, steps.raise, take.is_kin, onto);
    let findings = Findings {
        performer: take.performer(landmarks),
        action,
        cycle: cycle.frames,
        speed: cycle.speed / take.growth,
        contacts: steps.contacts,
    };
    let (name, Cycle { duration, speed, .. }) = (name.into(), cycle);
    Ok((
        Clip {
            name,
            action,
            duration,
            speed,
            hips,
            rotations,
            feet: steps.feet,
            own: Vec::new(),
            entry: Default::default(),
        },
        findings,
    ))
}
