//! What a fall means for the agent: its root, its place among the others, and getting up.

use std::f32::consts::{PI, TAU};

use glam::{IVec3, Vec2, Vec3, Vec3Swizzles};
use polloi_motion::{State, facing};
use polloi_ragdoll::Body;
use polloi_shot::Purpose;
use polloi_steer::{MOST_WALLS, Walker, Wall};
use serde::{Deserialize, Serialize};

use super::builds::placed;
use super::bystanders::GENTLE;
use super::collide::Outcome;
use super::fall::{Fall, Phase};
use super::sweeps::Sweep;
use super::{Dynamics, Loose, Scene, id};
use crate::behaviour::{Behaviour, Limpness};
use crate::simulation::{metres, units};
use crate::surroundings::slide;

/// Hips slower than the first, in metres a second, have come to rest until they pass the second.
const RESTING: [f32; 2] = [0.2, 1.0];
/// Seconds of a fall before it can be over, since one that starts from standing still starts slowly.
const TOPPLING: f32 = 0.8;
/// How fast a root turns under a body, in radians a second, and how fast it catches up, in metres.
const TURNING: f32 = 6.0;
const GLIDING: f32 = 2.0;
/// Seconds for which one who would get up needs its room to be clear, and how often it looks.
const FORESIGHT: f64 = 0.6;
const GLANCES: u32 = 6;
/// No moving shape that is further away than this, in metres, is looked at.
const WARY: f32 = 8.0;
/// The seconds between which one whom a shape at rest keeps down crawls out from it.
const CRAWLING: std::ops::Range<f32> = 1.5..10.0;
/// The share of the way to its root that the obstacle of one who rises shrinks in a second.
const SHRINKING: f32 = 0.8;

/// Where a root makes for, under its body.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Aim {
    root: IVec3,
    /// The clip that fits how it lies, and the heading that it starts at.
    get_up: Option<(Option<usize>, f32)>,
    /// The ends of the body, seen from above.
    ends: [Vec2; 2],
    /// That of its hips, likewise.
    velocity: Vec2,
}

/// What a fall changes of its agent.
pub(crate) struct Agents<'a, 'shot> {
    pub behaviour: &'a mut Behaviour<'shot>,
    pub walkers: &'a mut [Walker],
}

impl Aim {
    pub fn at(root: IVec3) -> Self {
        Self { root, get_up: None, ends: [metres(root).xz(); 2], velocity: Vec2::ZERO }
    }

    /// Radians to the left from a sample's heading to its own.
    fn turn_from(&self, heading: i32) -> f32 {
        let ahead = facing(heading);
        self.get_up.map_or(0.0, |(_, own)| {
            (own - libm::atan2f(ahead.x, ahead.y) + PI).rem_euclid(TAU) - PI
        })
    }

    /// Follows a body. It keeps to the storey that the body is over, and to its side of any wall.
    fn follow(&mut self, scene: Scene, agent: usize, body: &Body, would_rise: bool) {
        let (pose, step) = (body.pose(), scene.shot.timing.step as f32);
        let (hips, size) = (pose[0].position, scene.traits[agent].size);
        let points = || pose.iter().map(|place| place.position.xz());
        let furthest = |from: Vec2| {
            let apart = |point: &Vec2| point.distance_squared(from);
            points().max_by(|a, b| apart(a).total_cmp(&apart(b))).unwrap_or(from)
        };
        let end = furthest(hips.xz());
        (self.ends, self.velocity) = ([end, furthest(end)], body.velocities()[0].linear.xz());

        let parts = would_rise.then(|| Vec::from_iter(pose.iter().map(placed)));
        let get_up = parts.map(|parts| scene.library(agent).get_up_for(&parts, size));
        self.get_up = get_up.map(|own| (own.clip, own.heading));
        let Some(height) = scene.ground.below(hips + Vec3::Y * (0.1 * size)) else { return };
        let under = hips.with_y(height);
        let get_up = get_up.map(|own| {
            scene.fixtures.around(scene.ground, under, |nearby| {
                let among = |walls| scene.library(agent).get_up_among(own, size, walls);
                nearby.walls.map_or(own, among)
            })
        });
        let walls = scene.walls.near::<MOST_WALLS>(under);
        let walls = Vec::from_iter(walls.map(|(towards, distance)| Wall { towards, distance }));
        let offset = get_up.map_or(self.velocity * step, |own| own.position - hips.xz());
        let offset = slide(offset, &walls, scene.shot.agents[agent].radius, 1.0);
        let wanted = under + offset.extend(0.0).xzy();
        let footing = scene.ground.step_to(wanted, offset.length());
        self.root =
            footing.map_or(under, |height| wanted.with_y(height)).to_array().map(units).into();
    }
}

