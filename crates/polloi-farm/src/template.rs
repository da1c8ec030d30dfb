//! The job template, in the 2023-09 schema with no extensions.

use serde_json::{Value, json};

use crate::{Order, Wedge};

/// One step of a job. Each waits for the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// Writes the cache.
    Simulate,
    /// Decides what holds for the whole shot, such as who is instanced.
    Plan,
    /// Writes a chunk's value clips.
    Export,
    /// Writes the top layer.
    Assemble,
    /// Writes a chunk's pictures.
    Render,
}

impl Step {
    /// In order.
    pub const ALL: [Self; 5] =
        [Self::Simulate, Self::Plan, Self::Export, Self::Assemble, Self::Render];

    /// Its name in the template and on a task's command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Simulate => "simulate",
            Self::Plan => "plan",
            Self::Export => "export",
            Self::Assemble => "assemble",
            Self::Render => "render",
        }
    }

    /// Whether it has a task for each chunk.
    pub fn is_chunked(self) -> bool {
        matches!(self, Self::Export | Self::Render)
    }
}

pub(crate) fn of(order: &Order, name: &str, wedges: &[Wedge]) -> Value {
    let mut steps: Vec<Value> = Vec::new();
    for step in Step::ALL {
        if step != Step::Render || order.options.render.is_some() {
            let mut own = step_of(step, order, wedges);
            if let Some(before) = steps.last() {
                own["dependencies"] = json!([{ "dependsOn": before["name"] }]);
            }
            steps.push(own);
        }
    }
    json!({
        "specificationVersion": "jobtemplate-2023-09",
        "name": "{{Param.Name}}",
        "description": "A Polloi crowd. What it makes is in polloi-job.json.",
        "parameterDefinitions": [
            { "name": "Name", "type": "STRING", "default": name, "description": "The job's name." },
            {
                "name": "Polloi", "type": "STRING", "default": "polloi",
                "description": "The polloi command on the workers.",
            },
            {
                "name": "JobFolder", "type": "PATH", "objectType": "DIRECTORY", "dataFlow": "IN",
                "default": ".", "description": "The folder that has polloi-job.json.",
            },
            {
                "name": "OutputFolder", "type": "PATH", "objectType": "DIRECTORY",
                "dataFlow": "INOUT", "default": "output",
                "description": "Where the cache, the USD and the pictures go.",
            },
        ],
        "steps": steps,
    })
}

/// No shell sees the arguments, and `=` keeps a value that starts with a dash from being a flag.
fn step_of(step: Step, order: &Order, wedges: &[Wedge]) -> Value {
    let mut arguments = vec![
        "task",
        step.name(),
        "--job={{Param.JobFolder}}",
        "--output={{Param.OutputFolder}}",
        "--path-mapping={{Session.PathMappingRulesFile}}",
    ];
    let mut parameters = Vec::new();
    if !order.options.wedges.is_empty() {
        let names: Vec<&str> = wedges.iter().map(|own| own.name.as_str()).collect();
        parameters.push(json!({ "name": "Wedge", "type": "STRING", "range": names }));
        arguments.push("--wedge={{Task.Param.Wedge}}");
    }
    if step.is_chunked() {
        let [first, last] = order.chunks;
        let range = format!("{first}-{last}:{}", order.options.chunk);
        parameters.push(json!({ "name": "Frame", "type": "INT", "range": range }));
        arguments.push("--frame={{Task.Param.Frame}}");
    }
    let action = json!({ "command": "{{Param.Polloi}}", "args": arguments });
    let mut own = json!({ "name": step.name(), "script": { "actions": { "onRun": action } } });
    if !parameters.is_empty() {
        own["parameterSpace"] = json!({ "taskParameterDefinitions": parameters });
    }
    own
}
