//! What agents are called, and who is whose master.

use polloi_job::{Error, Result, nearest, one_of};

use crate::{Placement, Shot};

/// The most members of a cycle that an error lists.
const LISTED: usize = 24;

impl Shot {
    /// An agent's placement and its index there, such as `north/12`.
    pub fn identity(&self, agent: usize) -> String {
        let placement = self.placement_of(agent);
        format!("{}/{}", placement.name, agent - placement.first)
    }

    /// The agent that an identity, a number or a placement's name means. The name of a placement
    /// means its first agent. An error has no place yet.
    pub fn agent_named(&self, text: &str) -> Result<usize> {
        let placements: Vec<_> = self.placements.iter().collect();
        find_agent(&placements, self.agents.len(), text.trim()).map(|(agent, _)| agent)
    }

    /// Those of some agents who are of the placement, or else the agent type or the team, with a
    /// name. A placement's include those who were added like it.
    pub fn placed(&self, name: &str, mut agents: Vec<usize>) -> Result<Vec<usize>> {
        let is_like = |own: &Placement| {
            let added = own.name.strip_suffix(&format!("@{}", own.first));
            own.name == name || added == Some(name)
        };
        let is_type = self.agent_types.iter().position(|own| own.name == name);
        let is_first = |own: &Placement| own.name == name;
        let teams = &self.behaviour.teams;
        if self.placements.iter().any(is_first) {
            let chosen = Vec::from_iter(self.placements.iter().map(is_like));
            agents.retain(|&agent| chosen[self.agents[agent].placement as usize]);
        } else if let Some(agent_type) = is_type {
            agents.retain(|&agent| self.placement_of(agent).agent_type == agent_type);
        } else if let Some(team) =
            teams.iter().position(|own| own.to_lowercase() == name.to_lowercase())
        {
            agents
                .retain(|&it| self.behaviour.role_of(it).is_some_and(|own| own.team == Some(team)));
        } else {
            let names = self.moulds.iter().map(|own| &own.name).chain(teams).map(String::as_str);
            let error =
                Error::new(format!("there is no placement, agent type or team named `{name}`"));
            return Err(error.help(one_of(name, &Vec::from_iter(names))));
        }
        Ok(agents)
    }

    /// The error for a cycle that [`master_cycle`] found. It has no place yet.
    pub fn cycle_error(&self, members: &[usize]) -> Error {
        let mut names: Vec<_> = members
            .iter()
            .take(LISTED)
            .map(|&agent| format!("`{}`", self.identity(agent)))
            .collect();
        if members.len() > LISTED {
            names.push(format!("{} more", members.len() - LISTED));
        }
        names.extend(names.first().cloned());
        Error::new(format!("masters form a cycle: {}", names.join(" -> ")))
            .help("leave one of them with no master")
    }
}

/// The cycle that following masters from an agent runs into, if any. Each member's master is the
/// next, and the first has the least number.
pub fn master_cycle(master_of: impl Fn(usize) -> Option<usize>, from: usize) -> Option<Vec<usize>> {
    // Floyd's tortoise and hare, so that a chain that ends costs no memory.
    let (mut slow, mut fast) = (master_of(from)?, master_of(master_of(from)?)?);
    while slow != fast {
        (slow, fast) = (master_of(slow)?, master_of(master_of(fast)?)?);
    }
    let onwards = |&agent: &usize| master_of(agent).filter(|&next| next != slow);
    let mut members: Vec<_> = std::iter::successors(Some(slow), onwards).collect();
    let least = (0..members.len()).min_by_key(|&index| members[index])?;
    members.rotate_left(least);
    Some(members)
}

/// Any cycle among pairs of an agent and its master, all of them less than `agents`.
pub(crate) fn any_cycle(masters: &[[u32; 2]], agents: usize) -> Option<Vec<usize>> {
    if masters.is_empty() {
        return None;
    }
    let mut master_of = vec![None; agents];
    masters.iter().for_each(|&[agent, master]| master_of[agent as usize] = Some(master));
    masters.iter().find_map(|&[mut agent, _]| {
        let found = master_cycle(|own| master_of[own].map(|next| next as usize), agent as usize);
        // A chain that was followed once is cut, so that a long one is not followed again.
        while let Some(master) = master_of[agent as usize].take() {
            agent = master;
        }
        found
    })
}

/// [`Shot::agent_named`] among `agents` in all, and how many agents the text could stand for.
pub(crate) fn find_agent(
    placements: &[&Placement],
    agents: usize,
    text: &str,
) -> Result<(usize, usize)> {
    let number = |digits: &str| {
        let is_number = !digits.is_empty() && digits.bytes().all(|own| own.is_ascii_digit());
        is_number.then(|| digits.parse().unwrap_or(usize::MAX))
    };
    let absent = |help: String| Error::new(format!("there is no agent {text}")).help(help);
    if let Some(agent) = number(text) {
        return match agents {
            0 => Err(absent("add a `[[placement]]`".into())),
            _ if agent < agents => Ok((agent, 1)),
            _ => Err(absent(format!("the shot has {agents} agents, numbered from 0"))),
        };
    }
    let names: Vec<&str> = placements.iter().map(|own| own.name.as_str()).collect();
    let parts = text.rsplit_once('/').filter(|_| !names.contains(&text));
    let (name, index) = match parts.and_then(|(name, index)| Some((name, number(index)?))) {
        Some((name, index)) => (name, Some(index)),
        None => (text, None),
    };
    let Some(found) = names.iter().position(|&own| own == name) else {
        return Err(absent(match (nearest(name, &names), index) {
            (Some(meant), Some(index)) => format!("did you mean `{meant}/{index}`?"),
            (Some(_), None) => one_of(name, &names),
            (None, _) => format!(
                "give a placement's name and an index in it, such as `{}/0`",
                names.first().unwrap_or(&"north")
            ),
        }));
    };
    let first = placements[found].first;
    let count = placements.get(found + 1).map_or(agents, |next| next.first).saturating_sub(first);
    match index {
        _ if count == 0 => Err(absent(format!("`{name}` has no agents: give it some"))),
        None => Ok((first, count)),
        Some(index) if index < count => Ok((first + index, 1)),
        Some(_) => Err(absent(format!("`{name}` has {count} agents, numbered from 0"))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cycle_is_found_from_a_chain_that_leads_into_it() {
        let masters = [Some(4), Some(3), Some(1), Some(2), Some(3), None, Some(5), Some(7)];
        let cycle = |from| master_cycle(|agent| masters[agent], from);
        assert_eq!(cycle(0), Some(vec![1, 3, 2]));
        assert_eq!(cycle(7), Some(vec![7]));
        assert_eq!((cycle(5), cycle(6)), (None, None));
    }

    #[test]
    fn a_long_chain_is_followed_once() {
        let mut masters: Vec<_> = (0..200_000).map(|agent| [agent, agent + 1]).collect();
        assert_eq!(any_cycle(&masters, 200_003), None);
        masters.extend([[200_001, 200_002], [200_002, 200_001]]);
        assert_eq!(any_cycle(&masters, 200_003), Some(vec![200_001, 200_002]));
    }
}
