//! TOML as a tree of values that know their lines.

use std::path::{Path, PathBuf};

use polloi_job::{Place, Result};
use polloi_shot::settings::{Data, Value};
use toml::de::{DeTable, DeValue};

/// Reads a TOML file.
pub fn read(path: &Path) -> Result<Value> {
    let (text, file) = (crate::text::read(path)?, Place::file(path));
    if text.trim().is_empty() {
        return Err(file.error("the file is empty").help("save or copy it again"));
    }
    parse(&text, &file)
}

/// Reads the text of a TOML file that is kept at a place.
pub fn parse(text: &str, file: &Place) -> Result<Value> {
    let breaks: Vec<usize> = text.match_indices('\n').map(|(at, _)| at).collect();
    let line = |offset: usize| breaks.partition_point(|&at| at < offset);
    let place = |offset: usize| file.line(line(offset) + 1);
    let table = DeTable::parse(text).map_err(|fault| {
        let offset = fault.span().map_or(0, |span| span.start);
        let help = syntax_help(text.lines().nth(line(offset)).unwrap_or(""));
        place(offset).error(format!("this is not valid TOML: {}", fault.message())).help(help)
    })?;
    convert(&DeValue::Table(table.into_inner()), 0, &place)
}

/// One value as TOML writes it, or `None` if the text is not that.
pub fn value(text: &str, place: &Place) -> Option<Value> {
    convert(DeValue::parse(text).ok()?.get_ref(), 0, &|_| place.clone()).ok()
}

fn syntax_help(line: &str) -> &'static str {
    if line.contains(['“', '”', '‘', '’']) {
        "use straight quotes (\") and not curly ones"
    } else if line.contains('\\') {
        "write a path with / and not \\, or put it in 'single quotes'"
    } else if line.contains(['\u{a0}', '\u{202f}', '\u{200b}', '\u{2212}', '\u{2013}']) {
        "this line has a word processor's space or dash: type it again"
    } else {
        "write each setting once as `key = value`, with text in quotes and a point for decimals"
    }
}

fn convert(value: &DeValue, offset: usize, place: &impl Fn(usize) -> Place) -> Result<Value> {
    let too_large = || place(offset).error("this number is too large").help("use a smaller one");
    let data = match value {
        DeValue::String(text) => Data::Text(text.to_string()),
        DeValue::Datetime(date) => Data::Text(date.to_string()),
        DeValue::Boolean(flag) => Data::Flag(*flag),
        DeValue::Integer(whole) => Data::Number(
            i128::from_str_radix(whole.as_str(), whole.radix()).map_err(|_| too_large())? as f64,
        ),
        DeValue::Float(number) => Data::Number(number.as_str().parse().map_err(|_| too_large())?),
        DeValue::Array(items) => Data::List(
            items
                .iter()
                .map(|item| convert(item.get_ref(), item.span().start, place))
                .collect::<Result<_>>()?,
        ),
        DeValue::Table(entries) => {
            let entries = entries.iter().map(|(key, value)| {
                Ok((key.get_ref().to_string(), convert(value.get_ref(), key.span().start, place)?))
            });
            Data::Table(entries.collect::<Result<_>>()?)
        }
    };
    Ok(Value { data, place: place(offset) })
}

/// The file that `name` means when `file` names it. Either kind of slash works on any system.
pub fn beside(file: &Path, name: &str) -> PathBuf {
    if let Some(mapped) = crate::path_map::mapped(name) {
        return mapped;
    }
    let folder = file.parent().unwrap_or(Path::new(""));
    let as_written = folder.join(name);
    if as_written.exists() { as_written } else { folder.join(name.replace('\\', "/")) }
}
