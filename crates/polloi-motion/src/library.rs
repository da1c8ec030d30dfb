//! A character's clips, made ready to play, and each agent's own choice among them.

use std::sync::{Arc, OnceLock};

use glam::{Quat, Vec2, Vec3};

use crate::action::Repertoire;
use crate::changes::Changes;
use crate::curve::{lerp, locate, squad, squad_control};
use crate::foot::Sole;
use crate::gait::Bracket;
use crate::legged::Legged;
use crate::sample::RUNG;
use crate::{Action, Character, Clip, State};

/// Distinct ladders for one character.
const LADDERS: usize = 256;
/// Clips within this ratio of speed are alternatives, and one agent uses only one of them.
const BAND: f32 = 1.25;
/// Cycles a second of one who steps on the spot.
const SHUFFLE_CADENCE: f32 = 0.9;
/// People break into a run at about this speed, in metres a second.
const FASTEST_WALK: f32 = 2.2;
/// The height of such a person's hip joints, in metres.
const USUAL_HIP: f32 = 0.92;

/// A character, ready to play.
pub struct Library {
    character: Character,
    /// Unless the character is its own.
    performer: Option<Character>,
    /// For each clip, every rotation with its Squad control point.
    splines: Vec<Vec<[Quat; 2]>>,
    ladders: Vec<Ladder>,
    pub(crate) repertoire: Repertoire,
    pub(crate) changes: Changes,
    pub(crate) sole: Sole,
    pub(crate) legged: Option<Arc<Legged>>,
    /// The joints that clips turn: all but the legs.
    pub(crate) played: Vec<usize>,
    pub(crate) middle: OnceLock<Vec3>,
    pub(crate) bones: OnceLock<crate::limp::Bones>,
    pub(crate) physique: OnceLock<crate::Physique>,
}

/// One agent's clips in order of speed: an idle, then walks, then runs. It blends two neighbours.
pub struct Ladder {
    pub(crate) rungs: Vec<(usize, Tread)>,
    /// The speeds of the rungs, again, for a search that reads one line of memory.
    pub(crate) speeds: Speeds,
    pub(crate) first_run: usize,
    /// Scales the cadence, so that two at one speed drift out of step.
    pub(crate) tempo: f32,
    /// The speed at which it breaks into a run.
    pub(crate) fastest_walk: f32,
    /// Whether its stride is its clip's, so that its cadence must follow its speed exactly.
    pub(crate) is_creature: bool,
    /// A creature's legs, if they step in its slowest gait.
    pub(crate) legged: Option<Arc<Legged>>,
    /// That of [`Character::stature`].
    pub(crate) stature: f32,
}

/// The speeds of a ladder's lowest rungs. Those that it lacks are infinite.
#[derive(Clone, Copy)]
pub(crate) struct Speeds([f32; 9]);

impl Speeds {
    pub fn of(rungs: &[(usize, Tread)]) -> Self {
        Self(std::array::from_fn(|at| rungs.get(at).map_or(f32::INFINITY, |own| own.1.speed)))
    }
}

/// What the gait needs to know of a clip, or of a blend.
#[derive(Clone, Copy)]
pub(crate) struct Tread {
    pub speed: f32,
    pub cadence: f32,
    pub duty: Vec2,
    pub toe_out: Vec2,
    pub home: [Vec2; 2],
}

impl Library {
    /// Prepares a sound character.
    pub fn new(shown: Character) -> Self {
        let performer = shown.puppet.is_some().then(|| shown.performer());
        let character = performer.as_ref().unwrap_or(&shown);
        let joints = character.skeleton.joints.len();
        let spline = |clip: &Clip| {
            let (keys, count) = (&clip.rotations, clip.rotations.len());
            let control = |at: usize| {
                squad_control(
                    keys[(at + count - joints) % count],
                    keys[at],
                    keys[(at + joints) % count],
                )
            };
            (0..count).map(|at| [keys[at], control(at)]).collect()
        };
        let in_a_leg = |joint: &usize| {
            character
                .rig
                .legs
                .iter()
                .any(|leg| [leg.hip, leg.knee, leg.ankle, leg.ball].contains(joint))
        };
        let bands = bands(&character.clips);
        let legged = Legged::of(&shown).map(Arc::new);
        // The change of gait goes by the height of the hips, and a rig's feet can add much to that.
        let taller = (character.leg_length() - character.rig.heel.y) / USUAL_HIP;
        let fastest_walk = FASTEST_WALK * if taller > 1.05 { taller.min(2.0).sqrt() } else { 1.0 };
        let library = Self {
            changes: Changes::default(),
            splines: character.clips.iter().map(spline).collect(),
            ladders: (0..LADDERS)
                .map(|index| Ladder::new(&character.clips, &bands, index, fastest_walk))
                .map(|ladder| ladder.at_stature(shown.stature()))
                .map(
                    |ladder| {
                        if shown.is_creature() { ladder.for_a_creature(&legged) } else { ladder }
                    },
                )
                .collect(),
            repertoire: Repertoire::of(character),
            sole: Sole::of(&character.skeleton, &character.rig),
            played: (0..joints).filter(|joint| !in_a_leg(joint)).collect(),
            middle: OnceLock::new(),
            bones: OnceLock::new(),
            physique: OnceLock::new(),
            legged,
            character: shown,
            performer,
        };
        Self { changes: Changes::of(&library), ..library }
    }

    /// The character.
    pub fn character(&self) -> &Character {
        &self.character
    }

