//! Agents' states and variables. A frame shows those of the last step at or before it.

use std::ops::{Range, RangeInclusive};

use polloi_cache::Values;
use polloi_job::{Result, one_of};
use polloi_motion::{Root, State};
use polloi_shot::Timing;

use crate::{Actor, Crowd};

/// What the brains of some agents hold over a range of frames. An agent is known by its place
/// among those who were read.
pub struct Conduct<'a> {
    timing: Timing,
    states: Values<Option<&'a str>>,
    variables: Vec<Values<f32>>,
}

impl Crowd {
    /// The index of the variable with this name, in any case.
    pub fn variable_named(&self, name: &str) -> Result<usize> {
        let (name, behaviour) = (name.trim(), &self.shot().behaviour);
        let known: Vec<&str> = behaviour.variables.iter().map(String::as_str).collect();
        let lower = name.to_lowercase();
        known.iter().position(|own| own.to_lowercase() == lower).ok_or_else(|| {
            let missing = format!("there is no variable `{name}`");
            if known.is_empty() {
                let error = self.cache().place().error(missing + ", as nobody has a brain");
                error.help("give an agent type a `brain`, and simulate again")
            } else {
                self.cache().place().error(missing).help(one_of(name, &known))
            }
        })
    }

    /// Reads states, and the variables with these indices. All, and the frames, must exist.
    pub fn conduct(
        &self,
        agents: &[usize],
        frames: RangeInclusive<i32>,
        variables: &[usize],
    ) -> Result<Conduct<'_>> {
        let (timing, cache) = (self.shot().timing, self.cache());
        let steps: Range<usize> =
            timing.step_at((*frames.start()).into())..timing.step_at((*frames.end()).into()) + 1;
        let variables = variables.iter().map(|&index| cache.variable(index, agents, steps.clone()));
        let variables = variables.collect::<Result<_>>()?;
        Ok(Conduct { timing, variables, states: cache.states(agents, steps)? })
    }
}

impl<'a> Conduct<'a> {
    /// The state of the agent's brain, or else `ragdoll`, the action that plays or its gait. `root` is
    /// the actor's on that frame.
    pub fn state(&self, place: usize, frame: f64, actor: &Actor<'a>, root: &Root) -> &'a str {
        let action = || Some(actor.character().actions.get(root.action?.clip)?.action.as_str());
        let state = self.states.at(place, self.timing.step_at(frame));
        let state = state.or_else(|| actor.limp(frame).map(|_| "ragdoll")).or_else(action);
        state.filter(|_| root.state != State::Absent).unwrap_or(root.state.name())
    }

    /// Each of the variables that were read.
    pub fn variables(&self, place: usize, frame: f64) -> impl Iterator<Item = f32> {
        let step = self.timing.step_at(frame);
        self.variables.iter().map(move |values| values.at(place, step))
    }
}
