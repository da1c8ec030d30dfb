//! Backing out of a passage that is too narrow to pass in, where nobody could move otherwise.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};
use polloi_steer::Walker;

use super::Routes;
use super::follower::Follower;

/// Slower than this along its way, in metres a second, an agent is held up.
const HELD: f32 = 0.15;
/// The turns for which it is held up before it gives way, and for which it then walks back.
const PATIENCE: u16 = 4;
const RETREAT: u16 = 3;
/// Metres between two bodies within which one bars the other, and within which it drives it on.
const BARS: f32 = 0.4;
const DRIVES: f32 = 1.0;
/// Those who go more this way have the right of way, so that a whole file agrees on who has. No
/// set is likely to be built square to it.
const RIGHT_OF_WAY: Vec2 = Vec2::new(0.891, 0.454);

/// What an agent remembers of being held up.
#[derive(Clone, Copy, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Backing {
    /// The way that it walks back.
    retreat: Vec2,
    /// In turns: how long it has been held up, and how long it will walk back.
    held: u16,
    left: u16,
}

impl Backing {
    /// The way that it walks in place of its own, if it is giving way.
    #[inline]
    pub fn direction(&self) -> Option<Vec2> {
        (self.left > 0).then_some(self.retreat)
    }
}

impl Routes {
    /// An agent gives way to one with the right of way who has long barred it, and to anybody in
    /// front of it who is backing out. It goes on until there is room for two.
    pub(super) fn backing(
        &self,
        (own, walker, at): (&Follower, &Walker, Vec3),
        others: impl Iterator<Item = (usize, Vec2, Vec2, f32)>,
    ) -> Backing {
        let is_held = walker.velocity.dot(walker.direction) < HELD.min(0.5 * walker.speed);
        let held = if is_held { own.backing.held.saturating_add(1) } else { 0 };
        let next = Backing { held, left: own.backing.left.saturating_sub(1), ..own.backing };
        let is_backing = own.backing.left > 0;
        if !is_held && !is_backing {
            return next;
        }
        let ahead = if is_backing { -own.backing.retreat } else { walker.direction };

        let mut oncoming = others.filter(|&(other, offset, direction, radius)| {
            let (theirs, gap) =
                (self.followers[other].backing, offset.length() - walker.radius - radius);

            let has_right = direction.dot(RIGHT_OF_WAY) > ahead.dot(RIGHT_OF_WAY);
            // Those who are bound for one place only meet as they merge.
            self.followers[other].target != own.target
                && direction.dot(ahead) < -0.3
                && offset.dot(ahead) > 0.3 * offset.length()
                && match is_backing {
                    true => gap < DRIVES,
                    false => gap < BARS && (theirs.left > 0 || (has_right && held >= PATIENCE)),
                }
        });
        let Some((other, offset, direction, radius)) = oncoming.next() else { return next };
        let touching = walker.radius + radius;
        let is_pressed = !is_backing || self.followers[other].backing.held > 0;
        let narrow = match (is_pressed, self.followers[other].backing.left) {
            (false, _) => touching + 0.15,
            (true, 0) => 1.6 * touching,
            (true, _) => 4.0 * touching,
        };
        let room = self.atlas.place(at).map(|place| self.atlas.corridors().waypoint(place).room);
        if room.is_none_or(|room| room > narrow) {
            return next;
        }

        let retreat = (direction - 0.5 * offset.normalize_or_zero()).normalize_or(direction);
        Backing { retreat, held, left: RETREAT }
    }
}
