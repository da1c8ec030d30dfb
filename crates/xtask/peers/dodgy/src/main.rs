//! Steps dodgy's solver on a table of starts and goals, and prints the seconds that the stepping
//! took and the mean metres walked. dodgy's own `Simulator` tries every pair, so a grid finds the
//! neighbours here.

use std::borrow::Cow;
use std::time::Instant;

use dodgy_2d::{Agent, AvoidanceOptions, Vec2};
use rayon::prelude::*;

const STEP: f32 = 0.1;
const RADIUS: f32 = 0.25;
const SPEED: f32 = 1.3;
const NEIGHBOURS: usize = 10;
/// The side of a cell, and so the reach. The ten nearest are within it at one person a square metre.
const CELL: f32 = 2.0;
const OPTIONS: AvoidanceOptions =
    AvoidanceOptions { obstacle_margin: RADIUS, time_horizon: 2.0, obstacle_time_horizon: 2.0 };

/// Agents sorted by cell, with an empty cell on every side.
struct Grid {
    corner: Vec2,
    columns: usize,
    /// Where each cell begins in `agents`.
    firsts: Vec<usize>,
    agents: Vec<usize>,
}

impl Grid {
    fn new(agents: &[Agent]) -> Self {
        let positions = agents.iter().map(|agent| agent.position);
        let corner = positions.clone().fold(Vec2::MAX, Vec2::min) - 1.5 * CELL;
        let size = (positions.clone().fold(Vec2::MIN, Vec2::max) - corner) / CELL + 2.0;
        let (columns, rows) = (size.x as usize + 1, size.y as usize + 1);
        let firsts = vec![0; columns * rows + 1];
        let mut grid = Self { corner, columns, firsts, agents: vec![0; agents.len()] };
        let cells = Vec::from_iter(positions.map(|position| grid.cell(position)));
        cells.iter().for_each(|&cell| grid.firsts[cell] += 1);
        (1..grid.firsts.len()).for_each(|cell| grid.firsts[cell] += grid.firsts[cell - 1]);
        for (agent, &cell) in cells.iter().enumerate() {
            grid.firsts[cell] -= 1;
            grid.agents[grid.firsts[cell]] = agent;
        }
        grid
    }

    fn cell(&self, position: Vec2) -> usize {
        let at = (position - self.corner) / CELL;
        at.y as usize * self.columns + at.x as usize
    }

    fn nearest<'a>(&self, agents: &'a [Agent], own: usize) -> Vec<Cow<'a, Agent>> {
        let (position, mut near) = (agents[own].position, Vec::with_capacity(32));
        let cell = self.cell(position);
        for middle in [cell - self.columns, cell, cell + self.columns] {
            for &other in &self.agents[self.firsts[middle - 1]..self.firsts[middle + 2]] {
                let squared = position.distance_squared(agents[other].position);
                if other != own && squared < CELL * CELL {
                    near.push((squared.to_bits(), other));
                }
            }
        }
        near.sort_unstable();
        near.iter().take(NEIGHBOURS).map(|&(_, other)| Cow::Borrowed(&agents[other])).collect()
    }
}

fn main() {
    let [_, table, steps] = &Vec::from_iter(std::env::args())[..] else {
        panic!("usage: dodgy-driver TABLE STEPS");
    };
    let row = |line: &str| {
        let cells = Vec::from_iter(line.split(',').map(|cell| cell.parse::<f32>().unwrap()));
        (Vec2::new(cells[0], cells[2]), Vec2::new(cells[3], cells[5]))
    };
    let (starts, goals): (Vec<Vec2>, Vec<Vec2>) =
        std::fs::read_to_string(table).unwrap().lines().skip(1).map(row).unzip();
    let agent = |&position: &Vec2| Agent {
        position,
        velocity: Vec2::ZERO,
        radius: RADIUS,
        avoidance_responsibility: 1.0,
    };
    let mut agents = Vec::from_iter(starts.iter().map(agent));

    let began = Instant::now();
    for _ in 0..steps.parse().unwrap() {
        let grid = Grid::new(&agents);
        let next = agents.par_iter().enumerate().map(|(number, own)| {
            let wanted = (goals[number] - own.position).clamp_length_max(SPEED);
            let near = grid.nearest(&agents, number);
            let velocity = own.compute_avoiding_velocity(&near, &[], wanted, SPEED, STEP, &OPTIONS);
            Agent { position: own.position + velocity * STEP, velocity, ..*own }
        });
        agents = next.collect();
    }
    let seconds = began.elapsed().as_secs_f64();
    let walked = agents.iter().zip(&starts).map(|(own, &start)| own.position.distance(start));
    println!("{seconds} {}", walked.sum::<f32>() / starts.len() as f32);
}
