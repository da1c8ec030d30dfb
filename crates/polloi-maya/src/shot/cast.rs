//! Agent types, placements and overrides, with the spots that they go to.

use polloi_job::{Error, Result};
use polloi_shot::settings::{Data, Value};

use super::entries::{Entries, Ruler};
use super::labels::{self, name, named};
use super::{Held, behaviour, enabled, moving, placement, region};
use crate::node::Node;
use crate::nodes::{AGENT_TYPE, EMITTER, NONE, OVERRIDE, PLACEMENT, SPOT};
use crate::{identities, solver};

/// The nodes that say who a solver's agents are.
pub(super) struct Cast<'a> {
    ruler: Ruler,
    /// Whether they are only to be placed, which needs no brain, and no spot but their goal.
    is_preview: bool,
    types: Vec<Node<'a>>,
    spots: Vec<Node<'a>>,
    /// The solver's placements and emitters, enabled or not.
    all: Vec<Node<'a>>,
    /// Each with an index into `types`.
    placements: Vec<(Node<'a>, usize)>,
    overrides: Vec<Node<'a>>,
}

impl<'a> Cast<'a> {
    pub fn new(solver: &Node<'a>, placements: &[Node<'a>], ruler: Ruler) -> Result<Self> {
        let (spots, overrides) =
            (solver::members(solver, &SPOT)?, enabled(solver, &OVERRIDE, ruler)?);
        Self { is_preview: false, spots, overrides, ..Self::empty(solver, ruler)? }.with(placements)
    }

    pub fn preview(solver: &Node<'a>, placement: &Node<'a>, ruler: Ruler) -> Result<Self> {
        let has_tag = goal_tag(placement)?.is_some();
        let spots = if has_tag { solver::members(solver, &SPOT)? } else { Vec::new() };
        Self { spots, ..Self::empty(solver, ruler)? }.with(std::slice::from_ref(placement))
    }

    fn empty(solver: &Node<'a>, ruler: Ruler) -> Result<Self> {
        let (types, all) = (solver::members(solver, &AGENT_TYPE)?, solver::groups(solver)?);
        let (spots, placements, overrides) = Default::default();
        Ok(Self { ruler, is_preview: true, types, spots, all, placements, overrides })
    }

    fn with(mut self, placements: &[Node<'a>]) -> Result<Self> {
        let only = self.types.first().filter(|_| self.types.len() == 1).cloned();
        for node in placements {
            let kind = node.linked("agentType", &AGENT_TYPE)?.pop().or(only.clone());
            let kind = kind.ok_or_else(|| {
                let word = node.kind.word;
                let error =
                    node.place_of("agentType").error(format!("this {word} has no agent type"));
                error.help(format!("select one with the {word}, and click Connect"))
            })?;
            self.placements.push((node.clone(), index(&mut self.types, kind)));
        }
        for node in placements.iter().chain(&self.overrides) {
            if let Some(goal) = node.linked("goal", &SPOT)?.pop() {
                index(&mut self.spots, goal);
            }
        }
        Ok(self)
    }

    /// Whether any agent has a brain.
    pub fn thinks(&self) -> Result<bool> {
        let placed = self.placements.iter().flat_map(|(node, kind)| [node, &self.types[*kind]]);
        for node in placed.chain(&self.overrides) {
            if behaviour::source(node)?.is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Adds the agent types, placements, emitters and overrides to the solver's settings.
    pub fn put_agents(
        &self,
        top: &mut Entries,
        frames: &[f64],
        held: &mut Held,
        warnings: &mut Vec<Error>,
    ) -> Result<()> {
        let types = self.types.iter().map(|node| self.agent_type(node));
        top.put("agent_type", Data::List(types.collect::<Result<_>>()?));
        for section in [&*PLACEMENT, &EMITTER] {
            let own = self.placements.iter().filter(|(node, _)| node.kind.id == section.id);
            let own = own.map(|(node, kind)| self.placement(node, *kind, frames, held, warnings));
            top.put(section.word, Data::List(own.collect::<Result<_>>()?));
        }
        let mut overrides = Vec::new();
        for node in &self.overrides {
            overrides.extend(self.overrides_of(node, warnings)?);
        }
        top.put("override", Data::List(overrides));
        Ok(())
    }

    pub fn put_spots(
        &self,
        top: &mut Entries,
        frames: &[f64],
        clashes: &mut Vec<Error>,
    ) -> Result<()> {
        let spot = |entries: &mut Entries| moving::spot(entries, frames);
        top.put("spot", labels::tables(&self.spots, self.ruler, clashes, spot)?);
        Ok(())
    }

    fn agent_type(&self, node: &Node) -> Result<Value> {
        let mut entries = named(node, &self.types, self.ruler)?;
        entries.copy(&["radius", "speed", "size", "movement"])?;
        if !self.is_preview {
            entries.copy(&["navigate", "clearance", "side", "shortcut", "avoid_jams"])?;
            region::costs(&mut entries)?;
            manner(&mut entries)?;
            super::dynamics::of_type(&mut entries)?;
            behaviour::of_type(&mut entries)?;
        }
        Ok(entries.finish())
    }

    fn placement(
        &self,
        node: &Node,
        kind: usize,
        frames: &[f64],
        held: &mut Held,
        warnings: &mut Vec<Error>,
    ) -> Result<Value> {
        let mut entries = named(node, &self.all, self.ruler)?;
        entries.put_text("type", &name(&self.types[kind], &self.types)?);
        self.goal(&mut entries)?;
        placement::settings(&mut entries, held)?;
        if node.kind.id == EMITTER.id {
            let rate = moving::sampled(&entries, "rate", frames)?;
            moving::put(&mut entries, &[rate], frames);
        }
        behaviour::build(&mut entries)?;
        if !self.is_preview {
            behaviour::overriding(&mut entries)?;
            if let Some((attribute, master)) = self.master(node, warnings)? {
                entries.put_from(attribute, "master", Data::Text(master));
            }
        }
        Ok(entries.finish())
    }

    /// A table for each of an override's agents.
    fn overrides_of(&self, node: &Node, warnings: &mut Vec<Error>) -> Result<Vec<Value>> {
        let mut shared = Entries::new(node, self.ruler);
        self.goal(&mut shared)?;
        behaviour::build(&mut shared)?;
        behaviour::overriding(&mut shared)?;
        let (master, mut agents) = (self.master(node, warnings)?, identities::of(node)?);
        if agents.is_empty() {
            let warning = node.place_of("agents").error("this override names no agents");
            warnings.push(warning.help("name some, such as `north/12`, or delete it"));
        }
        let is_alone = agents.len() == 1;
        let absent = self.disabled()?;
        agents.retain(|agent| !is_among(agent, &absent));
        let table = |agent: String| {
            let mut entries = Entries::new(node, self.ruler);
            entries.put_from("agents", "agent", Data::Text(agent.clone()));
            entries.extend(&shared);
            // As in a placement, one of several may lead the rest.
            if let Some((attribute, master)) =
                master.as_ref().filter(|own| is_alone || own.1 != agent)
            {
                entries.put_from(attribute, "master", Data::Text(master.clone()));
            }
            entries.finish()
        };
        Ok(agents.into_iter().map(table).collect())
    }

    fn goal(&self, entries: &mut Entries) -> Result<()> {
        if let Some(tag) = goal_tag(entries.node)? {
            entries.put_from("goalTag", "goal", Data::Text(tag));
        } else if let Some(goal) = entries.node.linked("goal", &SPOT)?.pop() {
            entries.put_text("goal", &name(&goal, &self.spots)?);
        }
        Ok(())
    }

    /// The names of the placements that are left out of the shot.
    fn disabled(&self) -> Result<Vec<String>> {
        let is_in = |node: &Node| self.placements.iter().any(|own| own.0.path == node.path);
        let names = |wanted: bool| -> Result<Vec<String>> {
            let nodes = self.all.iter().filter(|node| is_in(node) == wanted);
            nodes.map(|node| name(node, &self.all)).collect()
        };
        let (mut absent, present) = (names(false)?, names(true)?);
        absent.retain(|name| !present.contains(name));
        Ok(absent)
    }

    /// The agent that a node's agents follow, and the attribute that names it.
    fn master(
        &self,
        node: &Node,
        warnings: &mut Vec<Error>,
    ) -> Result<Option<(&'static str, String)>> {
        let (attribute, agent) = match behaviour::linked_master(node)? {
            None => match node.text("masterAgent")?.trim() {
                "" => return Ok(None),
                NONE => return Ok(Some(("masterAgent", String::new()))),
                agent => ("masterAgent", Some(agent.to_owned())),
            },
            Some(master) if master.kind.id == OVERRIDE.id => {
                ("master", identities::of(&master)?.into_iter().next())
            }
            Some(master) => {
                let own = self.all.iter().find(|own| own.path == master.path);
                ("master", own.map(|own| name(own, &self.all)).transpose()?.map(|name| name + "/0"))
            }
        };
        let absent = self.disabled()?;
        let agent = agent.filter(|agent| !absent.contains(agent) && !is_among(agent, &absent));
        if agent.is_none() {
            let warning =
                node.place_of(attribute).error("this master is not in the shot, so they have none");
            warnings.push(warning.help("enable its placement, or choose another"));
        }
        Ok(agent.map(|agent| (attribute, agent)))
    }
}

fn goal_tag(node: &Node) -> Result<Option<String>> {
    Ok(Some(node.text("goalTag")?.trim().to_owned()).filter(|tag| !tag.is_empty()))
}

/// Whether an identity is of one of these placements.
fn is_among(agent: &str, placements: &[String]) -> bool {
    agent.rsplit_once('/').is_some_and(|(name, _)| placements.iter().any(|own| own == name))
}

/// Where a node is among `nodes`, to which it is added if it belongs to another solver.
fn index<'a>(nodes: &mut Vec<Node<'a>>, node: Node<'a>) -> usize {
    nodes.iter().position(|other| other.path == node.path).unwrap_or_else(|| {
        nodes.push(node);
        nodes.len() - 1
    })
}

/// Those of a type's settings for its model and its proxies that count.
fn manner(entries: &mut Entries) -> Result<()> {
    let movement = entries.choice("movement")?;
    if movement == "orca" {
        entries.copy(&["reciprocal"])?;
    }
    if movement == "pedestrian" && entries.numbers("streams")?[0] != 1.0 {
        entries.copy(&["streams"])?;
    }
    if movement == "flock" {
        entries.copy(&["separation", "alignment", "cohesion", "flock_range", "turn_rate"])?;
        entries.copy(&["banking", "collides", "inside", "flees", "flee_range", "chases"])?;
    }
    for setting in ["aggression", "priority", "authority", "protection", "rank"] {
        if entries.numbers(setting)?[0] != 0.0 {
            entries.copy(&[setting])?;
        }
    }
    if entries.has("priority") { entries.copy(&["priority_at"]) } else { Ok(()) }
}
