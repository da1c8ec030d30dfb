//! A run that is killed, or that finds no room, at chosen bytes of what it writes.
//!
//! A limit on the size of files does both, and always at the same place: the system kills one who
//! passes it, or refuses the write if its signal is ignored.

use std::process::Command;

use polloi::{Job, Shot, Silent, SimulateOptions, Simulation};

use crate::cache::{RESUME, busy_shot};
use crate::stage::{Stage, WALKER, area};

/// The bytes that `ulimit` counts as one.
const UNIT: usize = 512;

/// Runs a command whose files must stay under so many bytes, and returns its standard error.
fn stopped(stage: &Stage, arguments: &str, bytes: usize, is_killed: bool) -> String {
    let (polloi, trap) = (stage.command(arguments), if is_killed { "" } else { "trap '' XFSZ;" });
    let script = format!("{trap} ulimit -c 0; ulimit -f {}; exec \"$@\"", (bytes - 1) / UNIT);
    let mut shell = Command::new("sh");
    shell.args(["-c", &script, "sh"]).arg(polloi.get_program()).args(polloi.get_args());
    // Only then does bash count as other shells do.
    let output = shell.env("POSIXLY_CORRECT", "1").current_dir(stage.path("")).output().unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), (!is_killed).then_some(1), "{arguments} at {bytes}\n{said}");
    assert!(is_killed || (said.contains("cannot write") && said.contains("too large")), "{said}");
    said
}

#[test]
fn a_stopped_simulation_keeps_the_earlier_cache_and_resumes_to_the_same_bytes() {
    let stage = Stage::new();
    stage.simulate(&busy_shot(400));
    let (finished, whole) = (stage.files(), stage.read("crowd.polloi").len());
    let (mut resumed, earlier) = (0, b"an earlier cache");
    for (part, is_killed) in (0..=7).zip([false, true].into_iter().cycle()) {
        stage.write("crowd.polloi", earlier);
        let said = stopped(&stage, RESUME, (whole * part / 7).max(999), is_killed);
        assert!(
            stage.read("crowd.polloi") == earlier && (is_killed || said.contains("crowd.polloi"))
        );
        let can_resume = stage.path("crowd.polloi.checkpoint").exists();
        assert_eq!(
            stage.files().len(),
            2 + usize::from(can_resume) + usize::from(can_resume || is_killed)
        );
        assert_eq!(stage.remarks(RESUME, 0).contains("resumed at frame"), can_resume);
        assert!(stage.files() == finished, "at part {part}");
        resumed += usize::from(can_resume);
    }
    assert!((3..7).contains(&resumed), "{resumed}");
}

#[test]
fn a_stopped_output_keeps_the_earlier_one_and_its_litter_does_not_pile_up() {
    let few = area("a", 3, 0, "goal_offset = [0, 0, 30]");
    let source = Stage::new();
    source.simulate(&format!("frames = [1, 24]\n{WALKER}{few}"));
    let cache = source.path("crowd.polloi");
    for (verb, options) in [
        ("export", "a.csv"),
        ("export", "a.txt"),
        ("export", "a.bvh --agents 0"),
        ("export", "a.glb"),
        ("export", "a.ma"),
        ("export", "a.usda"),
        ("export", "a.usda --clip-frames 6 --no-bodies --lod-pixels 0"),
        ("preview", "a.png --size 96x64"),
        ("preview", "a.gif --size 48x32"),
        ("check", "a.html"),
    ] {
        let stage = Stage::new();
        let command = |frames| format!("{verb} {} -o {options} --frames {frames}", cache.display());
        let [earlier, later] =
            if options.contains("png") { ["1-1", "9-9"] } else { ["1-8", "2-24"] };
        stage.run(&command(later));
        let finished = stage.files();
        let largest = finished.values().map(Vec::len).max().unwrap();
        stage.run(&command(earlier));
        let before = stage.files();
        stopped(&stage, &command(later), largest, false);
        assert!(stage.files() == before, "{options}");
        let litter = [largest / 3, largest / 2].map(|bytes| {
            stopped(&stage, &command(later), bytes, true);
            let files = stage.files();
            assert!(before.iter().all(|(name, bytes)| files[name] == *bytes), "{options}");
            files.keys().filter(|name| name.extension().unwrap() == "partial").count()
        });
        assert!(litter[0] > 0 && litter[0] == litter[1], "{options}: {litter:?}");
        stage.run(&command(later));
        assert!(stage.files() == finished, "{options}");
    }
}

#[test]
fn a_program_that_steps_on_after_a_failed_write_cannot_finish_the_cache() {
    let stage = Stage::new();
    stage.simulate(&format!("frames = [1, 200]\n{WALKER}{}", area("a", 3, 0, "")));
    let (earlier, job) = (stage.read("crowd.polloi"), &mut Job::new(Some(1), Silent).unwrap());
    let shot = Shot::read(&stage.path("shot.toml"), None, job).unwrap();
    let (cache, options) = (stage.path("crowd.polloi"), SimulateOptions::default());
    let simulation = Simulation::new(&shot, Some(&cache), &options, None, job).unwrap();
    let obstacle = stage.path("crowd.polloi.checkpoint.next");
    std::fs::create_dir(&obstacle).unwrap();
    let error = (0..99).find_map(|_| simulation.step().err()).unwrap();
    std::fs::remove_dir(&obstacle).unwrap();
    assert!(error.to_string().contains("cannot write"), "{error}");
    assert!(simulation.step().is_err() && simulation.finish(job).is_err());
    assert!(stage.read("crowd.polloi") == earlier);
}
