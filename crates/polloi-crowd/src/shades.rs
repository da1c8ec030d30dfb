//! Textures as a colour for each triangle, which is all that a preview or a viewport shows.

use std::io::Cursor;

use glam::{Vec2, Vec3, vec3};
use polloi_motion::udim::tile_at;
use polloi_motion::{Body, Wardrobe, linear};
use zune_jpeg::JpegDecoder;

/// Where a triangle is sampled, as weights of its corners.
const SAMPLES: [Vec3; 4] =
    [Vec3::splat(1.0 / 3.0), vec3(0.6, 0.2, 0.2), vec3(0.2, 0.6, 0.2), vec3(0.2, 0.2, 0.6)];
/// The most pixels that are kept each way.
const SIDE: usize = 512;
/// The most bytes that a picture may decode to.
const LARGEST: usize = 1 << 29;
/// What stands for a texture that is neither a PNG nor a JPEG, in linear RGB.
const UNREAD: Vec3 = Vec3::splat(0.45);

/// A wardrobe's textures, decoded.
pub struct Pictures<'a> {
    wardrobe: &'a Wardrobe,
    /// For each texture, those of its files that could be decoded, each after its tile's number.
    pictures: Vec<Vec<(Option<u32>, Picture)>>,
}

/// For each texture of a wardrobe, the linear colour that it gives each triangle of one mesh. It is
/// empty for a texture that none of them can have.
pub type Shades = Vec<Vec<Vec3>>;

struct Picture {
    width: usize,
    /// In sRGB, top row first.
    pixels: Vec<[u8; 3]>,
}

impl<'a> Pictures<'a> {
    /// Decodes the textures.
    pub fn new(wardrobe: &'a Wardrobe) -> Self {
        let decode = |(tile, bytes)| Some((tile, Picture::decode(bytes)?));
        let files = wardrobe.textures.iter().map(|own| own.files().into_iter());
        let pictures = files.map(|files| files.filter_map(decode).collect()).collect();
        Self { wardrobe, pictures }
    }

    /// The colours of one of the wardrobe's meshes.
    pub fn shades(&self, body: &Body) -> Shades {
        let shades = |(texture, tiles): (usize, &Vec<(Option<u32>, Picture)>)| {
            let uses = |&material: &u16| {
                self.wardrobe.materials[usize::from(material)]
                    .textures
                    .iter()
                    .any(|own| own.0 == texture)
            };
            let shade = |triangle: &[u32; 3]| {
                let [a, b, c] =
                    triangle.map(|at| body.uvs.get(at as usize).copied().unwrap_or_default());
                let tile = tile_at((a + b + c) / 3.0);
                let found = tiles.iter().find(|own| own.0.is_none_or(|number| number == tile));
                let Some((_, picture)) = found else { return UNREAD };
                let colors = SAMPLES.map(|part| picture.at(a * part.x + b * part.y + c * part.z));
                linear(colors.iter().sum::<Vec3>() / SAMPLES.len() as f32)
            };
            let is_used = body.materials.iter().any(uses);
            body.triangles.iter().filter(|_| is_used).map(shade).collect()
        };
        self.pictures.iter().enumerate().map(shades).collect()
    }

    /// Each triangle's linear colour, with the first colour and texture of its material.
    pub fn colors(&self, body: &Body) -> Vec<Vec3> {
        let shades = self.shades(body);
        let color = |(triangle, &material): (usize, &u16)| {
            let material = &self.wardrobe.materials[usize::from(material)];
            let shade = material.textures.first().map_or(Vec3::ONE, |own| shades[own.0][triangle]);
            linear(material.palette[0]) * shade
        };
        body.materials.iter().enumerate().map(color).collect()
    }

    /// The mean of [`Self::colors`], by area.
    pub fn mean_color(&self, body: &Body) -> Vec3 {
        let (mut sum, mut whole) = (Vec3::ZERO, f32::MIN_POSITIVE);
        for (triangle, color) in body.triangles.iter().zip(self.colors(body)) {
            let [a, b, c] = triangle.map(|at| body.vertices[at as usize].position);
            let area = (b - a).cross(c - a).length();
            (sum, whole) = (sum + color * area, whole + area);
        }
        sum / whole
    }
}

impl Picture {
    fn decode(bytes: &[u8]) -> Option<Self> {
        let (buffer, whole) = png(bytes).or_else(|| jpeg(bytes))?;
        let channels = buffer.len().checked_div(whole[0] * whole[1]).filter(|&own| own > 0)?;
        let [width, height] = whole.map(|side| side.min(SIDE));
        let pixel = |at: usize| {
            let (column, row) = (at % width * whole[0] / width, at / width * whole[1] / height);
            let own = &buffer[(row * whole[0] + column) * channels..];
            if channels < 3 { [own[0]; 3] } else { [own[0], own[1], own[2]] }
        };
        Some(Self { width, pixels: (0..width * height).map(pixel).collect() })
    }

    /// In sRGB. The picture repeats.
    fn at(&self, uv: Vec2) -> Vec3 {
        let (part, height) = (uv - uv.floor(), self.pixels.len() / self.width);
        let column = ((part.x * self.width as f32) as usize).min(self.width - 1);
        let row = (((1.0 - part.y) * height as f32) as usize).min(height - 1);
        Vec3::from(self.pixels[row * self.width + column].map(f32::from)) / 255.0
    }
}

/// A byte for each channel of each pixel, and the width and height.
type Decoded = (Vec<u8>, [usize; 2]);

fn png(bytes: &[u8]) -> Option<Decoded> {
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let mut reader = decoder.read_info().ok()?;
    let mut buffer = vec![0; reader.output_buffer_size().filter(|&size| size <= LARGEST)?];
    let frame = reader.next_frame(&mut buffer).ok()?;
    buffer.truncate(frame.buffer_size());
    Some((buffer, [frame.width, frame.height].map(|own| own as usize)))
}

fn jpeg(bytes: &[u8]) -> Option<Decoded> {
    let mut decoder = JpegDecoder::new(Cursor::new(bytes));
    decoder.decode_headers().ok()?;
    let info = decoder.info()?;
    decoder.output_buffer_size().filter(|&size| size <= LARGEST)?;
    Some((decoder.decode().ok()?, [info.width, info.height].map(usize::from)))
}
