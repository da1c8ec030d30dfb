use glam::Vec3;
use polloi_motion::model::Model;

use super::nodes::Tree;
use super::vector;
use crate::model::tests::{assert_same, check, open, real_files};

/// A skinned arm in inches with Z up. Its root is mirrored, and its second take is frames 24 to 48.
const ARM: &str = include_str!("arm.fbx");

/// The farthest that any joint or point is from where ufbx puts it, as a part of the model's size.
fn miss(model: &Model, bytes: &[u8]) -> f32 {
    let options = ufbx::LoadOpts { evaluate_skinning: true, ..Default::default() };
    let scene = ufbx::load_memory(bytes, options).unwrap();
    let (mut miss, mut size) = (0.0_f32, 1e-6_f32);
    let mut compare = |scene: &ufbx::Scene, world: Vec<glam::Affine3>| {
        let nodes = Tree::new(scene).nodes;
        let mut note = |ours: Vec3, theirs: &[Vec3]| {
            miss = miss.max(theirs.iter().map(|own| own.distance(ours)).fold(f32::MAX, f32::min));
            size = size.max(ours.length());
        };
        for (ours, theirs) in world.iter().zip(&nodes) {
            note(ours.translation, &[super::matrix(&theirs.node_to_world).translation.as_vec3()]);
        }
        for mesh in &model.meshes {
            let (node, source) = (nodes[mesh.node], nodes[mesh.node].mesh.as_ref().unwrap());
            let place = if source.skinned_is_local {
                super::matrix(&node.geometry_to_world)
            } else {
                Default::default()
            };
            let theirs = source.skinned_position.values.iter();
            let theirs: Vec<_> =
                theirs.map(|&own| place.transform_point3(vector(own)).as_vec3()).collect();
            let points = mesh.posed(&world);
            points.iter().step_by(points.len().div_ceil(100)).for_each(|&ours| note(ours, &theirs));
        }
    };
    compare(&scene, model.at_rest());
    for take in &model.takes {
        let stack =
            scene.anim_stacks.iter().find(|own| own.element.name == &take.name[..]).unwrap();
        let frame = model.frame_count(take) / 2;
        let time = stack.time_begin + frame as f64 * take.frame_time;
        let options = ufbx::EvaluateOpts { evaluate_skinning: true, ..Default::default() };
        compare(
            &ufbx::evaluate_scene(&scene, &stack.anim, time, options).unwrap(),
            model.at(take, frame),
        );
    }
    miss / size
}

#[test]
fn pivots_orients_and_each_way_of_inheriting_scale_match_ufbx() {
    for mode in ["0", "1", "2"] {
        let text = ARM.replace(r#""enum", "", "",2"#, &format!(r#""enum", "", "",{mode}"#));
        let (model, _) = check(&[("a.fbx", text.as_bytes())]).unwrap();
        assert!(miss(&model, text.as_bytes()) < 1e-5, "{mode}");
    }
}

#[test]
fn units_takes_and_unweighted_points_are_as_the_file_has_them() {
    let (model, _) = check(&[("a.fbx", ARM.as_bytes())]).unwrap();
    assert_eq!((model.up, (model.metres.unwrap() * 1e4).round()), (Some(Vec3::Z), 254.0));
    let [take] = &model.takes[..] else { panic!("a take with no keys was kept") };
    assert_eq!(
        (&take.name[..], model.frame_count(take), take.frame_time),
        ("wave", 25, 1.0 / 24.0)
    );
    assert_eq!((&model.nodes[2].name[..], model.nodes[2].is_joint), ("rig:hand", true));
    assert_eq!(model.meshes[0].influences.iter().filter(|own| own[0].1 == 0.0).count(), 1);

    let folder = tempfile::tempdir().unwrap();
    crate::glb::write_model(&model, &folder.path().join("a.glb")).unwrap();
    assert_same(&model, &open(&folder.path().join("a.glb")).unwrap().0);
}

#[test]
fn each_fault_is_an_error_that_names_the_file() {
    let faults = [
        (ARM[..ARM.find("Weights").unwrap()].into(), "cut short"),
        (ARM[..ARM.find("Connections").unwrap()].into(), "cut short"),
        (ARM[..ARM.rfind("C:").unwrap()].into(), "cut short"),
        (ARM.replace("0,1,2,-4", "0,1,9,-4"), "damaged"),
        (ARM.replace("4,0,1", "4,nan,1"), "`rig:hand`"),
        (ARM.replace("92372316000", "9000000000000000000"), "limit"),
        (ARM.replace(r#""OO",1,0"#, r#""OO",1,3"#), "damaged"),
        ("version https://git-lfs.github.com/spec/v1\n".into(), "git lfs pull"),
        (String::new(), "cut short"),
    ];
    for (text, cause) in faults {
        let error = check(&[("a.fbx", text.as_bytes())]).unwrap_err().to_string();
        assert!(error.contains(cause) && error.contains("a.fbx\n  help:"), "{cause}: {error}");
    }
}

#[test]
fn real_files_match_ufbx() {
    for path in real_files(&["variety"], "fbx") {
        let miss = miss(&open(&path).unwrap().0, &std::fs::read(&path).unwrap());
        assert!(miss < 1e-4, "{}: {miss}", path.display());
    }
}

#[test]
fn blend_shapes_and_dual_quaternions_get_a_warning_each() {
    let deformers = "\"Skin\" { SkinningType: \"DualQuaternion\" }\n\
                     Deformer: 20, \"Deformer::\", \"BlendShape\" { }";
    let text = ARM.replace("\"Skin\" { }", deformers);
    let text = text.replace("C: \"OO\",6,5", "C: \"OO\",6,5\nC: \"OO\",20,5");
    let warnings = check(&[("a.fbx", text.as_bytes())]).unwrap().1;
    assert!(warnings[0].contains("blend shapes of `sleeve`"), "{warnings:?}");
    assert!(warnings[1].contains("dual-quaternion skin of `sleeve`"), "{warnings:?}");
    assert!(check(&[("a.fbx", ARM.as_bytes())]).unwrap().1.is_empty());
}

#[test]
fn a_text_file_reads_as_any_editor_saves_it() {
    let text = ARM.replace("sleeve", "épaule");
    let wide = Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes));
    let plain = check(&[("a.fbx", text.as_bytes())]).unwrap().0;
    for bytes in [text.replace('\n', "\r").into(), format!("\u{feff}{text}").into(), wide] {
        assert_eq!(check(&[("a.fbx", &bytes)]).unwrap().0, plain);
    }
}
