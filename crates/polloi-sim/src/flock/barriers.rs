//! The ground, shapes and enclosures, as the planes that one who flies must stay in front of.

use glam::Vec3;
use polloi_nav::{Hull, Line, Probe, Station, Surface, nearest_on};
use polloi_shot::{Enclosure, Profile, Shot};

use super::tree::{Boxed, Tree};
use crate::dynamics::Loose;

/// A plane that has something wholly behind it.
#[derive(Clone, Copy, Default)]
pub(super) struct Barrier {
    /// Of unit length, to the free side.
    pub normal: Vec3,
    /// From an agent's ball to the plane.
    pub gap: f32,
    /// How fast the plane comes on.
    pub advance: f32,
}

/// A shape or a bound as it is at the end of the step.
struct Solid {
    hull: Hull,
    velocity: Vec3,
    corners: [Vec3; 2],
}

impl Boxed for Solid {
    fn corners(&self) -> [Vec3; 2] {
        self.corners
    }
}

impl Boxed for [Vec3; 3] {
    fn corners(&self) -> [Vec3; 2] {
        let [a, b, c] = *self;
        [a.min(b).min(c), a.max(b).max(c)]
    }
}

pub(super) struct Barriers<'a> {
    shot: &'a Shot,
    /// All of the ground, walls and ceilings included.
    faces: Tree<[Vec3; 3]>,
    shapes: Tree<Solid>,
    bounds: Vec<Option<Solid>>,
    paths: Vec<(Line, Profile)>,
}

fn of_face(face: &[Vec3; 3], at: Vec3, radius: f32) -> Barrier {
    let away = at - nearest_on(face, at);
    Barrier { normal: away.normalize_or(Vec3::Y), gap: away.length() - radius, advance: 0.0 }
}

impl Solid {
    fn new(volume: impl Fn(f64) -> polloi_nav::Volume, time: f64, step: f64) -> Option<Self> {
        let (before, now) = (volume(time - step), volume(time));
        Some(Self {
            hull: Hull::new(&now)?,
            velocity: (now.centre - before.centre) / step as f32,
            corners: [now.centre - now.half_size(), now.centre + now.half_size()],
        })
    }

    fn barrier(&self, at: Vec3, radius: f32) -> Barrier {
        let (normal, clearance) = self.hull.clearance(at);
        Barrier { normal, gap: clearance - radius, advance: self.velocity.dot(normal) }
    }
}

impl<'a> Barriers<'a> {
    /// Call [`Self::move_to`] before asking anything.
    pub fn new(shot: &'a Shot) -> Self {
        let mut faces = Vec::new();
        for mesh in shot.ground.iter().map(Surface::to_mesh) {
            faces.extend(mesh.triangles.iter().map(|own| own.map(|at| mesh.points[at as usize])));
        }
        let paths =
            shot.paths.iter().map(|own| (own.middle(0.0, None), own.profile(0.0))).collect();
        Self {
            shot,
            faces: Tree::new(faces),
            shapes: Tree::new(Vec::new()),
            bounds: Vec::new(),
            paths,
        }
    }

