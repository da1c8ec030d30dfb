//! The GIF file. Every frame shares one palette and one dither, so that nothing still flickers.

use std::ops::RangeInclusive;
use std::path::Path;

use color_quant::NeuQuant;
use polloi_job::{Error, Job, Output, Result};
use rayon::prelude::*;

use crate::picture::Picture;
use crate::scene::Scene;

/// The frames that the palette is learnt from, and the pixels that it takes from each.
const STUDIED_FRAMES: usize = 5;
const STUDIED_PIXELS: usize = 60_000;
/// Bayer's ordered dither.
const DITHER: [[u8; 4]; 4] = [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]];

struct Palette {
    /// Red, green and blue in turn.
    colors: Vec<u8>,
    /// The nearest entry to each colour of six bits a channel.
    nearest: Vec<u8>,
}

/// Writes a GIF that loops.
pub fn write(
    scene: &Scene,
    frames: RangeInclusive<i32>,
    fps: f64,
    path: &Path,
    job: &mut Job,
) -> Result<()> {
    let failed = |cause: gif::EncodingError| Error::writing(path, &cause);
    let mut output = Output::create(path)?;
    let shown = schedule(frames, fps);
    let palette = job.run(|| Palette::learn(scene, &shown))?;
    let [width, height] = scene.size().map(|side| side as u16);
    let encoder = gif::Encoder::new(output.stream(), width, height, &palette.colors);
    let mut encoder = encoder.map_err(failed)?;
    encoder.set_repeat(gif::Repeat::Infinite).map_err(failed)?;
    let mut picture = Some(job.run(|| scene.draw(shown[0].0))?);
    for (index, &(_, delay)) in shown.iter().enumerate() {
        let drawn = picture.expect("each frame is drawn before its turn");
        let compress = || {
            let buffer = palette.indices(&drawn).into();
            let mut image = gif::Frame { width, height, delay, buffer, ..gif::Frame::default() };
            image.make_lzw_pre_encoded();
            image
        };
        // One thread compresses a frame while the others draw the next.
        let draw = || shown.get(index + 1).map(|own| scene.draw(own.0)).transpose();
        let (image, next) = job.run(|| rayon::join(compress, draw));
        encoder.write_lzw_pre_encoded_frame(&image).map_err(failed)?;
        picture = next?;
        job.progress("drawing", index + 1, shown.len())?;
    }
    encoder.into_inner().map_err(failed)?;
    output.finish()
}

/// The frames to show, each with its hundredths of a second, rounded so that no error builds up.
/// Browsers slow any delay under two to ten, so a rate above 50 skips frames.
fn schedule(frames: RangeInclusive<i32>, fps: f64) -> Vec<(i32, u16)> {
    let (stride, count) = ((fps / 50.0).ceil() as usize, frames.clone().count());
    let time = |index: usize| (index.min(count) as f64 * 100.0 / fps).round();
    let delay = |index| ((time(index + stride) - time(index)) as u16).max(2);
    frames.enumerate().step_by(stride).map(|(index, frame)| (frame, delay(index))).collect()
}

impl Palette {
    fn learn(scene: &Scene, shown: &[(i32, u16)]) -> Result<Self> {
        let (mut studied, count) = (Vec::new(), STUDIED_FRAMES.min(shown.len()));
        for index in 0..count {
            let picture = scene.draw(shown[index * (shown.len() - 1) / (count - 1).max(1)].0)?;
            let pixels = picture.pixels.iter().step_by((picture.pixels.len() / STUDIED_PIXELS) | 1);
            studied.extend(pixels.flat_map(|&[red, green, blue]| [red, green, blue, 255]));
        }
        let network = NeuQuant::new(1, 256, &studied);
        let nearest = |cell: u32| {
            let [red, green, blue] = [12, 6, 0].map(|shift| ((cell >> shift) as u8 & 63) * 4 + 2);
            network.index_of(&[red, green, blue, 255]) as u8
        };
        let nearest = (0..1 << 18).into_par_iter().map(nearest).collect();
        Ok(Self { colors: network.color_map_rgb(), nearest })
    }

    fn indices(&self, picture: &Picture) -> Vec<u8> {
        let mut indices = Vec::with_capacity(picture.pixels.len());
        for (row, dither) in
            picture.pixels.chunks(picture.size[0] as usize).zip(DITHER.iter().cycle())
        {
            indices.extend(row.iter().enumerate().map(|(column, pixel)| {
                let nudge = (dither[column % 4] / 2) as i8 - 4;
                let levels = pixel.map(|level| usize::from(level.saturating_add_signed(nudge) / 4));
                self.nearest[levels[0] << 12 | levels[1] << 6 | levels[2]]
            }));
        }
        indices
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_rate_plays_for_the_length_of_the_shot() {
        for (fps, count, hundredths) in [(24.0, 240, 1000), (23.976, 240, 1001), (60.0, 120, 400)] {
            let shown = schedule(1001..=1240, fps);
            assert_eq!(shown.len(), count);
            assert_eq!(shown.iter().map(|shown| shown.1).sum::<u16>(), hundredths);
        }
    }
}
