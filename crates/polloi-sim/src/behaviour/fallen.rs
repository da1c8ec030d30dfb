//! Those who lie on the ground, as obstacles. Each is a capsule from its head to its feet.
//!
//! An agent goes round them, and steering takes the nearest for walls. One who finds no way round
//! steps over, so that a line of the dead does not end a battle.

use bytemuck::{Pod, Zeroable};
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use polloi_steer::{Walker, Wall};

/// Metres at which a body is seen, from the edge of one who is of the usual size.
const SIGHT: f32 = 2.5;
/// Metres beyond the end of its walk at which an agent heeds a body.
const CLOSE: f32 = 0.35;
/// The side of a cell in metres, and the cells along each side of the table, which wraps round.
const CELL: f32 = 1.25;
const CELLS: i32 = 256;
/// From the middle of a cell to a corner, and a little for rounding.
const CORNER: f32 = 0.75 * CELL;
/// The room in metres that one who goes round a body leaves.
const BERTH: f32 = 0.14;
/// The most bodies that one agent heeds.
const HEEDED: usize = 5;
/// Seconds for which one who steps over bodies pays them no heed, and its share of its speed.
const STEPPING: f32 = 2.0;
const WARY: f32 = 0.75;
/// The hardest that one brakes for a body, in metres a second squared.
const BRAKING: f32 = 5.0;

#[derive(Clone, Copy, Default)]
struct Capsule {
    ends: [Vec2; 2],
    height: f32,
    radius: f32,
}

/// A body that can be seen from a cell.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Listed {
    /// From the middle of the cell to its side.
    gap: f32,
    agent: u32,
}

/// Everybody who lies on the ground.
#[derive(Default)]
pub(super) struct Fallen {
    /// A body this far above or below is on another storey.
    headroom: f32,
    /// Each is in order.
    cells: Vec<Vec<Listed>>,
    /// By agent, as far as the last who has fallen.
    bodies: Vec<Capsule>,
}

/// What an agent remembers of its way among the fallen.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Picking {
    /// 1 while it passes on the left, -1 on the right, and otherwise 0.
    side: f32,
    /// Seconds that a body has held it up. While it steps over them, minus the seconds to go.
    held: f32,
}

/// The two nearest bodies, as walls.
#[derive(Clone, Copy, Default)]
pub(crate) struct NearBodies {
    pub count: usize,
    pub walls: [Wall; 2],
}

fn cell(at: Vec2) -> IVec2 {
    // The offset makes the conversion round down.
    (at * (1.0 / CELL) + 131_072.0).as_ivec2() - 131_072
}

fn middle(cell: IVec2) -> Vec2 {
    (cell.as_vec2() + 0.5) * CELL
}

fn slot(cell: IVec2) -> usize {
    ((cell.y & (CELLS - 1)) * CELLS + (cell.x & (CELLS - 1))) as usize
}

/// The nearest point to the origin of a segment.
#[inline]
fn nearest([from, to]: [Vec2; 2]) -> Vec2 {
    let along = to - from;
    from + along * (-from.dot(along) / along.length_squared().max(1e-9)).clamp(0.0, 1.0)
}

impl Capsule {
    /// Those that may list it.
    fn cells(self) -> impl Iterator<Item = IVec2> {
        let ([from, to], margin) = (self.ends, SIGHT + self.radius);
        let (low, high) = (cell(from.min(to) - margin), cell(from.max(to) + margin));
        let high = high.min(low + CELLS - 1);
        (low.y..=high.y)
            .flat_map(move |row| (low.x..=high.x).map(move |column| IVec2::new(column, row)))
    }
}

impl Fallen {
    pub fn new(headroom: f32) -> Self {
        Self { headroom, ..Self::default() }
    }

    /// Takes everybody away.
    pub fn clear(&mut self) {
        *self = Self::new(self.headroom);
    }

    /// `radius` is the agent's own.
    pub fn add(&mut self, agent: usize, ends: [Vec2; 2], height: f32, radius: f32) {
        self.cells.resize_with((CELLS * CELLS) as usize, Vec::new);
        self.bodies.resize(self.bodies.len().max(agent + 1), Capsule::default());
        let body = Capsule { ends, height, radius: 0.8 * radius };
        self.bodies[agent] = body;
        for cell in body.cells() {
            let gap = nearest(ends.map(|end| end - middle(cell))).length() - body.radius;
            if gap < SIGHT + CORNER {
                let (list, own) =
                    (&mut self.cells[slot(cell)], Listed { gap, agent: agent as u32 });
                list.insert(list.partition_point(|other| *other < own), own);
            }
        }
    }

