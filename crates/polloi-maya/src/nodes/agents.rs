//! The nodes that say who the agents are.

use std::sync::LazyLock;

use polloi_shot::settings::{
    AgentTypeSettings, EmitterSettings, OverrideSettings, PlacementSettings, Section,
};

use super::{NodeType, enable, name, node};
use crate::attribute::Kind::{
    Choice, Color, Curve, File, Flag, Length, Link, Matrix, Mesh, Number, Text, Whole,
};
use crate::attribute::{Attribute, MIN_MAX, RGB, WIDTH_DEPTH, XYZ};

/// The `brain`, `team`, `character` or `masterAgent` that takes one away, as empty text does in a
/// shot file. In a scene, empty text is what was never set.
pub const NONE: &str = "none";

/// The attributes that choose a brain and set its numbers.
fn thinking(section: &Section) -> [Attribute; 4] {
    let of = |name| Attribute::of(section, name, Text);
    [
        of("brain"),
        of("rules").help("The text of a brain, kept in the scene. It wins over `brain`."),
        of("variables").help(
            "What variables and settings start at, in the solver's `units`, such as `damage = 20, hp = 0 to 100`.",
        ),
        of("team"),
    ]
}

/// What a placement or an override may have in place of its agents' own. Text that is empty, and
/// a number whose switch is off, change nothing.
fn overriding(section: &Section) -> Vec<Attribute> {
    let switched = |long: &str, switch, short| {
        let help = format!("Whether `{long}` counts, in place of the agent type's.");
        [Attribute::new(switch, short, Flag).help(&help), AGENT_TYPE.attribute(long).clone()]
    };
    let mut attributes = Vec::from(thinking(section));
    attributes.extend([
        Attribute::of(section, "master", Link).help(
            "The placement, emitter or override whose first agent is their master. It may be this one.",
        ),
        Attribute::new("masterAgent", "mag", Text)
            .help("With no `master`, their master as an identity such as `north/12`, or a number."),
        Attribute::of(section, "character", File),
    ]);
    for own in attributes
        .iter_mut()
        .filter(|own| ["brain", "team", "character", "masterAgent"].contains(&&*own.long))
    {
        own.help += &format!(" `{NONE}` takes it away.");
    }
    attributes.extend(switched("radius", "useRadius", "urd"));
    attributes.extend(switched("speed", "useSpeed", "usp"));
    attributes.extend(switched("avoid", "useAvoid", "uav"));
    attributes
}

fn goal_tag() -> Attribute {
    Attribute::new("goalTag", "gtg", Text)
        .help("In place of `goal`, a tag of the spots that they choose among.")
}

/// A kind of agent.
pub static AGENT_TYPE: LazyLock<NodeType> = LazyLock::new(|| {
    let section = AgentTypeSettings::section();
    let of = |name, kind| Attribute::of(&section, name, kind);
    let mut attributes = vec![
        name(),
        of("radius", Number).parts(MIN_MAX),
        of("speed", Number).parts(MIN_MAX).help("The length that it prefers to cover in a second."),
        of("character", File),
        of("size", Number).parts(MIN_MAX),
        of("movement", Number),
        of("reciprocal", Flag),
        of("streams", Number),
        of("separation", Number),
        of("alignment", Number),
        of("cohesion", Number),
        of("flock_range", Number),
        of("turn_rate", Number),
        of("banking", Number),
        of("collides", Flag),
        of("inside", Text),
        of("flees", Text),
        of("flee_range", Number),
        of("chases", Text),
        of("aggression", Number),
        of("priority", Number),
        of("priority_at", Text),
        of("authority", Number),
        of("protection", Number),
        of("rank", Whole),
        of("avoid", Flag),
        of("navigate", Flag),
        of("clearance", Number),
        of("side", Number),
        of("shortcut", Number),
        of("costs", Text)
            .help("What regions cost it, by name or else by tag, such as `grass = 3, road = 10`."),
        of("avoid_jams", Number),
        of("ragdoll", Flag),
        of("ragdoll_when_beaten", Flag),
        of("muscles", Number),
        of("lie_time", Number)
            .parts(MIN_MAX)
            .help("Seconds that it lies at rest before it gets up."),
    ];
    attributes.extend(thinking(&section));
    node(("polloiAgentType", "agentType", 1), section.help, attributes)
});

/// The words of a placement's `layout`.
pub const LAYOUTS: &[(&str, i16)] = &[
    ("rectangle", 0),
    ("formation", 1),
    ("curve", 2),
    ("mesh", 3),
    ("transforms", 4),
    ("shells", 5),
    ("particles", 6),
    ("table", 7),
    ("area", 8),
    ("volume", 9),
];

