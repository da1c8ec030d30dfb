//! `polloiLayer`.

use polloi_io::paths::beside;
use polloi_job::{Error, Job, Result};

use super::{apply, new_layer, only, target, warn_of_bake};
use crate::commands::Takes::{Boolean, Text, Whole};
use crate::commands::table::{CACHE as WHICH_CACHE, flag};
use crate::commands::{Call, Flag, Reply};
use crate::edit::Value;
use crate::layers::{self, Source};
use crate::node::Node;
use crate::nodes::{CACHE, LAYER};
use crate::shot::scene_file;
use crate::views::{Collector, with_layers};

/// The tasks, and then from `layer` on their details.
pub(in crate::commands) const FLAGS: &[Flag] = &[
    flag("list", "ls", &[], "Each layer's shape, `on` or `muted`, and summary, lowest first."),
    flag("create", "cr", &[], "Makes a layer on top. Returns its shape."),
    flag("mute", "m", &[Boolean], "Leaves the layer out, or puts it back."),
    flag("position", "ps", &[Whole], "Moves the layer to this place, where 0 is the lowest."),
    flag("remove", "rm", &[], "Deletes the layer, with its pins."),
    flag(
        "edits",
        "ed",
        &[],
        "Each of the layer's edits: kind, index, `on` or `muted`, and summary.",
    ),
    flag("problems", "pb", &[], "The warnings of all layers, and then any error."),
    flag(
        "write",
        "w",
        &[Text],
        "Writes those that are not muted into this folder, pins and all. Returns the files in order.",
    ),
    flag("layer", "l", &[Text], "The layer to work on."),
    flag("name", "n", &[Text], "A new layer's name."),
    flag("file", "f", &[Text], "A new layer's file."),
    WHICH_CACHE,
];

/// The most characters of one setting in a summary.
const SHOWN: usize = 40;

pub(in crate::commands) fn run(call: &mut Call) -> Result<Reply> {
    let mut tasks = FLAGS.iter().map(|flag| flag.long).take_while(|&long| long != "layer");
    let task = tasks.find(|task| call.has(task)).unwrap_or("list");
    let details: &[&str] = match task {
        "create" => &["name", "file"],
        "list" | "problems" | "write" => &[],
        _ => &["layer"],
    };
    only(call, task, details)?;
    let (cache, layer) = target(call)?;
    let layer =
        || layer.ok_or_else(|| Error::new(format!("`{task}` needs `layer`")).help("give it"));
    match task {
        "list" => list(&cache),
        "create" => create(call, &cache),
        "edits" => edits(&layer()?, &cache),
        "problems" => problems(call, &cache),
        "write" => {
            let scene = scene_file(&call.scene.setup()?);
            let files =
                layers::write(&cache, &beside(&scene, call.text(task).unwrap_or_default()))?;
            Ok(Reply::Texts(files.iter().map(|file| file.to_string_lossy().into()).collect()))
        }
        _ => {
            let layer = layer()?;
            match (task, call.numbers(task)) {
                ("mute", Some([mute])) => {
                    let plug = &LAYER.attribute("mute").short;
                    call.edit.set(&layer.path, plug, Value::Flag(mute != 0.0))?;
                }
                ("position", Some([position])) => restack(call, &cache, &layer, Some(position))?,
                _ => {
                    restack(call, &cache, &layer, None)?;
                    call.edit.delete(layer.transform())?;
                }
            }
            // These are the ways out of a stack that is broken, so they do not fail on one.
            call.views.warn_of_layers(&cache, call.job);
            warn_of_bake(call, &cache)?;
            list(&cache)
        }
    }
}

fn state(is_muted: bool) -> String {
    if is_muted { "muted" } else { "on" }.into()
}

fn list(cache: &Node) -> Result<Reply> {
    let mut rows = Vec::new();
    for layer in layers::stack(cache)? {
        let source = Source::of(&layer, cache)?;
        let mut words = match source.written() {
            Ok(own) => own.edits().iter().map(|edit| edit.0.to_owned()).collect(),
            Err(_) => vec!["cannot be read".to_owned()],
        };
        words.dedup();
        words.extend(match source.pins.len() {
            0 => None,
            1 => Some("1 pin".into()),
            count => Some(format!("{count} pins")),
        });
        rows.extend([source.node, state(layer.flag("mute")?), words.join(", ")]);
    }
    Ok(Reply::Texts(rows))
}

fn create(call: &mut Call, cache: &Node) -> Result<Reply> {
    let file = call.file()?;
    let stem = file.as_ref().and_then(|file| file.file_stem()?.to_str());
    let name = call.text("name").or(stem).unwrap_or("crowdLayer1");
    let layer = new_layer(call, cache, name)?;
    if let Some(file) = &file {
        let plug = &LAYER.attribute("file").short;
        call.edit.set(&layer.path, plug, Value::Text(&file.to_string_lossy()))?;
        apply(call, cache)?;
    }
    Ok(Reply::Text(layer.path))
}

fn edits(layer: &Node, cache: &Node) -> Result<Reply> {
    use polloi_shot::settings::Data;
    let own = Source::of(layer, cache)?.written()?;
    let row = |(kind, index, edit): (&str, usize, &polloi_shot::settings::Value)| {
        let entries = if let Data::Table(entries) = &edit.data { &entries[..] } else { &[] };
        let shown = entries.iter().filter(|entry| entry.0 != "mute").map(|(key, value)| {
            match (&value.data, polloi_io::shot_text::inline(value)) {
                (Data::List(items), text) if text.len() > SHOWN => format!("{} {key}", items.len()),
                (_, text) => format!("{key} = {text}"),
            }
        });
        let is_muted = edit.get("mute").is_some_and(|own| matches!(own.data, Data::Flag(true)));
        [kind.into(), index.to_string(), state(is_muted), Vec::from_iter(shown).join(", ")]
    };
    Ok(Reply::Texts(own.edits().into_iter().flat_map(row).collect()))
}

/// Every layer is made afresh, since an edit that is reused does not warn again.
fn problems(call: &Call, cache: &Node) -> Result<Reply> {
    let mut warnings = Vec::new();
    let outcome = call.views.simulated(cache).and_then(|crowd| {
        let sources = layers::sources(cache)?;
        with_layers(&crowd, &sources, &mut Job::new(None, Collector(&mut warnings))?)
    });
    let warnings = warnings.iter().map(|warning| format!("warning: {warning}"));
    Ok(Reply::Texts(warnings.chain(outcome.err().map(|own| format!("error: {own}"))).collect()))
}

/// Takes a layer out of a stack, and puts it back at any `position`.
fn restack(call: &mut Call, cache: &Node, layer: &Node, position: Option<f64>) -> Result<()> {
    let attribute = CACHE.attribute("layers");
    let sources = call.scene.sources(&cache.path, attribute)?;
    let mut order = Vec::from_iter(sources.iter().map(|source| &source.node));
    order.retain(|node| **node != layer.path);
    if let Some(position) = position {
        if !(0.0..=order.len() as f64).contains(&position) {
            let error = Error::new(format!("there is no position {position}"));
            return Err(error.help(format!("use from 0 to {}", order.len())));
        }
        order.insert(position as usize, &layer.path);
    }
    for source in &sources {
        call.edit.disconnect(&cache.path, &attribute.plug(source.index))?;
    }
    for (node, index) in order.into_iter().zip(0..) {
        call.edit.connect((node, "msg"), (&cache.path, &attribute.plug(index)))?;
    }
    Ok(())
}
