//! The faults of pairs: overlaps and twins.

use std::f32::consts::TAU;

use glam::{DVec3, Vec3Swizzles};
use polloi_crowd::{Actor, Appearances};
use polloi_motion::State;
use polloi_shot::Shot;

use crate::figure::{Doing, Figure, Subject};
use crate::screen::Screens;
use crate::sweep::Scene;
use crate::{Fault, Kind};

/// The most others that one agent is compared with in each row of cells, and the most pairs of one
/// frame for each agent. They bound the work where thousands are in one place.
const MOST_COMPARED: usize = 512;
const MOST_PAIRS: usize = 4;
/// The radius of one who sits, as a share of its height: that of its hips.
const SEATED: f32 = 0.1;
/// What is lower than this share of another's height passes between its legs.
const KNEE: f32 = 0.3;
/// Twins differ in size by less than this share, and in heading by less than this share of a turn.
const SAME_SIZE: f32 = 0.05;
const SAME_WAY: f32 = 0.125;

/// How an agent stands on one frame.
#[derive(Clone, Copy)]
pub struct Stand {
    pub agent: u32,
    pub root: DVec3,
    /// As a share of a turn.
    heading: f32,
    /// Its action's clip, or none for its gait, and the share of that which has played.
    rhythm: Option<(Option<u32>, f32)>,
    pub doing: Doing,
}

impl Stand {
    pub fn new(subject: &Subject, actor: &Actor, figure: &Figure, frame: i32) -> Self {
        let root = figure.root;
        let clip = |at: usize| actor.character().actions.get(at);
        let rhythm = match (root.state, root.action) {
            _ if figure.doing.is_down || subject.anatomy.is_rigid() => None,
            (State::Walk | State::Run, _) => Some((None, actor.phase(frame.into()))),
            (_, Some(own)) => clip(own.clip).map(|it| (Some(own.clip as u32), it.part(own.time))),
            _ => None,
        };
        let heading = (root.heading / f64::from(TAU)).fract() as f32;
        let agent = subject.agent as u32;
        Self { agent, root: root.position, heading, rhythm, doing: figure.doing }
    }
}

/// Calls `meet` once for each two who are within `reach` in plan, and for some others.
pub fn pairs<'a>(stands: &'a [Stand], reach: f32, mut meet: impl FnMut(&'a Stand, &'a Stand)) {
    let key = |[column, row]: [i64; 2]| (row << 32) + column;
    let cell = |stand: &Stand| {
        let cell = (stand.root.xz() / f64::from(reach.max(0.1))).floor();
        key(cell.to_array().map(|own| own.clamp(-1e9, 1e9) as i64))
    };
    let mut sorted: Vec<(i64, usize)> = stands.iter().map(cell).zip(0..).collect();
    sorted.sort_unstable();
    let mut next_row = 0;
    for (place, &(own, one)) in sorted.iter().enumerate() {
        next_row += sorted[next_row..].iter().take_while(|it| it.0 < own + key([-1, 1])).count();
        for (first, last) in [(place + 1, key([1, 0])), (next_row, key([1, 1]))] {
            let near =
                sorted[first..].iter().take(MOST_COMPARED).take_while(|it| it.0 <= own + last);
            near.for_each(|&(_, other)| meet(&stands[one.min(other)], &stands[one.max(other)]));
        }
    }
}

/// What it takes to judge pairs.
pub struct Company {
    appearances: Appearances,
    /// The furthest apart that a pair can be at fault.
    reach: f32,
}

impl Company {
    pub fn new(shot: &Shot, limits: &crate::LimitSettings) -> Self {
        let widest = shot.agents.iter().map(|own| own.radius).fold(0.0, f32::max);
        let reach = (2.0 * widest * limits.overlap as f32).max(limits.twin_distance as f32);
        Self { appearances: Appearances::new(shot, |agent| shot.look(agent)), reach }
    }

