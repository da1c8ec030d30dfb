//! Shapes that physics moves, and the blasts and winds that push them and agents.

use glam::{DVec3, dvec3};
use polloi_crowd::Crowd;

use crate::cache::{RESUME, interrupt};
use crate::stage::{Stage, table};
use crate::trial::{greatest, least};

/// One who faces +Z, far from everything.
const FAR: &str = "x,y,z\n40,0,40\n";
const RAGDOLL: &str = "ragdoll = true\nlie_time = [9, 9]";

/// The first shape's centre and each agent's hips, on each frame.
struct Take {
    stage: Stage,
    ball: Vec<DVec3>,
    hips: Vec<Vec<DVec3>>,
}

impl Take {
    /// `walker` is the agent type's settings, and `people` a placement table.
    fn of(seconds: usize, walker: &str, people: &str, rest: &str) -> Self {
        let stage = Stage::new();
        let (last, people) = (seconds * 24 + 1, table(&stage, people));
        let kind = format!("[[agent_type]]\nname = \"walker\"\n{walker}\n");
        stage.simulate(&format!("fps = 24\nframes = [1, {last}]\n{kind}{people}{rest}"));
        let crowd = Crowd::open(&stage.path("crowd.polloi")).unwrap();
        let (frames, origin) = (crowd.shot().timing.frames(), crowd.shot().origin);
        let ball = frames.clone().filter_map(|frame| {
            Some(crowd.shape_poses(frame.into()).unwrap().first()?.position + origin)
        });
        let actors = crowd.actors(&Vec::from_iter(0..crowd.shot().agents.len()), frames.clone());
        let hips = |actor: &polloi_crowd::Actor| {
            let joint = actor.character().skeleton.find("Hips").unwrap();
            frames.clone().map(|at| actor.joints(&actor.pose(at.into()))[joint] + origin).collect()
        };
        let (ball, hips) = (ball.collect(), actors.unwrap().iter().map(hips).collect());
        Self { stage, ball, hips }
    }

    fn fell(&self, agent: usize) -> bool {
        self.hips[agent].iter().any(|hips| hips.y < 0.45)
    }

    /// How far an agent has gone by the end.
    fn travel(&self, agent: usize) -> DVec3 {
        self.hips[agent].last().unwrap() - self.hips[agent][0]
    }
}

fn ball(radius: f64, settings: &str) -> String {
    format!("[[shape]]\nname = \"ball\"\nsphere = {radius}\nfree = true\n{settings}\n")
}

#[test]
fn a_ball_keeps_its_keys_until_its_release_and_then_bounces_off_the_floor_and_a_wall() {
    let wall = "[[shape]]\nname = \"wall\"\nbox = [0.2, 9, 9]\nat = [4, 0, 0]\n";
    let settings = "release = 14\nbounce = 0.7\nat = [0, 2.2, 0]\nvelocity = [2, 0, 0]";
    let path = Take::of(14, "", FAR, &(ball(0.2, settings) + wall)).ball;
    assert!(path[..13].iter().all(|at| at.distance(dvec3(0.0, 2.2, 0.0)) < 1e-3));
    assert!(path[25].distance(dvec3(1.0, 2.2 - 9.81 / 8.0, 0.0)) < 0.1, "{}", path[25]);
    let peak = greatest(path[32..48].iter().map(|at| at.y)) - 0.2;
    assert!((peak - 2.0 * 0.49).abs() < 0.08, "{peak}");
    let (furthest, end) = (greatest(path.iter().map(|at| at.x)), *path.last().unwrap());
    assert!((3.6..3.72).contains(&furthest) && end.x < 3.5, "{furthest}, {end}");
    assert!(least(path.iter().map(|at| at.y)) > 0.18 && path[300] == end);
}

#[test]
fn a_football_bounces_off_one_whom_a_boulder_knocks_down() {
    let thrown = |radius: f64, mass: f64| {
        let settings =
            format!("avoid = false\nmass = {mass}\nat = [0, 1.3, -2]\nvelocity = [0, 0, 9]");
        Take::of(2, RAGDOLL, "x,y,z\n0,0,0\n", &ball(radius, &settings))
    };
    let (football, boulder) = (thrown(0.11, 0.43), thrown(0.8, 2000.0));
    assert!(!football.fell(0) && football.ball[24].z < -0.3, "{}", football.ball[24]);
    assert!(boulder.fell(0) && boulder.ball[24].z > 3.0, "{}", boulder.ball[24]);
    assert!(least(boulder.hips[0].iter().map(|hips| hips.y)) > 0.0);
}

