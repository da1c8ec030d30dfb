//! Those who replay are what they were and are avoided, and a percentage is a fair share of a shot.

use std::collections::BTreeSet;
use std::path::Path;

use polloi::{Crowd, Job, Shot, Silent, SimulateOptions, Simulation};

use crate::cache::{RESUME, interrupt};
use crate::stage::{Frames, Stage, WALKER, area};

const AGAIN: &str = "replay = \"approved.polloi\"\nresimulate = [\"extra\"]\n";

/// `extra` comes first, so that its count and its place change the others' numbers and the origin.
/// They have brains, are thrown, come in, leave, sit and swim.
pub fn pageant(top: &str, count: usize, x: i32, brain: &str) -> String {
    let extra = area("extra", count, x, "goal_offset = [0, 0, -12]");
    format!(
        r#"{top}frames = [1, 170]
preroll = 0.5
{WALKER}
[[agent_type]]
name = "guard"
ragdoll = true
size = [0.9, 1.1]
rules = '''
remember score = 0
state Watching
  rule count
    when always
    then change score as speed 2
  rule tire
    when time in state > 2 s
    then switch to {brain}
state {brain}
  rule glad
    when always
    then play action:cheer
'''
[[agent_type]]
name = "fish"
movement = "flock"
{extra}
[[placement]]
name = "guards"
type = "guard"
count = 6
area = [[0, -4], [4, -4], [4, -1], [0, -1]]
[[placement]]
name = "fans"
type = "walker"
count = 2
formation = "grid"
at = [20, 1, 0]
seats = true
[[placement]]
name = "school"
type = "fish"
count = 4
formation = "grid"
at = [5, 4, 0]
[[emitter]]
name = "door"
type = "walker"
rate = 2
area = [[10, -3], [11, -3], [11, -1], [10, -1]]
goal = "exit"
[[spot]]
name = "exit"
at = [6, 0, -2]
remove = true
[[shape]]
name = "ram"
box = [0.5, 0.5, 4]
avoid = false
keys = [{{ frame = 20, at = [-2, 1, -2.5] }}, {{ frame = 40, at = [3, 1, -2.5] }}, {{ frame = 50, at = [3, 9, -2.5] }}]
"#
    )
}

fn approve(stage: &Stage, shot: &str) {
    stage.write("shot.toml", shot);
    stage.run("simulate shot.toml -o approved.polloi");
}

/// Checks all but `extra`, on frames and between them. Returns the states that they were seen in.
fn same_but_for_extra(before: &Path, after: &Path) -> BTreeSet<String> {
    let [before, after] = [before, after].map(|own| polloi_crowd::Crowd::open(own).unwrap());
    let (mut seen, frames) = (BTreeSet::new(), before.shot().timing.frames());
    for old in (0..before.shot().agents.len()).filter(|&it| before.shot().agents[it].placement > 0)
    {
        let identity = before.shot().identity(old);
        let new = after.shot().agent_named(&identity).unwrap();
        assert_eq!(before.shot().look(old), after.shot().look(new), "{identity}");
        let [one, other] = [(&before, old), (&after, new)].map(|(crowd, agent)| {
            let score = Vec::from_iter(crowd.variable_named("score"));
            let actor = crowd.actors(&[agent], frames.clone()).unwrap().remove(0);
            let conduct = crowd.conduct(&[agent], frames.clone(), &score).unwrap();
            let moments = frames.clone().step_by(3).map(|frame| f64::from(frame) + 0.25);
            Vec::from_iter(moments.map(|frame| {
                let pose = actor.pose(frame);
                let state = conduct.state(0, frame, &actor, &pose.root).to_owned();
                let is_there = pose.root.state != polloi_motion::State::Absent;
                seen.extend(actor.limp(frame).map(|_| "limp".into()));
                seen.insert(if is_there { state.clone() } else { "absent".into() });
                let variables = Vec::from_iter(conduct.variables(0, frame));
                is_there.then(|| (actor.joints(&pose), state, variables))
            }))
        });
        assert!(one == other, "{identity}");
    }
    seen
}

