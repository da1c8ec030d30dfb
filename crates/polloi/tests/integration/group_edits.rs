//! Dragging, stitching and merging groups.

use glam::{DVec3, Vec3Swizzles};
use polloi_crowd::Crowd;
use polloi_job::{Job, Silent};

use crate::stage::{Frames, Stage, WALKER, closest_pair};
use crate::trial::{STEERED, Setup, greatest, least, within};

const EXPORT: &str = "export crowd.polloi -o tracks.csv --layer layer.toml";

/// Nine who march from a point for ten seconds, and then `rest`.
fn march(setup: Setup, [x, z]: [f64; 2], heading: f64, rest: &str) -> String {
    let space = if setup.foreign { "units = \"cm\"\nup = \"z\"\n" } else { "" };
    let (sine, cosine) = libm::sincos(heading.to_radians());
    let goal =
        format!("name = \"band\"\ngoal_offset = {}", setup.point(40.0 * sine, 40.0 * cosine));
    let (band, speed) = (setup.block(9, [x, z], heading, &goal), setup.length(1.3));
    format!(
        "frames = [1, 240]\nstep = {}\n{space}{WALKER}speed = {speed}\n{band}{rest}",
        setup.step
    )
}

fn pin(agent: &str, frame: i32, at: DVec3) -> String {
    format!("[[drag.pins]]\nagent = {agent}\nframe = {frame}\nat = {at}\n")
}

/// The table under a layer, and the warnings.
fn edited(stage: &Stage, layer: &str) -> (Frames, String) {
    stage.write("layer.toml", layer);
    let said = stage.remarks(EXPORT, 0);
    (stage.exported_tracks(), said)
}

fn refused(stage: &Stage, layer: &str, expected: &[&str]) {
    stage.write("layer.toml", layer);
    let said = stage.remarks(EXPORT, 1);
    assert!(expected.iter().all(|words| said.contains(words)), "{expected:?}\n{said}");
}

/// Checks that under the layer nobody's feet slide, and no joint pops.
fn assert_natural(stage: &Stage) {
    let job = &mut Job::new(Some(1), Silent).unwrap();
    let layer = polloi_io::layer::read(&stage.path("layer.toml")).unwrap();
    let crowd = Crowd::open(&stage.path("crowd.polloi")).unwrap();
    let crowd = polloi_io::layer::apply(&crowd, &[layer], job).unwrap();
    let (frames, agents) = (crowd.shot().timing.frames(), 0..crowd.shot().agents.len());
    for actor in crowd.actors(&Vec::from_iter(agents.step_by(4)), frames.clone()).unwrap() {
        let poses = Vec::from_iter(frames.clone().map(|at| actor.joints(&actor.pose(at.into()))));
        let joints = &actor.character().skeleton.joints;
        let feet = (0..joints.len())
            .filter(|&at| ["Foot", "Toe"].iter().any(|it| joints[at].name.contains(it)));
        let slide =
            |two: &[Vec<DVec3>]| least(feet.clone().map(|at| two[0][at].distance(two[1][at])));
        let slide = poses.windows(2).map(slide).sum::<f64>() * 24.0 / poses.len() as f64;
        let jolt = |three: &[Vec<DVec3>]| {
            greatest(
                (0..joints.len())
                    .map(|at| (three[0][at] + three[2][at] - 2.0 * three[1][at]).length()),
            )
        };
        within!(slide, 0.0..0.08, actor.number);
        within!(greatest(poses.windows(3).map(jolt)) * 576.0, 0.0..120.0, actor.number);
    }
}

