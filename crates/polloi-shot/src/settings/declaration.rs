//! What is declared about a setting, and the macros that declare them.

use polloi_job::{Error, Place, Result, one_of};

use super::{Data, Field, Value};
use crate::Space;

/// One setting.
#[derive(Clone, Debug)]
pub struct Setting {
    /// Its key in a file.
    pub name: &'static str,
    /// Its short name as a Maya attribute.
    pub short: &'static str,
    /// What it does.
    pub help: &'static str,
    /// What it holds.
    pub kind: Kind,
    /// What its numbers measure.
    pub unit: Unit,
    /// The least and greatest of each of its numbers. Lengths are in metres, and angles in degrees.
    pub range: Option<(f64, f64)>,
    /// Its default as a file in metres would give it. A released default never changes.
    pub default: Option<String>,
    /// Whether it must be given.
    pub required: bool,
    /// Whether it can change over the shot.
    pub keyable: bool,
}

/// What a setting holds.
#[derive(Clone, Debug)]
pub enum Kind {
    /// A value that these words describe.
    Plain(&'static str),
    /// One of these words, each with the number that Maya stores.
    Choice(&'static [(&'static str, i16)]),
    /// Any number of these.
    List(Box<Kind>),
    /// Settings of its own.
    Section(fn() -> Section),
}

/// What a setting's numbers measure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// Nothing, or what the help says.
    None,
    /// The shot's units, and metres inside.
    Length,
    /// The shot's units a second, and metres a second inside.
    Speed,
    /// Degrees, and radians inside.
    Angle,
    /// Seconds.
    Time,
}

/// Settings that go together.
#[derive(Clone, Debug)]
pub struct Section {
    /// Its heading, such as `[[ground]]`.
    pub title: &'static str,
    /// What it is for.
    pub help: &'static str,
    /// Its settings.
    pub settings: Vec<Setting>,
}

/// Where a section and each of its settings were written, for errors that are found later.
#[derive(Clone, Debug)]
pub struct Source {
    /// The section's heading.
    pub place: Place,
    pub(crate) title: &'static str,
    keys: Vec<(String, Place)>,
}

impl Setting {
    pub(super) fn new<T: Field>(
        name: &'static str,
        short: &'static str,
        help: &'static str,
        default: Option<&T>,
    ) -> Self {
        Self {
            name: name.trim_start_matches("r#"),
            short,
            help,
            kind: T::kind(),
            unit: Unit::None,
            range: None,
            default: default.and_then(T::show),
            required: default.is_none() && T::absent().is_none(),
            keyable: false,
        }
    }

    pub(super) fn unit(self, unit: Unit) -> Self {
        Self { unit, ..self }
    }

    pub(super) fn range(self, least: f64, greatest: f64) -> Self {
        Self { range: Some((least, greatest)), ..self }
    }

    pub(super) fn keyable(self) -> Self {
        Self { keyable: true, ..self }
    }

    /// Checks a written number, and converts it to metres, seconds and radians.
    pub fn number(&self, written: f64, space: Space, place: &Place) -> Result<f64> {
        let scale = if matches!(self.unit, Unit::Length | Unit::Speed) {
            space.units.metres()
        } else {
            1.0
        };
        let (least, greatest) = self.range.unwrap_or((-1e7, 1e7));
        let number = written * scale;
        if number >= least - 1e-12 && number <= greatest + 1e-12 {
            return Ok(if self.unit == Unit::Angle { number.to_radians() } else { number });
        }
        let shown = Value { data: Data::Number(written), place: place.clone() }.describe();
        let fault = if written.is_nan() { "not a number" } else { "out of range" };
        let [least, greatest] = [least, greatest].map(|bound| (bound / scale * 1e4).round() / 1e4);
        let units = if scale == 1.0 { "" } else { ", in the shot's units" };
        Err(place
            .error(format!("`{}` is {shown}, which is {fault}", self.name))
            .help(format!("use a number from {least} to {greatest}{units}")))
    }

    /// The error for a value of the wrong kind.
    pub(super) fn mismatch(&self, value: &Value) -> Error {
        value
            .place
            .error(format!("`{}` cannot take {}", self.name, value.describe()))
            .help(format!("give it {}", self.kind.describe()))
    }
}

impl Kind {
    pub(super) fn describe(&self) -> String {
        match self {
            Self::Plain(words) => (*words).into(),
            Self::Choice(words) => words
                .iter()
                .map(|(word, _)| format!("`\"{word}\"`"))
                .collect::<Vec<_>>()
                .join(" or "),
            Self::List(item) => format!("a list, each {}", item.describe()),
            Self::Section(section) => format!("a `{}` table", section().title),
        }
    }
}

/// Refuses a file of a later format. This goes before any other check, since what that format adds
/// would be taken for slips.
pub fn check_format(table: &Value, latest: f64) -> Result<()> {
    match table.get("format") {
        Some(Value { data: Data::Number(format), place }) if *format > latest => {
            let message = format!("`format` is {format}, and this Polloi reads format {latest}");
            Err(place.error(message).help("use a newer Polloi"))
        }
        _ => Ok(()),
    }
}

impl Section {
    /// The setting with this name, which must be declared.
    pub fn setting(&self, name: &str) -> &Setting {
        let name = name.trim_start_matches("r#");
        self.settings.iter().find(|setting| setting.name == name).expect("the setting is declared")
    }

    /// Refuses a file that is later than the range of this section's `format`, if it has one.
    pub(super) fn check_format(&self, table: &Value) -> Result<()> {
        let range = self.settings.iter().find(|own| own.name == "format").and_then(|own| own.range);
        range.map_or(Ok(()), |(_, latest)| check_format(table, latest))
    }

