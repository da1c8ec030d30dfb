//! Tells those who are stuck from those who rest or wait.

use glam::{DVec3, Vec3Swizzles};
use polloi_motion::{METRE, State};
use polloi_shot::{Goal, Shot};

use crate::company::{Stand, pairs};
use crate::figure::Figure;
use crate::screen::Screens;
use crate::sweep::Scene;
use crate::watch::Watch;
use crate::{Fault, Kind};

/// One who stays within this many metres of a place gets nowhere.
const ROOM: f64 = 0.5;
/// Seconds that it takes to tell that.
const SETTLING: f64 = 1.5;
/// How far from its goal, in metres, an agent has arrived.
const ARRIVED: f64 = 1.0;
/// The widest gap in a queue, and the furthest that one waits from a shape that moves, in metres.
const QUEUE: f32 = 1.2;
const SHAPE: f32 = 3.0;

/// An agent's time in one place.
#[derive(Default)]
pub struct Stay {
    place: Option<DVec3>,
    /// The frame on which it came there, and how many since then it has walked or run on.
    since: i32,
    walked: i32,
    /// The frames there on which it had nothing to wait for.
    stuck: i32,
}

impl Stay {
    pub fn advance(&mut self, now: &Figure, frame: i32) {
        let root = now.root;
        let has_left = self.place.is_none_or(|place| place.distance(root.position) > ROOM);
        if has_left || now.doing.is_down {
            *self = Self { place: Some(root.position), since: frame, walked: 0, stuck: 0 };
        }
        self.walked += i32::from(matches!(root.state, State::Walk | State::Run));
    }
}

/// Those who are stuck on a frame, `elapsed` frames after the last look. `stands` and `watches` are
/// in order of agent.
pub fn stuck(
    scene: &Scene,
    watches: &mut [Watch],
    stands: &[Stand],
    (frame, elapsed): (i32, i32),
    screens: &Screens,
) -> Vec<Fault> {
    let (shot, seconds) = (scene.crowd.shot(), scene.crowd.shot().timing.seconds(frame.into()));
    let moving = shot.shapes.iter().filter(|shape| shape.avoid && !shape.is_fixed());
    let moving: Vec<_> = moving.filter_map(|shape| shape.volume(seconds).outline()).collect();
    let is_held = |stand: &Stand| {
        let Watch { subject, stay, .. } = &watches[stand.agent as usize];
        let (frames, at) = (frame - stay.since, stand.root.xz().as_vec2());
        let treads = 5 * i64::from(stay.walked) > 4 * i64::from(frames);
        f64::from(frames) > SETTLING * scene.fps
            && f64::from(shot.agents[subject.agent].speed) * SETTLING > ROOM
            && !(subject.sits || subject.flies)
            && (treads || has_somewhere_to_go(scene, stand, seconds))
            && moving.iter().all(|outline| outline.clearance(at).1 > SHAPE)
    };
    let mut held = vec![false; watches.len()];
    stands.iter().for_each(|stand| held[stand.agent as usize] = is_held(stand));
    if held.contains(&true) {
        excuse_queues(scene, stands, &mut held);
    }
    let fault = |stand: &Stand| {
        let Watch { subject, stay, .. } = &mut watches[stand.agent as usize];
        // The time that it took to tell counts too.
        stay.stuck += if stay.stuck == 0 { (SETTLING * scene.fps) as i32 } else { elapsed };
        let (measured, limit) = (f64::from(stay.stuck) / scene.fps, scene.limits.stuck);
        (measured > limit).then(|| {
            let fault = Fault {
                frames: [stay.since, frame],
                measured: measured as f32,
                limit: limit as f32,
                ..Fault::new(Kind::Stuck, subject.agent, frame, subject.middle(stand.root))
            };
            screens.sized(fault, 0.5 * subject.height, subject.height)
        })
    };
    stands.iter().filter(|stand| held[stand.agent as usize]).filter_map(fault).collect()
}

/// Lets go of all who are in a chain of neighbours with anybody who moves, or who rests by choice.
/// A knot in which everybody is held up stays held.
fn excuse_queues(scene: &Scene, stands: &[Stand], held: &mut [bool]) {
    let (shot, radius) =
        (scene.crowd.shot(), |own: &Stand| scene.subjects[own.agent as usize].radius);
    let mut links: Vec<[usize; 2]> = Vec::new();
    let mut link = |one: usize, other: usize| {
        links.extend([[one, other], [other, one]].into_iter().filter(|own| held[own[1]]));
    };
    let widest = stands.iter().map(radius).fold(0.0, f32::max);
    pairs(stands, 2.0 * widest + QUEUE, |one, other| {
        if (one.root.distance(other.root) as f32) < radius(one) + radius(other) + QUEUE {
            link(one.agent as usize, other.agent as usize);
        }
    });
    for agent in stands.iter().map(|stand| stand.agent as usize) {
        link(agent, shot.parties.leader_of(agent).unwrap_or(shot.parties.group_of(agent).start));
    }
    links.sort_unstable();
    let mut free: Vec<usize> = links.iter().map(|own| own[0]).filter(|&own| !held[own]).collect();
    free.dedup();
    while let Some(agent) = free.pop() {
        let waiting = &links[links.partition_point(|own| own[0] < agent)..];
        for &[_, other] in waiting.iter().take_while(|own| own[0] == agent) {
            if std::mem::take(&mut held[other]) {
                free.push(other);
            }
        }
    }
}

/// Whether it is known to be on its way. A brain, a program or a layer may have stopped one on purpose.
fn has_somewhere_to_go(scene: &Scene, stand: &Stand, seconds: f64) -> bool {
    let (shot, agent) = (scene.crowd.shot(), stand.agent as usize);
    let is_directed = scene.crowd.cache().has_changes()
        || scene.crowd.is_edited(agent)
        || shot.behaviour.role_of(agent).is_some_and(|role| role.brain.is_some())
        || shot.parties.leader_of(agent).is_some_and(|leader| leader != agent);
    let is_far = |goal: DVec3, radius: f64| {
        goal.xz().distance(stand.root.xz())
            > radius + ARRIVED + f64::from(shot.agents[agent].radius)
    };
    !is_directed
        && match shot.agents[agent].goal {
            Goal::Stay => false,
            Goal::Point(at) => is_far(at.as_dvec3() / f64::from(METRE), 0.0),
            Goal::Spot(spot) => {
                let spots = choices(shot, agent).unwrap_or(std::slice::from_ref(&spot));
                let mut all = spots.iter().map(|&spot| &shot.spots[spot as usize]);
                spots.iter().any(|&spot| shot.traffic.is_open(spot, seconds))
                    && all.all(|own| is_far(own.at.at(seconds), own.radius.at(seconds)))
            }
        }
}

/// The spots that an agent chooses among, if its goal is a tag.
fn choices(shot: &Shot, agent: usize) -> Option<&[u32]> {
    let choosers = &shot.traffic.choosers;
    let place = choosers.binary_search_by_key(&agent, |own| own[0] as usize).ok()?;
    Some(&shot.traffic.choices[choosers[place][1] as usize].spots)
}
