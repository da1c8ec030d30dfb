//! Exact poses at the cost of a matrix a joint: a body cut into rigid parts, drawn as instances.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::{DMat3, DMat4, Mat3, Vec3};
use polloi_motion::Placed;
use rayon::prelude::*;

use super::surface::{Builder, Point, Surface};
use super::survey::{Figure, Survey};
use super::wardrobe::{Costume, Outfit};
use crate::drawing::{Batch, Geometry, Style};

/// The most parts for a character, unless one outfit needs more.
const MOST: usize = 300;
/// How far a scaled part may be from the one that it stands for at the finest level, in centimetres.
const SLACK: f32 = 0.9;

/// The triangles of one swatch that follow one joint, from that joint.
struct Part {
    joint: usize,
    swatch: usize,
    geometry: Arc<Geometry>,
}

/// The parts that draw a character's pieces. Each is a render item, so there are only so many.
#[derive(Default)]
pub struct Parts {
    all: Vec<Part>,
    /// For each piece and level of detail: indices into `all`, each with the scale that fits it.
    fits: BTreeMap<(usize, usize), Vec<(usize, Vec3)>>,
    /// For each level of detail, the one whose parts draw it.
    levels: Vec<usize>,
}

impl Parts {
    /// Cuts the pieces of the outfits, which come commonest first. Where there would be too many
    /// parts, it leaves out levels of detail, finest first, and then the rarest outfits.
    pub fn new(
        surfaces: &[Vec<Surface>],
        outfits: &[Outfit],
        rest: &[Vec3],
        errors: &[f32],
    ) -> Self {
        let mut parts = Self { levels: vec![0; errors.len()], ..Self::default() };
        let middle = errors.len().saturating_sub(2);
        let mut kept = Vec::new();
        for level in
            std::iter::once(middle).chain((0..errors.len()).rev().filter(|&own| own != middle))
        {
            let (before, slack) = (parts.all.len(), SLACK.max(50.0 * errors[level]));
            for (rank, outfit) in outfits.iter().enumerate() {
                if parts.all.len() > MOST && rank > 0 {
                    break;
                }
                for &piece in &outfit.pieces {
                    if !parts.fits.contains_key(&(piece, level)) {
                        let cut = cut(&surfaces[piece][level], rest);
                        let fits = cut.into_iter().map(|part| parts.add(part, slack)).collect();
                        parts.fits.insert((piece, level), fits);
                    }
                }
            }
            if parts.all.len() > MOST && level != middle {
                parts.all.truncate(before);
                parts.fits.retain(|key, _| key.1 != level);
                break;
            }
            kept.push(level);
        }
        let nearest = |level: usize| kept.iter().copied().min_by_key(|own| own.abs_diff(level));
        parts.levels = (0..errors.len()).filter_map(nearest).collect();
        parts
    }

    /// A part's index and scale. The same sleeve on a stouter arm is only a scaled copy.
    fn add(&mut self, part: Part, slack: f32) -> (usize, Vec3) {
        let fit = |(index, other): (usize, &Part)| {
            let (from, to) = (&other.geometry, &part.geometry);
            if (other.joint, other.swatch, &from.indices) != (part.joint, part.swatch, &to.indices)
            {
                return None;
            }
            let pairs = || from.positions.iter().zip(&to.positions);
            let squares: Vec3 = from.positions.iter().map(|at| at * at).sum();
            let scale =
                (pairs().map(|(from, to)| from * to).sum::<Vec3>() + 1e-6) / (squares + 1e-6);
            let fits = pairs().all(|(from, to)| to.distance(from * scale) <= slack);
            (fits && scale.min_element() > 0.5).then_some((index, scale))
        };
        self.all.iter().enumerate().find_map(fit).unwrap_or_else(|| {
            self.all.push(part);
            (self.all.len() - 1, Vec3::ONE)
        })
    }

    /// The parts of an outfit at a level of detail, unless it was too rare to be cut.
    fn of(&self, outfit: &Outfit, level: usize) -> Option<Vec<(usize, Vec3)>> {
        let fits = outfit.pieces.iter().map(|&piece| self.fits.get(&(piece, self.levels[level])));
        Some(fits.collect::<Option<Vec<_>>>()?.into_iter().flatten().copied().collect())
    }
}

/// Cuts a surface into parts. Each cut is closed with a dome on both sides, which is hidden while
/// the joint is straight and fills the gap when it bends.
fn cut(surface: &Surface, rest: &[Vec3]) -> Vec<Part> {
    let owners: Vec<usize> =
        surface.triangles.iter().map(|triangle| owner(surface.corners(triangle))).collect();
    let mut builders: BTreeMap<(usize, usize), Builder> = BTreeMap::new();
    let mut add = |joint: usize, swatch: usize, corners: [(Vec3, Vec3); 3]| {
        let corners = corners.map(|(position, normal)| (position - rest[joint], normal));
        builders.entry((joint, swatch)).or_default().add(corners);
    };
    let mut edges = BTreeMap::new();
    for (triangle, &joint) in surface.triangles.iter().zip(&owners) {
        let [a, b, c] = surface.corners(triangle);
        add(joint, a.swatch, [a, b, c].map(|point| (point.position, point.normal)));
        edges.extend(
            [[a, b], [b, c], [c, a]].map(|ends| (ends.map(|end| end.vertex), (joint, ends))),
        );
    }
    let mut rims: BTreeMap<(usize, usize), Vec<[&Point; 2]>> = BTreeMap::new();
    for (&[from, to], &(joint, ends)) in &edges {
        if let Some(&(other, _)) = edges.get(&[to, from]).filter(|(other, _)| *other != joint) {
            rims.entry((joint, other)).or_default().push(ends);
        }
    }
    for ((joint, _), edges) in rims {
        for rim in connected(edges) {
            dome(&rim, |swatch, corners| add(joint, swatch, corners));
        }
    }
    let part = |((joint, swatch), builder): (_, Builder)| Part {
        joint,
        swatch,
        geometry: builder.finish(),
    };
    builders.into_iter().map(part).collect()
}

