//! Agents get where they are going without overlapping or crossing walls.

use glam::{Vec3Swizzles, dvec3};

use crate::stage::{Frames, Stage, WALKER, area, closest_pair, table};

fn top_speed(frames: &Frames) -> f64 {
    let steps = frames.values().zip(frames.values().skip(1));
    steps
        .flat_map(|(before, after)| {
            after.iter().map(|(agent, row)| row.at.distance(before[agent].at) * 24.0)
        })
        .fold(0.0, f64::max)
}

#[test]
fn two_who_meet_exactly_head_on_pass_and_arrive() {
    let stage = Stage::new();
    let frames = stage.frames(&format!(
        "{WALKER}{}",
        table(&stage, "x,y,z,goal_x,goal_y,goal_z\n0,0,-4,0,0,4\n0,0,4,0,0,-4")
    ));
    assert!(closest_pair(&frames) > 0.5);
    assert!(frames[&240][&0].at.distance(dvec3(0.0, 0.0, 4.0)) < 0.1);
    assert!(frames[&240][&1].at.distance(dvec3(0.0, 0.0, -4.0)) < 0.1);
}

#[test]
fn one_on_a_gallery_walks_straight_over_one_in_the_hall() {
    let stage = Stage::new();
    let floor = "[[ground]]\npolygon = [[-9, -9], [9, -9], [9, 9], [-9, 9]]\n";
    let people = table(&stage, "x,y,z,goal_x,goal_y,goal_z\n0,3,-4,0,3,4\n0,0,4,0,0,-4");
    let frames = stage.frames(&format!("{WALKER}{floor}{floor}height = 3\n{people}"));
    assert!(frames.values().flat_map(|rows| rows.values()).all(|row| row.at.x.abs() < 0.01));
    assert!(frames[&240][&0].at.distance(dvec3(0.0, 3.0, 4.0)) < 0.1);
}

#[test]
fn opposing_blocks_swap_places_between_walls_walking_and_running() {
    for (speed, last) in [(1.3, 1200), (3.5, 900)] {
        let street = "[[ground]]\npolygon = [[-1, -1], [25, -1], [25, 11], [-1, 11]]\n";
        let blocks = area("a", 80, 0, "goal_offset = [14, 0, 0]")
            + &area("b", 80, 14, "goal_offset = [-14, 0, 0]");
        let frames = Stage::new()
            .frames(&format!("frames = [1, {last}]\n{WALKER}speed = {speed}\n{street}{blocks}"));
        assert!(closest_pair(&frames) > 0.45, "{}", closest_pair(&frames));
        assert!(top_speed(&frames) < 1.1 * speed, "{}", top_speed(&frames));
        assert!(
            frames.values().flat_map(|rows| rows.values()).all(|row| (row.at.z - 5.0).abs() < 5.78)
        );
        for (agent, row) in &frames[&last] {
            assert!(
                ((row.at - frames[&1][agent].at).x.abs() - 14.0).abs() < 0.5,
                "agent {agent}: {row:?}"
            );
        }
    }
}

#[test]
fn a_wall_stops_those_whose_goal_is_behind_it() {
    let ground = "[[ground]]\npolygon = [[-5, -5], [30, -5], [30, 15], [-5, 15]]\nholes = [[[12, -4.9], [12.05, -4.9], [12.05, 14.9], [12, 14.9]]]\n";
    let frames = Stage::new().frames(&format!(
        "{WALKER}speed = 5\n{ground}{}",
        area("all", 150, 0, "goal_offset = [18, 0, 0]")
    ));
    let furthest =
        frames.values().flat_map(|rows| rows.values()).map(|row| row.at.x).fold(0.0, f64::max);
    assert!((11.5..11.78).contains(&furthest), "{furthest}");
}

#[test]
fn those_given_the_same_start_get_a_warning_and_step_apart_smoothly() {
    let stage = Stage::new();
    let frames = stage
        .frames(&format!("{WALKER}{}", table(&stage, &format!("x,y,z{}", "\n3,0,3".repeat(6)))));
    let warning = stage.remarks("lint shot.toml", 0);
    assert!(
        warning.contains("5 of `placement1` start on top") && warning.contains("people.csv:3"),
        "{warning}"
    );
    assert!(frames[&1].values().all(|row| row.at == dvec3(3.0, 0.0, 3.0)));
    assert!(top_speed(&frames) < 1.0, "{}", top_speed(&frames));
    assert!(closest_pair(&frames.into_iter().skip(120).collect()) > 0.45);
}

#[test]
fn a_gathering_comes_to_rest_round_its_spot() {
    let spot = "[[spot]]\nname = \"well\"\nat = [5, 0, 5]\n";
    let frames = Stage::new().frames(&format!(
        "frames = [1, 720]\n{WALKER}{spot}{}",
        area("all", 60, 0, "goal = \"well\"")
    ));
    assert!(
        frames[&720].values().all(|row| row.state == "idle" && (row.at.xz() - 5.0).length() < 4.0)
    );
    assert!(top_speed(&frames.into_iter().skip(690).collect()) < 0.02);
}

#[test]
fn one_who_faces_away_turns_before_it_sets_off() {
    let stage = Stage::new();
    let frames = stage.frames(&format!(
        "{WALKER}{}",
        table(&stage, "x,y,z,heading,goal_x,goal_y,goal_z\n0,0,0,180,0,0,20")
    ));
    let turning = frames.values().take_while(|rows| rows[&0].heading.abs() > 90.0).last().unwrap();
    assert!(turning[&0].at.length() < 0.15);
    assert!(frames[&120][&0].heading.abs() < 1.0 && frames[&120][&0].at.z > 4.0);
}
