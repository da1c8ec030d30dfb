//! The channel that only a shot with flocks has.

use polloi_motion::Tilt;

use crate::column::Column;

/// One block's tilts at the last step that was coded.
#[derive(Clone, Default)]
pub(crate) struct Tilts([Column; 2]);

impl Tilts {
    /// Writes the next step of a block of `agents`, who are the first of `tilts`.
    pub fn push(&mut self, agents: usize, tilts: &[Tilt], stream: &mut Vec<u8>) {
        let tilts: &[[i32; 2]] = bytemuck::cast_slice(tilts);
        for (field, column) in self.0.iter_mut().enumerate() {
            column.push(agents, tilts.iter().map(|tilt| tilt[field]), stream);
        }
    }

    /// Reads the next step, and moves `stream` past it. `step` counts from the start of the chunk.
    pub fn advance(&mut self, stream: &mut &[u8], step: usize, agents: usize) -> Option<()> {
        if step == 0 {
            *self = Self::default();
        }
        self.0.iter_mut().try_for_each(|column| column.advance(agents, stream))
    }

    /// Copies the step that was last read.
    pub fn fill(&self, tilts: &mut [Tilt]) {
        for (agent, tilt) in tilts.iter_mut().enumerate() {
            *tilt = bytemuck::cast(self.0.each_ref().map(|column| column.0[agent]));
        }
    }

    /// Fills `tilts`, which hold `agents` for one step after another.
    pub fn decode(mut stream: &[u8], agents: usize, tilts: &mut [Tilt]) -> Option<()> {
        if stream.is_empty() {
            return Some(());
        }
        let mut last = Self::default();
        for (step, tilts) in tilts.chunks_mut(agents).enumerate() {
            last.advance(&mut stream, step, agents)?;
            last.fill(tilts);
        }
        stream.is_empty().then_some(())
    }
}
