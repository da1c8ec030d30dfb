//! The settings of an emitter, which is a placement whose agents come in one by one.

use glam::{DVec2, DVec3};

use super::Unit::{Angle, Length, Speed};
use super::declaration::section;
use super::{AgentName, Color, Key, MOST_AGENTS, PlacementSettings, Span, Variables};
use crate::Choose;

section! {
    /// Agents who come in one by one, in an `area` or along a `curve`.
    EmitterSettings "[[emitter]]" {
        /// Keeps its agents' random numbers when emitters are added or reordered. With none, it is
        /// named by its place in the shot, from `emitter1`.
        name: Option<String>, "nam";
        /// The name of an agent type.
        r#type: String, "typ";
        /// How many come in a second, from the start of the preroll.
        rate: f64 = 1.0, "rat".range(0.0, 1e5).keyable();
        /// It stops after this many. With none, it never does.
        count: Option<usize>, "cnt".range(0.0, MOST_AGENTS as f64);
        /// An outline that they appear in, clear of walls. One whose place is taken waits.
        area: Vec<DVec2>, "are".unit(Length);
        /// Where there are several storeys, an area is on the ground nearest this height.
        height: f64 = 0.0, "hgt".unit(Length);
        /// Points of a line that they appear on, such as a doorway.
        curve: Vec<DVec3>, "crv".unit(Length);
        /// The width of a band along the curve that they appear in.
        width: f64 = 0.0, "wid".unit(Length).range(0.0, 1000.0);
        /// The way that they face: 0 is +Z (-Y if Z is up) and 90 is +X. With none, they face the
        /// way that they go.
        heading: Option<f64>, "hdg".unit(Angle);
        /// The name of the spot that they go to, or a tag of several.
        goal: Option<String>, "gol";
        /// Which open spot each takes, where `goal` is a tag.
        choose: Choose = Choose::Nearest, "chs";
        /// Gives each a goal of its own, this far from its start.
        goal_offset: Option<DVec3>, "gof".unit(Length);
        /// Points of a smooth curve that they roughly follow to their goal, or else to its end.
        route: Vec<DVec3>, "rte".unit(Length);
        /// The share of them who walk in social groups.
        in_groups: f64 = 0.0, "igr".range(0.0, 1.0);
        /// The fewest and the most in a social group. Each size is half as common as the one before.
        group_size: Span = Span(2.0, 5.0), "gsz".range(2.0, 5.0);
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
        /// placement's name for its first agent, or an agent's number.
        master: Option<AgentName>, "mst";
        /// Keys such as `{ frame = 1, rate = 2 }`.
        keys: Vec<Key>, "kys";
    }
}

impl EmitterSettings {
    /// The placement that it is, but for when its agents come in and how many there are.
    pub fn placement(&self) -> PlacementSettings {
        let own = self.clone();
        PlacementSettings {
            name: own.name,
            count: own.count,
            area: own.area,
            height: own.height,
            curve: own.curve,
            width: own.width,
            heading: own.heading,
            goal: own.goal,
            choose: own.choose,
            goal_offset: own.goal_offset,
            route: own.route,
            in_groups: own.in_groups,
            group_size: own.group_size,
            color: own.color,
            radius: own.radius,
            speed: own.speed,
            character: own.character,
            brain: own.brain,
            rules: own.rules,
            team: own.team,
            avoid: own.avoid,
            variables: own.variables,
            master: own.master,
            ..PlacementSettings::plain(own.r#type, own.source)
        }
    }
}

impl PlacementSettings {
    /// One with a `type` and nothing else.
    fn plain(agent_type: String, source: super::Source) -> Self {
        let value = |data| super::Value { data, place: source.place.clone() };
        let entries = vec![("type".into(), value(super::Data::Text(agent_type)))];
        let plain = Self::from_table(&value(super::Data::Table(entries)), Default::default());
        Self { source, ..plain.expect("only `type` is required") }
    }

    /// Whether it stands for an emitter.
    pub(crate) fn emits(&self) -> bool {
        self.source.title == "[[emitter]]"
    }
}
