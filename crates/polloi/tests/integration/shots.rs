//! Ground, placement, spots, units and time, as a shot file sets them.

use glam::{DVec3, Vec3Swizzles, dvec3};

use crate::stage::{Frames, Stage, WALKER, area, closest_pair, table};

fn starts(frames: &Frames) -> Vec<DVec3> {
    frames.values().next().unwrap().values().map(|row| row.at).collect()
}

#[test]
fn an_area_is_filled_without_overlap_and_clear_of_a_hole() {
    let ground = "[[ground]]\npolygon = [[0, 0], [10, 0], [10, 10], [0, 10]]\nheight = 2\n\
        holes = [[[4, 4], [6, 4], [6, 6], [4, 6]]]\n";
    // The second count is more than can be scattered, and has to be packed.
    for count in [120, 340] {
        let frames = Stage::new()
            .frames(&format!("frames = [1, 48]\n{WALKER}{ground}{}", area("all", count, 0, "")));
        assert_eq!(frames[&1].len(), count);
        assert!(closest_pair(&frames) >= 0.5);
        for at in starts(&frames) {
            assert!(((at.xz() - 5.0).abs() - 1.0).max(glam::DVec2::ZERO).length() > 0.249, "{at}");
            assert!((at.xz() - 5.0).abs().max_element() < 4.751 && at.y == 2.0, "{at}");
        }
        let moved = frames[&1].values().zip(frames[&48].values()).map(|(a, b)| a.at.distance(b.at));
        assert!(moved.fold(0.0, f64::max) < 0.005, "those with no goal stand");
    }
}

#[test]
fn a_count_changes_no_other_start_even_where_areas_overlap() {
    let shot = |count| {
        format!(
            "frames = [1, 1]\n{WALKER}{}{}",
            area("west", count, 0, ""),
            area("east", 40, 4, "")
        )
    };
    let [before, after] = [20, 70].map(|count| Stage::new().frames(&shot(count)));
    assert!(closest_pair(&after) >= 0.5);
    assert_eq!(starts(&before)[..20], starts(&after)[..20]);
    assert_eq!(starts(&before)[20..], starts(&after)[70..]);
}

#[test]
fn the_seed_chooses_the_starts() {
    let stage = Stage::new();
    let shot = |seed| format!("seed = {seed}\nframes = [1, 1]\n{WALKER}{}", area("all", 9, 0, ""));
    let [second, first] =
        [2, 1].map(|seed| (starts(&stage.frames(&shot(seed))), stage.read("crowd.polloi")));
    assert_ne!(first.0, second.0);
    stage.run("simulate shot.toml -o again.polloi --seed 2");
    assert_eq!(stage.read("again.polloi"), second.1);
}

#[test]
fn a_formation_faces_its_goal_and_marches_in_its_ranks() {
    let block = "[[placement]]\ntype = \"walker\"\nformation = \"grid\"\nat = [10, 0, 5]\ncount = 6\n\
        columns = 3\nspacing = 2\ngoal_offset = [8, 0, 0]\n";
    let frames = Stage::new().frames(&format!("{WALKER}{block}"));
    let expected = [(10, 3), (10, 5), (10, 7), (8, 3), (8, 5), (8, 7)]
        .map(|(x, z)| dvec3(x.into(), 0.0, z.into()));
    assert_eq!(starts(&frames), expected);
    for (agent, start) in expected.iter().enumerate() {
        assert_eq!((frames[&1][&agent].heading, frames[&1][&agent].state.as_str()), (90.0, "walk"));
        assert!(frames[&240][&agent].at.distance(start + DVec3::X * 8.0) < 0.1);
        assert_eq!(frames[&240][&agent].state, "idle");
    }
}

#[test]
fn a_height_map_and_a_mesh_give_their_heights() {
    let stage = Stage::new();
    let mut picture = Vec::new();
    let mut encoder = png::Encoder::new(&mut picture, 2, 2);
    encoder.set_depth(png::BitDepth::Sixteen);
    encoder.write_header().unwrap().write_image_data(&[0, 0, 0, 0, 255, 255, 255, 255]).unwrap();
    stage.write("slope.png", picture);
    stage.write(
        "slope.obj",
        "v -10 1 0\nv 10 1 0\nv 10 5 20\nv -10 5 20\nvt 0 0\nf 1/1 2/1 -2/1 -1/1\n",
    );
    let map =
        "height_map = \"slope.png\"\nsize = [20, 20]\ncenter = [0, 10]\nheight = 1\nrelief = 4";
    for ground in [map, "mesh = \"slope.obj\""] {
        let people = table(&stage, "x,y,z,goal_x,goal_y,goal_z\n0,50,2,3,-7,12");
        let frames = stage.frames(&format!("{WALKER}[[ground]]\n{ground}\n{people}"));
        assert!(
            frames.values().all(|rows| (rows[&0].at.y - 1.0 - 0.2 * rows[&0].at.z).abs() < 2e-4)
        );
        assert!(frames[&240][&0].at.distance(dvec3(3.0, 3.4, 12.0)) < 0.1);
    }
}

