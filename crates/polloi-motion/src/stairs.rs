//! Stairs and kerbs. A foot lies on one tread and swings clear of the rest, and the hips rise
//! and sink through each swing.

use glam::{Quat, Vec2, Vec3, Vec3Swizzles};

use crate::Sample;
use crate::curve::{lerp, smoothstep};
use crate::foot::{Print, Sole};
use crate::gait::facing;
use crate::sample::{METRE, RUNG, whole};

/// Metres between the points at which the ground is tried. No tread is shallower.
const PROBE: f32 = 0.14;
/// The least jump in height that is a riser, in metres.
const LEAST_RISE: f32 = 0.02;
/// How far before and after a riser the body begins to heed it, in metres.
const EASE: f32 = 0.7;
/// The room between a foot and a riser, in metres.
const ROOM: f32 = 0.025;
/// The rise over the run with which a swinging foot comes to a tread and leaves it.
const APPROACH: f32 = 1.5;

/// A jump in the ground along a line.
#[derive(Clone, Copy)]
struct Riser {
    /// How far along the line.
    at: f32,
    before: f32,
    after: f32,
}

/// Ground with steps in it, in some space whose Y is up.
pub(crate) struct Stairs<G> {
    /// The height to stand on near a point.
    pub ground: G,
    /// Where the agent stands.
    pub from: Vec3,
    /// The highest step. A greater jump is a wall or a drop.
    pub step: f32,
}

impl<G: Fn(Vec3) -> f32> Stairs<G> {
    /// The height that the agent would reach by walking to a point, which may be many steps up.
    pub fn height(&self, at: Vec2) -> f32 {
        let count = (at.distance(self.from.xz()) / (1.5 * PROBE)).min(16.0) as usize + 1;
        let way = (1..=count).map(|index| self.from.xz().lerp(at, index as f32 / count as f32));
        way.fold(self.from.y, |height, at| self.near(at, height))
    }

    fn near(&self, at: Vec2, height: f32) -> f32 {
        (self.ground)(Vec3::new(at.x, height, at.y))
    }

    /// The height at a point, and in order the risers within some way behind and ahead of it.
    fn risers(&self, start: Vec2, way: Vec2, [behind, ahead]: [f32; 2]) -> (f32, Vec<Riser>) {
        let (level, mut risers) = (self.height(start), Vec::new());
        for (sign, reach) in [(-1.0, behind), (1.0, ahead)] {
            let mut last = Vec2::new(0.0, level);
            while last.x.abs() < reach.min(4.0) {
                let probe = |at: f32| Vec2::new(at, self.near(start + way * at, last.y));
                let next = probe(last.x + sign * PROBE);
                let is_jump = |[a, b]: [Vec2; 2]| (a.y - b.y).abs() > LEAST_RISE;
                let mut ends = [last, next];
                for _ in 0..8 {
                    if is_jump(ends) {
                        let middle = probe(ends[0].x.midpoint(ends[1].x));
                        let [first, second] = ends.map(|end| (end.y - middle.y).abs());
                        ends[usize::from(first > second)] = middle;
                    }
                }
                if (ends[0].y - ends[1].y).abs() > 1.01 * self.step {
                    break;
                }
                if is_jump(ends) {
                    let (before, after) =
                        if sign > 0.0 { (last.y, next.y) } else { (next.y, last.y) };
                    risers.push(Riser { at: ends[0].x.midpoint(ends[1].x), before, after });
                }
                last = next;
            }
        }
        risers.sort_by(|a, b| a.at.total_cmp(&b.at));
        (level, risers)
    }

    /// A footprint, moved along its heading until it lies on one tread.
    pub fn print(&self, sole: &Sole, at: Vec2, heading: f32) -> Print {
        let way = (Quat::from_rotation_y(heading) * Vec3::Z).xz();
        let [heel, ball, toe] = sole.extent();
        let middle = heel.midpoint(toe);
        let (level, risers) = self.risers(at + way * middle, way, [0.4; 2]);
        if risers.is_empty() {
            // A riser may still run beside the foot.
            let is_same = |own: Vec2, height: f32| {
                (height - level).abs() <= own.distance(at + way * middle) * 0.9
            };
            let ground =
                |own: Vec2| Some(self.near(own, level)).filter(|&height| is_same(own, height));
            return sole.print(at, heading, &|own| ground(own).unwrap_or(level));
        }
        // Toes and heels may hang over an edge, so a riser has the last word.
        let (behind, ahead) = risers.split_at(risers.partition_point(|riser| riser.at < 0.0));
        let mut shift = 0.0_f32;
        for is_riser in [false, true] {
            if let Some(own) = behind.last().filter(|own| (own.before > own.after) == is_riser) {
                shift = shift.max(middle + own.at + if is_riser { ROOM - heel } else { 0.0 });
            }
            if let Some(own) = ahead.first().filter(|own| (own.after > own.before) == is_riser) {
                shift = shift.min(middle + own.at - ROOM - if is_riser { toe } else { ball });
            }
        }
        sole.print(at + way * shift, heading, &|_| level)
    }

    /// The height that a foot must keep above at each point of its way between two footprints.
    pub fn clearance(&self, sole: &Sole, from: Vec2, to: Vec2) -> impl Fn(Vec2) -> f32 {
        let (way, length) = (to - from).normalize_and_length();
        let [heel, _, toe] = sole.extent();
        let (_, risers) = self.risers(from, way, [0.0, length]);
        move |at: Vec2| {
            let along = (at - from).dot(way);
            let heights = risers.iter().map(|riser| {
                let (top, short) = match riser.after > riser.before {
                    true => (riser.after, riser.at - along - toe),
                    false => (riser.before, along + heel - riser.at),
                };
                // One that is past the foot's last place must not count all at once.
                let beyond = (riser.at - length).max(0.0) / PROBE * self.step;
                top + ROOM - APPROACH * (short - ROOM).max(0.0) - beyond
            });
            heights.fold(self.height(at), f32::max)
        }
    }
}

/// A sample's height, were each step near it spread into a ramp, and from 0 to 1 how far it is among
/// them. One who stands has its tread's height.
pub(crate) fn ramped(
    sample: &Sample,
    ground: impl Fn(Vec3) -> f32,
    step: f32,
    size: f32,
) -> (i32, f32) {
    let (from, ease) = (sample.root.as_vec3() / METRE, EASE * size);
    let stairs = Stairs { ground, from, step };
    let (_, risers) = stairs.risers(from.xz(), facing(sample.heading), [2.0 * ease; 2]);
    let rises = risers.iter().map(|riser| {
        let climbed = smoothstep(lerp(0.5, 0.0, riser.at / ease));
        (riser.after - riser.before) * (climbed - f32::from(riser.at < 0.0))
    });
    let walking = smoothstep(sample.rung as f32 / (0.5 * RUNG as f32));
    let among = risers.iter().map(|riser| smoothstep(2.0 - riser.at.abs() / ease));
    (sample.root.y + whole(rises.sum::<f32>() * walking * METRE), among.fold(0.0, f32::max))
}

/// The heights of the footprints that a foot is between, and the part of its swing that is done.
#[derive(Clone, Copy)]
pub(crate) struct Treads(pub [f32; 2], pub f32);

/// The height of the lower foot's tread, changing over the whole of each swing. Hips that keep to
/// it are within reach of both feet, and have no need to plunge as one lands.
pub(crate) fn lower_tread([Treads(left, one), Treads(right, other)]: [Treads; 2]) -> f32 {
    let [from, to] = left.map(|own| lerp(own.min(right[0]), own.min(right[1]), smoothstep(other)));
    lerp(from, to, smoothstep(one))
}
