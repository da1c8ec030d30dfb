//! An agent's identity: its placement's name and its index there, such as `north/12`.

use polloi_job::{Error, Result, one_of};

use crate::Shot;

impl Shot {
    /// An agent's identity, which survives changes to other placements.
    pub fn identity(&self, agent: usize) -> String {
        let placement = self.placement_of(agent);
        format!("{}/{}", placement.name, agent - placement.first)
    }

    /// The agent that a number or an identity means.
    pub fn agent_named(&self, text: &str) -> Result<usize> {
        let (text, count) = (text.trim(), self.agents.len());
        let missing = Error::new(format!("there is no agent {text}"));
        let Some((name, index)) = text.rsplit_once('/') else {
            return text.parse().ok().filter(|&agent| agent < count).ok_or_else(|| {
                missing.help(format!(
                    "the shot has {count} agents: give a number from 0, or a placement's name and \
                     an index there, such as `north/12`"
                ))
            });
        };
        let names: Vec<&str> = self.placements.iter().map(|own| own.name.as_str()).collect();
        let Some(at) = names.iter().position(|own| *own == name) else {
            return Err(missing.help(one_of(name, &names)));
        };
        let end = self.placements.get(at + 1).map_or(count, |next| next.first.min(count));
        let mut agents = self.placements[at].first..end;
        let help = format!("`{name}` has {} agents, numbered from 0", agents.len());
        index.parse().ok().and_then(|index| agents.nth(index)).ok_or_else(|| missing.help(help))
    }
}