#[test]
fn a_drag_meets_its_pins_and_leaves_holds_and_others_as_they_were() {
    for setup in [STEERED, Setup { step: 0.2, foreign: true, ..STEERED }] {
        let stage = Stage::new();
        let before =
            stage.frames(&march(setup, [0.0; 2], 0.0, &setup.block(2, [2.7, 9.0], 0.0, "")));
        let (metre, aside) = (setup.length(1.0), DVec3::X * setup.length(2.5));
        let pins = [(0, 110), (7, 240)]
            .map(|(agent, frame)| (agent, frame, before[&frame][&agent].at + aside));
        let written = pins.map(|(agent, frame, at)| pin(&format!("\"band/{agent}\""), frame, at));
        let layer = format!("[[drag]]\nplacement = \"band\"\nhold = [1, 20]\n{}", written.concat());
        let (after, said) = edited(&stage, &layer);
        assert!(!said.contains("collision"), "{said}");
        for (agent, frame, at) in pins {
            within!(after[&frame][&agent].at.distance(at) / metre, 0.0..0.01, setup);
        }
        for (frame, agent) in (1..=20).flat_map(|frame| (0..9).map(move |agent| (frame, agent))) {
            within!(
                after[&frame][&agent].at.distance(before[&frame][&agent].at) / metre,
                0.0..0.01,
                setup
            );
        }
        assert!(
            before.iter().all(|(frame, rows)| (9..11).all(|own| after[frame][&own] == rows[&own]))
        );
        within!(
            greatest(
                (0..9).map(|own| (after[&20][&own].heading - before[&20][&own].heading).abs())
            ),
            0.0..1.0,
            setup
        );
        within!(closest_pair(&after) / metre, 0.45.., setup);
        assert_natural(&stage);
    }
}

#[test]
fn a_pin_that_is_moved_gives_what_it_would_have_at_first() {
    let (stage, job) = (Stage::new(), &mut Job::new(Some(1), Silent).unwrap());
    stage.simulate(&march(STEERED, [0.0; 2], 0.0, &STEERED.block(4, [40.0, 6.0], 0.0, "")));
    let plain = Crowd::open(&stage.path("crowd.polloi")).unwrap();
    let mut drag = |crowd: &Crowd, x: f64| {
        let pin = pin("0", 120, DVec3::new(x, 0.0, 6.0));
        stage.write("layer.toml", format!("[[drag]]\nplacement = \"band\"\n{pin}"));
        let layer = polloi_io::layer::read(&stage.path("layer.toml")).unwrap();
        polloi_io::layer::apply(crowd, &[layer], job).unwrap()
    };
    let samples = |crowd: Crowd| {
        Vec::from_iter(crowd.tracks(&[0, 4, 8], 0..100).unwrap().into_iter().map(|own| own.samples))
    };
    let first = drag(&plain, 2.0);
    for x in [3.0, 39.0] {
        assert!(samples(drag(&first, x)) == samples(drag(&plain, x)), "{x}");
    }
}

#[test]
fn pins_that_cannot_all_hold_are_named() {
    let stage = Stage::new();
    stage.simulate(&march(STEERED, [0.0; 2], 0.0, ""));
    let (here, there) = (DVec3::new(4.0, 0.0, 5.0), DVec3::new(9.0, 0.0, 5.0));
    let drag = |rest: &str, pins: &[String]| format!("[[drag]]\n{rest}\n{}", pins.concat());
    let both =
        "pin 2 (agent 1, `band/1` on frame 90) contradicts pin 1 (agent 1, `band/1` on frame 90)";
    refused(&stage, &drag("", &[pin("1", 90, here), pin("1", 90, there)]), &[both, "layer.toml:7"]);
    refused(
        &stage,
        &drag("", &[pin("1", 90, here), pin("2", 90, here)]),
        &["band/1", "band/2", "one place"],
    );
    refused(
        &stage,
        &drag("hold = [90]", &[pin("1", 90, here)]),
        &["pin 1", "the hold on frame 90"],
    );
    refused(&stage, &drag("", &[pin("1", 241, here)]), &["frame 241", "from 1 to 240"]);
    refused(&stage, &drag("agents = [0]", &[pin("1", 90, here)]), &["not in the dragged group"]);
    let (_, said) = edited(&stage, &drag("", &[pin("1", 90, here), pin("1", 92, there)]));
    assert!(
        said.contains("contradicts pin 1") && said.contains("agents 0-8 unnaturally fast"),
        "{said}"
    );
    let (after, said) =
        edited(&stage, &drag("", &[pin("\"band/40\"", 9, there), pin("1", 90, here)]));
    assert!(said.contains("pin 1 is left out: `band/40`"), "{said}");
    within!(after[&90][&1].at.distance(here), 0.0..0.01, "the other pin");
}

