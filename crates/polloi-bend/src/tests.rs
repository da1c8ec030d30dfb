use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::course::level;
use crate::*;

const STEP: f64 = 0.1;
const AHEAD: Vec2 = Vec2::new(0.0, 1.3);

/// Agents a metre apart, who go at one velocity for 20 seconds.
fn block(count: usize, columns: usize, corner: [f32; 2], velocity: Vec2) -> Vec<Course> {
    let course = |agent: usize| {
        let start =
            Vec2::from(corner) + Vec2::new((agent % columns) as f32, (agent / columns) as f32);
        let points = (0..202).map(|step| level(start + velocity * step as f32 * 0.1)).collect();
        Course { first: 0, points, radius: 0.25, height: 1.5, is_grounded: true }
    };
    (0..count).map(course).collect()
}

#[derive(Default)]
struct Case<'a> {
    group: Vec<Course>,
    others: Vec<Course>,
    /// Each an agent, a step and a shift.
    pins: &'a [(usize, usize, [f32; 2])],
    holds: &'a [f64],
    terrain: Option<&'a dyn Terrain>,
}

impl Case<'_> {
    /// The edited courses and what is wrong with them. Pins and holds must be met, with no jolt.
    fn drag(&self) -> (Vec<Course>, Vec<Trouble>) {
        let pins = self.pins.iter().map(|pin| Pin { agent: pin.0, seconds: pin.1 as f64 * STEP });
        let pins = Vec::from_iter(pins);
        let shifts = Vec::from_iter(self.pins.iter().map(|pin| level(pin.2.into())));
        let bend = Bend::new(&self.group, STEP, &pins, self.holds);
        let mut after = bend.apply(&self.group, &shifts).courses;
        let parting = Parting {
            before: &self.group,
            bystanders: &Bystanders::new(self.others.clone()),
            is_native: true,
            terrain: self.terrain,
            pins: &pins,
            holds: self.holds,
            step: STEP,
        };
        let mut troubles = parting.part(&mut after);
        troubles.extend(paces(&self.group, &after, STEP));
        for (&(agent, step, _), shift) in self.pins.iter().zip(shifts) {
            assert!(
                after[agent].point(step).distance(self.group[agent].point(step) + shift) < 1e-3
            );
        }
        for (before, after) in self.group.iter().zip(&after) {
            let held = self.holds.iter().map(|hold| (hold / STEP) as usize);
            for step in held.filter(|step| before.steps().contains(step)) {
                assert!(after.point(step).distance(before.point(step)) < 1e-3);
            }
            for three in after.points.windows(3) {
                let acceleration = (three[0] + three[2] - 2.0 * three[1]).length() * 100.0;
                assert!(acceleration < 10.0, "{acceleration}");
            }
        }
        (after, troubles)
    }

    /// The same where nothing may be wrong, and nobody may touch.
    fn drag_cleanly(&self) -> Vec<Course> {
        let (after, troubles) = self.drag();
        assert_eq!(troubles, []);
        self.assert_apart(&after);
        after
    }

    fn assert_apart(&self, after: &[Course]) {
        for (agent, own) in after.iter().enumerate() {
            for other in after[..agent].iter().chain(&self.others) {
                for step in own.steps().filter(|step| other.steps().contains(step)) {
                    assert!(own.point(step).distance(other.point(step)) > 0.45, "{agent} {step}");
                }
            }
        }
    }

    /// The worst, over the steps, of the mean change in the distance between two of the group.
    fn stretch(&self, after: &[Course]) -> f32 {
        let pairs = Vec::from_iter((0..after.len()).flat_map(|a| (0..a).map(move |b| (a, b))));
        let on = |step: usize| {
            let gap = |all: &[Course], (a, b): (usize, usize)| {
                all[a].point(step).distance(all[b].point(step))
            };
            let change =
                |&pair: &(usize, usize)| (gap(after, pair) / gap(&self.group, pair) - 1.0).abs();
            pairs.iter().map(change).sum::<f32>() / pairs.len().max(1) as f32
        };
        (0..202).step_by(5).map(on).fold(0.0, f32::max)
    }
}

