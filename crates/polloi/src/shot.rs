//! Reading and simulating a shot.

use std::ops::RangeInclusive;
use std::path::Path;

use polloi_io::assignment::Assignment;
use polloi_job::{Error, Job, Result};
use polloi_steer::InstructionSet;

/// A shot, with every file that it names read and every agent placed.
pub struct Shot(pub(crate) polloi_shot::Shot);

/// What to read from a shot's file, and what to change in it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// The solver to read, in a Maya ASCII scene that has several.
    pub solver: Option<String>,
    /// In place of the file's.
    pub seed: Option<u64>,
    /// Settings in place of the file's, such as `placement.red.count=200`.
    pub set: Vec<String>,
}

impl ReadOptions {
    /// Sets the shot's `replay`, to a path from the current folder.
    pub fn replay(&mut self, cache: &Path) {
        let cache = std::path::absolute(cache).unwrap_or_else(|_| cache.into());
        self.set.push(format!("replay={}", polloi_io::shot_text::quoted(&cache.to_string_lossy())));
    }

    /// Sets the shot's `resimulate`.
    pub fn resimulate(&mut self, names: &[String]) {
        let names = Vec::from_iter(names.iter().map(|name| polloi_io::shot_text::quoted(name)));
        self.set.push(format!("resimulate=[{}]", names.join(", ")));
    }

    /// Sets the shot's `percentage`.
    pub fn percentage(&mut self, percentage: f64) {
        self.set.push(format!("percentage={percentage}"));
    }
}

/// From now on, this process finds the absolute paths within shots, characters and layers by the
/// rules of an Open Job Description `pathmapping-1.0` file.
pub fn map_paths(rules: &Path) -> Result<()> {
    polloi_io::path_map::follow(rules)
}

/// How to simulate. Nothing here changes the cache's bytes.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SimulateOptions {
    /// Carry on from an interrupted run of the same shot to the same path, if there was one.
    pub resume: bool,
    /// One of [`instruction_sets`]. `None` is the widest.
    pub instructions: Option<String>,
}

impl SimulateOptions {
    pub(crate) fn for_the_engine(&self) -> Result<polloi_sim::Options> {
        let instructions = match &self.instructions {
            None => InstructionSet::best(),
            Some(name) => {
                let found = InstructionSet::available()
                    .into_iter()
                    .find(|set| set.name().eq_ignore_ascii_case(name));
                let help = format!("use one of `{}`", instruction_sets().join("`, `"));
                found.ok_or_else(|| {
                    Error::new(format!("this machine has no `{name}` instructions")).help(help)
                })?
            }
        };
        Ok(polloi_sim::Options { instructions, resume: self.resume })
    }
}

/// The vector instruction sets that this machine has, from `scalar` to the widest.
pub fn instruction_sets() -> Vec<&'static str> {
    InstructionSet::available().into_iter().map(InstructionSet::name).collect()
}

impl Shot {
    /// Reads a shot file, or a Maya ASCII scene that has one solver. `seed` overrides the file's.
    pub fn read(path: &Path, seed: Option<u64>, job: &mut Job) -> Result<Self> {
        Self::read_with(path, &ReadOptions { seed, ..ReadOptions::default() }, job)
    }

    /// Reads a shot file or a Maya ASCII scene, with some settings changed.
    pub fn read_with(path: &Path, options: &ReadOptions, job: &mut Job) -> Result<Self> {
        let changes = options.set.iter().map(|own| Assignment::parse(own));
        let changes = changes.collect::<Result<Vec<_>>>()?;
        let (solver, seed) = (options.solver.as_deref(), options.seed);
        let suffix = path.extension().unwrap_or_default().to_ascii_lowercase();
        if suffix == "ma" || suffix == "mb" || solver.is_some() {
            return polloi_maya::read_shot(path, solver, seed, &changes, job).map(Self);
        }
        polloi_io::shot::read_changed(path, seed, &changes, job).map(Self)
    }

    /// The shot that the plug-in hands to the Python package.
    #[doc(hidden)]
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        polloi_cache::shot_from_bytes(bytes).map(Self)
    }

    /// All that it holds, for the Python package to find its script.
    #[doc(hidden)]
    pub fn resolved(&self) -> &polloi_shot::Shot {
        &self.0
    }

    /// How many agents it has.
    pub fn agent_count(&self) -> usize {
        self.0.agents.len()
    }

    /// Its frames.
    pub fn frames(&self) -> RangeInclusive<i32> {
        self.0.timing.frames()
    }

    /// Simulates it into the cache at `path`. Until that is done, an earlier cache stays whole.
    pub fn simulate(&self, path: &Path, options: &SimulateOptions, job: &mut Job) -> Result<()> {
        polloi_sim::simulate(&self.0, path, options.for_the_engine()?, job)
    }
}
