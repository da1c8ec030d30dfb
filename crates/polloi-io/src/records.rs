//! The rows of a table's text, each with its line.

use csv::{ReaderBuilder, StringRecord};
use polloi_job::{Place, Result};
use polloi_shot::settings::MOST_AGENTS;

use crate::text;

/// What may part the cells of a row.
pub(crate) const SEPARATORS: [u8; 4] = [b',', b';', b'\t', b'|'];
/// Straight and curly.
pub(crate) const QUOTES: [char; 7] = ['"', '\'', '“', '”', '„', '‘', '’'];
/// As many as a spreadsheet has.
const MOST_COLUMNS: usize = 16_384;

/// Calls `take` with the last line and the cells of each row. `text` starts on line `first`.
pub(crate) fn each(
    (text, first): (&str, usize),
    separator: u8,
    file: &Place,
    mut take: impl FnMut(usize, &StringRecord) -> Result<()>,
) -> Result<()> {
    check_size(text, first, separator, file)?;
    let mut builder = ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true);
    let (mut reader, mut record) = (builder.from_reader(text.as_bytes()), StringRecord::new());
    let (mut line, mut counted) = (first, 0);
    while reader.read_record(&mut record).map_err(|fault| file.error(fault.to_string()))? {
        // The reader's own count leaves out empty lines, so count to the record's last character.
        let last = reader.position().byte() as usize - 1;
        line += text.as_bytes()[counted..last].iter().filter(|&&byte| byte == b'\n').count();
        counted = last;
        if record.iter().any(|cell| holds_a_row(cell, separator)) {
            let start = line - record.as_slice().trim_end().matches('\n').count();
            let error = file.line(start).error("a quote here is not closed, and takes in rows");
            return Err(error.help("close it, or take it out"));
        }
        take(line, &record)?;
    }
    Ok(())
}

fn check_size(text: &str, first: usize, separator: u8, file: &Place) -> Result<()> {
    let mut rows = 0;
    for (row, line) in text.lines().zip(first..) {
        rows += usize::from(row.bytes().any(|byte| byte.is_ascii_digit()));
        if rows > MOST_AGENTS {
            let message = format!("the table has more than the limit of {MOST_AGENTS} rows");
            return Err(file.line(line).error(message).help("split it"));
        }
        if row.len() > MOST_COLUMNS && row.split(char::from(separator)).count() > MOST_COLUMNS {
            let message = format!("this row has more than the limit of {MOST_COLUMNS} cells");
            return Err(file.line(line).error(message).help("put each row on a line of its own"));
        }
    }
    Ok(())
}

/// Whether a later line of a quoted cell has the numbers of a row, as that of a note would not.
fn holds_a_row(cell: &str, separator: u8) -> bool {
    cell.lines().skip(1).any(|line| {
        let numbers = line.split(char::from(separator)).filter_map(|own| text::number(own.trim()));
        numbers.collect::<Vec<f64>>().len() >= 2
    })
}
