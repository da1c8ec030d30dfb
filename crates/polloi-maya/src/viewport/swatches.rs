//! The few colours that stand for a character's materials and textures, since an instance has one.

use glam::Vec3;
use polloi_crowd::Shades;
use polloi_motion::{Body, Look, Wardrobe};

/// The most swatches for one textured material.
const MOST: usize = 5;
/// How far apart the square roots of two colours must be for each to be worth a swatch.
const DISTINCT: f32 = 0.15;

/// One for each plain material, and several for each textured one.
pub struct Swatches(pub Vec<Swatch>);

pub struct Swatch {
    pub material: usize,
    /// The square root of its colour in the material's first texture.
    key: Vec3,
    /// Its mean colour in each of the wardrobe's textures that the material has.
    shades: Vec<Vec3>,
}

impl Swatches {
    /// From each piece's finest mesh and its shades.
    pub fn new(wardrobe: &Wardrobe, meshes: &[(&Body, &Shades)]) -> Self {
        let mut swatches = Self(Vec::new());
        for (material, own) in wardrobe.materials.iter().enumerate() {
            let triangles = || {
                meshes.iter().flat_map(move |&(body, shades)| {
                    let all = 0..body.triangles.len();
                    let own = all.filter(move |&at| usize::from(body.materials[at]) == material);
                    own.map(move |at| (shades, at, area(body, at)))
                })
            };
            let Some(&(first, _)) = own.textures.first() else {
                swatches.0.push(Swatch { material, key: Vec3::ONE, shades: Vec::new() });
                continue;
            };
            let key = |shades: &Shades, at: usize| shades[first][at].map(f32::sqrt);
            let keys = cluster(&Vec::from_iter(triangles().map(|own| (key(own.0, own.1), own.2))));
            let mut sums = vec![(vec![Vec3::ZERO; wardrobe.textures.len()], 1e-20); keys.len()];
            for (shades, at, area) in triangles() {
                let sum = &mut sums[nearest(keys.iter().copied(), key(shades, at))];
                own.textures
                    .iter()
                    .for_each(|&(texture, _)| sum.0[texture] += shades[texture][at] * area);
                sum.1 += area;
            }
            swatches.0.extend(keys.into_iter().zip(sums).map(|(key, (sums, area))| Swatch {
                material,
                key,
                shades: sums.iter().map(|sum| sum / area).collect(),
            }));
        }
        swatches
    }

    /// The swatch of each triangle of a mesh.
    pub fn of(&self, wardrobe: &Wardrobe, body: &Body, shades: &Shades) -> Vec<usize> {
        let swatch = |(at, &material): (usize, &u16)| {
            let material = usize::from(material);
            let first = self.0.partition_point(|own| own.material < material);
            let keys = self.0[first..].iter().take_while(|own| own.material == material);
            first
                + wardrobe.materials[material].textures.first().map_or(0, |texture| {
                    nearest(keys.map(|own| own.key), shades[texture.0][at].map(f32::sqrt))
                })
        };
        body.materials.iter().enumerate().map(swatch).collect()
    }

    /// An agent's colour for each swatch.
    pub fn colors(&self, look: &Look) -> Vec<Vec3> {
        let color = |own: &Swatch| {
            look.colors[own.material]
                * look.textures[own.material].map_or(Vec3::ONE, |at| own.shades[at])
        };
        self.0.iter().map(color).collect()
    }
}

fn area(body: &Body, triangle: usize) -> f32 {
    let [a, b, c] = body.triangles[triangle].map(|at| body.vertices[at as usize].position);
    (b - a).cross(c - a).length()
}

/// The index of the nearest of some colours.
pub fn nearest(colors: impl Iterator<Item = Vec3>, to: Vec3) -> usize {
    let gaps = colors.map(|color| color.distance_squared(to)).enumerate();
    gaps.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |gap| gap.0)
}

/// At least one colour to stand for these, which have weights. The worst served are added in turn.
fn cluster(colors: &[(Vec3, f32)]) -> Vec<Vec3> {
    let mut keys = vec![Vec3::ONE];
    loop {
        let home = |color: Vec3| nearest(keys.iter().copied(), color);
        let mut sums = vec![(Vec3::ZERO, 1e-20); keys.len()];
        for &(color, weight) in colors {
            let sum = &mut sums[home(color)];
            *sum = (sum.0 + color * weight, sum.1 + weight);
        }
        keys = sums.iter().map(|sum| sum.0 / sum.1).collect();
        let gap = |color: Vec3| keys.iter().map(|key| key.distance(color)).fold(f32::MAX, f32::min);
        let distinct = colors.iter().filter(|own| gap(own.0) > DISTINCT);
        let loss = |own: &(Vec3, f32)| gap(own.0) * own.1.sqrt();
        match distinct.max_by(|a, b| loss(a).total_cmp(&loss(b))) {
            Some(worst) if keys.len() < MOST => keys.push(worst.0),
            _ => return keys,
        }
    }
}
