//! Runs a file's statements, to build its graph.

mod attributes;
mod nodes;

use std::collections::HashMap;
use std::ops::Range;

use polloi_job::{Place, Result};

use super::graph::{Graph, Id, Node, TIME};
use super::syntax::{Arguments, Piece, Word, Words, pieces};
use super::units::Units;
use super::{references, samples};

/// Commands that Maya saves, or that people add, and that move nothing.
const HARMLESS: &str = "relationship lockNode dataStructure applyMetadata instanceable \
    deleteAttr workspace upAxis";

/// Nodes that every scene has, and their types. The first is [`TIME`].
const ALWAYS_THERE: [(&str, &str); 3] = [
    ("time1", "time"),
    ("defaultResolution", "resolution"),
    ("defaultRenderGlobals", "renderGlobals"),
];

/// Outside a string these would pass for part of a name, and the statement would miss its mark.
const TYPESET: [char; 9] = ['“', '”', '„', '‘', '’', '–', '—', '\u{2212}', '\u{a0}'];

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
    /// The number in the last name that was made up for each type of node.
    numbered: HashMap<String, usize>,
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
        numbered: HashMap::new(),
    };
    let outcome = reader.run().and_then(|()| reader.check_depth());
    let Reader { mut graph, offset, .. } = reader;
    graph.text = text;
    outcome.map_err(|fault| graph.damaged(offset, fault))?;
    graph.frame = graph.scalar(TIME, ["outTime", "o"])?.unwrap_or(1.0);
    references::apply_edits(&mut graph);
    nodes::mark_ik_chains(&mut graph);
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
        if !statement.is_ascii()
            && words.clone().any(|word| !word.0.starts_with(['"', '(']) && word.0.contains(TYPESET))
        {
            return Err("this statement has a word processor's curly quotes, dash or space".into());
        }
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
