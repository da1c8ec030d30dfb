//! One number for each agent of a block, which costs a byte in a step in which it does not change.

use std::array::from_fn;

use crate::channel::{BLOCK, add_changed, pack_changed};
use crate::packing::GROUP;

/// The byte that opens a step: nobody's number changed, all are now alike, or some changed.
const UNCHANGED: u8 = 0;
const ALIKE: u8 = 1;
const CHANGED: u8 = 2;

/// The numbers at the last step that was coded. Before a chunk's first step they are all 0.
#[derive(Clone)]
pub(crate) struct Column(pub [i32; BLOCK]);

impl Default for Column {
    fn default() -> Self {
        Self([0; BLOCK])
    }
}

impl Column {
    /// Writes the next step of a block of `agents`. Any whom `numbers` leave out have 0.
    #[inline]
    pub fn push(&mut self, agents: usize, numbers: impl Iterator<Item = i32>, out: &mut Vec<u8>) {
        let mut next = [0; BLOCK];
        next[..agents].iter_mut().zip(numbers).for_each(|(own, number)| *own = number);
        if next == self.0 {
            return out.push(UNCHANGED);
        }
        if next[1..agents] == next[..agents - 1] {
            out.push(ALIKE);
            out.extend_from_slice(&next[0].to_le_bytes());
        } else {
            out.push(CHANGED);
            let groups = next.as_chunks::<GROUP>().0.iter().zip(self.0.as_chunks::<GROUP>().0);
            for (next, last) in groups.take(agents.div_ceil(GROUP)) {
                pack_changed(&[from_fn(|lane| next[lane].wrapping_sub(last[lane]))], out);
            }
        }
        self.0 = next;
    }

    /// Reads the next step of a block of `agents`, and moves `stream` past it.
    pub fn advance(&mut self, agents: usize, stream: &mut &[u8]) -> Option<()> {
        let word = |stream: &mut &[u8]| <[u8; 4]>::try_from(stream.split_off(..4)?).ok();
        match *stream.split_off_first()? {
            UNCHANGED => (),
            ALIKE => self.0[..agents].fill(i32::from_le_bytes(word(stream)?)),
            CHANGED => {
                for group in &mut self.0.as_chunks_mut().0[..agents.div_ceil(GROUP)] {
                    let mask = u32::from_le_bytes(word(stream)?);
                    if mask != 0 {
                        add_changed(stream, mask, [group])?;
                    }
                }
            }
            _ => return None,
        }
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Codes the steps, checks that they come back, and gives the bytes of each.
    fn coded(steps: &[Vec<i32>]) -> Vec<Vec<u8>> {
        let (mut writing, mut reading) = <(Column, Column)>::default();
        let code = |numbers: &Vec<i32>| {
            let mut bytes = Vec::new();
            writing.push(numbers.len(), numbers.iter().copied(), &mut bytes);
            for length in 0..bytes.len() {
                assert!(reading.clone().advance(numbers.len(), &mut &bytes[..length]).is_none());
            }
            let mut stream = &bytes[..];
            reading.advance(numbers.len(), &mut stream).unwrap();
            assert_eq!((&reading.0[..numbers.len()], stream.len()), (&numbers[..], 0));
            bytes
        };
        steps.iter().map(code).collect()
    }

    #[test]
    fn any_bits_come_back_in_a_block_of_any_size() {
        for agents in [1, 2, 31, 32, 33, 255, 256] {
            let noise = |every: i32| {
                let number = |agent: i32| agent.wrapping_mul(0x5bd1_e995) ^ i32::MIN;
                (0..agents).map(move |agent| if agent % every == 0 { number(agent) } else { 7 })
            };
            coded(&[1, 1, 40, 3, 1000, 1].map(|every| noise(every).collect()));
        }
    }

    #[test]
    fn the_documented_example_holds() {
        let steps = [vec![0, 0, 0], vec![5, 5, 5], vec![5, 5, 5], vec![5, 4, 5]];
        let expected: [&[u8]; 4] = [&[0], &[1, 5, 0, 0, 0], &[0], &[2, 2, 0, 0, 0, 1, 1]];
        assert_eq!(coded(&steps), expected);
    }
}
