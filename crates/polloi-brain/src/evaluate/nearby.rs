//! Indices of who is where, rebuilt at each step.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;

use super::front::Front;
use crate::program::Needs;
use crate::tree::Side;
use crate::{Body, NOBODY, Program};

/// Cells to a metre.
const DENSITY: f32 = 0.5;

/// Somebody in a [`Grid`].
#[derive(Clone, Copy, Default)]
pub(super) struct Entry {
    pub position: Vec3,
    pub agent: u32,
}

/// Agents sorted into cells. Rows and columns wrap round, so that a stray far away costs nothing.
#[derive(Default)]
pub(super) struct Grid {
    /// In agent order.
    pub members: Vec<Entry>,
    /// The least and greatest X and Z of any of them.
    pub bounds: [Vec2; 2],
    /// Columns and rows, each a power of two.
    size: IVec2,
    /// Where each cell's entries start, row by row, and where the last one's end.
    starts: Vec<u32>,
    entries: Vec<Entry>,
}

/// Everybody, and those of each team who are not beaten.
pub(super) struct Nearby {
    everybody: Grid,
    teams: Vec<(Grid, Front)>,
    /// How many of all are not beaten.
    standing: usize,
}

impl Nearby {
    pub fn new(program: &Program) -> Self {
        let teams = (0..program.teams).map(|_| Default::default()).collect();
        Self { everybody: Grid::default(), teams, standing: 0 }
    }

    pub fn rebuild(&mut self, needs: Needs, bodies: &[Body]) {
        let Self { everybody, teams, standing } = self;
        let all = || {
            if needs.everybody {
                everybody.gather(bodies, |_| true);
                everybody.sort();
            }
            if needs.census {
                *standing = bodies.iter().filter(|body| body.present && !body.beaten).count();
            }
        };
        let by_team = || {
            if !(needs.teams || needs.front || needs.census) {
                return;
            }
            teams.par_iter_mut().zip(0..u32::MAX).for_each(|((grid, _), team)| {
                grid.gather(bodies, |body| body.team == team && !body.beaten);
                if needs.teams {
                    grid.sort();
                }
            });
            if needs.front {
                let bounds = teams.iter().fold([Vec2::MAX, Vec2::MIN], |[low, high], (grid, _)| {
                    [low.min(grid.bounds[0]), high.max(grid.bounds[1])]
                });
                teams.par_iter_mut().for_each(|(grid, front)| front.rebuild(&grid.members, bounds));
            }
        };
        rayon::join(by_team, all);
    }

    fn teams_on(&self, side: Side, team: u32) -> impl Iterator<Item = &(Grid, Front)> {
        let wanted = move |other: u32| team != NOBODY && (other == team) == (side == Side::Friend);
        self.teams.iter().zip(0..).filter(move |(_, other)| wanted(*other)).map(|own| own.0)
    }

    /// Calls `each` with the grids of those who are on a side, to one of a team.
    #[inline(always)]
    pub fn each_grid(&self, side: Side, team: u32, mut each: impl FnMut(&Grid)) {
        match side {
            Side::Anyone => each(&self.everybody),
            _ => self.teams_on(side, team).for_each(|(grid, _)| each(grid)),
        }
    }

    /// How many on a side are not beaten.
    pub fn left(&self, side: Side, team: u32) -> usize {
        match side {
            Side::Anyone => self.standing,
            _ => self.teams_on(side, team).map(|(grid, _)| grid.members.len()).sum(),
        }
    }

    #[inline(always)]
    pub fn enemy_front(&self, own: &Body) -> Option<Vec3> {
        let (at, mut nearest) = (own.position.xz(), None::<Vec2>);
        for (_, front) in self.teams_on(Side::Enemy, own.team) {
            let is_nearer = |found: &Vec2| {
                nearest.is_none_or(|best| found.distance_squared(at) < best.distance_squared(at))
            };
            nearest = front.nearest(at).filter(is_nearer).or(nearest);
        }
        let nearest = nearest?;
        Some(Vec3::new(nearest.x, own.position.y, nearest.y))
    }
}

