//! The cast file: a table with a row for each agent.

use std::path::Path;

use csv::Writer;
use polloi_job::{Error, Output, Place, Result};
use polloi_motion::Wardrobe;
use polloi_shot::{Aspect, CastTable, Part, Shot};

use crate::records::{self, SEPARATORS};

/// A spreadsheet takes a cell that starts with one of these for a formula, unless `'` comes first.
const FORMULAS: [char; 6] = ['=', '+', '-', '@', '\'', ' '];

/// Reads the cells, from the header on. Empty rows are left out.
pub fn read(path: &Path) -> Result<CastTable> {
    let (text, place) = (crate::text::read(path)?, Place::file(path));
    let Some((start, separator)) = header(&text) else {
        let error = place.line(1).error("the file has no header with the column `identity`");
        return Err(error.help("name a file that `polloi cast` wrote"));
    };
    let mut rows = Vec::<(usize, Vec<String>)>::new();
    let first = 1 + text[..start].matches('\n').count();
    records::each((&text[start..], first), separator, &place, |line, record| {
        let cells: Vec<String> = record.iter().map(|cell| plain(cell).into()).collect();
        let is_filled = cells.iter().any(|cell| !cell.is_empty());
        if is_filled && rows.first().is_none_or(|header| header.1 != cells) {
            rows.push((line, cells));
        }
        Ok(())
    })?;
    Ok(CastTable { place, rows })
}

/// Where the header starts, and its separator.
fn header(text: &str) -> Option<(usize, u8)> {
    let mut start = 0;
    text.split_inclusive('\n').find_map(|line| {
        start += line.len();
        let has_it = |&separator: &u8| {
            line.split(char::from(separator))
                .any(|cell| plain(cell).eq_ignore_ascii_case("identity"))
        };
        Some((start - line.len(), SEPARATORS.into_iter().find(has_it)?))
    })
}

fn plain(cell: &str) -> &str {
    let cell = cell.trim();
    let cell =
        cell.strip_prefix(['"', '“']).and_then(|own| own.strip_suffix(['"', '”'])).unwrap_or(cell);
    cell.strip_prefix('\'').unwrap_or(cell)
}

/// Refuses a path where a cast would replace, or pass for, a file of another kind.
pub fn check_destination(path: &Path) -> Result<()> {
    let is_taken = path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
    if is_taken && read(path).is_err() {
        let message = format!("{} is not a cast file, and would be lost", path.display());
        return Err(Error::new(message).help("write to another file, such as `cast.csv`"));
    }
    Ok(())
}

/// Writes a part for each of a shot's agents.
pub fn write(shot: &Shot, parts: &[Part], path: &Path) -> Result<()> {
    let mut columns: Vec<(Aspect, &str)> = Vec::new();
    let mut rows = Vec::with_capacity(parts.len());
    for (agent, part) in parts.iter().enumerate() {
        let number = |own: Option<u8>| own.map_or(String::new(), |own| own.to_string());
        let mut row = vec![shot.identity(agent), number(part.gait), number(part.phase)];
        for (column, cell) in cells(part, shot.wardrobe_of(agent)) {
            let index = columns.iter().position(|&own| own == column).unwrap_or_else(|| {
                columns.push(column);
                columns.len() - 1
            });
            row.resize(row.len().max(4 + index), String::new());
            row[3 + index] = cell;
        }
        rows.push(row);
    }
    let named = columns.iter().map(|(aspect, name)| format!("{}:{name}", aspect.word()));
    let header = ["identity", "gait", "phase"].map(String::from).into_iter().chain(named).collect();
    let mut writer = Writer::from_writer(Vec::new());
    for mut row in std::iter::once(header).chain(rows) {
        row.resize(3 + columns.len(), String::new());
        row.iter_mut()
            .filter(|cell| cell.starts_with(FORMULAS))
            .for_each(|cell| cell.insert(0, '\''));
        writer.write_record(&row).map_err(|fault| Error::writing(path, &fault))?;
    }
    Output::save(path, &writer.into_inner().map_err(|fault| Error::writing(path, &fault))?)
}

fn cells<'a>(part: &Part, wardrobe: &'a Wardrobe) -> Vec<((Aspect, &'a str), String)> {
    let cell = |aspect, index: usize| {
        Some(match aspect {
            Aspect::Choice => {
                wardrobe.choices[index].options[(*part.options.get(index)?)?].name.clone()
            }
            Aspect::Color => {
                let [red, green, blue] = (*part.colors.get(index)?)?;
                format!("#{red:02x}{green:02x}{blue:02x}")
            }
            Aspect::Shade => (*part.shades.get(index)?)?.to_string(),
            Aspect::Texture => wardrobe.textures[(*part.textures.get(index)?)?].name.clone(),
        })
    };
    let of = |aspect: Aspect| {
        let names = aspect.names(wardrobe).into_iter().enumerate();
        names.filter_map(move |(index, name)| Some(((aspect, name), cell(aspect, index)?)))
    };
    Aspect::ALL.into_iter().flat_map(of).collect()
}
