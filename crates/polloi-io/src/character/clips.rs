//! Gathers a character's clips from takes, files and folders.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use glam::Vec3;
use polloi_job::{Error, Job, Place, Result};
use polloi_motion::capture::{Capture, Fault, Overrides};
use polloi_motion::database::{ClipId, Timing};
use polloi_motion::model::{Model, Take};
use polloi_motion::rigging::{self, Rigged};
use polloi_motion::{Action, ActionClip, Character, Clip, Play};
use polloi_shot::Up;
use polloi_shot::settings::{CharacterSettings, ClipSettings};

use super::entries::{Entries, Said, word};
use super::{Found, blame, is_model};
use crate::file::unreadable;
use crate::{model, paths};

/// A character's clips so far.
pub(super) struct Gathering {
    rigged: Rigged,
    rig_file: Option<PathBuf>,
    /// Files that hold several takes, so that each is read once.
    models: BTreeMap<PathBuf, Rc<Model>>,
    clips: Vec<Clip>,
    actions: Vec<ActionClip>,
    found: Found,
    entries: Entries,
}

/// What one line of the character file asks of the takes that it names.
#[derive(Clone)]
struct Request<'a> {
    place: &'a Place,
    settings: Option<&'a ClipSettings>,
    action: Option<String>,
    said: Said,
    /// Whether it names many, so that one that does not fit is only a warning.
    is_sweeping: bool,
    /// Whether it names the rig alone, so that a take is left out unless its name says what it is.
    is_cautious: bool,
}

impl Gathering {
    pub fn new(rigged: Rigged, rig: Option<(PathBuf, Model)>) -> Self {
        let found = Found { rig: rigged.findings.clone(), ..Found::default() };
        let rig_file = rig.as_ref().map(|rig| rig.0.clone());
        let models = rig.into_iter().map(|(file, model)| (file, Rc::new(model))).collect();
        Self {
            rigged,
            rig_file,
            models,
            clips: Vec::new(),
            actions: Vec::new(),
            found,
            entries: Entries::default(),
        }
    }

    /// The character with every clip that its file names, and the rig's takes if it `plays_those`.
    pub fn all(
        mut self,
        path: &Path,
        own: &CharacterSettings,
        plays_those: bool,
        job: &mut Job,
    ) -> Result<(Character, Found)> {
        let sweep = |key| Request {
            place: own.source.of(key),
            settings: None,
            action: None,
            said: Said::default(),
            is_sweeping: true,
            is_cautious: false,
        };
        for clip in &own.clip {
            let (place, said) = (clip.source.of("file"), Said::of(clip)?);
            let action = clip.action.as_ref().map(|own| word(clip, "action", own)).transpose()?;
            let request = Request {
                place,
                settings: Some(clip),
                action: action.or(said.action.clone()),
                said,
                is_sweeping: false,
                is_cautious: false,
            };
            let first = self.actions.len();
            self.path(&paths::find(path, &clip.file), &request, job)?;
            super::playing::apply(clip, &mut self.actions[first..], &self.rigged.character)?;
        }
        if let Some(clips) = &own.clips {
            self.path(&paths::find(path, clips), &sweep("clips"), job)?;
        }
        if let Some(file) = self.rig_file.clone().filter(|_| plays_those) {
            self.file(&file, &Request { is_cautious: true, ..sweep("rig") }, job)?;
        }
        let mut character = self.rigged.finish(self.clips, self.actions);
        self.entries.apply(&mut character, own.mirror);
        Ok((character, self.found))
    }

    fn path(&mut self, path: &Path, request: &Request, job: &mut Job) -> Result<()> {
        let before = self.clips.len() + self.actions.len();
        let about = path.metadata().map_err(|cause| unreadable(path, &cause).at(request.place));
        if about?.is_dir() {
            for file in models_under(path).map_err(|error| error.at(request.place))? {
                if let Err(error) =
                    self.file(&file, &Request { is_sweeping: true, ..request.clone() }, job)
                {
                    job.warn(&error.help("it was left out"));
                }
            }
        } else {
            self.file(path, request, job)?;
        }
        if self.clips.len() + self.actions.len() == before {
            let error = request.place.error(format!("{} has no clips that fit", path.display()));
            return Err(
                error.help("name an FBX, glTF or BVH file with animation, or a folder of them")
            );
        }
        Ok(())
    }

    fn file(&mut self, file: &Path, request: &Request, job: &mut Job) -> Result<()> {
        let model = match self.models.get(file) {
            Some(model) => model.clone(),
            None => {
                Rc::new(model::read_for_takes(file, job).map_err(|error| error.at(request.place))?)
            }
        };
        if model.takes.len() > 1 {
            self.models.insert(file.into(), model.clone());
        }
        if let Some((clip, name)) =
            request.settings.and_then(|clip| Some((clip, clip.take.as_ref()?)))
        {
            let take =
                model::find_take(&model, name).map_err(|error| error.at(clip.source.of("take")))?;
            return self.take(file, &model, take, request, job);
        }
        if let [take] = &model.takes[..] {
            return self.take(file, &model, take, request, job);
        }
        let is_creature = self.rigged.character.is_creature();
        let suits = |take: &&Take| match &request.action {
            Some(action) => {
                rigging::guess_action(&take.name, is_creature) == Some(action)
                    || rigging::action_word(&take.name) == *action
            }
            None => !rigging::is_reference(&take.name),
        };
        let takes: Vec<&Take> = model.takes.iter().filter(suits).collect();
        if let (Some(action), [], [_, ..]) = (&request.action, &takes[..], &model.takes[..]) {
            let names: Vec<&str> = model.takes.iter().map(|take| &take.name[..]).collect();
            let message =
                format!("{} has several takes, and none is named as `{action}`", file.display());
            return Err(request
                .place
                .error(message)
                .help(format!("set `take` to one of `{}`", names.join("`, `"))));
        }
        let request = Request { is_sweeping: true, ..request.clone() };
        takes.into_iter().try_for_each(|take| self.take(file, &model, take, &request, job))
    }

