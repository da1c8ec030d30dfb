//! Each urge of a flock against the same scene without it, and what nobody passes through.

use glam::{DQuat, DVec3, dvec3};

use crate::cache::{RESUME, interrupt};
use crate::motion::shared;
use crate::stage::Stage;
use crate::trial::{greatest, least, within};

const FPS: f64 = 20.0;
const TANK: &str = "[[bound]]\nname = \"tank\"\nbox = [14, 6, 14]\nat = [0, 3, 0]\n";
const INSIDE: &str = "inside = \"tank\"\n";

fn kind(name: &str, settings: &str) -> String {
    format!("[[agent_type]]\nname = \"{name}\"\nmovement = \"flock\"\n{settings}\n")
}

fn school(name: &str, count: usize, volume: &str, rest: &str) -> String {
    format!("[[placement]]\ntype = \"{name}\"\ncount = {count}\nvolume = \"{volume}\"\n{rest}\n")
}

/// A level block, facing +Z.
fn block(name: &str, count: usize, at: [f64; 3], rest: &str) -> String {
    let layout = format!("count = {count}\nformation = \"grid\"\nat = {at:?}\nheading = 0");
    format!("[[placement]]\ntype = \"{name}\"\n{layout}\n{rest}\n")
}

fn shot(seconds: f64, rest: &str) -> String {
    format!("format = 1\nfps = {FPS}\nframes = [0, {}]\n{rest}", seconds * FPS)
}

/// Each agent's place on each frame that it is in the shot.
struct Swim {
    stage: Stage,
    paths: Vec<Vec<DVec3>>,
}

impl Swim {
    fn of(seconds: f64, rest: &str) -> Self {
        Self::on(Stage::new(), seconds, rest)
    }

    fn on(stage: Stage, seconds: f64, rest: &str) -> Self {
        let mut paths = Vec::new();
        for (agent, row) in stage.frames(&shot(seconds, rest)).into_values().flatten() {
            paths.resize(paths.len().max(agent + 1), Vec::new());
            paths[agent].push(row.at);
        }
        Self { stage, paths }
    }

    fn points(&self) -> impl Iterator<Item = DVec3> {
        self.paths.iter().flatten().copied()
    }

    fn end(&self, agent: usize) -> DVec3 {
        *self.paths[agent].last().unwrap()
    }

    /// The mean distance to the `nth` nearest other, at the end.
    fn spacing(&self, nth: usize) -> f64 {
        let all = 0..self.paths.len();
        let own = |agent: usize| {
            let mut far =
                Vec::from_iter(all.clone().map(|at| self.end(at).distance(self.end(agent))));
            far.sort_by(f64::total_cmp);
            far[nth]
        };
        all.clone().map(own).sum::<f64>() / all.len() as f64
    }

    fn approach(&self, one: usize, other: usize) -> f64 {
        least(self.paths[one].iter().zip(&self.paths[other]).map(|(a, b)| a.distance(*b)))
    }

    fn closest_pair(&self) -> f64 {
        let pairs = (0..self.paths.len()).flat_map(|one| (0..one).map(move |other| (one, other)));
        least(pairs.map(|(one, other)| self.approach(one, other)))
    }

    /// The cells of an exported table, without its header.
    fn table(&self, options: &str) -> Vec<Vec<String>> {
        self.stage.run(&format!("export crowd.polloi -o table.csv {options}"));
        let text = String::from_utf8(self.stage.read("table.csv")).unwrap();
        text.lines().skip(1).map(|line| line.split(',').map(String::from).collect()).collect()
    }

    /// Where a joint is on each frame, for the only agent.
    fn joint(&self, name: &str) -> Vec<DVec3> {
        let rows = self.table("--joints").into_iter().filter(|row| row[2] == name);
        rows.map(|row| DVec3::from([3, 4, 5].map(|at| row[at].parse().unwrap()))).collect()
    }
}

#[test]
fn those_who_collide_school_closer_than_balls_and_pass_through_nobody() {
    let with = |collides: bool| {
        let settings = format!("separation = 0\ncohesion = 4\nradius = 0.3\ncollides = {collides}");
        let fish = kind("fish", &format!("{INSIDE}{settings}"));
        Swim::of(8.0, &(fish + TANK + &school("fish", 24, "tank", "")))
    };
    let (balls, bodies) = (with(false), with(true));
    let closest = [&balls, &bodies].map(Swim::closest_pair);
    assert!(closest[0] > 0.55 && (0.05..0.3).contains(&closest[1]), "{closest:?}");
    bodies.stage.run("simulate shot.toml -o other.polloi --threads 3");
    assert!(bodies.stage.read("other.polloi") == bodies.stage.read("crowd.polloi"));
}

