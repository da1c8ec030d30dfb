//! Each model of movement, and each kind of field, against the same scene without it.

use glam::{DVec2, dvec2};

use crate::stage::Stage;
use crate::trial::{SETUPS, STEERED, Setup, Trial, UNSTEERED, always, greatest, least, within};

const PARTICLES: &str = "movement = \"particles\"\n";

/// An agent type, and a block of it that walks so far along Z.
fn block(name: &str, settings: &str, count: usize, at: [f64; 2], far: f64) -> String {
    let goal = if far == 0.0 { String::new() } else { format!("goal_offset = [0, 0, {far}]") };
    let placement = STEERED.block(count, at, if far < 0.0 { 180.0 } else { 0.0 }, &goal);
    format!("[[agent_type]]\nname = \"{name}\"\n{settings}\n{}", placement.replace("walker", name))
}

fn swerve(trial: &Trial, agent: usize) -> f64 {
    greatest(trial.paths[agent].iter().map(|at| (at.x - trial.paths[agent][0].x).abs()))
}

fn meeting(own: &str, other: &str) -> Trial {
    let pair = block("a", own, 1, [0.0, -4.0], 8.0) + &block("b", other, 1, [0.05, 4.0], -8.0);
    STEERED.run(12.0, "", &pair)
}

#[test]
fn orca_passes_by_a_hair_and_takes_half_of_the_swerve_or_more() {
    let orca = "movement = \"orca\"";
    let (halves, blind) = (meeting(orca, orca), meeting(PARTICLES, PARTICLES));
    within!(halves.closest_pair(), 0.495..0.58, "a pair of pedestrians keeps 0.6 m");
    within!(meeting("", "").closest_pair(), 0.6.., ());
    within!(blind.closest_pair(), 0.45..0.47, "only contact stops particles");
    within!(swerve(&halves, 0) / swerve(&halves, 1), 0.9..1.1, ());
    let alone = meeting(&format!("{orca}\nreciprocal = false"), orca);
    within!(swerve(&alone, 0) / swerve(&alone, 1), 1.15.., "the other still takes its half");
    let unaided = meeting(orca, PARTICLES);
    within!(swerve(&unaided, 1) / swerve(&unaided, 0), ..0.1, ());
    within!(unaided.closest_pair(), 0.495.., ());
}

#[test]
fn the_social_force_repels_those_who_would_never_touch() {
    let abreast = |movement: &str| {
        let pair = block("a", movement, 1, [0.0, 0.0], 30.0);
        let trial = STEERED.run(4.0, "", &(pair + &block("b", movement, 1, [0.7, 0.0], 30.0)));
        trial.end(0).distance(trial.end(1))
    };
    within!(abreast("movement = \"orca\""), 0.69..0.71, ());
    within!(abreast("movement = \"social_force\""), 1.0..1.6, ());
}

#[test]
fn all_the_models_mix_and_arrive_on_any_thread_count() {
    let mut blocks = String::new();
    for (index, movement) in ["pedestrian", "orca", "social_force", "particles"].iter().enumerate()
    {
        let (settings, x) = (format!("movement = \"{movement}\""), index as f64 * 3.0);
        blocks += &block(&format!("north{index}"), &settings, 9, [x, -4.0], 14.0);
        blocks += &block(&format!("south{index}"), &settings, 9, [9.3 - x, 4.0], -14.0);
    }
    let trial = STEERED.run(30.0, "", &blocks);
    within!(trial.closest_pair(), 0.45.., ());
    for (agent, path) in trial.paths.iter().enumerate() {
        within!((trial.end(agent) - path[0]).abs().distance(dvec2(0.0, 14.0)), ..0.6, agent);
    }
    within!(trial.stir_after(27.0), ..0.05, ());
    trial.stage.run("simulate shot.toml -o other.polloi --threads 3");
    assert!(trial.stage.read("crowd.polloi") == trial.stage.read("other.polloi"));
}

/// A particle from a point, in a field.
fn carried(setup: Setup, seconds: f64, from: [f64; 2], field: &str) -> Trial {
    let placement = setup.block(1, from, 0.0, "");
    setup.run(seconds, "", &format!("{PARTICLES}{placement}[[field]]\n{field}"))
}

