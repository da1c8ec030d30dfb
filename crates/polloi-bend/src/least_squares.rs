//! Complex least squares, factored once and solved many times.
//!
//! Unknowns are numbered plane by plane, so the normal matrix is a narrow band. Only the part of
//! each row from its first entry to the diagonal is kept, and factoring fills nothing outside it.

use glam::DVec2;

/// A pivot this much smaller than its diagonal belongs to an unknown that nothing determines.
const SINGULAR: f64 = 1e-12;

/// A sum of weighted squares, each of a linear combination of the unknowns.
pub(crate) struct Energy {
    /// The normal matrix: each row from the diagonal leftwards.
    rows: Vec<Vec<DVec2>>,
}

/// An [`Energy`] as L D L*, for one choice of which values are given.
pub(crate) struct Factored {
    /// Each row of L, up to the diagonal.
    lower: Vec<Vec<DVec2>>,
    /// One over D, or zero for a value that is given.
    inverse: Vec<f64>,
    /// The normal matrix's entries in an unknown's row and a given value's column.
    coupling: Vec<(usize, usize, DVec2)>,
}

fn conjugate(number: DVec2) -> DVec2 {
    DVec2::new(number.x, -number.y)
}

impl Energy {
    pub fn new(unknowns: usize) -> Self {
        Self { rows: vec![vec![DVec2::ZERO]; unknowns] }
    }

    /// Adds `weight` times the square of a sum of unknowns, each with its coefficient.
    pub fn add(&mut self, weight: f64, terms: &[(usize, DVec2)]) {
        for &(row, own) in terms {
            let entries = &mut self.rows[row];
            for &(column, other) in terms.iter().filter(|term| term.0 <= row) {
                entries.resize(entries.len().max(row - column + 1), DVec2::ZERO);
                entries[row - column] += conjugate(own).rotate(other) * weight;
            }
        }
    }

    pub fn factor(&self, is_given: &[bool]) -> Factored {
        let (mut lower, mut inverse) = (Vec::<Vec<DVec2>>::new(), Vec::<f64>::new());
        let mut coupling = Vec::new();
        for (row, entries) in self.rows.iter().enumerate() {
            for (back, &entry) in entries.iter().enumerate().filter(|own| *own.1 != DVec2::ZERO) {
                match (is_given[row], is_given[row - back]) {
                    (false, true) => coupling.push((row, row - back, entry)),
                    (true, false) => coupling.push((row - back, row, conjugate(entry))),
                    _ => {}
                }
            }
            let kept = if is_given[row] { &[] } else { &entries[1..] };
            let mut own = Vec::from_iter(kept.iter().rev().copied());
            let first = row - own.len();
            for at in 0..own.len() {
                let shared = own[..at].iter().rev().zip(lower[first + at].iter().rev());
                let sum: DVec2 = shared.map(|(&own, &other)| own.rotate(conjugate(other))).sum();
                own[at] -= sum;
            }
            let mut pivot = entries[0].x;
            for (entry, inverse) in own.iter_mut().zip(&inverse[first..]) {
                pivot -= entry.length_squared() * inverse;
                *entry *= *inverse;
            }
            let is_free = !is_given[row] && pivot > SINGULAR * entries[0].x;
            inverse.push(if is_free { 1.0 / pivot } else { 0.0 });
            lower.push(own);
        }
        Factored { lower, inverse, coupling }
    }
}

impl Factored {
    /// The values of least energy. `given` is zero at each unknown.
    pub fn solve(&self, given: &[DVec2]) -> Vec<DVec2> {
        let mut values = vec![DVec2::ZERO; given.len()];
        for &(row, column, entry) in &self.coupling {
            values[row] -= entry.rotate(given[column]);
        }
        for (row, lower) in self.lower.iter().enumerate() {
            let earlier = lower.iter().zip(&values[row - lower.len()..row]);
            let sum: DVec2 = earlier.map(|(entry, &value)| entry.rotate(value)).sum();
            values[row] -= sum;
        }
        values.iter_mut().zip(&self.inverse).for_each(|(value, inverse)| *value *= *inverse);
        for (row, lower) in self.lower.iter().enumerate().rev() {
            let own = values[row];
            for (value, &entry) in values[row - lower.len()..row].iter_mut().zip(lower) {
                *value -= conjugate(entry).rotate(own);
            }
        }
        values.iter_mut().zip(given).for_each(|(value, given)| *value += *given);
        values
    }
}
