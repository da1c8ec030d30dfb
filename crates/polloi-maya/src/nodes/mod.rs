//! The node table. Every node is a locator under a transform of its own.

mod agents;
mod field;
mod force;
mod layers;
mod set;

use std::sync::LazyLock;

use polloi_shot::settings::ShotSettings;

use crate::attribute::Kind::{File, Flag, Link, Number, Revision, Text, Time, Whole};
use crate::attribute::{Attribute, START_END};
pub use agents::{AGENT_TYPE, EMITTER, LAYOUTS, NONE, OVERRIDE, PLACEMENT};
pub use field::FIELD;
pub use force::FORCE;
pub use layers::{LAYER, PIN};
pub use set::{ATTRIBUTE, BOUND, FORMS, GROUND, PATH, REGION, ROAD, SHAPE, SPOT, UNNUMBERED};

/// One type of node.
#[derive(Debug)]
pub struct NodeType {
    /// Its name in Maya.
    pub name: &'static str,
    /// What `polloiCreate` and the solver's attributes call it.
    pub word: &'static str,
    /// Its type id, counted from the base that the plug-in is built with. Scenes store it.
    pub id: u32,
    /// What it is for.
    pub help: &'static str,
    /// In the order in which they are shown.
    pub attributes: Vec<Attribute>,
}

impl NodeType {
    /// Whether it has an attribute with this long name.
    pub fn has(&self, long: &str) -> bool {
        self.attributes.iter().any(|attribute| attribute.long == long)
    }

    /// Whether it is a placement or an emitter.
    pub fn has_agents(&self) -> bool {
        self.has("layout")
    }

    /// Whether it is a layer or a pin, which belong to a cache and to no solver.
    pub fn edits_a_cache(&self) -> bool {
        [LAYER.id, PIN.id].contains(&self.id)
    }

    /// The attribute that `polloiCreate` gives its `file` to.
    pub fn file(&self) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.kind == File)
    }

    /// The attribute with this long name, which it must have.
    pub fn attribute(&self, long: &str) -> &Attribute {
        let found = self.attributes.iter().find(|attribute| attribute.long == long);
        found.unwrap_or_else(|| panic!("{} has no `{long}`", self.name))
    }
}

/// Every type, in order of id.
pub fn all() -> [&'static NodeType; 18] {
    [
        &SOLVER,
        &AGENT_TYPE,
        &PLACEMENT,
        &GROUND,
        &SPOT,
        &SHAPE,
        &CACHE,
        &BOUND,
        &ROAD,
        &PATH,
        &ATTRIBUTE,
        &OVERRIDE,
        &EMITTER,
        &REGION,
        &FIELD,
        &FORCE,
        &LAYER,
        &PIN,
    ]
}

/// The types that `polloiCreate` makes.
pub fn creatable() -> impl Iterator<Item = &'static NodeType> {
    all().into_iter().filter(|kind| !kind.edits_a_cache())
}

/// The types that a solver has any number of.
pub fn members() -> impl Iterator<Item = &'static NodeType> {
    creatable().filter(|kind| ![SOLVER.id, CACHE.id].contains(&kind.id))
}

/// The type with this name in Maya.
pub fn named(name: &str) -> Option<&'static NodeType> {
    all().into_iter().find(|kind| kind.name == name)
}

fn node(
    (name, word, id): (&'static str, &'static str, u32),
    help: &'static str,
    mut attributes: Vec<Attribute>,
) -> NodeType {
    attributes.push(Attribute::new("revision", "rvn", Revision).hidden());
    NodeType { name, word, id, help, attributes }
}

fn enable() -> Attribute {
    Attribute::new("enable", "enb", Flag).default(&[1.0]).help("Whether it is in the shot.")
}

fn name() -> Attribute {
    Attribute::new("name", "nam", Text).help("What rules call it. With none, its transform's name.")
}

/// The shot.
pub static SOLVER: LazyLock<NodeType> = LazyLock::new(|| {
    let of = |name, kind| Attribute::of(&ShotSettings::section(), name, kind);
    let attributes = vec![
        of("frames", Whole).parts(START_END),
        of("seed", Whole),
        of("step", Number).help("Seconds between steps of the simulation."),
        of("preroll", Number).help("Seconds simulated before the first frame."),
        of("units", Number).help("The unit of bare lengths in its rules and variables, of its tables, and of its shot file, CSV and USD."),
        of("up", Number).help("The up axis that the scene was made with."),
        of("max_slope", Number),
        of("step_height", Number),
        of("headroom", Number),
        of("cast", File),
        of("replay", File),
        of("resimulate", Text).help("The placements and emitters that are simulated again, with commas between them, while the rest replay."),
        of("percentage", Number),
        of("script", File),
        of("on_start", Text),
        of("on_step", Text),
        of("on_end", Text),
        of("camera", Link),
        Attribute::new("cache", "cah", Link).help("The node that plays its simulations."),
        of("agent_type", Link).many(),
        of("placement", Link).many(),
        of("emitter", Link).many(),
        of("ground", Link).many(),
        of("region", Link).many(),
        of("spot", Link).many(),
        of("shape", Link).many(),
        of("bound", Link).many(),
        of("road", Link).many(),
        of("path", Link).many(),
        of("field", Link).many(),
        of("force", Link).many(),
        of("attribute", Link).many(),
        of("override", Link).many(),
        Attribute::new("takes", "tks", Text).hidden(),
    ];
    node(("polloiSolver", "solver", 0), "A shot: its frames, its camera and its nodes.", attributes)
});

/// Playback of a cache.
pub static CACHE: LazyLock<NodeType> = LazyLock::new(|| {
    let count = |long, short, default| {
        Attribute::new(long, short, Whole).default(&[default]).range(0.0, 1e7)
    };
    let attributes = vec![
        Attribute::new("file", "fil", File).help("The cache."),
        Attribute { keyable: true, ..Attribute::new("time", "tim", Time) }.help("The frame shown."),
        count("posed", "psd", 2000.0).help("How many of the nearest agents are posed exactly."),
        count("skinned", "skn", 100.0).help("How many of the nearest of those are skinned."),
        Attribute::new("picked", "pkd", Text).help("The picked agents, such as `1,5-9`."),
        Attribute::new("hideBaked", "hbk", Flag)
            .default(&[1.0])
            .help("Whether the agents of the last bake are left out."),
        Attribute::new("showMap", "shm", Flag).help("Whether the corridor map is drawn."),
        Attribute::new("showRoutes", "shr", Flag).help(
            "Whether the routes of the picked agents, or else of up to 200, are drawn. The shot is \
             simulated again to find them.",
        ),
        Attribute::new("showRegions", "shg", Flag).help("Whether its shot's regions are drawn."),
        Attribute::new("layers", "lys", Link).many().help("Its edit layers, lowest first."),
        Attribute::new("bakedAgents", "bka", Text).hidden(),
        Attribute::new("bakedGroup", "bkg", Link).hidden(),
        Attribute::new("baked", "bkd", Link).many().hidden(),
        Attribute::new("bakedRigs", "bkr", Link).many().hidden(),
    ];
    let help = "Shows a cache in the viewport, where it was simulated, whatever its transform.";
    node(("polloiCache", "cache", 6), help, attributes)
});
