//! Small random changes to a file.

use std::ops::Range;

/// At or just past the ends of the types and ranges that readers use.
const NUMBERS: &str = "0 0 -0 1 -1 2 3 0.5 -0.5 7 90 180 255 256 999 -999 0.001 1e-6 1e-20 1e-45 \
    1e-300 20000001 -20000001 2147483647 2147483648 -2147483649 4294967295 4294967296 9e15 \
    18446744073709551615 1e19 1e30 -1e30 3e38 1e308 -1e308 1e999 nan inf -inf";
const SIGNS: &str =
    "\" ' “ ” \\ / ( ) [ ] { } , ; . : | # = - * é İ 群 \u{feff} \u{a0} \0 \t \n \r";

/// SplitMix64.
pub struct Dice(pub u64);

impl Dice {
    pub fn below(&mut self, count: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let bits = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        (bits ^ bits >> 31) as usize % count
    }

    pub fn pick<'a, T>(&mut self, among: &'a [T]) -> &'a T {
        &among[self.below(among.len())]
    }

    pub fn word(&mut self, among: &'static str) -> &'static str {
        self.pick::<&str>(&Vec::from_iter(among.split(' ')))
    }

    /// Files of motion have most of their structure at the start, so that is favoured.
    fn run(&mut self, bytes: &[u8], is_within: fn(&u8) -> bool) -> Range<usize> {
        let reach = if self.below(2) == 0 { bytes.len() } else { bytes.len().min(1500) };
        let (mut runs, mut start) = (Vec::new(), 0);
        for chunk in bytes[..reach].chunk_by(|one, next| is_within(one) == is_within(next)) {
            runs.extend(is_within(&chunk[0]).then_some(start..start + chunk.len()));
            start += chunk.len();
        }
        if runs.is_empty() { 0..0 } else { self.pick(&runs).clone() }
    }

    /// From one to four changes.
    pub fn mutate(&mut self, bytes: &mut Vec<u8>) {
        for _ in 0..*self.pick(&[1, 1, 1, 2, 2, 4]) {
            let (range, new) = self.change(bytes);
            bytes.splice(range, new);
        }
    }

    fn change(&mut self, bytes: &[u8]) -> (Range<usize>, Vec<u8>) {
        let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
        let is_line = |byte: &u8| *byte != b'\n';
        let at = self.below(bytes.len() + 1);
        let one = at..bytes.len().min(at + 1);
        match self.below(16) {
            0 => (one, vec![self.below(256) as u8]),
            1 => (at..at, self.word(SIGNS).repeat(*self.pick(&[1, 1, 2, 300])).into()),
            2 => (at..bytes.len().min(at + *self.pick(&[1, 4, 40, 1 << 30])), Vec::new()),
            3 => (self.run(bytes, is_word), Vec::new()),
            4 | 5 => (self.run(bytes, is_word), bytes[self.run(bytes, is_word)].into()),
            6 | 7 => (self.run(bytes, is_line), Vec::new()),
            8 | 9 => {
                let (before, line) = (self.run(bytes, is_line).start, self.run(bytes, is_line));
                (before..before, [&bytes[line], b"\n"].concat())
            }
            _ => {
                let number = self.run(bytes, u8::is_ascii_digit);
                let is_part = |byte: &&u8| byte.is_ascii_digit() || b".-".contains(byte);
                let start =
                    number.start - bytes[..number.start].iter().rev().take_while(is_part).count();
                let end = number.end + bytes[number.end..].iter().take_while(is_part).count();
                (start..end, self.word(NUMBERS).into())
            }
        }
    }
}
