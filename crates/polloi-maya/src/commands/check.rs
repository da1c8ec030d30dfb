//! `polloiCheck`.

use polloi_check::{Check, Fault, LimitSettings};
use polloi_crowd::Selection;
use polloi_io::paths::find;
use polloi_job::Result;
use polloi_shot::{Space, Units};

use super::Takes::{Text, Whole};
use super::framing::{self, Use};
use super::table::{CACHE, FRAMES, flag};
use super::{Call, Flag, Reply};
use crate::shot::scene_file;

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
    flag("file", "f", &[Text], "A web page to write, with a picture of each of the largest."),
    CACHE,
];

/// How many faults the page has pictures of.
const PICTURES: usize = 50;

pub(super) fn run(call: &mut Call) -> Result<Reply> {
    let cache = call.cache()?;
    let (crowd, setup) = (framing::crowd(call, &cache, Use::Scene)?, call.scene.setup()?);
    let (shot, mut check) = (crowd.shot(), Check::of(&crowd));
    let frames = call.numbers("frames").map(|[first, last]| first as i32..=last as i32);
    check.frames = Selection::new(&crowd, Some(&[]), frames)?.frames;
    check.most = call.count("most", 1)?.unwrap_or(check.most);
    if let Some(name) = call.text("limits").filter(|name| !name.is_empty()) {
        let table = polloi_io::settings::read(&find(&scene_file(&setup), name))?;
        check.limits = LimitSettings::from_table(&table, Space::default())?;
    }
    let up = setup.up.unwrap_or(shot.space.up);
    let page = call.file()?;
    if let Some(page) = page.as_ref().filter(|own| own.extension().is_none_or(|end| end != "html"))
    {
        let error = polloi_job::Error::new(format!("cannot write a page to {}", page.display()));
        return Err(error.help("end the name in `.html`"));
    }
    let findings = polloi_check::check(&crowd, &check, call.job)?;
    if let Some(page) = page {
        polloi_preview::fault_page(&crowd, &check, &findings, PICTURES, &page, call.job)?;
    }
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
