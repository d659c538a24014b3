//! Replacing a file so that a crash leaves either the old contents or the new.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use super::{draft, resolve};

const ATTEMPTS: usize = 8;

/// Writes `bytes` beside `path`, syncs them, and renames them over it.
///
/// A symbolic link is followed and permissions are kept. A device or pipe is simply written to. The drafts that killed
/// processes have left in the folder are cleared.
pub fn replace_file(path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> io::Result<()> {
    let path = path.as_ref();
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return fs::write(path, bytes);
    }
    let path = resolve(path);
    draft::clear_abandoned(folder_of(&path));
    let write = || -> io::Result<()> {
        let mut draft = draft::create(folder_of(&path))?;
        draft.as_file_mut().write_all(bytes.as_ref())?;
        if let Some(old) = &old {
            draft.as_file().set_permissions(old.permissions())?;
        }
        draft.as_file().sync_all()?;
        draft.persist(&path)?;
        Ok(())
    };
    // Another process may clear a draft just before it is locked, or from a machine that cannot see the lock.
    let is_cleared =
        |result: &io::Result<()>| result.as_ref().is_err_and(|error| error.kind() == ErrorKind::NotFound);
    (1..ATTEMPTS).map(|_| write()).find(|result| !is_cleared(result)).unwrap_or_else(write)?;
    sync_name(&path);
    Ok(())
}

/// Finds out now whether [`replace_file`] will be allowed to write beside `path`.
pub fn check_replaceable(path: &Path) -> io::Result<()> {
    tempfile::tempfile_in(folder_of(&resolve(path))).map(drop)
}

/// Makes the name of a new file survive a power cut, on the systems that can sync a folder.
pub(super) fn sync_name(path: &Path) {
    let _ = File::open(folder_of(path)).and_then(|folder| folder.sync_all());
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn leaves_only_the_new_file() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("game.txt");
        replace_file(&path, "a long first version").unwrap();
        replace_file(&path, "short").unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "short");
        assert!(replace_file(folder.path().join("missing/game.txt"), "x").is_err());
        assert!(replace_file(folder.path(), "x").is_err());
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }

    #[test]
    fn only_abandoned_drafts_are_cleared() {
        let folder = tempfile::tempdir().unwrap();
        let (live, notes) = (draft::create(folder.path()).unwrap(), folder.path().join(".draft-essay1"));
        let (_, abandoned) = draft::create(folder.path()).unwrap().keep().unwrap();
        fs::write(&notes, "mine").unwrap();
        assert!(abandoned.exists());
        replace_file(folder.path().join("game.txt"), "new").unwrap();
        assert_eq!([live.path(), &notes, &abandoned].map(Path::exists), [true, true, false]);
    }
}
