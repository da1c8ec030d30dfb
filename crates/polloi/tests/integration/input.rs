//! Bad input is named, and files as people save them read as clean ones do.

use crate::stage::{Stage, WALKER, area, table};

/// Checks that a shot is refused, with every one of `words`, and that no file is left.
fn refused(stage: &Stage, shot: &str, words: &[&str]) {
    stage.write("shot.toml", shot);
    let error = stage.remarks("simulate shot.toml -o out.polloi", 1);
    assert!(words.iter().chain(&["help:"]).all(|word| error.contains(word)), "{shot}\n{error}");
    assert!(!stage.path("out.polloi").exists() && !stage.path("out.polloi.partial").exists());
}

#[test]
fn a_mistake_in_a_shot_names_its_line_and_its_fix() {
    let stage = Stage::new();
    let with = |rest: &str| format!("{WALKER}{rest}");
    let mistakes: [(String, &[&str]); 21] = [
        ("\n".into(), &["shot.toml", "empty"]),
        (with("raduis = 0.3"), &["shot.toml:3", "`raduis`", "did you mean `radius`?"]),
        (with("speed = nan"), &["shot.toml:3", "`speed` is NaN", "from 0 to 50"]),
        (with("speed = [2, 1]"), &["shot.toml:3", "swap"]),
        (with("radius = \"big\""), &["shot.toml:3", "\"big\"", "a number"]),
        (format!("units = \"cm\"\n{}", with("radius = 0.25")), &["shot.toml:4", "from 1 to 2000"]),
        (with("movement = \"pedestrain\""), &["did you mean `pedestrian`?"]),
        (with("character = \"gone.toml\""), &["gone.toml", "shot.toml:3"]),
        (with(WALKER), &["shot.toml:4", "already"]),
        (with(&area("a", 5000, 0, "")), &["shot.toml:6", "`count` is 5000", "has room for 4"]),
        (with(&area("a", 5, 0, "goal = \"nowhere\"")), &["shot.toml:8", "`nowhere`"]),
        (
            with(&area("a", 5, 0, "spacing = 2")),
            &["shot.toml:8", "`spacing` does not go with `area`"],
        ),
        (with("[[placement]]\ntype = \"walker\"\ncount = 4"), &["shot.toml:3", "exactly one of"]),
        ("frames = [50, 10]".into(), &["shot.toml:1", "`frames`"]),
        ("seed = 1.5".into(), &["whole number"]),
        ("format = 2\nnovelty = 1".into(), &["newer Polloi"]),
        ("\nup = “z”".into(), &["shot.toml:2", "straight quotes"]),
        ("[[ground]]\nmesh = \"missing.obj\"".into(), &["missing.obj", "shot.toml:2"]),
        ("[[ground]]\npolygon = [[0, 0], [1, 1], [2, 2]]".into(), &["shot.toml:2", "no area"]),
        ("[camera]\nat = [0, 1, 0]".into(), &["shot.toml:1", "needs `look_at`"]),
        (
            "[camera]\nkeys = [{ frame = 1, lookat = [0, 1, 0] }]".into(),
            &["shot.toml:2", "did you mean `look_at`?"],
        ),
    ];
    mistakes.iter().for_each(|(shot, words)| refused(&stage, shot, words));
}

