//! `polloi run`: the whole job, from a shot to a cache, a picture, Maya keys and USD.

use std::path::{Path, PathBuf};

use crate::{
    Crowd, Error, Example, ExportOptions, Job, PreviewOptions, Result, Shot, SimulateOptions,
};

use super::Simulator;
use super::terminal::say;

/// How many agents are exported.
const NEAREST: usize = 200;

pub fn run(
    shot: &Path,
    output: Option<PathBuf>,
    simulator: Simulator,
    job: &mut Job,
) -> Result<()> {
    let scene = crate::layers::is_scene(shot).then_some(shot);
    let (source, (name, shot)) = (shot.canonicalize().ok(), read(shot, job)?);
    let layers =
        scene.map_or(Ok(Vec::new()), |scene| polloi_maya::layers::of_scene(scene, None, job))?;
    let folder = output.unwrap_or_else(|| format!("{name}-output").into());
    let [cache, picture, keys, stage] =
        ["polloi", "png", "ma", "usda"].map(|suffix| folder.join(format!("{name}.{suffix}")));
    if source.is_some() && source == keys.canonicalize().ok() {
        let error = Error::new(format!("the keys would replace {}", keys.display()));
        return Err(error.help("give another folder with `-o`"));
    }

    simulator(&shot, &cache, &SimulateOptions::default(), job)?;
    let crowd = Crowd(polloi_io::layer::apply(&Crowd::open(&cache)?.0, &layers, job)?);
    crowd.preview(&picture, &PreviewOptions::default(), job)?;
    let options = ExportOptions { nearest: Some(NEAREST), ..ExportOptions::default() };
    let exported = crowd.export(&keys, &options, job)?.agents;
    crowd.export(&stage, &options, job)?;

    say(format_args!("Simulated {}.\n", super::extent(&shot)));
    let files = [
        (&picture, "a picture from the shot's camera: open it in any image viewer".into()),
        (
            &keys,
            format!("the {exported} nearest the camera as Maya keys: File > Open Scene, or Import"),
        ),
        (&stage, "the same agents as USD: open it with usdview, or as a stage in Maya".into()),
        (&cache, "the cache of everybody: `polloi preview` and `polloi export` read it".into()),
    ];
    for (file, about) in files {
        say(format_args!("  {}\n      {about}", file.display()));
    }
    say(format_args!(
        "\nFor a movie: polloi preview {:?} -o {:?}",
        cache,
        cache.with_extension("gif")
    ));
    Ok(())
}

/// The shot that a file, a folder or an example's name means, and a name for its outputs.
fn read(wanted: &Path, job: &mut Job) -> Result<(String, Shot)> {
    let file = if wanted.is_dir() { wanted.join("shot.toml") } else { wanted.into() };
    if !file.exists() && wanted.extension().is_none() && wanted.components().count() == 1 {
        let example = Example::named(&wanted.to_string_lossy())?;
        let scratch =
            tempfile::tempdir().map_err(|cause| Error::writing(&std::env::temp_dir(), &cause))?;
        return Ok((
            example.name().into(),
            Shot::read(&example.write(scratch.path())?, None, job)?,
        ));
    }
    let stem = file.file_stem().unwrap_or_default();
    let folder =
        file.parent().and_then(Path::file_name).filter(|_| stem == "shot" || stem == "scene");
    Ok((folder.unwrap_or(stem).to_string_lossy().into(), Shot::read(&file, None, job)?))
}
