//! The corridor map: routes and updates in a town, and routes on a set beside Detour's.
//!
//! `cargo xtask bench routes` runs this with the set, its queries and a driver for Detour.

use std::hint::black_box;
use std::process::Command;
use std::sync::Arc;
use std::time::Instant;

use glam::{DVec2, Vec2, Vec3};
use polloi_nav::{
    CorridorMap, Dice, Floor, Ground, Limits, Mesh, Query, Route, Search, Surface, Town,
};

const RADIUS: f32 = 0.25;
const ROUNDS: usize = 15;
/// How often a round asks each of the set's queries.
const REPEATS: usize = 20;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result<()> {
    town();
    let arguments: Vec<String> = std::env::args().skip(1).filter(|own| own != "--bench").collect();
    match &arguments[..] {
        [set, queries, driver] => beside_detour(set, queries, driver),
        _ => {
            println!("Skipped the comparison with Detour: it needs Detour and the set.");
            Ok(())
        }
    }
}

/// Microseconds for each of `count` things that some work does.
fn time(count: usize, work: impl FnOnce()) -> f64 {
    let began = Instant::now();
    work();
    began.elapsed().as_secs_f64() * 1e6 / count as f64
}

/// The least of several timings, which is the one that other work disturbed least.
fn least(mut timing: impl FnMut() -> f64) -> f64 {
    (0..ROUNDS).map(|_| timing()).fold(f64::MAX, f64::min)
}

fn route(map: &CorridorMap, search: &mut Search, ends: [Vec3; 2], radius: f32) -> Route {
    let [from, to] = ends.map(|end| map.floor().locate(end).expect("each end is on the floor"));
    map.route(search, &Query::shortest(from, to, radius), |_| 1.0)
}

fn town() {
    let (town, mut dice, mut search) = (Town::new(1000, 1), Dice(2), Search::default());
    let floor = Arc::new(Floor::flat(&town.outline, &town.buildings));
    let rebuild = least(|| time(1, || drop(black_box(CorridorMap::new(floor.clone())))));
    let mut map = CorridorMap::new(floor);
    let mut crossing = || town.crossings[dice.between(0.0, town.crossings.len() as f64) as usize];
    let spatial = |at: DVec2| Vec3::new(at.x as f32, 0.0, at.y as f32);
    let trips: Vec<_> = (0..400).map(|_| [crossing(), crossing()].map(spatial)).collect();
    let crates: Vec<Vec2> = (0..8).map(|_| crossing().as_vec2()).collect();
    let square =
        |at: Vec2, half: f32| [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y].map(|way| at + way * half);

    println!("\nA town of 1,000 buildings, whose map has {} edges\n", map.edge_count());
    println!(
        "| Work | Microseconds | Rebuild / this |\n|---|--:|--:|\n| Rebuild | {rebuild:.0} | |"
    );
    for (name, is_used) in [("Update", false), ("Update, and a first short route", true)] {
        let mut update = |at: Option<Vec2>| {
            black_box(match at {
                Some(at) => map.insert(0, &square(at, 2.0), [-1.0, 1.0]),
                None => map.remove(0),
            });
            black_box(is_used.then(|| route(&map, &mut search, [trips[0][0]; 2], RADIUS)));
        };
        let changes = || crates.iter().flat_map(|&at| [Some(at), None]);
        let took = least(|| time(2 * crates.len(), || changes().for_each(&mut update)));
        println!("| {name} | {took:.0} | {:.0} |", rebuild / took);
    }

    let mut timed = |map: &CorridorMap, name: &str, trips: &[[Vec3; 2]]| {
        let mut ask = |ends: &[Vec3; 2]| route(map, &mut search, *ends, RADIUS).length;
        let length = trips.iter().map(&mut ask).sum::<f32>() / trips.len() as f32;
        let mut batch = |few: &[[Vec3; 2]]| {
            least(|| time(trips.len(), || few.iter().for_each(|ends| _ = black_box(ask(ends)))))
        };
        let took: f64 = trips.chunks(20).map(&mut batch).sum();
        println!("| {name}, {length:.0} m on average | {took:.0} | |");
    };
    timed(&map, "A route between any two crossings", &trips);
    let near: Vec<_> =
        trips.iter().copied().filter(|[from, to]| from.distance(*to) < 150.0).collect();
    timed(&map, "A route between near ones", &near);
    let goal = town.crossings[town.crossings.len() / 2].as_vec2();
    let corners = square(goal, 1.0);
    for side in 0..4 {
        map.insert(side as u32, &[corners[side], corners[(side + 1) % 4]], [-1.0, 1.0]);
    }
    let fenced: Vec<_> = trips.iter().map(|ends| [ends[0], spatial(goal.as_dvec2())]).collect();
    timed(&map, "A route to a goal that is fenced off", &fenced);
}

