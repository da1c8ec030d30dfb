//! Places on the floor: finding them, and walking from one to another.

use glam::{DVec2, Vec2, Vec3, Vec3Swizzles};

use super::plan::in_triangle;
use super::{Floor, WALL};

/// How far past a wall a point still counts as on it, in metres.
const GRAZE: f64 = 1e-4;

/// A point of the floor. Its face says which storey it is on.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Place {
    /// The face that it is in.
    pub face: u32,
    /// X and Z.
    pub at: Vec2,
}

/// One side of a face.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Side {
    /// The face.
    pub face: u32,
    /// The corner that it starts from: 0, 1 or 2.
    pub index: usize,
}

/// How far a straight walk got.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Walked {
    /// Where it ended.
    pub place: Place,
    /// The wall that stopped it short.
    pub wall: Option<Side>,
}

impl Floor {
    /// The place on the nearest floor straight above or below a point.
    pub fn locate(&self, point: Vec3) -> Option<Place> {
        let at = point.xz();
        let places = self.grid.near(at).iter().map(|&face| Place { face, at });
        let mut found = places.filter(|&place| !self.is_well_outside(place)).filter_map(|place| {
            let off = self.clamped(place).at.distance(at);
            (f64::from(off) <= GRAZE).then_some((place, off))
        });
        // Heights are dear, and matter only where there is a choice.
        let first = found.next()?;
        let Some(second) = found.next() else { return Some(first.0) };
        let costs = [first, second].into_iter().chain(found);
        let costs = costs.map(|(place, off)| (place, (self.point(place).y - point.y).abs() + off));
        costs.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(place, _)| place)
    }

    /// Whether a side parts a place from its face, by more than rounding could make up.
    #[inline]
    fn is_well_outside(&self, place: Place) -> bool {
        let ([a, b, c], at) = (self.outline(place.face), place.at.as_dvec2());
        [(a, b - a), (b, c - b), (c, a - c)]
            .iter()
            .any(|&(from, along)| along.perp_dot(at - from) < -0.01 * along.abs().element_sum())
    }

    /// The place that is nearest to a point in space. There is none only on a floor with no faces.
    pub fn nearest(&self, point: Vec3) -> Option<Place> {
        let mut reach = 0.5;
        loop {
            let faces = self.grid.within(point.xz() - reach, point.xz() + reach);
            let places = faces.map(|face| self.clamped(Place { face, at: point.xz() }));
            let distances = places.map(|place| (place, self.point(place).distance(point)));
            match distances.min_by(|a, b| a.1.total_cmp(&b.1)) {
                Some((place, distance)) if distance <= reach || !distance.is_finite() => {
                    return Some(place);
                }
                Some((_, distance)) => reach = distance,
                None if reach < 1e9 => reach *= 4.0,
                None => return None,
            }
        }
    }

    /// A place in space.
    pub fn point(&self, Place { face, at }: Place) -> Vec3 {
        let height = self.relief.height(face, at).unwrap_or_else(|| {
            let centre = self.corners(face).iter().sum::<Vec3>() / 3.0;
            let inside = self.clamped(Place { face, at }).at;
            let nearer =
                [0.0, 0.01, 0.1, 1.0].into_iter().map(|part| inside.lerp(centre.xz(), part));
            nearer.filter_map(|at| self.relief.height(face, at)).next().unwrap_or(centre.y)
        });
        Vec3::new(at.x, height, at.y)
    }

    /// Walks a straight line in plan, across faces and layers, until it meets a wall. A line may
    /// graze a corner, or run along a wall.
    pub fn walk(&self, from: Place, to: Vec2) -> Walked {
        let (start, end) = (from.at.as_dvec2(), to.as_dvec2());
        let mut face = from.face;
        for _ in 0..self.faces.len() + 8 {
            let (corners, across) = (self.outline(face), self.faces[face as usize].across);
            let mut exit: Option<(f64, usize)> = None;
            for index in 0..3 {
                let (corner, along) = (corners[index], corners[(index + 1) % 3] - corners[index]);
                let (near, far) = (along.perp_dot(start - corner), along.perp_dot(end - corner));
                let grazes =
                    || across[index] == WALL && far * far <= GRAZE * GRAZE * along.length_squared();
                if far < 0.0 && far < near && !grazes() {
                    let part = near / (near - far);
                    exit = exit.filter(|&(first, _)| first <= part).or(Some((part, index)));
                }
            }
            let Some((part, index)) = exit else {
                return Walked { place: Place { face, at: to }, wall: None };
            };
            if across[index] != WALL {
                face = across[index];
            } else if let Some(beyond) = self.past_corner(Side { face, index }, start, end) {
                face = beyond;
            } else {
                let place = Place { face, at: start.lerp(end, part.max(0.0)).as_vec2() };
                return Walked { place: self.clamped(place), wall: Some(Side { face, index }) };
            }
        }
        Walked { place: from, wall: None }
    }

    /// The face in which a line carries on, where it only touches the end of a wall.
    #[cold]
    fn past_corner(&self, wall: Side, start: DVec2, end: DVec2) -> Option<u32> {
        let (way, length) = (end - start).normalize_and_length();
        [(wall.index, 2), ((wall.index + 1) % 3, 0)].into_iter().find_map(|(corner, turn)| {
            let offset = self.outline(wall.face)[corner] - start;
            if offset.distance(way * offset.dot(way).clamp(0.0, length)) > GRAZE {
                return None;
            }
            let point = self.faces[wall.face as usize].corners[corner];
            let (mut face, mut corner) = (wall.face, corner);
            loop {
                face = self.faces[face as usize].across[(corner + turn) % 3];
                corner =
                    self.faces.get(face as usize)?.corners.iter().position(|&at| at == point)?;
                let outline = self.outline(face);
                let [one, other] = [1, 2].map(|step| {
                    let along = outline[(corner + step) % 3] - outline[corner];
                    along.normalize_or_zero().perp_dot(end - outline[corner])
                });
                if one >= -GRAZE && other <= GRAZE {
                    return Some(face);
                }
            }
        })
    }

    /// The nearest place that is really in a place's face.
    fn clamped(&self, place: Place) -> Place {
        Place { at: in_triangle(self.outline(place.face), place.at.as_dvec2()).as_vec2(), ..place }
    }

    #[inline]
    pub(super) fn outline(&self, face: u32) -> [DVec2; 3] {
        self.corners(face).map(|corner| corner.xz().as_dvec2())
    }
}