#[test]
fn each_urge_does_what_it_is_named_for() {
    let with = |settings: &str| {
        let fish = kind("fish", &format!("{INSIDE}{settings}"));
        Swim::of(15.0, &(fish + TANK + &school("fish", 60, "tank", "")))
    };
    // How alike the ways of each and of its nearest neighbour are.
    let order = |swim: &Swim| {
        let way = |agent: usize| (swim.end(agent) - swim.paths[agent][295]).normalize();
        let alike = |agent: usize| {
            let far = |other: &usize| swim.end(*other).distance(swim.end(agent));
            let others = (0..60).filter(|&other| other != agent);
            way(agent).dot(way(others.min_by(|a, b| far(a).total_cmp(&far(b))).unwrap()))
        };
        (0..60).map(alike).sum::<f64>() / 60.0
    };
    let all = with("");
    within!(order(&all), 0.9.., ());
    within!(order(&all) - order(&with("alignment = 0")), 0.2.., ());
    within!(with("cohesion = 0").spacing(6) / all.spacing(6), 1.25.., ());
    let pressed = with("separation = 0");
    within!(all.spacing(1) / pressed.spacing(1), 1.25.., ());
    within!(all.closest_pair(), 0.5.., ());
    within!(pressed.closest_pair(), 0.48.., "contact alone keeps them apart");
    let outside = |at: DVec3| ((at - 3.0 * DVec3::Y).abs() - dvec3(7.0, 3.0, 7.0)).max_element();
    within!(greatest(all.points().map(outside)), ..-0.24, ());
    let free = Swim::of(15.0, &(kind("fish", "") + TANK + &school("fish", 60, "tank", "")));
    within!(greatest(free.points().map(outside)), 5.0.., ());
}

#[test]
fn nobody_passes_through_shapes_walls_the_ground_or_each_other() {
    let set = "[[ground]]\nmesh = \"set.obj\"\n[[shape]]\nsphere = 1.5\nat = [0, 2, 5]\n\
        [[shape]]\nbox = [3, 3, 1]\nrotate = [0, 30, 0]\n\
        keys = [{ frame = 0, at = [-9, 2, 9] }, { frame = 160, at = [3, 2, 9] }]\n\
        [[spot]]\nname = \"beyond\"\nat = [0, -3, 20]\nradius = 0.1\n";
    for avoid in [true, false] {
        let stage = Stage::new();
        let corners = "v -40 0 -9\nv 40 0 -9\nv 40 0 14\nv -40 0 14\nv 40 30 14\nv -40 30 14\n";
        stage.write("set.obj", format!("{corners}f 1 2 3 4\nf 4 3 5 6\n"));
        let fish = kind("fish", &format!("speed = [2, 3]\navoid = {avoid}"));
        let blocks = [1.5, 2.5].map(|y| block("fish", 25, [0.0, y, 0.0], "goal = \"beyond\""));
        let swim = Swim::on(stage, 10.0, &(fish + set + &blocks.concat()));
        let from_box = |(frame, &at): (usize, &DVec3)| {
            let centre = dvec3(-9.0 + 12.0 * (frame as f64 / 160.0).min(1.0), 2.0, 9.0);
            let own = DQuat::from_rotation_y(-30_f64.to_radians()) * (at - centre);
            (own.abs() - dvec3(1.5, 1.5, 0.5)).max(DVec3::ZERO).length()
        };
        let gaps = [
            least(swim.points().map(|at| at.y)),
            least(swim.points().map(|at| 14.0 - at.z)),
            least(swim.points().map(|at| at.distance(dvec3(0.0, 2.0, 5.0)) - 1.5)),
            least(swim.paths.iter().flat_map(|path| path.iter().enumerate().map(from_box))),
        ];
        within!(least(gaps), 0.22.., (avoid, gaps));
        within!(greatest(gaps), ..if avoid { 1.0 } else { 0.27 }, (avoid, gaps));
        within!(swim.closest_pair(), 0.45.., avoid);
    }
}

#[test]
fn a_school_keeps_further_from_a_hunter_that_it_flees() {
    let with = |settings: &str| {
        let hunter = kind("shark", "radius = 0.6\nspeed = 1.6\nturn_rate = 60\nchases = \"fish\"");
        let fish =
            block("shark", 1, [3.0, 9.0, -9.0], "") + &block("fish", 25, [0.0, 5.0, 0.0], "");
        let swim = Swim::of(15.0, &(hunter + &kind("fish", settings) + &fish));
        least((1..26).map(|agent| swim.approach(0, agent)))
    };
    within!(with(""), 0.83..1.3, "the hunter finds them");
    within!(with("flees = \"shark\""), 2.0.., ());
}

