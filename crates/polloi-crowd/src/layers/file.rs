//! A layer as it is written.

use std::path::{Path, PathBuf};

use polloi_job::Place;
use polloi_shot::settings::{Data, EDIT_KINDS, LAYER_FORMAT, Value};

/// The settings of a layer file, unchecked and in its own units.
#[derive(Clone, Debug)]
pub struct Layer {
    /// Its file, which the paths in it are relative to.
    pub path: PathBuf,
    /// A table.
    pub written: Value,
}

impl Layer {
    /// One with no edits.
    pub fn new(path: &Path) -> Self {
        let mut written = Value { data: Data::Table(Vec::new()), place: Place::file(path) };
        put(&mut written, "format", Some(Data::Number(LAYER_FORMAT as f64)));
        Self { path: path.into(), written }
    }

    /// Whether all of it is left out.
    pub fn is_muted(&self) -> bool {
        is_muted(&self.written)
    }

    /// Leaves all of it out, or puts it back.
    pub fn set_muted(&mut self, is_muted: bool) {
        put(&mut self.written, "mute", is_muted.then_some(Data::Flag(true)));
    }

    /// Each edit's kind, its index among those of that kind, and its settings, in the order in which
    /// they are made.
    pub fn edits(&self) -> Vec<(&'static str, usize, &Value)> {
        let of_kind = |&kind: &&'static str| {
            let all = self.written.get(kind).map_or(&[][..], |own| match &own.data {
                Data::List(items) => items,
                _ => std::slice::from_ref(own),
            });
            all.iter().enumerate().map(move |(index, own)| (kind, index, own))
        };
        EDIT_KINDS.iter().flat_map(of_kind).collect()
    }

    /// Adds an edit after those of its kind, and gives its index among them.
    pub fn add(&mut self, kind: &str, settings: Vec<(&str, Data)>) -> usize {
        let mut edit = Value { data: Data::Table(Vec::new()), place: Place::file(&self.path) };
        settings.into_iter().for_each(|(key, data)| put(&mut edit, key, Some(data)));
        self.change(kind, |all| {
            all.push(edit);
            all.len() - 1
        })
    }

    /// Changes one setting of an edit, or with `None` leaves it out. False if there is no such edit.
    pub fn set(&mut self, kind: &str, index: usize, key: &str, data: Option<Data>) -> bool {
        self.change(kind, |all| all.get_mut(index).map(|edit| put(edit, key, data)).is_some())
    }

    /// Takes an edit out. False if there is no such edit.
    pub fn remove(&mut self, kind: &str, index: usize) -> bool {
        self.change(kind, |all| (index < all.len()).then(|| all.remove(index)).is_some())
    }

    fn change<T>(&mut self, kind: &str, change: impl FnOnce(&mut Vec<Value>) -> T) -> T {
        let mut all = match self.written.get(kind).cloned() {
            Some(Value { data: Data::List(items), .. }) => items,
            other => Vec::from_iter(other),
        };
        let outcome = change(&mut all);
        put(&mut self.written, kind, (!all.is_empty()).then_some(Data::List(all)));
        outcome
    }
}

pub(super) fn is_muted(table: &Value) -> bool {
    matches!(table.get("mute"), Some(Value { data: Data::Flag(true), .. }))
}

/// What a value says, wherever it was written.
pub(super) fn gist(value: &Value) -> String {
    match &value.data {
        Data::List(items) => format!("[{}]", Vec::from_iter(items.iter().map(gist)).join(",")),
        Data::Table(entries) => {
            entries.iter().map(|(key, own)| format!("({key:?}={})", gist(own))).collect()
        }
        plain => format!("{plain:?}"),
    }
}

fn put(table: &mut Value, key: &str, data: Option<Data>) {
    let Data::Table(entries) = &mut table.data else { return };
    match (entries.iter().position(|own| own.0 == key), data) {
        (Some(at), Some(data)) => entries[at].1.data = data,
        (Some(at), None) => drop(entries.remove(at)),
        (None, Some(data)) => {
            entries.push((key.into(), Value { data, place: table.place.clone() }))
        }
        (None, None) => {}
    }
}