/// The numbers of each line of a file that starts with a word.
fn lines(text: &str, word: &str) -> Vec<Vec<f32>> {
    let number = |cell: &str| cell.split('/').next()?.parse().ok();
    let lines = text.lines().filter_map(|line| line.strip_prefix(word));
    lines.map(|line| line.split_whitespace().filter_map(number).collect()).collect()
}

fn beside_detour(set: &str, queries: &str, driver: &str) -> Result<()> {
    let text = std::fs::read_to_string(set)?;
    let points = lines(&text, "v ").iter().map(|line| Vec3::from_slice(line)).collect();
    let fan = |face: Vec<f32>| {
        (2..face.len()).map(move |at| [0, at - 1, at].map(|at| face[at] as u32 - 1))
    };
    let triangles = lines(&text, "f ").into_iter().flat_map(fan).collect();
    let ground = Ground::new(&[Surface::Mesh(Mesh { points, triangles })], Limits::default());
    let (map, mut search) = (CorridorMap::new(Arc::new(Floor::new(&ground))), Search::default());
    let trips = lines(&std::fs::read_to_string(queries)?, "pf ");
    let trips: Vec<_> =
        trips.iter().map(|line| [0, 3].map(|at| Vec3::from_slice(&line[at..]))).collect();

    let (mut ours, mut theirs, mut their_lengths) = (f64::MAX, f64::MAX, Vec::new());
    for _ in 0..3 {
        let counts = [RADIUS.to_string(), ROUNDS.to_string(), REPEATS.to_string()];
        let output = Command::new(driver).args([set, queries]).args(counts).output()?;
        let output = String::from_utf8(output.stdout)?;
        theirs =
            theirs.min(lines(&output, "time ").first().ok_or("Detour's driver failed")?[0].into());
        their_lengths = lines(&output, "length ").concat();
        let mut ask = |ends: &[Vec3; 2]| drop(black_box(route(&map, &mut search, *ends, RADIUS)));
        let mut round = || (0..REPEATS).for_each(|_| trips.iter().for_each(&mut ask));
        ours = ours.min(least(|| time(REPEATS * trips.len(), &mut round)));
    }
    let routes: Vec<_> = trips.iter().map(|&ends| route(&map, &mut search, ends, RADIUS)).collect();
    let found = routes.iter().filter(|route| route.reaches).count();
    let ratios = routes.iter().zip(&their_lengths).map(|(ours, theirs)| ours.length / theirs);
    let [ours_long, theirs_long] =
        [routes.iter().map(|own| own.length).sum::<f32>(), their_lengths.iter().sum()];
    println!("\nThe set's {} queries, of which Polloi finds {found}\n", trips.len());
    println!("| | Detour | Polloi | Polloi / Detour |\n|---|--:|--:|--:|");
    println!("| Microseconds a query | {theirs:.1} | {ours:.1} | {:.2} |", ours / theirs);
    println!(
        "| Metres in all | {theirs_long:.1} | {ours_long:.1} | {:.4} |",
        ours_long / theirs_long
    );
    let (least, most) = (ratios.clone().fold(f32::MAX, f32::min), ratios.fold(0.0, f32::max));
    println!("| One route's length | | | {least:.4} to {most:.4} |");
    Ok(())
}
