//! `python:` sentences. No function runs within a step: those that give numbers are asked before
//! it, and those that are actions are called after it.

use super::Minds;
use crate::program::{Linked, Site};

/// One call of a function, for everybody whom it concerns in a step.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Call {
    /// An index into [`crate::Program::functions`].
    pub index: usize,
    /// The function's name.
    pub function: String,
    /// Where it is called from, such as ``rule `kick` ``.
    pub rules: Vec<String>,
    /// In order. There is at least one.
    pub agents: Vec<u32>,
}

impl Site {
    pub(super) fn holds_in(&self, brain: &Linked, state: u32) -> bool {
        self.mode.is_none_or(|mode| mode == brain.mode(state))
    }
}

impl Minds {
    /// The numbers that rules may read in the coming step.
    pub fn questions(&self, is_present: impl Fn(usize) -> bool) -> Vec<Call> {
        self.gather(false, |agent, brain, site| {
            is_present(agent) && site.holds_in(brain, self.now.states[agent])
        })
    }

    /// The actions that were done in the step with this [`crate::Moment::clock`].
    pub fn calls(&self, clock: u32) -> Vec<Call> {
        self.gather(true, |agent, _, site| {
            clock > 0 && self.now.rows[agent * self.program.width + site.place] == clock as f32
        })
    }

    /// Gives each of some agents what a function returned for it, where NaN is no number. False if
    /// the counts differ, or if an agent's brain does not read that function.
    pub fn answer(&mut self, function: usize, agents: &[u32], numbers: &[f32]) -> bool {
        let Self { program, casts, now, .. } = self;
        let place = |&agent: &u32| {
            let brain = program.brains.get(casts.get(agent as usize)?.brain as usize)?;
            let site = brain.sites.iter().find(|site| site.function == function)?;
            Some(agent as usize * program.width + site.place)
        };
        let places: Option<Vec<usize>> = agents.iter().map(place).collect();
        let is_read = program.functions.get(function).is_some_and(|own| !own.acts);
        let Some(places) = places.filter(|own| is_read && own.len() == numbers.len()) else {
            return false;
        };
        for (place, &number) in places.into_iter().zip(numbers) {
            now.rows[place] = if number.is_nan() { f32::NAN } else { number };
        }
        true
    }

    fn gather(&self, acts: bool, concerns: impl Fn(usize, &Linked, &Site) -> bool) -> Vec<Call> {
        let functions = self.program.functions.iter().enumerate();
        let call = |(index, function): (usize, &crate::Function)| {
            let (mut rules, mut agents) = (Vec::new(), Vec::new());
            for (agent, cast) in self.casts.iter().enumerate() {
                let Some(brain) = self.program.brains.get(cast.brain as usize) else { continue };
                let sites = brain.sites.iter().filter(|site| site.function == index);
                for site in sites.filter(|site| concerns(agent, brain, site)) {
                    agents.extend((agents.last() != Some(&(agent as u32))).then_some(agent as u32));
                    if !rules.contains(&site.owner) {
                        rules.push(site.owner.clone());
                    }
                }
            }
            let function = function.name.clone();
            (!agents.is_empty()).then_some(Call { index, function, rules, agents })
        };
        functions.filter(|(_, own)| own.acts == acts).filter_map(call).collect()
    }
}

impl crate::Program {
    /// Makes a new row of a brain read no number from any function, until that is asked.
    pub(super) fn unanswered(&self, brain: u32, row: &mut [f32]) {
        let sites = self.brains.get(brain as usize).into_iter().flat_map(|own| &own.sites);
        for site in sites.filter(|site| !self.functions[site.function].acts) {
            row[site.place] = f32::NAN;
        }
    }

    /// What each function that a state's rules read returned, under its sentence.
    pub(super) fn answers(&self, brain: &Linked, state: u32, row: &[f32]) -> Vec<(String, f32)> {
        let mut answers = Vec::new();
        for site in brain.sites.iter().filter(|site| site.holds_in(brain, state)) {
            let function = &self.functions[site.function];
            let answer = (format!("python:{}()", function.name), row[site.place]);
            if !function.acts && !answer.1.is_nan() && !answers.contains(&answer) {
                answers.push(answer);
            }
        }
        answers
    }
}
