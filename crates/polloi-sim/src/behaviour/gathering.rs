//! How many are going to each destination, so that a crowd settles round one and does not press on.

use polloi_brain::{Destination, Intent};
use rayon::prelude::*;

use crate::simulation::TASK;

#[derive(Default)]
pub(super) struct Gatherings {
    /// For each agent, and then in order, with those who share none last.
    keys: Vec<u64>,
    /// Each point, and how many go there.
    counts: Vec<(u64, u32)>,
}

const NONE: u64 = u64::MAX;

fn key(destination: &Destination) -> u64 {
    let [x, _, z] = destination.at.to_array().map(|part| u64::from(part.to_bits()));
    if destination.shared { x << 32 | z } else { NONE }
}

impl Gatherings {
    pub fn count(&mut self, intents: &[Intent]) {
        let keys = intents.par_iter().with_min_len(4 * TASK);
        keys.map(|intent| intent.destination.as_ref().map_or(NONE, key))
            .collect_into_vec(&mut self.keys);
        self.keys.retain(|&key| key != NONE);
        self.keys.sort_unstable();
        self.counts.clear();
        self.counts.extend(self.keys.chunk_by(u64::eq).map(|alike| (alike[0], alike.len() as u32)));
    }

    /// How many besides one agent go to its destination.
    pub fn others(&self, destination: &Destination) -> u32 {
        let found = destination
            .shared
            .then(|| self.counts.binary_search_by_key(&key(destination), |own| own.0));
        found.and_then(Result::ok).map_or(0, |at| self.counts[at].1 - 1)
    }
}
