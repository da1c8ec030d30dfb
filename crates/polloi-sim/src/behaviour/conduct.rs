//! What is remembered of each agent from one step to the next.

use bytemuck::{Pod, Zeroable};
use glam::{IVec3, Vec2};

use super::fallen::Picking;
use crate::errand::Errand;

/// What the simulation remembers of an agent's behaviour, besides its brain's own memory.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Conduct {
    /// The unit way that it means to face. The body follows.
    pub aim: Vec2,
    /// Radians by which turning has taken it off the way to what it seeks.
    pub swerve: f32,
    /// In radians a second: the last step's turn by its rules, the part of that which has lasted,
    /// and what its body adds to that part to catch up.
    pub turn: f32,
    pub steady: f32,
    pub catching_up: f32,
    /// From 0 to 1: how often its rules have lately reversed their turn.
    pub dithering: f32,
    pub winding: super::drive::Winding,
    /// The speed that it prefers, at the gait that it plays.
    pub pace: f32,
    pub playback: f32,
    /// The velocity that a clip gave it in the last step.
    pub carried: Vec2,
    /// Where one with no goal stands.
    pub rest: IVec3,
    /// The way to its rules' destination.
    pub errand: Errand,
    pub picking: Picking,
    pub master: u32,
    pub opponent: u32,
    /// Whom the attack that plays is meant for, and what it takes.
    pub target: u32,
    pub damage: f32,
    /// Who wound up a paired attack on it in the last step.
    pub assailant: u32,
    /// The ends of its body, while it has [`flag::FALLEN`].
    pub lying: [Vec2; 2],
    pub flags: u32,
}

/// The bits of [`Conduct::flags`].
pub(super) mod flag {
    /// Its rules have its heading, so they measure angles from its aim and not from its body.
    pub const STEERED: u32 = 1;
    /// Its rules have moved it, and it has yet to come to rest.
    pub const COASTING: u32 = 2;
    /// A blow landed on it in the last step.
    pub const HIT: u32 = 4;
    /// It has a team or has been struck, so that it is beaten when its energy is gone.
    pub const COMBATANT: u32 = 8;
    pub const FALLEN: u32 = 16;
    /// Physics moves it.
    pub const LIMP: u32 = 32;
    /// It is fallen as a rag-doll, or is getting up from that.
    pub const THROWN: u32 = 64;
    /// Its rag-doll has stopped moving.
    pub const AT_REST: u32 = 128;
}

impl Conduct {
    #[inline]
    pub fn has(&self, flag: u32) -> bool {
        self.flags & flag != 0
    }

    #[inline]
    pub fn put(&mut self, flag: u32, on: bool) {
        self.flags = if on { self.flags | flag } else { self.flags & !flag };
    }
}
