//! Scores those whom each agent of a batch senses. The pairs of many agents share a batch.

use glam::{Vec2, Vec2Swizzles, Vec3, Vec3Swizzles};

use super::batch::{LANES, Lanes, Pairs, View};
use super::places::Mark;
use crate::tree::{Bearing, Condition, Form, Person, Place, Search, Sense, Value};
use crate::{Body, NOBODY};

/// The radius in metres of the first ring that is searched. Each is twice as wide as the last.
const FIRST_RING: f32 = 2.0;
/// No sense reaches further, in metres.
const FURTHEST: f32 = 1e5;
/// Somebody higher or lower than this in metres, and than a slope of 45°, is on another storey.
const STOREY: f32 = 1.7;

/// A sense's region around each agent of a batch.
pub(super) struct Outline {
    form: Form,
    blocked: bool,
    range: Lanes,
    /// The cosine of half a cone, the tangent of half a triangle, or half a rectangle's width.
    spread: Lanes,
    /// How far away its furthest point is.
    pub reach: Lanes,
}

impl Outline {
    pub fn new(view: &View, sense: &Sense, pairs: &Pairs) -> Self {
        let range = view
            .length(&sense.range, pairs)
            .map(|own| if own > 0.0 { own.min(FURTHEST) } else { -1.0 });
        let (sizes, mut last) = (view.value(&sense.spread, pairs), (f32::NAN, 0.0));
        let spread = pairs.map(|lane| {
            if sizes[lane] != last.0 {
                let half = 0.5 * sizes[lane].max(0.0);
                let spread = match sense.form {
                    Form::Circle => 0.0,
                    Form::Cone => libm::cosf(half.min(180.0).to_radians()),
                    Form::Triangle => libm::tanf(half.min(89.0).to_radians()),
                    Form::Rectangle => (half * view.metres()).min(FURTHEST),
                };
                last = (sizes[lane], spread);
            }
            last.1
        });
        let reach = match sense.form {
            Form::Circle | Form::Cone => range,
            Form::Triangle => pairs.map(|lane| range[lane] * Vec2::new(1.0, spread[lane]).length()),
            Form::Rectangle => pairs
                .map(|lane| Vec2::new(range[lane], spread[lane]).length().copysign(range[lane])),
        };
        Self { form: sense.form, blocked: sense.blocked, range, spread, reach }
    }

    /// Whether it holds a point that is within its reach.
    #[inline(always)]
    fn holds(&self, lane: usize, ahead: Vec2, offset: Vec2) -> bool {
        let (forward, side) = (offset.dot(ahead), offset.perp_dot(ahead).abs());
        let (range, spread) = (self.range[lane], self.spread[lane]);
        match self.form {
            Form::Circle => true,
            Form::Cone => forward >= spread * offset.length() - 1e-5,
            Form::Triangle => (forward <= range) & (side <= forward * spread),
            Form::Rectangle => (forward <= range) & (forward >= 0.0) & (side <= spread),
        }
    }

    /// The corners of a box round the part of it within `reach`, from the agent.
    #[inline(always)]
    fn corners(&self, lane: usize, ahead: Vec2, reach: f32) -> [Vec2; 2] {
        let cosine = match self.form {
            Form::Circle => return [Vec2::splat(-reach), Vec2::splat(reach)],
            Form::Cone => self.spread[lane],
            Form::Triangle | Form::Rectangle => 0.0,
        };
        // Along an axis that is outside the cone, one of its edges goes furthest.
        let aside = ahead.yx().abs() * (1.0 - cosine * cosine).sqrt();
        [-1.0, 1.0].map(|sign: f32| {
            let (along, edge) = (ahead * sign, ahead * (sign * cosine) + aside);
            let part = Vec2::select(along.cmpge(Vec2::splat(cosine)), Vec2::ONE, edge);
            (part.max(Vec2::ZERO) + 0.01) * (reach * sign)
        })
    }

