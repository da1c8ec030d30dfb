//! Builds C programs against the library, with warnings as errors, and runs them.

use std::path::{Path, PathBuf};
use std::process::Command;

fn own(file: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(file)
}

/// The folder of this test, where Cargo has also put the library.
fn built() -> PathBuf {
    std::env::current_exe().unwrap().with_file_name("")
}

/// The standard output of a command that must succeed.
fn run(command: &mut Command, folder: &Path) -> String {
    let output = command.current_dir(folder).output();
    let output = output.unwrap_or_else(|cause| panic!("cannot run {command:?}: {cause}"));
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{command:?}: {}\n{said}", output.status);
    String::from_utf8(output.stdout).unwrap()
}

/// The command, which `cargo test --workspace` has built.
fn polloi(arguments: &str, folder: &Path) -> String {
    run(Command::new(built().join("../polloi")).args(arguments.split(' ')), folder)
}

fn program(source: &str, folder: &Path) -> Command {
    let mut compiler = Command::new("cc");
    compiler.args(["-std=c99", "-Wall", "-Wextra", "-Wconversion", "-pedantic", "-Werror"]);
    compiler.arg("-I").arg(own("include")).arg(own(source)).arg("-L").arg(built());
    compiler.args(["-lpolloi_c", "-lm", "-o", "program", "-Xlinker", "-rpath", "-Xlinker"]);
    run(compiler.arg(built()), folder);
    let mut program = Command::new(folder.join("program"));
    // Cargo's path may lead to a library from an earlier build.
    program.env_remove("LD_LIBRARY_PATH").env_remove("DYLD_FALLBACK_LIBRARY_PATH");
    program
}

#[test]
fn the_example_walks_agents_through_a_set_and_the_command_reads_its_cache() {
    let folder = tempfile::tempdir().unwrap();
    let mut example = program("examples/courtyard.c", folder.path());
    let said = run(example.arg(own("examples/courtyard.obj")).arg("a.polloi"), folder.path());
    assert!(said.contains("12 of 12 arrived") && said.contains("Hips"), "{said}");
    assert!(polloi("explain a.polloi --agent 11 --frame 300", folder.path()).contains("route"));
}

#[test]
fn stepping_gives_the_bytes_of_the_command_and_misuse_is_only_an_error() {
    let folder = tempfile::tempdir().unwrap();
    let shot = "format = 1\nframes = [1, 72]\n[[agent_type]]\nname = \"walker\"\nteam = \"red\"\n\
        [[placement]]\ntype = \"walker\"\ncount = 20\narea = [[0, 0], [6, 0], [6, 6], [0, 6]]\n\
        goal_offset = [9, 0, 2]\n[[shape]]\nname = \"ball\"\nsphere = 1\nat = [8, 1, 3]\n";
    std::fs::write(folder.path().join("shot.toml"), shot).unwrap();
    run(&mut program("tests/integration/misuse.c", folder.path()), folder.path());
    polloi("simulate shot.toml -o whole.polloi", folder.path());
    let read = |name: &str| std::fs::read(folder.path().join(name)).unwrap();
    assert!(read("stepped.polloi") == read("whole.polloi"));
}
