//! Attribute editor templates.

use super::{NOTICE, capitalised, source_type, words};
use crate::attribute::{Attribute, Kind};
use crate::nodes::NodeType;

/// A node's word; an attribute; the attribute that decides whether it counts; and that one's words
/// when it does. With no words, the deciding attribute is a flag.
const DIMMED: &[(&str, &str, &str, &[&str])] = &[
    (
        "placement",
        "count",
        "layout",
        &["rectangle", "area", "formation", "curve", "mesh", "volume"],
    ),
    ("placement", "size", "layout", &["rectangle"]),
    ("placement", "formation", "layout", &["formation"]),
    ("placement", "columns", "layout", &["formation"]),
    ("placement", "spacing", "layout", &["formation"]),
    ("placement", "holdRanks", "layout", &["formation"]),
    ("placement", "rows", "layout", &["curve"]),
    ("placement", "tread", "layout", &["curve"]),
    ("placement", "rise", "layout", &["curve"]),
    ("placement", "jitter", "layout", &["formation", "curve"]),
    ("placement", "curve", "layout", &["area", "curve"]),
    ("placement", "width", "layout", &["curve"]),
    ("placement", "mesh", "layout", &["mesh", "shells"]),
    ("placement", "transforms", "layout", &["transforms"]),
    ("placement", "particles", "layout", &["particles"]),
    ("placement", "points", "layout", &["table"]),
    ("placement", "volume", "layout", &["volume"]),
    ("placement", "color", "useColor", &[]),
    ("placement", "radius", "useRadius", &[]),
    ("placement", "speed", "useSpeed", &[]),
    ("placement", "avoid", "useAvoid", &[]),
    ("emitter", "count", "useCount", &[]),
    ("emitter", "size", "layout", &["rectangle"]),
    ("emitter", "curve", "layout", &["area", "curve"]),
    ("emitter", "width", "layout", &["curve"]),
    ("emitter", "color", "useColor", &[]),
    ("emitter", "radius", "useRadius", &[]),
    ("emitter", "speed", "useSpeed", &[]),
    ("emitter", "avoid", "useAvoid", &[]),
    ("spot", "rate", "useRate", &[]),
    ("override", "radius", "useRadius", &[]),
    ("override", "speed", "useSpeed", &[]),
    ("override", "avoid", "useAvoid", &[]),
    ("agentType", "reciprocal", "movement", &["orca"]),
    ("agentType", "streams", "movement", &["pedestrian"]),
    ("agentType", "separation", "movement", &["flock"]),
    ("agentType", "alignment", "movement", &["flock"]),
    ("agentType", "cohesion", "movement", &["flock"]),
    ("agentType", "flockRange", "movement", &["flock"]),
    ("agentType", "turnRate", "movement", &["flock"]),
    ("agentType", "banking", "movement", &["flock"]),
    ("agentType", "collides", "movement", &["flock"]),
    ("agentType", "inside", "movement", &["flock"]),
    ("agentType", "flees", "movement", &["flock"]),
    ("agentType", "fleeRange", "movement", &["flock"]),
    ("agentType", "chases", "movement", &["flock"]),
    ("field", "pull", "kind", &["vortex", "curve"]),
    ("field", "curve", "kind", &["curve"]),
    ("shape", "box", "form", &["box"]),
    ("shape", "sphere", "form", &["sphere"]),
    ("shape", "capsule", "form", &["capsule"]),
    ("shape", "mesh", "form", &["hull"]),
    ("shape", "mass", "free", &[]),
    ("shape", "bounce", "free", &[]),
    ("shape", "friction", "free", &[]),
    ("shape", "useRelease", "free", &[]),
    ("shape", "useVelocity", "free", &[]),
    ("shape", "release", "useRelease", &[]),
    ("shape", "velocity", "useVelocity", &[]),
    ("force", "start", "useStart", &[]),
    ("force", "duration", "useStart", &[]),
    ("agentType", "lieTime", "ragdoll", &[]),
];

/// The attributes that `polloiBrainRow` shows together. It is given their plugs in this order.
const OF_A_BRAIN: [&str; 3] = ["brain", "rules", "variables"];

/// The file dialog's filter for each attribute that names a file.
fn filter(kind: &NodeType, attribute: &Attribute) -> &'static str {
    match attribute.long.as_str() {
        "cast" => "Casts (*.csv)",
        "character" => "Characters (*.toml)",
        "script" => "Python scripts (*.py)",
        "points" => "Tables (*.csv)",
        "heightMap" => "Height maps (*.png)",
        "file" if kind.word == "layer" => "Layers (*.toml)",
        "file" => "Polloi caches (*.polloi)",
        _ => "All files (*)",
    }
}

fn title(name: &str) -> String {
    words(name).iter().map(|word| capitalised(word)).collect::<Vec<_>>().join(" ")
}

