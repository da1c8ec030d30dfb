//! Reads each brain that a shot names once, and reports its faults where they were written.

use std::collections::BTreeMap;

use polloi_brain::{Diagnostic, Parsed, Severity, parse, preset};
use polloi_job::{Error, Place, Result};

use super::Assets;
use crate::BrainText;
use crate::settings::Source;

/// Every brain that any section names, whether or not an agent ends up with it.
#[derive(Default)]
pub(super) struct Brains {
    pub all: Vec<Written>,
    by_name: BTreeMap<String, usize>,
    by_rules: BTreeMap<String, usize>,
}

/// A brain with no errors.
pub(super) struct Written {
    pub own: BrainText,
    pub parsed: Parsed,
    /// What its lines are counted in.
    place: Place,
    /// The first setting that named it.
    setting: Place,
}

impl Written {
    pub fn report(&self, fault: &Diagnostic) -> Error {
        fault.report(&self.own.text, &self.place).at(&self.setting)
    }
}

impl Brains {
    /// What a section's `brain` or `rules` chooses, if it has either: an index, or no brain for
    /// empty text. `owner` is the section's name.
    pub fn read(
        &mut self,
        (brain, rules): (&Option<String>, &Option<String>),
        (owner, source): (&str, &Source),
        assets: &mut dyn Assets,
    ) -> Result<Option<Option<usize>>> {
        let index = self.all.len();
        let [name, text] =
            [brain, rules].map(|own| own.as_deref().filter(|own| !own.trim().is_empty()));
        let (key, known, written) = match (name, text) {
            (None, None) => return Ok((brain.is_some() || rules.is_some()).then_some(None)),
            (Some(name), None) => ("brain", &mut self.by_name, name),
            (None, Some(text)) => ("rules", &mut self.by_rules, text),
            (Some(_), Some(_)) => {
                let error = source.of("rules").error("`rules` does not go with `brain`");
                return Err(error.help("remove one; a brain can `use` a preset and add rules"));
            }
        };
        if let Some(&index) = known.get(written) {
            return Ok(Some(Some(index)));
        }
        known.insert(written.into(), index);
        let setting = source.of(key).clone();
        let (name, place, text) = match name.map(preset) {
            None => (owner, Place::named(&format!("rules of {owner}")), written.into()),
            Some(Some(own)) => {
                (own.name, Place::named(&format!("preset {}", own.name)), own.text.into())
            }
            Some(None) => {
                let (place, text) = assets.brain(written).map_err(|error| error.at(&setting))?;
                (written.rsplit(['/', '\\']).next().unwrap_or(written), place, text)
            }
        };
        let parsed = parse(&text);
        let brain = Written { own: BrainText { name: name.into(), text }, parsed, place, setting };
        if let Some(errors) = brain.parsed.errors(&brain.own.text, &brain.place) {
            return Err(errors.at(&brain.setting));
        }
        let faults = brain.parsed.diagnostics.iter();
        for warning in faults.filter(|fault| fault.severity == Severity::Warning) {
            assets.warn(brain.report(warning));
        }
        self.all.push(brain);
        Ok(Some(Some(index)))
    }
}
