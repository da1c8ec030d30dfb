//! Which clips suit what a rule asks for, and which of those an agent gets.

use std::collections::{BTreeMap, BTreeSet};

use super::ActionId;
use crate::{Act, ActionClip, Character, Library};

/// [`Act::recent`] holds this many clips, in this many bits each.
const REMEMBERED: usize = 3;
const BITS: usize = 10;
const MASK: usize = (1 << BITS) - 1;

/// A clip as [`Act::recent`] has it, where 0 is none.
fn code(clip: usize) -> usize {
    clip % MASK + 1
}

impl Character {
    /// The name of each action and group that a rule can play, and the tags of its clips.
    pub fn vocabulary(&self) -> BTreeMap<String, BTreeSet<String>> {
        let names = self.actions.iter().flat_map(|clip| [&clip.action, &clip.entry.group]);
        let tags = |name: &str| {
            let clips = self.clips_named(name).into_iter();
            clips.flat_map(|clip| self.actions[clip].entry.tags.iter().cloned()).collect()
        };
        BTreeSet::from_iter(names).into_iter().map(|name| (name.clone(), tags(name))).collect()
    }

    /// The clips of the action with this name, or else of the group, in any case. A group gives
    /// its guards and its recoils only if it has nothing else.
    fn clips_named(&self, name: &str) -> Vec<usize> {
        let matching = |test: &dyn Fn(&ActionClip) -> bool| {
            Vec::from_iter((0..self.actions.len()).filter(|&clip| test(&self.actions[clip])))
        };
        let in_group = |clip: &ActionClip| clip.entry.group.eq_ignore_ascii_case(name);
        let choices = [
            matching(&|clip| clip.action.eq_ignore_ascii_case(name)),
            matching(&|clip| in_group(clip) && !["guard", "hit"].contains(&&clip.action[..])),
            matching(&in_group),
        ];
        choices.into_iter().find(|clips| !clips.is_empty()).unwrap_or_default()
    }
}

impl Library {
    /// Those clips of an action or a group that have the most of these tags, as an action to ask for.
    pub fn select(&mut self, name: &str, tags: &[String]) -> Option<ActionId> {
        let (character, mut clips) = (self.character(), self.character().clips_named(name));
        let score = |&clip: &usize| {
            let own = &character.actions[clip].entry.tags;
            tags.iter().filter(|tag| own.iter().any(|own| own.eq_ignore_ascii_case(tag))).count()
        };
        let best = clips.iter().map(score).max()?;
        clips.retain(|clip| score(clip) == best);
        let choices = &mut self.repertoire.choices;
        let index = choices.iter().position(|known| *known == clips).unwrap_or(choices.len());
        choices.extend((index == choices.len()).then_some(clips));
        Some(ActionId(index as u32))
    }

    /// The whole action that some [selected](Self::select) clips are of, or that the first is.
    #[inline]
    pub fn whole_action(&self, selected: ActionId) -> ActionId {
        self.repertoire.actions[self.repertoire.choices[selected.0 as usize][0]]
    }

    /// Whether what plays is what is `asked` for: one of its clips, or nothing.
    #[inline]
    pub(super) fn obeys(&self, act: &Act, asked: Option<ActionId>) -> bool {
        let selected = asked.zip(act.layers[0].index());
        asked == self.playing(act)
            || selected
                .is_some_and(|(own, clip)| self.repertoire.choices[own.0 as usize].contains(&clip))
    }

    /// One of an action's clips, other than that which the agent played last.
    pub(super) fn draw(&self, act: &mut Act, action: ActionId, random: u32) -> usize {
        let (actions, all) = (&self.repertoire.actions, &self.repertoire.choices);
        let choices = &all[action.0 as usize];
        let recent: [usize; REMEMBERED] =
            std::array::from_fn(|at| act.recent as usize >> (at * BITS) & MASK);
        let last =
            recent.iter().find_map(|&own| choices.iter().position(|&clip| code(clip) == own));
        let pick = |count: usize| ((random >> 16) as usize * count) >> 16;
        let clip = choices[match last {
            Some(last) => (last + 1 + pick(choices.len() - 1)) % choices.len(),
            None => pick(choices.len()),
        }];
        // Each action keeps one place, and a clip with no rival needs none.
        let kin = &all[actions[clip].0 as usize];
        if kin.len().max(choices.len()) > 1 {
            let others = recent.into_iter().filter(|&own| kin.iter().all(|&at| code(at) != own));
            let kept = std::iter::once(code(clip)).chain(others).take(REMEMBERED).enumerate();
            act.recent = kept.fold(0, |bits, (at, own)| bits | own << (at * BITS)) as i32;
        }
        clip
    }
}
