//! Pushing courses apart where they collide.
//!
//! Two who come too close are pushed apart at the moment when they are closest, which is across
//! their relative motion, so they pass each other and neither waits. A push swells and fades over
//! seconds, and is nothing at a pin or a hold. Pushes get shorter as the rounds go by.

use std::collections::BTreeMap;
use std::ops::Range;

use glam::{Vec2, Vec3Swizzles};

use crate::boxes::{Boxes, overlap, steps_of};
use crate::course::{ease, level};
use crate::{Course, Flaw, Parting, Trouble};

const ROUNDS: usize = 30;
/// Seconds for which a push swells, in the first round and at the least.
pub(crate) const LONGEST: f32 = 2.0;
pub(crate) const SHORTEST: f32 = 0.5;
/// What is left of that from one round to the next.
const SHORTENING: f32 = 0.88;
/// Seconds from a pin or a hold at which a push has its full effect.
const GRIP: f32 = 0.8;
/// Parts of two radii together. Closer than the first they are pushed, or in a jam than the second,
/// and closer than the third they are reported.
const NEAR: f32 = 0.95;
const JAMMED: f32 = 0.92;
const HIT: f32 = 0.9;
/// The part by which a push goes further than it must, so that pushing comes to an end.
const MARGIN: f32 = 0.04;

/// Courses while they are pushed.
pub(crate) struct Pushing<'a> {
    pub rules: &'a Parting<'a>,
    pub courses: &'a mut [Course],
    /// For each, the steps at which it may not give.
    pub fixed: Vec<Vec<f32>>,
    /// For each, the steps that were pushed in this round.
    pub pushed: Vec<Range<usize>>,
    /// The steps for which a push swells in this round, at the least.
    swell: f32,
    /// The part of their radii within which two are pushed in this round.
    near: f32,
}

/// The moment at which two are closest.
struct Contact {
    step: f32,
    /// From the other to the agent, and how that changes in a step.
    apart: Vec2,
    closing: Vec2,
}

/// Widens a range, which may be empty, to take in another.
pub(crate) fn include(range: &mut Range<usize>, more: Range<usize>) {
    *range = match Range::is_empty(range) {
        true => more,
        false => range.start.min(more.start)..range.end.max(more.end),
    };
}

impl<'a> Pushing<'a> {
    pub fn new(rules: &'a Parting<'a>, courses: &'a mut [Course]) -> Self {
        let in_steps = |seconds: f64| (seconds / rules.step) as f32;
        let mut fixed =
            vec![Vec::from_iter(rules.holds.iter().copied().map(in_steps)); courses.len()];
        rules.pins.iter().for_each(|pin| fixed[pin.agent].push(in_steps(pin.seconds)));
        let pushed = courses.iter().map(Course::steps).collect();
        Self { rules, courses, fixed, pushed, swell: 0.0, near: NEAR }
    }

    /// Pushes until nothing touches or the rounds run out, and gives what is still wrong.
    pub fn settle(
        &mut self,
        windows: &mut [Boxes],
        heeds_walls: &[bool],
        mut swell: f32,
    ) -> Vec<Trouble> {
        let count = self.courses.len();
        // One who was always seen clear, and has not moved since, needs no last look.
        let mut unsure = vec![0..0; count];
        for _ in 0..ROUNDS {
            self.swell = (swell.max(SHORTEST) / self.rules.step as f32).max(2.0);
            self.near = if swell > SHORTEST { NEAR } else { JAMMED };
            let moved = std::mem::replace(&mut self.pushed, vec![0..0; count]);
            for agent in (0..count).filter(|&agent| !moved[agent].is_empty()) {
                if self.clear_walls(agent, moved[agent].clone(), heeds_walls[agent]) {
                    unsure[agent] = self.courses[agent].steps();
                }
            }
            for (agent, other, window) in self.pairs(windows, &moved) {
                if let Some(contact) = self.contact(agent, other, window, self.near, 0.005) {
                    self.push_apart(agent, other, &contact);
                    unsure[agent] = self.courses[agent].steps();
                }
            }
            if self.pushed.iter().all(Range::is_empty) {
                break;
            }
            swell *= SHORTENING;
        }
        let mut troubles = Vec::new();
        for (agent, unsure) in unsure.iter_mut().enumerate() {
            if !std::mem::take(&mut self.pushed[agent]).is_empty() || !Range::is_empty(unsure) {
                *unsure = self.courses[agent].steps();
                troubles.extend(self.blocked(agent));
            }
        }
        troubles.extend(self.collisions(windows, &unsure));
        troubles
    }

