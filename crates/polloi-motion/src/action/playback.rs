//! Starts actions, and moves them on by a step.
//!
//! A simulation calls [`Library::advance`] once a step for every agent, and moves the agent as the
//! [`Progress`] says. The gait goes on beneath: call [`crate::follow_roots`] as ever, and it keeps
//! footprints under one who lunges or falls.

use glam::{Vec2, Vec3Swizzles};

use super::act::{AT_ONCE, GAIT, Layer, SECOND};
use super::likeness::Outlines;
use super::posture::Postures;
use super::reel::Reel;
use crate::curve::{lerp, smoothstep};
use crate::gait::to_own;
use crate::sample::whole;
use crate::{Act, ActionClip, Character, Cover, Library, Play};

/// Seconds that the gait takes to fade back in, and the least that limbs take to follow any clip. A
/// clip that plays once gives way this long before its end.
const RELEASE: f32 = 0.3;
/// Seconds that any clip takes to fade in over one who has fallen.
const RISING: f32 = 0.8;

/// One of a [`Library`]'s actions. It means nothing to another library.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ActionId(pub(super) u32);

/// What an agent's actions did in one step. Playback speed is already counted in.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Progress {
    /// Metres that the root must move, left and ahead by its heading before the step.
    pub travel: Vec2,
    /// Radians that it must turn. Where there is travel the gait would turn to face it, so while
    /// [`Self::carries`] give this over the step's length as [`crate::Stride::turn`].
    pub turn: f32,
    /// Whether the clip decides where the root goes, as in a fall and after it.
    pub carries: bool,
    /// Whether a blow lands as this step ends. [`Library::start`] the reaction after its agent has
    /// advanced through this same step.
    pub blow: bool,
    /// From 0 to 1: the share of its walking that the agent must give up.
    pub holds_still: f32,
}

/// A character's actions, and the clips of each.
pub(crate) struct Repertoire {
    /// Indices into [`Character::actions`]: those of each action, and then each selection.
    pub(super) choices: Vec<Vec<usize>>,
    /// For each clip.
    pub(super) actions: Vec<ActionId>,
    lying: Vec<Option<[Vec2; 2]>>,
    pub(super) postures: Postures,
    pub(super) reels: Vec<Reel>,
    pub(super) outlines: Outlines,
    pub(super) distances: Vec<Option<f32>>,
    /// For each joint, whether it is between the hips and the head.
    pub(super) trunk: Vec<bool>,
}

impl Repertoire {
    pub fn of(character: &Character) -> Self {
        let clips = &character.actions;
        let (mut choices, mut actions) = (Vec::<Vec<usize>>::new(), Vec::new());
        for (index, clip) in clips.iter().enumerate() {
            let known = choices.iter().position(|choice| clips[choice[0]].action == clip.action);
            let action = known.unwrap_or(choices.len());
            choices.resize(choices.len().max(action + 1), Vec::new());
            choices[action].push(index);
            actions.push(ActionId(action as u32));
        }
        let joints = &character.skeleton.joints;
        let spine = || std::iter::successors(Some(character.rig.head), |&at| joints[at].parent);
        Self {
            postures: Postures::of(clips, &actions),
            choices,
            actions,
            lying: clips.iter().map(|clip| lying(character, clip)).collect(),
            reels: clips.iter().map(|clip| Reel::of(character, clip)).collect(),
            distances: clips.iter().map(|clip| clip.striking_distance(character)).collect(),
            outlines: Outlines::of(character),
            trunk: (0..joints.len()).map(|joint| spine().any(|at| at == joint)).collect(),
        }
    }
}

/// The head and the feet of one who is left lying by a clip, in the space that it began in.
fn lying(character: &Character, clip: &ActionClip) -> Option<[Vec2; 2]> {
    let last =
        clip.keys.last().filter(|_| clip.play == Play::Hold && clip.cover != Cover::Upper)?;
    let (rig, mut places) = (&character.rig, Vec::new());
    character.skeleton.place(last.hips, &last.rotations().collect::<Vec<_>>(), &[], &mut places);
    let [left, right] = rig.legs.map(|leg| places[leg.ankle].position.xz());
    let head = places[rig.head].position;
    // A stout trunk or a large head keeps the head high.
    let reclines = clip.is_down(character, clip.keys.len() - 1)
        && head.y - last.hips.y < 0.5 * character.leg_length();
    (reclines || head.y < 0.6 * character.leg_length()).then_some([head.xz(), left.midpoint(right)])
}

fn ahead(heading: f32) -> Vec2 {
    Vec2::from(libm::sincosf(heading))
}

impl Library {
    /// The action with this name, in any case. Idle, walk and run are the gait's, and not actions.
    pub fn action(&self, name: &str) -> Option<ActionId> {
        let mut clips = self.performer().actions.iter();
        let clip = clips.position(|clip| clip.action.eq_ignore_ascii_case(name))?;
        Some(self.repertoire.actions[clip])
    }

    /// The action that plays. One that plays once has ended when it begins to fade out.
    #[inline]
    pub fn playing(&self, act: &Act) -> Option<ActionId> {
        self.repertoire.actions.get(act.layers[0].index()?).copied()
    }

    /// Whether a clip that plays once, or holds, has the agent, so that asking starts nothing.
    #[inline]
    pub fn is_busy(&self, act: &Act) -> bool {
        self.clip_of(&act.layers[0]).is_some_and(|clip| match clip.play {
            Play::Hold => act.layers[0].cover(clip) != Cover::Upper,
            play => play == Play::Once,
        })
    }

