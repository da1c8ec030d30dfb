//! What failed in Weigelt's thesis on Miarmy works here, and fails again without the part that mends it.

use glam::{DVec2, dvec2};

use crate::stage::Stage;
use crate::trial::{SETUPS, Setup, Trial, UNSTEERED, always, greatest, least, rule, within};

const WALKER: &str = include_str!("../../../../examples/avoidance/walker.brain");

fn unsteered() -> impl Iterator<Item = Setup> {
    SETUPS.into_iter().filter(|setup| !setup.avoid)
}

fn straight_road(setup: Setup) -> String {
    setup.road(&[[0.0, -5.0], [0.0, 60.0]], 4.0)
}

fn furthest_aside(trial: &Trial, agent: usize) -> f64 {
    greatest(trial.paths[agent].iter().map(|at| at.x.abs()))
}

fn rewrite(stage: &Stage, file: &str, from: &str, to: &str) {
    let text = String::from_utf8(stage.read(file)).unwrap();
    assert!(text.contains(from), "{file} lacks `{from}`");
    stage.write(file, text.replace(from, to));
}

#[test]
fn exactly_opposed_walkers_pass() {
    for setup in unsteered() {
        let set = setup.block(1, [0.0, -4.0], 0.0, "") + &setup.block(1, [0.0, 4.0], 180.0, "");
        for rules in [WALKER, "use avoid"] {
            let trial = setup.run(10.0, rules, &set);
            within!(trial.closest_pair(), 0.5.., (rules, setup));
            within!(trial.end(0).y - trial.end(1).y, 1.0.., (rules, setup));
        }
        within!(setup.run(10.0, &always("play action:walk"), &set).closest_pair(), ..0.1, setup);
    }
}

#[test]
fn a_lower_priority_pushes_nobody_off_the_road_although_it_turns_faster() {
    let rules = |priority: i32| {
        always("move forward")
            + &rule("someone in my sphere with angle from -170 to 0", "rotate to LEFT as speed 240")
            + &format!(
                "rule left priority {priority}\n when I'm on flow and it points to LEFT\n \
                 then rotate to LEFT as speed 120\n\
                 rule right priority {priority}\n when I'm on flow and it points to RIGHT\n \
                 then rotate to RIGHT as speed 120\n"
            )
    };
    for setup in unsteered() {
        let goal = format!("rules = \"remember calm\"\ngoal_offset = {}", setup.point(0.0, 40.0));
        let set = setup.block(1, [1.2, 0.0], 0.0, "")
            + &setup.block(1, [0.0, 0.0], 0.0, &goal)
            + &straight_road(setup)
            + "flow_edge = 0.5";
        let trial = setup.run(15.0, &rules(1), &set);
        within!(furthest_aside(&trial, 0), ..2.0, setup);
        within!(trial.end(0).y, 15.0.., setup);
        within!(furthest_aside(&setup.run(15.0, &rules(0), &set), 0), 2.0.., setup);
    }
}

#[test]
fn edge_flow_steers_inwards() {
    let rules = always("move forward")
        + &rule("I'm on road and it point to LEFT", "rotate to LEFT as speed 60")
        + &rule("I'm on road and it point to RIGHT", "rotate to RIGHT as speed 60");
    for setup in unsteered() {
        for side in [-1.0, 1.0] {
            let aside = |orientation: i32| {
                let set = setup.block(1, [1.9 * side, 0.0], 0.0, "") + &straight_road(setup);
                let flow = format!("flow_edge = 0.5\nflow_orientation = {orientation}");
                setup.run(8.0, &rules, &(set + &flow)).end(0).x * side
            };
            within!(aside(30), 0.5..1.2, (side, setup));
            within!(aside(0), 1.6.., (side, setup));
        }
    }
}

#[test]
fn a_fast_walker_overtakes_and_returns_to_its_line() {
    // The thesis could neither store where its walker had been nor time what it did.
    let remembering = "use avoid\nremember line\nstate WALK\n on entry set line to my position in X\n\
        rule return\n when always\n then turn to heading (line - my position in X) / 4 cm\n";
    for setup in unsteered() {
        let speed = |speed: f64| format!("speed = {}\n", setup.length(speed));
        let set = setup.block(1, [0.5, 0.0], 0.0, &speed(1.8))
            + &setup.block(
                1,
                [0.5, 4.0],
                0.0,
                &(speed(0.8) + "rules = \"rule go when always then move forward\""),
            )
            + &straight_road(setup);
        for rules in [remembering, "use follow_road, avoid"] {
            let trial = setup.run(15.0, rules, &set);
            within!(trial.closest_pair(), 0.55.., (rules, setup));
            within!(trial.end(0).y - trial.end(1).y, 6.0.., (rules, setup));
            within!((trial.end(0).x - 0.5).abs(), ..0.1, (rules, setup));
            within!(trial.heading_miss(0, 0.0), ..2.0, (rules, setup));
        }
        within!((setup.run(15.0, "use avoid", &set).end(0).x - 0.5).abs(), 1.0.., setup);
    }
}

