//! Steps of 25,000 of whom 100 are falling, beside those of the crowd alone and of the 100 alone.

use std::path::Path;
use std::time::{Duration, Instant};

use polloi_job::{Job, Silent};
use polloi_shot::Shot;
use polloi_sim::Simulation;
use polloi_steer::InstructionSet;

const FALLING: usize = 100;
/// Steps before any is timed, by which all have been struck, and steps in one timing.
const LEAD_IN: usize = 6;
const STEPS: u32 = 10;
/// Turns that each shot takes.
const TURNS: usize = 11;

/// A bar comes down behind the front rank of a marching crowd, knocks it over, and goes up again.
const BAR: &str = r#"
[[shape]]
name = "bar"
box = [140, 0.3, 0.3]
avoid = false
keys = [
    { frame = 1, at = [0, 1.1, 1.2] },
    { frame = 7, at = [0, 1.1, 3.2] },
    { frame = 10, at = [0, 4, 4.4] },
]
"#;

fn shot(folder: &Path, behind: usize, falls: bool) -> Shot {
    let mut text = format!(
        "frames = [1, 100000]\nfps = 20\n[[agent_type]]\nname = \"walker\"\nragdoll = {falls}\n"
    );
    for (count, z) in [(FALLING, 2), (behind, 0)].into_iter().filter(|own| own.0 > 0) {
        text += &format!(
            "[[placement]]\ntype = \"walker\"\nformation = \"grid\"\ncount = {count}\n\
             columns = {FALLING}\nspacing = 1.3\nat = [0, 0, {z}]\ngoal_offset = [0, 0, 100]\n"
        );
    }
    std::fs::write(folder.join("shot.toml"), text + if falls { BAR } else { "" }).unwrap();
    let job = &mut Job::new(None, Silent).unwrap();
    polloi_io::shot::read(&folder.join("shot.toml"), None, job).unwrap()
}

/// A simulation that is timed again and again from one moment.
struct Trial<'a> {
    simulation: Simulation<'a>,
    saved: Vec<u8>,
}

impl<'a> Trial<'a> {
    fn new(shot: &'a Shot) -> Self {
        let mut simulation = Simulation::new(shot, InstructionSet::best()).unwrap();
        (0..LEAD_IN).for_each(|_| simulation.step().unwrap());
        Self { saved: simulation.state().concat(), simulation }
    }

    /// The mean time of a step, and the mean number of rag-dolls that moved in one.
    fn steps(&mut self) -> (Duration, usize) {
        assert!(self.simulation.restore(&self.saved));
        let (began, mut moving) = (Instant::now(), 0);
        for _ in 0..STEPS {
            self.simulation.step().unwrap();
            let tumbles = self.simulation.recorded().tumbles.iter();
            moving += tumbles.filter(|own| own.numbers().len() > own.width()).count();
        }
        (began.elapsed() / STEPS, moving / STEPS as usize)
    }
}

/// The three take turns, so that whatever else the machine does slows them all.
fn main() {
    let (folder, behind) = (tempfile::tempdir().unwrap(), 25_000 - FALLING);
    let shots = [(behind, false), (0, true), (behind, true)]
        .map(|(behind, falls)| shot(folder.path(), behind, falls));
    let mut trials = shots.each_ref().map(Trial::new);
    let turns = Vec::from_iter((0..TURNS).map(|_| trials.each_mut().map(Trial::steps)));
    println!("{:>20} {:>10} {:>8}", "", "median ms", "falling");
    let names = ["25,000, no dynamics", "100 falling", "both"];
    let [crowd, falling, both] = [0, 1, 2].map(|shot| {
        let mut times = Vec::from_iter(turns.iter().map(|turn| turn[shot].0));
        let median = times.select_nth_unstable(TURNS / 2).1.as_secs_f64() * 1e3;
        println!("{:>20} {median:10.2} {:8}", names[shot], turns[0][shot].1);
        median
    });
    println!("together, {:.2} times the two apart", both / (crowd + falling));
}
