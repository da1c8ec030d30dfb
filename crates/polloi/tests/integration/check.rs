//! Each kind of fault, planted on purpose, and what is allowed in its place.

use glam::{Vec3, Vec3Swizzles, vec3};
use polloi::{CheckOptions, Crowd, Fault, FaultKind, Job, Silent};
use polloi_cache::{Cache, Step, Writer};
use polloi_motion::{METRE, Sample, State, Track};

use crate::stage::{Stage, WALKER, table};
use crate::trial::{always, rule, within};

/// Sixteen metres from the origin, where a metre is a hundred pixels.
pub const CAMERA: &str = "[camera]\nat = [0, 1, -16]\nlook_at = [0, 1, 0]\nfocal_length = 36\n\
    resolution = [1600, 900]\n";
const ROOM: &str = "[[ground]]\npolygon = [[-4, -4], [4, -4], [4, 4], [-4, 4]]\n";
const ONE: &str = "x,y,z\n0,0,0";

/// Simulates `people` in steps of a frame. `rest` starts within the agent type's table.
pub fn simulate(stage: &Stage, seconds: u32, people: &str, rest: &str) {
    let (last, people) = (24 * seconds + 1, table(stage, people));
    let step = 1.0 / 24.0;
    stage.simulate(&format!(
        "frames = [1, {last}]\nstep = {step}\n{WALKER}{rest}\n{people}{CAMERA}"
    ));
}

/// Writes the cache again, with each sample changed. `change` is given its frame and its agent.
fn forge(stage: &Stage, change: impl Fn(usize, usize, &mut Sample)) {
    let cache = Cache::open(&stage.path("crowd.polloi")).unwrap();
    let (shot, steps) = (cache.shot().clone(), 0..cache.shot().timing.steps());
    let tracks = cache.read(&Vec::from_iter(0..shot.agents.len()), steps.clone()).unwrap();
    drop(cache);
    let (mut writer, _) = Writer::create(&stage.path("crowd.polloi"), &shot, false).unwrap();
    for step in steps {
        let mut samples = Vec::from_iter(tracks.iter().map(|track| track.sample(step)));
        samples.iter_mut().enumerate().for_each(|(agent, own)| change(step + 1, agent, own));
        writer.push(Step { samples: &samples, ..Step::default() }, &[]).unwrap();
    }
    writer.finish().unwrap();
}

/// Moves each agent with its footprints, by so many metres on each frame.
pub fn shift(stage: &Stage, by: impl Fn(usize, usize) -> Vec3) {
    forge(stage, |frame, agent, sample| {
        let by = (by(frame, agent) * METRE).round().as_ivec3();
        sample.root += by;
        sample.feet.iter_mut().for_each(|print| print.at += by.xz());
    });
}

pub fn faults(stage: &Stage, limits: &[(&str, f64)]) -> Vec<Fault> {
    let (mut options, job) = (CheckOptions::default(), &mut Job::new(None, Silent).unwrap());
    options.limits = limits.iter().map(|&(name, value)| (name.into(), value)).collect();
    let report = Crowd::open(&stage.path("crowd.polloi")).unwrap().check(&options, job).unwrap();
    report.faults().to_vec()
}

fn of_kind(stage: &Stage, kind: FaultKind) -> Vec<Fault> {
    faults(stage, &[]).into_iter().filter(|own| own.kind == kind).collect()
}

/// The one fault of a kind, which must fail the command.
#[track_caller]
fn only(stage: &Stage, kind: FaultKind) -> Fault {
    stage.remarks("check crowd.polloi", 1);
    let [fault] = of_kind(stage, kind).try_into().unwrap();
    fault
}

