//! `polloiExport` and `polloiImport`.

use polloi_io::tracks::{self, Rows};
use polloi_job::{Error, Result};
use polloi_preview::Options;
use polloi_usd::UsdOptions;

use super::create::adopt_strays;
use super::framing::{self, Use};
use super::{Call, Reply, bake};
use crate::import::Import;
use crate::shot::Reading;
use crate::views::shown;

/// The flags that only an export of a cache has a use for, those of a picture first.
const CACHE_FLAGS: [&str; 13] = [
    "cache",
    "character",
    "frames",
    "handles",
    "frameOffset",
    "camera",
    "agents",
    "picked",
    "nearest",
    "lodPixels",
    "bodies",
    "variables",
    "events",
];

const USD_FLAGS: [&str; 7] =
    ["clipFrames", "subFrames", "instancing", "cull", "look", "deform", "easeFrames"];

pub(super) fn export(call: &mut Call) -> Result<Reply> {
    let file = call.needed_file()?;
    let suffix = file.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let unused = match suffix.as_str() {
        "toml" => &CACHE_FLAGS[..],
        "png" | "gif" | "mp4" => &CACHE_FLAGS[6..],
        "ma" | "glb" | "bvh" | "txt" => &["variables", "events"],
        "usda" => &["events"],
        "csv" if call.has("events") => &["variables"],
        "csv" => &[],
        _ => {
            let help = "end the name in `.toml`, `.ma`, `.usda`, `.glb`, `.bvh`, `.csv`, \
                        `.txt`, `.png`, `.gif` or `.mp4`";
            return Err(Error::new(format!("cannot export to {}", file.display())).help(help));
        }
    };
    let mut unused = unused.iter().chain(USD_FLAGS.iter().filter(|_| suffix != "usda"));
    if let Some(flag) = unused.find(|flag| call.has(flag)) {
        return Err(
            Error::new(format!("`{flag}` does not go with `.{suffix}`")).help("leave it out")
        );
    }
    let open = call.scene.setup()?.file.and_then(|scene| scene.canonicalize().ok());
    if open.is_some() && open == file.canonicalize().ok() {
        let error = Error::new(format!("{} is the open scene, and would be lost", file.display()));
        return Err(error.help("export to another file"));
    }
    if suffix == "toml" {
        let reading = Reading::new(&call.solver()?)?;
        reading.resolve(None, call.job)?;
        reading.save(&file)?;
        return Ok(Reply::Text(file.to_string_lossy().into()));
    }
    let cache = call.cache()?;
    let is_picture = matches!(suffix.as_str(), "png" | "gif" | "mp4");
    let crowd = framing::crowd(call, &cache, if is_picture { Use::Sight } else { Use::File })?;
    let crowd = published(call, &crowd)?;
    let bake = bake::plan(call, &cache, &crowd)?;
    match suffix.as_str() {
        "ma" => drop(crate::export(&crowd, &bake, &file, call.job)?),
        "usda" => drop(polloi_usd::export(&crowd, &bake, &usd_options(call)?, &file, call.job)?),
        "glb" => polloi_io::glb::export(&crowd, &bake, &file, call.job)?,
        "bvh" => polloi_io::bvh::export(&crowd, &bake.selection, &file, call.job)?,
        "txt" => tracks::export(&crowd, &bake.selection, Rows::PedPy, &file, call.job)?,
        "csv" if call.has("events") => {
            polloi_io::events::export(&crowd, &bake.selection, &file, call.job)?
        }
        "csv" => {
            let rows = Rows::Agents(&variables(call));
            tracks::export(&crowd, &bake.selection, rows, &file, call.job)?;
        }
        _ => {
            let frames = call.has("frames").then_some(bake.selection.frames);
            let options = Options { frames, shown: shown(&cache)?, ..Options::default() };
            let files = polloi_preview::write(&crowd, &options, &file, call.job)?;
            return Ok(Reply::Text(files[0].to_string_lossy().into()));
        }
    }
    Ok(Reply::Text(file.to_string_lossy().into()))
}

fn variables(call: &Call) -> Vec<String> {
    let names = call.text("variables").unwrap_or_default().split(',');
    names.filter(|name| !name.trim().is_empty()).map(String::from).collect()
}

/// What files are named from.
fn folder(call: &Call) -> Result<std::path::PathBuf> {
    Ok(crate::shot::scene_file(&call.scene.setup()?).with_file_name(""))
}

fn published(call: &mut Call, crowd: &polloi_crowd::Crowd) -> Result<polloi_crowd::Crowd> {
    let mut crowd = crowd.clone();
    if let Some(text) = call.text("character") {
        let (who, file) = polloi_io::publish::assignment(text, &folder(call)?);
        polloi_io::publish::republish(&mut crowd, who, &file, call.job)?;
    }
    Ok(crowd)
}

fn usd_options(call: &Call) -> Result<UsdOptions> {
    let count = |flag, least| call.count(flag, least).map(|own| own.map(|own| own as u32));
    let mut options = UsdOptions::default();
    options.clip_frames = count("clipFrames", 0)?;
    options.sub_frames = count("subFrames", 1)?.unwrap_or(options.sub_frames);
    options.instancing = call.numbers("instancing") != Some([0.0]);
    options.cull = call.numbers("cull").map(|[margin]| margin);
    options.look = call.text("look").map(|file| Ok(folder(call)?.join(file))).transpose()?;
    options.ease_frames = count("easeFrames", 0)?.unwrap_or(options.ease_frames);
    (options.deform, options.variables) = (call.has("deform"), variables(call));
    Ok(options)
}

pub(super) fn import(call: &mut Call) -> Result<Reply> {
    let (setup, import) = (call.scene.setup()?, Import::read(&call.needed_file()?, call.job)?);
    let fps = import.timing().fps;
    if (fps / setup.fps - 1.0).abs() > 1e-4 {
        let message = format!("the shot has {fps} frames a second, and the scene {:.3}", setup.fps);
        call.job.warn(&Error::new(message).help("frame numbers are kept; change the scene's rate"));
    }
    adopt_strays(call)?;
    let solver = import.create(call.edit, setup.up, call.job)?;
    call.edit.select(std::slice::from_ref(&solver.transform))?;
    Ok(Reply::Text(solver.shape))
}
