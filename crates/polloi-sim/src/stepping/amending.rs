//! Checks the agents that a program adds, and the shapes that it moves.

use std::ops::Range;

use polloi_cache::Change;
use polloi_job::{Error, Result, one_of};
use polloi_shot::settings::MOST_AGENTS;
use polloi_shot::{Agent, Amendment, Goal, Purpose, Random, Space, Units, WORLD_RADIUS};

use super::writing::{Fault, NOT_A_NUMBER, TOO_FAR, error, point_in, size_in, spot_named};
use super::{Quantity, Stepper};
use crate::Simulation;
use crate::errand::Target;

/// An agent to add, in the shot's units and axes. What is `None` is as a placement would have it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct NewAgent {
    /// It goes to the nearest ground straight above or below, unless it flies.
    pub position: [f64; 3],
    /// In degrees. With none, it faces its goal.
    pub heading: Option<f64>,
    /// The speed that it prefers.
    pub speed: Option<f64>,
    /// The radius that others keep out of.
    pub radius: Option<f64>,
    /// A point to go to. With neither this nor a spot, it has no goal.
    pub goal: Option<[f64; 3]>,
    /// The name of a spot to go to.
    pub spot: Option<String>,
}

impl NewAgent {
    /// One at a point, with no goal.
    pub fn at(position: [f64; 3]) -> Self {
        Self { position, heading: None, speed: None, radius: None, goal: None, spot: None }
    }
}

impl Stepper<'_> {
    /// Adds agents who are like a placement or an agent type, and gives their numbers.
    pub fn add(&mut self, like: &str, agents: &[NewAgent]) -> Result<Range<usize>> {
        let (mould, first) = (self.shot().mould_named(like)?, self.shot().agents.len());
        if first + agents.len() > MOST_AGENTS {
            let error = Error::new(format!("the shot's count of agents would pass {MOST_AGENTS}"));
            return Err(error.help("those who were removed count too, so split the shot"));
        }
        if !agents.is_empty() {
            let agents = self.engine.with(|own| {
                let each = (first..).zip(agents).map(|(number, it)| own.joiner(mould, number, it));
                each.collect::<Result<_>>()
            })?;
            self.commit(Change::Amend(Amendment::Join { mould, agents }))?;
        }
        Ok(first..first + agents.len())
    }

    /// Moves a shape over the coming step.
    pub fn move_shape(
        &mut self,
        name: &str,
        at: Option<[f64; 3]>,
        rotate: Option<[f64; 3]>,
    ) -> Result<()> {
        let (shot, time) = (self.shot(), self.now() as f64 * self.shot().timing.step);
        let names = Vec::from_iter(shot.shapes.iter().map(|own| own.name.as_str()));
        let shape = names.iter().position(|&own| own == name).ok_or_else(|| {
            let help =
                if names.is_empty() { "add a `[[shape]]`".into() } else { one_of(name, &names) };
            Error::new(format!("there is no shape named `{name}`")).help(help)
        })?;
        let refuse = |what: &str, value: Option<[f64; 3]>, (fault, help): Fault| {
            let value = value.unwrap_or_default();
            Err(Error::new(format!("`{what}` {value:?} of the shape `{name}` {fault}")).help(help))
        };
        if shot.dynamics.free_shape(shape).is_some() {
            let error = Error::new(format!("the shape `{name}` is free, so physics moves it"));
            return Err(error.help("leave out its `free`"));
        }
        let axes = Space { units: Units::Metres, ..shot.space };
        let centre = at.map(|at| shot.space.point_in(at.into()) - shot.origin);
        let turns = rotate.map(|turns| axes.point_in(turns.map(f64::to_radians).into()));
        match (centre, turns) {
            (Some(own), _) if !own.is_finite() => return refuse("at", at, NOT_A_NUMBER),
            (Some(own), _) if own.abs().max_element() > WORLD_RADIUS => {
                return refuse("at", at, TOO_FAR);
            }
            (_, Some(own)) if !own.as_vec3().is_finite() => {
                return refuse("rotate", rotate, NOT_A_NUMBER);
            }
            _ => {}
        }
        let own = &shot.shapes[shape];
        let [at, rotate] = [(centre, &own.at), (turns, &own.rotate)].map(|(value, keys)| {
            let stays = !keys.varies() || keys.0.last().is_some_and(|last| last.0 <= time);
            value.filter(|&value| !stays || value != keys.at(time))
        });
        if at.is_none() && rotate.is_none() {
            return Ok(());
        }
        self.surveyor.unfix(self.engine.shot(), shape);
        self.commit(Change::Amend(Amendment::Move { shape, at, rotate }))
    }
}

impl Simulation<'_> {
    /// The agent with a `number` that is to be added from a mould.
    fn joiner(&self, mould: usize, number: usize, given: &NewAgent) -> Result<Agent> {
        let (shot, mould) = (self.shot(), &self.shot().moulds[mould]);
        let flies = shot.flocks.get(mould.agent_type).is_some_and(Option::is_some);
        let point = |what: &str, own: [f64; 3]| {
            let at = point_in(shot, own).and_then(|at| self.settled(at, flies, what == "goal"));
            at.map_err(|fault| error(what, &own, number, fault))
        };
        let placement = shot.next_placement(mould);
        let size = |what: &str, quantity, own: Option<f64>, [least, most]: [f32; 2], purpose| {
            let mut random = Random::new(placement.key, number - placement.first, purpose);
            own.map_or(Ok(random.between(least.into(), most.into()) as f32), |own| {
                size_in(shot, quantity, own).map_err(|fault| error(what, &own, number, fault))
            })
        };
        let goal = match (given.goal, &given.spot) {
            (None, None) => Goal::Stay,
            (Some(own), None) => Goal::Point(point("goal", own)?),
            (None, Some(name)) => Goal::Spot(spot_named(shot, name)?),
            (Some(own), Some(_)) => {
                return Err(error(
                    "goal",
                    &own,
                    number,
                    ("is given with a spot", "give one of them"),
                ));
            }
        };
        let mut agent = Agent {
            placement: 0,
            position: point("position", given.position)?,
            heading: 0.0,
            speed: size("speed", Quantity::Speed, given.speed, mould.speed, Purpose::Speed)?,
            radius: size("radius", Quantity::Radius, given.radius, mould.radius, Purpose::Radius)?,
            goal,
        };
        agent.heading = match given.heading {
            Some(own) if !own.is_finite() => {
                return Err(error("heading", &own, number, NOT_A_NUMBER));
            }
            Some(own) => (own % 360.0).to_radians() as f32,
            None => {
                let way = Target::of(&agent, &self.spots()).offset(agent.position);
                libm::atan2f(way.x, way.y)
            }
        };
        Ok(agent)
    }
}