    /// Checks that a value is a table of this section's keys only.
    pub(super) fn source(&self, value: &Value) -> Result<Source> {
        self.check_format(value)?;
        let Data::Table(entries) = &value.data else {
            let message =
                format!("expected a `{}` table, and found {}", self.title, value.describe());
            return Err(value
                .place
                .error(message)
                .help("write its settings as `key = value` under a heading"));
        };
        let known: Vec<&str> = self.settings.iter().map(|setting| setting.name).collect();
        if let Some((key, value)) = entries.iter().find(|(key, _)| !known.contains(&key.as_str())) {
            return Err(value
                .place
                .error(format!("`{key}` is not a setting of `{}`", self.title))
                .help(one_of(key, &known)));
        }
        let keys = entries.iter().map(|(key, value)| (key.clone(), value.place.clone()));
        Ok(Source { place: value.place.clone(), title: self.title, keys: keys.collect() })
    }

    pub(super) fn read<T: Field>(
        &self,
        table: &Value,
        name: &str,
        default: Option<T>,
        space: Space,
    ) -> Result<T> {
        let setting = self.setting(name);
        // An angle's default is declared in degrees, and so is converted as if it were written.
        let degrees = setting.default.as_ref().filter(|_| setting.unit == Unit::Angle);
        let degrees = degrees.and_then(|own| own.parse().ok());
        let degrees =
            degrees.map(|own| Value { data: Data::Number(own), place: table.place.clone() });
        match table.get(setting.name).or(degrees.as_ref()) {
            Some(value) => T::read(value, setting, space),
            None => default.or_else(T::absent).ok_or_else(|| {
                let message = format!("`{}` needs `{}`", self.title, setting.name);
                table.place.error(message).help(format!("add it, with {}", setting.kind.describe()))
            }),
        }
    }
}

impl Source {
    /// Whether a setting was given.
    pub fn has(&self, key: &str) -> bool {
        self.keys.iter().any(|(name, _)| name == key)
    }

    /// Where a setting was given, or else the section's heading.
    pub fn of(&self, key: &str) -> &Place {
        self.keys.iter().find(|(name, _)| name == key).map_or(&self.place, |(_, place)| place)
    }

    /// Which one of several alternatives was given. Each lists the settings that go only with it.
    pub(crate) fn choice(
        &self,
        what: &str,
        alternatives: &[(&'static str, &[&str])],
    ) -> Result<&'static str> {
        let names: Vec<&str> = alternatives.iter().map(|(name, _)| *name).collect();
        let given: Vec<_> = alternatives.iter().filter(|(name, _)| self.has(name)).collect();
        let [(chosen, own)] = given[..] else {
            let place = given.last().map_or(&self.place, |(name, _)| self.of(name));
            let message = format!("{what} needs exactly one of `{}`", names.join("`, `"));
            return Err(place
                .error(message)
                .help("give one, and put any other under a heading of its own"));
        };
        let mut extras = alternatives.iter().flat_map(|(_, keys)| *keys);
        match extras.find(|key| self.has(key) && !own.contains(key)) {
            Some(key) => Err(self
                .of(key)
                .error(format!("`{key}` does not go with `{chosen}`"))
                .help("remove it")),
            None => Ok(chosen),
        }
    }
}

/// Declares a section. Each setting reads `name: Type = default, "short name".options();`.
macro_rules! section {
    (
        $(#[doc = $about:literal])+ $section:ident $title:literal {
            $($(#[doc = $help:literal])+
            $field:ident: $kind:ty $(= $default:expr)?, $short:literal $(.$option:ident($($argument:expr),*))*;)+
        }
    ) => {
        $(#[doc = $about])+
        #[derive(Clone, Debug)]
        pub struct $section {
            /// Where it was written.
            pub source: super::Source,
            $($(#[doc = $help])+ pub $field: $kind,)+
        }

        impl $section {
            /// The declaration.
            pub fn section() -> super::Section {
                let settings = vec![$(
                    super::Setting::new::<$kind>(stringify!($field), $short, concat!($($help),+), None$(.or(Some(&$default)))?)
                        $(.$option($($argument),*))*
                ),+];
                super::Section { title: $title, help: concat!($($about),+), settings }
            }

            /// Checks a table that was written in `space`, and converts it.
            pub fn from_table(table: &super::Value, space: $crate::Space) -> polloi_job::Result<Self> {
                let section = Self::section();
                Ok(Self {
                    source: section.source(table)?,
                    $($field: section.read(table, stringify!($field), None$(.or(Some($default)))?, space)?,)+
                })
            }
        }

        impl super::Field for $section {
            const MOST: usize = 100_000;

            fn kind() -> super::Kind {
                super::Kind::Section(Self::section)
            }

            fn read(value: &super::Value, _: &super::Setting, space: $crate::Space) -> polloi_job::Result<Self> {
                Self::from_table(value, space)
            }
        }
    };
}

/// Declares the words of an enum: `Variant = "word" number`, then any other spellings.
macro_rules! choices {
    ($kind:ident { $($variant:ident = $word:literal $number:literal $(| $alias:literal)*,)+ }) => {
        impl super::Field for $kind {
            fn kind() -> super::Kind {
                super::Kind::Choice(&[$(($word, $number)),+])
            }

            fn read(value: &super::Value, setting: &super::Setting, space: $crate::Space) -> polloi_job::Result<Self> {
                let word = String::read(value, setting, space)?;
                match word.to_lowercase().as_str() {
                    $($word $(| $alias)* => Ok(Self::$variant),)+
                    _ => Err(setting.mismatch(value).help(polloi_job::one_of(&word, &[$($word),+]))),
                }
            }

            fn show(&self) -> Option<String> {
                Some(match self { $(Self::$variant => concat!('"', $word, '"').into(),)+ })
            }
        }
    };
}

pub(super) use {choices, section};
