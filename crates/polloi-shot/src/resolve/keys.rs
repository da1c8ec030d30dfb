//! A section's `keys`, read through the declarations of the settings that they key.

use glam::DVec3;
use polloi_job::{Result, one_of};

use crate::settings::{Data, Field, Key, Section, Source, Value};
use crate::{Keyed, Space, Timing};

pub(super) struct Keys<'a> {
    section: Section,
    source: &'a Source,
    pub space: Space,
    /// In order of time.
    keys: Vec<(f64, &'a Value)>,
}

impl<'a> Keys<'a> {
    pub fn new(
        section: Section,
        source: &'a Source,
        keys: &'a [Key],
        space: Space,
        timing: Timing,
    ) -> Result<Self> {
        let keyable = section.settings.iter().filter(|setting| setting.keyable);
        let known: Vec<&str> = keyable.map(|setting| setting.name).collect();
        let mut timed = Vec::new();
        for Key(key) in keys {
            let Data::Table(entries) = &key.data else { continue };
            for (name, Value { data, place }) in entries {
                match (name.as_str(), data) {
                    ("frame", Data::Number(frame)) if frame.is_finite() => {
                        timed.push((timing.seconds(*frame), key))
                    }
                    ("frame", _) => {
                        return Err(place
                            .error("a key's `frame` is not a number")
                            .help("give it one, such as `frame = 1`"));
                    }
                    (name, _) if known.contains(&name) => {}
                    (name, _) => {
                        return Err(place
                            .error(format!("`{name}` cannot be keyed in `{}`", section.title))
                            .help(one_of(name, &known)));
                    }
                }
            }
        }
        timed.sort_by(|a, b| a.0.total_cmp(&b.0));
        Ok(Self { section, source, space, keys: timed })
    }

    /// A setting's keys, or else its `fixed` value.
    pub fn values<T: Field>(&self, name: &str, fixed: Option<T>) -> Result<Keyed<T>> {
        let mut keys: Vec<(f64, T)> = Vec::new();
        for (time, value) in
            self.keys.iter().filter_map(|&(time, key)| Some((time, key.get(name)?)))
        {
            if keys.last().is_some_and(|last| last.0 == time) {
                return Err(value
                    .place
                    .error(format!("`{name}` has two keys on one frame"))
                    .help("remove one"));
            }
            keys.push((time, T::read(value, self.section.setting(name), self.space)?));
        }
        if !keys.is_empty() {
            return Ok(Keyed(keys));
        }
        let missing = || {
            self.source
                .place
                .error(format!("`{}` needs `{name}`", self.section.title))
                .help("add it, or key it")
        };
        fixed.map(Keyed::fixed).ok_or_else(missing)
    }

    /// [`Self::values`] of a list, which is interpolated item by item.
    pub fn lists<T: Field>(&self, name: &str, fixed: Option<Vec<T>>) -> Result<Keyed<Vec<T>>> {
        let keyed = self.values(name, fixed)?;
        let first = keyed.0[0].1.len();
        let written = self.keys.iter().filter_map(|(_, key)| key.get(name));
        match keyed.0.iter().zip(written).find(|(key, _)| key.1.len() != first) {
            None => Ok(keyed),
            Some(((_, own), value)) => Err(value
                .place
                .error(format!("`{name}` is {} long here, and {first} in its first key", own.len()))
                .help("make it as long in every key")),
        }
    }

    /// [`Self::values`], measured from `origin`.
    pub fn points(&self, name: &str, fixed: Option<DVec3>, origin: DVec3) -> Result<Keyed<DVec3>> {
        let mut keyed = self.values(name, fixed)?;
        keyed.0.iter_mut().for_each(|(_, point)| *point -= origin);
        Ok(keyed)
    }
}
