//! What holds of the floors of seeded sets.

use glam::{Vec3, Vec3Swizzles, vec3};

use super::sets::{Dice, Set, area, middle, reached};
use crate::{Ground, Place};

const SEEDS: u64 = 24;

/// A square of 12 m, cut into tiles that part or overlap by up to `gap`, and are flipped or doubled.
fn tiles(dice: &mut Dice, gap: f32) -> Set {
    let mut set = Set::default();
    let mut waiting = vec![(Vec3::ZERO, vec3(12.0, 0.0, 12.0))];
    while let Some((low, high)) = waiting.pop() {
        let (size, part) = (high - low, dice.between(0.3, 0.7));
        if size.max_element() > 3.0 {
            let axis = if size.x > size.z { Vec3::X } else { Vec3::Z };
            waiting.extend([
                (low, high - axis * size * (1.0 - part)),
                (low + axis * size * part, high),
            ]);
            continue;
        }
        let lift = Vec3::Y * dice.between(0.0, 10.0 * gap);
        let [from, to] = [low, high].map(|at| at + lift + dice.point(-0.5, 0.5) * gap);
        if part < 0.55 {
            set.ramp(from.into(), to.into());
        }
        if part > 0.45 {
            set.ramp(to.with_z(from.z).into(), from.with_z(to.z).into());
        }
        set.0.push([from, to, from.midpoint(to)]);
    }
    set
}

#[test]
fn tiles_with_gaps_and_overlaps_are_one_floor_with_no_holes() {
    for seed in 0..SEEDS {
        let dice = &mut Dice(seed);
        let gap = [0.0, 1e-4, 0.002, 0.018][seed as usize % 4];
        let (angle, shift) =
            (dice.between(0.0, 6.0), dice.point(-1.0, 1.0) * [0.0, 30.0, 900.0][seed as usize % 3]);
        let set = tiles(dice, gap).turned(angle, shift);
        let ground = set.ground();
        let floor = ground.floor();
        // By Euler's formula, only one piece with no holes has this many faces.
        assert_eq!(floor.faces.len() + 2, floor.points.len(), "seed {seed}");
        let found = area(floor, 0..floor.faces.len() as u32);
        assert!((found - 144.0).abs() < 0.02 + 24.0 * f64::from(gap), "seed {seed}: {found}");
    }
}

/// Boxes, slabs, ramps and walls at any angle, through each other and through the floor.
fn clutter(dice: &mut Dice) -> Set {
    let mut set = Set::default();
    set.ramp([-12.0, 0.0, -12.0], [12.0, 0.0, 12.0]);
    for index in 0..16 {
        let (size, mut own) = (dice.point(0.5, 7.0), Set::default());
        let (low, high) = (dice.between(-0.5, 0.3), dice.between(0.1, 4.0));
        match index % 4 {
            0 => own.block([0.0, low, 0.0], [size.x / 2.0, 0.3 + high * high / 4.0, size.z / 2.0]),
            1 => own.block([0.0, high, 0.0], [size.x, high + 0.2, size.z]),
            2 => own.ramp([0.0, low, 0.0], [size.x, high, size.z]),
            _ => own.wall([0.0, low, 0.0], [size.x, high, size.z]),
        };
        set.0.extend(own.turned(dice.between(0.0, 6.3), dice.point(-9.0, 9.0)).0);
    }
    set
}

/// Whether an upright or level line passes through a face.
fn is_hit(set: &Set, from: Vec3, to: Vec3) -> bool {
    set.0.iter().any(|&[a, b, c]| {
        let side = |at: Vec3| (b - a).cross(c - a).dot(at - a);
        let turns =
            [(a, b), (b, c), (c, a)].map(|(p, q)| (p - from).cross(q - from).dot(to - from));
        side(from) * side(to) < 0.0
            && (turns.iter().all(|&own| own > 0.0) || turns.iter().all(|&own| own < 0.0))
    })
}

/// Walks straight on in short steps until a wall is near, as the ground and its walls allow.
fn check_walk(set: &Set, ground: &Ground, mut place: Place, step: Vec3, seed: u64) {
    let (floor, walls) = (ground.floor(), ground.walls(0.5));
    let mut at = floor.point(place);
    loop {
        let ahead = floor.walk(place, (at + 2.0 * step).xz());
        let heeded = walls.near::<4>(at).next().map_or(f32::MAX, |wall| wall.1);
        if ahead.wall.is_some() {
            return assert!(heeded < 2.01 * step.length(), "seed {seed}: no wall heeded at {at}");
        }
        place = floor.walk(place, (at + step).xz()).place;
        let next = floor.point(place);
        let waist = Vec3::Y * (0.45 + at.y.max(next.y));
        assert!((next.y - at.y).abs() < 0.45, "seed {seed}: a jump at {at}");
        assert!(
            !is_hit(set, at.with_y(waist.y), next.with_y(waist.y)),
            "seed {seed}: through a wall at {at}"
        );
        assert!(
            !is_hit(set, next + Vec3::Y * 0.36, next + Vec3::Y * 1.69),
            "seed {seed}: no headroom at {next}"
        );
        let footing = ground.step_to(next.with_y(at.y), step.length()).unwrap();
        assert!((footing - next.y).abs() < 0.01, "seed {seed}: {footing} under {next}");
        at = next;
    }
}