#[test]
fn those_who_replay_are_the_same_whatever_else_changes() {
    let stage = Stage::new();
    approve(&stage, &pageant("", 5, 0, "Glad"));
    stage.simulate(&pageant(&format!("seed = 9\n{AGAIN}"), 30, 1, "Merry"));
    let seen = same_but_for_extra(&stage.path("approved.polloi"), &stage.path("crowd.polloi"));
    assert!(
        ["limp", "absent", "Watching", "Glad", "walk"].iter().all(|own| seen.contains(*own)),
        "{seen:?}"
    );

    let [before, after] = ["approved", "crowd"].map(|name| {
        let cache = polloi_cache::Cache::open(&stage.path(&format!("{name}.polloi"))).unwrap();
        let each = cache.hits().unwrap().into_iter();
        let each = each.map(|(step, hit)| (step, cache.shot().identity(hit.agent as usize)));
        Vec::from_iter(each.filter(|own| own.1.starts_with("guards")))
    });
    assert!(after.len() > 1 && after.iter().all(|own| before.contains(own)));

    let whole = stage.read("crowd.polloi");
    stage.run("simulate shot.toml -o other.polloi --threads 3");
    assert!(stage.read("other.polloi") == whole);
    interrupt(&stage, 62, || {});
    assert!(stage.remarks(RESUME, 0).contains("resumed at frame"));
    assert!(stage.read("crowd.polloi") == whole);
    assert!(
        stage.run("explain crowd.polloi --agent guards/1 --frame 9").contains("approved.polloi")
    );
}

#[test]
fn a_layer_does_to_those_who_replay_what_it_did_when_they_were_simulated() {
    let stage = Stage::new();
    approve(&stage, &pageant("", 5, 0, "Glad"));
    stage.simulate(&pageant(&format!("seed = 9\n{AGAIN}"), 30, 1, "Merry"));
    stage.write(
        "layer.toml",
        "retime = [{ placement = 'guards', share = 0.6, delay = [3, 9] }]\n\
         scale = [{ placement = 'door', by = [0.8, 1.2] }]\n\
         action = [{ agents = ['fans/0'], to = 'cheer', frames = [20, 60] }]\n\
         move = [{ placement = 'school', by = [0, 1, 0] }]\n\
         hide = [{ agents = ['guards/2'] }, { placement = 'guards', state = 'Glad', frames = [1, 9] }]",
    );
    let films = |cache: &str, layers: &[std::path::PathBuf]| {
        let job = &mut Job::new(Some(1), Silent).unwrap();
        let crowd = Crowd::open_with_layers(&stage.path(cache), layers, job).unwrap();
        let names = (0..6).map(|at| format!("guards/{at}"));
        let names = names.chain(["fans/0", "school/1", "door/0"].map(String::from));
        Vec::from_iter(names.map(|name| {
            let joints = |frame| crowd.joints(crowd.agent(&name).unwrap(), frame).unwrap();
            let points =
                |frame| Vec::from_iter(joints(frame).iter().flatten().map(|it| it.position));
            [5.0, 30.5, 55.0, 150.0].map(points)
        }))
    };
    let layer = [stage.path("layer.toml")];
    let edited = films("crowd.polloi", &layer);
    assert!(edited == films("approved.polloi", &layer));
    let plain = films("crowd.polloi", &[]);
    assert!(edited.iter().zip(&plain).all(|(edited, plain)| edited != plain));
}

