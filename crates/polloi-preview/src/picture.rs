//! Finished pixels, and the PNG file.

use std::io::Write;
use std::path::Path;
use std::sync::LazyLock;

use glam::Vec3;
use polloi_job::{Error, Output, Result};

/// Red, green and blue, with a gamma of 2.2.
pub type Pixel = [u8; 3];

const LEVELS: usize = 2048;
/// Indexed by the square root of the light, so that dark shades have entries enough.
static GAMMA: LazyLock<[u8; LEVELS]> = LazyLock::new(|| {
    std::array::from_fn(|at| {
        (libm::powf(at as f32 / (LEVELS - 1) as f32, 2.0 / 2.2) * 255.0).round() as u8
    })
});

/// Rows of pixels, from the top.
pub struct Picture {
    pub size: [u32; 2],
    pub pixels: Vec<Pixel>,
}

/// The pixel for a linear colour.
#[inline]
pub fn encode(color: Vec3) -> Pixel {
    let level = |light: f32| usize::from((light.sqrt() * LEVELS as f32) as u16);
    color.to_array().map(|light| GAMMA[level(light).min(LEVELS - 1)])
}

impl Picture {
    pub fn new(size: [u32; 2], color: Pixel) -> Self {
        Self { size, pixels: vec![color; size[0] as usize * size[1] as usize] }
    }

    /// Copies in as much of another picture as fits, with its top left corner at `corner`.
    pub fn paste(&mut self, other: &Self, corner: [u32; 2]) {
        let rows = self.pixels.chunks_mut(self.size[0] as usize).skip(corner[1] as usize);
        for (row, source) in rows.zip(other.pixels.chunks(other.size[0] as usize)) {
            row.iter_mut().skip(corner[0] as usize).zip(source).for_each(|(to, from)| *to = *from);
        }
    }

    /// Writes a PNG.
    pub fn save(&self, path: &Path) -> Result<()> {
        let mut output = Output::create(path)?;
        self.write_png(output.stream()).map_err(|cause| Error::writing(path, &cause))?;
        output.finish()
    }

    pub fn write_png(&self, stream: impl Write) -> std::result::Result<(), png::EncodingError> {
        let mut encoder = png::Encoder::new(stream, self.size[0], self.size[1]);
        encoder.set_color(png::ColorType::Rgb);
        // The default takes several times as long, and gains little on a picture of a crowd.
        encoder.set_deflate_compression(png::DeflateCompression::Level(2));
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.pixels.as_flattened())?;
        writer.finish()
    }
}
