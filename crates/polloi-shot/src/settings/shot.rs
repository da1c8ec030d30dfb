//! The settings of a shot.

use glam::{DVec2, DVec3};
use polloi_job::Result;

use super::Unit::{Angle, Length, Time};
use super::declaration::{choices, section};
use super::{
    AgentTypeSettings, AttributeSettings, BoundSettings, EmitterSettings, OverrideSettings,
    PathSettings, PlacementSettings, RegionSettings, RoadSettings, ShapeSettings, SpotSettings,
    Value,
};
use crate::{Space, Units, Up};

/// The version of the shot file that this build reads.
pub const SHOT_FORMAT: usize = 1;
/// The most agents in one shot.
pub const MOST_AGENTS: usize = 10_000_000;

choices!(Up { Y = "y" 0, Z = "z" 1, });
choices!(Units {
    Metres = "m" 0 | "metre" | "metres" | "meter" | "meters",
    Centimetres = "cm" 1 | "centimetre" | "centimetres" | "centimeter" | "centimeters",
    Millimetres = "mm" 2 | "millimetre" | "millimetres" | "millimeter" | "millimeters",
    Decimetres = "dm" 3 | "decimetre" | "decimetres" | "decimeter" | "decimeters",
    Inches = "in" 4 | "inch" | "inches",
    Feet = "ft" 5 | "foot" | "feet",
    Yards = "yd" 6 | "yard" | "yards",
});

section! {
    /// The settings at the top of a shot file.
    ShotSettings "shot" {
        /// The version of the shot file.
        format: usize = 1, "fmt".range(1.0, SHOT_FORMAT as f64);
        /// Frames a second.
        fps: f64 = 24.0, "fps".range(1.0, 1000.0);
        /// The first and last frames.
        frames: [i32; 2] = [1, 240], "frs".range(-1e7, 1e7);
        /// Chooses every random number.
        seed: u64 = 1, "sed".range(0.0, 9e15);
        /// Time between steps of the simulation, whatever the frame rate.
        step: f64 = 0.1, "stp".unit(Time).range(0.005, 0.2);
        /// Time simulated before the first frame, so that the crowd is under way. With none, the
        /// first frame shows the placement.
        preroll: f64 = 0.0, "prr".unit(Time).range(0.0, 3600.0);
        /// The unit of every length in the shot, its meshes and its tables, and of its CSV and USD.
        units: Units = Units::Metres, "unt";
        /// The up axis of the shot, its meshes, its tables and its exports.
        up: Up = Up::Y, "upa";
        /// A file from `polloi cast`, with the looks and gaits of agents. With none they are random.
        cast: Option<String>, "cst";
        /// A cache of this shot that is approved. Its agents do exactly what they did there, except
        /// for those of `resimulate`, and the others avoid them.
        replay: Option<String>, "rpl";
        /// The placements and emitters that are simulated again, while the rest `replay`.
        resimulate: Vec<String>, "rsm";
        /// How much of each placement and emitter is simulated, for a quick look.
        percentage: f64 = 100.0, "pct".range(0.01, 100.0);
        /// A Python file, with the functions that hooks and `python:` sentences name. Only
        /// simulating runs it.
        script: Option<String>, "scr";
        /// The function of the `script` that is called before the first step.
        on_start: Option<String>, "osr";
        /// The function of the `script` that is called after each step.
        on_step: Option<String>, "osp";
        /// The function of the `script` that is called after the last step.
        on_end: Option<String>, "oen";
        /// The steepest ground that agents walk on. Anything steeper is a wall.
        max_slope: f64 = 60.0, "mxs".unit(Angle).range(1.0, 85.0);
        /// The highest step that agents take in their stride. Anything higher is a wall.
        step_height: f64 = 0.35, "sth".unit(Length).range(0.01, 10.0);
        /// The least height that agents pass under.
        headroom: f64 = 1.7, "hrm".unit(Length).range(0.05, 100.0);
        /// What agents walk on. With none, an endless floor at height 0.
        ground: Vec<GroundSettings>, "grd";
        /// Parts of the ground that agents prefer or shun.
        region: Vec<RegionSettings>, "rgn";
        /// The kinds of agent.
        agent_type: Vec<AgentTypeSettings>, "agt";
        /// Who starts where.
        placement: Vec<PlacementSettings>, "plc";
        /// Who comes in later.
        emitter: Vec<EmitterSettings>, "emt";
        /// Settings of single agents.
        r#override: Vec<OverrideSettings>, "ovr";
        /// Goals and exits.
        spot: Vec<SpotSettings>, "spt";
        /// Solids that agents keep clear of, or are struck by.
        shape: Vec<ShapeSettings>, "shp";
        /// Boxes that rules ask about.
        bound: Vec<BoundSettings>, "bnd";
        /// Bands on the ground that rules follow.
        road: Vec<RoadSettings>, "rod";
        /// Tubes that rules follow.
        path: Vec<PathSettings>, "pth";
        /// Winds, vortices, attractors and curves that carry particles.
        field: Vec<super::FieldSettings>, "fld";
        /// Blasts and winds that push rag-dolls and free shapes.
        force: Vec<super::ForceSettings>, "frc";
        /// Keyed numbers that rules read.
        attribute: Vec<AttributeSettings>, "att";
        /// With none, a camera that frames the crowd.
        camera: Option<CameraSettings>, "cam";
    }
}