#[test]
fn feet_on_a_conveyor_slide_and_those_who_walk_run_and_stand_do_not() {
    let stage = Stage::new();
    let people =
        "x,y,z,speed,goal_x,goal_y,goal_z\n0,0,0,1,0,0,0\n-3,0,0,1.3,-3,0,30\n3,0,0,4,3,0,30";
    simulate(&stage, 3, people, "");
    assert_eq!(faults(&stage, &[]), []);
    shift(&stage, |frame, agent| {
        Vec3::X * [0.2, 0.04, 0.0][agent] * frame.clamp(24, 60) as f32 / 24.0
    });
    let slide = only(&stage, FaultKind::Slide);
    assert_eq!((slide.agent, slide.frames), (0, 24..=60));
    within!(slide.measured, 0.19..0.21, ());
    within!(slide.pixels, 19.0..21.0, ());
    assert_eq!(faults(&stage, &[("slide", 0.21)]), []);

    // A runner's flight is allowed for, and not its footfalls.
    shift(&stage, |frame, agent| Vec3::X * [0.0, 0.0, 0.5][agent] * frame as f32 / 24.0);
    assert!(of_kind(&stage, FaultKind::Slide).iter().any(|own| own.agent == 2));
}

#[test]
fn a_jump_pops_at_any_frame_rate_unless_it_is_a_cut() {
    let stage = Stage::new();
    for fps in [24, 96] {
        let (people, step) = (table(&stage, ONE), 1.0 / f64::from(fps));
        stage.simulate(&format!(
            "fps = {fps}\nframes = [1, 40]\nstep = {step}\n{WALKER}{people}{CAMERA}"
        ));
        shift(&stage, |frame, _| Vec3::X * if frame > 20 { 0.3 } else { 0.0 });
        let pop = only(&stage, FaultKind::Pop);
        assert!(pop.frames.contains(&20) && pop.frames.contains(&21), "{pop:?}");
        within!(pop.measured, 165.0..200.0, fps);
        within!(pop.pixels, 28.0..35.0, fps);
    }
    stage.write("a.brain", rule("frame > 12", "set position to spot[0]"));
    simulate(&stage, 1, ONE, "brain = \"a.brain\"\n[[spot]]\nname = \"a\"\nat = [3, 0, 0]");
    within!(stage.tracks()[&20][&0].at.x, 2.9..3.1, ());
    assert_eq!(faults(&stage, &[]), []);
}

#[test]
fn only_an_animal_that_runs_is_allowed_a_greater_pop() {
    let stage = Stage::new();
    for (body, is_animal) in [("", false), ("movement = \"flock\"", true)] {
        simulate(&stage, 1, ONE, body);
        let first = Cache::open(&stage.path("crowd.polloi")).unwrap().read(&[0], 0..1).unwrap();
        for state in [State::Walk, State::Run] {
            forge(&stage, |_, _, own| *own = Sample { state: state as i32, ..first[0].sample(0) });
            shift(&stage, |frame, _| Vec3::X * if frame > 12 { 0.3 } else { 0.0 });
            let pops = |impact| {
                let all = faults(&stage, &[("impact", impact)]);
                all.iter().filter(|own| own.kind == FaultKind::Pop).count()
            };
            let is_allowed = is_animal && state == State::Run;
            assert_eq!([pops(1.2), pops(2.0)], [1, usize::from(!is_allowed)], "{body} {state:?}");
        }
    }
}

#[test]
fn a_blow_and_a_ragdoll_may_be_sudden_but_not_without_limit() {
    let stage = Stage::new();
    stage.write("a.brain", always("play attack"));
    let bar = "ragdoll = true\n[[shape]]\nname = \"bar\"\nbox = [4, 0.3, 0.3]\navoid = false\n\
        keys = [{ frame = 1, at = [0, 1.2, -3] }, { frame = 25, at = [0, 1.2, 5] }]";
    for rest in ["brain = \"a.brain\"", bar] {
        simulate(&stage, 2, ONE, rest);
        let sharpest = faults(&stage, &[("pop", 20.0), ("impact", 1.0)]).into_iter();
        let sharpest = f64::from(sharpest.map(|own| own.measured).fold(0.0, f32::max));
        let pops = |impact| {
            let all = faults(&stage, &[("pop", 0.9 * sharpest), ("impact", impact)]);
            all.iter().filter(|own| own.kind == FaultKind::Pop).count()
        };
        assert!(pops(1.05) > 0 && pops(1.2) == 0, "{rest}");
        assert_eq!(of_kind(&stage, FaultKind::Slide), []);
    }
}

