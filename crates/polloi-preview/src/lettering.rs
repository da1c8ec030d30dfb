//! Text on a picture, in capitals of five by seven dots.

use crate::picture::{Picture, Pixel};

/// Dots from one letter to the next.
pub const PITCH: u32 = 6;

const LETTERS: &str = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ-_.,:()/| +?";
/// For each of [`LETTERS`], seven rows of five bits.
#[rustfmt::skip]
const GLYPHS: [[u8; 7]; LETTERS.len()] = [
    [14, 17, 17, 17, 17, 17, 14], [4, 12, 4, 4, 4, 4, 14], [14, 17, 1, 2, 4, 8, 31],
    [30, 1, 1, 14, 1, 1, 30], [2, 6, 10, 18, 31, 2, 2], [31, 16, 30, 1, 1, 17, 14],
    [6, 8, 16, 30, 17, 17, 14], [31, 1, 2, 4, 4, 4, 4], [14, 17, 17, 14, 17, 17, 14],
    [14, 17, 17, 15, 1, 2, 12], [14, 17, 17, 31, 17, 17, 17], [30, 17, 17, 30, 17, 17, 30],
    [14, 17, 16, 16, 16, 17, 14], [30, 17, 17, 17, 17, 17, 30], [31, 16, 16, 30, 16, 16, 31],
    [31, 16, 16, 30, 16, 16, 16], [14, 17, 16, 23, 17, 17, 15], [17, 17, 17, 31, 17, 17, 17],
    [14, 4, 4, 4, 4, 4, 14], [7, 2, 2, 2, 2, 18, 12], [17, 18, 20, 24, 20, 18, 17],
    [16, 16, 16, 16, 16, 16, 31], [17, 27, 21, 21, 17, 17, 17], [17, 17, 25, 21, 19, 17, 17],
    [14, 17, 17, 17, 17, 17, 14], [30, 17, 17, 30, 16, 16, 16], [14, 17, 17, 17, 21, 18, 13],
    [30, 17, 17, 30, 20, 18, 17], [15, 16, 16, 14, 1, 1, 30], [31, 4, 4, 4, 4, 4, 4],
    [17, 17, 17, 17, 17, 17, 14], [17, 17, 17, 17, 17, 10, 4], [17, 17, 17, 21, 21, 21, 10],
    [17, 17, 10, 4, 10, 17, 17], [17, 17, 10, 4, 4, 4, 4], [31, 1, 2, 4, 8, 16, 31],
    [0, 0, 0, 14, 0, 0, 0], [0, 0, 0, 0, 0, 0, 31], [0, 0, 0, 0, 0, 12, 12],
    [0, 0, 0, 0, 12, 4, 8], [0, 12, 12, 0, 12, 12, 0], [2, 4, 8, 8, 8, 4, 2],
    [8, 4, 2, 2, 2, 4, 8], [1, 1, 2, 4, 8, 16, 16], [4; 7], [0; 7], [0, 4, 4, 31, 4, 4, 0],
    [14, 17, 1, 2, 4, 0, 4],
];

impl Picture {
    /// Writes as much text as fits, with `scale` pixels to a dot. Gives the column where it ends.
    pub fn write(&mut self, text: &str, [mut left, top]: [u32; 2], scale: u32, ink: Pixel) -> u32 {
        let dot = Self::new([scale; 2], ink);
        for letter in text.chars().take(self.size[0] as usize) {
            let glyph = LETTERS.find(letter.to_ascii_uppercase()).unwrap_or(LETTERS.len() - 1);
            for (row, bits) in (0..).zip(GLYPHS[glyph]) {
                for column in (0..5).filter(|column| bits & (16 >> column) != 0) {
                    self.paste(&dot, [left + column * scale, top + row * scale]);
                }
            }
            left += PITCH * scale;
        }
        left
    }
}
