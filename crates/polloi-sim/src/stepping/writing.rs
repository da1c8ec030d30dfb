//! Checks what a program writes between steps, and turns what differs into changes.

use std::ops::{Range, RangeInclusive};

use glam::{DVec3, IVec3, Vec3Swizzles};
use polloi_brain::Call;
use polloi_brain::tree::Scope;
use polloi_cache::{Change, Setting};
use polloi_job::{Error, Result, one_of};
use polloi_motion::METRE;
use polloi_shot::settings::MOST_AGENTS;
use polloi_shot::{
    Agent, Amendment, Goal, Purpose, Random, Shot, Space, Units, WORLD_RADIUS, is_in_the_world,
};

use super::reading::DEGREES;
use super::{Quantity, Stepper};
use crate::Simulation;
use crate::simulation::{metres, units};

/// What a shot file allows, in metres.
const SPEEDS: RangeInclusive<f32> = 0.0..=50.0;
const RADII: RangeInclusive<f32> = 0.01..=20.0;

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

/// What is wrong with a value, and the fix.
type Fault = (&'static str, &'static str);

const NOT_A_NUMBER: Fault = ("is not finite", "give numbers that are neither NaN nor infinite");
const TOO_FAR: Fault = ("is over 50 km from the first placement", "check the shot's `units`");
const NO_GROUND: Fault =
    ("has no ground under it", "move it, and check the shot's `units` and `up`");
const SEATED: Fault = ("cannot change, as the agent has a seat", "leave it out");

#[cold]
fn error(what: &str, value: &dyn std::fmt::Debug, agent: usize, (fault, help): Fault) -> Error {
    Error::new(format!("the {what} {value:?} of agent {agent} {fault}")).help(help)
}

/// A point in the units of a sample. One that is too far saturates.
#[inline]
fn point_in(shot: &Shot, point: [f64; 3]) -> std::result::Result<IVec3, Fault> {
    let point = DVec3::from(point);
    let own = (shot.space.point_in(point) - shot.origin) * f64::from(METRE);
    let whole = own.to_array().map(|own| (own + 0.5_f64.copysign(own)) as i32);
    if point.is_finite() { Ok(whole.into()) } else { Err(NOT_A_NUMBER) }
}

/// A speed or a radius, in metres.
#[inline]
fn size_in(shot: &Shot, quantity: Quantity, value: f64) -> std::result::Result<f32, Fault> {
    let own = (value * shot.space.units.metres()) as f32 + 0.0;
    match quantity {
        Quantity::Speed if !SPEEDS.contains(&own) => {
            Err(("is out of range", "use from 0 to 50 m/s"))
        }
        Quantity::Radius if !RADII.contains(&own) => {
            Err(("is out of range", "use from 0.01 to 20 m"))
        }
        _ => Ok(own),
    }
}

fn spot_named(shot: &Shot, name: &str) -> Result<u32> {
    let names = Vec::from_iter(shot.spots.iter().map(|own| own.name.as_str()));
    names.iter().position(|&own| own == name).map(|at| at as u32).ok_or_else(|| {
        let help = if names.is_empty() { "add a `[[spot]]`".into() } else { one_of(name, &names) };
        Error::new(format!("there is no spot named `{name}`")).help(help)
    })
}

