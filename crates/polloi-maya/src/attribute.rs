//! An attribute, described fully enough to register it, or to read it from a file that omits it.

use polloi_shot::settings::{self, Section, Unit};

use crate::CENTIMETRES;

/// One attribute of a node type.
#[derive(Clone, Debug, PartialEq)]
pub struct Attribute {
    /// Its long name.
    pub long: String,
    /// Its short name, which is what scenes store.
    pub short: String,
    /// What it holds, or what each of its parts does.
    pub kind: Kind,
    /// The long and short names of its two or three children, if it has any.
    pub parts: Vec<(String, String)>,
    /// The default of each of its numbers. Scenes do not store defaults, so none ever changes.
    pub default: Vec<f64>,
    /// The least and greatest of each of its numbers.
    pub range: Option<(f64, f64)>,
    /// Whether keys on it count.
    pub keyable: bool,
    /// Whether it is an array of connections.
    pub many: bool,
    /// Whether it is Polloi's own record, and not for people to set.
    pub hidden: bool,
    /// What it does.
    pub help: String,
}

/// What an attribute holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A `bool`.
    Flag,
    /// A `long`.
    Whole,
    /// A `double`.
    Number,
    /// A `doubleLinear`, in centimetres. A speed is the length covered in a second.
    Length,
    /// A `doubleAngle`, in radians.
    Angle,
    /// A `time`, in frames.
    Time,
    /// Three `float`s, used as a colour.
    Color,
    /// An `enum` of these words and numbers.
    Choice(&'static [(&'static str, i16)]),
    /// A `string`.
    Text,
    /// A `string`, used as a file name.
    File,
    /// A `message` from another node.
    Link,
    /// A mesh's `worldMesh`. It is not stored.
    Mesh,
    /// A curve's `worldSpace`. It is not stored.
    Curve,
    /// A transform's `worldMatrix`. It is not stored.
    Matrix,
    /// An output `long` that is new after any other attribute changes. It is not stored.
    Revision,
}

/// Endings of the long and short names of an attribute's parts.
type Endings = &'static [(&'static str, &'static str)];

pub(crate) const XYZ: Endings = &[("X", "x"), ("Y", "y"), ("Z", "z")];
pub(crate) const RGB: Endings = &[("R", "r"), ("G", "g"), ("B", "b")];
pub(crate) const MIN_MAX: Endings = &[("Min", "mn"), ("Max", "mx")];
pub(crate) const START_END: Endings = &[("Start", "s"), ("End", "e")];
pub(crate) const RADIUS_LENGTH: Endings = &[("Radius", "r"), ("Length", "l")];
pub(crate) const WIDTH_DEPTH: Endings = &[("Width", "w"), ("Depth", "d")];

impl Attribute {
    /// One with no parts, and 0 as its default.
    pub fn new(long: &str, short: &str, kind: Kind) -> Self {
        Self {
            long: long.into(),
            short: short.into(),
            kind,
            parts: Vec::new(),
            default: if kind.is_numeric() { vec![0.0] } else { Vec::new() },
            range: None,
            keyable: false,
            many: false,
            hidden: false,
            help: String::new(),
        }
    }

    /// The attribute of a declared setting. A `kind` of `Number` takes the setting's unit.
    pub(crate) fn of(section: &Section, name: &str, kind: Kind) -> Self {
        let setting = section.setting(name);
        let (kind, scale) = match (kind, &setting.kind, setting.unit) {
            (_, settings::Kind::Choice(words), _) => (Kind::Choice(words), 1.0),
            (Kind::Number, _, Unit::Length | Unit::Speed) => (Kind::Length, CENTIMETRES),
            (Kind::Number, _, Unit::Angle) => (Kind::Angle, 1f64.to_radians()),
            _ => (kind, 1.0),
        };
        let most = if kind == Kind::Whole { i32::MAX.into() } else { f64::MAX };
        let mut attribute = Self {
            range: setting.range.map(|(low, high)| (low * scale, (high * scale).min(most))),
            keyable: setting.keyable,
            help: setting.help.trim().into(),
            ..Self::new(&camel_case(setting.name), setting.short, kind)
        };
        if let Some(written) = &setting.default {
            let number = |word: &str| match (kind, word.trim_matches(['[', ']', ' ', '"'])) {
                (Kind::Flag, word) => Some(f64::from(word == "true")),
                (Kind::Choice(words), word) => {
                    words.iter().find(|own| own.0 == word).map(|own| own.1.into())
                }
                (_, word) => word.parse().ok().map(|number: f64| number * scale),
            };
            attribute.default = written.split(',').filter_map(number).collect();
        }
        attribute
    }

    /// Gives it parts, which share its default if it has only one.
    pub(crate) fn parts(mut self, endings: Endings) -> Self {
        let named = |(long, short): &(&str, &str)| {
            (format!("{}{long}", self.long), format!("{}{short}", self.short))
        };
        self.parts = endings.iter().map(named).collect();
        self.default.resize(endings.len(), self.default[0]);
        self
    }

    /// Gives it a default.
    pub fn default(self, default: &[f64]) -> Self {
        Self { default: default.into(), ..self }
    }

    /// Its plug, or that of an element if it is an array.
    pub(crate) fn plug(&self, index: u32) -> String {
        if self.many { format!("{}[{index}]", self.short) } else { self.short.clone() }
    }

    pub(crate) fn range(self, least: f64, greatest: f64) -> Self {
        Self { range: Some((least, greatest)), ..self }
    }

    pub(crate) fn help(self, help: &str) -> Self {
        Self { help: help.into(), ..self }
    }

    pub(crate) fn many(self) -> Self {
        Self { many: true, ..self }
    }

    pub(crate) fn hidden(self) -> Self {
        Self { hidden: true, ..self }
    }
}

impl Kind {
    /// Whether it is read with [`crate::scene::Scene::numbers`].
    pub fn is_numeric(self) -> bool {
        !matches!(self, Self::Text | Self::File) && !self.is_connection()
    }

    /// Whether it is read with [`crate::scene::Scene::sources`].
    pub fn is_connection(self) -> bool {
        matches!(self, Self::Link | Self::Mesh | Self::Curve | Self::Matrix)
    }
}

/// A setting's name as Maya spells its attributes.
pub(crate) fn camel_case(name: &str) -> String {
    let mut words = name.split('_');
    let first = words.next().unwrap_or_default().to_owned();
    words.fold(first, |all, word| all + &word[..1].to_uppercase() + &word[1..])
}
