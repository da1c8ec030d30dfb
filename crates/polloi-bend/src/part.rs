//! Parting courses from each other and from walls: by pushes, and where those fail by detours.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::boxes::windows;
use crate::push::{LONGEST, Pushing, SHORTEST, include};
use crate::{Bystanders, Course, Flaw, Pin, Terrain, Trouble};

/// How many times those who are left in trouble look for another way, and how many each time.
const RETRIES: usize = 8;
const MOST_DETOURS: usize = 64;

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
        let mut windows = windows(courses);
        let mut pushing = Pushing::new(self, courses);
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
