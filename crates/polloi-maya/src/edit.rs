//! Changing a scene: live in Maya, or by writing Maya ASCII.
//!
//! Units and names are those of [`crate::scene`]. A plug is a path of long or short attribute names
//! with no leading dot, such as `tx` or `iog[0].og[2].gid`.

use std::ops::Range;

use glam::{DMat4, Vec2, Vec3};
use polloi_job::{Error, Result};

use crate::scene::Nurbs;

/// What Polloi does to a scene. In Maya, each change shows at once to a reader of the scene, and
/// all those of one command are one undo step.
pub trait Edit {
    /// Creates a node, and returns what it goes by. Maya changes a `name` that is taken.
    fn create(&mut self, kind: &str, name: &str, under: Under) -> Result<String>;

    /// Deletes a node and all below it, unless it has gone already.
    fn delete(&mut self, node: &str) -> Result<()>;

    /// Sets a plug.
    fn set(&mut self, node: &str, plug: &str, value: Value) -> Result<()>;

    /// Connects one node's plug to another's, in place of whatever was connected there.
    fn connect(&mut self, from: (&str, &str), to: (&str, &str)) -> Result<()>;

    /// Breaks the connection into a plug, if there is one.
    fn disconnect(&mut self, node: &str, plug: &str) -> Result<()>;

    /// Connects one node's plug to a free element of another's array.
    fn append(&mut self, from: (&str, &str), to: (&str, &str)) -> Result<()>;

    /// Gives a new animation curve its keys of frame and value, in its own unit.
    fn keys(&mut self, curve: &str, keys: Keys) -> Result<()>;

    /// Creates a mesh under a new transform, and returns what it goes by.
    fn mesh(&mut self, name: &str, parent: &str, mesh: Triangles) -> Result<String>;

    /// Creates a NURBS curve under a new transform, and returns what it goes by.
    fn curve(&mut self, name: &str, parent: &str, curve: &Nurbs) -> Result<String>;

    /// Gives a new skin cluster the influences and weights of each vertex.
    fn weights(&mut self, cluster: &str, weights: &[Vec<(u16, f64)>]) -> Result<()>;

    /// Selects these nodes alone.
    fn select(&mut self, nodes: &[String]) -> Result<()>;

    /// References a scene under a namespace that is free. Undoing the command takes it away
    /// again, and then empties the undo queue.
    fn reference(&mut self, _file: &str, _namespace: &str) -> Result<()> {
        Err(Error::new("only Maya can reference a scene"))
    }

    /// Removes the reference that has a namespace, if there is one. It comes before any other
    /// change, and nothing up to here can then be undone.
    fn remove_reference(&mut self, _namespace: &str) -> Result<()> {
        Err(Error::new("only Maya can remove a reference"))
    }

    /// The text that a Python expression gives in Maya's interpreter.
    fn python(&mut self, _expression: &str) -> Result<String> {
        Err(Error::new("only Maya can run Python"))
    }
}

/// Where a new node goes.
#[derive(Clone, Copy, Debug)]
pub enum Under<'a> {
    /// It is not a DAG node.
    Nothing,
    /// At the top of the DAG.
    World,
    /// Under this node.
    Parent(&'a str),
}

/// What a plug is set to. One number sets the plug itself, and more set its children.
#[derive(Clone, Copy, Debug)]
pub enum Value<'a> {
    /// A `bool`.
    Flag(bool),
    /// Of `long`, `short` or `enum`.
    Wholes(&'a [i32]),
    /// Of `double`.
    Numbers(&'a [f64]),
    /// Of `float`, as colours are.
    Floats(&'a [f32]),
    /// Of `doubleLinear`.
    Lengths(&'a [f64]),
    /// Of `doubleAngle`.
    Angles(&'a [f64]),
    /// A `string`.
    Text(&'a str),
    /// A `matrix`.
    Matrix(&'a DMat4),
    /// A `componentList` of these faces.
    Faces(&'a Range<usize>),
    /// A `componentList` of every vertex, of which there are this many.
    Vertices(usize),
}

/// The keys of one curve.
#[derive(Clone, Copy, Debug)]
pub struct Keys<'a> {
    /// In order of frame.
    pub keys: &'a [(f64, f64)],
    /// What the values are, which goes with the curve's type.
    pub measure: Measure,
    /// Whether each value holds until the next key. Otherwise tangents are linear.
    pub stepped: bool,
}

/// What an animation curve gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    /// An `animCurveTL`.
    Length,
    /// An `animCurveTA`.
    Angle,
    /// An `animCurveTU`.
    Number,
}

/// A mesh to create.
#[derive(Clone, Copy, Debug)]
pub struct Triangles<'a> {
    /// In its own space.
    pub points: &'a [Vec3],
    /// At least one, anticlockwise from outside.
    pub triangles: &'a [[u32; 3]],
    /// Whether its edges are soft.
    pub smooth: bool,
    /// Its texture coordinates.
    pub uvs: Option<Uvs<'a>>,
}

/// The texture coordinates of a mesh to create.
#[derive(Clone, Copy, Debug)]
pub struct Uvs<'a> {
    /// With V upwards.
    pub points: &'a [Vec2],
    /// Indices into those, for each of the mesh's triangles.
    pub triangles: &'a [[u32; 3]],
}

impl Measure {
    /// The type of its curve.
    pub fn curve_type(self) -> &'static str {
        match self {
            Self::Length => "animCurveTL",
            Self::Angle => "animCurveTA",
            Self::Number => "animCurveTU",
        }
    }
}
