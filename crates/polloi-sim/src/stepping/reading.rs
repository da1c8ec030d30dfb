//! What a program reads between steps.

use glam::{DQuat, DVec3, IVec3};
use polloi_brain::Call;
use polloi_job::{Error, Result, one_of};
use polloi_motion::{Joint, METRE, Placed, State};
use polloi_shot::{Goal, Shot, Space, Units, Up};
use rayon::prelude::*;

use super::Stepper;
use crate::errand::Target;
use crate::{Simulation, Trip, Way};

/// Degrees in a unit of a sample's heading.
pub(super) const DEGREES: f64 = 360.0 / 65536.0;

/// One number that each agent has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantity {
    /// The way that it faces.
    Heading,
    /// The speed that it prefers.
    Speed,
    /// The radius that others keep out of.
    Radius,
    /// The variable with this index.
    Variable(usize),
}

/// One joint of a posed agent, in the shot's units and axes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct JointPose {
    /// Where it is.
    pub position: [f64; 3],
    /// The quaternion that turns its own axes to the world's: x, y, z and w.
    pub rotation: [f64; 4],
}

/// A point of a sample, as it is written.
#[inline]
fn point_out(shot: &Shot, point: IVec3) -> [f64; 3] {
    let metres = point.as_dvec3() / f64::from(METRE) + shot.origin;
    let is_plain = shot.space == Space { units: Units::Metres, up: Up::Y };
    if is_plain { metres.into() } else { shot.space.point_out(metres).into() }
}

impl Simulation<'_> {
    #[inline]
    pub(super) fn is_present(&self, agent: usize) -> bool {
        self.samples()[agent].state() != State::Absent
    }

    /// Refuses any of these who is not in the shot.
    pub(super) fn check_present(&self, agents: &[usize]) -> Result<()> {
        let is_missing = |&&own: &&usize| own >= self.samples().len() || !self.is_present(own);
        let Some(&agent) = agents.iter().find(is_missing) else { return Ok(()) };
        let shot = self.shot();
        shot.agent_named(&agent.to_string())?;
        let why = match shot.due(agent) {
            Some(_) => "it has left, has been removed, or has yet to come in",
            None => "it has left or been removed",
        };
        let message =
            format!("agent {agent} (`{}`) is not in the shot: {why}", shot.identity(agent));
        Err(Error::new(message).help("use only the numbers of those who are present"))
    }

    /// Where an agent's goal is, if it has one.
    #[inline]
    pub(super) fn goal(&self, agent: usize, spots: &[Target]) -> Option<IVec3> {
        let own = &self.agents()[agent];
        (own.goal != Goal::Stay).then(|| Target::of(own, spots).at)
    }

    #[inline]
    pub(super) fn variable(&self, agent: usize, column: usize) -> f32 {
        self.minds().map_or(f32::NAN, |own| own.variable(agent, column))
    }

    #[inline]
    fn each<T: Clone>(
        &self,
        agents: Option<&[usize]>,
        absent: T,
        read: impl Fn(usize) -> T,
    ) -> Result<Vec<T>> {
        let Some(agents) = agents else {
            let read =
                |agent: usize| if self.is_present(agent) { read(agent) } else { absent.clone() };
            return Ok((0..self.samples().len()).map(read).collect());
        };
        self.check_present(agents)?;
        Ok(agents.iter().map(|&agent| read(agent)).collect())
    }
}

