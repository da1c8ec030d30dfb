//! What `python:` sentences ask for between steps.

use polloi_brain::Call;
use polloi_motion::State;

use super::Simulation;

impl Simulation<'_> {
    /// The functions whose numbers rules may read in the coming step.
    pub fn questions(&self) -> Vec<Call> {
        let is_present = |agent: usize| self.samples[agent].state() != State::Absent;
        self.behaviour.iter().flat_map(|own| own.minds().questions(is_present)).collect()
    }

    /// Gives rules what one of those returned, where NaN is no number. False if it does not fit.
    pub fn answer(&mut self, function: usize, agents: &[u32], numbers: &[f32]) -> bool {
        self.behaviour.as_mut().is_some_and(|own| own.minds_mut().answer(function, agents, numbers))
    }

    /// The functions that rules called as actions in the last step.
    pub fn calls(&self) -> Vec<Call> {
        let clock = (self.now + i64::from(self.shot.timing.preroll)) as u32;
        self.behaviour.iter().flat_map(|own| own.minds().calls(clock)).collect()
    }
}
