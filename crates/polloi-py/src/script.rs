//! A shot's hooks and `python:` sentences, by way of `polloi._script.Runner`.

use std::path::Path;

use numpy::{IntoPyArray, PyReadonlyArray1};
use polloi::{Call, Job, Result, Script, Shot, SimulateOptions, Simulation};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::call::attached;

struct Scripted {
    runner: Py<PyAny>,
    /// Makes the `polloi.Simulation` that functions are given.
    lend: Py<PyAny>,
    /// The functions for the start, each step and the end.
    hooks: [Option<String>; 3],
}

const HOOKS: [&str; 3] = ["on_start", "on_step", "on_end"];

/// Simulates a whole shot, whether or not it has a script.
pub fn simulate(shot: &Shot, cache: &Path, options: &SimulateOptions, job: &mut Job) -> Result<()> {
    match load(shot)? {
        None => shot.simulate(cache, options, job),
        script => {
            let simulation = Simulation::new(shot, Some(cache), options, script, job)?;
            simulation.finish(job).inspect_err(|_| simulation.abandon())
        }
    }
}

/// Runs the top of a shot's script, if it has one, and finds each function that the shot names.
pub fn load(shot: &Shot) -> Result<Option<Box<dyn Script>>> {
    let shot = shot.resolved();
    let Some(script) = &shot.script else { return Ok(None) };
    let hooks = [&script.on_start, &script.on_step, &script.on_end].map(Clone::clone);
    let functions = shot.program()?.functions;
    let scripted = attached(|python| {
        let arguments = (&script.name, &script.text, script.path.clone(), shot.seed);
        let runner = python.import("polloi._script")?.call_method1("Runner", arguments)?;
        for name in hooks.iter().flatten().chain(functions.iter().map(|own| &own.name)) {
            runner.call_method1("find", (name,))?;
        }
        let lend = python.import("polloi._simulation")?.getattr("lend")?.unbind();
        Ok(Scripted { runner: runner.unbind(), lend, hooks })
    })?;
    Ok(Some(Box::new(scripted)))
}

impl Scripted {
    fn lent(&self, python: Python, simulation: &Simulation) -> PyResult<Py<PyAny>> {
        self.lend.call1(python, (crate::simulation::Simulation(simulation.clone()),))
    }

    fn hook(&self, which: usize, simulation: &Simulation) -> Result<()> {
        let Some(function) = &self.hooks[which] else { return Ok(()) };
        attached(|python| {
            let arguments = (HOOKS[which], function, self.lent(python, simulation)?);
            self.runner.call_method1(python, "hook", arguments).map(drop)
        })
    }

    fn call(
        &self,
        python: Python,
        method: &str,
        simulation: &Simulation,
        call: &Call,
    ) -> PyResult<Py<PyAny>> {
        let agents = call.agents.clone().into_pyarray(python);
        let arguments = (&call.function, self.lent(python, simulation)?, agents);
        self.runner.call_method1(python, method, arguments)
    }
}

impl Script for Scripted {
    fn on_start(&mut self, simulation: &Simulation) -> Result<()> {
        self.hook(0, simulation)
    }

    fn on_step(&mut self, simulation: &Simulation) -> Result<()> {
        self.hook(1, simulation)
    }

    fn on_end(&mut self, simulation: &Simulation) -> Result<()> {
        self.hook(2, simulation)
    }

    fn ask(&mut self, simulation: &Simulation, call: &Call) -> Result<Vec<f32>> {
        attached(|python| {
            let answer = self.call(python, "ask", simulation, call)?;
            let numbers: PyReadonlyArray1<f32> = answer.bind(python).extract()?;
            Ok(numbers.as_slice()?.to_vec())
        })
    }

    fn act(&mut self, simulation: &Simulation, call: &Call) -> Result<()> {
        attached(|python| self.call(python, "act", simulation, call).map(drop))
    }

    fn save(&mut self) -> Result<Option<Vec<u8>>> {
        attached(|python| self.runner.bind(python).call_method0("save")?.extract())
    }

    fn restore(&mut self, state: &[u8]) -> Result<()> {
        attached(|python| {
            self.runner.call_method1(python, "restore", (PyBytes::new(python, state),)).map(drop)
        })
    }
}
