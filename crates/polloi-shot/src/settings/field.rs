//! The types that a setting can have, and how each is read.

use glam::{DVec2, DVec3, Vec3};
use polloi_job::{Place, Result};

use super::{Data, Kind, Setting, Value};
use crate::{Space, Units};

/// The type of a setting.
pub trait Field: Sized {
    /// The most of these in one list.
    const MOST: usize = 1_000_000;

    /// What it holds.
    fn kind() -> Kind;

    /// Checks a written value against its setting, and converts it.
    fn read(value: &Value, setting: &Setting, space: Space) -> Result<Self>;

    /// What it is when it is left out and has no default, if it may be.
    fn absent() -> Option<Self> {
        None
    }

    /// How it is written, as a default.
    fn show(&self) -> Option<String> {
        None
    }
}

/// One number, or a range from which each agent draws its own.
#[derive(Clone, Copy, Debug)]
pub struct Span(pub f64, pub f64);

/// Red, green and blue in sRGB, from 0 to 1.
#[derive(Clone, Copy, Debug)]
pub struct Color(pub Vec3);

/// Implements [`Field`] from a description, a way to read, and perhaps a way to show.
macro_rules! field {
    ($kind:ty, $words:literal, |$value:ident, $setting:ident, $space:pat_param| $read:expr $(, |$own:ident| $show:expr)?) => {
        impl Field for $kind {
            fn kind() -> Kind {
                Kind::Plain($words)
            }

            fn read($value: &Value, $setting: &Setting, $space: Space) -> Result<Self> {
                $read
            }

            $(fn show(&self) -> Option<String> {
                let $own = self;
                Some($show)
            })?
        }
    };
}

fn whole(value: &Value, setting: &Setting) -> Result<i64> {
    let number = f64::read(value, setting, Space::default())?;
    if number.fract() == 0.0 { Ok(number as i64) } else { Err(setting.mismatch(value)) }
}

fn several<T: Field, const COUNT: usize>(
    value: &Value,
    setting: &Setting,
    space: Space,
) -> Result<[T; COUNT]> {
    Vec::read(value, setting, space)?.try_into().map_err(|_| setting.mismatch(value))
}

/// The axes of a space, for numbers that are already in metres.
fn axes(space: Space) -> Space {
    Space { units: Units::Metres, ..space }
}

field!(
    f64,
    "a number",
    |value, setting, space| match value.data {
        Data::Number(number) => setting.number(number, space, &value.place),
        _ => Err(setting.mismatch(value)),
    },
    |own| own.to_string()
);
field!(i32, "a whole number", |value, setting, _| Ok(whole(value, setting)? as i32));
field!(u64, "a whole number", |value, setting, _| Ok(whole(value, setting)? as u64), |own| own
    .to_string());
field!(usize, "a whole number", |value, setting, _| Ok(whole(value, setting)? as usize), |own| own
    .to_string());
field!(
    bool,
    "`true` or `false`",
    |value, setting, _| match value.data {
        Data::Flag(flag) => Ok(flag),
        _ => Err(setting.mismatch(value)),
    },
    |own| own.to_string()
);
field!(String, "text in quotes", |value, setting, _| match &value.data {
    Data::Text(text) => Ok(text.clone()),
    _ => Err(setting.mismatch(value)),
});
field!([f64; 2], "two numbers", |value, setting, space| several(value, setting, space));
field!(
    [f64; 3],
    "three numbers",
    |value, setting, space| several(value, setting, space),
    |own| format!("[{}, {}, {}]", own[0], own[1], own[2])
);
field!(
    [i32; 2],
    "two whole numbers",
    |value, setting, space| several(value, setting, space),
    |own| format!("{own:?}")
);
field!(
    [usize; 2],
    "two whole numbers",
    |value, setting, space| several(value, setting, space),
    |own| format!("{own:?}")
);
field!(
    DVec3,
    "`[x, y, z]`",
    |value, setting, space| {
        Ok(axes(space).point_in(DVec3::from_array(several(value, setting, space)?)))
    },
    |own| own.to_string()
);
field!(Color, "`[red, green, blue]`", |value, setting, space| {
    Ok(Self(DVec3::from_array(several(value, setting, space)?).as_vec3()))
});
field!(
    Span,
    "a number or `[least, most]`",
    |value, setting, space| {
        let [least, most] = match value.data {
            Data::List(_) => several(value, setting, space)?,
            _ => [f64::read(value, setting, space)?; 2],
        };
        if least > most {
            return Err(value
                .place
                .error(format!("`{}` has its greater number first", setting.name))
                .help("swap them"));
        }
        Ok(Self(least, most))
    },
    |own| if own.0 == own.1 { own.0.to_string() } else { format!("[{}, {}]", own.0, own.1) }
);

