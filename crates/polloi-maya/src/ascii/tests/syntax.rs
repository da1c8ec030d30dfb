use super::*;
use crate::attribute::{Attribute, Kind};
use crate::nodes::{CACHE, PLACEMENT, SOLVER, SPOT};
use crate::scene::Source;

const SAVED: &str = r#"//Maya ASCII 2026 scene
//Codeset: UTF-8
requires maya "2026";
currentUnit -l meter -a degree -t ntsc;
fileInfo "cutIdentifier" "1";
createNode transform -n "crowd:north"; // It's a "group";
	rename -uid "A-B";
	setAttr -k on -l on ".t" -type "double3" 1 /* ; " */ -2
		 3e-1 ;
createNode polloiPlacement -n "crowd:northShape" -p "crowd:north";
	setAttr -k off ".v";
	setAttr ".name" -type "string" (
		"a; \"b\" // (c)"
		+ " d\\\n");
	setAttr ".sizw" 20;
	setAttr ".enable" no;
createNode script -n "sceneConfigurationScriptNode";
	setAttr ".b" -type "string" "playbackOptions -min -5 -max 90 -ast 1 -aet 200 ";
select -ne :time1;
	setAttr ".o" 12;
select -ne :hardwareRenderingGlobals;
	setAttr ".fprt" yes;
// End of shot.ma
"#;

