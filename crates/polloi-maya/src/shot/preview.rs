//! Where one placement's agents start, quickly enough to follow a drag.

use glam::DVec3;
use polloi_job::{Job, Result};
use polloi_shot::Stage;
use polloi_shot::settings::{Data, ShotSettings};

use super::cast::Cast;
use super::entries::{Entries, Ruler};
use super::{Held, LIMITS, enabled, ground, put_set, scene_file};
use crate::node::Node;
use crate::nodes::GROUND;
use crate::solver;

fn begin<'a>(solver: &'a Node<'a>) -> Result<(Entries<'a>, Ruler)> {
    // On the first frame itself, a keyed transform is read as it is being dragged.
    let (first, now) = (solver.number("frames")?, solver.scene.setup()?.frame);
    let ruler = Ruler { space: solver::space(solver)?, frame: (now != first).then_some(first) };
    let mut top = Entries::new(solver, ruler);
    top.copy(&["seed", "units", "up"])?;
    top.copy(&LIMITS)?;
    Ok((top, ruler))
}

/// A solver's ground, ready for [`starts`].
pub(crate) fn stage(solver: &Node, job: &mut Job) -> Result<Stage> {
    let ((mut top, ruler), mut held) = (begin(solver)?, Held::default());
    let grounds = enabled(solver, &GROUND, ruler)?;
    let grounds = grounds.iter().map(|node| ground::settings(node, ruler, &mut held));
    top.put("ground", Data::List(grounds.collect::<Result<_>>()?));
    let file = scene_file(&solver.scene.setup()?);
    Stage::new(&ShotSettings::read(&top.finish())?, &mut held.or_files(&file, job))
}

/// Each agent's position in metres with Y up, its heading and its radius.
pub(crate) fn starts(
    placement: &Node,
    solver: &Node,
    stage: &Stage,
    job: &mut Job,
) -> Result<Vec<(DVec3, f32, f32)>> {
    let ((mut top, ruler), mut held) = (begin(solver)?, Held::default());
    let (cast, unheeded) = (Cast::preview(solver, placement, ruler)?, &mut Vec::new());
    cast.put_agents(&mut top, ruler.frame.as_slice(), &mut held, unheeded)?;
    cast.put_spots(&mut top, ruler.frame.as_slice(), unheeded)?;
    let entries = Entries::new(placement, ruler);
    if entries.choice("layout")? == "volume" {
        put_set(&mut top, ruler.frame.as_slice(), &mut held, unheeded, &mut Vec::new())?;
    }
    let file = scene_file(&solver.scene.setup()?);
    stage.starts(&ShotSettings::read(&top.finish())?, &mut held.or_files(&file, job))
}
