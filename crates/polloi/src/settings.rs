//! The values of a shot file, before they are checked.

use polloi_job::Place;
use polloi_shot::settings::{Data, Value as Written};

/// What a setting is given. Numbers, flags, text, arrays and [`Settings`] convert into it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// Whole or not.
    Number(f64),
    /// True or false.
    Flag(bool),
    /// A name, a word or a path.
    Text(String),
    /// Values in order.
    List(Vec<Value>),
    /// Named values.
    Table(Settings),
}

/// Named values in order: the top of a shot file, or a section such as one `[[placement]]`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings(Vec<(String, Value)>);

impl Settings {
    /// No settings.
    pub fn new() -> Self {
        Self::default()
    }

    /// These settings and one more.
    pub fn with(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.set(name, value);
        self
    }

    /// A setting's value, if it is given.
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.iter().find(|(own, _)| *own == name).map(|(_, value)| value)
    }

    /// Gives a setting a value, in place of any that it had.
    pub fn set(&mut self, name: &str, value: impl Into<Value>) {
        match self.0.iter_mut().find(|(own, _)| own == name) {
            Some((_, own)) => *own = value.into(),
            None => self.0.push((name.into(), value.into())),
        }
    }

    /// Takes a setting away, so that it has its default.
    pub fn remove(&mut self, name: &str) -> Option<Value> {
        self.0.iter().position(|(own, _)| own == name).map(|at| self.0.remove(at).1)
    }

    /// Adds a section after those of the same name, as a heading such as `[[spot]]` does.
    pub fn add(&mut self, name: &str, section: Self) {
        let mut sections: Vec<Self> = self.sections(name).map(std::mem::take).collect();
        sections.push(section);
        self.set(name, sections);
    }

    /// The sections of one name, to read or change.
    pub fn sections(&mut self, name: &str) -> impl Iterator<Item = &mut Self> {
        let values = match self.0.iter_mut().find(|(own, _)| own == name) {
            Some((_, Value::List(items))) => &mut items[..],
            Some((_, only)) => std::slice::from_mut(only),
            None => &mut [],
        };
        values
            .iter_mut()
            .filter_map(|own| if let Value::Table(own) = own { Some(own) } else { None })
    }

    /// Each name and its value.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value))
    }
}

impl Value {
    pub(crate) fn of(written: &Written) -> Self {
        match &written.data {
            Data::Number(number) => Self::Number(*number),
            Data::Flag(flag) => Self::Flag(*flag),
            Data::Text(text) => Self::Text(text.clone()),
            Data::List(items) => Self::List(items.iter().map(Self::of).collect()),
            Data::Table(entries) => Self::Table(Settings(
                entries.iter().map(|(name, value)| (name.clone(), Self::of(value))).collect(),
            )),
        }
    }

    /// The value with places for errors. What is as it was in a file keeps its line there, and the
    /// rest is known by its `name`, such as `shot.placement[1].count`.
    pub(crate) fn placed(&self, name: &str, in_file: Option<&Written>) -> Written {
        if let Some(written) = in_file.filter(|written| Self::of(written) == *self) {
            return written.clone();
        }
        let data = match self {
            Self::Number(number) => Data::Number(*number),
            Self::Flag(flag) => Data::Flag(*flag),
            Self::Text(text) => Data::Text(text.clone()),
            Self::List(items) => {
                let earlier = match in_file.map(|written| &written.data) {
                    Some(Data::List(earlier)) => &earlier[..],
                    _ => &[],
                };
                let item = |(at, item): (usize, &Self)| {
                    item.placed(&format!("{name}[{at}]"), earlier.get(at))
                };
                Data::List(items.iter().enumerate().map(item).collect())
            }
            Self::Table(settings) => {
                let entry = |(key, value): (&str, &Self)| {
                    let earlier = in_file.and_then(|written| written.get(key));
                    (key.to_owned(), value.placed(&format!("{name}.{key}"), earlier))
                };
                Data::Table(settings.iter().map(entry).collect())
            }
        };
        Written { data, place: Place::named(name) }
    }
}

macro_rules! conversions {
    ($($kind:ty => |$own:ident| $value:expr,)+) => {
        $(impl From<$kind> for Value {
            fn from($own: $kind) -> Self {
                $value
            }
        })+
    };
}

conversions! {
    f64 => |number| Self::Number(number),
    i32 => |number| Self::Number(number.into()),
    usize => |number| Self::Number(number as f64),
    bool => |flag| Self::Flag(flag),
    &str => |text| Self::Text(text.into()),
    String => |text| Self::Text(text),
    Settings => |settings| Self::Table(settings),
}

impl<T: Into<Value>> From<Vec<T>> for Value {
    fn from(items: Vec<T>) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }
}

impl<T: Into<Value>, const COUNT: usize> From<[T; COUNT]> for Value {
    fn from(items: [T; COUNT]) -> Self {
        Vec::from(items).into()
    }
}
