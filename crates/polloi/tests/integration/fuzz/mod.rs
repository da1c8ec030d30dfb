//! No damaged file makes a reader, or what checks its result, panic.
//!
//! `POLLOI_FUZZ=0-9999` chooses the rounds. A round's number is its seed, and its file stays in
//! `target/tmp/fuzz` if it panics, hangs or aborts.

mod mutation;
mod readers;
mod scenes;
mod settings;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use polloi::{Job, Result, Silent};

use mutation::Dice;

/// One reader, and the folder in which it is tried.
struct Trial {
    folder: PathBuf,
    rounds: std::ops::RangeInclusive<u64>,
    faulty: Vec<u64>,
}

impl Trial {
    fn new(name: &str, rounds: u64) -> Self {
        let chosen = std::env::var("POLLOI_FUZZ").map(|own| polloi_crowd::range(&own).unwrap());
        let rounds = chosen.unwrap_or(0..=rounds - 1);
        let name = format!("fuzz/{name}-{}", rounds.start());
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
        _ = std::fs::remove_dir_all(&folder);
        std::fs::create_dir_all(&folder).unwrap();
        Self { folder, rounds, faulty: Vec::new() }
    }

    /// Adds rounds that once found a fault.
    fn and(self, faulty: &[u64]) -> Self {
        Self { faulty: faulty.into(), ..self }
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.folder.join(name);
        std::fs::write(&path, bytes).unwrap();
        path
    }

    /// Reads each sample as the file `name`, and then a changed one in each round.
    fn mutate(&self, name: &str, samples: &[&[u8]], read: impl Fn(&Path, &mut Job) -> Result<()>) {
        let job = &mut Job::new(Some(1), Silent).unwrap();
        for sample in samples {
            read(&self.write(name, sample), job).unwrap_or_else(|error| panic!("{error}"));
        }
        let changed = |dice: &mut Dice| {
            let mut bytes = dice.pick(samples).to_vec();
            dice.mutate(&mut bytes);
            bytes
        };
        self.run(name, changed, read);
    }

    fn run(
        &self,
        name: &str,
        make: impl Fn(&mut Dice) -> Vec<u8>,
        read: impl Fn(&Path, &mut Job) -> Result<()>,
    ) {
        let job = &mut Job::new(Some(1), Silent).unwrap();
        let (mut accepted, mut refused, mut panicked) = (0, 0, Vec::new());
        for round in self.rounds.clone().chain(self.faulty.iter().copied()) {
            let bytes = make(&mut Dice(round));
            let path = self.write(name, &bytes);
            match catch_unwind(AssertUnwindSafe(|| read(&path, job))) {
                Ok(Ok(())) => accepted += 1,
                Ok(Err(_)) => refused += 1,
                Err(_) => {
                    eprintln!("in {}", self.write(&format!("{round}-{name}"), bytes).display());
                    panicked.push(round);
                }
            }
        }
        eprintln!("{}: {accepted} accepted, {refused} refused", self.folder.display());
        assert!(panicked.is_empty(), "these rounds panicked: {panicked:?}");
        // Changes that never, or always, got past the parser would try little.
        assert!(accepted + refused < 20 || (accepted > 0 && refused > 0));
    }
}