    /// The same, reading another shot.
    pub fn on<'b>(self, shot: &'b Shot) -> Barriers<'b> {
        Barriers { shot, ..self }
    }

    /// Puts everything as it is at a time.
    pub fn move_to(&mut self, time: f64, loose: &[Loose]) {
        let (shot, step) = (self.shot, self.shot.timing.step);
        let shapes = shot.shapes.iter().enumerate().filter(|shape| shape.1.avoid);
        let shapes = shapes.filter_map(|(number, own)| match Loose::find(loose, number) {
            Some(loose) => Solid::new(|time| loose.volume(own, time), time, step),
            None => Solid::new(|time| own.volume(time), time, step),
        });
        self.shapes = Tree::new(shapes.collect());
        let bounds = shot.bounds.iter().map(|own| Solid::new(|time| own.volume(time), time, step));
        self.bounds = bounds.collect();
        for (now, path) in self.paths.iter_mut().zip(&shot.paths).filter(|own| own.1.is_keyed()) {
            *now = (path.middle(time, None), path.profile(time));
        }
    }

    /// The nearest point of an enclosure that is a path, and half its width there, short of its end.
    pub fn station(&self, inside: Option<Enclosure>, at: Vec3) -> Option<(Station, f32)> {
        let Enclosure::Path(index) = inside? else { return None };
        let (middle, profile) = &self.paths[index as usize];
        let station = middle.nearest(Probe { at, height: 0.0, weight: 1.0 });
        (station.beyond <= 0.0).then(|| (station, 0.5 * profile.width(station.share)))
    }

    /// The sides of a bound, or the wall of a path at a [`Self::station`], from within.
    pub fn enclosing(
        &self,
        (inside, station): (Option<Enclosure>, Option<(Station, f32)>),
        (at, radius): (Vec3, f32),
        mut each: impl FnMut(Barrier),
    ) {
        if let Some((station, half)) = station {
            let (normal, distance) = (station.at - at).normalize_and_length();
            each(Barrier { normal, gap: (half - radius).max(0.0) - distance, advance: 0.0 });
        }
        let Some(Enclosure::Bound(index)) = inside else { return };
        let Some(Solid { hull, velocity, .. }) = &self.bounds[index as usize] else { return };
        let (own, room) = (hull.local(at), (hull.half - radius).max(Vec3::ZERO));
        for (axis, sign) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
            let normal = hull.axes.col(axis) * sign;
            each(Barrier {
                normal,
                gap: room[axis] + own[axis] * sign,
                advance: velocity.dot(normal),
            });
        }
    }

    /// What a ball comes within `margin` of, or is heading for, in so many seconds.
    pub fn ahead(
        &self,
        (at, radius): (Vec3, f32),
        (velocity, seconds, margin): (Vec3, f32, f32),
        mut each: impl FnMut(Barrier),
    ) {
        let travel = velocity * seconds;
        // A shape may be coming twice as fast.
        self.shapes.search(at, radius + margin + 3.0 * travel.length(), |shape, _| {
            let (barrier, relative) = (shape.barrier(at, radius), velocity - shape.velocity);
            let until = barrier.gap / (-relative.dot(barrier.normal)).max(1e-3);
            if shape.barrier(at + relative * until.clamp(0.0, seconds), radius).gap < 2.0 * margin {
                each(barrier);
            }
        });
        self.floor(at, radius).into_iter().for_each(&mut each);
        let mut last = None;
        for part in [0.0, 0.4, 0.8] {
            let (probe, mut nearest) = (at + travel * part, None);
            self.faces.search(probe, radius + margin + 0.2 * travel.length(), |face, reach| {
                let squared = nearest_on(face, probe).distance_squared(probe);
                if squared < *reach {
                    (*reach, nearest) = (squared, Some(*face));
                }
            });
            let Some(face) = nearest else { continue };
            // The face's own plane, so that the edges within a flat floor are not in the way.
            let normal = (face[1] - face[0]).cross(face[2] - face[0]).normalize_or(Vec3::Y);
            let height = normal.dot(at - face[0]);
            let normal = normal * height.signum();
            if last.replace(normal).is_none_or(|last: Vec3| last.dot(normal) < 0.9) {
                let flat = Barrier { normal, gap: height.abs() - radius, advance: 0.0 };
                let is_edge_on = flat.gap < 0.0;
                each(if is_edge_on { of_face(&face, at, radius) } else { flat });
            }
        }
    }

    /// All of the shapes and of the ground that a ball could touch by moving so far.
    pub fn within(&self, (at, radius): (Vec3, f32), travel: f32, mut each: impl FnMut(Barrier)) {
        let mut pushed = 0.0_f32;
        self.shapes.search(at, radius + travel, |shape, _| {
            let barrier = shape.barrier(at, radius);
            pushed = pushed.max(-barrier.gap);
            each(barrier);
        });
        self.floor(at, radius).into_iter().for_each(&mut each);
        self.faces.search(at, radius + travel + pushed, |face, _| each(of_face(face, at, radius)));
    }

    fn floor(&self, at: Vec3, radius: f32) -> Option<Barrier> {
        let endless = Barrier { normal: Vec3::Y, gap: at.y - radius, advance: 0.0 };
        self.shot.ground.is_empty().then_some(endless)
    }
}
