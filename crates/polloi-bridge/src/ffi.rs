//! All that crosses between the languages.
//!
//! Units and names are those of [`polloi_maya::scene`]. A matrix is 16 numbers, in the order that
//! both glam and Maya keep them. With no `frames`, a value is read on the current one.

#![allow(unsafe_code, reason = "cxx checks these declarations against host.h")]

pub(crate) use self::bridge::*;
use crate::session::{Session, start, stop};
use crate::tables::tables;
use crate::view::{View, new_view};

#[cxx::bridge(namespace = "polloi")]
mod bridge {
    /// All that is registered with Maya.
    struct Tables {
        version: String,
        nodes: Vec<NodeRow>,
        commands: Vec<CommandRow>,
    }

    struct NodeRow {
        name: String,
        id: u32,
        /// Whether it is hidden along with a viewport's locators.
        guide: bool,
        attributes: Vec<AttributeRow>,
    }

    struct AttributeRow {
        name: Name,
        kind: Kind,
        parts: Vec<Name>,
        /// One for each number.
        defaults: Vec<f64>,
        /// Each is infinite if there is no such limit.
        least: f64,
        greatest: f64,
        choices: Vec<Choice>,
        keyable: bool,
        many: bool,
        hidden: bool,
        stored: bool,
    }

    /// A long name and a short one. Those of a flag start with a dash.
    struct Name {
        full: String,
        brief: String,
    }

    struct Choice {
        word: String,
        number: i16,
    }

    enum Kind {
        Flag,
        Whole,
        Number,
        Length,
        Angle,
        Time,
        Color,
        Choice,
        Text,
        File,
        Link,
        Mesh,
        Curve,
        Matrix,
        Revision,
    }

    struct CommandRow {
        name: String,
        flags: Vec<FlagRow>,
    }

    struct FlagRow {
        name: Name,
        takes: Vec<Takes>,
    }

    enum Takes {
        Text,
        Whole,
        Number,
        Boolean,
    }

    /// A flag that was given, with its arguments of each sort in order.
    struct GivenFlag {
        /// Its place in its command's row.
        index: usize,
        texts: Vec<String>,
        numbers: Vec<f64>,
    }

    /// What a command returns, in the one list that `returns` means.
    struct Reply {
        returns: Returns,
        wholes: Vec<i32>,
        numbers: Vec<f64>,
        texts: Vec<String>,
    }

    enum Returns {
        Whole,
        Text,
        Wholes,
        Numbers,
        Texts,
    }

    struct Plug {
        node: String,
        /// At least one.
        steps: Vec<Step>,
    }

    #[derive(Debug, PartialEq)]
    struct Step {
        attribute: String,
        /// Negative if none was written. An array then means the element of the node's instance.
        index: i32,
    }

    struct Setup {
        file: String,
        project: String,
        centimetres: f64,
        z_up: bool,
        fps: f64,
        first: f64,
        last: f64,
        frame: f64,
    }

    struct Connection {
        index: u32,
        node: String,
    }

    struct Mesh {
        /// Three numbers each.
        points: Vec<f64>,
        /// How many corners each face has.
        counts: Vec<u32>,
        corners: Vec<u32>,
        /// Red, green and blue for each point, which are -1 where it is not painted. Or empty.
        colors: Vec<f32>,
    }

    struct Surface {
        us: Vec<f32>,
        vs: Vec<f32>,
        /// How many UVs each face has: one for each corner, or none.
        counts: Vec<u32>,
        corners: Vec<u32>,
        groups: Vec<String>,
        /// For each face an index into `groups`, or else past their end.
        members: Vec<u32>,
    }

    struct Weight {
        point: u32,
        influence: u32,
        weight: f64,
    }

