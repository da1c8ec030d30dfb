//! Those who have no body but stand near something that moves: whether it strikes them, and how hard.

use glam::{Vec2, Vec3, Vec3Swizzles};
use polloi_nav::RectangleIndex;
use polloi_ragdoll::{Bounds, Build, Id, Mover, Place, Solid, Strike, Velocity};
use rayon::prelude::*;

use super::{Blow, Cast, Dynamics, Scene, id};
use crate::simulation::{TASK, metres};

/// What comes on more slowly than this, in metres a second, deals no blow.
pub(super) const GENTLE: f32 = 0.4;
/// A part with this share of the body's mass passes on all of a blow. A hand gives way to most of it.
const STOUT: f32 = 0.04;
/// One part of a rag-doll strikes with at most so many times its own mass.
const BACKING: f32 = 3.0;
/// How far above its own height an agent's hands go, and below its root its feet, as a share of that.
const STRETCH: f32 = 0.25;

/// A shape or a body in one sub-step.
pub(super) struct Striker {
    pub movers: Vec<Mover>,
    pub bounds: Bounds,
    /// For each mover, the kilograms behind it. None for what never yields.
    masses: Option<Vec<f32>>,
    /// Whether it deals blows, or only needs those who stand to be in its way.
    strikes: bool,
}

/// One who may be reached in this step.
pub(super) struct Bystander {
    pub agent: usize,
    /// These are made once something comes close: its parts, and their places at a sub-step.
    build: Option<Build>,
    posed: Option<(usize, Vec<Place>)>,
}

/// What came of one bystander's sub-step.
#[derive(Default)]
pub(super) struct Meeting {
    /// Its parts that are in some body's way.
    pub movers: Vec<Mover>,
    pub blows: Vec<Blow>,
}

impl Striker {
    pub fn shape(mover: &Mover) -> Option<Self> {
        Some(Self {
            bounds: mover.bounds()?,
            movers: vec![mover.clone()],
            masses: None,
            strikes: true,
        })
    }

    pub fn body(body: &polloi_ragdoll::Body, seconds: f32, strikes: bool) -> Option<Self> {
        let (movers, whole) = (Vec::from_iter(body.movers(seconds)), body.build().mass());
        let masses = body.build().parts.iter().map(|part| whole.min(BACKING * part.mass));
        let bounds = movers.iter().filter_map(Mover::bounds).reduce(Bounds::with)?;
        Some(Self { movers, bounds: bounds.grown(0.05), masses: Some(masses.collect()), strikes })
    }
}

impl Blow {
    /// `share` is how much of the speed at which they close goes to one who takes the blow squarely.
    pub fn new(agent: usize, build: &Build, strike: &Strike, speed: f32, share: f32) -> Self {
        let leverage = (build.parts[strike.part].mass / (STOUT * build.mass())).min(1.0);
        let shove = strike.normal * (speed.max(0.0) * share * leverage);
        Self {
            agent,
            part: strike.part,
            by: strike.by,
            speed: strike.speed,
            shove,
            point: strike.point,
            sub_step: 0,
        }
    }
}

/// An index of some bounds, for agents whose roots come within a margin of them.
pub(super) fn index(bounds: impl Iterator<Item = Bounds>, margin: f32) -> RectangleIndex {
    let rectangle = |own: Bounds| -> [Vec2; 2] { [own.low.xz() - margin, own.high.xz() + margin] };
    RectangleIndex::new(bounds.map(rectangle).collect())
}

impl Dynamics {
    /// How far any part of anybody may be from where its root ends this step, seen from above.
    pub(super) fn widest_reach(&self, scene: Scene) -> f32 {
        let reach = |(agent, sample): (usize, &polloi_motion::Sample)| {
            let travel = metres(sample.root - self.history.start[agent].sample.root).xz();
            self.frame(scene, agent).reach[1] * scene.traits[agent].size + travel.length()
        };
        let everybody = scene.samples.par_iter().enumerate().with_min_len(4 * TASK);
        everybody.map(reach).reduce(|| 0.0, f32::max)
    }

