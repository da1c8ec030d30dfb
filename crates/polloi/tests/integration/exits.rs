//! Exits with a rate, and goals that are tags.

use std::collections::BTreeMap;

use crate::stage::{Frames, Stage, WALKER, area};

fn exit(name: &str, x: i32, rest: &str) -> String {
    format!(
        "[[spot]]\nname = \"{name}\"\ntags = [\"out\"]\nat = [{x}, 0, 5]\nremove = true\n{rest}\n"
    )
}

/// A shot with a frame for each step.
fn shot(frames: u32, rest: &str) -> String {
    format!("fps = 10\nframes = [1, {frames}]\n{WALKER}{rest}")
}

/// Each agent's last frame, and its X then.
fn ends(frames: &Frames) -> BTreeMap<usize, (i32, f64)> {
    let rows = frames.iter().flat_map(|(&frame, rows)| rows.iter().map(move |own| (frame, own)));
    rows.map(|(frame, (&agent, row))| (agent, (frame, row.at.x))).collect()
}

#[test]
fn an_exit_keeps_to_its_rate_and_takes_them_as_they_came() {
    let rest =
        exit("gate", 12, "rate = 1.5\nradius = 2.5") + &area("all", 40, 0, "goal = \"gate\"");
    let frames = Stage::new().frames(&shot(400, &rest));
    let ends = ends(&frames);
    assert!(ends.values().all(|end| end.0 < 320), "{ends:?}");
    assert!((22..=23).contains(&(frames[&60].len() - frames[&210].len())));

    let is_there = |at: glam::DVec3| libm::hypot(at.x - 12.0, at.z - 5.0) <= 2.5;
    let came = |agent: &usize| {
        let rows = frames.iter().filter_map(|(&frame, rows)| Some((frame, rows.get(agent)?)));
        rows.filter(|(_, row)| is_there(row.at)).map(|own| own.0).next()
    };
    let mut order =
        Vec::from_iter(ends.iter().filter_map(|(agent, end)| Some((came(agent)?, end.0))));
    order.sort_unstable();
    // One who has been jostled out of it misses its turn.
    let overtaken = order.windows(2).filter(|two| two[0].1 > two[1].1).count();
    assert!(order.len() > 35 && overtaken <= 4, "{order:?}");
}

#[test]
fn a_closed_exit_holds_everybody_until_it_opens() {
    let keys = "keys = [{ frame = 200, rate = 0 }, { frame = 201, rate = 10 }]";
    let rest = exit("gate", 12, keys) + &area("all", 20, 0, "goal = \"gate\"");
    let frames = Stage::new().frames(&shot(300, &rest));
    assert!(frames[&200].len() == 20 && !frames.contains_key(&300));
    assert!(frames[&200].values().all(|row| row.state == "idle" && row.at.x > 9.0));
}

#[test]
fn a_tag_sends_each_to_the_nearest_or_to_any() {
    let (stage, exits) = (Stage::new(), exit("west", -3, "") + &exit("east", 13, ""));
    let wrong_way = |choose: &str| {
        let all = area("all", 60, 0, &format!("goal = \"out\"\nchoose = \"{choose}\""));
        let frames = stage.frames(&shot(250, &(exits.clone() + &all)));
        let ends = ends(&frames);
        assert!(ends.values().all(|end| end.0 < 250));
        ends.iter().filter(|(agent, end)| (frames[&1][agent].at.x < 5.0) != (end.1 < 5.0)).count()
    };
    assert_eq!(wrong_way("nearest"), 0);
    assert!((18..=42).contains(&wrong_way("random")));
}

#[test]
fn those_whose_exit_closes_choose_again_with_or_without_a_brain() {
    let closes = "keys = [{ frame = 30, rate = 9 }, { frame = 31, rate = 0 }]";
    for brain in ["", "rules = \"rule on\\n when always\\n then go to my goal\""] {
        let all = area("all", 30, 0, &format!("goal = \"out\"\n{brain}"));
        let rest = exit("near", 12, closes) + &exit("far", -15, "") + &all;
        let ends = ends(&Stage::new().frames(&shot(320, &rest)));
        let (early, late): (Vec<_>, Vec<_>) = ends.into_values().partition(|end| end.0 <= 31);
        assert!(!early.is_empty() && early.iter().all(|end| end.1 > 10.0), "{early:?}");
        assert!(late.len() > 10 && late.iter().all(|end| end.0 < 320 && end.1 < -13.0), "{late:?}");
    }
}

#[test]
fn a_rate_or_a_tag_that_means_nothing_says_why() {
    let stage = Stage::new();
    let open = exit("gate", 12, "rate = 2").replace("remove = true", "");
    stage.refuses(&shot(9, &open), &["`gate` has a `rate`, and is not an exit", "remove = true"]);
    let lost = exit("gate", 12, "") + &area("all", 1, 0, "goal = \"outt\"");
    stage.refuses(&shot(9, &lost), &["named or tagged `outt`", "`out`"]);
}
