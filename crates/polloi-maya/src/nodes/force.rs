//! The node of a force.

use std::sync::LazyLock;

use polloi_shot::settings::ForceSettings;

use super::{NodeType, enable, name, node};
use crate::attribute::Attribute;
use crate::attribute::Kind::{Flag, Number};

/// What pushes rag-dolls and free shapes.
pub static FORCE: LazyLock<NodeType> = LazyLock::new(|| {
    let of = |name| Attribute::of(&ForceSettings::section(), name, Number);
    let attributes = vec![
        enable(),
        of("kind"),
        of("strength"),
        Attribute::new("useStart", "ust", Flag)
            .help("Whether it pushes only from `start` for its `duration`, and not all through."),
        of("start").default(&[1.0]).help("The frame at which it starts."),
        of("duration").help("Seconds that it lasts from its `start`."),
        of("radius"),
        of("falloff"),
        name().help("With none, its transform's name."),
    ];
    let help = "A blast or a wind at its transform, which pushes rag-dolls and free shapes.";
    node(("polloiForce", "force", 15), help, attributes)
});
