//! A cache is repeatable, survives a crash, and never lies about being damaged.

use std::ops::ControlFlow;

use polloi::{Job, Observer, Shot, SimulateOptions};

use crate::stage::{Stage, WALKER, area};

/// Six hundred who meet between walls, some of whom leave.
pub fn busy_shot(frames: u32) -> String {
    let set = "[[ground]]\npolygon = [[-1, -1], [45, -1], [45, 11], [-1, 11]]\n\
        [[spot]]\nname = \"exit\"\nat = [20, 0, 5]\nremove = true\n";
    let crowds = [
        (0, "goal_offset = [30, 0, 0]"),
        (11, "goal = \"exit\""),
        (22, ""),
        (33, "goal_offset = [-30, 0, 0]"),
    ];
    let crowds = crowds.map(|(x, goal)| area(&format!("from {x}"), 150, x, goal)).concat();
    format!("frames = [1, {frames}]\npreroll = 0.5\n{WALKER}speed = [1, 3]\n{set}{crowds}")
}

#[test]
fn the_bytes_are_the_same_on_any_thread_count_and_instruction_set() {
    let stage = Stage::new();
    stage.simulate(&busy_shot(300));
    let sets = polloi::instruction_sets().into_iter().map(|set| format!("--instructions {set}"));
    for option in sets.chain([1, 2, 5].map(|threads| format!("--threads {threads}"))) {
        stage.run(&format!("simulate shot.toml -o other.polloi {option}"));
        assert!(stage.read("other.polloi") == stage.read("crowd.polloi"), "{option}");
    }
    assert!(
        stage
            .remarks("simulate shot.toml -o other.polloi --instructions mmx", 1)
            .contains("`scalar`")
    );
}

#[test]
fn it_is_compact_and_holds_no_path() {
    let (stage, elsewhere) = (Stage::new(), Stage::new());
    let sizes = [241, 481].map(|frames| {
        stage.simulate(&format!("fps = 10\n{}", busy_shot(frames)));
        stage.read("crowd.polloi").len()
    });
    assert!(sizes[1] - sizes[0] < 12 * 600 * 240);
    elsewhere.run(&format!("simulate {} -o there.polloi", stage.path("shot.toml").display()));
    assert!(elsewhere.read("there.polloi") == stage.read("crowd.polloi"));
}

/// Runs a closure at one step of the simulation, and then stops it.
struct StopAt<F>(usize, F);

impl<F: FnMut()> Observer for StopAt<F> {
    fn progress(&mut self, _: &str, done: usize, _: usize) -> ControlFlow<()> {
        if done < self.0 {
            return ControlFlow::Continue(());
        }
        self.1();
        ControlFlow::Break(())
    }
}

pub fn interrupt(stage: &Stage, step: usize, meanwhile: impl FnMut()) {
    let job = &mut Job::new(None, StopAt(step, meanwhile)).unwrap();
    let shot = Shot::read(&stage.path("shot.toml"), None, job).unwrap();
    assert!(shot.simulate(&stage.path("crowd.polloi"), &SimulateOptions::default(), job).is_err());
}

pub const RESUME: &str = "simulate shot.toml -o crowd.polloi --resume";

#[test]
fn a_killed_run_leaves_the_earlier_cache_and_resumes_to_the_same_bytes() {
    let stage = Stage::new();
    stage.simulate(&busy_shot(2));
    let earlier = stage.read("crowd.polloi");
    stage.write("shot.toml", busy_shot(12_000));
    stage.run("simulate shot.toml -o whole.polloi");
    let mut process = stage
        .command("simulate shot.toml -o crowd.polloi")
        .stderr(std::process::Stdio::null())
        .spawn()
        .unwrap();
    while !stage.path("crowd.polloi.checkpoint").exists() {
        assert!(process.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    process.kill().unwrap();
    process.wait().unwrap();
    assert!(stage.read("crowd.polloi") == earlier);
    assert!(stage.remarks(RESUME, 0).contains("resumed at frame"));
    assert!(stage.read("crowd.polloi") == stage.read("whole.polloi"));
    assert!(
        !stage.path("crowd.polloi.checkpoint").exists()
            && !stage.path("crowd.polloi.partial").exists()
    );
}

#[test]
fn resuming_starts_again_when_what_was_saved_cannot_be_trusted() {
    let stage = Stage::new();
    let spoil = |name: &str| {
        let mut bytes = stage.read(name);
        let at = bytes.len() * 9 / 10;
        bytes[at] ^= 1;
        stage.write(name, bytes);
    };
    let changes: [(&dyn Fn(), &str); 4] = [
        (&|| {}, "resumed at frame 238"),
        (&|| stage.write("shot.toml", busy_shot(301)), "starting at the beginning"),
        (&|| spoil("crowd.polloi.partial"), "starting at the beginning"),
        (&|| spoil("crowd.polloi.checkpoint"), "starting at the beginning"),
    ];
    for (change, expected) in changes {
        stage.write("shot.toml", busy_shot(300));
        interrupt(&stage, 120, || {});
        change();
        assert!(stage.remarks(RESUME, 0).contains(expected));
        stage.run("simulate shot.toml -o whole.polloi");
        assert!(stage.read("crowd.polloi") == stage.read("whole.polloi"));
    }
}

#[test]
fn damage_anywhere_is_named_and_nothing_is_written() {
    let stage = Stage::new();
    stage.simulate(&busy_shot(120));
    let whole = stage.read("crowd.polloi");
    let places = (0..24)
        .chain((1..40).map(|part| whole.len() * part / 40))
        .chain(whole.len() - 24..whole.len());
    for at in places {
        let mut flipped = whole.clone();
        flipped[at] ^= 0x10;
        for bytes in [&flipped, &whole[..at]] {
            stage.write("bad.polloi", bytes);
            let error = stage.remarks("export bad.polloi -o bad.csv --agents 0", 1);
            assert!(error.contains("bad.polloi") && error.contains("help:"), "{error}");
            assert!(!stage.path("bad.csv").exists());
        }
    }
}

#[test]
fn any_frames_and_agents_read_alone_as_they_do_together() {
    let stage = Stage::new();
    stage.frames(&busy_shot(200));
    let all = String::from_utf8(stage.read("tracks.csv")).unwrap();
    stage.run("export crowd.polloi -o part.csv --frames 119-123 --agents 599,3,255-256");
    let wanted = |row: &&str| {
        let cells: Vec<&str> = row.split(',').collect();
        ["3", "255", "256", "599"].contains(&cells[0])
            && (119..=123).contains(&cells[1].parse().unwrap())
    };
    let part = String::from_utf8(stage.read("part.csv")).unwrap();
    assert!(part.lines().count() > 10);
    assert!(part.lines().skip(1).eq(all.lines().skip(1).filter(wanted)));
}
