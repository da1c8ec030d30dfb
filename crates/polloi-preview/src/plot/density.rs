//! The density map: the mean number of people on each square metre, storey by storey.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use glam::{DVec2, Vec2, Vec3, Vec3Swizzles, dvec2};
use polloi_crowd::Crowd;
use polloi_job::{Error, Job, Result};
use polloi_nav::{Floor, Storeys};
use polloi_shot::settings::Field;
use polloi_shot::{Shot, Up};

use super::chart::{Axes, INK, LETTER, MARGINS, PAPER, mix, round_up, ticks};
use super::number;
use super::strides::{self, Stride};
use crate::picture::{Picture, Pixel};

/// The sides that a cell may have, in metres.
const CELLS: RangeInclusive<f64> = 0.1..=1000.0;
/// From nearly empty to the densest. Each is darker than the last, so the order survives in grey.
const SHADES: [Pixel; 5] =
    [[255, 246, 205], [253, 196, 92], [238, 110, 48], [176, 30, 66], [62, 12, 80]];
/// The width that the legend takes, in pixels.
const LEGEND: f32 = 10.0 * LETTER.x;
/// The most storeys that are drawn side by side.
const MOST_PANELS: usize = 9;

/// A storey, a row and a column.
type Cell = (usize, i32, i32);

pub struct Density<'a> {
    shot: &'a Shot,
    frames: RangeInclusive<i32>,
    floor: &'a Floor,
    storeys: Storeys,
    /// A cell's side in metres.
    side: f64,
    /// People a square metre, wherever anybody has been.
    cells: BTreeMap<Cell, f64>,
}

impl<'a> Density<'a> {
    pub fn measure(
        crowd: &'a Crowd,
        frames: RangeInclusive<i32>,
        side: Option<f64>,
        job: &mut Job,
    ) -> Result<Self> {
        let (shot, side) = (crowd.shot(), side.unwrap_or(1.0));
        if !CELLS.contains(&side) {
            return Err(Error::new(format!("a cell is {side} m wide")).help(format!(
                "use from {} to {} m",
                CELLS.start(),
                CELLS.end()
            )));
        }
        let floor = job.run(|| crowd.ground().floor());
        let storeys = Storeys::new(floor);
        let add = |visits: &mut BTreeMap<Cell, u32>, stride: Stride| {
            let at = (plan(shot, stride.from) * shot.space.units.metres() / side).floor();
            let cell = (storeys.of(stride.from.y), at.y as i32, at.x as i32);
            *visits.entry(cell).or_default() += 1;
        };
        let mut cells: BTreeMap<Cell, f64> = BTreeMap::new();
        strides::tally(crowd, &frames, job, add, |visits| {
            for (cell, count) in visits {
                *cells.entry(cell).or_default() += f64::from(count);
            }
        })?;
        let steps = strides::steps(crowd, &frames).count() as f64;
        cells.values_mut().for_each(|visits| *visits /= steps * side * side);
        Ok(Self { shot, frames, floor, storeys, side, cells })
    }

    pub fn rows(&self) -> impl Iterator<Item = [String; 4]> {
        let header = ["storey", "x", self.second_axis(), "density"].map(String::from);
        std::iter::once(header).chain(self.cells.iter().map(|(&cell, &density)| {
            let [low, high] = self.corners(cell);
            let middle = low.midpoint(high);
            [cell.0.to_string(), number(middle.x), number(middle.y), number(density)]
        }))
    }

    /// Draws the busiest storeys side by side, to one scale.
    pub fn draw(&self, size: [u32; 2]) -> Picture {
        let (mut picture, size) =
            (Picture::new(size, PAPER), Vec2::from(size.map(|own| own as f32)));
        let (first, last) = (self.frames.start(), self.frames.end());
        let title = format!("Mean density over frames {first}-{last}, in people a square metre");
        picture.label(&title, LETTER, 0.0);
        let densest = self.cells.values().fold(1e-3, |most: f64, &own| most.max(own));
        let pitch = round_up(densest / 8.0);
        let top = (densest / pitch).ceil() * pitch;

        let (storeys, [low, high]) = (self.busiest_storeys(), self.bounds());
        let room = size - Vec2::new(LEGEND, 2.0 * LETTER.y);
        let (extent, margins) = ((high - low).as_vec2(), MARGINS[0] + MARGINS[1]);
        let layouts = (1..=storeys.len()).map(|columns| {
            let panel = room / Vec2::new(columns as f32, storeys.len().div_ceil(columns) as f32);
            (columns, ((panel - margins).max(Vec2::ONE) / extent).min_element())
        });
        let (columns, scale) = layouts.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((1, 1.0));
        let pitch = extent * scale + margins;
        let left = (0.5 * (room.x - columns as f32 * pitch.x)).max(0.0);
        legend(&mut picture, Vec2::new(room.x - left, 3.5 * LETTER.y), 0.6 * size.y, top);
        // As seen from above: Z runs down the page, and with Z up, Y runs up it.
        let values = match self.shot.space.up {
            Up::Y => [low, high],
            Up::Z => [dvec2(low.x, high.y), dvec2(high.x, low.y)],
        };
        for (index, &storey) in storeys.iter().enumerate() {
            let place = Vec2::new((index % columns) as f32, (index / columns) as f32);
            let near = place * pitch + MARGINS[0] + Vec2::new(left, 2.0 * LETTER.y);
            let axes = Axes { corners: [near, near + extent * scale], values };
            self.panel(&mut picture, &axes, storey, top);
        }
        picture
    }

