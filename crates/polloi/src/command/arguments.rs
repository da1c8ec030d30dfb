//! The command line.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};
use polloi_crowd::range;

use super::farm::Farm;
use super::framing::FramingArguments;
use super::layers::Layers;
use super::plot::Plot;
use super::render::Render;
use super::task::TaskArguments;

/// Crowd simulation for Maya and the render farm
#[derive(Parser)]
#[command(name = "polloi", version, after_help = "Start with:\n  polloi run hills")]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// Threads to work on [default: every core]. The result is the same on any number
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// Open Job Description rules that say where the absolute paths inside files are on this machine
    #[arg(long, global = true, value_name = "FILE")]
    pub path_mapping: Option<PathBuf>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Simulate and draw a shot, and export the 200 nearest the camera as Maya keys and USD
    #[command(
        after_help = "Examples:\n  polloi run hills\n  polloi run street/shot.toml -o street/take1"
    )]
    Run {
        /// A shot file, a Maya ASCII scene, or the name of an example
        #[arg(value_name = "SHOT|EXAMPLE")]
        shot: PathBuf,
        /// The folder to write to [default: NAME-output]
        #[arg(short, long, value_name = "DIR")]
        output: Option<PathBuf>,
    },
    /// Write an example's files to edit; alone, list the examples
    #[command(after_help = "Example:\n  polloi new plaza street")]
    New {
        /// The example to start from
        #[arg(requires = "folder")]
        example: Option<String>,
        /// The folder that gets shot.toml, the same shot as scene.ma, and the files that they name
        #[arg(value_name = "DIR")]
        folder: Option<PathBuf>,
    },
    /// Simulate a shot into a cache
    #[command(after_help = "Example:\n  polloi simulate shot.toml -o crowd.polloi --seed 2")]
    Simulate(Simulate),
    /// Write a cache as Maya keys (.ma), USD (.usda), glTF (.glb), BVH (.bvh), a table (.csv) or
    /// trajectories for PedPy (.txt)
    #[command(after_help = "Examples:\n  polloi export crowd.polloi -o near.ma --nearest 500\n  \
        polloi export crowd.polloi -o hero.usda --agents 7 --lod-pixels 0\n  \
        polloi export crowd.polloi -o hero.bvh --agents 7\n  \
        polloi export crowd.polloi -o tracks.csv --variables energy,hp\n  \
        polloi export crowd.polloi -o joints.csv --joints --frames 1-24")]
    Export(Export),
    /// Draw a cache as a picture (.png) or a movie (.gif, or .mp4 with ffmpeg), or a character's clips
    #[command(after_help = "Examples:\n  polloi preview crowd.polloi -o shot.gif\n  \
        polloi preview crowd.polloi -o map.png --top --frame 100\n  \
        polloi preview crowd.polloi -o walk.png --follow 7 --frames 1-12\n  \
        polloi preview crowd.polloi -o ways.png --top --show map,routes --storey 0\n  \
        polloi preview knight.toml -o sheet.png --clips attack")]
    Preview(Preview),
    /// Render a cache's USD with Cycles, where Blender or bpy is installed
    #[command(after_help = "Examples:\n  polloi render crowd.polloi -o frame.png --frame 100\n  \
        polloi render crowd.polloi -o frames/shot.####.exr --frames 1-48 --samples 128")]
    Render(Render),
    /// Write an Open Job Description job that simulates a shot, and exports and renders it in chunks
    #[command(after_help = "Examples:\n  polloi farm shot.toml -o job\n  \
        polloi farm shot.toml -o takes --wedge seed=1,2,3 --look film.usda --no-render")]
    Farm(Farm),
    /// Do one task of a farm job, as its template does
    #[command(after_help = "Example:\n  polloi task export --job job -o job/output --frame 49")]
    Task(TaskArguments),
    /// Measure a cache's density or flow, as a picture (.png) or a table (.csv)
    #[command(subcommand)]
    Plot(Plot),
    /// Print the length of the route between each start and goal of a table, as CSV
    #[command(after_help = "Example:\n  polloi route shot.toml --queries trips.csv")]
    Route {
        /// The shot file (.toml) or Maya ASCII scene (.ma), for its ground and its shapes at rest
        shot: PathBuf,
        /// A table with the columns x,y,z,goal_x,goal_y,goal_z, and perhaps radius
        #[arg(long, value_name = "TABLE")]
        queries: PathBuf,
        /// The solver to read, in a scene that has several
        #[arg(long, value_name = "NODE")]
        solver: Option<String>,
    },
    /// Choose looks and gaits so that look-alikes are far apart on screen, and out of step
    #[command(after_help = "Example:\n  polloi cast crowd.polloi -o cast.csv")]
    Cast {
        /// The cache to read, with its camera
        cache: PathBuf,
        /// The cast file to write, for the shot's `cast`
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
        /// In place of the shot's camera, as for `export`. Repeat it for several
        #[arg(long = "camera", value_name = "FILE")]
        cameras: Vec<PathBuf>,
        #[command(flatten)]
        layers: Layers,
    },
    /// Find sliding feet, pops, overlaps, bodies in walls, stuck or spinning agents, and twins
    Check(super::check::Check),
    /// Say what an agent sensed on a frame, how true each of its rules was, and what won
    #[command(after_help = "Examples:\n  polloi explain crowd.polloi --agent 7 --frame 100\n  \
        polloi explain crowd.polloi --agent north/12 --frame 100 --json")]
    Explain {
        /// The cache to read. Its shot is simulated again as far as the frame
        cache: PathBuf,
        /// The agent's number, or its identity such as north/12
        #[arg(long, value_name = "N")]
        agent: String,
        /// The frame
        #[arg(long, value_name = "F", allow_negative_numbers = true)]
        frame: i32,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Describe a cache, shot, layer, Maya scene, brain, preset, character, rig, clip, mesh, height map or table
    Info {
        /// The file to describe
        file: PathBuf,
        /// The animation of an FBX or glTF file to pose [default: the first]
        #[arg(long, value_name = "NAME")]
        take: Option<String>,
        /// The frame at which to pose a BVH, FBX or glTF (from 0), or to count a cache's agents
        #[arg(long, value_name = "N", allow_negative_numbers = true)]
        frame: Option<i32>,
        /// Print JSON
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        layers: Layers,
    },
    /// Check a shot, scene, layer, brain or character, and every file that it names, without simulating
    Lint {
        /// The file to check, or the cache to check layers against
        file: PathBuf,
        #[command(flatten)]
        layers: Layers,
    },
    /// Print a script with which a shell completes commands and flags
    #[command(after_help = "Example:\n  source <(polloi completions bash)")]
    Completions {
        /// The shell
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
pub struct Simulate {
    /// The shot file (.toml) or Maya ASCII scene (.ma)
    pub shot: PathBuf,
    /// The solver to simulate, in a scene that has several
    #[arg(long, value_name = "NODE")]
    pub solver: Option<String>,
    /// The cache to write. An earlier one stays whole until this one is done
    #[arg(short, long, value_name = "CACHE")]
    pub output: PathBuf,
    /// Use this seed and not the shot's
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Use this setting and not the shot's, such as placement.red.count=200. May be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<String>,
    /// An approved cache of this shot, whose agents do exactly what they did there
    #[arg(long, value_name = "CACHE")]
    pub replay: Option<PathBuf>,
    /// The placements and emitters to simulate again, while the rest replay
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    pub resimulate: Option<Vec<String>>,
    /// Simulate only this much of each placement and emitter, for a quick look
    #[arg(long, value_name = "P")]
    pub percentage: Option<f64>,
    /// Carry on from the last checkpoint of an interrupted run
    #[arg(long)]
    pub resume: bool,
    /// Force scalar, sse2, sse4.2, avx2, avx512 or neon [default: the widest]. The result is the same
    #[arg(long, value_name = "SET")]
    pub instructions: Option<String>,
}

#[derive(Args)]
pub struct Export {
    /// The cache to read
    pub cache: PathBuf,
    /// The file to write; its suffix chooses the format
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
    /// Only these frames
    #[arg(long, value_name = "A-B", value_parser = range::<i32>, allow_hyphen_values = true)]
    pub frames: Option<RangeInclusive<i32>>,
    /// Only these agents, numbered from 0
    #[arg(long, value_name = "1,5-9", value_parser = range::<usize>, value_delimiter = ',')]
    pub agents: Option<Vec<RangeInclusive<usize>>>,
    /// Only this many, who come nearest to each camera
    #[arg(long, value_name = "N")]
    pub nearest: Option<usize>,
    /// The most that a joint may be off on screen; 0 keeps every frame exact
    #[arg(long, value_name = "P", default_value_t = 1.0, value_parser = not_negative, allow_negative_numbers = true)]
    pub lod_pixels: f64,
    /// Joints only, with no meshes (.ma, .usda and .glb)
    #[arg(long)]
    pub no_bodies: bool,
    /// A row for each joint, and not for each agent (.csv)
    #[arg(long)]
    pub joints: bool,
    /// A column for each of these variables of the brains (.csv), or a primvar on instancers (.usda)
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    pub variables: Vec<String>,
    /// A row for each footfall, blow, impact, death and fall (.csv)
    #[arg(long)]
    pub events: bool,
    #[command(flatten)]
    pub layers: Layers,
    #[command(flatten)]
    pub framing: FramingArguments,
    #[command(flatten)]
    pub publishing: super::publish::Publishing,
    #[command(flatten)]
    pub usd: super::usd::Usd,
}

#[derive(Args)]
pub struct Preview {
    /// A cache; or a character, FBX, glTF or BVH file, for a contact sheet of its clips
    pub file: PathBuf,
    /// The file to write; its suffix chooses the format
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
    /// One frame [default for a picture: the middle one]
    #[arg(long, value_name = "N", allow_negative_numbers = true, conflicts_with = "frames")]
    pub frame: Option<i32>,
    /// The frames of a movie, or of a contact sheet in a .png
    #[arg(long, value_name = "A-B", value_parser = range::<i32>, allow_hyphen_values = true)]
    pub frames: Option<RangeInclusive<i32>>,
    /// Look straight down, and not through the shot's camera
    #[arg(long, conflicts_with_all = ["follow", "cameras"])]
    pub top: bool,
    /// Stay close to this agent
    #[arg(long, value_name = "AGENT", conflicts_with = "cameras")]
    pub follow: Option<usize>,
    /// Where to follow from: 0 is in front, and 90 on its left
    #[arg(
        long,
        value_name = "DEGREES",
        default_value_t = 65.0,
        requires = "follow",
        allow_negative_numbers = true
    )]
    pub angle: f64,
    /// Draw these parts of navigation. For routes, the shot is simulated again
    #[arg(
        long,
        value_name = "map,routes,regions",
        value_delimiter = ',',
        hide_possible_values = true
    )]
    pub show: Vec<Part>,
    /// Leave out all that is above this storey, counted from 0
    #[arg(long, value_name = "N")]
    pub storey: Option<usize>,
    /// Only the clips with this in their name, or with this action, group or tag
    #[arg(long, value_name = "PATTERN")]
    pub clips: Option<String>,
    /// The size of a frame in pixels
    #[arg(long, value_name = "WxH", value_parser = size)]
    pub size: Option<[u32; 2]>,
    #[command(flatten)]
    pub layers: Layers,
    #[command(flatten)]
    pub framing: FramingArguments,
    #[command(flatten)]
    pub publishing: super::publish::Publishing,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Part {
    Map,
    Routes,
    Regions,
}

pub fn not_negative(text: &str) -> Result<f64, String> {
    text.parse()
        .ok()
        .filter(|number: &f64| *number >= 0.0)
        .ok_or("write a number, 0 or more".into())
}

pub fn size(text: &str) -> Result<[u32; 2], String> {
    let sides = text
        .split_once(['x', 'X'])
        .and_then(|(width, height)| Some([width.parse().ok()?, height.parse().ok()?]));
    sides.ok_or("write a width and a height, such as 1280x720".into())
}
