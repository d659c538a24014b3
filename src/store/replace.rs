//! Replacing a file so that a crash leaves either the old contents or the new.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use super::resolve;

/// Writes `bytes` beside `path`, syncs them, and renames them over it.
///
/// A symbolic link is followed and permissions are kept. A device or pipe is simply written to.
pub fn replace_file(path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> io::Result<()> {
    let path = path.as_ref();
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return fs::write(path, bytes);
    }
    let path = resolve(path);
    // `create_new` gives the usual permissions, where a temporary file would be private.
    let mut draft = tempfile::Builder::new()
        .prefix(".draft-")
        .make_in(folder_of(&path), |name| File::create_new(name))?;
    draft.as_file_mut().write_all(bytes.as_ref())?;
    if let Some(old) = old {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.as_file().sync_all()?;
    draft.persist(&path)?;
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
}
