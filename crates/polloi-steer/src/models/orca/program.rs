//! A linear program in each lane: the allowed velocity that is nearest to a wish.
//!
//! A branch only ever skips work that every lane would discard, so no lane affects another.

use fearless_simd::prelude::*;

use crate::MOST_WALLS;
use crate::lanes::{Floats, Mask, Vectors, splat};
use crate::neighbours::NEAREST;

/// Halvings in the search for the least slack.
pub(super) const HALVINGS: usize = 8;
/// Two planes are parallel where the sine between them is less.
pub(super) const PARALLEL: f32 = 1e-5;

/// Asks that `normal · velocity ≤ limit`.
#[derive(Clone, Copy)]
pub(super) struct Plane<S: Simd> {
    pub normal: Vectors<S>,
    pub limit: Floats<S>,
}

pub(super) struct Planes<S: Simd> {
    planes: [Plane<S>; MOST_WALLS + NEAREST],
    count: usize,
    /// How many come first that never give.
    firm: usize,
}

impl<S: Simd> Planes<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        let plane = Plane { normal: Vectors::zero(simd), limit: splat(simd, 0.0) };
        Self { planes: [plane; MOST_WALLS + NEAREST], count: 0, firm: 0 }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        (self.count, self.firm) = (0, 0);
    }

    /// Adds a plane that allows standing still, before any that is not firm.
    #[inline(always)]
    pub fn push_firm(&mut self, plane: Plane<S>) {
        self.push(plane);
        self.firm = self.count;
    }

    #[inline(always)]
    pub fn push(&mut self, plane: Plane<S>) {
        self.planes[self.count] = plane;
        self.count += 1;
    }

    #[inline(always)]
    pub fn forbid(&self, simd: S, velocity: Vectors<S>) -> Mask<S> {
        let mut broken = Mask::<S>::splat(simd, false);
        for plane in &self.planes[..self.count] {
            broken |= plane.normal.dot(velocity).simd_gt(plane.limit);
        }
        broken
    }

    /// For each of `lanes`, the allowed velocity nearest `wanted`. In a crush there is none, and
    /// the planes that are not firm all give by the least that lets there be one.
    #[inline(always)]
    pub fn solve(
        &self,
        simd: S,
        mut lanes: Mask<S>,
        wanted: Vectors<S>,
        top_speed: Floats<S>,
    ) -> Vectors<S> {
        let (zero, start) = (splat(simd, 0.0), wanted.at_most(top_speed));
        let (mut best, mut low, mut high, mut slack) = (Vectors::zero(simd), zero, zero, zero);
        // One loop holds every try, so that the program is compiled only once.
        for round in 0..HALVINGS + 2 {
            let (found, is_found) = self.nearest(lanes, slack, [wanted, start], top_speed);
            best = Vectors::select(is_found, found, best);
            if round == 0 {
                lanes &= !is_found;
                if !lanes.any_true() {
                    break;
                }
                // With this much slack standing still is allowed.
                for plane in &self.planes[..self.count] {
                    high = high.max(-plane.limit);
                }
                slack = high + 1e-3;
                continue;
            }
            if round > 1 {
                (low, high) = (is_found.select(low, slack), is_found.select(slack, high));
            }
            slack = (low + high) * 0.5;
        }
        best
    }

    /// Seidel's incremental method: a plane that the best so far breaks holds the new best. It also
    /// returns those of `lanes` that have an answer.
    #[inline(always)]
    fn nearest(
        &self,
        mut lanes: Mask<S>,
        slack: Floats<S>,
        [wanted, mut best]: [Vectors<S>; 2],
        top_speed: Floats<S>,
    ) -> (Vectors<S>, Mask<S>) {
        let mut limits = [slack; MOST_WALLS + NEAREST];
        for (index, plane) in self.planes[..self.count].iter().enumerate() {
            let limit = if index < self.firm { plane.limit } else { plane.limit + slack };
            limits[index] = limit;
            let broken = lanes & plane.normal.dot(best).simd_gt(limit);
            if !broken.any_true() {
                continue;
            }
            let (foot, along) = (plane.normal * limit, plane.normal.right());
            let squared = top_speed * top_speed - foot.dot(foot);
            let (mut high, mut is_shut) = (squared.max(0.0).sqrt(), squared.simd_lt(0.0));
            let mut low = -high;
            for (earlier, &limit) in self.planes[..index].iter().zip(&limits) {
                let (rate, room) = (earlier.normal.dot(along), limit - earlier.normal.dot(foot));
                let (rises, falls) = (rate.simd_gt(PARALLEL), rate.simd_lt(-PARALLEL));
                let bound = room / rate;
                high = rises.select(high.min(bound), high);
                low = falls.select(low.max(bound), low);
                is_shut |= !(rises | falls) & room.simd_lt(-PARALLEL);
            }
            lanes &= !(broken & (is_shut | low.simd_gt(high)));
            best =
                Vectors::select(broken, foot + along * along.dot(wanted).max(low).min(high), best);
        }
        (best, lanes)
    }
}
