//! The way that a leader has come, along which its ranks follow.

use bytemuck::{Pod, Zeroable, bytes_of, bytes_of_mut, cast_slice, cast_slice_mut};
use glam::Vec2;

use super::left_of;

/// Ranks narrow or widen by this much on each side for each metre that they walk.
pub(super) const TAPER: f32 = 0.5;
/// Metres between marks.
const PITCH: f32 = 0.25;
const MOST_MARKS: usize = 1 << 14;

/// One point of a trail.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Mark {
    pub at: Vec2,
    /// The unit way that a rank faces here.
    pub ahead: Vec2,
    /// Metres to the left and to the right.
    pub room: [f32; 2],
}

impl Mark {
    pub fn aside(&self, left: f32) -> Vec2 {
        self.at + left_of(self.ahead) * left
    }
}

/// Distances along it are in metres from the leader, and negative behind. It runs on straight
/// beyond both ends.
pub(super) struct Trail {
    /// The newest first.
    marks: Vec<Mark>,
    /// Metres from the newest to the leader.
    past: f32,
}

/// A direction turned towards another, by no more than an angle.
pub(super) fn turned(from: Vec2, to: Vec2, most: f32) -> Vec2 {
    let angle = libm::atan2f(from.perp_dot(to), from.dot(to)).clamp(-most, most);
    let (sine, cosine) = libm::sincosf(angle);
    Vec2::new(cosine, sine).rotate(from).normalize_or(from)
}

impl Trail {
    /// A straight one that ends at a mark.
    pub fn new(end: Mark, length: f32) -> Self {
        let mark = |back: usize| Mark { at: end.at - end.ahead * (back as f32 * PITCH), ..end };
        let count = ((length / PITCH) as usize).clamp(2, MOST_MARKS);
        Self { marks: (0..count).map(mark).collect(), past: 0.0 }
    }

    /// Takes it on to where the leader is, with this `room`. Ranks turn about no less than a
    /// `radius`. Gives the metres that it grew by.
    pub fn extend(&mut self, leader: Vec2, room: [f32; 2], radius: f32) -> f32 {
        let (way, distance) = (leader - self.marks[0].at).normalize_and_length();
        let count = (distance / PITCH) as usize;
        let (before, first) = (self.past, self.marks[0].at);
        // Only the end of a leap matters.
        for mark in count.saturating_sub(self.marks.len())..count {
            let last = self.marks[0];
            self.marks.rotate_right(1);
            self.marks[0] = Mark {
                at: first + way * ((mark + 1) as f32 * PITCH),
                ahead: turned(last.ahead, way, PITCH / radius),
                room: [0, 1].map(|side| room[side].min(last.room[side] + TAPER * PITCH)),
            };
        }
        for (back, mark) in self.marks.iter_mut().enumerate().take_while(|_| count > 0) {
            let funnel = room.map(|own| own + TAPER * PITCH * back as f32);
            mark.room = [0, 1].map(|side| mark.room[side].min(funnel[side]));
        }
        self.past = (leader - self.marks[0].at).dot(self.marks[0].ahead);
        count as f32 * PITCH + self.past - before
    }

    pub fn at(&self, along: f32) -> Mark {
        let back = (self.past + along) / -PITCH;
        let within = back.clamp(0.0, (self.marks.len() - 1) as f32);
        let index = (within as usize).min(self.marks.len() - 2);
        let (near, far, part) = (self.marks[index], self.marks[index + 1], within - index as f32);
        let ahead = near.ahead.lerp(far.ahead, part).normalize_or(near.ahead);
        Mark {
            at: near.at.lerp(far.at, part) + ahead * ((within - back) * PITCH),
            ahead,
            room: Vec2::from(near.room).lerp(far.room.into(), part).into(),
        }
    }

    /// A point as (left, along). It is sought from where it was, as a trail may cross itself.
    pub fn locate(&self, point: Vec2, mut along: f32) -> Vec2 {
        for _ in 0..3 {
            let mark = self.at(along);
            along += (0.6 * (point - mark.at).dot(mark.ahead)).clamp(-0.5, 0.5);
        }
        let mark = self.at(along);
        Vec2::new((point - mark.at).dot(left_of(mark.ahead)), along)
    }

    pub fn state(&self) -> [&[u8]; 2] {
        [cast_slice(&self.marks), bytes_of(&self.past)]
    }

    pub fn state_mut(&mut self) -> [&mut [u8]; 2] {
        [cast_slice_mut(&mut self.marks), bytes_of_mut(&mut self.past)]
    }
}
