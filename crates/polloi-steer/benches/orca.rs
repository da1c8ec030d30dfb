//! Steps the `orca` model on a table of starts and goals, and prints the seconds that the stepping
//! took and the mean metres walked. `cargo xtask bench` runs it beside RVO2's driver.

use std::time::Instant;

use glam::Vec2;
use polloi_steer::{InstructionSet, Models, Movement, Steering, Walker};
use rayon::prelude::*;

const STEP: f32 = 0.1;
const RADIUS: f32 = 0.25;
const SPEED: f32 = 1.3;

fn main() {
    let arguments = Vec::from_iter(std::env::args().skip(1).filter(|word| word != "--bench"));
    let [table, steps, set @ ..] = &arguments[..] else {
        return eprintln!("usage: orca TABLE STEPS [INSTRUCTIONS]; or run `cargo xtask bench`");
    };
    let table = std::fs::read_to_string(table).unwrap();
    let row = |line: &str| {
        let cells = Vec::from_iter(line.split(',').map(|cell| cell.parse::<f32>().unwrap()));
        let position = Vec2::new(cells[0], cells[2]);
        let walker = Walker { position, radius: RADIUS, top_speed: SPEED, ..Walker::default() };
        (walker, Vec2::new(cells[3], cells[5]))
    };
    let (mut walkers, goals): (Vec<Walker>, Vec<Vec2>) = table.lines().skip(1).map(row).unzip();
    let is_chosen = |own: &InstructionSet| set.iter().all(|name| name == own.name());
    let instructions = InstructionSet::available().into_iter().rfind(is_chosen).unwrap();
    let models = Models::new(vec![Movement::Orca { reciprocal: true }], vec![0; walkers.len()]);
    let mut steering = Steering::new(instructions, STEP, RADIUS, SPEED).with_models(models);
    let starts = walkers.clone();

    let began = Instant::now();
    // The command steps on a thread of its pool, and so does this.
    rayon::scope(|_| {
        for step in 0..=steps.parse().unwrap() {
            if step > 0 {
                steering.steer(&walkers, &());
            }
            let each = (&mut walkers, &goals).into_par_iter().enumerate().with_min_len(512);
            each.for_each(|(agent, (walker, &goal))| {
                if step > 0 {
                    walker.velocity = steering.steered(agent).velocity;
                    walker.position += walker.velocity * STEP;
                }
                let (direction, distance) = (goal - walker.position).normalize_and_length();
                (walker.direction, walker.speed) = (direction, distance.min(SPEED));
            });
        }
    });
    let seconds = began.elapsed().as_secs_f64();
    let walked =
        walkers.iter().zip(&starts).map(|(own, start)| own.position.distance(start.position));
    println!("{seconds} {}", walked.sum::<f32>() / starts.len() as f32);
}
