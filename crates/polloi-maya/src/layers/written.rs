//! An edit's settings, as a command is given them and as a window shows them.

use polloi_io::settings;
use polloi_job::{Error, Place, Result, one_of};
use polloi_shot::Shot;
use polloi_shot::settings::{Data, EDIT_KINDS, Kind, LayerSettings, Section, Setting, Value};

/// A placement with more agents than this goes by its name, where all of it is meant.
const MOST_NAMED: usize = 100;

/// The declaration of a kind of edit.
pub fn section(kind: &str) -> Result<Section> {
    if !EDIT_KINDS.contains(&kind) {
        let error = Error::new(format!("`{kind}` is not a kind of edit"));
        return Err(error.help(one_of(kind, EDIT_KINDS)));
    }
    match &LayerSettings::section().setting(kind).kind {
        Kind::List(item) if let Kind::Section(section) = **item => Ok(section()),
        _ => unreachable!("a layer has a list of each kind of edit"),
    }
}

/// Reads a `key = value` on each line. With no value, the setting is to be left out.
pub fn read<'a>(text: &'a str, section: &Section) -> Result<Vec<(&'a str, Option<Data>)>> {
    let known = Vec::from_iter(section.settings.iter().map(|setting| setting.name));
    let entry = |line: &'a str| {
        let (key, text) = line.split_once('=').ok_or_else(|| {
            Error::new(format!("`{line}` is not a setting"))
                .help("write `key = value` on each line")
        })?;
        let (key, text) = (key.trim(), text.trim());
        if !known.contains(&key) {
            let error = Error::new(format!("`{key}` is not a setting of `{}`", section.title));
            return Err(error.help(one_of(key, &known)));
        }
        Ok((key, (!text.is_empty()).then(|| data(text, section.setting(key)))))
    };
    text.split('\n').map(str::trim).filter(|line| !line.is_empty()).map(entry).collect()
}

/// A value as TOML has it, though text needs no quotes, and a list or a table no brackets.
fn data(text: &str, setting: &Setting) -> Data {
    let place = Place::named(setting.name);
    let parse = |text: &str| settings::value(text, &place).map(|value| value.data);
    let is_list = matches!(setting.kind, Kind::List(_));
    match parse(text) {
        Some(data) if !is_list || matches!(data, Data::List(_)) => data,
        _ => parse(&format!("[{text}]")).or_else(|| parse(&format!("{{{text}}}"))).unwrap_or_else(
            || match is_list {
                true => texts(text.split(',').map(|item| item.trim().into()), &place),
                false => Data::Text(text.into()),
            },
        ),
    }
}

pub fn texts(texts: impl Iterator<Item = String>, place: &Place) -> Data {
    Data::List(texts.map(|text| Value { data: Data::Text(text), place: place.clone() }).collect())
}

pub fn numbers(numbers: &[f64], place: &Place) -> Data {
    let value = |&number: &f64| Value { data: Data::Number(number), place: place.clone() };
    Data::List(numbers.iter().map(value).collect())
}

/// Agents who are in order, by names that outlast a new simulation.
pub fn agents(shot: &Shot, agents: &[usize]) -> Data {
    let mut names = Vec::new();
    let placement = |agent: &usize| shot.agents[*agent].placement;
    for run in agents.chunk_by(|one, next| placement(one) == placement(next)) {
        let name = &shot.placement_of(run[0]).name;
        let is_whole =
            || shot.placed(name, (0..shot.agents.len()).collect()).is_ok_and(|all| all == run);
        if run.len() > MOST_NAMED && polloi_crowd::range::<usize>(name).is_err() && is_whole() {
            names.push(name.clone());
        } else {
            names.extend(run.iter().map(|&agent| shot.identity(agent)));
        }
    }
    texts(names.into_iter(), &Place::named("agents"))
}
