//! Crowds of many batches and tasks, against one agent at a time.

use glam::{Vec2, Vec3Swizzles};

use super::scene::{Scene, WALL, body, cast, link, names};
use super::{Dice, assert_near};
use crate::{Body, Minds, NOBODY};

/// A sense, and whether it holds one who is so far ahead and to the left.
type Outline = (&'static str, fn(f32, f32) -> bool);
/// The words of a search, and the truth of one at a distance and an angle.
type Filter = (&'static str, &'static str, fn(&Body, &Body, f32, f32) -> f32);

const OUTLINES: [Outline; 4] = [
    ("circle with range 9 blocked by walls", |ahead, left| ahead * ahead + left * left <= 81.0),
    ("cone with range 6 and angle 270", |ahead, left| {
        ahead * ahead + left * left <= 36.0 && ahead >= -left.abs()
    }),
    ("triangle with range 5 and angle 90", |ahead, left| ahead <= 5.0 && left.abs() <= ahead),
    ("rectangle with range 12 and width 3", |ahead, left| {
        (0.0..=12.0).contains(&ahead) && left.abs() <= 1.5
    }),
];

fn ramp(depth: f32, fuzz: f32) -> f32 {
    (0.5 + 0.5 * depth / fuzz).clamp(0.0, 1.0)
}

const FILTERS: [Filter; 3] = [
    (
        "someone",
        "people in my zone with angle from -90 to 0 fuzzy 30 and distance < 3 fuzzy 2",
        |_, _, distance, angle| {
            ramp(angle + 90.0, 30.0).min(ramp(-angle, 30.0)).min(ramp(3.0 - distance, 2.0))
        },
    ),
    ("an enemy", "enemies in my zone with distance > 4 fuzzy 1", |own, other, distance, _| {
        if other.team == own.team || other.beaten { 0.0 } else { ramp(distance - 4.0, 1.0) }
    }),
    ("a friend", "friends in my zone", |own, other, _, _| {
        f32::from(other.team == own.team && !other.beaten)
    }),
];

fn searcher(outline: Outline) -> String {
    let state = |(at, (one, many, _)): (usize, &Filter)| {
        let words = many.split_once(' ').unwrap().1;
        format!(
            "state S{at}\nrule a then set sum to number of {many}
            rule b when {one} {words} then change best as speed 10, change far as speed 10 * distance\n"
        )
    };
    format!(
        "sense zone = {}\nremember sum = 0\nremember best = 0\nremember far = 0
        state START\nswitch to S0 1 or S1 1 or S2 1 when always\n{}",
        outline.0,
        String::from_iter(FILTERS.iter().enumerate().map(state))
    )
}

/// The sum of the truths, the best, and how far away that one is.
fn by_brute_force(bodies: &[Body], agent: usize, outline: Outline, filter: Filter) -> [f32; 3] {
    let (own, mut found) = (&bodies[agent], [0.0; 3]);
    for (_, other) in bodies.iter().enumerate().filter(|&(at, other)| at != agent && other.present)
    {
        let offset = (other.position - own.position).xz();
        let (ahead, left) =
            (offset.dot(own.ahead), offset.x * own.ahead.y - offset.y * own.ahead.x);
        let hidden = (own.position.x < WALL) != (other.position.x < WALL);
        if outline.1(ahead, left) && !(hidden && outline.0.ends_with("walls")) {
            let distance = offset.length();
            let truth = filter.2(own, other, distance, libm::atan2f(left, ahead).to_degrees());
            found[0] += truth;
            if (truth, -distance) > (found[1], -found[2]) {
                (found[1], found[2]) = (truth, distance);
            }
        }
    }
    found
}

#[test]
fn searches_agree_with_brute_force_whatever_the_batches() {
    for (seed, count, side) in [(1, 70, 8.0), (2, 700, 40.0), (3, 1100, 150.0)] {
        let mut dice = Dice(seed);
        let bodies = Vec::from_iter((0..count).map(|_| Body {
            ahead: Vec2::from(libm::sincosf(7.0 * dice.part())),
            team: dice.below(2) as u32,
            beaten: dice.part() < 0.1,
            present: dice.part() < 0.9,
            ..body(side * (dice.part() - 0.5), side * (dice.part() - 0.5))
        }));
        let brains = Vec::from_iter((0..count).map(|_| dice.pick(&[0, 0, 0, 1, 2, 3, NOBODY])));
        let texts = OUTLINES.map(searcher);
        let program = link(&texts.each_ref().map(String::as_str), &names()).unwrap();
        let casts = brains.iter().zip(0..).map(|(&brain, key)| cast(brain, key)).collect();
        let mut scene = Scene::of(Minds::new(program, casts, 0, |_| &[]), bodies.clone());
        scene.run(2);
        let [sums, bests, fars] = ["sum", "best", "far"].map(|name| scene.column(name));
        assert!(sums.iter().filter(|&&sum| sum > 0.0).count() > count / 4);
        for agent in (0..count).filter(|&agent| bodies[agent].present && brains[agent] != NOBODY) {
            let filter = FILTERS[scene.state(agent)[1..].parse::<usize>().unwrap()];
            let [sum, best, far] =
                by_brute_force(&bodies, agent, OUTLINES[brains[agent] as usize], filter);
            for (found, expected) in
                [(sums[agent], sum), (bests[agent], best), (fars[agent], best * far)]
            {
                assert_near(found, expected, &format!("agent {agent} of {count}"));
            }
        }
    }
}

#[test]
fn an_agents_draws_depend_on_its_key_and_not_on_who_else_there_is() {
    let text = "remember courage = 10 to 20\nremember luck = 0 to 1\nshare weather = 1 to 2
        state A\nswitch to A 1 or B 1 when chance 60% a second
        rule r when every 0.7 s then add random(0, 1) to luck\nstate B";
    let run = |texts: &[&str], keys: std::ops::Range<u64>| {
        let bodies = vec![body(0.0, 0.0); keys.clone().count()];
        let casts = keys.map(|key| cast(texts.len() as u32 - 1, key)).collect();
        let mut scene =
            Scene::of(Minds::new(link(texts, &names()).unwrap(), casts, 9, |_| &[]), bodies);
        scene.run(10);
        ["courage", "luck", "weather"].map(|name| scene.column(name))
    };
    let (all, some) = (run(&[text], 0..600), run(&["remember other = 0 to 1", text], 450..550));
    assert!(all.iter().zip(&some).all(|(all, some)| all[450..550] == some[..]));
    let [courage, _, weather] = all;
    assert!(courage.iter().all(|own| (10.0..=20.0).contains(own)));
    assert!((courage.iter().sum::<f32>() / 600.0 - 15.0).abs() < 0.4);
    assert!(weather[0] > 1.0 && weather[0] < 2.0 && weather == [weather[0]; 600]);
}
