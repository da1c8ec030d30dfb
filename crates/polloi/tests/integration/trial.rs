//! A few agents with a brain, and measures of how they moved. Lengths are in metres with Y up,
//! whatever the shot's own units and axes.

use glam::{DVec2, DVec3, dvec2};

use crate::stage::Stage;

pub const FPS: f64 = 30.0;

/// The settings that must not change what a sentence means.
#[derive(Clone, Copy, Debug)]
pub struct Setup {
    pub avoid: bool,
    pub step: f64,
    /// Centimetres with Z up.
    pub foreign: bool,
}

pub const STEERED: Setup = Setup { avoid: true, step: 0.1, foreign: false };
pub const UNSTEERED: Setup = Setup { avoid: false, ..STEERED };
/// Between them, every pair of choices.
pub const SETUPS: [Setup; 4] = [
    STEERED,
    Setup { avoid: true, step: 0.02, foreign: true },
    Setup { avoid: false, step: 0.1, foreign: true },
    Setup { avoid: false, step: 0.02, foreign: false },
];

/// A rule of priority 0.
pub fn rule(when: &str, then: &str) -> String {
    format!("rule \"{when}: {}\"\n when {when}\n then {then}\n", then.lines().next().unwrap())
}

pub fn always(then: &str) -> String {
    rule("always", then)
}

impl Setup {
    pub fn length(self, metres: f64) -> f64 {
        if self.foreign { 100.0 * metres } else { metres }
    }

    pub fn point(self, x: f64, z: f64) -> String {
        let (x, z) = (self.length(x), self.length(z));
        if self.foreign { format!("[{x}, {}, 0]", -z) } else { format!("[{x}, 0, {z}]") }
    }

    /// A block of agents, 1 m apart, with the middle of its front rank at a point.
    pub fn block(self, count: usize, [x, z]: [f64; 2], heading: f64, rest: &str) -> String {
        format!(
            "[[placement]]\ntype = \"walker\"\ncount = {count}\nformation = \"grid\"\nat = {}\n\
             heading = {heading}\n{rest}\n",
            self.point(x, z)
        )
    }

    /// One agent at the origin, facing +Z.
    pub fn one(self) -> String {
        self.block(1, [0.0, 0.0], 0.0, "")
    }

    pub fn spot(self, name: &str, [x, z]: [f64; 2], radius: f64) -> String {
        let (at, radius) = (self.point(x, z), self.length(radius));
        format!("[[spot]]\nname = \"{name}\"\nat = {at}\nradius = {radius}\n")
    }

    pub fn road(self, points: &[[f64; 2]], width: f64) -> String {
        let points: Vec<_> = points.iter().map(|&[x, z]| self.point(x, z)).collect();
        format!("[[road]]\ncurve = [{}]\nwidth = {}\n", points.join(", "), self.length(width))
    }

    /// `rest` starts within the agent type's table.
    pub fn run(self, seconds: f64, rules: &str, rest: &str) -> Trial {
        let (stage, Self { avoid, step, foreign }) = (Stage::new(), self);
        let space = if foreign { "units = \"cm\"\nup = \"z\"\n" } else { "" };
        let brain = if rules.is_empty() { "" } else { "brain = \"walker.brain\"\n" };
        stage.write("walker.brain", rules);
        stage.simulate(&format!(
            "fps = {FPS}\nframes = [1, {}]\nstep = {step}\n{space}\
             [[agent_type]]\nname = \"walker\"\navoid = {avoid}\n{brain}{rest}",
            (seconds * FPS).round() + 1.0
        ));
        Trial::read(stage, foreign, FPS)
    }
}

pub struct Trial {
    pub stage: Stage,
    /// For each agent, on each frame until it leaves.
    pub paths: Vec<Vec<DVec2>>,
    pub headings: Vec<Vec<f64>>,
    fps: f64,
    foreign: bool,
}

impl Trial {
    fn read(stage: Stage, foreign: bool, fps: f64) -> Self {
        let frames = stage.tracks();
        let rows = |agent| frames.values().filter_map(move |rows| rows.get(agent));
        let flat = |at: DVec3| if foreign { dvec2(at.x, -at.y) / 100.0 } else { dvec2(at.x, at.z) };
        let agents = || frames[&1].keys().map(rows);
        let paths = agents().map(|rows| rows.map(|row| flat(row.at)).collect()).collect();
        let headings = agents().map(|rows| rows.map(|row| row.heading).collect()).collect();
        Self { stage, paths, headings, fps, foreign }
    }

