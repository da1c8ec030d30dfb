//! The nodes that edit a cache.

use std::sync::LazyLock;

use super::{NodeType, node};
use crate::attribute::Attribute;
use crate::attribute::Kind::{File, Flag, Text, Whole};

/// An edit layer.
pub static LAYER: LazyLock<NodeType> = LazyLock::new(|| {
    let attributes = vec![
        Attribute::new("mute", "mut", Flag).help("Whether it is left out."),
        Attribute::new("file", "fil", File).help("A layer file, which Polloi never changes."),
        Attribute::new("edits", "edt", Text)
            .help("The text of a layer file, kept in the scene. It wins over `file`."),
    ];
    let help = "Edits on top of the cache whose `layers` it is among. `polloiLayer` makes one.";
    node(("polloiLayer", "layer", 16), help, attributes)
});

/// Where one of a dragged group is to be.
pub static PIN: LazyLock<NodeType> = LazyLock::new(|| {
    let attributes = vec![
        Attribute::new("mute", "mut", Flag).help("Whether it is left out."),
        Attribute::new("agent", "agt", Text).help("An identity such as `north/12`, or a number."),
        Attribute::new("frame", "frm", Whole).help("When the agent is to be at its transform."),
    ];
    let help = "A pin of the first drag of the layer that it is under. `polloiPin` makes one.";
    node(("polloiPin", "pin", 17), help, attributes)
});
