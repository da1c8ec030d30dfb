//! Contact sheets: consecutive frames side by side, each with its number.

use std::ops::RangeInclusive;

use polloi_job::{Error, Job, Result};

use crate::lettering::PITCH;
use crate::picture::{Picture, Pixel};
use crate::scene::Scene;

const MOST_TILES: u64 = 120;
pub const MOST_PIXELS: u64 = 64_000_000;
/// The pixels between tiles.
const GUTTER: u32 = 2;
pub const PAPER: Pixel = [24, 26, 30];
pub const INK: Pixel = [240; 3];

/// The layout of a sheet.
pub struct Sheet {
    frames: RangeInclusive<i32>,
    count: u32,
    columns: u32,
    /// From one tile to the next.
    pitch: [u32; 2],
}

impl Sheet {
    /// Lays the frames out to suit a wide screen, in full rows where it can.
    pub fn new(frames: RangeInclusive<i32>, tile: [u32; 2]) -> Result<Self> {
        let count = u64::from(frames.end().abs_diff(*frames.start())) + 1;
        let [width, height] = tile;
        let most = (MOST_PIXELS / u64::from(width * height)).min(MOST_TILES);
        if count > most {
            let message = format!("{count} frames of {width}x{height} are too many for one sheet");
            let help =
                format!("a sheet holds {most} at this size; a .gif or .mp4 holds any number");
            return Err(Error::new(message).help(help));
        }
        let count = count as u32;
        let awkwardness = |&columns: &u32| {
            let rows = count.div_ceil(columns);
            let shape = f64::from(columns * width) / f64::from(rows * height) / 1.9;
            shape.max(shape.recip()) + 2.0 * f64::from(columns * rows - count) / f64::from(count)
        };
        let columns = (1..=count).min_by(|a, b| awkwardness(a).total_cmp(&awkwardness(b)));
        Ok(Self {
            frames,
            count,
            columns: columns.unwrap_or(1),
            pitch: tile.map(|side| side + GUTTER),
        })
    }

    pub fn draw(&self, scene: &Scene, job: &mut Job) -> Result<Picture> {
        let ([across, down], rows) = (self.pitch, self.count.div_ceil(self.columns));
        let mut sheet = Picture::new([self.columns * across - GUTTER, rows * down - GUTTER], PAPER);
        for (index, frame) in (0..).zip(self.frames.clone()) {
            let mut tile = job.run(|| scene.draw(frame))?;
            tile.paste(&label(frame, (down / 200).max(1)), [0, 0]);
            sheet.paste(&tile, [index % self.columns * across, index / self.columns * down]);
            job.progress("drawing", index as usize + 1, self.count as usize)?;
        }
        Ok(sheet)
    }
}

/// A frame's number, with `scale` pixels to each bit of a glyph.
fn label(frame: i32, scale: u32) -> Picture {
    let text = frame.to_string();
    let mut label = Picture::new([(PITCH * text.len() as u32 + 3) * scale, 11 * scale], PAPER);
    label.write(&text, [2 * scale; 2], scale, INK);
    label
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn twelve_frames_fill_their_rows_whichever_way_the_tiles_lie() {
        let columns = |tile| Sheet::new(1..=12, tile).unwrap().columns;
        assert_eq!((columns([320, 480]), columns([480, 270])), (6, 4));
    }

    #[test]
    fn a_label_spells_a_negative_frame() {
        let label = label(-1, 1);
        let middle = label.pixels.chunks(label.size[0] as usize).nth(5).unwrap();
        let middle: String = middle.iter().map(|&at| if at == INK { '#' } else { '.' }).collect();
        assert_eq!(middle, "...###....#....");
    }
}
