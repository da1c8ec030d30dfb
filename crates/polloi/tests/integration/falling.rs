//! Agents who are struck, fall as rag-dolls, stay agents, and get up.

use glam::{DVec3, Vec3Swizzles};
use polloi_crowd::Crowd;

use crate::cache::{RESUME, interrupt};
use crate::stage::{Stage, table};

const FPS: usize = 24;
/// Hips lower than the first are those of one who has fallen, and higher than the second one who is up.
const DOWN: f64 = 0.45;
const UP: f64 = 0.7;

/// One agent's joints on each frame.
struct Film {
    names: Vec<String>,
    frames: Vec<Vec<DVec3>>,
}

impl Film {
    fn path(&self, name: &str) -> Vec<DVec3> {
        let joint = self.names.iter().position(|own| own == name).unwrap();
        self.frames.iter().map(|frame| frame[joint]).collect()
    }

    fn hips(&self, seconds: f64) -> DVec3 {
        self.path("Hips")[(seconds * FPS as f64) as usize]
    }

    fn end(&self) -> DVec3 {
        *self.path("Hips").last().unwrap()
    }

    fn fell(&self) -> bool {
        self.path("Hips").iter().any(|hips| hips.y < DOWN)
    }

    fn lowest(&self) -> f64 {
        self.frames.iter().flatten().map(|joint| joint.y).fold(f64::MAX, f64::min)
    }

    /// The greatest speed of any joint along any axis.
    fn fastest(&self) -> f64 {
        let moves = self.frames.windows(2).flat_map(|own| std::iter::zip(&own[0], &own[1]));
        moves.map(|(from, to)| (to - from).abs().max_element()).fold(0.0, f64::max) * FPS as f64
    }
}

/// `walker` is the agent type's settings, and `people` a placement table.
fn shot(stage: &Stage, seconds: usize, walker: &str, people: &str, rest: &str) -> String {
    let (frames, people) = (seconds * FPS + 1, table(stage, people));
    format!("frames = [1, {frames}]\n[[agent_type]]\nname = \"walker\"\n{walker}\n{people}{rest}")
}

fn films(stage: &Stage, shot: &str) -> Vec<Film> {
    stage.simulate(shot);
    let crowd = Crowd::open(&stage.path("crowd.polloi")).unwrap();
    let (frames, origin) = (crowd.shot().timing.frames(), crowd.shot().origin);
    let actors = crowd.actors(&Vec::from_iter(0..crowd.shot().agents.len()), frames.clone());
    let film = |actor: &polloi_crowd::Actor| {
        let joints = |frame: i32| actor.joints(&actor.pose(frame.into()));
        let joints = |frame| joints(frame).iter().map(|joint| joint + origin).collect();
        let names = actor.character().skeleton.joints.iter().map(|joint| joint.name.clone());
        Film { names: names.collect(), frames: frames.clone().map(joints).collect() }
    };
    actors.unwrap().iter().map(film).collect()
}

/// A bar that goes along +Z at a speed from 1 m before the origin, and is lifted away at a frame.
fn ram(speed: f64, lifted: usize) -> String {
    let z = speed * (lifted - 1) as f64 / FPS as f64 - 1.0;
    format!(
        "[[shape]]\nname = \"bar\"\nbox = [0.8, 0.2, 0.2]\navoid = false\nkeys = [\n\
         {{ frame = 1, at = [0, 1.2, -1] }}, {{ frame = {lifted}, at = [0, 1.2, {z}] }},\n\
         {{ frame = {}, at = [0, 1.2, {}] }}, {{ frame = {}, at = [0, 9, -9] }}]\n",
        lifted + 6,
        z - 1.5,
        lifted + 12
    )
}

const RAGDOLL: &str = "ragdoll = true\nlie_time = [0.5, 0.5]";
const ONE: &str = "x,y,z\n0,0,0\n";

