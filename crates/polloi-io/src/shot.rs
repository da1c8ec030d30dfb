//! The shot file, and the files that it names.

use std::path::{Path, PathBuf};

use polloi_brain::PRESETS;
use polloi_job::{Error, Job, Place, Result, nearest};
use polloi_motion::Character;
use polloi_shot::settings::{Movement, ShotSettings, Value};
use polloi_shot::{Assets, CastTable, Faces, Picture, Shot, Table, resolve};

use crate::assignment::Assignment;
use crate::paths::{find, is_foreign};
use crate::{character, height_map, obj, settings, table, text};

/// Reads and resolves a shot. `seed` overrides the file's.
pub fn read(path: &Path, seed: Option<u64>, job: &mut Job) -> Result<Shot> {
    read_changed(path, seed, &[], job)
}

/// As [`read`], with some settings in place of the file's.
pub fn read_changed(
    path: &Path,
    seed: Option<u64>,
    changes: &[Assignment],
    job: &mut Job,
) -> Result<Shot> {
    let mut written = written(path)?;
    changes.iter().try_for_each(|change| change.apply(&mut written))?;
    from_written(&written, path, Vec::new(), seed, job)
}

/// The settings of a shot file, unchecked.
pub fn written(path: &Path) -> Result<Value> {
    let suffix = path.extension().unwrap_or_default().to_ascii_lowercase();
    if ["polloi", "brain", "bvh", "csv", "obj", "png"].iter().any(|other| suffix == *other) {
        return Err(Place::file(path)
            .error("this is not a shot file")
            .help("give a `.toml` shot or a `.ma` scene; `polloi new` writes one to start from"));
    }
    settings::read(path)
}

/// Resolves the settings of a file at `path`. `tables` stand in for the files with their names.
pub fn from_written(
    written: &Value,
    path: &Path,
    tables: Vec<(String, Table)>,
    seed: Option<u64>,
    job: &mut Job,
) -> Result<Shot> {
    let mut settings = ShotSettings::read(written)?;
    settings.seed = seed.unwrap_or(settings.seed);
    if settings.placement.is_empty() && settings.emitter.is_empty() {
        job.warn(&Place::file(path).error("the shot has no agents").help("add a `[[placement]]`"));
    }
    start_the_mannequin(&settings, job);
    resolve(&settings, &mut Files { tables, ..Files::beside(path, job) })
}

/// Has a spare thread build the mannequin while the agents are placed, if any of them will be one.
fn start_the_mannequin(settings: &ShotSettings, job: &Job) {
    let mut kinds = settings.agent_type.iter();
    let is_needed = kinds.any(|own| own.character.is_none() && own.movement != Movement::Flock);
    job.run(|| {
        if is_needed && rayon::current_num_threads() > 1 {
            rayon::spawn(|| _ = polloi_shot::built_in_mannequin());
        }
    });
}

/// The files that a shot or a scene names.
pub struct Files<'a, 'b> {
    shot: &'a Path,
    tables: Vec<(String, Table)>,
    job: &'a mut Job<'b>,
}

impl<'a, 'b> Files<'a, 'b> {
    /// Finds relative names beside `shot`, and gives warnings to `job`.
    pub fn beside(shot: &'a Path, job: &'a mut Job<'b>) -> Self {
        Self { shot, tables: Vec::new(), job }
    }
}

impl Assets for Files<'_, '_> {
    fn mesh(&mut self, name: &str) -> Result<Faces> {
        obj::read(&find(self.shot, name))
    }

    fn height_map(&mut self, name: &str) -> Result<Picture> {
        height_map::read(&find(self.shot, name))
    }

    fn table(&mut self, name: &str) -> Result<Table> {
        match self.tables.iter().find(|(own, _)| own == name) {
            Some((_, table)) => Ok(table.clone()),
            None => table::read(&find(self.shot, name), self.job),
        }
    }

    fn character(&mut self, name: &str) -> Result<Character> {
        character::read(&find(self.shot, name), self.job).map(|(character, _)| character)
    }

    fn brain(&mut self, name: &str) -> Result<(Place, String)> {
        let path = find(self.shot, name);
        if !path.exists() && !is_foreign(name) {
            return Err(no_such_brain(name, &path));
        }
        let (place, text) = (Place::file(&path), text::read(&path)?);
        if text.trim().is_empty() {
            self.job.warn(&place.error("the brain is empty").help("save or copy it again"));
        }
        Ok((place, text))
    }

    fn script(&mut self, name: &str) -> Result<(PathBuf, String)> {
        let path = find(self.shot, name);
        let text = text::read(&path)?;
        Ok((std::path::absolute(&path).unwrap_or(path), text))
    }

    fn cast(&mut self, name: &str) -> Result<CastTable> {
        crate::cast::read(&find(self.shot, name))
    }

    fn approved(&mut self, name: &str) -> Result<polloi_shot::Approved> {
        polloi_cache::approved(&find(self.shot, name))
    }

    fn warn(&mut self, warning: Error) {
        self.job.warn(&warning);
    }
}

/// Suggests a brain that is beside the missing one, or else a preset.
fn no_such_brain(name: &str, path: &Path) -> Error {
    let stem = |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let folder = std::fs::read_dir(path.with_file_name(".")).into_iter().flatten().flatten();
    let files = folder.map(|entry| entry.path());
    let files = files.filter(|file| file.extension().is_some_and(|suffix| suffix == "brain"));
    let mut files: Vec<String> = files.map(|file| stem(&file)).collect();
    files.sort();
    let presets: Vec<&str> = PRESETS.iter().map(|preset| preset.name).collect();
    let known: Vec<&str> = files.iter().map(String::as_str).chain(presets.clone()).collect();
    let help = match nearest(&stem(path), &known) {
        Some(meant) if files.iter().any(|file| file == meant) => {
            let folder = name.rfind(['/', '\\']).map_or("", |slash| &name[..=slash]);
            format!("did you mean `{folder}{meant}.brain`?")
        }
        Some(meant) => format!("did you mean the preset `{meant}`?"),
        None => format!("name a `.brain` file, or one of `{}`", presets.join("`, `")),
    };
    Error::new(format!("`{name}` is not a preset, and there is no file {}", path.display()))
        .help(help)
}
