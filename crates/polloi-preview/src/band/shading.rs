//! From samples to pixels. The ground and the sky are coloured only here, where they stayed seen.

use fearless_simd::{Level, dispatch, f32x8, prelude::*};
use glam::{Vec3, vec3};

use super::{Band, Sample, centre};
use crate::guides::Paint;
use crate::lens::{Lens, SAMPLES};
use crate::pattern;
use crate::picture::{Pixel, encode};
use crate::terrain::Cover;

/// How many spots are coloured at once.
const LANES: usize = 8;
/// Every cover but a body's, by its number.
const COVERS: [Cover; 6] =
    [Cover::Sky, Cover::Backdrop, Cover::Grass, Cover::Paving, Cover::Rim, Cover::Shape];

/// X, Y and Z, or red, green and blue, in each lane.
type Triples = [[f32; LANES]; 3];

/// Spots of one cover that wait to be coloured. A spot is the samples of a pixel that are on one
/// surface, which share their shading.
#[derive(Default)]
struct Spots {
    count: usize,
    /// Each one's pixel and paint, and how many samples it has in all and in the sun.
    shares: [(usize, Paint, u8, u8); LANES],
    rays: Triples,
    normals: Triples,
    nearness: [f32; LANES],
}

/// What the rays of some spots meet.
#[derive(Default)]
struct Met {
    /// Of unit length. For the sky they are the rays' directions.
    normals: Triples,
    distances: [f32; LANES],
    /// Of grass and of paving. For the sky the first row is its cloud.
    colors: Triples,
}

impl Band<'_> {
    /// Averages the samples into pixels.
    pub fn resolve(&self, pixels: &mut [Pixel]) {
        let width = self.window.width;
        let mut sums = vec![Vec3::ZERO; width / SAMPLES];
        let mut waiting = COVERS.map(|_| Spots::default());
        for (line, pixels) in pixels.chunks_mut(width / SAMPLES).enumerate() {
            for place in 0..pixels.len() {
                let mut spot: Option<&Sample> = None;
                for at in 0..SAMPLES * SAMPLES {
                    let (column, row) =
                        (place * SAMPLES + at % SAMPLES, line * SAMPLES + at / SAMPLES);
                    let sample = &self.samples[row * width + column];
                    let Some(spots) = waiting.get_mut(sample.cover as usize) else {
                        sums[place] += sample.value.min(Vec3::ONE);
                        continue;
                    };
                    if !spot.is_some_and(|other| sample.is_beside(other)) {
                        if spots.count == LANES {
                            self.shade(sample.cover, spots, &mut sums);
                        }
                        let ray = self.lens.ray(centre(column, self.window.rows.start + row));
                        spots.add(place, sample, ray);
                    }
                    let (_, _, all, sunlit) = &mut spots.shares[spots.count - 1];
                    (*all, *sunlit) = (*all + 1, *sunlit + u8::from(!sample.shadowed));
                    spot = Some(sample);
                }
            }
            for (cover, spots) in COVERS.into_iter().zip(&mut waiting) {
                self.shade(cover, spots, &mut sums);
            }
            for (pixel, sum) in pixels.iter_mut().zip(&mut sums) {
                *pixel = encode(std::mem::take(sum) / (SAMPLES * SAMPLES) as f32);
            }
        }
    }

    /// Adds the colours of some spots to their pixels, and forgets the spots.
    fn shade(&self, cover: Cover, spots: &mut Spots, sums: &mut [Vec3]) {
        let count = std::mem::take(&mut spots.count);
        if count == 0 {
            return;
        }
        let met = dispatch!(Level::new(), simd => spots.meet(simd, self.lens, cover));
        for (lane, &(pixel, paint, all, sunlit)) in spots.shares.iter().enumerate().take(count) {
            let of = |rows: &Triples| vec3(rows[0][lane], rows[1][lane], rows[2][lane]);
            let (normal, pattern) = (of(&met.normals), of(&met.colors));
            let (color, sunlit) = match cover {
                Cover::Sky => {
                    sums[pixel] += self.light.sky(normal.y.max(0.0), pattern.x) * f32::from(all);
                    continue;
                }
                Cover::Grass => (paint.over(pattern), sunlit),
                Cover::Paving if normal.y > 0.5 => (paint.over(pattern), sunlit),
                Cover::Paving => (vec3(0.46, 0.42, 0.36), all),
                Cover::Shape => (polloi_crowd::SHAPE_COLOR, all),
                Cover::Rim => (vec3(0.24, 0.21, 0.17), all),
                Cover::Backdrop | Cover::Body => (vec3(0.045, 0.065, 0.085), all),
            };
            let ((clear, haze), all) = (self.light.air(met.distances[lane]), f32::from(all));
            let light =
                self.light.ambient(normal) * all + self.light.direct(normal) * f32::from(sunlit);
            sums[pixel] += color * light * clear + haze * all;
        }
    }
}

