//! An attack and the reaction that was made for it.

use crate::mannequin::{ARMS, LEGS};
use crate::{Act, ActionClip, Character, Library, Playing, Wardrobe};

/// From a wrist or an ankle that strikes to the middle of the body that it lands on, in metres.
const BEYOND: f32 = 0.2;

/// What is left of a paired attack before its blow.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WindUp {
    /// By the attacker's own clock.
    pub seconds: f32,
    /// How far ahead of the root the other should be now, before [`Library::scale`].
    pub distance: f32,
}

impl ActionClip {
    /// How far ahead of its start stands the one whom it strikes, if it has a blow.
    pub fn striking_distance(&self, performer: &Character) -> Option<f32> {
        let key = &self.keys[(self.part(self.blow?) * (self.keys.len() - 1) as f32 + 0.5) as usize];
        let reach = || {
            let mut places = Vec::new();
            performer.skeleton.place(key.hips, &Vec::from_iter(key.rotations()), &[], &mut places);
            let limbs = [ARMS[0][3], ARMS[1][3], LEGS[0].ankle, LEGS[1].ankle];
            let limbs = limbs.into_iter().filter_map(|joint| places.get(joint));
            limbs.map(|place| place.position.z).fold(0.0, f32::max) + BEYOND
        };
        Some(self.distance.unwrap_or_else(reach))
    }
}

impl Library {
    /// Until the blow of an attack that names its reaction.
    #[inline]
    pub fn wind_up(&self, act: &Act) -> Option<WindUp> {
        let clip = self.clip_of(&act.layers[0]).filter(|clip| clip.reaction.is_some())?;
        let playing = act.playing().filter(|_| !act.layers[0].is_confined())?;
        let seconds = clip.blow.map(|blow| blow - playing.time).filter(|&left| left > 0.0)?;
        let distance = self.repertoire.distances[playing.clip]? - clip.travelled(playing.time).y;
        Some(WindUp { seconds, distance })
    }

    /// How far ahead the other was meant to stand for the paired blow that has just landed, before
    /// [`Self::scale`].
    pub fn paired_distance(&self, act: &Act) -> Option<f32> {
        let clip = act.layers.iter().find_map(|layer| self.clip_of(layer))?;
        clip.reaction.as_ref().and(clip.distance)
    }

    /// The distance for a rig's paired attack. The performer has neither its bulk nor its weapon,
    /// so this is where the skin meets that of its like, or the shortest thing in the `armed` hand
    /// reaches the other's middle.
    pub(crate) fn rigs_distance(
        &self,
        clip: usize,
        wardrobe: &Wardrobe,
        armed: Option<usize>,
    ) -> Option<f32> {
        let (character, mut places) = (self.character(), Vec::new());
        let (skeleton, own) = (&character.skeleton, &character.actions[clip]);
        let time = own.blow.filter(|_| own.reaction.is_some())?;
        let pose = self.action_pose(Playing { clip, time })?;
        skeleton.place(pose.hips, &pose.rotations, &pose.shifts, &mut places);
        let (rest, mut points) = (skeleton.rest_positions(), Vec::new());
        let (mut front, mut depth, mut weapon) = (0.0_f32, 0.0_f32, None);
        for piece in &wardrobe.pieces {
            piece.levels[0].skin(&rest, &places, &mut points);
            let ahead = points.iter().map(|point| point.z).fold(0.0, f32::max);
            if piece.joint.is_none() {
                let at_rest = piece.levels[0].vertices.iter().map(|vertex| vertex.position.z);
                (front, depth) = (front.max(ahead), at_rest.fold(depth, f32::max));
            } else if piece.joint.zip(armed).is_some_and(|(at, hand)| skeleton.is_within(at, hand))
            {
                weapon = Some(ahead.min(weapon.unwrap_or(ahead)));
            }
        }
        let distance = (front + depth).max(weapon.unwrap_or(0.0)) / character.stature();
        Some(distance + own.travelled(time).y).filter(|own| (1e-3..1e3).contains(own))
    }

    /// The name of the reaction to the blow that has just landed.
    pub fn reaction(&self, act: &Act) -> Option<&str> {
        act.layers.iter().find_map(|layer| self.clip_of(layer))?.reaction.as_deref()
    }

    /// Interrupts whatever plays with the clip, or else the action, of this name, if there is one.
    pub fn react(&self, act: &mut Act, name: &str, random: u32) -> bool {
        let mut clips = self.performer().actions.iter();
        match (clips.position(|clip| clip.name.eq_ignore_ascii_case(name)), self.action(name)) {
            (Some(clip), _) => act.push(clip as i32 + 1, 0, 0.0),
            (None, Some(action)) => self.start(act, action, random),
            (None, None) => return false,
        }
        true
    }
}
