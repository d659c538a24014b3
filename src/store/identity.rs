//! Which file a path means, however it is spelt and whether or not it exists yet, and how that file starts.

use std::fs::{self, File};
use std::io::Read;
use std::path::{self, Component, Path, PathBuf};

/// A longer chain of links is taken for a loop, as Linux takes it.
const MAX_LINKS: usize = 40;

/// Do two paths lead to one file or folder, through links of either kind, or will they once it is made?
pub fn is_same_file(first: &Path, second: &Path) -> bool {
    // `same_file` opens both paths, and opening a named pipe would block.
    let can_open = |path: &Path| path.is_file() || path.is_dir();
    if can_open(first)
        && can_open(second)
        && let Ok(is_same) = same_file::is_same_file(first, second)
    {
        return is_same;
    }
    let (first, second) = (resolve(first), resolve(second));
    let ignores_case = cfg!(any(windows, target_os = "macos"));
    first == second || ignores_case && first.as_os_str().eq_ignore_ascii_case(&second)
}

/// Up to `length` bytes from the start of a file, to tell its kind by. There are none unless it is a readable plain file.
pub fn first_bytes(path: &Path, length: usize) -> Vec<u8> {
    let mut bytes = Vec::new();
    // Opening a named pipe would take its writer from whoever reads it next.
    if path.is_file() {
        let _ = File::open(path).and_then(|file| file.take(length as u64).read_to_end(&mut bytes));
    }
    bytes
}

/// Is `path` this folder, or anywhere inside it?
pub fn is_within(path: &Path, folder: &Path) -> bool {
    resolve(path).ancestors().any(|ancestor| is_same_file(ancestor, folder))
}

/// The full path without links, `.` or `..`. Unlike [`fs::canonicalize`], it need not exist.
pub fn resolve(path: &Path) -> PathBuf {
    let mut links_left = MAX_LINKS;
    follow(&path::absolute(path).unwrap_or_else(|_| path.to_owned()), &mut links_left)
}

fn follow(path: &Path, links_left: &mut usize) -> PathBuf {
    if let Ok(real) = fs::canonicalize(path) {
        return real;
    }
    let (Some(parent), Some(last)) = (path.parent(), path.components().next_back()) else {
        return path.to_owned();
    };
    let folder = follow(parent, links_left);
    if last == Component::ParentDir {
        return folder.parent().unwrap_or(&folder).to_owned();
    }
    match fs::read_link(folder.join(last)) {
        Ok(target) if *links_left > 0 => {
            *links_left -= 1;
            follow(&folder.join(target), links_left)
        }
        _ => folder.join(last),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spelling_does_not_matter_before_or_after_a_file_is_made() {
        let folder = tempfile::tempdir().unwrap();
        let at = |name: &str| folder.path().join(name);
        let check = || {
            assert!(is_same_file(&at("a/game"), &at("./a/../a/game")));
            assert!(!is_same_file(&at("a/game"), &at("a/other")));
            assert!(is_within(&at("a/game"), &at("a")) && !is_within(&at("a/../ab"), &at("a")));
        };
        check();
        fs::create_dir(at("a")).unwrap();
        fs::write(at("a/game"), "same").unwrap();
        fs::write(at("a/other"), "same").unwrap();
        check();
        fs::hard_link(at("a/game"), at("twin")).unwrap();
        assert!(is_same_file(&at("twin"), &at("a/game")));
    }

    #[cfg(unix)]
    #[test]
    fn a_link_is_followed_to_a_file_that_is_yet_to_be_made() {
        let folder = tempfile::tempdir().unwrap();
        let at = |name: &str| folder.path().join(name);
        for (target, link) in [("new", "link"), ("loop", "loop")] {
            std::os::unix::fs::symlink(target, at(link)).unwrap();
        }
        assert!(is_same_file(&at("link"), &at("new")));
        assert!(is_same_file(&at("link/page"), &at("new/page")));
        assert!(!is_same_file(&at("loop"), &at("new")));
    }
}