    /// One of the edited courses, or counting on from those a bystander's.
    pub fn course(&self, index: usize) -> &Course {
        let bystander = || &self.rules.bystanders.courses[index - self.courses.len()];
        self.courses.get(index).unwrap_or_else(bystander)
    }

    /// Each two who may touch, of whom one has moved, and in which window.
    fn pairs(&self, windows: &mut [Boxes], moved: &[Range<usize>]) -> Vec<(usize, usize, usize)> {
        let mut pairs = Vec::new();
        for (window, boxes) in windows.iter_mut().enumerate() {
            let has_moved = |agent: usize| !overlap(&moved[agent], &steps_of(window)).is_empty();
            if !(0..moved.len()).any(has_moved) {
                continue;
            }
            boxes.refit(self.courses, window, has_moved);
            for own in boxes.all.iter().filter(|own| has_moved(own.agent)) {
                boxes.meeting(own, |other| {
                    if other > own.agent || !has_moved(other) {
                        pairs.push((own.agent, other, window));
                    }
                });
                if let Some(others) = self.rules.bystanders.windows.get(window) {
                    others
                        .meeting(own, |other| pairs.push((own.agent, moved.len() + other, window)));
                }
            }
        }
        pairs
    }

    /// How far apart two were as simulated, if they were simulated together.
    fn former_gap(&self, agent: usize, other: usize, step: f32) -> f32 {
        let other = match self.rules.before.get(other) {
            Some(before) => before,
            None if self.rules.is_native => self.course(other),
            None => return f32::MAX,
        };
        (self.rules.before[agent].between(step) - other.between(step)).xz().length()
    }

    /// Where two are closest, if in a window they are within `part` of their radii, and closer by
    /// `slack` than they were. That may be outside the window.
    fn contact(
        &self,
        agent: usize,
        other: usize,
        window: usize,
        part: f32,
        slack: f32,
    ) -> Option<Contact> {
        let (own, theirs) = (&self.courses[agent], self.course(other));
        let (both, reach) = (overlap(&own.steps(), &theirs.steps()), own.radius + theirs.radius);
        let apart =
            |step: usize| (own.points[step - own.first] - theirs.points[step - theirs.first]).xz();
        let closest = |step: usize| {
            let closing = apart((step + 1).min(both.end - 1)) - apart(step);
            let along = -apart(step).dot(closing) / closing.length_squared().max(1e-12);
            let along = along.clamp(0.0, 1.0);
            Contact { step: step as f32 + along, apart: apart(step) + closing * along, closing }
        };
        let is_too_close = |contact: &Contact| {
            let (gap, step) = (contact.apart.length(), contact.step);
            gap < part * reach
                && gap < self.former_gap(agent, other, step) - slack
                && (own.between(step).y - theirs.between(step).y).abs()
                    < own.height.max(theirs.height)
        };
        let steps = overlap(&both, &(steps_of(window).start..steps_of(window).end - 1));
        let least = (part * reach) * (part * reach);
        let is_near = |&step: &usize| {
            let (now, next) = (apart(step), apart((step + 1).min(both.end - 1)));
            // No point between two is nearer than this allows.
            now.dot(next).min(now.length_squared()).min(next.length_squared()) < least
        };
        let mut step = steps.filter(is_near).find(|&step| is_too_close(&closest(step)))?;
        let mut best = closest(step);
        for way in [1, -1] {
            while both.contains(&step.wrapping_add_signed(way)) {
                let next = closest(step.wrapping_add_signed(way));
                if next.apart.length_squared() >= best.apart.length_squared()
                    || !is_too_close(&next)
                {
                    break;
                }
                (best, step) = (next, step.wrapping_add_signed(way));
            }
        }
        Some(best)
    }

