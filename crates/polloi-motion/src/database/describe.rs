//! Fills in each clip's entry, from what its file says and from its motion.

use super::{ClipId, Entry, Listing, Mark, Timing, important, tags};
use crate::capture::Fault;
use crate::{Action, Character, Library, Play};

/// What is said of a clip. All else is detected. Frames are its file's, and count from 0.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Given {
    /// With none it has no file.
    pub timing: Option<Timing>,
    /// Its group.
    pub group: Option<String>,
    /// These replace any detected tag that they contradict.
    pub tags: Vec<String>,
    /// Its performer's speed.
    pub speed: Option<f32>,
    /// The frames on which each foot lands and lifts.
    pub contacts: [Option<Vec<[usize; 2]>>; 2],
    /// Its important frames.
    pub important: Option<Vec<usize>>,
}

impl Given {
    /// Refuses frames that the clip does not play. Any of a file's `frame_count` suits a loop, which
    /// may go round there several times. Messages count frames from `base`.
    pub fn check(&self, frame_count: usize, base: usize) -> Result<(), Fault> {
        let loops = self.timing.is_none_or(|timing| timing.loops);
        let played = self.timing.filter(|_| !loops).map(|own| own.frames.map(|at| at as usize));
        let [first, last] = played.unwrap_or([0, frame_count.saturating_sub(1)]);
        let contacts = self.contacts.iter().flatten().flatten();
        let mut frames = contacts.clone().flatten().chain(self.important.iter().flatten());
        if let Some(frame) = frames.find(|frame| !(first..=last).contains(frame)) {
            return Err(Fault::new(
                format!("frame {} is not among those that the clip plays", frame + base),
                format!("give frames from {} to {}", first + base, last + base),
            ));
        }
        match contacts.into_iter().find(|[lands, lifts]| lifts < lands && !loops) {
            Some([lands, lifts]) => Err(Fault::new(
                format!("the contact ({} {}) ends before it begins", lands + base, lifts + base),
                "give the frame on which the foot lands, and then that on which it lifts",
            )),
            None => Ok(()),
        }
    }
}

/// Makes the entries of the clips that have something `given`, and of all that have none yet.
pub fn describe(character: &mut Character, given: &[(ClipId, Given)]) {
    let wardrobe = std::mem::take(&mut character.wardrobe);
    let (library, unsaid) = (Library::new(character.clone()), Given::default());
    character.wardrobe = wardrobe;
    for clip in library.character().listings() {
        let given = given.iter().find(|own| own.0 == clip.id).map(|own| &own.1);
        let Some(given) = given.or(clip.entry.group.is_empty().then_some(&unsaid)) else {
            continue;
        };
        let entry = entry(&library, clip, given);
        if let ClipId::Action(index) = clip.id {
            let keys = &mut character.actions[index].keys;
            // The keys that hold the last pose have the feet as the last frame has them.
            let end = given.timing.map_or(1.0, |own| own.mark(own.frames[1]).part);
            let last = (keys.len() - 1) as f32;
            for (index, key) in keys.iter_mut().enumerate() {
                for side in (0..2).filter(|&side| given.contacts[side].is_some()) {
                    key.planted[side] = entry.is_planted(side, (index as f32 / last).min(end));
                }
            }
        }
        *character.entry_mut(clip.id) = entry;
    }
}

fn entry(library: &Library, clip: Listing, given: &Given) -> Entry {
    let character = library.character();
    let timing = given.timing.unwrap_or_else(|| Timing::built_in(clip.duration, clip.loops));
    let mark = |frame: usize| timing.mark(frame as u32);
    let (detected, speed) = match clip.id {
        ClipId::Gait(index) => (vec![clip.action], character.clips[index].speed),
        ClipId::Action(index) => {
            let own = &character.actions[index];
            let goes = own.travel.last().filter(|_| own.play == Play::Once);
            let tags = (!character.is_creature()).then(|| tags::detect(library.performer(), own));
            (
                tags.unwrap_or_default(),
                goes.map_or(0.0, |end| end.truncate().length() / own.duration),
            )
        }
    };
    let contacts = [0, 1].map(|side| match &given.contacts[side] {
        Some(contacts) => contacts.iter().map(|ends| ends.map(mark)).collect(),
        None => contacts(character, clip.id, &timing, side),
    });
    let mut important: Vec<Mark> = match &given.important {
        Some(frames) => frames.iter().copied().map(mark).collect(),
        None => {
            let blow = clip.blow.map(|part| timing.nearest(part));
            let needed = contacts.iter().flatten().flatten().copied().chain(blow);
            important::frames(library, clip.id, &timing, clip.duration, needed)
        }
    };
    important.sort_by_key(|mark| mark.frame);
    important.dedup();
    Entry {
        group: given.group.as_deref().unwrap_or(tags::usual_group(clip.action)).into(),
        tags: tags::merged(&detected, &given.tags),
        speed: given.speed.unwrap_or(speed * character.stature()),
        contacts,
        important,
        is_mirrored: false,
    }
}

fn contacts(character: &Character, id: ClipId, timing: &Timing, side: usize) -> Vec<[Mark; 2]> {
    match id {
        _ if character.is_creature() => Vec::new(),
        ClipId::Gait(index) if character.clips[index].action == Action::Idle => {
            vec![timing.frames.map(|frame| timing.mark(frame))]
        }
        ClipId::Gait(index) => {
            let (lands, duty) = (0.5 * side as f32, character.clips[index].feet[side].duty);
            vec![[lands, (lands + duty).fract()].map(|phase| timing.nearest(phase))]
        }
        ClipId::Action(index) => {
            let keys = &character.actions[index].keys;
            let (indices, last) = (Vec::from_iter(0..keys.len()), (keys.len() - 1) as f32);
            let runs = indices.chunk_by(|&a, &b| keys[a].planted[side] == keys[b].planted[side]);
            let ends = |run: &[usize]| {
                [run[0], run[run.len() - 1]].map(|at| timing.nearest(at as f32 / last))
            };
            let planted = runs.filter(|run| keys[run[0]].planted[side]).map(ends);
            planted.filter(|[lands, lifts]| lands.frame < lifts.frame).collect()
        }
    }
}
