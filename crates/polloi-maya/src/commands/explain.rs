//! `polloiExplain`.

use polloi_job::{Error, Result};

use super::{Call, Reply};
use crate::numbering;

pub(super) fn run(call: &mut Call) -> Result<Reply> {
    let cache = call.cache()?;
    let crowd = call.views.simulated(&cache)?;
    let agent = match call.text("agent") {
        Some(name) => crowd.shot().agent_named(name).map_err(|error| error.at(&cache.place()))?,
        None => match Vec::from_iter(numbering::picked(&cache, crowd.shot().agents.len())?)[..] {
            [agent] => agent,
            ref picked => {
                return Err(Error::new(format!("{} agents are picked", picked.len()))
                    .help("click one with the Pick tool, or give `agent`"));
            }
        },
    };
    // The cache's own time, which may have been offset from the scene's.
    let [frame] =
        call.numbers("frame").map_or_else(|| cache.number("time").map(|own| [own]), Ok)?;
    let explanation = polloi_sim::explain(crowd.cache(), agent, frame.round() as i32, call.job)?;
    Ok(Reply::Text(explanation.to_string()))
}
