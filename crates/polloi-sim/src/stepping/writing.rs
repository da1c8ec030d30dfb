//! Checks what a program writes between steps, and turns what differs into changes.

use std::ops::RangeInclusive;

use glam::{DVec3, IVec3, Vec3Swizzles};
use polloi_brain::Call;
use polloi_brain::tree::Scope;
use polloi_cache::{Change, Setting};
use polloi_job::{Error, Result, one_of};
use polloi_motion::METRE;
use polloi_shot::settings::MOST_AGENTS;
use polloi_shot::{Amendment, Goal, Shot, WORLD_RADIUS, is_in_the_world};
use rayon::prelude::*;

use super::reading::DEGREES;
use super::{Quantity, Stepper};
use crate::Simulation;
use crate::simulation::{metres, units};

/// Values that one thread checks at a time. A write of no more stays on the caller's thread.
const PART: usize = 2048;
/// What a shot file allows, in metres.
const SPEEDS: RangeInclusive<f32> = 0.0..=50.0;
const RADII: RangeInclusive<f32> = 0.01..=20.0;

/// What is wrong with a value, and the fix.
pub(super) type Fault = (&'static str, &'static str);

pub(super) const NOT_A_NUMBER: Fault =
    ("is not finite", "give numbers that are neither NaN nor infinite");
pub(super) const TOO_FAR: Fault =
    ("is over 50 km from the first placement", "check the shot's `units`");
const NO_GROUND: Fault =
    ("has no ground under it", "move it, and check the shot's `units` and `up`");
const SEATED: Fault = ("cannot change, as the agent has a seat", "leave it out");

#[cold]
pub(super) fn error(
    what: &str,
    value: &dyn std::fmt::Debug,
    agent: usize,
    (fault, help): Fault,
) -> Error {
    Error::new(format!("the {what} {value:?} of agent {agent} {fault}")).help(help)
}

/// A point in the units of a sample. One that is too far saturates.
#[inline]
pub(super) fn point_in(shot: &Shot, point: [f64; 3]) -> std::result::Result<IVec3, Fault> {
    let point = DVec3::from(point);
    let own = (shot.space.point_in(point) - shot.origin) * f64::from(METRE);
    let whole = own.to_array().map(|own| (own + 0.5_f64.copysign(own)) as i32);
    if point.is_finite() { Ok(whole.into()) } else { Err(NOT_A_NUMBER) }
}

/// A speed or a radius, in metres.
#[inline]
pub(super) fn size_in(
    shot: &Shot,
    quantity: Quantity,
    value: f64,
) -> std::result::Result<f32, Fault> {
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

pub(super) fn spot_named(shot: &Shot, name: &str) -> Result<u32> {
    let names = Vec::from_iter(shot.spots.iter().map(|own| own.name.as_str()));
    names.iter().position(|&own| own == name).map(|at| at as u32).ok_or_else(|| {
        let help = if names.is_empty() { "add a `[[spot]]`".into() } else { one_of(name, &names) };
        Error::new(format!("there is no spot named `{name}`")).help(help)
    })
}

impl Simulation<'_> {
    /// A point on its nearest ground, unless it is for one who `flies`. A goal may have none.
    #[inline]
    pub(super) fn settled(
        &self,
        at: IVec3,
        flies: bool,
        is_goal: bool,
    ) -> std::result::Result<IVec3, Fault> {
        let height = if flies { None } else { self.ground().nearest(metres(at)) };
        match height.map_or(at, |height| at.with_y(units(height))) {
            own if !is_in_the_world(own) => Err(TOO_FAR),
            _ if height.is_none() && !flies && !is_goal => Err(NO_GROUND),
            own => Ok(own),
        }
    }

    /// The change that `convert` makes of some values. It gives `None` for one that is no change.
    #[inline]
    fn change<Value: Copy + Sync + std::fmt::Debug, const WIDTH: usize>(
        &self,
        (setting, what): (Setting, &str),
        (named, values): (Option<&[usize]>, &[Value]),
        convert: impl Fn(usize, Value) -> std::result::Result<Option<[i32; WIDTH]>, Fault> + Sync,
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
        let part = |first: usize| {
            let span = first..count.min(first + PART);
            let (mut agents, mut numbers) =
                (Vec::with_capacity(span.len()), Vec::with_capacity(span.len()));
            for at in span {
                let (agent, value) =
                    (named.map_or(at, |own| own[at]), values[at.min(values.len() - 1)]);
                if named.is_none() && !self.is_present(agent) {
                    continue;
                }
                if let Some(own) =
                    convert(agent, value).map_err(|it| error(what, &value, agent, it))?
                {
                    agents.push(agent as u32);
                    numbers.push(own);
                }
            }
            Ok((agents, numbers))
        };
        let parts: Vec<Result<_>> = match count.div_ceil(PART) {
            0 | 1 => vec![part(0)],
            parts => (0..parts).into_par_iter().map(|own| part(own * PART)).collect(),
        };
        let (agents, numbers): (Vec<_>, Vec<_>) = parts.into_iter().collect::<Result<_>>()?;
        let (agents, numbers) = (agents.concat(), numbers.concat());
        Ok(Change::Set { setting, agents, numbers: numbers.into_flattened() })
    }
}

/// Each takes some agents who are in the shot, or `None` for every number, and a value for each or
/// one for all. An error changes nothing.
impl Stepper<'_> {
    /// Makes the change that [`Simulation::change`] finds for some agents.
    fn set(
        &mut self,
        agents: Option<&[usize]>,
        change: impl FnOnce(&Simulation) -> Result<Change> + Send,
    ) -> Result<()> {
        let is_few = agents.map_or(self.shot().agents.len(), <[usize]>::len) <= PART;
        if is_few {
            return self.make(change);
        }
        self.pool.clone().run(|| self.make(change))
    }

    fn make(&mut self, change: impl FnOnce(&Simulation) -> Result<Change>) -> Result<()> {
        let change = self.engine.with(|own| change(own))?;
        if matches!(&change, Change::Set { agents, .. } if agents.is_empty()) {
            return Ok(());
        }
        let is_cut =
            matches!(change, Change::Set { setting: Setting::Position | Setting::Heading, .. });
        if is_cut && self.now() > 0 && !self.shot().has_acts() {
            self.commit(Change::Amend(Amendment::Cuts))?;
        }
        match (&change, &mut self.writer) {
            (Change::Set { setting, agents, numbers }, Some(writer)) if agents.len() > PART => {
                let (now, engine) = (self.engine.now(), &mut self.engine);
                rayon::join(
                    || engine.set(*setting, agents, numbers),
                    || writer.log_only(now, &change),
                );
                Ok(())
            }
            _ => self.commit(change),
        }
    }

    /// Puts each elsewhere.
    pub fn set_positions(&mut self, agents: Option<&[usize]>, points: &[[f64; 3]]) -> Result<()> {
        self.set(agents, |own| {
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
        self.set(agents, |own| {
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
        self.set(agents, |own| match spot {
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
        self.set(agents, |own| {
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
        self.set(Some(agents), |own| {
            own.change((Setting::Removal, "removal"), given, |_, ()| Ok(Some([])))
        })
    }
}
