//! `polloiSimulate`.

use polloi_job::{Error, Result};
use polloi_sim::Options;
use polloi_steer::InstructionSet;

use super::{Call, Reply, take};
use crate::shot::Reading;
use crate::takes::{Take, Takes};

pub(super) fn run(call: &mut Call) -> Result<Reply> {
    let solver = call.solver()?;
    let shot = Reading::new(&solver)?.resolve(None, call.job)?;
    let mut takes = Takes::of(&solver)?;
    let (number, file) = takes.next()?;
    let file = call.file()?.unwrap_or(file);
    if let Some(earlier) = takes.in_file(&file) {
        if takes.is_numbered(earlier) {
            let message = format!("{} is take {earlier}, and would be lost", file.display());
            return Err(Error::new(message).help("leave out `file`, or name another"));
        }
        takes.by_number.remove(&earlier);
    }
    // Windows cannot replace a file that is open.
    call.views.close(&file);
    let options = Options { instructions: InstructionSet::best(), resume: false };
    let simulated = match shot.has_python() {
        true => super::handover::simulate(call, &shot, &file),
        false => polloi_sim::simulate(&shot, &file, options, call.job),
    };
    simulated.inspect_err(|_| polloi_cache::discard_unfinished(&file))?;

    let cache = take::show(call, &solver, &file)?;
    let (agents, timing) = (shot.agents.len() - shot.unsimulated()[1], shot.timing);
    call.job.note(&format!("simulated {agents} agents into {}, take {number}", file.display()));
    let summary =
        format!("{agents} agents, frames {}-{}, seed {}", timing.first, timing.last, shot.seed);
    let note = call.text("note").unwrap_or_default().into();
    takes.by_number.insert(number, Take { file, summary, note });
    takes.record(call.edit)?;
    call.views.warn_of_layers(&cache, call.job);
    Ok(Reply::Text(cache.path))
}
