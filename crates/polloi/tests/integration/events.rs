//! The table of footfalls, blows, impacts, deaths and falls.

use glam::{DVec3, Vec3Swizzles};
use polloi::{Crowd, Event, EventKind, Job, Silent};

use crate::stage::{Stage, WALKER, table};

const DUEL: &str = r#"
frames = [1, 240]
agent_type = [{ name = "soldier", brain = "fight" }]
[[placement]]
type = "soldier"
team = "red"
count = 2
formation = "grid"
at = [0, 0, -2]
variables = { damage = 70 }
[[placement]]
type = "soldier"
team = "blue"
count = 2
formation = "grid"
at = [0, 0, 2]
heading = 180
"#;

fn open(stage: &Stage, shot: &str) -> Crowd {
    stage.simulate(shot);
    Crowd::open(&stage.path("crowd.polloi")).unwrap()
}

fn events(crowd: &Crowd, kind: EventKind) -> Vec<Event<'_>> {
    let all = crowd.events(None, None, &mut Job::new(Some(2), Silent).unwrap()).unwrap();
    assert!(all.is_sorted_by(|a, b| a.frame <= b.frame));
    all.into_iter().filter(|own| own.kind == kind).collect()
}

fn joint(crowd: &Crowd, agent: usize, name: &str, frame: f64) -> DVec3 {
    let joints = crowd.joints(agent, frame).unwrap().unwrap();
    joints.iter().find(|own| own.name == name).unwrap().position.into()
}

fn rows(stage: &Stage, flags: &str) -> Vec<String> {
    stage.run(&format!("export crowd.polloi -o events.csv --events {flags}"));
    String::from_utf8(stage.read("events.csv")).unwrap().lines().skip(1).map(String::from).collect()
}

#[test]
fn feet_land_in_turn_where_they_then_stay_and_one_who_stands_is_silent() {
    let stage = Stage::new();
    let people =
        "x,y,z,speed,goal_x,goal_y,goal_z\n0,0,0,1.3,0,0,40\n3,0,0,3.5,3,0,90\n6,0,0,1,6,0,0";
    let crowd = open(&stage, &format!("frames = [1, 200]\n{WALKER}{}", table(&stage, people)));
    let all = events(&crowd, EventKind::Footfall);
    let [walks, runs, stands] =
        [0, 1, 2].map(|agent| Vec::from_iter(all.iter().filter(|own| own.agent == agent)));
    assert!((13..18).contains(&walks.len()) && (19..27).contains(&runs.len()), "{all:?}");
    assert!(stands.is_empty(), "{stands:?}");
    assert!(runs[3].strength > 1.5 * walks[3].strength && runs[3].clip == "run");
    assert!(
        [&walks, &runs].iter().all(|own| own.windows(2).all(|two| two[0].joint != two[1].joint))
    );
    for own in walks.iter().filter(|own| (10.0..190.0).contains(&own.frame)) {
        let from = |frames: f64| {
            let ankle = joint(&crowd, 0, own.joint, own.frame + frames);
            ankle.xz().distance(DVec3::from(own.position).xz())
        };
        assert!(own.position[1] == 0.0 && from(-4.0) > 0.2 && from(6.0) < 0.06, "{own:?}");
    }
}

