//! Chooses who remains when only a share of each placement is simulated.

use glam::{IVec2, Vec2Swizzles, Vec3Swizzles};

use crate::{Partial, Shot};

/// The golden ratio's fraction of 2³². Its multiples fill a range evenly, however few are taken.
const GOLDEN: u32 = 0x9e37_79b9;
/// The bits of each coordinate on the curve that orders a placement's starts.
const BITS: u32 = 16;

/// Each placement's agents are ranked once and the first so many remain, so a larger share
/// includes a smaller.
pub(super) fn resolve(shot: &Shot, percentage: f64) -> Option<Partial> {
    if percentage >= 100.0 {
        return None;
    }
    let mut is_followed = vec![false; shot.agents.len()];
    let leaders = shot.parties.troops.iter().map(|own| own.leader);
    for agent in leaders.chain(shot.behaviour.masters.iter().map(|own| own[1])) {
        is_followed[agent as usize] = true;
    }
    let (mut left_out, mut first) = (vec![false; shot.agents.len()], 0);
    for agents in shot.agents.chunk_by(|one, other| one.placement == other.placement) {
        let numbers = first..first + agents.len();
        let heads = numbers.clone().filter(|&agent| shot.parties.group_of(agent).start == agent);
        let mut heads = Vec::from_iter(heads);
        // An emitter's agents are in order of time, which matters more than where they come in.
        if shot.due(first).is_none() {
            let starts = agents.iter().map(|own| own.position.xz());
            let low = starts.clone().fold(IVec2::MAX, IVec2::min);
            let extent = (starts.fold(low, IVec2::max) - low).max_element().max(1);
            let scale = f64::from((1_u32 << BITS) - 1) / f64::from(extent);
            let cell = |agent: usize| (shot.agents[agent].position.xz() - low).as_dvec2() * scale;
            heads.sort_by_cached_key(|&agent| hilbert(cell(agent).as_ivec2()));
        }
        let mut ranked = Vec::with_capacity(agents.len());
        for (place, head) in (1_u32..).zip(heads) {
            let rank = |agent: usize| (!is_followed[agent], place.wrapping_mul(GOLDEN), agent);
            ranked.extend(shot.parties.group_of(head).map(rank));
        }
        ranked.sort_unstable();
        let count = ((agents.len() as f64 * percentage / 100.0).round() as usize).max(1);
        ranked.iter().skip(count).for_each(|&(.., agent)| left_out[agent] = true);
        first = numbers.end;
    }
    Some(Partial { percentage, left_out })
}

/// How far along Hilbert's curve a cell is. Cells that are near on the curve are near on the ground.
fn hilbert(mut cell: IVec2) -> u64 {
    let mut distance = 0;
    for bit in (0..BITS).rev() {
        let [right, up] = cell.to_array().map(|own| u8::from(own >> bit & 1 == 1));
        distance = distance << 2 | u64::from((3 * right) ^ up);
        if up == 0 {
            cell = if right == 1 { !cell.yx() } else { cell.yx() };
        }
    }
    distance
}