/// Four walk into a bar that turns for three seconds.
fn swept(stage: &Stage, seconds: usize, height: f64, frames_a_quarter_turn: usize) -> String {
    let people = "x,y,z,goal_x,goal_y,goal_z\n".to_string()
        + &[[-3.5, -2.5], [-1.5, -3.0], [2.5, -2.0], [3.5, -2.5]]
            .map(|[x, z]| format!("{x},0,{z},{x},0,40\n"))
            .concat();
    let turned = 90 * 72 / frames_a_quarter_turn;
    let bar = format!(
        "[[shape]]\nname = \"bar\"\nbox = [9, 0.3, 0.3]\navoid = false\nkeys = [\n\
         {{ frame = 1, at = [0, {height}, 0], rotate = [0, 0, 0] }},\n\
         {{ frame = 73, at = [0, {height}, 0], rotate = [0, {turned}, 0] }},\n\
         {{ frame = 97, at = [0, 9, 0], rotate = [0, {turned}, 0] }}]\n"
    );
    shot(stage, seconds, RAGDOLL, &people, &bar)
}

#[test]
fn bars_of_any_height_and_speed_fell_walkers_who_get_up_and_walk_on() {
    let stage = Stage::new();
    for (height, frames) in [(0.3, 8), (0.3, 64), (0.5, 16), (1.0, 32), (1.4, 8), (1.4, 64)] {
        let films = films(&stage, &swept(&stage, 12, height, frames));
        let case = format!("at {height} m and {frames} frames");
        assert!(films.iter().filter(|film| film.fell()).count() >= 2, "{case}");
        for film in &films {
            assert!(film.end().y > UP && film.end().z > film.hips(11.0).z + 0.5, "{case}");
            assert!(film.lowest() > -0.06, "{case}: {}", film.lowest());
            assert!(film.fastest() < 25.0, "{case}: {}", film.fastest());
            let shins = std::iter::zip(film.path("LeftLeg"), film.path("LeftFoot"));
            let shins = Vec::from_iter(shins.map(|(knee, ankle)| knee.distance(ankle)));
            assert!(shins.iter().all(|own| (own - shins[0]).abs() < 0.005), "{case}");
        }
    }
}

#[test]
fn a_slow_shape_is_no_blow_a_light_one_staggers_and_a_hard_one_throws() {
    let stage = Stage::new();
    let [slow, light, hard, flash] =
        [(0.3, 90), (1.0, 24), (5.0, 8), (300.0, 4)].map(|(speed, lifted)| {
            films(&stage, &shot(&stage, 4, RAGDOLL, ONE, &ram(speed, lifted))).remove(0)
        });
    assert!(slow.end().xz().length() < 0.1 && !slow.fell());
    let furthest = |film: &Film| film.path("Head").iter().map(|own| own.z).fold(0.0, f64::max);
    assert!(furthest(&light) > furthest(&slow) + 0.1 && !light.fell(), "{}", furthest(&light));
    assert!(hard.fell() && hard.hips(1.5).z > 1.0 && flash.fell());
}