    /// An example at 24 fps, after `change` has had its folder.
    pub fn example(name: &str, change: impl Fn(&Stage)) -> Self {
        let stage = Stage::new();
        let folder = format!("{}/../../examples/{name}", env!("CARGO_MANIFEST_DIR"));
        for file in std::fs::read_dir(folder).unwrap().map(Result::unwrap) {
            stage.write(file.file_name().to_str().unwrap(), std::fs::read(file.path()).unwrap());
        }
        change(&stage);
        stage.run("simulate shot.toml -o crowd.polloi");
        Self::read(stage, false, 24.0)
    }

    /// Itself, if it passes `polloi check`.
    pub fn checked(self) -> Self {
        let output = self.stage.command("check crowd.polloi").output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
        self
    }

    pub fn at(&self, agent: usize, seconds: f64) -> DVec2 {
        self.paths[agent][(seconds * self.fps).round() as usize]
    }

    pub fn end(&self, agent: usize) -> DVec2 {
        *self.paths[agent].last().unwrap()
    }

    /// Degrees between an agent's last heading and another.
    pub fn heading_miss(&self, agent: usize, heading: f64) -> f64 {
        libm::remainder(self.headings[agent].last().unwrap() - heading, 360.0).abs()
    }

    pub fn speeds(&self, agent: usize) -> Vec<f64> {
        self.paths[agent].windows(2).map(|pair| pair[0].distance(pair[1]) * self.fps).collect()
    }

    /// The furthest that anybody is from its place at a time, afterwards.
    pub fn stir_after(&self, seconds: f64) -> f64 {
        let rests = self.paths.iter().map(|path| &path[(seconds * self.fps) as usize..]);
        greatest(rests.flat_map(|rest| rest.iter().map(|at| at.distance(rest[0]))))
    }

    /// The least distance between two agents on any frame.
    pub fn closest_pair(&self) -> f64 {
        let pairs = self.paths.iter().enumerate().flat_map(|(agent, path)| {
            self.paths[..agent].iter().flat_map(move |other| path.iter().zip(other))
        });
        least(pairs.map(|(own, other)| own.distance(*other)))
    }

    /// Each frame's joints of agent 0, and which of them are in its feet.
    pub fn joints(&self) -> (Vec<Vec<DVec3>>, Vec<usize>) {
        self.stage.run("export crowd.polloi -o joints.csv --joints");
        let table = String::from_utf8(self.stage.read("joints.csv")).unwrap();
        let rows = table.lines().filter(|row| row.starts_with("0,"));
        let rows: Vec<Vec<&str>> = rows.map(|row| row.split(',').collect()).collect();
        let unit = if self.foreign { 0.01 } else { 1.0 };
        let point = |row: &Vec<&str>| DVec3::from([3, 4, 5].map(|at| row[at].parse().unwrap()));
        let frames = rows.chunk_by(|a, b| a[1] == b[1]);
        let frames: Vec<Vec<_>> =
            frames.map(|rows| rows.iter().map(|row| point(row) * unit).collect()).collect();
        let is_foot = |&at: &usize| rows[at][2].contains("Foot") || rows[at][2].contains("Toe");
        let feet = (0..frames[0].len()).filter(is_foot).collect();
        (frames, feet)
    }

    /// The mean speed of agent 0's stillest foot joint, and the sharpest acceleration of any joint.
    pub fn slide_and_pop(&self) -> (f64, f64) {
        let (frames, feet) = self.joints();
        let stillest =
            |pair: &[Vec<DVec3>]| least(feet.iter().map(|&at| pair[0][at].distance(pair[1][at])));
        let jolts = frames.windows(3).flat_map(|span| {
            (0..span[0].len()).map(|at| (span[0][at] + span[2][at] - 2.0 * span[1][at]).length())
        });
        let slide = frames.windows(2).map(stillest).sum::<f64>() / (frames.len() - 1) as f64;
        (slide * self.fps, greatest(jolts) * self.fps * self.fps)
    }
}

pub fn least(numbers: impl IntoIterator<Item = f64>) -> f64 {
    numbers.into_iter().reduce(f64::min).unwrap()
}

pub fn greatest(numbers: impl IntoIterator<Item = f64>) -> f64 {
    numbers.into_iter().reduce(f64::max).unwrap()
}

/// Asserts that a measure is in a range, and says what it was if not.
macro_rules! within {
    ($measure:expr, $range:expr, $case:expr) => {{
        let (measure, range) = ($measure, $range);
        let name = stringify!($measure);
        assert!(range.contains(&measure), "{name} is {measure}, not in {range:?}: {:?}", $case);
    }};
}
pub(crate) use within;
