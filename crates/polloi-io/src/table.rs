//! A table of starts, as scripts and spreadsheets save it.

use std::borrow::Cow;
use std::path::Path;

use glam::DVec3;
use polloi_job::{Job, Place, Result, nearest};
use polloi_shot::{Row, Table};

use crate::plain_table;
use crate::records::{self, QUOTES, SEPARATORS};
use crate::text::{self, TITLE_LINES, excerpt};

const COLUMNS: [&str; 9] =
    ["x", "y", "z", "heading", "speed", "radius", "goal_x", "goal_y", "goal_z"];

/// In bytes. A longer line is not taken apart to look for names.
const LONGEST_HEADER: usize = 1 << 20;

/// Where each of [`COLUMNS`] is in a row.
type Columns = [Option<usize>; COLUMNS.len()];

/// Reads a table with the columns `x,y,z` and any of the others.
pub fn read(path: &Path, job: &mut Job) -> Result<Table> {
    text::with_numbers(path, |text| parse(text, Place::file(path), job))
}

/// The same from a table's text.
pub fn parse(text: &str, file: Place, job: &mut Job) -> Result<Table> {
    let header = Header::find(text).ok_or_else(|| {
        file.line(1)
            .error("the table has no header with the columns `x`, `y` and `z`")
            .help("start it with the line `x,y,z`")
    })?;
    let columns = header.columns(&file.line(header.line), job)?;
    let body = &text[header.end..];
    let rows = match job.run(|| plain_rows(body, &header, columns)) {
        Some(rows) => rows,
        None => any_rows(body, &header, columns, &file, job)?,
    };
    Ok(Table { place: file, rows })
}

/// What [`any_rows`] would give, if the table has only numbers and commas and no fault.
fn plain_rows(body: &str, header: &Header, columns: Columns) -> Option<Vec<Row>> {
    let row = |index: usize, cells: &[f64]| {
        row(columns.map(|column| Some(cells[column?])), header.line + 1 + index).ok()
    };
    (header.separator == b',').then(|| plain_table::rows(body, header.names.len(), row))?
}

fn any_rows(
    body: &str,
    header: &Header,
    columns: Columns,
    file: &Place,
    job: &mut Job,
) -> Result<Vec<Row>> {
    let body = header.tidied(body);
    let (mut rows, mut decimals) = (Vec::new(), Decimals::default());
    records::each((&body, header.line + 1), header.separator, file, |line, record| {
        let filled = |cell: &&str| !cell.trim().is_empty();
        let Some(first) = record.iter().find(filled) else { return Ok(()) };
        // A spreadsheet's `#REF!` is no comment, nor is a label such as `# 1` with numbers beside it.
        let is_comment = first.starts_with("# ")
            && !record.iter().any(|cell| text::number::<f64>(cell.trim()).is_some());
        let repeats_header = first.contains(char::is_alphabetic)
            && record.iter().map(name).eq(header.names.iter().cloned());
        if is_comment || repeats_header {
            return Ok(());
        }
        let width = header.names.len();
        let help = match header.separator {
            b' ' => (record.len() != width).then_some("with empty cells, separate them with `,`"),
            _ => (record.iter().skip(width).find(filled))
                .map(|_| "with decimal commas, separate the cells with `;`"),
        };
        if let Some(help) = help {
            let message =
                format!("this row has {} cells, and the header has {width}", record.len());
            return Err(file.line(line).error(message).help(help));
        }
        let mut numbers = [None; COLUMNS.len()];
        for ((number, column), name) in numbers.iter_mut().zip(columns).zip(COLUMNS) {
            let cell = column.and_then(|column| record.get(column)).unwrap_or_default();
            let cell = cell.trim().trim_matches(QUOTES);
            if !cell.is_empty() {
                *number = Some(
                    decimals
                        .parse(cell, name, line)
                        .map_err(|help| file.line(line).error(unclear(name, cell)).help(help))?,
                );
            }
        }
        rows.push(row(numbers, line).map_err(|name| {
            file.line(line).error(format!("`{name}` is empty")).help("fill it in")
        })?);
        Ok(())
    })?;
    decimals.finish(header.separator, file, job)?;
    Ok(rows)
}