#[test]
fn two_overlap_within_nine_tenths_of_their_radii_on_one_storey() {
    let (stage, storeys) = (Stage::new(), format!("avoid = false\n{ROOM}{ROOM}height = 3"));
    let people = "x,y,z,radius\n0,0,0,0.2\n0.4,0,0,0.3\n-2,0,0,0.25\n-2.46,0,0,0.25\n0,3,0,0.25";
    simulate(&stage, 1, people, &storeys);
    let overlap = only(&stage, FaultKind::Overlap);
    assert_eq!((overlap.agent, overlap.other.unwrap().0, overlap.frames), (0, 1, 1..=25));
    within!(overlap.measured, 0.799..0.801, ());
    within!(overlap.pixels, 9.9..10.1, ());
    assert_eq!(faults(&stage, &[("overlap", 0.95)]).len(), 2);
}

#[test]
fn a_body_is_in_a_wall_past_an_edge_through_a_face_and_in_a_shape() {
    let stage = Stage::new();
    stage.write("wall.obj", "v 2 0 -2\nv 2 0 2\nv 2 3 2\nv 2 3 -2\nf 1 2 3 4\n");
    let walls = [
        "[[ground]]\npolygon = [[-4, -4], [2, -4], [2, 4], [-4, 4]]".into(),
        format!("{ROOM}[[ground]]\nmesh = \"wall.obj\""),
        "[[shape]]\nname = \"pillar\"\nbox = [2, 3, 2]\nat = [3, 1.5, 0]".into(),
    ];
    for wall in walls {
        simulate(&stage, 1, "x,y,z,heading\n0,0,0,0", &wall);
        let reach = || {
            let crowd = Crowd::open(&stage.path("crowd.polloi")).unwrap();
            let joints = (1..=25).flat_map(|frame| crowd.joints(0, frame.into()).unwrap().unwrap());
            joints.map(|joint| joint.position[0] as f32).fold(0.0, f32::max)
        };
        let touching = 2.01 - reach();
        shift(&stage, |_, _| Vec3::X * touching);
        assert_eq!(faults(&stage, &[]), [], "{wall}");
        // Hands and feet give way to a wall, and a shoulder only a little.
        shift(&stage, |_, _| Vec3::X * (1.93 - touching));
        let depth = reach() - 2.0;
        within!(depth, 0.04..0.15, wall);
        within!(only(&stage, FaultKind::Wall).measured - depth, -0.005..0.005, wall);
        assert_eq!(of_kind(&stage, FaultKind::Ground), []);
    }
}

#[test]
fn a_body_that_sinks_is_in_the_ground() {
    let stage = Stage::new();
    simulate(&stage, 1, ONE, ROOM);
    shift(&stage, |frame, _| vec3(0.0, -0.048 * frame as f32, 0.0));
    let sunk = only(&stage, FaultKind::Ground);
    assert!(*sunk.frames.start() > 5 && *sunk.frames.end() == 25, "{sunk:?}");
    within!(sunk.measured, 0.2..0.8, ());
    within!(sunk.pixels / sunk.measured, 96.0..104.0, ());
    assert_eq!(of_kind(&stage, FaultKind::Wall), []);
}