#[test]
fn three_rules_keep_the_crowd_of_avoidance_apart() {
    within!(Trial::example("avoidance", |_| {}).checked().closest_pair(), 0.5.., ());
    let blind = |stage: &Stage| stage.write("walker.brain", always("play action:walk"));
    within!(Trial::example("avoidance", blind).closest_pair(), ..0.2, ());
}

#[test]
fn everybody_in_road_keeps_to_it_and_apart() {
    let strays =
        "remember strayed\nrule note when I am off the road then set strayed to 1\nuse avoid";
    let strayed = |priority: &str, own: &str| {
        let trial = Trial::example("road", |stage| {
            rewrite(stage, "walker.brain", "use avoid", strays);
            rewrite(stage, "walker.brain", "priority 3", priority);
            rewrite(stage, "shot.toml", "avoid = false", own);
        });
        trial.stage.run("export crowd.polloi -o strayed.csv --variables strayed");
        let table = String::from_utf8(trial.stage.read("strayed.csv")).unwrap();
        let values =
            table.lines().skip(1).map(|row| row.rsplit(',').next().unwrap().parse().unwrap());
        (greatest(values), trial)
    };
    let (off, trial) = strayed("priority 3", "avoid = false");
    assert_eq!(off, 0.0);
    within!(trial.closest_pair(), 0.5.., ());
    within!(least((0..30).map(|agent| trial.end(agent).x - trial.at(agent, 0.0).x)), 9.0.., ());
    let jumpy = "avoid = false\nvariables = { room = 1.8, swerving = 300 }";
    assert_eq!([3, 0].map(|own| strayed(&format!("priority {own}"), jumpy).0), [0.0, 1.0]);
}

/// The least distance from a root in the crowd to a joint of agent 0, once that lies still.
fn nearest_to_the_body(trial: &Trial) -> f64 {
    let body = trial.joints().0.pop().unwrap();
    within!(greatest(body.iter().map(|joint| joint.y)), ..0.5, "it lies on the ground");
    let roots = trial.paths[1..].iter().flat_map(|path| &path[96..]);
    least(roots.flat_map(|at| body.iter().map(|joint| at.distance(dvec2(joint.x, joint.z)))))
}

#[test]
fn nobody_in_narrowing_overlaps_bounces_or_treads_on_the_fallen() {
    let mut trial = Trial::example("narrowing", |_| {}).checked();
    within!(nearest_to_the_body(&trial), 0.15.., ());
    let fallen = trial.paths.remove(0)[599];
    within!(trial.closest_pair(), 0.5.., ());
    for (agent, path) in trial.paths.iter().enumerate() {
        let velocities: Vec<DVec2> =
            path.windows(2).map(|pair| (pair[1] - pair[0]) * 24.0).collect();
        let changes = velocities.windows(7).map(|span| span[0].distance(span[6]) * 4.0);
        within!(greatest(changes), ..3.0, agent);
        within!(least(velocities.iter().map(|velocity| velocity.x)), -0.15.., agent);
        within!(path[599].x, fallen.x + 6.0.., agent);
        let narrows = path.iter().filter(|at| (1.0..7.0).contains(&at.x));
        within!(narrows.fold(0.0, |most, at| at.y.abs().max(most)), ..1.3, agent);
    }

    let unaided = |stage: &Stage| rewrite(stage, "shot.toml", "brain =", "avoid = false\nbrain =");
    let trial = Trial::example("narrowing", unaided);
    within!(nearest_to_the_body(&trial), ..0.1, ());
    within!(trial.closest_pair(), ..0.2, ());
}

#[test]
fn one_rule_takes_travellers_to_every_spot_however_many_there_are() {
    for count in [2, 20] {
        let spots = (0..count).map(|at| dvec2(f64::from(at % 5 * 3), f64::from(at / 5 * 3 + 2)));
        let set = spots.clone().map(|at| UNSTEERED.spot(&format!("at {at}"), at.into(), 0.3));
        let set = UNSTEERED.block(12, [0.0, -1.0], 0.0, "") + &set.collect::<String>();
        let trial = UNSTEERED.run(60.0, &always("go to a random spot"), &set);
        for spot in spots {
            within!(least(trial.paths.iter().flatten().map(|at| at.distance(spot))), ..0.3, spot);
        }
        within!(
            least((0..12).map(|agent| greatest(trial.speeds(agent).split_off(1500)))),
            1.0..,
            count
        );
    }
    within!(Trial::example("target-spots", |_| {}).checked().closest_pair(), 0.45.., ());
}
