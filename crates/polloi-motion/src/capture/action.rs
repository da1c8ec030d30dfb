//! A capture as an action: its timing, its blow, and where it starts and ends.

use glam::{Quat, Vec3, Vec3Swizzles};

use super::cycle::Cycle;
use super::landmarks::{ANKLE, HEAD, HIP, Landmarks, WRIST};
use super::take::{Figure, Take};
use super::{Capture, Fault, Overrides, Performer, grounding, search};
use crate::action::follow_hips;
use crate::curve::smoothstep;
use crate::{ActionClip, Character, Cover, Placed, Play};

/// Keys a second.
const KEY_RATE: f32 = 30.0;
/// The standard deviation of the blur that takes out capture noise, in seconds.
const BLUR: f32 = 0.012;
/// Seconds for which the last pose is kept, so that a clip has played before it fades out.
const TAIL: f32 = 0.2;
/// An action that is not called `attack` has a blow if a limb flies out this fast, in metres a
/// second.
const SLOWEST_BLOW: f32 = 3.0;
/// Seconds.
const LONGEST: f32 = 600.0;
/// Words in the names of actions that fling a limb out and strike nothing.
const HARMLESS: [&str; 7] = ["hit", "dodge", "roll", "strafe", "jump", "walking", "running"];
/// A clip that ends this near to its start, in metres and in radians, plays on the spot.
const ON_THE_SPOT: [f32; 2] = [0.2, 0.6];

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
            let (key, gain) = blow(&figures);
            let is_harmless = action.split('_').any(|word| HARMLESS.contains(&word));
            let is_sharp = play == Play::Once && !is_harmless && gain > SLOWEST_BLOW * spacing;
            (is_sharp || action == "attack").then_some((key as f32 * spacing).min(duration))
        }
    };
    let aimed = blow.filter(|_| action == "attack" || overrides.blow.is_some());
    let aimed = aimed.map(|time| ((time / spacing).round() as usize).min(figures.len() - 1));
    let start = start(&figures, aimed, play, take.ahead);
    let figures: Vec<Figure> = figures.iter().map(|figure| figure.moved(start)).collect();
    let keys = grounding::keys(&figures, spacing, landmarks.has_toes, take.is_kin, onto);

    let (first, last) = (&figures[0], &figures[figures.len() - 1]);
    let turned = match play {
        Play::Once if aimed.is_none() => {
            heading(Quat::from_rotation_y(-heading(first.ahead())) * last.ahead())
        }
        _ => 0.0,
    };
    // An animator's stance may have the hips far from between the feet.
    let from = keys[0].hips * f32::from(take.is_kin);
    let away = (keys[keys.len() - 1].hips - from).xz().length();
    // The hips go to a seat and back while the root stays at the feet.
    let stays = play == Play::Loop || ["sit_down", "stand_up", "wave"].contains(&action);
    let travels = !stays && (away > ON_THE_SPOT[0] || turned.abs() > ON_THE_SPOT[1]);
    let headings = (0..).map(|key| turned * smoothstep(key as f32 * spacing / duration));
    let clip = ActionClip {
        name: name.into(),
        action: action.into(),
        play,
        cover: Cover::usual(action),
        reaction: None,
        distance: None,
        duration,
        fade: match action {
            "hit" | "fall" => 0.12,
            _ if play == Play::Loop => 0.5,
            _ => 0.25,
        },
        blow,
        travel: if travels { follow_hips(&keys, headings, duration) } else { Vec::new() },
        keys,
        own: Vec::new(),
        entry: Default::default(),
    };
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

const STRIKERS: [usize; 4] = [WRIST[0], WRIST[1], ANKLE[0], ANKLE[1]];

/// How far a hand or a foot is from the hips, over the ground.
fn reach(figure: &Figure, limb: usize) -> f32 {
    (figure.at(limb) - figure.between(HIP)).xz().length()
}

/// The key on which the hand or foot that flies out fastest has gone as far as it goes, and the
/// most that it gained from one key to the next.
fn blow(figures: &[Figure]) -> (usize, f32) {
    let gain =
        |(key, limb): (usize, usize)| reach(&figures[key + 1], limb) - reach(&figures[key], limb);
    let last = figures.len() - 1;
    let all = (0..last).flat_map(|key| STRIKERS.map(|limb| (key, limb)));
    let (fastest, limb) = all.max_by(|&a, &b| gain(a).total_cmp(&gain(b))).unwrap_or_default();
    let most = gain((fastest, limb));
    ((fastest..last).find(|&key| gain((key, limb)) < 0.1 * most).unwrap_or(last), most)
}

fn heading(way: Vec3) -> f32 {
    libm::atan2f(way.x, way.z)
}

/// From the take's space to that of the root as the clip starts. A fighter stands side on, so a
/// clip with a blow to aim faces the way that the blow goes, unless it is `known` to face ahead.
fn start(figures: &[Figure], blow: Option<usize>, play: Play, known: Option<Vec3>) -> Placed {
    let first = &figures[0];
    let stands = first.at(HEAD).y - first.between(ANKLE).y > 1.2;
    let centre = first.between(if stands { ANKLE } else { HIP }).with_y(0.0);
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
