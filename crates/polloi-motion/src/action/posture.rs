//! Sitting: the ways from a seat to standing and back, which every change of action takes.

use super::act::{GAIT, SECOND};
use crate::{Act, ActionClip, ActionId, Library};

/// Seconds that one who starts seated has sat already, so that nothing is still fading in.
const SETTLED: f32 = 20.0;

/// The actions that start or end on a seat, and that which starts on the ground.
#[derive(Clone, Copy)]
pub(crate) struct Postures {
    sit: Option<ActionId>,
    stand_up: Option<ActionId>,
    sit_down: Option<ActionId>,
    wave: Option<ActionId>,
    pub get_up: Option<ActionId>,
}

impl Postures {
    /// `actions` has an entry for each clip.
    pub fn of(clips: &[ActionClip], actions: &[ActionId]) -> Self {
        let [sit, stand_up, sit_down, wave] = ["sit", "stand_up", "sit_down", "wave"]
            .map(|name| clips.iter().position(|clip| clip.action == name));
        // A studio's `wave` may be a greeting by one who stands.
        let height = |clip: usize| clips[clip].keys[0].hips.y;
        let wave = wave.filter(|&wave| sit.is_some_and(|sit| height(wave) < height(sit) + 0.15));
        let [sit, stand_up, sit_down, wave] =
            [sit, stand_up, sit_down, wave].map(|clip| clip.map(|clip| actions[clip]));
        let get_up = clips.iter().position(|clip| clip.action == "get_up").map(|at| actions[at]);
        Self { sit, stand_up, sit_down, wave, get_up }
    }
}

impl Library {
    /// The action `sit`, if the character has it.
    #[inline]
    pub fn sitting(&self) -> Option<ActionId> {
        self.repertoire.postures.sit
    }

    /// The act of one who has long been sitting.
    pub fn seated(&self, random: u32) -> Act {
        let mut act = Act::default();
        if let Some(sit) = self.sitting() {
            self.start(&mut act, sit, random);
            act.layers[0].age = (SETTLED * SECOND) as i32;
        }
        act
    }

    /// What to play next, on the way to what is asked for.
    #[inline]
    pub(super) fn by_posture(&self, act: &Act, asked: Option<ActionId>) -> Option<ActionId> {
        let Postures { sit, stand_up, sit_down, wave, .. } = self.repertoire.postures;
        let asked = asked.filter(|&asked| !self.is_up_already(act, asked));
        let action = asked.map(|asked| self.whole_action(asked));
        let needs_seat = action.is_some() && [sit, sit_down, wave].contains(&action);
        match (sit.is_some() && self.playing(act) == sit, needs_seat) {
            (true, true) if action != sit_down => asked,
            (true, true) => sit,
            (true, false) => stand_up.or(asked),
            (false, true) => sit_down.or(asked),
            (false, false) => asked.filter(|_| action != stand_up),
        }
    }

    /// Whether one who is not on the ground is asked to rise from it.
    #[inline]
    fn is_up_already(&self, act: &Act, asked: ActionId) -> bool {
        let performer = self.performer();
        let is_down = |clip: &ActionClip| clip.is_down(performer, clip.keys.len() - 1);
        Some(self.whole_action(asked)) == self.repertoire.postures.get_up
            && performer.actions[self.repertoire.choices[asked.0 as usize][0]].is_down(performer, 0)
            && !self.clip_of(&act.layers[0]).is_some_and(is_down)
    }

    /// An action that has just ended on the seat gives way to sitting, and not to the gait.
    #[inline]
    pub(super) fn stay_seated(&self, act: &mut Act, played: Option<ActionId>, random: u32) {
        let Postures { sit, sit_down, wave, .. } = self.repertoire.postures;
        if act.layers[0].clip == GAIT
            && played.is_some()
            && [sit_down, wave].contains(&played)
            && let Some(sit) = sit
        {
            self.start(act, sit, random);
        }
    }
}
