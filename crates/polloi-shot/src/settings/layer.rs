//! The settings of an edit layer.

use glam::{DVec2, DVec3};
use polloi_job::Result;

use super::Unit::{Angle, Length};
use super::declaration::section;
use super::field::Names;
use super::{AgentName, GroundSettings, Source, Span, Value};
use crate::{Space, Units, Up};

/// The version of the layer file that this build reads.
pub const LAYER_FORMAT: usize = 1;
/// The most times faster that keys may make anybody. A foot cannot land twice in a step.
const FASTEST: f64 = 4.0;

/// The kinds of edit, in the order in which a layer makes them, however its file is laid out.
pub const EDIT_KINDS: &[&str] = &[
    "merge",
    "stitch",
    "duplicate",
    "retime",
    "action",
    "scale",
    "turn",
    "move",
    "settle",
    "drag",
    "look_at",
    "joint",
    "looks",
    "hide",
];

/// Whom an edit is for: those who pass every test that is given.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "each is the setting with its name")]
pub struct Who<'a> {
    pub source: &'a Source,
    pub agents: &'a [AgentName],
    pub placement: Option<&'a str>,
    pub state: Option<&'a str>,
    pub region: &'a [DVec2],
    pub when: Option<Span>,
    pub share: f64,
    pub seed: u64,
}

