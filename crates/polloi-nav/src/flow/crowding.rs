//! How much the crowd slows one who walks to a goal, at each node.

use glam::{Vec2, Vec4};

use super::lattice::Lattice;

/// People a square metre at which they start to hold each other up, and at which they fully do.
const DENSE: [f32; 2] = [0.7, 1.7];
/// One who makes this share of its pace is not held up. So a column does not fear itself.
const FREE: f32 = 0.65;
/// The least share of that which a jam is taken to make.
const CREEP: f32 = 0.06;
/// The delay for each square of the people a square metre who stand in the way.
const HINDRANCE: f32 = 0.5;
/// How many of those one counts as who comes the other way: few, since it gives way and is soon past.
const ONCOMING: f32 = 1.2;
/// The radius of the people that densities count, in metres.
const ADULT: f32 = 0.25;

/// One of the crowd.
#[derive(Clone, Copy)]
pub struct Passer {
    /// From [`Lattice::node_at`].
    pub node: u32,
    /// Its body's.
    pub radius: f32,
    /// Its velocity, as a share of its pace.
    pub velocity: Vec2,
    /// The unit direction that it wants, or zero if it stands.
    pub direction: Vec2,
    /// Whether it is going to the field's goal.
    pub shares_goal: bool,
}

/// The extra time that a metre takes at each node, as a share of the time on empty ground.
/// `ahead` is the direction to the goal there, on empty ground.
pub(super) fn delays(
    lattice: &Lattice,
    passers: impl Iterator<Item = Passer>,
    ahead: impl Fn(u32) -> Vec2,
) -> Vec<f32> {
    // Those who walk, their progress, those in the way, and the area.
    let mut sums: Vec<Vec4> = lattice.nodes.iter().map(|node| Vec4::W * node.area).collect();
    for passer in passers {
        let along = |direction: Vec2| (passer.velocity.dot(direction) / FREE).clamp(-1.0, 1.0);
        // One who stands short of the goal is waiting its turn, and is part of the jam.
        let walks = f32::from(passer.shares_goal || passer.direction != Vec2::ZERO);
        let hinders =
            if passer.shares_goal { 0.0 } else { (1.0 - along(ahead(passer.node))).min(ONCOMING) };
        // On the first step everybody is in its stride, and has yet to want a direction.
        let progress = walks * along(passer.direction.normalize_or(ahead(passer.node)));
        let size = passer.radius * passer.radius / (ADULT * ADULT);
        sums[passer.node as usize] += Vec4::new(walks, progress, hinders, 0.0) * size;
    }
    // Along links, so that nobody is felt through a wall or a floor.
    let blurred = (0..sums.len() as u32).map(|node| {
        let ring = lattice.ring(node).iter();
        ring.fold(2.0 * sums[node as usize], |sum, link| sum + sums[link.to as usize])
    });
    let delay = |sum: Vec4| {
        let (density, hindering) = (sum.x / sum.w, sum.z / sum.w);
        let crowding = ((density - DENSE[0]) / (DENSE[1] - DENSE[0])).clamp(0.0, 1.0);
        let progress = (sum.y / sum.x.max(1e-6)).clamp(CREEP, 1.0);
        crowding * (progress.recip() - 1.0) + (HINDRANCE * hindering * hindering).min(CREEP.recip())
    };
    blurred.map(delay).collect()
}
