//! Puts starts where an agent can stand.

use std::f32::consts::TAU;

use glam::{Quat, Vec3};
use polloi_job::Result;

use super::group::Group;
use super::stage::Terrain;
use super::{Assets, over_the_world};

/// How far a start is moved to find ground, in metres: from beside it, and from within a building.
const RESCUE: f32 = 3.0;
const WAY_OUT: f32 = 30.0;
const TURNS: usize = 24;

fn ray(at: Vec3, turn: usize, far: f32) -> Vec3 {
    at + Quat::from_rotation_y(turn as f32 / TURNS as f32 * TAU) * Vec3::Z * far
}

/// Points on ever wider rings, out to a distance.
fn around(at: Vec3, reach: f32) -> impl Iterator<Item = Vec3> {
    let rings = (1..=(10.0 * reach) as usize).map(|ring| ring as f32 / 30.0 * RESCUE);
    rings.flat_map(move |far| (0..TURNS).map(move |turn| ray(at, turn, far)))
}

impl Terrain<'_> {
    fn standing(&self, at: Vec3, clearance: f32) -> Option<Vec3> {
        self.on_top(at).filter(|&at| self.is_clear_of_walls(at, clearance))
    }

    /// Whether there is ground on most sides of a point that has none.
    fn surrounds(&self, at: Vec3) -> bool {
        let meets = |&turn: &usize| {
            (1..=4 * WAY_OUT as usize)
                .any(|far| self.nearest(ray(at, turn, 0.5 * far as f32)).is_some())
        };
        (0..TURNS).filter(meets).count() > 2 * TURNS / 3
    }

    /// The way out sideways from a solid that is no platform: one that is over an agent's head, or
    /// too narrow to stand on.
    fn out_of_wall(&self, at: Vec3, radius: f32, headroom: f32) -> Option<Vec3> {
        let foot = at.with_y(self.nearest(at)?);
        let top = self.is_in_solid(foot).then(|| self.on_top(at))?;
        let is_platform = |top: Vec3| {
            top.y - foot.y < headroom
                && around(top, 0.5).any(|at| {
                    self.is_clear_of_walls(at, radius)
                        && self.nearest(at) > Some(foot.y.midpoint(top.y))
                })
        };
        if top.is_some_and(is_platform) {
            return None;
        }
        let beside = |at: Vec3| self.standing(at, radius).filter(|own| own.y < foot.y + 0.5);
        around(foot, WAY_OUT).find_map(beside)
    }
}

/// Drops each start to the ground. One with none under it is moved to the nearest, and one who has
/// somewhere to go is moved out of a wall.
pub(super) fn put_on_ground(
    (terrain, headroom): (Terrain, f32),
    group: &mut Group,
    assets: &mut dyn Assets,
) -> Result<()> {
    let (mut off, mut inside) = (Vec::new(), Vec::new());
    let own = group.own;
    let travel = own.goal.is_some() || own.goal_offset.is_some() || !own.route.is_empty();
    for index in 0..group.starts.len() {
        let at = over_the_world(group.starts[index].at, &group.place(index))?.as_vec3();
        let (radius, travels) = (group.radius(index), travel || group.starts[index].goal.is_some());
        let found = if let Some(out) =
            travels.then(|| terrain.out_of_wall(at, radius, headroom)).flatten()
        {
            inside.push(index);
            out
        } else if let Some(found) = terrain.standing(at, 0.0) {
            group.starts[index].at.y = found.y.into();
            continue;
        } else {
            let is_inside = terrain.surrounds(at);
            if is_inside { &mut inside } else { &mut off }.push(index);
            let mut around = around(at, if is_inside { WAY_OUT } else { RESCUE });
            around.find_map(|at| terrain.standing(at, radius)).ok_or_else(|| {
                let message = format!(
                    "agent {index} of `{}` starts with no ground under it, or within {RESCUE} m",
                    group.placement.name
                );
                group
                    .place(index)
                    .error(message)
                    .help("move it or widen the ground, and check the shot's `units` and `up`")
            })?
        };
        group.starts[index].at = found.as_dvec3();
    }
    for (moved, fault, help) in [
        (off, "off the ground, and were moved onto it", "move them, or widen the ground"),
        (inside, "inside a wall, and were moved out", "move them onto open ground"),
    ] {
        if let Some(&first) = moved.first() {
            let message = format!("{} of `{}` start {fault}", moved.len(), group.placement.name);
            assets.warn(group.place(first).error(message).help(help));
        }
    }
    Ok(())
}
