//! Truths, for a batch.

use super::batch::{LANES, Lanes, Pairs, View};
use super::search::Outline;
use crate::link::GAITS;
use crate::tree::{Condition, Limit, Measure, Person, Quality, Range, Side, Value};
use crate::{Body, NOBODY};

/// The speeds in metres a second that part standing from walking, and walking from running.
const GAIT_SPEEDS: [f32; 2] = [0.25, 2.2];

fn truth_of(fact: bool) -> f32 {
    f32::from(u8::from(fact))
}

impl View<'_> {
    /// Each pair's truth. Where somebody was sensed, `found` gets its number.
    pub fn truth(&self, condition: &Condition, pairs: &Pairs, found: &mut Lanes<u32>) -> Lanes {
        let mut truth = [0.0; LANES];
        match condition {
            Condition::Always => truth = [1.0; LANES],
            Condition::Never => {}
            Condition::All(parts) => truth = self.all(parts, pairs, found),
            Condition::Any(parts) => {
                for part in parts {
                    let mut theirs = [NOBODY; LANES];
                    let own = self.truth(part, pairs, &mut theirs);
                    for lane in pairs.lanes() {
                        if own[lane] > truth[lane]
                            || (own[lane] == truth[lane] && found[lane] == NOBODY)
                        {
                            (truth[lane], found[lane]) = (own[lane], theirs[lane]);
                        }
                    }
                }
            }
            Condition::Not(part) => {
                truth = self.truth(part, pairs, &mut [NOBODY; LANES]).map(|own| 1.0 - own)
            }
            Condition::Within(range) => truth = self.within(range, pairs),
            Condition::Someone(search) => truth = self.best(search, pairs, found),
            Condition::Exists(place) => {
                self.each_mark(place, pairs, |lane, _, _| truth[lane] = 1.0)
            }
            Condition::Is(person, quality) => truth = self.is(*person, quality, pairs),
            Condition::Inside(person, object) => {
                self.each_sighting(object, *person, pairs, &mut |lane, _, seen| {
                    truth[lane] = truth_of(seen.inside);
                })
            }
            Condition::OnEdge(object) => {
                self.each_sighting(object, Person::Me, pairs, &mut |lane, _, seen| {
                    truth[lane] = truth_of(seen.on_edge);
                })
            }
            Condition::Sees(place, sense) => {
                let outline = Outline::new(self, &self.brain.senses[sense.index], pairs);
                self.each_mark(place, pairs, |lane, own, mark| {
                    truth[lane] = truth_of(outline.shows(self, lane, own, &mark));
                });
            }
            Condition::Chance { chance, once, draw } => {
                truth = self.chance(chance, *once, *draw, pairs)
            }
            Condition::Every(period) => {
                let (period, mut last) = (self.value(period, pairs), (f32::NAN, 0.0));
                truth = pairs.map(|lane| {
                    if period[lane] != last.0 {
                        last = (period[lane], self.moment.step / f64::from(period[lane]));
                    }
                    let (periods, start) = (last.1, self.random(pairs.own[lane], 0, 0));
                    let count = |clock: u32| (f64::from(clock) * periods + f64::from(start)) as i64;
                    truth_of(
                        periods >= 1.0 || count(self.moment.clock) > count(self.moment.clock - 1),
                    )
                });
            }
        }
        truth
    }

    /// Each part is asked only of those for whom the earlier ones have some truth.
    fn all(&self, parts: &[Condition], pairs: &Pairs, found: &mut Lanes<u32>) -> Lanes {
        let Some((first, rest)) = parts.split_first() else { return [1.0; LANES] };
        let mut truth = self.truth(first, pairs, found);
        for part in rest {
            if !pairs.has_truth(&truth) {
                break;
            }
            let (alive, mut theirs) = (pairs.with_truth(&truth, found), [NOBODY; LANES]);
            let own = self.truth(part, &alive, &mut theirs);
            for lane in alive.lanes() {
                let at = alive.source(lane);
                truth[at] = truth[at].min(own[lane]);
                if found[at] == NOBODY {
                    found[at] = theirs[lane];
                }
            }
        }
        truth
    }

    fn within(&self, range: &Range, pairs: &Pairs) -> Lanes {
        let values = self.value(&range.value, pairs);
        if let (Some(tick), Some(limit)) = (self.tick(&range.value), &range.from)
            && limit.fuzz.is_none()
            && range.from == range.to
        {
            // A clock jumps over most moments, so it equals one in the first step at or after it.
            let at = self.value(&limit.at, pairs);
            return pairs.map(|lane| {
                let now = match range.value {
                    Value::Frame => self.moment.frame,
                    Value::Time => self.moment.time,
                    _ => libm::round(f64::from(values[lane]) / tick) * tick,
                };
                truth_of((0.0..tick).contains(&(now - f64::from(at[lane]) + 1e-3 * tick)))
            });
        }
        let score = |turn: f32| {
            let mut truth = [1.0; LANES];
            for (limit, inwards) in [(&range.from, 1.0), (&range.to, -1.0)] {
                if let Some(limit) = limit {
                    self.cut(limit, inwards, (&values, turn), pairs, &mut truth);
                }
            }
            truth
        };
        let mut truth = score(0.0);
        // A bearing is within half a turn, so a whole turn cannot bring it between such limits.
        let is_plain = |limit: &Option<Limit>| {
            matches!(limit, Some(Limit { at: Value::Number(-179.0..=179.0), fuzz: None, .. }))
        };
        let is_bearing = matches!(range.value, Value::To(..));
        if range.wraps && !(is_bearing && is_plain(&range.from) && is_plain(&range.to)) {
            for turned in [score(-360.0), score(360.0)] {
                truth
                    .iter_mut()
                    .zip(turned)
                    .for_each(|(own, other)| *own = if other > *own { other } else { *own });
            }
        }
        truth
    }

    /// Lowers each truth to a limit's, which is 0 for a number that does not exist. `inwards` is 1
    /// for a lower limit and -1 for an upper one.
    fn cut(
        &self,
        limit: &Limit,
        inwards: f32,
        (values, turn): (&Lanes, f32),
        pairs: &Pairs,
        truth: &mut Lanes,
    ) {
        // Sums of tenths miss their mark in the last bits, and are still to equal it.
        let slack = if limit.closed { -2e-6 } else { 2e-6 };
        let depth = |lane: usize, at: f32| (values[lane] + turn - at) * inwards;
        let passes =
            |lane: usize, at: f32| truth_of(depth(lane, at) > slack * (at.abs().min(1e3) + 0.01));
        match (&limit.at, &limit.fuzz) {
            (&Value::Number(at), None) => {
                (0..LANES).for_each(|lane| truth[lane] *= passes(lane, at))
            }
            (at, None) => {
                let at = self.value(at, pairs);
                (0..LANES).for_each(|lane| truth[lane] *= passes(lane, at[lane]));
            }
            (at, Some(fuzz)) => {
                let (at, fuzz) = (self.value(at, pairs), self.value(fuzz, pairs));
                for lane in 0..LANES {
                    let soft = 0.5 + 0.5 * depth(lane, at[lane]) / fuzz[lane];
                    let own = if fuzz[lane] > 0.0 { soft } else { passes(lane, at[lane]) };
                    let own = if own > 0.0 { own } else { 0.0 };
                    truth[lane] = if own < truth[lane] { own } else { truth[lane] };
                }
            }
        }
    }

    /// How much a clock gains in a step.
    fn tick(&self, value: &Value) -> Option<f64> {
        match value {
            Value::Frame => Some(self.moment.step * f64::from(self.program.fps)),
            Value::Time | Value::Timer(_) | Value::Of(_, Measure::TimeInState) => {
                Some(self.moment.step)
            }
            _ => None,
        }
    }

    fn is(&self, person: Person, quality: &Quality, pairs: &Pairs) -> Lanes {
        // Each quality has a loop of its own, so that none is chosen again for every lane.
        macro_rules! each {
            (|$lane:pat_param, $agent:pat_param, $body:pat_param| $test:expr) => {
                pairs.map(|lane| {
                    let ($lane, found) = (lane, self.who(person, pairs, lane));
                    truth_of(found.is_some_and(|($agent, $body)| $test))
                })
            };
        }
        match quality {
            Quality::Team(name) => each!(|_, _, body| body.team as usize == name.index),
            Quality::Type(name) => {
                each!(|_, agent, _| self.casts[agent].agent_type as usize == name.index)
            }
            Quality::State(name) => {
                each!(|_, agent, _| self.memories.states[agent] as usize == name.index)
            }
            Quality::Playing(None) => each!(|_, _, body| body.playing != NOBODY),
            Quality::Playing(Some(name)) => match name.index.checked_sub(GAITS.len()) {
                Some(action) => {
                    each!(|_, _, body| [body.playing, body.group].contains(&(action as u32)))
                }
                None => each!(|_, _, body| {
                    let passed =
                        GAIT_SPEEDS.iter().filter(|&&speed| body.velocity.length() > speed);
                    !body.fallen && passed.count() == name.index
                }),
            },
            Quality::Beaten => each!(|_, _, body| body.beaten),
            Quality::Fallen => each!(|_, _, body| body.fallen),
            Quality::Limp => each!(|_, _, body| body.limp),
            Quality::AtRest => each!(|_, _, body| body.at_rest),
            Quality::Hit => each!(|_, _, body| body.hit),
            Quality::Engaged => each!(|_, _, body| body.opponent != NOBODY),
            Quality::Side(side) => {
                each!(|lane, _, body| side.holds(self.body(pairs, lane).team, body))
            }
        }
    }

    fn chance(&self, chance: &Value, once: bool, draw: u32, pairs: &Pairs) -> Lanes {
        let (chance, mut last) = (self.value(chance, pairs), (0.0, 0.0));
        pairs.map(|lane| {
            let agent = pairs.own[lane];
            if once {
                let entered = self.cell(agent, self.program.entered()).get();
                return truth_of(self.random(agent, draw, entered as u32) < chance[lane]);
            }
            if chance[lane] != last.0 {
                let missed = (1.0 - chance[lane]).clamp(0.0, 1.0);
                last = (chance[lane], 1.0 - libm::powf(missed, self.moment.step as f32));
            }
            truth_of(self.random(agent, draw, self.moment.clock) < last.1)
        })
    }
}

impl Side {
    /// Whether somebody is on this side, to one of a team.
    fn holds(self, team: u32, other: &Body) -> bool {
        let fights = team != NOBODY && other.team != NOBODY && !other.beaten;
        self == Self::Anyone || (fights && (other.team == team) == (self == Self::Friend))
    }
}
