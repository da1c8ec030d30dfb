//! Which walls stand in a line of sight.

use glam::{Vec3, Vec3Swizzles};

use crate::Ground;
use crate::grid::Grid;

/// How high the ground's edge hides what is behind it, in metres: a storey.
const STOREY: f32 = 2.6;

/// The walls that hide what is behind them.
pub struct Screens {
    /// The ends of each one's foot, and how far it rises.
    screens: Vec<([Vec3; 2], f32)>,
    grid: Grid,
}

impl Screens {
    /// Steep faces hide as much as they are high. An edge of the ground is a full wall, unless it
    /// only drops or climbs to other ground, as round a table or a stage.
    pub fn new(ground: &Ground) -> Self {
        let screens = ground.edges.walls.iter().filter_map(|wall| {
            if !wall.is_edge {
                return Some((wall.ends, wall.rise));
            }
            let middle = wall.ends[0].midpoint(wall.ends[1]);
            let beyond = middle + 0.05 * Vec3::new(wall.outwards.x, 0.0, wall.outwards.y);
            let is_ledge = ground
                .nearest(beyond)
                .is_some_and(|y| (y - middle.y).abs() < ground.limits().headroom);
            (!is_ledge).then_some((wall.ends, STOREY))
        });
        let screens: Vec<_> = screens.collect();
        let outlines: Vec<_> = screens.iter().map(|(ends, _)| ends.map(Vec3::xz)).collect();
        Self { grid: Grid::new(&outlines, 0.01, (2 * outlines.len()).max(1024)), screens }
    }

    /// Whether any stands between two eyes.
    pub fn hide(&self, from: Vec3, to: Vec3) -> bool {
        self.grid.along(from.xz(), to.xz()).any(|index| crosses(self.screens[index], from, to))
    }

    #[cfg(test)]
    pub(crate) fn hide_without_index(&self, from: Vec3, to: Vec3) -> bool {
        self.screens.iter().any(|&screen| crosses(screen, from, to))
    }
}

#[inline]
fn crosses(([start, end], rise): ([Vec3; 2], f32), from: Vec3, to: Vec3) -> bool {
    let (sight, foot) = (to - from, end - start);
    // Each end's side is found alone, so that no line slips between two walls that share one.
    let [one, other] = [start, end].map(|own| sight.xz().perp_dot((own - from).xz()));
    let [near, far] = [from, to].map(|eye| foot.xz().perp_dot((eye - start).xz()));
    (one > 0.0) != (other > 0.0) && near * far < 0.0 && {
        let eye = from.y + sight.y * near / (near - far);
        (0.0..=rise).contains(&(eye - (start.y + foot.y * one / (one - other))))
    }
}
