//! The file that tells every task of a job what to make.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use polloi_io::paths::find;
use polloi_job::{Error, Job, Output, Place, Result, Silent, one_of};
use polloi_shot::Shot;
use serde::{Deserialize, Serialize};

use crate::{FarmOptions, Wedge, template};

const FILE: &str = "polloi-job.json";
const TEMPLATE: &str = "template.json";
/// The version of that file.
const FORMAT: u64 = 1;
const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Reads one wedge of an order's shot, and checks any cameras and layers.
pub type Reader<'a> = &'a dyn Fn(&Order, &Wedge, &mut Job) -> Result<Shot>;

/// All that a job makes. In its file, a path is relative if it leads into the job's folder.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Order {
    format: u64,
    /// The version of Polloi that wrote it.
    polloi: String,
    /// A shot file or a Maya ASCII scene.
    pub shot: PathBuf,
    /// What to make of it.
    pub options: FarmOptions,
    /// The first frames of the first chunk and of the last.
    pub(crate) chunks: [i32; 2],
}

impl Order {
    /// Checks every wedge of a shot, and then writes its job. Returns the template.
    pub fn write(
        shot: &Path,
        folder: &Path,
        options: &FarmOptions,
        read: Reader,
        job: &mut Job,
    ) -> Result<PathBuf> {
        options.check()?;
        let (file, template) = (folder.join(FILE), folder.join(TEMPLATE));
        if template.exists() && !file.exists() {
            let message = format!("{} is another job's, and would be lost", template.display());
            return Err(Error::new(message).help("write to another folder"));
        }
        let (polloi, options) = (VERSION.into(), options.clone());
        let mut order = Self { format: FORMAT, polloi, shot: shot.into(), options, chunks: [0; 2] };
        let wedges = Wedge::all(&order.options)?;
        order.chunks = order.survey(&wedges, read, job)?;

        let absolute = |path: &Path| std::path::absolute(path).unwrap_or(path.into());
        let (folder, name) = (absolute(folder), name_of(&absolute(shot)));
        for path in order.files() {
            let whole = absolute(path);
            *path = whole.strip_prefix(&folder).unwrap_or(&whole).into();
        }
        let text = serde_json::to_string_pretty(&order);
        let text = text.map_err(|cause| Error::new(cause.to_string()).help("rename the file"))?;
        let steps = template::of(&order, &name, &wedges);
        // Neither takes its place until both have been written.
        let mut outputs = [Output::create(&file)?, Output::create(&template)?];
        outputs[0].append(text + "\n")?;
        outputs[1].append(format!("{steps:#}\n"))?;
        outputs.into_iter().try_for_each(Output::finish).map(|()| template)
    }

    /// Reads the order in a job's folder, with its paths as they are on this machine.
    pub fn read(folder: &Path, job: &mut Job) -> Result<Self> {
        let file = folder.join(FILE);
        let place = Place::file(&file);
        let damaged = |fault: serde_json::Error| {
            place.error(format!("this is not a job of Polloi: {fault}")).help("write the job again")
        };
        let written: serde_json::Value = polloi_io::text::read(&file)?.parse().map_err(damaged)?;
        if let Some(later) = written["format"].as_u64().filter(|&own| own > FORMAT) {
            let message = format!("`format` is {later}, and this Polloi reads format {FORMAT}");
            return Err(place.error(message).help("use a newer Polloi"));
        }
        let mut order = Self::deserialize(written).map_err(damaged)?;
        if order.polloi != VERSION {
            // The stage's folder is named by a hash of the version, so two versions' parts never mix.
            let message = format!("the job is from Polloi {}, and this is {VERSION}", order.polloi);
            job.warn(&place.error(message).help("run all of its tasks with one version"));
        }
        order.options.check().map_err(|error| error.at(&place))?;
        order.files().for_each(|path| *path = find(&file, &path.to_string_lossy()));
        Ok(order)
    }

