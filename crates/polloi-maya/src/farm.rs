//! The shot and the cameras of a saved scene, read with no Maya.

use std::path::Path;

use polloi_io::assignment::Assignment;
use polloi_job::{Error, Job, Place, Result};
use polloi_shot::{Camera, Shot};

use crate::ascii::SavedScene;
use crate::node::{Node, parent, unique};
use crate::nodes::SOLVER;
use crate::scene::Scene;
use crate::shot::{Reading, camera};
use crate::solver;

/// Reads the shot of a scene's only solver, or of the one named. `seed` overrides the solver's.
pub fn read_shot(
    path: &Path,
    solver: Option<&str>,
    seed: Option<u64>,
    changes: &[Assignment],
    job: &mut Job,
) -> Result<Shot> {
    let scene = SavedScene::open(path)?;
    scene.warnings().iter().for_each(|warning| job.warn(warning));
    let solver =
        solver.map_or_else(|| solver::only(&scene), |name| Node::named(&scene, &SOLVER, name));
    let shot =
        solver.and_then(|solver| Reading::new(&solver)?.changed(changes)?.resolve(seed, job));
    shot.map_err(|error| in_file(error, path))
}

/// The shot of each solver of a scene, by the solver's path.
pub fn read_shots(scene: &dyn Scene, job: &mut Job) -> Result<Vec<(String, Result<Shot>)>> {
    let read = |solver: Node| {
        let shot = Reading::new(&solver).and_then(|reading| reading.resolve(None, job));
        (solver.path, shot)
    };
    Ok(Node::all(scene, &SOLVER)?.into_iter().map(read).collect())
}

/// Reads a camera and its name, for a shot whose first frame is the scene's `first`. With no `node`
/// it is the solver's, or else the only one that Maya did not make itself.
pub fn read_camera(
    path: &Path,
    node: Option<&str>,
    shot: &Shot,
    first: i32,
    job: &mut Job,
) -> Result<(String, Camera)> {
    let scene = SavedScene::open(path)?;
    let mut read = || {
        let node = node.map_or_else(|| only_camera(&scene), |name| unique(&scene, name))?;
        let (own, fps) = (scene.setup()?.fps, shot.timing.fps);
        if (own - fps).abs() > 1e-3 {
            let message = format!("this is at {own} frames a second, and the cache at {fps}");
            let warning = Place::file(path).error(message);
            job.warn(&warning.help("its keys are taken by their frame numbers"));
        }
        let camera = camera::for_shot(&scene, &node, shot, first, shot.space.up)?;
        Ok((camera::name(&scene, &node)?.to_owned(), camera))
    };
    read().map_err(|error| in_file(error, path))
}

fn only_camera(scene: &dyn Scene) -> Result<String> {
    if let Ok(solver) = solver::only(scene)
        && let Some(camera) = solver.source("camera")?
    {
        return Ok(camera);
    }
    let mut all = scene.nodes("camera")?;
    all.retain(|own| !["|persp", "|top", "|front", "|side"].contains(&parent(own)));
    all.sort();
    let names = Vec::from_iter(all.iter().map(|own| crate::node::leaf(parent(own))));
    match &names[..] {
        [_] => Ok(all[0].clone()),
        [] => Err(Error::new("the scene has no camera of its own")
            .help("add one, or name one of Maya's as in `scene.ma:persp`")),
        [one, ..] => Err(Error::new(format!("the scene has the cameras `{}`", names.join("`, `")))
            .help(format!("name one, as in `scene.ma:{one}`"))),
    }
}

pub(crate) fn in_file(error: Error, path: &Path) -> Error {
    let is_named = error.to_string().contains(&format!("--> {}", path.display()));
    if is_named { error } else { error.at(&Place::file(path)) }
}
