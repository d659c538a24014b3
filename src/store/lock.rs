//! Opening a file for one writer at a time, with any number of readers.

use std::fs::{File, OpenOptions};
use std::io;
use std::path::Path;

/// Opens or creates a file, unless another writer has it. The claim ends when the file is closed.
#[cfg(not(windows))]
pub fn open_as_sole_writer(path: &Path) -> io::Result<Option<File>> {
    use std::fs::TryLockError;

    let file = options().open(path)?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => Ok(None),
        // Some cluster file systems have no locks, and a job there must still run.
        Err(TryLockError::Error(error)) if error.kind() != io::ErrorKind::Unsupported => Err(error),
        _ => Ok(Some(file)),
    }
}

/// A lock on Windows would keep readers out too, so the file is instead shared for all but writing.
#[cfg(windows)]
pub fn open_as_sole_writer(path: &Path) -> io::Result<Option<File>> {
    use std::os::windows::fs::OpenOptionsExt;

    use windows_sys::Win32::Foundation::ERROR_SHARING_VIOLATION;
    use windows_sys::Win32::Storage::FileSystem::{FILE_SHARE_DELETE, FILE_SHARE_READ};

    match options().share_mode(FILE_SHARE_READ | FILE_SHARE_DELETE).open(path) {
        Err(error) if error.raw_os_error() == Some(ERROR_SHARING_VIOLATION.cast_signed()) => Ok(None),
        opened => opened.map(Some),
    }
}

fn options() -> OpenOptions {
    let mut options = File::options();
    options.read(true).write(true).create(true).truncate(false);
    options
}
