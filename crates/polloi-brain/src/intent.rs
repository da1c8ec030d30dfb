//! What an agent's rules have decided for one step.

use glam::{Vec2, Vec3};

use crate::tree::Proxy;

/// The sum of an agent's actions, after priorities.
#[derive(Clone, Copy, Debug)]
pub struct Intent {
    /// A velocity in the agent's own space: left, then ahead.
    pub own: Vec2,
    /// A velocity in the world, towards or away from things.
    pub seek: Vec2,
    /// The upward part of those, for one who flies.
    pub climb: f32,
    /// Radians a second by which one who flies raises its nose.
    pub pitch: f32,
    /// The strongest `go to`.
    pub destination: Option<Destination>,
    /// Where what it follows is, if that is most of what it does.
    pub followed: Option<Vec3>,
    /// The share of moving that its rules leave to its goal.
    pub spare: f32,
    /// Radians a second to the left.
    pub turn: f32,
    /// The share of turning that higher priorities leave to seeking and to the goal.
    pub pull: f32,
    /// The way to face whichever way it moves, or zero.
    pub face: Vec2,
    /// Multiplies its clips' speed and its travel.
    pub playback: f32,
    /// The gait that it was told to play.
    pub gait: Option<Gait>,
    /// The action that it was told to play, as an index into [`crate::Program::actions`].
    pub play: Option<u32>,
    /// Whether that is to play on its upper body alone.
    pub upper: bool,
    /// What it turns its head to.
    pub look: Option<Look>,
    /// A bit for each of [`crate::Program::props`] that it drops.
    pub drops: u32,
    /// Whom it strikes.
    pub strike: Option<Blow>,
    /// Whom it challenges.
    pub challenge: Option<u32>,
    /// Whether it leaves its opponent.
    pub disengage: bool,
    /// Its new master, which may be [`crate::NOBODY`].
    pub master: Option<u32>,
    /// Where it is put.
    pub position: Option<Vec3>,
    /// The heading that it is given.
    pub heading: Option<f32>,
    /// Whether it leaves the shot.
    pub leave: bool,
    /// Whether it is told to `enable dynamics`, or to `disable dynamics`.
    pub dynamics: Option<bool>,
    /// The proxies that it is given or denied.
    pub proxies: Proxies,
}

impl Intent {
    /// That of one whose rules do nothing.
    pub const IDLE: Self = Self {
        own: Vec2::ZERO,
        seek: Vec2::ZERO,
        climb: 0.0,
        pitch: 0.0,
        destination: None,
        followed: None,
        spare: 1.0,
        turn: 0.0,
        pull: 1.0,
        face: Vec2::ZERO,
        playback: 1.0,
        gait: None,
        play: None,
        upper: false,
        look: None,
        drops: 0,
        strike: None,
        challenge: None,
        disengage: false,
        master: None,
        position: None,
        heading: None,
        leave: false,
        dynamics: None,
        proxies: Proxies { hundredths: [u16::MAX; 4], contested: Vec3::ZERO, ward: 0 },
    };
}

/// A plane vector, turned to the left by an angle in radians.
#[inline]
pub fn turned(vector: Vec2, angle: f32) -> Vec2 {
    if angle == 0.0 { vector } else { Vec2::from_angle(-angle).rotate(vector) }
}

/// Somewhere to arrive and stay.
#[derive(Clone, Copy, Debug)]
pub struct Destination {
    /// Where.
    pub at: Vec3,
    /// Within this it is reached.
    pub radius: f32,
    /// The spot that it is.
    pub spot: Option<u32>,
    /// Whether others may be going to the very same point.
    pub shared: bool,
    /// How fast to go, at full strength.
    pub speed: f32,
    /// From 0 to 1.
    pub strength: f32,
}

/// What rules say of an agent's proxies.
#[derive(Clone, Copy, Debug)]
pub struct Proxies {
    /// Each one's strength, or the greatest number where they say nothing.
    hundredths: [u16; 4],
    /// Where it has priority.
    pub contested: Vec3,
    /// Whom it protects.
    pub ward: u32,
}

impl Proxies {
    /// A proxy's strength, if rules give it one.
    pub fn strength(&self, kind: Proxy) -> Option<f32> {
        let own = self.hundredths[kind as usize];
        (own != u16::MAX).then(|| f32::from(own) / 100.0)
    }

    pub(crate) fn give(&mut self, kind: Proxy, strength: f32, at: Vec3, whom: u32) {
        self.hundredths[kind as usize] = (strength.clamp(0.0, 100.0) * 100.0 + 0.5) as u16;
        match kind {
            Proxy::Priority => self.contested = at,
            Proxy::Protection => self.ward = whom,
            Proxy::Aggression | Proxy::Authority => {}
        }
    }
}

/// Something to look at.
#[derive(Clone, Copy, Debug)]
pub struct Look {
    /// Where it is.
    pub at: Vec3,
    /// Whether that is the ground under an agent, who is looked in the face.
    pub is_agent: bool,
}

/// An attack.
#[derive(Clone, Copy, Debug)]
pub struct Blow {
    /// The agent that it is meant for.
    pub target: u32,
    /// The energy that it takes.
    pub damage: f32,
    /// An index into [`crate::Program::actions`].
    pub action: u32,
}

/// An action that every character has, and that the stride plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Gait {
    Idle,
    Walk,
    Run,
}
