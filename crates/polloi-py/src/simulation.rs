//! A simulation that is stepped from Python, or lent to a script.

use std::path::PathBuf;

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use polloi::NewAgent;
use pyo3::prelude::*;

use crate::call::{Watcher, released};
use crate::shot::{self, Routes, Shot, Trip};

pub type Array<'py, T> = Bound<'py, PyArray1<T>>;
/// Agents' numbers, or `None` for all.
type Agents<'py> = Option<PyReadonlyArray1<'py, usize>>;
/// A position, a heading, a speed, a radius and a goal.
type Newcomer = ([f64; 3], Option<f64>, Option<f64>, Option<f64>, Option<[f64; 3]>);
/// The joints' names, and the numbers of their positions and rotations.
type Posed<'py> = (Vec<String>, Array<'py, f64>, Array<'py, f64>);

#[pyclass(frozen, module = "polloi._polloi")]
pub struct Simulation(pub polloi::Simulation);

/// A copy, since another thread may change the array while the interpreter lock is released.
fn numbers(agents: Agents) -> PyResult<Option<Vec<usize>>> {
    Ok(agents.map(|own| own.as_slice().map(<[usize]>::to_vec)).transpose()?)
}

#[pymethods]
impl Simulation {
    #[staticmethod]
    fn start(
        shot: &Bound<Shot>,
        cache: Option<PathBuf>,
        resume: bool,
        job: Watcher,
    ) -> PyResult<Self> {
        let (python, shot, options) = (shot.py(), &shot.get().0, shot::options(resume));
        let started = job.run(python, |job| {
            let script = crate::script::load(shot)?;
            polloi::Simulation::new(shot, cache.as_deref(), &options, script, job)
        });
        started.map(Self)
    }

    fn step(&self, python: Python) -> PyResult<bool> {
        released(python, || self.0.step())
    }

    fn finish(&self, python: Python, job: Watcher) -> PyResult<()> {
        job.run(python, |job| self.0.finish(job))
    }

    fn abandon(&self, python: Python) -> PyResult<()> {
        released(python, || {
            self.0.abandon();
            Ok(())
        })
    }

    /// The frame, the time, and whether it is done.
    fn clock(&self, python: Python) -> PyResult<(f64, f64, bool)> {
        released(python, || Ok((self.0.frame(), self.0.time(), self.0.is_done())))
    }

    fn agent_count(&self, python: Python) -> PyResult<usize> {
        released(python, || Ok(self.0.agent_count()))
    }

    fn present<'py>(
        &self,
        python: Python<'py>,
        name: Option<String>,
    ) -> PyResult<Array<'py, usize>> {
        let read = || name.map_or_else(|| Ok(self.0.present()), |name| self.0.placed(&name));
        Ok(released(python, read)?.into_pyarray(python))
    }

    fn agent(&self, python: Python, name: &str) -> PyResult<usize> {
        released(python, || self.0.agent(name))
    }

    fn identity(&self, python: Python, agent: usize) -> PyResult<String> {
        released(python, || self.0.identity(agent))
    }

    fn variables(&self, python: Python) -> PyResult<Vec<String>> {
        released(python, || Ok(self.0.variables()))
    }

    /// `what` is the name of a method, or else `variable` followed by a space and a variable's name.
    fn read<'py>(
        &self,
        python: Python<'py>,
        what: &str,
        agents: Agents,
    ) -> PyResult<Array<'py, f64>> {
        let (own, agents) = (&self.0, numbers(agents)?);
        let agents = agents.as_deref();
        let read = || match what {
            "positions" => own.positions(agents).map(Vec::into_flattened),
            "velocities" => own.velocities(agents).map(Vec::into_flattened),
            "goals" => own.goals(agents).map(Vec::into_flattened),
            "headings" => own.headings(agents),
            "speeds" => own.speeds(agents),
            "radii" => own.radii(agents),
            _ => own.variable(what.strip_prefix("variable ").unwrap_or(what), agents),
        };
        Ok(released(python, read)?.into_pyarray(python))
    }

    fn write(
        &self,
        python: Python,
        what: &str,
        agents: Agents,
        values: PyReadonlyArray1<f64>,
    ) -> PyResult<()> {
        let (own, agents, values) = (&self.0, numbers(agents)?, values.as_slice()?.to_vec());
        let (agents, points) = (agents.as_deref(), values.as_chunks::<3>().0);
        released(python, || match what {
            "positions" => own.set_positions(agents, points),
            "goals" => own.set_goals(agents, points),
            "headings" => own.set_headings(agents, &values),
            "speeds" => own.set_speeds(agents, &values),
            "radii" => own.set_radii(agents, &values),
            _ => own.set_variable(what.strip_prefix("variable ").unwrap_or(what), agents, &values),
        })
    }

    fn send(&self, python: Python, agents: Agents, spot: Option<String>) -> PyResult<()> {
        let agents = numbers(agents)?;
        released(python, || self.0.send(agents.as_deref(), spot.as_deref()))
    }

    fn states(&self, python: Python, agents: Agents) -> PyResult<Vec<Option<String>>> {
        let agents = numbers(agents)?;
        released(python, || self.0.states(agents.as_deref()))
    }

    /// Returns the first of their numbers.
    fn add(
        &self,
        python: Python,
        like: &str,
        agents: Vec<Newcomer>,
        spot: Option<String>,
    ) -> PyResult<usize> {
        let agent = |(position, heading, speed, radius, goal): Newcomer| {
            let mut own = NewAgent::at(position);
            (own.heading, own.speed, own.radius) = (heading, speed, radius);
            (own.goal, own.spot) = (goal, spot.clone());
            own
        };
        let agents: Vec<NewAgent> = agents.into_iter().map(agent).collect();
        released(python, || Ok(self.0.add_agents(like, &agents)?.start))
    }

    fn remove(&self, python: Python, agents: PyReadonlyArray1<usize>) -> PyResult<()> {
        let agents = agents.as_slice()?.to_vec();
        released(python, || self.0.remove_agents(&agents))
    }

    fn move_shape(
        &self,
        python: Python,
        name: &str,
        at: Option<[f64; 3]>,
        rotate: Option<[f64; 3]>,
    ) -> PyResult<()> {
        released(python, || self.0.move_shape(name, at, rotate))
    }

    fn routes<'py>(&self, python: Python<'py>, trips: Vec<Trip>) -> PyResult<Routes<'py>> {
        Ok(shot::routes(python, released(python, || self.0.routes(&shot::queries(trips)))?))
    }

    fn poses<'py>(
        &self,
        python: Python<'py>,
        agents: PyReadonlyArray1<usize>,
    ) -> PyResult<Posed<'py>> {
        let agents = agents.as_slice()?.to_vec();
        let (names, poses) = released(python, || {
            let names = agents.first().map_or(Ok(Vec::new()), |&own| self.0.joint_names(own))?;
            for &other in &agents {
                if self.0.joint_names(other)? != names {
                    let fault =
                        format!("agents {} and {other} have different skeletons", agents[0]);
                    let help = "ask for the poses of one character's agents at a time";
                    return Err(polloi::Error::new(fault).help(help));
                }
            }
            Ok((names, self.0.poses(Some(&agents))?.concat()))
        })?;
        let positions: Vec<f64> = poses.iter().flat_map(|own| own.position).collect();
        let rotations: Vec<f64> = poses.iter().flat_map(|own| own.rotation).collect();
        Ok((names, positions.into_pyarray(python), rotations.into_pyarray(python)))
    }
}
