//! `polloiCharacter`, and the files that it writes.

use std::path::{Path, PathBuf};

use polloi_io::paths::beside;
use polloi_io::shot_text::quoted;
use polloi_io::writing::identifiers;
use polloi_job::{Error, Output, Result};
use polloi_motion::model::Model;

use super::{Call, Reply};
use crate::character::Rig;
use crate::edit::Value;
use crate::node::Node;
use crate::nodes::AGENT_TYPE;
use crate::shot::scene_file;

pub(super) fn run(call: &mut Call) -> Result<Reply> {
    let (own, others) = call.sorted_objects()?;
    let rig = Rig::of(call.scene, &others)?;
    let types = agent_types(call, own)?;
    let file = match call.text("clip") {
        Some(name) => add_clip(call, &rig, name, types.first())?,
        None => make(call, &rig, &types)?,
    };
    Ok(Reply::Text(file.to_string_lossy().into()))
}

/// The one that `agentType` names, or those among some nodes, or the scene's only one.
pub(super) fn agent_types<'a>(
    call: &Call<'a, '_>,
    mut nodes: Vec<Node<'a>>,
) -> Result<Vec<Node<'a>>> {
    if let Some(name) = call.text("agentType") {
        return Ok(vec![Node::named(call.scene, &AGENT_TYPE, name)?]);
    }
    nodes.retain(|node| node.kind.id == AGENT_TYPE.id);
    if !nodes.is_empty() {
        return Ok(nodes);
    }
    Ok(Some(Node::all(call.scene, &AGENT_TYPE)?).filter(|all| all.len() == 1).unwrap_or(nodes))
}

fn make(call: &mut Call, rig: &Rig, types: &[Node]) -> Result<PathBuf> {
    if let Some(flag) = ["frames", "action", "tags"].into_iter().find(|flag| call.has(flag)) {
        return Err(Error::new(format!("`{flag}` is for a clip")).help("name one with `clip`"));
    }
    let setup = call.scene.setup()?;
    let usual = scene_file(&setup).with_file_name(format!("{}.toml", rig.name()));
    let file = call.file()?.unwrap_or(usual);
    if file.extension().is_none_or(|suffix| suffix != "toml") {
        let error = Error::new(format!("{} cannot be a character file", file.display()));
        return Err(error.help("end its name with `.toml`"));
    }
    let skin = file.with_extension("glb");
    [&file, &skin].into_iter().try_for_each(|path| may_write(call, path))?;
    let line = format!("rig = {}", quoted(&name_of(&skin)));
    polloi_io::glb::write_model(&rig.model(call.job)?, &skin)?;
    // A file that has this rig already keeps its clips and its settings.
    if !polloi_io::text::read(&file).is_ok_and(|text| text.lines().any(|own| own.trim() == line)) {
        Output::save(&file, format!("format = 1\n{line}\n").as_bytes())?;
    }
    if let Err(error) = polloi_io::character::read(&file, call.job) {
        // What it lacks may be a clip or a setting, which need the file to be there.
        call.job.warn(&error);
    }

    let folder = setup.file.as_deref().and_then(Path::parent);
    let stored = folder.and_then(|folder| file.strip_prefix(folder).ok()).unwrap_or(&file);
    let stored = stored.to_string_lossy().replace('\\', "/");
    for node in types {
        call.edit.set(
            &node.path,
            &AGENT_TYPE.attribute("character").short,
            Value::Text(&stored),
        )?;
    }
    if types.is_empty() {
        let warning = Error::new(format!("no agent type has been given {}", file.display()));
        call.job.warn(&warning.help("set an agent type's `character` to it"));
    }
    Ok(file)
}

fn add_clip(call: &mut Call, rig: &Rig, name: &str, agent_type: Option<&Node>) -> Result<PathBuf> {
    let setup = call.scene.setup()?;
    let assigned = agent_type.map(|node| node.text("character")).transpose()?;
    let assigned =
        assigned.filter(|own| !own.is_empty()).map(|own| beside(&scene_file(&setup), &own));
    let is_settings = |file: &PathBuf| file.extension().is_some_and(|suffix| suffix == "toml");
    let Some(file) = call.file()?.or(assigned).filter(is_settings) else {
        let help = "make a character first, select its agent type too, or give the flag `file`";
        return Err(Error::new("there is no character file to add the clip to").help(help));
    };
    if name.trim().is_empty() {
        return Err(Error::new("the clip has no name").help("give it one, such as `walk`"));
    }
    let (text, name) = (polloi_io::text::read(&file)?, identifiers([name.trim()]).remove(0));
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    let capture = file.with_file_name(format!("{stem}_{name}.glb"));
    may_write(call, &capture)?;
    let frames = call.numbers("frames").unwrap_or(setup.frames).map(|frame| frame as i64);
    let model = rig.clip(&name, frames, call.job)?;

    let line = format!("file = {}", quoted(&name_of(&capture)));
    let mut text = format!("{}\n\n[[clip]]\n{line}\n", without_clip(&text, &line).trim_end());
    if let Some(action) = call.text("action").map(str::trim).filter(|word| !word.is_empty()) {
        text += &format!("action = {}\n", quoted(action));
    }
    let tags = call.text("tags").unwrap_or_default().split([',', ' ']);
    let tags: Vec<String> = tags.filter(|tag| !tag.is_empty()).map(quoted).collect();
    if !tags.is_empty() {
        text += &format!("tags = [{}]\n", tags.join(", "));
    }
    save_if_usable(call, (&file, &text), (&capture, &model))?;
    call.job.note(&format!("added `{name}` to {}", file.display()));
    Ok(file)
}

/// Writes a character file and its new clip, and puts both back as they were unless they load.
fn save_if_usable(
    call: &mut Call,
    (file, text): (&Path, &str),
    (capture, model): (&Path, &Model),
) -> Result<()> {
    let before = [file, capture].map(|path| (path, std::fs::read(path).ok()));
    let saved = polloi_io::glb::write_model(model, capture)
        .and_then(|()| Output::save(file, text.as_bytes()))
        .and_then(|()| polloi_io::character::read(file, call.job).map(drop));
    for (path, bytes) in before.into_iter().filter(|_| saved.is_err()) {
        match bytes {
            Some(bytes) => Output::save(path, &bytes)?,
            None => drop(std::fs::remove_file(path)),
        }
    }
    saved
}

/// A character file's text, less each `[[clip]]` that has this line.
fn without_clip(text: &str, line: &str) -> String {
    let lines: Vec<&str> = text.lines().collect();
    let sections = lines.chunk_by(|_, next| !next.starts_with('['));
    let is_it =
        |own: &[&str]| own[0].trim() == "[[clip]]" && own.iter().any(|at| at.trim() == line);
    sections.filter(|section| !is_it(section)).collect::<Vec<_>>().concat().join("\n")
}

fn may_write(call: &Call, path: &Path) -> Result<()> {
    if path.exists() && !call.has("force") {
        let error = Error::new(format!("{} is there already", path.display()));
        return Err(error.help("choose another name, or replace it with `force`"));
    }
    Ok(())
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}