    /// Whether one who was added lies so.
    pub fn has(&self, agent: usize, ends: [Vec2; 2], height: f32) -> bool {
        (self.bodies[agent].ends, self.bodies[agent].height) == (ends, height)
    }

    /// Takes away one who was added.
    pub fn remove(&mut self, agent: usize) {
        for cell in self.bodies[agent].cells() {
            self.cells[slot(cell)].retain(|listed| listed.agent as usize != agent);
        }
    }

    /// Turns a walker aside from any body in its way. It steps over after `patience` seconds.
    #[inline]
    pub fn heed(
        &self,
        at: Vec3,
        walker: &mut Walker,
        picking: &mut Picking,
        patience: f32,
        step: f32,
    ) -> NearBodies {
        let (cell, walk) =
            (cell(at.xz()), if walker.speed > 0.0 { walker.goal_distance } else { 0.0 });
        let sight = SIGHT.min(walker.radius + walk + CLOSE);
        match self.cells.get(slot(cell)) {
            Some(list) if list.first().is_some_and(|body| body.gap < sight + CORNER) => {
                let mut around = Around { radius: walker.radius, ..Around::default() };
                let off_middle = at.xz().distance(middle(cell));
                let bodies =
                    list.iter().map(|own| (own.gap - off_middle, &self.bodies[own.agent as usize]));
                around.find(bodies, at, self.headroom, sight);
                around.heed(walker, picking, patience, step)
            }
            _ => {
                *picking = Picking::default();
                NearBodies::default()
            }
        }
    }
}

/// The bodies nearest to one agent, nearest first and measured from it.
#[derive(Default)]
struct Around {
    count: usize,
    /// Each with the way to it and the distance to its side.
    bodies: [(Capsule, Wall); HEEDED],
    radius: f32,
}

impl Around {
    /// `bodies` are in order of a distance that each is no nearer than.
    fn find<'a>(
        &mut self,
        bodies: impl Iterator<Item = (f32, &'a Capsule)>,
        at: Vec3,
        headroom: f32,
        mut sight: f32,
    ) {
        for (least, capsule) in bodies {
            if least > sight {
                break;
            }
            let ends = capsule.ends.map(|end| end - at.xz());
            let offset = nearest(ends);
            let distance = offset.length() - capsule.radius;
            if distance >= sight || (capsule.height - at.y).abs() >= headroom {
                continue;
            }
            self.count = HEEDED.min(self.count + 1);
            let mut rank = self.count - 1;
            while rank > 0 && self.bodies[rank - 1].1.distance > distance {
                self.bodies[rank] = self.bodies[rank - 1];
                rank -= 1;
            }
            let across = || (ends[1] - ends[0]).perp().normalize_or(Vec2::X);
            let towards = offset.try_normalize().unwrap_or_else(across);
            self.bodies[rank] = (Capsule { ends, ..*capsule }, Wall { towards, distance });
            if self.count == HEEDED {
                sight = self.bodies[HEEDED - 1].1.distance;
            }
        }
    }

    fn all(&self) -> &[(Capsule, Wall)] {
        &self.bodies[..self.count]
    }

    fn heed(
        &self,
        walker: &mut Walker,
        picking: &mut Picking,
        patience: f32,
        step: f32,
    ) -> NearBodies {
        let gap = self.all().first().map_or(SIGHT, |body| body.1.distance - self.radius);
        if picking.held < 0.0 {
            // It goes on until it is clear, so that it is not thrown off the body that it is on.
            let least = if gap < 0.0 && walker.speed > 0.0 { -step } else { 0.0 };
            picking.held = (picking.held + step).min(least);
            walker.speed *= WARY;
            return NearBodies::default();
        }
        let (wanted, length) = (walker.direction, walker.goal_distance.min(SIGHT));
        if walker.speed > 0.0
            && let Some(hit) = self.first_hit(wanted, length)
        {
            let is_held = gap < 0.5 && walker.velocity.length() < 0.3 * walker.speed;
            picking.held =
                if is_held { picking.held + step } else { (picking.held - 0.5 * step).max(0.0) };
            let ways =
                [1.0, -1.0].map(|side| Some((side, self.way_round(hit, wanted, length, side)?)));
            // Keeping to one side is worth a turn of about 50°.
            let worth = |(side, way): &(f32, Vec2)| way.dot(wanted) + 0.4 * side * picking.side;
            match ways.into_iter().flatten().max_by(|a, b| worth(a).total_cmp(&worth(b))) {
                Some((side, way)) => (picking.side, walker.direction) = (side, way),
                None if gap < 0.5 => picking.held += 2.0 * step,
                None => {}
            }
            if picking.held > patience {
                *picking = Picking { side: 0.0, held: -STEPPING };
            }
        } else {
            *picking = Picking { side: 0.0, held: (picking.held - 0.5 * step).max(0.0) };
        }
        let [first, second, ..] = self.bodies.map(|(_, wall)| {
            // One who falls just ahead of a runner cannot stop it dead.
            let closing = walker.velocity.dot(wall.towards) - BRAKING * step;
            let least =
                if closing > 0.0 { self.radius + closing * step } else { 0.4 * self.radius };
            Wall { distance: wall.distance.max(least), ..wall }
        });
        NearBodies { count: self.count.min(2), walls: [first, second] }
    }

