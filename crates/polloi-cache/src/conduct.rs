//! The channels that only a shot with behaviour has: acts, brains' states and variables.

use std::array::from_fn;

use polloi_motion::{Act, Sample, Tilt, Tumble};
use polloi_shot::Shot;

use crate::channel::{BLOCK, CHANNELS};
use crate::column::Column;

/// Their places among a chunk's channels. Each variable has one, from [`VARIABLES`] on.
pub(crate) const ACT: usize = CHANNELS.len();
pub(crate) const BRAIN_STATE: usize = ACT + 1;
pub(crate) const VARIABLES: usize = ACT + 2;

const ACT_FIELDS: usize = size_of::<Act>() / 4;

/// Everybody at one step. Acts, states and variables are empty in a shot with no behaviour.
#[derive(Clone, Copy, Debug, Default)]
pub struct Step<'a> {
    /// For each agent.
    pub samples: &'a [Sample],
    /// For each agent.
    pub acts: &'a [Act],
    /// For each agent, an index into [`polloi_shot::Behaviour::states`], or `u32::MAX` for none.
    pub states: &'a [u32],
    /// A row for each agent, which starts with [`polloi_shot::Behaviour::variables`]. The rest of
    /// a row is not stored.
    pub variables: &'a [f32],
    /// For each agent, in a shot with flocks.
    pub tilts: &'a [Tilt],
    /// The rag-dolls and dropped props that physics has, in [`Tumble::order`].
    pub tumbles: &'a [Tumble],
    /// The free shapes, likewise.
    pub free: &'a [Tumble],
    /// Who struck whom on the way to this step.
    pub hits: &'a [crate::Hit],
}

/// The names of all the channels that a shot has, in order.
pub(crate) fn channel_names(shot: &Shot) -> Vec<String> {
    let mut names: Vec<String> = CHANNELS.iter().map(|channel| channel.name.into()).collect();
    if shot.has_acts() {
        names.extend(["act", "brain_state"].map(String::from));
        names.extend((0..shot.behaviour.variables.len()).map(|index| format!("variable_{index}")));
    }
    names.extend(tilt_channel(shot).map(|_| "tilt".into()));
    names
}

/// The place of the tilts among a chunk's channels, which is last, if the shot has flocks.
pub(crate) fn tilt_channel(shot: &Shot) -> Option<usize> {
    let last = if shot.has_acts() { VARIABLES + shot.behaviour.variables.len() } else { ACT };
    (!shot.flocks.is_empty()).then_some(last)
}

/// One block's acts at the last step that was coded.
#[derive(Clone, Default)]
pub(crate) struct Acts([Column; ACT_FIELDS]);

impl Acts {
    /// Reads the next step, and moves `stream` past it. `step` counts from the start of the chunk.
    pub fn advance(&mut self, stream: &mut &[u8], step: usize, agents: usize) -> Option<()> {
        if step == 0 {
            *self = Self::default();
        }
        self.0.iter_mut().try_for_each(|column| column.advance(agents, stream))
    }

    /// Copies the step that was last read.
    pub fn fill(&self, acts: &mut [Act]) {
        let acts = bytemuck::cast_slice_mut::<_, [i32; ACT_FIELDS]>(acts);
        for (field, column) in self.0.iter().enumerate() {
            acts.iter_mut().zip(&column.0).for_each(|(act, number)| act[field] = *number);
        }
    }

    /// Fills `acts`, which hold `agents` for one step after another.
    pub fn decode(mut stream: &[u8], agents: usize, acts: &mut [Act]) -> Option<()> {
        if stream.is_empty() {
            return Some(());
        }
        let mut last = Self::default();
        for (step, acts) in acts.chunks_mut(agents).enumerate() {
            last.advance(&mut stream, step, agents)?;
            last.fill(acts);
        }
        stream.is_empty().then_some(())
    }
}

/// Codes one block's steps within one chunk.
#[derive(Clone)]
pub(crate) struct Encoder {
    acts: Acts,
    state: Column,
    variables: Vec<Column>,
    /// For each channel from [`ACT`] on.
    pub streams: Vec<Vec<u8>>,
}

impl Encoder {
    pub fn new(variables: usize) -> Self {
        Self {
            acts: Acts::default(),
            state: Column::default(),
            variables: vec![Column::default(); variables],
            streams: vec![Vec::new(); VARIABLES - ACT + variables],
        }
    }

    /// Forgets the past, for a new chunk.
    pub fn restart(&mut self) {
        (self.acts, self.state) = Default::default();
        self.variables.fill(Column::default());
        self.streams.iter_mut().for_each(Vec::clear);
    }

    /// Codes a block as having so many `agents`, who may be more than there are.
    pub fn push(&mut self, step: &Step, block: usize, agents: usize) {
        let (first, width) = (block * BLOCK, step.variables.len() / step.samples.len());
        let [act, state, variables @ ..] = &mut self.streams[..] else { return };

        let acts: &[[i32; ACT_FIELDS]] = bytemuck::cast_slice(step.acts);
        let acts = &acts[first.min(acts.len())..acts.len().min(first + agents)];
        // Most fields are 0 for everybody, and one pass in order finds which.
        let either =
            |any: [i32; ACT_FIELDS], own: &[i32; ACT_FIELDS]| from_fn(|at| any[at] | own[at]);
        let any = acts.iter().fold([0; ACT_FIELDS], either);
        for (field, column) in self.acts.0.iter_mut().enumerate() {
            let acts = if any[field] == 0 { &[] } else { acts };
            column.push(agents, acts.iter().map(|act| act[field]), act);
        }
        let states = step.states.iter().skip(first);
        self.state.push(agents, states.map(|state| state.wrapping_add(1) as i32), state);

        let rows = step.variables[first * width..].chunks_exact(width.max(1));
        for (index, (column, stream)) in self.variables.iter_mut().zip(variables).enumerate() {
            column.push(agents, rows.clone().map(|row| row[index].to_bits() as i32), stream);
        }
    }
}
