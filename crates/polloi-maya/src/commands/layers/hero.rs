//! `polloiHero`.

use polloi_crowd::{Bake, Selection};
use polloi_io::paths::beside;
use polloi_job::Result;

use super::{AGENTS, apply, chosen, new_layer, open, store};
use crate::bake::{into_scene, onto_rigs};
use crate::commands::Takes::{Number, Text};
use crate::commands::bake::rig_file;
use crate::commands::framing::{self, Use};
use crate::commands::table::{CACHE as WHICH_CACHE, flag};
use crate::commands::{Call, Flag, Reply};
use crate::edit::Value;
use crate::layers::written;
use crate::nodes::CACHE;
use crate::shot::scene_file;

pub(in crate::commands) const FLAGS: &[Flag] = &[
    Flag { help: "With none, the picked agents.", ..AGENTS },
    flag("rigFile", "rig", &[Text], "A scene to reference for each, whose joints take the keys."),
    flag(
        "lodPixels",
        "lp",
        &[Number],
        "The most that a joint may be off on screen. With none, every frame has a key.",
    ),
    WHICH_CACHE,
];

pub(in crate::commands) fn run(call: &mut Call) -> Result<Reply> {
    let cache = call.cache()?;
    let (crowd, setup) = (framing::crowd(call, &cache, Use::Scene)?, call.scene.setup()?);
    let (shot, agents) = (crowd.shot(), chosen(call, &cache, &crowd)?);
    if let Some(&agent) = agents.iter().find(|&&agent| crowd.is_hidden(agent)) {
        let error = cache.place().error(format!("`{}` is hidden by a layer", shot.identity(agent)));
        return Err(error.help("it may be a hero already; mute that layer to promote it again"));
    }
    let rig = rig_file(call)?;
    let layer = new_layer(call, &cache, &format!("agent{}_hero", agents[0]))?;
    let mut own = open(call, &layer, &cache)?;
    own.add("hide", vec![("agents", written::agents(shot, &agents))]);
    store(call, &layer, &own, shot.space)?;
    apply(call, &cache)?;

    let [lod_pixels] = call.numbers("lodPixels").unwrap_or([0.0]);
    let selection = Selection { agents, frames: shot.timing.frames() };
    let bake = Bake { selection, lod_pixels, bodies: true };
    let (up, file) =
        (setup.up.unwrap_or(shot.space.up), beside(&scene_file(&setup), &cache.text("file")?));
    let baked = match rig {
        Some(rig) => onto_rigs((&crowd, &rig), &bake, up, (call.scene, call.edit), call.job)?,
        None => into_scene((&crowd, &file), &bake, up, (call.scene, call.edit), call.job)?,
    };
    call.edit.set(&cache.path, &CACHE.attribute("picked").short, Value::Text(""))?;
    call.edit.select(std::slice::from_ref(&baked.group))?;
    Ok(Reply::Texts(vec![baked.group, layer.path]))
}
