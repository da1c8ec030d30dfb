//! The `polloi` command. It exits 1 on bad input and 2 on bad usage.
//!
//! Internal to Polloi: it is in the library so that the Python package can run it too.

mod arguments;
mod check;
mod farm;
mod framing;
mod layers;
mod plot;
mod publish;
mod render;
mod run;
mod task;
mod terminal;
mod usd;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::{
    Crowd, Example, ExportOptions, Framing, Job, PreviewOptions, ReadOptions, Result, Shot,
    SimulateOptions, Viewpoint,
};
use arguments::{Arguments, Command, Export, Part, Preview, Simulate};
use clap::{CommandFactory, Parser};
use terminal::{Terminal, remark, say};

/// What simulates a shot: [`Shot::simulate`], or the wheel's own, which can run scripts.
pub type Simulator<'a> = &'a dyn Fn(&Shot, &Path, &SimulateOptions, &mut Job) -> Result<()>;

/// Every command and flag.
pub fn grammar() -> clap::Command {
    Arguments::command()
}

/// Obeys a command line, of which the first word is the program, and returns the exit status.
pub fn main(words: impl IntoIterator<Item = OsString>, simulator: Simulator) -> u8 {
    let Arguments { command, threads, path_mapping } = match Arguments::try_parse_from(words) {
        Ok(arguments) => arguments,
        Err(usage) => {
            let _ = usage.print();
            return if usage.use_stderr() { 2 } else { 0 };
        }
    };
    let job = match command {
        Command::Task(_) => Job::new(threads.map(usize::from), task::Session::default()),
        _ => Job::new(threads.map(usize::from), Terminal::default()),
    };
    let outcome = job.and_then(|mut job| {
        path_mapping.as_deref().map_or(Ok(()), crate::map_paths)?;
        obey(command, simulator, &mut job)
    });
    outcome.inspect_err(|error| remark(format_args!("error: {error}"))).map_or(1, |()| 0)
}

fn obey(command: Command, simulator: Simulator, job: &mut Job) -> Result<()> {
    match command {
        Command::Run { shot, output } => run::run(&shot, output, simulator, job)?,
        Command::New { example: Some(example), folder: Some(folder) } => new(&example, &folder)?,
        Command::New { .. } => {
            Example::all().iter().for_each(|example| {
                say(format_args!("{:<15} {}", example.name(), example.summary()))
            });
        }
        Command::Simulate(arguments) => simulate(arguments, simulator, job)?,
        Command::Export(arguments) => export(arguments, job)?,
        Command::Preview(arguments) => preview(arguments, job)?,
        Command::Render(render) => render.obey(job)?,
        Command::Farm(farm) => farm.obey(job)?,
        Command::Task(task) => task.obey(simulator, job)?,
        Command::Plot(plot) => plot.write(job)?,
        Command::Route { shot, queries, solver } => {
            let options = ReadOptions { solver, ..ReadOptions::default() };
            let routes = Shot::read_with(&shot, &options, job)?.routes_in_table(&queries, job)?;
            say("query,length");
            for (query, route) in routes.iter().enumerate() {
                let length = route.as_ref().map(|route| format!("{:.4}", route.length));
                say(format_args!("{query},{}", length.unwrap_or_default()));
            }
        }
        Command::Check(check) => check.obey(job)?,
        Command::Cast { cache, output, cameras, layers } => {
            cast(layers.open(&cache, job)?, &output, cameras, job)?;
        }
        Command::Explain { cache, agent, frame, json } => {
            let crowd = Crowd::open(&cache)?;
            let explanation = crowd.explain(crowd.agent(&agent)?, frame, job)?;
            say(if json { explanation.to_json() } else { explanation.to_string() }.trim_end());
        }
        Command::Info { file, take, frame, json, layers } => {
            let info = match layers.files.is_empty() {
                true => crate::info(&file, take.as_deref(), frame, job)?,
                false => layers.open(&file, job)?.info(frame)?,
            };
            say(if json { info.to_json() } else { info.to_string() }.trim_end());
        }
        Command::Lint { file, layers } => {
            match layers.files.is_empty() {
                true => crate::lint(&file, job)?,
                false => drop(layers.open(&file, job)?.info(None)?),
            }
            say(format_args!("{}: no errors", file.display()));
        }
        Command::Completions { shell } => {
            // Written straight to a pipe that has closed, the generator would panic.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut grammar(), "polloi", &mut script);
            say(String::from_utf8_lossy(&script).trim_end());
        }
    }
    Ok(())
}

fn new(example: &str, folder: &Path) -> Result<()> {
    let shot = Example::named(example)?.write(folder)?;
    say(format_args!("Wrote {}. Edit it, then: polloi run {shot:?}", shot.display()));
    say(format_args!("For Maya, the same shot is {}.", shot.with_file_name("scene.ma").display()));
    Ok(())
}

fn extent(shot: &Shot) -> String {
    let ((first, last), [replayed, left_out]) = (shot.frames().into_inner(), shot.0.unsimulated());
    let mut text = format!("{} over frames {first}-{last}", agents(shot.agent_count() - left_out));
    text.extend((replayed > 0).then(|| format!(", of whom {replayed} replay")));
    text.extend((left_out > 0).then(|| format!(", with {left_out} more left out")));
    text
}

