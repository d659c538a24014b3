//! What the functions for C share. They print their errors, and return a value that tells of the failure.

use std::error::Error;
use std::ffi::{CStr, c_char};
use std::path::Path;

pub type Fallible<T> = Result<T, Box<dyn Error>>;

pub fn reported<T>(result: Fallible<T>) -> Option<T> {
    result.inspect_err(|error| eprintln!("error: {error}")).ok()
}

/// Runs `work` on a path from C. An error is printed, and gives `None`.
///
/// # Safety
///
/// `path` must end with a NUL.
pub unsafe fn with_path<T>(path: *const c_char, work: impl FnOnce(&Path) -> Fallible<T>) -> Option<T> {
    // SAFETY: the caller vouches for it.
    let path = unsafe { CStr::from_ptr(path) }.to_string_lossy();
    reported(work(Path::new(&*path)))
}
