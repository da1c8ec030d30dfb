//! What a program may add to a shot while it steps it.

use glam::{DVec3, IVec3, Vec3};
use polloi_job::{Error, Result, one_of};
use polloi_motion::METRE;
use serde::{Deserialize, Serialize};

use crate::settings::MOST_AGENTS;
use crate::{Agent, Goal, Keyed, Placement, Random, Role, Shot, WORLD_RADIUS};

/// The settings of a placement or an agent type, for agents who are added like it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mould {
    /// The placement's or the type's.
    pub name: String,
    /// An index into [`Shot::agent_types`].
    pub agent_type: usize,
    /// None in a shot with no behaviour.
    pub role: Option<Role>,
    /// As [`Placement::color`].
    pub color: Option<Vec3>,
    /// The least and the most.
    pub speed: [f32; 2],
    /// Likewise.
    pub radius: [f32; 2],
}

/// A change to the shot itself, which outputs must know of.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Amendment {
    /// Agents join, with the next numbers.
    Join {
        /// An index into [`Shot::moulds`].
        mould: usize,
        /// Their placement is ignored.
        agents: Vec<Agent>,
    },
    /// A shape leaves its keys, and moves over one step.
    Move {
        /// An index into [`Shot::shapes`].
        shape: usize,
        /// Where its centre goes.
        at: Option<DVec3>,
        /// What its turns become.
        rotate: Option<DVec3>,
    },
    /// Somebody is about to be put elsewhere: see [`Shot::has_cuts`].
    Cuts,
}

/// Whether a point, in the units of a sample, is near enough to the origin to be simulated.
#[inline]
pub fn is_in_the_world(point: IVec3) -> bool {
    let most = IVec3::splat((WORLD_RADIUS * f64::from(METRE)) as i32);
    point.cmple(most).all() && point.cmpge(-most).all()
}

impl Agent {
    /// Whether it can be simulated among so many spots. The limits are looser than a shot file's.
    pub fn is_sound(&self, spots: usize) -> bool {
        (1e-3..100.0).contains(&self.radius)
            && (0.0..100.0).contains(&self.speed)
            && self.heading.is_finite()
            && !matches!(self.goal, Goal::Spot(spot) if spot as usize >= spots)
    }
}

impl Keyed<DVec3> {
    /// Goes straight from where it is at one time to a value at another, and stays there.
    fn redirect(&mut self, [from, to]: [f64; 2], value: DVec3) {
        let before = self.at(from);
        self.0.truncate(self.0.partition_point(|key| key.0 < from));
        self.0.extend([(from, before), (to, value)]);
    }
}

impl Shot {
    /// Whether its cache has the channel of acts, which also counts cuts.
    pub fn has_acts(&self) -> bool {
        self.has_cuts || !self.behaviour.is_empty()
    }

    /// The index of the mould of a placement, or else of an agent type.
    pub fn mould_named(&self, name: &str) -> Result<usize> {
        let names = Vec::from_iter(self.moulds.iter().map(|own| own.name.as_str()));
        names.iter().position(|&own| own == name).ok_or_else(|| {
            if self.agent_types.iter().any(|own| own.name == name) {
                return Error::new(format!("no placement has the rules and the team of `{name}`"))
                    .help("give the shot a placement of that type, with `count = 0`");
            }
            let error = Error::new(format!("there is no placement or agent type named `{name}`"));
            error.help(match names.is_empty() {
                true => "give the shot an `[[agent_type]]`".into(),
                false => one_of(name, &names),
            })
        })
    }

    /// The placement that the next agent from a mould joins. Each run of them has one of its own,
    /// such as `north@200`, since a placement's agents are numbered in a row.
    pub fn next_placement(&self, mould: &Mould) -> Placement {
        let named = |first: usize| format!("{}@{first}", mould.name);
        let last = self.placements.last().filter(|last| last.name == named(last.first));
        last.cloned().unwrap_or_else(|| {
            let (first, name) = (self.agents.len(), named(self.agents.len()));
            let (key, &Mould { agent_type, color, .. }) = (Random::key(self.seed, &name), mould);
            Placement { name, agent_type, first, key, color, seats: false }
        })
    }

    /// Makes an amendment at a step, counted from the first frame. False, with nothing changed, if
    /// it does not fit the shot.
    pub fn amend(&mut self, step: i64, amendment: &Amendment) -> bool {
        match *amendment {
            Amendment::Join { mould, ref agents } => return self.join(mould, agents),
            Amendment::Move { shape, at, rotate } => {
                let times = [step as f64, step as f64 + 1.0].map(|own| own * self.timing.step);
                let is_finite = [at, rotate].iter().flatten().all(|own| own.is_finite());
                let Some(shape) = self.shapes.get_mut(shape).filter(|_| is_finite) else {
                    return false;
                };
                at.into_iter().for_each(|at| shape.at.redirect(times, at));
                rotate.into_iter().for_each(|turns| shape.rotate.redirect(times, turns));
            }
            Amendment::Cuts => self.has_cuts = true,
        }
        true
    }

    fn join(&mut self, mould: usize, agents: &[Agent]) -> bool {
        let fits = |own: &Agent| {
            own.is_sound(self.spots.len())
                && is_in_the_world(own.position)
                && !matches!(own.goal, Goal::Point(at) if !is_in_the_world(at))
        };
        let count = self.agents.len() + agents.len();
        let Some(mould) = self.moulds.get(mould) else { return false };
        if agents.is_empty() || count > MOST_AGENTS || !agents.iter().all(fits) {
            return false;
        }
        let placement = self.next_placement(mould);
        if self.placements.last() != Some(&placement) {
            self.placements.push(placement);
            if !self.navigation.routes.is_empty() {
                self.navigation.routes.push(Vec::new());
            }
        }
        if let Some(role) = &mould.role {
            let roles = &mut self.behaviour.roles;
            let index = roles.iter().position(|own| own == role).unwrap_or_else(|| {
                roles.push(role.clone());
                roles.len() - 1
            });
            self.behaviour.casting.resize(count, index as u32);
        }
        let placement = self.placements.len() as u32 - 1;
        self.agents.extend(agents.iter().map(|&own| Agent { placement, ..own }));
        true
    }

    pub(crate) fn moulds_are_sound(&self) -> bool {
        self.moulds.iter().all(|own| {
            own.agent_type < self.agent_types.len()
                && own.role.is_none() == self.behaviour.is_empty()
                && own.role.iter().all(|role| self.behaviour.has(role, self.characters.len()))
        })
    }
}
