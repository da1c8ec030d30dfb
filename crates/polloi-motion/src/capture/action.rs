//! A capture as an action: its timing, its blow, and where it starts and ends.

use glam::{Quat, Vec3, Vec3Swizzles};

use super::blow::{self, STRIKERS, reach};
use super::cycle::Cycle;
use super::landmarks::{ANKLE, HEAD, HIP, KNEE, Landmarks};
use super::take::{Figure, Take};
use super::{Capture, Fault, Overrides, Performer, grounding, search};
use crate::action::follow_hips;
use crate::curve::smoothstep;
use crate::{ActionClip, Character, Placed, Play};

/// Keys a second.
const KEY_RATE: f32 = 30.0;
/// The standard deviation of the blur that takes out capture noise, in seconds.
const BLUR: f32 = 0.012;
/// Seconds for which the last pose is kept, so that a clip has played before it fades out.
const TAIL: f32 = 0.2;
/// Seconds.
const LONGEST: f32 = 600.0;
/// A clip that ends this near to its start, in metres and in radians, plays on the spot.
const ON_THE_SPOT: [f32; 2] = [0.2, 0.6];
/// The most that the hips move to a seat, in metres.
const FARTHEST_SEAT: f32 = 1.0;

/// What an action was made with, whether detected or overridden. Frames count from 0.
#[derive(Clone, Debug, PartialEq)]
pub struct ActionFindings {
    /// How the file was read.
    pub performer: Performer,
    /// The first and last frame that were used. In a loop, the last repeats the first.
    pub frames: [usize; 2],
    /// The frame on which it strikes.
    pub blow: Option<usize>,
}

/// Makes a capture into one of the clips of `action` for `onto`, which is a performer.
pub fn to_action(
    capture: &Capture,
    name: &str,
    action: &str,
    overrides: &Overrides,
    onto: &Character,
) -> Result<(ActionClip, ActionFindings), Fault> {
    let play = overrides.play.unwrap_or(Play::usual(action));
    let unused = [
        ("speed", overrides.speed.is_some()),
        ("left_contact", overrides.contacts[0].is_some()),
        ("right_contact", overrides.contacts[1].is_some()),
        ("loop", overrides.cycle.is_some() && play != Play::Loop),
    ];
    if let Some((key, _)) = unused.iter().find(|(_, given)| *given) {
        return Err(Fault::new(
            format!("`{key}` means nothing to `{action}` with `play = \"{}\"`", play.name()),
            format!("leave `{key}` out; `frames` chooses the part of the file to play"),
        ));
    }
    overrides.check(capture.frame_count())?;
    let landmarks = Landmarks::find(&capture.skeleton, &overrides.joints, &onto.skeleton)?;
    let take = Take::new(capture, &landmarks, overrides, onto)?;
    let span = match overrides.cycle {
        Some(frames) => take.within(frames)?,
        None if play == Play::Loop => search::rest(&take),
        None => [0, take.figures.len() - 1],
    };
    let frames = span.map(|index| take.first + index);
    let (figures, duration) = resampled(&take, span, play)?;
    let spacing = duration / (figures.len() - 1) as f32;

    let blow = match overrides.blow {
        Some(frame) if !(frames[0]..=frames[1]).contains(&frame) => {
            return Err(Fault::new(
                format!("`blow = {frame}` is not among the frames that play"),
                format!("give a frame from {} to {}, or leave it out", frames[0], frames[1]),
            ));
        }
        Some(frame) => Some(((frame - frames[0]) as f32 * take.frame_time).min(duration)),
        None => {
            let key = match action {
                "attack" => Some(blow::sharpest(&figures)),
                _ => blow::struck(&figures, spacing).filter(|_| play == Play::Once),
            };
            key.map(|key| (key as f32 * spacing).min(duration))
        }
    };
    let aimed = blow.filter(|_| action == "attack" || overrides.blow.is_some());
    let aimed = aimed.map(|time| ((time / spacing).round() as usize).min(figures.len() - 1));
    let feet = seated_feet(&figures).filter(|_| play != Play::Hold);
    let start = start(&figures, feet, aimed, play, take.ahead);
    let figures: Vec<Figure> = figures.iter().map(|figure| figure.moved(start)).collect();
    let keys = grounding::keys(&figures, spacing, landmarks.has_toes, take.is_kin, onto);

    let (first, last) = (&figures[0], &figures[figures.len() - 1]);
    // The pelvis of one who lies says nothing of the way that its root faces.
    let before = if is_upright(first) { heading(first.ahead()) } else { 0.0 };
    let turned = match play {
        Play::Once if aimed.is_none() && is_upright(last) => {
            heading(Quat::from_rotation_y(-before) * last.ahead())
        }
        // A get-up starts with its left to the root's, so a fall that spins must end so too.
        Play::Hold if is_flat(last) => heading(last.ahead()),
        _ => 0.0,
    };
    // An animator's stance may have the hips far from between the feet.
    let from = keys[0].hips * f32::from(take.is_kin);
    let away = (keys[keys.len() - 1].hips - from).xz().length();
    let stays = play == Play::Loop || feet.is_some();
    let travels = !stays && (away > ON_THE_SPOT[0] || turned.abs() > ON_THE_SPOT[1]);
    let headings = (0..).map(|key| turned * smoothstep(key as f32 * spacing / duration));
    let travel = if travels { follow_hips(&keys, headings, duration) } else { Vec::new() };
    let clip = ActionClip { blow, travel, ..ActionClip::new(name, action, play, duration, keys) };
    if !clip.is_sound(onto.skeleton.joints.len()) {
        return Err(Fault::new(
            "the capture's joints are on top of each other, or it travels over a kilometre",
            "check the file's offsets and `joints`, or choose a part of it with `frames`",
        ));
    }
    let blow =
        blow.map(|time| (frames[0] + (time / take.frame_time).round() as usize).min(frames[1]));
    Ok((clip, ActionFindings { performer: take.performer(landmarks), frames, blow }))
}

