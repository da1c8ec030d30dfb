//! A GLB being put together. Each object is text as soon as it is added, which keeps a crowd small.

use std::collections::BTreeMap;
use std::path::Path;

use polloi_job::{Error, Output, Result};
use polloi_motion::model::Transform;
use serde_json::{Value, json};

use crate::file::MOST_BYTES;
use crate::writing::push_text;

/// The `target` of a buffer view.
pub const VERTICES: u32 = 34962;
pub const INDICES: u32 = 34963;
/// The `componentType` of an accessor.
pub const SHORT: u32 = 5123;
pub const INTEGER: u32 = 5125;
const FLOAT: u32 = 5126;

/// The items of a JSON array.
#[derive(Default)]
struct List {
    count: usize,
    text: String,
}

impl List {
    fn push(&mut self, item: impl std::fmt::Display) -> usize {
        push_text(&mut self.text, format_args!("{}{item}", if self.count > 0 { "," } else { "" }));
        self.count += 1;
        self.count - 1
    }
}

#[derive(Default)]
pub struct Document {
    lists: BTreeMap<&'static str, List>,
    binary: Vec<u8>,
    /// Of the animation that is not yet closed.
    channels: List,
    samplers: List,
}

/// A node with no children yet.
pub fn node(name: &str, rest: &Transform) -> Value {
    let mut node = json!({"name": name});
    if rest.translation != Transform::IDENTITY.translation {
        node["translation"] = json!(rest.translation);
    }
    if rest.rotation != Transform::IDENTITY.rotation {
        node["rotation"] = json!(rest.rotation.as_dquat().normalize());
    }
    if rest.scale != Transform::IDENTITY.scale {
        node["scale"] = json!(rest.scale);
    }
    node
}

/// A node that reads back as a joint, even if no skin uses it.
pub fn joint(name: &str, rest: &Transform) -> Value {
    let mut node = node(name, rest);
    node["extras"] = json!({"joint": true});
    node
}

/// glTF allows no empty list.
pub fn adopt(node: &mut Value, child: usize) {
    match &mut node["children"] {
        Value::Array(children) => children.push(child.into()),
        none => *none = json!([child]),
    }
}

impl Document {
    /// Adds to one of the top-level lists, and returns the index.
    pub fn push(&mut self, list: &'static str, item: &Value) -> usize {
        self.lists.entry(list).or_default().push(item)
    }

    pub fn count(&self, list: &str) -> usize {
        self.lists.get(list).map_or(0, |list| list.count)
    }

    pub fn view(&mut self, bytes: impl IntoIterator<Item = u8>, target: Option<u32>) -> usize {
        let start = self.binary.len();
        self.binary.extend(bytes);
        let length = self.binary.len() - start;
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        let mut view = json!({"buffer": 0, "byteOffset": start, "byteLength": length});
        if let Some(target) = target {
            view["target"] = target.into();
        }
        self.push("bufferViews", &view)
    }

    /// An accessor of at least one element. Times and points have the bounds that they must.
    pub fn floats<const N: usize>(&mut self, elements: &[[f32; N]], target: Option<u32>) -> usize {
        let view =
            self.view(elements.as_flattened().iter().flat_map(|own| own.to_le_bytes()), target);
        let shape = match N {
            1 => "SCALAR".into(),
            16 => "MAT4".into(),
            _ => format!("VEC{N}"),
        };
        let mut accessor = json!({"bufferView": view, "componentType": FLOAT, "count": elements.len(), "type": shape});
        if N == 1 || (N == 3 && target.is_some()) {
            let bound = |pick: fn(f32, f32) -> f32| -> Vec<_> {
                (0..N).map(|axis| elements.iter().map(|own| own[axis]).reduce(pick)).collect()
            };
            (accessor["min"], accessor["max"]) = (json!(bound(f32::min)), json!(bound(f32::max)));
        }
        self.push("accessors", &accessor)
    }

    /// An accessor for the times of keys.
    pub fn times(&mut self, seconds: impl Iterator<Item = f64>) -> usize {
        self.floats(&seconds.map(|own| [own as f32]).collect::<Vec<_>>(), None)
    }

