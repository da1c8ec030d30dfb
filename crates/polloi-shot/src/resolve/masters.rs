//! Who starts with which master.

use std::collections::BTreeMap;

use polloi_job::Result;

use crate::Shot;
use crate::identity::any_cycle;
use crate::settings::{AgentName, ShotSettings, Source};

/// Each agent who has a master, in order, and that master.
pub(super) fn resolve(settings: &ShotSettings, shot: &Shot) -> Result<Vec<[u32; 2]>> {
    let find = |name: &Option<AgentName>, source: &Source| {
        let name = name.as_ref().filter(|name| !name.0.is_empty());
        let found = name.map(|name| shot.agent_named(&name.0)).transpose();
        found.map_err(|error| error.at(source.of("master")))
    };
    let placements = settings.placement.iter().map(|own| find(&own.master, &own.source));
    let placements = placements.collect::<Result<Vec<_>>>()?;
    let mut overridden = BTreeMap::new();
    for own in settings.r#override.iter().filter(|own| own.master.is_some()) {
        let master = find(&own.master, &own.source)?;
        overridden.insert(shot.agent_named(&own.agent.0)?, (master, &own.source));
    }
    let choice = |agent: usize| {
        overridden.get(&agent).copied().unwrap_or_else(|| {
            let placement = shot.agents[agent].placement as usize;
            let master = placements[placement].filter(|&master| master != agent);
            (master, &settings.placement[placement].source)
        })
    };
    let pair = |agent: usize| Some([agent as u32, choice(agent).0? as u32]);
    let masters: Vec<_> = (0..shot.agents.len()).filter_map(pair).collect();
    let Some(members) = any_cycle(&masters, shot.agents.len()) else { return Ok(masters) };
    let places = members.iter().take(4).map(|&agent| choice(agent).1.of("master"));
    Err(places.fold(shot.cycle_error(&members), |error, place| error.at(place)))
}
