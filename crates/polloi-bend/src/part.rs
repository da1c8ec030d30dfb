//! Pushing courses apart where they collide.
//!
//! Two who come too close are pushed apart at the moment when they are closest, which is across
//! their relative motion, so they pass each other and neither waits. A push swells and fades over
//! seconds, and is nothing at a pin or a hold. Pushes get shorter as the rounds go by.

use std::collections::BTreeMap;
use std::ops::Range;

use glam::{Vec2, Vec3Swizzles};

use crate::boxes::{Boxes, overlap, steps_of, windows};
use crate::course::{ease, level};
use crate::{Bystanders, Course, Flaw, Pin, Terrain, Trouble};

const ROUNDS: usize = 30;
/// How many times those who are left in trouble look for another way, and how many each time.
const RETRIES: usize = 8;
const MOST_DETOURS: usize = 64;
/// Seconds for which a push swells, in the first round and at the least.
const LONGEST: f32 = 2.0;
const SHORTEST: f32 = 0.5;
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

/// What edited courses must keep clear of, and where they may not give.
pub struct Parting<'a> {
    /// The same courses as they were simulated. Two may stay as close as they were there.
    pub before: &'a [Course],
    /// Those who are not edited.
    pub bystanders: &'a Bystanders,
    /// Whether `before` was simulated among these bystanders, on this terrain.
    pub is_native: bool,
    /// The ground and the walls, unless the floor is endless and empty.
    pub terrain: Option<&'a dyn Terrain>,
    /// Where single agents may not give.
    pub pins: &'a [Pin],
    /// The times at which nobody may give.
    pub holds: &'a [f64],
    /// Seconds between steps.
    pub step: f64,
}

/// Courses while they are pushed.
pub(crate) struct Pushing<'a> {
    pub rules: &'a Parting<'a>,
    pub courses: &'a mut [Course],
    /// For each, the steps at which it may not give.
    pub fixed: Vec<Vec<f32>>,
    /// For each, the steps that were pushed in this round.
    pushed: Vec<Range<usize>>,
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

impl Parting<'_> {
    /// Parts the courses, stands them on the ground, and says what could not be mended.
    pub fn part(&self, courses: &mut [Course]) -> Vec<Trouble> {
        let (unparted, mut heeds_walls) = (courses.to_vec(), vec![true; courses.len()]);
        let troubles = self.attempt(courses, &unparted, &heeds_walls);
        let blocked = troubles.iter().filter(|own| own.flaw == Flaw::Blocked);
        blocked.for_each(|own| heeds_walls[own.agent] = false);
        if !heeds_walls.contains(&false) {
            return troubles;
        }
        // Pushes that found no way round a wall would only leave a course in knots.
        courses.clone_from_slice(&unparted);
        self.attempt(courses, &unparted, &heeds_walls)
    }

    fn attempt(
        &self,
        courses: &mut [Course],
        unparted: &[Course],
        heeds_walls: &[bool],
    ) -> Vec<Trouble> {
        let in_steps = |seconds: f64| (seconds / self.step) as f32;
        let mut fixed =
            vec![Vec::from_iter(self.holds.iter().copied().map(in_steps)); courses.len()];
        self.pins.iter().for_each(|pin| fixed[pin.agent].push(in_steps(pin.seconds)));
        let (mut windows, pushed) = (windows(courses), courses.iter().map(Course::steps).collect());
        let mut pushing = Pushing { rules: self, courses, fixed, pushed, swell: 0.0, near: NEAR };
        let mut troubles = pushing.settle(&mut windows, heeds_walls, LONGEST);
        for _ in 0..RETRIES {
            let is_open = |own: &&Trouble| own.flaw != Flaw::Blocked || heeds_walls[own.agent];
            let mut stuck = BTreeMap::<usize, Range<usize>>::new();
            for own in troubles.iter().filter(is_open) {
                include(stuck.entry(own.agent).or_default(), own.steps.clone());
            }
            if stuck.is_empty() {
                break;
            }
            let kept = pushing.courses.to_vec();
            for (&agent, steps) in stuck.iter().take(MOST_DETOURS) {
                pushing.detour(agent, &unparted[agent], steps, heeds_walls[agent]);
            }
            troubles.iter().for_each(|own| pushing.pushed[own.agent] = unparted[own.agent].steps());
            let left = pushing.settle(&mut windows, heeds_walls, 2.0 * SHORTEST);
            if left.len() >= troubles.len() {
                pushing.courses.clone_from_slice(&kept);
                break;
            }
            troubles = left;
        }
        troubles
    }
}

/// Widens a range, which may be empty, to take in another.
fn include(range: &mut Range<usize>, more: Range<usize>) {
    *range = match Range::is_empty(range) {
        true => more,
        false => range.start.min(more.start)..range.end.max(more.end),
    };
}

impl Pushing<'_> {
    /// Pushes until nothing touches or the rounds run out, and gives what is still wrong.
    fn settle(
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
