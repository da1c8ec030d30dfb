//! `polloiFarm`.

use polloi_farm::{FarmOptions, Order, Quality, Wedge};
use polloi_io::paths::beside;
use polloi_job::{Error, Job, Result};

use super::Takes::{Boolean, Number, Text, Whole};
use super::table::flag;
use super::{Call, Command, Reply};
use crate::nodes::CACHE;
use crate::shot::{Reading, scene_file};

pub(super) const COMMAND: Command = Command {
    name: "polloiFarm",
    help: "Saves the shot and its cache's layers in a folder, with an Open Job Description job that \
           simulates, exports and renders them with no Maya. Returns the template.",
    flags: &[
        flag("folder", "fo", &[Text], "The folder to write to."),
        flag(
            "wedges",
            "w",
            &[Text],
            "Settings with several values, one a line, such as `seed=1,2,3`.",
        ),
        flag("frames", "fr", &[Whole, Whole], "The first and last frames to export and render."),
        flag(
            "chunk",
            "ch",
            &[Whole],
            "The frames that one task exports or renders: 48 by default.",
        ),
        flag("look", "lk", &[Text], "A look file, whose materials the USD binds."),
        flag(
            "lodPixels",
            "lp",
            &[Number],
            "The most that a joint may be off on screen: 1 by default.",
        ),
        flag("render", "r", &[Boolean], "Whether to render with Cycles, as by default."),
        flag("samples", "sa", &[Whole], "The most samples for a pixel: 32 by default."),
        flag("solver", "s", &[Text], "Where there are several. With none, that of the selection."),
    ],
};

pub(super) fn run(call: &mut Call) -> Result<Reply> {
    let (scene, solver) = (scene_file(&call.scene.setup()?), call.solver()?);
    let named = |flag| call.text(flag).filter(|own| !own.is_empty()).map(|own| beside(&scene, own));
    let folder = named("folder")
        .ok_or_else(|| Error::new("no folder is named").help("give the flag `folder`"))?;
    let mut options = options(call)?;
    options.look = named("look");

    // An earlier job in the folder keeps its shot unless this one is sound.
    let reading = Reading::new(&solver)?;
    polloi_io::look::check(&reading.resolve(None, call.job)?, options.look.as_deref())?;
    let shot = folder.join(scene.file_stem().unwrap_or_default()).with_added_extension("shot.toml");
    reading.save(&shot)?;
    if let Some(cache) = solver.linked("cache", &CACHE)?.pop() {
        options.layers = crate::layers::write(&cache, &folder)?;
    }
    let read = |order: &Order, wedge: &Wedge, job: &mut Job| {
        polloi_io::shot::read_changed(&order.shot, None, &wedge.settings, job)
    };
    let template = Order::write(&shot, &folder, &options, &read, call.job)?;
    Ok(Reply::Text(template.to_string_lossy().into()))
}

fn options(call: &Call) -> Result<FarmOptions> {
    let (mut options, mut quality) = (FarmOptions::default(), Quality::default());
    let whole =
        |flag, default| call.count(flag, 1).map(|own| own.map_or(default, |own| own as u32));
    let wedges =
        call.text("wedges").unwrap_or_default().lines().filter(|own| !own.trim().is_empty());
    options.wedges = wedges.map(String::from).collect();
    options.frames = call.numbers("frames").map(|[first, last]| first as i32..=last as i32);
    options.lod_pixels = call.numbers("lodPixels").map_or(options.lod_pixels, |[own]| own);
    options.chunk = whole("chunk", options.chunk)?;
    quality.samples = whole("samples", quality.samples)?;
    options.render = (call.numbers("render") != Some([0.0])).then_some(quality);
    Ok(options)
}