#[test]
fn blows_account_for_all_lost_energy_and_the_beaten_die_and_then_fall() {
    let stage = Stage::new();
    let crowd = open(&stage, DUEL);
    let [blows, deaths, falls] =
        [EventKind::Blow, EventKind::Death, EventKind::Fall].map(|kind| events(&crowd, kind));
    assert!(blows.len() >= 4 && !deaths.is_empty(), "{blows:?}");
    for agent in 0..4 {
        let taken = Vec::from_iter(blows.iter().filter(|own| own.other == Some(agent)));
        let left = 100.0 - taken.iter().map(|own| own.strength).sum::<f64>();
        let energy = f64::from(crowd.variable(agent, 240, "energy").unwrap().unwrap());
        assert!((left.max(0.0) - energy.max(0.0)).abs() < 1e-3, "{left} {energy}");
        let [death, fall] = [&deaths, &falls]
            .map(|all| Vec::from_iter(all.iter().filter(|own| own.agent == agent)));
        assert_eq!(death.len(), usize::from(energy <= 0.0));
        let Some(death) = death.first().filter(|own| own.frame < 190.0) else { continue };
        let last = taken[taken.len() - 1];
        assert_eq!((death.frame, death.other), (last.frame, Some(last.agent)));
        assert!(
            fall.len() == 1 && (4.0..50.0).contains(&(fall[0].frame - death.frame)),
            "{fall:?}"
        );
        assert!(joint(&crowd, agent, "Hips", fall[0].frame).y < 0.3 && fall[0].strength > 0.5);
    }
    for blow in &blows {
        let (at, hips) =
            (DVec3::from(blow.position), joint(&crowd, blow.other.unwrap(), "Hips", blow.frame));
        assert!(at.xz().distance(hips.xz()) < 0.35 && at.y > 0.6, "{blow:?}");
    }

    stage.write("edits.toml", "[[duplicate]]\nname = \"more\"\nby = [50, 0, 0]\n[[retime]]\nagents = [0, 1, 2, 3]\ndelay = 12");
    let job = &mut Job::new(Some(1), Silent).unwrap();
    let edited =
        Crowd::open_with_layers(&stage.path("crowd.polloi"), &[stage.path("edits.toml")], job)
            .unwrap();
    let edited = events(&edited, EventKind::Blow);
    for (first, by, delay) in [(0, 0.0, 12.0), (4, 50.0, 0.0)] {
        let own = Vec::from_iter(edited.iter().filter(|own| own.agent / 4 == first / 4));
        assert_eq!(own.len(), blows.iter().filter(|old| old.frame + delay <= 240.0).count());
        for (own, old) in own.iter().zip(&blows) {
            assert_eq!((own.agent, own.other), (first + old.agent, old.other.map(|it| first + it)));
            assert!((own.frame - old.frame - delay).abs() < 0.01, "{own:?} {old:?}");
            assert!((own.position[0] - old.position[0] - by).abs() < 0.01, "{own:?} {old:?}");
        }
    }

    let whole = rows(&stage, "--threads 1");
    assert_eq!([rows(&stage, "--frames 1-77"), rows(&stage, "--frames 78-240")].concat(), whole);
    let cells = |row: &String| Vec::from_iter(row.split(',').map(String::from));
    let later = rows(&stage, "--frame-offset 1000");
    assert_eq!(later.len(), whole.len());
    for (own, later) in whole.iter().map(cells).zip(later.iter().map(cells)) {
        let [from, to] = [&own, &later].map(|own| own[1].parse::<f64>().unwrap());
        assert!(
            (to - from - 1000.0).abs() < 0.002 && own[3..8] == later[3..8],
            "{own:?} {later:?}"
        );
    }
    assert!(
        stage.remarks("export crowd.polloi -o a.usda --events", 1).contains("cannot have events")
    );
}

#[test]
fn a_shape_strikes_when_it_arrives_and_its_name_stays_one_cell() {
    let stage = Stage::new();
    let bar = "[[shape]]\nname = 'the \"bar\", $(x)'\nbox = [4, 0.2, 0.2]\navoid = false\n\
               keys = [{ frame = 1, at = [0, 1.2, 3.25] }, { frame = 25, at = [0, 1.2, -2.75] }]\n";
    let person = table(&stage, "x,y,z\n0,0,0");
    let crowd = open(&stage, &format!("frames = [1, 70]\n{WALKER}ragdoll = true\n{person}{bar}"));
    let (impacts, falls) = (events(&crowd, EventKind::Impact), events(&crowd, EventKind::Fall));
    assert!(
        (impacts[0].frame - 13.0).abs() < 0.6 && (impacts[0].strength - 6.0).abs() < 1.0,
        "{impacts:?}"
    );
    assert!(
        falls.len() == 1 && falls[0].position[2] < -0.5 && falls[0].strength > 1.0,
        "{falls:?}"
    );
    assert!(rows(&stage, "").iter().any(|row| row.contains(",0,,\"the \"\"bar\"\", $(x)\",")));
}
