//! Walking on sets: stairs, and the limits of what is walkable.

use std::collections::BTreeSet;

use glam::DVec3;

use crate::stage::{Stage, WALKER};
use crate::trial::{greatest, least, within};

const RISE: f64 = 0.17;
const GOING: f64 = 0.28;
const TREADS: usize = 12;
const TOP: f64 = RISE * TREADS as f64;

/// Quads as an OBJ file, each between two corners, and rising along X.
fn ramps(ramps: impl IntoIterator<Item = [[f64; 3]; 2]>) -> String {
    let quads = ramps.into_iter().map(|[[x, y, z], [right, top, far]]| {
        format!("v {x} {y} {z}\nv {x} {y} {far}\nv {right} {top} {far}\nv {right} {top} {z}\nf -4 -3 -2 -1\n")
    });
    quads.collect()
}

/// A floor, with stairs on it that rise along X from 0 to a landing.
fn stairs() -> String {
    let treads = (1..=TREADS).map(|index| {
        let (x, y) = (GOING * (index - 1) as f64, RISE * index as f64);
        [[x, y, -1.0], [if index == TREADS { 9.0 } else { x + GOING }, y, 1.0]]
    });
    ramps(treads.chain([[[-6.0, 0.0, -3.0], [9.0, 0.0, 3.0]]]))
}

fn tread_under(x: f64) -> f64 {
    ((x / GOING).ceil() * RISE).clamp(0.0, TOP)
}

fn shot(limits: &str, [from, to]: [[f64; 3]; 2]) -> String {
    format!(
        "fps = 60\nframes = [1, 720]\n{limits}\n[[ground]]\nmesh = \"set.obj\"\n{WALKER}speed = 1.3\n\
         [[placement]]\ntype = \"walker\"\nformation = \"grid\"\ncount = 1\nat = {from:?}\ngoal = \"end\"\n\
         [[spot]]\nname = \"end\"\nat = {to:?}\nradius = 0.1\n"
    )
}

/// Where each of these joints of agent 0 is on each frame.
fn joints<const COUNT: usize>(stage: &Stage, names: [&str; COUNT]) -> [Vec<DVec3>; COUNT] {
    stage.run("export crowd.polloi -o joints.csv --joints");
    let table = String::from_utf8(stage.read("joints.csv")).unwrap();
    let rows: Vec<Vec<&str>> = table.lines().map(|row| row.split(',').collect()).collect();
    let point = |row: &Vec<&str>| DVec3::from([3, 4, 5].map(|at| row[at].parse().unwrap()));
    names.map(|name| rows.iter().filter(|row| row[2] == name).map(point).collect())
}

#[test]
fn feet_land_on_the_treads_of_stairs_and_the_hips_glide() {
    let stage = Stage::new();
    stage.write("set.obj", stairs());
    for ends in [[[-2.0, 0.0, 0.0], [5.0, TOP, 0.0]], [[5.1, TOP, 0.0], [-2.0, 0.0, 0.0]]] {
        stage.simulate(&shot("", ends));
        let [hips, feet @ ..] =
            joints(&stage, ["Hips", "LeftFoot", "RightFoot", "LeftToeBase", "RightToeBase"]);
        assert!((hips[hips.len() - 1] - DVec3::from(ends[1])).with_y(0.0).length() < 0.3);
        let gap = |at: &DVec3| at.y - tread_under(at.x);
        let lowest = least(feet.iter().flatten().map(gap));
        assert!(lowest > 0.0, "a foot is {lowest} m into the stairs");
        let support = |frame: usize| least(feet[2..].iter().map(|ball| gap(&ball[frame])));
        let highest = greatest((0..hips.len()).map(support));
        assert!(highest < 0.08, "both feet are {highest} m in the air");
        let jolts = hips.windows(3).map(|own| (own[0] + own[2] - 2.0 * own[1]).length() * 3600.0);
        let jolt = greatest(jolts);
        assert!(jolt < 80.0, "the hips pop at {jolt} m/s²");
    }
}

#[test]
fn a_walker_of_any_speed_takes_one_tread_at_a_step_and_does_not_crouch() {
    let stage = Stage::new();
    stage.write("set.obj", stairs());
    let (foot, top) = ([-3.0, 0.0, 0.0], [6.0, TOP, 0.0]);
    for (speed, ends) in
        [(1.0, [top, foot]), (1.8, [top, foot]), (3.0, [top, foot]), (1.6, [foot, top])]
    {
        stage.simulate(
            &shot("", ends)
                .replace("1.3", &speed.to_string())
                .replace("60\nframes = [1, 720]", "24\nframes = [1, 240]"),
        );
        let [hips, feet @ ..] = joints(&stage, ["Hips", "LeftToeBase", "RightToeBase"]);
        let is_down = |pair: &&[DVec3]| pair[0].distance(pair[1]) < 1e-3;
        let prints = feet.iter().flat_map(|foot| foot.windows(2).filter(is_down));
        let trodden = BTreeSet::from_iter(prints.map(|pair| (pair[0].y / RISE).round() as usize));
        assert_eq!(trodden, BTreeSet::from_iter(0..=TREADS), "at {speed} m/s");
        let slope = |at: &DVec3| (RISE * (at.x / GOING + 0.5)).clamp(0.0, TOP);
        within!(least(hips.iter().map(|at| at.y - slope(at))), 0.78.., speed);
    }
}

#[test]
fn each_limit_opens_or_shuts_a_way() {
    let floor = [[-6.0, 0.0, -1.0], [0.0, 0.0, 1.0]];
    let sets = [
        (vec![floor, [[0.0, 0.5, -1.0], [6.0, 0.5, 1.0]]], 0.5, "", "step_height = 0.55"),
        (
            vec![floor, [[0.0, 0.0, -1.0], [2.0, 2.0, 1.0]], [[2.0, 2.0, -1.0], [6.0, 2.0, 1.0]]],
            2.0,
            "max_slope = 40",
            "",
        ),
        (
            vec![floor, [[0.0, 0.0, -1.0], [6.0, 0.0, 1.0]], [[0.0, 1.4, -1.0], [1.0, 1.4, 1.0]]],
            0.0,
            "",
            "headroom = 1.3",
        ),
    ];
    let stage = Stage::new();
    for (set, height, shut, open) in sets {
        stage.write("set.obj", ramps(set));
        for (limits, arrives) in [(shut, false), (open, true)] {
            stage.simulate(&shot(limits, [[-2.0, 0.0, 0.0], [4.0, height, 0.0]]));
            let [hips] = joints(&stage, ["Hips"]);
            let end = hips[hips.len() - 1].x;
            assert!(if arrives { end > 3.7 } else { end < 0.0 }, "{shut}{open}: {end}");
        }
    }
}

#[test]
fn a_set_with_nothing_walkable_names_the_setting() {
    let (stage, ends) = (Stage::new(), [[0.2, 0.0, 0.0], [0.4, 0.0, 0.0]]);
    stage.write("set.obj", ramps([[[0.0, 0.0, -1.0], [2.0, 2.0, 1.0]]]));
    stage.refuses(&shot("max_slope = 30", ends), &["`max_slope` is 30°", "45.0°"]);
    let tent = [[0.0, 0.0, 0.6, 0.0], [-0.3, 0.0, 0.3, 1.5], [0.3, 1.5, 0.9, 0.0]];
    stage.write("set.obj", ramps(tent.map(|[x, y, right, top]| [[x, y, -1.0], [right, top, 1.0]])));
    stage.refuses(&shot("", ends), &["lower `headroom`"]);
}
