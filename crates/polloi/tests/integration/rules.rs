//! What rules sense and remember, from the shot file to the table.

use crate::stage::{Stage, WALKER, area, table};

/// Two seconds, with the rest of the type's table and whatever follows it.
fn shot(stage: &Stage, top: &str, rules: &str, rest: &str) -> String {
    stage.write("test.brain", rules);
    format!("fps = 10\nframes = [1, 21]\n{top}\n{WALKER}brain = 'test.brain'\n{rest}")
}

/// Each agent's variables on the last frame.
fn last(stage: &Stage, shot: &str, variables: &str) -> Vec<Vec<f64>> {
    stage.simulate(shot);
    stage.run(&format!("export crowd.polloi -o last.csv --frames 21-21 --variables {variables}"));
    let text = String::from_utf8(stage.read("last.csv")).unwrap();
    let row = |line: &str| line.split(',').skip(7).map(|cell| cell.parse().unwrap()).collect();
    text.lines().skip(1).map(row).collect()
}

#[test]
fn rules_mean_the_same_in_any_units_at_any_step_and_far_out() {
    let rules = "remember score = 0\nremember gap = 0\nremember side = 0\nremember heard = 0
        rule near when someone in my sphere with angle from -90 to 0 fuzzy 30 and distance < 2.1 m
          then change score as speed 3, set gap to distance / (1 m)
        rule look then set side to angle to spot[0]
        rule listen when frame = 11 then add attribute alarm to heard";
    let alarm = "[[attribute]]\nname = 'alarm'\n\
                 keys = [{ frame = 1, value = 0 }, { frame = 21, value = 8 }]";
    for (top, me, other, spot) in [
        ("step = 0.1", "0,0,0", "-1.9696,0,0.3473", "5,0,5"),
        ("step = 0.02", "10000,0,-10000", "9998.0304,0,-9999.6527", "10005,0,-9995"),
        ("units = 'cm'\nup = 'z'", "1e6,0,0", "999803.04,-34.73,0", "1000500,-500,0"),
    ] {
        let stage = Stage::new();
        let people = table(&stage, &format!("x,y,z,heading\n{me},0\n{other},0\n"));
        let rest = format!("{people}[[spot]]\nname = 'a'\nat = [{spot}]\n{alarm}");
        let found = last(&stage, &shot(&stage, top, rules, &rest), "score,gap,side,heard");
        for (own, expected) in found[0].iter().zip([4.0, 2.0, 45.0, 4.0]) {
            assert!((own - expected).abs() < 0.02, "{top}: {found:?}");
        }
        assert_eq!(found[1][0], 0.0);
    }
}

#[test]
fn a_wall_hides_from_a_sense_that_it_blocks() {
    let stage = Stage::new();
    let rules = "sense eyes = circle with range 9 m blocked by walls\nsense ears = circle with range 9 m
        rule r then set seen to number of people in my eyes, set heard to number of people in my ears";
    let rest = table(&stage, "x,y,z\n-3,0,0\n3,0,0\n-3,0,4\n")
        + "[[ground]]\npolygon = [[-9, -9], [9, -9], [9, 9], [-9, 9]]\n\
           holes = [[[-1, -6], [1, -6], [1, 6], [-1, 6]]]";
    let found = last(&stage, &shot(&stage, "", rules, &rest), "seen,heard");
    assert_eq!(found, [[1.0, 2.0], [0.0, 2.0], [1.0, 2.0]]);
}

#[test]
fn one_placements_count_leaves_the_draws_of_another_alone() {
    let stage = Stage::new();
    let rules = "remember courage = 0 to 100\nremember luck = 0\nsetting stake = 1
        rule r when chance 90% a second then add random(0, stake) to luck";
    let south = "variables = { courage = [200, 300] }\n\
                 [[override]]\nagent = 'south/1'\nvariables = { stake = 0 }";
    let [few, many] = [2, 9].map(|count| {
        let rest = area("north", count, 0, "") + &area("south", 4, 20, south);
        last(&stage, &shot(&stage, "", rules, &rest), "courage,luck")
    });
    assert_eq!(few[2..], many[9..]);
    assert!(few[0][0] < 100.0 && few[2][0] > 200.0 && few[2][0] != few[4][0], "{few:?}");
    assert!(few[3][1] == 0.0 && few[2][1] + few[4][1] + few[5][1] > 0.0, "{few:?}");
}

#[test]
fn rules_choose_masters_and_a_cycle_of_them_is_an_error_that_names_its_members() {
    let stage = Stage::new();
    let people = table(&stage, "x,y,z\n0,0,0\n2,0,0\n5,0,0\n") + "name = 'line'";
    let rules = |with: &str| {
        format!(
            "remember boss = -1\nrule note then set boss to my master's number
            rule choose when someone in my sphere {with} then make them my master"
        )
    };
    let chain = shot(&stage, "", &rules("with their number < my number"), &people);
    assert_eq!(last(&stage, &chain, "boss"), [[-1.0], [0.0], [1.0]]);
    stage.write("test.brain", rules(""));
    let said = stage.remarks("simulate shot.toml -o cycle.polloi", 1);
    assert!(said.contains("`line/0` -> `line/1` -> `line/0`"), "{said}");
    assert!(!stage.path("cycle.polloi").exists());
}

#[test]
fn a_walker_who_is_told_to_fly_passes_lint_and_stops_the_simulation() {
    let (stage, rules) = (Stage::new(), "rule r\nthen move UP as speed 1");
    stage.write("shot.toml", shot(&stage, "", rules, &area("north", 1, 0, "")));
    stage.run("lint shot.toml");
    let said = stage.remarks("simulate shot.toml -o crowd.polloi", 1);
    assert!(
        ["test.brain:2", "fly", "cannot simulate"].iter().all(|own| said.contains(own)),
        "{said}"
    );
}

#[test]
fn numbers_that_are_huge_or_do_not_exist_leave_a_shot_that_exports() {
    let stage = Stage::new();
    let rules = "remember n = 0\nremember x = 0
        rule a when my number mod 3 = 0 then set n to hp ^ 19 * sign(random(-1, 1))
        rule b then change x as speed n, move left as speed n, turn left at n, add n to x
        rule c when every 0.5 s then set position to (n, n, n), set heading to n
        rule d when someone in my sphere then keep n from them, go to (n, 0, 0) by frame n
        rule e then move forward as speed 1 / n smooth n, change all actions playback speed 1 / n
        rule f then flee from my master at sqrt(n), rotate to LEFT as speed n / n";
    let found = last(&stage, &shot(&stage, "", rules, &area("north", 12, 0, "")), "x");
    assert!(found.len() == 12 && found.iter().all(|row| row[0].is_finite()), "{found:?}");
    let frames = stage.tracks();
    let mut rows = frames.values().flat_map(|rows| rows.values());
    assert!(rows.all(|row| row.at.is_finite() && row.heading.is_finite()));
}
