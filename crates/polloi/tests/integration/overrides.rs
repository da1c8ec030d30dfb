//! Who gets which brain, team, master and settings.

use polloi_cache::Cache;
use polloi_shot::{Goal, Shot};

use crate::stage::{Stage, WALKER, area, table};

const GUARD: &str = "setting reach = 2\nremember fear = 0\nshare alarm = 0\n\
                     rule watch\n  when fear < reach\n  then change alarm as speed 1\n";

/// Five in `north` and five in `south`, with more settings for the type and for each.
fn two_groups(kind: &str, north: &str, south: &str) -> String {
    format!("{WALKER}{kind}\n{}{}", area("north", 5, 0, north), area("south", 5, 20, south))
}

fn start(shot: &Shot, agent: usize, variable: &str) -> Option<[f32; 2]> {
    let column = shot.behaviour.variables.iter().position(|own| own == variable).unwrap();
    let starts = &shot.behaviour.role_of(agent).unwrap().variables;
    starts.iter().find(|own| own.0 == column).map(|own| own.1)
}

#[test]
fn sizes_speeds_and_goals_are_overridden_with_no_behaviour() {
    let stage = Stage::new();
    let rest = "[[spot]]\nname = 'gate'\nat = [0, 0, 40]\n\
                [[override]]\nagent = 'south/1'\nspeed = 3\ngoal = 'gate'\n\
                [[override]]\nagent = 6\nradius = 0.1\n[[override]]\nagent = 0\ngoal = ''";
    let north = "goal = 'gate'";
    let shot = stage.resolve(&(two_groups("speed = 1", north, "speed = 2\nradius = 0.4") + rest));
    let own = |agent: usize| {
        let agent = shot.agents[agent];
        (agent.speed, agent.radius, agent.goal)
    };
    assert_eq!([0, 1].map(own), [(1.0, 0.25, Goal::Stay), (1.0, 0.25, Goal::Spot(0))]);
    assert_eq!([5, 6].map(own), [(2.0, 0.4, Goal::Stay), (3.0, 0.1, Goal::Spot(0))]);
    assert_eq!(shot.behaviour, Default::default());

    let rows = table(&stage, "x,y,z,speed\n0,0,0,2\n2,0,0,\n4,0,0,2\n");
    let shot =
        stage.resolve(&format!("{WALKER}{rows}speed = 1\n[[override]]\nagent = 2\nspeed = 3"));
    assert_eq!(shot.agents.iter().map(|agent| agent.speed).collect::<Vec<_>>(), [2.0, 1.0, 3.0]);
}

#[test]
fn a_giant_is_given_room_in_a_dense_crowd() {
    let giant = "[[override]]\nagent = 'north/149'\nradius = 1.5";
    let shot = Stage::new().resolve(&format!("{WALKER}{}", area("north", 150, 0, giant)));
    assert_eq!((shot.agents.len(), shot.agents[149].radius), (150, 1.5));
    for (index, one) in shot.agents.iter().enumerate() {
        for other in &shot.agents[..index] {
            let apart = (one.position - other.position).as_vec3().length() / polloi_motion::METRE;
            assert!(apart >= one.radius + other.radius - 1e-3, "{index}");
        }
    }
}

#[test]
fn a_role_is_the_types_then_the_placements_then_the_agents_own() {
    let stage = Stage::new();
    stage.write("guard.brain", GUARD);
    let kind =
        "brain = 'guard.brain'\nteam = 'Red'\nvariables = { reach = 3, fear = [1, 2], alarm = 7 }";
    let south = "team = 'blue'\navoid = false\nvariables = { FEAR = 5 }\n\
                 [[override]]\nagent = 'south/2'\nteam = 'RED'\nvariables = { energy = 9 }\n\
                 [[override]]\nagent = 1\nbrain = 'Wander'\n\
                 [[override]]\nagent = 2\nbrain = ''\nteam = ''\n\
                 [[override]]\nagent = 3\nteam = 'red'";
    let text = format!("frames = [1, 2]\n{}", two_groups(kind, "", south));
    let shot = stage.resolve(&text);
    let behaviour = &shot.behaviour;
    let names: Vec<_> = behaviour.brains.iter().map(|brain| brain.name.as_str()).collect();
    assert_eq!(names, ["guard.brain", "wander"]);
    assert_eq!(behaviour.teams, ["Red", "blue"]);
    let role =
        |agent| behaviour.role_of(agent).map(|own| (own.brain, own.team, own.avoid)).unwrap();
    assert_eq!(
        [0, 1, 2].map(role),
        [(Some(0), Some(0), true), (Some(1), Some(0), true), (None, None, true)]
    );
    assert_eq!([5, 7].map(role), [(Some(0), Some(1), false), (Some(0), Some(0), false)]);
    assert_eq!((behaviour.casting[3], behaviour.roles.len()), (behaviour.casting[0], 5));
    assert_eq!(
        [0, 5, 7].map(|agent| start(&shot, agent, "fear").unwrap()),
        [[1.0, 2.0], [5.0; 2], [5.0; 2]]
    );
    assert_eq!([5, 7].map(|agent| start(&shot, agent, "energy")), [None, Some([9.0; 2])]);
    assert_eq!(
        ["reach", "alarm"].map(|name| start(&shot, 7, name)),
        [Some([3.0; 2]), Some([7.0; 2])]
    );

    assert!(shot.is_sound() && shot.program().is_ok());
    stage.simulate(&text);
    assert_eq!(*Cache::open(&stage.path("crowd.polloi")).unwrap().shot(), shot);
    let spoilers: [fn(&mut Shot); 4] = [
        |shot| shot.behaviour.casting.truncate(3),
        |shot| shot.behaviour.roles[0].brain = Some(2),
        |shot| shot.behaviour.roles[0].variables[0].0 = 999,
        |shot| shot.behaviour.masters = vec![[1, 2], [2, 1]],
    ];
    for spoil in spoilers {
        let mut spoilt = shot.clone();
        spoil(&mut spoilt);
        assert!(!spoilt.is_sound());
    }
}

