//! A setting that is given apart from its shot, as `placement.red.count=200` is.

use std::fmt;

use polloi_job::{Error, Place, Result, one_of};
use polloi_shot::settings::{Data, Value};

use crate::{settings, shot_text};

/// A value for one setting, in place of the shot's own.
#[derive(Clone, Debug)]
pub struct Assignment {
    /// The steps to the setting, with dots between them.
    key: String,
    value: Value,
}

impl Assignment {
    /// Reads `KEY=VALUE`. A value that is not TOML is text.
    pub fn parse(text: &str) -> Result<Self> {
        let (key, value) = halves(text)?;
        Ok(Self::new(key, toml_or_text(value, &Place::named(text))))
    }

    /// Reads `KEY=A,B,C` as one for each value.
    pub fn parse_each(text: &str) -> Result<Vec<Self>> {
        let ((key, values), place) = (halves(text)?, Place::named(text));
        let values = match settings::value(&format!("[{values}]"), &place) {
            Some(Value { data: Data::List(items), .. }) => items,
            _ => values.split(',').map(|own| toml_or_text(own.trim(), &place)).collect(),
        };
        if values.is_empty() {
            return Err(place.error("there are no values").help("write such as `seed=1,2,3`"));
        }
        Ok(values.into_iter().map(|value| Self::new(key, value)).collect())
    }

    fn new(key: &str, value: Value) -> Self {
        Self { key: key.into(), value }
    }

    /// The steps to the setting.
    pub fn key(&self) -> &str {
        &self.key
    }

    /// Puts the value in a shot's settings. Whether it suits the setting is for their reader.
    pub fn apply(&self, shot: &mut Value) -> Result<()> {
        let (mut value, mut rest) = (shot, self.key.as_str());
        let place = &self.value.place;
        while !rest.is_empty() {
            (value, rest) = step_into(value, rest, place)?;
            rest = rest.strip_prefix('.').unwrap_or(rest);
        }
        *value = self.value.clone();
        Ok(())
    }
}

/// As [`Assignment::parse`] reads it.
impl fmt::Display for Assignment {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}={}", self.key, shot_text::inline(&self.value))
    }
}

fn halves(text: &str) -> Result<(&str, &str)> {
    let halves = text.split_once('=').map(|(key, value)| (key.trim(), value.trim()));
    // Every step nests a table, and dropping a deep one would overflow the stack.
    halves.filter(|(key, _)| (1..=256).contains(&key.len())).ok_or_else(|| {
        Error::new(format!("`{text}` is not a setting and a value"))
            .help("write such as `seed=2`, `camera.focal_length=50` or `placement.red.count=200`")
    })
}

fn toml_or_text(text: &str, place: &Place) -> Value {
    let plain = || Value { data: Data::Text(text.into()), place: place.clone() };
    settings::value(text, place).unwrap_or_else(plain)
}

/// What the first step of a key leads to, and the rest of the key.
fn step_into<'a, 'b>(
    value: &'a mut Value,
    key: &'b str,
    place: &Place,
) -> Result<(&'a mut Value, &'b str)> {
    match &mut value.data {
        Data::Table(entries) => {
            let (name, rest) = key.split_at(key.find(['.', '[']).unwrap_or(key.len()));
            if name.is_empty() {
                let error = place.error(format!("there is no list before `{key}`"));
                return Err(error.help("check the names, and put one dot between them"));
            }
            let at = entries.iter().position(|(own, _)| own == name).unwrap_or_else(|| {
                let table = Value { data: Data::Table(Vec::new()), place: place.clone() };
                entries.push((name.into(), table));
                entries.len() - 1
            });
            Ok((&mut entries[at].1, rest))
        }
        Data::List(items) => {
            let (at, rest) = item_of(items, key).map_err(|error| error.at(place))?;
            Ok((&mut items[at], rest))
        }
        _ => Err(place
            .error(format!("`{key}` comes after a setting that has no parts"))
            .help("leave it out")),
    }
}

/// The item that a key begins with, by `[0]` or by name, and the rest of the key. The only section
/// of its kind needs neither.
fn item_of<'a>(items: &[Value], key: &'a str) -> Result<(usize, &'a str)> {
    if let Some((number, rest)) = key.strip_prefix('[').and_then(|key| key.split_once(']')) {
        let at = number.parse().ok().filter(|&at: &usize| at < items.len());
        return at.map(|at| (at, rest)).ok_or_else(|| {
            let help = format!("they count from 0, and there are {}", items.len());
            Error::new(format!("there is no `[{number}]`")).help(help)
        });
    }
    let names = items.iter().enumerate().filter_map(|(at, item)| match &item.get("name")?.data {
        Data::Text(name) => Some((at, name.as_str())),
        _ => None,
    });
    let fitting = names
        .clone()
        .filter_map(|(at, name)| Some((at, key.strip_prefix(name)?.strip_prefix('.')?)));
    match (fitting.min_by_key(|(_, rest)| rest.len()), items) {
        (Some(found), _) => Ok(found),
        (None, [Value { data: Data::Table(_), .. }]) => Ok((0, key)),
        (None, _) => {
            let names: Vec<&str> = names.map(|(_, name)| name).collect();
            let word = key.split('.').next().unwrap_or(key);
            let help = match names.is_empty() {
                true => "choose one by its number, as in `ground[0].height`".into(),
                false => one_of(word, &names),
            };
            Err(Error::new(format!("`{key}` is not a name and then a setting")).help(help))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SHOT: &str = r#"{ frames = [1, 9], ground = [{ height = 0 }], placement = [
        { name = "red", count = 1 }, { name = "red. 2", count = 2 }] }"#;

    fn after(text: &str) -> Result<String> {
        let mut shot = settings::value(SHOT, &Place::named("shot")).unwrap();
        // What a farm job keeps is the printed form.
        Assignment::parse(&Assignment::parse(text)?.to_string())?.apply(&mut shot)?;
        Ok(shot_text::inline(&shot))
    }

    #[test]
    fn a_key_finds_its_setting_by_name_by_number_or_alone() {
        for (text, expected) in [
            ("seed=3", "seed = 3"),
            ("frames[1] = 48", "frames = [1, 48]"),
            ("ground.height=2", "ground = [{ height = 2 }]"),
            ("placement.red.count=7", r#""red", count = 7"#),
            ("placement.red. 2.count=7", r#""red. 2", count = 7"#),
            ("placement[1].goal=it's a=b", r#"count = 2, goal = "it's a=b""#),
            ("camera.at=[1, 2, 3]", "camera = { at = [1, 2, 3] }"),
        ] {
            assert!(after(text).unwrap().contains(expected), "{text}: {:?}", after(text));
        }
    }

    #[test]
    fn a_key_that_leads_nowhere_says_where_it_stops() {
        for (text, expected) in [
            ("seed", "is not a setting and a value"),
            ("placement.rde.count=1", "did you mean `red`?"),
            ("placement[2].count=1", "there are 2"),
            ("spot[0].radius=1", "no list before `[0].radius`"),
            ("ground.height.x=1", "has no parts"),
        ] {
            assert!(after(text).unwrap_err().to_string().contains(expected), "{text}");
        }
    }

    #[test]
    fn commas_part_values_but_not_within_brackets() {
        let each = |text| -> Vec<String> {
            Assignment::parse_each(text).unwrap().iter().map(Assignment::to_string).collect()
        };
        assert_eq!(each("a=[1,2],3"), ["a=[1, 2]", "a=3"]);
        assert_eq!(each("a=fight, my.brain"), ["a=\"fight\"", "a=\"my.brain\""]);
    }
}
