//! The pointers that C passes. Only C makes these, and the header asks of it that each be null, or
//! valid for what its function says until that returns.

use std::ffi::{CStr, c_char};
use std::path::Path;

use crate::outcome::{Fault, Outcome, POLLOI_FAILED, POLLOI_NULL_POINTER, POLLOI_TOO_SMALL};

fn null(name: &str) -> Fault {
    Fault(POLLOI_NULL_POINTER, format!("`{name}` is a null pointer"))
}

/// UTF-8 that ends in a zero.
#[repr(transparent)]
pub struct Text(*const c_char);

impl Text {
    pub fn optional(&self, name: &str) -> Outcome<Option<&str>> {
        // SAFETY: it is not null, so the caller has given a string.
        let text = (!self.0.is_null()).then(|| unsafe { CStr::from_ptr(self.0) }.to_str());
        text.transpose().map_err(|_| Fault(POLLOI_FAILED, format!("`{name}` is not UTF-8")))
    }

    pub fn get(&self, name: &str) -> Outcome<&str> {
        self.optional(name)?.ok_or_else(|| null(name))
    }

    pub fn path(&self, name: &str) -> Outcome<&Path> {
        self.get(name).map(Path::new)
    }
}

/// Three numbers.
#[repr(transparent)]
pub struct Triple(*const [f64; 3]);

impl Triple {
    pub fn optional(&self) -> Option<[f64; 3]> {
        // SAFETY: it is not null, so the caller has given three numbers.
        (!self.0.is_null()).then(|| unsafe { self.0.read_unaligned() })
    }

    pub fn get(&self, name: &str) -> Outcome<[f64; 3]> {
        self.optional().ok_or_else(|| null(name))
    }
}

/// Where one result goes.
#[repr(transparent)]
pub struct Out<T>(*mut T);

impl<T> Out<T> {
    /// What writes it. Getting this first means that a null pointer changes nothing.
    pub fn writer(self, name: &str) -> Outcome<impl FnOnce(T) + use<T>> {
        // SAFETY: it is not null, so the caller has given room for one.
        let write = move |value: T| unsafe { self.0.write_unaligned(value) };
        if self.0.is_null() { Err(null(name)) } else { Ok(write) }
    }
}

/// Where a list of results goes.
#[repr(transparent)]
pub struct Array<T>(*mut T);

impl<T: Copy> Array<T> {
    /// Writes their count, and then the items if they fit in the `capacity` that came with it.
    pub fn fill(self, name: &str, capacity: usize, count: Out<usize>, items: &[T]) -> Outcome {
        if self.0.is_null() && capacity > 0 {
            return Err(null(name));
        }
        count.writer("count")?(items.len());
        if items.len() > capacity {
            let message = format!("`{name}` has room for {capacity}, and needs {}", items.len());
            return Err(Fault(POLLOI_TOO_SMALL, message));
        }
        for (at, &item) in items.iter().enumerate() {
            // SAFETY: it is not null, and the caller has given room for `capacity` of them.
            unsafe { self.0.add(at).write_unaligned(item) };
        }
        Ok(())
    }
}

impl Array<c_char> {
    /// The same for one of some joints' names, with the zero that ends it.
    pub fn fill_with_name(
        self,
        capacity: usize,
        count: Out<usize>,
        names: &[impl AsRef<str>],
        joint: usize,
    ) -> Outcome {
        let name = names.get(joint).ok_or_else(|| {
            Fault(
                POLLOI_FAILED,
                format!("there is no joint {joint}: the agent has {}", names.len()),
            )
        })?;
        let text = Vec::from_iter(name.as_ref().bytes().chain([0]).map(|byte| byte as c_char));
        self.fill("name", capacity, count, &text)
    }
}
