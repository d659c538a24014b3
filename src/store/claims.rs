//! The files that one run of a command reads and writes, and the conflicts between them.

use std::path::{Path, PathBuf};

use thiserror::Error;

use super::{is_same_file, is_within, resolve};

/// What a command does with a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Read,
    /// What the file holds is lost.
    Replace,
    /// The new contents include the old, so the file may be an input too.
    Rewrite,
    /// The file or folder is added to as the work goes on.
    Keep,
}

/// Why a file must not be written.
#[derive(Debug, Error)]
pub enum ClaimError {
    #[error("cannot write {0}: this command reads {1}; choose another name")]
    Input(PathBuf, PathBuf),
    #[error("cannot write {0}: this command also writes {1}; choose another name")]
    OtherOutput(PathBuf, PathBuf),
    #[error("cannot write {0}: it is a folder")]
    Folder(PathBuf),
    #[error("cannot write {0}: there is no folder {1}")]
    NoFolder(PathBuf, PathBuf),
}

/// Each new claim is compared with all the earlier ones, by the file's identity and not its spelling.
#[derive(Debug, Default)]
pub struct ClaimList {
    claims: Vec<Claim>,
    /// The folders that the command will make, which need not exist yet.
    folders: Vec<PathBuf>,
}

#[derive(Debug)]
struct Claim {
    path: PathBuf,
    access: Access,
}

impl ClaimList {
    /// Fails if writing one of the claimed files would destroy another.
    pub fn add(&mut self, path: &Path, access: Access) -> Result<(), ClaimError> {
        let new = Claim { path: path.to_owned(), access };
        for old in &self.claims {
            let (written, other) = if access == Access::Read { (old, &new) } else { (&new, old) };
            let conflict = match (written.access, other.access) {
                (Access::Read | Access::Rewrite, Access::Read) => continue,
                (_, Access::Read) => ClaimError::Input,
                _ => ClaimError::OtherOutput,
            };
            if is_same_file(&written.path, &other.path) || written.encloses(other) || other.encloses(written)
            {
                return Err(conflict(written.path.clone(), other.path.clone()));
            }
        }
        self.claims.push(new);
        Ok(())
    }

    /// Notes that the command makes this folder, and so those above it, before it writes there.
    pub fn will_make(&mut self, folder: &Path) {
        self.folders.push(folder.to_owned());
    }

    /// Fails unless `path` is no folder, and lies in a folder that exists or will be made.
    pub fn check_place(&self, path: &Path) -> Result<(), ClaimError> {
        let will_be_folder =
            |path: &Path| path.is_dir() || self.folders.iter().any(|made| is_within(made, path));
        if will_be_folder(path) {
            Err(ClaimError::Folder(path.to_owned()))
        } else if resolve(path).parent().is_some_and(will_be_folder) {
            Ok(())
        } else {
            Err(ClaimError::NoFolder(path.to_owned(), path.parent().unwrap_or(path).to_owned()))
        }
    }
}

impl Claim {
    /// Is `inner` written inside this folder? An input may lie there, since reading it harms nothing.
    fn encloses(&self, inner: &Self) -> bool {
        let may_be_folder = self.access == Access::Keep || self.path.is_dir();
        may_be_folder && inner.access != Access::Read && is_within(&inner.path, &self.path)
    }
}
