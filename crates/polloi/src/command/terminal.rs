//! Progress and warnings on standard error, and results on standard output.

use std::fmt::Display;
use std::io::{IsTerminal, Write};
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use crate::{Error, Observer};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// The time between lines of progress in a log.
const LOG_INTERVAL: Duration = Duration::from_secs(2);

/// Prints a line of results. A reader that has gone away, as `head` does, is not an error.
pub fn say(line: impl Display) {
    let _ = writeln!(std::io::stdout(), "{line}");
}

/// Prints a line that is not a result.
pub fn remark(line: impl Display) {
    let _ = writeln!(std::io::stderr(), "{line}");
}

/// Shows a bar on a terminal, and a line now and then in a log.
#[derive(Default)]
pub struct Terminal {
    task: String,
    bar: Option<ProgressBar>,
    logged: Option<Instant>,
}

impl Observer for Terminal {
    fn progress(&mut self, task: &str, done: usize, total: usize) -> ControlFlow<()> {
        if task != self.task {
            *self = Self { task: task.into(), ..Self::default() };
        }
        if done >= total {
            *self = Self::default();
        } else if std::io::stderr().is_terminal() {
            let bar = self.bar.get_or_insert_with(|| {
                let style =
                    ProgressStyle::with_template("{msg:18} {bar:40} {percent:>3}%  {eta} left");
                let bar = ProgressBar::new(total as u64).with_message(task.to_owned());
                bar.with_style(style.expect("the template is valid"))
                    .with_finish(ProgressFinish::AndClear)
            });
            bar.set_position(done as u64);
        } else if self.logged.is_none_or(|last| last.elapsed() > LOG_INTERVAL) {
            self.logged = Some(Instant::now());
            remark(format_args!("{task}: {}%", 100 * done / total));
        }
        ControlFlow::Continue(())
    }

    fn warning(&mut self, warning: &Error) {
        self.note(&format!("warning: {warning}"));
    }

    fn note(&mut self, note: &str) {
        match &self.bar {
            Some(bar) => bar.suspend(|| remark(note)),
            None => remark(note),
        }
    }
}
