//! The scene that everything is timed on: two square blocks at one person a square metre, 5 m
//! apart, that swap places.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::tools::{Result, program, target};

pub fn folder() -> PathBuf {
    target().join("bench")
}

pub struct Scene {
    pub agents: usize,
}

impl Scene {
    /// Writes the table of starts and goals.
    pub fn write(agents: usize) -> Result<Self> {
        let (scene, each) = (Self { agents: agents / 2 * 2 }, agents / 2);
        let side = each.isqrt() + 1;
        let mut state = 1_u64;
        let mut nudge = || {
            state = state
                .wrapping_mul(6_364_136_223_846_793_005)
                .wrapping_add(1_442_695_040_888_963_407);
            ((state >> 40) as f64 / f64::from(1 << 24) - 0.5) * 0.2
        };
        std::fs::create_dir_all(folder())?;
        let mut table = BufWriter::new(File::create(scene.table())?);
        writeln!(table, "x,y,z,goal_x,goal_y,goal_z")?;
        for facing in [-1.0, 1.0] {
            for index in 0..each {
                let x = (index % side) as f64 + nudge();
                let z = -facing * ((index / side) as f64 + 2.5 + nudge());
                writeln!(table, "{x},0,{z},{x},0,{}", z + facing * (side + 4) as f64)?;
            }
        }
        table.flush()?;
        Ok(scene)
    }

    pub fn table(&self) -> PathBuf {
        folder().join(format!("blocks{}.csv", self.agents))
    }

    /// Writes a shot of it that lasts so many frames after the first.
    pub fn shot(&self, fps: usize, frames: usize) -> Result<PathBuf> {
        let text = format!(
            "fps = {fps}\nframes = [0, {frames}]\nagent_type = [{{ name = 'walker' }}]\n\
             placement = [{{ type = 'walker', points = 'blocks{}.csv' }}]\n",
            self.agents
        );
        let path = folder().join(format!("blocks{}_{fps}_{frames}.toml", self.agents));
        std::fs::write(&path, text)?;
        Ok(path)
    }
}

pub fn cache_of(shot: &Path) -> PathBuf {
    shot.with_extension("polloi")
}

/// The command that simulates a shot into [`cache_of`] it.
pub fn simulate(shot: &Path) -> Command {
    let mut command = program(target().join("release/polloi"), "simulate");
    command.arg(shot).arg("-o").arg(cache_of(shot));
    command
}
