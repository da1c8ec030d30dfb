//! A scene's shot as a shot file, with its meshes and tables beside it.

use std::path::Path;

use polloi_io::paths::find;
use polloi_io::writing::{identifiers, push_text};
use polloi_job::{Output, Result};
use polloi_shot::settings::{Data, Value};
use polloi_shot::{Faces, Table};

use super::{Reading, is_preset};
use crate::node::{leaf, parent};

/// The settings that name files.
const FILES: [&str; 9] =
    ["mesh", "hull", "height_map", "points", "character", "brain", "cast", "script", "replay"];

impl Reading {
    /// Writes a shot file that simulates to the same cache as the scene.
    pub fn save(&self, path: &Path) -> Result<()> {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let meshes = self.held.meshes.iter().map(|(node, mesh)| (node, "obj", obj(mesh)));
        let tables = self.held.tables.iter().map(|(node, table)| (node, "csv", csv(table)));
        let held: Vec<_> = meshes.chain(tables).collect();
        let words = identifiers(held.iter().map(|(node, ..)| leaf(parent(node))));
        // The number keeps apart names that differ only in case, which some disks do not.
        let file = |at: usize| format!("{stem}.{}.{}.{}", at + 1, words[at], held[at].1);

        let folder = std::path::absolute(path.with_file_name("")).unwrap_or_default();
        let rename = |name: &str| match held.iter().position(|(node, ..)| *node == name) {
            Some(at) => file(at),
            None => {
                let own = find(&self.scene_file, name);
                let own = std::path::absolute(&own).unwrap_or(own);
                own.strip_prefix(&folder).unwrap_or(&own).to_string_lossy().into_owned()
            }
        };
        let mut settings = self.settings.clone();
        rename_files(&mut settings, &rename);
        let mut files: Vec<_> =
            (0..held.len()).map(|at| (path.with_file_name(file(at)), &held[at].2)).collect();
        let text = polloi_io::shot_text::write(&settings);
        files.push((path.into(), &text));

        // Nothing takes its place until everything has been written.
        let write = |(path, text): (std::path::PathBuf, &String)| {
            let mut output = Output::create(&path)?;
            output.append(text).map(|()| output)
        };
        let outputs: Vec<Output> = files.into_iter().map(write).collect::<Result<_>>()?;
        outputs.into_iter().try_for_each(Output::finish)
    }
}

/// Gives another name to each file that some settings name.
pub fn rename_files(value: &mut Value, rename: &impl Fn(&str) -> String) {
    match &mut value.data {
        Data::List(items) => items.iter_mut().for_each(|item| rename_files(item, rename)),
        Data::Table(entries) => {
            for (key, value) in entries {
                match &mut value.data {
                    Data::Text(name) if key == "brain" && is_preset(name) => {}
                    Data::Text(name) if key == "character" && name == polloi_shot::FISH => {}
                    Data::Text(name) if FILES.contains(&key.as_str()) => *name = rename(name),
                    _ => rename_files(value, rename),
                }
            }
        }
        _ => {}
    }
}

fn obj(mesh: &Faces) -> String {
    let mut text = String::new();
    for (index, point) in mesh.points.iter().enumerate() {
        push_text(&mut text, format_args!("v {} {} {}", point.x, point.y, point.z));
        if let Some(grey) = mesh.paint.get(index) {
            push_text(&mut text, format_args!(" {grey} {grey} {grey}"));
        }
        text.push('\n');
    }
    for face in &mesh.faces {
        text.push('f');
        face.iter().for_each(|corner| push_text(&mut text, format_args!(" {}", corner + 1)));
        text.push('\n');
    }
    text
}

fn csv(table: &Table) -> String {
    let has_headings = table.rows.iter().any(|row| row.heading.is_some());
    let mut text = String::from(if has_headings { "x,y,z,heading\n" } else { "x,y,z\n" });
    for row in &table.rows {
        let heading = row.heading.map_or(String::new(), |heading| format!(",{heading}"));
        let [x, y, z] = row.position.to_array();
        push_text(&mut text, format_args!("{x},{y},{z}{heading}\n"));
    }
    text
}
