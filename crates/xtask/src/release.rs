//! The wheel, and the check that it installs and runs the examples at their full size.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::tools::{self, Result, program, read, root, run, target};

const PROGRAMS: &str = if cfg!(windows) { "Scripts" } else { "bin" };

/// pip, with one folder for all that it compiles, so that a second build reuses the dependencies.
pub fn pip(python: &Path, arguments: &str) -> Command {
    let mut command = program(python, &format!("-m pip --disable-pip-version-check {arguments}"));
    command.env("CARGO_TARGET_DIR", target().join("wheel")).env_remove("PYTHONPATH");
    command
}

/// Builds the wheel in `target/dist`.
pub fn wheel(python: &Path) -> Result<PathBuf> {
    let folder = target().join("dist");
    fs::remove_dir_all(&folder).ok();
    run(pip(python, "wheel --no-deps . --wheel-dir").arg(&folder))?;
    let wheel = fs::read_dir(&folder)?.next().ok_or("pip built no wheel")??.path();
    if !wheel.to_string_lossy().contains("-cp310-abi3-") {
        return Err(format!("{} is not for Python 3.10 and later", wheel.display()).into());
    }
    Ok(wheel)
}

pub fn check() -> Result<()> {
    if !read(&mut program("git", "status --porcelain --untracked-files=no"))?.is_empty() {
        return Err("commit your changes first, since the git URL installs the last commit".into());
    }
    crate::licences::write_notices()?;
    let python = tools::python()?;
    let wheel = wheel(&python)?;
    let scratch = std::env::temp_dir().join(format!("polloi-release-{}", std::process::id()));
    eprintln!("Working in {}, which is kept if anything fails.", scratch.display());

    let from_wheel = Install::new(&python, scratch.join("wheel"), &wheel.to_string_lossy())?;
    from_wheel.run_both_kinds()?;
    let path = root().to_string_lossy().replace('\\', "/").replace(' ', "%20");
    let url = format!("git+file:///{}", path.trim_start_matches('/'));
    Install::new(&python, scratch.join("git"), &url)?.run_both_kinds()?;

    let mut failed = Vec::new();
    let listed = read(&mut from_wheel.command("polloi", "new"))?;
    for name in listed.lines().filter_map(|line| line.split_whitespace().next()) {
        if let Err(error) = from_wheel.run_example(name) {
            failed.push(format!("{name}: {error}"));
        }
    }
    if !failed.is_empty() {
        return Err(failed.join("\n").into());
    }
    fs::remove_dir_all(scratch)?;
    println!(
        "\nBoth installs work, and every example runs and passes its check. The wheel is {}.",
        wheel.display()
    );
    Ok(())
}

/// A folder with a new virtual environment in it.
struct Install(PathBuf);

impl Install {
    fn new(python: &Path, folder: PathBuf, source: &str) -> Result<Self> {
        run(program(python, "-m venv").arg(folder.join("venv")))?;
        let install = Self(folder);
        run(pip(&install.programs().join("python"), "install")
            .arg(source)
            .current_dir(&install.0))?;
        Ok(install)
    }

    fn programs(&self) -> PathBuf {
        self.0.join("venv").join(PROGRAMS)
    }

    fn command(&self, name: &str, arguments: &str) -> Command {
        let mut command = program(self.programs().join(name), arguments);
        command.current_dir(&self.0).env_remove("PYTHONPATH");
        command
    }

    /// The command and the package.
    fn run_both_kinds(&self) -> Result<()> {
        ["hills", "soccer"].into_iter().try_for_each(|name| self.run_whole(name))?;
        let code =
            "import polloi; assert polloi.Crowd('hills-output/hills.polloi').poses(0, 1).joints";
        run(self.command("python", "-c").arg(code))
    }

    fn run_whole(&self, name: &str) -> Result<()> {
        run(&mut self.command("polloi", &format!("run {name}")))?;
        let folder = self.0.join(format!("{name}-output"));
        for file in ["polloi", "png", "ma", "usda"].map(|own| folder.join(format!("{name}.{own}")))
        {
            if !file.metadata().is_ok_and(|facts| facts.len() > 0) {
                return Err(format!("{} is missing or empty", file.display()).into());
            }
        }
        Ok(())
    }

    /// `polloi run`, `polloi check` with its default limits, and then the commands on the example's page.
    fn run_example(&self, name: &str) -> Result<()> {
        self.run_whole(name)?;
        run(&mut self.command("polloi", &format!("check {name}-output/{name}.polloi")))?;
        fs::remove_dir_all(self.0.join(format!("{name}-output")))?;
        let page = fs::read_to_string(root().join("examples").join(name).join("README.md"))?;
        let folder = self.0.join("pages").join(name);
        fs::create_dir_all(&folder)?;
        let others = std::env::var_os("PATH").unwrap_or_default();
        let path = std::env::join_paths(
            [self.programs()].into_iter().chain(std::env::split_paths(&others)),
        )?;
        for block in page.split("```sh\n").skip(1).filter_map(|rest| rest.split("```").next()) {
            let mut shell = program("sh", "-ec");
            run(shell.arg(block).current_dir(&folder).env("PATH", &path).env_remove("PYTHONPATH"))?;
        }
        Ok(fs::remove_dir_all(folder)?)
    }
}
