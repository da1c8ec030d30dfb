//! Following an indicative route: IRM (Karamouzas, Geraerts and Overmars, 2009), and MIRAN (Jaklin,
//! Cook and Geraerts, 2013) where the route may be cut short.
//!
//! A point of a route is given as a mark: a milestone's index, and the share of the way to the next.

mod clearing;
mod drawn;
mod path;

use bytemuck::{Pod, Zeroable};
use glam::{FloatExt, Vec2, Vec3};

pub use drawn::walkable;
pub use path::{Milestone, borrowed, milestones};

use crate::{CorridorMap, Costs, Place};

/// How many points up to its shortcut a walker weighs.
const CANDIDATES: usize = 4;
/// Metres that a walker goes before it looks again: round a bend, and where it may cut its route.
const GLANCE: [f32; 2] = [0.35, 0.5];

/// Where a walker is on its route, and what it heads for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Bearing {
    /// The mark that it has come level with.
    pub reference: f32,
    /// The mark that it heads for.
    pub attraction: f32,
    /// Where it was when it chose that.
    pub from: Vec2,
    /// The point that it heads for.
    pub aim: Vec2,
    /// Metres of the route that remain after that.
    pub beyond: f32,
    /// It chooses again when it is nearer to its aim than this.
    pub within: f32,
}

impl Bearing {
    /// That of one who is level with a mark, and has yet to choose.
    pub fn at(mark: f32) -> Self {
        Self { reference: mark, attraction: mark, within: f32::MAX, ..Self::default() }
    }

    /// How far a point is from the line that the walker chose.
    #[inline]
    pub fn strayed(&self, at: Vec2) -> f32 {
        let (along, offset) = (self.aim - self.from, at - self.from);
        let part = (offset.dot(along) / along.length_squared().max(1e-12)).clamp(0.0, 1.0);
        offset.distance(along * part)
    }
}

/// One walker on one route.
#[derive(Clone, Copy)]
pub struct Following<'a> {
    /// What is in its way.
    pub map: &'a CorridorMap,
    /// At least one milestone.
    pub path: &'a [Milestone],
    /// The least that a line may pass from a wall.
    pub radius: f32,
    /// What it likes to add to that where it cuts its route.
    pub clearance: f32,
    /// How far along the route it looks at the least.
    pub look: f32,
    /// How far to the side of the route it keeps, along the `perp` of the way that that runs.
    pub berth: f32,
    /// How much of the route it may cut. None on a shortest route, which has nothing to cut.
    pub shortcut: Option<f32>,
    /// What the ground costs it.
    pub costs: Option<Costs<'a>>,
}

