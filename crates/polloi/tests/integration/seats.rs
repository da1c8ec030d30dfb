//! Seated crowds.

use glam::DVec3;
use polloi_crowd::{Actor, Crowd};

use crate::stage::Stage;

/// Three rows round a square, over a ground that is far below and too small.
const BOWL: &str = r#"
[[ground]]
polygon = [[-9, -9], [9, -9], [0, 9]]
[[placement]]
type = "fan"
seats = true
count = 300
rows = 3
rise = 0.45
curve = [[-7, 5, -7], [-7, 5, 7], [7, 5, 7], [7, 5, -7], [-7, 5, -7]]
"#;

fn simulate(stage: &Stage, frames: i32, fan: &str) -> Crowd {
    let start = format!("fps = 24\nframes = [1, {frames}]\n[[agent_type]]\nname = \"fan\"");
    stage.simulate(&format!("{start}\n{fan}\n{BOWL}"));
    Crowd::open(&stage.path("crowd.polloi")).unwrap()
}

fn playing<'a>(actor: &Actor<'a>, frame: i32) -> &'a str {
    let action = actor.root(frame.into()).action;
    action.map_or("", |playing| &actor.character().actions[playing.clip].action)
}

#[test]
fn seats_keep_their_height_and_need_no_brain_or_ground() {
    let stage = Stage::new();
    let crowd = simulate(&stage, 30, "radius = 0.6");
    assert_eq!(stage.remarks("lint shot.toml", 0).matches("warning:").count(), 0);
    let actors = crowd.actors(&[10, 150, 290], 1..=30).unwrap();
    for (actor, height) in actors.iter().zip([5.0, 5.45, 5.9]) {
        let [first, last] = [1.0, 30.0].map(|frame| actor.pose(frame));
        assert_eq!(first.root.position, last.root.position);
        assert!((actor.ground_under(&last.root).y - height).abs() < 1e-3);
        let lowest = actor.joints(&last).iter().map(|at| at.y).fold(f64::MAX, f64::min);
        assert!((0.0..0.05).contains(&(lowest - height)), "{lowest}");
        assert!((0.5..0.65).contains(&first.hips.y) && playing(actor, 1) == "sit");
        let ahead = glam::DQuat::from_rotation_y(last.root.heading) * DVec3::Z;
        assert!(ahead.dot(last.root.position + crowd.shot().origin) < -6.0, "it faces the middle");
    }
}

#[test]
fn a_standing_action_passes_through_standing_up_and_sitting_down() {
    let rules = "rules = \"rule r when time from 0.5 to 3 then play cheer and move forward\"";
    let stage = Stage::new();
    let crowd = simulate(&stage, 130, rules);
    for actor in crowd.actors(&[0, 1, 2, 3], 1..=130).unwrap() {
        let mut actions: Vec<_> = (1..=130).map(|frame| playing(&actor, frame)).collect();
        actions.dedup();
        actions.retain(|action| !action.is_empty());
        assert_eq!(actions, ["sit", "stand_up", "cheer", "sit_down", "sit"]);
        let poses: Vec<_> =
            (1..=130).map(|frame| actor.joints(&actor.pose(frame.into()))).collect();
        let rig = &actor.character().rig;
        for pair in poses.windows(2) {
            let moved = |joint: usize| pair[0][joint].distance(pair[1][joint]);
            assert!(moved(0) < 0.07 && moved(rig.head) < 0.1, "{} {}", moved(0), moved(rig.head));
            let slips = rig.legs.map(|leg| moved(leg.ball));
            assert!(slips.iter().all(|&slip| slip < 0.01), "{slips:?}");
        }
    }
}

#[test]
fn the_stadiums_wave_goes_round_one_way_and_its_cheer_is_not_in_unison() {
    let stage = Stage::new();
    stage.write("fan.brain", include_str!("../../../../examples/stadium/fan.brain"));
    let cue = r#"brain = "fan.brain"
        [[spot]]
        name = "ringleaders"
        at = [-8, 5, -5]
        [[attribute]]
        name = "excitement"
        keys = [{ frame = 200, value = 0 }, { frame = 212, value = 1 }]"#;
    let crowd = simulate(&stage, 340, cue);
    let front_row = crowd.actors(&Vec::from_iter((6..86).step_by(4)), 1..=340).unwrap();
    let starts = |action: &str| {
        let start = |actor| (1..=340).find(|&frame| playing(actor, frame) == action).unwrap();
        front_row.iter().map(start).collect::<Vec<_>>()
    };
    let waves = starts("wave");
    assert!(waves.windows(5).all(|along| along[0] < along[4]), "{waves:?}");
    let mut cheers = starts("cheer");
    cheers.sort_unstable();
    cheers.dedup();
    assert!(cheers[0] > 200 && cheers.len() > 5, "{cheers:?}");
}

#[test]
fn those_who_are_scattered_cannot_have_seats() {
    let shot = format!("frames = [1, 2]\n[[agent_type]]\nname = \"fan\"\n{BOWL}width = 2\n");
    Stage::new().refuses(&shot, &["cannot have `seats`", "`points`"]);
}

#[test]
fn the_stadiums_spectators_have_a_bench_under_their_hips() {
    let stage = Stage::new();
    let (counts, brief) = (["3780", "6220"], "frames = [1, 2]");
    let shot = include_str!("../../../../examples/stadium/shot.toml");
    let shot = counts
        .iter()
        .fold(shot.replace("frames = [1, 960]", brief), |text, count| text.replace(count, "40"));
    stage.write("fan.brain", include_str!("../../../../examples/stadium/fan.brain"));
    stage.write("fan.toml", include_str!("../../../../examples/stadium/fan.toml"));
    stage.write("lawn.png", include_bytes!("../../../../examples/stadium/lawn.png"));
    stage.write("stands.obj", include_str!("../../../../examples/stadium/stands.obj"));
    stage.simulate(&shot);
    let crowd = Crowd::open(&stage.path("crowd.polloi")).unwrap();
    let stands = crowd.shot().ground[1].to_mesh();
    for actor in crowd.actors(&Vec::from_iter(0..160), 1..=1).unwrap() {
        let hips = actor.joints(&actor.pose(1.0))[0].as_vec3();
        let is_seat = |triangle: &[u32; 3]| {
            let corners = triangle.map(|at| stands.points[at as usize] - hips);
            let sides = [0, 1, 2].map(|at| corners[at].cross(corners[(at + 1) % 3]).y > 0.0);
            sides.iter().all(|&side| side == sides[0])
                && corners.iter().all(|corner| (-0.18..0.0).contains(&corner.y))
        };
        assert!(stands.triangles.iter().any(is_seat), "{hips}");
    }
}