#[test]
fn among_clutter_no_walk_meets_a_face_and_every_wall_has_a_cause() {
    for seed in 0..SEEDS {
        let dice = &mut Dice(seed);
        let set = clutter(dice);
        let ground = set.ground();
        let floor = ground.floor();
        for _ in 0..30 {
            let face = dice.between(0.0, floor.faces.len() as f32) as u32;
            check_walk(
                &set,
                &ground,
                middle(floor, face),
                dice.point(-1.0, 1.0).normalize() * 0.05,
                seed,
            );
        }
        for side in floor
            .walls()
            .filter(|&side| (floor.ends(side)[0] - floor.ends(side)[1]).xz().length() > 0.2)
        {
            let [from, to] = floor.ends(side).map(Vec3::xz);
            let at = floor.point(Place { face: side.face, at: from.midpoint(to) });
            let out = (from - to).perp().normalize() * 0.01;
            let (inside, beyond) = (at - vec3(out.x, 0.0, out.y), at + vec3(out.x, 0.0, out.y));
            let lower = ground
                .footing(beyond)
                .filter(|own| own - at.y > -0.36)
                .map_or(at.y, |own| own.min(at.y));
            let up = |own: Vec3, height: f32| own.with_y(lower + height);
            let has_cause = ground.nearest(beyond).is_none_or(|own| (own - at.y).abs() > 0.33)
                || is_hit(&set, beyond + Vec3::Y * 0.33, beyond + Vec3::Y * 2.06)
                || (0..170).any(|own| {
                    is_hit(
                        &set,
                        up(inside, 0.33 + own as f32 * 0.01),
                        up(beyond, 0.33 + own as f32 * 0.01),
                    )
                });
            assert!(has_cause, "seed {seed}: a wall at {at}");
        }
        let open = reached(floor, [11.9, 0.0, 11.9]);
        assert!(area(floor, open.into_iter()) > 250.0, "seed {seed}");
    }
}

/// Rounding parts edges that were in line, and what is between them must not become a wall.
#[test]
fn a_building_has_the_same_floor_whichever_way_it_is_turned() {
    for seed in 0..SEEDS {
        let dice = &mut Dice(seed);
        let mut set = Set::default();
        for storey in [0.0, 3.0, 6.0] {
            for index in 0..8 {
                let [from, size] = [dice.point(0.0, 5.0).round(), dice.point(1.0, 4.0).round()];
                let (from, to) = (from.with_y(storey), (from + size).with_y(storey));
                match index % 4 {
                    0 => set.wall(from.into(), to.with_z(from.z).with_y(storey + 2.5).into()),
                    1 => set.block((from - Vec3::Y * 0.2).into(), to.into()),
                    _ => set.ramp(from.into(), to.into()),
                };
            }
        }
        let length = |ground: Ground| -> f32 {
            let walls = ground.floor().walls().map(|side| ground.floor().ends(side));
            walls.map(|[from, to]| from.xz().distance(to.xz())).sum()
        };
        let turned = set.turned(dice.between(0.0, 6.0), dice.point(-20.0, 20.0));
        let change = length(turned.ground()) - length(set.ground());
        assert!(change.abs() < 0.2, "seed {seed}: {change}");
    }
}

#[test]
fn any_triangles_at_all_give_a_sound_floor() {
    let mut faces = 0;
    for seed in 0..SEEDS {
        let dice = &mut Dice(seed);
        // Corners on a coarse grid make many faces coincide, touch and cross at the same points.
        let (grain, noise) = ([1.0, 0.1][seed as usize % 2], [0.0, 1e-5, 1e-3][seed as usize % 3]);
        let mut corner = || {
            let at = (dice.point(0.0, 5.0) + Vec3::Y * dice.between(0.0, 5.0)) / grain;
            at.round() * grain + dice.point(-1.0, 1.0) * noise
        };
        let set = Set((0..24).map(|_| [corner(), corner(), corner()]).collect());
        faces += set.ground().floor().faces.len();
    }
    assert!(faces > 10 * SEEDS as usize);
}