impl Grid {
    fn gather(&mut self, bodies: &[Body], wanted: impl Fn(&Body) -> bool) {
        let chosen = bodies.iter().zip(0..).filter(|(body, _)| body.present && wanted(body));
        self.members.clear();
        self.members.extend(chosen.map(|(body, agent)| Entry { position: body.position, agent }));
        self.bounds = self.members.iter().fold([Vec2::MAX, Vec2::MIN], |[low, high], entry| {
            [low.min(entry.position.xz()), high.max(entry.position.xz())]
        });
    }

    /// Of a point within the bounds, before it is wrapped.
    #[inline(always)]
    fn cell(&self, at: Vec2) -> IVec2 {
        ((at - self.bounds[0]) * DENSITY).as_ivec2()
    }

    #[inline(always)]
    fn slot(&self, entry: &Entry) -> usize {
        let cell = self.cell(entry.position.xz()) & (self.size - 1);
        (cell.y * self.size.x + cell.x) as usize
    }

    /// A counting sort, which leaves each cell in agent order.
    fn sort(&mut self) {
        let most = self.members.len().isqrt().max(16);
        let wanted = self.cell(self.bounds[1].max(self.bounds[0])) + 1;
        self.size = wanted.map(|cells| (cells as usize).min(most).next_power_of_two() as i32);
        self.starts.clear();
        self.starts.resize(self.size.element_product() as usize + 2, 0);
        for entry in &self.members {
            let slot = self.slot(entry);
            self.starts[slot + 2] += 1;
        }
        self.starts.iter_mut().fold(0, |sum, start| {
            *start += sum;
            *start
        });
        self.entries.resize(self.members.len(), Entry::default());
        for entry in &self.members {
            let slot = self.slot(entry);
            self.entries[self.starts[slot + 1] as usize] = *entry;
            self.starts[slot + 1] += 1;
        }
    }

    /// Calls `each` with runs of entries, among which are all within a box, once each.
    #[inline(always)]
    pub fn within(&self, [low, high]: [Vec2; 2], mut each: impl FnMut(&[Entry])) {
        let (low, high) = (low.max(self.bounds[0]), high.min(self.bounds[1]));
        if low.cmpgt(high).any() {
            return;
        }
        let low = self.cell(low);
        let count = (self.cell(high) - low + 1).min(self.size);
        let (first, columns) = ((low.x & (self.size.x - 1)) as usize, self.size.x as usize);
        let end = first + count.x as usize;
        for row in low.y..low.y + count.y {
            let starts = &self.starts[(row & (self.size.y - 1)) as usize * columns..][..=columns];
            each(&self.entries[starts[first] as usize..starts[end.min(columns)] as usize]);
            if end > columns {
                each(&self.entries[starts[0] as usize..starts[end - columns] as usize]);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::batch::unit;
    use super::*;

    #[test]
    fn a_grid_finds_everybody_in_reach_once_even_where_it_wraps() {
        let point = |key: u64, side: f32| {
            Vec3::new(unit(2 * key) - 0.5, 0.0, unit(2 * key + 1) - 0.5) * side
        };
        for (count, side) in [(0, 1.0), (1, 1.0), (300, 20.0), (300, 500.0)] {
            let body = |key| Body { position: point(key, side), present: true, ..Body::default() };
            let (bodies, mut grid) = (Vec::from_iter((0..count).map(body)), Grid::default());
            grid.gather(&bodies, |_| true);
            grid.sort();
            for key in 1000..1200 {
                let (at, reach) = (point(key, 1.2 * side).xz(), unit(key) * unit(key + 7) * side);
                let is_near = |position: Vec3| position.xz().distance(at) <= reach;
                let mut found = Vec::new();
                grid.within([at - reach, at + reach], |run| {
                    found.extend(
                        run.iter().filter(|own| is_near(own.position)).map(|own| own.agent),
                    );
                });
                found.sort_unstable();
                let expected = (0..).zip(&bodies).filter(|(_, body)| is_near(body.position));
                assert_eq!(found, Vec::from_iter(expected.map(|own| own.0)));
            }
        }
    }
}