fn unclear(column: &str, cell: &str) -> String {
    format!("`{column}` is `{}`, which is not a clear number", excerpt(cell))
}

/// A column's name as it is matched: `Goal X` is `goal_x`.
fn name(cell: &str) -> String {
    cell.trim()
        .trim_matches(|letter| QUOTES.contains(&letter) || "# ".contains(letter))
        .to_lowercase()
        .replace([' ', '\u{a0}', '-', '.'], "_")
}

/// A row, or the name of the cell that it lacks.
fn row(numbers: [Option<f64>; 9], line: usize) -> std::result::Result<Row, &'static str> {
    let cell = |column: usize| numbers[column].ok_or(COLUMNS[column]);
    let point =
        |first: usize| Ok::<_, &str>(DVec3::new(cell(first)?, cell(first + 1)?, cell(first + 2)?));
    let goal = numbers[6..].iter().any(Option::is_some).then(|| point(6)).transpose()?;
    Ok(Row {
        line,
        position: point(0)?,
        heading: numbers[3],
        speed: numbers[4],
        radius: numbers[5],
        goal,
    })
}

struct Header {
    line: usize,
    /// Where the next line starts.
    end: usize,
    separator: u8,
    names: Vec<String>,
}

impl Header {
    /// Spaces part cells only where nothing else does, as a title may have the words of a header.
    fn find(text: &str) -> Option<Self> {
        Self::find_with(text, &SEPARATORS).or_else(|| Self::find_with(text, b" "))
    }

    fn find_with(text: &str, separators: &[u8]) -> Option<Self> {
        let mut end = 0;
        text.split_inclusive('\n').zip(1..).take(TITLE_LINES).find_map(|(text, line)| {
            end += text.len();
            separators.iter().filter(|_| text.len() <= LONGEST_HEADER).find_map(|&separator| {
                let mut header = Self { line, end, separator, names: Vec::new() };
                let cells = header.tidied(text.trim_start_matches('#'));
                let read =
                    records::each((&cells, line), separator, &Place::named(""), |_, cells| {
                        header.names = cells.iter().map(name).collect();
                        Ok(())
                    });
                let has = |axis: &&str| header.names.iter().any(|name| name == axis);
                (read.is_ok() && COLUMNS[..3].iter().all(has)).then_some(header)
            })
        })
    }

    /// Lines with one separator between cells. Where spaces part them, comments are emptied too.
    fn tidied<'a>(&self, lines: &'a str) -> Cow<'a, str> {
        let tidy = |line: &str| match line.starts_with("# ") {
            true => "\n".into(),
            false => Vec::from_iter(line.split_whitespace()).join(" ") + "\n",
        };
        if self.separator == b' ' { lines.lines().map(tidy).collect() } else { lines.into() }
    }

    /// Where each known column is. A slip in a name is an error, and any other column is ignored.
    fn columns(&self, place: &Place, job: &mut Job) -> Result<Columns> {
        let mut columns = [None; COLUMNS.len()];
        let missing: Vec<&str> = COLUMNS
            .into_iter()
            .filter(|known| !self.names.iter().any(|name| name == known))
            .collect();
        for (index, name) in self.names.iter().enumerate().filter(|(_, name)| !name.is_empty()) {
            let plain = |name: &str| name.replace('_', "");
            if let Some(known) = COLUMNS.iter().position(|known| plain(known) == plain(name)) {
                if columns[known].replace(index).is_some() {
                    return Err(place
                        .error(format!("there are two columns named `{name}`"))
                        .help("remove one"));
                }
            } else if let Some(meant) = nearest(name, &missing) {
                let help = format!("did you mean `{meant}`? If not, give it a name less like that");
                return Err(place.error(format!("`{}` is not a column", excerpt(name))).help(help));
            } else {
                job.warn(
                    &place
                        .error(format!("the column `{}` is ignored", excerpt(name)))
                        .help(format!("the columns read are `{}`", COLUMNS.join(","))),
                );
            }
        }
        Ok(columns)
    }
}

/// What the table's numbers so far say of its decimal mark.
#[derive(Default)]
struct Decimals {
    /// One that uses both may be grouping thousands.
    mark: Option<char>,
    /// Whether a number has it where no thousands could end.
    is_certain: bool,
    /// The line of the first number that reads either way, and what an error would say of it.
    doubt: Option<(usize, String)>,
}

