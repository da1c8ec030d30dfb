//! A table of starts, as scripts and spreadsheets save it.

use std::path::Path;

use csv::{ReaderBuilder, StringRecord};
use glam::DVec3;
use polloi_job::{Job, Place, Result, nearest};
use polloi_shot::{Row, Table};

const COLUMNS: [&str; 9] =
    ["x", "y", "z", "heading", "speed", "radius", "goal_x", "goal_y", "goal_z"];
const SEPARATORS: [u8; 4] = [b',', b';', b'\t', b'|'];
/// Lines that may come before the header.
const TITLE_LINES: usize = 50;

/// Reads a table with the columns `x,y,z` and any of the others.
pub fn read(path: &Path, job: &mut Job) -> Result<Table> {
    parse(&crate::text::read(path)?, Place::file(path), job)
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
    let mut reader = reader(header.separator).from_reader(body.as_bytes());
    let (mut record, mut rows) = (StringRecord::new(), Vec::new());
    let (mut line, mut counted) = (header.line + 1, 0);
    let mut decimals = Decimals::default();
    while reader.read_record(&mut record).map_err(|fault| file.error(fault.to_string()))? {
        // The reader's own count leaves out empty lines, so count to the record's last character.
        let last = reader.position().byte() as usize - 1;
        line += body.as_bytes()[counted..last].iter().filter(|&&byte| byte == b'\n').count();
        counted = last;
        let filled = |cell: &&str| !cell.trim().is_empty();
        let Some(first) = record.iter().find(filled) else { continue };
        // A spreadsheet's `#REF!` is no comment, nor is a label such as `# 1` with numbers beside it.
        let is_comment = first.starts_with("# ")
            && !record.iter().any(|cell| cell.trim().replace(',', ".").parse::<f64>().is_ok());
        let repeats_header = first.contains(char::is_alphabetic)
            && record.iter().map(name).eq(header.names.iter().cloned());
        if is_comment || repeats_header {
            continue;
        }
        if record.iter().skip(header.names.len()).any(|cell| filled(&cell)) {
            let message = format!(
                "this row has {} cells, and the header has {}",
                record.len(),
                header.names.len()
            );
            return Err(file
                .line(line)
                .error(message)
                .help("with decimal commas, separate the cells with `;`"));
        }
        let mut numbers = [None; COLUMNS.len()];
        for ((number, column), name) in numbers.iter_mut().zip(columns).zip(COLUMNS) {
            if let Some(cell) = column.and_then(|column| record.get(column)).filter(filled) {
                *number = Some(decimals.parse(cell.trim(), header.separator).map_err(|help| {
                    file.line(line)
                        .error(format!(
                            "`{name}` is `{}`, which is not a clear number",
                            cell.trim()
                        ))
                        .help(help)
                })?);
            }
        }
        rows.push(row(numbers, line).map_err(|name| {
            file.line(line).error(format!("`{name}` is empty")).help("fill it in")
        })?);
    }
    Ok(Table { place: file, rows })
}

fn reader(separator: u8) -> ReaderBuilder {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true);
    builder
}

/// A column's name as it is matched: `Goal X` is `goal_x`.
fn name(cell: &str) -> String {
    cell.trim()
        .trim_matches(['"', '\'', '#', ' '])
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
    fn find(text: &str) -> Option<Self> {
        let mut end = 0;
        text.split_inclusive('\n').zip(1..).take(TITLE_LINES).find_map(|(text, line)| {
            end += text.len();
            SEPARATORS.into_iter().find_map(|separator| {
                let cells =
                    reader(separator).from_reader(text.as_bytes()).into_records().next()?.ok()?;
                let names: Vec<String> = cells.iter().map(name).collect();
                let has_a_position =
                    COLUMNS[..3].iter().all(|axis| names.iter().any(|name| name == axis));
                has_a_position.then_some(Self { line, end, separator, names })
            })
        })
    }

    /// Where each known column is. A slip in a name is an error, and any other column is ignored.
    fn columns(&self, place: &Place, job: &mut Job) -> Result<[Option<usize>; COLUMNS.len()]> {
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
                return Err(place.error(format!("`{name}` is not a column")).help(help));
            } else {
                job.warn(
                    &place
                        .error(format!("the column `{name}` is ignored"))
                        .help(format!("the columns read are `{}`", COLUMNS.join(","))),
                );
            }
        }
        Ok(columns)
    }
}

/// The decimal mark that the table has used so far. One that uses both may be grouping thousands.
#[derive(Default)]
struct Decimals(Option<u8>);

impl Decimals {
    fn parse(&mut self, cell: &str, separator: u8) -> std::result::Result<f64, &'static str> {
        let mark = cell.bytes().find(|byte| b".,".contains(byte));
        if mark.is_some_and(|mark| *self.0.get_or_insert(mark) != mark) {
            return Err("use one decimal mark throughout, and no thousands separators");
        }
        if separator == b','
            && mark == Some(b',')
            && cell.rsplit_once(',').is_some_and(|(_, after)| after.len() == 3)
        {
            return Err(
                "its comma may mark decimals or thousands: use a decimal point, and no separators",
            );
        }
        let number = cell
            .parse::<f64>()
            .or_else(|_| cell.replace(',', ".").replace('\u{2212}', "-").parse());
        number
            .ok()
            .filter(|number| number.is_finite())
            .ok_or("write a plain number, with no unit or thousands separator")
    }
}
