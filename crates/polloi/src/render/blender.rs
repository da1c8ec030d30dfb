//! Finding Blender, and running the scripts of `blender/` in it.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use polloi_job::{Error, Output, Result};

/// The first is the one that is run.
const SCRIPTS: [(&str, &str); 4] = [
    ("render.py", include_str!("../../blender/render.py")),
    ("materials.py", include_str!("../../blender/materials.py")),
    ("scene.py", include_str!("../../blender/scene.py")),
    ("stage.py", include_str!("../../blender/stage.py")),
];
const VARIABLE: &str = "POLLOI_BLENDER";
const HOW_TO_GET: &str = "install Blender 4.2 or later from blender.org, or `pip install bpy`; if \
    that program or that Python is not on the PATH, name it with `--blender` or POLLOI_BLENDER. \
    `polloi preview` needs neither";
/// Importing `bpy` takes seconds, and looking for it does not.
const HAS_BPY: &str = "import importlib.util as u, sys; sys.exit(not u.find_spec('bpy'))";
/// How long Blender may be silent before the listener is asked whether to go on.
const PATIENCE: Duration = Duration::from_millis(200);
/// How many of Blender's last lines an error shows.
const QUOTED: usize = 12;

/// Blender itself, or a Python that has it as a module.
pub(super) struct Blender(PathBuf);

/// What the script says as it goes.
pub(super) enum Report<'a> {
    Nothing,
    /// Of the picture that is being rendered.
    Percent(usize),
    Warning(&'a str),
    /// The next picture is in the script's folder, with this name.
    Rendered(&'a str),
}

/// Blender is stopped if its caller gives up.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

impl Blender {
    /// The one that is named, or else in the variable, or else on the PATH.
    pub fn find(named: Option<&Path>) -> Result<Self> {
        let variable = std::env::var_os(VARIABLE).filter(|own| !own.is_empty());
        if let Some(program) = named.map(PathBuf::from).or(variable.map(PathBuf::from)) {
            return Self(program).tried().map_err(|fault| Error::new(fault).help(HOW_TO_GET));
        }
        let mut usual = ["blender", "python3", "python"].into_iter();
        usual.find_map(|name| Self(name.into()).tried().ok()).ok_or_else(|| {
            Error::new("rendering needs Blender, and there is none on the PATH").help(HOW_TO_GET)
        })
    }

    fn is_python(&self) -> bool {
        self.0.file_name().unwrap_or_default().to_string_lossy().to_lowercase().contains("python")
    }

    fn tried(self) -> std::result::Result<Self, String> {
        let question = if self.is_python() { &["-c", HAS_BPY][..] } else { &["--version"] };
        let (answer, name) = (Command::new(&self.0).args(question).output(), self.0.display());
        let answer = answer.map_err(|cause| format!("cannot run {name}: {cause}"))?;
        match self.is_python() {
            true if !answer.status.success() => Err(format!("{name} has no module `bpy`")),
            false if !String::from_utf8_lossy(&answer.stdout).contains("Blender") => {
                Err(format!("{name} is not Blender, or cannot start"))
            }
            _ => Ok(self),
        }
    }

    /// Renders a request in a folder of its own. An error from `listen` stops it.
    pub fn run(
        &self,
        folder: &Path,
        request: &serde_json::Value,
        mut listen: impl FnMut(Report) -> Result<()>,
    ) -> Result<()> {
        let request = request.to_string();
        for (name, text) in SCRIPTS.into_iter().chain([("request.json", request.as_str())]) {
            Output::save(&folder.join(name), text.as_bytes())?;
        }
        let failed = |cause| Error::new(format!("cannot run {}: {cause}", self.0.display()));
        let (mut running, lines) = self.start(&folder.join(SCRIPTS[0].0)).map_err(failed)?;
        let mut last = VecDeque::new();
        loop {
            let line = match lines.recv_timeout(PATIENCE) {
                Err(RecvTimeoutError::Disconnected) => break,
                line => line.unwrap_or_default(),
            };
            let said = line.strip_prefix("polloi ").and_then(|rest| rest.split_once(' '));
            match said {
                Some(("percent", number)) => listen(Report::Percent(number.parse().unwrap_or(0)))?,
                Some(("warning", text)) => listen(Report::Warning(text))?,
                Some(("rendered", name)) => listen(Report::Rendered(name))?,
                Some(("unfit", text)) => return Err(Error::new(text).help(HOW_TO_GET)),
                Some(("error", text)) => return Err(Error::new(text).help("export it again")),
                _ if line.is_empty() => listen(Report::Nothing)?,
                _ => last.push_back(line),
            }
            last.drain(..last.len().saturating_sub(QUOTED));
        }
        let status = running.0.wait().map_err(failed)?;
        if status.success() {
            return Ok(());
        }
        Err(Error::new(format!("Blender failed ({status}):\n{}", Vec::from(last).join("\n")))
            .help("check that there is memory, and room in the temporary folder"))
    }

    /// Starts a script, and gives the lines of both of its streams as they come.
    fn start(&self, script: &Path) -> std::io::Result<(Running, Receiver<String>)> {
        let mut command = Command::new(&self.0);
        if !self.is_python() {
            command.args(["--background", "--factory-startup"]);
            command.args(["--python-exit-code", "1", "--python"]);
        }
        let (reader, writer) = std::io::pipe()?;
        command.arg(script).env("PYTHONIOENCODING", "utf-8");
        command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
        let (running, (sender, lines)) = (Running(command.spawn()?), mpsc::channel());
        std::thread::Builder::new().spawn(move || {
            let mut lines = BufReader::new(reader).split(b'\n').map_while(|line| line.ok());
            lines.try_for_each(|line| sender.send(String::from_utf8_lossy(&line).trim_end().into()))
        })?;
        Ok((running, lines))
    }
}
