//! Crowds that share a goal, against the same crowds with no field. For that, a crowd is dealt out
//! among spots a millimetre apart, so that too few share any one.

use glam::{DVec2, dvec2};

use crate::cache::{RESUME, interrupt};
use crate::stage::{Stage, WALKER};
use crate::trial::{Trial, within};

/// Ranks of 20 whose middles are 0.9 m apart behind `front`, each with a spot of its own at `exit`.
fn company(name: &str, ranks: usize, [front, exit]: [DVec2; 2], shares: bool) -> String {
    let rank = |rank: usize| {
        let way = (exit.y - front.y).signum();
        let (z, off) = (front.y - 0.9 * way * rank as f64, f64::from(!shares) * rank as f64 / 1e3);
        format!(
            "[[placement]]\nname = \"{name}{rank}\"\ntype = \"walker\"\ncount = 20\n\
             formation = \"grid\"\ncolumns = 20\nspacing = 0.8\njitter = 0.1\n\
             at = [{}, 0, {z}]\nheading = {}\ngoal = \"{name}{rank}\"\n\
             [[spot]]\nname = \"{name}{rank}\"\nat = [{}, 0, {}]\nradius = 2\nremove = true\n",
            front.x,
            90.0 - 90.0 * way,
            exit.x + off,
            exit.y
        )
    };
    (0..ranks).map(rank).collect()
}

/// A hall with three doors in a thin wall at z = 20. The middle one is on everybody's shortest way.
fn doors(seconds: usize, shares: bool, rest: &str) -> String {
    let piers = [(-1.0, 3.0), (4.6, 14.2), (15.8, 25.4), (27.0, 31.0)]
        .map(|(from, to)| format!("[[{from}, 20], [{to}, 20], [{to}, 20.1], [{from}, 20.1]]"));
    format!(
        "fps = 5\nframes = [1, {}]\n[[ground]]\npolygon = [[0, 0], [30, 0], [30, 34], [0, 34]]\n\
         holes = [{}]\n{WALKER}speed = [1.2, 1.5]\n{rest}\n{}",
        5 * seconds,
        piers.join(", "),
        company("all", 9, [dvec2(15.0, 12.0), dvec2(15.0, 31.0)], shares)
    )
}

/// Everybody's path, five points a second.
fn paths(shot: &str) -> Vec<Vec<DVec2>> {
    let mut paths = Vec::new();
    for (agent, row) in Stage::new().frames(shot).into_values().flatten() {
        paths.resize(paths.len().max(agent + 1), Vec::new());
        paths[agent].push(dvec2(row.at.x, row.at.z));
    }
    paths
}

fn mean(paths: &[Vec<DVec2>], of: impl Fn(&[DVec2]) -> f64) -> f64 {
    paths.iter().map(|path| of(path)).sum::<f64>() / paths.len() as f64
}

fn seconds(path: &[DVec2]) -> f64 {
    path.len() as f64 / 5.0
}

/// How often a path turns back across the hall after 3 m or more, before it reaches the wall.
fn changes_of_mind(path: &[DVec2]) -> f64 {
    let (mut furthest, mut way, mut changes) = (path[0].x, 0.0, 0.0);
    for at in path.iter().take_while(|at| at.y < 20.0) {
        let gone = at.x - furthest;
        if gone * way > 0.0 {
            furthest = at.x;
        } else if gone.abs() > 3.0 {
            (furthest, way, changes) = (at.x, gone.signum(), changes + way.abs());
        }
    }
    changes
}

#[test]
fn a_crowd_spreads_over_three_doors_and_gets_out_sooner_with_little_dithering() {
    let [alone, shared] = [false, true].map(|shares| paths(&doors(110, shares, "")));
    let by_a_side = |path: &[DVec2]| {
        f64::from(path.iter().find(|at| at.y > 20.0).is_some_and(|at| (at.x - 15.0).abs() > 5.0))
    };
    within!(mean(&alone, by_a_side), 0.0..0.05, "with routes alone");
    within!(mean(&shared, by_a_side), 0.3..0.67, "with a field");
    within!(mean(&shared, seconds) / mean(&alone, seconds), 0.0..0.85, "time");
    within!(mean(&shared, |path| f64::from(changes_of_mind(path) > 1.0)), 0.0..0.08, "dithering");
    assert!(shared.iter().all(|path| seconds(path) < 100.0));
}

