//! Two runs at one path, and a cache that is replaced under its reader.

use std::ops::ControlFlow;

use polloi::{Crowd, ExportOptions, Job, Observer, Shot, SimulateOptions};
use polloi_crowd::{Cursor, Detail};

use crate::cache::{RESUME, busy_shot, interrupt};
use crate::stage::{Stage, WALKER, area};

/// Runs a closure at one report of progress, and goes on.
struct Meanwhile<F>(usize, F);

impl<F: FnMut()> Observer for Meanwhile<F> {
    fn progress(&mut self, _: &str, _: usize, _: usize) -> ControlFlow<()> {
        if self.0 == 0 {
            self.1();
        }
        self.0 = self.0.wrapping_sub(1);
        ControlFlow::Continue(())
    }
}

fn few(seed: u32) -> String {
    let crowd = area("a", 5, 0, "goal_offset = [0, 0, 30]");
    format!("frames = [1, 200]\nseed = {seed}\n{WALKER}{crowd}")
}

#[test]
fn a_second_simulation_is_refused_while_the_first_is_going() {
    let stage = Stage::new();
    stage.write("shot.toml", few(1));
    interrupt(&stage, 10, || assert!(stage.remarks(RESUME, 1).contains("another run is writing")));
    assert_eq!(stage.files().len(), 1, "there was no checkpoint to keep anything for");
}

#[test]
fn a_run_whose_file_is_taken_away_does_not_finish_another_run_s() {
    let stage = Stage::new();
    stage.simulate(&few(1));
    let (earlier, partial) = (stage.read("crowd.polloi"), stage.path("crowd.polloi.partial"));
    let take_over = || {
        std::fs::remove_file(&partial).unwrap();
        stage.write("crowd.polloi.partial", &earlier[..999]);
    };
    let job = &mut Job::new(Some(1), Meanwhile(9, take_over)).unwrap();
    let shot = Shot::read(&stage.path("shot.toml"), None, job).unwrap();
    let outcome = shot.simulate(&stage.path("crowd.polloi"), &SimulateOptions::default(), job);
    assert!(outcome.unwrap_err().to_string().contains("removed or replaced"));
    assert!(stage.read("crowd.polloi") == earlier && partial.exists());
}

#[test]
fn the_checkpoint_of_another_run_is_not_resumed_from() {
    let stage = Stage::new();
    // Nobody moves, so the two unfinished files differ in nothing but their shots and states.
    let shot =
        |speed| format!("frames = [1, 200]\n{WALKER}speed = {speed}\n{}", area("a", 5, 0, ""));
    let [other, own] = [1, 2].map(|speed| {
        stage.write("shot.toml", shot(speed));
        interrupt(&stage, 60, || {});
        [stage.read("crowd.polloi.partial"), stage.read("crowd.polloi.checkpoint")]
    });
    assert!(own[0].len() == other[0].len() && own[1] != other[1]);
    stage.write("crowd.polloi.checkpoint", &other[1]);
    assert!(stage.remarks(RESUME, 0).contains("starting at the beginning"));
}

#[test]
fn two_exports_to_one_path_leave_one_of_them_whole() {
    for (file, status) in [("a.csv", 0), ("a.ma", 0), ("a.glb", 0), ("a.usda", 1)] {
        let stage = Stage::new();
        stage.simulate(&few(1));
        let mut options = ExportOptions::default();
        (options.frames, options.bodies) = (Some(1..=12), false);
        options.usd.clip_frames = (file == "a.usda").then_some(4);
        let (crowd, mut reports) = (Crowd::open(&stage.path("crowd.polloi")).unwrap(), 0);
        let export = |job: &mut Job| {
            crowd.export(&stage.path(file), &options, job).unwrap();
            stage.files()
        };
        let alone = export(&mut Job::new(Some(1), polloi::Silent).unwrap());
        let other = || {
            let said = stage.remarks(&format!("export crowd.polloi -o {file} --agents 0"), status);
            assert_eq!(said.contains("another run is writing"), status == 1, "{said}");
            reports += 1;
        };
        assert!(export(&mut Job::new(Some(1), Meanwhile(1, other)).unwrap()) == alone, "{file}");
        assert_eq!(reports, 1);
    }
}

#[test]
fn an_open_cache_outlives_a_new_simulation() {
    let stage = Stage::new();
    stage.simulate(&few(1));
    std::fs::copy(stage.path("crowd.polloi"), stage.path("copy.polloi")).unwrap();
    let [open, copy] =
        ["crowd.polloi", "copy.polloi"].map(|name| Crowd::open(&stage.path(name)).unwrap());
    stage.simulate("frames = [1, 1]");
    assert_eq!(open.joints(3, 90.5).unwrap(), copy.joints(3, 90.5).unwrap());
}

#[test]
fn a_cache_that_is_overwritten_in_place_gives_what_it_had_or_says_so() {
    let stage = Stage::new();
    stage.simulate(&format!("seed = 2\n{}", busy_shot(150)));
    let other = stage.read("crowd.polloi");
    stage.simulate(&busy_shot(150));
    let whole = stage.read("crowd.polloi");
    let pose = |crowd: &polloi_crowd::Crowd, frame: i32| {
        let (mut cursor, at) = (Cursor::all(crowd).remove(2), f64::from(frame));
        let played = cursor.seek(crowd, at, Detail::Whole);
        let read = crowd.actors(&[599], frame..=frame).map(|own| own[0].pose(at));
        [played.map(|()| crowd.actor_at(&cursor, 599, at).pose(at)), read]
    };
    let open = || polloi_crowd::Crowd::open(&stage.path("crowd.polloi")).unwrap();
    let expected = [9, 140].map(|frame| pose(&open(), frame));
    for bytes in [&[][..], &whole[..whole.len() / 2], &vec![0; whole.len() + 1], &other] {
        let [fresh, checked] = [open(), open()];
        checked.cache().verify().unwrap();
        stage.write("crowd.polloi", bytes);
        for crowd in [&fresh, &checked] {
            for (early, expected) in pose(crowd, 9).iter().zip(&expected[0]) {
                assert!(early.is_err() || early == expected);
            }
            for late in pose(crowd, 140) {
                let said = late.unwrap_err().to_string();
                assert!(said.contains("overwritten") && said.contains("crowd.polloi"), "{said}");
            }
        }
        stage.write("crowd.polloi", &whole);
        assert!(pose(&fresh, 140) == expected[1] && pose(&checked, 140) == expected[1]);
    }
}