/// The joint that a triangle follows most. Only its least and greatest weights count, so that both
/// halves of a quad between two rings agree, and the cut does not zigzag.
fn owner(corners: [&Point; 3]) -> usize {
    let hold = |joint: usize| {
        let [a, b, c] = corners.map(|point| {
            point.influences().filter(|own| own.0 == joint).map(|own| own.1).sum::<f32>()
        });
        a.min(b).min(c) + a.max(b).max(c)
    };
    let joints = corners.iter().flat_map(|point| point.influences()).map(|(joint, _)| joint);
    joints.max_by(|&a, &b| hold(a).total_cmp(&hold(b)).then(b.cmp(&a))).unwrap_or(0)
}

/// Sorts edges into the groups that touch.
fn connected(mut edges: Vec<[&Point; 2]>) -> Vec<Vec<[&Point; 2]>> {
    let mut groups = Vec::new();
    while let Some(first) = edges.first() {
        let (mut reached, mut group) = (BTreeSet::from([first[0].vertex]), Vec::new());
        while let Some(next) =
            edges.iter().position(|ends| ends.iter().any(|end| reached.contains(&end.vertex)))
        {
            reached.extend(edges[next].map(|end| end.vertex));
            group.push(edges.swap_remove(next));
        }
        groups.push(group);
    }
    groups
}

/// Closes a rim, whose edges run as they do in the part's own triangles.
fn dome(rim: &[[&Point; 2]], mut add: impl FnMut(usize, [(Vec3, Vec3); 3])) {
    let points = || rim.iter().flatten().map(|point| point.position);
    let centre = points().sum::<Vec3>() / (2 * rim.len()) as f32;
    let radius = points().map(|point| point.distance(centre)).fold(f32::MAX, f32::min);
    let area = rim.iter().map(|[from, to]| (to.position - centre).cross(from.position - centre));
    let outwards = area.sum::<Vec3>().normalize_or_zero();
    // A sphere's ring at 45°, and its pole, drawn in a little to stay inside the next part.
    let ring = |point: &Point| {
        let position = centre.lerp(point.position, 0.68) + outwards * (0.62 * radius);
        (position, point.normal + outwards)
    };
    let pole = (centre + outwards * (0.85 * radius), outwards);
    for &[from, to] in rim {
        let [start, end] = [from, to].map(|point| (point.position, point.normal));
        for corners in
            [[end, start, ring(from)], [end, ring(from), ring(to)], [ring(to), ring(from), pole]]
        {
            add(from.swatch, corners);
        }
    }
}

/// A batch for every part of every character.
pub fn draw(survey: &Survey, figures: &[Figure]) -> Vec<Batch> {
    let mut batches = Vec::new();
    for (character, Costume { parts, outfits, .. }) in survey.wardrobe.costumes.iter().enumerate() {
        let mut wearers: Vec<Vec<(&Figure, Vec3)>> = vec![Vec::new(); parts.all.len()];
        let mut known = BTreeMap::new();
        for figure in figures.iter().filter(|own| own.seen.character as usize == character) {
            let outfit = survey.wardrobe.looks[figure.seen.agent as usize].outfit;
            let fits = known.entry((outfit, figure.level)).or_insert_with(|| {
                let own = parts.of(figure.outfit, figure.level);
                own.or_else(|| parts.of(&outfits[0], figure.level)).unwrap_or_default()
            });
            fits.iter().for_each(|&(part, scale)| wearers[part].push((figure, scale)));
        }
        let all = parts.all.par_iter().zip(&wearers);
        batches.par_extend(all.map(|(part, wearers)| batch(survey, part, wearers)));
    }
    batches
}

fn batch(survey: &Survey, part: &Part, wearers: &[(&Figure, Vec3)]) -> Batch {
    let instance = |&(figure, scale): &(&Figure, Vec3)| {
        let Placed { position, rotation } = figure.joints[part.joint];
        let (turn, scale) = (Mat3::from_quat(rotation), scale * figure.seen.size);
        let axes = [turn.x_axis * scale.x, turn.y_axis * scale.y, turn.z_axis * scale.z];
        let [x, y, z] = axes.map(Vec3::as_dvec3);
        DMat4::from_mat3_translation(
            DMat3::from_cols(x, y, z),
            figure.seen.position + position.as_dvec3(),
        )
    };
    let color = |wearer: &(&Figure, Vec3)| survey.color(&wearer.0.seen, part.swatch).extend(1.0);
    Batch {
        key: 0,
        style: Style::Lit,
        geometry: part.geometry.clone(),
        instances: wearers.iter().map(instance).collect(),
        colors: wearers.iter().map(color).collect(),
    }
}