#[test]
fn only_one_who_faces_a_ball_steps_out_of_its_way() {
    let aside = |heading: u32| {
        let settings = "mass = 20\nat = [0.1, 0.5, 12]\nvelocity = [0, 0, -6]";
        let people = format!("x,y,z,heading\n0,0,0,{heading}\n");
        Take::of(4, "", &people, &ball(0.5, settings))
    };
    let (facing, turned) = (aside(0), aside(180));
    let step = |take: &Take| greatest(take.hips[0].iter().map(|hips| hips.x.abs()));
    assert!(step(&facing) > 0.6 && facing.ball[96].z < 0.0, "{}", facing.ball[96]);
    assert!(step(&turned) < 0.2 && turned.ball[96].z > facing.ball[96].z + 1.0);
}

#[test]
fn rules_sense_a_ball_where_it_really_is_and_only_in_their_sight() {
    let rules = "rules = \"\"\"\nsense sight = cone with range 4 m and angle 120\n\
                 rule see when shape ball is in my sight then start timer seen\n\
                 rule run when timer seen < 2 s then flee from shape ball at 2 m/s\"\"\"";
    let people = "x,y,z,heading\n-1.5,0,0,0\n3,0,-1,135\n";
    let settings = "avoid = false\nat = [0, 0.3, 9]\nvelocity = [0, 0, -4]";
    let take = Take::of(4, rules, people, &ball(0.3, settings));
    let moved = |agent: usize, frame: usize| take.hips[agent][frame].distance(take.hips[agent][0]);
    assert!(moved(0, 36) < 0.1 && moved(0, 96) > 0.4, "{}", moved(0, 96));
    assert!(moved(1, 96) < 0.1, "{}", moved(1, 96));
}

#[test]
fn a_blast_throws_the_near_outwards_staggers_those_further_off_and_spares_the_rest() {
    let blast = "[[force]]\nstrength = 6\nstart = 14\nradius = 6\nat = [0, 0.3, 0]\n";
    let take = Take::of(4, RAGDOLL, "x,y,z\n1.5,0,0\n0,0,-1.5\n-5.3,0,0\n0,0,7\n", blast);
    assert!(take.fell(0) && take.travel(0).x > 1.5, "{}", take.travel(0));
    assert!(take.fell(1) && take.travel(1).z < -1.5, "{}", take.travel(1));
    assert!(take.hips[0][12].distance(take.hips[0][0]) < 0.05);
    let yielded = least(take.hips[2].iter().map(|hips| hips.x)) - take.hips[2][0].x;
    assert!(!take.fell(2) && yielded < -0.05, "{yielded}");
    assert!(take.travel(3).length() < 0.05);
}

#[test]
fn a_breeze_rolls_a_ball_and_only_a_gale_fells_people() {
    let wind = |strength: f64| {
        let wind = format!(
            "[[force]]\nkind = \"wind\"\nstrength = {strength}\nstart = 25\nduration = 1\n"
        );
        Take::of(3, RAGDOLL, "x,y,z\n5,0,0\n", &(ball(0.3, "at = [0, 0.3, 0]") + &wind))
    };
    let (breeze, gale) = (wind(0.2), wind(1.2));
    assert!(breeze.ball[23].z.abs() < 1e-3 && breeze.ball[72].z > 1.0, "{}", breeze.ball[72]);
    assert!(breeze.travel(0).length() < 0.05);
    assert!(gale.fell(0) && gale.travel(0).z > 2.0, "{}", gale.travel(0));
}

#[test]
fn a_ball_among_people_is_the_same_on_any_thread_count_and_when_resumed() {
    let people = "x,y,z,heading\n0,0,0,0\n0.7,0,1,90\n-0.5,0,2,180\n";
    let settings = "release = 100\nmass = 200\nat = [0, 1, -5]\nvelocity = [0, 0, 8]";
    let take = Take::of(7, RAGDOLL, people, &ball(0.6, &format!("avoid = false\n{settings}")));
    let (stage, whole) = (&take.stage, take.stage.read("crowd.polloi"));
    assert!(take.fell(0));
    stage.run("simulate shot.toml -o other.polloi --threads 3");
    assert!(stage.read("other.polloi") == whole);
    interrupt(stage, 55, || {});
    assert!(stage.remarks(&format!("{RESUME} --threads 1"), 0).contains("resumed at frame 118"));
    assert!(stage.read("crowd.polloi") == whole);
}
