//! Social groups and formations, each against the same scene without them.

use std::ops::Range;

use glam::{DVec2, Vec3Swizzles};
use polloi_motion::{METRE, State};
use polloi_shot::Shot;
use polloi_sim::Simulation;
use polloi_steer::InstructionSet;

use crate::scene_brains::{assert_same, both};
use crate::stage::{Stage, WALKER, area};
use crate::trial::{greatest, least, within};

/// Where everybody who is present is, after each step.
type Steps = Vec<Vec<Option<DVec2>>>;

fn shot(rest: &str) -> Shot {
    Stage::new().resolve(&format!("frames = [1, 2400]\n{WALKER}{rest}"))
}

fn walk(shot: &Shot, seconds: usize) -> Steps {
    let mut simulation = Simulation::new(shot, InstructionSet::best()).unwrap();
    let step = |_| {
        simulation.step().unwrap();
        let places = simulation.samples().iter().map(|own| {
            let at = own.root.xz().as_dvec2() / f64::from(METRE) + shot.origin.xz();
            (own.state() != State::Absent).then_some(at)
        });
        places.collect()
    };
    (0..10 * seconds).map(step).collect()
}

fn groups(shot: &Shot) -> Vec<Range<usize>> {
    shot.parties.groups.iter().map(|own| own.start as usize..own.end as usize).collect()
}

/// The sides of the rectangle round those who are present.
fn extent(places: &[Option<DVec2>]) -> DVec2 {
    let corner = |pick: fn(DVec2, DVec2) -> DVec2| places.iter().flatten().copied().reduce(pick);
    corner(DVec2::max).unwrap_or_default() - corner(DVec2::min).unwrap_or_default()
}

/// A hall 16 m wide along X, with a wall across it from 15 m to `end` but for a gap.
fn hall(gap: f64, end: f64) -> String {
    let half = gap / 2.0;
    format!(
        "[[ground]]\npolygon = [[-12, -8], [15, -8], [15, -{half}], [{end}, -{half}], [{end}, -8], \
         [70, -8], [70, 8], [{end}, 8], [{end}, {half}], [15, {half}], [15, 8], [-12, 8]]\n"
    )
}

fn spot(name: &str, [x, z]: [i32; 2], rest: &str) -> String {
    format!("[[spot]]\nname = \"{name}\"\nat = [{x}, 0, {z}]\n{rest}\n")
}

/// A block at the origin that faces +X.
fn block(count: usize, columns: usize, rest: &str) -> String {
    format!(
        "[[placement]]\nname = \"block\"\ntype = \"walker\"\nformation = \"grid\"\ncount = {count}\n\
         columns = {columns}\nat = [0, 0, 0]\nheading = 90\n{rest}\n"
    )
}

const TRIO: &str = "in_groups = 1\ngroup_size = 3\ngoal_offset = [50, 0, 0]\n";
const RANKS: &str = "hold_ranks = true\ngoal = \"end\"\n";

#[test]
fn a_share_start_in_groups_that_do_not_depend_on_the_count() {
    let of = |count| shot(&area("all", count, 0, "in_groups = 0.6\nspeed = [1, 1.6]"));
    let (few, many) = (of(40), of(180));
    assert_eq!(groups(&few)[..6], groups(&many)[..6]);
    within!(groups(&many).iter().map(Range::len).sum::<usize>(), 85..130, "of 180");
    assert!((2..=5).all(|size| groups(&many).iter().any(|own| own.len() == size)));
    for shot in [few, many] {
        let start = &walk(&shot, 1)[0];
        let spans = groups(&shot).into_iter().map(|own| extent(&start[own]).length());
        within!(spans.sum::<f64>() / groups(&shot).len() as f64, 0.5..2.0, shot.agents.len());
        for own in groups(&shot) {
            assert!(shot.agents[own].windows(2).all(|pair| pair[0].speed == pair[1].speed));
        }
    }
}

