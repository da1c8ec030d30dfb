//! A file's nodes, their names and their connections. Values stay in its text until asked for.

use std::collections::HashMap;
use std::ops::Range;

use polloi_job::{Error, Place, Result};

use super::references::Reference;
use super::units::Units;
use crate::attribute::Attribute;

/// A node's index.
pub(super) type Id = usize;

/// The parent of the nodes at the top of the DAG.
pub(super) const WORLD: Id = 0;

/// The node `time1`.
pub(super) const TIME: Id = 1;

/// Instances of instances multiply, so a few lines can describe more paths than fit in memory.
pub(super) const MOST_PATH_STEPS: usize = 20_000_000;

pub(super) const SAVE_OR_EXPORT: &str =
    "save the scene with the Polloi plug-in loaded, or export a shot file";

pub(super) struct Graph {
    pub text: String,
    pub place: Place,
    pub nodes: Vec<Node>,
    pub by_name: HashMap<String, Vec<Id>>,
    pub by_parent: HashMap<(Id, String), Id>,
    pub units: Units,
    pub references: Vec<Reference>,
    /// The playback range.
    pub frames: [f64; 2],
    /// The one that it was saved on.
    pub frame: f64,
    /// Where the last block of stored samples starts.
    pub samples: Option<usize>,
    /// Whether those samples no longer go with the file.
    pub stale: bool,
    /// The version of the plug-in that saved it.
    pub plugin: Option<String>,
}

#[derive(Default)]
pub(super) struct Node {
    pub name: String,
    /// Empty if the file uses the node without creating it.
    pub kind: String,
    /// Whether a `createNode` makes it.
    pub is_created: bool,
    /// Where it is first named.
    pub offset: usize,
    /// In order of instance. Empty if it is not a DAG node.
    pub parents: Vec<Id>,
    pub children: Vec<Id>,
    pub sets: Vec<Set>,
    pub inputs: Vec<Input>,
    /// The arguments of each `addAttr`.
    pub added: Vec<Range<usize>>,
    /// Why its place in the world is not in the file.
    pub misplaced: Option<&'static str>,
    /// Whether it is under a shape, as an image plane or a curve on a surface is.
    pub underworld: bool,
    /// Whether a reference gives it more children.
    pub adopts: bool,
    /// The IK handles whose chains it is in.
    pub handles: Vec<Id>,
}

/// A `setAttr` that has values.
pub(super) struct Set {
    pub plug: Range<usize>,
    pub values: Range<usize>,
}

/// A connection into a node.
pub(super) struct Input {
    pub plug: String,
    pub from: Id,
    pub from_plug: String,
}

impl Node {
    /// The connection into an attribute that is not in an array.
    pub fn input(&self, names: [&str; 2]) -> Option<&Input> {
        self.inputs.iter().rfind(|input| is_plug(&input.plug, names))
    }

    /// The connections into an array or a compound, or into anything within it.
    pub fn inputs_within(&self, names: [&str; 2]) -> impl Iterator<Item = &Input> {
        self.inputs.iter().filter(move |input| names.contains(&root(&input.plug)))
    }
}

/// Whether a plug such as `tx` or `translate.translateX` is the attribute with these names.
pub(super) fn is_plug(plug: &str, names: [&str; 2]) -> bool {
    names.contains(&plug.rsplit('.').next().unwrap_or(plug)) && !plug.contains('[')
}

/// The attribute that a plug starts with.
pub(super) fn root(plug: &str) -> &str {
    plug.split(['[', '.']).next().unwrap_or(plug)
}

/// A plug's first index.
pub(super) fn index(plug: &str) -> Option<u32> {
    plug.split(['[', ']']).nth(1)?.parse().ok()
}

/// The long and short names of an attribute, or of one of its parts.
pub(super) fn names(attribute: &Attribute, part: Option<usize>) -> [&str; 2] {
    match part.and_then(|part| attribute.parts.get(part)) {
        Some((long, short)) => [long, short],
        None => [&attribute.long, &attribute.short],
    }
}

/// The names along a path, without the colon of the root namespace.
pub(super) fn steps(path: &str) -> impl Iterator<Item = &str> {
    let names = path.split('|').flat_map(|step| step.split("->"));
    names.map(|name| name.trim_start_matches(':')).filter(|name| !name.is_empty())
}

impl Graph {
    /// Each chain of nodes that spells a name or the end of a path.
    pub fn chains(&self, path: &str) -> Vec<Vec<Id>> {
        let Some(first) = steps(path).next() else { return Vec::new() };
        let child = |parent, name: &str| self.by_parent.get(&(parent, name.to_owned())).copied();
        let descend = |&start: &Id| {
            steps(path).skip(1).try_fold(vec![start], |mut chain, name| {
                chain.push(child(chain[chain.len() - 1], name)?);
                Some(chain)
            })
        };
        if path.starts_with('|') {
            child(WORLD, first).iter().filter_map(descend).collect()
        } else {
            self.by_name.get(first).into_iter().flatten().filter_map(descend).collect()
        }
    }