#[test]
fn wind_carries_particles_the_way_that_it_faces_and_leaves_pedestrians() {
    for setup in SETUPS {
        let turn = if setup.foreign { "[0, 0, 90]" } else { "[0, 90, 0]" };
        let wind = format!("rotate = {turn}\nstrength = {}", setup.length(2.0));
        let trial = carried(setup, 3.0, [0.0, 0.0], &wind);
        within!((trial.at(0, 3.0) - trial.at(0, 2.0)).distance(dvec2(2.0, 0.0)), ..0.03, setup);
        within!(trial.heading_miss(0, 90.0), ..2.0, setup);
    }
    let mixed = STEERED.one() + &block("leaf", PARTICLES, 1, [3.0, 0.0], 0.0) + "[[field]]";
    let trial = STEERED.run(3.0, "", &mixed);
    assert!(trial.end(0) == DVec2::ZERO && trial.end(1).y > 3.5);
}

#[test]
fn a_particle_stays_where_a_field_ends_in_space_or_in_time() {
    for (field, far) in [
        ("radius = 4\nfalloff = 0", 4.0..4.8),
        ("radius = 4\nfalloff = 1", 3.0..4.0),
        ("keys = [{ frame = 31, strength = 2 }, { frame = 61, strength = 0 }]", 2.8..3.3),
        ("radius = 4\nat = [0, 5, 0]", 0.0..0.001),
    ] {
        within!(carried(STEERED, 10.0, [0.0, 0.0], field).end(0).y, far, field);
    }
}

#[test]
fn wind_adds_to_what_rules_ask_for() {
    for setup in [STEERED, UNSTEERED] {
        let rest = format!("{PARTICLES}{}[[field]]\nstrength = -0.5", setup.one());
        let trial = setup.run(4.0, &always("move forward at 1.5"), &rest);
        within!(trial.at(0, 4.0).y - trial.at(0, 3.0).y, 0.95..1.05, setup);
    }
}

#[test]
fn a_vortex_turns_to_the_left_and_an_attractor_gathers() {
    for setup in [SETUPS[0], SETUPS[1]] {
        let trial = carried(
            setup,
            10.0,
            [0.0, 4.0],
            &format!("kind = \"vortex\"\npull = 0.15\nstrength = {}", setup.length(1.5)),
        );
        within!(trial.at(0, 4.6).distance(dvec2(4.0, 0.0)), ..0.6, setup);
        within!(least(trial.paths[0].iter().map(|at| at.length())), 3.5.., setup);
    }
    within!(carried(STEERED, 10.0, [3.0, 4.0], "kind = \"attractor\"").end(0).length(), ..0.1, ());
    let repelled = carried(STEERED, 4.0, [3.0, 4.0], "kind = \"attractor\"\nstrength = -1");
    within!(repelled.end(0).distance(dvec2(3.0, 4.0) * 1.72), ..0.2, ());
}

#[test]
fn a_curve_carries_round_its_bend() {
    let curve = "kind = \"curve\"\ncurve = [[0, 0, 0], [0, 0, 5], [4, 0, 9], [30, 0, 9]]\n\
                 pull = 0.5\nat = [1, 0, 0]";
    let end = carried(STEERED, 22.0, [0.0, 0.0], curve).end(0);
    assert!(end.x > 20.0 && (end.y - 9.0).abs() < 1.5, "{end}");
}

#[test]
fn settings_that_cannot_count_are_refused() {
    let kind = "[[agent_type]]\nname = \"a\"\n";
    for (text, words) in [
        ("reciprocal = false", "`reciprocal` is a setting of ORCA"),
        ("priority = 1", "`priority` needs a place"),
        ("priority = 1\npriority_at = \"door\"", "named or tagged `door`"),
        ("[[field]]\nkind = \"curve\"", "needs `curve`"),
        ("[[field]]\nkind = \"curve\"\ncurve = [[1, 0, 0]]", "has no length"),
        ("[[field]]\nkeys = [{ frame = 1, pull = 1 }]", "`pull` does not go with"),
        ("[[field]]\nkind = \"vortex\"\nat = [1e6, 0, 0]", "km from"),
    ] {
        Stage::new().refuses(&format!("{kind}{text}"), &[words]);
    }
}
