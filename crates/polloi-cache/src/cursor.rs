//! Plays one block of agents, holding only the steps that a pose needs.
//!
//! Going on to the next step decodes that step alone. A jump decodes from the start of its chunk,
//! and keeps nothing on the way but the block's coded streams.

use std::ops::Range;

use polloi_job::Result;
use polloi_motion::{Act, Sample, Tilt, Track, Tumble};

use crate::channel::{BLOCK, CHANNELS, Histories};
use crate::conduct::{ACT, Acts, channel_names, tilt_channel};
use crate::tilts::Tilts;
use crate::tumbles::Tumbles;
use crate::{Cache, Stretch};

/// The most steps that a cursor holds.
const HELD: usize = 3;
/// What an empty stream stands for: at least a step of any channel, with every number 0.
const BLANK: &[u8] = &[0; 256];

/// How much of each sample to read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// The root, the phase, the state, the act, the tilt and the tumbles.
    /// The rest is left with any value.
    Roots,
    /// All that a pose needs.
    Whole,
}

/// A place in one block of one cache.
pub struct Cursor {
    agents: Range<usize>,
    histories: Box<Histories>,
    places: [Place; ACT + 1],
    /// The agents' samples at each step, in the slot of its remainder by [`HELD`].
    samples: Vec<Sample>,
    /// Likewise their acts. It is empty in a shot with no behaviour.
    acts: Vec<Act>,
    last_acts: Option<Box<Acts>>,
    /// Likewise their tilts, in a shot with flocks.
    tilts: Vec<Tilt>,
    /// Their channel, how far it has been read, and its last step.
    last_tilts: Option<Box<(usize, Place, Tilts)>>,
    /// Their rag-dolls and dropped props at each step, in the slot of its remainder by [`HELD`].
    tumbles: [Tumbles; HELD],
    /// Their channel, how far it has been read, and its last step.
    last_tumbles: (usize, Place, Tumbles),
}

/// How far one channel has been read.
#[derive(Default)]
struct Place {
    /// The steps that are in the samples. The next to be decoded is the one after them.
    held: Range<usize>,
    /// Its stream in the chunk of the last of those steps.
    stream: Vec<u8>,
    /// The first step of that chunk, so that going back within it reads nothing from the file.
    loaded: Option<usize>,
    /// How many of its bytes have been decoded.
    used: usize,
}

/// One agent's samples at the steps that a cursor holds.
pub struct Lane<'a> {
    cursor: &'a Cursor,
    index: usize,
}

impl Track for Lane<'_> {
    #[inline]
    fn sample(&self, step: usize) -> Sample {
        self.cursor.samples[self.slot(step)]
    }

    #[inline]
    fn act(&self, step: usize) -> Act {
        self.cursor.acts.get(self.slot(step)).copied().unwrap_or_default()
    }

    #[inline]
    fn tilt(&self, step: usize) -> Tilt {
        self.cursor.tilts.get(self.slot(step)).copied().unwrap_or_default()
    }

    #[inline]
    fn tumbles(&self, step: usize) -> &[Tumble] {
        Tumble::owned_by(&self.cursor.tumbles[step % HELD].0, self.cursor.agents.start + self.index)
    }
}

impl Lane<'_> {
    /// A copy of steps that the cursor holds.
    pub fn stretch(&self, steps: Range<usize>) -> Stretch {
        let slots = steps.clone().map(|step| self.slot(step));
        Stretch {
            first_step: steps.start,
            tumbles: steps.clone().map(|step| self.tumbles(step).to_vec()).collect(),
            samples: slots.clone().map(|slot| self.cursor.samples[slot]).collect(),
            tilts: slots.clone().map_while(|slot| self.cursor.tilts.get(slot).copied()).collect(),
            acts: slots.map_while(|slot| self.cursor.acts.get(slot).copied()).collect(),
        }
    }

    #[inline]
    fn slot(&self, step: usize) -> usize {
        step % HELD * self.cursor.agents.len() + self.index
    }
}

impl Cursor {
    /// A cursor for each block of a cache, in order.
    pub fn all(cache: &Cache) -> Vec<Self> {
        let (count, acts) = (cache.shot().agents.len(), cache.shot().has_acts());
        let (tilts, tumbles) = (tilt_channel(cache.shot()), channel_names(cache.shot()).len());
        let cursor = |first: usize| {
            let agents = first..count.min(first + BLOCK);
            Self {
                histories: Box::default(),
                places: Default::default(),
                samples: vec![Sample::default(); HELD * agents.len()],
                acts: vec![Act::default(); if acts { HELD * agents.len() } else { 0 }],
                last_acts: acts.then(Box::default),
                tilts: vec![Tilt::default(); tilts.map_or(0, |_| HELD * agents.len())],
                last_tilts: tilts.map(|at| Box::new((at, Place::default(), Tilts::default()))),
                tumbles: Default::default(),
                last_tumbles: (tumbles, Place::default(), Tumbles::default()),
                agents,
            }
        };
        (0..count).step_by(BLOCK).map(cursor).collect()
    }

