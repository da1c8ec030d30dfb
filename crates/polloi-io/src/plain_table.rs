//! A quick way through the rows of a table that has only numbers and commas, as scripts save it.

use polloi_shot::settings::MOST_AGENTS;
use rayon::prelude::*;

/// Lines that one thread takes at a time.
const TASK: usize = 1024;

/// What `row` makes of each line's index and its `width` numbers, on the current thread pool.
///
/// None if `row` refuses one, or a line is anything else. The careful reader then takes the table,
/// so this need never say what is wrong.
pub(crate) fn rows<Row: Send>(
    body: &str,
    width: usize,
    row: impl Fn(usize, &[f64]) -> Option<Row> + Sync,
) -> Option<Vec<Row>> {
    // A cell takes two bytes or more, so a mass of empty lines gets no room set aside for its rows.
    let most = MOST_AGENTS.min((body.len() + 1) / (2 * width));
    let lines = Vec::from_iter(body.trim_end().split('\n').take(most + 1));
    if lines.len() > most {
        return None;
    }
    let read = |numbers: &mut Vec<f64>, (index, line): (usize, &&str)| {
        numbers.clear();
        let mut start = 0;
        // Cells are so short that searching for each comma costs more than looking at each byte.
        for cell in line.as_bytes().split(|&byte| byte == b',').take(width + 1) {
            let number = line[start..start + cell.len()].parse::<f64>();
            numbers.push(number.ok().filter(|own| own.is_finite())?);
            start += cell.len() + 1;
        }
        (numbers.len() == width).then(|| row(index, numbers))?
    };
    let rows = lines.par_iter().enumerate().with_min_len(TASK).map_init(Vec::new, read);
    rows.collect::<Vec<_>>().into_iter().collect()
}