    /// Empty for a mesh that has none.
    struct Uvs<'a> {
        us: &'a [f32],
        vs: &'a [f32],
        corners: &'a [u32],
    }

    struct Curve {
        degree: u32,
        knots: Vec<f64>,
        /// Four numbers each.
        points: Vec<f64>,
    }

    /// The type of a plug that is set to numbers.
    enum Number {
        Flag,
        Whole,
        Double,
        Float,
        Length,
        Angle,
    }

    enum Style {
        Wire,
        Lines,
        Painted,
        Lit,
    }

    /// One geometry. A list that its style does not use is empty.
    struct Buffers<'a> {
        positions: &'a [f32],
        normals: &'a [f32],
        colors: &'a [f32],
        indices: &'a [u32],
        bounds: [f32; 6],
    }

    /// How a viewport sees a node.
    struct Sight {
        /// Its first visible instance, or empty if it has none.
        node: String,
        eye: [f64; 3],
        wire: [f32; 4],
    }

    extern "Rust" {
        type Session;
        type View;

        fn tables() -> Result<Tables>;
        fn start() -> Result<Box<Session>>;
        fn stop(session: Box<Session>) -> Result<()>;
        fn new_view() -> Box<View>;

        fn run(
            self: &Session,
            command: usize,
            flags: &[GivenFlag],
            objects: &[String],
            scene: &Scene,
            edit: Pin<&mut Edit>,
            console: Pin<&mut Console>,
        ) -> Result<Reply>;
        fn saved(self: &Session, scene: &Scene) -> Result<()>;
        fn forget(self: &Session, view: &mut View) -> Result<()>;
        fn draw(
            self: &Session,
            view: &mut View,
            sight: &Sight,
            scene: &Scene,
            canvas: Pin<&mut Canvas>,
            console: Pin<&mut Console>,
        ) -> Result<()>;
    }

    unsafe extern "C++" {
        include!("polloi/host.h");

        type Scene;
        fn setup(self: &Scene) -> Result<Setup>;
        /// With `locators`, only plug-in locators need be looked at.
        fn nodes(self: &Scene, kind: &str, locators: bool) -> Result<Vec<String>>;
        /// Every node and instance whose own name is `leaf`.
        fn named(self: &Scene, leaf: &str) -> Result<Vec<String>>;
        fn exists(self: &Scene, node: &str) -> Result<bool>;
        fn kind(self: &Scene, node: &str) -> Result<String>;
        fn children(self: &Scene, node: &str) -> Result<Vec<String>>;
        fn selection(self: &Scene) -> Result<Vec<String>>;
        /// In any order.
        fn sources(self: &Scene, plug: &Plug) -> Result<Vec<Connection>>;
        /// Each plug's number on the first frame, then on the next.
        fn numbers(self: &Scene, plugs: &[Plug], time: bool, frames: &[f64]) -> Result<Vec<f64>>;
        fn text(self: &Scene, plug: &Plug) -> Result<String>;
        fn matrices(self: &Scene, plug: &Plug, frames: &[f64]) -> Result<Vec<f64>>;
        fn mesh(self: &Scene, plug: &Plug, frames: &[f64]) -> Result<Mesh>;
        fn curve(self: &Scene, plug: &Plug, frames: &[f64]) -> Result<Curve>;
        fn vectors(self: &Scene, plug: &Plug) -> Result<Vec<f64>>;
        fn surface(self: &Scene, shape: &str) -> Result<Surface>;
        fn weights(self: &Scene, cluster: &str) -> Result<Vec<Weight>>;

        type Edit;
        /// An empty `parent` is the world.
        fn create(
            self: Pin<&mut Edit>,
            kind: &str,
            name: &str,
            dag: bool,
            parent: &str,
        ) -> Result<String>;
        fn remove(self: Pin<&mut Edit>, node: &str) -> Result<()>;
        #[cxx_name = "setNumbers"]
        fn set_numbers(self: Pin<&mut Edit>, plug: &Plug, of: Number, all: &[f64]) -> Result<()>;
        #[cxx_name = "setText"]
        fn set_text(self: Pin<&mut Edit>, plug: &Plug, text: &str) -> Result<()>;
        #[cxx_name = "setMatrix"]
        fn set_matrix(self: Pin<&mut Edit>, plug: &Plug, matrix: &[f64]) -> Result<()>;
        /// A run of faces, or else all the vertices, of which there are `end`.
        #[cxx_name = "setComponents"]
        fn set_components(
            self: Pin<&mut Edit>,
            plug: &Plug,
            faces: bool,
            start: i32,
            end: i32,
        ) -> Result<()>;
        fn connect(self: Pin<&mut Edit>, from: &Plug, to: &Plug, append: bool) -> Result<()>;
        fn disconnect(self: Pin<&mut Edit>, plug: &Plug) -> Result<()>;
        fn keys(
            self: Pin<&mut Edit>,
            curve: &str,
            frames: &[f64],
            values: &[f64],
            stepped: bool,
        ) -> Result<()>;
        fn mesh(
            self: Pin<&mut Edit>,
            name: &str,
            parent: &str,
            points: &[f32],
            corners: &[u32],
            uvs: &Uvs,
            smooth: bool,
        ) -> Result<String>;
        fn curve(
            self: Pin<&mut Edit>,
            name: &str,
            parent: &str,
            curve: &Curve,
            periodic: bool,
        ) -> Result<String>;
        /// `counts` says how many of the influences and weights belong to each vertex.
        fn weights(
            self: Pin<&mut Edit>,
            cluster: &str,
            counts: &[u32],
            influences: &[u32],
            weights: &[f64],
        ) -> Result<()>;
        fn select(self: Pin<&mut Edit>, nodes: &[String]) -> Result<()>;
        fn reference(self: Pin<&mut Edit>, file: &str, space: &str) -> Result<()>;
        fn unreference(self: Pin<&mut Edit>, space: &str) -> Result<()>;
        fn python(self: Pin<&mut Edit>, expression: &str) -> Result<String>;

        type Console;
        /// False once Esc has been pressed.
        fn progress(self: Pin<&mut Console>, percent: i32) -> Result<bool>;
        fn warning(self: Pin<&mut Console>, text: &str) -> Result<()>;
        fn note(self: Pin<&mut Console>, text: &str) -> Result<()>;

        type Canvas;
        /// Makes a render item, which shows nothing until it is placed.
        fn add(self: Pin<&mut Canvas>, key: u32, style: Style) -> Result<()>;
        /// Frees a render item, if there is one.
        fn remove(self: Pin<&mut Canvas>, key: u32) -> Result<()>;
        fn tint(self: Pin<&mut Canvas>, key: u32, color: &[f32]) -> Result<()>;
        fn upload(self: Pin<&mut Canvas>, key: u32, buffers: &Buffers) -> Result<()>;
        /// With no matrices it is hidden. `colors` is empty, or has four numbers for each matrix.
        fn place(self: Pin<&mut Canvas>, key: u32, matrices: &[f64], colors: &[f32]) -> Result<()>;
    }
}
