//! Who may share a field, and over what ground. None of it changes while a shot runs.

use glam::{IVec3, Vec2, Vec3Swizzles};
use polloi_shot::{Goal, Shot, Side};

use super::{MANY, MOST_FIELDS};
use crate::simulation::metres;

/// How far a field reaches beyond the starts and the goals: metres, and a share of their extent.
const MARGIN: (f32, f32) = (15.0, 0.2);
/// The grid nodes of all fields together: for each agent, and the least and the most.
const NODES: (usize, usize, usize) = (16, 4000, 32_000);
/// Agent types whose radii round up to the same multiple of this, in metres, can share.
const RADII: f32 = 0.1;

/// Agents to whom the same ways are open, at the same cost.
pub(super) struct Class {
    /// The largest of theirs.
    pub radius: f32,
    /// One of them.
    pub example: usize,
}

pub(super) struct Sharing {
    pub classes: Vec<Class>,
    /// For each agent, an index into `classes`, or none for one who keeps to its route.
    pub class_of: Vec<Option<u32>>,
    /// For each spot, whether it stays in one place.
    pub is_fixed: Vec<bool>,
    /// The rectangle that fields cover.
    pub window: [Vec2; 2],
    /// The grid nodes that one field may have.
    pub nodes: usize,
}

impl Sharing {
    /// None where no goal can ever have enough agents.
    pub fn new(shot: &Shot) -> Option<Self> {
        let is_fixed = shot.spots.iter().map(|spot| !spot.at.varies()).collect::<Vec<_>>();
        let spots = shot.spots.iter().zip(&is_fixed).filter(|(_, is_fixed)| **is_fixed);
        let mut goals: Vec<Vec2> = spots.map(|(spot, _)| spot.at.at(0.0).xz().as_vec2()).collect();
        let has_spots = !goals.is_empty();

        let free = || (0..shot.agents.len()).filter(|&agent| is_free(shot, agent));
        let point = |agent: usize| match shot.agents[agent].goal {
            Goal::Point(at) => Some(at.to_array()),
            _ => None,
        };
        let mut points: Vec<[i32; 3]> = free().filter_map(point).collect();
        points.sort_unstable();
        let shared = points.chunk_by(|a, b| a == b).filter(|same| same.len() >= MANY);
        let points: Vec<[i32; 3]> = shared.map(|same| same[0]).collect();
        goals.extend(points.iter().map(|&at| metres(IVec3::from(at)).xz()));

        let may_share = |&agent: &usize| {
            let thinks = shot.behaviour.role_of(agent).is_some_and(|role| role.brain.is_some());
            has_spots && (thinks || matches!(shot.agents[agent].goal, Goal::Spot(_)))
                || point(agent).is_some_and(|at| points.binary_search(&at).is_ok())
        };
        let sharers: Vec<usize> = free().filter(may_share).collect();
        if sharers.len() < MANY {
            return None;
        }
        let starts = sharers.iter().map(|&agent| metres(shot.agents[agent].position).xz());
        let [low, high] = starts
            .chain(goals.iter().copied())
            .fold([Vec2::MAX, Vec2::MIN], |[low, high], at| [low.min(at), high.max(at)]);
        let margin = MARGIN.0.max(MARGIN.1 * (high - low).max_element());
        let nodes =
            (NODES.0 * sharers.len()).clamp(NODES.1, NODES.2) / goals.len().min(MOST_FIELDS);
        let (classes, class_of) = classes(shot, &sharers);
        let window = [low - margin, high + margin];
        Some(Self { classes, class_of, is_fixed, window, nodes: nodes.max(NODES.1) })
    }
}

/// Whether an agent may take any way to its goal. One with enemies must not walk round them.
fn is_free(shot: &Shot, agent: usize) -> bool {
    let (preferences, role) = (shot.preferences(agent), shot.behaviour.role_of(agent));
    let fights = role.is_some_and(|role| role.team.is_some() && role.brain.is_some());
    preferences.navigate
        && preferences.side == Side::Any
        && shot.route_of(agent).is_empty()
        && role.is_none_or(|role| role.avoid)
        && !fights
}

fn classes(shot: &Shot, sharers: &[usize]) -> (Vec<Class>, Vec<Option<u32>>) {
    let type_of = |agent: usize| shot.placement_of(agent).agent_type;
    let mut widest: Vec<Option<Class>> = shot.agent_types.iter().map(|_| None).collect();
    for &example in sharers {
        let class = widest[type_of(example)].get_or_insert(Class { radius: 0.0, example });
        class.radius = class.radius.max(shot.agents[example].radius);
    }
    let mut classes: Vec<Class> = Vec::new();
    let mut join = |own: Class| {
        let key = |class: &Class| {
            ((class.radius / RADII - 1e-3).ceil(), &shot.preferences(class.example).costs)
        };
        let Some(index) = classes.iter().position(|other| key(other) == key(&own)) else {
            classes.push(own);
            return classes.len() as u32 - 1;
        };
        classes[index].radius = classes[index].radius.max(own.radius);
        index as u32
    };
    let of_type: Vec<Option<u32>> = widest.into_iter().map(|own| own.map(&mut join)).collect();
    let mut class_of = vec![None; shot.agents.len()];
    sharers.iter().for_each(|&agent| class_of[agent] = of_type[type_of(agent)]);
    (classes, class_of)
}
