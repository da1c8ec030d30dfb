//! The corridor map's benchmark, beside Detour where that and Recast's test set are to be had.

use crate::peer;
use crate::tools::{self, Result, cargo, root};

pub fn run() -> Result<()> {
    let mut bench = cargo("bench --locked --package polloi-nav --bench corridor --");
    let files = ["nav_test.obj", "nav_mesh_test.txt"];
    let files = files.map(|name| root().join("../shared/data/sets").join(name));
    if let Some(absent) = files.iter().find(|file| !file.exists()) {
        eprintln!("There is no {}: it is in Recast's demo.", absent.display());
    } else {
        match peer::build_with_detour("detour", &["-lRecast", "-lDetour"]) {
            Ok(driver) => drop(bench.args(files).arg(driver)),
            Err(error) => eprintln!("{error}"),
        }
    }
    tools::run(&mut bench)
}
