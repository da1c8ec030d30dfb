//! One thread's agents: sorted into batches, taken through their rules, and into new states.

use glam::Vec2;

use super::batch::{LANES, Lanes, Pairs, View};
use super::channels::{Channels, Key};
use super::explain::Notes;
use crate::program::Mode;
use crate::tree::{Output, Scope};
use crate::{Intent, NOBODY};

/// The most that playback is sped up.
const FASTEST_PLAYBACK: f32 = 10.0;

/// A task's buffers, which last from step to step.
#[derive(Default)]
pub(super) struct Scratch {
    /// Those to be run: the brain, its mode, the agent, and `them`.
    queue: Vec<[u32; 4]>,
    /// Those who enter a state, likewise.
    entering: Vec<[u32; 4]>,
    pub channels: Channels,
    /// By column.
    pub shared: Vec<SharedWrite>,
}

/// What a task's agents did to a shared variable.
#[derive(Clone, Copy, Default)]
pub(super) struct SharedWrite {
    /// The first agent to set it, and the value.
    pub set: Option<(u32, f32)>,
    pub change: f64,
}

/// What a batch's actions add up to, beyond what goes straight into intents.
pub(super) struct Sums {
    pub own: [Lanes; 2],
    pub seek: [Lanes; 2],
    /// Climbing, then pitching.
    pub upwards: [Lanes; 2],
    pub face: [Lanes; 2],
    pub turn: Lanes,
    pub pull: Lanes,
    /// The truth of the priority in hand's `stop`, and whether that priority chose the destination.
    pub halt: Lanes,
    pub going: Lanes<bool>,
    playback: Lanes,
    /// The factors of the slowest and the fastest playback of the priority in hand.
    pub extremes: [Lanes; 2],
    /// The state to enter, and who the rule sensed.
    pub switch: Lanes<[u32; 2]>,
}

impl Sums {
    const NONE: Self = Self {
        own: [[0.0; LANES]; 2],
        seek: [[0.0; LANES]; 2],
        upwards: [[0.0; LANES]; 2],
        face: [[0.0; LANES]; 2],
        turn: [0.0; LANES],
        pull: [0.0; LANES],
        halt: [0.0; LANES],
        going: [false; LANES],
        playback: [1.0; LANES],
        extremes: [[1.0; LANES]; 2],
        switch: [[NOBODY; 2]; LANES],
    };
}

/// One rule, as it holds for a batch.
pub(super) struct Firing<'a> {
    pub batch: &'a Pairs,
    /// By lane of the batch.
    pub truth: &'a Lanes,
    /// Those with some truth, each with its `them`.
    pub active: &'a Pairs,
    /// Whether it is a rule for every state.
    pub common: bool,
}

pub(super) struct Task<'a, 'b> {
    pub view: View<'a>,
    pub intents: &'b mut [Intent],
    pub scratch: &'b mut Scratch,
    /// Only when one agent is being explained.
    pub notes: Option<&'b mut Notes>,
}

