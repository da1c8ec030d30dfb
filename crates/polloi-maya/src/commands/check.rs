//! `polloiCheck`.

use polloi_check::{Check, Fault, LimitSettings};
use polloi_crowd::{NamedCamera, Selection};
use polloi_io::settings::beside;
use polloi_job::Result;
use polloi_shot::{Space, Units};

use super::Takes::{Text, Whole};
use super::table::{CACHE, FRAMES, flag};
use super::{Call, Flag, Reply};
use crate::node::unique;
use crate::shot::{camera, scene_file};
use crate::solver;

pub(super) const FLAGS: &[Flag] = &[
    FRAMES,
    flag(
        "camera",
        "cam",
        &[Text],
        "What faults are sized in. With none, the solver's or the cache's.",
    ),
    flag("limits", "lm", &[Text], "A TOML file of limits."),
    flag("most", "mo", &[Whole], "How many of the largest faults to return."),
    CACHE,
];

pub(super) fn run(call: &mut Call) -> Result<Reply> {
    let cache = call.cache()?;
    let (crowd, setup) = (call.views.crowd(&cache)?, call.scene.setup()?);
    let (shot, mut check) = (crowd.shot(), Check::of(&crowd));
    let given = |flag| call.text(flag).filter(|text| !text.is_empty());
    let frames = call.numbers("frames").map(|[first, last]| first as i32..=last as i32);
    check.frames = Selection::new(&crowd, Some(&[]), frames)?.frames;
    check.most = call.count("most", 1)?.unwrap_or(check.most);
    if let Some(name) = given("limits") {
        let table = polloi_io::settings::read(&beside(&scene_file(&setup), name))?;
        check.limits = LimitSettings::from_table(&table, Space::default())?;
    }
    let up = setup.up.unwrap_or(shot.space.up);
    let path = match (given("camera"), solver::of(&cache)?) {
        (Some(name), _) => Some(unique(call.scene, name)?),
        (None, Some(solver)) => solver.source("camera")?,
        (None, None) => None,
    };
    if let Some(path) = path {
        let own = camera::for_shot(call.scene, &path, shot, shot.timing.first, up)?;
        check.cameras.clear();
        NamedCamera::add(&mut check.cameras, camera::name(call.scene, &path)?, own);
    }
    let findings = polloi_check::check(&crowd, &check, call.job)?;
    let total = findings.total();
    call.job
        .note(&format!("found {} faults, of which {} fail the check", total.found, total.failing));

    let row = |fault: &Fault| {
        let at = Space { units: Units::Centimetres, up }.point_out(fault.at + shot.origin);
        let agents = Vec::from_iter([fault.agent].into_iter().chain(fault.other));
        let mut row = vec![fault.kind.name().into(), crate::numbering::write(&agents)];
        row.extend([fault.frames[0], fault.frames[1], fault.frame].map(|own| own.to_string()));
        row.push(format!("{:.2}", fault.pixels));
        row.extend((at / setup.centimetres).to_array().map(|own| format!("{own:.4}")));
        row.push(format!("{} {}", shot.identity(fault.agent), fault.describe(shot)));
        row
    };
    Ok(Reply::Texts(findings.faults.iter().flat_map(row).collect()))
}