#[test]
fn a_scene_reads_the_same_in_any_line_ending_and_encoding() {
    let wide = format!("\u{feff}{SAVED}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let endings = ["\n", "\r\n", "\r"].map(|ending| SAVED.replace('\n', ending).into_bytes());
    for bytes in endings.into_iter().chain([format!("\u{feff}{SAVED}").into_bytes(), wide]) {
        let (scene, node) = (open(bytes).unwrap(), "|crowd:north|crowd:northShape");
        let setup = scene.setup().unwrap();
        assert_eq!((setup.centimetres, setup.fps, setup.frame), (100.0, 30.0, 12.0));
        assert_eq!(setup.frames, [-5.0, 90.0]);
        assert_eq!(scene.nodes("polloiPlacement").unwrap(), [node]);
        assert_near(place(&scene, node, DVec3::ZERO, 1.0), [100.0, -200.0, 30.0]);
        assert_eq!(scene.text(node, PLACEMENT.attribute("name")).unwrap(), "a; \"b\" // (c) d\\\n");
        let numbers = |name| scene.numbers(node, PLACEMENT.attribute(name), &[]).unwrap();
        assert_eq!(numbers("size"), [2000.0, 1500.0]);
        assert_eq!(
            [numbers("enable"), numbers("count"), numbers("revision")],
            [[0.0], [100.0], [0.0]]
        );
        assert!(scene.warnings().is_empty());
    }
}

#[test]
fn text_is_in_the_declared_code_page() {
    // In Shift JIS the second byte of this letter is a backslash.
    for (page, bytes, text) in
        [("932", &b"\x95\x5c"[..], "表"), ("1252", b"\xe9", "é"), ("1251", b"\xe9", "й")]
    {
        let head = format!(
            "//Codeset: {page}\ncreateNode polloiCache -n \"c\"; setAttr \".fil\" -type \"string\" \""
        );
        let scene = open([head.as_bytes(), bytes, b"\";"].concat()).unwrap();
        assert_eq!(scene.text("c", CACHE.attribute("file")).unwrap(), text);
    }
}

#[test]
fn a_saved_scene_that_is_cut_anywhere_is_refused() {
    for length in 0..SAVED.find(" of shot.ma").unwrap() {
        assert_fails(open(&SAVED[..length]), &["shot.ma:", "damaged"]);
    }
    assert_fails(open(&SAVED[..SAVED.find("3e-1").unwrap()]), &["shot.ma:8", "middle"]);
    assert_fails(
        open("fileInfo \"generator\" \"Polloi 0.1\";\ncreateNode joint;\n"),
        &["cut short"],
    );
}

#[test]
fn damage_is_named_with_its_line() {
    let faults = [
        ("move 1 2 3;", "`move` is not a command"),
        ("currentUnit -l cubit;", "`cubit`"),
        ("createNode transform -n \"a\";", "two nodes"),
        ("createNode transform -n \"b\" -p \"a\"; parent -r \"a\" \"b\";", "under itself"),
        ("connectAttr \"a.tx\";", "two attributes"),
        ("setAttr \".tx\" 1; currentUnit -l m;", "units change"),
        ("setAttr \".t\" -type \"double3\" 1 2;", "2 numbers in place of 3"),
        ("setAttr \".tx\" -nan(ind);", "not a finite number"),
        ("setAttr \".tx\" 1,5;", "`1,5`"),
    ];
    for (statement, word) in faults {
        let scene = open(format!("createNode transform -n \"a\";\r\n{statement}"));
        assert_fails(scene.and_then(|scene| scene.world_matrices("a", &[])), &["shot.ma:2", word]);
    }
}

#[test]
fn a_binary_scene_says_what_to_do() {
    assert_needs_maya(open(b"FOR8\0\0\0\0Maya"), &["shot.ma", "binary"]);
}

#[test]
fn every_unit_is_converted() {
    let lengths = [("millimeter", 0.1), ("cm", 1.0), ("m", 100.0), ("kilometer", 1e5)];
    let imperial = [("inch", 2.54), ("ft", 30.48), ("yard", 91.44), ("mile", 160_934.4)];
    for (unit, centimetres) in lengths.into_iter().chain(imperial) {
        let scene = scene(&format!(
            "currentUnit -linear {unit}; createNode polloiSpot -n s; setAttr .radius 2;"
        ));
        assert_eq!(scene.numbers("s", SPOT.attribute("radius"), &[]).unwrap(), [2.0 * centimetres]);
    }
    for (unit, quarter) in [("degree", 90.0), ("rad", std::f64::consts::FRAC_PI_2), ("min", 5400.0)]
    {
        let scene = scene(&format!(
            "currentUnit -a {unit}; createNode transform -n a; setAttr .rz {quarter};"
        ));
        assert_near(place(&scene, "a", DVec3::X, 1.0), [0.0, 1.0, 0.0]);
    }
    let rates = [
        ("pal", 25.0),
        ("23.976fps", 24.0 / 1.001),
        ("29.97df", 30.0 / 1.001),
        ("120fps", 120.0),
        ("sec", 1.0),
    ];
    for (unit, fps) in rates {
        assert_eq!(
            scene(&format!("currentUnit -t {unit}; createNode joint;")).setup().unwrap().fps,
            fps
        );
    }
}

#[test]
fn mayas_own_nodes_have_their_defaults_and_compounds() {
    let scene = scene(
        r#"createNode transform -n "eye"; createNode camera -n "eyeShape" -p "eye";
        setAttr ".cap" -type "double2" 1.5 1;"#,
    );
    let number = |node, long, short, default| {
        scene
            .numbers(node, &Attribute::new(long, short, Kind::Number).default(&[default]), &[])
            .unwrap()
    };
    assert_eq!(number("eyeShape", "focalLength", "fl", 35.0), [35.0]);
    assert_eq!(number("eyeShape", "horizontalFilmAperture", "hfa", 1.41732), [1.5]);
    assert_eq!(number("defaultResolution", "width", "w", 960.0), [960.0]);
    assert_fails(scene.kind("nobody"), &["no node called `nobody`"]);
}

#[test]
fn sources_come_in_order_of_index() {
    let scene = scene(
        r#"createNode polloiSolver -n "s"; createNode network -n "a"; createNode network -n "b";
        connectAttr "a.msg" "s.spot[4]"; connectAttr "b.message" "s.spot" -na;
        connectAttr "b.msg" "s.spot[1]"; connectAttr "a.msg" "s.spot[2]";
        disconnectAttr "a.msg" "s.spot[2]";"#,
    );
    let expected =
        [(1, "b"), (4, "a"), (5, "b")].map(|(index, node)| Source { index, node: node.into() });
    assert_eq!(scene.sources("s", SOLVER.attribute("spot")).unwrap(), expected);
    assert_eq!(scene.sources("s", SOLVER.attribute("camera")).unwrap(), []);
}