/// A group of agents.
pub static PLACEMENT: LazyLock<NodeType> = LazyLock::new(|| {
    let of = |name, kind| Attribute::of(&PlacementSettings::section(), name, kind);
    let mut attributes = vec![
        enable(),
        of("name", Text)
            .help("Keeps its agents' random numbers when it is renamed. With none, its transform's name."),
        Attribute { long: "agentType".into(), ..of("type", Link) }
            .help("With none, the solver's only agent type."),
        Attribute::new("layout", "lay", Choice(LAYOUTS)).help("Where its agents start."),
        of("count", Whole).default(&[100.0]).help("How many, in a rectangle, area, formation or volume, or on a curve or mesh."),
        Attribute::new("size", "siz", Length)
            .default(&[1500.0])
            .parts(WIDTH_DEPTH)
            .range(1.0, 4e6)
            .help("The sides of a rectangle."),
        of("formation", Number),
        of("columns", Whole)
            .range(0.0, 1e7)
            .help("Agents in each rank, or in the innermost ring. With 0, a square block or one ring."),
        of("spacing", Number),
        of("jitter", Number),
        of("hold_ranks", Flag),
        of("rows", Whole),
        of("tread", Number),
        of("rise", Number),
        of("seats", Flag),
        of("curve", Curve).help("The line to stand them along, or the outline of an area."),
        of("width", Number),
        of("mesh", Mesh).help(
            "To scatter them on, more densely where its vertex colours are brighter, or to stand one on each shell of.",
        ),
        Attribute::new("transforms", "trs", Matrix).many().help("One agent stands at each."),
        Attribute::new("particles", "prt", Link).help("One agent stands at each of the initial state."),
        of("points", File),
        of("volume", Text),
        of("goal", Link).help("The spot that they go to."),
        goal_tag(),
        of("choose", Number).help("Which open spot each takes, of those with `goalTag`."),
        of("goal_offset", Number).parts(XYZ),
        of("route", Curve).help("A curve that they roughly follow to their goal, or else to its end."),
        of("in_groups", Number),
        of("group_size", Number).parts(MIN_MAX),
        Attribute::new("faceGoal", "fcg", Flag).default(&[1.0]).help(
            "Whether those with a goal start facing it. Others face as their transform or curve does.",
        ),
        Attribute::new("useColor", "ucl", Flag).help("Whether their shirts are shades of `color`."),
        of("color", Color)
            .parts(RGB)
            .default(&[0.75, 0.125, 0.125])
            .help("The colour that their shirts vary about."),
    ];
    attributes.extend(overriding(&PlacementSettings::section()));
    node(("polloiPlacement", "placement", 2), "A group of agents who start together.", attributes)
});

/// Agents who come in one by one.
pub static EMITTER: LazyLock<NodeType> = LazyLock::new(|| {
    let section = EmitterSettings::section();
    let same = |long| PLACEMENT.attribute(long).clone();
    const LAYOUTS: &[(&str, i16)] = &[("rectangle", 0), ("curve", 2), ("area", 8)];
    let mut attributes = Vec::from(["enable", "name", "agentType"].map(same));
    attributes.extend([
        Attribute::of(&section, "rate", Number),
        Attribute::new("useCount", "ucn", Flag).help("Whether it stops after `count`."),
        same("count").help("How many come in all."),
        Attribute::new("layout", "lay", Choice(LAYOUTS)).help("Where its agents appear."),
        same("size").default(&[400.0; 2]),
        same("curve").help("The line that they appear on, or the outline of an area."),
        Attribute::of(&section, "width", Number),
    ]);
    let shared = [
        "goal",
        "goalTag",
        "choose",
        "goalOffset",
        "route",
        "inGroups",
        "groupSize",
        "faceGoal",
        "useColor",
        "color",
    ];
    attributes.extend(shared.map(same));
    attributes.extend(overriding(&section));
    node(("polloiEmitter", "emitter", 12), "Agents who come in one by one.", attributes)
});

/// Settings of single agents.
pub static OVERRIDE: LazyLock<NodeType> = LazyLock::new(|| {
    let section = OverrideSettings::section();
    let mut attributes = vec![
        enable(),
        Attribute { long: "agents".into(), ..Attribute::of(&section, "agent", Text) }.help(
            "Whose settings they are: identities or numbers, such as `north/12, south/0-4, 7`.",
        ),
        Attribute::of(&section, "goal", Link)
            .help("The spot that they go to, in place of their own."),
        goal_tag(),
    ];
    attributes.extend(overriding(&section));
    let help = "Settings of a few agents, in place of those of their placement and type.";
    node(("polloiOverride", "override", 11), help, attributes)
});
