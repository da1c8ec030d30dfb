//! What agents are scattered over: an outline, or painted triangles. Points are from the origin.

use glam::{DVec2, DVec3, IVec2, Vec3, Vec3Swizzles};
use polloi_job::{Place, Result};
use polloi_nav::{Limits, contains, triangulate_faces};

use super::Faces;
use crate::Random;

/// About the most points of the closest packing that are tried. A vast region skips rows.
const MOST_SITES: f64 = 5e7;

/// A triangle to scatter on.
pub(super) struct Facet {
    pub corners: [DVec3; 3],
    /// How dense the crowd is at each corner.
    pub paint: [f64; 3],
    /// The way that a curve runs here.
    pub heading: Option<f64>,
}

/// A point of a region, at the region's own height until it is dropped to the ground.
#[derive(Clone, Copy)]
pub(super) struct Site {
    pub at: Vec3,
    pub heading: Option<f64>,
}

pub(super) struct Region {
    /// The least and greatest X and Z.
    pub bounds: (DVec2, DVec2),
    cover: Cover,
}

enum Cover {
    /// Corners, and their height.
    Outline(Vec<DVec2>, f32),
    /// Facets, and the running total of their area times their paint.
    Facets(Vec<Facet>, Vec<f64>),
}

fn bounds(points: impl Iterator<Item = DVec2>) -> (DVec2, DVec2) {
    points.fold((DVec2::MAX, DVec2::MIN), |(low, high), at| (low.min(at), high.max(at)))
}

impl Facet {
    /// Twice as long as its area.
    fn normal(&self) -> DVec3 {
        let [a, b, c] = self.corners;
        (b - a).cross(c - a)
    }

    fn weight(&self) -> f64 {
        self.normal().length() * self.paint.iter().sum::<f64>()
    }

    fn site(&self, weights: DVec3) -> Site {
        let [a, b, c] = self.corners;
        let at = a * weights.x + b * weights.y + c * weights.z;
        Site { at: at.as_vec3(), heading: self.heading }
    }

    /// Linear paint is a mix of three densities, each rising to one corner. Each of those is the
    /// gaps between three even draws, with the spare gap given to its corner.
    fn throw(&self, random: &mut Random) -> Site {
        let [first, second, third] = self.paint;
        let pick = random.between(0.0, first + second + third);
        let mut cuts = [(); 3].map(|()| random.between(0.0, 1.0));
        cuts.sort_by(f64::total_cmp);
        let mut weights = DVec3::new(cuts[0], cuts[1] - cuts[0], cuts[2] - cuts[1]);
        weights[usize::from(pick >= first) + usize::from(pick >= first + second)] += 1.0 - cuts[2];
        self.site(weights)
    }

    /// The site straight above or below a point, and its paint, unless that is black.
    fn over(&self, at: DVec2) -> Option<(Site, f64)> {
        let [a, b, c] = self.corners.map(|corner| corner.xz() - at);
        let weights = DVec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
        let weights = weights / weights.element_sum();
        let paint = weights.dot(self.paint.into());
        (weights.min_element() > -1e-9 && paint > 1e-6).then(|| (self.site(weights), paint))
    }
}

/// The points of the closest packing over some bounds, with their rows and columns. The rows are
/// fixed to the origin, so that regions which overlap share them.
fn lattice(
    (low, high): (DVec2, DVec2),
    pitch: DVec2,
    stride: i32,
) -> impl Iterator<Item = ((i32, i32), DVec2)> {
    let (first, last) = ((low / pitch).floor().as_ivec2(), (high / pitch).ceil().as_ivec2());
    let first = first.div_euclid(IVec2::splat(stride)) * stride;
    (first.y..=last.y).step_by(stride as usize).flat_map(move |row| {
        (first.x..=last.x).step_by(stride as usize).map(move |column| {
            let at = DVec2::new(f64::from(column) + 0.5 * f64::from(row & 1), row.into());
            ((row, column), at * pitch)
        })
    })
}

impl Region {
    pub fn outline(corners: Vec<DVec2>, height: f32) -> Self {
        Self { bounds: bounds(corners.iter().copied()), cover: Cover::Outline(corners, height) }
    }

    pub fn facets(mut facets: Vec<Facet>) -> Self {
        facets.retain(|facet| facet.weight() > 0.0);
        let totals = facets.iter().scan(0.0, |total, facet| {
            *total += facet.weight();
            Some(*total)
        });
        let totals = totals.collect();
        let bounds = bounds(facets.iter().flat_map(|facet| facet.corners.map(DVec3::xz)));
        Self { bounds, cover: Cover::Facets(facets, totals) }
    }

