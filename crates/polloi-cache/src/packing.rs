//! Small signed numbers in as few bits as the largest of their group needs.

/// The most numbers in a group.
pub(crate) const GROUP: usize = 32;

#[inline(always)]
fn zigzag(number: i32) -> u32 {
    ((number << 1) ^ (number >> 31)) as u32
}

/// Writes the width in bits, then each number zigzagged, low bits first.
pub(crate) fn pack(numbers: &[i32], out: &mut Vec<u8>) {
    let mut padded = [0; GROUP];
    padded[..numbers.len()].copy_from_slice(numbers);
    pack_padded(&padded, numbers.len(), out);
}

/// The same for `count` numbers that are followed by zeros, up to a multiple of eight.
#[inline(always)]
pub(crate) fn pack_padded<const PADDED: usize>(
    numbers: &[i32; PADDED],
    count: usize,
    out: &mut Vec<u8>,
) {
    let (mut zigzags, mut all) = ([0; PADDED], 0);
    for (own, &number) in zigzags.iter_mut().zip(numbers) {
        *own = zigzag(number);
        all |= *own;
    }
    let width = (u32::BITS - all.leading_zeros()) as usize;
    out.push(width as u8);
    match width {
        0 => return,
        17.. => return pack_wide(&zigzags[..count], width, out),
        _ => (),
    }
    // Joining neighbours, and then those pairs, is work that vectors can do.
    let (mut twos, mut fours) = ([0; GROUP / 2], [0; GROUP / 4]);
    for (two, [low, high]) in twos.iter_mut().zip(zigzags.as_chunks().0) {
        *two = low | high << width;
    }
    for (four, &[low, high]) in fours.iter_mut().zip(twos[..PADDED / 2].as_chunks().0) {
        *four = u64::from(low) | u64::from(high) << (2 * width);
    }
    let start = out.len();
    out.extend_from_slice(&[0; 2 * GROUP][..2 * PADDED]);
    let bytes = &mut out[start..start + 2 * PADDED];
    for (index, &[low, high]) in fours[..PADDED / 4].as_chunks().0.iter().enumerate() {
        let eight = u128::from(low) | u128::from(high) << (4 * width);
        bytes[index * width..][..16].copy_from_slice(&eight.to_le_bytes());
    }
    out.truncate(start + (count * width).div_ceil(8));
}

#[inline(never)]
fn pack_wide(zigzags: &[u32], width: usize, out: &mut Vec<u8>) {
    let (mut pending, mut held) = (0_u64, 0);
    for &own in zigzags {
        (pending, held) = (pending | u64::from(own) << held, held + width);
        if held >= 32 {
            out.extend_from_slice(&(pending as u32).to_le_bytes());
            (pending, held) = (pending >> 32, held - 32);
        }
    }
    out.extend_from_slice(&pending.to_le_bytes()[..held.div_ceil(8)]);
}

/// A packed group.
#[derive(Clone, Copy, Default)]
pub(crate) struct Run<'a> {
    width: usize,
    /// Its bits and all that follow them, so that a number can be read as part of a whole word.
    bytes: &'a [u8],
}

impl<'a> Run<'a> {
    /// Moves `input` past a group of `count` numbers.
    #[inline(always)]
    pub fn take(input: &mut &'a [u8], count: usize) -> Option<Self> {
        let width = usize::from(*input.split_off_first().filter(|&&width| width <= 32)?);
        let bytes = *input;
        input.split_off(..(width * count).div_ceil(8))?;
        Some(Self { width, bytes })
    }

    /// One of its numbers, which must exist.
    #[inline(always)]
    pub fn number(&self, index: usize) -> i32 {
        let bit = index * self.width;
        let word = u64::from_le_bytes(padded(&self.bytes[bit / 8..]));
        signed(((word >> (bit % 8)) & ((1 << self.width) - 1)) as u32)
    }
}

/// Reads a group into `numbers`, and moves `input` past it.
#[inline(always)]
pub(crate) fn unpack(input: &mut &[u8], numbers: &mut [i32]) -> Option<()> {
    let run = Run::take(input, numbers.len())?;
    macro_rules! by_width {
        ($($width:literal)*) => {
            match (run.width, run.bytes.first_chunk(), <&mut [i32; GROUP]>::try_from(&mut *numbers)) {
                $(($width, Some(bytes), Ok(numbers)) => spread::<$width>(bytes, numbers),)*
                _ => numbers.iter_mut().enumerate().for_each(|(at, own)| *own = run.number(at)),
            }
        };
    }
    by_width!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16);
    Some(())
}

/// A whole group of a known width. Eight numbers fill whole bytes, so every shift is a constant.
fn spread<const WIDTH: usize>(bytes: &[u8; 2 * GROUP], numbers: &mut [i32; GROUP]) {
    for (index, eight) in numbers.as_chunks_mut::<8>().0.iter_mut().enumerate() {
        let word = u128::from_le_bytes(padded(&bytes[index * WIDTH..]));
        *eight = std::array::from_fn(|at| (word >> (at * WIDTH)) as i32 & ((1 << WIDTH) - 1));
    }
    numbers.iter_mut().for_each(|number| *number = signed(*number as u32));
}

/// The first bytes, with zeros for any that are missing.
#[inline(always)]
fn padded<const COUNT: usize>(bytes: &[u8]) -> [u8; COUNT] {
    match bytes.first_chunk() {
        Some(first) => *first,
        None => std::array::from_fn(|at| bytes.get(at).copied().unwrap_or(0)),
    }
}

#[inline(always)]
fn signed(zigzag: u32) -> i32 {
    (zigzag >> 1) as i32 ^ -((zigzag & 1) as i32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_width_and_length_comes_back() {
        for (shift, length) in
            (0..32).flat_map(|shift| [0, 1, 7, GROUP].map(|length| (shift, length)))
        {
            let numbers: Vec<i32> = (0..length as i32)
                .map(|at| (i32::MIN ^ at.wrapping_mul(0x5bd1_e995)) >> shift)
                .collect();
            let (mut bytes, mut back) = (Vec::new(), vec![0; length]);
            pack(&numbers, &mut bytes);
            let mut input = &bytes[..];
            unpack(&mut input, &mut back).unwrap();
            assert_eq!((&back, input.len()), (&numbers, 0));

            // Far from the end of a stream, whole groups take a faster way.
            bytes.extend([0xff; 2 * GROUP]);
            let (mut input, mut back) = (&bytes[..], vec![7; length]);
            unpack(&mut input, &mut back).unwrap();
            assert_eq!((back, input.len()), (numbers, 2 * GROUP));
        }
    }

    #[test]
    fn the_documented_example_holds() {
        let mut bytes = Vec::new();
        pack(&[1, -1, 3], &mut bytes);
        assert_eq!(bytes, [3, 0b1000_1010, 0b1]);
    }
}
