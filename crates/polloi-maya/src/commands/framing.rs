//! The flags `camera` and `frameOffset`.

use polloi_crowd::{Crowd, NamedCamera};
use polloi_job::Result;

use super::Call;
use crate::node::{Node, unique};
use crate::shot::{camera, listed};
use crate::solver;

/// What a crowd is wanted for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Use {
    /// Keys in this scene, which its cameras see on the new frames.
    Scene,
    /// A file, into which the cameras go too.
    File,
    /// A picture or a cast, for the cache's own camera unless another is named.
    Sight,
}

/// A cache node's crowd, with the cameras and the frame numbers that the flags ask for.
pub(super) fn crowd(call: &mut Call, cache: &Node, wanted: Use) -> Result<Crowd> {
    let mut crowd = Crowd::clone(&*call.views.crowd(cache)?);
    let [offset] = call.numbers("frameOffset").unwrap_or([0.0]);
    crowd.renumber(offset as i32)?;
    let named = listed(call.text("camera").unwrap_or_default());
    let mut paths = named.map(|name| unique(call.scene, name)).collect::<Result<Vec<_>>>()?;
    if let Some(solver) = solver::of(cache)?.filter(|_| paths.is_empty() && wanted != Use::Sight) {
        paths.extend(solver.source("camera")?);
    }
    let (shot, mut cameras) = (crowd.shot(), Vec::new());
    let up = call.scene.setup()?.up.unwrap_or(shot.space.up);
    for path in &paths {
        let read = |first: i32| camera::for_shot(call.scene, path, shot, first, up);
        let own = if wanted == Use::Scene { read(shot.timing.first) } else { crowd.numbered(read) };
        NamedCamera::add(&mut cameras, camera::name(call.scene, path)?, own?);
    }
    crowd.set_cameras(cameras);
    if wanted != Use::Sight {
        crowd.warn_if_partial(call.job);
    }
    Ok(crowd)
}