    /// Whether the nearest part of a place is in it, and in view.
    pub fn shows(&self, view: &View, lane: usize, own: &Body, mark: &Mark) -> bool {
        let offset = mark.direction(own) * mark.distance;
        // A shape must not hide itself.
        let short = mark.direction(own) * (mark.distance - 0.1).max(0.0);
        let near_side = (own.position + Vec3::new(short.x, 0.0, short.y))
            .with_y(mark.at.y.min(own.position.y + mark.distance));
        let near_side = match own.flies {
            true => own.standpoint() + (mark.at - own.position).clamp_length_max(short.length()),
            false => near_side,
        };
        mark.distance <= self.reach[lane]
            && self.holds(lane, own.ahead, offset)
            && !(self.blocked && view.moment.set.is_hidden(own.standpoint(), near_side))
    }
}

/// Pairs that wait to be scored, and what to do with each one's truth.
struct Scoring<'a, F> {
    view: &'a View<'a>,
    with: &'a Condition,
    waiting: Pairs,
    squared: Lanes,
    /// Takes the lane, the one sensed, its truth and its squared distance.
    take: F,
}

impl<F: FnMut(usize, u32, f32, f32)> Scoring<'_, F> {
    #[inline(never)]
    fn flush(&mut self) {
        let truth = self.view.truth(self.with, &self.waiting, &mut [NOBODY; LANES]);
        for lane in self.waiting.lanes().filter(|&lane| truth[lane] > 0.0) {
            (self.take)(
                self.waiting.source(lane),
                self.waiting.them[lane],
                truth[lane],
                self.squared[lane],
            );
        }
        self.waiting.count = 0;
    }
}

