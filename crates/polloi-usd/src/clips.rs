//! A stage whose animation is in value clips, written at once or in parts.

use std::fmt::Write;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use polloi_crowd::Take;
use polloi_job::{Error, Job, Output, Result, create_parent};
use xxhash_rust::xxh3::Xxh3;

use crate::far::instancer;
use crate::folder::Folder;
use crate::layer::{Layer, emit};
use crate::plan::{Plan, Records};
use crate::{Export, UsdOptions, UsdPart, near, set, stage};

const PAYLOAD: &str = "crowd.usda";
const MANIFEST: &str = "manifest.usda";
const PLAN: &str = "plan";

/// One version of a stage.
struct Clips<'a> {
    export: &'a Export<'a>,
    /// The file that is opened.
    top: &'a Path,
    folder: Folder,
    version: u64,
    /// The first frame of each clip.
    starts: Vec<i32>,
}

/// Writes the part that the options ask for, and returns how many agents the stage has, unless
/// that part is empty.
pub fn write(export: &Export, length: u32, top: &Path, job: &mut Job) -> Result<Option<usize>> {
    create_parent(top)?;
    let ([first, last], origin) = (export.frames, export.shot.timing.first);
    let later = (first + 1..last).filter(|frame| frame.abs_diff(origin).is_multiple_of(length));
    let starts = [first].into_iter().chain(later).collect();
    let (folder, version) = (Folder::beside(top), version(export, length, top));
    let clips = Clips { export, top, folder, version, starts };
    let Some(part) = &export.options.part else {
        let is_new = !clips.folder.path(version).exists();
        let written = clips.write_all(job);
        if written.is_err() && is_new {
            clips.folder.abandon(version);
        }
        return written.map(Some);
    };
    clips.write_part(part, job)
}

/// A hash of all that the files depend on, which is the same on every machine.
fn version(export: &Export, length: u32, top: &Path) -> u64 {
    struct Hashing(Xxh3);
    impl Write for Hashing {
        fn write_str(&mut self, text: &str) -> std::fmt::Result {
            self.0.update(text.as_bytes());
            Ok(())
        }
    }
    let options =
        UsdOptions { clip_frames: Some(length), part: None, look: None, ..export.options.clone() };
    let look =
        export.look.as_ref().map(|own| (crate::materials::relative(&own.library, top), &own.prims));
    let crowd = (export.crowd.digest(), export.shot, export.baker.cameras());
    let mut hashing = Hashing(Xxh3::new());
    let inputs = (env!("CARGO_PKG_VERSION"), crowd, export.bake, options, look);
    write!(hashing, "{inputs:?}").expect("a hash takes any text");
    hashing.0.digest()
}

fn clip_name(start: i32) -> String {
    format!("clip.{start:04}.usda")
}

