//! The file in which new contents are written, before it takes the old one's name.
//!
//! Its writer holds a lock on it, so one that nobody holds was left by a killed process.

use std::fs::{self, DirEntry, File, TryLockError};
use std::io;
use std::path::Path;
use std::time::Duration;

use tempfile::NamedTempFile;

const PREFIX: &str = ".fivefold-draft-";
/// Where there are no locks, only age shows that a draft was left behind.
const ABANDONED_AFTER: Duration = Duration::from_secs(60 * 60);

pub fn create(folder: &Path) -> io::Result<NamedTempFile> {
    // `create_new` gives the usual permissions, where a temporary file would be private.
    let draft = tempfile::Builder::new().prefix(PREFIX).make_in(folder, |name| File::create_new(name))?;
    // A draft that cannot be locked serves just as well.
    let _ = draft.as_file().try_lock();
    Ok(draft)
}

/// Removes what it can: another user's draft, say, is no reason to stop.
pub fn clear_abandoned(folder: &Path) {
    let is_draft = |entry: &DirEntry| {
        entry.file_name().as_encoded_bytes().starts_with(PREFIX.as_bytes())
            && entry.file_type().is_ok_and(|kind| kind.is_file())
    };
    for draft in fs::read_dir(folder).into_iter().flatten().flatten().filter(is_draft) {
        if File::open(draft.path()).is_ok_and(|file| is_abandoned(&file)) {
            let _ = fs::remove_file(draft.path());
        }
    }
}

fn is_abandoned(draft: &File) -> bool {
    match draft.try_lock_shared() {
        Ok(()) => true,
        Err(TryLockError::WouldBlock) => false,
        Err(TryLockError::Error(_)) => {
            let written = draft.metadata().and_then(|metadata| metadata.modified());
            written.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > ABANDONED_AFTER))
        }
    }
}