#[test]
fn groups_come_in_together_and_stay_together_to_one_exit() {
    let exit = |name, at| spot(name, at, "tags = [\"out\"]\nremove = true");
    let mut shot = shot(&format!(
        "speed = [1, 1.6]\n{}{}[[emitter]]\ntype = \"walker\"\ncurve = [[0, 0, -8], [0, 0, 8]]\n\
         count = 30\nin_groups = 1\ngoal = \"out\"\nchoose = \"random\"\n",
        exit("north", [25, -9]),
        exit("south", [25, 9])
    ));
    let groups = groups(&shot);
    let widest = |shot: &Shot| {
        let steps = walk(shot, 65);
        assert!(steps[649].iter().all(Option::is_none), "all have left");
        let each = groups.iter().map(|own| {
            greatest(steps.iter().map(|step| extent(&step[own.clone()]).length()))
                / own.len() as f64
        });
        greatest(each)
    };
    assert!(groups.iter().all(|own| shot.due(own.start) == shot.due(own.end - 1)));
    within!(widest(&shot), ..1.3, "metres for each member");
    shot.parties.groups.clear();
    within!(widest(&shot), 4.0.., "alone");
}

#[test]
fn a_group_walks_abreast_files_through_a_passage_and_opens_out() {
    let steps = walk(&shot(&(hall(1.0, 25.0) + &block(3, 1, TRIO))), 38);
    let at = |x: f64| extent(steps.iter().find(|step| step[1].unwrap().x > x).unwrap());
    for x in [8.0, 40.0] {
        assert!(at(x).x < 0.4 && at(x).y > 1.2, "at {x}: {}", at(x));
    }
    assert!(at(21.0).x > 1.4 && at(21.0).y < 0.5, "{}", at(21.0));
    let alone = walk(&shot(&block(3, 1, "goal_offset = [50, 0, 0]")), 6);
    within!(extent(&alone[59]).x, 1.8.., "they stay in the file that they started in");
}

#[test]
fn a_group_folds_in_a_crowd() {
    let depth = |count: usize| {
        let crowd = area("crowd", count, 10, "").replace(", 0]", ", -5]").replace(", 10]", ", 5]");
        let steps = walk(&shot(&(block(3, 3, TRIO) + &crowd)), 30);
        let inside = steps.iter().filter(|step| (13.0..19.0).contains(&step[1].unwrap().x));
        let sum: DVec2 = inside.map(|step| extent(&step[..3])).sum();
        sum.x / sum.y
    };
    within!(depth(0), ..0.1, "its depth over its width");
    within!(depth(90), 0.8.., "likewise");
}

#[test]
fn a_group_waits_for_one_who_stops_but_not_for_ever() {
    let gap = |settings: &str, stop: usize, seconds: usize| {
        let rules = format!("rule rest\\n when time > 2 and time < {stop}\\n then stop");
        let dawdler = format!("[[override]]\nagent = \"block/0\"\nrules = \"{rules}\"\n");
        extent(walk(&shot(&(block(3, 3, settings) + &dawdler)), seconds).last().unwrap()).x
    };
    within!(gap("goal_offset = [50, 0, 0]", 12, 12), 11.0.., "alone");
    within!(gap(TRIO, 12, 12), ..6.5, "they wait");
    within!(gap(TRIO, 12, 26), ..0.6, "it has caught up");
    within!(gap(TRIO, 99, 40), 20.0.., "they give up");
}

/// How far the worst of the places that followers start in, as seen from agent 0, is from anybody.
/// `ahead` is the way that they now face.
fn disorder(shot: &Shot, step: &[Option<DVec2>], ahead: DVec2) -> f64 {
    let start = |agent: usize| shot.agents[agent].position.xz().as_dvec2() / f64::from(METRE);
    greatest((1..step.len()).map(|agent| {
        let place = step[0].unwrap() + ahead.rotate(start(agent) - start(0));
        least(step.iter().flatten().map(|at| at.distance(place)))
    }))
}

#[test]
fn ranks_squeeze_through_a_gate_and_form_again() {
    let set = hall(2.0, 15.4) + &spot("end", [60, 0], "");
    let mut shot = shot(&format!("speed = [1.2, 1.5]\n{set}{}", block(31, 6, RANKS)));
    let at = |steps: &Steps, x: f64| steps.iter().position(|it| it[0].unwrap().x > x).unwrap();
    let steps = walk(&shot, 75);
    for step in [at(&steps, 7.0), at(&steps, 50.0), 749] {
        within!(disorder(&shot, &steps[step], DVec2::X), ..0.3, step);
    }
    within!(steps[at(&steps, 8.0) - 40][0].unwrap().x, ..3.6, "close ranks keep up their pace");
    shot.parties.troops.clear();
    let steps = walk(&shot, 50);
    within!(disorder(&shot, &steps[at(&steps, 50.0)], DVec2::X), 1.5.., "with no ranks");
}

