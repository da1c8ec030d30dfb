//! What only rules perceive: roads and spots as paint on the ground, and paths and bounds as wires.
//! Fields are wires too.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, vec3};
use polloi_crowd::Crowd;
use polloi_nav::{Ground, Line, Station, Volume};
use polloi_shot::Profile;

/// Straight pieces in a ring.
const SIDES: usize = 24;
/// The most arrows along one road or path.
const MOST_ARROWS: f32 = 400.0;
const PATH: Vec3 = vec3(0.0, 0.42, 0.85);
const BOUND: Vec3 = vec3(0.8, 0.05, 0.45);
const FIELD: Vec3 = vec3(0.9, 0.35, 0.0);

/// What the ground is painted with. Each covers those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Paint {
    #[default]
    Bare,
    RoadEdge,
    Road,
    Arrow,
    Spot,
}

/// A triangle of paint, which colours the ground near it.
pub struct Patch {
    /// From the shot's origin.
    pub corners: [Vec3; 3],
    pub paint: Paint,
}

/// A line that is as thin at any distance.
#[derive(Clone, Copy)]
pub struct Wire {
    /// From the shot's origin.
    pub ends: [Vec3; 2],
    /// In linear RGB.
    pub color: Vec3,
}

/// Everything that is drawn of them on one frame.
#[derive(Default)]
pub struct Guides {
    pub patches: Vec<Patch>,
    pub wires: Vec<Wire>,
}

impl Paint {
    /// The colour of ground that has it. Some of the ground's pattern shows through.
    #[inline]
    pub fn over(self, ground: Vec3) -> Vec3 {
        match self {
            Self::Bare => ground,
            Self::RoadEdge => ground.lerp(vec3(0.3, 0.2, 0.07), 0.7),
            Self::Road => ground.lerp(vec3(0.08, 0.09, 0.11), 0.75),
            Self::Arrow => ground.lerp(Vec3::splat(0.8), 0.8),
            Self::Spot => ground.lerp(vec3(0.02, 0.5, 0.2), 0.8),
        }
    }
}

impl Guides {
    /// Spots are drawn only in a shot with brains, as without them agents show where they are.
    pub fn at(crowd: &Crowd, frame: i32) -> Self {
        let (shot, ground, mut all) = (crowd.shot(), crowd.ground(), Self::default());
        let time = shot.timing.seconds(frame.into());
        for road in &shot.roads {
            all.road(&road.middle(time, Some(ground)), &road.profile(time), ground);
        }
        for path in &shot.paths {
            all.path(&path.middle(time, None), &path.profile(time));
        }
        for ends in shot.fields.iter().flat_map(|field| field.at(time).sketch(2 * SIDES)) {
            // A field that lies on the ground would be half hidden by it.
            all.wire(ends.map(|end| end + Vec3::Y * 0.05), FIELD);
        }
        shot.bounds.iter().for_each(|bound| all.bound(&bound.volume(time)));
        for spot in shot.spots.iter().filter(|_| !shot.behaviour.brains.is_empty()) {
            all.spot(spot.at.at(time).as_vec3(), spot.radius.at(time) as f32, ground);
        }
        all
    }

    fn paint(&mut self, quad: [Vec3; 4], paint: Paint, ground: &Ground) {
        let [a, b, c, d] = quad.map(|at| vec3(at.x, ground.nearest(at).unwrap_or(at.y), at.z));
        self.patches.extend([[a, b, c], [a, c, d]].map(|corners| Patch { corners, paint }));
    }

    fn wire(&mut self, points: impl IntoIterator<Item = Vec3>, color: Vec3) {
        let points: Vec<Vec3> = points.into_iter().collect();
        self.wires.extend(points.windows(2).map(|ends| Wire { ends: [ends[0], ends[1]], color }));
    }

    fn road(&mut self, middle: &Line, profile: &Profile, ground: &Ground) {
        let (radius, inner) = (0.5 * profile.width(0.0), 1.0 - profile.flow_edge);
        let strips = [
            (-1.0, -inner, Paint::RoadEdge),
            (-inner, 0.0, Paint::Road),
            (0.0, inner, Paint::Road),
            (inner, 1.0, Paint::RoadEdge),
        ];
        for (from, to) in middle.stations().zip(middle.stations().skip(1)) {
            for (right, left, paint) in strips {
                let corners = [(from, right), (from, left), (to, left), (to, right)];
                let quad = corners.map(|(own, side)| own.at + left_of(&own) * (side * radius));
                self.paint(quad, paint, ground);
            }
        }
        for station in evenly(middle, 3.0 * radius) {
            let (left, size) = (left_of(&station), (0.35 * radius).min(1.2));
            let (ahead, tip) = (left.cross(Vec3::Y) * size, station.at);
            for wing in [left * size - ahead, -left * size - ahead] {
                let quad = [tip, tip + wing, tip + wing + 0.5 * ahead, tip + 0.5 * ahead];
                self.paint(quad, Paint::Arrow, ground);
            }
        }
    }

    fn path(&mut self, middle: &Line, profile: &Profile) {
        let radius = |station: &Station| 0.5 * profile.width(station.share);
        for side in [-1.0, 0.0, 1.0] {
            let beside = |own: Station| own.at + left_of(&own) * (side * radius(&own));
            self.wire(middle.stations().map(beside), PATH);
        }
        for station in evenly(middle, 3.0 * radius(&middle.at(0.5))) {
            let (left, ahead) = (left_of(&station), station.tangent);
            let (up, radius) = (ahead.cross(left), radius(&station));
            self.wire(circle().map(|at| station.at + (left * at.x + up * at.y) * radius), PATH);
            let arrow = [left - ahead, ahead, -left - ahead];
            self.wire(arrow.map(|corner| station.at + corner * (0.3 * radius)), PATH);
        }
    }

    fn bound(&mut self, volume: &Volume) {
        for axis in 0..3 {
            let [along, a, b] = [0, 1, 2].map(|next| volume.axes.col((axis + next) % 3));
            for middle in [a + b, a - b, b - a, -a - b].map(|edge| volume.centre + edge) {
                self.wire([middle - along, middle + along], BOUND);
            }
        }
    }

    fn spot(&mut self, centre: Vec3, radius: f32, ground: &Ground) {
        let outer = radius.max(0.3);
        let inner = outer - (0.25 * outer).min(0.4);
        for (from, to) in circle().zip(circle().skip(1)) {
            let corners = [from * inner, from * outer, to * outer, to * inner];
            self.paint(corners.map(|at| centre + vec3(at.x, 0.0, at.y)), Paint::Spot, ground);
        }
    }
}

fn left_of(station: &Station) -> Vec3 {
    Vec3::Y.cross(station.tangent).normalize_or(Vec3::X)
}

/// Points round the unit circle, and the first again.
fn circle() -> impl Iterator<Item = Vec2> {
    (0..=SIDES).map(|side| Vec2::from_angle(TAU * side as f32 / SIDES as f32))
}

/// Stations about `spacing` metres apart, and at least one.
fn evenly(line: &Line, spacing: f32) -> impl Iterator<Item = Station> {
    let count = (line.length() / spacing.max(2.0)).round().clamp(1.0, MOST_ARROWS);
    (0..count as usize).map(move |index| line.at((index as f32 + 0.5) / count))
}