/// `extra` walks through a crowd that was simulated without it, and counts whom it meets.
fn crossing(top: &str, count: usize, movement: &str) -> String {
    let rules = "rules = '''\nremember met = 0\nrule meet\n when someone in my sphere with \
                 distance < 1.5 m and team blue\n then change met as speed 1\n'''";
    let extra = area("extra", count, 13, &format!("goal_offset = [-16, 0, 0]\n{rules}"));
    let kept = area("kept", 30, 0, "goal_offset = [16, 0, 0]\nteam = \"blue\"");
    format!("{top}fps = 10\nframes = [1, 220]\n{WALKER}movement = \"{movement}\"\n{extra}{kept}")
}

#[test]
fn the_others_sense_them_and_do_all_the_avoiding() {
    for movement in ["pedestrian", "orca"] {
        let stage = Stage::new();
        approve(&stage, &crossing("", 1, movement));
        let frames = stage.frames(&crossing(AGAIN, 40, movement));
        same_but_for_extra(&stage.path("approved.polloi"), &stage.path("crowd.polloi"));
        let gaps = frames.values().flat_map(|rows| {
            let pairs = (0..40).flat_map(|one| (40..70).map(move |other| (one, other)));
            pairs.map(|(one, other)| rows[&one].at.distance(rows[&other].at))
        });
        let closest = gaps.fold(f64::MAX, f64::min);
        assert!((0.45..0.8).contains(&closest), "{movement}: {closest} m");
        let through = (0..40).filter(|own| frames[&1][own].at.x - frames[&220][own].at.x > 14.0);
        assert!(through.count() >= 36, "{movement}");
        let crowd = Crowd::open(&stage.path("crowd.polloi")).unwrap();
        let met = (0..40).filter(|&own| crowd.variable(own, 220, "met").unwrap() > Some(0.0));
        assert!(met.count() > 20);
    }
}

#[test]
fn a_cache_may_replace_the_one_that_it_replays_and_explain_finds_that() {
    let (stage, explain) = (Stage::new(), "explain moved/approved.polloi --agent 0 --frame 90");
    approve(&stage, &crossing("", 1, "pedestrian"));
    let first = stage.read("approved.polloi");
    stage.write("shot.toml", crossing("", 5, "pedestrian"));
    let said = stage
        .run("simulate shot.toml -o approved.polloi --replay approved.polloi --resimulate extra");
    assert!(said.contains("30 replay"), "{said}");
    let facts: serde_json::Value =
        serde_json::from_str(&stage.run("info approved.polloi --json")).unwrap();
    let copy = facts["replay"]["cache"].as_str().unwrap();
    assert!(copy.starts_with("approved.approved-") && stage.read(copy) == first);
    assert_eq!(facts["replay"]["agents"], 30);
    same_but_for_extra(&stage.path(copy), &stage.path("approved.polloi"));

    std::fs::create_dir(stage.path("moved")).unwrap();
    stage.write("moved/approved.polloi", stage.read("approved.polloi"));
    assert!(stage.remarks(explain, 1).contains("is missing"));
    stage.write(&format!("moved/{copy}"), stage.read("approved.polloi"));
    assert!(stage.remarks(explain, 1).contains("has changed"));
    stage.write(&format!("moved/{copy}"), first);
    assert!(stage.run(explain).contains("meet"));
}

#[test]
fn a_program_cannot_move_one_who_replays() {
    let (stage, job) = (Stage::new(), &mut Job::new(Some(1), Silent).unwrap());
    let shot = |top| {
        format!(
            "{top}frames = [1, 24]\n{WALKER}{}{}",
            area("extra", 1, 20, ""),
            area("kept", 2, 0, "goal_offset = [0, 0, 9]")
        )
    };
    approve(&stage, &shot(""));
    stage.write("shot.toml", shot(AGAIN));
    let (shot, cache) =
        (Shot::read(&stage.path("shot.toml"), None, job).unwrap(), stage.path("crowd.polloi"));
    let simulation =
        Simulation::new(&shot, Some(&cache), &SimulateOptions::default(), None, job).unwrap();
    simulation.step().unwrap();
    simulation.set_positions(Some(&[0, 1]), &[[30.0, 0.0, 0.0], [40.0, 0.0, 0.0]]).unwrap();
    simulation.remove_agents(&[2]).unwrap();
    simulation.finish(job).unwrap();
    same_but_for_extra(&stage.path("approved.polloi"), &cache);
    assert!(stage.tracks()[&4][&0].at.x > 29.0);
}

