//! Calling Polloi from Python: the interpreter lock, progress, and errors in both directions.

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use polloi::{Job, Observer};
use pyo3::prelude::*;

pyo3::import_exception!(polloi._error, Error);

/// The time between looks for Ctrl-C when nobody listens. Each must wait for the interpreter lock.
const LOOKS: Duration = Duration::from_millis(50);

/// An exception of Python's that is on its way out through Polloi.
enum Raised {
    /// It is raised again as it was.
    Interruption(PyErr),
    /// Polloi's error has its words, and more. This is what caused it.
    Cause(Option<PyErr>),
}

thread_local! {
    // Polloi calls observers and scripts only on the thread that called it.
    static RAISED: RefCell<Option<Raised>> = const { RefCell::new(None) };
}

/// Does work without the interpreter lock. Its error, or its panic, becomes an exception.
pub fn released<T: Send>(
    python: Python,
    work: impl FnOnce() -> polloi::Result<T> + Send,
) -> PyResult<T> {
    let outcome = python.detach(|| catch_unwind(AssertUnwindSafe(work)));
    match (outcome, RAISED.take()) {
        (_, Some(Raised::Interruption(exception))) => Err(exception),
        (Ok(Ok(value)), _) => Ok(value),
        (Ok(Err(error)), raised) => {
            let exception = Error::new_err(error.to_string());
            if let Some(Raised::Cause(cause)) = raised {
                exception.set_cause(python, cause);
            }
            Err(exception)
        }
        (Err(panic), _) => {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("a panic");
            Err(Error::new_err(format!("a fault in Polloi: {text}\n  help: please report it")))
        }
    }
}

/// Calls Python from within [`released`] work.
pub fn attached<T>(work: impl FnOnce(Python) -> PyResult<T>) -> polloi::Result<T> {
    Python::attach(|python| {
        work(python).map_err(|exception| {
            let error = polloi::Error::new(exception.value(python).to_string());
            RAISED.set(Some(if exception.is_instance_of::<Error>(python) {
                Raised::Cause(exception.cause(python))
            } else {
                Raised::Interruption(exception)
            }));
            error
        })
    })
}

/// The attributes of a `polloi._job.Job`.
#[derive(FromPyObject)]
pub struct Watcher {
    threads: Option<usize>,
    progress: Option<Py<PyAny>>,
    warn: Py<PyAny>,
    note: Py<PyAny>,
}

impl Watcher {
    /// Does [`released`] work that reports to this, and that Ctrl-C stops.
    pub fn run<T: Send>(
        self,
        python: Python,
        work: impl FnOnce(&mut Job) -> polloi::Result<T> + Send,
    ) -> PyResult<T> {
        let threads = self.threads;
        released(python, || {
            work(&mut Job::new(threads, Reports { watcher: self, looked: Instant::now() })?)
        })
    }
}

struct Reports {
    watcher: Watcher,
    looked: Instant,
}

/// Calls Python unless an exception is already on its way, and says whether one now is.
fn tell(call: impl FnOnce(Python) -> PyResult<()>) -> ControlFlow<()> {
    if RAISED.with_borrow(Option::is_some) {
        return ControlFlow::Break(());
    }
    Python::attach(call).map_or_else(
        |exception| {
            RAISED.set(Some(Raised::Interruption(exception)));
            ControlFlow::Break(())
        },
        ControlFlow::Continue,
    )
}

impl Observer for Reports {
    fn progress(&mut self, task: &str, done: usize, total: usize) -> ControlFlow<()> {
        let listener = self.watcher.progress.as_ref();
        let is_quiet = listener.is_none() && RAISED.with_borrow(Option::is_none);
        if is_quiet && self.looked.elapsed() < LOOKS {
            return ControlFlow::Continue(());
        }
        self.looked = Instant::now();
        tell(|python| {
            python.check_signals()?;
            listener.map_or(Ok(()), |own| own.call1(python, (task, done, total)).map(drop))
        })
    }

    fn warning(&mut self, warning: &polloi::Error) {
        let _ = tell(|python| self.watcher.warn.call1(python, (warning.to_string(),)).map(drop));
    }

    fn note(&mut self, note: &str) {
        let _ = tell(|python| self.watcher.note.call1(python, (note,)).map(drop));
    }
}