#[test]
fn rules_take_over_with_no_pop_and_others_see_the_body_and_walk_round_it() {
    let stage = Stage::new();
    let rules = "rules = \"\"\"\nremember faints = 0\nremember saw = 0\n\
        rule start\nwhen frame < 3 and my speed < 1.2 m/s\nthen set faints to 1\n\
        rule faint\nwhen faints = 1 and frame = 20\nthen enable dynamics\n\
        rule see\nwhen someone in my sphere who is down\nthen set saw to 1\n\
        rule wake\nwhen frame = 170\nthen disable dynamics\n\"\"\"";
    let people = "x,y,z,speed,goal_x,goal_y,goal_z\n0,0,0,1,0,0,30\n0,0,-4,1.4,0,0,30\n";
    let walking = films(&stage, &shot(&stage, 1, "", people, "")).remove(0);
    let [fainter, follower] = &films(&stage, &shot(&stage, 12, rules, people, ""))[..] else {
        panic!()
    };
    // It falls from frame 20.2, and walks 4 cm in a frame.
    let apart = |joint: &str| fainter.path(joint)[20].distance(walking.path(joint)[20]);
    assert!(apart("Hips") < 0.015 && fainter.names.iter().all(|joint| apart(joint) < 0.08));
    assert!(fainter.hips(3.0).y < DOWN && fainter.hips(6.9).y < DOWN && fainter.fastest() < 8.0);
    assert!(fainter.end().y > UP && fainter.end().z > fainter.hips(7.0).z + 0.5);
    let gaps = follower.path("Hips").into_iter().map(|own| (own - fainter.hips(5.0)).xz().length());
    assert!(gaps.fold(f64::MAX, f64::min) > 0.35 && follower.end().z > 8.0);
    stage.run("export crowd.polloi -o saw.csv --variables saw --frames 100-100 --agents 1");
    assert!(String::from_utf8(stage.read("saw.csv")).unwrap().trim_end().ends_with(",1"));
}

#[test]
fn a_rule_and_explain_are_told_which_bone_which_shape_and_how_hard() {
    let stage = Stage::new();
    let rules = "rules = \"rule fall\\nwhen marked bone collideBy: bar harder than 3 m/s\\n\
        then enable dynamics\"";
    let [light, hard] = [(1.0, 24), (4.0, 8)].map(|(speed, lifted)| {
        films(&stage, &shot(&stage, 2, rules, ONE, &ram(speed, lifted))).remove(0)
    });
    assert!(!light.fell() && hard.fell() && hard.hips(0.4).z > 0.4);
    let said = stage.run("explain crowd.polloi --agent 0 --frame 6");
    assert!(
        [" by the shape bar, at 3.9", " by the shape bar, at 4"]
            .iter()
            .any(|own| said.contains(own)),
        "{said}"
    );
}

#[test]
fn a_thrown_body_stops_at_the_edge_of_the_ground_and_knocks_over_whom_it_meets() {
    let stage = Stage::new();
    let room = "[[ground]]\npolygon = [[-3, -3], [3, -3], [3, 3], [-3, 3]]\n";
    let rest = ram(12.0, 4) + room;
    let alone = films(&stage, &shot(&stage, 2, RAGDOLL, ONE, &rest)).remove(0);
    let furthest = alone.frames.iter().flatten().map(|joint| joint.z).fold(0.0, f64::max);
    assert!((2.7..3.05).contains(&furthest) && alone.lowest() > -0.06, "{furthest}");
    let both = films(&stage, &shot(&stage, 2, RAGDOLL, "x,y,z\n0,0,0\n0,0,1.6\n", &ram(12.0, 4)));
    assert!(both[1].fell());
}

#[test]
fn those_thrown_at_a_wall_land_on_the_floor_and_get_up_clear_of_the_wall() {
    let (stage, mut rest) = (Stage::new(), ram(5.0, 8).replace("[0.8,", "[20,"));
    rest += "[[ground]]\npolygon = [[-11, -3], [11, -3], [11, 1.1], [-11, 2.3]]\n";
    let people = "x,y,z,heading\n-7,0,0,0\n-2,0,0,180\n3,0,0,90\n7,0,0,200\n";
    for film in films(&stage, &shot(&stage, 7, RAGDOLL, people, &rest)) {
        assert!(film.fell() && film.end().y > UP, "{}", film.end());
    }
    assert_eq!(crate::check::faults(&stage, &[]), []);
}

#[test]
fn one_thrown_off_a_balcony_gets_up_on_the_floor_below() {
    let stage = Stage::new();
    let storeys = "[[ground]]\npolygon = [[-2, -2], [2, -2], [2, 0.6], [-2, 0.6]]\n\
        [[ground]]\npolygon = [[-9, -9], [9, -9], [9, 12], [-9, 12]]\nheight = -3\n";
    let film = films(&stage, &shot(&stage, 8, RAGDOLL, ONE, &(ram(5.0, 9) + storeys))).remove(0);
    assert!((film.end().y + 3.0 - 0.9).abs() < 0.2 && film.lowest() > -3.06, "{}", film.end());
    assert_eq!(stage.tracks()[&190][&0].at.y, -3.0);
}

