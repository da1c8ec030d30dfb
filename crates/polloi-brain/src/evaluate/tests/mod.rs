mod actions;
mod calls;
mod collisions;
mod crowds;
mod linking;
mod random_brains;
mod scene;
mod sentences;
mod states;
mod traces;

use super::batch::{mix, unit};

/// Seeded numbers.
struct Dice(u64);

impl Dice {
    /// From 0 up to 1.
    fn part(&mut self) -> f32 {
        self.0 = mix(self.0);
        unit(self.0)
    }

    fn below(&mut self, count: usize) -> usize {
        (self.part() * count as f32) as usize
    }

    fn pick<T: Copy>(&mut self, among: &[T]) -> T {
        among[self.below(among.len())]
    }
}

#[track_caller]
fn assert_near(found: f32, expected: f32, what: &str) {
    let close = (found - expected).abs() <= 2e-3 + 1e-5 * expected.abs();
    assert!(close, "{what}: {found}, and not {expected}");
}