fn agents(count: usize) -> String {
    format!("{count} agent{}", if count == 1 { "" } else { "s" })
}

fn simulate(arguments: Simulate, simulator: Simulator, job: &mut Job) -> Result<()> {
    let Simulate { solver, seed, set, .. } = arguments;
    let mut reading = ReadOptions { solver, seed, set };
    arguments.replay.iter().for_each(|cache| reading.replay(cache));
    arguments.resimulate.iter().for_each(|names| reading.resimulate(names));
    arguments.percentage.iter().for_each(|&own| reading.percentage(own));
    let shot = Shot::read_with(&arguments.shot, &reading, job)?;
    let options =
        SimulateOptions { resume: arguments.resume, instructions: arguments.instructions };
    simulator(&shot, &arguments.output, &options, job)?;
    say(format_args!("Wrote {}: {}.", arguments.output.display(), extent(&shot)));
    Ok(())
}

fn export(arguments: Export, job: &mut Job) -> Result<()> {
    let Export { frames, agents: chosen, nearest, lod_pixels, joints, variables, .. } = arguments;
    let crowd = arguments.framing.apply(arguments.layers.open(&arguments.cache, job)?, job)?;
    let crowd = arguments.publishing.apply(crowd, job)?;
    let (frames, bodies) = (arguments.framing.frames(&crowd, frames, job)?, !arguments.no_bodies);
    let options = ExportOptions {
        frames,
        agents: chosen,
        nearest,
        lod_pixels,
        bodies,
        joints,
        variables,
        events: arguments.events,
        usd: arguments.usd.options(),
    };
    let exported = crowd.export(&arguments.output, &options, job)?;
    let (part, file) = (arguments.usd.written(), arguments.output.display());
    if !exported.is_written {
        say(format_args!("Wrote nothing: no clip of {file} starts in those frames."));
        return Ok(());
    }
    say(format_args!("Wrote {part}{file}: {}.", agents(exported.agents)));
    if !exported.keys.is_empty() {
        say("  metres from camera   agents   keys each");
    }
    for band in exported.keys.iter().filter(|band| band.agents > 0) {
        let metres = format!("{} to {}", band.metres.start, band.metres.end);
        say(format_args!(
            "  {metres:>18} {:>8} {:>11}",
            band.agents,
            band.keys / band.agents as u64
        ));
    }
    Ok(())
}

fn cast(crowd: Crowd, output: &Path, cameras: Vec<PathBuf>, job: &mut Job) -> Result<()> {
    let crowd = crowd.framed(&Framing { cameras, ..Framing::default() }, job)?;
    let pairs = crowd.cast(output, job)?;
    let count = crowd.0.cache().shot().agents.len();
    say(format_args!("Wrote {}: {}.", output.display(), agents(count)));
    say(format_args!(
        "Look-alike pairs close together on screen, over {} moments: {} before, {} after.",
        pairs.moments, pairs.before, pairs.after
    ));
    say("Name it as `cast` at the top of the shot, and simulate again.");
    Ok(())
}

fn preview(arguments: Preview, job: &mut Job) -> Result<()> {
    let frames = arguments.frame.map(|frame| frame..=frame).or(arguments.frames);
    let [map, routes, regions] =
        [Part::Map, Part::Routes, Part::Regions].map(|part| arguments.show.contains(&part));
    let viewpoint = match arguments.follow {
        Some(agent) => Viewpoint::Follow { agent, angle: arguments.angle },
        None if arguments.top => Viewpoint::Top,
        None => Viewpoint::Camera,
    };
    let (size, storey) = (arguments.size, arguments.storey);
    let (framing, mut files) = (&arguments.framing, vec![arguments.output.clone()]);
    let mut options = PreviewOptions { viewpoint, frames, size, map, routes, regions, storey };
    if crate::sheet::has_contact_sheet(&arguments.file) {
        let shows = !arguments.show.is_empty()
            || options.storey.is_some()
            || !framing.cameras.is_empty()
            || !arguments.layers.files.is_empty()
            || !arguments.publishing.characters.is_empty()
            || (framing.handles, framing.frame_offset) != (0, 0);
        if shows || options.frames.is_some() || !matches!(options.viewpoint, Viewpoint::Camera) {
            let error = crate::Error::new("only a cache has frames and views to choose from");
            return Err(error.help("for a contact sheet, give only `--clips` and `--size`"));
        }
        let options = crate::SheetOptions { clips: arguments.clips, size };
        crate::contact_sheet(&arguments.file, &arguments.output, &options, job)?;
    } else if arguments.clips.is_some() {
        let error = crate::Error::new("`--clips` is for a contact sheet of a character");
        return Err(error.help("leave it out, or name a character, FBX, glTF or BVH file"));
    } else {
        let crowd = framing.apply(arguments.layers.open(&arguments.file, job)?, job)?;
        let crowd = arguments.publishing.apply(crowd, job)?;
        options.frames = framing.frames(&crowd, options.frames, job)?;
        files = crowd.preview(&arguments.output, &options, job)?;
    }
    files.iter().for_each(|file| say(format_args!("Wrote {}.", file.display())));
    Ok(())
}