impl Spots {
    #[inline]
    fn add(&mut self, pixel: usize, sample: &Sample, ray: Vec3) {
        let lane = self.count;
        for axis in 0..3 {
            (self.rays[axis][lane], self.normals[axis][lane]) = (ray[axis], sample.value[axis]);
        }
        self.shares[lane] = (pixel, sample.paint, 0, 0);
        (self.nearness[lane], self.count) = (sample.nearness, lane + 1);
    }

    /// Lanes that are not in use give anything, and affect no others.
    #[inline(always)]
    fn meet<S: Simd>(&self, simd: S, lens: &Lens, cover: Cover) -> Met {
        let (ray, mut met) = (load(simd, &self.rays), Met::default());
        let normal = unit(if cover == Cover::Sky { ray } else { load(simd, &self.normals) });
        store(normal, &mut met.normals);
        if cover == Cover::Sky {
            let rise = normal[1].max(0.0) + 0.12;
            pattern::cloud([normal[0] / rise, normal[2] / rise]).store_array(&mut met.colors[0]);
            return met;
        }
        let depth = f32x8::splat(simd, 1.0) / f32x8::load_array_ref(simd, &self.nearness);
        (depth * dot(ray, ray).sqrt()).store_array(&mut met.distances);
        let at = [ray[0] * depth + lens.eye.x as f32, ray[2] * depth + lens.eye.z as f32];
        let (slant, mut blur) = (dot(ray, normal).min(-1e-4), [f32x8::splat(simd, 0.0); 2]);
        for step in lens.ray_steps() {
            let along = (normal[0] * step.x + normal[1] * step.y + normal[2] * step.z) / slant;
            blur[0] = blur[0].max(((ray[0] * along - step.x) * depth).abs());
            blur[1] = blur[1].max(((ray[2] * along - step.z) * depth).abs());
        }
        match cover {
            Cover::Grass => store(pattern::grass(at, blur), &mut met.colors),
            Cover::Paving => store(pattern::paving(at, blur), &mut met.colors),
            _ => {}
        }
        met
    }
}

impl Sample {
    #[inline]
    fn is_beside(&self, other: &Self) -> bool {
        (self.cover, self.paint) == (other.cover, other.paint)
            && (self.nearness - other.nearness).abs() <= 0.02 * self.nearness
            && self.value.dot(other.value) > 0.9
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, [x, y, z]: &Triples) -> [f32x8<S>; 3] {
    [f32x8::load_array_ref(simd, x), f32x8::load_array_ref(simd, y), f32x8::load_array_ref(simd, z)]
}

#[inline(always)]
fn store<S: Simd>([x, y, z]: [f32x8<S>; 3], rows: &mut Triples) {
    *rows = [x.to_array(), y.to_array(), z.to_array()];
}

#[inline(always)]
fn dot<S: Simd>(one: [f32x8<S>; 3], other: [f32x8<S>; 3]) -> f32x8<S> {
    one[0] * other[0] + one[1] * other[1] + one[2] * other[2]
}

/// Zero stays zero.
#[inline(always)]
fn unit<S: Simd>(vector: [f32x8<S>; 3]) -> [f32x8<S>; 3] {
    let length = dot(vector, vector).sqrt().max(1e-20);
    [vector[0] / length, vector[1] / length, vector[2] / length]
}