    fn take(
        &mut self,
        file: &Path,
        model: &Model,
        take: &Take,
        request: &Request,
        job: &mut Job,
    ) -> Result<()> {
        let stem = file.file_stem().unwrap_or_default().to_string_lossy();
        let name = if model.takes.len() > 1 {
            take.name.rsplit('|').next().unwrap_or(&stem)
        } else {
            &stem
        };
        let is_creature = self.rigged.character.is_creature();
        let named =
            [name, &take.name].into_iter().find_map(|own| rigging::guess_action(own, is_creature));
        let mut action = request.action.clone().or(named.map(str::to_owned));
        let (is_alone, is_still) = (model.takes.len() == 1, model.frame_count(take) == 1);
        let is_rig = self.rig_file.as_deref() == Some(file);
        if action.is_none()
            && request.is_sweeping
            && (is_still || (is_rig && is_alone && !request.is_cautious))
        {
            return Ok(());
        }
        let mut overrides = request.settings.map_or_else(Overrides::default, overrides);
        // One who lies or swims throughout a take gives no sign of which way is up.
        overrides.up =
            overrides.up.or(self.found.rig.as_ref().filter(|_| is_rig).map(|rig| rig.up));
        let capture = Capture::of(model, take);
        let mut add = || {
            if action.is_none() && is_alone && request.is_sweeping {
                action = self.rigged.guess(&capture, &overrides)?.map(str::to_owned);
            }
            if action.is_none() && is_alone && request.is_cautious && !is_creature {
                return Ok(());
            }
            if action.is_none()
                && (request.is_sweeping || is_creature)
                && !(is_alone && is_creature && is_rig)
            {
                action = Some(rigging::action_word(name));
                overrides.play = overrides.play.or(rigging::is_loop(name).then_some(Play::Loop));
            }
            self.add(&capture, name, action.as_deref(), &overrides, &request.said)
        };
        let blamed = |fault: Fault| {
            let message = if is_alone {
                fault.message
            } else {
                format!("the take `{name}`: {}", fault.message)
            };
            blame(Fault { message, ..fault }, file, request.place)
        };
        match add() {
            Err(fault) if request.is_sweeping => {
                job.warn(&blamed(Fault {
                    help: format!("it was left out; {}", fault.help),
                    ..fault
                }));
            }
            Ok(()) if is_still => job.warn(&blamed(Fault {
                message: "there is only one frame, so that pose is held".into(),
                help: "if it should move, export it again with its animation baked".into(),
            })),
            done => done.map_err(blamed)?,
        }
        Ok(())
    }

    fn add(
        &mut self,
        capture: &Capture,
        name: &str,
        word: Option<&str>,
        overrides: &Overrides,
        said: &Said,
    ) -> std::result::Result<(), Fault> {
        let gait = Action::ALL.into_iter().find(|gait| word == Some(gait.name()));
        if let (Some(word), None) = (word, gait) {
            let made = self.rigged.action(capture, name, word, overrides)?;
            let timing = match made.0.play {
                Play::Loop => Timing::looping(made.1.frames, None),
                _ => Timing::once(made.1.frames, capture.frame_time as f32, made.0.duration),
            };
            let id = ClipId::Action(self.actions.len());
            self.entries.add(id, said, timing, capture.frame_count(), None)?;
            self.actions.push(made.0);
            self.found.actions.push(made.1);
        } else {
            let made = self.rigged.gait(capture, name, gait, &said.for_gait(overrides))?;
            let [left, right] = made.1.contacts;
            let landings = left.zip(right).map(|(left, right)| [left[0], right[0]]);
            let (id, timing) =
                (ClipId::Gait(self.clips.len()), Timing::looping(made.1.cycle, landings));
            self.entries.add(id, said, timing, capture.frame_count(), Some(&made.1))?;
            self.clips.push(made.0);
            self.found.clips.push(made.1);
        }
        Ok(())
    }
}

/// In order, from a folder and those inside it. A link to a folder might loop, and is passed over.
fn models_under(folder: &Path) -> Result<Vec<PathBuf>> {
    let (mut files, mut waiting) = (Vec::new(), vec![folder.to_owned()]);
    while let Some(folder) = waiting.pop() {
        let entries = folder.read_dir().map_err(|cause| Error::reading(&folder, &cause))?.flatten();
        for entry in entries.filter(|own| !own.file_name().as_encoded_bytes().starts_with(b".")) {
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                waiting.push(entry.path());
            } else if is_model(&entry.path()) {
                files.push(entry.path());
            }
        }
    }
    files.sort();
    Ok(files)
}

fn overrides(clip: &ClipSettings) -> Overrides {
    Overrides {
        metres_a_unit: clip.units.map(|units| units.0 as f32),
        up: clip.up.map(|up| if up == Up::Y { Vec3::Y } else { Vec3::Z }),
        frames: clip.frames,
        cycle: clip.r#loop,
        speed: clip.speed.map(|speed| speed as f32),
        contacts: [clip.left_contact, clip.right_contact],
        joints: clip.joints.clone().unwrap_or_default().0,
        play: clip.play,
        blow: clip.blow,
        kinship: None,
    }
}
