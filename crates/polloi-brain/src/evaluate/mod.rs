//! Runs a [`Program`] for everybody.
//!
//! Agents of one brain and state go through its rules together, [`batch::LANES`] at a time, so each
//! part of a sentence is looked at once for them all. Rules read the world and each other's
//! memories as they were at the start of the step. Nothing is allocated once the first steps have
//! sized the buffers.

mod actions;
mod batch;
mod calls;
mod channels;
mod collisions;
mod conditions;
mod explain;
mod front;
mod moving;
mod nearby;
mod places;
mod search;
mod seeking;
mod task;
#[cfg(test)]
mod tests;
mod values;

use std::cell::Cell;

use batch::{View, mix, unit};
pub use calls::Call;
use nearby::Nearby;
use rayon::prelude::*;
use task::{Scratch, Task};

use crate::tree::Scope;
use crate::{Cast, Goal, Intent, Moment, NOBODY, Program};

/// Agents that one thread takes at a time. Shared variables are summed task by task, so the results
/// depend on it.
const TASK: usize = 512;
/// The column of `energy`.
const ENERGY: usize = 2;

/// Everybody's brains and memories.
pub struct Minds {
    program: Program,
    casts: Vec<Cast>,
    now: Memories,
    next: Memories,
    nearby: Nearby,
    scratch: Vec<Scratch>,
}

#[derive(Clone)]
struct Memories {
    states: Vec<u32>,
    rows: Vec<f32>,
}