/// Declares a kind of edit: its own settings, and then those that every edit has.
macro_rules! edit {
    ($(#[doc = $about:literal])+ $section:ident $title:literal { $($own:tt)* }) => {
        super::declaration::section! {
            $(#[doc = $about])+
            $section $title {
                $($own)*
                /// Only these: numbers, ranges such as `"5-9"`, identities and placements' names.
                agents: Vec<super::AgentName>, "ags";
                /// Only those of this placement, agent type or team.
                placement: Option<String>, "plc";
                /// Only those who are in this state.
                state: Option<String>, "sta";
                /// Only those who are within this outline.
                region: Vec<glam::DVec2>, "rgn".unit(super::Unit::Length);
                /// The frame, or the frames on any of which, `state` and `region` must hold. With
                /// none, any frame.
                when: Option<super::Span>, "whn";
                /// Only about this part of them, drawn by identity.
                share: f64 = 1.0, "shr".range(0.0, 1.0);
                /// Draws another `share`, and other numbers from ranges.
                seed: u64 = 0, "sed".range(0.0, 9e15);
                /// Whether the edit is left out.
                mute: bool = false, "mut";
                /// What it is for. It changes nothing.
                note: Option<String>, "nte";
            }
        }

        impl $section {
            /// Whom it is for.
            pub fn who(&self) -> super::Who<'_> {
                super::Who {
                    source: &self.source,
                    agents: &self.agents,
                    placement: self.placement.as_deref(),
                    state: self.state.as_deref(),
                    region: &self.region,
                    when: self.when,
                    share: self.share,
                    seed: self.seed,
                }
            }
        }
    };
}
pub(super) use edit;

section! {
    /// The settings at the top of a layer file. Its edits are made in this order.
    LayerSettings "layer" {
        /// The version of the layer file.
        format: usize = 1, "fmt".range(1.0, LAYER_FORMAT as f64);
        /// Whether the whole layer is left out.
        mute: bool = false, "mut";
        /// The unit of its lengths. With none, the shot's.
        units: Option<Units>, "unt";
        /// Its up axis. With none, the shot's.
        up: Option<Up>, "upa";
        /// Agents of other caches.
        merge: Vec<super::MergeSettings>, "mrg";
        /// Motion that carries on from the end of a group's own.
        stitch: Vec<super::StitchSettings>, "stc";
        /// Copies of agents.
        duplicate: Vec<DuplicateSettings>, "dup";
        /// Offsets and warps in time.
        retime: Vec<RetimeSettings>, "rtm";
        /// Actions in place of others.
        action: Vec<ActionSettings>, "act";
        /// Changes of size.
        scale: Vec<ScaleSettings>, "scl";
        /// Turns of whole paths.
        turn: Vec<TurnSettings>, "trn";
        /// Moves of whole paths.
        r#move: Vec<MoveSettings>, "mov";
        /// New ground.
        settle: Vec<SettleSettings>, "stl";
        /// Groups that are bent to meet pins.
        drag: Vec<super::DragSettings>, "drg";
        /// Things to look at.
        look_at: Vec<LookAtSettings>, "lka";
        /// Turns of single joints.
        joint: Vec<JointSettings>, "jnt";
        /// Other clothes, props and colours.
        looks: Vec<LooksSettings>, "lks";
        /// Who is not seen.
        hide: Vec<HideSettings>, "hid";
    }
}

edit! {
    /// Adds a copy of each agent, numbered after all who are there already.
    DuplicateSettings "[[duplicate]]" {
        /// What later edits call the copies. Those of `north` are the placement `NAME.north`.
        name: String, "nam";
        /// From each agent to its copy.
        by: DVec3 = DVec3::ZERO, "by".unit(Length);
        /// Whether a copy is dressed as its original. Otherwise it draws looks of its own.
        same_looks: bool = false, "slk";
    }
}

edit! {
    /// Changes when agents do what they do. They keep their paths, and step to suit their new pace.
    RetimeSettings "[[retime]]" {
        /// Frames by which they are later, or if it is negative earlier.
        delay: Span = Span(0.0, 0.0), "dly".range(-1e6, 1e6);
        /// How many times faster they go, from the first frame on.
        speed: Span = Span(1.0, 1.0), "spd".range(0.1, 4.0);
        /// In place of `speed`: pairs of a frame as it was, and the frame that it now falls on.
        keys: Vec<[f64; 2]>, "kys";
    }
}

edit! {
    /// Plays one action in place of another, or over some frames.
    ActionSettings "[[action]]" {
        /// The action to replace. With none, whatever they do.
        from: Option<String>, "frm";
        /// The action to play, or `"none"`.
        to: String, "to";
        /// The first and last frames. With none, the whole shot.
        frames: Option<Span>, "frs";
    }
}

edit! {
    /// Makes agents larger or smaller. They keep their paths, and step to suit their new legs.
    ScaleSettings "[[scale]]" {
        /// What their size is multiplied by.
        by: Span, "by".range(0.1, 10.0);
    }
}

edit! {
    /// Turns agents, with their whole paths, about the up axis.
    TurnSettings "[[turn]]" {
        /// To the left.
        degrees: f64, "deg".unit(Angle).range(-3600.0, 3600.0);
        /// The point to turn about. With none, the middle of where they start.
        about: Option<DVec3>, "abt".unit(Length);
    }
}

edit! {
    /// Moves agents, with their whole paths.
    MoveSettings "[[move]]" {
        /// How far. Walkers land on the nearest ground above or below.
        by: DVec3, "by".unit(Length).range(-5e4, 5e4);
    }
}

edit! {
    /// Stands agents on new ground. If they are everybody it replaces the shot's.
    SettleSettings "[[settle]]" {
        /// Its pieces, as in a shot.
        ground: Vec<GroundSettings>, "grd";
    }
}

edit! {
    /// Turns agents' heads to a point or to somebody.
    LookAtSettings "[[look_at]]" {
        /// The point.
        at: Option<DVec3>, "pos".unit(Length);
        /// The agent.
        agent: Option<AgentName>, "agt";
        /// The first and last frames. With none, the whole shot.
        frames: Option<Span>, "frs";
    }
}

edit! {
    /// Turns a joint further than its animation does.
    JointSettings "[[joint]]" {
        /// The joint's name. It may not be one that carries a foot.
        name: String, "nam";
        /// About the body's left, up and forward axes at rest, in that order.
        rotate: [f64; 3], "rot".unit(Angle).range(-360.0, 360.0);
        /// The first and last frames that have all of it. With none, the whole shot.
        frames: Option<Span>, "frs";
        /// The frames before and after those over which it comes and goes.
        fade: f64 = 12.0, "fad".range(1.0, 1e6);
    }
}

edit! {
    /// Changes what agents wear and carry. Each table's keys are names in the character.
    LooksSettings "[[looks]]" {
        /// An option for each of some choices, such as `{ hat = "cap" }`.
        choices: Option<Names>, "chs";
        /// A colour for each of some materials, such as `{ shirt = "#c03828" }`.
        colors: Option<Names>, "cls";
        /// A texture for each of some materials.
        textures: Option<Names>, "txs";
    }
}

edit! {
    /// Takes agents out of every output. They keep their numbers.
    HideSettings "[[hide]]" {
        /// The first and last frames. With none, the whole shot.
        frames: Option<Span>, "frs";
    }
}

impl LayerSettings {
    /// Checks a whole layer, and converts it. Also gives its units and up axis, which are those of
    /// `shot` unless it names its own.
    pub fn read(table: &Value, shot: Space) -> Result<(Self, Space)> {
        Self::section().check_format(table)?;
        let section = Self::section();
        let units = section.read(table, "units", Some(shot.units), shot)?;
        let space = Space { units, up: section.read(table, "up", Some(shot.up), shot)? };
        let own = Self::from_table(table, space)?;
        own.retime.iter().try_for_each(RetimeSettings::check)?;
        for look in &own.look_at {
            look.source.choice("`[[look_at]]`", &[("at", &[]), ("agent", &[])])?;
        }
        if let Some(bare) = own.settle.iter().find(|own| own.ground.is_empty()) {
            let error = bare.source.place.error("`[[settle]]` needs `ground`");
            return Err(error.help("add, for example, `ground = [{ mesh = \"set.obj\" }]`"));
        }
        Ok((own, space))
    }
}

impl RetimeSettings {
    fn check(&self) -> Result<()> {
        let place = self.source.of("keys");
        if self.source.has("speed") && !self.keys.is_empty() {
            return Err(place.error("`keys` does not go with `speed`").help("remove one"));
        }
        for (&[old, new], &[next_old, next_new]) in self.keys.iter().zip(self.keys.iter().skip(1)) {
            let pair = format!("from `[{old}, {new}]` to `[{next_old}, {next_new}]`");
            if next_old < old || next_new <= new {
                let help = "give `[frame as it was, new frame]`, with later keys later in both";
                return Err(place.error(format!("{pair}, time does not go on")).help(help));
            }
            if next_old - old > FASTEST * (next_new - new) {
                let error = place.error(format!("{pair}, they go over {FASTEST} times as fast"));
                return Err(error.help("put the new frames further apart"));
            }
        }
        Ok(())
    }
}

impl Who<'_> {
    /// Refuses settings that cannot go together.
    pub fn check(&self) -> Result<()> {
        if self.source.has("region") && self.region.len() < 3 {
            let error = self.source.of("region").error("this `region` has no area");
            return Err(error.help("give three or more corners"));
        }
        if self.when.is_some() && self.state.is_none() && self.region.is_empty() {
            let error = self.source.of("when").error("`when` is only for `state` and `region`");
            return Err(
                error.help("remove it; `frames` says when an edit holds, where it has that")
            );
        }
        Ok(())
    }
}