    /// The paths from the top of the DAG to each instance of a node, in Maya's order.
    pub fn instances(&self, node: Id) -> Result<Vec<Vec<Id>>> {
        let (mut paths, mut path, mut open) = (Vec::new(), Vec::new(), vec![(node, 0)]);
        let mut step_count = 0;
        while let Some((step, depth)) = open.pop() {
            path.truncate(depth);
            if step != WORLD {
                path.push(step);
            }
            let parents = &self.nodes[step].parents;
            if parents.is_empty() {
                step_count += path.len();
                paths.push(path.iter().rev().copied().collect());
            }
            if step_count > MOST_PATH_STEPS {
                return Err(self.only_maya(node, "has millions of instances"));
            }
            open.extend(parents.iter().rev().map(|&parent| (parent, depth + 1)));
        }
        Ok(paths)
    }

    /// The whole paths that a name or the end of a path means.
    pub fn paths(&self, name: &str) -> Result<Vec<Vec<Id>>> {
        let mut paths = self.chains(name);
        if !name.starts_with('|') {
            for chain in std::mem::take(&mut paths) {
                let above = self.instances(chain[0])?;
                paths.extend(above.into_iter().map(|above| [&above, &chain[1..]].concat()));
            }
        }
        Ok(paths)
    }

    /// The one path that a name means, and the node at its end.
    pub fn path(&self, name: &str) -> Result<(Vec<Id>, Id)> {
        let mut paths = self.paths(name)?;
        let count = paths.len();
        let Some(path) = paths.pop().filter(|_| count == 1) else {
            self.check_not_referenced(name)?;
            let fault = if count == 0 { "no node" } else { "more than one node" };
            return Err(self.place.error(format!("the scene has {fault} called `{name}`")));
        };
        let node = path[path.len() - 1];
        self.check_present(node)?;
        Ok((path, node))
    }

    /// What the node at the end of a path goes by.
    pub fn full_name(&self, path: &[Id]) -> String {
        let step = |&id: &Id| {
            let node = &self.nodes[id];
            [if node.parents.is_empty() { "" } else { "|" }, &node.name]
        };
        path.iter().flat_map(step).collect()
    }

    /// What a node's first instance goes by.
    pub fn name(&self, node: Id) -> String {
        let above =
            |&node: &Id| self.nodes[node].parents.first().copied().filter(|&id| id != WORLD);
        let mut path: Vec<Id> = std::iter::successors(Some(node), above).collect();
        path.reverse();
        self.full_name(&path)
    }

    /// The instance that a connection comes from.
    pub fn source(&self, input: &Input) -> Result<Vec<Id>> {
        // Any other index is an element, and not an instance.
        const OF_AN_INSTANCE: &str = "wm worldMatrix wim worldInverseMatrix pm parentMatrix pim \
            parentInverseMatrix w worldMesh ws worldSpace iog instObjGroups";
        let counts = OF_AN_INSTANCE.split(' ').any(|name| name == root(&input.from_plug));
        let instance = index(&input.from_plug).filter(|_| counts).unwrap_or(0);
        let path = self.instances(input.from)?.into_iter().nth(instance as usize);
        path.ok_or_else(|| {
            let name = self.name(input.from);
            self.damaged(
                self.nodes[input.from].offset,
                format!("`{name}` has no instance {instance}"),
            )
        })
    }

    /// Refuses a node that the file uses and does not create.
    pub fn check_present(&self, node: Id) -> Result<()> {
        match (self.nodes[node].kind.is_empty(), self.references.is_empty()) {
            (false, _) => Ok(()),
            (true, true) => Err(self.only_maya(node, "is used but never created")),
            (true, false) => Err(self.only_maya(node, "is inside a reference")),
        }
    }

    /// Refuses a name in the namespace of a loaded reference.
    pub fn check_not_referenced(&self, name: &str) -> Result<()> {
        let holds = |reference: &Reference| {
            let is_inside = |step: &str| {
                step.strip_prefix(&reference.namespace).is_some_and(|rest| rest.starts_with(':'))
            };
            reference.loaded && steps(name).any(is_inside)
        };
        if self.references.iter().any(holds) {
            return Err(self.needs_maya(format!("`{name}` is inside a reference")));
        }
        Ok(())
    }

    /// The line that a byte is on.
    pub fn line(&self, offset: usize) -> Place {
        let before = &self.text.as_bytes()[..offset];
        let count = |ending| before.iter().filter(|&&byte| byte == ending).count();
        self.place.line(1 + count(b'\n').max(count(b'\r')))
    }

    /// Something that Maya would not have written.
    pub fn damaged(&self, offset: usize, fault: impl Into<String>) -> Error {
        self.line(offset).error(fault).help("the file is damaged: copy it again, or save it again")
    }

    /// Something true of a node that keeps the file from answering.
    pub fn only_maya(&self, node: Id, cause: &str) -> Error {
        self.needs_maya(format!("`{}` {cause}", self.name(node)))
    }

    /// An attribute that gets its value from a node that is not evaluated here.
    pub fn driven(&self, node: Id, attribute: &str, by: Id) -> Error {
        let (name, kind) = (&self.nodes[by].name, self.nodes[by].kind.as_str());
        let source = match kind {
            "" if self.references.is_empty() => format!("`{name}`, which is never created"),
            "" => format!("`{name}`, inside a reference"),
            "reference" => format!("a node inside the reference `{name}`"),
            _ => format!("the {kind} `{name}`"),
        };
        self.only_maya(node, &format!("gets its `{attribute}` from {source}"))
    }

    pub fn needs_maya(&self, fault: String) -> Error {
        let stale = if self.stale { ", and the samples stored in the scene are stale" } else { "" };
        self.place
            .error(format!("{fault}: only Maya can evaluate that{stale}"))
            .help(SAVE_OR_EXPORT)
    }
}
