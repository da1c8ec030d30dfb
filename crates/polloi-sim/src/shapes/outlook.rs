//! What one agent sees of the shapes and walls around it.

use std::cell::OnceCell;

use glam::{Vec2, Vec3, Vec3Swizzles};
use polloi_nav::{Footprint, Ground, WallIndex};

use super::course::Course;
use super::detour::MARGIN;
use super::{Body, Intent, Shapes, compass};

/// The most shapes of one cluster that an agent takes in.
const LARGEST_CLUSTER: usize = 64;
/// The cosine of 100 degrees, which is how far to each side an agent sees.
const FIELD_OF_VIEW: f32 = -0.17;

/// A shape that is slow enough to walk round.
pub(super) struct Obstacle {
    pub number: u32,
    pub footprint: Footprint,
    pub velocity: Vec2,
    pub is_still: bool,
}

impl Obstacle {
    fn new(number: usize, course: &Course, body: Body, intent: Intent) -> Option<Self> {
        let (now, at, slow) = (&course.volumes[0], body.at.xz(), 0.5 * intent.stride());
        if course.velocity.length() >= slow {
            return None;
        }
        let mut footprint = body.footprint(now)?;
        if course.spin >= slow {
            // The way round something that spins is outside all that it sweeps. One who is well
            // inside that, or belongs there, has to dodge it instead.
            footprint = Footprint::disc(now.centre.xz(), course.radius + body.radius);
            let [own, goal] = [at, at + intent.goal].map(|at| footprint.clearance(at).1);
            if own < -1.0 || goal < 0.0 {
                return None;
            }
        }
        Some(Self {
            number: number as u32,
            footprint,
            velocity: course.velocity,
            is_still: course.is_still(),
        })
    }
}

/// A shape that moves.
pub(super) struct Mover<'a> {
    pub course: &'a Course,
    /// Where its beats begin among the footprints.
    first: usize,
}

/// Room that one thread uses for each of its agents in turn.
#[derive(Default)]
pub(crate) struct Scratch<'a> {
    obstacles: Vec<Obstacle>,
    movers: Vec<Mover<'a>>,
    footprints: Vec<OnceCell<Option<Footprint>>>,
}

pub(super) struct Outlook<'a> {
    pub body: Body,
    pub intent: Intent,
    /// The body's place on the plane.
    pub at: Vec2,
    pub sight: f32,
    pub obstacles: &'a [Obstacle],
    pub movers: &'a [Mover<'a>],
    footprints: &'a [OnceCell<Option<Footprint>>],
    shapes: &'a Shapes,
    ground: &'a Ground,
    walls: &'a WallIndex,
}

impl<'a> Outlook<'a> {
    pub fn new<'shapes: 'a>(
        shapes: &'shapes Shapes,
        (ground, walls): (&'a Ground, &'a WallIndex),
        body: Body,
        intent: Intent,
        scratch: &'a mut Scratch<'shapes>,
    ) -> Self {
        let Scratch { obstacles, movers, footprints } = scratch;
        obstacles.clear();
        movers.clear();
        footprints.clear();
        let is_known = |(_, course): &(usize, &Course)| {
            let towards = course.volumes[0].centre.xz() - body.at.xz();
            !course.is_wild || towards.normalize_or_zero().dot(intent.ahead) > FIELD_OF_VIEW
        };
        for (number, course) in shapes.near(body).filter(is_known) {
            if !course.is_still() {
                movers.push(Mover { course, first: footprints.len() });
                footprints.resize_with(footprints.len() + course.volumes.len(), OnceCell::new);
            }
            obstacles.extend(Obstacle::new(number, course, body, intent));
        }
        let (at, sight) = (body.at.xz(), shapes.sight);
        Self { body, intent, at, sight, obstacles, movers, footprints, shapes, ground, walls }
    }

    /// An obstacle, and those joined to it by gaps too narrow to walk through, in sight or not.
    pub fn cluster(&self, number: u32) -> Vec<Obstacle> {
        let obstacle = |number: usize| {
            Obstacle::new(number, self.shapes.courses.get(number)?, self.body, self.intent)
        };
        let (mut cluster, mut next) = (Vec::from_iter(obstacle(number as usize)), 0);
        while next < cluster.len() && cluster.len() < LARGEST_CLUSTER {
            for &(other, gap) in &self.shapes.gaps[cluster[next].number as usize] {
                if gap < 2.0 * self.body.radius + MARGIN
                    && cluster.iter().all(|own| own.number as usize != other)
                {
                    cluster.extend(obstacle(other));
                }
            }
            next += 1;
        }
        cluster
    }

    /// A mover's footprint at a beat. Most are never asked for.
    pub fn footprint(&self, mover: &Mover, beat: usize) -> Option<&Footprint> {
        let cut = || self.body.footprint(&mover.course.volumes[beat]);
        self.footprints[mover.first + beat].get_or_init(cut).as_ref()
    }

    /// How far it can go along a unit direction before a wall stops it, up to `length`.
    pub fn room_among_walls(&self, direction: Vec2, length: f32) -> f32 {
        let (radius, mut at, mut gone) = (self.body.radius, self.body.at, 0.0);
        for _ in 0..200 {
            let mut free = 2.0_f32;
            if !self.walls.is_open(at.xz()) {
                for (towards, distance) in self.walls.near::<2>(at) {
                    if distance < 0.85 * radius && towards.dot(direction) > 0.02 {
                        return (gone - 0.3 * radius).max(0.0);
                    }
                    free = free.min((distance - 0.7 * radius).max(0.3 * radius));
                }
            }
            if gone >= length {
                break;
            }
            free = free.min(length - gone + 1e-3);
            at += Vec3::new(direction.x, 0.0, direction.y) * free;
            let Some(height) = self.ground.footing(at) else { return gone };
            (at.y, gone) = (height, gone + free);
        }
        length
    }

    /// The same, among the shapes that stand still as well.
    pub fn room(&self, direction: Vec2, length: f32) -> f32 {
        let still = self.obstacles.iter().filter(|obstacle| obstacle.is_still);
        let hits = still.filter_map(|obstacle| {
            obstacle.footprint.hit(self.at, direction, length, self.body.radius)
        });
        self.room_among_walls(direction, hits.fold(length, f32::min))
    }

    /// For one who is inside an obstacle, the shortest way out of them all that no wall bars.
    pub fn way_out(&self, velocity: Vec2) -> Option<Vec2> {
        let deepest = |at: Vec2| {
            let each = self.obstacles.iter().map(|obstacle| obstacle.footprint.clearance(at));
            each.min_by(|a, b| a.1.total_cmp(&b.1))
        };
        let (away, _) = deepest(self.at).filter(|&(_, distance)| distance < 0.0)?;
        let leaning = velocity * 0.5 + self.intent.goal.clamp_length_max(1.0) * 0.2;
        let cost = |direction: Vec2| {
            let (radius, mut length) = (self.body.radius, 0.0);
            while let Some((_, distance)) = deepest(self.at + direction * length)
                && distance < radius
            {
                length += (radius - distance).max(0.05 + 0.05 * length);
            }
            let barred = self.room_among_walls(direction, length) < length;
            length - leaning.dot(direction) + if barred { 1e4 } else { 0.0 }
        };
        let ways = compass(away).map(|direction| (direction, cost(direction)));
        ways.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(direction, _)| direction)
    }
}
