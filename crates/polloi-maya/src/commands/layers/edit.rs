//! `polloiEdit`.

use polloi_crowd::Layer;
use polloi_job::{Error, Result};
use polloi_shot::settings::{EDIT_KINDS, Section, Setting};

use super::{AGENTS, apply, chosen, new_layer, only, open, store, target};
use crate::commands::Takes::{Text, Whole};
use crate::commands::table::{CACHE, flag};
use crate::commands::{Call, Flag, Reply};
use crate::layers::{self, Source, written};
use crate::node::Node;

pub(in crate::commands) const FLAGS: &[Flag] = &[
    flag("kind", "k", &[Text], "The kind of edit, such as `hide`, `move` or `retime`."),
    flag(
        "settings",
        "st",
        &[Text],
        "A `key = value` on each line, as in a layer file. Text needs no quotes, and a list no \
         brackets. With no value, the setting is left out.",
    ),
    AGENTS,
    flag("picked", "p", &[], "The picked agents. With neither, a new edit is for everybody."),
    flag("layer", "l", &[Text], "With none, or empty text, a new one on top."),
    flag("index", "i", &[Whole], "Changes this one of the layer's edits of that kind, from 0."),
    flag("remove", "rm", &[], "Takes the edit of `index` out."),
    flag("kinds", "ks", &[], "Only returns each kind of edit, and what it does."),
    flag(
        "describe",
        "d",
        &[],
        "Only returns each setting's name, value in the edit of `index`, default, and help.",
    ),
    CACHE,
];

pub(in crate::commands) fn run(call: &mut Call) -> Result<Reply> {
    if call.has("kinds") {
        only(call, "kinds", &[])?;
        let row = |&kind: &&str| Ok([kind.into(), written::section(kind)?.help.trim().into()]);
        return Ok(Reply::Texts(EDIT_KINDS.iter().map(row).collect::<Result<Vec<_>>>()?.concat()));
    }
    let kind = call.text("kind").unwrap_or_default();
    let (section, index) = (written::section(kind)?, call.count("index", 0)?);
    if call.has("describe") {
        only(call, "describe", &["kind", "layer", "index"])?;
        return describe(call, kind, &section, index);
    }
    let (cache, layer) = target(call)?;
    if index.is_some() && layer.is_none() || call.has("remove") && index.is_none() {
        return Err(which());
    }
    let mut settings = written::read(call.text("settings").unwrap_or_default(), &section)?;
    if call.has("agents") || call.has("picked") {
        if kind == "merge" {
            let error = Error::new("a merge's agents are those of the other cache");
            return Err(error.help("name them in its `settings`"));
        }
        let crowd = call.views.crowd(&cache)?;
        let agents = written::agents(crowd.shot(), &chosen(call, &cache, &crowd)?);
        settings.push(("agents", Some(agents)));
    }

    let space = call.views.simulated(&cache)?.shot().space;
    let layer = layer.map_or_else(|| new_layer(call, &cache, &format!("{kind}Layer1")), Ok)?;
    let mut own = open(call, &layer, &cache)?;
    let index = index.unwrap_or_else(|| own.add(kind, Vec::new()));
    find(&own, &layer, kind, index)?;
    if call.has("remove") {
        only(call, "remove", &["kind", "layer", "index"])?;
        own.remove(kind, index);
        for pin in if (kind, index) == ("drag", 0) { layers::pins(&layer)? } else { Vec::new() } {
            call.edit.delete(pin.transform())?;
        }
    }
    settings.into_iter().for_each(|(key, data)| _ = own.set(kind, index, key, data));
    store(call, &layer, &own, space)?;
    if call.has("remove") {
        call.views.warn_of_layers(&cache, call.job);
    } else {
        apply(call, &cache)?;
    }
    Ok(Reply::Texts(vec![layer.path, index.to_string()]))
}

fn which() -> Error {
    Error::new("no edit is named").help("give `layer`, `kind` and `index`")
}

fn find<'a>(
    own: &'a Layer,
    layer: &Node,
    kind: &str,
    index: usize,
) -> Result<&'a polloi_shot::settings::Value> {
    let found = own.edits().into_iter().find(|edit| (edit.0, edit.1) == (kind, index));
    found.map(|edit| edit.2).ok_or_else(|| {
        let error = layer.place().error(format!("this layer has no `{kind}` with index {index}"));
        error.help("`polloiLayer -edits` lists them")
    })
}

fn describe(call: &Call, kind: &str, section: &Section, index: Option<usize>) -> Result<Reply> {
    let edit = match index {
        Some(index) => {
            let (cache, layer) = target(call)?;
            let layer = layer.ok_or_else(which)?;
            Some(find(&Source::of(&layer, &cache)?.written()?, &layer, kind, index)?.clone())
        }
        None => None,
    };
    let row = |setting: &Setting| {
        let value = edit.as_ref().and_then(|edit| edit.get(setting.name));
        let default =
            if setting.required { Some("needed".into()) } else { setting.default.clone() };
        [
            setting.name.into(),
            value.map(polloi_io::shot_text::inline).unwrap_or_default(),
            default.unwrap_or_default(),
            setting.help.trim().into(),
        ]
    };
    Ok(Reply::Texts(section.settings.iter().flat_map(row).collect()))
}
