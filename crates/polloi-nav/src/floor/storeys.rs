//! The storeys of a set, by which pictures keep floors that overlap apart.

use glam::Vec3;

use super::Floor;

/// The least height from one storey to the next, in metres.
const LOWEST_STOREY: f32 = 2.0;
/// How far under its floor a storey starts, in metres.
const DEPTH: f32 = 1.0;
/// Upper floor of less than this share of the largest storey is a landing.
const LANDING: f32 = 0.1;

/// Bands of height, numbered from 0 at the bottom. A set where nothing overlaps has one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Storeys {
    /// Where each starts but the lowest.
    starts: Vec<f32>,
}

impl Storeys {
    /// A storey starts under each height at which much floor has other floor beneath it.
    pub fn new(floor: &Floor) -> Self {
        let lowest = floor.points.iter().map(|point| point.y).fold(f32::MAX, f32::min);
        let mut upper: Vec<(i32, f32)> = Vec::new();
        for [a, b, c] in (0..floor.faces.len() as u32).map(|face| floor.corners(face)) {
            let height_at = |at: Vec3| Some(floor.point(floor.locate(at)?).y);
            let middle = (a + b + c) / 3.0;
            let heights = height_at(middle).zip(height_at(Vec3::new(middle.x, lowest, middle.z)));
            if let Some((own, _)) = heights.filter(|(own, under)| own - under > DEPTH) {
                // A ramp's area is spread over all the heights that it passes.
                let rise = a.y.max(b.y).max(c.y) - a.y.min(b.y).min(c.y);
                let area = (b - a).cross(c - a).y.abs() / (1.0 + 10.0 * rise);
                upper.push(((10.0 * own).round() as i32, area));
            }
        }
        upper.sort_by_key(|own| own.0);
        let level = |same: &[(i32, f32)]| {
            (0.1 * same[0].0 as f32, same.iter().map(|own| own.1).sum::<f32>())
        };
        let mut levels: Vec<_> = upper.chunk_by(|a, b| a.0 == b.0).map(level).collect();
        levels.sort_by(|a, b| b.1.total_cmp(&a.1));
        let mut starts: Vec<f32> = Vec::new();
        for (height, _) in levels.iter().take_while(|own| own.1 >= LANDING * levels[0].1) {
            if starts.iter().all(|start| (start + DEPTH - height).abs() >= LOWEST_STOREY) {
                starts.push(height - DEPTH);
            }
        }
        starts.sort_by(f32::total_cmp);
        Self { starts }
    }

    /// How many there are.
    pub fn count(&self) -> usize {
        self.starts.len() + 1
    }

    /// The storey that a height is in.
    #[inline]
    pub fn of(&self, height: f32) -> usize {
        self.starts.partition_point(|&start| start <= height)
    }

    /// The height at which the next storey starts, which is infinite for the highest.
    pub fn top(&self, storey: usize) -> f32 {
        self.starts.get(storey).copied().unwrap_or(f32::INFINITY)
    }
}
