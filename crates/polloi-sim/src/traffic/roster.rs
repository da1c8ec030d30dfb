//! The blocks of agents that anybody is present in, so that stages pass over the others unread.

use std::ops::Range;

use polloi_motion::{Sample, State};
use rayon::iter::plumbing::{Producer, ProducerCallback};
use rayon::prelude::*;

/// Agents in a block, which one thread takes whole.
const BLOCK: usize = 256;

/// It changes no result: a stage does nothing for the absent in any case.
pub(crate) struct Roster {
    agents: usize,
    /// In order.
    blocks: Vec<usize>,
    /// Those that had anybody in them at the last review.
    occupied: Vec<usize>,
}

impl Roster {
    /// Every block of so many agents.
    pub fn full(agents: usize) -> Self {
        let blocks = Vec::from_iter(0..agents.div_ceil(BLOCK));
        Self { agents, occupied: blocks.clone(), blocks }
    }

    fn span(&self, block: usize) -> Range<usize> {
        block * BLOCK..self.agents.min((block + 1) * BLOCK)
    }

    /// Adds the blocks of `entrants`, and drops those that are empty. One that has just emptied
    /// stays for a step, in which stages forget its last agents. Returns whether anything changed.
    pub fn review(&mut self, samples: &[Sample], entrants: &[usize]) -> bool {
        let mut blocks = std::mem::take(&mut self.occupied);
        blocks.extend(entrants.iter().map(|agent| agent / BLOCK));
        blocks.sort_unstable();
        blocks.dedup();
        let is_occupied = |&block: &usize| {
            samples[self.span(block)].iter().any(|sample| sample.state() != State::Absent)
        };
        self.occupied = blocks.iter().copied().filter(is_occupied).collect();
        std::mem::replace(&mut self.blocks, blocks) != self.blocks
    }

    /// All who may be present, in order.
    pub fn agents(&self) -> impl Iterator<Item = usize> {
        self.blocks.iter().flat_map(|&block| self.span(block))
    }

    /// Whether any of these agents may be present.
    pub fn has_any(&self, agents: Range<usize>) -> bool {
        let first = self.blocks.partition_point(|&block| block < agents.start / BLOCK);
        self.blocks.get(first).is_some_and(|&block| block * BLOCK < agents.end)
    }

    /// Calls `each` on the current pool with the number and the item of all who may be present.
    /// There is an item for every agent.
    pub fn for_each<Items>(&self, items: Items, each: impl Fn((usize, Items::Item)) + Sync)
    where
        Items: IntoParallelIterator<Iter: IndexedParallelIterator>,
    {
        let visit = Visit { roster: self, blocks: &self.blocks, first: 0, each: &each };
        items.into_par_iter().with_producer(visit);
    }
}

/// Some blocks, among items that start with that of the agent `first`.
struct Visit<'a, Each> {
    roster: &'a Roster,
    blocks: &'a [usize],
    first: usize,
    each: &'a Each,
}

impl<Item, Each: Fn((usize, Item)) + Sync> ProducerCallback<Item> for Visit<'_, Each> {
    type Output = ();

    fn callback<Items: Producer<Item = Item>>(self, items: Items) {
        match *self.blocks {
            [] => {}
            [block] => {
                let span = self.roster.span(block);
                let items = items.split_at(span.start - self.first).1.split_at(span.len()).0;
                span.zip(items.into_iter()).for_each(self.each);
            }
            _ => {
                let (early, late) = self.blocks.split_at(self.blocks.len() / 2);
                let first = late[0] * BLOCK;
                let (before, after) = items.split_at(first - self.first);
                let (early, late) =
                    (Visit { blocks: early, ..self }, Visit { blocks: late, first, ..self });
                rayon::join(|| early.callback(before), || late.callback(after));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_blocks_that_are_or_have_just_been_occupied_are_visited() {
        let (mut roster, mut samples) = (Roster::full(1100), vec![Sample::default(); 1100]);
        let mut visited = |samples: &[Sample], entrants: &[usize]| {
            roster.review(samples, entrants);
            let mut marks = vec![usize::MAX; samples.len()];
            roster.for_each(&mut marks, |(agent, mark)| *mark = agent);
            let marked = (0..marks.len()).filter(|&agent| marks[agent] == agent);
            assert!(marked.eq(roster.agents()));
            assert_eq!(roster.has_any(512..1024), roster.blocks.contains(&3));
            roster.blocks.clone()
        };
        samples[300].state = State::Idle as i32;
        assert_eq!(visited(&samples, &[]), [0, 1, 2, 3, 4]);
        samples[1099].state = State::Idle as i32;
        assert_eq!(visited(&samples, &[1099]), [1, 4]);
        samples[300].state = State::Absent as i32;
        assert_eq!(visited(&samples, &[]), [1, 4]);
        assert_eq!(visited(&samples, &[]), [4]);
    }
}
