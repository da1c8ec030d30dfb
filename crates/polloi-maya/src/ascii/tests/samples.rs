use std::path::PathBuf;

use tempfile::TempDir;

use super::*;
use crate::ascii::store_samples;
use crate::nodes::{GROUND, PLACEMENT};

const FIXTURE: &str = include_str!("samples-1.ma");

/// What Maya would make of the fixture, in a form that needs no Maya.
const LIVE: &str = r#"createNode transform -n "hero"; createNode transform -n "still"; setAttr .tx 1.00001;
    createNode animCurveTL -n keys; setAttr .tan 2; setAttr .ktv[0:1] 1 0 2 0.1; connectAttr keys.o hero.tx;
    createNode transform -n "set:floor"; createNode mesh -n "set:floorShape" -p "set:floor";
    createNode polyPlane -n plane; setAttr .sw 1; setAttr .sh 1; connectAttr plane.out set:floorShape.i;
    createNode polloiGround -n "ground" -p "still"; connectAttr set:floorShape.w ground.mesh;
    createNode polloiPlacement -n "set:north" -p "set:floor"; setAttr .name -type "string" "é, \"100%\"\n";
    createNode nurbsCurve -n "set:line" -p "set:floor"; setAttr .cc 1 1 0 no 3 2 0 1 2 0 0 0 1 2 3;
    createNode particle -n "set:dots" -p "set:floor"; setAttr .pos0 1 4 5 6;"#;

/// Asks one question of each kind.
fn describe(scene: &dyn Scene) -> Result<String> {
    let floor = scene.sources("|still|ground", GROUND.attribute("mesh"))?.remove(0).node;
    let north = scene.nodes("polloiPlacement")?.remove(0);
    let nodes = (scene.kind(&floor)?, scene.find("set:line")?, scene.children("|set:floor")?);
    let values = (
        scene.text(&north, PLACEMENT.attribute("name"))?,
        scene.numbers(&north, PLACEMENT.attribute("size"), &[])?,
    );
    let shapes = (
        scene.mesh(&floor, Some(1.0))?,
        scene.curve(&nodes.1[0], None)?,
        scene.particles("set:dots")?,
    );
    scene.world_matrices("|still", &[])?;
    Ok(format!(
        "{nodes:?} {values:?} {shapes:?} {:?}",
        scene.world_matrices("|hero", &[1.0, 1.5, 2.0, 3.0])?
    ))
}

fn as_maya_saved_it() -> &'static str {
    &FIXTURE[..FIXTURE.find("// Polloi samples").unwrap_or(FIXTURE.len())]
}

/// A project with this scene and its reference.
fn project(text: &str) -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("scenes/shot.ma");
    std::fs::create_dir(folder.path().join("scenes")).unwrap();
    std::fs::write(&path, text).unwrap();
    std::fs::write(folder.path().join("scenes/set.ma"), "createNode transform -n \"floor\";\n")
        .unwrap();
    (folder, path)
}

#[test]
fn samples_are_appended_in_the_pinned_format() {
    let (_folder, path) = project(as_maya_saved_it());
    store_samples(&scene(LIVE), &path, &|scene| describe(scene).map(drop)).unwrap();
    let text = std::fs::read_to_string(&path).unwrap();
    assert!(text.lines().eq(FIXTURE.lines()), "{text}");
    assert!(text.is_ascii() && text.lines().all(|line| line.len() <= 100));
    assert!(!text.contains("matrix,|still"), "rounding is not a difference");
}

#[test]
fn samples_answer_as_maya_did_whatever_the_line_endings() {
    for text in [FIXTURE.replace('\n', "\r\n"), format!("// A note.\n{FIXTURE}")] {
        let (_folder, path) = project(&text);
        let saved = SavedScene::open(&path).unwrap();
        assert_eq!(describe(&saved).unwrap(), describe(&scene(LIVE)).unwrap());
        assert!(saved.warnings().is_empty() && saved.has_samples());
        assert_needs_maya(saved.world_matrices("|hero", &[9.0]), &["frame 9"]);
    }
}