#[test]
fn a_dragged_group_keeps_to_a_slope_and_out_of_walls_and_shapes_or_is_warned_of() {
    let stage = Stage::new();
    stage.write(
        "ramp.obj",
        "v -5 -0.5 -9\nv 4 0.4 -9\nv 4 0.4 50\nv -5 -0.5 50\nf 1 3 2\nf 1 4 3\n",
    );
    let set = "[[ground]]\nmesh = \"ramp.obj\"\n[[shape]]\nname = \"post\"\nbox = [0.6, 4, 0.6]\n\
               keys = [{ frame = 1, at = [2.4, 1, 9] }]\n";
    let before = stage.frames(&march(STEERED, [0.0; 2], 0.0, set));
    let (&agent, row) = before[&120].iter().min_by(|a, b| a.1.at.x.total_cmp(&b.1.at.x)).unwrap();
    let drag = |x: f64| {
        format!("[[drag]]\nhold = [1, 240]\n{}", pin(&agent.to_string(), 120, row.at.with_x(x)))
    };
    let (after, said) = edited(&stage, &drag(2.2));
    assert!(!said.contains("wall") && closest_pair(&after) > 0.45, "{said}");
    for row in after.values().flat_map(|rows| rows.values()) {
        let from_post = ((row.at.xz() - glam::dvec2(2.4, 9.0)).abs() - 0.3).max(glam::DVec2::ZERO);
        assert!(
            row.at.x < 3.78
                && from_post.length() > 0.22
                && (row.at.y - 0.1 * row.at.x).abs() < 0.01,
            "{row:?}"
        );
    }
    let (_, said) = edited(&stage, &drag(5.0));
    assert!(said.contains("in a wall or off the ground within frames"), "{said}");
}

#[test]
fn stitches_carry_a_group_on_with_its_own_motion_or_another_caches() {
    let stage = Stage::new();
    let other = Setup { step: 0.05, foreign: true, ..STEERED };
    stage.write("other.toml", march(other, [900.0, 300.0], 120.0, ""));
    stage.run("simulate other.toml -o other.polloi");
    let before = stage.frames(&march(STEERED, [0.0; 2], 0.0, ""));
    let layer = "[[stitch]]\nframes = [1, 120]\n[[stitch]]\ncache = \"other.polloi\"\n";
    let (after, said) = edited(&stage, layer);
    assert!(!said.contains("warning"), "{said}");
    assert!(before.iter().all(|(frame, rows)| after[frame] == *rows));
    within!(after.len(), 598..=604, "frames");
    for (one, next) in after.values().zip(after.values().skip(1)) {
        for (one, next) in one.values().zip(next.values()) {
            within!((next.at - one.at).distance(DVec3::Z * 1.3 / 24.0) * 24.0, 0.0..0.2, next);
        }
    }
    assert_natural(&stage);
    refused(
        &stage,
        "[[stitch]]\nto = [\"0-3\"]",
        &["9 agents cannot carry on with the motion of 4"],
    );
    refused(&stage, "[[stitch]]\ncache = \"gone.polloi\"", &["gone.polloi", "layer.toml:2"]);
    let (_, said) = edited(&stage, "[[stitch]]\nagents = [\"0-2\"]");
    assert!(said.contains("no more motion for agents 3-8"), "{said}");
}

#[test]
fn merged_agents_give_way_to_those_who_are_there() {
    let stage = Stage::new();
    let other = Setup { step: 0.05, foreign: true, ..STEERED };
    stage.write(
        "other.toml",
        march(other, [907.0, 304.0], 0.0, "").replace("speed", "size = 0.9\nspeed"),
    );
    stage.run("simulate other.toml -o other.polloi");
    let before = stage.frames(&march(STEERED, [0.0; 2], 0.0, ""));
    let (after, said) =
        edited(&stage, "[[merge]]\ncache = \"other.polloi\"\nby = [-900, 0, -300]\ndegrees = -90");
    assert!(!said.contains("collision"), "{said}");
    assert!(
        before.iter().all(|(frame, rows)| rows.iter().all(|(own, row)| after[frame][own] == *row))
    );
    within!(closest_pair(&after), 0.4.., "merged");
    for agent in 9..18 {
        within!(after[&1][&agent].at.x - after[&240][&agent].at.x, 12.0..14.0, agent);
    }
    assert_natural(&stage);
}
