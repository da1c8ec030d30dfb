//! The nodes that hold brains, and which inherits from which.

use std::path::Path;

use polloi_brain::{Preset, Severity, parse, preset};
use polloi_io::paths::find;
use polloi_job::{Place, Result};

use crate::node::{Node, leaf};
use crate::nodes::{AGENT_TYPE, EMITTER, NONE, NodeType, OVERRIDE, PLACEMENT};
use crate::shot::{name, scene_file};
use crate::{identities, solver};

/// A node's brain, and the node whose attribute names it.
pub(super) enum Origin<'a> {
    None,
    TakenAway(Node<'a>),
    Preset(Node<'a>, &'static Preset),
    File(Node<'a>, String),
    Rules(Node<'a>, String),
}

impl<'a> Origin<'a> {
    pub fn of(node: &Node<'a>) -> Result<Self> {
        for node in lineage(node)? {
            let (rules, name) = (node.text("rules")?, node.text("brain")?);
            if !rules.trim().is_empty() {
                return Ok(Self::Rules(node, rules));
            } else if name == NONE {
                return Ok(Self::TakenAway(node));
            } else if let Some(preset) = preset(&name) {
                return Ok(Self::Preset(node, preset));
            } else if !name.trim().is_empty() {
                return Ok(Self::File(node, name));
            }
        }
        Ok(Self::None)
    }

    pub fn holder(&self) -> Option<&Node<'a>> {
        match self {
            Self::None => None,
            Self::TakenAway(node)
            | Self::Preset(node, _)
            | Self::File(node, _)
            | Self::Rules(node, _) => Some(node),
        }
    }

    pub fn text(&self) -> Result<String> {
        match self {
            Self::None | Self::TakenAway(_) => Ok(String::new()),
            Self::Preset(_, preset) => Ok(plain(preset.text)),
            Self::Rules(_, rules) => Ok(plain(rules)),
            Self::File(node, name) => read_file(&find(&scene_file(&node.scene.setup()?), name))
                .map_err(|error| error.at(&node.place_of("brain"))),
        }
    }
}

/// As a text field would hold it, so that both count the same characters.
fn plain(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
}

pub(super) fn read_file(file: &Path) -> Result<String> {
    let text = polloi_io::text::read(file)?;
    if text.contains('\0') {
        return Err(Place::file(file).error("this is not text").help("choose a `.brain` file"));
    }
    Ok(text)
}

/// The nodes of one type in a node's shot.
pub(super) fn fellows<'a>(node: &Node<'a>, kind: &'static NodeType) -> Result<Vec<Node<'a>>> {
    solver::of(node)?.map_or(Ok(Vec::new()), |solver| solver::members(&solver, kind))
}

/// A node, and then every other in its shot that may hold a brain.
pub(super) fn holders<'a>(node: &Node<'a>) -> Result<Vec<Node<'a>>> {
    let mut all = vec![node.clone()];
    for kind in [&*AGENT_TYPE, &PLACEMENT, &EMITTER, &OVERRIDE] {
        all.extend(fellows(node, kind)?.into_iter().filter(|other| other.path != node.path));
    }
    Ok(all)
}

/// A node, and then those that it inherits from.
pub(super) fn lineage<'a>(node: &Node<'a>) -> Result<Vec<Node<'a>>> {
    let mut nodes = vec![node.clone()];
    if node.kind.id == OVERRIDE.id {
        nodes.extend(placement_of(node)?);
    }
    let last = &nodes[nodes.len() - 1];
    if last.kind.id != AGENT_TYPE.id {
        let is_linked = last.kind.has_agents() && last.source("agentType")?.is_some();
        nodes.extend(only(match is_linked {
            true => last.linked("agentType", &AGENT_TYPE)?,
            false => fellows(last, &AGENT_TYPE)?,
        }));
    }
    Ok(nodes)
}

/// The placement of an override's first agent. A number would tell only once agents are placed.
fn placement_of<'a>(node: &Node<'a>) -> Result<Option<Node<'a>>> {
    let agents = identities::of(node).unwrap_or_default();
    let placements = [fellows(node, &PLACEMENT)?, fellows(node, &EMITTER)?].concat();
    let wanted = agents.first().and_then(|agent| agent.rsplit_once('/')).unwrap_or_default().0;
    for placement in &placements {
        if name(placement, &placements)? == wanted {
            return Ok(Some(placement.clone()));
        }
    }
    Ok(only(placements))
}

fn only(mut nodes: Vec<Node>) -> Option<Node> {
    nodes.pop().filter(|_| nodes.is_empty())
}

/// The answer to `source`.
pub(super) fn source(node: &Node) -> Result<[String; 4]> {
    let origin = Origin::of(node)?;
    let (kind, name, mut summary) = match &origin {
        Origin::None => ("none", "", "No brain: its agents walk to their goal.".into()),
        Origin::TakenAway(_) => ("none", NONE, "No brain, in place of any inherited.".into()),
        Origin::Preset(_, preset) => ("preset", preset.name, preset.summary().into()),
        Origin::File(_, name) => ("file", name.as_str(), format!("The file {name}.")),
        Origin::Rules(..) => ("rules", "", String::from("Rules that are kept in the scene.")),
    };
    match origin.text().map(|text| parse(&text).diagnostics) {
        Err(_) => summary += " It cannot be read.",
        Ok(faults) if faults.iter().any(|fault| fault.severity == Severity::Error) => {
            summary += " There are errors.";
        }
        Ok(_) => {}
    }
    let giver = origin.holder().filter(|holder| holder.path != node.path);
    if let Some(giver) = giver {
        summary = format!("From {}. {summary}", leaf(giver.transform()));
    }
    Ok([kind.into(), name.into(), giver.map(|own| own.path.clone()).unwrap_or_default(), summary])
}
