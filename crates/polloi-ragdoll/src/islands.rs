//! Who may touch whom in a step.

use rapier3d::parry::bounding_volume::Aabb;
use rapier3d::parry::partitioning::Bvh;

use crate::{Body, Bounds, Id, Mover, TOP_SPEED};

/// A body that closes on a sleeper more slowly, in metres a second, meets it as it would the ground.
const ROUSING: f32 = 0.8;
/// What is this near, in metres, may be held up by the other.
const TOUCHING: f32 = 0.02;

/// Bodies that may touch each other, and all else that they may touch. Each list is in order.
#[derive(Default)]
pub(crate) struct Island {
    pub waking: Vec<usize>,
    pub sleeping: Vec<usize>,
    pub movers: Vec<usize>,
    /// The most that any of its solids moves, in metres.
    pub travel: f32,
}

struct Index(Bvh);

impl Index {
    fn new(all: impl Iterator<Item = (usize, Bounds)>) -> Self {
        let mut tree = Bvh::new();
        all.for_each(|(at, own)| tree.insert(Aabb::new(own.low, own.high), at as u32));
        Self(tree)
    }

    fn meeting(&self, bounds: Bounds) -> Vec<usize> {
        let bounds = Aabb::new(bounds.low, bounds.high);
        let mut found: Vec<_> = self.0.intersect_aabb(&bounds).map(|at| at as usize).collect();
        found.sort_unstable();
        found
    }
}

/// Wakes the sleepers that are about to be touched, and sorts all who are awake into islands.
pub(crate) fn find(bodies: &mut [Body], movers: &[Mover], seconds: f32) -> Vec<Island> {
    let is_still = !movers.iter().any(Mover::moves) && bodies.iter().all(Body::is_asleep);
    if bodies.is_empty() || is_still {
        return Vec::new();
    }
    let swept = movers.iter().enumerate().filter_map(|(at, mover)| Some((at, mover.bounds()?)));
    let swept = Index::new(swept);
    rouse(bodies, movers, &swept, seconds);

    let waking: Vec<usize> = (0..bodies.len()).filter(|&at| !bodies[at].is_asleep()).collect();
    let alone = |&index: &usize| {
        let body = &bodies[index];
        let reach = body.reach(seconds);
        let near = |reach| swept.meeting(reach).into_iter().filter(|&at| movers[at].id != body.id);
        let pushed = near(reach).map(|at| movers[at].travel_in(reach)).fold(0.0, f32::max);
        let reach = reach.grown(pushed.min(TOP_SPEED * seconds));
        let (movers, travel) = (near(reach).collect(), pushed.max(body.speed() * seconds));
        (reach, Island { waking: vec![index], sleeping: Vec::new(), movers, travel })
    };
    let (reaches, mut islands): (Vec<Bounds>, Vec<Island>) = waking.iter().map(alone).unzip();
    let index = Index::new(reaches.iter().copied().enumerate());
    for (sleeper, body) in bodies.iter().enumerate() {
        if body.is_asleep() && body.fault.is_none() {
            for near in index.meeting(body.bounds) {
                islands[near].sleeping.push(sleeper);
            }
        }
    }
    merge(islands, |own| index.meeting(reaches[own]))
}

fn rouse(bodies: &mut [Body], movers: &[Mover], swept: &Index, seconds: f32) {
    let is_fast = |body: &Body| !body.is_asleep() && body.speed() > rousing(body);
    let fast = bodies.iter().enumerate().filter(|(_, body)| is_fast(body));
    let fast = Index::new(fast.map(|(at, body)| (at, body.reach(seconds))));
    let is_roused = |body: &Body| {
        let near = body.bounds.grown(TOUCHING);
        let is_touched_by = |mover: &Mover, least: f32| {
            body.movers(0.0).any(|part| {
                let is_near = |share| {
                    let (solid, place) = (mover.solid_at(share)?, mover.place_at(share));
                    solid.gap(place, &part.solid, part.places[0], TOUCHING)
                };
                least == 0.0 && is_near(0.0).is_some()
                    || mover.strikes(&part, seconds).is_some_and(|strike| strike.speed > least)
            })
        };
        let by_mover = swept.meeting(near).into_iter().map(|at| &movers[at]).any(|mover| {
            let is_heeded = !(matches!(mover.id, Id::Agent(_)) && body.build.is_doll());
            is_heeded && !body.ignores(mover.id) && mover.moves() && is_touched_by(mover, 0.0)
        });
        let least = if body.build.is_doll() { ROUSING } else { 0.0 };
        let mut parts = fast.meeting(near).into_iter().flat_map(|at| bodies[at].movers(seconds));
        by_mover || parts.any(|part| is_touched_by(&part, least))
    };
    let sleepers = (0..bodies.len()).filter(|&at| bodies[at].is_asleep());
    let roused: Vec<usize> = sleepers.filter(|&at| is_roused(&bodies[at])).collect();
    roused.into_iter().for_each(|at| bodies[at].wake());
}

/// The least speed at which a body wakes any other.
fn rousing(body: &Body) -> f32 {
    if body.build.is_doll() { ROUSING } else { 0.1 }
}

/// Joins each island with all that it meets, and with all that those meet.
fn merge(mut alone: Vec<Island>, meeting: impl Fn(usize) -> Vec<usize>) -> Vec<Island> {
    let mut islands = Vec::new();
    for first in 0..alone.len() {
        let (mut island, mut open) = (Island::default(), vec![first]);
        while let Some(next) = open.pop() {
            let own = std::mem::take(&mut alone[next]);
            if !own.waking.is_empty() {
                island.waking.extend(own.waking);
                island.sleeping.extend(own.sleeping);
                island.movers.extend(own.movers);
                island.travel = island.travel.max(own.travel);
                open.extend(meeting(next));
            }
        }
        for list in [&mut island.waking, &mut island.sleeping, &mut island.movers] {
            list.sort_unstable();
            list.dedup();
        }
        islands.extend((!island.waking.is_empty()).then_some(island));
    }
    islands
}
