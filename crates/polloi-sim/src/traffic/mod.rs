//! Who comes in, who is let out, and which spot each has chosen. See `docs/emitters.md`.

mod choosing;
mod entrances;
mod exits;
mod roster;

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};
use polloi_shot::{Goal, Shot};

use entrances::Entrances;
pub(crate) use roster::Roster;

/// The traffic of a shot that has some.
pub(crate) struct Traffic<'a> {
    shot: &'a Shot,
    entrances: Entrances,

    /// For each agent.
    passages: Vec<Passage>,
    /// For each exit with a rate, how many it may let out now.
    allowances: Vec<f64>,

    /// Those who came in at the start of this step.
    pub entrants: Vec<usize>,
}

/// How far an agent has got on its way through the shot.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Passage {
    /// 1 until it has come in.
    is_to_come: u32,
    /// The spot that it has chosen, where its goal is a tag.
    chosen: u32,
    /// The exit with a rate that it last reached, or [`NOWHERE`], and the step at which it did.
    exit: u32,
    since: i32,
}

const NOWHERE: u32 = u32::MAX;

impl<'a> Traffic<'a> {
    pub fn new(shot: &'a Shot) -> Self {
        let mut traffic = Self {
            shot,
            entrances: Entrances::new(shot),
            passages: Vec::new(),
            allowances: vec![1.0; shot.traffic.exits.len()],
            entrants: Vec::new(),
        };
        traffic.grow();
        traffic
    }

    /// Allows for the radii that agents have now.
    pub fn refit(&mut self) {
        self.entrances = Entrances::new(self.shot);
    }

    /// Takes in the agents that the shot has gained.
    pub fn grow(&mut self) {
        let shot = self.shot;
        let passage = |(number, agent): (usize, &polloi_shot::Agent)| Passage {
            is_to_come: (shot.due(number).is_some()
                && !shot.is_replayed(number)
                && !shot.is_left_out(number))
            .into(),
            chosen: if let Goal::Spot(spot) = agent.goal { spot } else { NOWHERE },
            exit: NOWHERE,
            since: 0,
        };
        self.passages.extend(shot.agents.iter().enumerate().skip(self.passages.len()).map(passage));
    }

    /// The same, reading another shot.
    pub fn on<'b>(self, shot: &'b Shot) -> Traffic<'b> {
        Traffic { shot, ..self }
    }

    /// Its part of [`crate::Simulation::state`].
    pub fn state(&self) -> [&[u8]; 2] {
        [cast_slice(&self.passages), cast_slice(&self.allowances)]
    }

    /// The same, to be overwritten.
    pub fn state_mut(&mut self) -> [&mut [u8]; 2] {
        self.entrances.forget();
        [cast_slice_mut(&mut self.passages), cast_slice_mut(&mut self.allowances)]
    }
}
