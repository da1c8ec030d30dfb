//! Referenced files: which there are, where they are, and which local nodes they move.

use std::path::{Path, PathBuf};

use super::graph::{Graph, Id, is_plug, steps};
use super::syntax::{Arguments, Word, Words};

/// One referenced file, at any depth.
pub(super) struct Reference {
    /// As the scene spells it, without a copy number.
    pub file: String,
    pub namespace: String,
    pub loaded: bool,
    node: String,
}

/// Notes a `file` statement. Maya writes each reference with `-rdi`, which says whether it is
/// loaded, and then each of the scene's own again with `-r`.
pub(super) fn note(references: &mut Vec<Reference>, words: Words) {
    let arguments = Arguments::new(words.clone(), |flag| !matches!(flag, "r" | "reference"));
    let Some(file) = words.last().map(Word::text) else { return };
    let file =
        file.strip_suffix('}').and_then(|file| file.rsplit_once('{')).map_or(&*file, |f| f.0);
    let text = |flag| arguments.text(flag).unwrap_or_default().into_owned();
    let node = text(["rfn", "referenceNode"]);
    if !references.iter().any(|known| known.node == node && known.file == file) {
        references.push(Reference {
            file: file.into(),
            namespace: text(["ns", "namespace"]),
            loaded: arguments.value(["dr", "deferReference"]).and_then(Word::number) != Some(1.0),
            node,
        });
    }
}

/// Marks the local nodes that are parented into a reference, or that get children from one.
pub(super) fn apply_edits(graph: &mut Graph) {
    let (mut moved, mut adopting): (Vec<Id>, Vec<Id>) = Default::default();
    let ends = |name: &str| -> Vec<Id> {
        graph.chains(name).iter().filter_map(|chain| chain.last().copied()).collect()
    };
    for node in graph.nodes.iter().filter(|node| node.kind == "reference") {
        for set in node.sets.iter().filter(|set| is_plug(graph.plug(set), ["edits", "ed"])) {
            let words: Vec<Word> = graph.values(set).collect();
            // A parenting edit is 0, the child, the parent, and the flags of `parent`.
            for edit in words.windows(4).filter(|edit| edit[0].0 == "0") {
                if edit[1..].iter().all(|word| word.number().is_none()) {
                    let (child, parent) = (edit[1].text(), edit[2].text());
                    let found = ends(&child);
                    // A child may be named by the path that the edit gives it.
                    let leaf = steps(&child).last().filter(|_| found.is_empty());
                    moved.extend(found.into_iter().chain(leaf.into_iter().flat_map(ends)));
                    adopting.extend(ends(&parent));
                }
            }
        }
    }
    let fosters = graph.nodes.iter().filter(|node| node.kind == "fosterParent");
    moved.extend(fosters.flat_map(|node| &node.children));
    for node in moved {
        graph.nodes[node].misplaced = Some("has a parent inside a reference");
    }
    for node in adopting {
        graph.nodes[node].adopts = true;
    }
}

/// Looks where Maya would: at the path, then for its ends in the project. A file does not name its
/// project, so each folder above the scene is tried as one.
pub(super) fn locate(file: &str, scene: &Path, project: Option<&Path>) -> Option<PathBuf> {
    let file = expand_variables(&file.replace('\\', "/"));
    let scene = std::path::absolute(scene).ok()?;
    let folders = || project.into_iter().chain(scene.ancestors().skip(1));
    let in_project = file.rsplit_once("//").map_or(&*file, |(_, rest)| rest);
    let name = file.rsplit('/').next()?;
    let absolute = Some(PathBuf::from(&file)).filter(|path| path.is_absolute());
    (polloi_io::path_map::mapped(&file).into_iter())
        .chain(absolute)
        .chain(folders().map(|folder| folder.join(in_project)))
        .chain([scene.with_file_name(name)])
        .find(|path| path.is_file())
}

/// Replaces each `$NAME`, `${NAME}` and `%NAME%` that is a whole step of a path.
fn expand_variables(file: &str) -> String {
    let expand = |step: &str| {
        let name = step.strip_prefix(['$', '%']).map(|name| name.trim_matches(['{', '}', '%']));
        name.and_then(|name| std::env::var(name).ok()).unwrap_or_else(|| step.into())
    };
    file.split('/').map(expand).collect::<Vec<_>>().join("/")
}
