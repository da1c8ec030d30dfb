//! A bake as a whole Maya ASCII scene, written a batch of agents at a time.

use std::io::Read;
use std::path::Path;

use polloi_crowd::{Bake, Baker, Crowd, GROUND_COLOR, Take};
use polloi_io::textures::Textures;
use polloi_job::{Error, Job, Output, Result};

use super::{Agent, Builder, Plan, Report, TASK, camera};
use crate::edit::Triangles;
use crate::script::Script;

/// Decimals of a centimetre or a degree: 0.01 mm, or as much at the end of an arm.
const DECIMALS: usize = 3;
/// A long lens magnifies the camera's own rounding.
const CAMERA_DECIMALS: usize = 6;

/// Bakes a crowd to a Maya ASCII scene, with its cameras and ground.
pub fn export(crowd: &Crowd, bake: &Bake, path: &Path, job: &mut Job) -> Result<Report> {
    if holds_a_shot(path) {
        let message = format!("{} has Polloi's nodes in it, which would be lost", path.display());
        return Err(Error::new(message).help("export to another file"));
    }
    let (shot, baker) = (crowd.shot(), Baker::new(crowd, bake)?);
    let frames = bake.selection.frames.clone().into_inner();
    let (mut script, warning) = Script::scene(shot.timing.fps, frames.into(), false);
    if let Some(warning) = warning {
        job.warn(&warning);
    }
    let mut output = Output::create(path)?;
    script.round_to(CAMERA_DECIMALS);
    let mut builder = Builder::new(&mut script);
    let mut plan = Plan::new(&mut builder, shot, shot.space.up)?;
    // A scene has one resolution, and the first camera's is set last.
    for (name, views) in baker.views().iter().rev() {
        camera::build(&mut builder, &plan.group, name, views)?;
    }
    plan.add_shapes(&mut builder, crowd, bake)?;
    if bake.bodies {
        script.round_to(DECIMALS);
        let mut builder = Builder::new(&mut script);
        ground(&mut builder, &mut plan, &baker)?;
        let worn = baker.worn(job, TASK)?;
        plan.add_bodies(&mut builder, &worn, &Textures::write(shot, &worn, path)?)?;
    }
    output.append(script.into_part())?;

    // An agent's names all hold its number, so each can be written without knowing the others'.
    let write_agent = |take: &Take| -> Result<_> {
        let (mut part, agent) = (Script::default(), Agent::fit(take));
        part.round_to(DECIMALS);
        plan.add_agent(&mut Builder::new(&mut part), &agent, take.layout())?;
        Ok((part.into_part(), agent.nearest, agent.keys()))
    };
    let mut report = Report::default();
    baker.each(job, TASK, write_agent, |written| {
        let (text, distance, keys) = written?;
        report.add(distance, keys);
        output.append(text)
    })?;
    output.append(Script::default().finish())?;
    output.finish()?;
    Ok(report)
}

fn ground(builder: &mut Builder, plan: &mut Plan, baker: &Baker) -> Result<()> {
    for (index, piece) in baker.ground().enumerate().filter(|piece| !piece.1.triangles.is_empty()) {
        let group = plan.materials.plain(builder.edit, "ground", GROUND_COLOR)?;
        let mesh = Triangles {
            points: &piece.points,
            triangles: &piece.triangles,
            smooth: false,
            uvs: None,
        };
        let shape = builder.mesh(&format!("ground{index}"), &plan.group, mesh)?;
        builder.edit.append((&shape, "iog[0]"), (&group, "dsm"))?;
    }
    Ok(())
}

/// Whether a scene needs the plug-in, which Maya says before its first node.
fn holds_a_shot(path: &Path) -> bool {
    let mut opening = Vec::new();
    let read =
        std::fs::File::open(path).and_then(|file| file.take(1 << 20).read_to_end(&mut opening));
    let opening = String::from_utf8_lossy(&opening);
    read.is_ok() && ["\"polloi\" \"", "createNode polloi"].iter().any(|sign| opening.contains(sign))
}
