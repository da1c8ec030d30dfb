//! The settings of agents: of a type, of a placement, and of one alone.

use glam::{DVec2, DVec3};

use super::Unit::{Angle, Length, Speed, Time};
use super::declaration::{choices, section};
use super::{AgentName, Color, Costs, MOST_AGENTS, Span, Variables};
use crate::{Choose, Side};

/// How agents move among each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Movement {
    /// As people on foot.
    Pedestrian,
    /// By velocity obstacles.
    Orca,
    /// By forces between neighbours.
    SocialForce,
    /// As fields carry them.
    Particles,
    /// Flying or swimming, in three dimensions.
    Flock,
}

impl Movement {
    /// Whether fields carry those who move so.
    pub fn is_carried(self) -> bool {
        matches!(self, Self::Particles | Self::Flock)
    }
}

/// A pattern of places.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Formation {
    /// Ranks and files.
    Grid,
    /// Ranks, with every other one shifted by half a place.
    Staggered,
    /// One in front, and one more in each rank behind.
    Wedge,
    /// Circles, facing their centre.
    Ring,
}

choices!(Movement { Pedestrian = "pedestrian" 0, Orca = "orca" 1, SocialForce = "social_force" 2, Particles = "particles" 3, Flock = "flock" 4, });
choices!(Side { Any = "any" 0, Left = "left" 1, Middle = "middle" 2, Right = "right" 3, });
choices!(Choose { Nearest = "nearest" 0, Random = "random" 1, });
choices!(Formation { Grid = "grid" 0, Staggered = "staggered" 1, Wedge = "wedge" 2, Ring = "ring" 3, });

section! {
    /// A kind of agent.
    AgentTypeSettings "[[agent_type]]" {
        /// What placements call it.
        name: String, "nam";
        /// The radius that others and walls keep out of.
        radius: Span = Span(0.25, 0.25), "rad".unit(Length).range(0.01, 20.0);
        /// The speed that it prefers.
        speed: Span = Span(1.3, 1.3), "spd".unit(Speed).range(0.0, 50.0);
        /// A character file, or `"fish"`. With none, the built-in mannequin, or for a flock the fish.
        character: Option<String>, "chr";
        /// Its scale, which multiplies its character's `size`. Its `radius` and `speed` stay as given.
        size: Span = Span(1.0, 1.0), "siz".range(0.05, 20.0);
        /// How it moves among others.
        movement: Movement = Movement::Pedestrian, "mvt";
        /// With `orca`, whether it leaves half of each avoidance to the other, or takes it all.
        reciprocal: bool = true, "rcp";
        /// With `pedestrian`, how much it goes with the flow in a dense crowd. 0 is not at all.
        streams: f64 = 1.0, "stm".range(0.0, 5.0);
        /// In a flock, how strongly it keeps its distance from its neighbours.
        separation: f64 = 1.0, "sep".range(0.0, 10.0);
        /// In a flock, how strongly it goes the way that its neighbours go.
        alignment: f64 = 1.0, "alg".range(0.0, 10.0);
        /// In a flock, how strongly it keeps with its neighbours.
        cohesion: f64 = 1.0, "coh".range(0.0, 10.0);
        /// In a flock, how far away its neighbours may be.
        flock_range: f64 = 4.0, "flr".unit(Length).range(0.01, 1000.0);
        /// In a flock, the most degrees that it turns in a second, unless it flees.
        turn_rate: f64 = 180.0, "tnr".range(5.0, 1440.0);
        /// In a flock, how far it leans into a turn. 1 is as an aircraft does, and 0 is not at all.
        banking: f64 = 1.0, "bnk".range(0.0, 10.0);
        /// In a flock, whether it bumps into others who do, as a rigid body of its own length and
        /// girth. If not, it is kept clear of them as a ball of its radius.
        collides: bool = false, "cld";
        /// In a flock, the name of a bound that it stays in, or of a path that it goes along.
        inside: Option<String>, "isd";
        /// In a flock, the name of an agent type that it flees.
        flees: Option<String>, "fls";
        /// How near those that it `flees` come before it does.
        flee_range: f64 = 3.0, "fer".unit(Length).range(0.01, 1000.0);
        /// In a flock, the name of an agent type of which it chases the nearest.
        chases: Option<String>, "chz";
        /// How firmly it clears a lane ahead of itself. 1 is usual, and 0 is not at all.
        aggression: f64 = 0.0, "agr".range(0.0, 5.0);
        /// How far others stand back from `priority_at` as it nears. 1 is 1.5 m, and 0 is not at all.
        priority: f64 = 0.0, "pri".range(0.0, 5.0);
        /// The name or a tag of the spots, such as doors, at which it has `priority`.
        priority_at: Option<String>, "pat";
        /// How far others keep from it and from its trail. 1 is usual, and 0 is not at all.
        authority: f64 = 0.0, "aut".range(0.0, 5.0);
        /// How far it keeps strangers from its master, or with none from itself. 1 is usual, and 0
        /// is not at all.
        protection: f64 = 0.0, "ptc".range(0.0, 5.0);
        /// Where two both have aggression, priority, authority or protection, only one of lower rank
        /// gives way.
        rank: i32 = 0, "rnk".range(-1000.0, 1000.0);
        /// Whether it finds a way round walls to its goal. If not, it walks straight there.
        navigate: bool = true, "nav";
        /// The gap that its route keeps between its `radius` and the walls, where there is room.
        clearance: f64 = 0.3, "cle".unit(Length).range(0.0, 100.0);
        /// The side of a passage that its route keeps to.
        side: Side = Side::Any, "sid";
        /// How much of its route it may skip, to head for a later point that it can see.
        shortcut: f64 = 3.0, "sct".unit(Length).range(0.1, 1000.0);
        /// What regions cost it, by name or else by tag, such as `{ grass = 3, road = 10 }`.
        costs: Costs = Costs::default(), "cts".range(0.1, 1000.0);
        /// How much it prefers a longer route to a jammed one. With 0, not at all.
        avoid_jams: f64 = 0.0, "avj".range(0.0, 100.0);
        /// Whether it falls when it is struck, and gets up again, with no rule to say so.
        ragdoll: bool = false, "rgd";
        /// Whether it falls as a rag-doll when it is beaten, in place of playing its `fall`.
        ragdoll_when_beaten: bool = false, "rwb";
        /// How firmly it holds its pose as it falls. With 0 it drops like a sack.
        muscles: f64 = 0.5, "mus".range(0.0, 1.0);
        /// With `ragdoll`, how long it lies at rest before it gets up.
        lie_time: Span = Span(0.5, 2.0), "lie".unit(Time).range(0.0, 1e6);
        /// A `.brain` file, or the name of a preset. With no brain, it walks to its goal.
        brain: Option<String>, "brn";
        /// The text of a brain, in place of `brain`.
        rules: Option<String>, "rls";
        /// The side that it is on. Those on other teams are its enemies.
        team: Option<String>, "tem";
        /// Whether it steers round others without being told to by rules.
        avoid: bool = true, "avd";
        /// What its brain's variables and settings start at, in the shot's units, such as
        /// `{ energy = [80, 120] }`.
        variables: Variables = Variables::default(), "vrs";
    }
}

