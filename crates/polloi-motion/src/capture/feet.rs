//! When a cycle's feet are on the ground, and their tracks over the mannequin's soles.

use glam::{Quat, Vec2, Vec3, Vec3Swizzles};

use super::Fault;
use super::cycle::{Cycle, calibration};
use super::landmarks::{ANKLE, HIP, TOE};
use super::take::Figure;
use crate::clip::FOOT_KEYS;
use crate::curve::lerp;
use crate::foot::Sole;
use crate::mannequin::{self, outwards};
use crate::{Action, Character, FootTrack, SwingKey};

/// The least distance of a footprint from the line of travel, so that the shoes pass each other.
const NARROWEST: f32 = 0.055;
/// The most that a walker or one who stands is raised to straighten the knees, in metres.
const MOST_STRAIGHTENING: f32 = 0.02;
/// An animator's foot is down when its heel or its ball is this low, in metres, and going back.
const TOUCHING: f32 = 0.03;
/// An animator's foot that is down for the first part of a cycle walks, and stays for the second.
/// Such walks often change feet in an instant, which any blend or longer stride would make a hop.
const WALKING: [f32; 2] = [0.42, 0.6];

pub(super) struct Steps {
    pub feet: [FootTrack; 2],
    /// The file's frames on which each foot lands and lifts.
    pub contacts: [Option<[usize; 2]>; 2],
    /// What to add to a figure's heights to stand it on the ground.
    pub raise: f32,
}

impl Steps {
    pub fn action(&self) -> Action {
        if self.feet[0].duty + self.feet[1].duty > 1.0 { Action::Walk } else { Action::Run }
    }
}

/// One foot, as it is when it lies flat.
pub(super) struct Flat {
    side: usize,
    /// From the captured ankle's rotation to the mannequin's.
    calibration: Quat,
    toe_out: f32,
    ankle: Vec3,
}

impl Flat {
    pub fn of(figures: &[Figure], side: usize, has_toes: bool) -> Self {
        let mean =
            |at: usize| figures.iter().map(|f| f.at(at)).sum::<Vec3>() / figures.len() as f32;
        let (ankle, toe) = (mean(ANKLE[side]), mean(TOE[side]));
        let heading = match has_toes {
            true => libm::atan2f(toe.x - ankle.x, toe.z - ankle.z),
            false => 0.1 * outwards(side),
        };
        let pair =
            |figure: &Figure| (figure.0[ANKLE[side]].rotation, Quat::from_rotation_y(heading));
        Self {
            side,
            calibration: calibration(figures.iter().map(pair)),
            toe_out: (heading * outwards(side)).clamp(0.07, 0.35) * outwards(side),
            ankle,
        }
    }

    pub fn rotation(&self, figure: &Figure) -> Quat {
        figure.0[ANKLE[self.side]].rotation * self.calibration
    }

    fn pitch(&self, figure: &Figure) -> f32 {
        let ahead = self.rotation(figure) * Vec3::Z;
        libm::atan2f(-ahead.y, ahead.z)
    }
}

/// The feet of an idle, which stay where they are on average.
pub(super) fn standing(cycle: &Cycle, has_toes: bool, onto: &Character) -> Steps {
    let flats = [0, 1].map(|side| Flat::of(&cycle.figures, side, has_toes));
    let feet = flats.each_ref().map(|flat| {
        FootTrack::shuffle(apart(flat.ankle.xz(), flat.side, 2.0 * NARROWEST), flat.toe_out)
    });
    let raise = raise(&flats, onto) + straightening(cycle, [0.0, 0.5], onto);
    Steps { feet, contacts: [None; 2], raise }
}

/// The feet of a walk or run. It retimes the cycle so that they land at phases 0 and 0.5.
pub(super) fn steps(
    cycle: &mut Cycle,
    given: [Option<[usize; 2]>; 2],
    has_toes: bool,
    onto: &Character,
) -> Result<Steps, Fault> {
    let sole = Sole::of(&onto.skeleton, &onto.rig);
    let flats = [0, 1].map(|side| {
        // A foot is flat when its ankle is stillest.
        let speeds = speeds(cycle, |figure| figure.at(ANKLE[side]));
        let mut order: Vec<usize> = (0..speeds.len()).collect();
        order.sort_by(|&a, &b| speeds[a].total_cmp(&speeds[b]));
        let stillest = order[..order.len() / 12].iter().map(|&index| cycle.figures[index]);
        Flat::of(&stillest.collect::<Vec<_>>(), side, has_toes)
    });

    let (start, length) = (cycle.frames[0] as f32, (cycle.frames[1] - cycle.frames[0]) as f32);
    let stances = [0, 1].map(|side| match given[side] {
        Some(frames) => frames.map(|frame| (frame as f32 - start) / length),
        None => stance(cycle, &flats[side], onto),
    });
    let contacts = stances.map(|phases| {
        Some(phases.map(|phase| (start + phase.rem_euclid(1.0) * length).round() as usize))
    });
    let span = |from: f32, to: f32| (to - from).rem_euclid(1.0);
    if !(0.3..0.7).contains(&span(stances[0][0], stances[1][0]))
        || stances.iter().any(|&[lands, lifts]| !(0.08..0.85).contains(&span(lands, lifts)))
    {
        return Err(Fault::new(
            format!("the feet do not land in turn between frames {start} and {}", start + length),
            "give each foot's landing and lifting frame with `left_contact` and `right_contact`, \
             or choose a steadier cycle with `loop`",
        ));
    }

    let retimed = cycle.retime(stances.map(|stance| stance[0]));
    let feet = [0, 1].map(|side| {
        let duty = span(0.5 * side as f32, retimed(stances[side][1]));
        track(cycle, &flats[side], duty, &sole)
    });
    let mut steps = Steps { feet, contacts, raise: raise(&flats, onto) };
    if steps.action() == Action::Walk {
        steps.raise += straightening(cycle, [0.28, 0.78], onto);
    }
    Ok(steps)
}

