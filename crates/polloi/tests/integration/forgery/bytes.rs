//! Changes to the bytes of a record, which reach the decoders.

use xxhash_rust::xxh3::xxh3_64;

use super::Dice;

/// The bytes of a signature and a version, of a record's tag and length, and of its checksum.
pub const PREAMBLE: usize = 12;
const HEAD: usize = 12;
const TAIL: usize = 8;

/// Each of some records that lie end to end.
pub fn records(mut bytes: &[u8]) -> Vec<&[u8]> {
    let next = || {
        let length = u64::from_le_bytes(*bytes.get(4..)?.first_chunk()?) as usize;
        bytes.split_off(..HEAD + length + TAIL)
    };
    std::iter::from_fn(next).collect()
}

/// A record with a change to its body, and the checksum to match.
pub fn rewritten(record: &[u8], change: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let mut body = record[HEAD..record.len() - TAIL].to_vec();
    change(&mut body);
    let [length, checksum] = [body.len() as u64, xxh3_64(&body)].map(u64::to_le_bytes);
    [&record[..4], &length, &body, &checksum].concat()
}

pub fn forge_record(record: &[u8], dice: &mut Dice) -> Vec<u8> {
    rewritten(record, |body| spoil(body, dice))
}

pub fn spoil(body: &mut Vec<u8>, dice: &mut Dice) {
    // Counts and lengths come first.
    let reach = dice.pick(&[200, usize::MAX, usize::MAX, usize::MAX]).min(body.len());
    let at = dice.below(reach);
    let vast: [&[u8]; 3] =
        [&[252, 0, 0, 0, 127], &[253, 255, 255, 255, 255, 255, 255, 255, 255], &[255; 4]];
    match dice.below(12) {
        0 => body.truncate(at),
        1 => drop(body.splice(at..=at, dice.pick(&vast).iter().copied())),
        2 | 3 => body[at..].iter_mut().zip(dice.pick(&vast)).for_each(|(own, new)| *own = *new),
        4 | 5 => body[at] = dice.pick(&[0, 1, 2, 32, 127, 128, 250, 255]),
        _ => body[at] ^= 1 << dice.below(8),
    }
}

/// A cache with one record changed, left out or repeated, and what was done.
pub fn forge(file: &[u8], dice: &mut Dice) -> (Vec<u8>, String) {
    let mut all = records(&file[PREAMBLE..]);
    let is_large = |at: &usize| all[*at].len() > 200;
    let tries = [(); 3].map(|()| dice.below(all.len()));
    let at = tries.into_iter().find(is_large).unwrap_or(tries[0]);
    let how = format!("the bytes of record {at}, {}", all[at][..4].escape_ascii());
    let forged = match dice.below(20) {
        0 => all[at].repeat(dice.pick(&[0, 2])),
        _ => forge_record(all[at], dice),
    };
    all[at] = &forged;
    ([&file[..PREAMBLE], &all.concat()].concat(), how)
}