impl Decimals {
    fn parse(
        &mut self,
        cell: &str,
        column: &str,
        line: usize,
    ) -> std::result::Result<f64, &'static str> {
        if let Some(mark) = cell.chars().find(|letter| ".,".contains(*letter)) {
            if *self.mark.get_or_insert(mark) != mark {
                return Err("use one decimal mark throughout, and no thousands separators");
            }
            self.is_certain = self.is_certain || !may_be_thousands(cell, mark);
            self.doubt.get_or_insert_with(|| (line, unclear(column, cell)));
        }
        let number = text::number(cell).filter(|number: &f64| number.is_finite());
        number.ok_or("write a plain number, with no unit or thousands separator")
    }

    /// Spreadsheets part cells with `;` where a comma marks decimals, and scripts may do so anywhere.
    fn finish(self, separator: u8, file: &Place, job: &mut Job) -> Result<()> {
        let Some((line, message)) = self.doubt.filter(|_| !self.is_certain) else { return Ok(()) };
        let doubt = |help: &str| file.line(line).error(message).help(help);
        match (self.mark == Some(','), separator == b';') {
            (true, false) => Err(doubt(
                "its comma may mark decimals or thousands: use a decimal point, and no separators",
            )),
            (false, true) => {
                job.warn(&doubt(
                    "its point is taken for decimals: take it out if it marks thousands",
                ));
                Ok(())
            }
            _ => Ok(()),
        }
    }
}

fn may_be_thousands(cell: &str, mark: char) -> bool {
    let digits = cell.trim_start_matches(['-', '+', '\u{2212}']);
    digits.split_once(mark).is_some_and(|(before, after)| {
        (1..=3).contains(&before.len()) && !before.starts_with('0') && after.len() == 3
    })
}

#[cfg(test)]
mod tests {
    use polloi_job::Silent;

    use super::*;

    /// Whether the quick way takes a table. Where it does, the careful way must agree to the bit.
    fn is_plain(text: &str, job: &mut Job) -> bool {
        let (header, file) = (Header::find(text).unwrap(), Place::named("table"));
        let (columns, body) = (header.columns(&file, job).unwrap(), &text[header.end..]);
        let Some(quick) = job.run(|| plain_rows(body, &header, columns)) else { return false };
        let careful = any_rows(body, &header, columns, &file, job).unwrap();
        assert_eq!(format!("{quick:?}"), format!("{careful:?}"), "{text}");
        true
    }

    #[test]
    fn the_quick_way_gives_the_rows_of_the_careful_one_or_leaves_the_table_to_it() {
        let job = &mut Job::new(Some(2), Silent).unwrap();
        let numbers = ["0", "-0", "+1", "1.", ".5", "1.250", "-2.5E-3", "0.30000000000000004"];
        let others =
            ["", " 1", "1 ", "nan", "inf", "1e999", "\"1\"", "1,5", "1;5", "1\n", "1\r", "é"];
        for header in ["x,y,z", "Title\n\nz,id,y,x,speed", "x,y,z,goal_x,goal_y,goal_z"] {
            let width = header.split(',').count();
            for cell in numbers.iter().chain(&others) {
                for (at, end) in (0..2 * width).flat_map(|at| [(at, ""), (at, "\n \n")]) {
                    let mut cells = vec!["1.5"; 2 * width];
                    cells[at] = cell;
                    let [one, two] = [&cells[..width], &cells[width..]].map(|row| row.join(","));
                    let is_plain = is_plain(&format!("{header}\n{one}\n{two}{end}"), job);
                    assert!(is_plain || others.contains(cell), "{cells:?}");
                }
            }
        }
        for text in ["x,y,z\n", "x,y,z,goal_x\n1,2,3,4", "x,y,z\n1,2", "x;y;z\n1,2,3"] {
            assert!(!is_plain(text, job), "{text}");
        }
        let long = String::from_iter((0..5000).map(|row| format!("{row},0,{row}.25\n")));
        assert!(is_plain(&format!("x,y,z\n{long}"), job));
    }
}
