use base64::Engine;
use glam::{Quat, Vec2, Vec3};
use polloi_job::Result;
use polloi_motion::model::Model;
use serde_json::{Value, json};

use crate::model::tests::{assert_same, check, open};

/// A document and its one buffer.
struct Sample(Value, Vec<u8>);

impl Sample {
    fn add(&mut self, bytes: &[u8], kind: u32, shape: &str, count: usize) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.1.len(), "byteLength": bytes.len()});
        self.1.extend(bytes);
        self.0["bufferViews"].as_array_mut().unwrap().push(view);
        let accessors = self.0["accessors"].as_array_mut().unwrap();
        let index = accessors.len();
        accessors.push(
            json!({"bufferView": index, "componentType": kind, "type": shape, "count": count}),
        );
        index
    }

    fn floats(&mut self, numbers: &[f32], shape: &str, count: usize) -> usize {
        self.add(
            &numbers.iter().flat_map(|own| own.to_le_bytes()).collect::<Vec<_>>(),
            5126,
            shape,
            count,
        )
    }

    /// A square on five joints. The first node is a matrix, and comes before its parent.
    fn new() -> Self {
        let nodes = json!([
            {"name": "hand", "matrix": [0, 2, 0, 0, -2, 0, 0, 0, 0, 0, 2, 0, 1, 2, 3, 1]},
            {"name": "arm", "children": [0, 2, 3, 4, 5], "translation": [10, 0, 0]},
            {}, {}, {}, {"name": "flag", "mesh": 0, "skin": 0},
        ]);
        let document = json!({
            "asset": {"version": "2.0"}, "nodes": nodes, "bufferViews": [], "accessors": [],
            "skins": [{"joints": [0, 1, 2, 3, 4]}], "buffers": [{"uri": "sub\\my%20data.bin"}],
            "materials": [{"name": "cloth", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
            "textures": [{"source": 0}], "images": [{"uri": "caf%C3%A9.png"}],
        });
        let mut own = Self(document, Vec::new());
        let attributes = json!({
            "POSITION": own.floats(&[0., 0., 0., 1., 0., 0., 0., 1., 0., 9., 9., 9.], "VEC3", 4),
            "TEXCOORD_0": own.add(&[0, 0, 255, 0, 0, 255, 255, 255], 5121, "VEC2", 4),
            "JOINTS_0": own.add(&[0, 1, 2, 3].repeat(4), 5121, "VEC4", 4),
            "WEIGHTS_0": own.floats(&[0.05, 0.1, 0.1, 0.1].repeat(4), "VEC4", 4),
            "JOINTS_1": own.add(&[4, 0, 0, 0].repeat(4), 5121, "VEC4", 4),
            "WEIGHTS_1": own.floats(&[0.7, 0.0, 0.0, 0.0].repeat(4), "VEC4", 4),
        });
        let (at, moved) =
            (own.add(&[3, 0, 0, 0], 5125, "SCALAR", 1), own.floats(&[1., 1., 0.], "VEC3", 1));
        own.0["accessors"][0]["sparse"] = json!({"count": 1, "indices": {"bufferView": at, "componentType": 5125}, "values": {"bufferView": moved}});
        own.0["accessors"][1]["normalized"] = true.into();
        let fan = own.add(&[0, 1, 3, 2], 5121, "SCALAR", 4);
        own.0["meshes"] = json!([{"primitives": [
            {"attributes": attributes, "mode": 5, "material": 0},
            {"attributes": attributes, "mode": 6, "indices": fan},
            {"attributes": attributes, "mode": 1},
        ]}]);

        let times = own.floats(&[0.0, 1.0 / 24.0, 2.0 + 1.0 / 24.0], "SCALAR", 3);
        let steps = own.floats(&[1., 1., 1., 2., 2., 2., 3., 3., 3.], "VEC3", 3);
        let turns = own.floats(&[0., 0., 0., 1., 0., 0., 0., 1., 0., -0.8, 0., -0.6], "VEC4", 3);
        let spline = [0., 0., 0., 0., 0., 4., 0., 6., 0.].map(|x| [x, 0., 0.]);
        let spline = own.floats(spline.as_flattened(), "VEC3", 9);
        let channel = |sampler: usize, path: &str| json!({"sampler": sampler, "target": {"node": 1, "path": path}});
        own.0["animations"] = json!([{
            "channels": [channel(0, "scale"), channel(1, "rotation"), channel(2, "translation"), channel(0, "weights")],
            "samplers": [
                {"input": times, "output": steps, "interpolation": "STEP"},
                {"input": times, "output": turns},
                {"input": times, "output": spline, "interpolation": "CUBICSPLINE"},
            ],
        }]);
        own
    }

    fn read(&self) -> Result<(Model, Vec<String>)> {
        let text = self.0.to_string();
        check(&[
            ("a.gltf", text.as_bytes()),
            ("sub/my data.bin", &self.1),
            ("café.png", b"\x89PNG"),
        ])
    }
}

#[test]
fn strips_fans_sparse_points_and_five_influences_are_read() {
    let (model, warnings) = Sample::new().read().unwrap();
    let (mesh, hand) = (&model.meshes[0], model.at_rest()[1]);
    assert!(hand.transform_point3(Vec3::X).abs_diff_eq(Vec3::new(11.0, 4.0, 3.0), 1e-5));
    assert_eq!(mesh.triangles, [[0, 1, 2], [1, 3, 2], [1, 3, 0], [3, 2, 0]]);
    assert_eq!(
        (&mesh.paints[..], mesh.points[3], mesh.uvs[1]),
        (&[0, 0, 1, 1][..], Vec3::new(1.0, 1.0, 0.0), Vec2::ONE)
    );
    assert_eq!(
        mesh.influences[0].map(|own| (own.0, (own.1 * 100.0).round())),
        [(4, 70.0), (1, 10.0), (2, 10.0), (3, 10.0)]
    );
    assert_eq!(
        (&model.paints[0].texture.as_ref().unwrap().name[..], warnings.len()),
        ("café.png", 0)
    );
}

#[test]
fn step_linear_and_cubic_keys_are_sampled_at_their_own_rate() {
    let (model, _) = Sample::new().read().unwrap();
    let take = &model.takes[0];
    assert_eq!((take.frame_time, model.frame_count(take)), (1.0 / 24.0, 50));
    let arm = |frame: usize| take.locals[frame * model.nodes.len()];
    assert_eq!([0, 1, 48, 49].map(|frame| arm(frame).scale.x), [1.0, 2.0, 2.0, 3.0]);
    // Half way: the mean of the values, and an eighth of the tangent times the span.
    assert!((arm(25).translation.x - 4.0).abs() < 1e-5);
    assert!(arm(25).rotation.angle_between(Quat::from_xyzw(0.0, 0.8, 0.0, 1.6).normalize()) < 1e-3);
}

#[test]
fn a_data_uri_and_a_glb_read_as_the_separate_files_do() {
    let (mut sample, folder) = (Sample::new(), tempfile::tempdir().unwrap());
    let (model, _) = sample.read().unwrap();
    let text = base64::engine::general_purpose::STANDARD.encode(&sample.1);
    sample.0["buffers"][0]["uri"] = format!("data:application/octet-stream;base64,{text}").into();
    assert_eq!(sample.read().unwrap().0, model);

    let path = folder.path().join("a.glb");
    crate::glb::write_model(&model, &path).unwrap();
    assert_same(&model, &open(&path).unwrap().0);
    let whole = std::fs::read(&path).unwrap();
    for length in (0..24).chain((24..whole.len()).step_by(199)) {
        assert!(check(&[("a.glb", &whole[..length])]).is_err(), "{length}");
    }
}

#[test]
fn a_texture_that_is_missing_or_remote_is_a_warning() {
    for uri in ["gone.png", "https://example.invalid/gone.png"] {
        let mut sample = Sample::new();
        sample.0["images"][0]["uri"] = uri.into();
        assert!(sample.read().unwrap().1[0].contains(uri));
    }
}

#[test]
fn each_fault_names_its_cause_and_the_file() {
    let faults = [
        ("/nodes/2", json!({"children": [1]}), "cycle"),
        ("/nodes/2", json!({"children": [3]}), "two parents"),
        ("/nodes/1/children/0", json!(77), "node 77"),
        ("/nodes/1/translation/0", json!(1e300), "`arm`"),
        ("/skins/0/joints", json!([0, 1]), "uses joint 4"),
        ("/accessors/0/count", json!(5), "past the end"),
        ("/accessors/0/count", json!(1_u64 << 40), "limit"),
        ("/accessors/1/count", json!(3), "`TEXCOORD_0`"),
        ("/accessors/9/count", json!(2), "values for 2 keys"),
        ("/buffers/0/uri", json!("https://example.invalid/a.bin"), "never fetched"),
        ("/buffers/0/uri", json!("gone.bin"), "gone.bin"),
        ("/asset/version", json!("1.0"), "glTF 2"),
        (
            "",
            json!({"asset": {"version": "2.0"}, "extensionsRequired": ["KHR_draco_mesh_compression"]}),
            "draco",
        ),
    ];
    for (pointer, value, cause) in faults {
        let mut sample = Sample::new();
        *sample.0.pointer_mut(pointer).unwrap() = value;
        let error = sample.read().unwrap_err().to_string();
        assert!(error.contains(cause) && error.contains("a.gltf\n  help:"), "{cause}: {error}");
    }
    let mut sample = Sample::new();
    sample.1[..4].copy_from_slice(&f32::NAN.to_le_bytes());
    assert!(sample.read().unwrap_err().to_string().contains("not finite"));
}

#[test]
fn no_wrong_number_anywhere_in_a_document_panics() {
    let (sample, folder) = (Sample::new(), tempfile::tempdir().unwrap());
    std::fs::write(folder.path().join("my data.bin"), &sample.1).unwrap();
    let (text, path) = (sample.0.to_string(), folder.path().join("a.gltf"));
    let warnings = &mut Vec::new();
    let mut refused = 0;
    for (at, _) in text.match_indices(':').filter(|own| text.as_bytes()[own.0 + 1].is_ascii_digit())
    {
        let rest = text[at + 1..].trim_start_matches(|own: char| own.is_ascii_digit());
        for number in [0, 3, u64::MAX] {
            let wrong = format!("{}:{number}{rest}", &text[..at]);
            refused += usize::from(super::parse(wrong.as_bytes(), &path, warnings).is_err());
        }
    }
    assert!(refused > 100 && super::parse(text.as_bytes(), &path, warnings).is_ok());
}

#[test]
fn morph_targets_get_a_warning() {
    let mut sample = Sample::new();
    sample.0["meshes"][0]["primitives"][1]["targets"] = json!([{"POSITION": 0}]);
    let warnings = sample.read().unwrap().1;
    assert!(matches!(&warnings[..], [only] if only.contains("blend shapes of `flag` are not")));
}
