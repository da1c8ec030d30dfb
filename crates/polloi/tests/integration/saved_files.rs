//! Files as people and their tools save them read as clean ones do, or the cause is named.

use crate::motion::synthetic_walk;
use crate::stage::{Stage, WALKER, table};

fn wide(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

/// The same text with a mark, with each kind of line ending, with empty lines, and in UTF-16.
fn encodings(text: &str) -> Vec<Vec<u8>> {
    let windows = text.replace('\n', "\r\n");
    let plain =
        [format!("\u{feff}{windows}"), text.replace('\n', "\r"), text.replace('\n', "\n\n")];
    plain.map(String::into_bytes).into_iter().chain([wide(&windows)]).collect()
}

fn starts(stage: &Stage, rows: &str) -> Vec<[i32; 2]> {
    let shot = stage.resolve(&format!("{WALKER}{}", table(stage, rows)));
    let millimetres = |agent: &polloi_shot::Agent| {
        let at = shot.origin * 1e3 + agent.position.as_dvec3() / 10.0;
        [at.x, at.z].map(|own| own.round() as i32)
    };
    shot.agents.iter().map(millimetres).collect()
}

#[test]
fn a_table_may_be_parted_by_spaces_joined_from_two_or_quoted_in_any_way() {
    let stage = Stage::new();
    for rows in [
        "# x y z\n  1.125   0  2\n# a note\n-3\t0 0.5 \n",
        "x y z of the crowd\nx,y,z\n1.125,0,2\n\u{feff}x,y,z\n-3,0,0.5",
        "“x”, “y”, “z”\n“1.125”, \"0\", '2\n-3,0,.5",
        "x,y,z\n\"1,125\",0,2\n-3,0,\"0,5\"",
        "x\ty\tz\n1,125\t0\t2\n-3\t0\t0,5",
    ] {
        assert_eq!(starts(&stage, rows), [[1125, 2000], [-3000, 500]], "{rows}");
    }
    assert_eq!(starts(&stage, "x;y;z\n1,125;0;2"), [[1125, 2000]]);
}

#[test]
fn a_table_that_could_be_read_two_ways_says_so() {
    let stage = Stage::new();
    let tables: [(&str, &[&str]); 5] = [
        ("x\ty\tz\n7\t0\t9\n1,250\t0\t300", &["people.csv:3", "`1,250`", "thousands"]),
        ("x,y,z,note\n1,0,1,\"tall\n2,0,2,\n3,0,3,\n", &["people.csv:2", "quote"]),
        ("x y z heading speed\n1 0 1   1.4", &["people.csv:2", "has 4 cells"]),
        ("PK\x03\x04\x14\0\x06", &["workbook", "CSV"]),
        ("{\\rtf1 x,y,z}", &["rich text"]),
    ];
    for (rows, words) in tables {
        stage.refuses(&format!("{WALKER}{}", table(&stage, rows)), words);
    }
    stage.write("people.csv", "x;y;z\n1.250;0;300");
    assert!(stage.remarks("lint people.csv", 0).contains("thousands"));
}

#[test]
fn a_path_from_windows_is_found_in_any_case_and_through_escapes() {
    let stage = Stage::new();
    std::fs::create_dir(stage.path("Tables")).unwrap();
    stage.write("Tables/New.csv", "x,y,z\n1,0,1");
    let shot = |path: &str| format!("{WALKER}[[placement]]\ntype = 'walker'\npoints = {path}");
    for path in [r"'tables\NEW.CSV'", r#"".\tables\new.csv""#] {
        assert_eq!(stage.resolve(&shot(path)).agents.len(), 1);
    }
    stage.refuses(&shot(r#""Tables\old.csv""#), &["shot.toml:5", "single quotes"]);
    if cfg!(target_os = "linux") {
        for path in [r"'D:\show\New.csv'", r"'\\server\show\New.csv'", "'d:/show/New.csv'"] {
            stage.refuses(&shot(path), &["Windows drive", "--path-mapping", "shot.toml:5"]);
        }
        stage.write("Tables/NEW.csv", "x,y,z\n2,0,2");
        stage.refuses(&shot("'Tables/new.csv'"), &["cannot read"]);
    }
}

#[test]
fn slips_in_toml_are_named() {
    let stage = Stage::new();
    stage.refuses("Shot 10 for review\nfps = 24", &["shot.toml:1", "title", "`#`"]);
    stage.refuses(&format!("{WALKER}avoid = True"), &["shot.toml:3", "lower case"]);
    stage.refuses("[[Clip]]\nfile = 'a.bvh'", &["did you mean `clip`?"]);
    stage.refuses("[[Hide]]\n[[Move]]\nby = [1, 0, 0]", &["did you mean `hide`?"]);
}

#[test]
fn an_encoding_that_is_not_read_is_named_and_never_guessed() {
    let stage = Stage::new();
    stage.write("a.toml", b"[[agent_type]]\r\nname = 'caf\xe9'");
    let said = stage.remarks("lint a.toml", 1);
    assert!(said.contains("a.toml:2") && said.contains("not UTF-8"), "{said}");
    let walk = synthetic_walk().replace("Hips", "Hüfte");
    stage.write("a.bvh", Vec::from_iter(walk.chars().map(|letter| letter as u8)));
    assert!(stage.remarks("lint a.bvh", 0).contains("H\u{fffd}fte` has lost a letter"));
    for name in ["a.toml", "a.csv", "a.brain", "a.bvh", "a.obj", "a.ma"] {
        stage.write(name, &wide("x,y,z\n")[2..]);
        assert!(stage.remarks(&format!("lint {name}"), 1).contains("no byte-order mark"), "{name}");
    }
}

/// Checks that `read` gives the same for each of `forms`, and each encoding, as for a clean file.
fn reads_the_same(name: &str, clean: &str, forms: &[String], read: impl Fn(&Stage) -> String) {
    let stage = Stage::new();
    stage.write(name, clean);
    let expected = read(&stage);
    for form in forms.iter().map(|own| own.clone().into_bytes()).chain(encodings(clean)) {
        stage.write(name, &form);
        assert_eq!(read(&stage), expected, "{}", String::from_utf8_lossy(&form));
    }
}

#[test]
fn a_capture_may_have_decimal_commas_and_a_title() {
    let walk = synthetic_walk();
    let forms = [walk.replace('.', ","), format!("Take 3\n\n{walk}"), walk.replace(' ', "\t")];
    reads_the_same("a.bvh", &walk, &forms, |stage| stage.run("info a.bvh --frame 7 --json"));
}

#[test]
fn a_mesh_is_the_same_as_ground_and_as_a_prop_however_it_was_saved() {
    let mesh = "mtllib a.mtl\nv 0 0 0\nv 0 0.25 9.5\nv 9.5 0 0\nv 4 4 4\nusemtl red\nf 1 2 3\n";
    let forms = [
        mesh.replace(".2", ",2").replace(".5", ",5"),
        mesh.replace("\nv", "\nV").replace("\nf", "\nF").replace("mtllib a", "MTLLIB A"),
        format!("s 10, the set\n{mesh}").replace("\nv 0 0 0", "\n# from D:\\sets\\\nv 0 0 0"),
        mesh.replace("f 1 2 3", "vt 0 0\nf 1/1 2/1 3"),
        mesh.replace("f 1 2", "f 1 \\\n2").replace("\nv 9", "\n\u{feff}v 9"),
    ];
    reads_the_same("a.obj", mesh, &forms, |stage| {
        stage.write("a.mtl", wide("newmtl red\r\nKD 1 0,5 0\r\n"));
        let (path, job) =
            (stage.path("a.obj"), &mut polloi::Job::new(Some(1), polloi::Silent).unwrap());
        let model = polloi_io::model::read(&path, job).unwrap();
        assert_eq!(model.paints[0].color, glam::vec3(1.0, 0.5, 0.0));
        let ground = polloi_io::obj::read(&path).unwrap();
        format!("{:?}", (&model.meshes[0].points, ground.points, ground.faces))
    });
    let stage = Stage::new();
    stage.write("a.obj", mesh.replace("v 0 0 0", "v0 0 0"));
    assert!(stage.remarks("lint a.obj", 1).contains("a.obj:2"));
}

#[test]
fn a_gltf_a_brain_and_a_scene_read_in_any_encoding() {
    let gltf = "{\"asset\": {\"version\": \"2.0\"},\n\"nodes\": [{\"name\": \"é\"}]}";
    reads_the_same("a.gltf", gltf, &[], |stage| stage.run("info a.gltf"));
    let brain = "rule \"go on\"\nwhen always\nthen move forward\n";
    let forms = [brain.replace("\"go on\"", "“go on”").replace("when always", "WHEN Always")];
    reads_the_same("a.brain", brain, &forms, |stage| stage.run("info a.brain"));
    let scene = "createNode joint -n \"é\";\nsetAttr \".tx\" 5;\n";
    reads_the_same("a.ma", scene, &[], |stage| stage.run("info a.ma"));

    let stage = Stage::new();
    stage.write("a.brain", "rule walking then move forward as speed 1,5");
    assert!(stage.remarks("lint a.brain", 1).contains("with a point"));
    stage.write("a.ma", scene.replace("\".tx\"", "“.tx”"));
    let said = stage.remarks("info a.ma", 1);
    assert!(said.contains("a.ma:2") && said.contains("curly quotes"), "{said}");
}