impl Clips<'_> {
    fn file(&self, name: &str) -> PathBuf {
        self.folder.path(self.version).join(name)
    }

    fn write_all(&self, job: &mut Job) -> Result<usize> {
        let mut unfinished = Output::create(&self.file(PLAN))?;
        let plan = self.plan(&mut unfinished, job)?;
        let records = Records::of(&mut unfinished, &self.file(PLAN))?;
        (0..self.starts.len()).try_for_each(|index| self.clip(index, &plan, &records, job))?;
        drop((records, unfinished));
        self.check_clips()?;
        self.finish(&plan, job)?;
        Ok(plan.agent_count())
    }

    fn write_part(&self, part: &UsdPart, job: &mut Job) -> Result<Option<usize>> {
        let [first, last] = self.export.frames;
        match part {
            UsdPart::Top => self.check_clips()?,
            UsdPart::Clips(frames) if *frames.end() < first || *frames.start() > last => {
                let message =
                    format!("frames {}-{} are not exported", frames.start(), frames.end());
                return Err(Error::new(message).help(format!("the export has {first}-{last}")));
            }
            UsdPart::Clips(frames) if !self.starts.iter().any(|start| frames.contains(start)) => {
                let (from, to) = frames.clone().into_inner();
                let start = self.starts.iter().rfind(|&&start| start < from).unwrap_or(&first);
                job.note(&format!("frames {from}-{to} are in the clip that starts on {start}"));
                return Ok(None);
            }
            _ => {}
        }
        let path = self.file(PLAN);
        let is_planned = [PAYLOAD, MANIFEST].iter().all(|name| self.file(name).is_file());
        let (plan, records) = match Plan::load(&path) {
            Some(found) if is_planned && *part != UsdPart::Plan => found,
            _ => {
                let mut unfinished = Output::create(&path)?;
                let plan = self.plan(&mut unfinished, job)?;
                let records = Records::of(&mut unfinished, &path)?;
                plan.save(unfinished)?;
                (plan, records)
            }
        };
        if let UsdPart::Clips(frames) = part {
            let mut own = (0..self.starts.len()).filter(|&at| frames.contains(&self.starts[at]));
            own.try_for_each(|index| self.clip(index, &plan, &records, job))?;
        }
        drop(records);
        if *part == UsdPart::Top {
            self.finish(&plan, job)?;
        }
        Ok(Some(plan.agent_count()))
    }

    fn check_clips(&self) -> Result<()> {
        let missing = self.starts.iter().filter(|&&start| !self.file(&clip_name(start)).is_file());
        let missing = Vec::from_iter(missing.map(i32::to_string));
        if missing.is_empty() {
            return Ok(());
        }
        let (top, starts) = (self.top.display(), missing.join(", "));
        let error = Error::new(format!("{top} lacks the clips that start on frames {starts}"));
        Err(error.help("write those parts first, from the same cache and with the same options"))
    }

    /// Writes the payload and the manifest.
    fn plan(&self, records: &mut Output, job: &mut Job) -> Result<Plan> {
        let list = |item: &dyn Fn(usize, i32) -> String| {
            Vec::from_iter(self.starts.iter().enumerate().map(|(at, &start)| item(at, start)))
                .join(", ")
        };
        let metadata = format!(
            r#" (
	clips = {{
		dictionary default = {{
			double2[] active = [{}]
			asset[] assetPaths = [{}]
			asset manifestAssetPath = @./{MANIFEST}@
			string primPath = "/crowd"
		}}
	}}
)"#,
            list(&|index, start| format!("({start}, {index})")),
            list(&|_, start| format!("@./{}@", clip_name(start)))
        );
        let plan = stage::write(self.export, &self.file(PAYLOAD), Some(&metadata), records, job)?;
        let mut layer = self.open_layer();
        plan.far.iter().enumerate().for_each(|(at, own)| instancer::declare(&mut layer, at, own));
        plan.near.iter().for_each(|&agent| near::declare(&mut layer, self.export, agent));
        Output::save(&self.file(MANIFEST), (layer.text + "}\n").as_bytes())?;
        Ok(plan)
    }

    fn open_layer(&self) -> Layer {
        let mut layer = Layer::new(self.export.shot);
        set::header(&mut layer, self.export);
        emit!(layer, "over \"crowd\"\n{{");
        layer
    }

    fn clip(&self, index: usize, plan: &Plan, records: &Records, job: &mut Job) -> Result<()> {
        let (export, frames) = (self.export, self.frames(index));
        let task = format!("baking clip {} of {}", index + 1, self.starts.len());
        let mut output = Output::create(&self.file(&clip_name(self.starts[index])))?;
        output.append(self.open_layer().text)?;
        for (index, roster) in plan.far.iter().enumerate() {
            job.progress(&task, 0, plan.agent_count())?;
            output.append(format!("\tover \"far{index}\"\n\t{{\n"))?;
            instancer::animate(&mut output, export, (records, roster), &frames)?;
            output.append("\t}\n")?;
        }
        let bake = |take: &Take| near::clip(export, take, frames.clone());
        export
            .each(&plan.near, near::needed(&frames), &task, job, bake, |own| output.append(own))?;
        output.append("}\n")?;
        output.finish()
    }

    /// From a clip's start to the next one's. The first and the last reach past the export.
    fn frames(&self, index: usize) -> RangeInclusive<i32> {
        let (first, last) = self.export.shutter_frames().into_inner();
        let start = if index == 0 { first } else { self.starts[index] };
        start..=self.starts.get(index + 1).copied().unwrap_or(last)
    }

    /// Puts this version in use, and removes what is then of no use.
    fn finish(&self, plan: &Plan, job: &mut Job) -> Result<()> {
        let (mut layer, folder) =
            (Layer::new(self.export.shot), self.folder.relative(self.version));
        set::header(&mut layer, self.export);
        let metadata = format!(
            " (\n\tprepend apiSchemas = [\"GeomModelAPI\"]\n\tkind = \"component\"\n\t\
             prepend payload = @{folder}/{PAYLOAD}@\n)"
        );
        set::open_top(&mut layer, self.export.shot, &metadata);
        layer.array("\tfloat3[] extentsHint", plan.bounds, Layer::point, "");
        set::cameras(&mut layer, self.export);
        Output::save(self.top, (layer.text + "}\n").as_bytes())?;
        self.folder.clear(Some(self.version), job);
        // A task that was killed leaves its unfinished file.
        let files = std::fs::read_dir(self.folder.path(self.version)).into_iter().flatten();
        for path in files.flatten().map(|entry| entry.path()) {
            if path.ends_with(PLAN) || path.extension().is_some_and(|own| own == "partial") {
                std::fs::remove_file(path).ok();
            }
        }
        Ok(())
    }
}
