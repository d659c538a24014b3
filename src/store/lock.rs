//! Locks on files. Some cluster file systems have none, and a job there must still run.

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
        Err(TryLockError::Error(error)) if !means_no_locks(&error) => Err(error),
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

/// Waits until no other process holds the lock file `path`, and keeps them out until the file is closed.
pub fn wait_for_lock(path: &Path) -> io::Result<File> {
    let file = options().open(path)?;
    match file.lock() {
        Err(error) if !means_no_locks(&error) => Err(error),
        _ => Ok(file),
    }
}

/// NFS with no lock daemon answers `ENOLCK`. Some other network file systems return Linux's internal `ENOTSUPP`, which has no name in libc.
fn means_no_locks(error: &io::Error) -> bool {
    #[cfg(unix)]
    {
        const ENOTSUPP: i32 = 524;
        if matches!(error.raw_os_error(), Some(libc::ENOLCK | libc::ENOTSUP | ENOTSUPP)) {
            return true;
        }
    }
    error.kind() == io::ErrorKind::Unsupported
}

fn options() -> OpenOptions {
    let mut options = File::options();
    options.read(true).write(true).create(true).truncate(false);
    options
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn only_a_lack_of_locks_is_passed_over() {
        let is_passed_over = |code| means_no_locks(&io::Error::from_raw_os_error(code));
        assert_eq!([libc::ENOLCK, libc::ENOSYS, libc::EOPNOTSUPP, 524].map(is_passed_over), [true; 4]);
        assert_eq!([libc::EIO, libc::EBADF, libc::EWOULDBLOCK].map(is_passed_over), [false; 3]);
    }
}