impl Simulation<'_> {
    /// A point on its nearest ground, unless it is for one who `flies`. A goal may have none.
    #[inline]
    fn settled(&self, at: IVec3, flies: bool, is_goal: bool) -> std::result::Result<IVec3, Fault> {
        let height = if flies { None } else { self.ground().nearest(metres(at)) };
        match height.map_or(at, |height| at.with_y(units(height))) {
            own if !is_in_the_world(own) => Err(TOO_FAR),
            _ if height.is_none() && !flies && !is_goal => Err(NO_GROUND),
            own => Ok(own),
        }
    }

    /// The change that `convert` makes of some values. It gives `None` for one that is no change.
    #[inline]
    fn change<Value: Copy + std::fmt::Debug, const WIDTH: usize>(
        &self,
        (setting, what): (Setting, &str),
        (named, values): (Option<&[usize]>, &[Value]),
        convert: impl Fn(usize, Value) -> std::result::Result<Option<[i32; WIDTH]>, Fault>,
    ) -> Result<Change> {
        let count = named.map_or(self.samples().len(), <[usize]>::len);
        if values.len() != count && values.len() != 1 {
            let message = format!("there are {} values of {what} for {count} agents", values.len());
            return Err(Error::new(message).help("give one for each agent, or one for all"));
        }
        if count > MOST_AGENTS {
            return Err(Error::new(format!("{count} agents are named")).help("name each once"));
        }
        self.check_present(named.unwrap_or_default())?;
        let (mut agents, mut numbers) = (Vec::new(), Vec::new());
        for at in 0..count {
            let (agent, value) =
                (named.map_or(at, |own| own[at]), values[at.min(values.len() - 1)]);
            if named.is_none() && !self.is_present(agent) {
                continue;
            }
            if let Some(own) = convert(agent, value).map_err(|it| error(what, &value, agent, it))? {
                agents.push(agent as u32);
                numbers.push(own);
            }
        }
        Ok(Change::Set { setting, agents, numbers: numbers.into_flattened() })
    }
}

