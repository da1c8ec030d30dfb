//! No thread outlives its job, since Maya may unload the plug-in at any time between calls.

use std::process::Command;

use polloi::{Crowd, Example, ExportOptions, Job, PreviewOptions, Shot, Silent, SimulateOptions};

use crate::stage::Stage;

const ALONE: &str = "POLLOI_TEST_ALONE";

#[test]
fn nothing_starts_the_global_pool() {
    // Other tests start it, so this one needs a process of its own.
    if std::env::var_os(ALONE).is_none() {
        let mut again = Command::new(std::env::current_exe().unwrap());
        again.args(["--exact", "threads::nothing_starts_the_global_pool"]).env(ALONE, "1");
        let said = String::from_utf8(again.output().unwrap().stdout).unwrap();
        return assert!(said.contains(" 1 passed"), "{said}");
    }
    let (stage, job) = (Stage::new(), &mut Job::new(Some(2), Silent).unwrap());
    let file = Example::named("plaza").unwrap().write(&stage.path("")).unwrap();
    let cache = stage.path("crowd.polloi");
    let shot = Shot::read(&file, None, job).unwrap();
    shot.simulate(&cache, &SimulateOptions::default(), job).unwrap();

    let (crowd, mut options) = (Crowd::open(&cache).unwrap(), ExportOptions::default());
    (options.nearest, options.frames) = (Some(3), Some(1..=9));
    for name in ["crowd.ma", "crowd.usda", "crowd.glb", "crowd.csv"] {
        crowd.export(&stage.path(name), &options, job).unwrap();
    }
    let mut options = PreviewOptions::default();
    (options.frames, options.size) = (Some(1..=2), Some([32, 32]));
    for name in ["crowd.png", "crowd.gif"] {
        crowd.preview(&stage.path(name), &options, job).unwrap();
    }
    assert!(rayon::ThreadPoolBuilder::new().build_global().is_ok());
}
