//! Reading a scene: live in Maya, or saved as Maya ASCII.
//!
//! Lengths are centimetres, angles are radians and times are frames, whatever the scene shows.
//! Axes are the scene's own, and matrices are for column vectors. A DAG node goes by its full path,
//! such as `|set|ns:floor|ns:floorShape`, and any other by its name. A `frame` of `None` is the
//! current one.

use std::path::PathBuf;

use glam::{DMat4, DVec3, DVec4, Vec2};
use polloi_job::{Error, Place, Result};
use polloi_shot::{Faces, Up};

use crate::attribute::Attribute;

/// What Polloi reads of a scene. Reading never changes it, nor its current frame.
pub trait Scene {
    /// What holds for the whole scene.
    fn setup(&self) -> Result<Setup>;

    /// Every node of exactly this type, in any order. Each instance of a DAG node is listed.
    fn nodes(&self, kind: &str) -> Result<Vec<String>>;

    /// The nodes that a name or the end of a path means: none, one, or several if it is ambiguous.
    fn find(&self, name: &str) -> Result<Vec<String>>;

    /// A node's type.
    fn kind(&self, node: &str) -> Result<String>;

    /// A DAG node's children in order, without intermediate objects.
    fn children(&self, node: &str) -> Result<Vec<String>>;

    /// The selected nodes, in the order of their selection.
    fn selection(&self) -> Result<Vec<String>>;

    /// What is connected into an attribute, in order of its elements' indices.
    fn sources(&self, node: &str, attribute: &Attribute) -> Result<Vec<Source>>;

    /// An attribute's number, or those of its parts, on each of `frames` in turn. With no frames,
    /// on the current one.
    fn numbers(&self, node: &str, attribute: &Attribute, frames: &[f64]) -> Result<Vec<f64>>;

    /// An attribute's text, which is empty until it is set.
    fn text(&self, node: &str, attribute: &Attribute) -> Result<String>;

    /// A DAG node's world matrix on each of `frames`. With no frames, on the current one.
    fn world_matrices(&self, node: &str, frames: &[f64]) -> Result<Vec<DMat4>>;

    /// A mesh in its own space. A vertex's paint is the mean of red, green and blue in the current
    /// colour set, over those of its corners that are painted, and 0 if none is.
    fn mesh(&self, node: &str, frame: Option<f64>) -> Result<Faces>;

    /// A NURBS curve in its own space.
    fn curve(&self, node: &str, frame: Option<f64>) -> Result<Nurbs>;

    /// A particle shape's initial state, in its own space.
    fn particles(&self, node: &str) -> Result<Vec<DVec3>>;

    /// The matrix in a plug, such as `bindPreMatrix[2]`, on the current frame.
    fn matrix(&self, node: &str, _plug: &str) -> Result<DMat4> {
        Err(only_in_maya(node))
    }

    /// A mesh's current UV set and its shading groups.
    fn surface(&self, node: &str) -> Result<Surface> {
        Err(only_in_maya(node))
    }

    /// What a skin cluster deforms, and its weights.
    fn binding(&self, cluster: &str) -> Result<Binding> {
        Err(only_in_maya(cluster))
    }
}

fn only_in_maya(node: &str) -> Error {
    let error = Place::named(node).error("a rig cannot be read from a saved scene");
    error.help("open the scene in Maya, and use `polloiCharacter`")
}

/// How a mesh is shaded.
#[derive(Clone, Debug, PartialEq)]
pub struct Surface {
    /// With V upwards.
    pub uvs: Vec<Vec2>,
    /// For each face, an index into those for each corner, or none.
    pub corners: Vec<Vec<u32>>,
    /// For each face, its shading group.
    pub groups: Vec<Option<String>>,
}

/// The mesh that goes into a skin cluster.
#[derive(Clone, Debug, PartialEq)]
pub struct Binding {
    /// In its own space.
    pub points: Vec<DVec3>,
    /// For each point, elements of the cluster's `matrix` and their weights.
    pub weights: Vec<Vec<(u32, f64)>>,
}

/// What holds for a whole scene.
#[derive(Clone, Debug, PartialEq)]
pub struct Setup {
    /// Its file, if it has been saved.
    pub file: Option<PathBuf>,
    /// The root of the project, which only Maya knows.
    pub project: Option<PathBuf>,
    /// Centimetres in the linear unit that it shows.
    pub centimetres: f64,
    /// The up axis, which is a preference of Maya's and is not in a file.
    pub up: Option<Up>,
    /// Frames a second.
    pub fps: f64,
    /// The playback range.
    pub frames: [f64; 2],
    /// The current frame.
    pub frame: f64,
}

/// One connection into an attribute.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    /// The element that it goes into, or 0 if the attribute is not an array.
    pub index: u32,
    /// Where it comes from: for an attribute in world space, the instance that its index means.
    pub node: String,
}

/// A NURBS curve, as Maya holds one.
#[derive(Clone, Debug, PartialEq)]
pub struct Nurbs {
    /// 1 for straight pieces.
    pub degree: usize,
    /// As many as the points, plus the degree, less one.
    pub knots: Vec<f64>,
    /// The control points, each with its weight, by which it is not multiplied. A periodic curve
    /// repeats its first `degree` points at its end.
    pub points: Vec<DVec4>,
}

impl Nurbs {
    /// Straight pieces from each point to the next.
    pub(crate) fn through(points: impl Iterator<Item = DVec3>) -> Self {
        let points: Vec<DVec4> = points.map(|point| point.extend(1.0)).collect();
        Self { degree: 1, knots: (0..points.len()).map(|knot| knot as f64).collect(), points }
    }
}
