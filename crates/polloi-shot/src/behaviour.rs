//! Who thinks with which brain, and with what settings.

use serde::{Deserialize, Serialize};

use crate::identity::any_cycle;

/// The brains, teams, masters and overrides of a shot. It is empty in a shot that has none.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Behaviour {
    /// The brains that roles use.
    pub brains: Vec<BrainText>,
    /// The teams that roles use.
    pub teams: Vec<String>,
    /// The columns of the linked brains, so that a cache is read without linking them.
    pub variables: Vec<String>,
    /// Likewise their states, and then any that only those who replay are in.
    pub states: Vec<String>,
    /// Each distinct set of settings that some agent has.
    pub roles: Vec<Role>,
    /// For each agent, an index into `roles`.
    pub casting: Vec<u32>,
    /// Each agent who starts with a master, and that master. There is no cycle.
    pub masters: Vec<[u32; 2]>,
}

/// A brain as it was written.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BrainText {
    /// What messages call it: a file's name with no folder, a preset or an agent type.
    pub name: String,
    /// Its text.
    pub text: String,
}

/// An agent type's settings, after a placement's and an agent's own overrides.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Role {
    /// An index into [`Behaviour::brains`].
    pub brain: Option<usize>,
    /// An index into [`Behaviour::teams`].
    pub team: Option<usize>,
    /// An index into [`crate::Shot::characters`].
    pub character: usize,
    /// Whether it has the built-in avoidance.
    pub avoid: bool,
    /// Indices into [`Behaviour::variables`], each with the least and the most that it starts at
    /// in place of the brain's, in the shot's units. Every role has the same for a shared one.
    pub variables: Vec<(usize, [f32; 2])>,
}

impl Behaviour {
    /// Whether the shot has none, and so is simulated without the stages that decide.
    pub fn is_empty(&self) -> bool {
        self.roles.is_empty()
    }

    /// An agent's role, unless the shot has none.
    pub fn role_of(&self, agent: usize) -> Option<&Role> {
        self.casting.get(agent).map(|&role| &self.roles[role as usize])
    }

    /// Whether it has all that a role names, in a shot with this many characters.
    pub(crate) fn has(&self, role: &Role, characters: usize) -> bool {
        role.brain.is_none_or(|brain| brain < self.brains.len())
            && role.team.is_none_or(|team| team < self.teams.len())
            && role.character < characters
            && role.variables.iter().all(|(column, _)| *column < self.variables.len())
    }

    /// Whether every index is usable, in a shot with this many agents and characters.
    pub(crate) fn is_sound(&self, agents: usize, characters: usize) -> bool {
        self.roles.iter().all(|role| self.has(role, characters))
            && self.casting.len() == if self.is_empty() { 0 } else { agents }
            && self.casting.iter().all(|&role| (role as usize) < self.roles.len())
            && self.masters.as_flattened().iter().all(|&agent| (agent as usize) < agents)
            && any_cycle(&self.masters, agents).is_none()
    }
}
