//! The threads that a task runs on, and who hears how it goes.

use std::ops::ControlFlow;
use std::sync::Arc;

use crate::{Error, Pool, Result};

/// Hears how a task goes. It is only ever called on the thread that started the task.
pub trait Observer {
    /// `done` of `total` parts of `task` are finished. `Break` stops the task with an error, and
    /// leaves earlier output as it was.
    fn progress(&mut self, task: &str, done: usize, total: usize) -> ControlFlow<()> {
        let _ = (task, done, total);
        ControlFlow::Continue(())
    }

    /// Something in the input is suspect, and the task goes on.
    fn warning(&mut self, warning: &Error) {
        let _ = warning;
    }

    /// Something worth knowing, such as the frame at which a run resumed.
    fn note(&mut self, note: &str) {
        let _ = note;
    }
}

/// An observer that ignores everything.
#[derive(Clone, Copy, Debug, Default)]
pub struct Silent;

impl Observer for Silent {}

/// A pool of threads and an observer, lent to each task in turn.
///
/// The threads are the job's own, and end when it is dropped, with any simulation made with it.
pub struct Job<'a> {
    pool: Arc<Pool>,
    observer: Box<dyn Observer + 'a>,
}

impl<'a> Job<'a> {
    /// A job on this many threads, or on every core for `None`.
    pub fn new(threads: Option<usize>, observer: impl Observer + 'a) -> Result<Self> {
        Ok(Self { pool: Arc::new(Pool::new(threads)?), observer: Box::new(observer) })
    }

    /// Runs `work` with its parallel iterators on this job's threads.
    #[doc(hidden)]
    pub fn run<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        self.pool.run(work)
    }

    /// Its threads, for what outlasts one task.
    #[doc(hidden)]
    pub fn pool(&self) -> Arc<Pool> {
        self.pool.clone()
    }

    /// Reports progress, and fails if the observer wants to stop.
    #[doc(hidden)]
    pub fn progress(&mut self, task: &str, done: usize, total: usize) -> Result<()> {
        match self.observer.progress(task, done, total) {
            ControlFlow::Continue(()) => Ok(()),
            ControlFlow::Break(()) => Err(Error::new(format!("stopped while {task}"))),
        }
    }

    /// Reports a warning.
    #[doc(hidden)]
    pub fn warn(&mut self, warning: &Error) {
        self.observer.warning(warning);
    }

    /// Reports a note.
    #[doc(hidden)]
    pub fn note(&mut self, note: &str) {
        self.observer.note(note);
    }
}
