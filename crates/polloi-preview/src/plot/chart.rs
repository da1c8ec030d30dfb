//! Axes with ticks and titles, and marks within them.

use glam::{DVec2, Vec2, dvec2};

use super::number;
use crate::lettering::PITCH;
use crate::picture::{Picture, Pixel};

pub const PAPER: Pixel = [255; 3];
pub const INK: Pixel = [30, 32, 36];
const RULING: Pixel = [226, 228, 232];
/// Pixels to a dot of a letter.
const SCALE: u32 = 2;
/// The width of a letter, and the height of a line of text, in pixels.
pub const LETTER: Vec2 = Vec2::new((PITCH * SCALE) as f32, (11 * SCALE) as f32);
/// The room that axes need for their labels, at the top left and the bottom right.
pub const MARGINS: [Vec2; 2] =
    [Vec2::new(7.0 * LETTER.x, 1.5 * LETTER.y), Vec2::new(3.0 * LETTER.x, 2.5 * LETTER.y)];

/// A rectangle of a picture, and the values that it spans.
pub struct Axes {
    /// The top left and the bottom right, in pixels.
    pub corners: [Vec2; 2],
    /// The values at those corners.
    pub values: [DVec2; 2],
}

/// The least of 1, 2 and 5 times a power of ten that is no less than a positive number.
pub fn round_up(least: f64) -> f64 {
    let power = libm::exp10(libm::log10(least).floor());
    [1.0, 2.0, 5.0].into_iter().find(|own| own * power >= 0.999_999 * least).unwrap_or(10.0) * power
}

/// At most about `most` round numbers between two others.
pub fn ticks(ends: [f64; 2], most: f32) -> impl Iterator<Item = f64> {
    let (low, high) = (ends[0].min(ends[1]), ends[0].max(ends[1]));
    let pitch = round_up((high - low) / f64::from(most.max(1.0)));
    let whole = (low / pitch - 1e-6).ceil() as i64..=(high / pitch + 1e-6).floor() as i64;
    whole.map(move |tick| tick as f64 * pitch).take(1000)
}

impl Axes {
    /// The pixel for two values.
    pub fn place(&self, value: DVec2) -> Vec2 {
        let share = (value - self.values[0]) / (self.values[1] - self.values[0]);
        self.corners[0] + share.as_vec2() * (self.corners[1] - self.corners[0])
    }

    /// Draws the frame, the ticks with their numbers, and the title of each axis.
    pub fn draw(&self, picture: &mut Picture, [across, upwards]: [&str; 2]) {
        let ([near, far], [first, last]) = (self.corners, self.values);
        let digits = [first.x, last.x].map(|own| number(own.round()).len()).into_iter().max();
        let room = (digits.unwrap_or_default() + 4) as f32 * LETTER.x;
        for tick in ticks([first.x, last.x], (far.x - near.x) / room) {
            let at = self.place(dvec2(tick, last.y));
            picture.fill([at, at + Vec2::new(1.0, 5.0)], INK);
            picture.label(&number(tick), at + Vec2::Y * 0.8 * LETTER.y, 0.5);
        }
        for tick in self.levels() {
            let at = self.place(dvec2(first.x, tick));
            picture.fill([at - Vec2::X * 5.0, at + Vec2::Y], INK);
            picture.label(&number(tick), at - Vec2::X * 8.0, 1.0);
        }
        picture.frame(self.corners);
        picture.label(across, Vec2::new(near.x.midpoint(far.x), far.y + 1.8 * LETTER.y), 0.5);
        picture.label(upwards, near - Vec2::Y * 0.7 * LETTER.y, 0.0);
    }

    /// Rules a faint line across at each tick.
    pub fn rule(&self, picture: &mut Picture) {
        for tick in self.levels() {
            let [from, to] = self.values.map(|own| self.place(dvec2(own.x, tick)));
            picture.fill([from, to + Vec2::Y], RULING);
        }
    }

    fn levels(&self) -> impl Iterator<Item = f64> {
        ticks(self.values.map(|own| own.y), (self.corners[1].y - self.corners[0].y) / 40.0)
    }
}

impl Picture {
    /// Fills the rectangle between two corners, and at least one pixel.
    pub fn fill(&mut self, [one, other]: [Vec2; 2], color: Pixel) {
        let low = one.min(other).round();
        let high = one.max(other).round().max(low + 1.0);
        self.each_within(low, high, |_, pixel| *pixel = color);
    }

    pub fn frame(&mut self, [near, far]: [Vec2; 2]) {
        for corner in [near.with_x(far.x), near.with_y(far.y)] {
            [near, far].into_iter().for_each(|end| self.fill([corner, end], INK));
        }
    }

    /// Draws a smooth line `width` pixels wide, but nothing outside `clip`.
    pub fn stroke(&mut self, [from, to]: [Vec2; 2], width: f32, color: Pixel, clip: [Vec2; 2]) {
        let (low, high) = (from.min(to) - width - 1.0, from.max(to) + width + 1.0);
        let along = to - from;
        self.each_within(low.max(clip[0]), high.min(clip[1] + 1.0), |at, pixel| {
            let share = (at - from).dot(along) / along.length_squared().max(1e-9);
            let distance = at.distance(from + along * share.clamp(0.0, 1.0));
            *pixel = mix(*pixel, color, (0.5 * width + 0.5 - distance).clamp(0.0, 1.0));
        });
    }

    /// Writes a line of text whose middle height is at a point, with a share of it to the left.
    pub fn label(&mut self, text: &str, at: Vec2, share: f32) {
        let width = text.chars().count() as f32 * LETTER.x;
        let corner = at - Vec2::new(share * width, 3.5 * SCALE as f32);
        self.write(text, corner.to_array().map(|own| own as u32), SCALE, INK);
    }

    fn each_within(&mut self, low: Vec2, high: Vec2, mut visit: impl FnMut(Vec2, &mut Pixel)) {
        let [columns, rows] = [0, 1]
            .map(|axis| low[axis] as usize..(high[axis] as usize).min(self.size[axis] as usize));
        for row in rows {
            for column in columns.clone() {
                let pixel = &mut self.pixels[row * self.size[0] as usize + column];
                visit(Vec2::new(column as f32, row as f32), pixel);
            }
        }
    }
}

/// The colour a share of the way from one to another.
pub fn mix(from: Pixel, to: Pixel, share: f32) -> Pixel {
    let part = |at: usize| f32::from(from[at]) * (1.0 - share) + f32::from(to[at]) * share;
    [0, 1, 2].map(|at| part(at).round() as u8)
}