    /// Interrupts whatever plays with one of an action's clips, and not the one that it played last.
    /// Before [`Self::advance`] it starts as the step begins, and after it as the step ends.
    pub fn start(&self, act: &mut Act, action: ActionId, random: u32) {
        let random = random.wrapping_mul(0x9e37_79b1);
        let clip = self.way_up(act, action).unwrap_or_else(|| self.draw(act, action, random));
        let loops = self.performer().actions[clip].play == Play::Loop;
        let rising = if self.lying(act).is_some() { RISING } else { 0.0 };
        act.push(clip as i32 + 1, if loops { (random >> 4) as u16 } else { 0 }, rising);
        self.ease_in(act, random);
    }

    /// Plays on for `step` seconds, at `playback` times normal speed.
    ///
    /// `asked` starts as soon as the agent is not [busy](Self::is_busy), with `random` to choose its
    /// clip, so one that plays once repeats while it is asked for. A loop ends when it is not.
    #[inline]
    pub fn advance(
        &self,
        act: &mut Act,
        asked: Option<ActionId>,
        random: u32,
        playback: f32,
        step: f32,
    ) -> Progress {
        act.set_playback(playback);
        act.age_drops(step);
        let elapsed = act.elapsed(step);
        act.gained = act.gained.wrapping_add(elapsed - whole(step * SECOND));
        let asked = self.by_posture(act, asked);
        if !self.is_busy(act) && !self.obeys(act, asked) {
            match asked {
                Some(action) => self.start(act, action, random),
                None => {
                    act.push(GAIT, 0, self.clip_of(&act.layers[0]).map_or(0.0, |clip| clip.fade));
                    self.ease_in(act, random);
                }
            }
        }
        if act.layers[0].clip == 0 {
            return Progress::default();
        }
        let (played, progress) = (self.playing(act), self.play_on(act, elapsed));
        self.stay_seated(act, played, random);
        progress
    }

    fn play_on(&self, act: &mut Act, elapsed: i32) -> Progress {
        let mut progress = Progress::default();
        let newest = act.layers[0];
        for layer in act.layers.iter_mut().rev().filter(|layer| layer.clip != 0) {
            let (clip, before) = (self.clip_of(layer), *layer);
            layer.age = layer.age.saturating_add(elapsed);
            let own = clip.map_or_else(Progress::default, |clip| clip.progress(&before, layer));
            // What a clip travels at its start is not faded, or its feet would slip.
            let [weight, _] = self.weights(layer, 0.0);
            progress = Progress {
                travel: progress.travel * (1.0 - weight) + own.travel,
                turn: progress.turn * (1.0 - weight) + own.turn,
                carries: own.carries || (progress.carries && weight < 1.0),
                blow: own.blow && before == newest,
                holds_still: lerp(progress.holds_still, own.holds_still, weight),
            };
        }
        if let Some(full) = act.layers.iter().position(|layer| self.weights(layer, 0.0)[1] == 1.0) {
            let kept = full + usize::from(act.layers[full].clip != GAIT);
            act.layers[kept..].fill(Layer::default());
        }
        if let Some(clip) = self.clip_of(&act.layers[0]) {
            let ends = (clip.duration - RELEASE).max(clip.blow.unwrap_or(0.0)).max(clip.fade);
            if clip.play == Play::Once && act.layers[0].age >= whole(ends * SECOND) {
                act.push(GAIT, 0, 0.0);
            }
        }
        progress
    }

    /// From the moment that a fall starts: where the head and the feet will lie, left and ahead of
    /// where the root is now.
    pub fn lying(&self, act: &Act) -> Option<[Vec2; 2]> {
        let playing = act.playing().filter(|_| !act.layers[0].is_confined())?;
        let ends = (*self.repertoire.lying.get(playing.clip)?)?;
        let root = self.performer().actions[playing.clip].travelled(playing.time);
        Some(ends.map(|end| to_own(ahead(root.z), end - root.xy())))
    }

    #[inline]
    pub(super) fn clip_of(&self, layer: &Layer) -> Option<&ActionClip> {
        self.performer().actions.get(layer.index()?)
    }

    /// How far a layer's trunk and its limbs have faded in, `later` seconds on. A trunk can recoil
    /// at once, but a limb may have a long way to come.
    #[inline]
    pub(super) fn weights(&self, layer: &Layer, later: f32) -> [f32; 2] {
        if layer.manner & AT_ONCE != 0 {
            return [f32::from(layer.seconds() + later >= 0.0); 2];
        }
        let fade = self.clip_of(layer).map_or(RELEASE, |clip| clip.fade).max(layer.least_fade());
        [fade, fade.max(RELEASE)].map(|fade| smoothstep((layer.seconds() + later) / fade))
    }
}

impl ActionClip {
    fn progress(&self, before: &Layer, after: &Layer) -> Progress {
        let [from, to] = [before, after].map(|at| at.playing(0.0).map_or(0.0, |at| at.time));
        let cover = after.cover(self);
        let mut progress = Progress {
            holds_still: f32::from(cover == Cover::Whole),
            carries: !self.travel.is_empty() && cover != Cover::Upper,
            ..Progress::default()
        };
        if progress.carries && from < self.duration {
            let (from, to) = (self.travelled(from), self.travelled(to));
            (progress.travel, progress.turn) =
                (to_own(ahead(from.z), (to - from).xy()), (to - from).z);
        }
        if let Some(blow) = self.blow {
            // The step whose end is nearest to the blow has it.
            let early = 0.5 * (to - from);
            let struck = |time: f32| match self.play {
                Play::Loop => libm::floorf((time + early - blow) / self.duration),
                _ => f32::from(time > 0.0 && time + early >= blow),
            };
            progress.blow = struck(to) > struck(from);
        }
        progress
    }
}
