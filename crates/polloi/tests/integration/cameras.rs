//! Other cameras, handles and frame offsets, with no new simulation.

use crate::stage::{Stage, WALKER};

/// Two who walk 60 m apart, and a ball, with a camera at each.
fn staged() -> Stage {
    let stage = Stage::new();
    stage.simulate(&format!(
        "frames = [1, 48]\n{WALKER}[[placement]]\ntype = \"walker\"\ncount = 2\nformation = \"grid\"\n\
         columns = 2\nspacing = 60\nat = [30, 0, 0]\ngoal_offset = [0, 0, 20]\n\
         [[shape]]\nname = \"ball\"\nsphere = 0.3\nfree = true\nat = [9, 3, 0]\n\
         [camera]\nlook_at = [0, 1, 0]\nresolution = [64, 36]\n\
         keys = [{{ frame = 1, at = [0, 2, 6] }}, {{ frame = 48, at = [1, 2, 8] }}]\n"
    ));
    stage.write(
        "east.toml",
        "[camera]\nat = [60, 2, 6]\nlook_at = [60, 1, 0]\nresolution = [80, 40]",
    );
    stage
}

fn text(stage: &Stage, name: &str) -> String {
    String::from_utf8(stage.read(name)).unwrap()
}

/// What an export with these flags holds.
fn export(stage: &Stage, suffix: &str, flags: &str) -> String {
    stage.run(&format!("export crowd.polloi -o out.{suffix} {flags}"));
    String::from_utf8_lossy(&stage.read(&format!("out.{suffix}"))).into()
}

/// The frames and values of a curve in a Maya ASCII scene.
fn curve(scene: &str, name: &str) -> Vec<(f64, f64)> {
    let keys = scene.split(&format!("-n \"{name}\"")).nth(1).unwrap().split(".ktv").nth(1).unwrap();
    let keys = keys.split_once('"').unwrap().1.split(';').next().unwrap().split_whitespace();
    let numbers = Vec::from_iter(keys.map(|own| own.parse::<f64>().unwrap()));
    numbers.chunks(2).map(|own| (own[0], own[1])).collect()
}

#[test]
fn each_camera_has_its_nearest_its_node_and_its_picture() {
    let (stage, both) = (staged(), "--camera shot --camera east.toml");
    let agents = |flags: &str| {
        let table = export(&stage, "csv", &format!("--nearest 1 --frames 1 {flags}"));
        Vec::from_iter(table.lines().skip(1).map(|row| row[..1].to_owned()))
    };
    let [own, other] = ["", "--camera east.toml"].map(agents);
    assert!(own.len() == 1 && other.len() == 1 && own != other);
    assert_eq!(agents(both), ["0", "1"]);
    for suffix in ["ma", "usda", "glb"] {
        let file = export(&stage, suffix, both);
        assert!(file.contains("\"camera_shot\"") && file.contains("\"camera_east\""), "{suffix}");
        assert!(export(&stage, suffix, "--camera east.toml").contains("\"shotCamera\""));
    }
    stage.run(&format!("preview crowd.polloi -o all.png {both}"));
    stage.run("preview crowd.polloi -o own.png");
    stage.run("preview crowd.polloi -o east.png --camera east.toml");
    assert!(stage.read("all.shot.png") == stage.read("own.png"));
    assert!(stage.read("all.east.png") == stage.read("east.png"));
    assert!(stage.read("east.png") != stage.read("own.png"));
}

#[test]
fn a_camera_is_the_same_from_a_shot_a_scene_or_other_units() {
    let stage = staged();
    let seen = |camera: &str| {
        curve(&export(&stage, "ma", &format!("--no-bodies {camera}")), "shotCamera_translateZ")
    };
    let own = seen("");
    stage.write("layout.ma", stage.read("out.ma"));
    let keys = "[{ frame = 1, at = [0, -600, 200] }, { frame = 48, at = [100, -800, 200] }]";
    stage.write(
        "cm.toml",
        format!("units = \"cm\"\nup = \"z\"\n[camera]\nlook_at = [0, 0, 100]\nkeys = {keys}"),
    );
    for source in ["shot.toml", "cm.toml", "layout.ma", "layout.ma:shotCamera"] {
        let other = seen(&format!("--camera {source}"));
        assert_eq!(other.len(), own.len());
        assert!(
            own.iter().zip(other).all(|(a, b)| a.0 == b.0 && (a.1 - b.1).abs() < 0.05),
            "{source}"
        );
    }
    stage.write("none.toml", "fps = 24");
    export(&stage, "ma", "--camera shot --camera east.toml");
    for (source, words) in [
        ("none.toml", "no `[camera]`"),
        ("gone.toml", "gone.toml"),
        ("layout.ma:wide", "no node named `wide`"),
        ("out.ma", "`camera_east`, `camera_shot`"),
        ("crowd.polloi", "cannot be read"),
    ] {
        let said = stage.remarks(&format!("export crowd.polloi -o no.csv --camera {source}"), 1);
        assert!(said.contains(words), "{said}");
    }
}

#[test]
fn an_offset_renumbers_everything_and_handles_stop_where_the_simulation_does() {
    let (stage, edit) = (staged(), "--frame-offset 1000 --frames 1010-1020 --handles 4");
    let [plain, moved] = ["--frames 6-24", edit].map(|flags| export(&stage, "ma", flags));
    for name in ["agent0_translateZ", "shotCamera_translateZ", "shape_ball_translateY"] {
        let later = curve(&plain, name).into_iter().map(|(frame, own)| (frame + 1000.0, own));
        assert_eq!(Vec::from_iter(later), curve(&moved, name), "{name}");
    }
    assert!(export(&stage, "usda", edit).contains("startTimeCode = 1006"));
    assert!(export(&stage, "glb", edit).contains("\"first_frame\":1006"));
    let [plain, moved] =
        ["--frames 6", "--frame-offset -10 --frames -4"].map(|own| export(&stage, "csv", own));
    assert_eq!(plain.replace("0,6,", "0,-4,").replace("1,6,", "1,-4,"), moved);

    // A camera that is keyed for the edit is not moved again.
    stage.write(
        "edit.toml",
        text(&stage, "shot.toml")
            .replace("frame = 1,", "frame = 1001,")
            .replace("frame = 48", "frame = 1048"),
    );
    let [own, theirs] = ["shot.toml", "edit.toml"]
        .map(|file| export(&stage, "ma", &format!("{edit} --camera {file}")));
    assert!(own == theirs);
    assert!(
        stage
            .remarks("export crowd.polloi -o out.csv --camera edit.toml", 0)
            .contains("stands still")
    );

    let said = stage.remarks("export crowd.polloi -o out.csv --frames 3-40 --handles 8", 0);
    assert!(said.contains("-5-48") && said.contains("simulated 1-48"), "{said}");
    assert!(
        stage
            .remarks("export crowd.polloi -o out.csv --frame-offset 2147483647", 1)
            .contains("offset")
    );
}
