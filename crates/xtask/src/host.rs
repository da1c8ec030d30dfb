//! The stand-in Maya host, laid out as a devkit, and the real shim built against it. Linux only.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;

use crate::tools::{Result, build_libraries, compiler, program, read, root, target};

/// Maya's libraries. All but the first are generated from the headers.
const LIBRARIES: [&str; 5] =
    ["Foundation", "OpenMaya", "OpenMayaAnim", "OpenMayaRender", "OpenMayaUI"];
/// What Autodesk's own builds define.
const DEFINES: [&str; 3] = ["-D_BOOL", "-DREQUIRE_IOSTREAM", "-DLINUX"];

/// Builds whatever is out of date in `target/maya-host`.
pub fn build(python: &Path) -> Result<()> {
    if !cfg!(target_os = "linux") {
        return Err("the stand-in Maya host is built only on Linux".into());
    }
    build_libraries()?;
    let (source, folder) = (root().join("tests/maya-host"), target().join("maya-host"));
    lay_out(&source, &folder, python)?;
    read(program(python, "tests/maya-host/forwarders.py").arg(folder.join("generated")))?;
    let mut headers = program(python, "-c");
    let headers = read(headers.arg("import sysconfig; print(sysconfig.get_path('include'))"))?;

    let mut compiles = Vec::new();
    let mut objects = |group: &str, sources: Vec<PathBuf>, options: &dyn Fn(&mut Command)| {
        let mut made = Vec::new();
        for path in sources {
            let name = path.file_stem().unwrap_or_default().display();
            let object = folder.join(format!("objects/{group}-{name}.o"));
            let mut command = compiler(0)?;
            command.args(DEFINES).args(["-fPIC", "-MMD", "-c", "-I"]).arg(folder.join("include"));
            options(command.arg(&path).arg("-o").arg(&object));
            if is_stale(&object, &included(&object)) {
                compiles.push(command);
            }
            made.push(object);
        }
        Result::Ok(made)
    };
    let mut libraries = Vec::new();
    for name in LIBRARIES {
        let own = match name {
            "Foundation" => sources(&source.join("src"))?,
            _ => vec![folder.join(format!("generated/{name}.cpp"))],
        };
        libraries.push(objects("host", own, &|command| {
            command.args(["-isystem", headers.trim(), "-I"]).arg(source.join("src"));
        })?);
    }
    let mut shim = objects("shim", sources(&root().join("maya-bridge"))?, &|command| {
        command.args(["-fvisibility=hidden", "-I"]).arg(target().join("debug/include"));
    })?;
    let faulty = objects("test", sources(&source.join("faulty"))?, &|_| ())?;
    compile(compiles)?;

    for (name, objects) in LIBRARIES.iter().zip(&libraries) {
        let options = format!("-Wl,-soname,lib{name}.so");
        link(&folder.join(format!("lib/lib{name}.so")), objects, &[options])?;
    }
    shim.push(target().join("debug/libpolloi_bridge.a"));
    let mut options = vec![format!("-L{}", folder.join("lib").display())];
    options.extend(LIBRARIES.map(|name| format!("-l{name}")));
    options.push("-Wl,--no-undefined,--gc-sections,--exclude-libs,ALL".into());
    link(&folder.join("plug-ins/faulty.so"), &faulty, &options)?;
    link(&folder.join("plug-ins/polloi.so"), &shim, &options)
}

fn lay_out(source: &Path, folder: &Path, python: &Path) -> Result<()> {
    for inner in ["bin", "generated", "lib", "objects", "plug-ins"] {
        fs::create_dir_all(folder.join(inner))?;
    }
    #[cfg(unix)]
    for (from, to) in [("include", "include"), ("python", "site-packages")] {
        if fs::read_link(folder.join(to)).ok() != Some(source.join(from)) {
            fs::remove_file(folder.join(to)).ok();
            std::os::unix::fs::symlink(source.join(from), folder.join(to))?;
        }
    }
    fs::copy(source.join("bin/mayapy"), folder.join("bin/mayapy"))?;
    Ok(fs::write(folder.join("interpreter.txt"), python.as_os_str().as_encoded_bytes())?)
}

fn sources(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder)? {
        paths.push(entry?.path());
    }
    paths.retain(|path| path.extension().is_some_and(|ending| ending == "cpp"));
    paths.sort();
    Ok(paths)
}

/// The files that an object was last compiled from, by the rule that the compiler wrote for `make`.
fn included(object: &Path) -> Vec<PathBuf> {
    let rule = fs::read_to_string(object.with_extension("d")).unwrap_or_default();
    let rule = rule.replace("\\\n", "").replace("\\ ", "\0");
    rule.split_whitespace().skip(1).map(|name| name.replace('\0', " ").into()).collect()
}

fn is_stale(output: &Path, inputs: &[PathBuf]) -> bool {
    let date = |path: &Path| path.metadata().and_then(|facts| facts.modified()).ok();
    let is_newer = |input: &PathBuf| date(input).is_none_or(|own| Some(own) > date(output));
    inputs.is_empty() || inputs.iter().any(is_newer)
}

/// Runs the compilers, one on each core.
fn compile(commands: Vec<Command>) -> Result<()> {
    eprintln!("compiling {} C++ files", commands.len());
    let (waiting, failures) = (Mutex::new(commands), Mutex::new(String::new()));
    let next = || waiting.lock().ok()?.pop();
    let cores = std::thread::available_parallelism()?.get();
    std::thread::scope(|scope| {
        for _ in 0..cores {
            scope.spawn(|| {
                while let Some(mut command) = next() {
                    if let (Err(error), Ok(mut all)) = (read(&mut command), failures.lock()) {
                        all.push_str(&error.to_string());
                    }
                }
            });
        }
    });
    let failures = failures.into_inner()?;
    if failures.is_empty() { Ok(()) } else { Err(failures.into()) }
}

fn link(library: &Path, inputs: &[PathBuf], options: &[String]) -> Result<()> {
    if is_stale(library, inputs) {
        read(compiler(0)?.args(["-shared", "-o"]).arg(library).args(inputs).args(options))?;
    }
    Ok(())
}