#[test]
fn agents_leave_at_an_exit_and_not_before() {
    let exit = "[[spot]]\nname = \"exit\"\nat = [14, 0, 5]\nradius = 1\nremove = true\n";
    let frames = Stage::new().frames(&format!(
        "frames = [1, 600]\n{WALKER}{exit}{}",
        area("all", 20, 0, "goal = \"exit\"")
    ));
    assert!(!frames.contains_key(&600));
    for agent in 0..20 {
        let last = frames.values().filter_map(|rows| rows.get(&agent)).next_back().unwrap();
        assert!((0.85..1.1).contains(&last.at.distance(dvec3(14.0, 0.0, 5.0))), "{last:?}");
    }
}

#[test]
fn a_keyed_spot_leads_its_follower_away() {
    let stage = Stage::new();
    let spot = "[[spot]]\nname = \"guide\"\nkeys = [{ frame = 160, at = [0, 0, 4] }, { frame = 260, at = [5, 0, 4] }]\n";
    let frames = stage.frames(&format!(
        "frames = [1, 400]\n{WALKER}{spot}{}goal = \"guide\"",
        table(&stage, "x,y,z\n0,0,0")
    ));
    assert!(frames[&150][&0].at.distance(dvec3(0.0, 0.0, 4.0)) < 0.3);
    assert!(frames[&400][&0].at.distance(dvec3(5.0, 0.0, 4.0)) < 1.0);
}

#[test]
fn preroll_shows_on_the_first_frame_what_would_have_come_later() {
    let crowd = format!("{WALKER}{}", area("all", 40, 0, "goal_offset = [0, 0, 30]"));
    let plain = Stage::new().frames(&format!("frames = [1, 73]\n{crowd}"));
    let rolled = Stage::new().frames(&format!("frames = [1, 25]\npreroll = 2\n{crowd}"));
    assert_eq!((&rolled[&1], &rolled[&25]), (&plain[&49], &plain[&73]));
}

#[test]
fn a_z_up_centimetre_shot_from_frame_1001_matches_its_y_up_metre_twin() {
    let metres = r#"fps = 23.976
        frames = [1, 120]
        ground = [{ mesh = "set.obj" }]
        agent_type = [{ name = "walker", radius = 0.3, speed = [1, 1.6] }]
        spot = [{ name = "s", radius = 0.5, keys = [{ frame = 1, at = [2, 0, 9] }, { frame = 50, at = [-4, 0, 9] }] }]
        placement = [
            { type = "walker", count = 12, area = [[0, 0], [6, 0], [6, 4], [0, 4]], goal = "s" },
            { type = "walker", count = 6, formation = "wedge", at = [3, 0, 9], heading = 170, spacing = 1.5, goal_offset = [1, 0, -8] },
            { type = "walker", points = "people.csv" },
        ]"#;
    let centimetres = r#"fps = 23.976
        frames = [1001, 1120]
        units = "cm"
        up = "z"
        ground = [{ mesh = "set.obj" }]
        agent_type = [{ name = "walker", radius = 30, speed = [100, 160] }]
        spot = [{ name = "s", radius = 50, keys = [{ frame = 1001, at = [200, -900, 0] }, { frame = 1050, at = [-400, -900, 0] }] }]
        placement = [
            { type = "walker", count = 12, area = [[0, 0], [600, 0], [600, -400], [0, -400]], goal = "s" },
            { type = "walker", count = 6, formation = "wedge", at = [300, -900, 0], heading = 170, spacing = 150, goal_offset = [100, 800, 0] },
            { type = "walker", points = "people.csv" },
        ]"#;
    let (home, twin) = (Stage::new(), Stage::new());
    home.write("set.obj", "v -9 0 -9\nv 9 1 -9\nv 9 3 19\nv -9 2 19\nf 1 2 3 4");
    twin.write(
        "set.obj",
        "v -900 900 0\nv 900 900 100\nv 900 -1900 300\nv -900 -1900 200\nf 1 2 3 4",
    );
    home.write("people.csv", "x,y,z,speed,heading,goal_x,goal_y,goal_z\n-3,0,1,2.5,40,7,0,8");
    twin.write(
        "people.csv",
        "x,y,z,speed,heading,goal_x,goal_y,goal_z\n-300,-100,0,250,40,700,-800,0",
    );
    let (expected, found) = (home.frames(metres), twin.frames(centimetres));
    assert!(found.keys().copied().eq(1001..=1120));
    for (expected, found) in expected.values().zip(found.values()) {
        assert_eq!(found.len(), 19);
        for (expected, found) in expected.values().zip(found.values()) {
            assert!(
                expected.at.distance(dvec3(found.at.x, found.at.z, -found.at.y) / 100.0) < 1e-4
            );
            assert_eq!((expected.heading, &expected.state), (found.heading, &found.state));
        }
    }
}