    fn panel(&self, picture: &mut Picture, axes: &Axes, storey: usize, top: f64) {
        let mut cells: Vec<_> = self.cells.iter().filter(|(cell, _)| cell.0 == storey).collect();
        // Where cells are smaller than pixels, the densest shows.
        cells.sort_by(|a, b| a.1.total_cmp(b.1));
        for (&cell, density) in cells {
            picture.fill(self.corners(cell).map(|at| axes.place(at)), shade(density / top));
        }
        for ends in self.floor.walls().map(|wall| self.floor.ends(wall)) {
            if ends.iter().any(|end| self.storeys.of(end.y) == storey) {
                let ends = ends.map(|end| axes.place(plan(self.shot, end)));
                picture.stroke(ends, 1.5, INK, axes.corners);
            }
        }
        let unit = self.shot.space.units.show().unwrap_or_default().replace('"', "");
        let mut upwards = format!("{} ({unit})", self.second_axis());
        if self.storeys.count() > 1 {
            upwards += &format!(", storey {storey}");
        }
        axes.draw(picture, [&format!("x ({unit})"), &upwards]);
    }

    /// At least one, from the bottom up.
    fn busiest_storeys(&self) -> Vec<usize> {
        let mut people = vec![0.0; self.storeys.count()];
        self.cells.iter().for_each(|(cell, density)| people[cell.0] += density);
        let mut storeys: Vec<usize> = (0..people.len()).collect();
        storeys.sort_by(|&a, &b| people[b].total_cmp(&people[a]));
        storeys.truncate(people.iter().filter(|&&own| own > 0.0).count().clamp(1, MOST_PANELS));
        storeys.sort_unstable();
        storeys
    }

    /// Wherever anybody has been, and a little more.
    fn bounds(&self) -> [DVec2; 2] {
        let corners = self.cells.keys().map(|&cell| self.corners(cell));
        let [low, high] =
            corners.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or_default();
        let margin = 0.04 * (high - low).max_element() + 2.0 / self.shot.space.units.metres();
        [low - margin, high + margin]
    }

    fn corners(&self, (_, row, column): Cell) -> [DVec2; 2] {
        let (low, side) =
            (dvec2(column.into(), row.into()), self.side / self.shot.space.units.metres());
        [low * side, (low + 1.0) * side]
    }

    fn second_axis(&self) -> &'static str {
        if self.shot.space.up == Up::Y { "z" } else { "y" }
    }
}

/// A point from the shot's origin, on the ground plane of the shot's own units and axes.
fn plan(shot: &Shot, point: Vec3) -> DVec2 {
    let written = shot.space.point_out(point.as_dvec3() + shot.origin);
    if shot.space.up == Up::Y { written.xz() } else { written.xy() }
}

fn shade(share: f64) -> Pixel {
    let place = (share as f32).clamp(0.0, 0.9999) * (SHADES.len() - 1) as f32;
    mix(SHADES[place as usize], SHADES[place as usize + 1], place.fract())
}

fn legend(picture: &mut Picture, near: Vec2, length: f32, top: f64) {
    let far = near + Vec2::new(2.0 * LETTER.x, length).round();
    let height = |density: f64| far.y - (density / top) as f32 * (far.y - near.y);
    for row in near.y as u32..far.y as u32 {
        let share = (far.y - row as f32) / (far.y - near.y);
        picture.fill([near, far].map(|own| own.with_y(row as f32)), shade(share.into()));
    }
    picture.frame([near, far]);
    for tick in ticks([0.0, top], 8.0) {
        let at = far.with_y(height(tick));
        picture.fill([at, at + Vec2::X * 5.0], INK);
        picture.label(&number(tick), at + Vec2::X * 9.0, 0.0);
    }
}
