//! `polloi task`, which a farm's workers run.

use std::ops::ControlFlow;
use std::path::PathBuf;

use clap::Args;
use polloi_farm::{Order, Step};
use polloi_job::one_of;

use super::Simulator;
use super::terminal::{remark, say};
use crate::farm::Task;
use crate::{Error, Job, Observer, Result};

#[derive(Args)]
pub struct TaskArguments {
    /// simulate, plan, export, assemble or render, in that order
    #[arg(value_parser = step)]
    step: Step,
    /// The folder that `polloi farm` wrote
    #[arg(long = "job", value_name = "DIR")]
    folder: PathBuf,
    /// The folder for all that the job makes
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// The wedge's name, in a job that has them
    #[arg(long, value_name = "NAME")]
    wedge: Option<String>,
    /// The first frame of the chunk to export or render [default: every chunk]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    frame: Option<i32>,
}

impl TaskArguments {
    pub fn obey(self, simulator: Simulator, job: &mut Job) -> Result<()> {
        let Self { step, folder, output, wedge, frame } = self;
        let outcome = Order::read(&folder, job).and_then(|order| {
            let (wedge, frame) =
                (order.wedge(wedge.as_deref())?, frame.filter(|_| step.is_chunked()));
            Task { order, wedge, step, frame, output }.run(simulator, job)
        });
        match &outcome {
            Ok(()) => say("openjd_progress: 100"),
            Err(error) => {
                say(format_args!(
                    "openjd_fail: {}",
                    error.to_string().lines().next().unwrap_or("")
                ));
            }
        }
        outcome
    }
}

fn step(text: &str) -> std::result::Result<Step, String> {
    let found = Step::ALL.into_iter().find(|own| own.name() == text);
    found.ok_or_else(|| one_of(text, &Step::ALL.map(Step::name)))
}

/// Reports in the lines that an Open Job Description session reads.
#[derive(Default)]
pub struct Session {
    task: String,
    percent: Option<usize>,
}

impl Observer for Session {
    fn progress(&mut self, task: &str, done: usize, total: usize) -> ControlFlow<()> {
        if task != self.task {
            *self = Self { task: task.into(), percent: None };
            say(format_args!("openjd_status: {task}"));
        }
        // 100 is for when the files are in their places.
        let percent = (100 * done / total.max(1)).min(99);
        if self.percent.replace(percent) != Some(percent) {
            say(format_args!("openjd_progress: {percent}"));
        }
        ControlFlow::Continue(())
    }

    fn warning(&mut self, warning: &Error) {
        remark(format_args!("warning: {warning}"));
    }

    fn note(&mut self, note: &str) {
        remark(note);
    }
}