    /// The numbers of its agents.
    pub fn agents(&self) -> Range<usize> {
        self.agents.clone()
    }

    /// The track of one of its agents.
    #[inline]
    pub fn lane(&self, agent: usize) -> Lane<'_> {
        Lane { cursor: self, index: agent - self.agents.start }
    }

    /// Moves to the steps around a frame or sub-frame, which must be in the shot.
    pub fn seek(&mut self, cache: &Cache, frame: f64, detail: Detail) -> Result<()> {
        self.seek_step(cache, cache.shot().timing.step_at(frame), detail)
    }

    /// Moves to a step and those on either side. It must not be the last.
    pub fn seek_step(&mut self, cache: &Cache, step: usize, detail: Detail) -> Result<()> {
        let steps = step.saturating_sub(1)..step + 2;
        let of_samples = CHANNELS.iter().map(|own| detail == Detail::Whole || own.is_of_the_root);
        for (index, is_wanted) in of_samples.chain([self.last_acts.is_some()]).enumerate() {
            if is_wanted {
                // Taking the place leaves it at the start, should the channel be damaged.
                let place = std::mem::take(&mut self.places[index]);
                self.places[index] = self.advance(cache, index, place, &steps)?;
            }
        }
        if let Some((channel, place, _)) = self.last_tilts.as_deref_mut() {
            let (channel, place) = (*channel, std::mem::take(place));
            let place = self.advance(cache, channel, place, &steps)?;
            if let Some(own) = &mut self.last_tilts {
                own.1 = place;
            }
        }
        let (channel, place) = (self.last_tumbles.0, std::mem::take(&mut self.last_tumbles.1));
        self.last_tumbles.1 = self.advance(cache, channel, place, &steps)?;
        Ok(())
    }

    fn advance(
        &mut self,
        cache: &Cache,
        channel: usize,
        Place { mut held, mut stream, mut loaded, mut used }: Place,
        steps: &Range<usize>,
    ) -> Result<Place> {
        let opening = cache.chunk_at(steps.start).steps.start;
        if steps.start < held.start || held.end < opening {
            held = opening..opening;
        }
        for step in held.end..steps.end {
            let chunk = cache.chunk_at(step);
            if step == chunk.steps.start {
                used = 0;
                if loaded.replace(step) != Some(step) {
                    let extent = &cache.layout(chunk)?.streams[channel][self.agents.start / BLOCK];
                    stream = cache.stream(chunk, extent)?;
                }
            }
            let (mut rest, nth) = (&stream[used..], step - chunk.steps.start);
            let mut blank = BLANK;
            let count = cache.coded(chunk, self.agents.start / BLOCK);
            self.read(
                channel,
                if stream.is_empty() { &mut blank } else { &mut rest },
                [nth, count],
            )
            .filter(|()| step + 1 < chunk.steps.end || rest.is_empty())
            .ok_or_else(|| cache.damaged_chunk(chunk))?;
            used = stream.len() - rest.len();
            if step >= steps.start {
                self.keep(channel, step % HELD);
            }
            held = steps.start..step + 1;
        }
        Ok(Place { held, stream, loaded, used })
    }

    /// Decodes a channel's next step, which is the `nth` of a chunk that codes `count` agents.
    fn read(&mut self, channel: usize, stream: &mut &[u8], [nth, count]: [usize; 2]) -> Option<()> {
        match (&mut self.last_acts, &mut self.last_tilts) {
            _ if channel == self.last_tumbles.0 => {
                self.last_tumbles.2.advance(stream, nth, &self.agents)
            }
            (_, Some(tilts)) if channel == tilts.0 => tilts.2.advance(stream, nth, count),
            (Some(acts), _) if channel == ACT => acts.advance(stream, nth, count),
            _ => CHANNELS[channel].advance(stream, nth, count, &mut self.histories),
        }
    }

    /// Copies what was last read of a channel to one step's slots.
    fn keep(&mut self, channel: usize, slot: usize) {
        let slots = slot * self.agents.len()..(slot + 1) * self.agents.len();
        match (&self.last_acts, &self.last_tilts) {
            _ if channel == self.last_tumbles.0 => self.tumbles[slot] = self.last_tumbles.2.clone(),
            (_, Some(tilts)) if channel == tilts.0 => tilts.2.fill(&mut self.tilts[slots]),
            (Some(acts), _) if channel == ACT => acts.fill(&mut self.acts[slots]),
            _ => CHANNELS[channel].fill(&self.histories, &mut self.samples[slots]),
        }
    }
}
