//! Finds the agents under a click or in a dragged rectangle, by their bodies in their exact poses.

use glam::DVec3;
use polloi_crowd::Cursor;
use polloi_job::Result;
use polloi_shot::Up;
use rayon::prelude::*;

use super::survey::{Figure, Seen, Survey};

/// How far a ray may miss by, in radians: about six pixels of an HD frame.
const FORGIVEN: f64 = 0.003;

/// What the user points at, in the world, in centimetres. Directions may have any length.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Aim {
    /// A click. It picks the first body that it hits, or else the one that it misses narrowest.
    Ray {
        /// Where it starts.
        from: DVec3,
        /// The way that it goes.
        along: DVec3,
    },
    /// The start and direction of the ray through each corner, in order either way round. They are
    /// parallel for an orthographic camera. It picks everybody who has any part inside.
    Rectangle([(DVec3, DVec3); 4]),
}

/// The side of a plane that its unit normal points to.
#[derive(Clone, Copy)]
struct Side {
    point: DVec3,
    normal: DVec3,
}

pub fn pick(survey: &Survey, cursors: &mut [Cursor], aim: &Aim) -> Result<Vec<usize>> {
    match *aim {
        Aim::Ray { from, along } => first(survey, cursors, from, along),
        Aim::Rectangle(corners) => {
            let corners = corners.map(|(from, along)| (from, along.normalize_or_zero()));
            let from = corners.iter().map(|corner| corner.0).sum::<DVec3>() / 4.0;
            let along = corners.iter().map(|corner| corner.1).sum::<DVec3>().normalize_or_zero();
            match sides(&corners, from, along) {
                Some(sides) => within(survey, cursors, &sides),
                None => first(survey, cursors, from, along),
            }
        }
    }
}

fn first(survey: &Survey, cursors: &mut [Cursor], from: DVec3, along: DVec3) -> Result<Vec<usize>> {
    let Some(along) = along.try_normalize() else { return Ok(Vec::new()) };
    let is_close = |seen: &&Seen| {
        let (centre, radius) = sphere(survey, seen);
        let depth = (centre - from).dot(along).max(0.0);
        centre.distance(from + along * depth) <= radius + FORGIVEN * depth
    };
    let close: Vec<Seen> = survey.everybody().filter(is_close).copied().collect();
    let (across, above) = along.any_orthonormal_pair();
    let score = |figure: &Figure| {
        let seen_along = |point: DVec3| {
            DVec3::new(
                (point - from).dot(across),
                (point - from).dot(above),
                (point - from).dot(along),
            )
        };
        let misses = triangles(figure).filter_map(|corners| miss(corners.map(seen_along)));
        misses.min_by(|a, b| order(*a, *b)).map(|miss| (miss, figure.seen.agent as usize))
    };
    let scores: Vec<_> = survey.pose(cursors, &close)?.par_iter().filter_map(score).collect();
    Ok(scores.into_iter().min_by(|a, b| order(a.0, b.0)).map(|best| best.1).into_iter().collect())
}

fn order(a: (f64, f64), b: (f64, f64)) -> std::cmp::Ordering {
    a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1))
}

/// The angle by which the positive Z axis misses a triangle, and the depth, if it can be forgiven.
fn miss([a, b, c]: [DVec3; 3]) -> Option<(f64, f64)> {
    let edges = [(b, c), (c, a), (a, b)];
    let areas = DVec3::from(edges.map(|(from, to)| from.truncate().perp_dot(to.truncate())));
    let weights = areas / areas.element_sum();
    if weights.is_finite() && weights.min_element() >= 0.0 {
        let depth = weights.dot(DVec3::new(a.z, b.z, c.z));
        return (depth > 0.0).then_some((0.0, depth));
    }
    let nearest = edges.map(|(from, to)| {
        let way = (to - from).truncate();
        let part = -from.truncate().dot(way) / way.length_squared().max(1e-12);
        let point = from.lerp(to, part.clamp(0.0, 1.0));
        (point.truncate().length() / point.z, point.z)
    });
    let forgiven = nearest.into_iter().filter(|&(angle, depth)| depth > 0.0 && angle <= FORGIVEN);
    forgiven.min_by(|a, b| order(*a, *b))
}

/// The four walls and the front of a rectangle's volume, unless it has no width or no height.
fn sides(corners: &[(DVec3, DVec3); 4], from: DVec3, along: DVec3) -> Option<[Side; 5]> {
    // A step of ten metres keeps the walls true where all the rays start at one point.
    let ahead = corners.map(|(from, along)| from + 1000.0 * along);
    let middle = ahead.iter().sum::<DVec3>() / 4.0;
    let mut sides = [Side { point: from, normal: along }; 5];
    for (index, &(point, along)) in corners.iter().enumerate() {
        let normal = along.cross(ahead[(index + 1) % 4] - ahead[index]).try_normalize()?;
        let depth = Some(normal.dot(middle - point)).filter(|depth| depth.abs() > 1e-6)?;
        sides[index] = Side { point, normal: normal * depth.signum() };
    }
    Some(sides)
}

fn within(survey: &Survey, cursors: &mut [Cursor], sides: &[Side; 5]) -> Result<Vec<usize>> {
    let (mut inside, mut doubtful) = (Vec::new(), Vec::new());
    for seen in survey.everybody() {
        let (centre, radius) = sphere(survey, seen);
        let depth = sides.iter().map(|side| side.depth(centre)).fold(f64::MAX, f64::min);
        if depth >= radius {
            inside.push(seen.agent as usize);
        } else if depth > -radius {
            doubtful.push(*seen);
        }
    }
    let touches = |figure: &&Figure| triangles(figure).any(|corners| reaches(corners, sides));
    let figures = survey.pose(cursors, &doubtful)?;
    inside.par_extend(figures.par_iter().filter(touches).map(|figure| figure.seen.agent as usize));
    inside.sort_unstable();
    Ok(inside)
}

/// Whether anything is left of a triangle that is cut by every side.
fn reaches(corners: [DVec3; 3], sides: &[Side; 5]) -> bool {
    if sides.iter().any(|side| corners.iter().all(|&corner| side.depth(corner) < 0.0)) {
        return false;
    }
    let cut = |polygon: Vec<DVec3>, side: &Side| {
        let mut kept = Vec::new();
        for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
            let (start, end) = (side.depth(from), side.depth(to));
            kept.extend((start >= 0.0).then_some(from));
            kept.extend((start * end < 0.0).then(|| from.lerp(to, start / (start - end))));
        }
        kept
    };
    !sides.iter().fold(corners.to_vec(), cut).is_empty()
}

impl Side {
    fn depth(&self, point: DVec3) -> f64 {
        (point - self.point).dot(self.normal)
    }
}

fn sphere(survey: &Survey, seen: &Seen) -> (DVec3, f64) {
    let costume = &survey.wardrobe.costumes[seen.character as usize];
    let above = if survey.up == Up::Y { DVec3::Y } else { DVec3::Z };
    let standing = seen.position + above * f64::from(0.5 * costume.height * seen.size);
    (survey.lying(seen).map_or(standing, |lying| lying.middle), (costume.reach * seen.size).into())
}

fn triangles<'a>(figure: &'a Figure) -> impl Iterator<Item = [DVec3; 3]> + 'a {
    let matrices = figure.matrices();
    figure.surfaces().flat_map(move |surface| {
        let in_world = |(position, _): (glam::Vec3, _)| figure.seen.position + position.as_dvec3();
        let points: Vec<DVec3> = surface.skin(&matrices).map(in_world).collect();
        surface.triangles.iter().map(move |triangle| triangle.map(|at| points[at as usize]))
    })
}
