//! A cast file's rows as parts. The shot may have changed since it was written, so what no longer
//! fits is a warning, and only what could never be right is an error.

use std::collections::BTreeMap;

use polloi_job::{Error, Place, Result, one_of};
use polloi_motion::Wardrobe;

use super::{Assets, CastTable};
use crate::{Aspect, Part, Shot};

#[derive(Clone, Copy, PartialEq)]
enum Column<'a> {
    Identity,
    Gait,
    Phase,
    Of(Aspect, &'a str),
    Ignored,
}

/// What was left out, each with its first line and the number of its rows.
type Stale = BTreeMap<String, (usize, usize)>;

pub(super) fn resolve(
    table: &CastTable,
    shot: &Shot,
    assets: &mut dyn Assets,
) -> Result<Vec<Part>> {
    let Some(((line, header), rows)) = table.rows.split_first() else { return Ok(Vec::new()) };
    let columns = columns(header, &table.place.line(*line), assets)?;
    let identity = columns.iter().position(|&own| own == Column::Identity).unwrap_or(0);
    let agents: BTreeMap<String, usize> =
        (0..shot.agents.len()).map(|agent| (shot.identity(agent), agent)).collect();
    let (mut parts, mut lines) = (vec![Part::default(); agents.len()], vec![None; agents.len()]);
    let (mut stale, mut gone) = (Stale::new(), Vec::new());
    for (line, cells) in rows {
        let (name, place) =
            (cells.get(identity).map_or("", String::as_str), table.place.line(*line));
        if cells.iter().skip(columns.len()).any(|cell| !cell.is_empty()) {
            let message =
                format!("this row has {} cells, and the header has {}", cells.len(), columns.len());
            return Err(place
                .error(message)
                .help("put quotes round a cell that holds the separator"));
        }
        let Some(&agent) = agents.get(name) else {
            gone.push((name, place));
            continue;
        };
        if let Some(first) = lines[agent].replace(*line) {
            let error = place.error(format!("`{name}` is already cast on line {first}"));
            return Err(error.help("remove one of the rows"));
        }
        for ((&column, heading), cell) in
            columns.iter().zip(header).zip(cells).filter(|own| !own.1.is_empty())
        {
            let refuse = |wanted: &str| {
                place
                    .error(format!("`{heading}` is `{cell}`"))
                    .help(format!("give {wanted}, or leave it empty"))
            };
            if let Some(lack) =
                set(&mut parts[agent], column, cell, shot.wardrobe_of(agent)).map_err(refuse)?
            {
                stale.entry(lack).or_insert((*line, 0)).1 += 1;
            }
        }
    }
    let again = |warning: Error| warning.help("run `polloi cast` again to renew the file");
    if let Some((name, place)) = gone.first() {
        let count = gone.len();
        assets.warn(again(place.error(format!(
            "the shot has no agent `{name}`, and the rows of all who are gone are left out: {count}"
        ))));
    }
    for (lack, (line, count)) in stale {
        let message = format!("{lack}, so that stays random for {count} of the agents");
        assets.warn(again(table.place.line(line).error(message)));
    }
    Ok(parts)
}

fn columns<'a>(
    header: &'a [String],
    place: &Place,
    assets: &mut dyn Assets,
) -> Result<Vec<Column<'a>>> {
    let mut columns = Vec::new();
    for heading in header {
        let (word, name) = heading.split_once(':').unwrap_or((heading, ""));
        let word = word.trim().to_lowercase().replace("colour", "color");
        let column = match (word.as_str(), Aspect::ALL.into_iter().find(|own| own.word() == word)) {
            (_, Some(aspect)) => Column::Of(aspect, name.trim()),
            ("identity", _) => Column::Identity,
            ("gait", _) => Column::Gait,
            ("phase", _) => Column::Phase,
            _ => Column::Ignored,
        };
        if column == Column::Ignored && !heading.is_empty() {
            let known = ["identity", "gait", "phase", "choice", "color", "shade", "texture"];
            assets.warn(
                place
                    .error(format!("the column `{heading}` is left out"))
                    .help(one_of(&word, &known)),
            );
        } else if column != Column::Ignored && columns.contains(&column) {
            return Err(place
                .error(format!("there are two columns `{heading}`"))
                .help("remove one"));
        }
        columns.push(column);
    }
    Ok(columns)
}

impl Part {
    /// Gives a choice or a material what a cast file's cell would. It returns what the wardrobe
    /// lacks, or fails with what the cell should hold.
    pub fn give(
        &mut self,
        (aspect, name): (Aspect, &str),
        cell: &str,
        wardrobe: &Wardrobe,
    ) -> std::result::Result<Option<String>, &'static str> {
        set(self, Column::Of(aspect, name), cell, wardrobe)
    }
}

/// Puts a cell in a part. It gives what the wardrobe lacks, or fails with what the cell should hold.
fn set(
    part: &mut Part,
    column: Column,
    cell: &str,
    wardrobe: &Wardrobe,
) -> std::result::Result<Option<String>, &'static str> {
    let hundredths = || whole(cell).filter(|&own| own < 100).ok_or("a whole number from 0 to 99");
    match column {
        Column::Identity | Column::Ignored => {}
        Column::Gait => part.gait = Some(whole(cell).ok_or("a whole number from 0 to 255")?),
        Column::Phase => part.phase = Some(hundredths()?),
        Column::Of(aspect, name) => {
            let Some(index) = find(aspect.names(wardrobe).into_iter(), name) else {
                let kind = if aspect == Aspect::Choice { "choice" } else { "material" };
                return Ok(Some(format!("the character has no {kind} `{name}`")));
            };
            match aspect {
                Aspect::Color => {
                    put(&mut part.colors, index, color(cell).ok_or("a colour such as `#c03828`")?)
                }
                Aspect::Shade => put(&mut part.shades, index, hundredths()?),
                Aspect::Choice => {
                    let names = wardrobe.choices[index].options.iter().map(|own| own.name.as_str());
                    let Some(option) = find(names, cell) else {
                        return Ok(Some(format!("the choice `{name}` has no option `{cell}`")));
                    };
                    put(&mut part.options, index, option);
                }
                Aspect::Texture => {
                    let textures = &wardrobe.materials[index].textures;
                    let names = textures.iter().map(|own| wardrobe.textures[own.0].name.as_str());
                    let Some(texture) = find(names, cell) else {
                        return Ok(Some(format!("the material `{name}` has no texture `{cell}`")));
                    };
                    put(&mut part.textures, index, textures[texture].0);
                }
            }
        }
    }
    Ok(None)
}

/// The index of a name, in another case or without its outer spaces if need be.
fn find<'a>(mut names: impl Iterator<Item = &'a str> + Clone, name: &str) -> Option<usize> {
    let exact = names.clone().position(|own| own == name);
    exact.or_else(|| names.position(|own| own.trim().eq_ignore_ascii_case(name)))
}

fn put<T: Clone>(list: &mut Vec<Option<T>>, index: usize, value: T) {
    list.resize(list.len().max(index + 1), None);
    list[index] = Some(value);
}

/// A spreadsheet may have given it decimals.
fn whole(cell: &str) -> Option<u8> {
    let number: f64 = cell.replace(',', ".").parse().ok()?;
    (number.fract() == 0.0 && (0.0..256.0).contains(&number)).then_some(number as u8)
}

fn color(cell: &str) -> Option<[u8; 3]> {
    let digits = cell.strip_prefix('#').filter(|own| own.len() == 6 && !own.starts_with('+'))?;
    let [_, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
    Some([red, green, blue])
}
