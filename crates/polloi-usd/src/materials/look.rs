//! A studio's own library of materials, which a stage refers to.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

use polloi_io::look::Rebinding;

use crate::layer::{Layer, emit};

/// Refers to a look's top prims whole, so that materials keep the nodes that they share. Any
/// shader balls and lights among them are hidden.
pub(super) fn library(layer: &mut Layer, look: &Rebinding, file: &Path) {
    let path = relative(&look.library, file);
    let asset = match path.contains('@') {
        true => format!("@@@{}@@@", path.replace("@@@", "\\@@@")),
        false => format!("@{path}@"),
    };
    emit!(layer, "\tdef Scope \"looks\"\n\t{{\n\t\ttoken visibility = \"invisible\"");
    for top in BTreeSet::from_iter(look.prims.values().filter_map(|own| own.split('/').nth(1))) {
        emit!(layer, "\t\tdef \"{top}\" (references = {asset}</{top}>)\n\t\t{{\n\t\t}}");
    }
    emit!(layer, "\t}}");
}

/// How the layer at `from` names a file. USD follows `..` by the text of a path, and so does this.
pub fn relative(file: &Path, from: &Path) -> String {
    let plain = |path: &Path| {
        let mut plain = PathBuf::new();
        for part in std::path::absolute(path).unwrap_or(path.into()).components() {
            if part == Component::ParentDir {
                plain.pop();
            } else {
                plain.push(part);
            }
        }
        plain
    };
    let (file, folder) = (plain(file), plain(from).with_file_name(""));
    let mut above = folder.ancestors().enumerate();
    let found = above.find_map(|(count, own)| Some((count, file.strip_prefix(own).ok()?)));
    let (start, rest) = match found {
        Some((0, rest)) => ("./".into(), rest),
        Some((count, rest)) => ("../".repeat(count), rest),
        // It is on another drive.
        None => (String::new(), &*file),
    };
    start + &rest.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