section! {
    /// A group of agents: in an `area`, in a `formation`, along a `curve`, on a `mesh`, in a
    /// `volume`, or at the `points` of a table.
    PlacementSettings "[[placement]]" {
        /// Keeps its agents' random numbers when placements are added or reordered. With none, it
        /// is named by its place in the shot, from `placement1`.
        name: Option<String>, "nam";
        /// The name of an agent type.
        r#type: String, "typ";
        /// How many, unless they come from a table.
        count: Option<usize>, "cnt".range(0.0, MOST_AGENTS as f64);
        /// An outline to scatter them in, clear of each other and of walls.
        area: Vec<DVec2>, "are".unit(Length);
        /// Where there are several storeys, an area is on the ground nearest this height.
        height: f64 = 0.0, "hgt".unit(Length);
        /// A pattern to stand them in.
        formation: Option<Formation>, "frm";
        /// The middle of a formation's front rank, or the centre of a ring.
        at: Option<DVec3>, "pos".unit(Length);
        /// Agents in each rank, or in the innermost ring. With none, a square block or one ring.
        columns: Option<usize>, "col".range(1.0, MOST_AGENTS as f64);
        /// Between neighbours in a formation.
        spacing: f64 = 1.0, "spc".unit(Length).range(0.01, 1000.0);
        /// How far each may stand from its exact place in a formation, or on a curve with no width.
        jitter: f64 = 0.0, "jit".unit(Length).range(0.0, 1000.0);
        /// Points of a line to stand them along. It is closed if it ends where it starts.
        curve: Vec<DVec3>, "crv".unit(Length);
        /// The width of a band along the curve to scatter them in. With none, they are evenly
        /// spaced on the curve itself.
        width: f64 = 0.0, "wid".unit(Length).range(0.0, 1000.0);
        /// How many rows share the `count` on a curve with no width. The first is on the curve and
        /// the rest are to its right. Several rows, or seats, face its left.
        rows: usize = 1, "rws".range(1.0, 1000.0);
        /// How far each row of a curve is behind the one before.
        tread: f64 = 0.85, "trd".unit(Length).range(0.01, 1000.0);
        /// How far each row of a curve is above the one before.
        rise: f64 = 0.0, "ris".unit(Length).range(-1000.0, 1000.0);
        /// Whether they sit where they are put, at that height, and never move from there.
        seats: bool = false, "sts";
        /// An OBJ file to scatter them on, more densely where its vertex colours are brighter.
        mesh: Option<String>, "msh";
        /// For a flock, the name of a bound or a path to scatter them in.
        volume: Option<String>, "vlm";
        /// A table with the columns `x,y,z`, and any of `heading,speed,radius,goal_x,goal_y,goal_z`.
        points: Option<String>, "pts";
        /// The way that they and their formation face: 0 is +Z (-Y if Z is up) and 90 is +X. With
        /// none, they face their goal, or else along their curve.
        heading: Option<f64>, "hdg".unit(Angle);
        /// The name of the spot that they go to, or a tag of several. With no goal of any kind, they
        /// stand.
        goal: Option<String>, "gol";
        /// Which open spot each takes, where `goal` is a tag.
        choose: Choose = Choose::Nearest, "chs";
        /// Gives each a goal of its own, this far from its start, so that a block keeps its shape.
        goal_offset: Option<DVec3>, "gof".unit(Length);
        /// Points of a smooth curve that they roughly follow to their goal, or else to its end.
        route: Vec<DVec3>, "rte".unit(Length);
        /// The share of them who walk in social groups.
        in_groups: f64 = 0.0, "igr".range(0.0, 1.0);
        /// The fewest and the most in a social group. Each size is half as common as the one before.
        group_size: Span = Span(2.0, 5.0), "gsz".range(2.0, 5.0);
        /// Whether a formation keeps its shape as it goes, behind its `master` or else its first agent.
        hold_ranks: bool = false, "hrk";
        /// The colour that their shirts vary about. With none, all colours.
        color: Option<Color>, "clr".range(0.0, 1.0);
        /// Overrides the agent type's radius.
        radius: Option<Span>, "rad".unit(Length).range(0.01, 20.0);
        /// Overrides the agent type's speed.
        speed: Option<Span>, "spd".unit(Speed).range(0.0, 50.0);
        /// Overrides the agent type's character file.
        character: Option<String>, "chr";
        /// Overrides the agent type's brain, with a `.brain` file or the name of a preset.
        brain: Option<String>, "brn";
        /// Overrides the agent type's brain, with the text of another.
        rules: Option<String>, "rls";
        /// Overrides the agent type's team.
        team: Option<String>, "tem";
        /// Overrides whether they steer round others without being told to by rules.
        avoid: Option<bool>, "avd";
        /// Overrides the variables that it names, and keeps the rest.
        variables: Variables = Variables::default(), "vrs";
        /// The agent that their rules call their master: an identity such as `"north/12"`, a
        /// placement's name for its first agent, or an agent's number. It may be one of them.
        master: Option<AgentName>, "mst";
    }
}

section! {
    /// Settings of one agent, in place of those of its placement and its type.
    OverrideSettings "[[override]]" {
        /// An identity such as `"north/12"`, which outlasts changes to other placements, or an
        /// agent's number.
        agent: AgentName, "agn";
        /// Overrides its radius.
        radius: Option<Span>, "rad".unit(Length).range(0.01, 20.0);
        /// Overrides its speed.
        speed: Option<Span>, "spd".unit(Speed).range(0.0, 50.0);
        /// Overrides its character file.
        character: Option<String>, "chr";
        /// Overrides its brain, with a `.brain` file or the name of a preset.
        brain: Option<String>, "brn";
        /// Overrides its brain, with the text of another.
        rules: Option<String>, "rls";
        /// Overrides its team.
        team: Option<String>, "tem";
        /// Overrides whether it steers round others without being told to by rules.
        avoid: Option<bool>, "avd";
        /// Overrides the variables that it names, and keeps the rest.
        variables: Variables = Variables::default(), "vrs";
        /// Overrides its master, with an identity, a placement's name or an agent's number.
        master: Option<AgentName>, "mst";
        /// Overrides its goal, with the name or the tag of a spot.
        goal: Option<String>, "gol";
    }
}
