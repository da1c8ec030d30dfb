//! Pairing the agents of two groups.

use glam::Vec3;

use crate::Moving;

/// The most agents who are matched exactly. Larger groups are cut in halves first.
const EXACT: usize = 256;

/// For each of `group` a different one of `next`, which must be no smaller, so that the squares of
/// their differences in place and in a second's travel are least. Such pairs seldom cross.
pub fn match_up(group: &[Moving], next: &[Moving]) -> Vec<usize> {
    let mut partners = vec![0; group.len()];
    let [mut own, mut others] =
        [group, next].map(|all| Vec::from_iter(all.iter().copied().enumerate()));
    if others.len() > 4 * own.len() {
        // The far ones of a much larger group could not be chosen, and would only cost time.
        let middle = group.iter().map(|own| own.at).sum::<Vec3>() / group.len() as f32;
        others.sort_by(|a, b| a.1.at.distance(middle).total_cmp(&b.1.at.distance(middle)));
        others.truncate(4 * own.len());
    }
    halve(&mut own, &mut others, &mut partners);
    partners
}

fn halve(own: &mut [(usize, Moving)], others: &mut [(usize, Moving)], partners: &mut [usize]) {
    if own.len() <= EXACT {
        let cost = |row: usize, column: usize| {
            let (own, other) = (own[row].1, others[column].1);
            f64::from(
                own.at.distance_squared(other.at) + own.velocity.distance_squared(other.velocity),
            )
        };
        for (column, row) in assign(own.len(), others.len(), cost).into_iter().enumerate() {
            row.into_iter().for_each(|row| partners[own[row].0] = others[column].0);
        }
        return;
    }
    let places = own.iter().map(|own| own.1.at);
    let size = places.clone().fold(Vec3::MIN, Vec3::max) - places.fold(Vec3::MAX, Vec3::min);
    let axis = size.max_position();
    for all in [&mut *own, &mut *others] {
        all.sort_by(|a, b| a.1.at[axis].total_cmp(&b.1.at[axis]));
    }
    let (half, spare) = (own.len() / 2, others.len() - own.len());
    let (own, others) = (own.split_at_mut(half), others.split_at_mut(half + spare / 2));
    halve(own.0, others.0, partners);
    halve(own.1, others.1, partners);
}

/// The row of each column in the cheapest assignment: the Hungarian method, by shortest paths.
fn assign(rows: usize, columns: usize, cost: impl Fn(usize, usize) -> f64) -> Vec<Option<usize>> {
    // Each path starts from a spare column, after the real ones.
    let mut owners = vec![None; columns + 1];
    let (mut row_prices, mut prices) = (vec![0.0; rows], vec![0.0; columns + 1]);
    for new in 0..rows {
        let (mut slack, mut from) = (vec![f64::MAX; columns], vec![columns; columns]);
        let (mut is_reached, mut at) = (vec![false; columns + 1], columns);
        owners[at] = Some(new);
        while let Some(row) = owners[at] {
            is_reached[at] = true;
            let mut best = None;
            for column in (0..columns).filter(|&column| !is_reached[column]) {
                let reduced = cost(row, column) - row_prices[row] - prices[column];
                if reduced < slack[column] {
                    (slack[column], from[column]) = (reduced, at);
                }
                if best.is_none_or(|(_, least)| slack[column] < least) {
                    best = Some((column, slack[column]));
                }
            }
            let Some((next, least)) = best else { break };
            for column in 0..=columns {
                match owners[column].filter(|_| is_reached[column]) {
                    Some(row) => {
                        row_prices[row] += least;
                        prices[column] -= least;
                    }
                    None => slack[column] -= least,
                }
            }
            at = next;
        }
        while at != columns {
            owners[at] = owners[from[at]];
            at = from[at];
        }
    }
    owners.truncate(columns);
    owners
}