/// Each takes some agents who are in the shot, or `None` for every number, and a value for each or
/// one for all. An error changes nothing.
impl Stepper<'_> {
    fn set(&mut self, change: impl FnOnce(&Simulation) -> Result<Change>) -> Result<()> {
        let change = self.engine.with(|own| change(own))?;
        let Change::Set { setting, agents, .. } = &change else { return self.commit(change) };
        if agents.is_empty() {
            return Ok(());
        }
        let is_cut = matches!(setting, Setting::Position | Setting::Heading);
        if is_cut && self.now() > 0 && !self.shot().has_acts() {
            self.commit(Change::Amend(Amendment::Cuts))?;
        }
        self.commit(change)
    }

    /// Puts each elsewhere.
    pub fn set_positions(&mut self, agents: Option<&[usize]>, points: &[[f64; 3]]) -> Result<()> {
        self.set(|own| {
            let shot = own.shot();
            own.change((Setting::Position, "position"), (agents, points), |agent, point| {
                let (at, root) = (point_in(shot, point)?, own.samples()[agent].root);
                if at == root {
                    return Ok(None);
                }
                if shot.placement_of(agent).seats {
                    return Err(SEATED);
                }
                let flies = shot.flocking_of(agent).is_some();
                let at = own.settled(at, flies, false)?;
                // Finding the same ground again may round its height the other way.
                let is_same = !flies && at.xz() == root.xz() && at.y.abs_diff(root.y) < 10;
                Ok((!is_same).then_some(at.into()))
            })
        })
    }

    /// Sends each to a point.
    pub fn set_goals(&mut self, agents: Option<&[usize]>, points: &[[f64; 3]]) -> Result<()> {
        self.set(|own| {
            let (shot, spots) = (own.shot(), own.spots());
            own.change((Setting::Goal, "goal"), (agents, points), |agent, point| {
                let before = own.goal(agent, &spots);
                if before.is_none() && point.iter().any(|own| own.is_nan()) {
                    return Ok(None);
                }
                let at = point_in(shot, point)?;
                if before == Some(at) {
                    return Ok(None);
                }
                let at = own.settled(at, shot.flocking_of(agent).is_some(), true)?;
                Ok((before != Some(at)).then_some(at.into()))
            })
        })
    }

    /// Sends them all to a spot, or nowhere.
    pub fn send(&mut self, agents: Option<&[usize]>, spot: Option<&str>) -> Result<()> {
        let spot = spot.map(|name| spot_named(self.shot(), name)).transpose()?;
        self.set(|own| match spot {
            Some(spot) => own.change((Setting::Spot, "spot"), (agents, &[spot]), |agent, _| {
                Ok((own.agents()[agent].goal != Goal::Spot(spot)).then_some([spot as i32]))
            }),
            None => own.change((Setting::Stand, "goal"), (agents, &[()]), |agent, ()| {
                let edge = IVec3::splat((WORLD_RADIUS * f64::from(METRE)) as i32);
                let at = own.samples()[agent].root.clamp(-edge, edge);
                Ok((own.agents()[agent].goal != Goal::Stay).then_some(at.into()))
            }),
        })
    }

    /// Sets one number for each.
    pub fn set_numbers(
        &mut self,
        quantity: Quantity,
        agents: Option<&[usize]>,
        values: &[f64],
    ) -> Result<()> {
        let unless =
            |before: f32, after: f32| (before != after).then_some([after.to_bits() as i32]);
        self.set(|own| {
            let (shot, all, given) = (own.shot(), own.agents(), (agents, values));
            match quantity {
                Quantity::Heading => {
                    own.change((Setting::Heading, "heading"), given, |it, value| {
                        let turn = value / DEGREES;
                        match (turn + 0.5_f64.copysign(turn)) as i64 as i16 {
                            _ if !value.is_finite() => Err(NOT_A_NUMBER),
                            heading if heading == own.samples()[it].heading as i16 => Ok(None),
                            _ if shot.placement_of(it).seats => Err(SEATED),
                            heading => Ok(Some([heading.into()])),
                        }
                    })
                }
                Quantity::Speed => own.change((Setting::Speed, "speed"), given, |it, value| {
                    Ok(unless(all[it].speed, size_in(shot, quantity, value)?))
                }),
                Quantity::Radius => own.change((Setting::Radius, "radius"), given, |it, value| {
                    Ok(unless(all[it].radius, size_in(shot, quantity, value)?))
                }),
                Quantity::Variable(column) => {
                    let what = format!("`{}`", shot.behaviour.variables[column]);
                    let mut change =
                        own.change((Setting::Variable(column), &what), given, |it, value| {
                            let value = Some(value as f32).filter(|own| own.is_finite());
                            Ok(unless(own.variable(it, column), value.ok_or(NOT_A_NUMBER)?))
                        })?;
                    let scope = own.minds().map(|own| own.program().columns[column].scope);
                    if let (Change::Set { agents, numbers, .. }, Some(Scope::Shared)) =
                        (&mut change, scope)
                    {
                        agents.truncate(1);
                        numbers.truncate(1);
                    }
                    Ok(change)
                }
            }
        })
    }

    /// Gives rules what a `python:` function returned for the agents of one of the
    /// [`Self::questions`].
    pub fn answer(&mut self, call: &Call, numbers: &[f32]) -> Result<()> {
        let Call { index, function, agents, .. } = call;
        if numbers.len() != agents.len() {
            let (given, asked) = (numbers.len(), agents.len());
            let message = format!("`{function}` gave {given} numbers for {asked} agents");
            return Err(Error::new(message).help("return one for each agent"));
        }
        let numbers = bytemuck::cast_slice(numbers).to_vec();
        self.commit(Change::Set {
            setting: Setting::Answer(*index),
            agents: agents.clone(),
            numbers,
        })
    }

    /// Takes agents out of the shot.
    pub fn remove(&mut self, agents: &[usize]) -> Result<()> {
        let given = (Some(agents), &[()][..]);
        self.set(|own| own.change((Setting::Removal, "removal"), given, |_, ()| Ok(Some([]))))
    }

    /// Adds agents who are like a placement or an agent type, and gives their numbers.
    pub fn add(&mut self, like: &str, agents: &[NewAgent]) -> Result<Range<usize>> {
        let (mould, first) = (self.shot().mould_named(like)?, self.shot().agents.len());
        if first + agents.len() > MOST_AGENTS {
            let error = Error::new(format!("the shot's count of agents would pass {MOST_AGENTS}"));
            return Err(error.help("those who were removed count too, so split the shot"));
        }
        if !agents.is_empty() {
            self.set(|own| {
                let agents =
                    (first..).zip(agents).map(|(number, it)| own.joiner(mould, number, it));
                Ok(Change::Amend(Amendment::Join { mould, agents: agents.collect::<Result<_>>()? }))
            })?;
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
                let way = crate::errand::Target::of(&agent, &self.spots()).offset(agent.position);
                libm::atan2f(way.x, way.y)
            }
        };
        Ok(agent)
    }
}
