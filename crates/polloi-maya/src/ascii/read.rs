//! Runs a file's statements, to build its graph.

use std::collections::HashMap;
use std::ops::Range;

use polloi_job::{Place, Result};

use super::graph::{Graph, Id, Input, Node, Set, TIME, WORLD, index, steps};
use super::syntax::{Arguments, Operands, Piece, Word, Words, pieces};
use super::units::Units;
use super::{references, samples, schema};

/// Commands that Maya saves, or that people add, and that move nothing.
const HARMLESS: &str = "relationship lockNode dataStructure applyMetadata instanceable \
    deleteAttr workspace upAxis";

/// Nodes that every scene has, and their types. The first is [`TIME`].
const ALWAYS_THERE: [(&str, &str); 3] = [
    ("time1", "time"),
    ("defaultResolution", "resolution"),
    ("defaultRenderGlobals", "renderGlobals"),
];

/// What is wrong with a statement.
type Outcome<T = ()> = std::result::Result<T, String>;

struct Reader<'a> {
    text: &'a str,
    graph: Graph,
    /// Where the statement being run starts.
    offset: usize,
    current: Option<Id>,
    /// Whether Maya or Polloi wrote the file, and so closed it with a comment.
    promises_an_end: bool,
    has_values: bool,
    /// The first free element of each connected array.
    free: HashMap<(Id, String), u32>,
}

pub(super) fn graph(text: String, place: Place) -> Result<Graph> {
    let graph = Graph {
        text: String::new(),
        place,
        nodes: vec![Node::default()],
        by_name: HashMap::new(),
        by_parent: HashMap::new(),
        units: Units::default(),
        references: Vec::new(),
        frames: [1.0, 120.0],
        frame: 1.0,
        samples: None,
        stale: false,
        plugin: None,
    };
    let mut reader = Reader {
        text: &text,
        graph,
        offset: 0,
        current: None,
        promises_an_end: false,
        has_values: false,
        free: HashMap::new(),
    };
    let outcome = reader.run();
    let Reader { mut graph, offset, .. } = reader;
    graph.text = text;
    outcome.map_err(|fault| graph.damaged(offset, fault))?;
    graph.frame = graph.scalar(TIME, ["outTime", "o"])?.unwrap_or(1.0);
    references::apply_edits(&mut graph);
    mark_ik_chains(&mut graph);
    let scripts = (0..graph.nodes.len()).filter(|&node| graph.nodes[node].kind == "script");
    for body in scripts.map(|node| graph.string(node, ["before", "b"])).collect::<Vec<_>>() {
        if let Some(options) = body.trim_end_matches([';', ' ']).strip_prefix("playbackOptions") {
            set_range(&mut graph.frames, Words(options));
        }
    }
    Ok(graph)
}

fn set_range(frames: &mut [f64; 2], words: Words) {
    let options = Arguments::new(words, |_| true);
    for (end, flag) in frames.iter_mut().zip([["min", "minTime"], ["max", "maxTime"]]) {
        *end = options.value(flag).and_then(Word::number).unwrap_or(*end);
    }
}

