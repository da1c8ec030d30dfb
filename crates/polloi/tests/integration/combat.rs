//! The preset `fight`: pairs, blows, the fallen, and the end of a battle.

use std::collections::BTreeSet;

use glam::{DVec2, DVec3, Vec3Swizzles};
use polloi::Crowd;

use crate::cache::{RESUME, interrupt};
use crate::stage::Stage;

/// `fight`, with rules that note what a table does not have. `doing` is one of the three below, or 0.
const SOLDIER: &str = r#"
[[agent_type]]
name = "soldier"
rules = """
use fight
remember rival = -1
remember doing = 0
rule alone when I am not engaged then set rival to -1
rule paired when I am engaged then set rival to my opponent's number
rule afresh when always then set doing to 0
rule striking when I am playing attack then add 1 to doing
rule reeling when I am playing hit or I am playing fall then add 2 to doing
rule cheering when I am playing cheer then add 4 to doing
"""
"#;
const STRIKING: f64 = 1.0;
const REELING: f64 = 2.0;
const CHEERING: f64 = 4.0;

/// One agent at one step.
#[derive(Clone)]
struct Fighter {
    at: DVec2,
    ahead: DVec2,
    state: String,
    energy: f64,
    rival: Option<usize>,
    doing: f64,
}

/// A placement whose front is at `[x, z]`. Its team is its name up to any space.
fn army(name: &str, count: usize, [x, z]: [i32; 2], heading: i32, rest: &str) -> String {
    let team = name.split(' ').next().unwrap();
    format!(
        "[[placement]]\nname = \"{name}\"\ntype = \"soldier\"\nteam = \"{team}\"\ncount = {count}\n\
         formation = \"grid\"\nat = [{x}, 0, {z}]\nheading = {heading}\n{rest}\n"
    )
}

fn two_armies([red, blue]: [usize; 2], rest: &str) -> String {
    army("red", red, [0, -6], 0, rest) + &army("blue", blue, [0, 6], 180, rest)
}

/// A shot with a frame for each step.
fn shot(seconds: usize, armies: &str) -> String {
    format!("fps = 10\nframes = [0, {}]\n{SOLDIER}{armies}", 10 * seconds)
}

/// Everybody at each step.
fn fight(stage: &Stage, shot: &str) -> Vec<Vec<Fighter>> {
    stage.simulate(shot);
    stage.run("export crowd.polloi -o fight.csv --variables energy,rival,doing");
    let table = String::from_utf8(stage.read("fight.csv")).unwrap();
    let rows = Vec::from_iter(table.lines().skip(1).map(|line| Vec::from_iter(line.split(','))));
    let count = rows.iter().take_while(|row| row[1] == "0").count();
    let number = |cell: &str| cell.parse::<f64>().unwrap();
    // What rules note of one step is in the table at the next.
    let fighters = rows.iter().zip(&rows[count..]).map(|(row, next)| Fighter {
        at: DVec2::new(number(row[2]), number(row[4])),
        ahead: libm::sincos(number(row[5]).to_radians()).into(),
        state: row[6].into(),
        energy: number(row[7]),
        rival: next[8].parse().ok(),
        doing: number(next[9]),
    });
    Vec::from_iter(fighters).chunks(count).map(<[_]>::to_vec).collect()
}

/// Checks that all who are left cheer, and gives their numbers.
fn survivors(steps: &[Vec<Fighter>]) -> Vec<usize> {
    let last = steps.last().unwrap();
    for own in last {
        let expected = if own.energy > 0.0 { ("CHEER", CHEERING) } else { ("BEATEN", REELING) };
        assert_eq!((own.state.as_str(), own.doing), expected);
    }
    (0..last.len()).filter(|&agent| last[agent].energy > 0.0).collect()
}

