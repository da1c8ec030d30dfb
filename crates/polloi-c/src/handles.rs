//! What is open. A handle is a number that is never given again, so a stale one finds nothing.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::outcome::{Fault, Outcome, POLLOI_STALE_HANDLE};

/// Shared by all kinds, so that one cannot pass for another.
static LAST: AtomicU64 = AtomicU64::new(0);

/// The open things of one kind. Each is cloned out, so closing it cannot pull it from another thread.
pub(crate) struct Handles<T> {
    kind: &'static str,
    open: Mutex<BTreeMap<u64, T>>,
}

impl<T: Clone> Handles<T> {
    pub const fn new(kind: &'static str) -> Self {
        Self { kind, open: Mutex::new(BTreeMap::new()) }
    }

    pub fn add(&self, item: T) -> u64 {
        let handle = LAST.fetch_add(1, Ordering::Relaxed) + 1;
        self.lock().insert(handle, item);
        handle
    }

    pub fn get(&self, handle: u64) -> Outcome<T> {
        self.lock().get(&handle).cloned().ok_or_else(|| self.stale())
    }

    pub fn take(&self, handle: u64) -> Outcome<T> {
        self.lock().remove(&handle).ok_or_else(|| self.stale())
    }

    fn lock(&self) -> MutexGuard<'_, BTreeMap<u64, T>> {
        self.open.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn stale(&self) -> Fault {
        Fault(
            POLLOI_STALE_HANDLE,
            format!("this {} has been closed, or was never opened", self.kind),
        )
    }
}
