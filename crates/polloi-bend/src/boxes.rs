//! Who is near whom: a box round each course over each window of a few steps.

use std::ops::Range;

use glam::{Vec2, Vec3Swizzles};

use crate::Course;

/// The steps in a window. Each also takes in the first point of the next.
pub(crate) const WINDOW: usize = 8;

#[derive(Clone, Copy)]
pub(crate) struct Bounds {
    row: i32,
    low: Vec2,
    high: Vec2,
    pub agent: usize,
}

/// One window's boxes, sorted into rows as deep as the deepest, and then along X.
#[derive(Default)]
pub(crate) struct Boxes {
    pub all: Vec<Bounds>,
    largest: Vec2,
}

/// Those whom an edit must keep clear of, and may not move.
pub struct Bystanders {
    pub(crate) courses: Vec<Course>,
    pub(crate) windows: Vec<Boxes>,
}

/// The steps of a window, and the one after.
pub(crate) fn steps_of(window: usize) -> Range<usize> {
    window * WINDOW..(window + 1) * WINDOW + 1
}

pub(crate) fn overlap(a: &Range<usize>, b: &Range<usize>) -> Range<usize> {
    a.start.max(b.start)..a.end.min(b.end)
}

/// The boxes of every window in which any of these is in the shot.
pub(crate) fn windows(courses: &[Course]) -> Vec<Boxes> {
    let end = courses.iter().map(|own| own.steps().end).max().unwrap_or(0);
    let boxes = |window: usize| {
        let is_in =
            |&agent: &usize| !overlap(&courses[agent].steps(), &steps_of(window)).is_empty();
        let empty = |agent| Bounds { row: 0, low: Vec2::ZERO, high: Vec2::ZERO, agent };
        let all = (0..courses.len()).filter(is_in).map(empty).collect();
        let mut boxes = Boxes { all, largest: Vec2::ZERO };
        boxes.refit(courses, window, |_| true);
        boxes
    };
    (0..end.div_ceil(WINDOW)).map(boxes).collect()
}

impl Bystanders {
    /// Indexes their courses.
    pub fn new(courses: Vec<Course>) -> Self {
        Self { windows: windows(&courses), courses }
    }
}

impl Boxes {
    /// Measures those who have moved again.
    pub fn refit(&mut self, courses: &[Course], window: usize, has_moved: impl Fn(usize) -> bool) {
        for own in self.all.iter_mut().filter(|own| has_moved(own.agent)) {
            let course = &courses[own.agent];
            let steps = overlap(&course.steps(), &steps_of(window));
            let (mut low, mut high) = (Vec2::MAX, Vec2::MIN);
            for point in &course.points[steps.start - course.first..steps.end - course.first] {
                (low, high) = (low.min(point.xz()), high.max(point.xz()));
            }
            (own.low, own.high) = (low - course.radius, high + course.radius);
            self.largest = self.largest.max(own.high - own.low).max(Vec2::ONE);
        }
        let depth = self.largest.y;
        self.all.iter_mut().for_each(|own| own.row = (own.low.y / depth) as i32);
        self.all.sort_by(|a, b| a.row.cmp(&b.row).then(a.low.x.total_cmp(&b.low.x)));
    }

    /// Calls `found` with each agent whose box meets this one.
    #[inline]
    pub fn meeting(&self, own: &Bounds, mut found: impl FnMut(usize)) {
        let (from, mut rest) = (own.low - self.largest, &self.all[..]);
        let [mut row, last] = [from.y, own.high.y].map(|z| (z / self.largest.y) as i32);
        loop {
            rest = &rest[rest.partition_point(|other| (other.row, other.low.x) < (row, from.x))..];
            for other in
                rest.iter().take_while(|other| other.row == row && other.low.x < own.high.x)
            {
                if other.high.cmpgt(own.low).all() && other.low.y < own.high.y {
                    found(other.agent);
                }
            }
            match rest.first() {
                Some(next) if row < last && next.row <= last => row = next.row.max(row + 1),
                _ => return,
            }
        }
    }
}