#[test]
fn two_face_each_other_at_arms_length_take_turns_and_reel_as_blows_land() {
    let steps = fight(&Stage::new(), &shot(60, &two_armies([1, 1], "variables = { damage = 8 }")));
    let (mut struck, mut together) = (Vec::new(), 0);
    for [before, after] in steps.array_windows() {
        for (own, other) in [(0, 1), (1, 0)] {
            let lands = after[own].energy < before[own].energy;
            assert_eq!(lands, after[own].doing == REELING && before[own].doing != REELING);
            if lands {
                let offset = after[own].at - after[other].at;
                assert!((0.8..1.1).contains(&offset.length()), "{offset}");
                assert!(offset.normalize().dot(after[other].ahead) > 0.98);
                assert!(offset.normalize().dot(after[own].ahead) < -0.98);
                assert_eq!(before[other].doing, STRIKING);
                together += usize::from(before[own].doing == STRIKING);
                struck.push(own);
            }
        }
    }
    let turns = struck.array_windows().filter(|[first, second]| first != second).count();
    assert!(struck.len() > 15 && 3 * turns > 2 * struck.len(), "{struck:?}");
    assert!(4 * together < struck.len(), "{together}");
    assert_eq!(survivors(&steps).len(), 1);
}

#[test]
fn in_a_battle_pairs_are_mutual_nobody_is_crushed_and_the_winners_cheer_in_their_own_time() {
    let steps = fight(&Stage::new(), &shot(70, &two_armies([70, 40], "spacing = 1.8")));
    for step in &steps {
        for (agent, own) in step.iter().enumerate() {
            if let Some(rival) = own.rival {
                assert_eq!(step[rival].rival, Some(agent));
                assert!((agent < 70) != (rival < 70) && own.energy > 0.0);
            }
            let others = step[..agent].iter().filter(|other| own.energy.min(other.energy) > 0.0);
            others.for_each(|other| assert!(other.at.distance(own.at) > 0.45));
        }
    }
    let winners = survivors(&steps);
    assert!(winners.len() > 10 && winners.iter().all(|&agent| agent < 70));
    let begins = |&agent: &usize| steps.iter().position(|step| step[agent].doing == CHEERING);
    assert!(BTreeSet::from_iter(winners.iter().map(begins)).len() > 8);
    let rivals =
        |&agent: &usize| BTreeSet::from_iter(steps.iter().filter_map(|step| step[agent].rival));
    assert!(winners.iter().any(|agent| rivals(agent).len() > 1));
}

#[test]
fn every_kind_of_battle_ends_with_one_team_left() {
    let stage = Stage::new();
    let lane = "[[ground]]\npolygon = [[-2, -20], [2, -20], [2, 20], [-2, 20]]\n";
    let battles = [
        (vec![3, 1], two_armies([3, 1], "")),
        (vec![1, 1], army("red", 1, [0, -1], 180, "") + &army("blue", 1, [0, 1], 0, "")),
        (vec![8, 8, 8], two_armies([8, 8], "") + &army("green", 8, [10, 0], 270, "")),
        (
            vec![9, 9],
            army("red", 9, [0, -9], 0, "goal_offset = [0, 0, 40]")
                + &army("blue", 9, [2, 9], 180, "goal_offset = [0, 0, -40]"),
        ),
        (vec![9, 9], two_armies([9, 9], "columns = 3") + lane),
    ];
    for (teams, armies) in battles {
        for seed in 1..=2 {
            let left = survivors(&fight(&stage, &format!("seed = {seed}\n{}", shot(90, &armies))));
            let team =
                |agent: usize| (1..).find(|&count| teams[..count].iter().sum::<usize>() > agent);
            assert!(left.iter().all(|&agent| team(agent) == team(left[0])), "{armies}");
        }
    }
}

#[test]
fn followers_go_where_their_master_leads_and_then_fight() {
    let armies = army("red king", 1, [0, 0], 90, "goal_offset = [30, 0, 0]")
        + &army("red", 6, [-3, 0], 90, "master = \"red king\"")
        + &army("blue", 2, [30, 7], 180, "goal_offset = [0, 0, -1]");
    let steps = fight(&Stage::new(), &shot(60, &armies));
    // Straight for the enemy would have taken them 3 m off his line by now.
    let (king, followers) = (&steps[120][0], &steps[120][1..7]);
    assert!(followers.iter().all(|own| own.at.distance(king.at) < 7.0 && own.at.y.abs() < 2.0));
    assert!(king.at.x > 12.0 && survivors(&steps).iter().all(|&agent| agent < 7));
}

