//! Roughly where a team's nearest members are, from anywhere on the field.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::nearby::Entry;

/// The most cells along a side, and the least size of one in metres.
const CELLS: f32 = 48.0;
const SMALLEST: f32 = 3.0;

/// For each cell of a coarse grid, the centre of the members in the nearest cell that has any.
#[derive(Default)]
pub(super) struct Front {
    corner: Vec2,
    size: f32,
    columns: usize,
    /// The greatest column and row between which a place is blended.
    last: Vec2,
    /// X and Z, and the squared distance from the cell's middle. A border of cells lies around them.
    sites: Vec<Vec3>,
}

impl Front {
    /// `bounds` hold all who will ask.
    pub fn rebuild(&mut self, members: &[Entry], [low, high]: [Vec2; 2]) {
        self.sites.clear();
        if members.is_empty() {
            return;
        }
        // Cells keep their places as the bounds creep, so the answers do not flicker.
        self.size = SMALLEST;
        while self.size * CELLS < (high - low).max_element() {
            self.size *= 1.5;
        }
        self.corner = ((low / self.size).floor() - 2.0) * self.size;
        let count = ((high - self.corner) / self.size).as_ivec2() + 3;
        let (columns, rows) = (count.x as usize, count.y as usize);
        (self.columns, self.last) = (columns, count.as_vec2() - 2.001);
        self.sites.resize(columns * rows, Vec3::ZERO);
        for member in members {
            let at = member.position.xz() - self.corner;
            let cell = (at * (1.0 / self.size)).as_ivec2();
            self.sites[cell.y as usize * columns + cell.x as usize] += at.extend(1.0);
        }
        for site in &mut self.sites {
            *site = if site.z > 0.0 {
                (site.xy() / site.z).extend(0.0)
            } else {
                Vec3::splat(1e18).with_z(f32::MAX)
            };
        }
        // Danielsson's sweeps: each cell takes the nearest site that a neighbour knows of.
        let (across, down) = (|| 1..columns - 1, 1..rows - 1);
        for (row, from) in
            down.clone().map(|row| (row, row - 1)).chain(down.rev().map(|row| (row, row + 1)))
        {
            for column in across() {
                self.learn(row, column, from * columns + column);
                self.learn(row, column, row * columns + column - 1);
            }
            across().rev().for_each(|column| self.learn(row, column, row * columns + column + 1));
        }
    }

    #[inline(always)]
    fn learn(&mut self, row: usize, column: usize, from: usize) {
        let (site, middle) =
            (self.sites[from].xy(), (Vec2::new(column as f32, row as f32) + 0.5) * self.size);
        let (own, squared) =
            (&mut self.sites[row * self.columns + column], site.distance_squared(middle));
        if squared < own.z {
            *own = site.extend(squared);
        }
    }

    /// Blended between cells, so that a line of agents marches straight at a line of enemies.
    #[inline(always)]
    pub fn nearest(&self, at: Vec2) -> Option<Vec2> {
        if self.sites.is_empty() {
            return None;
        }
        let place = ((at - self.corner) * (1.0 / self.size) - 0.5).clamp(Vec2::ONE, self.last);
        let cell = place.as_ivec2();
        let (first, part) =
            (cell.y as usize * self.columns + cell.x as usize, place - cell.as_vec2());
        let along = |at: usize| self.sites[at].xy().lerp(self.sites[at + 1].xy(), part.x);
        Some(self.corner + along(first).lerp(along(first + self.columns), part.y))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_front_of_a_line_is_straight_across_and_a_lone_member_is_found_exactly() {
        let entry = |x: f32, z: f32| Entry { position: Vec3::new(x, 0.0, z), agent: 0 };
        let (mut front, bounds) = (Front::default(), [Vec2::splat(-60.0), Vec2::splat(60.0)]);
        front.rebuild(&Vec::from_iter((-60..60).map(|x| entry(x as f32 + 0.5, 40.0))), bounds);
        for x in [-31.3, 0.0, 17.9] {
            assert!(front.nearest(Vec2::new(x, -60.0)).unwrap().distance(Vec2::new(x, 40.0)) < 0.1);
        }
        front.rebuild(&[entry(-55.0, 3.0)], bounds);
        assert!(front.nearest(Vec2::splat(60.0)).unwrap().distance(Vec2::new(-55.0, 3.0)) < 1e-3);
        front.rebuild(&[], bounds);
        assert_eq!(front.nearest(Vec2::ZERO), None);
    }
}
