//! The record of a rag-doll or a free body over one step, in whole numbers like a [`crate::Sample`].

use glam::{DVec3, IVec3, IVec4, Quat, Vec3, Vec4};
use serde::{Deserialize, Serialize};

use crate::curve::{lerp, slerp, smoothstep};
use crate::sample::whole;
use crate::{METRE, Track};

/// The numbers that open a key: X, Y, Z, the weight and the slack.
const OPENING: usize = 5;
/// Units of weight and of slack in the whole.
const FULL: f32 = 1024.0;
/// Units of a rotation's numbers in 1. One of them turns a limb's end by about 0.1 mm.
const UNIT: f32 = 16_384.0;
/// Seconds in which the joints that are no part of a rag-doll give up their animation.
const SLACKENING: f32 = 0.25;

/// Where physics had one body through the step that led to a sample.
///
/// Its keys are evenly spaced. The first is at the step's start and the last at its end, and one
/// alone holds throughout, as for a body that sleeps. Lists of them are sorted by [`Self::order`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tumble {
    owner: u32,
    /// One more than the index of a prop, or 0.
    piece: u32,
    /// Numbers in a key.
    width: u32,
    numbers: Vec<i32>,
}

/// How much of an agent's pose is its rag-doll's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sway {
    /// From 0 for the animated pose to 1 for the rag-doll's.
    pub weight: f32,
    /// Seconds since the rag-doll took over. Joints that it has no part for let go gradually.
    pub age: f32,
}

/// A body between two of its keys.
pub struct Tumbling<'a> {
    keys: [&'a [i32]; 2],
    part: f32,
}

impl Sway {
    /// That of a free body, or of a rag-doll that has long been down.
    pub const WHOLE: Self = Self { weight: 1.0, age: SLACKENING };
}

impl Tumble {
    /// One with no keys yet, of an agent's rag-doll or of a free shape with this number.
    pub fn of(owner: usize) -> Self {
        Self { owner: owner as u32, ..Self::default() }
    }

    /// The same for one of [`crate::Attachments::props`] that an agent has dropped.
    pub fn of_prop(agent: usize, prop: usize) -> Self {
        Self { piece: prop as u32 + 1, ..Self::of(agent) }
    }

    /// One that a file holds, unless its numbers make no whole keys.
    pub fn from_numbers((owner, piece): (u32, u32), width: u32, numbers: Vec<i32>) -> Option<Self> {
        Some(Self { owner, piece, width, numbers }).filter(Self::is_sound)
    }

    /// The same, of an agent with another number.
    pub fn given_to(&self, owner: usize) -> Self {
        Self { owner: owner as u32, ..self.clone() }
    }

    /// Whether it has whole keys, and at least one.
    pub fn is_sound(&self) -> bool {
        let width = self.width();
        width > OPENING
            && (width - OPENING).is_multiple_of(4)
            && !self.numbers.is_empty()
            && self.numbers.len().is_multiple_of(width)
    }

    /// Adds a key. All is in the world's axes, from the shot's origin, and as the agent's size has
    /// it. For a rag-doll, `position` is that of its first part's joint, and `rotations` are those
    /// of each part's joint. For a prop they are its joint's, and for a shape its centre's.
    pub fn push(&mut self, position: Vec3, rotations: impl IntoIterator<Item = Quat>, sway: Sway) {
        let (start, last) = (self.numbers.len(), self.numbers.len().saturating_sub(self.width()));
        self.numbers.extend((position * METRE).to_array().map(whole));
        let shares = [sway.weight, sway.age / SLACKENING];
        self.numbers.extend(shares.map(|share| whole(share.clamp(0.0, 1.0) * FULL)));
        for rotation in rotations {
            // Of its two signs, that nearer the last key's is cheaper to store.
            let before = last + self.numbers.len() - start;
            let before = self.numbers[..start].get(before..before + 4).map_or(Vec4::W, four);
            let scale = UNIT.copysign(before.dot(rotation.into()));
            self.numbers.extend((Vec4::from(rotation) * scale).to_array().map(whole));
        }
        self.width = (self.numbers.len() - start) as u32;
    }

    /// Keeps only its last key, which opens the next step.
    pub fn hold(&mut self) {
        self.numbers.drain(..self.numbers.len().saturating_sub(self.width()));
    }