#[test]
fn groups_of_any_size_and_shape_keep_their_formation() {
    for (count, columns) in [(1, 1), (2, 2), (12, 1), (12, 12), (20, 5), (200, 20)] {
        for velocity in [AHEAD, Vec2::ZERO] {
            let (group, pins) =
                (block(count, columns, [0.0; 2], velocity), &[(count / 3, 100, [4.0, 0.0])]);
            let case = Case { group, pins, holds: &[0.0, 20.0], ..Case::default() };
            let stretch = case.stretch(&case.drag_cleanly());
            assert!(stretch < 0.01, "{count} in {columns}: {stretch}");
        }
    }
}

#[test]
fn one_pin_and_no_hold_moves_the_whole_motion() {
    let (group, pins) = (block(20, 5, [0.0; 2], AHEAD), &[(3, 0, [30.0, -7.0])]);
    let case = Case { group, pins, ..Case::default() };
    for (before, after) in case.group.iter().zip(case.drag_cleanly()) {
        assert!((after.point(201) - before.point(201)).xz().distance(Vec2::new(30.0, -7.0)) < 1e-3);
    }
}

#[test]
fn nothing_changes_beyond_a_hold() {
    let (group, pins) = (block(20, 5, [0.0; 2], AHEAD), &[(3, 100, [2.0, 0.0])]);
    let case = Case { group, pins, holds: &[5.0, 15.0], ..Case::default() };
    for (before, after) in case.group.iter().zip(case.drag_cleanly()) {
        assert_eq!(before.points[..50], after.points[..50]);
        assert_eq!(before.points[151..], after.points[151..]);
    }
}

#[test]
fn two_pins_on_a_frame_turn_the_group_even_right_round() {
    for pins in [
        [(0, 100, [2.0, -2.0]), (4, 100, [-2.0, 2.0])],
        [(0, 100, [4.0, 0.0]), (4, 100, [-4.0, 0.0])],
    ] {
        let group = block(20, 5, [0.0; 2], AHEAD);
        let case = Case { group, pins: &pins, holds: &[0.0, 20.0], ..Case::default() };
        let stretch = case.stretch(&case.drag().0);
        assert!(stretch < 0.02, "{stretch}");
    }
}

#[test]
fn pins_that_pull_a_group_apart_do_it_gently() {
    let pins = &[(0, 100, [-1.5, 0.0]), (4, 100, [1.5, 0.0]), (17, 160, [2.0, 1.0])];
    Case { group: block(20, 5, [0.0; 2], AHEAD), pins, holds: &[0.0], ..Case::default() }
        .drag_cleanly();
}

#[test]
fn those_who_enter_and_leave_go_with_the_rest() {
    let mut group = block(60, 3, [0.0; 2], AHEAD);
    for (agent, own) in group.iter_mut().enumerate() {
        own.first = 2 * agent;
        own.points = own.points[own.first..][..if agent == 5 { 1 } else { 80 }].to_vec();
    }
    let case =
        Case { group, pins: &[(30, 100, [3.0, 0.0])], holds: &[0.0, 20.0], ..Case::default() };
    let after = case.drag_cleanly();
    assert!((after[45].point(100).x - case.group[45].point(100).x - 3.0).abs() < 0.3);
}

#[test]
fn a_group_threads_through_others_who_stand_cross_or_walk_beside_it() {
    let crossing = block(20, 5, [20.0, 12.3], Vec2::new(-1.3, 0.0));
    for others in [block(12, 3, [6.3, 12.0], Vec2::ZERO), crossing, block(20, 5, [6.0, 0.0], AHEAD)]
    {
        let (group, pins) = (block(20, 5, [0.0; 2], AHEAD), &[(0, 100, [4.5, 0.0])]);
        let case = Case { group, others, pins, holds: &[0.0, 20.0], terrain: None };
        let (after, troubles) = case.drag();
        assert!(troubles.iter().all(|own| matches!(own.flaw, Flaw::Fast(_) | Flaw::Slow(_))));
        case.assert_apart(&after);
    }
}