#[test]
fn nobody_rises_into_a_shape_and_one_struck_while_rising_falls_again() {
    let stage = Stage::new();
    let faints = "\nrules = \"rule faint\\nwhen frame = 1\\nthen enable dynamics\"";
    let lid = "[[shape]]\nname = \"lid\"\nbox = [30, 0.2, 30]\navoid = false\nkeys = [\
        { frame = 30, at = [0, 2.5, 0] }, { frame = 42, at = [0, 1, 0] },\
        { frame = 96, at = [0, 1, 0] }, { frame = 100, at = [0, 9, 0] }]\n\
        [[shape]]\nname = \"bar\"\nbox = [9, 0.5, 0.2]\navoid = false\nkeys = [\
        { frame = 140, at = [0, 0.7, -20] }, { frame = 160, at = [0, 0.7, 20] }]\n";
    let film = films(&stage, &shot(&stage, 8, &format!("{RAGDOLL}{faints}"), ONE, lid)).remove(0);
    assert!(film.path("Head")[2 * FPS..4 * FPS].iter().all(|head| head.y < DOWN));
    assert!(film.path("Head")[147].y > 0.6 && film.end().z > film.hips(6.0).z + 3.0);
}

#[test]
fn one_whom_a_wind_has_felled_lies_still_until_it_drops() {
    let stage = Stage::new();
    let wind = "[[force]]\nkind = \"wind\"\n\
        keys = [{ frame = 192, strength = 0.5 }, { frame = 198, strength = 0 }]\n";
    let film = films(&stage, &shot(&stage, 13, RAGDOLL, ONE, wind)).remove(0);
    let crept = film.hips(4.0).distance(film.hips(7.9));
    assert!(film.hips(4.0).y < DOWN && crept < 0.25, "{crept}");
    assert!(film.end().y > UP);
}

#[test]
fn one_under_a_heavy_free_shape_gets_clear_or_lies_still() {
    let stage = Stage::new();
    let block =
        "[[shape]]\nbox = [1, 1, 1]\nfree = true\nmass = 500\navoid = false\nat = [0, 5, 0]\n";
    let walker = "ragdoll = true\nlie_time = [1.5, 1.5]";
    let mut film = films(&stage, &shot(&stage, 20, walker, ONE, block)).remove(0);
    assert!(film.fell());
    film.frames.drain(..17 * FPS);
    assert!(film.end().y > UP || film.fastest() < 0.5, "{}", film.fastest());
}

#[test]
fn one_who_falls_inside_a_shape_does_not_explode_and_one_put_elsewhere_stands() {
    let stage = Stage::new();
    let rules = "rules = \"rule faint\\nwhen frame = 1\\nthen enable dynamics\\n\
        rule move\\nwhen frame = 49\\nthen set position to (9, 0, 0)\"";
    let block = "[[shape]]\nname = \"block\"\nbox = [1, 1, 1]\nat = [0.2, 0.9, 0]\n";
    let mut film = films(&stage, &shot(&stage, 3, rules, ONE, block)).remove(0);
    assert!(film.end().distance(DVec3::new(9.0, 0.9, 0.0)) < 0.2, "{}", film.end());
    film.frames.truncate(2 * FPS);
    assert!(film.fell() && film.fastest() < 8.0, "{}", film.fastest());
}

