//! Composite agents: those who claim ground beyond their bodies, with proxies that others keep out
//! of. `docs/movement.md` gives each one's shape.

mod claims;

use bytemuck::{cast_slice, cast_slice_mut};
use glam::{Vec3, Vec3Swizzles};
use polloi_brain::NOBODY;
use polloi_brain::tree::Proxy as Kind;
use polloi_motion::Sample;
use polloi_nav::RectangleIndex;
use polloi_shot::{STRONGEST_PROXY, Shot};
use polloi_steer::Walker;
use rayon::prelude::*;

use crate::behaviour::Behaviour;
use crate::errand::{Target, top_speed};
use crate::simulation::{TASK, metres};
use claims::{Claim, MARKS, Trail};

/// Seconds between the marks of a trail.
const MARKING: f64 = 1.0;
/// One who is held to less than this, in metres a second, stands and shuffles.
const SHUFFLE: f32 = 0.25;

/// The proxies of a shot in which settings or rules give anybody one.
pub(crate) struct Composites<'a> {
    shot: &'a Shot,
    /// Whether anybody can have authority.
    has_trails: bool,
    /// For each agent, if so.
    trails: Vec<Trail>,
    /// These are made anew in each step.
    stances: Vec<Stance>,
    /// For each agent, the owner and the kind of the proxy that hindered it most.
    yielded: Vec<Option<(u32, Kind)>>,
}

/// The proxies that one agent has in a step.
#[derive(Clone, Copy, Default)]
struct Stance {
    strengths: [f32; 4],
    /// Where it has priority.
    contested: Vec3,
    /// Whom it protects.
    ward: u32,
}

/// Everybody, as a step begins.
#[derive(Clone, Copy)]
pub(crate) struct Company<'a> {
    pub samples: &'a [Sample],
    pub spots: &'a [Target],
    pub behaviour: Option<&'a Behaviour<'a>>,
    /// Steps since the first frame.
    pub now: i64,
}

/// What proxies did about one agent in the last step.
#[derive(Default)]
pub(crate) struct Dealings {
    /// The strength of each kind that it had.
    pub strengths: [f32; 4],
    /// Whose proxy hindered it most.
    pub yielded: Option<(u32, Kind)>,
}

impl<'a> Composites<'a> {
    /// None where nobody can have a proxy, so that such a shot pays nothing for them.
    pub fn new(shot: &'a Shot, behaviour: Option<&Behaviour>) -> Option<Self> {
        let is_used = |kind: Kind| {
            shot.manners.iter().any(|own| own.proxies[kind as usize] > 0.0)
                || behaviour.is_some_and(|own| own.minds().program().proxies[kind as usize])
        };
        let (has_trails, (trails, stances, yielded)) =
            (is_used(Kind::Authority), Default::default());
        let mut own = Self { shot, has_trails, trails, stances, yielded };
        Kind::ALL.into_iter().any(is_used).then(|| {
            own.grow();
            own
        })
    }

    /// Takes in the agents that the shot has gained.
    pub fn grow(&mut self) {
        let agents = &self.shot.agents;
        if self.has_trails {
            let starts = agents[self.trails.len()..].iter().map(|own| metres(own.position));
            self.trails.extend(starts.map(|at| [at.to_array(); MARKS]));
        }
        self.stances.resize(agents.len(), Stance::default());
        self.yielded.resize(agents.len(), None);
    }