#[test]
fn a_pin_on_a_bystander_is_reported() {
    let (group, others) = (block(1, 1, [0.0; 2], AHEAD), block(1, 1, [3.0, 13.0], Vec2::ZERO));
    let case = Case { group, others, pins: &[(0, 100, [3.0, 0.0])], holds: &[0.0], terrain: None };
    let troubles = case.drag().1;
    assert!(
        matches!(&troubles[..], [Trouble { flaw: Flaw::HitsBystander(0), steps, .. }] if steps.contains(&100))
    );
}

#[test]
fn a_drag_along_the_way_is_too_fast_before_and_too_slow_after() {
    let (group, pins) = (block(1, 1, [0.0; 2], AHEAD), &[(0, 100, [0.0, 8.0])]);
    let troubles = Case { group, pins, holds: &[0.0, 20.0], ..Case::default() }.drag().1;
    let [fast, slow] = &troubles[..] else { panic!("{troubles:?}") };
    assert!(matches!(fast.flaw, Flaw::Fast(2.0..3.0)) && fast.steps.contains(&50), "{fast:?}");
    assert!(matches!(slow.flaw, Flaw::Slow(..0.6)) && slow.steps.contains(&150), "{slow:?}");
}

/// Level ground that ends at X = 7, with a round hole.
struct Yard;

impl Terrain for Yard {
    fn footing(&self, _: Vec3, to: Vec2) -> Option<f32> {
        (self.room(level(to), 0) > 0.0).then_some(0.0)
    }

    fn room(&self, at: Vec3, _: usize) -> f32 {
        (7.0 - at.x).min(at.xz().distance(Vec2::new(-3.0, 9.0)) - 0.8)
    }
}

#[test]
fn a_group_squeezes_along_a_wall_and_parts_round_a_hole() {
    for pins in [[(0, 100, [4.0, 0.0])], [(0, 100, [-5.0, 0.0])]] {
        let group = block(20, 5, [0.0; 2], AHEAD);
        let case = Case {
            group,
            others: Vec::new(),
            pins: &pins,
            holds: &[0.0, 20.0],
            terrain: Some(&Yard),
        };
        for own in case.drag_cleanly() {
            assert!(own.points.iter().all(|&point| Yard.room(point, 0) > 0.23));
        }
    }
}

#[test]
fn a_pin_off_the_ground_is_reported() {
    let (group, pins) = (block(1, 1, [0.0; 2], AHEAD), &[(0, 100, [8.0, 0.0])]);
    let case = Case { group, others: Vec::new(), pins, holds: &[0.0, 20.0], terrain: Some(&Yard) };
    assert!(
        matches!(&case.drag().1[..], [Trouble { flaw: Flaw::Blocked, steps, .. }] if steps.contains(&100))
    );
}

#[test]
fn matching_undoes_a_shuffle_in_small_groups_and_large() {
    for count in [1, 30, 601] {
        let moving = |agent: usize| {
            let at = Vec3::new((agent % 25) as f32, 0.0, (agent / 25) as f32) + agent as f32 * 1e-4;
            Moving { at, velocity: Vec3::Z, heading: 0.0 }
        };
        let shuffled = |index: usize| index * 7 % count;
        let group = Vec::from_iter((0..count).map(moving));
        // Each is nearer to its neighbour's partner than to its own.
        let beside = |own: Moving| Moving { at: own.at + Vec3::X * 0.7, ..own };
        let next = Vec::from_iter((0..count).map(shuffled).map(moving).map(beside));
        assert!(match_up(&group, &next).into_iter().map(shuffled).eq(0..count));
    }
}