#[test]
fn what_cannot_be_replayed_is_refused() {
    let stage = Stage::new();
    let shot = |top: &str, kind: &str| {
        format!("{top}\n{WALKER}{kind}\n{}{}", area("extra", 2, 20, ""), area("kept", 2, 0, ""))
    };
    approve(&stage, &shot("frames = [1, 24]", ""));
    let again = |top: &str, kind| shot(&format!("{AGAIN}{top}"), kind);
    stage.refuses(&again("frames = [1, 25]", ""), &["shot.toml:1", "end by 24"]);
    stage.refuses(&again("frames = [2, 24]", ""), &["start on 1"]);
    stage.refuses(&again("frames = [1, 9]\nstep = 0.05", ""), &["`step` is 0.05", "to 0.1"]);
    stage.refuses(&again("frames = [1, 9]", "size = 1.2"), &["`kept`", "`size` has changed"]);
    stage.refuses(&again("frames = [1, 9]", "character = \"fish\""), &["character has changed"]);
    stage.refuses(&again("frames = [1, 9]", "").replacen("extra", "extar", 1), &["mean `extra`"]);
    stage.refuses(&shot("replay = \"gone.polloi\"", ""), &["gone.polloi", "shot.toml:1"]);
    stage.refuses(&shot("replay = \"shot.toml\"", ""), &["not a Polloi cache"]);
    stage.write(
        "shot.toml",
        again(
            "frames = [1, 9]\nground = { polygon = [[-9, -9], [99, -9], [0, 99]], height = 1 }",
            "",
        ),
    );
    assert!(stage.remarks("lint shot.toml", 0).contains("the ground has changed"));
}

#[test]
fn a_percentage_keeps_an_even_share_as_they_were_and_a_larger_includes_it() {
    let stage = Stage::new();
    let shot = |percentage: u32| {
        let door = "[[emitter]]\ntype = \"walker\"\nrate = 40\ncount = 40\narea = [[20, 0], [120, 0], [120, 100]]";
        format!(
            "percentage = {percentage}\nframes = [1, 72]\n{WALKER}radius = 0.15\n{}{door}",
            area("square", 400, 0, "")
        )
    };
    let [all, more, few]: [Frames; 3] = [100, 30, 10].map(|share| stage.frames(&shot(share)));
    assert_eq!(
        [&all, &more, &few].map(|own| (own[&1].len(), own[&72].len())),
        [(400, 440), (120, 132), (40, 44)]
    );
    assert!(few[&72].keys().all(|agent| more[&72].contains_key(agent)));
    assert!(few[&1].iter().all(|(agent, row)| all[&1][agent] == *row));
    for corner in [[0.0, 0.0], [5.0, 0.0], [0.0, 5.0], [5.0, 5.0]] {
        let count = |frames: &Frames| {
            let places =
                frames[&1].values().map(|row| [row.at.x - corner[0], row.at.z - corner[1]]);
            places.filter(|at| at.iter().all(|own| (0.0..5.0).contains(own))).count() as f64
        };
        assert!((count(&more) - 0.3 * count(&all)).abs() < 3.0, "{corner:?}");
    }
    assert!(stage.run("info crowd.polloi").contains("partial"));
    let said = stage.remarks("export crowd.polloi -o few.ma --frames 1-2 --no-bodies", 0);
    let scene = String::from_utf8(stage.read("few.ma")).unwrap();
    assert!(said.contains("10%"), "{said}");
    assert_eq!(
        scene
            .lines()
            .filter(|own| own.starts_with("createNode joint") && own.contains("_Hips\" -p"))
            .count(),
        44
    );
}
