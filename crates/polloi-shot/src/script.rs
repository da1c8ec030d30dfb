//! A shot's Python. Only the `polloi` Python package runs it, and only to simulate.

use std::path::PathBuf;

use polloi_brain::{Diagnostic, Program};
use serde::{Deserialize, Serialize};

use crate::Shot;

/// The functions that hooks and `python:` sentences name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Script {
    /// Its file's name, with no folder.
    pub name: String,
    /// Its text.
    pub text: String,
    /// Where it was read, for its imports and its tracebacks. A cache does not keep this.
    #[serde(skip)]
    pub path: Option<PathBuf>,
    /// The function that is called before the first step.
    pub on_start: Option<String>,
    /// The one that is called after each step.
    pub on_step: Option<String>,
    /// The one that is called after the last.
    pub on_end: Option<String>,
}

impl Shot {
    /// Whether it can be simulated only from Python.
    pub fn has_python(&self) -> bool {
        self.script.is_some()
    }

    /// Each function that rules call in a shot with no script, with the index of its brain.
    pub(crate) fn calls_without_a_script(&self, program: &Program) -> Vec<(usize, Diagnostic)> {
        let fault = |own: &polloi_brain::Function| {
            let message = format!("this calls `{}`, and the shot has no `script`", own.name);
            let help = "name the Python file that has the function: `script = \"rules.py\"`";
            (own.brain, Diagnostic::error(own.span, message, help))
        };
        program.functions.iter().filter(|_| self.script.is_none()).map(fault).collect()
    }
}
