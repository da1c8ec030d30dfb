//! The node of a vector field.

use std::sync::LazyLock;

use polloi_shot::settings::FieldSettings;

use super::{NodeType, enable, name, node};
use crate::attribute::Attribute;
use crate::attribute::Kind::{Curve, Number};

/// What carries particles.
pub static FIELD: LazyLock<NodeType> = LazyLock::new(|| {
    let of = |name, kind| Attribute::of(&FieldSettings::section(), name, kind);
    let attributes = vec![
        enable(),
        of("kind", Number),
        of("strength", Number)
            .help("The length that it carries in a second. A negative one carries the other way."),
        of("radius", Number),
        of("falloff", Number),
        of("pull", Number),
        Attribute { keyable: false, ..of("curve", Curve) }
            .help("What a field of kind `curve` carries along, from its start to its end."),
        name().help("With none, its transform's name."),
    ];
    let help = "A wind, a vortex or an attractor at its transform, or a flow along a curve, which \
                carries particles.";
    node(("polloiField", "field", 14), help, attributes)
});
