//! A solver's simulations, each a numbered take.
//!
//! The solver records them, so that they outlast a new name for the scene. The scene's folder is
//! searched as well, so that a take which was undone, or never saved, can be brought back.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use polloi_io::writing::identifiers;
use polloi_job::Result;

use crate::edit::{Edit, Value};
use crate::node::{Node, leaf};
use crate::nodes::SOLVER;
use crate::shot::scene_file;

/// One simulation.
#[derive(Default)]
pub(crate) struct Take {
    pub file: PathBuf,
    /// Its agents, frames and seed.
    pub summary: String,
    pub note: String,
}

/// All of one solver's.
pub(crate) struct Takes {
    solver: String,
    folder: PathBuf,
    /// What the name of a new take's file starts with.
    stem: String,
    pub by_number: BTreeMap<u32, Take>,
}

impl Takes {
    pub fn of(solver: &Node) -> Result<Self> {
        let scene = scene_file(&solver.scene.setup()?);
        let stem = scene.file_stem().unwrap_or_default().to_string_lossy();
        let stem = format!("{stem}.{}.", identifiers([leaf(solver.transform())])[0]);
        let folder = scene.with_file_name("polloi");
        let folder = std::path::absolute(&folder).unwrap_or(folder);

        let recorded = |line: &str| {
            let [number, summary, note, file] = line.splitn(4, '\t').collect::<Vec<_>>()[..] else {
                return None;
            };
            // The scene may have been moved, with its folder of takes.
            let moved = folder.join(file.rsplit(['/', '\\']).next()?);
            let file =
                if !Path::new(file).exists() && moved.exists() { moved } else { file.into() };
            Some((number.parse().ok()?, Take { file, summary: summary.into(), note: note.into() }))
        };
        let by_number = solver.text("takes")?.lines().filter_map(recorded).collect();
        let mut takes = Self { solver: solver.path.clone(), folder, stem, by_number };
        for file in takes.folder.read_dir().into_iter().flatten().flatten().map(|own| own.path()) {
            if let Some(number) = takes.number_in(&file) {
                takes.by_number.entry(number).or_insert(Take { file, ..Take::default() });
            }
        }
        Ok(takes)
    }

    fn number_in(&self, file: &Path) -> Option<u32> {
        let name = file.file_name()?.to_str()?;
        name.strip_prefix(&self.stem)?.strip_suffix(".polloi")?.parse().ok()
    }

    /// The next number, and a file for it that is not there yet.
    pub fn next(&self) -> Result<(u32, PathBuf)> {
        let last = self.by_number.last_key_value().map_or(0, |own| *own.0);
        let number = last.checked_add(1).ok_or_else(|| {
            polloi_job::Error::new(format!("no take can follow take {last}"))
                .help("save the scene under another name")
        })?;
        Ok((number, self.folder.join(format!("{}{number:03}.polloi", self.stem))))
    }

    /// The take that has a file.
    pub fn in_file(&self, file: &Path) -> Option<u32> {
        let wanted = file.canonicalize().ok()?;
        let is_it = |take: &Take| take.file.canonicalize().is_ok_and(|own| own == wanted);
        self.by_number.iter().find(|own| is_it(own.1)).map(|own| *own.0)
    }

    /// Whether Polloi chose the name of a take's file, and the artist did not.
    pub fn is_numbered(&self, number: u32) -> bool {
        self.by_number[&number].file.to_string_lossy().ends_with(&format!(".{number:03}.polloi"))
    }

    /// Keeps them in the solver.
    pub fn record(&self, edit: &mut dyn Edit) -> Result<()> {
        let line = |(number, take): (&u32, &Take)| {
            let note = take.note.split_whitespace().collect::<Vec<_>>().join(" ");
            format!("{number}\t{}\t{note}\t{}\n", take.summary, take.file.display())
        };
        let text: String = self.by_number.iter().map(line).collect();
        edit.set(&self.solver, &SOLVER.attribute("takes").short, Value::Text(&text))
    }
}
