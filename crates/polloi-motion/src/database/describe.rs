//! Fills in each clip's entry, from what its file says and from its motion.

use super::{ClipId, Entry, Listing, Mark, Timing, important, tags};
use crate::capture::Fault;
use crate::{Action, ActionClip, ActionKey, Character, Library, Play};

/// The height of a sole that is on the ground, in metres.
const TOUCHING: f32 = 0.015;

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

/// Makes the entries of the clips that have something `given`, and of all that have none yet. A
/// rig's paired attacks get their distances too.
pub fn describe(character: &mut Character, given: &[(ClipId, Given)]) {
    let armed = tags::armed(character);
    let wardrobe = std::mem::take(&mut character.wardrobe);
    let (library, unsaid) = (Library::new(character.clone()), Given::default());
    character.wardrobe = wardrobe;
    if character.puppet.is_some() && !character.is_creature() {
        let hand = armed.and_then(|side| character.hand(side));
        for (index, clip) in character.actions.iter_mut().enumerate() {
            let measured = || library.rigs_distance(index, &character.wardrobe, hand);
            clip.distance = clip.distance.or_else(measured);
        }
    }
    for clip in library.character().listings() {
        let given = given.iter().find(|own| own.0 == clip.id).map(|own| &own.1);
        let Some(given) = given.or(clip.entry.group.is_empty().then_some(&unsaid)) else {
            continue;
        };
        let entry = entry(&library, clip, given, armed);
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

fn entry(library: &Library, clip: Listing, given: &Given, armed: Option<usize>) -> Entry {
    let character = library.character();
    let timing = given.timing.unwrap_or_else(|| Timing::built_in(clip.duration, clip.loops));
    let mark = |frame: usize| timing.mark(frame as u32);
    let (detected, speed) = match clip.id {
        ClipId::Gait(index) => (vec![clip.action], character.clips[index].speed),
        ClipId::Action(index) => {
            let own = &character.actions[index];
            let goes = own.travel.last().filter(|_| own.play == Play::Once);
            let tags =
                (!character.is_creature()).then(|| tags::detect(library.performer(), own, armed));
            (
                tags.unwrap_or_default(),
                goes.map_or(0.0, |end| end.truncate().length() / own.duration),
            )
        }
    };
    let mut contacts: [Vec<[Mark; 2]>; 2] = [0, 1].map(|side| match &given.contacts[side] {
        Some(contacts) => contacts.iter().map(|ends| ends.map(mark)).collect(),
        None => contacts(library, clip.id, &timing, side),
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
    // A foot that is down on the last frame stays so while that pose is held.
    for [_, lifts] in contacts.iter_mut().flatten().filter(|_| !timing.loops) {
        if lifts.frame == timing.frames[1] {
            lifts.part = 1.0;
        }
    }
    Entry {
        group: given.group.as_deref().unwrap_or(tags::usual_group(clip.action)).into(),
        tags: tags::merged(&detected, &given.tags),
        speed: given.speed.unwrap_or(speed * character.stature()),
        contacts,
        important,
        is_mirrored: false,
    }
}

/// A foot that slides over the ground in an action is in contact too, though it is not planted.
fn touches(performer: &Character, clip: &ActionClip, side: usize) -> Vec<bool> {
    let (Character { skeleton, rig, .. }, mut places) = (performer, Vec::new());
    let ball = skeleton.joints[rig.legs[side].ball].offset.with_y(rig.heel.y);
    let touches = |key: &ActionKey| {
        skeleton.place(key.hips, &Vec::from_iter(key.rotations()), &[], &mut places);
        let is_low = |point| places[rig.legs[side].ankle].point(point).y < TOUCHING;
        key.planted[side] || is_low(rig.heel) || is_low(ball)
    };
    clip.keys.iter().map(touches).collect()
}

fn contacts(library: &Library, id: ClipId, timing: &Timing, side: usize) -> Vec<[Mark; 2]> {
    let (character, legged) = (library.character(), library.legged.as_deref());
    match id {
        _ if character.is_creature() && legged.is_none() => Vec::new(),
        ClipId::Gait(index) if character.clips[index].action == Action::Idle => {
            vec![timing.frames.map(|frame| timing.mark(frame))]
        }
        ClipId::Gait(index) => {
            let (lands, duty) = (0.5 * side as f32, character.clips[index].feet[side].duty);
            let phases = match legged {
                Some(legged) => legged.contact(&character.skeleton, index, side),
                None => Some([lands, (lands + duty).fract()]),
            };
            Vec::from_iter(phases.map(|phases| phases.map(|phase| timing.nearest(phase))))
        }
        ClipId::Action(index) => {
            let clip = &character.actions[index];
            let down = match legged {
                Some(legged) => legged.touches(&character.skeleton, clip, side),
                None => touches(library.performer(), clip, side),
            };
            let (indices, last) = (Vec::from_iter(0..down.len()), down.len() as f32 - 1.0);
            let runs = indices.chunk_by(|&a, &b| down[a] == down[b]);
            let ends = |run: &[usize]| {
                [run[0], run[run.len() - 1]].map(|at| timing.nearest(at as f32 / last))
            };
            let planted = runs.filter(|run| down[run[0]]).map(ends);
            planted.filter(|[lands, lifts]| lands.frame < lifts.frame).collect()
        }
    }
}