impl Fall {
    fn limpness(&self) -> Limpness {
        match self.phase {
            Phase::Staggering => Limpness::Staggering,
            Phase::Down => Limpness::Down { ends: self.aim.ends, at_rest: self.rested > 0.0 },
            Phase::Rising => Limpness::Rising { ends: self.aim.ends },
        }
    }
}

/// The way out of the nearest shape that is in the room of one who would stand up, or is about to
/// be. It is zero for one that moves.
fn hindrance(
    scene: Scene,
    (sweeps, loose): (&[Sweep], &[Loose]),
    agent: usize,
    height: f32,
) -> Option<Vec2> {
    let (at, radius) = (metres(scene.samples[agent].root), scene.shot.agents[agent].radius);
    let is_near = |sweep: &&Sweep| {
        let bounds = sweep.bounds.grown(if sweep.moves { WARY } else { radius });
        at.xz().clamp(bounds.low.xz(), bounds.high.xz()) == at.xz()
    };
    let keyed = sweeps.iter().filter(is_near).map(|sweep| (sweep.shape, sweep.moves));
    // It pushes a light one aside as it gets up.
    let heavy = loose.iter().filter(|own| own.is_heavy);
    let heavy = heavy.map(|own| (own.shape, own.velocity.length() >= GENTLE));
    let clearances = keyed.chain(heavy).flat_map(|(number, moves)| {
        let (shape, free) = (&scene.shot.shapes[number], Loose::find(loose, number));
        (0..=if moves { GLANCES } else { 0 }).filter_map(move |glance| {
            let ahead = FORESIGHT * f64::from(glance) / f64::from(GLANCES);
            let time = scene.time(scene.sub_steps()) + ahead;
            let volume = free.map_or_else(|| shape.volume(time), |own| own.volume(shape, time));
            let (away, gap) = volume.footprint(at.y, height)?.clearance(at.xz());
            (gap < radius).then_some((if moves { Vec2::ZERO } else { away }, gap))
        })
    });
    clearances.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(away, _)| away)
}

impl Dynamics {
    /// Takes their bodies from those who have left the shot, or have been put elsewhere.
    pub fn let_go(&mut self, scene: Scene, agents: Agents) {
        let has_gone = |&agent: &usize, fall: &mut Fall| {
            scene.samples[agent].state() == State::Absent
                || agents.behaviour.acts[agent].cuts() != fall.cuts
        };
        for (agent, _) in Vec::from_iter(self.memory.falls.extract_if(.., has_gone)) {
            self.saved.take();
            self.world.remove(id(agent));
            let walker = &mut agents.walkers[agent];
            agents.behaviour.set_limpness(agent, &scene.samples[agent], Limpness::None, walker);
        }
    }

    /// Has the root of each who is down go where its body is, in place of where it would have.
    pub fn drag_roots(&self, scene: Scene, agents: Agents, roots: &mut [IVec3]) {
        let step = scene.shot.timing.step as f32;
        for (&agent, fall) in self.memory.falls.iter().filter(|own| own.1.phase == Phase::Down) {
            let (sample, aim) = (&scene.samples[agent], &fall.aim);
            let (way, most) = (
                metres(aim.root - sample.root).xz(),
                (GLIDING + 2.0 * aim.velocity.length()) * step,
            );
            let short = metres(sample.root) + way.clamp_length_max(most).extend(0.0).xzy();
            let footing =
                (way.length() > most).then(|| scene.ground.step_to(short, most)).flatten();
            roots[agent] =
                footing.map_or(aim.root, |y| short.with_y(y).to_array().map(units).into());
            agents.walkers[agent].velocity =
                if fall.rested > 0.0 { Vec2::ZERO } else { aim.velocity };
            let turn = (aim.turn_from(sample.heading) / step).clamp(-TURNING, TURNING);
            agents.behaviour.orders[agent].turn = Some(if turn.abs() < 0.01 { 0.0 } else { turn });
        }
    }

