//! Agents' tracks, or their joints, as CSV in the shot's units and axes, or as text for PedPy.

use std::borrow::Cow;
use std::path::Path;

use glam::DVec3;
use polloi_crowd::{Actor, BLOCK, Conduct, Crowd, Selection};
use polloi_job::{Job, Output, Result};
use polloi_motion::State;
use polloi_shot::Shot;
use rayon::prelude::*;

use crate::writing::{push_number, push_text};

/// Rows made at a time, which bounds the memory.
const BATCH_ROWS: usize = 400_000;

/// What a table has a row for.
#[derive(Clone, Copy, Debug)]
pub enum Rows<'a> {
    /// Each agent, with a column for each of these variables.
    Agents(&'a [String]),
    /// Each joint.
    Joints,
    /// Each agent, as PedPy loads trajectories: in metres, with the ground plane as x and y.
    PedPy,
}

/// Writes a row for each agent, or each joint, on each frame that the agent is in the shot.
pub fn export(
    crowd: &Crowd,
    selection: &Selection,
    kind: Rows,
    path: &Path,
    job: &mut Job,
) -> Result<()> {
    let (header, names) = match kind {
        Rows::Agents(names) => ("agent,frame,x,y,z,heading,state".into(), names),
        Rows::Joints => ("agent,frame,joint,x,y,z".into(), &[][..]),
        Rows::PedPy => {
            (format!("# framerate: {}\n# id frame x/m y/m z/m", crowd.shot().timing.fps), &[][..])
        }
    };
    let variables = names.iter().map(|name| crowd.variable_named(name));
    let variables: Vec<usize> = variables.collect::<Result<_>>()?;
    let mut output = Output::create(path)?;
    output.append(header)?;
    names.iter().try_for_each(|name| output.append(format!(",{}", cell(name.trim()))))?;
    let is_tilted = matches!(kind, Rows::Agents(_)) && !crowd.shot().flocks.is_empty();
    output.append(if is_tilted { ",pitch,bank\n" } else { "\n" })?;
    let rows_an_agent = if matches!(kind, Rows::Joints) {
        crowd.shot().characters.iter().map(|own| own.skeleton.joints.len()).max().unwrap_or(1)
    } else {
        1
    };
    let frames: Vec<i32> = selection.frames.clone().collect();
    let (mut done, total) = (0, frames.len() * selection.agents.len());
    // Rows are in order of frame, so a crowd too large for one batch goes a frame at a time.
    for frames in
        frames.chunks((BATCH_ROWS / (rows_an_agent * selection.agents.len()).max(1)).max(1))
    {
        for agents in selection.agents.chunks(BATCH_ROWS / rows_an_agent) {
            job.progress("writing the table", done, total)?;
            let block = |agents: &[usize]| {
                let span = frames[0]..=frames[frames.len() - 1];
                let actors = crowd.actors(agents, span.clone())?;
                let conduct = matches!(kind, Rows::Agents(_))
                    .then(|| crowd.conduct(agents, span, &variables))
                    .transpose()?;
                let on_frame = |&frame: &i32| match kind {
                    Rows::PedPy => pedpy_rows(crowd.shot(), &actors, frame),
                    _ => rows(crowd.shot(), &actors, frame, conduct.as_ref()),
                };
                Ok(frames.par_iter().map(on_frame).collect())
            };
            let blocks: Vec<Vec<String>> =
                job.run(|| agents.par_chunks(BLOCK).map(block).collect::<Result<_>>())?;
            (0..frames.len()).try_for_each(|frame| {
                blocks.iter().try_for_each(|block| output.append(&block[frame]))
            })?;
            done += frames.len() * agents.len();
        }
    }
    job.progress("writing the table", total, total)?;
    output.finish()
}

/// A name as one cell.
pub fn cell(name: &str) -> Cow<'_, str> {
    if name.contains([',', '"', '\n', '\r']) {
        format!("\"{}\"", name.replace('"', "\"\"")).into()
    } else {
        name.into()
    }
}

/// One frame's rows: with `conduct` for agents, and without it for joints.
fn rows(shot: &Shot, actors: &[Actor], frame: i32, conduct: Option<&Conduct>) -> String {
    // Enough decimals for a hundredth of a millimetre.
    let decimals = (1..)
        .find(|&count| shot.space.units.metres() / f64::from(10_u32.pow(count)) < 1.1e-5)
        .unwrap_or(5);
    let push_point = |text: &mut String, point: DVec3| {
        for number in shot.space.point_out(point + shot.origin).to_array() {
            text.push(',');
            push_number(text, number, decimals as usize);
        }
    };
    let mut text = String::new();
    for (place, actor) in actors.iter().enumerate() {
        let root = actor.root(frame.into());
        if root.state == State::Absent {
            continue;
        }
        let start = format!("{},{frame}", actor.number);
        let Some(conduct) = conduct else {
            let joints = actor.character().skeleton.joints.iter();
            for (joint, point) in joints.zip(actor.joints(&actor.pose(frame.into()))) {
                text.extend([&start, ",", &cell(&joint.name)]);
                push_point(&mut text, point);
                text.push('\n');
            }
            continue;
        };
        text.push_str(&start);
        let tilt = actor.tilt(frame.into());
        push_point(&mut text, tilt.map_or_else(|| actor.ground_under(&root), |_| root.position));
        text.push(',');
        push_number(&mut text, 180.0 - (180.0 - root.heading.to_degrees()).rem_euclid(360.0), 2);
        text.extend([",", &cell(conduct.state(place, frame.into(), actor, &root))]);
        for value in conduct.variables(place, frame.into()) {
            text.push(',');
            if !value.is_nan() {
                // Adding zero drops the sign of a negative zero.
                push_text(&mut text, format_args!("{}", value + 0.0));
            }
        }
        if !shot.flocks.is_empty() {
            for angle in tilt.unwrap_or_default().to_array() {
                text.push(',');
                push_number(&mut text, angle.to_degrees().into(), 2);
            }
        }
        text.push('\n');
    }
    text
}

fn pedpy_rows(shot: &Shot, actors: &[Actor], frame: i32) -> String {
    let mut text = String::new();
    for actor in actors {
        let root = actor.root(frame.into());
        if root.state == State::Absent {
            continue;
        }
        push_text(&mut text, format_args!("{} {frame}", actor.number));
        let at = actor.ground_under(&root) + shot.origin;
        // Z is up, as in a Z-up shot, so that left and right are not mirrored.
        for metres in [at.x, 0.0 - at.z, at.y] {
            text.push(' ');
            push_number(&mut text, metres, 4);
        }
        text.push('\n');
    }
    text
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_name_stays_one_cell() {
        let cells = ["Left Arm", "a,b", "the \"end\""].map(super::cell);
        assert_eq!(cells, ["Left Arm", "\"a,b\"", "\"the \"\"end\"\"\""]);
    }
}