    /// Keys a node's `translation`, `rotation` or `scale`, with a value for each of the `times`.
    pub fn key<const N: usize>(
        &mut self,
        node: usize,
        path: &str,
        times: usize,
        values: &[[f32; N]],
        interpolation: &str,
    ) {
        let output = self.floats(values, None);
        let sampler = self
            .samplers
            .push(json!({"input": times, "output": output, "interpolation": interpolation}));
        self.channels.push(json!({"sampler": sampler, "target": {"node": node, "path": path}}));
    }

    /// Keys whatever leaves its rest in `locals`, which has a transform for each of the `times`.
    pub fn animate(&mut self, node: usize, rest: &Transform, times: usize, locals: &[Transform]) {
        if locals.iter().any(|own| own.translation != rest.translation) {
            let values: Vec<_> = locals.iter().map(|own| own.translation.to_array()).collect();
            self.key(node, "translation", times, &values, "LINEAR");
        }
        if locals.iter().any(|own| own.rotation != rest.rotation) {
            // Some players blend quaternions without looking for the short way round.
            let values = locals.iter().scan(rest.rotation, |last, own| {
                *last = own.rotation.normalize() * 1_f32.copysign(own.rotation.dot(*last));
                Some(last.to_array())
            });
            self.key(node, "rotation", times, &values.collect::<Vec<_>>(), "LINEAR");
        }
        if locals.iter().any(|own| own.scale != rest.scale) {
            let values: Vec<_> = locals.iter().map(|own| own.scale.to_array()).collect();
            self.key(node, "scale", times, &values, "LINEAR");
        }
    }

    /// Whether anything has been keyed since the last animation was closed.
    pub fn has_keys(&self) -> bool {
        self.channels.count > 0
    }

    /// Makes an animation of all that has been keyed since the last one, if anything has.
    pub fn close_animation(&mut self, name: &str) {
        let [channels, samplers] =
            [&mut self.channels, &mut self.samplers].map(|own| std::mem::take(own).text);
        if !channels.is_empty() {
            let animation = format_args!(
                r#"{{"name":{},"channels":[{channels}],"samplers":[{samplers}]}}"#,
                json!(name)
            );
            self.lists.entry("animations").or_default().push(animation);
        }
    }

    /// Fails once the file would be too large for most programs, and for Polloi, to read.
    pub fn check_size(&self, path: &Path) -> Result<()> {
        let lists = self.lists.values().chain([&self.channels, &self.samplers]);
        let text: usize = lists.map(|list| list.text.len()).sum();
        if (text + self.binary.len()) as u64 > MOST_BYTES {
            return Err(Error::new(format!("{} would be larger than 2 GB", path.display()))
                .help("export fewer agents or frames, or use `.usda`"));
        }
        Ok(())
    }

    /// Writes the file, with one scene.
    pub fn save(mut self, scene: &Value, path: &Path) -> Result<()> {
        self.check_size(path)?;
        self.push("scenes", scene);
        if !self.binary.is_empty() {
            self.push("buffers", &json!({"byteLength": self.binary.len()}));
        }
        let asset =
            json!({"version": "2.0", "generator": concat!("Polloi ", env!("CARGO_PKG_VERSION"))});
        let mut text = format!(r#"{{"asset":{asset},"scene":0"#);
        for (name, list) in self.lists {
            push_text(&mut text, format_args!(r#","{name}":[{}]"#, list.text));
        }
        text.push('}');
        text.push_str(&"   "[..text.len().next_multiple_of(4) - text.len()]);

        let chunks = [(b"JSON", text.as_bytes()), (b"BIN\0", &self.binary)];
        let chunks = chunks.iter().filter(|(_, bytes)| !bytes.is_empty());
        let length = 12 + chunks.clone().map(|(_, bytes)| 8 + bytes.len()).sum::<usize>();
        let mut output = Output::create(path)?;
        output.append([*b"glTF", 2_u32.to_le_bytes(), (length as u32).to_le_bytes()].concat())?;
        for (kind, bytes) in chunks {
            output.append([(bytes.len() as u32).to_le_bytes(), **kind].concat())?;
            output.append(bytes)?;
        }
        output.finish()
    }
}