    /// The faces of the mesh of the placement `name`, less those that are as steep as walls.
    pub fn mesh(
        mesh: &Faces,
        origin: DVec3,
        limits: Limits,
        name: &str,
        place: &Place,
    ) -> Result<Self> {
        let paint = |&point: &u32| {
            mesh.paint.get(point as usize).map_or(1.0, |&paint| f64::from(paint.clamp(0.0, 1.0)))
        };
        let points: Vec<DVec3> = mesh.points.iter().map(|&point| point - origin).collect();
        let facet = |triangle: [u32; 3]| Facet {
            corners: triangle.map(|corner| points[corner as usize]),
            paint: triangle.each_ref().map(paint),
            heading: None,
        };
        let mut facets: Vec<Facet> =
            triangulate_faces(&points, &mesh.faces).into_iter().map(facet).collect();
        let is_level =
            |normal: DVec3| normal.xz().length() < f64::from(limits.slope) * normal.y.abs();
        facets.retain(|facet| is_level(facet.normal()));
        if facets.is_empty() {
            let message = format!("no face of the `mesh` of `{name}` is level enough to stand on");
            return Err(place.error(message).help("lay it flat, and check the shot's `up`"));
        }
        if !facets.iter().any(|facet| facet.weight() > 0.0) {
            let message = format!("the `mesh` of `{name}` is painted black all over");
            let help = "paint it brighter where they should stand, or remove its vertex colours";
            return Err(place.error(message).help(help));
        }
        Ok(Self::facets(facets))
    }

    /// No fewer than the discs that fit with their centres in it: as in the closest packing, and
    /// more along its edges.
    pub fn room(&self, radius: f64) -> usize {
        let of = |area: f64, perimeter: f64| {
            area / (12.0_f64.sqrt() * radius * radius) + perimeter / (4.0 * radius) + 1.0
        };
        let size = self.bounds.1 - self.bounds.0;
        let of_facet = |facet: &Facet| {
            let [a, b, c] = facet.corners;
            of(facet.normal().y.abs() / 2.0, a.distance(b) + b.distance(c) + c.distance(a))
        };
        match &self.cover {
            Cover::Outline(..) => of(size.element_product(), 2.0 * size.element_sum()) as usize,
            Cover::Facets(facets, _) => facets.iter().map(of_facet).sum::<f64>() as usize,
        }
    }

    /// A random point, unless the throw misses.
    pub fn throw(&self, random: &mut Random) -> Option<Site> {
        match &self.cover {
            Cover::Outline(corners, height) => {
                let (low, high) = self.bounds;
                let at = DVec2::new(random.between(low.x, high.x), random.between(low.y, high.y));
                in_outline(corners, *height, at)
            }
            Cover::Facets(facets, totals) => {
                let pick = random.between(0.0, *totals.last()?);
                Some(facets.get(totals.partition_point(|&total| total <= pick))?.throw(random))
            }
        }
    }

    /// Points `spacing` apart in the closest packing, where `stand` finds room. The first `count`
    /// are drawn at random, by their paint.
    pub fn packed(
        &self,
        spacing: f64,
        count: usize,
        draw: impl Fn(usize) -> Random,
        stand: impl Fn(Site) -> Option<Site>,
    ) -> Vec<Site> {
        let pitch = DVec2::new(1.0, 3.0_f64.sqrt() / 2.0) * spacing;
        let cells = |(low, high): (DVec2, DVec2)| ((high - low) / pitch).element_product();
        let stride = |cells: f64| (cells / MOST_SITES).sqrt() as i32 + 1;
        match &self.cover {
            Cover::Outline(corners, height) => {
                let points = lattice(self.bounds, pitch, stride(cells(self.bounds)));
                let mut sites: Vec<Site> =
                    points.filter_map(|(_, at)| stand(in_outline(corners, *height, at)?)).collect();
                for turn in 0..count.min(sites.len()) {
                    let pick = turn + draw(turn).bits() as usize % (sites.len() - turn);
                    sites.swap(turn, pick);
                }
                sites
            }
            Cover::Facets(facets, _) => {
                let around = |facet: &Facet| bounds(facet.corners.iter().map(|at| at.xz()));
                let stride = stride(facets.iter().map(around).map(cells).sum());
                let mut sites = Vec::new();
                for facet in facets {
                    sites.extend(lattice(around(facet), pitch, stride).filter_map(|(cell, at)| {
                        let (site, paint) = facet.over(at)?;
                        Some((cell, stand(site)?, paint))
                    }));
                }
                // Facets that overlap may drop to the same ground.
                sites.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.at.y.total_cmp(&b.1.at.y)));
                sites.dedup_by(|a, b| a.0 == b.0 && a.1.at.y - b.1.at.y < 0.1);
                // Efraimidis and Spirakis, "Weighted random sampling with a reservoir", 2006.
                for (index, (.., paint)) in sites.iter_mut().enumerate() {
                    *paint = -libm::log(draw(index).between(1e-12, 1.0)) / *paint;
                }
                sites.sort_by(|a, b| a.2.total_cmp(&b.2));
                sites.into_iter().map(|(_, site, _)| site).collect()
            }
        }
    }
}

fn in_outline(corners: &[DVec2], height: f32, at: DVec2) -> Option<Site> {
    let site = Site { at: Vec3::new(at.x as f32, height, at.y as f32), heading: None };
    contains(corners, at).then_some(site)
}
