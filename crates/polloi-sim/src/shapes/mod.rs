//! Keeping clear of shapes, which never yield. `docs/movement.md` describes each part.
//!
//! Before steering, an agent changes what it wants: it goes round what stands in its way, and
//! dodges what moves. Steering then takes the nearest shapes for walls. Last, a shape that would
//! still touch an agent pushes it.

mod contact;
mod course;
mod detour;
mod dodge;
mod outlook;
mod stance;

use course::Course;
pub(crate) use detour::Detour;
use glam::{Vec2, Vec3, Vec3Swizzles};
use outlook::Outlook;
pub(crate) use outlook::Scratch;
use polloi_motion::Character;
use polloi_nav::{Footprint, Ground, RectangleIndex, WallIndex};
use polloi_shot::{Shape, Shot};
use polloi_steer::Walker;
use rayon::prelude::*;
use stance::Stance;

use crate::dynamics::Loose;
use crate::errand::pace_when_facing;

/// The speed of one who has to run to get clear, in metres a second.
pub(crate) const DASH: f32 = 3.0;
/// How quickly one who has run slows again, in metres a second squared.
const EASING: f32 = 3.0;
/// Metres at which a shape is seen, unless agents are fast or large.
const SIGHT: f32 = 8.0;

/// The shapes that agents avoid, from this step on.
#[derive(Default)]
pub(crate) struct Shapes {
    courses: Vec<Course>,
    index: RectangleIndex,
    /// For each, the others that it leaves the largest agent no room beside, and the gap to each.
    gaps: Vec<Vec<(usize, f32)>>,
    /// Each agent's radius and height.
    sizes: Vec<(f32, f32)>,
    /// How far away a wall matters to steering.
    reach: f32,
    /// The largest agent's.
    radius: f32,
    height: f32,
    sight: f32,
    step: f32,
}

/// An agent, as shapes meet it.
#[derive(Clone, Copy)]
pub(crate) struct Body {
    /// On the ground.
    pub at: Vec3,
    pub radius: f32,
    pub height: f32,
}

/// What an agent is about, besides what it has told steering.
#[derive(Clone, Copy)]
pub(crate) struct Intent {
    /// From the agent to its goal.
    pub goal: Vec2,
    pub pace: f32,
    /// The unit direction that it faces.
    pub ahead: Vec2,
}

impl Body {
    fn footprint(&self, stance: &Stance) -> Option<Footprint> {
        stance.footprint(self.at.y, self.height)
    }
}

impl Intent {
    /// The speed at which it gets out of the way. Even one that never walks does that.
    fn stride(&self) -> f32 {
        if self.pace > 0.0 { self.pace } else { 1.0 }
    }
}

impl Shapes {
    /// For a shot whose agents are no faster than `top_speed`, and heed walls within `reach`.
    pub fn new(shot: &Shot, top_speed: f32, reach: f32) -> Self {
        let heights: Vec<f32> = shot.characters.iter().map(Character::height).collect();
        let agents = shot.agents.iter().enumerate();
        let sizes: Vec<_> = agents
            .map(|(number, agent)| (agent.radius, heights[shot.character_of(number)]))
            .collect();
        let radius = sizes.iter().map(|size| size.0).fold(0.0, f32::max);
        Self {
            sizes,
            reach,
            radius,
            height: heights.into_iter().fold(0.0, f32::max),
            sight: SIGHT.max(3.0 * top_speed + 2.0 * radius),
            step: shot.timing.step as f32,
            ..Self::default()
        }
    }

    pub fn body(&self, agent: usize, at: Vec3) -> Body {
        let (radius, height) = self.sizes[agent];
        Body { at, radius, height }
    }

    /// Looks ahead from a time.
    pub fn foresee(&mut self, shapes: &[Shape], loose: &[Loose], ground: &Ground, time: f64) {
        let avoided = shapes.par_iter().enumerate().with_min_len(32).filter(|own| own.1.avoid);
        let step = self.step.into();
        let course = |(number, shape)| Course::new(shape, Loose::find(loose, number), time, step);
        self.courses = avoided.map(course).collect();
        let bounds = self.courses.iter().map(|course| course.bounds(self.sight));
        self.index = RectangleIndex::new(bounds.collect());
        self.measure_gaps(ground);
    }

    fn measure_gaps(&mut self, ground: &Ground) {
        let widest = 2.0 * self.radius + detour::MARGIN;
        let standing = self.courses.iter().enumerate().filter_map(|(number, course)| {
            let now = &course.volumes[0];
            let floor = ground.nearest(now.centre - Vec3::Y * now.half_size().y)?;
            Some((number, now.bounds(0.5 * widest), now.footprint(floor, self.height)?))
        });
        let mut standing: Vec<_> = standing.collect();
        standing.sort_by(|a, b| a.1[0].x.total_cmp(&b.1[0].x));
        self.gaps = vec![Vec::new(); self.courses.len()];
        for (index, (number, [low, high], footprint)) in standing.iter().enumerate() {
            let others = standing[index + 1..].iter().take_while(|other| other.1[0].x <= high.x);
            for (other, _, beside) in
                others.filter(|other| other.1[0].y <= high.y && other.1[1].y >= low.y)
            {
                let gap = footprint.gap(beside);
                if gap < widest {
                    self.gaps[*number].push((*other, gap));
                    self.gaps[*other].push((*number, gap));
                }
            }
        }
    }

    /// Those in sight, each with a number that is its own for the whole shot.
    fn near(&self, body: Body) -> impl Iterator<Item = (usize, &Course)> {
        self.index.holding(body.at.xz()).map(|number| (number, &self.courses[number]))
    }

    /// Changes what a walker wants, so that it keeps clear.
    pub fn heed<'a>(
        &'a self,
        set: (&Ground, &WallIndex),
        (body, intent): (Body, Intent),
        (walker, detour): (&mut Walker, &mut Detour),
        scratch: &mut Scratch<'a>,
    ) {
        walker.top_speed = walker.top_speed.max(walker.velocity.length() - EASING * self.step);
        let outlook = Outlook::new(self, set, body, intent, scratch);
        let way = outlook.way_out(walker.velocity).or_else(|| detour.choose(&outlook, walker));
        if let Some(direction) = way {
            walk(walker, direction, pace_when_facing(intent.stride(), intent.ahead, direction));
        }
        outlook.dodge(walker);
    }
}

fn walk(walker: &mut Walker, direction: Vec2, speed: f32) {
    (walker.direction, walker.speed, walker.drift) = (direction, speed, Vec2::ZERO);
    walker.top_speed = walker.top_speed.max(speed);
}

fn stand(walker: &mut Walker) {
    (walker.direction, walker.speed, walker.drift) = (Vec2::ZERO, 0.0, walker.velocity * -3.0);
}

/// Sixteen unit directions, by their turn from `ahead`: none, then to each side in turn.
fn compass(ahead: Vec2) -> impl Iterator<Item = Vec2> {
    const SIXTEENTH: Vec2 = Vec2::new(0.923_879_5, 0.382_683_43);
    let turns = std::iter::successors(Some(Vec2::X), |&turn| Some(turn.rotate(SIXTEENTH)));
    let turns = turns.flat_map(|turn| [turn.with_y(-turn.y), turn]);
    turns.skip(1).take(16).map(move |turn| turn.rotate(ahead))
}