#[test]
fn a_shot_far_from_the_origin_behaves_as_it_does_at_home() {
    let shot = |x| {
        format!(
            "{WALKER}{}{}",
            area("a", 40, x, "goal_offset = [20, 0, 0]"),
            area("b", 40, x + 12, "goal_offset = [-20, 0, 0]")
        )
    };
    let [home, far] = [0, 123_457].map(|x| Stage::new().frames(&shot(x)));
    let apart = home[&240]
        .values()
        .zip(far[&240].values())
        .map(|(a, b)| (a.at + DVec3::X * 123_457.0).distance(b.at));
    assert!(apart.fold(0.0, f64::max) < 1e-4);
}

#[test]
fn a_range_of_negative_frames_can_be_asked_for() {
    let stage = Stage::new();
    stage.simulate(&format!("frames = [-9, -1]\n{WALKER}{}", area("all", 3, 0, "")));
    stage.run("export crowd.polloi -o tracks.csv --frames -5--4");
    assert_eq!(Vec::from_iter(stage.exported_tracks().into_keys()), [-5, -4]);
}

/// A floor of 10 m square, as [`area`] covers it at `x` = 0.
fn floor(height: f64) -> String {
    format!("[[ground]]\npolygon = [[0, 0], [10, 0], [10, 10], [0, 10]]\nheight = {height}\n")
}

#[test]
fn nobody_starts_inside_a_box_or_under_a_low_platform() {
    let stage = Stage::new();
    let corners = [0, 3].map(|y| format!("v 1 {y} 1\nv 5 {y} 1\nv 5 {y} 5\nv 1 {y} 5\n")).concat();
    stage.write("box.obj", corners + "f 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8");
    let set = "[[ground]]\nmesh = \"box.obj\"\n\
        [[ground]]\npolygon = [[6, 6], [9, 6], [9, 9], [6, 9]]\nheight = 0.6\n";
    let people = table(&stage, "x,y,z\n7,0,7\n3,0,3") + &area("all", 100, 0, "");
    let starts =
        starts(&stage.frames(&format!("frames = [1, 1]\n{WALKER}{}{set}{people}", floor(0.0))));
    assert_eq!(starts[..2], [dvec3(7.0, 0.6, 7.0), dvec3(3.0, 3.0, 3.0)]);
    for at in &starts[2..] {
        assert!((at.xz() - 3.0).abs().max_element() > 2.0, "{at}");
        assert_eq!(at.y, if (at.xz() - 7.5).abs().max_element() < 1.5 { 0.6 } else { 0.0 });
    }
}

#[test]
fn an_exit_takes_only_those_on_the_storey_that_it_drops_to() {
    let stage = Stage::new();
    let people = table(&stage, "x,y,z\n1,0,1\n9,4,9");
    for (height, radius, stays) in [(-9.0, 1, 1), (1.0, 4, 1), (30.0, 1, 0)] {
        let exit = format!(
            "[[spot]]\nname = \"exit\"\nat = [5, {height}, 5]\nradius = {radius}\nremove = true\n"
        );
        let set = floor(0.0) + &floor(4.0);
        let last = &stage.frames(&format!("{WALKER}{set}{exit}{people}goal = \"exit\""))[&240];
        assert!(last.keys().eq([&stays]) && last[&stays].state == "idle", "{last:?}");
    }
}

#[test]
fn packing_an_area_leaves_its_sparse_neighbour_alone() {
    let shot = |count| {
        format!(
            "frames = [1, 1]\n{WALKER}{}{}",
            area("west", count, 0, ""),
            area("east", 30, 10, "")
        )
    };
    let [before, after] = [20, 380].map(|count| Stage::new().frames(&shot(count)));
    assert!(closest_pair(&after) >= 0.5);
    assert_eq!(starts(&before)[20..], starts(&after)[380..]);
}

#[test]
fn starts_and_goals_are_dropped_to_ground_of_any_height() {
    let stage = Stage::new();
    let people = table(&stage, "x,y,z,goal_x,goal_y,goal_z\n1,0,1,1,0,8\n5,0,1,,,");
    let spot = "[[spot]]\nname = \"well\"\nat = [5, 0, 8]\nremove = true\n";
    let frames = stage.frames(&format!("{WALKER}{}{spot}{people}goal = \"well\"", floor(60_000.0)));
    assert!(frames[&240].len() == 1 && frames[&240][&0].at.distance(dvec3(1.0, 6e4, 8.0)) < 0.1);
}

#[test]
fn a_goal_with_no_ground_gets_one_warning_for_its_placement() {
    let stage = Stage::new();
    let spot = "[[spot]]\nname = \"well\"\nat = [50, 0, 5]\n";
    for (goal, words) in
        [("goal = \"well\"", "the spot `well`"), ("goal_offset = [20, 0, 0]", "a goal")]
    {
        stage
            .write("shot.toml", format!("{WALKER}{}{spot}{}", floor(0.0), area("all", 9, 0, goal)));
        let said = stage.remarks("lint shot.toml", 0);
        assert_eq!(said.matches("no ground under it").count(), 1, "{said}");
        assert!(said.contains(&format!("9 of `all` head for {words}")), "{said}");
    }
}
