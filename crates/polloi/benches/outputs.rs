//! How the time of each export and preview grows with ten times the agents, and ten times the frames.

use std::path::Path;
use std::time::Instant;

use polloi::{Crowd, ExportOptions, Job, PreviewOptions, Result, Shot, Silent, SimulateOptions};

const AGENTS: usize = 300;
const FRAMES: i32 = 120;
/// Each output's name and file.
const OUTPUTS: [(&str, &str); 5] = [
    ("Maya keys", "keys.ma"),
    ("USD, skeletons", "skeletons.usda"),
    ("USD, instanced", "instanced.usda"),
    ("A picture", "picture.png"),
    ("A GIF", "movie.gif"),
];
/// The least time of so many counts.
const ROUNDS: usize = 2;

/// Walkers from 10 to 310 m away. The camera keeps pace with them, so that each is seen as large
/// however long the shot is.
fn shot(agents: usize, frames: i32) -> String {
    let travel = 1.3 * f64::from(frames - 1) / 24.0;
    format!(
        r#"frames = [1, {frames}]
[[agent_type]]
name = "walker"
speed = 1.3
[[placement]]
type = "walker"
count = {agents}
area = [[-5, 10], [5, 10], [140, 310], [-140, 310]]
goal_offset = [500, 0, 0]
[camera]
keys = [
    {{ frame = 1, at = [0, 6, 0], look_at = [0, 0, 40] }},
    {{ frame = {frames}, at = [{travel}, 6, 0], look_at = [{travel}, 0, 40] }},
]
"#
    )
}

/// The seconds that it takes to open a cache and write one output.
fn time(cache: &Path, file: &str, job: &mut Job) -> Result<f64> {
    let (began, path) = (Instant::now(), cache.with_file_name(file));
    let crowd = Crowd::open(cache)?;
    if file.ends_with(".png") || file.ends_with(".gif") {
        let mut options = PreviewOptions::default();
        // A movie is of the shot's first fifth.
        options.frames = file.ends_with(".gif").then(|| 1..=crowd.frames().end() / 5);
        crowd.preview(&path, &options, job)?;
    } else {
        let mut options = ExportOptions::default();
        options.usd.instancing = !file.starts_with("skeletons");
        crowd.export(&path, &options, job)?;
    }
    Ok(began.elapsed().as_secs_f64())
}

fn main() -> Result<()> {
    let (folder, job) = (tempfile::tempdir().unwrap(), &mut Job::new(None, Silent)?);
    let mut caches = Vec::new();
    for (agents, frames) in [(AGENTS, FRAMES), (10 * AGENTS, FRAMES), (AGENTS, 10 * FRAMES)] {
        let cache = folder.path().join(format!("{agents}x{frames}.polloi"));
        let file = cache.with_extension("toml");
        std::fs::write(&file, shot(agents, frames)).unwrap();
        Shot::read(&file, None, job)?.simulate(&cache, &SimulateOptions::default(), job)?;
        caches.push(cache);
    }
    println!("Seconds, from {AGENTS} agents over {FRAMES} frames");
    println!(
        "{:15} {:>7} {:>11} {:>6} {:>11} {:>6}",
        "", "base", "10x agents", "ratio", "10x frames", "ratio"
    );
    for (name, file) in OUTPUTS {
        // They take turns, so that whatever else the machine does slows them all.
        let mut least = [f64::MAX; 3];
        for _ in 0..ROUNDS {
            for (least, cache) in least.iter_mut().zip(&caches) {
                *least = least.min(time(cache, file, job)?);
            }
        }
        let [base, wide, long] = least;
        let (wider, longer) = (wide / base, long / base);
        println!("{name:15} {base:7.2} {wide:11.2} {wider:6.1} {long:11.2} {longer:6.1}");
    }
    Ok(())
}
