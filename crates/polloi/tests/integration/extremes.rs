//! Shots at the edges of what can be asked for go through every output.

use std::ops::RangeInclusive;

use polloi::{CheckOptions, Crowd, ExportOptions, Job, PreviewOptions, Silent};

use crate::stage::{Stage, WALKER, area, closest_pair, table};

/// Makes every output of some frames of `crowd.polloi`, and returns whether they pass their check.
fn every_output(stage: &Stage, frames: RangeInclusive<i32>) -> bool {
    let job = &mut Job::new(Some(1), Silent).unwrap();
    let crowd = Crowd::open(&stage.path("crowd.polloi")).unwrap();
    let count = crowd.agent_count().min(1);
    let names = "a.csv joints.csv events.csv a.txt a.bvh a.glb a.ma a.usda clips.usda meshes.usda";
    for name in names.split(' ') {
        let mut options = ExportOptions::default();
        (options.frames, options.nearest) = (Some(frames.clone()), Some(1));
        (options.joints, options.events) = (name == "joints.csv", name == "events.csv");
        options.usd.clip_frames = (name == "clips.usda").then_some(2);
        options.usd.deform = name == "meshes.usda";
        match crowd.export(&stage.path(name), &options, job) {
            Ok(exported) => assert_eq!(exported.agents, count, "{name}"),
            Err(error) => assert!(name == "a.bvh" && count == 0, "{name}: {error}"),
        }
    }
    let rows = String::from_utf8(stage.read("a.csv")).unwrap();
    let numbers = rows.lines().skip(1).map(|row| row.split(',').nth(1).unwrap().parse::<i32>());
    assert!(numbers.map(Result::unwrap).eq(frames.clone().filter(|_| count > 0)), "{rows}");
    let (mut preview, mut check) = <(PreviewOptions, CheckOptions)>::default();
    (preview.frames, preview.size) = (Some(frames.clone()), Some([32, 18]));
    for name in ["a.png", "a.gif"] {
        crowd.preview(&stage.path(name), &preview, job).unwrap();
    }
    (check.frames, check.pictures) = (Some(frames), 0);
    check.files = ["a.html", "a.json"].map(|name| stage.path(name)).into();
    let passes = crowd.check(&check, job).unwrap().passes();
    for (name, text) in stage.files().iter().map(|(name, own)| (name, str::from_utf8(own))) {
        let text = text.unwrap_or_default();
        assert!(!["NaN", " inf ", "inf,"].iter().any(|own| text.contains(own)), "{name:?}");
    }
    passes
}

#[test]
fn nobody_one_frame_negative_frames_and_a_broken_rate_reach_every_output() {
    let few = WALKER.to_owned() + &area("a", 2, 0, "goal_offset = [0, 0, 30]");
    for (top, frames, crowd) in [
        ("", 1..=3, ""),
        ("", 7..=7, &few[..]),
        ("", -9..=-5, &few),
        ("fps = 23.976", -2..=2, &few),
    ] {
        let stage = Stage::new();
        stage.simulate(&format!("{top}\nframes = [{}, {}]\n{crowd}", frames.start(), frames.end()));
        assert!(every_output(&stage, frames.clone()), "{frames:?}");
    }
}

#[test]
fn those_who_start_on_one_point_part_and_the_check_says_that_they_overlapped() {
    let stage = Stage::new();
    let heap = table(&stage, &format!("x,y,z\n{}", "1,0,1\n".repeat(40)));
    stage.write("shot.toml", format!("frames = [1, 288]\n{WALKER}radius = 0.25\n{heap}"));
    assert!(stage.remarks("simulate shot.toml -o crowd.polloi", 0).contains("39 of"));
    assert!(closest_pair(&stage.tracks().split_off(&288)) > 0.45);
    assert!(!every_output(&stage, 1..=3));
}

#[test]
fn after_an_hour_a_walker_is_where_its_speed_puts_it_and_its_feet_still_hold() {
    let stage = Stage::new();
    let walker = table(&stage, "x,y,z\n0,0,0\n") + "goal_offset = [0, 0, 9000]";
    let camera = "[camera]\nat = [4, 1, 4320]\nlook_at = [0, 1, 4320]";
    stage.simulate(&format!(
        "frames = [1, 86400]\nstep = 0.2\n{WALKER}speed = 1.2\n{walker}\n{camera}"
    ));
    assert!(every_output(&stage, 86_370..=86_400));
    let last = |layer: &str| {
        stage.write("layer.toml", layer);
        stage.run("export crowd.polloi -o tracks.csv --frames 86400 --layer layer.toml");
        stage.exported_tracks().get(&86_400).map(|rows| rows[&0].at.z)
    };
    let hide = |z| format!("[[hide]]\nregion = [[-9, {z}], [9, {z}], [9, 9000], [-9, 9000]]");
    assert!((last(&hide(4400)).unwrap() - 4320.0).abs() < 2.0);
    assert_eq!(last(&hide(4300)), None);
}