    /// The same, reading another shot.
    pub fn on<'b>(self, shot: &'b Shot) -> Composites<'b> {
        Composites { shot, ..self }
    }

    /// Changes what each wants, so that it keeps out of the proxies of others.
    pub fn give_way(&mut self, company: Company, walkers: &mut [Walker]) {
        let (shot, limits) = (self.shot, self.shot.navigation.limits);
        let stances = self.stances.par_iter_mut().enumerate().with_min_len(TASK);
        stances.for_each(|(agent, own)| *own = stance(shot, company, agent, &walkers[agent]));
        let age = self.mark_trails(company);
        let (stances, trails, everybody) = (&self.stances, &self.trails, &*walkers);
        let owners = stances.par_iter().enumerate().filter(|(_, own)| own.strengths != [0.0; 4]);
        let claims = owners.flat_map_iter(|(owner, stance)| {
            claims::of(owner, stance, (company.samples, everybody), trails.get(owner), age)
        });
        let claims: Vec<Claim> = claims.collect();
        let largest = |(radius, speed): (f32, f32), own: &Walker| {
            (radius.max(own.radius), speed.max(own.speed))
        };
        let (radius, speed) = walkers.iter().fold((0.0, 0.0), largest);
        let index =
            RectangleIndex::new(claims.iter().map(|own| own.proxy.bounds(radius, speed)).collect());

        let state = (walkers, &mut self.yielded).into_par_iter().enumerate();
        state.with_min_len(TASK / 4).for_each(|(agent, (walker, yielded))| {
            *yielded = None;
            if walker.radius == 0.0 || company.behaviour.is_some_and(|own| !own.is_free(agent)) {
                return;
            }
            let (feet, before) = (metres(company.samples[agent].root), walker.wanted());
            let (mut wanted, mut most) = (before, 0.0);
            for claim in index.holding(walker.position).map(|index| &claims[index]) {
                if (feet.y - claim.height).abs() < limits.headroom
                    && heeds(shot, stances, agent, claim)
                    && let Some(taken) = claim.proxy.hinders(walker, wanted)
                {
                    if taken.distance(wanted) > most {
                        (most, *yielded) =
                            (taken.distance(wanted), Some((claim.owner, claim.kind)));
                    }
                    wanted = taken;
                }
            }
            if yielded.is_some() {
                let wanted = wanted
                    .clamp_length_max(top_speed(shot.agents[agent].speed).max(walker.top_speed));
                // One who waits or makes room keeps facing the way that it was going.
                let is_held =
                    wanted.dot(walker.direction) < SHUFFLE && wanted.length() < 3.0 * SHUFFLE;
                walker.want(wanted, !is_held);
                walker.top_speed = walker.top_speed.max(wanted.length());
            }
        });
    }

    /// Gives how far through the time between two marks this step is, from 0 to 1.
    fn mark_trails(&mut self, company: Company) -> f32 {
        let period = (MARKING / self.shot.timing.step).round() as i64;
        let phase = company.now.rem_euclid(period);
        let state = (&mut self.trails, &self.stances, company.samples).into_par_iter();
        state.with_min_len(TASK).for_each(|(trail, stance, sample)| {
            let at = metres(sample.root);
            // A trail starts where authority does, and does not follow a cut.
            let is_cut = at.xz().distance(Vec3::from(trail[0]).xz()) > claims::LONGEST;
            if stance.strengths[Kind::Authority as usize] == 0.0 || is_cut {
                *trail = [at.to_array(); MARKS];
            } else if phase == 0 {
                trail.rotate_right(1);
                trail[0] = at.to_array();
            }
        });
        phase as f32 / period as f32
    }

    pub fn dealings(&self, agent: usize) -> Dealings {
        Dealings { strengths: self.stances[agent].strengths, yielded: self.yielded[agent] }
    }

    /// Its part of [`crate::Simulation::state`].
    pub fn state(&self) -> &[u8] {
        cast_slice(&self.trails)
    }

    pub fn state_mut(&mut self) -> &mut [u8] {
        cast_slice_mut(&mut self.trails)
    }
}

/// What an agent's rules say, and for the rest its type's settings.
fn stance(shot: &Shot, company: Company, agent: usize, walker: &Walker) -> Stance {
    if walker.radius == 0.0 || company.behaviour.is_some_and(|own| own.is_down(agent)) {
        return Stance::default();
    }
    let (manner, feet) = (shot.manner_of(agent), metres(company.samples[agent].root));
    let spots = manner.contested.iter().map(|&spot| metres(company.spots[spot as usize].at));
    let master = company.behaviour.map_or(NOBODY, |own| own.master(agent));
    let mut stance = Stance {
        strengths: manner.proxies,
        contested: spots
            .min_by(|a, b| a.distance(feet).total_cmp(&b.distance(feet)))
            .unwrap_or(feet),
        ward: if master == NOBODY { agent as u32 } else { master },
    };
    let Some(ruled) = company.behaviour.map(|own| &own.intent(agent).proxies) else {
        return stance;
    };
    for kind in Kind::ALL {
        let Some(strength) = ruled.strength(kind) else { continue };
        stance.strengths[kind as usize] = strength.min(STRONGEST_PROXY);
        match kind {
            Kind::Priority => stance.contested = ruled.contested,
            Kind::Protection => stance.ward = ruled.ward,
            Kind::Aggression | Kind::Authority => {}
        }
    }
    stance
}

fn heeds(shot: &Shot, stances: &[Stance], agent: usize, claim: &Claim) -> bool {
    let (owner, own) = (claim.owner as usize, &stances[agent]);
    let is_peer = own.strengths[claim.kind as usize] > 0.0
        && shot.manner_of(agent).rank >= shot.manner_of(owner).rank;
    let is_ward = stances[owner].strengths[Kind::Protection as usize] > 0.0
        && stances[owner].ward == agent as u32;
    !is_peer && !is_ward
}
