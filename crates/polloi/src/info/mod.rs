//! Describes and checks any file that Polloi reads.

mod body;
mod brain;
mod facts;
mod layer;
mod layout;
mod model;
mod scene;
mod wardrobe;

use std::fmt;
use std::path::Path;

use polloi_job::{Error, Job, Place, Result};

/// What is in a file. It prints for people, and [`Info::to_json`] is for programs.
#[derive(Clone, Debug)]
pub struct Info(serde_json::Value);

impl Info {
    /// The description as a JSON object, whose `kind` says what the file is.
    pub fn to_json(&self) -> String {
        format!("{:#}", self.0)
    }
}

impl fmt::Display for Info {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        layout::write(&self.0, out)
    }
}

impl crate::Crowd {
    /// Describes it as [`info`] does its cache, but with its layers.
    pub fn info(&self, frame: Option<i32>) -> Result<Info> {
        facts::cache(&self.0, frame).map(Info)
    }
}

/// Describes a cache, shot, layer, Maya scene, brain, character, capture, model, mesh, height map or table,
/// or a preset by its name. `frame` chooses the pose of a scene, a capture or a model, and the
/// moment of a cache. `take` chooses among the animations of an FBX or glTF file.
pub fn info(path: &Path, take: Option<&str>, frame: Option<i32>, job: &mut Job) -> Result<Info> {
    if let Some(preset) = path.to_str().and_then(polloi_brain::preset).filter(|_| !path.is_file()) {
        return brain::facts(preset.text, &Place::named(preset.name), job).map(Info);
    }
    path.metadata().map_err(|cause| Error::reading(path, &cause))?;
    let suffix = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let facts = match suffix.as_str() {
        "bvh" | "fbx" | "glb" | "gltf" => model::facts(path, take, frame, job),
        _ if take.is_some() => Err(Place::file(path)
            .error("this kind of file has no takes")
            .help("leave out `--take`")),
        _ if suffix == "polloi" || polloi_cache::is_cache(path) => {
            facts::cache(&polloi_crowd::Crowd::open(path)?, frame)
        }
        "toml" if polloi_io::layer::is_layer(&polloi_io::settings::read(path)?) => {
            layer::facts(&polloi_io::layer::read(path)?, job)
        }
        "toml" if polloi_io::character::is_character(&polloi_io::settings::read(path)?) => {
            facts::character(path, job)
        }
        "toml" => Ok(facts::shot(&polloi_io::shot::read(path, None, job)?)),
        "brain" => brain::facts(&polloi_io::text::read(path)?, &Place::file(path), job),
        "ma" | "mb" => scene::facts(path, frame, job),
        "obj" => facts::mesh(path),
        "png" => facts::height_map(path),
        "csv" | "tsv" | "txt" => facts::table(path, job),
        _ => Err(Place::file(path).error("Polloi does not read this kind of file").help(
            "it reads caches, `.toml`, `.ma`, `.brain`, `.bvh`, `.fbx`, `.glb`, `.gltf`, \
                 `.obj`, `.png` and `.csv`",
        )),
    };
    facts.map(Info)
}

/// Checks a file, and all that it names, without simulating. Warnings go to the job's observer.
pub fn lint(path: &Path, job: &mut Job) -> Result<()> {
    if path.extension().is_some_and(|suffix| suffix.eq_ignore_ascii_case("ma")) {
        return scene::lint(path, job);
    }
    info(path, None, None, job).map(drop)
}