    /// The character as its clips know it. The gait, actions and IK all work on this skeleton, and
    /// only a finished pose is carried over to that of [`Self::character`].
    pub(crate) fn performer(&self) -> &Character {
        self.performer.as_ref().unwrap_or(&self.character)
    }

    /// The ladder of the agent who drew the random number `style`.
    #[inline]
    pub fn ladder(&self, style: u32) -> &Ladder {
        &self.ladders[style as usize % LADDERS]
    }

    /// A function from a joint to its rotation in one clip, at a phase from 0 to 1.
    #[inline]
    pub(crate) fn rotations(&self, clip: usize, phase: f32) -> impl Fn(usize) -> Quat {
        let (keys, joints) = (&self.splines[clip], self.performer().skeleton.joints.len());
        let (before, after, part) = locate(keys.len() / joints, phase);
        let [before, after] = [before, after].map(|key| &keys[key * joints..][..joints]);
        #[inline(always)]
        move |joint| squad(before[joint], after[joint], part)
    }
}

/// The clips' indices in groups of alternatives, slowest group first.
fn bands(clips: &[Clip]) -> Vec<Vec<usize>> {
    let mut order: Vec<usize> = (0..clips.len()).collect();
    let rank = |index: usize| clips[index].action as u8;
    order.sort_by(|&a, &b| rank(a).cmp(&rank(b)).then(clips[a].speed.total_cmp(&clips[b].speed)));
    let mut bands: Vec<Vec<usize>> = Vec::new();
    for index in order {
        let fits = |first: usize| {
            rank(first) == rank(index) && clips[index].speed <= clips[first].speed * BAND
        };
        match bands.last_mut().filter(|band| fits(band[0])) {
            Some(band) => band.push(index),
            None => bands.push(vec![index]),
        }
    }
    bands
}

impl Ladder {
    fn new(clips: &[Clip], bands: &[Vec<usize>], index: usize, fastest_walk: f32) -> Self {
        let mut rungs: Vec<(usize, Tread)> = Vec::new();
        for band in bands {
            // The same place in every band, so an agent keeps its manner as its speed changes.
            let clip = band[index % band.len()];
            let tread = Tread::of(&clips[clip]);
            if rungs.last().is_none_or(|below| tread.speed > below.1.speed * 1.05) {
                rungs.push((clip, tread));
            }
        }
        if rungs.len() == 1 {
            // A blend needs two, even where a damaged cache has an idle that outruns every gait.
            rungs.push(rungs[0]);
        }
        let first_run = rungs.partition_point(|rung| clips[rung.0].action != Action::Run);
        Self {
            speeds: Speeds::of(&rungs),
            rungs,
            first_run,
            tempo: 0.96 + 0.08 * index as f32 / LADDERS as f32,
            fastest_walk,
            is_creature: false,
            legged: None,
            stature: 1.0,
        }
    }

    /// The place on the ladder, in rungs, that suits a speed.
    #[inline]
    pub(crate) fn rung_for(&self, speed: f32) -> f32 {
        self.bracket(speed).rung_for(speed)
    }

    #[inline(always)]
    pub(crate) fn bracket(&self, speed: f32) -> Bracket {
        let (mut lower, Speeds(speeds)) = (0, &self.speeds);
        for &own in &speeds[1..] {
            lower += usize::from(own <= speed);
        }
        let [slower, faster] = match speeds.get(lower..lower + 2) {
            Some(&[slower, faster]) if faster < f32::INFINITY => [slower, faster],
            _ => {
                lower = self.rungs[1..].iter().filter(|own| own.1.speed <= speed).count();
                [lower, (lower + 1).min(self.rungs.len() - 1)].map(|at| self.rungs[at].1.speed)
            }
        };
        Bracket {
            lower: lower as i32,
            slower,
            faster,
            first_run: self.first_run as i32,
            fastest_walk: self.fastest_walk,
        }
    }

    /// The lower of the two rungs that blend at a place, and the weight of the one above it.
    #[inline]
    pub(crate) fn split(&self, rung: f32) -> (usize, f32) {
        let lower = usize::from(rung as u8).min(self.rungs.len() - 2);
        (lower, (rung - lower as f32).clamp(0.0, 1.0))
    }

    #[inline(always)]
    pub(crate) fn tread(&self, rung: f32) -> Tread {
        let (lower, weight) = self.split(rung);
        let (slower, faster) = (&self.rungs[lower].1, &self.rungs[lower + 1].1);
        Tread {
            speed: lerp(slower.speed, faster.speed, weight),
            cadence: lerp(slower.cadence, faster.cadence, weight),
            duty: lerp(slower.duty, faster.duty, weight),
            toe_out: lerp(slower.toe_out, faster.toe_out, weight),
            home: [0, 1].map(|side| lerp(slower.home[side], faster.home[side], weight)),
        }
    }

    /// With a quarter of a run in the blend, both feet begin to leave the ground.
    #[inline]
    pub(crate) fn state(&self, rung: i32) -> State {
        if rung < RUNG / 5 {
            State::Idle
        } else if rung < self.first_run as i32 * RUNG - 3 * RUNG / 4 {
            State::Walk
        } else {
            State::Run
        }
    }
}

impl Tread {
    fn of(clip: &Clip) -> Self {
        let [left, right] = &clip.feet;
        Self {
            speed: clip.speed,
            cadence: if clip.action == Action::Idle {
                SHUFFLE_CADENCE
            } else {
                1.0 / clip.duration
            },
            duty: Vec2::new(left.duty, right.duty),
            toe_out: Vec2::new(left.toe_out, right.toe_out),
            home: [left.home, right.home],
        }
    }
}
