//! The blows and impacts of those who replay, in the new shot's numbers.

use polloi_cache::{Cache, Contact, Hit, Striker};
use polloi_job::Result;
use polloi_shot::Shot;

/// Each after its step, in order of step. One is dropped if its other party does not replay.
pub(super) fn kept(cache: &Cache, shot: &Shot, pairs: [&[usize]; 2]) -> Result<Vec<(usize, Hit)>> {
    let mut numbers = vec![None; cache.shot().agents.len()];
    std::iter::zip(pairs[0], pairs[1])
        .for_each(|(&own, &source)| numbers[source] = Some(own as u32));
    let shape = |theirs: u32| {
        let name = &cache.shot().shapes[theirs as usize].name;
        Some(shot.shapes.iter().position(|own| own.name == *name)? as u32)
    };
    let renumbered = |(step, mut hit): (usize, Hit)| {
        hit.agent = numbers[hit.agent as usize]?;
        match &mut hit.contact {
            Contact::Blow { target: other, .. }
            | Contact::Impact { by: Striker::Agent(other), .. } => {
                *other = numbers[*other as usize]?;
            }
            Contact::Impact { by: Striker::Shape(by), .. } => *by = shape(*by)?,
        }
        Some((step, hit))
    };
    Ok(cache.hits()?.into_iter().filter_map(renumbered).collect())
}