#[test]
fn a_mistake_in_a_named_file_gives_that_file_and_line() {
    let stage = Stage::new();
    let tables: [(&str, &[&str]); 9] = [
        ("x,y,z\n# a note\n#REF!,0,1", &["people.csv:3", "`x` is `#REF!`"]),
        ("x,y,z\n1,0,1\n\n\n2,0,NaN\n", &["people.csv:5", "`z` is `NaN`"]),
        ("x,y,z,speed\n1,0,1,-2", &["people.csv:2", "`speed` is -2"]),
        ("x,y,z,haeding\n1,0,1,2", &["people.csv:1", "did you mean `heading`?"]),
        ("x,y,z\n1,5,0,2,5", &["people.csv:2", "decimal commas"]),
        ("x;y;z\n1.234;0;2,5", &["people.csv:2", "one decimal mark"]),
        ("x,y,z,goal_x,goal_y,goal_z\n1,0,1,4,0,", &["people.csv:2", "`goal_z` is empty"]),
        ("x,y,z\n0,0,0\n1e30,0,0", &["people.csv:3", "`units`"]),
        ("1,0,1\n2,0,2", &["people.csv:1", "no header"]),
    ];
    tables.iter().for_each(|(rows, words)| {
        refused(&stage, &format!("{WALKER}{}", table(&stage, rows)), words)
    });

    stage.write("set.obj", "v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 9\n");
    refused(&stage, "[[ground]]\nmesh = \"set.obj\"", &["set.obj:4", "`9`"]);
    stage.write("map.png", b"\x89PNG\r\n\x1a\n\0\0");
    refused(
        &stage,
        "[[ground]]\nheight_map = \"map.png\"\nsize = [9, 9]\nrelief = 1",
        &["map.png", "PNG"],
    );
    stage.write("cut.bvh", "HIERARCHY\nROOT Hips\n{\nOFFSET 0 0 0\nCHANNELS 3 Xposition Yposition Zposition\n}\nMOTION\nFrames: 90\nFrame Time: 0.1\n0 0 0\n0 0");
    stage.write("actor.toml", "[[clip]]\nfile = \"cut.bvh\"");
    refused(
        &stage,
        &format!("{WALKER}character = \"actor.toml\""),
        &["cut.bvh:11", "actor.toml:2"],
    );
}

#[test]
fn a_start_beside_the_ground_is_moved_onto_it_and_one_far_off_is_refused() {
    let stage = Stage::new();
    let shot = |rows| {
        format!(
            "frames = [1, 1]\n{WALKER}[[ground]]\npolygon = [[0, 0], [9, 0], [9, 9], [0, 9]]\n{}",
            table(&stage, rows)
        )
    };
    assert!((0.25..0.4).contains(&stage.frames(&shot("x,y,z\n-0.5,0,4"))[&1][&0].at.x));
    assert!(stage.remarks("lint shot.toml", 0).contains("were moved onto it"));
    refused(&stage, &shot("x,y,z\n-20,0,4"), &["people.csv:2", "no ground"]);
}

#[test]
fn a_table_reads_the_same_however_a_spreadsheet_saved_it() {
    let clean = "x,y,z,goal_x,goal_y,goal_z\n1.5,0,2.25,9,0,4\n-3,0,0.5,6.5,0,-2\n";
    let wide = |text: String, bytes: fn(u16) -> [u8; 2]| {
        text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>()
    };
    let forms = [
        clean.into(),
        format!("\u{feff}{}", clean.replace('\n', "\r\n")).into_bytes(),
        clean.replace('\n', "\r").into_bytes(),
        format!("sep=;\n{}", clean.replace(',', ";").replace('.', ",")).into_bytes(),
        wide(format!("\u{feff}{}", clean.replace(',', "\t")), u16::to_le_bytes),
        wide(format!("\u{feff}{clean}"), u16::to_be_bytes),
        [&b"Caf\xe9 scene,,,,,\n\n"[..], clean.to_uppercase().replace('_', " ").as_bytes(), b",,,,,\n"].concat(),
        "note,\"z\", y, x,GoalX,goal_y,goal_z\n\"a,\nb\",2.25,0, 1.5 ,9,0,4\n,.5,0,\u{2212}3,6.5,0,-2".into(),
    ];
    let stage = Stage::new();
    let shot = format!("frames = [1, 24]\n{WALKER}{}", table(&stage, ""));
    let results = forms.map(|bytes| {
        stage.write("people.csv", bytes);
        stage.frames(&shot)
    });
    assert_eq!(results[0][&1][&1].at, glam::dvec3(-3.0, 0.0, 0.5));
    assert!(results.iter().all(|frames| *frames == results[0]));
}

#[test]
fn a_path_with_backslashes_is_found_from_the_shot() {
    let stage = Stage::new();
    std::fs::create_dir_all(stage.path("shots/my tables")).unwrap();
    stage.write("shots/my tables/π.csv", "x,y,z\n1,0,1");
    stage.write(
        "shots/a.toml",
        format!("{WALKER}[[placement]]\ntype = 'walker'\npoints = 'my tables\\π.csv'"),
    );
    assert!(stage.run("simulate shots/a.toml -o new/folder/a.polloi").contains("1 agent "));
}