#[test]
fn the_beaten_fall_as_rag_dolls_and_then_cost_almost_no_cache() {
    let stage = Stage::new();
    let walker = "ragdoll = true\nragdoll_when_beaten = true\nteam = \"red\"\n\
        rules = \"rule die\\nwhen frame > 3\\nthen set energy to 0\"";
    let size = |seconds: usize, walker: &str| {
        stage.simulate(&shot(&stage, seconds, walker, ONE, ""));
        stage.read("crowd.polloi").len()
    };
    let [plain, limp] =
        [&walker.replace("true", "false"), walker].map(|own| size(27, own) - size(7, own));
    // That is for 200 steps, and a waking body takes several hundred bytes in each.
    assert!(limp < plain + 200 * 20, "{plain}, {limp}");
    let film = films(&stage, &shot(&stage, 7, walker, ONE, "")).remove(0);
    assert!(film.end().y < DOWN && film.frames[5 * FPS] == *film.frames.last().unwrap());
    assert_eq!(stage.tracks()[&100][&0].state, "ragdoll");
}

#[test]
fn a_fall_is_the_same_on_any_thread_count_and_when_resumed_in_the_middle() {
    let stage = Stage::new();
    // The first checkpoint is at 5 s, so the bar is made to go on past that.
    stage.simulate(&swept(&stage, 7, 1.0, 16).replace("= 73", "= 140").replace("= 97", "= 160"));
    let whole = stage.read("crowd.polloi");
    assert!(stage.tracks()[&118].values().any(|row| row.state == "ragdoll"));
    stage.run("simulate shot.toml -o other.polloi --threads 3");
    assert!(stage.read("other.polloi") == whole);
    interrupt(&stage, 55, || {});
    assert!(stage.remarks(&format!("{RESUME} --threads 1"), 0).contains("resumed at frame 118"));
    assert!(stage.read("crowd.polloi") == whole);
}

#[test]
fn a_body_that_falls_off_the_set_is_frozen_and_named_and_the_run_goes_on() {
    let stage = Stage::new();
    let rest = "[[ground]]\npolygon = [[-3, -3], [3, -3], [3, 3], [-3, 3]]\n\
        [[shape]]\nname = \"ball\"\nsphere = 0.2\nfree = true\nat = [9, 1, 0]\n";
    stage.write("shot.toml", shot(&stage, 6, RAGDOLL, ONE, rest));
    let said = stage.remarks("simulate shot.toml -o crowd.polloi", 0);
    assert!(said.contains("the shape `ball` was frozen on frame"), "{said}");
    assert_eq!(stage.tracks()[&145][&0].state, "idle");
}

#[test]
fn one_who_gets_up_on_stairs_does_not_jolt() {
    let (stage, mut profile) = (Stage::new(), vec![[-5.0, 0.0]]);
    for step in (0..20).map(f64::from) {
        profile.extend([step, step + 1.0].map(|down| [0.5 + 0.3 * step, -0.17 * down]));
    }
    profile.push([20.0, -3.4]);
    let points = profile.iter().map(|[z, y]| format!("v -5 {y} {z}\nv 5 {y} {z}\n"));
    let face = |at: usize| format!("f {} {} {} {}\n", 2 * at - 1, 2 * at + 1, 2 * at + 2, 2 * at);
    stage.write("stairs.obj", String::from_iter(points.chain((1..profile.len()).map(face))));
    let set = ram(4.0, 8) + "[[ground]]\nmesh = \"stairs.obj\"\n";
    let film = films(&stage, &shot(&stage, 10, RAGDOLL, ONE, &set)).remove(0);
    let tracks = stage.tracks();
    let limp = tracks.values().rposition(|rows| rows[&0].state == "ragdoll").unwrap();
    assert!(limp < 7 * FPS && film.end().z > 0.5, "it must get up on the stairs");
    let jolt = |at: &[Vec<DVec3>]| {
        let change = |joint: usize| (at[0][joint] - 2.0 * at[1][joint] + at[2][joint]).length();
        (0..film.names.len()).map(change).fold(0.0, f64::max) * FPS as f64
    };
    let worst = film.frames[limp..].windows(3).map(jolt).fold(0.0, f64::max);
    assert!(worst < 4.0, "a joint's velocity changed by {worst} m/s in a frame");
}
