//! A crowd of 25,000 that finds its way through a town, beside the same crowd on open ground.

use std::fmt::Write;
use std::path::Path;
use std::time::Instant;

use glam::DVec2;
use polloi_job::{Job, Silent};
use polloi_nav::Town;
use polloi_shot::{Purpose, Random, Shot};
use polloi_sim::Simulation;
use polloi_steer::InstructionSet;

const AGENTS: usize = 25_000;
const BUILDINGS: usize = 1000;
/// A minute, in turns that the two crowds take so that whatever else the machine does slows both.
const TURNS: usize = 60;
const STEPS: usize = 10;

fn polygon(corners: &[DVec2]) -> String {
    format!("{:?}", Vec::from_iter(corners.iter().map(DVec2::to_array)))
}

/// Everybody starts in a street, and goes to a point of its own in any other.
fn shots(folder: &Path) -> [Shot; 2] {
    let town = Town::new(BUILDINGS, 1);
    let holes = Vec::from_iter(town.buildings.iter().map(|own| polygon(own))).join(", ");
    let ground = format!("[[ground]]\npolygon = {}\nholes = [{holes}]\n", polygon(&town.outline));
    let read = |ground: &str, placement: &str| {
        let kind = "agent_type = [{ name = \"walker\" }]\n[[placement]]\ntype = \"walker\"";
        std::fs::write(folder.join("shot.toml"), format!("{kind}\n{placement}\n{ground}")).unwrap();
        let job = &mut Job::new(None, Silent).unwrap();
        polloi_io::shot::read(&folder.join("shot.toml"), None, job).unwrap()
    };
    let scattered = read(&ground, &format!("count = {AGENTS}\narea = {}", polygon(&town.outline)));
    let place =
        |agent: usize| scattered.origin + scattered.agents[agent].position.as_dvec3() * 1e-4;
    let (mut table, mut random) =
        (String::from("x,y,z,goal_x,goal_y,goal_z\n"), Random::new(1, 0, Purpose::Start));
    for agent in 0..AGENTS {
        let (from, to) = (place(agent), place(random.bits() as usize % AGENTS));
        writeln!(table, "{},0,{},{},0,{}", from.x, from.z, to.x, to.z).unwrap();
    }
    std::fs::write(folder.join("people.csv"), table).unwrap();
    ["", &ground].map(|ground| read(ground, "points = \"people.csv\""))
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let began = Instant::now();
    (work(), began.elapsed().as_secs_f64() * 1e3)
}

fn main() {
    let shots = shots(tempfile::tempdir().unwrap().path());
    let mut crowds = shots
        .each_ref()
        .map(|shot| timed(|| Simulation::new(shot, InstructionSet::best()).unwrap()));
    let turn = |(simulation, _): &mut (Simulation, f64)| {
        timed(|| (0..STEPS).for_each(|_| simulation.step().unwrap())).1
    };
    let turns = Vec::from_iter((0..TURNS).map(|_| crowds.each_mut().map(turn)));
    let routed = (0..AGENTS).filter(|&agent| crowds[1].0.itinerary(agent).is_some()).count();
    println!("{routed} of {AGENTS} are still on routes after a minute");
    println!("{:>28} {:>12} {:>10}", "ms", "open ground", "town");
    let row = |name: &str, of: &dyn Fn(usize) -> f64| {
        let [open, town] = [0, 1].map(of);
        println!("{name:>28} {open:12.2} {town:10.2}   {:.2} of the speed", open / town);
    };
    row("setting off, with all plans", &|crowd| crowds[crowd].1);
    row("median step", &|crowd| {
        let mut times = Vec::from_iter(turns.iter().map(|turn| turn[crowd] / STEPS as f64));
        *times.select_nth_unstable_by(TURNS / 2, f64::total_cmp).1
    });
    row("a minute in all", &|crowd| {
        crowds[crowd].1 + turns.iter().map(|turn| turn[crowd]).sum::<f64>()
    });
}