impl View<'_> {
    /// The greatest truth of any that each agent senses. Of equals, the nearest is `found`.
    pub fn best(&self, search: &Search, pairs: &Pairs, found: &mut Lanes<u32>) -> Lanes {
        let outline = self.outline(search, pairs);
        let (mut truth, mut nearest) = ([0.0; LANES], [f32::MAX; LANES]);
        let (mut inner, mut open) = (-1.0_f32, [1.0; LANES]);
        loop {
            let (looking, outer) =
                (pairs.with_truth(&open, &[NOBODY; LANES]), (2.0 * inner).max(FIRST_RING));
            if looking.count == 0 {
                return truth;
            }
            self.scan(search, &outline, &looking, [inner, outer], |lane, other, own, squared| {
                let nearer = (squared, other) < (nearest[lane], found[lane]);
                if (own > truth[lane] || (own == truth[lane] && nearer))
                    && !self.is_hidden(&outline, pairs.own[lane], other)
                {
                    (truth[lane], nearest[lane], found[lane]) = (own, squared, other);
                }
            });
            // Nobody further out can do better than one who is wholly true.
            open = pairs
                .map(|lane| f32::from(u8::from(truth[lane] < 1.0 && outline.reach[lane] > outer)));
            inner = outer;
        }
    }

    /// The sum of the truths of those that each agent senses.
    pub fn count(&self, search: &Search, pairs: &Pairs) -> Lanes {
        let mut sums = [0.0; LANES];
        self.each_sensed(search, pairs, |lane, _, truth| sums[lane] += truth);
        sums
    }

    /// Calls `each` with the lane, the one sensed and its truth, for all with some.
    pub fn each_sensed(
        &self,
        search: &Search,
        pairs: &Pairs,
        mut each: impl FnMut(usize, u32, f32),
    ) {
        let (outline, all) =
            (self.outline(search, pairs), pairs.with_truth(&[1.0; LANES], &[NOBODY; LANES]));
        self.scan(search, &outline, &all, [-1.0, f32::MAX], |lane, other, truth, _| {
            if !self.is_hidden(&outline, pairs.own[lane], other) {
                each(lane, other, truth);
            }
        });
    }

    fn is_hidden(&self, outline: &Outline, agent: u32, other: u32) -> bool {
        let [from, to] = [agent, other].map(|own| self.bodies[own as usize].standpoint());
        outline.blocked && self.moment.set.is_hidden(from, to)
    }

    /// The search's sense, cut short where its condition limits the distance.
    fn outline(&self, search: &Search, pairs: &Pairs) -> Outline {
        let mut outline = Outline::new(self, &self.brain.senses[search.sense.index], pairs);
        let parts = match &search.with {
            Condition::All(parts) => parts,
            alone => std::slice::from_ref(alone),
        };
        for part in parts {
            if let Condition::Within(range) = part
                && range.value == Value::To(Place::Person(Person::Them), Bearing::Distance)
                && let Some(limit) = &range.to
                && is_the_same_for_all_sensed(&limit.at)
                && limit.fuzz.as_ref().is_none_or(is_the_same_for_all_sensed)
            {
                let at = self.length(&limit.at, pairs);
                let fuzz =
                    limit.fuzz.as_ref().map_or([0.0; LANES], |fuzz| self.length(fuzz, pairs));
                for lane in pairs.lanes() {
                    outline.reach[lane] =
                        outline.reach[lane].min(at[lane] + fuzz[lane].max(0.0) + 1e-3);
                }
            }
        }
        outline
    }

    /// Scores those who are further than `inner` and within `outer`. Lanes are those of the batch
    /// that `looking` was picked from.
    #[inline(always)]
    fn scan(
        &self,
        search: &Search,
        outline: &Outline,
        looking: &Pairs,
        [inner, outer]: [f32; 2],
        take: impl FnMut(usize, u32, f32, f32),
    ) {
        let mut scoring = Scoring {
            view: self,
            with: &search.with,
            waiting: Pairs::EMPTY,
            squared: [0.0; LANES],
            take,
        };
        for at in looking.lanes() {
            let (agent, lane, own) = (looking.own[at], looking.source(at), self.body(looking, at));
            let reach = outline.reach[lane].min(outer);
            let (least, most) = (inner * inner.abs(), reach * reach.abs());
            let corners = outline.corners(lane, own.ahead, reach).map(|at| own.position.xz() + at);
            self.nearby.each_grid(search.side, own.team, |grid| {
                grid.within(corners, |entries| {
                    for entry in entries {
                        let offset = entry.position - own.position;
                        let climb = offset.y * offset.y;
                        let squared =
                            offset.xz().length_squared() + if own.flies { climb } else { 0.0 };
                        let wanted = (squared > least)
                            & (squared <= most)
                            & (entry.agent != agent)
                            & ((climb < STOREY * STOREY) | (climb < squared) | own.flies)
                            & outline.holds(lane, own.ahead, offset.xz());
                        scoring.squared[scoring.waiting.count % LANES] = squared;
                        scoring.waiting.push_if(wanted, agent, entry.agent, lane);
                        if scoring.waiting.count == LANES {
                            scoring.flush();
                        }
                    }
                });
            });
        }
        if scoring.waiting.count > 0 {
            scoring.flush();
        }
    }
}

fn is_the_same_for_all_sensed(value: &Value) -> bool {
    match value {
        Value::Number(_)
        | Value::Attribute(_)
        | Value::Variable(Person::Me, _)
        | Value::Of(Person::Me, _) => true,
        Value::Unary(_, part) => is_the_same_for_all_sensed(part),
        Value::Binary(_, parts) => parts.iter().all(is_the_same_for_all_sensed),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_box_round_a_cone_holds_all_of_it_and_no_more() {
        let way = |degrees: i32| Vec2::from(libm::sincosf((degrees as f32).to_radians()));
        for (half, heading) in (0..=12).flat_map(|half| (0..24).map(move |turn| (half, turn))) {
            let (half, heading, range) = (15 * half, 15 * heading + 4, [5.0; LANES]);
            let spread = [way(half).y; LANES];
            let cone = Outline { form: Form::Cone, blocked: false, range, spread, reach: range };
            let rim = || (heading - half..=heading + half).map(|degrees| way(degrees) * 5.0);
            let [low, high] = cone.corners(0, way(heading), 5.0);
            let spare =
                [rim().fold(Vec2::ZERO, Vec2::min) - low, high - rim().fold(Vec2::ZERO, Vec2::max)];
            assert!(spare.iter().all(|own| own.min_element() > 0.0 && own.max_element() < 0.1));
        }
    }
}