    /// The wedge that a task is given, or the only one.
    pub fn wedge(&self, name: Option<&str>) -> Result<Wedge> {
        let (all, name) = (Wedge::all(&self.options)?, name.unwrap_or_default());
        all.iter().find(|own| own.name == name).cloned().ok_or_else(|| {
            let names: Vec<&str> = all.iter().map(|own| own.name.as_str()).collect();
            let help = if names == [""] { "it has none".into() } else { one_of(name, &names) };
            Error::new(format!("the job has no wedge `{name}`")).help(help)
        })
    }

    /// One wedge's shot, if every texture and the look are there too.
    pub fn shot_of(&self, wedge: &Wedge, read: Reader, job: &mut Job) -> Result<Shot> {
        let shot = read(self, wedge, job)?;
        polloi_io::look::check(&shot, self.options.look.as_deref()).map(|()| shot)
    }

    /// The part of `frames` that is in the chunk that starts on `start`. It may be empty.
    ///
    /// The outer chunks reach as far as they must, since a layer can make a crowd longer.
    pub fn chunk(&self, start: i32, frames: &RangeInclusive<i32>) -> RangeInclusive<i32> {
        let [first, last] = self.chunks;
        let end = start.saturating_add_unsigned(self.options.chunk - 1);
        let from = if start == first { i32::MIN } else { start };
        let to = if start == last { i32::MAX } else { end };
        from.max(*frames.start())..=to.min(*frames.end())
    }

    fn files(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        self.options.files().chain([&mut self.shot])
    }

    /// Reads every wedge, and returns the chunks that cover them all.
    fn survey(&self, wedges: &[Wedge], read: Reader, job: &mut Job) -> Result<[i32; 2]> {
        // Most warnings are the same for every wedge, and each task gives its own.
        let mut quiet = Job::new(Some(1), Silent)?;
        let (mut first, mut last) = (i32::MAX, i32::MIN);
        for (at, wedge) in wedges.iter().enumerate() {
            job.progress("checking", at, wedges.len())?;
            let shot = match at {
                0 => self.shot_of(wedge, read, job),
                _ => self.shot_of(wedge, read, &mut quiet),
            };
            let frames = shot.and_then(|shot| self.frames_of(&shot));
            let [from, to] = frames.map_err(|error| match wedge.name.as_str() {
                "" => error,
                name => error.at(&Place::named(&format!("the wedge {name}"))),
            })?;
            (first, last) = (first.min(from), last.max(to));
        }
        job.progress("checking", wedges.len(), wedges.len())?;
        Ok([first, last.saturating_sub_unsigned(last.abs_diff(first) % self.options.chunk)])
    }

    /// Where the first chunk starts and the last frame to export, as the output numbers them.
    fn frames_of(&self, shot: &Shot) -> Result<[i32; 2]> {
        let FarmOptions { frames, handles, frame_offset, layers, .. } = &self.options;
        let [first, last] =
            [shot.timing.first, shot.timing.last].map(|own| own.saturating_add(*frame_offset));
        let (from, to) = frames.clone().unwrap_or(first..=last).into_inner();
        if from > to || from < first || (to > last && layers.is_empty()) {
            return Err(Error::new(format!("there are no frames {from}-{to}"))
                .help(format!("the shot has frames {first}-{last}")));
        }
        let after = to.saturating_add_unsigned(*handles).min(last.max(to));
        let before = from.saturating_sub_unsigned(*handles).max(first);
        // Value clips are counted from the shot's first frame, and a chunk should hold one.
        Ok([before.saturating_sub_unsigned(before.abs_diff(first) % self.options.chunk), after])
    }
}

/// What a farm's monitor shows. Most shot files have one name, so it has their folder's too.
fn name_of(shot: &Path) -> String {
    let steps = [shot.parent().and_then(Path::file_name), shot.file_name()].into_iter().flatten();
    let steps: Vec<_> = steps.map(|step| step.to_string_lossy()).collect();
    steps.join("/").chars().filter(|letter| !letter.is_control()).take(100).collect()
}