#[test]
fn ranks_wheel_behind_a_master_with_a_route_and_leave_by_its_exit() {
    let captain = "[[placement]]\nname = \"captain\"\ntype = \"walker\"\nformation = \"grid\"\n\
        count = 1\nat = [2, 0, 0]\ngoal = \"end\"\n\
        route = [[2, 0, 0], [10, 0, 0], [15, 0, 1], [16, 0, 6], [16, 0, 14], [16, 0, 38]]\n";
    let troop = block(16, 4, "hold_ranks = true\nmaster = \"captain\"");
    let shot = shot(&format!("{}{captain}{troop}", spot("end", [16, 40], "remove = true")));
    let steps = walk(&shot, 65);
    let beyond = steps.iter().find(|step| step[0].unwrap().y > 28.0).unwrap();
    within!(disorder(&shot, beyond, DVec2::Y), ..0.4, ());
    assert!(steps[649].iter().all(Option::is_none));
}

#[test]
fn ranks_wheel_about_for_a_goal_behind_them() {
    let shot = shot(&(spot("end", [-25, 0], "") + &block(13, 4, RANKS)));
    let end = walk(&shot, 45).pop().unwrap();
    within!(end[0].unwrap().x, ..-24.0, ());
    let ahead = (end[0].unwrap() - end[1..].iter().flatten().sum::<DVec2>() / 12.0).normalize();
    within!(ahead.x, ..-0.9, ());
    within!(disorder(&shot, &end, ahead), ..0.4, ());
}

#[test]
fn ranks_go_on_without_those_who_leave_or_fall() {
    let mishap = |agent: usize, when: usize, then: &str| {
        let rules = format!("rule mishap\\n when time > {when}\\n then {then}");
        format!("[[override]]\nagent = \"block/{agent}\"\nrules = \"{rules}\"\n")
    };
    let mishaps = mishap(2, 2, "leave the shot")
        + &mishap(11, 3, "play fall")
        + &mishap(0, 15, "leave the shot");
    let steps = walk(&shot(&(spot("end", [40, 0], "") + &block(13, 4, RANKS) + &mishaps)), 45);
    within!(steps[140][0].unwrap().x, 15.0.., "the leader is not held up");
    within!(extent(&steps[140][1..11]).y, 2.7..3.3, "its width");
    assert!(steps[449][3..11].iter().all(|at| at.unwrap().x > 36.0), "{:?}", steps[449]);
}

fn both_kinds() -> String {
    let strollers =
        area("strollers", 20, 2, "in_groups = 0.75\ngroup_size = [2, 4]\ngoal = \"end\"");
    let door = "[[emitter]]\ntype = \"walker\"\narea = [[0, 5], [3, 5], [3, 7]]\ngoal = \"end\"\n\
        count = 9\nin_groups = 1\ngroup_size = 3\n";
    spot("end", [40, 0], "") + &block(13, 4, RANKS) + &strollers + door
}

#[test]
fn both_are_restored_with_the_rest_of_a_simulation() {
    let shot = shot(&(hall(2.0, 15.4) + &both_kinds()));
    let [mut whole, mut resumed] =
        [(); 2].map(|()| Simulation::new(&shot, InstructionSet::best()).unwrap());
    (0..130).for_each(|_| whole.step().unwrap());
    assert!(resumed.restore(&whole.state().concat()));
    (0..40).for_each(|_| whole.step().and(resumed.step()).unwrap());
    assert!(whole.state() == resumed.state());
}

#[test]
fn both_come_back_from_a_scene() {
    let stage = Stage::new();
    stage.write("shot.toml", format!("frames = [1, 240]\n{WALKER}{}", both_kinds()));
    let shots = both(&stage);
    assert!(shots[1].parties.troops.len() == 1 && shots[1].parties.groups.len() > 4);
    assert_eq!(shots[0].parties, shots[1].parties);
    assert_same(shots);
}

#[test]
fn settings_that_cannot_hold_are_refused() {
    for (placement, words) in [
        (area("all", 4, 0, "hold_ranks = true"), "`hold_ranks` does not go with `area`"),
        (block(4, 2, "hold_ranks = true\nin_groups = 1"), "does not go with `hold_ranks`"),
        (block(4, 2, "seats = true\nin_groups = 1"), "`in_groups` does not go with `seats`"),
        (block(4, 2, "in_groups = 1\ngroup_size = [2, 9]"), "`group_size`"),
    ] {
        Stage::new().refuses(&format!("{WALKER}{placement}"), &[words]);
    }
}