    /// Tells each agent what has become of its body, and has those who can get up.
    pub fn conclude(&mut self, scene: Scene, mut agents: Agents, outcome: &Outcome) {
        let step = scene.shot.timing.step as f32;
        let mut falls = std::mem::take(&mut self.memory.falls);
        let risers = falls.iter().filter(|own| own.1.phase == Phase::Rising);
        let mut risers = Vec::from_iter(risers.map(|(&agent, _)| agent));
        falls.retain(|&agent, fall| {
            let sample = &scene.samples[agent];
            let is_over = match fall.phase {
                Phase::Staggering => {
                    agents.walkers[agent].velocity += std::mem::take(&mut fall.shove);
                    fall.weight == 0.0
                }
                Phase::Down => {
                    if self.lie(scene, (agent, fall), agents.behaviour, outcome) {
                        self.rise(
                            scene,
                            (agent, fall),
                            &mut agents,
                            (&outcome.sweeps, &mut risers),
                        );
                    }
                    false
                }
                Phase::Rising => {
                    let root = metres(sample.root).xz();
                    fall.aim.ends =
                        fall.aim.ends.map(|end| end.lerp(root, (SHRINKING * step).min(1.0)));
                    let playing = agents.behaviour.acts[agent].playing().map(|own| own.clip);
                    fall.weight == 0.0
                        && fall.aim.get_up.is_none_or(|own| playing.is_none() || playing != own.0)
                }
            };
            if is_over {
                self.world.remove(id(agent));
            }
            let limpness = if is_over { Limpness::None } else { fall.limpness() };
            agents.behaviour.set_limpness(agent, sample, limpness, &mut agents.walkers[agent]);
            !is_over
        });
        self.memory.falls = falls;
    }

    /// Keeps up with the body of one who is down. True if it wants to get up now.
    fn lie(
        &self,
        scene: Scene,
        (agent, fall): (usize, &mut Fall),
        behaviour: &Behaviour,
        outcome: &Outcome,
    ) -> bool {
        let Some(body) = self.world.body(id(agent)) else { return false };
        let (own, has_rested) = (scene.shot.toughness_of(agent), fall.rested > 0.0);
        let speed = body.velocities()[0].linear.length() / scene.traits[agent].size.sqrt();
        let rests =
            body.is_asleep() || fall.age > TOPPLING && speed < RESTING[usize::from(has_rested)];
        fall.rested = if rests { fall.rested + scene.shot.timing.step as f32 } else { 0.0 };
        if outcome.stirred.contains(&agent) || rests != has_rested {
            fall.aim.follow(scene, agent, body, rests);
        }
        fall.crawl = Vec2::ZERO;

        // A rule's word holds until it says otherwise, but for one who gets up by itself.
        let told = if own.ragdoll { fall.told.take_if(|held| *held) } else { None }.or(fall.told);
        if !rests || body.fault().is_some() || behaviour.is_beaten(agent) {
            return false;
        }
        told.map_or_else(
            || {
                let [least, most] = own.lie_time.map(f64::from);
                let wait = scene.shot.random(agent, Purpose::Lying).between(least, most);
                own.ragdoll && f64::from(fall.rested) >= wait
            },
            |is_held| !is_held,
        )
    }

    /// Starts an agent's get-up, once its root is in place and it has room.
    fn rise(
        &mut self,
        scene: Scene,
        (agent, fall): (usize, &mut Fall),
        agents: &mut Agents,
        (sweeps, risers): (&[Sweep], &mut Vec<usize>),
    ) {
        let (sample, size) = (&scene.samples[agent], scene.traits[agent].size);
        let loose = self.loose(scene.shot, scene.ground, scene.time(scene.sub_steps()));
        let height = self.frame(scene, agent).height * size;
        if let Some(away) = hindrance(scene, (sweeps, loose.as_slice()), agent, height) {
            fall.blocked += if away == Vec2::ZERO { 0.0 } else { scene.shot.timing.step as f32 };
            if away != Vec2::ZERO && CRAWLING.contains(&fall.blocked) {
                fall.crawl = away;
                self.world.body_mut(id(agent)).into_iter().for_each(Body::wake);
            }
            return;
        }
        let is_crowded = |&other: &usize| {
            let room = scene.shot.agents[agent].radius + scene.shot.agents[other].radius;
            metres(scene.samples[other].root - sample.root).length() < 1.5 * room
        };
        let is_in_place = metres(fall.aim.root - sample.root).length() < 0.05 * size
            && fall.aim.turn_from(sample.heading).abs() < 0.1;
        if !is_in_place || risers.iter().any(is_crowded) || self.is_blown_down(scene, agent) {
            return;
        }
        if let Some((Some(clip), _)) = fall.aim.get_up {
            scene.library(agent).start_get_up(&mut agents.behaviour.acts[agent], clip);
        }
        (fall.phase, fall.age, fall.told) = (Phase::Rising, 0.0, None);
        self.world.remove(id(agent));
        risers.push(agent);
    }
}