/// A corner of an outline, which takes time as the square of their number to fill.
impl Field for DVec2 {
    const MOST: usize = 100_000;

    fn kind() -> Kind {
        Kind::Plain("`[x, z]` (`[x, y]` if Z is up)")
    }

    fn read(value: &Value, setting: &Setting, space: Space) -> Result<Self> {
        Ok(axes(space).plane_point_in(Self::from_array(several(value, setting, space)?)))
    }

    fn show(&self) -> Option<String> {
        Some(self.to_string())
    }
}

/// Names that stand for other names.
#[derive(Clone, Debug, Default)]
pub struct Names(pub Vec<(String, String)>);

field!(Names, "a table of names", |value, setting, space| {
    let Data::Table(entries) = &value.data else { return Err(setting.mismatch(value)) };
    let pair =
        |(key, value): &(String, Value)| Ok((key.clone(), String::read(value, setting, space)?));
    entries.iter().map(pair).collect::<Result<_>>().map(Self)
});

/// An agent as it was written: an identity, a placement's name, or a number in digits.
#[derive(Clone, Debug)]
pub struct AgentName(pub String);

field!(AgentName, "an identity in quotes, or a whole number", |value, setting, _| {
    match &value.data {
        Data::Text(text) => Ok(Self(text.clone())),
        Data::Number(number) if number.fract() == 0.0 && (0.0..1e15).contains(number) => {
            Ok(Self((*number as u64).to_string()))
        }
        _ => Err(setting.mismatch(value)),
    }
});

/// What some of a brain's variables start at.
#[derive(Clone, Debug, Default)]
pub struct Variables(pub Vec<Variable>);

/// What one variable starts at.
#[derive(Clone, Debug)]
pub struct Variable {
    /// Its name.
    pub name: String,
    /// As it was written, in the shot's units.
    pub start: Span,
    /// Where it was written.
    pub place: Place,
}

field!(Variables, "a table of names, each a number or `[least, most]`", |value, setting, space| {
    let Data::Table(entries) = &value.data else { return Err(setting.mismatch(value)) };
    let variable = |(name, value): &(String, Value)| {
        let start = Span::read(value, setting, space)?;
        Ok(Variable { name: name.clone(), start, place: value.place.clone() })
    };
    entries.iter().map(variable).collect::<Result<_>>().map(Self)
});

/// What some regions cost an agent type.
#[derive(Clone, Debug, Default)]
pub struct Costs(pub Vec<Cost>);

/// What the regions with one name or tag cost.
#[derive(Clone, Debug)]
pub struct Cost {
    /// The name or the tag.
    pub region: String,
    /// Of a metre there, where one of plain ground costs 1.
    pub cost: f64,
    /// Where it was written.
    pub place: Place,
}

field!(Costs, "a table of names, each a number", |value, setting, space| {
    let Data::Table(entries) = &value.data else { return Err(setting.mismatch(value)) };
    let cost = |(region, value): &(String, Value)| {
        let cost = f64::read(value, setting, space)?;
        Ok(Cost { region: region.clone(), cost, place: value.place.clone() })
    };
    entries.iter().map(cost).collect::<Result<_>>().map(Self)
});

impl<T: Field> Field for Option<T> {
    fn kind() -> Kind {
        T::kind()
    }

    fn read(value: &Value, setting: &Setting, space: Space) -> Result<Self> {
        T::read(value, setting, space).map(Some)
    }

    fn absent() -> Option<Self> {
        Some(None)
    }
}

impl<T: Field> Field for Vec<T> {
    fn kind() -> Kind {
        Kind::List(Box::new(T::kind()))
    }

    fn read(value: &Value, setting: &Setting, space: Space) -> Result<Self> {
        match (&value.data, T::kind()) {
            (Data::List(items), _) if items.len() > T::MOST => {
                let (name, most) = (setting.name, T::MOST);
                let message = format!("`{name}` has {} items, and the most is {most}", items.len());
                Err(value.place.error(message).help("use fewer"))
            }
            (Data::List(items), _) => {
                items.iter().map(|item| T::read(item, setting, space)).collect()
            }
            // `[ground]` for `[[ground]]` can mean only one thing.
            (Data::Table(_), Kind::Section(_)) => Ok(vec![T::read(value, setting, space)?]),
            _ => Err(setting.mismatch(value)),
        }
    }

    fn absent() -> Option<Self> {
        Some(Vec::new())
    }
}