impl Minds {
    /// Gives everybody their first state, and draws their variables' starts. `overrides` gives the
    /// ranges that one agent has in place of its brain's, by column.
    pub fn new<'a>(
        program: Program,
        casts: Vec<Cast>,
        seed: u64,
        overrides: impl Fn(usize) -> &'a [(usize, [f32; 2])] + Sync,
    ) -> Self {
        let now = Memories { states: Vec::new(), rows: Vec::new() };
        let (nearby, next) = (Nearby::new(&program), now.clone());
        let mut minds = Self { program, casts: Vec::new(), now, next, nearby, scratch: Vec::new() };
        minds.extend(casts, seed, overrides);
        minds
    }

    /// Adds agents likewise, with the next numbers. Shared variables stay as they are.
    pub fn extend<'a>(
        &mut self,
        more: Vec<Cast>,
        seed: u64,
        overrides: impl Fn(usize) -> &'a [(usize, [f32; 2])] + Sync,
    ) {
        let earlier = self.casts.len();
        self.casts.extend(more);
        let Self { program, casts, now, next, scratch, .. } = self;
        let given = |agent: usize, column: usize| {
            let own = overrides(agent).iter().find(|own| own.0 == column).map(|own| own.1);
            own.or_else(|| *program.columns[column].starts.get(casts[agent].brain as usize)?)
        };
        // A variable's draw depends on its name, and so not on what other brains declare.
        let keys: Vec<u64> = (program.columns.iter())
            .map(|column| {
                column.name.to_lowercase().bytes().fold(0, |key, byte| mix(key ^ u64::from(byte)))
            })
            .collect();
        let draw = |key: u64, [least, most]: [f32; 2]| least + (most - least) * unit(key);
        let shared = |(column, own): (usize, &crate::Column)| {
            let drawn = || {
                let range = (0..casts.len()).find_map(|agent| given(agent, column));
                let range = range.or_else(|| own.starts.iter().find_map(|own| *own));
                draw(mix(seed) ^ keys[column], range.unwrap_or_default())
            };
            (own.scope == Scope::Shared)
                .then(|| now.rows.get(column).copied().unwrap_or_else(drawn))
        };
        let shared: Vec<Option<f32>> = program.columns.iter().enumerate().map(shared).collect();

        now.rows.resize(casts.len() * program.width, 0.0);
        let rows = now.rows[earlier * program.width..].par_chunks_mut(program.width);
        (earlier..casts.len(), rows).into_par_iter().for_each(|(agent, row)| {
            for (column, (value, shared)) in row.iter_mut().zip(&shared).enumerate() {
                let brainless = if column <= ENERGY { [100.0; 2] } else { [0.0; 2] };
                let range = given(agent, column).unwrap_or(brainless);
                *value = shared.unwrap_or_else(|| draw(casts[agent].key ^ keys[column], range));
            }
            program.unanswered(casts[agent].brain, row);
        });
        let first = |cast: &Cast| {
            program.brains.get(cast.brain as usize).map_or(NOBODY, |own| own.modes[0].state)
        };
        now.states.extend(casts[earlier..].iter().map(first));
        next.states.resize(casts.len(), NOBODY);
        next.rows.resize(now.rows.len(), 0.0);
        scratch.resize_with(casts.len().div_ceil(TASK), Scratch::default);
    }

    /// The program that it runs.
    pub fn program(&self) -> &Program {
        &self.program
    }

    /// Runs everybody's rules for one step, on the current thread pool.
    pub fn decide(&mut self, moment: &Moment, intents: &mut [Intent]) {
        self.nearby.rebuild(self.program.needs, moment.bodies);
        let Self { program, casts, now, next, nearby, scratch } = self;
        let width = program.width;
        let parts = (next.rows.par_chunks_mut(TASK * width), next.states.par_chunks_mut(TASK));
        let tasks = (parts, intents.par_chunks_mut(TASK), scratch).into_par_iter().enumerate();
        tasks.for_each(|(task, ((rows, states), intents, scratch))| {
            let first = task * TASK;
            rows.copy_from_slice(&now.rows[first * width..][..rows.len()]);
            states.copy_from_slice(&now.states[first..][..states.len()]);
            let rows = Cell::from_mut(rows).as_slice_of_cells();
            let states = Cell::from_mut(states).as_slice_of_cells();
            let view = View::new(program, casts, moment, nearby, now, first, (rows, states));
            Task { view, intents, scratch, notes: None }.run();
        });
        std::mem::swap(&mut self.now, &mut self.next);
        self.share();
    }

    /// Applies what was done to shared variables. Of several who set one, the first agent wins.
    fn share(&mut self) {
        let columns = self.program.columns.iter().enumerate();
        for (column, _) in columns.filter(|(_, own)| own.scope == Scope::Shared) {
            let Some(&before) = self.now.rows.get(column) else { return };
            let writes = || self.scratch.iter().filter_map(|scratch| scratch.shared.get(column));
            let set = writes().find_map(|write| write.set).map_or(before, |(_, value)| value);
            let after = writes().fold(f64::from(set), |sum, write| sum + write.change) as f32;
            if after != before && after.is_finite() {
                let rows = self.now.rows.par_chunks_mut(self.program.width).with_min_len(4 * TASK);
                rows.for_each(|row| row[column] = after);
            }
        }
    }

    /// Everybody's state, as an index into [`Program::states`], or [`NOBODY`].
    pub fn states(&self) -> &[u32] {
        &self.now.states
    }

    /// A row of numbers for each agent. Each starts with [`Program::columns`].
    pub fn rows(&self) -> &[f32] {
        &self.now.rows
    }

    /// The states and the rows, to be put back as they once were.
    pub fn memories_mut(&mut self) -> (&mut [u32], &mut [f32]) {
        (&mut self.now.states, &mut self.now.rows)
    }

    /// One of [`Program::columns`] for an agent.
    #[inline]
    pub fn variable(&self, agent: usize, column: usize) -> f32 {
        self.now.rows[agent * self.program.width + column]
    }

    /// Sets one of [`Program::columns`] for an agent, or for everybody if it is shared.
    #[inline]
    pub fn set_variable(&mut self, agent: usize, column: usize, value: f32) {
        let (rows, width) = (&mut self.now.rows, self.program.width);
        match self.program.columns[column].scope {
            Scope::Shared => rows.chunks_mut(width).for_each(|row| row[column] = value),
            _ => rows[agent * width + column] = value,
        }
    }

    /// Changes where an agent goes when its rules do not say.
    pub fn set_goal(&mut self, agent: usize, goal: Goal) {
        self.casts[agent].goal = goal;
    }

    /// An agent's `energy`.
    #[inline]
    pub fn energy(&self, agent: usize) -> f32 {
        self.now.rows[agent * self.program.width + ENERGY]
    }

    /// Takes energy from an agent, leaving no less than 0.
    pub fn wound(&mut self, agent: usize, damage: f32) {
        let energy = &mut self.now.rows[agent * self.program.width + ENERGY];
        *energy = (*energy - damage).clamp(energy.min(0.0), f32::MAX);
    }
}