#[test]
fn in_centimetres_it_is_the_same_fight() {
    let stage = Stage::new();
    let armies = army("red", 1, [0, -600], 0, "") + &army("blue", 1, [0, 600], 180, "");
    let small = fight(&stage, &format!("units = \"cm\"\n{}", shot(20, &armies)));
    let large = fight(&stage, &shot(20, &two_armies([1, 1], "")));
    assert_eq!(survivors(&small), survivors(&large));
    for (small, large) in small.iter().flatten().zip(large.iter().flatten()) {
        assert!(small.state == large.state && (small.at / 100.0).distance(large.at) < 0.02);
    }
}

#[test]
fn the_beaten_lie_still_and_are_walked_round() {
    let stage = Stage::new();
    let armies = army("red", 1, [0, 0], 90, "variables = { energy = 0 }")
        + &army(
            "red walkers",
            3,
            [0, -8],
            0,
            "goal_offset = [0, 0, 16]\nspacing = 0.9\ncolumns = 3",
        );
    let steps = fight(&stage, &shot(20, &armies));
    let crowd = Crowd::open(&stage.path("crowd.polloi")).unwrap();
    let [fallen, later] = [40.0, 190.0].map(|frame| {
        let joints = crowd.joints(0, frame).unwrap().unwrap();
        Vec::from_iter(joints.iter().map(|joint| DVec3::from(joint.position)))
    });
    assert!(fallen.iter().zip(later).all(|(at, later)| at.y < 0.5 && at.distance(later) < 1e-3));
    let [head, hips] = ["Head", "Hips"].map(|name| {
        let joints = crowd.joints(0, 40.0).unwrap().unwrap();
        DVec3::from(joints.iter().find(|joint| joint.name == name).unwrap().position).xz()
    });
    let gap = |own: &Fighter| own.at.distance(head).min(own.at.distance(hips));
    let least = steps.iter().flat_map(|step| &step[1..]).map(gap).fold(f64::MAX, f64::min);
    assert!((0.35..1.2).contains(&least), "{least}");
    assert!(steps.last().unwrap()[1..].iter().all(|own| own.at.y > 7.5));
}

#[test]
fn a_battle_is_the_same_on_any_thread_count_and_when_resumed_in_mid_fight() {
    let stage = Stage::new();
    let armies = two_armies([600, 600], "columns = 150\nspacing = 1.5\njitter = 0.3");
    stage.write("shot.toml", shot(16, &armies));
    stage.run("simulate shot.toml -o one.polloi --threads 1");
    stage.run("simulate shot.toml -o three.polloi --threads 3");
    assert!(stage.read("one.polloi") == stage.read("three.polloi"));

    interrupt(&stage, 120, || {});
    assert!(stage.remarks(RESUME, 0).contains("resumed at frame 99"));
    assert!(stage.read("crowd.polloi") == stage.read("one.polloi"));
    let crowd = Crowd::open(&stage.path("crowd.polloi")).unwrap();
    for state in ["ATTACK", "BEATEN"] {
        assert!((0..150).any(|agent| crowd.state(agent, 99).unwrap() == Some(state)), "{state}");
    }
}

#[test]
fn the_battle_example_passes_through_every_state_and_ends_in_cheering() {
    let stage = Stage::new();
    stage.run("new battle .");
    stage.run("simulate shot.toml -o crowd.polloi");
    stage.run("export crowd.polloi -o first.csv --agents 0-19");
    let table = String::from_utf8(stage.read("first.csv")).unwrap();
    assert!(["NEUTRAL", "FOLLOW", "FIND_ENEMY", "ATTACK"].iter().all(|own| table.contains(own)));
    let crowd = Crowd::open(&stage.path("crowd.polloi")).unwrap();
    let (count, last) = (crowd.agent_count(), *crowd.frames().end());
    let share = |state| {
        (0..count).filter(|&agent| crowd.state(agent, last).unwrap() == Some(state)).count()
    };
    assert!(share("CHEER") > count / 10 && share("CHEER") + share("BEATEN") == count);
}
