//! Stairs and kerbs. A foot lies on one tread and swings clear of the rest, and the hips rise
//! and sink through each swing.

use glam::{Quat, Vec2, Vec3, Vec3Swizzles};

use crate::Sample;
use crate::curve::{lerp, smooth_max, smoothstep};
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
/// That behind a heel, which must come down past the edge above it.
const HEEL_ROOM: f32 = 0.06;
/// The part of its swing that a foot takes to rise or sink by a step.
const LIFTING: f32 = 0.3;
/// The share of the time that it lacks for that, for which it holds back its travel.
const PATIENCE: f32 = 0.22;
/// How far it swings above the edges, in metres.
const ARCH: f32 = 0.038;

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
                shift = shift.max(middle + own.at + if is_riser { HEEL_ROOM - heel } else { 0.0 });
            }
            if let Some(own) = ahead.first().filter(|own| (own.after > own.before) == is_riser) {
                shift = shift.min(middle + own.at - ROOM - if is_riser { toe } else { ball });
            }
        }
        sole.print(at + way * shift, heading, &|_| level)
    }

    /// How a foot gets from one footprint to another, `part` of the way through its swing.
    ///
    /// It rises before its toes come to a riser, and sinks once its heel is past an edge. Where
    /// there is no room for that, it waits to set off or arrives early.
    pub fn crossing(&self, sole: &Sole, [from, to]: [&Print; 2], part: f32) -> Crossing {
        let [heel, _, toe] = sole.extent();
        let lines = [heel, toe].map(|end| {
            let [start, end] = [from, to].map(|print| print.place.point(Vec3::Z * end).xz());
            let (way, length) = (end - start).normalize_and_length();
            let (level, risers) = self.risers(start, way, [0.0, length]);
            // Each rise, and the part of an even swing by which it must be over, or may begin.
            let rises = risers.iter().filter(|riser| riser.at < length).map(|riser| {
                let rise = riser.after - riser.before;
                let progress = ((riser.at - ROOM.copysign(rise)) / length).clamp(0.0, 1.0);
                (rise, 0.5 - libm::sinf(libm::asinf(1.0 - 2.0 * progress) / 3.0))
            });
            (level, rises.collect::<Vec<_>>())
        });
        let spare = |sign: f32| {
            let own = lines.iter().flat_map(|line| &line.1).filter(|(rise, _)| rise * sign > 0.0);
            let lacks = own.map(|&(_, when)| LIFTING - if sign > 0.0 { when } else { 1.0 - when });
            PATIENCE * lacks.fold(0.0, f32::max)
        };
        let (waits, moves) = (spare(1.0), 1.0 - spare(1.0) - spare(-1.0));
        let travelled = ((part - waits) / moves).clamp(0.0, 1.0);
        let (start, end) = (from.place.position.y, to.place.position.y);
        let (aloft, over) = (smoothstep(4.0 * part.min(1.0 - part)), smoothstep(travelled));
        let floors = lines.iter().filter(|line| !line.1.is_empty()).map(|(level, rises)| {
            let (mut floor, mut last) = (level.min(start), level.min(start));
            for &(rise, when) in rises {
                let begins = waits + when * moves - if rise > 0.0 { LIFTING } else { 0.0 };
                floor += rise * smoothstep((part - begins.clamp(0.0, 1.0 - LIFTING)) / LIFTING);
                last += rise;
            }
            floor + (end - last).min(0.0) * over + ARCH * aloft
        });
        let rounding = (0.05 * aloft).max(1e-6);
        let floor = floors.fold(lerp(start, end, over), |a, b| smooth_max(a, b, rounding));
        Crossing { part: travelled, floor }
    }
}

/// A swinging foot among steps.
#[derive(Clone, Copy)]
pub(crate) struct Crossing {
    /// How much of its swing's travel is done.
    pub part: f32,
    /// The height that it swings over.
    pub floor: f32,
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
