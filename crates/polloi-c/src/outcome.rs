//! Errors, warnings and panics, as codes with a message.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use polloi::{Error, Job, Observer};

/// What a function returns: one of the codes that follow. After any but POLLOI_OK,
/// polloi_last_error says what is wrong and how to mend it.
pub type PolloiStatus = i32;

/// It was done.
pub const POLLOI_OK: PolloiStatus = 0;
/// A value, a name, an agent or a file was refused.
pub const POLLOI_FAILED: PolloiStatus = 1;
/// A pointer that is needed is null.
pub const POLLOI_NULL_POINTER: PolloiStatus = 2;
/// A handle was closed, or never opened.
pub const POLLOI_STALE_HANDLE: PolloiStatus = 3;
/// An array has too little room. `count` is set to what it needs, and nothing else is done.
pub const POLLOI_TOO_SMALL: PolloiStatus = 4;
/// Polloi has a bug. The simulation or the crowd can only be closed.
pub const POLLOI_PANIC: PolloiStatus = 5;

pub(crate) struct Fault(pub PolloiStatus, pub String);

pub(crate) type Outcome<T = ()> = Result<T, Fault>;

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self(POLLOI_FAILED, error.to_string())
    }
}

thread_local! {
    static ERROR: RefCell<CString> = RefCell::default();
    static WARNINGS: RefCell<CString> = RefCell::default();
}

fn c_text(text: &str) -> CString {
    CString::new(text.replace('\0', " ")).unwrap_or_default()
}

/// Does the work of a function. A panic that reached C would abort the program.
pub(crate) fn guard(work: impl FnOnce() -> Outcome) -> PolloiStatus {
    let outcome = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let cause = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
        let message = format!("Polloi panicked: {cause}\n  help: this is a bug; please report it");
        Err(Fault(POLLOI_PANIC, message))
    });
    let Err(Fault(status, message)) = outcome else { return POLLOI_OK };
    // A thread that is ending, as when `atexit` closes a handle, has nowhere to keep it.
    let _ = ERROR.try_with(|error| error.replace(c_text(&message)));
    status
}

struct Warnings(String);

impl Observer for Warnings {
    fn warning(&mut self, warning: &Error) {
        self.0 += &format!("warning: {warning}\n");
    }
}

impl Drop for Warnings {
    fn drop(&mut self) {
        let _ = WARNINGS.try_with(|warnings| warnings.replace(c_text(&self.0)));
    }
}

/// A job whose warnings are kept when it ends. With 0 `threads` it has one for each core.
pub(crate) fn job(threads: usize) -> Outcome<Job<'static>> {
    if threads > 1024 {
        let error = Error::new(format!("`threads` is {threads}")).help("use from 0 to 1024");
        return Err(error.into());
    }
    Ok(Job::new((threads > 0).then_some(threads), Warnings(String::new()))?)
}

/// The message of this thread's last error, or "". It lasts until the thread's next error.
#[unsafe(no_mangle)]
pub extern "C" fn polloi_last_error() -> *const c_char {
    ERROR.try_with(|error| error.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// The warnings from when this thread last made or finished a simulation, or "". They last until
/// it next does.
#[unsafe(no_mangle)]
pub extern "C" fn polloi_last_warnings() -> *const c_char {
    WARNINGS.try_with(|warnings| warnings.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// The library's version, which is POLLOI_VERSION if this header is its own.
#[unsafe(no_mangle)]
pub extern "C" fn polloi_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_is_a_code_with_its_message() {
        assert_eq!(guard(|| panic!("on\0purpose")), POLLOI_PANIC);
        ERROR.with_borrow(|said| assert!(said.to_string_lossy().contains("panicked: on purpose")));
    }
}