#[test]
fn those_who_cannot_reach_their_goal_are_stuck_and_a_queue_is_not() {
    let stage = Stage::new();
    let people = "x,y,z,goal_x,goal_y,goal_z\n0,0,0,0,0,30\n0.8,0,0,0.8,0,30\n-4,0,0,-4,0,1";
    simulate(&stage, 6, people, "");
    let first = Cache::open(&stage.path("crowd.polloi")).unwrap().read(&[0, 1], 0..1).unwrap();
    forge(&stage, |_, agent, sample| {
        *sample = first.get(agent).map_or(*sample, |track| Sample { state: 1, ..track.sample(0) });
    });
    let stuck = of_kind(&stage, FaultKind::Stuck);
    assert_eq!(stuck.len(), 2, "{stuck:?}");
    assert!(stuck.iter().all(|own| own.agent < 2 && own.frames == (1..=145) && own.pixels > 150.0));

    let line = String::from_iter((1..=12).map(|place| format!("\n0,0,{}", -0.7 * place as f32)));
    for rate in [0.0, 0.2] {
        stage.simulate(&format!(
            "frames = [1, 240]\n{WALKER}[[ground]]\npolygon = [[-0.35, -9], [0.35, -9], [0.35, 1], [-0.35, 1]]\n\
             [[spot]]\nname = \"gate\"\nat = [0, 0, 0]\nradius = 0.4\nremove = true\nrate = {rate}\n\
             {}goal = \"gate\"\n{CAMERA}",
            table(&stage, &format!("x,y,z{line}"))
        ));
        within!(stage.tracks()[&240][&11].at.z, ..-2.0, rate);
        assert_eq!(of_kind(&stage, FaultKind::Stuck), []);
    }
}

#[test]
fn one_who_turns_on_the_spot_spins_and_one_who_walks_a_circle_does_not() {
    let (stage, turn) = (Stage::new(), "rotate to left as speed 120");
    stage.write("a.brain", always(turn));
    simulate(&stage, 5, ONE, "brain = \"a.brain\"");
    within!(only(&stage, FaultKind::Spin).measured, 460.0..490.0, ());
    stage.write("a.brain", always(&format!("{turn}\nmove forward as speed 2")));
    simulate(&stage, 5, ONE, "brain = \"a.brain\"");
    assert_eq!(of_kind(&stage, FaultKind::Spin), []);
}

#[test]
fn twins_look_the_same_and_are_side_by_side_and_in_step() {
    let stage = Stage::new();
    // Only the first two are all three. Then come a far twin, one out of step, and another shirt.
    let rows = [0.0, 1.0, 4.0, -1.0, 5.0].map(|x| format!("\n{x},0,0,1.3,{x},0,30")).concat();
    let people = table(&stage, &format!("x,y,z,speed,goal_x,goal_y,goal_z{rows}"));
    let shot = format!("frames = [1, 49]\n{WALKER}{people}name = \"a\"\n{CAMERA}");
    stage.simulate(&shot);
    assert_eq!(faults(&stage, &[]), []);
    stage.run("cast crowd.polloi -o cast.csv");
    let cast = String::from_utf8(stage.read("cast.csv")).unwrap();
    let [heading, first] =
        [0, 1].map(|at| Vec::from_iter(cast.lines().nth(at).unwrap().split(',')));
    let row = |(agent, (phase, shirt)): (usize, (&str, &str))| {
        let identity = format!("a/{agent}");
        let cell = |(name, cell): (&&str, &&str)| match *name {
            "identity" => identity.clone(),
            "phase" => phase.into(),
            "color:shirt" => shirt.into(),
            _ => cell.to_string(),
        };
        "\n".to_owned() + &Vec::from_iter(heading.iter().zip(&first).map(cell)).join(",")
    };
    let (red, blue) = ("#c02020", "#2020c0");
    let parts = [("0", red), ("2", red), ("0", red), ("50", red), ("0", blue)];
    stage.write(
        "cast.csv",
        heading.join(",") + &String::from_iter(parts.into_iter().enumerate().map(row)),
    );
    stage.simulate(&format!("cast = \"cast.csv\"\n{shot}"));
    let twins = only(&stage, FaultKind::Twins);
    assert_eq!((twins.agent, twins.other.unwrap().0, twins.measured), (0, 1, 2.0));
    assert_eq!(faults(&stage, &[("twins", 2.0)]), []);
}
