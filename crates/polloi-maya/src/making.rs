//! Making Polloi's nodes, and connecting things to them.

use polloi_io::writing::identifiers;
use polloi_job::Result;
use polloi_shot::settings::Field;

use crate::attribute::Kind;
use crate::edit::{Edit, Under, Value};
use crate::node::bare;
use crate::nodes::NodeType;
use crate::scene::Nurbs;

/// A node that has just been made.
pub(crate) struct Made {
    pub kind: &'static NodeType,
    pub transform: String,
    pub shape: String,
}

/// A name that Maya accepts, with its namespaces.
fn legal(name: &str) -> String {
    let parts = name.split(':').filter(|part| !part.is_empty());
    let parts: Vec<String> = parts.flat_map(|part| identifiers([part])).collect();
    parts.join(":")
}

/// The name that Maya gives the shape of a transform: `spot2` has `spotShape2`.
pub(crate) fn shape_name(transform: &str) -> String {
    let name = bare(transform);
    let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
    format!("{stem}Shape{}", &name[stem.len()..])
}

impl Made {
    pub fn new(
        edit: &mut dyn Edit,
        kind: &'static NodeType,
        name: Option<&str>,
        under: Under,
    ) -> Result<Self> {
        let name = name.map(legal).filter(|name| !name.is_empty());
        let name = name.unwrap_or_else(|| format!("{}1", kind.name));
        let transform = edit.create("transform", &name, under)?;
        let shape = edit.create(kind.name, &shape_name(&transform), Under::Parent(&transform))?;
        Ok(Self { kind, transform, shape })
    }

    /// Sets an attribute from numbers in Maya's own units.
    pub fn set(&self, edit: &mut dyn Edit, attribute: &str, numbers: &[f64]) -> Result<()> {
        let attribute = self.kind.attribute(attribute);
        let wholes: Vec<i32> = numbers.iter().map(|&number| number as i32).collect();
        let floats: Vec<f32> = numbers.iter().map(|&number| number as f32).collect();
        let value = match attribute.kind {
            Kind::Flag => Value::Flag(numbers[0] != 0.0),
            Kind::Whole | Kind::Choice(_) => Value::Wholes(&wholes),
            Kind::Color => Value::Floats(&floats),
            Kind::Length => Value::Lengths(numbers),
            Kind::Angle => Value::Angles(numbers),
            _ => Value::Numbers(numbers),
        };
        edit.set(&self.shape, &attribute.short, value)
    }

    pub fn set_text(&self, edit: &mut dyn Edit, attribute: &str, text: &str) -> Result<()> {
        edit.set(&self.shape, &self.kind.attribute(attribute).short, Value::Text(text))
    }

    /// Sets an enum to one of its words.
    pub fn choose(&self, edit: &mut dyn Edit, attribute: &str, word: &str) -> Result<()> {
        choose(edit, self.kind, &self.shape, attribute, word)
    }

    /// Sets an enum to the choice of a setting.
    pub fn choose_as(&self, edit: &mut dyn Edit, attribute: &str, own: &impl Field) -> Result<()> {
        self.choose(edit, attribute, own.show().unwrap_or_default().trim_matches('"'))
    }

    /// Gives it a new curve, under its transform so that the two move together. Returns the shape.
    pub fn curve(&self, edit: &mut dyn Edit, curve: &Nurbs) -> Result<String> {
        let name = format!("{}Curve", bare(&self.transform));
        let transform = edit.create("transform", &name, Under::Parent(&self.transform))?;
        let shape = edit.curve(&shape_name(&transform), &transform, curve)?;
        self.link(edit, "curve", &shape).map(|()| shape)
    }

    /// Connects the first instance of another node into an attribute.
    pub fn link(&self, edit: &mut dyn Edit, attribute: &str, source: &str) -> Result<()> {
        link(edit, (source, 0), self.kind, &self.shape, attribute)
    }
}

pub(crate) fn choose(
    edit: &mut dyn Edit,
    kind: &NodeType,
    node: &str,
    attribute: &str,
    word: &str,
) -> Result<()> {
    let attribute = kind.attribute(attribute);
    let words = if let Kind::Choice(words) = attribute.kind { words } else { &[] };
    let Some(&(_, number)) = words.iter().find(|own| own.0 == word) else {
        let known: Vec<&str> = words.iter().map(|own| own.0).collect();
        let error = polloi_job::Error::new(format!("`{word}` is not a {}", attribute.long));
        return Err(error.help(polloi_job::one_of(word, &known)));
    };
    edit.set(node, &attribute.short, Value::Wholes(&[number.into()]))
}

/// The plug of a node's instance that an attribute of this kind takes.
pub(crate) fn output(kind: Kind, instance: usize) -> String {
    match kind {
        Kind::Mesh => format!("w[{instance}]"),
        Kind::Curve => format!("ws[{instance}]"),
        Kind::Matrix => format!("wm[{instance}]"),
        _ => "msg".into(),
    }
}

/// Connects a node's instance into an attribute, or to the end of an array.
pub(crate) fn link(
    edit: &mut dyn Edit,
    (source, instance): (&str, usize),
    kind: &NodeType,
    node: &str,
    attribute: &str,
) -> Result<()> {
    let attribute = kind.attribute(attribute);
    let (from, to) = ((source, &*output(attribute.kind, instance)), (node, &*attribute.short));
    if attribute.many { edit.append(from, to) } else { edit.connect(from, to) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_made_legal_and_shapes_follow_them() {
        assert_eq!(legal("crowd:north gate\";"), "crowd:north_gate__");
        assert_eq!(shape_name("|set|crowd:spot12"), "spotShape12");
    }
}