#[test]
fn those_with_a_side_keep_to_their_routes() {
    let [alone, shared] = [false, true].map(|shares| paths(&doors(20, shares, "side = \"right\"")));
    let [alone, shared] =
        [alone, shared].map(|own| mean(&own, |path| (path[99.min(path.len() - 1)].x - 15.0).abs()));
    within!(shared / alone, 0.9..1.1, "spread");
}

#[test]
fn a_column_with_nobody_in_its_way_walks_as_if_it_had_no_field() {
    let [alone, shared] = [false, true].map(|shares| {
        let column = company("all", 9, [DVec2::ZERO, dvec2(17.0, 90.0)], shares);
        paths(&format!("fps = 5\nframes = [1, 100]\n{WALKER}{column}"))
    });
    let [alone, shared] = [alone, shared].map(|own| {
        let middle = mean(&own, |path| path[99].x);
        mean(&own, |path| (path[99].x - middle).abs())
    });
    within!(shared / alone, 0.97..1.03, "width");
}

#[test]
fn opposing_armies_part_before_they_meet_and_pass_no_later() {
    let [alone, shared] = [false, true].map(|shares| {
        let [north, south] = [("north", 1.0), ("south", -1.0)].map(|(name, way)| {
            company(name, 12, [dvec2(0.0, -12.0 * way), dvec2(0.0, 30.0 * way)], shares)
        });
        paths(&format!("fps = 5\nframes = [1, 400]\n{WALKER}{north}{south}"))
    });
    let aside = |path: &[DVec2]| path[35].x.abs();
    within!(mean(&shared, aside) / mean(&alone, aside), 1.15..3.0, "width after 7 s");
    within!(mean(&shared, seconds) / mean(&alone, seconds), 0.0..1.05, "time");
}

#[test]
fn a_company_gets_past_a_standing_crowd_sooner() {
    let [alone, shared] = [false, true].map(|shares| {
        let walkers = company("all", 5, [dvec2(0.0, -15.0), dvec2(0.0, 22.0)], shares);
        paths(&format!(
            "fps = 5\nframes = [1, 300]\n{WALKER}{walkers}[[placement]]\ntype = \"walker\"\n\
             count = 361\nformation = \"grid\"\ncolumns = 19\nspacing = 0.55\nat = [0, 0, 5]\n"
        ))
    });
    within!(mean(&shared[..100], seconds) / mean(&alone[..100], seconds), 0.0..0.92, "time");
}

#[test]
fn fields_are_the_same_on_any_threads_and_when_resumed_as_a_door_closes() {
    let stage = Stage::new();
    let lid = "[[shape]]\nname = \"lid\"\nbox = [2, 2, 1]\n\
               keys = [{ frame = 60, at = [3.5, 9, 20] }, { frame = 62, at = [3.5, 1, 20] }]";
    stage.write("shot.toml", doors(40, true, lid));
    stage.run("simulate shot.toml -o one.polloi --threads 1");
    interrupt(&stage, 130, || {});
    assert!(stage.remarks(&format!("{RESUME} --threads 3"), 0).contains("resumed at frame"));
    assert!(stage.read("crowd.polloi") == stage.read("one.polloi"));
}

#[test]
fn everybody_in_the_flowfield_example_gets_across_and_nobody_collides() {
    let mut trial = Trial::example("flowfield", |_| {});
    for (agent, path) in trial.paths.iter().enumerate() {
        within!(-path[0].x.signum() * trial.end(agent).x, 14.0..36.0, agent);
    }
    trial.paths.iter_mut().for_each(|path| *path = path.iter().step_by(12).copied().collect());
    within!(trial.closest_pair(), 0.45..1.0, "closest");
}
