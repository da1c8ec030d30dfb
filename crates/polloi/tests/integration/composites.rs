//! Each proxy, against the same scene without it.

use glam::DVec2;
use polloi_sim::Simulation;
use polloi_steer::InstructionSet;

use crate::stage::{Stage, WALKER};
use crate::trial::{FPS, STEERED, Trial, always, least, rule, within};

/// A block of an agent type of its own, facing +Z.
fn others(count: usize, at: [f64; 2], rest: &str) -> String {
    let placement = STEERED.block(count, at, 0.0, rest).replace("walker", "other");
    format!("[[agent_type]]\nname = \"other\"\n{placement}")
}

/// Seconds until an agent is somewhere.
fn until(trial: &Trial, agent: usize, is_there: impl Fn(DVec2) -> bool) -> f64 {
    trial.paths[agent].iter().position(|&at| is_there(at)).map_or(f64::MAX, |at| at as f64 / FPS)
}

/// The nearest that any of some agents come to another.
fn nearest(trial: &Trial, agent: usize, others: std::ops::Range<usize>) -> f64 {
    let pairs = others.flat_map(|other| trial.paths[agent].iter().zip(&trial.paths[other]));
    least(pairs.map(|(own, other)| own.distance(*other)))
}

/// One walker, through a tight block of people who stand.
fn through_a_crowd(rules: &str, settings: &str) -> Trial {
    let walker = STEERED.block(1, [0.1, -8.0], 0.0, "goal_offset = [0, 0, 14]");
    let crowd = others(96, [0.0, 0.0], "spacing = 0.7\ncolumns = 12\njitter = 0.08");
    STEERED.run(20.0, rules, &format!("{settings}\n{walker}{crowd}"))
}

#[test]
fn aggression_clears_a_lane_through_a_crowd() {
    let time = |rules: &str, settings| {
        until(&through_a_crowd(rules, settings), 0, |at| at.y > 1.0) - 9.0 / 1.3
    };
    let (meek, pushy) = (time("", ""), time("", "aggression = 1"));
    within!(meek, 1.0.., "seconds lost");
    within!(pushy / meek, ..0.5, meek);
    within!(time(&always("show aggression"), "") - pushy, -0.2..0.2, ());
    within!(time(&always("show no aggression"), "aggression = 1") - meek, -0.2..0.2, ());
}

#[test]
fn only_a_lower_rank_gives_way_to_a_proxy_that_it_has_too() {
    let berth = |rank: i32| {
        let other = others(1, [0.8, 0.0], "").replacen("\n[[p", "\nprotection = 0.01\n[[p", 1);
        let shot = format!("protection = 1\nrank = {rank}\n{}{other}", STEERED.one());
        STEERED.run(3.0, "", &shot).end(1).x
    };
    within!(berth(0), 0.79..0.81, ());
    within!(berth(1), 1.05.., ());
}

#[test]
fn priority_lets_those_who_leave_go_first() {
    let run = |change: fn(String) -> String| {
        let trial = Trial::example("subway-door", |stage| {
            stage.write("shot.toml", change(String::from_utf8(stage.read("shot.toml")).unwrap()))
        });
        let frame = |agent: usize, is_through: fn(&DVec2) -> bool| {
            trial.paths[agent].iter().position(is_through).unwrap_or(720)
        };
        let last_out = (0..16).map(|agent| frame(agent, |at| at.y > 0.0)).max().unwrap();
        let boarded = Vec::from_iter((16..30).map(|agent| frame(agent, |at| at.y < -0.3)));
        let early = boarded.iter().filter(|&&frame| frame < last_out).count();
        (last_out as f64, early, boarded.into_iter().max().unwrap())
    };
    let (jostled, barged_in, _) = run(|shot| shot.replace("priority = 1.4", ""));
    within!(barged_in, 1.., ());
    let by_rule: fn(String) -> String = |shot| {
        let rules = "rules = 'rule first then take priority at spot door with strength 1.4'";
        shot.replace("priority = 1.4", rules)
    };
    for (last_out, early, last_in) in [run(|shot| shot), run(by_rule)] {
        assert_eq!(early, 0);
        within!(last_out / jostled, ..0.85, jostled);
        within!(last_in, ..720, ());
    }
}

#[test]
fn authority_holds_a_crowd_back_from_its_trail_until_that_fades() {
    let crossing = |rules: &str, settings: &str| {
        let officer = STEERED.block(1, [-1.0, 0.0], 90.0, "goal_offset = [20, 0, 0]");
        let walker = others(1, [0.0, -3.0], "goal_offset = [0, 0, 6]");
        let trial = STEERED.run(10.0, rules, &format!("{settings}\n{officer}{walker}"));
        until(&trial, 1, |at| at.y > 0.0)
    };
    let (free, held) = (crossing("", ""), crossing("", "authority = 1"));
    within!(free, ..2.6, ());
    within!(held - free, 2.0..5.0, ());
    within!(crossing(&rule("time < 3 s", "show authority"), ""), free + 0.5..held - 0.5, ());
}

#[test]
fn a_trail_is_restored_with_the_rest_of_a_simulation() {
    let officer = STEERED.block(1, [-1.0, 0.0], 90.0, "goal_offset = [20, 0, 0]");
    let walker = others(1, [0.0, -3.0], "goal_offset = [0, 0, 6]");
    let shot = Stage::new().resolve(&format!("{WALKER}authority = 1\n{officer}{walker}"));
    let [mut whole, mut resumed] =
        [(); 2].map(|()| Simulation::new(&shot, InstructionSet::best()).unwrap());
    (0..35).for_each(|_| whole.step().unwrap());
    assert!(resumed.restore(&whole.state().concat()));
    (0..20).for_each(|_| whole.step().and(resumed.step()).unwrap());
    assert!(whole.state() == resumed.state());
}

#[test]
fn protection_keeps_strangers_from_the_ward_and_explain_says_so() {
    let run = |rules: &str, settings: &str| {
        let guard = STEERED.block(1, [0.8, 0.0], 0.0, "master = \"ward\"");
        let ward = others(1, [0.0, 0.0], "name = \"ward\"");
        let crowd = STEERED.block(40, [0.0, -3.0], 0.0, "goal_offset = [0, 0, 14]");
        let crowd = crowd.replace("walker", "other");
        STEERED.run(20.0, rules, &format!("{settings}\n{guard}{ward}{crowd}"))
    };
    within!(nearest(&run("", ""), 1, 2..42), ..0.7, ());
    for trial in [run("", "protection = 1"), run(&always("protect my master"), "")] {
        within!(nearest(&trial, 1, 2..42), 0.95.., ());
        within!(trial.end(1).length(), ..0.05, "the ward is not pushed");
        assert!((2..42).all(|agent| trial.end(agent).y > 4.0));
        let explain = |agent: usize| {
            trial.stage.run(&format!("explain crowd.polloi --agent {agent} --frame 25"))
        };
        assert!(explain(0).contains("proxy   protection, of strength 1"), "{}", explain(0));
        assert!(explain(5).contains("gave way to the protection of agent 0"), "{}", explain(5));
    }
}