impl<'a> Task<'a, '_> {
    pub fn run(&mut self) {
        let (program, clock) = (self.view.program, self.view.moment.clock);
        self.intents.fill(Intent::IDLE);
        self.scratch.shared.clear();
        self.scratch.shared.resize(program.columns.len(), SharedWrite::default());
        let mut queue = std::mem::take(&mut self.scratch.queue);

        // One who has yet to enter its state does that first, so that its rules see the result.
        self.enqueue(&mut queue, |view, agent| view.cell(agent, program.entered()).get() == 0.0);
        self.each_batch(&mut queue, |task, mode, batch| task.enter(mode, batch, clock));
        self.enqueue(&mut queue, |_, _| true);
        self.scratch.entering.clear();
        self.each_batch(&mut queue, Self::obey);
        std::mem::swap(&mut queue, &mut self.scratch.entering);
        self.each_batch(&mut queue, |task, mode, batch| task.enter(mode, batch, clock + 1));
        self.scratch.queue = queue;
    }

    fn enqueue(&self, queue: &mut Vec<[u32; 4]>, wanted: impl Fn(&View, u32) -> bool) {
        let view = &self.view;
        queue.clear();
        for (state, agent) in view.states.iter().zip(view.first..) {
            let brain = view.casts[agent].brain;
            if brain != NOBODY && view.bodies[agent].present && wanted(view, agent as u32) {
                let mode = view.program.brains[brain as usize].mode(state.get());
                queue.push([brain, mode as u32, agent as u32, NOBODY]);
            }
        }
    }

    fn each_batch(
        &mut self,
        queue: &mut [[u32; 4]],
        mut each: impl FnMut(&mut Self, &'a Mode, &Pairs),
    ) {
        queue.sort_unstable_by_key(|&[brain, mode, agent, _]| {
            u64::from(brain) << 44 | u64::from(mode) << 28 | u64::from(agent)
        });
        for members in queue.chunk_by(|a, b| a[..2] == b[..2]).flat_map(|alike| alike.chunks(LANES))
        {
            let mut batch = Pairs::EMPTY;
            for (lane, &[.., agent, them]) in members.iter().enumerate() {
                batch.push_if(true, agent, them, lane);
            }
            self.view.brain = &self.view.program.brains[members[0][0] as usize];
            self.scratch.channels.used.clear();
            each(self, &self.view.brain.modes[members[0][1] as usize], &batch);
        }
    }

    /// Runs a state's rules.
    fn obey(&mut self, mode: &'a Mode, batch: &Pairs) {
        let (brain, mut sums) = (self.view.brain, Sums::NONE);
        for level in
            mode.rules.chunk_by(|&a, &b| brain.rules[a].priority == brain.rules[b].priority)
        {
            let above = [sums.own, sums.seek, sums.upwards];
            for &index in level {
                let (rule, mut found) = (&brain.rules[index], [NOBODY; LANES]);
                let truth = self.view.truth(&rule.when, batch, &mut found);
                let active = match batch.has_truth(&truth) {
                    true => &batch.with_truth(&truth, &found),
                    false => &Pairs::EMPTY,
                };
                if let Some(notes) = &mut self.notes {
                    notes.rule(rule, truth[0], found[0]);
                }
                self.perform(
                    &rule.then,
                    &Firing { batch, truth: &truth, active, common: index < brain.common },
                    &mut sums,
                );
            }
            if let Some(notes) = &mut self.notes {
                notes.halt(sums.halt[0]);
            }
            self.halt(batch, &above, &mut sums);
            // Slowing does not add up: of two rules that halve the speed, the second changes nothing.
            let (left, [slowest, fastest]) =
                (self.scratch.channels.left(Key::Playback), sums.extremes);
            for lane in 0..LANES {
                sums.playback[lane] += (slowest[lane] * fastest[lane] - 1.0) * left[lane];
            }
            sums.extremes = Sums::NONE.extremes;
            self.scratch.channels.descend();
        }
        let [spare, unturned] = [Key::Move, Key::Turn].map(|key| self.scratch.channels.left(key));
        for lane in batch.lanes() {
            let vector = |[x, z]: &[Lanes; 2]| Vec2::new(x[lane], z[lane]);
            let intent = self.intent(batch.own[lane]);
            (intent.own, intent.seek, intent.face) =
                (vector(&sums.own), vector(&sums.seek), vector(&sums.face));
            [intent.climb, intent.pitch] = vector(&sums.upwards).to_array();
            (intent.turn, intent.pull) = (sums.turn[lane], sums.pull[lane].max(unturned[lane]));
            (intent.spare, intent.playback) =
                (spare[lane], sums.playback[lane].clamp(0.0, FASTEST_PLAYBACK));
        }
        self.commit(batch, &sums);
    }

    /// Does a state's entry actions, each seeing what the last did.
    fn enter(&mut self, mode: &'a Mode, batch: &Pairs, clock: u32) {
        for &agent in &batch.own[batch.lanes()] {
            self.view.cell(agent, self.view.program.entered()).set(clock as f32);
            mode.memory.clone().for_each(|column| self.view.cell(agent, column).set(0.0));
        }
        if let Some(notes) = self.notes.as_mut().filter(|_| !mode.entry.is_empty()) {
            notes.entry(batch.them[0]);
        }
        let firing = Firing { batch, truth: &[1.0; LANES], active: batch, common: false };
        for output in mode.entry.chunks(1) {
            let mut sums = Sums::NONE;
            self.scratch.channels.used.clear();
            self.perform(output, &firing, &mut sums);
            self.commit(batch, &sums);
            if let Some(notes) = &mut self.notes {
                notes.settle();
            }
        }
    }

    fn perform(&mut self, outputs: &[Output], firing: &Firing, sums: &mut Sums) {
        for output in outputs {
            if let Some(notes) = &mut self.notes {
                notes.output(output);
            }
            if firing.active.count > 0 || output.smooth.is_some() {
                self.act(output, firing, sums);
            }
        }
    }

    /// Writes the variables and states that a batch's actions have settled on.
    fn commit(&mut self, batch: &Pairs, sums: &Sums) {
        let (view, Scratch { channels, shared, entering, .. }) = (&self.view, &mut *self.scratch);
        for channel in &channels.used {
            let Key::Memory(column) = channel.key else { continue };
            let is_shared =
                view.program.columns.get(column).is_some_and(|own| own.scope == Scope::Shared);
            for lane in batch.lanes() {
                let (agent, value, change) =
                    (batch.own[lane], channel.value[lane], channel.change[lane]);
                if is_shared {
                    let write = &mut shared[column];
                    write.change += f64::from(change);
                    if !value.is_nan() && write.set.is_none_or(|(first, _)| agent <= first) {
                        write.set = Some((agent, value));
                    }
                } else {
                    let cell = view.cell(agent, column);
                    let before = if value.is_nan() { cell.get() } else { value };
                    cell.set((before + change).clamp(f32::MIN, f32::MAX));
                }
            }
        }
        for lane in batch.lanes().filter(|&lane| sums.switch[lane][0] != NOBODY) {
            let (agent, [state, them]) = (batch.own[lane], sums.switch[lane]);
            view.states[agent as usize - view.first].set(state);
            view.cell(agent, view.program.entered()).set(0.0);
            entering.push([
                view.casts[agent as usize].brain,
                view.brain.mode(state) as u32,
                agent,
                them,
            ]);
        }
    }

    #[inline(always)]
    pub fn intent(&mut self, agent: u32) -> &mut Intent {
        &mut self.intents[agent as usize - self.view.first]
    }
}