    /// How much of a push moves a course on a step.
    pub fn give(&self, index: usize, step: f32) -> f32 {
        self.fixed.get(index).map_or(0.0, |fixed| give(fixed, step, self.rules.step))
    }

    fn push_apart(&mut self, agent: usize, other: usize, contact: &Contact) {
        let (own, theirs) = (&self.courses[agent], self.course(other));
        let reach = own.radius + theirs.radius;
        let give = |step: f32| self.give(agent, step) + self.give(other, step);
        let is_hopeless = |&step: &f32| {
            ((step - contact.step) * self.rules.step as f32).abs() < GRIP
                && give(step) == 0.0
                && (own.between(step) - theirs.between(step)).xz().length() < self.near * reach
        };
        if give(contact.step) < 0.02 || self.fixed[agent].iter().any(is_hopeless) {
            return;
        }
        let gap = contact.apart.length();
        let wanted =
            (reach * (self.near + MARGIN)).min(self.former_gap(agent, other, contact.step) + 0.01);
        // Where they meet squarely, all pass on the same side.
        let aside = contact.closing.perp().normalize_or(Vec2::X) * 0.02;
        let way =
            if gap < 0.01 { contact.apart + aside } else { contact.apart }.normalize_or(Vec2::X);
        let push = way * (wanted - gap) / give(contact.step).max(0.5);
        // Two who pass slowly are in each other's way for longer.
        let swell = (reach / contact.closing.length()).min(2.0 * self.swell);
        self.push(agent, contact.step, swell, push);
        if other < self.courses.len() {
            self.push(other, contact.step, swell, -push);
        }
    }

    /// Moves a course by `push` at a step, and by less and less for `swell` steps either side.
    pub fn push(&mut self, agent: usize, at: f32, swell: f32, push: Vec2) {
        let (swell, course) = (swell.max(self.swell), &mut self.courses[agent]);
        let steps = overlap(&course.steps(), &((at - swell) as usize..(at + swell) as usize + 1));
        let reach = swell + GRIP / self.rules.step as f32;
        let is_free = self.fixed[agent].iter().all(|fixed| (fixed - at).abs() > reach);
        let fixed = if is_free { &[] } else { &self.fixed[agent][..] };
        for step in steps.clone() {
            let part = ease(1.0 - (step as f32 - at).abs() / swell);
            let part = part * give(fixed, step as f32, self.rules.step);
            course.points[step - course.first] += level(push * part);
        }
        include(&mut self.pushed[agent], steps);
    }

    fn collisions(&self, windows: &mut [Boxes], moved: &[Range<usize>]) -> Vec<Trouble> {
        let mut hits = BTreeMap::<[usize; 2], Range<usize>>::new();
        for (agent, other, window) in self.pairs(windows, moved) {
            if let Some(contact) = self.contact(agent, other, window, HIT, 0.02) {
                let step = contact.step as usize;
                include(
                    hits.entry([agent.min(other), agent.max(other)]).or_default(),
                    step..step + 2,
                );
            }
        }
        let trouble = |([agent, other], steps): ([usize; 2], Range<usize>)| {
            let bystander = other.checked_sub(self.courses.len());
            Trouble {
                agent,
                steps,
                flaw: bystander.map_or(Flaw::HitsMember(other), Flaw::HitsBystander),
            }
        };
        hits.into_iter().map(trouble).collect()
    }
}

#[inline]
fn give(fixed: &[f32], at: f32, step: f64) -> f32 {
    fixed.iter().map(|fixed| ease((fixed - at).abs() * (step as f32 / GRIP))).product()
}
