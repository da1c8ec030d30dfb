//! A character's rag-doll.

use polloi_motion::{Character, Part, Solid};
use serde_json::{Value, json};

pub(super) fn facts(character: &Character) -> Value {
    let physique = character.physique();
    let rounded = |number: f32| (f64::from(number) * 1e3).round() / 1e3;
    let part = |part: &Part| {
        let (radius, size) = match part.solid {
            Solid::Capsule { ends, radius } => {
                (Some(radius), vec![ends[0].distance(ends[1]) + 2.0 * radius])
            }
            Solid::Box { half, .. } => (None, (2.0 * half).to_array().into()),
        };
        let [twist, sway, bend] = part.limits.ranges.map(|range| {
            part.parent.map(|_| range.map(|radians| radians.to_degrees().round() as i32))
        });
        json!({
            "name": part.name,
            "joint": character.skeleton.joints[part.joint].name,
            "parent": part.parent.map(|parent| &physique.parts[parent].name),
            "shape": if radius.is_some() { "capsule" } else { "box" },
            "size": Vec::from_iter(size.into_iter().map(rounded)),
            "radius": radius.map(rounded),
            "mass": rounded(part.mass),
            "bend": bend,
            "sway": sway,
            "twist": twist,
        })
    };
    json!({
        "body_mass": rounded(physique.mass()),
        "body_parts": Vec::from_iter(physique.parts.iter().map(part)),
    })
}