section! {
    /// One piece of ground: a `polygon`, a `mesh` or a `height_map`. Its edges are walls, except
    /// where another piece carries on.
    GroundSettings "[[ground]]" {
        /// The outline of a level floor.
        polygon: Vec<DVec2>, "pgn".unit(Length);
        /// Outlines cut out of the polygon.
        holes: Vec<Vec<DVec2>>, "hls".unit(Length);
        /// An OBJ file. Faces steeper than `max_slope` are walls.
        mesh: Option<String>, "msh";
        /// A grey PNG of 8 or 16 bits, seen from above with +X to the right.
        height_map: Option<String>, "hmp";
        /// The height map's width and depth.
        size: Option<[f64; 2]>, "siz".unit(Length).range(0.01, 4e4);
        /// The middle of the height map.
        center: DVec2 = DVec2::ZERO, "ctr".unit(Length);
        /// The height of the polygon, or of the height map's black.
        height: f64 = 0.0, "hgt".unit(Length);
        /// How far the height map's white is above its black.
        relief: Option<f64>, "rlf".unit(Length).range(-1e4, 1e4);
    }
}

section! {
    /// The camera, on a film back 36 mm wide. It decides the level of detail of exports.
    CameraSettings "[camera]" {
        /// Where it is. Needed unless it is keyed.
        at: Option<DVec3>, "pos".unit(Length).keyable();
        /// The point in the middle of the picture. Needed unless it is keyed.
        look_at: Option<DVec3>, "lka".unit(Length).keyable();
        /// Its turn about the line of sight, anticlockwise from behind.
        roll: f64 = 0.0, "rol".unit(Angle).keyable();
        /// In millimetres.
        focal_length: f64 = 35.0, "fcl".range(2.0, 5000.0).keyable();
        /// The picture's width and height in pixels.
        resolution: [usize; 2] = [1920, 1080], "res".range(16.0, 16384.0);
        /// Keys such as `{ frame = 1, at = [0, 2, -6] }`, with any settings that can be keyed.
        keys: Vec<Key>, "kys";
    }
}

/// A `frame` and values for some of its section's keyable settings, which that section checks.
#[derive(Clone, Debug)]
pub struct Key(pub Value);

impl super::Field for Key {
    fn kind() -> super::Kind {
        super::Kind::Plain("a table with a `frame`")
    }

    fn read(value: &Value, setting: &super::Setting, _: Space) -> Result<Self> {
        value.get("frame").map(|_| Self(value.clone())).ok_or_else(|| setting.mismatch(value))
    }
}

impl ShotSettings {
    /// Checks a whole shot, and converts it from the units and up axis that it names.
    pub fn read(table: &Value) -> Result<Self> {
        Self::section().check_format(table)?;
        let (section, plain) = (Self::section(), Space::default());
        let units = section.read(table, "units", Some(plain.units), plain)?;
        Self::from_table(
            table,
            Space { units, up: section.read(table, "up", Some(plain.up), plain)? },
        )
    }

    /// The units and up axis that it was written in.
    pub fn space(&self) -> Space {
        Space { units: self.units, up: self.up }
    }
}
