//! The nodes that agents walk on, keep clear of and perceive.

use std::sync::LazyLock;

use polloi_shot::settings::{
    AttributeSettings, BoundSettings, GroundSettings, PathSettings, RegionSettings, RoadSettings,
    Section, ShapeSettings, SpotSettings,
};

use super::{NodeType, enable, name, node};
use crate::attribute::Kind::{Choice, Curve, File, Flag, Length, Mesh, Number, Text, Whole};
use crate::attribute::{Attribute, RADIUS_LENGTH, WIDTH_DEPTH, XYZ};

/// The `number` of a node that has been given none.
pub const UNNUMBERED: i32 = -1;

/// Adds what rules find a node by.
fn labelled(section: &Section, mut attributes: Vec<Attribute>) -> Vec<Attribute> {
    let (number, none) = (Attribute::of(section, "number", Whole), UNNUMBERED.into());
    let most = number.range.map_or(f64::MAX, |range| range.1);
    attributes.extend([
        name(),
        number
            .default(&[none])
            .range(none, most)
            .help("What rules find it by, besides its name. With -1, its place among its kind."),
        Attribute::of(section, "tags", Text)
            .help("Words by which rules choose among its kind, with commas between them."),
    ]);
    attributes
}

/// A piece of ground.
pub static GROUND: LazyLock<NodeType> = LazyLock::new(|| {
    let of = |name, kind| Attribute::of(&GroundSettings::section(), name, kind);
    let attributes = vec![
        enable(),
        of("mesh", Mesh).help("Any mesh. Its edges, and faces steeper than the solver's `maxSlope`, are walls."),
        of("height_map", File).help(
            "In place of a mesh, a grey PNG seen from above. The transform is at its middle and its black.",
        ),
        of("size", Number).default(&[10_000.0]).parts(WIDTH_DEPTH),
        of("relief", Number).default(&[1000.0]),
    ];
    node(("polloiGround", "ground", 3), "One piece of what agents walk on.", attributes)
});

/// A part of the ground with a cost of its own.
pub static REGION: LazyLock<NodeType> = LazyLock::new(|| {
    let of = |name, kind| Attribute::of(&RegionSettings::section(), name, kind);
    let attributes = vec![
        enable(),
        of("cost", Number),
        Attribute::new("size", "siz", Length)
            .default(&[1000.0])
            .parts(WIDTH_DEPTH)
            .range(1.0, 4e6)
            .help("The sides of its rectangle, where it has no curve."),
        Attribute::new("curve", "crv", Curve).help("Its outline, in place of a rectangle."),
        name().help("What an agent type's `costs` call it. With none, its transform's name."),
        of("tags", Text).help("Words by which `costs` name several, with commas between them."),
    ];
    let help = "A part of the ground that agents prefer or shun, on the storey nearest to it.";
    node(("polloiRegion", "region", 13), help, attributes)
});

/// A goal or an exit.
pub static SPOT: LazyLock<NodeType> = LazyLock::new(|| {
    let of = |name, kind| Attribute::of(&SpotSettings::section(), name, kind);
    let attributes = vec![
        of("radius", Number),
        of("remove", Flag),
        Attribute::new("useRate", "urt", Flag).help("Whether this exit is limited to its `rate`."),
        of("rate", Number)
            .default(&[1.0])
            .help("The most that an exit lets out in a second, while the rest wait. 0 closes it."),
    ];
    let attributes = labelled(&SpotSettings::section(), attributes);
    node(("polloiSpot", "spot", 4), "A goal or an exit, at its transform.", attributes)
});

/// The words of a shape's `form`.
pub const FORMS: &[(&str, i16)] = &[("box", 0), ("sphere", 1), ("capsule", 2), ("hull", 3)];

/// A kinematic or a free shape.
pub static SHAPE: LazyLock<NodeType> = LazyLock::new(|| {
    let of = |name, kind| Attribute::of(&ShapeSettings::section(), name, kind);
    let attributes = vec![
        enable(),
        Attribute::new("form", "fom", Choice(FORMS)).help("What it is."),
        of("box", Number).default(&[200.0]).parts(XYZ),
        of("sphere", Number).default(&[100.0]),
        of("capsule", Number).default(&[50.0, 200.0]).parts(RADIUS_LENGTH),
        Attribute::new("mesh", "msh", Mesh)
            .help("The mesh that a hull wraps, as it is on the first frame. The hull moves with it."),
        of("avoid", Flag),
        of("free", Flag),
        of("mass", Number),
        of("bounce", Number),
        of("friction", Number),
        Attribute::new("useRelease", "url", Flag)
            .help("Whether a free shape follows its keys until `release`, and not only to the first frame."),
        of("release", Number).default(&[1.0]).help("The frame at which it leaves its keys."),
        Attribute::new("useVelocity", "uvl", Flag)
            .help("Whether a free shape is released with `velocity`, and not with that of its keys."),
        of("velocity", Number).parts(XYZ).help("The length that it covers in a second, in world space."),
    ];
    let help = "A solid that moves with its transform and never yields, unless it is `free`.";
    node(("polloiShape", "shape", 5), help, labelled(&ShapeSettings::section(), attributes))
});

/// A box that rules ask about.
pub static BOUND: LazyLock<NodeType> = LazyLock::new(|| {
    let section = BoundSettings::section();
    let size = Attribute::of(&section, "box", Number).default(&[500.0]).parts(XYZ);
    let attributes = vec![enable(), size.help("Its full size along its own X, Y and Z.")];
    let help = "A box at its transform, which rules ask about and which stops nobody.";
    node(("polloiBound", "bound", 7), help, labelled(&section, attributes))
});

/// What roads and paths both have.
fn way(section: &Section) -> Vec<Attribute> {
    let of = |name, kind| Attribute::of(section, name, kind);
    vec![
        enable(),
        Attribute { keyable: false, ..of("curve", Curve) }
            .help("Its middle. It flows from the curve's start to its end, and moves with it."),
        of("width", Number).help("From one edge to the other, however the curve is scaled."),
        of("flow_edge", Number),
        of("flow_orientation", Number),
    ]
}

/// A band on the ground.
pub static ROAD: LazyLock<NodeType> = LazyLock::new(|| {
    let section = RoadSettings::section();
    let help = "A band on the ground along a curve, for rules to follow.";
    node(("polloiRoad", "road", 8), help, labelled(&section, way(&section)))
});

/// A tube.
pub static PATH: LazyLock<NodeType> = LazyLock::new(|| {
    let section = PathSettings::section();
    let mut attributes = way(&section);
    attributes.push(
        Attribute { keyable: false, ..Attribute::of(&section, "widths", Text) }.help(
            "Multiply `width`, spread evenly from its start to its end, such as `1, 0.5, 2`.",
        ),
    );
    let help = "A tube about a curve, for rules to follow.";
    node(("polloiPath", "path", 9), help, labelled(&section, attributes))
});

/// A number that rules read.
pub static ATTRIBUTE: LazyLock<NodeType> = LazyLock::new(|| {
    let value = Attribute::of(&AttributeSettings::section(), "value", Number)
        .help("The number, which is not converted from any unit. Any attribute can drive it.");
    let help = "A number that changes over the shot, for rules to read.";
    node(("polloiAttribute", "attribute", 10), help, vec![value, name()])
});