#[test]
fn a_flock_goes_along_a_path_to_an_exit_in_the_air_and_drifts_in_a_field() {
    let set = "[[path]]\nname = \"tube\"\ncurve = [[0, 2, 0], [12, 8, 0]]\nwidth = 2\n\
        [[spot]]\nname = \"out\"\nat = [16, 12, 3]\nradius = 1\nremove = true\n";
    let with = |settings: &str| {
        Swim::of(
            22.0,
            &(kind("fish", settings) + set + &school("fish", 20, "tube", "goal = \"out\"")),
        )
    };
    let stray = |swim: &Swim| {
        let across = |at: DVec3| (at - 2.0 * DVec3::Y).reject_from(dvec3(2.0, 1.0, 0.0)).length();
        greatest(swim.points().filter(|at| at.x < 11.5).map(across))
    };
    let kept = with("inside = \"tube\"");
    within!(stray(&kept), ..0.78, ());
    within!(stray(&with("")), 1.5.., ());
    for agent in 0..20 {
        within!(kept.paths[agent].len(), ..400, agent);
        within!(kept.end(agent).distance(dvec3(16.0, 12.0, 3.0)), ..1.5, agent);
    }
    let lone = kind("fish", "") + &block("fish", 1, [0.0, 5.0, 0.0], "");
    let wind = "[[field]]\nkind = \"wind\"\nat = [0, 0, 0]\nrotate = [-90, 0, 0]\nstrength = 2\n";
    let lift = Swim::of(3.0, &(lone.clone() + wind)).end(0) - Swim::of(3.0, &lone).end(0);
    within!(lift.distance(6.0 * DVec3::Y), ..0.01, ());
}

#[test]
fn walkers_do_not_heed_a_flock_and_it_keeps_out_of_them() {
    let walkers = "[[agent_type]]\nname = \"walker\"\n".to_owned()
        + &block("walker", 9, [0.0, 0.0, 0.0], "goal_offset = [0, 0, 9]");
    let fish = kind("fish", "") + &block("fish", 16, [0.0, 1.0, 12.0], "goal_offset = [0, 0, -20]");
    let (alone, mixed) = (Swim::of(8.0, &walkers), Swim::of(8.0, &(walkers + &fish)));
    assert!(alone.paths[..] == mixed.paths[..9]);
    let gaps = mixed.paths[..9].iter().flat_map(|walker| {
        let pairs = mixed.paths[9..].iter().flat_map(move |fish| walker.iter().zip(fish));
        pairs.map(|(feet, at)| at.distance(feet.with_y(at.y.clamp(0.25, 1.4))))
    });
    within!(least(gaps), 0.47..1.0, ());
}

fn ruled(seconds: f64, settings: &str, rules: &str, rest: &str) -> Swim {
    let fish = kind("fish", &format!("{settings}\nrules = \"rule own {rules}\""));
    Swim::of(seconds, &(fish + &block("fish", 1, [0.0, 10.0, 0.0], "") + rest))
}

#[test]
fn rules_climb_dive_and_sense_above_and_below() {
    let set = "[[spot]]\nname = \"high\"\nat = [1, 14, 2]\nradius = 0.3\n\
        [[path]]\nname = \"up\"\ncurve = [[0, 10, -1], [0, 30, 29]]\nwidth = 3\n";
    let others = kind("other", "speed = 0") + &block("other", 1, [0.0, 13.0, 0.0], "") + set;
    for (rules, rise) in [
        ("when never then climb", -0.3..0.3),
        ("then climb at 1 m/s", 2.5..4.5),
        ("then move DOWN as speed 1", -4.5..-2.5),
        ("then rotate to UP as speed 30", 2.0..5.0),
        ("when someone above me then dive", -4.0..-1.0),
        ("when someone below me then dive", -0.3..0.3),
        ("when someone within 2.5 m then dive", -0.3..0.3),
        ("when relative height of spot high > 2 m then climb", 1.8..3.2),
        ("when I am in path up and it points to UP then follow path up", 2.0..3.2),
        ("then flee from spot high", -4.5..-2.0),
    ] {
        within!(ruled(4.0, "", rules, &others).end(0).y - 10.0, rise, rules);
    }
    let arrived = ruled(12.0, "", "then go to spot high", set);
    within!(arrived.end(0).distance(dvec3(1.0, 14.0, 2.0)), ..0.3, ());
}