#[test]
fn variables_of_a_brain_that_is_overridden_everywhere_are_dropped() {
    let stage = Stage::new();
    stage.write("guard.brain", GUARD);
    let other = "rules = 'remember joy = 1'";
    let shot =
        stage.resolve(&two_groups("brain = 'guard.brain'\nvariables = { fear = 1 }", other, other));
    assert_eq!((shot.behaviour.brains.len(), shot.behaviour.roles.len()), (1, 1));
    assert!(shot.behaviour.roles[0].variables.is_empty());
}

#[test]
fn a_placements_master_has_none_itself() {
    let south = "master = 'north/4'\n[[override]]\nagent = 9\nmaster = 8\n\
                 [[override]]\nagent = 'south/0'\nmaster = ''";
    let shot = Stage::new().resolve(&two_groups("", "master = 'north'", south));
    let masters = [[1, 0], [2, 0], [3, 0], [4, 0], [6, 4], [7, 4], [8, 4], [9, 8]];
    assert_eq!(shot.behaviour.masters, masters);
    assert_eq!((shot.identity(7).as_str(), shot.agent_named("south/2")), ("south/2", Ok(7)));
}

#[test]
fn a_slip_in_who_gets_what_is_named_with_its_fix() {
    let stage = Stage::new();
    stage.write("guard.brain", GUARD);
    stage.write("slip.brain", "rule turn\n  when always\n  then rotat to left as speed 10\n");
    let (guard, over) = ("brain = 'guard.brain'", "[[override]]\nagent =");
    let lost = "rules = '''\nrule go\n  when always\n  then go to spot gaet\n'''";
    let gate = "[[spot]]\nname = 'gate'\nat = [0, 0, 0]";
    let cases: &[(&str, &str, &str, &[&str])] = &[
        ("brain = 'wandr'", "", "", &["shot.toml:3", "the preset `wander`"]),
        ("brain = 'gaurd.brain'", "", "", &["did you mean `guard.brain`?"]),
        ("brain = 'slip.brain'", "", "", &["slip.brain:3:8", "rotate", "shot.toml:3"]),
        (lost, "", gate, &["rules of walker:3:", "`gate`", "shot.toml:3"]),
        ("brain = 'wander'\nrules = 'remember a = 1'", "", "", &["does not go with"]),
        (guard, "variables = { faer = 1 }", "", &["no variable `faer`", "`fear`?"]),
        ("variables = { fear = 1 }", "", "", &["no brain has", "a `brain`"]),
        (guard, "", "variables = { alarm = 1 }", &["`alarm` is shared", "shot.toml:15"]),
        (guard, "", &format!("{gate}\n{}", gate.replace("gate", "Gate")), &["ignore case"]),
        ("", "master = 'south'", "master = 'north/2'", &["`north/2` -> `south/0` -> `north/2`"]),
        ("", "", &format!("{over} 3\nmaster = 3"), &["`north/3` -> `north/3`"]),
        ("", "master = 'suoth/1'", "", &["did you mean `south/1`?", "shot.toml:9"]),
        ("", "", &format!("{over} 'north/5'"), &["`north` has 5 agents"]),
        ("", "", &format!("{over} 10"), &["the shot has 10 agents"]),
        ("", "", &format!("{over} -1"), &["cannot take -1"]),
        ("", "", &format!("{over} 'north'"), &["such as `north/0`"]),
        ("", "", &format!("{over} 1\ngoal = 'gat'\n{gate}"), &["did you mean `gate`?"]),
    ];
    for (kind, north, south, expected) in cases {
        stage.refuses(&two_groups(kind, north, south), expected);
    }
}

#[test]
fn rules_and_variables_survive_being_written() {
    let stage = Stage::new();
    let rules = r#"rules = "\n# \"\"\" \\ ''' \t \u0001\r\nremember größe = 1\"""#;
    stage
        .write("a.toml", format!("{WALKER}{rules}\nvariables = {{ 'a b' = [1, 2], 'größe' = 3 }}"));
    let read = |name: &str| polloi_io::settings::read(&stage.path(name)).unwrap();
    let text = polloi_io::shot_text::write(&read("a.toml"));
    assert!(text.contains("\nremember größe"), "{text}");
    stage.write("b.toml", &text);
    let kind = |name| {
        let own =
            polloi_shot::settings::ShotSettings::read(&read(name)).unwrap().agent_type.remove(0);
        let starts = own.variables.0.into_iter().map(|own| (own.name, own.start.0, own.start.1));
        (own.rules, starts.collect::<Vec<_>>())
    };
    assert_eq!(kind("a.toml"), kind("b.toml"));
}
