//! A PNG as heights.

use std::io::Cursor;
use std::path::Path;

use png::{BitDepth, Decoder, Transformations};
use polloi_job::{Place, Result};
use polloi_shot::Picture;

/// The most pixels along either side.
const LARGEST: u32 = 8193;

/// Reads a PNG of any depth. A colour picture gives the mean of red, green and blue.
pub fn read(path: &Path) -> Result<Picture> {
    let bytes = crate::file::read_plain(path)?;
    let file = Place::file(path);
    let unreadable = |cause| {
        file.error(format!("the height map is not a whole PNG: {cause}"))
            .help("save it again as a grey PNG")
    };
    let mut decoder = Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(Transformations::EXPAND);
    let mut reader = decoder.read_info().map_err(unreadable)?;
    let (width, height) = reader.info().size();
    if width.min(height) < 2 || width.max(height) > LARGEST {
        let help = format!("use from 2 to {LARGEST} each way");
        return Err(file.error(format!("the height map is {width} by {height} pixels")).help(help));
    }
    let mut pixels = vec![0; reader.output_buffer_size().unwrap_or(0)];
    let frame = reader.next_frame(&mut pixels).map_err(unreadable)?;
    let (channels, depth) =
        (frame.color_type.samples(), if frame.bit_depth == BitDepth::Sixteen { 2 } else { 1 });
    let colours = if channels > 2 { 3 } else { 1 };
    let value = |pixel: &[u8]| {
        let samples = pixel.chunks(depth).take(colours);
        let sum: f32 = samples
            .map(|sample| f32::from(u16::from_be_bytes([sample[0], sample[depth - 1]])))
            .sum();
        sum / (colours as f32 * f32::from(u16::MAX))
    };
    Ok(Picture {
        width: frame.width,
        values: pixels[..frame.buffer_size()].chunks(channels * depth).map(value).collect(),
    })
}