#[test]
fn attributes_that_are_newer_than_the_samples_have_their_defaults() {
    let (_folder, path) = project(FIXTURE);
    let (saved, north) = (SavedScene::open(&path).unwrap(), "|set:floor|set:north");
    assert_eq!(saved.text(north, PLACEMENT.attribute("rules")).unwrap(), "");
    assert_eq!(saved.numbers(north, PLACEMENT.attribute("avoid"), &[1.0, 2.0]).unwrap(), [1.0; 2]);
    assert_eq!(saved.sources(north, PLACEMENT.attribute("master")).unwrap(), []);
    assert_needs_maya(saved.text("|set:south", PLACEMENT.attribute("rules")), &["reference"]);
}

#[test]
fn a_long_answer_is_wrapped() {
    let mesh = "createNode transform -n a; createNode mesh -n b -p a; connectAttr maker.out b.i;";
    let live = scene(&format!("createNode polyPlane -n maker; {mesh}"));
    let (_folder, path) = project(&format!("createNode polySmoothFace -n maker; {mesh}\r\n"));
    store_samples(&live, &path, &|scene| scene.mesh("b", None).map(drop)).unwrap();
    let text = std::fs::read_to_string(&path).unwrap();
    assert!(text.split("\r\n").skip(1).all(|line| line.len() <= 100));
    let points = |scene: &SavedScene| scene.mesh("b", None).unwrap().points;
    assert_eq!(points(&SavedScene::open(&path).unwrap()), points(&live));
}

#[test]
fn a_wrong_answer_is_replaced_and_a_right_one_is_not_stored() {
    let text = "createNode transform -n a; setAttr .tx 1;";
    let read = |scene: &dyn Scene| scene.world_matrices("|a", &[1.0]).map(drop);
    let (_folder, path) = project(text);
    store_samples(&scene(text), &path, &read).unwrap();
    assert_eq!(std::fs::read_to_string(&path).unwrap(), text);
    for (live, expected) in [("2", 2.0), ("1", 1.0)] {
        store_samples(&scene(&text.replace('1', live)), &path, &read).unwrap();
        assert_near(
            place(&SavedScene::open(&path).unwrap(), "|a", DVec3::ZERO, 1.0),
            [expected, 0.0, 0.0],
        );
    }
}

#[test]
fn stale_or_damaged_samples_are_not_used() {
    let cases = [
        (FIXTURE.replace("\".tx\" 1", "\".tx\" 2"), "edited"),
        (format!("{FIXTURE}createNode joint;"), "edited"),
        (FIXTURE.replace("0.05", "0.06"), "damaged"),
        (FIXTURE[..FIXTURE.len() - 90].into(), "cut short"),
        (FIXTURE.replace("samples 1", "samples 2"), "version 2"),
    ];
    for (text, cause) in cases {
        let saved = SavedScene::open(&project(&text).1).unwrap();
        assert_needs_maya(
            saved.world_matrices("|hero", &[1.0]),
            &["`|hero`", "pointConstraint", "stale"],
        );
        assert_fails::<()>(Err(saved.warnings().remove(0)), &["stale", cause]);
    }
}

#[test]
fn a_changed_reference_is_stale_and_a_missing_one_is_a_warning() {
    let (_folder, path) = project(FIXTURE);
    std::fs::write(path.with_file_name("set.ma"), "createNode joint;").unwrap();
    assert_needs_maya(SavedScene::open(&path).unwrap().nodes("polloiPlacement"), &["stale"]);
    std::fs::remove_file(path.with_file_name("set.ma")).unwrap();
    let saved = SavedScene::open(&path).unwrap();
    assert_eq!(describe(&saved).unwrap(), describe(&scene(LIVE)).unwrap());
    assert_fails::<()>(Err(saved.warnings().remove(0)), &["set.ma cannot be found"]);
}

#[test]
fn what_was_read_before_an_error_is_kept() {
    let (_folder, path) = project(as_maya_saved_it());
    let read = |scene: &dyn Scene| describe(scene).and_then(|_| scene.kind("nobody")).map(drop);
    assert_fails(store_samples(&scene(LIVE), &path, &read), &["nobody"]);
    assert!(std::fs::read_to_string(&path).unwrap().lines().eq(FIXTURE.lines()));
}
