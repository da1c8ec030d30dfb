//! TOML as a tree of values that know their lines.

use std::path::Path;

use polloi_job::{Error, Place, Result};
use polloi_shot::settings::{Data, Value};
use toml::de::{DeTable, DeValue};

/// The most bytes in a file, whose tree of values is many times as large.
const MOST_BYTES: u64 = 1 << 27;
/// Of tables and lists within each other. The parser has the same limit on brackets, and on dots.
const DEEPEST: usize = 80;

/// Reads a TOML file.
pub fn read(path: &Path) -> Result<Value> {
    let (text, file) = (crate::text::read_up_to(path, MOST_BYTES)?, Place::file(path));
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
        if fault.message().contains("recurs") {
            return too_deep(&place(offset));
        }
        let help = syntax_help(text.lines().nth(line(offset)).unwrap_or(""));
        place(offset).error(format!("this is not valid TOML: {}", fault.message())).help(help)
    })?;
    checked(DeValue::Table(table.into_inner()), &place)
}

/// Whether a table has a key in any letter case, so that a slip does not hide what kind it is.
pub(crate) fn has(table: &Value, key: &str) -> bool {
    matches!(&table.data, Data::Table(all) if all.iter().any(|own| own.0.eq_ignore_ascii_case(key)))
}

/// One value as TOML writes it, or `None` if the text is not that.
pub fn value(text: &str, place: &Place) -> Option<Value> {
    checked(DeValue::parse(text).ok()?.into_inner(), &|_| place.clone()).ok()
}

fn too_deep(place: &Place) -> Error {
    let error = place.error(format!("this is nested deeper than the limit of {DEEPEST}"));
    error.help("close its brackets, and check that this is the right file")
}

fn checked(parsed: DeValue, place: &impl Fn(usize) -> Place) -> Result<Value> {
    let value = convert(&parsed, 0, 0, place);
    // Brackets and dots together nest deeply enough that to drop the tree whole overflows the stack.
    let mut waiting = vec![parsed];
    while let Some(part) = waiting.pop() {
        match part {
            DeValue::Array(items) => waiting.extend(items.into_iter().map(|own| own.into_inner())),
            DeValue::Table(all) => waiting.extend(all.into_iter().map(|own| own.1.into_inner())),
            _ => {}
        }
    }
    value
}

fn syntax_help(line: &str) -> &'static str {
    if line.contains(['“', '”', '„', '‘', '’', '«', '»']) {
        "use straight quotes (\") and not curly ones"
    } else if line.contains('\\') {
        "write a path with / and not \\, or put it in 'single quotes'"
    } else if line.contains(['\u{a0}', '\u{202f}', '\u{200b}', '\u{2212}', '\u{2013}']) {
        "this line has a word processor's space or dash: type it again"
    } else if ["True", "TRUE", "False", "FALSE"].iter().any(|word| line.contains(word)) {
        "write `true` and `false` in lower case"
    } else if line.starts_with(char::is_alphabetic) && !line.contains(['=', ':']) {
        "start a title or a note with `#`, and write each setting as `key = value`"
    } else {
        "write each setting once as `key = value`, with text in quotes and a point for decimals"
    }
}

fn convert(
    value: &DeValue,
    offset: usize,
    depth: usize,
    place: &impl Fn(usize) -> Place,
) -> Result<Value> {
    if depth > DEEPEST {
        return Err(too_deep(&place(offset)));
    }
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
                .map(|item| convert(item.get_ref(), item.span().start, depth + 1, place))
                .collect::<Result<_>>()?,
        ),
        DeValue::Table(entries) => {
            let entries = entries.iter().map(|(key, value)| {
                Ok((
                    key.get_ref().to_string(),
                    convert(value.get_ref(), key.span().start, depth + 1, place)?,
                ))
            });
            Data::Table(entries.collect::<Result<_>>()?)
        }
    };
    Ok(Value { data, place: place(offset) })
}
