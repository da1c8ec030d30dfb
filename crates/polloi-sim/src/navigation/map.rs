//! The corridor map of a shot, as shapes come to rest on it and leave again.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3Swizzles};
use polloi_motion::Character;
use polloi_nav::{CorridorMap, Floor, Footprint, Ground, Volume};
use polloi_shot::{Goal, Shape, Shot};

use crate::simulation::metres;

/// A shape is at rest if it is in the same place after each of so many seconds.
const LOOKS: [f64; 5] = [0.13, 0.5, 0.9, 1.4, 2.0];
/// Metres that a shape may move and still be at rest, and after which it has left its place.
const CREEP: f32 = 0.02;
const LEFT: f32 = 0.05;
/// Metres of an endless ground that are mapped beyond all that is on it.
const SURROUND: f32 = 200.0;

/// A shape that has come to rest, or has left.
pub(super) struct Change {
    pub footprint: Footprint,
    pub closes: bool,
}

/// The map at one step. It follows from the shot alone, so it is never saved.
pub(super) struct Map {
    pub corridors: CorridorMap,
    /// What changed at this step.
    pub changes: Vec<Change>,
    /// How many changes there have been in all.
    pub version: usize,
    pub ground: Arc<Ground>,
    /// For each shape, where it rests.
    resting: Vec<Option<(Volume, Footprint)>>,
    /// The floor's least and greatest X and Z.
    bounds: [Vec2; 2],
    /// The tallest agent's.
    height: f32,
    now: Option<i64>,
}

/// A shot's corridor map, which can be brought to any of its steps without simulating.
pub struct MapOverTime(Map);

impl MapOverTime {
    /// The map before any shape has come to rest.
    pub fn new(shot: &Shot) -> Self {
        let ground = Arc::new(Ground::new(&shot.ground, shot.navigation.limits));
        Self(Map::new(shot, ground.clone(), floor(shot, &ground, &[])))
    }

    /// Puts in the shapes that are at rest at a step. Gives how many changes there have been by then.
    pub fn move_to(&mut self, shot: &Shot, step: usize) -> usize {
        self.0.move_to(shot, step as i64);
        self.0.version
    }

    /// The map at that step.
    pub fn corridors(&self) -> &CorridorMap {
        &self.0.corridors
    }
}

/// A shot's corridor map, with the shapes that are at rest on its first frame. On an endless
/// ground it reaches to the points of `also` too.
pub(super) fn corridor_map(shot: &Shot, also: &[Vec3]) -> CorridorMap {
    let ground = Arc::new(Ground::new(&shot.ground, shot.navigation.limits));
    let mut map = Map::new(shot, ground.clone(), floor(shot, &ground, also));
    map.move_to(shot, 0);
    map.corridors
}

/// The least and greatest X and Z of some points and the origin.
fn bounds(points: impl Iterator<Item = Vec2>) -> [Vec2; 2] {
    points.fold([Vec2::ZERO; 2], |[low, high], at| [low.min(at), high.max(at)])
}

fn tallest(shot: &Shot) -> f32 {
    shot.characters.iter().map(Character::height).fold(0.0, f32::max)
}

fn shift(from: &Volume, to: &Volume) -> f32 {
    let (sizes, turn) = (|own: &Volume| own.half_size(), to.axes - from.axes);
    let is_round = sizes(from).min_element() > 0.999 * sizes(from).max_element()
        && from.primitive == polloi_nav::Primitive::Ball;
    let turn = [0, 1, 2].map(|axis| turn.col(axis).length()).into_iter().fold(0.0, f32::max);
    from.centre.distance(to.centre) + if is_round { sizes(from).distance(sizes(to)) } else { turn }
}