/// A figure for each key, and the seconds from the first to the last.
fn resampled(take: &Take, span: [usize; 2], play: Play) -> Result<(Vec<Figure>, f32), Fault> {
    let seconds = (span[1] - span[0]) as f32 * take.frame_time;
    if !(0.0..=LONGEST).contains(&seconds) {
        return Err(Fault::new(
            format!("the action lasts {seconds:.0} s, and the most is {LONGEST} s"),
            "choose a part of it with `frames`, and check the file's frame time",
        ));
    }
    if play == Play::Loop {
        let cycle = Cycle::standing(take, span);
        let mut figures = cycle.keys((cycle.duration * KEY_RATE) as usize);
        figures.push(figures[0]);
        return Ok((figures, cycle.duration));
    }
    let at = |time: f32| {
        let position = (time.max(0.0) / take.frame_time).min((span[1] - span[0]) as f32);
        let before = span[0] + position as usize;
        take.figures[before].lerp(&take.figures[(before + 1).min(span[1])], position.fract())
    };
    let key = |key: usize| {
        let (time, reach) = (key as f32 / KEY_RATE, BLUR * 1.4);
        at(time).lerp(&at(time - reach).lerp(&at(time + reach), 0.5), 0.5)
    };
    let last = ((seconds + TAIL) * KEY_RATE).ceil() as usize;
    Ok(((0..=last).map(key).collect(), last as f32 / KEY_RATE))
}

fn heading(way: Vec3) -> f32 {
    libm::atan2f(way.x, way.z)
}

fn is_upright(figure: &Figure) -> bool {
    (figure.at(HEAD) - figure.between(HIP)).normalize_or_zero().y > 0.6
}

/// Whether it lies on its back or on its belly.
fn is_flat(figure: &Figure) -> bool {
    let across = (figure.at(HIP[0]) - figure.at(HIP[1])).normalize_or(Vec3::Y);
    !is_upright(figure) && across.y.abs() < 0.4
}

/// Where the feet are of one who starts or ends on a seat, and goes no further than to it or from
/// it. The root stays there, while the hips go to the seat and back.
fn seated_feet(figures: &[Figure]) -> Option<Vec3> {
    let floor = figures.iter().map(|own| own.between(ANKLE).y).fold(f32::MAX, f32::min);
    let sits = |own: &Figure| {
        let is_level = |side: usize| {
            (own.at(KNEE[side]) - own.at(HIP[side])).normalize_or_zero().y.abs() < 0.55
        };
        is_level(0) && is_level(1) && own.between(HIP).y - floor > 0.05
    };
    let ends @ [first, last] = [&figures[0], &figures[figures.len() - 1]];
    let is_near = (last.between(HIP) - first.between(HIP)).xz().length() < FARTHEST_SEAT;
    let standing = ends.into_iter().find(|own| !sits(own)).unwrap_or(first);
    (is_near && ends.into_iter().all(is_upright) && ends.into_iter().any(sits))
        .then(|| standing.between(ANKLE))
}

/// From the take's space to that of the root as the clip starts. A fighter stands side on, so a
/// clip with a blow to aim faces the way that the blow goes, unless it is `known` to face ahead.
fn start(
    figures: &[Figure],
    feet: Option<Vec3>,
    blow: Option<usize>,
    play: Play,
    known: Option<Vec3>,
) -> Placed {
    let first = &figures[0];
    let stands = first.at(HEAD).y - first.between(ANKLE).y > 1.2;
    let centre = feet.unwrap_or(first.between(if stands { ANKLE } else { HIP })).with_y(0.0);
    let aim = |figure: &Figure| {
        let limb =
            STRIKERS.into_iter().max_by(|&a, &b| reach(figure, a).total_cmp(&reach(figure, b)));
        limb.map(|limb| figure.at(limb) - centre).filter(|way| way.xz().length() > 0.4)
    };
    // A loop already faces ahead on average.
    let ahead = if play == Play::Loop { Vec3::Z } else { first.ahead() };
    let known = known.filter(|known| play != Play::Loop && known.dot(ahead) > 0.3);
    let ahead = known.or(blow.and_then(|key| aim(&figures[key]))).unwrap_or(ahead);
    let rotation = Quat::from_rotation_y(-heading(ahead));
    Placed { position: rotation * -centre, rotation }
}
