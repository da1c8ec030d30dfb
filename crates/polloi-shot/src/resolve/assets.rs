//! What a shot names but does not hold: meshes, pictures, tables, characters and brains.

use std::path::PathBuf;

use glam::DVec3;
use polloi_job::{Error, Place, Result};
use polloi_motion::Character;

/// Fetches what a shot names, from files or from a scene. Numbers are as they were written.
pub trait Assets {
    /// The mesh with this name.
    fn mesh(&mut self, name: &str) -> Result<Faces>;
    /// The height map with this name.
    fn height_map(&mut self, name: &str) -> Result<Picture>;
    /// The table with this name.
    fn table(&mut self, name: &str) -> Result<Table>;
    /// The character with this name.
    fn character(&mut self, name: &str) -> Result<Character>;
    /// Where the brain with this name is, and its text. The name is not a preset's.
    fn brain(&mut self, name: &str) -> Result<(Place, String)>;
    /// Where the script with this name is, and its text.
    fn script(&mut self, name: &str) -> Result<(PathBuf, String)>;
    /// The cast file with this name.
    fn cast(&mut self, name: &str) -> Result<CastTable>;
    /// The cache with this name, for agents to replay from.
    fn approved(&mut self, name: &str) -> Result<super::Approved>;
    /// Hears of something suspect.
    fn warn(&mut self, warning: Error);
}

/// A mesh of polygons.
#[derive(Clone, Debug, Default)]
pub struct Faces {
    /// The corners.
    pub points: Vec<DVec3>,
    /// Three or more indices into `points` each.
    pub faces: Vec<Vec<u32>>,
    /// How bright each point is painted, from 0 to 1. Empty if the mesh is not painted.
    pub paint: Vec<f32>,
}

/// A grey picture at least two pixels each way.
#[derive(Clone, Debug)]
pub struct Picture {
    /// Pixels in a row.
    pub width: u32,
    /// From 0 for black to 1 for white, top row first.
    pub values: Vec<f32>,
}

/// The cells of a cast file.
#[derive(Clone, Debug)]
pub struct CastTable {
    /// Its file.
    pub place: Place,
    /// Each row's line and cells. The first is the header, and has `identity`.
    pub rows: Vec<(usize, Vec<String>)>,
}

/// A table of starts.
#[derive(Clone, Debug)]
pub struct Table {
    /// Its file.
    pub place: Place,
    /// An agent each.
    pub rows: Vec<Row>,
}

/// One row of a table of starts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Row {
    /// Its line in the file.
    pub line: usize,
    /// Where it starts.
    pub position: DVec3,
    /// Overrides the placement's.
    pub heading: Option<f64>,
    /// Overrides the agent type's.
    pub speed: Option<f64>,
    /// Overrides the agent type's.
    pub radius: Option<f64>,
    /// Overrides the placement's.
    pub goal: Option<DVec3>,
}