/// Each takes some agents who are in the shot, or `None` for every number, present or not.
impl Stepper<'_> {
    /// The numbers of those who are in the shot.
    pub fn present(&mut self) -> Vec<usize> {
        self.engine.with(|own| (0..own.samples().len()).filter(|&it| own.is_present(it)).collect())
    }

    /// Those of them who are of the placement, or else the agent type or the team, with a name.
    pub fn placed(&mut self, name: &str) -> Result<Vec<usize>> {
        let present = self.present();
        self.shot().placed(name, present)
    }

    /// Where each is.
    pub fn positions(&mut self, agents: Option<&[usize]>) -> Result<Vec<[f64; 3]>> {
        self.engine.with(|own| {
            own.each(agents, [f64::NAN; 3], |it| point_out(own.shot(), own.samples()[it].root))
        })
    }

    /// How each moved in the last step.
    pub fn velocities(&mut self, agents: Option<&[usize]>) -> Result<Vec<[f64; 3]>> {
        self.engine.with(|own| {
            let space = own.shot().space;
            own.each(agents, [f64::NAN; 3], |it| space.point_out(own.velocity(it).into()).into())
        })
    }

    /// Where each one's goal is, or NaN.
    pub fn goals(&mut self, agents: Option<&[usize]>) -> Result<Vec<[f64; 3]>> {
        self.engine.with(|own| {
            let (spots, none) = (own.spots(), [f64::NAN; 3]);
            own.each(agents, none, |it| {
                own.goal(it, &spots).map_or(none, |at| point_out(own.shot(), at))
            })
        })
    }

    /// One number for each.
    pub fn numbers(&mut self, quantity: Quantity, agents: Option<&[usize]>) -> Result<Vec<f64>> {
        self.engine.with(|own| {
            let (all, unit) = (own.agents(), own.shot().space.units.metres());
            match quantity {
                Quantity::Heading => own.each(agents, f64::NAN, |it| {
                    // Straight back is 180, as it is in a table.
                    let right = own.samples()[it].heading.wrapping_neg() as i16;
                    0.0 - f64::from(right) * DEGREES
                }),
                Quantity::Speed => own.each(agents, f64::NAN, |it| f64::from(all[it].speed) / unit),
                Quantity::Radius => {
                    own.each(agents, f64::NAN, |it| f64::from(all[it].radius) / unit)
                }
                Quantity::Variable(at) => {
                    own.each(agents, f64::NAN, |it| own.variable(it, at).into())
                }
            }
        })
    }

    /// The index of the variable with a name, in any case.
    pub fn variable_named(&self, name: &str) -> Result<usize> {
        let names = Vec::from_iter(self.shot().behaviour.variables.iter().map(String::as_str));
        names.iter().position(|own| own.to_lowercase() == name.to_lowercase()).ok_or_else(|| {
            Error::new(format!("there is no variable `{name}`")).help(match names.is_empty() {
                true => format!("give the agents rules that say `remember {name} = 0`"),
                false => one_of(name, &names),
            })
        })
    }

    /// The state of each one's brain.
    pub fn states(&mut self, agents: Option<&[usize]>) -> Result<Vec<Option<String>>> {
        self.engine.with(|own| {
            let names = &own.shot().behaviour.states;
            own.each(agents, None, |it| names.get(own.minds()?.states()[it] as usize).cloned())
        })
    }

    /// The names of an agent's joints.
    pub fn joint_names(&self, agent: usize) -> Result<Vec<String>> {
        let shot = self.shot();
        let character = &shot.characters[shot.character_of(shot.agent_named(&agent.to_string())?)];
        Ok(character.skeleton.joints.iter().map(|joint| joint.name.clone()).collect())
    }

    /// Each one's joints.
    pub fn poses(&mut self, agents: Option<&[usize]>) -> Result<Vec<Vec<JointPose>>> {
        self.engine.with(|own| {
            let (own, shot) = (&*own, own.shot());
            let upright = match shot.space.up {
                Up::Y => DQuat::IDENTITY,
                Up::Z => DQuat::from_rotation_x(std::f64::consts::FRAC_PI_2),
            };
            let joint = |(place, joint): (Placed, &Joint)| JointPose {
                position: shot.space.point_out(DVec3::from(place.position) + shot.origin).into(),
                rotation: (upright * (place.rotation * joint.axes).as_dquat()).into(),
            };
            let pose = |agent: Option<usize>| {
                let joints = |it: usize| &shot.characters[shot.character_of(it)].skeleton.joints;
                let places =
                    agent.into_iter().flat_map(|it| own.pose(it).into_iter().zip(joints(it)));
                places.map(joint).collect()
            };
            Ok(own.each(agents, None, Some)?.into_par_iter().map(pose).collect())
        })
    }

    /// The way of each trip that has one, among the shapes that are now at rest.
    pub fn ways(&mut self, trips: &[Trip]) -> Result<Vec<Option<Way>>> {
        let now = self.now();
        self.engine.with(|own| self.surveyor.ways(own.shot(), own.ground(), now, trips))
    }

    /// The `python:` functions whose numbers rules may read in the coming step.
    pub fn questions(&mut self) -> Vec<Call> {
        self.engine.with(|own| own.questions())
    }

    /// Those that rules called as actions in the last step.
    pub fn calls(&mut self) -> Vec<Call> {
        self.engine.with(|own| own.calls())
    }
}
