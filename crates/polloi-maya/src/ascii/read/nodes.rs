//! The statements that make, name and parent nodes.

use super::{Outcome, Reader};
use crate::ascii::graph::{Graph, Id, Node, WORLD, steps};
use crate::ascii::schema;
use crate::ascii::syntax::{Arguments, Words};

/// The most nodes in a chain of parents. Each has its whole path, so the cost is this squared.
const DEEPEST: usize = 1000;

/// A solver turns its joints with no connection to them.
pub fn mark_ik_chains(graph: &mut Graph) {
    for handle in 0..graph.nodes.len() {
        let end = |names| graph.nodes[handle].input(names).map(|input| input.from);
        let (start, effector) = (end(["startJoint", "hsj"]), end(["endEffector", "hee"]));
        let Some(start) = start.filter(|_| graph.nodes[handle].kind == "ikHandle") else {
            continue;
        };
        let parent = |&node: &Id| graph.nodes[node].parents.first().copied();
        let above: Vec<Id> = std::iter::successors(effector, parent).skip(1).collect();
        let below_start = above.iter().position(|&joint| joint == start).unwrap_or(0);
        for &joint in above[..below_start].iter().chain([&start]) {
            graph.nodes[joint].handles.push(handle);
        }
    }
}

impl Reader<'_> {
    pub fn add(&mut self, name: &str, kind: &str) -> Id {
        let id = self.graph.nodes.len();
        let offset = self.offset;
        self.graph.nodes.push(Node {
            name: name.into(),
            kind: kind.into(),
            offset,
            ..Node::default()
        });
        self.graph.by_name.entry(name.into()).or_default().push(id);
        id
    }

    /// The node that a name means. One that the file never creates is Maya's own or a reference's.
    pub fn node(&mut self, name: &str) -> Outcome<Id> {
        let mut chains = self.graph.chains(name);
        chains.dedup_by_key(|chain| chain.last().copied());
        if chains.len() > 1 {
            chains.retain(|chain| self.graph.nodes[chain[0]].parents.iter().all(|&id| id == WORLD));
            if chains.len() != 1 {
                return Err(format!("more than one node is called `{name}`"));
            }
        }
        if let Some(&node) = chains.first().and_then(|chain| chain.last()) {
            return Ok(node);
        }
        let last = steps(name).last().ok_or("a node has no name")?;
        let mut known = self.graph.by_name.get(last).into_iter().flatten().copied();
        // A local node that is parented into a reference is named by its path there.
        let is_under_absent = |id: Id| {
            let node = &self.graph.nodes[id];
            node.kind.is_empty() || node.misplaced.is_some()
        };
        let found = known.find(|&id| is_under_absent(id));
        Ok(found.unwrap_or_else(|| self.add(last, "")))
    }

    fn link(&mut self, child: Id, parent: Id) -> Outcome {
        if parent != WORLD && self.graph.nodes[parent].parents.is_empty() {
            self.link(parent, WORLD)?;
        }
        let name = self.graph.nodes[child].name.clone();
        if self.graph.by_parent.insert((parent, name.clone()), child).is_some() {
            return Err(format!("two nodes under one parent are called `{name}`"));
        }
        if parent != WORLD && self.graph.nodes[parent].kind.is_empty() {
            self.graph.nodes[child].misplaced = Some("has a parent that is not in this file");
        }
        self.graph.nodes[child].parents.push(parent);
        self.graph.nodes[parent].children.push(child);
        Ok(())
    }

    pub fn create(&mut self, words: Words) -> Outcome {
        let arguments = Arguments::new(words, |flag| matches!(flag, "n" | "name" | "p" | "parent"));
        let [kind] = &arguments.operands[..] else {
            return Err("`createNode` needs one type of node".into());
        };
        let written = arguments.text(["n", "name"]).unwrap_or_default();
        let name = match steps(&written).last() {
            Some(name) => name.to_owned(),
            None => self.free_name(kind),
        };
        let above = arguments.text(["p", "parent"]);
        let parent = match &above {
            Some(parent) => Some(self.node(parent)?),
            None => schema::is_transform(kind).then_some(WORLD),
        };
        let twin = match parent {
            Some(parent) => self.graph.by_parent.get(&(parent, name.clone())).copied(),
            None => (self.graph.by_name.get(&name).into_iter().flatten().copied())
                .find(|&id| self.graph.nodes[id].parents.is_empty()),
        };
        if let Some(twin) = twin.filter(|_| arguments.has(["s", "shared"]) || parent.is_none()) {
            let node = &mut self.graph.nodes[twin];
            if node.kind.is_empty() || (node.kind == *kind && arguments.has(["s", "shared"])) {
                (node.kind, node.is_created) = (kind.to_string(), true);
                self.current = Some(twin);
                return Ok(());
            }
            // Maya renames a second node of one name, and takes later lines to mean it.
            self.graph.by_name.entry(name.clone()).or_default().retain(|&id| id != twin);
        }
        let node = self.add(&name, kind);
        self.current = Some(node);
        self.graph.nodes[node].is_created = true;
        let is_on_shape =
            parent.is_some_and(|parent| schema::is_shape(&self.graph.nodes[parent].kind));
        if is_on_shape || above.is_some_and(|above| above.ends_with("->")) {
            self.graph.nodes[node].underworld = true;
            self.graph.nodes[node].misplaced = Some("lies on a shape");
        }
        parent.map_or(Ok(()), |parent| self.link(node, parent))
    }

    fn free_name(&mut self, kind: &str) -> String {
        let number = self.numbered.entry(kind.into()).or_default();
        loop {
            *number += 1;
            let name = format!("{kind}{number}");
            if !self.graph.by_name.contains_key(&name) {
                return name;
            }
        }
    }

    pub fn parent(&mut self, words: Words) -> Outcome {
        let mut arguments = Arguments::new(words, |_| false);
        let parent = match arguments.has(["w", "world"]) {
            true => WORLD,
            false => self.node(&arguments.operands.pop().ok_or("`parent` names no node")?)?,
        };
        let adds = arguments.has(["add", "addObject"]);
        for name in &arguments.operands {
            let child = self.node(name)?;
            if self.is_at_or_above(child, parent) {
                return Err(format!("`{name}` is put under itself"));
            }
            if !adds {
                for old in std::mem::take(&mut self.graph.nodes[child].parents) {
                    self.graph.nodes[old].children.retain(|&id| id != child);
                    self.graph.by_parent.remove(&(old, self.graph.nodes[child].name.clone()));
                }
            }
            if !adds && !arguments.has(["r", "relative"]) {
                self.graph.nodes[child].misplaced = Some("is moved by a `parent` without `-r`");
            }
            self.link(child, parent)?;
        }
        Ok(())
    }

    fn is_at_or_above(&self, node: Id, other: Id) -> bool {
        if self.graph.nodes[node].children.is_empty() {
            return node == other;
        }
        let (mut seen, mut open) = (std::collections::HashSet::new(), vec![other]);
        while let Some(step) = open.pop() {
            if seen.insert(step) {
                open.extend(&self.graph.nodes[step].parents);
            }
        }
        seen.contains(&node)
    }

    pub fn rename(&mut self, words: Words) -> Outcome {
        let arguments = Arguments::new(words, |_| false);
        let (node, name) = match &arguments.operands[..] {
            _ if arguments.has(["uid", "uuid"]) => return Ok(()),
            [name] => (self.current.ok_or("`rename` comes before any node")?, name),
            [old, name] => (self.node(old)?, name),
            _ => return Err("`rename` needs a name".into()),
        };
        let name = steps(name).last().ok_or("`rename` needs a name")?;
        let graph = &mut self.graph;
        let old = std::mem::replace(&mut graph.nodes[node].name, name.into());
        for &parent in &graph.nodes[node].parents {
            graph.by_parent.remove(&(parent, old.clone()));
            if graph.by_parent.insert((parent, name.into()), node).is_some() {
                return Err(format!("two nodes under one parent are called `{name}`"));
            }
        }
        graph.by_name.entry(old).or_default().retain(|&id| id != node);
        graph.by_name.entry(name.into()).or_default().push(node);
        Ok(())
    }

    /// Refuses a hierarchy that is too deep, at a node that is too far down.
    pub fn check_depth(&mut self) -> Outcome {
        let nodes = &self.graph.nodes;
        let mut parents_left = Vec::from_iter(nodes.iter().map(|node| node.parents.len()));
        let mut level = vec![WORLD];
        for _ in 0..=DEEPEST {
            let children = level.iter().flat_map(|&node| &nodes[node].children).copied();
            let is_reached = |&child: &Id| {
                parents_left[child] -= 1;
                parents_left[child] == 0
            };
            level = children.filter(is_reached).collect();
        }
        let Some(&node) = level.first() else { return Ok(()) };
        self.offset = nodes[node].offset;
        Err(format!("`{}` is deeper than the limit of {DEEPEST} levels", nodes[node].name))
    }
}
