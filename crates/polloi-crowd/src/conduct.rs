//! Agents' states and variables. A frame shows those of the last step at or before it.

use std::ops::{Range, RangeInclusive};

use polloi_cache::{BLOCK, Cache, Values};
use polloi_job::{Result, one_of};
use polloi_motion::{Root, State};
use polloi_shot::Timing;

use crate::{Actor, Crowd};

/// What the brains of some agents hold over a range of frames. An agent is known by its place
/// among those who were read.
pub struct Conduct<'a> {
    states: Values<Option<&'a str>>,
    readings: Readings,
}

/// The variables of a [`Conduct`], without the states.
pub struct Readings {
    timing: Timing,
    variables: Vec<Values<f32>>,
}

fn steps(timing: Timing, frames: &RangeInclusive<i32>) -> Range<usize> {
    timing.step_at((*frames.start()).into())..timing.step_at((*frames.end()).into()) + 1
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
        let states = self.values(agents, &steps(self.shot().timing, &frames), Cache::states)?;
        Ok(Conduct { states, readings: self.readings(agents, frames, variables)? })
    }

    /// The same without the states.
    pub fn readings(
        &self,
        agents: &[usize],
        frames: RangeInclusive<i32>,
        variables: &[usize],
    ) -> Result<Readings> {
        let timing = self.shot().timing;
        let steps = steps(timing, &frames);
        let variable = |&index: &usize| {
            let name = &self.shot().behaviour.variables[index];
            self.values(agents, &steps, |cache, agents, steps| {
                match cache.shot().behaviour.variables.iter().position(|own| own == name) {
                    Some(index) => cache.variable(index, agents, steps),
                    None => Ok(Values::new(steps.clone(), vec![0.0; agents.len() * steps.len()])),
                }
            })
        };
        let variables = variables.iter().map(variable).collect::<Result<_>>()?;
        Ok(Readings { timing, variables })
    }

    /// What `read` gives of each agent, from the cache and the steps that layers have it show.
    fn values<'a, T: Copy>(
        &'a self,
        agents: &[usize],
        steps: &Range<usize>,
        read: impl Fn(&'a Cache, &[usize], Range<usize>) -> Result<Values<T>>,
    ) -> Result<Values<T>> {
        if !agents.iter().any(|&agent| self.is_edited(agent)) {
            return read(self.cache(), agents, steps.clone());
        }
        let source = |agent: usize| {
            self.plans.of(agent).map_or((self.cache(), agent), |own| (&*own.source.0, own.source.1))
        };
        let groups = agents.chunk_by(|&one, &other| std::ptr::eq(source(one).0, source(other).0));
        let mut all = Vec::with_capacity(agents.len() * steps.len());
        for group in groups.flat_map(|group| group.chunks(BLOCK)) {
            let origins = self.origins(group, steps)?;
            let shown = || origins.iter().flatten().map(|&step| step as usize);
            let span = shown().min().unwrap_or(0)..shown().max().unwrap_or(0) + 1;
            let numbers = Vec::from_iter(group.iter().map(|&agent| source(agent).1));
            let values = read(source(group[0]).0, &numbers, span)?;
            for (place, own) in origins.iter().enumerate() {
                all.extend(own.iter().map(|&step| values.at(place, step as usize)));
            }
        }
        Ok(Values::new(steps.clone(), all))
    }
}

impl<'a> Conduct<'a> {
    /// The state of the agent's brain, or else `ragdoll`, the action that plays or its gait. `root` is
    /// the actor's on that frame.
    pub fn state(&self, place: usize, frame: f64, actor: &Actor<'a>, root: &Root) -> &'a str {
        let action = || Some(actor.character().actions.get(root.action?.clip)?.action.as_str());
        let state = self.states.at(place, self.readings.timing.step_at(frame));
        let state = state.or_else(|| actor.limp(frame).map(|_| "ragdoll")).or_else(action);
        state.filter(|_| root.state != State::Absent).unwrap_or(root.state.name())
    }

    /// Each of the variables that were read.
    pub fn variables(&self, place: usize, frame: f64) -> impl Iterator<Item = f32> {
        self.readings.variables(place, frame)
    }
}

impl Readings {
    /// Each of those that were read.
    pub fn variables(&self, place: usize, frame: f64) -> impl Iterator<Item = f32> {
        let step = self.timing.step_at(frame);
        self.variables.iter().map(move |values| values.at(place, step))
    }
}
