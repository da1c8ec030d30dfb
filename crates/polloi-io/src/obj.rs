//! The points, vertex colours and faces of a Wavefront OBJ file. Everything else in it is skipped.

use std::borrow::Cow;
use std::path::Path;

use glam::DVec3;
use polloi_job::{Place, Result};
use polloi_shot::Faces;

use crate::text::{self, excerpt};

/// The most points, and the most faces.
const MOST_ITEMS: usize = 1 << 25;
/// In one face. A concave one takes time as the square of this.
const MOST_CORNERS: usize = 10_000;

/// Reads a mesh that has at least one face.
pub fn read(path: &Path) -> Result<Faces> {
    text::with_numbers(path, |text| parse(text, &Place::file(path)))
}

/// The statements of a file, each with its first line. Those of numbers lose their comments, and
/// may run on after a backslash. Any other may end in one, as the path of a folder does.
fn statements(text: &str) -> impl Iterator<Item = (usize, Cow<'_, str>)> {
    fn bare(line: &str) -> &str {
        line.split('#').next().unwrap_or_default().trim()
    }
    let mut lines = text.lines().zip(1..);
    std::iter::from_fn(move || {
        let (line, number) = lines.next()?;
        let line = line.trim_start_matches(|own: char| own.is_whitespace() || own == '\u{200b}');
        if !has_numbers(line) {
            return Some((number, line.into()));
        }
        let mut statement = Cow::from(bare(line));
        while statement.ends_with('\\') {
            let whole = statement.to_mut();
            whole.pop();
            whole.extend([" ", lines.next().map_or("", |next| bare(next.0))]);
        }
        Some((number, statement))
    })
}

fn has_numbers(statement: &str) -> bool {
    let keyword = statement.split_whitespace().next().unwrap_or_default();
    ["v", "vt", "vn", "f"].iter().any(|own| own.eq_ignore_ascii_case(keyword))
}

/// A file's text as the format has it: with lower-case keywords, decimal points and no title.
pub(crate) fn standard(text: &str) -> String {
    let mut standard = String::with_capacity(text.len());
    for (_, statement) in statements(text) {
        let (keyword, rest) = statement.split_once(char::is_whitespace).unwrap_or((&statement, ""));
        let keyword = keyword.to_ascii_lowercase();
        if has_numbers(&keyword) {
            standard.push_str(&keyword);
            let plain = rest.replace(',', ".").replace('\u{2212}', "-");
            plain.split_whitespace().for_each(|word| standard.extend([" ", word]));
        } else if ["o", "g", "mtllib", "usemtl"].contains(&keyword.as_str()) {
            standard.extend([&keyword, " ", rest.trim().trim_end_matches('\\')]);
        }
        standard.push('\n');
    }
    standard
}

fn check_size(text: &str, file: &Place) -> Result<()> {
    let count = |keyword: u8| {
        let is_one = |line: &&str| match line.trim_ascii_start().as_bytes() {
            [first, b' ' | b'\t', ..] => first.eq_ignore_ascii_case(&keyword),
            _ => false,
        };
        text.lines().filter(is_one).count()
    };
    if text.len() > MOST_ITEMS && count(b'v').max(count(b'f')) > MOST_ITEMS {
        let message = format!("the mesh has more than the limit of {MOST_ITEMS} points or faces");
        return Err(file.error(message).help("export a lighter version for crowds"));
    }
    Ok(())
}

pub(crate) fn parse(text: &str, file: &Place) -> Result<Faces> {
    check_size(text, file)?;
    let mut mesh = Faces::default();
    for (number, statement) in statements(text) {
        let mut words = statement.split_whitespace();
        match words.next() {
            Some("v" | "V") => {
                mesh.points.push(point(&mut words, &file.line(number))?);
                if let Some(paint) = paint(words) {
                    mesh.paint.resize(mesh.points.len() - 1, 1.0);
                    mesh.paint.push(paint);
                }
            }
            Some("f" | "F") => mesh.faces.push(face(words, mesh.points.len(), &file.line(number))?),
            // To skip a point would give every later face the wrong ones.
            Some(word) if is_run_together(word) => {
                let message = format!("`{}` has no space after its first letter", excerpt(word));
                return Err(file.line(number).error(message).help("separate the words by spaces"));
            }
            _ => {}
        }
    }
    if mesh.faces.is_empty() {
        return Err(file.error("the mesh has no faces").help("export it as a polygon OBJ"));
    }
    if !mesh.paint.is_empty() {
        // A point with no colour is white. Some scanners count colours up to 255.
        let white = if mesh.paint.iter().any(|&paint| paint > 2.0) { 255.0 } else { 1.0 };
        mesh.paint.iter_mut().for_each(|paint| *paint = (*paint / white).clamp(0.0, 1.0));
        mesh.paint.resize(mesh.points.len(), 1.0);
    }
    Ok(mesh)
}

fn is_run_together(word: &str) -> bool {
    let rest = word.strip_prefix(['v', 'f']);
    rest.is_some_and(|rest| {
        rest.starts_with(|own: char| own.is_ascii_digit() || ",;|-".contains(own))
    })
}

fn number(word: &str) -> Option<f64> {
    text::number(word).filter(|number: &f64| number.is_finite())
}

/// The mean of the red, green and blue that may follow a point. One number alone is its weight.
fn paint<'a>(mut words: impl Iterator<Item = &'a str>) -> Option<f32> {
    let mut next = || number(words.next()?);
    Some(((next()? + next()? + next()?) / 3.0) as f32)
}

fn point<'a>(mut words: impl Iterator<Item = &'a str>, place: &Place) -> Result<DVec3> {
    let mut next = || {
        let help = "write `v` and three numbers, or export the mesh again";
        let word = words
            .next()
            .ok_or_else(|| place.error("this point has fewer than three numbers").help(help))?;
        number(word).ok_or_else(|| {
            place.error(format!("`{}` is not a finite number", excerpt(word))).help(help)
        })
    };
    Ok(DVec3::new(next()?, next()?, next()?))
}

fn face<'a>(
    words: impl Iterator<Item = &'a str>,
    points: usize,
    place: &Place,
) -> Result<Vec<u32>> {
    let corner = |word: &str| {
        let written: Option<i64> = word.split('/').next().and_then(|index| index.parse().ok());
        let index = written.map(|index| if index < 0 { points as i64 + index } else { index - 1 });
        index
            .filter(|index| (0..points as i64).contains(index))
            .map(|index| index as u32)
            .ok_or_else(|| {
                place
                    .error(format!(
                        "this face uses point `{}`, and there are {points} before it",
                        excerpt(word)
                    ))
                    .help("export the mesh again")
            })
    };
    let corners: Vec<u32> = words.take(MOST_CORNERS + 1).map(corner).collect::<Result<_>>()?;
    if corners.len() > MOST_CORNERS {
        let message = format!("this face has more than the limit of {MOST_CORNERS} corners");
        return Err(place.error(message).help("triangulate the mesh"));
    }
    if corners.len() < 3 {
        return Err(place
            .error("this face has fewer than three corners")
            .help("export the mesh again"));
    }
    Ok(corners)
}