pub(super) fn raise(flats: &[Flat; 2], onto: &Character) -> f32 {
    -onto.rig.heel.y - 0.5 * (flats[0].ankle.y + flats[1].ankle.y)
}

/// Skeletons fitted to markers tend to have bent knees, which on the mannequin read as a crouch.
/// At `phases`, each leg bears the weight and should be nearly straight.
fn straightening(cycle: &Cycle, phases: [f32; 2], onto: &Character) -> f32 {
    let [left, right] = [0, 1].map(|side| {
        let figure = cycle.at(phases[side]);
        figure.at(HIP[side]).distance(figure.at(ANKLE[side]))
    });
    (0.99 * onto.leg_length() - left.max(right)).clamp(0.0, MOST_STRAIGHTENING)
}

fn apart(home: Vec2, side: usize, least: f32) -> Vec2 {
    home.with_x((home.x * outwards(side)).max(least) * outwards(side))
}

/// A point's speed over the ground at each figure.
fn speeds(cycle: &Cycle, point: impl Fn(&Figure) -> Vec3) -> Vec<f32> {
    let count = cycle.figures.len();
    let speed = |index: usize| {
        let [before, after] = [count - 1, 1].map(|by| point(&cycle.figures[(index + by) % count]));
        ((after - before) * (0.5 * count as f32 / cycle.duration) + Vec3::Z * cycle.speed).length()
    };
    (0..count).map(speed).collect()
}

/// The phases that begin and end the longest time for which some part of a foot is still.
fn stance(cycle: &Cycle, flat: &Flat, onto: &Character) -> [f32; 2] {
    let on_sole = |figure: &Figure, offset: Vec3| {
        figure.at(ANKLE[flat.side]) + flat.rotation(figure) * offset
    };
    // An actor's foot is more like the mannequin's than like a rig's.
    let usual =
        [mannequin::rig().heel, mannequin::skeleton().joints[mannequin::LEGS[0].ball].offset];
    let [heel, ball] = usual.map(|offset| speeds(cycle, |figure| on_sole(figure, offset)));
    let points = [heel, ball, speeds(cycle, |figure| figure.at(TOE[flat.side]))];
    let (count, limit) = (cycle.figures.len(), 0.15 + 0.25 * cycle.speed);
    let touches = |index: usize| {
        let ends = [onto.rig.heel, onto.skeleton.joints[onto.rig.legs[0].ball].offset];
        let is_low =
            |end: &Vec3| on_sole(&cycle.figures[index], *end).y - end.y < flat.ankle.y + TOUCHING;
        let [from, to] =
            [index, (index + 1) % count].map(|at| cycle.figures[at].at(TOE[flat.side]));
        cycle.is_on_the_spot && to.z < from.z && ends.iter().any(is_low)
    };
    let is_down = |index: &usize| {
        touches(index % count) || points.iter().any(|speeds| speeds[index % count] < limit)
    };
    let length = |start: usize| (start..start + count).take_while(is_down).count();
    let start = (0..count).max_by_key(|&start| length(start)).unwrap_or(0);
    let mut duty = length(start) as f32 / count as f32;
    if cycle.is_on_the_spot && duty > WALKING[0] {
        duty = duty.max(WALKING[1]);
    }
    let lands = (start as f32 - 0.5) / count as f32;
    [lands, lands + duty]
}

fn track(cycle: &Cycle, flat: &Flat, duty: f32, sole: &Sole) -> FootTrack {
    let (side, stride) = (flat.side, cycle.speed * cycle.duration);
    // The ankle, from where the root is in the middle of the stance, and the foot's pitch.
    let foot = |since_landing: f32| {
        let figure = cycle.at(0.5 * side as f32 + since_landing);
        let travel = Vec3::Z * stride * (since_landing - 0.5 * duty);
        (figure.at(ANKLE[side]) + travel, flat.pitch(&figure))
    };
    let parts = (0..FOOT_KEYS).map(|key| key as f32 / (FOOT_KEYS - 1) as f32);
    let stance: Vec<(Vec3, f32)> = parts.clone().map(|part| foot(part * duty)).collect();
    let prints = stance.iter().map(|&(ankle, pitch)| (ankle - sole.roll(pitch)).xz());

    let (start, end) = (foot(duty).0, foot(1.0).0);
    let swing = parts.map(|part| {
        let (ankle, pitch) = foot(lerp(duty, 1.0, part));
        let progress = (ankle.z - start.z) / (end.z - start.z).max(0.01);
        let off = ankle - lerp(start, end, progress);
        SwingKey { progress, lift: off.y, sway: off.x, pitch }
    });
    FootTrack {
        duty,
        home: apart(prints.sum::<Vec2>() / FOOT_KEYS as f32, side, NARROWEST),
        toe_out: flat.toe_out,
        stance: stance.iter().map(|key| key.1).collect(),
        swing: swing.collect(),
    }
}
