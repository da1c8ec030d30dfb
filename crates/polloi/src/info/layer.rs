//! What a layer holds.

use polloi_crowd::Layer;
use polloi_job::{Job, Result};
use polloi_shot::settings::{Data, Value as Written};
use serde_json::{Value, json};

pub(super) fn facts(layer: &Layer, job: &mut Job) -> Result<Value> {
    polloi_io::layer::check(layer, job)?;
    let edit = |(kind, _, written): (&str, usize, &Written)| {
        let text = |key| match written.get(key).map(|own| &own.data) {
            Some(Data::Text(text)) => Some(text.as_str()),
            _ => None,
        };
        let mute = matches!(written.get("mute").map(|own| &own.data), Some(Data::Flag(true)));
        json!({"kind": kind, "place": written.place.to_string(), "mute": mute, "note": text("note")})
    };
    let edits = Vec::from_iter(layer.edits().into_iter().map(edit));
    Ok(json!({"kind": "layer", "mute": layer.is_muted(), "edits": edits}))
}