    /// Those of one frame. `stands` are in order of agent.
    pub fn faults(
        &self,
        scene: &Scene,
        stands: &[Stand],
        frame: i32,
        screens: &Screens,
    ) -> Vec<Fault> {
        let (mut found, reach) = (Vec::new(), f64::from(self.reach));
        pairs(stands, self.reach, |one, other| {
            let is_near = one.root.xz().distance_squared(other.root.xz()) < reach * reach;
            if is_near && found.len() < MOST_PAIRS * stands.len().max(256) {
                let both = [one, other].map(|own| (own, &scene.subjects[own.agent as usize]));
                let fault = |kind| {
                    let at = both.map(|(stand, subject)| subject.middle(stand.root));
                    let fault = Fault::new(kind, one.agent as usize, frame, at[0].midpoint(at[1]));
                    Fault { other: Some(other.agent as usize), ..fault }
                };
                let height = both[0].1.height.min(both[1].1.height);
                if let Some((measured, metres)) = overlap(scene, both) {
                    let limit = scene.limits.overlap as f32;
                    let fault = Fault { measured, limit, ..fault(Kind::Overlap) };
                    found.push(screens.sized(fault, 0.5 * height, metres));
                }
                if self.are_twins(scene, both) {
                    let fault = Fault { limit: scene.limits.twins as f32, ..fault(Kind::Twins) };
                    found.push(screens.sized(fault, 0.0, height));
                }
            }
        });
        found
    }

    fn are_twins(&self, scene: &Scene, [(one, a), (other, b)]: [(&Stand, &Subject); 2]) -> bool {
        let (shot, limits) = (scene.crowd.shot(), scene.limits);
        let apart = |one: f32, other: f32| (one - other - (one - other).round()).abs();
        let (Some(own), Some(theirs)) = (one.rhythm, other.rhythm) else { return false };
        let leaders = || [a, b].map(|own| shot.parties.leader_of(own.agent));
        own.0 == theirs.0
            && apart(own.1, theirs.1) <= limits.twin_phase as f32
            && apart(one.heading, other.heading) < SAME_WAY
            && one.root.distance(other.root) < limits.twin_distance
            && std::ptr::eq(a.anatomy, b.anatomy)
            && (a.size - b.size).abs() < SAME_SIZE * a.size
            && !(a.flies && b.flies)
            && self.appearances.are_the_same(a.agent, b.agent, limits.twin_colors as f32)
            && !matches!(leaders(), [Some(own), Some(theirs)] if own == theirs)
    }
}

/// Their distance over their radii together, and the metres by which those overlap.
fn overlap(scene: &Scene, both: [(&Stand, &Subject); 2]) -> Option<(f32, f32)> {
    let [(one, a), (other, b)] = both;
    let radius =
        |own: &Subject| if own.sits { own.radius.min(SEATED * own.height) } else { own.radius };
    let (radii, offset) = (radius(a) + radius(b), (other.root - one.root).as_vec3());
    let least = radii * scene.limits.overlap as f32;
    if offset.xz().length_squared() >= least * least {
        return None;
    }
    let (lower, upper) = if offset.y > 0.0 { (a, b) } else { (b, a) };
    let storey = lower.height.min(scene.crowd.ground().limits().headroom);
    let gap = (offset.y.abs() - if lower.flies { 0.0 } else { storey }).max(0.0);
    let is_underfoot = |small: &Subject, tall: &Subject| {
        !small.flies && tall.anatomy.is_biped && small.height < KNEE * tall.height
    };
    let is_meant = gap > 0.0 && !lower.flies && !upper.flies
        || one.doing.is_down
        || other.doing.is_down
        || one.doing.is_in_a_blow && other.doing.is_in_a_blow
        || is_underfoot(a, b)
        || is_underfoot(b, a);
    let distance = offset.with_y(gap).length();
    (!is_meant && distance < least).then_some((distance / radii, radii - distance))
}
