//! What a shot's hooks and `python:` sentences call.

use polloi_job::Result;

use crate::Simulation;

/// Code that runs between the steps of a simulation, on the thread that steps it.
///
/// It may read and change the simulation, and may not step it. An error stops the run, and leaves
/// an earlier cache as it was. What it changes and answers is logged in the cache, so explaining
/// that cache does not call it.
///
/// The order is `on_start`, then for each step, those of the preroll too: `ask`, the step, `act`
/// and `on_step`. `on_end` comes last.
#[expect(unused_variables, reason = "the defaults do nothing")]
pub trait Script: Send {
    /// Before anything is simulated. A run that resumes calls [`Self::restore`] in its place.
    fn on_start(&mut self, simulation: &Simulation) -> Result<()> {
        Ok(())
    }

    /// After each step.
    fn on_step(&mut self, simulation: &Simulation) -> Result<()> {
        Ok(())
    }

    /// After the last step, before the cache takes its place.
    fn on_end(&mut self, simulation: &Simulation) -> Result<()> {
        Ok(())
    }

    /// A `python:` condition or value. It gives one number for each of the call's agents.
    fn ask(&mut self, simulation: &Simulation, call: &Call) -> Result<Vec<f32>> {
        Err(call.unknown())
    }

    /// A `python:` action, for the agents whose rules took it in the last step.
    fn act(&mut self, simulation: &Simulation, call: &Call) -> Result<()> {
        Err(call.unknown())
    }

    /// Its state, for a checkpoint. With `None`, a run cannot resume from that checkpoint.
    fn save(&mut self) -> Result<Option<Vec<u8>>> {
        Ok(None)
    }

    /// Goes back to what [`Self::save`] gave.
    fn restore(&mut self, state: &[u8]) -> Result<()> {
        Ok(())
    }
}

/// One `python:` sentence, and everybody whom it concerns in one step.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Call {
    /// The function that it names.
    pub function: String,
    /// The rules that have it.
    pub rules: Vec<String>,
    /// Their numbers, in order.
    pub agents: Vec<usize>,
}

impl Call {
    pub(super) fn of(own: &polloi_brain::Call) -> Self {
        let agents = own.agents.iter().map(|&agent| agent as usize).collect();
        Self { function: own.function.clone(), rules: own.rules.clone(), agents }
    }

    fn unknown(&self) -> polloi_job::Error {
        polloi_job::Error::new(format!("the script has no function `{}`", self.function))
    }
}
