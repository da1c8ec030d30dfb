//! The corridor map's benchmark, beside Detour where that and Recast's test set are to be had.

use crate::tools::{self, Result, cargo, read, root, target};

/// Where Debian's `librecast-dev` puts its headers.
const HEADERS: &str = "/usr/include/recastnavigation";

pub fn run() -> Result<()> {
    let mut bench = cargo("bench --locked --package polloi-nav --bench corridor --");
    let files = ["nav_test.obj", "nav_mesh_test.txt"];
    let files = files.map(|name| root().join("../shared/data/sets").join(name));
    if !std::path::Path::new(HEADERS).exists() {
        eprintln!("Detour is not installed: on Debian, it is `librecast-dev`.");
    } else if let Some(absent) = files.iter().find(|file| !file.exists()) {
        eprintln!("There is no {}: it is in Recast's demo.", absent.display());
    } else {
        let driver = target().join("bench/detour");
        std::fs::create_dir_all(target().join("bench"))?;
        let mut compiler = tools::compiler(3)?;
        compiler.args(["-isystem", HEADERS]).arg(root().join("crates/xtask/peers/detour.cpp"));
        read(compiler.args(["-lRecast", "-lDetour", "-o"]).arg(&driver))?;
        bench.args(files).arg(driver);
    }
    tools::run(&mut bench)
}