impl Following<'_> {
    /// What it heads for from a point. None if it sees nothing of the route ahead. `here` gives the
    /// place of that point, which one who is close to the route does not need.
    pub fn advance(&self, at: Vec2, here: &dyn Fn() -> Place, before: &Bearing) -> Option<Bearing> {
        let (reference, off) = self.level_with(at, before);
        let attraction = self.attraction((at, here), reference, off);
        let Some(attraction) = attraction else {
            let berth = if self.berth.abs() > 0.5 { 0.5 * self.berth } else { 0.0 };
            return (self.berth != 0.0)
                .then(|| Self { berth, ..*self }.advance(at, here, before))?;
        };
        let aim = self.point(attraction);
        let distance = aim.distance(at);
        let within = match self.shortcut {
            _ if attraction == self.end() => 0.0,
            Some(_) => (distance - GLANCE[1]).max(0.5 * distance),
            None => (distance - GLANCE[0]).max(0.5 * distance).min(self.look),
        };
        let (index, part) = self.split(attraction);
        let beyond = self.path[index].remaining.lerp(self.after(index).remaining, part);
        Some(Bearing { reference, attraction, from: at, aim, beyond, within })
    }

    /// The mark of the route's end.
    pub fn end(&self) -> f32 {
        (self.path.len() - 1) as f32
    }

    /// The milestone at which one who is at a point joins the route: the nearest, unless an earlier
    /// stretch passes about as near, as on a loop.
    pub fn entrance(&self, point: Vec3) -> usize {
        let distance = |own: &Milestone| {
            // A storey is much further to go than its height.
            let offset = self.map.floor().point(own.place()) - point;
            offset.with_y(4.0 * offset.y).length()
        };
        let distances: Vec<f32> = self.path.iter().map(distance).collect();
        let near = 1.5 * distances.iter().copied().fold(f32::MAX, f32::min) + 3.0;
        let first = distances.iter().position(|&own| own <= near).unwrap_or(0);
        first + distances[first..].windows(2).take_while(|pair| pair[1] < pair[0]).count()
    }

    fn after(&self, index: usize) -> &Milestone {
        &self.path[(index + 1).min(self.path.len() - 1)]
    }

    fn split(&self, mark: f32) -> (usize, f32) {
        let index = (mark as usize).min(self.path.len() - 1);
        (index, mark - index as f32)
    }

    /// The ends of a piece of the route, as it is at this berth.
    fn piece(&self, index: usize) -> [Vec2; 2] {
        [&self.path[index], self.after(index)].map(|own| own.passed_at(self.berth))
    }

    fn point(&self, mark: f32) -> Vec2 {
        let (index, part) = self.split(mark);
        let [from, to] = self.piece(index);
        from + (to - from) * part
    }

    /// Where a mark is on the floor, unless the berth puts it beyond a wall.
    fn place(&self, mark: f32) -> Option<Place> {
        let (start, at) = (self.path[self.split(mark.round()).0].place(), self.point(mark));
        if start.at == at {
            return Some(start);
        }
        let walked = self.map.floor().walk(start, at);
        walked.wall.is_none().then_some(walked.place)
    }

    /// The nearest mark between the last reference and attraction, and the distance to it. Looking
    /// no further keeps a route that doubles back, or passes overhead, from being skipped.
    fn level_with(&self, at: Vec2, before: &Bearing) -> (f32, f32) {
        let (low, high) = (before.reference, before.attraction.max(before.reference));
        let mut nearest = (low, f32::MAX);
        for index in self.split(low).0..=self.split(high).0 {
            let [from, to] = self.piece(index);
            let part = (at - from).dot(to - from) / from.distance_squared(to).max(1e-12);
            let mark = (index as f32 + part.clamp(0.0, 1.0)).max(low).min(high);
            let squared = (from + (to - from) * (mark - index as f32)).distance_squared(at);
            if squared <= nearest.1 {
                nearest = (mark, squared);
            }
        }
        (nearest.0, nearest.1.sqrt())
    }

    /// The mark that is a distance further along the route.
    pub fn onwards(&self, mark: f32, mut distance: f32) -> f32 {
        let (first, mut part) = self.split(mark);
        for index in first..self.path.len() - 1 {
            let [from, to] = self.piece(index);
            let length = from.distance(to);
            if distance < length * (1.0 - part) {
                return index as f32 + part + distance / length;
            }
            (distance, part) = (distance - length * (1.0 - part), 0.0);
        }
        self.end()
    }

    fn sees(&self, here: Place, mark: f32, radius: f32) -> bool {
        self.place(mark).is_some_and(|place| self.map.is_clear(here, place, radius))
    }

    /// Whether the line from a point to a mark keeps so close to the route that no wall can cross it.
    fn hugs(&self, at: Vec2, (reference, off): (f32, f32), mark: f32) -> bool {
        let line = Bearing { from: at, aim: self.point(mark), ..Bearing::default() };
        let mut passed = self.path[reference as usize..=mark as usize].iter().skip(1);
        let middle = &self.path[reference.midpoint(mark).round() as usize];
        (self.berth == 0.0
            && off < 0.9 * self.radius
            && passed.all(|own| line.strayed(own.at) < own.gap - 0.7 * self.radius))
            || middle.spans([at, line.aim], self.radius)
    }

    fn attraction(
        &self,
        (at, here): (Vec2, &dyn Fn() -> Place),
        reference: f32,
        off: f32,
    ) -> Option<f32> {
        let look = self.look + 1.5 * off;
        let look = self.shortcut.map_or(look, |shortcut| look.min(shortcut.max(self.look)));
        let sees = |&mark: &f32| {
            self.hugs(at, (reference, off), mark) || self.sees(here(), mark, self.radius)
        };
        let (near, bend) =
            (self.onwards(reference, look), (reference.floor() + 1.0).min(self.end()));
        let far = match self.shortcut {
            Some(shortcut) => {
                // One who minds the ground must be able to keep close enough to cut no corner of it.
                let least = if self.costs.is_some() { 0.6 * self.look } else { look };
                self.cheapest(here(), reference, [least, shortcut])
            }
            None => Some(bend).filter(|bend| *bend > near && sees(bend)),
        };
        // A berth that leads into a wall is given up while there is time to turn.
        if self.berth != 0.0 {
            let is_bending = self.shortcut.is_some() || bend <= near;
            return far.or_else(|| Some(near).filter(|near| is_bending && sees(near)));
        }
        far.or_else(|| {
            let nearer =
                [0.6, 0.3, 0.1].into_iter().map(|part| self.onwards(reference, part * look));
            std::iter::once(near).chain(nearer).find(sees)
        })
    }

    /// Of the marks in sight over a range of distances ahead, the one to which a straight line costs
    /// least for what the route costs. Of those that are alike it is the furthest.
    fn cheapest(&self, here: Place, reference: f32, [least, most]: [f32; 2]) -> Option<f32> {
        let floor = self.map.floor();
        let gap = (most - least).max(0.0) / (CANDIDATES - 1) as f32;
        let (mut mark, mut candidates) = (reference, [(f32::MAX, reference); CANDIDATES]);
        let mut gained = (self.costs.and_then(|_| Some(floor.point(self.place(mark)?))), 0.0);
        let start = gained.0.map(|_| floor.point(here));
        for (index, candidate) in candidates.iter_mut().enumerate() {
            mark = self.onwards(mark, if index == 0 { least } else { gap });
            let mut price = 1.0;
            if let (Some(costs), Some(start), Some(before)) = (self.costs, start, gained.0) {
                let Some(point) = self.place(mark).map(|place| floor.point(place)) else { break };
                gained = (Some(point), gained.1 + costs.along(before, point));
                price = costs.along(start, point) / gained.1.max(1e-3);
            }
            *candidate = (price - 0.01 * index as f32, mark);
        }
        candidates.sort_by(|a, b| a.0.total_cmp(&b.0));
        let marks = candidates.into_iter().filter(|own| own.0 < f32::MAX).map(|own| own.1);
        marks.into_iter().find(|&mark| self.sees(here, mark, self.radius + self.clearance))
    }
}
