//! Settings as TOML, laid out as a person would write a shot file.

use polloi_shot::settings::{Data, Value};
use toml_writer::{ToTomlKey, ToTomlValue, TomlStringBuilder};

use crate::writing::push_text;

/// A list that would be longer than this on one line gets a line for each item.
const LINE: usize = 80;

/// The text of a table whose own values come before its sections. Empty lists are left out.
pub fn write(shot: &Value) -> String {
    let mut text = String::new();
    for (key, value) in entries(shot) {
        let (heading, sections) = match &value.data {
            Data::Table(_) => (format!("[{key}]"), std::slice::from_ref(value)),
            Data::List(items) if items.iter().all(|item| matches!(item.data, Data::Table(_))) => {
                (format!("[[{key}]]"), &items[..])
            }
            _ => {
                line(&mut text, key, value);
                continue;
            }
        };
        for section in sections {
            push_text(&mut text, format_args!("\n{heading}\n"));
            entries(section).iter().for_each(|(key, value)| line(&mut text, key, value));
        }
    }
    text
}

/// Any text as a string on one line.
pub fn quoted(text: &str) -> String {
    TomlStringBuilder::new(text).as_basic().to_toml_value()
}

fn entries(table: &Value) -> &[(String, Value)] {
    if let Data::Table(entries) = &table.data { entries } else { &[] }
}

fn line(text: &mut String, key: &str, value: &Value) {
    match (&value.data, inline(value)) {
        (Data::List(items), short) if short.len() > LINE => {
            push_text(text, format_args!("{key} = [\n"));
            items.iter().for_each(|item| push_text(text, format_args!("    {},\n", inline(item))));
            text.push_str("]\n");
        }
        (Data::Text(lines), _) if lines.contains('\n') => {
            let lines = TomlStringBuilder::new(lines).as_default().to_toml_value();
            push_text(text, format_args!("{key} = {lines}\n"));
        }
        (_, short) => push_text(text, format_args!("{key} = {short}\n")),
    }
}

/// A value as TOML, on one line.
pub fn inline(value: &Value) -> String {
    match &value.data {
        Data::Number(number) => number.to_string().to_lowercase(),
        Data::Flag(flag) => flag.to_string(),
        Data::Text(text) => quoted(text),
        Data::List(items) => {
            format!("[{}]", items.iter().map(inline).collect::<Vec<_>>().join(", "))
        }
        Data::Table(entries) => {
            let pairs = entries
                .iter()
                .map(|(key, value)| format!("{} = {}", key.to_toml_key(), inline(value)));
            format!("{{ {} }}", pairs.collect::<Vec<_>>().join(", "))
        }
    }
}
