//! A scratch folder in which to run the command, and readers for what it writes.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::{Command, Output};

use glam::DVec3;

/// The agent type that most shots here use.
pub const WALKER: &str = "[[agent_type]]\nname = \"walker\"\n";

pub struct Stage(tempfile::TempDir);

/// One row of an exported table.
#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub at: DVec3,
    pub heading: f64,
    pub state: String,
}

/// For each frame, the rows of those who are in the shot, by agent.
pub type Frames = BTreeMap<i32, BTreeMap<usize, Row>>;

impl Stage {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    /// Every file at any depth, hidden ones too, with its bytes.
    pub fn files(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        let (mut files, mut paths) = (BTreeMap::new(), vec![self.0.path().to_owned()]);
        while let Some(path) = paths.pop() {
            if path.is_dir() {
                paths.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
            } else {
                let name = path.strip_prefix(self.0.path()).unwrap().to_owned();
                files.insert(name, std::fs::read(path).unwrap());
            }
        }
        files
    }

    /// The command with these arguments, split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_polloi"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        command
    }

    fn exits(&self, arguments: &str, code: i32) -> Output {
        let output = self.command(arguments).output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(code), "polloi {arguments}\n{said}");
        output
    }

    /// Runs a command that must succeed, and returns its standard output.
    pub fn run(&self, arguments: &str) -> String {
        String::from_utf8(self.exits(arguments, 0).stdout).unwrap()
    }

    /// Runs a command that must exit with `code`, and returns its standard error.
    pub fn remarks(&self, arguments: &str, code: i32) -> String {
        String::from_utf8(self.exits(arguments, code).stderr).unwrap()
    }

    /// Writes `shot.toml` and simulates it into `crowd.polloi`.
    pub fn simulate(&self, shot: &str) {
        self.write("shot.toml", shot);
        self.run("simulate shot.toml -o crowd.polloi");
    }

    /// Writes `shot.toml` and resolves it.
    pub fn resolve(&self, shot: &str) -> polloi_shot::Shot {
        self.write("shot.toml", shot);
        let job = &mut polloi_job::Job::new(Some(1), polloi_job::Silent).unwrap();
        polloi_io::shot::read(&self.path("shot.toml"), None, job)
            .unwrap_or_else(|own| panic!("{own}"))
    }

    /// Checks that `lint` refuses a shot with all of these words.
    pub fn refuses(&self, shot: &str, expected: &[&str]) {
        self.write("shot.toml", shot);
        let said = self.remarks("lint shot.toml", 1);
        assert!(expected.iter().all(|words| said.contains(words)), "{expected:?}\n{said}");
    }

    /// Simulates a shot and reads back its table.
    pub fn frames(&self, shot: &str) -> Frames {
        self.simulate(shot);
        self.tracks()
    }

    /// The table of `crowd.polloi`.
    pub fn tracks(&self) -> Frames {
        self.run("export crowd.polloi -o tracks.csv");
        self.exported_tracks()
    }

    /// What was last exported to `tracks.csv`.
    pub fn exported_tracks(&self) -> Frames {
        let mut frames = Frames::new();
        for line in String::from_utf8(self.read("tracks.csv")).unwrap().lines().skip(1) {
            let cells: Vec<&str> = line.split(',').collect();
            let number = |column: usize| cells[column].parse::<f64>().unwrap();
            let row = Row {
                at: DVec3::new(number(2), number(3), number(4)),
                heading: number(5),
                state: cells[6].into(),
            };
            frames.entry(number(1) as i32).or_default().insert(number(0) as usize, row);
        }
        frames
    }
}

/// A placement in the 10 m square whose corner is at `x` and z = 0.
pub fn area(name: &str, count: usize, x: i32, rest: &str) -> String {
    let square = format!("[[{x}, 0], [{0}, 0], [{0}, 10], [{x}, 10]]", x + 10);
    format!(
        "[[placement]]\nname = \"{name}\"\ntype = \"walker\"\ncount = {count}\narea = {square}\n{rest}\n"
    )
}

/// Writes `people.csv`, and returns a placement that reads it.
pub fn table(stage: &Stage, rows: &str) -> String {
    stage.write("people.csv", rows);
    "[[placement]]\ntype = \"walker\"\npoints = \"people.csv\"\n".into()
}

/// The least distance between two agents on any frame.
pub fn closest_pair(frames: &Frames) -> f64 {
    let mut closest = f64::MAX;
    for rows in frames.values() {
        let points: Vec<DVec3> = rows.values().map(|row| row.at).collect();
        for (index, point) in points.iter().enumerate() {
            closest =
                points[..index].iter().map(|other| other.distance(*point)).fold(closest, f64::min);
        }
    }
    closest
}
