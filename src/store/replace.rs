//! Replacing a file so that a crash leaves either the old contents or the new.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use super::resolve;

const DRAFT_PREFIX: &str = ".fivefold-draft-";

/// Writes `bytes` beside `path`, syncs them, and renames them over it.
///
/// A symbolic link is followed, permissions are kept, and a read-only file is refused. A device or pipe is simply
/// written to.
pub fn replace_file(path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> io::Result<()> {
    let path = path.as_ref();
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return fs::write(path, bytes);
    }
    check_writable(path)?;
    let path = resolve(path);
    // `create_new` gives the usual permissions, where a temporary file would be private.
    let mut draft = tempfile::Builder::new()
        .prefix(DRAFT_PREFIX)
        .make_in(folder_of(&path), |name| File::create_new(name))?;
    if let Some(old) = old {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.as_file_mut().write_all(bytes.as_ref())?;
    draft.as_file().sync_all()?;
    draft.persist(&path)?;
    sync_name(&path);
    Ok(())
}

/// Finds out now whether [`replace_file`] will be allowed to write `path`.
pub fn check_replaceable(path: &Path) -> io::Result<()> {
    check_writable(path)?;
    tempfile::tempfile_in(folder_of(&resolve(path))).map(drop)
}

/// Fails if `path` is a read-only file. The system would let a rename replace it, and let root write to it.
pub fn check_writable(path: &Path) -> io::Result<()> {
    match fs::metadata(path) {
        Ok(file) if file.permissions().readonly() => {
            Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"))
        }
        // Its permissions may let only another user write.
        Ok(file) if file.is_file() => File::options().append(true).open(path).map(drop),
        _ => Ok(()),
    }
}

/// Is there a file at `path` that is not empty?
pub fn has_contents(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0)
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
    fn a_read_only_file_is_kept() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("game.txt");
        fs::write(&path, "mine").unwrap();
        let mut permissions = path.metadata().unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(&path, permissions).unwrap();
        assert_eq!(replace_file(&path, "new").unwrap_err().kind(), ErrorKind::PermissionDenied);
        assert_eq!(fs::read_to_string(&path).unwrap(), "mine");
    }
}