    /// Adds a key that is its last but for the weight, as when a sleeper starts to get up.
    pub fn push_weight(&mut self, weight: f32) {
        let Some(last) = self.numbers.len().checked_sub(self.width().max(OPENING)) else { return };
        self.numbers.extend_from_within(last..);
        self.numbers[last + self.width as usize + 3] = whole(weight.clamp(0.0, 1.0) * FULL);
    }

    /// One of the same body with so many keys, each of which `key` pushes for its part of the step.
    pub fn rekeyed(&self, keys: usize, mut key: impl FnMut(&mut Self, f32)) -> Self {
        let mut new = Self { owner: self.owner, piece: self.piece, ..Self::default() };
        (0..keys).for_each(|at| key(&mut new, at as f32 / (keys - 1).max(1) as f32));
        new
    }

    /// How many keys it has.
    pub fn keys(&self) -> usize {
        self.numbers.len() / self.width().max(1)
    }

    /// The number of its agent, or of its shape.
    #[inline]
    pub fn owner(&self) -> usize {
        self.owner as usize
    }

    /// Which of its agent's props it is, if it is one.
    #[inline]
    pub fn prop(&self) -> Option<usize> {
        (self.piece as usize).checked_sub(1)
    }

    /// Its owner, and then 0 or one more than its prop.
    #[inline]
    pub fn order(&self) -> (u32, u32) {
        (self.owner, self.piece)
    }

    /// Those of a sorted list that have this owner.
    #[inline]
    pub fn owned_by(all: &[Self], owner: usize) -> &[Self] {
        let rest = &all[all.partition_point(|own| own.owner() < owner)..];
        &rest[..rest.partition_point(|own| own.owner() == owner)]
    }

    /// Numbers in a key.
    pub fn width(&self) -> usize {
        self.width as usize
    }

    /// One key after another.
    pub fn numbers(&self) -> &[i32] {
        &self.numbers
    }

    /// How it is `part` of the way through the step, unless it has no keys.
    pub fn at(&self, part: f32) -> Option<Tumbling<'_>> {
        let last = self.is_sound().then(|| self.numbers.len() / self.width() - 1)?;
        let position = part.clamp(0.0, 1.0) * last as f32;
        let index = (position as usize).min(last);
        let key = |at: usize| &self.numbers[at.min(last) * self.width()..][..self.width()];
        Some(Tumbling { keys: [index, index + 1].map(key), part: position - index as f32 })
    }
}

impl<'a> Tumbling<'a> {
    /// A track's rag-doll, `time` seconds after its first sample, with `step` between samples.
    #[inline]
    pub fn doll(track: &'a (impl Track + ?Sized), step: f64, time: f64) -> Option<Self> {
        let position = (time / step).max(0.0);
        let index = (position + 1e-6) as usize;
        let first = track.tumbles(index + 1).first().filter(|own| own.prop().is_none())?;
        first.at((position - index as f64) as f32)
    }

    /// From the shot's origin.
    pub fn position(&self) -> DVec3 {
        let [from, to] = self.keys.map(|key| IVec3::from_slice(key).as_dvec3());
        from.lerp(to, self.part.into()) / f64::from(METRE)
    }

    /// One of its rotations, which must exist.
    pub fn rotation(&self, index: usize) -> Quat {
        let [from, to] = self.keys.map(|key| four(&key[OPENING + 4 * index..]));
        let [from, to] = [from, to].map(|own| Quat::from_vec4(own.normalize_or(Vec4::W)));
        slerp(from, to, self.part).normalize()
    }

    /// How many rotations it has.
    pub fn parts(&self) -> usize {
        (self.keys[0].len() - OPENING) / 4
    }

    /// That of [`Sway`].
    pub fn weight(&self) -> f32 {
        self.share(3)
    }

    /// Its weight and its age, which stops counting once the joints have let go.
    pub fn sway(&self) -> Sway {
        Sway { weight: self.weight(), age: self.share(4) * SLACKENING }
    }

    /// Whether more of the pose is physics' than is animated.
    pub fn prevails(&self) -> bool {
        self.weight() > 0.5
    }

    /// How far the joints that are no part of it have let go.
    pub(crate) fn slack(&self) -> f32 {
        smoothstep(self.share(4))
    }

    fn share(&self, at: usize) -> f32 {
        (lerp(self.keys[0][at] as f32, self.keys[1][at] as f32, self.part) / FULL).clamp(0.0, 1.0)
    }
}

fn four(numbers: &[i32]) -> Vec4 {
    IVec4::from_slice(numbers).as_vec4()
}
