//! The places of a formation, as (left, ahead) in units of its spacing.

use std::f64::consts::{PI, TAU};

use glam::DVec2;

use crate::settings::Formation;

/// The places in order. With `columns` given, a place does not depend on the count.
pub(super) fn places(formation: Formation, count: usize, columns: Option<usize>) -> Vec<DVec2> {
    let square = (count as f64).sqrt().ceil() as usize;
    let first_rank = match formation {
        Formation::Grid | Formation::Staggered => columns.unwrap_or(square),
        Formation::Wedge => 1,
        Formation::Ring => columns.unwrap_or(count),
    };
    // The chord between neighbours is one spacing in the first ring, and no less in the others.
    let inner = if first_rank > 1 { 0.5 / libm::sin(PI / first_rank as f64) } else { 0.0 };
    let rank = |rank: usize| {
        let width = match formation {
            Formation::Grid | Formation::Staggered => first_rank,
            Formation::Wedge => (rank + 1).min(columns.unwrap_or(usize::MAX)),
            Formation::Ring if rank == 0 => first_rank,
            Formation::Ring => (PI / libm::asin(0.5 / (inner + rank as f64)) + 1e-9) as usize,
        };
        (0..width).map(move |file| {
            if formation == Formation::Ring {
                return DVec2::from(libm::sincos(TAU * file as f64 / width as f64))
                    * (inner + rank as f64);
            }
            let shift =
                if formation == Formation::Staggered { 0.5 * (rank % 2) as f64 } else { 0.0 };
            DVec2::new((width - 1) as f64 / 2.0 - file as f64 - shift, -(rank as f64))
        })
    };
    (0..).flat_map(rank).take(count).collect()
}

/// The places where the first is a leader's: in front, at a wedge's point, or amid a ring.
pub(super) fn led(formation: Formation, count: usize, columns: Option<usize>) -> Vec<DVec2> {
    let rest = || places(formation, count - 1, columns);
    match formation {
        _ if count == 0 => Vec::new(),
        Formation::Wedge => places(formation, count, columns),
        Formation::Grid | Formation::Staggered => [vec![DVec2::Y * 1.5], rest()].concat(),
        Formation::Ring => {
            let rings = rest();
            let widening = rings.first().map_or(0.0, |at| (1.0 - at.length()).max(0.0));
            let rings = rings.into_iter().map(|at| at + at.normalize_or(-DVec2::Y) * widening);
            [DVec2::ZERO].into_iter().chain(rings).collect()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_places_of_any_formation_are_closer_than_the_spacing() {
        for formation in [Formation::Grid, Formation::Staggered, Formation::Wedge, Formation::Ring]
        {
            for (count, columns) in [(0, None), (1, None), (50, None), (50, Some(1)), (90, Some(7))]
            {
                let both = [places(formation, count, columns), led(formation, count, columns)];
                assert!(both.iter().all(|places| places.len() == count));
                let each = both.iter().flat_map(|own| (0..count).map(move |at| (own, at, own[at])));
                for (places, index, place) in each {
                    assert!(
                        places[..index].iter().all(|other| other.distance(place) > 0.999),
                        "{formation:?}"
                    );
                }
            }
        }
    }
}