    /// The nearest body that a walk this long would come too close to.
    fn first_hit(&self, way: Vec2, length: f32) -> Option<&Capsule> {
        let (path, right) = (way * length, way.perp());
        let hits = |(capsule, wall): &&(Capsule, Wall)| {
            let [from, to] = capsule.ends;
            // One who is too close already may go along it or away.
            let room = (self.radius + 0.5 * BERTH).min(wall.distance - 0.01) + capsule.radius;
            let [first, second] = [from.dot(right), to.dot(right)];
            if first.min(second) > room || first.max(second) < -room || wall.towards.dot(way) <= 0.0
            {
                return false;
            }
            let crosses =
                first * second < 0.0 && from.perp_dot(to) * (from - path).perp_dot(to - path) < 0.0;
            let passes = |end: Vec2| end - way * end.dot(way).clamp(0.0, length);
            let is_close = |gap: Vec2| gap.length_squared() < room * room.max(0.0);
            crosses
                || is_close(passes(from))
                || is_close(passes(to))
                || is_close(nearest([from - path, to - path]))
        };
        self.all().iter().find(hits).map(|body| &body.0)
    }

    /// The first clear way to the left or the right, unless that is back the way that it came.
    fn way_round(&self, hit: &Capsule, wanted: Vec2, length: f32, side: f32) -> Option<Vec2> {
        let mut capsule = hit;
        for _ in 0..3 {
            let room = capsule.radius + self.radius + BERTH;
            let [first, second] = capsule.ends.map(|end| {
                let (towards, distance) = end.normalize_and_length();
                let sine = (room / distance.max(1e-3)).min(1.0);
                Vec2::new((1.0 - sine * sine).sqrt(), -side * sine).rotate(towards)
            });
            let way = if first.perp_dot(second) * side < 0.0 { second } else { first };
            if way.dot(wanted) < -0.35 {
                break;
            }
            let Some(next) = self.first_hit(way, length) else { return Some(way) };
            capsule = next;
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Walks from the origin along +Z, with no steering, and gives the least gap and the end.
    fn walk(bodies: &[[Vec2; 2]]) -> (f32, Vec2) {
        let (mut fallen, mut picking) = (Fallen::new(1.7), Picking::default());
        bodies.iter().enumerate().for_each(|(agent, &ends)| fallen.add(agent, ends, 0.0, 0.25));
        let (mut at, mut velocity, mut least) = (Vec2::ZERO, Vec2::Y, f32::MAX);
        for _ in 0..150 {
            let (direction, goal_distance) = (Vec2::Y * 10.0 - at).normalize_and_length();
            let speed = goal_distance.min(1.0);
            let mut walker = Walker {
                direction,
                goal_distance,
                velocity,
                speed,
                radius: 0.25,
                ..Walker::default()
            };
            fallen.heed(Vec3::new(at.x, 0.0, at.y), &mut walker, &mut picking, 2.0, 0.1);
            velocity = walker.direction * walker.speed;
            at += velocity * 0.1;
            let gaps = bodies.iter().map(|ends| nearest(ends.map(|end| end - at)).length() - 0.45);
            least = gaps.fold(least, f32::min);
        }
        (least, at)
    }

    #[test]
    fn a_body_is_passed_whichever_way_it_lies() {
        for turn in 0..12 {
            let half = Vec2::from_angle(turn as f32 * 0.262) * 0.8;
            let (gap, end) = walk(&[[Vec2::Y * 5.0 - half, Vec2::Y * 5.0 + half]]);
            assert!(gap > 0.0 && end.distance(Vec2::Y * 10.0) < 0.2, "{turn}: {gap}, {end}");
        }
    }

    #[test]
    fn two_that_touch_are_passed_as_one() {
        let (gap, end) = walk(&[
            [Vec2::new(-1.7, 5.0), Vec2::new(-0.1, 5.0)],
            [Vec2::new(0.1, 5.0), Vec2::new(1.7, 5.2)],
        ]);
        assert!(gap > 0.0 && end.distance(Vec2::Y * 10.0) < 0.2, "{gap}, {end}");
    }
}