/// A MEL string. Maya reads scripts in the system's encoding, so it keeps to ASCII.
fn quoted(text: &str) -> String {
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let text = text.replace('`', "").replace('°', " degrees");
    assert!(text.is_ascii(), "spell `{text}` in ASCII");
    format!("{text:?}")
}

fn is_custom(attribute: &Attribute) -> bool {
    attribute.kind == Kind::File || attribute.kind.is_connection()
}

/// The name of a custom control, and of the procedure that makes or updates it.
fn row(kind: &NodeType, attribute: &Attribute) -> String {
    format!("AE{}{}Row", kind.name, capitalised(&attribute.long))
}

pub(super) fn text(kind: &NodeType) -> String {
    let mut text = format!("// {NOTICE}\n");
    let (mut controls, dim) = (String::new(), dimming(kind));
    for attribute in &kind.attributes {
        let (long, help) = (&attribute.long, quoted(&attribute.help));
        controls += &if attribute.hidden {
            format!("    editorTemplate -suppress \"{long}\";\n")
        } else if long == OF_A_BRAIN[0] {
            format!(
                "    editorTemplate -callCustom \"polloiBrainRow\" \"polloiBrainRowUpdate\"\n        \"{}\";\n",
                OF_A_BRAIN.join("\" \"")
            )
        } else if long == "edits" {
            "    editorTemplate -callCustom \"polloiEditsRow\" \"polloiEditsRow\" \"edits\";\n"
                .into()
        } else if OF_A_BRAIN.contains(&long.as_str()) {
            continue;
        } else if is_custom(attribute) {
            text += &custom(kind, attribute);
            let row = row(kind, attribute);
            format!("    editorTemplate -callCustom \"{row}\" \"{row}\" \"{long}\";\n")
        } else {
            let decides = DIMMED.iter().any(|rule| rule.0 == kind.word && rule.2 == long);
            let changed = if decides { format!(" \"AE{}Dim\"", kind.name) } else { String::new() };
            format!(
                "    editorTemplate -annotation {help}\n        -addControl \"{long}\"{changed};\n"
            )
        };
    }
    text += &dim;
    text + &format!(
        r#"
global proc AE{}Template(string $node)
{{
    editorTemplate -beginScrollLayout;
    editorTemplate -beginLayout "{}" -collapse false;
    editorTemplate -beginNoOptimize;
{controls}    editorTemplate -endNoOptimize;
    editorTemplate -endLayout;
    editorTemplate -beginLayout "Locator" -collapse true;
    AElocatorCommon($node);
    editorTemplate -endLayout;
    AElocatorInclude($node);
    editorTemplate -addExtraControls;
    editorTemplate -endScrollLayout;
}}
"#,
        kind.name,
        title(kind.word)
    )
}

fn custom(kind: &NodeType, attribute: &Attribute) -> String {
    let (procedure, choices) = match attribute.kind {
        Kind::File => ("polloiFileRow", filter(kind, attribute)),
        // The plug-in keeps these, or they are made from the selection.
        _ if attribute.many || attribute.long == "cache" => ("polloiLinkRow", ""),
        _ => ("polloiLinkRow", source_type(attribute)),
    };
    let (row, label, help) =
        (row(kind, attribute), title(&attribute.long), quoted(&attribute.help));
    format!(
        "\nglobal proc {row}(string $plug)\n{{\n    \
         {procedure}(\"{row}\", $plug, \"{label}\", \"{choices}\",\n        {help});\n}}\n"
    )
}

fn dimming(kind: &NodeType) -> String {
    let mut lines = String::new();
    for &(_, name, decider, words) in DIMMED.iter().filter(|rule| rule.0 == kind.word) {
        let (attribute, variable) = (kind.attribute(name), format!("${decider}"));
        let declaration = format!("    int {variable} = `getAttr ($node + \".{decider}\")`;\n");
        if !lines.contains(&declaration) {
            lines += &declaration;
        }
        let counts = match kind.attribute(decider).kind {
            Kind::Choice(choices) => {
                let number =
                    |word| choices.iter().find(|own| own.0 == word).expect("it is a choice").1;
                let tests = words.iter().map(|&word| format!("{variable} == {}", number(word)));
                tests.collect::<Vec<_>>().join(" || ")
            }
            _ => variable,
        };
        lines += &if is_custom(attribute) {
            let row = row(kind, attribute);
            format!(
                "    if (`rowLayout -exists {row}`)\n        rowLayout -edit -enable ({counts}) {row};\n"
            )
        } else {
            format!("    editorTemplate -dimControl $node \"{name}\" (!({counts}));\n")
        };
    }
    if lines.is_empty() {
        return lines;
    }
    format!("\nglobal proc AE{}Dim(string $node)\n{{\n{lines}}}\n", kind.name)
}
