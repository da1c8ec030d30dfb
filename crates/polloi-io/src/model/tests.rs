use std::path::{Path, PathBuf};

use glam::{Vec2, Vec3};
use polloi_job::{Error, Job, Observer, Result};
use polloi_motion::model::Model;

use super::{find_take, parts, read};

struct Heard<'a>(&'a mut Vec<String>);

impl Observer for Heard<'_> {
    fn warning(&mut self, warning: &Error) {
        self.0.push(warning.to_string());
    }
}

/// A model and the warnings about it.
pub fn open(path: &Path) -> Result<(Model, Vec<String>)> {
    let mut warnings = Vec::new();
    let model = read(path, &mut Job::new(Some(1), Heard(&mut warnings))?)?;
    Ok((model, warnings))
}

/// Writes files into a new folder, and opens the first.
pub fn check(files: &[(&str, &[u8])]) -> Result<(Model, Vec<String>)> {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        polloi_job::Output::save(&folder.path().join(name), bytes)?;
    }
    open(&folder.path().join(files[0].0))
}

/// The real files with a suffix in some folders of the shared data.
pub fn real_files(folders: &[&str], suffix: &str) -> Vec<PathBuf> {
    let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data");
    if !data.exists() {
        eprintln!("skipped: ../shared/data is absent");
    }
    let entries = folders.iter().filter_map(|folder| data.join(folder).read_dir().ok()).flatten();
    let paths = entries.map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|own| own == suffix)).collect()
}

const PANEL: &str =
    "mtllib C:\\art\\old paint.mtl\no panel\nv 0 0 0\nv 2 0 0\nv 2 2 0\nv 1 0.5 0\nv 0 2 0
vt 0 0\nvt 1 0\nvt 1 1\nusemtl flag\nf 1/1 2/2 3/3 4/3 5/3\nusemtl red\nf 1/3 2/2 3/3\n";

#[test]
fn an_obj_keeps_its_concave_faces_its_seams_and_its_materials() {
    let library = b"newmtl flag\nKd 0 0 0\nmap_Kd D:\\gone\\flag.png\nnewmtl red\nKd 1 0 0\n";
    let files = [
        ("a.OBJ", PANEL.as_bytes()),
        ("old paint.mtl", library),
        ("textures/flag.png", b"picture"),
    ];
    let (model, warnings) = check(&files).unwrap();
    let mesh = &model.meshes[0];
    let area = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|at| mesh.points[at as usize]);
        (b - a).cross(c - a).length() / 2.0
    };
    assert_eq!(mesh.triangles[..3].iter().map(area).sum::<f32>(), 2.5);
    assert_eq!((mesh.points.len(), mesh.uvs[5], warnings.len()), (6, Vec2::ONE, 0));
    let [flag, red] = [0, 3].map(|at| &model.paints[mesh.paints[at] as usize]);
    assert_eq!(
        (flag.color, &flag.texture.as_ref().unwrap().bytes[..]),
        (Vec3::ONE, &b"picture"[..])
    );
    assert_eq!((red.color, &red.name[..]), (Vec3::X, "red"));

    assert!(check(&files[..2]).unwrap().1[0].contains("flag.png"));
    assert!(check(&files[..1]).unwrap().1[0].contains("old paint.mtl"));
}

#[test]
fn a_take_is_found_by_any_name_that_is_only_its_own() {
    let take = |name: &str| polloi_motion::model::Take { name: name.into(), ..Default::default() };
    let model =
        Model { takes: ["Rig|Walk", "A|Run", "B|Run"].map(take).into(), ..Model::default() };
    assert_eq!(find_take(&model, "walk").unwrap().name, "Rig|Walk");
    assert_eq!(find_take(&model, "B|Run").unwrap().name, "B|Run");
    let error = find_take(&model, "Run").unwrap_err().to_string();
    assert!(error.contains("`Rig|Walk`, `A|Run`, `B|Run`"), "{error}");
}

#[test]
fn a_repeated_name_gets_a_number_that_no_other_has() {
    let names = ["a", "a", "a_2", "a"].into_iter().map(String::from);
    assert_eq!(parts::distinct(names), ["a", "a_3", "a_2", "a_4"]);
}

#[test]
fn a_real_rig_comes_back_from_a_glb_in_metres_with_y_up() {
    let files = [real_files(&["variety"], "fbx"), real_files(&["characters/mesh2motion"], "glb")];
    for path in files.concat() {
        let (model, folder) = (open(&path).unwrap().0, tempfile::tempdir().unwrap());
        crate::glb::write_model(&model, &folder.path().join("a.glb")).unwrap();
        assert_same(&model, &open(&folder.path().join("a.glb")).unwrap().0);
    }
}

/// Checks that `copy` is `model` in metres with Y up, on the last frame of every take.
pub fn assert_same(model: &Model, copy: &Model) {
    let turn = glam::Quat::from_rotation_arc(model.up.unwrap(), Vec3::Y);
    let is_same = |(from, to): (Vec3, Vec3)| {
        (turn * from * model.metres.unwrap() as f32).abs_diff_eq(to, 1e-4 * to.length().max(1.0))
    };
    let names = |model: &Model| {
        model.nodes.iter().map(|own| (own.name.clone(), own.is_joint)).collect::<Vec<_>>()
    };
    assert_eq!((names(model), model.takes.len()), (names(copy), copy.takes.len()));
    assert_eq!((&model.paints, model.meshes.len()), (&copy.paints, copy.meshes.len()));
    let mut poses = vec![(model.at_rest(), copy.at_rest())];
    for (from, to) in std::iter::zip(&model.takes, &copy.takes) {
        assert_eq!((&from.name, from.locals.len()), (&to.name, to.locals.len()));
        let last = model.frame_count(from) - 1;
        poses.push((model.at(from, last), copy.at(to, last)));
    }
    for (before, after) in poses {
        assert!(
            before
                .iter()
                .zip(&after)
                .map(|(from, to)| (from.translation, to.translation))
                .all(is_same)
        );
        for (from, to) in std::iter::zip(&model.meshes, &copy.meshes) {
            assert_eq!(
                (from.triangles.len(), from.points.len()),
                (to.triangles.len(), to.points.len())
            );
            assert!(std::iter::zip(from.posed(&before), to.posed(&after)).all(is_same));
            assert!(from.uvs.iter().zip(&to.uvs).all(|(from, to)| from.abs_diff_eq(*to, 1e-5)));
        }
    }
}