/// What can be walked of a shot's ground. On an endless one, the shapes that never move are holes.
pub(super) fn floor(shot: &Shot, ground: &Ground, also: &[Vec3]) -> Arc<Floor> {
    if !ground.is_endless() {
        return ground.floor().clone();
    }
    let goals = shot.agents.iter().filter_map(|agent| match agent.goal {
        Goal::Point(at) => Some(at),
        _ => None,
    });
    let keys = shot.spots.iter().map(|spot| &spot.at).chain(shot.shapes.iter().map(|own| &own.at));
    let holes: Vec<Vec<Vec2>> =
        (shot.obstacles().map(|own| own.1).filter(|shape| shape.is_fixed()))
            .filter_map(|shape| Some(shape.volume(0.0).footprint(0.0, tallest(shot))?.polygon()))
            .collect();
    let points = (shot.agents.iter().map(|agent| agent.position).chain(goals).map(metres))
        .chain(keys.flat_map(|keys| &keys.0).map(|key| key.1.as_vec3()))
        .chain(shot.navigation.routes.iter().flatten().copied())
        .chain(also.iter().copied())
        .map(Vec3::xz)
        .chain(shot.navigation.regions.iter().flat_map(|own| &own.outline).copied())
        .chain(holes.iter().flatten().copied());
    let [low, high] = bounds(points);
    let [low, high] = [low - SURROUND, high + SURROUND].map(|at| at.as_dvec2());
    let holes = holes.iter().map(|hole| hole.iter().map(|at| at.as_dvec2()).collect());
    Arc::new(Floor::flat(
        &[low, low.with_x(high.x), high, low.with_y(high.y)],
        &Vec::from_iter(holes),
    ))
}

impl Map {
    /// The map before any shape has come to rest.
    pub fn new(shot: &Shot, ground: Arc<Ground>, floor: Arc<Floor>) -> Self {
        Self {
            bounds: bounds(floor.points.iter().map(|point| point.xz())),
            corridors: CorridorMap::new(floor),
            changes: Vec::new(),
            version: 0,
            ground,
            resting: vec![None; shot.shapes.len()],
            height: tallest(shot),
            now: None,
        }
    }

    /// Whether a point is on an endless ground, and beyond the part of it that is mapped.
    pub fn is_unmapped(&self, at: Vec2) -> bool {
        self.ground.is_endless() && (at.cmplt(self.bounds[0]) | at.cmpgt(self.bounds[1])).any()
    }

    pub fn has_obstacles(&self) -> bool {
        self.version > 0
    }

    /// Makes every change from the shot's start up to a step, in order, so that the map is the same
    /// however the simulation got there.
    pub fn move_to(&mut self, shot: &Shot, now: i64) {
        if self.now.is_some_and(|own| own > now) {
            if self.version > 0 {
                self.corridors = CorridorMap::new(self.corridors.floor().clone());
            }
            self.resting.fill(None);
            (self.now, self.version) = (None, 0);
        }
        let start = -i64::from(shot.timing.preroll);
        for step in self.now.map_or(start, |own| own + 1)..=now {
            self.changes.clear();
            for (number, shape) in shot.obstacles() {
                if !shape.is_fixed() || (step == start && !self.ground.is_endless()) {
                    self.watch(number, shape, step as f64 * shot.timing.step);
                }
            }
            self.version += self.changes.len();
        }
        self.now = Some(now);
    }

    fn watch(&mut self, number: usize, shape: &Shape, time: f64) {
        let volume = shape.volume(time);
        if let Some((ref rested, footprint)) = self.resting[number] {
            if shift(rested, &volume) < LEFT {
                return;
            }
            self.resting[number] = None;
            self.corridors.remove(number as u32);
            self.changes.push(Change { footprint, closes: false });
        }
        if LOOKS.iter().any(|later| shift(&volume, &shape.volume(time + later)) > CREEP) {
            return;
        }
        let [base, top] = [-1.0, 1.0].map(|side| volume.centre.y + side * volume.half_size().y);
        let floor = self.ground.nearest(volume.centre.with_y(base)).unwrap_or(base);
        let Some(footprint) = volume.footprint(floor, self.height) else { return };
        self.resting[number] = Some((volume, footprint));
        let heights = [base - self.height, top - Footprint::ANKLE];
        self.corridors.insert(number as u32, &footprint.polygon(), heights);
        self.changes.push(Change { footprint, closes: true });
    }
}