#[test]
fn pitch_and_bank_reach_the_table_and_the_joints() {
    let leaning = |banking: u32| {
        let settings = format!("speed = 3\nbanking = {banking}");
        let swim = ruled(3.0, &settings, "then turn left at 90 and climb at 1", "");
        let row = swim.table("").pop().unwrap();
        let [left, right, head, body] =
            ["LeftFin", "RightFin", "Head", "Body"].map(|name| swim.joint(name)[60]);
        within!(body.distance(swim.end(0)), ..0.12, "the body is about the root");
        let rise = |way: DVec3| libm::asin(way.normalize().y).to_degrees();
        let [pitch, bank] = [7, 8].map(|at| row[at].parse::<f64>().unwrap());
        within!(pitch, 15.0..45.0, ());
        within!(rise(head - body) - pitch, -3.0..3.0, ());
        (bank, rise(right - left))
    };
    let ((bank, shown), level) = (leaning(1), leaning(0));
    within!(bank, 20.0..32.0, "the tangent is the speed times the turn, over gravity");
    within!(shown / bank, 0.7..1.1, ());
    within!(level.0.abs() + level.1.abs(), ..3.0, ());
}

#[test]
fn any_fish_or_bird_beats_faster_as_it_speeds_up() {
    let mut characters = vec![("fish".into(), 1.0)];
    for (file, speed) in
        [("fish/BlueTang", 1.5), ("fish/Clownfish", 1.5), ("mesh2motion/bird-animations", 1.5)]
    {
        characters.extend(shared("characters").map(|own| (own.join(format!("{file}.glb")), speed)));
    }
    for (character, speed) in characters {
        let beats = |speed: f64| {
            let settings = format!(
                "character = {:?}\nspeed = {speed}",
                std::path::PathBuf::as_path(&character)
            );
            let stage = Stage::new();
            stage.simulate(&shot(
                4.0,
                &(kind("own", &settings) + &block("own", 1, [0.0, 50.0, 0.0], "")),
            ));
            let cache = polloi_cache::Cache::open(&stage.path("crowd.polloi")).unwrap();
            let track = cache.read(&[0], 0..41).unwrap().remove(0);
            let phase = |step| polloi_motion::Track::sample(&track, step).phase;
            f64::from(phase(40) - phase(0))
        };
        within!(beats(3.0 * speed) / beats(speed), 1.3..3.1, &character);
    }
    let sweeps = |speed: f64| {
        let swim = ruled(4.0, &format!("speed = {speed}"), "then move forward", "");
        let sides = Vec::from_iter(swim.joint("Tail").iter().map(|at| at.x));
        sides.windows(3).filter(|own| own[1] > own[0].max(own[2])).count() as f64
    };
    within!(sweeps(2.0) / sweeps(1.0), 1.7..2.3, ());
}

#[test]
fn a_flock_gives_the_same_bytes_on_any_threads_and_after_resuming() {
    let stage = Stage::new();
    let rules = "radius = 0.15\nrules = \"rule low when someone above me within 1 m then dive\"";
    let door = "[[emitter]]\ntype = \"fish\"\ncurve = [[0, 3, 0], [3, 3, 0]]\nrate = 3\n";
    let fish = kind("fish", &format!("{INSIDE}{rules}")) + &school("fish", 270, "tank", "");
    stage.simulate(&shot(7.0, &(fish + TANK + door)));
    let whole = stage.read("crowd.polloi");
    stage.run("simulate shot.toml -o crowd.polloi --threads 3");
    assert!(stage.read("crowd.polloi") == whole);
    interrupt(&stage, 60, || {});
    assert!(stage.remarks(RESUME, 0).contains("resumed at frame"));
    assert!(stage.read("crowd.polloi") == whole);
}

#[test]
fn a_flock_that_cannot_work_says_why() {
    let (stage, walker) = (Stage::new(), "[[agent_type]]\nname = \"fish\"\n");
    for (own, count, words) in [
        (kind("fish", "inside = \"tnak\""), 1, "no `[[bound]]` or `[[path]]` named `tnak`"),
        (kind("fish", "flees = \"shark\""), 1, "no `[[agent_type]]` named `shark`"),
        (kind("fish", "radius = 2"), 99, "`tank` has room for"),
        (kind("fish", "character = \"\""), 1, "a biped, which cannot fly"),
        (format!("{walker}cohesion = 2\n"), 1, "`cohesion` is a setting of flocks"),
        (walker.into(), 1, "`volume` is for flocks"),
    ] {
        stage.refuses(&shot(1.0, &(own + TANK + &school("fish", count, "tank", ""))), &[words]);
    }
}