    /// Those on foot whose roots are in any of some zones.
    pub(super) fn bystanders(&self, cast: Cast, zones: &RectangleIndex) -> Vec<Bystander> {
        let is_near = |&agent: &usize| {
            zones.holding(metres(cast.scene.samples[agent].root).xz()).next().is_some()
                && self.is_present(cast, agent)
                && cast.scene.is_on_foot(agent)
        };
        let near = (0..cast.scene.samples.len()).into_par_iter().with_min_len(4 * TASK);
        near.filter(is_near).map(|agent| Bystander { agent, build: None, posed: None }).collect()
    }

    /// What holds all of a bystander's parts through a sub-step, and its root's places.
    fn envelope(&self, cast: Cast, agent: usize, sub_step: usize) -> (Bounds, [Vec3; 2]) {
        let (scene, start) = (cast.scene, &self.history.start[agent]);
        let (frame, size) = (self.frame(scene, agent), scene.traits[agent].size);
        let (from, to) = (metres(start.sample.root), metres(scene.samples[agent].root));
        let roots =
            [0, 1].map(|end| from.lerp(to, (sub_step + end) as f32 / scene.sub_steps() as f32));
        let reach = frame.reach[usize::from(start.act.playing().is_some())];
        let low = Vec3::new(reach, STRETCH * frame.height, reach) * size;
        let high = low + Vec3::Y * (frame.height * size);
        (Bounds { low: roots[0].min(roots[1]) - low, high: roots[0].max(roots[1]) + high }, roots)
    }

    /// Tries the strikers that are near one bystander against its parts.
    pub(super) fn meet<'a>(
        &self,
        cast: Cast,
        own: &mut Bystander,
        sub_step: usize,
        strikers: impl Iterator<Item = &'a Striker>,
    ) -> Option<Meeting> {
        let (scene, agent, seconds) = (cast.scene, own.agent, cast.scene.seconds());
        let (envelope, roots) = self.envelope(cast, agent, sub_step);
        let feels = self.has_rules || scene.shot.toughness_of(agent).ragdoll;
        let is_near = |striker: &&Striker| {
            striker.bounds.meets(envelope)
                && (striker.masses.is_some() || feels && striker.movers[0].nears(envelope))
        };
        let near = Vec::from_iter(strikers.filter(is_near));
        if near.is_empty() || self.world.body(id(agent)).is_some() {
            return None;
        }
        let from = own.posed.take().filter(|posed| posed.0 == sub_step);
        let from = from.map_or_else(|| self.shown(cast, agent, sub_step), |posed| posed.1);
        let to = &own.posed.insert((sub_step + 1, self.shown(cast, agent, sub_step + 1))).1;
        let size = scene.traits[agent].size;
        let build = own.build.get_or_insert_with(|| self.frame(scene, agent).build.scaled(size));

        let (mut meeting, walking) = (Meeting::default(), (roots[1] - roots[0]) / seconds);
        for (number, part) in build.parts.iter().enumerate() {
            let limb = Mover::new(
                id(agent),
                number,
                Solid::clone(&part.solid),
                [from[number], to[number]],
            );
            let Some(bounds) = limb.bounds() else { continue };
            let mut is_in_the_way = false;
            for striker in near.iter().filter(|striker| striker.bounds.meets(bounds)) {
                is_in_the_way |= striker.masses.is_some();
                for mover in striker.movers.iter().filter(|_| striker.strikes && feels) {
                    let Some(strike) = mover.strikes(&limb, seconds) else { continue };
                    // It is the striker's own speed that makes a blow, and not a swinging limb's.
                    let swing = Velocity::between(from[number], to[number], seconds);
                    let swing = swing.at(strike.point - from[number].position);
                    let coming = strike.speed + swing.dot(strike.normal);
                    let mass = striker.masses.as_ref().map(|masses| masses[mover.part]);
                    let share = mass.map_or(1.0, |mass| mass / (mass + build.mass()));
                    let is_own = matches!(strike.by, Id::Prop { agent: owner, .. } if owner as usize == agent);
                    if coming >= GENTLE && !is_own {
                        let closing = coming - walking.dot(strike.normal);
                        meeting.blows.push(Blow::new(agent, build, &strike, closing, share));
                    }
                }
            }
            meeting.movers.extend(is_in_the_way.then_some(limb));
        }
        Some(meeting)
    }
}