/// A solver turns its joints with no connection to them.
fn mark_ik_chains(graph: &mut Graph) {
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

impl<'a> Reader<'a> {
    fn run(&mut self) -> Outcome {
        for (name, kind) in ALWAYS_THERE {
            self.add(name, kind);
        }
        let mut has_ended = false;
        for piece in pieces(self.text) {
            match piece {
                Piece::Statement(range) => {
                    self.offset = range.start;
                    self.statement(&self.text[range])?;
                }
                Piece::Comment(range) => {
                    let comment = &self.text[range.clone()];
                    // Studio Library shortens Maya's closing comment.
                    has_ended |= comment.starts_with("// End of") || comment.trim_end() == "// End";
                    if comment.starts_with(samples::OPENING) {
                        self.graph.samples = Some(range.start);
                    }
                }
                // DOS ended files with this, and some tools still do.
                Piece::Unfinished(start) if self.text[start..].trim_end() == "\x1a" => {}
                Piece::Unfinished(start) => {
                    self.offset = start;
                    return Err("the file ends in the middle of this statement".into());
                }
            }
        }
        self.offset = self.text.trim_end().len();
        if !has_ended && self.promises_an_end {
            return Err("the file is cut short: it lacks its closing `// End of` comment".into());
        }
        if !has_ended && self.current.is_none() {
            return Err("the file holds no scene: it is empty or cut short".into());
        }
        Ok(())
    }

    fn statement(&mut self, statement: &'a str) -> Outcome {
        let mut words = Words(statement);
        match words.next().map_or("", |command| command.0) {
            "setAttr" => self.set(words)?,
            "createNode" => self.create(words)?,
            "connectAttr" => self.connect(words, true)?,
            "disconnectAttr" => self.connect(words, false)?,
            "parent" => self.parent(words)?,
            "rename" => self.rename(words)?,
            "currentUnit" => self.units(words)?,
            "select" => {
                let name = Arguments::new(words, |_| false).operands.pop();
                self.current = name.map(|name| self.node(&name)).transpose()?;
            }
            "addAttr" => {
                let range = self.range(words.0);
                let node = self.current.ok_or("`addAttr` comes before any node")?;
                self.graph.nodes[node].added.push(range);
            }
            "file" => references::note(&mut self.graph.references, words),
            "playbackOptions" => set_range(&mut self.graph.frames, words),
            "requires" => {
                let name =
                    |word: &Word| word.0.trim_matches('"').split('.').next() == Some("polloi");
                if let Some(version) = words.skip_while(|word| !name(word)).nth(1) {
                    self.graph.plugin = Some(version.0.trim_matches('"').into());
                }
            }
            "fileInfo" => {
                let is_mark =
                    |word: Word| word.0 == "\"cutIdentifier\"" || word.0.starts_with("\"Polloi ");
                self.promises_an_end |= words.any(is_mark);
            }
            command if HARMLESS.split(' ').any(|known| known == command) => {}
            command => {
                let start: String = command.chars().take(30).flat_map(char::escape_debug).collect();
                return Err(format!("`{start}` is not a command that Maya saves in a scene"));
            }
        }
        Ok(())
    }

    /// Where a slice of the text is.
    fn range(&self, slice: &str) -> Range<usize> {
        let start = slice.as_ptr().addr() - self.text.as_ptr().addr();
        start..start + slice.len()
    }

    fn add(&mut self, name: &str, kind: &str) -> Id {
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
    fn node(&mut self, name: &str) -> Outcome<Id> {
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

    fn create(&mut self, words: Words) -> Outcome {
        let arguments = Arguments::new(words, |flag| matches!(flag, "n" | "name" | "p" | "parent"));
        let [kind] = &arguments.operands[..] else {
            return Err("`createNode` needs one type of node".into());
        };
        let written = arguments.text(["n", "name"]).unwrap_or_default();
        let name = match steps(&written).last() {
            Some(name) => name.to_owned(),
            None => (1..)
                .map(|number| format!("{kind}{number}"))
                .find(|name| !self.graph.by_name.contains_key(name))
                .unwrap_or_default(),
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

    fn set(&mut self, words: Words<'a>) -> Outcome {
        let mut operands = Operands(words);
        let target = operands.next().ok_or("`setAttr` names no attribute")?.0.trim_matches('"');
        let (name, plug) =
            target.split_once('.').ok_or_else(|| format!("`{target}` is not an attribute"))?;
        let node = match name {
            "" => self.current.ok_or("`setAttr` comes before any node")?,
            name => self.node(name)?,
        };
        let set = Set { plug: self.range(plug), values: self.range(operands.0.0) };
        if operands.next().is_some() {
            self.has_values = true;
            self.graph.nodes[node].sets.push(set);
        }
        Ok(())
    }

    fn connect(&mut self, words: Words, is_made: bool) -> Outcome {
        let arguments = Arguments::new(words, |flag| matches!(flag, "l" | "lock" | "rd"));
        let plugs: Vec<_> = arguments.operands.iter().map(|plug| plug.split_once('.')).collect();
        let [Some((from, from_plug)), Some((to, plug))] = plugs[..] else {
            return Err("a connection needs two attributes".into());
        };
        let mut end = |name: &str| match name {
            "" => self.current.ok_or_else(|| "a connection names no node".to_owned()),
            name => self.node(name),
        };
        let (from, to) = (end(from)?, end(to)?);
        let inputs = &mut self.graph.nodes[to].inputs;
        let appends = arguments.has(["na", "nextAvailable"]) && !plug.ends_with(']');
        if !is_made {
            inputs.retain(|input| {
                let is_there = input.plug == plug || (appends && input.plug.starts_with(plug));
                !(is_there && input.from == from)
            });
            return Ok(());
        }
        let mut plug = plug.to_owned();
        if appends {
            let free = self.free.entry((to, plug.clone())).or_default();
            plug = format!("{plug}[{free}]");
            *free = free.saturating_add(1);
        } else if let Some((array, element)) = plug.split_once('[').zip(index(&plug)) {
            let free = self.free.entry((to, array.0.into())).or_default();
            *free = element.saturating_add(1).max(*free);
        }
        inputs.push(Input { plug, from, from_plug: from_plug.into() });
        Ok(())
    }

    fn parent(&mut self, words: Words) -> Outcome {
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
        let (mut seen, mut open) = (std::collections::HashSet::new(), vec![other]);
        while let Some(step) = open.pop() {
            if seen.insert(step) {
                open.extend(&self.graph.nodes[step].parents);
            }
        }
        seen.contains(&node)
    }

    fn rename(&mut self, words: Words) -> Outcome {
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

    fn units(&mut self, words: Words) -> Outcome {
        type Change = fn(Units, &str) -> Option<Units>;
        let changes: [(_, Change); 3] = [
            (["l", "linear"], Units::with_linear),
            (["a", "angle"], Units::with_angular),
            (["t", "time"], Units::with_time),
        ];
        let (arguments, mut units) = (Arguments::new(words, |_| true), self.graph.units);
        for (flag, change) in changes {
            if let Some(word) = arguments.text(flag) {
                units = change(units, &word)
                    .ok_or_else(|| format!("`{word}` is not one of Maya's {} units", flag[1]))?;
            }
        }
        if self.has_values && units != self.graph.units {
            return Err("the units change part of the way through the file".into());
        }
        self.graph.units = units;
        Ok(())
    }
}
