//! The one check that keeps a command from destroying a file.
//!
//! Before it starts work, a command claims each file that it will read or write. A claim is compared with all the earlier
//! ones, by the file's identity and not its spelling. Only a claim gives an [`Output`], and only an `Output` can be written.

mod kind;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use same_file::Handle;

use crate::source::files_of;
use crate::store::{check_replaceable, check_writable, is_same_file, is_within, replace_file, resolve};
pub use kind::Kind;

/// The name of standard input or output.
const STREAM: &str = "-";

/// The option of every command that writes a whole file.
#[derive(Clone, Copy, Debug, Default, clap::Args)]
pub struct Force {
    /// Replace an output file that exists, unless it is an input or read-only
    #[arg(long)]
    pub force: bool,
}

/// The files of one run of a command.
#[derive(Debug, Default)]
pub struct Claims {
    claims: Vec<Claim>,
    force: Force,
    /// The folders that the command will make, which need not exist yet.
    folders: Vec<PathBuf>,
}

#[derive(Debug)]
struct Claim {
    path: PathBuf,
    access: Access,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Access {
    Read,
    /// What the file holds is lost.
    Replace,
    /// The new contents include the old, so the file may be an input too.
    Rewrite,
    /// The library keeps this file or folder up to date.
    Keep,
}

impl Claims {
    /// Lets the outputs that are claimed from now on replace existing files, if `--force` was given.
    pub fn with(self, force: Force) -> Self {
        Self { force, ..self }
    }

    /// Claims files that are only read. `-` is standard input, and a match's folder stands for the match's own files.
    pub fn read(&mut self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<()> {
        let mut files = paths.into_iter().flat_map(|path| files_of(path.as_ref()));
        files.try_for_each(|file| self.add(&file, Access::Read))
    }

    /// Claims a file to be written whole. It may be no input, and hold no work unless `--force` was given.
    pub fn replace(&mut self, path: &Path, kind: Kind) -> Result<Output> {
        self.output(path, kind, Access::Replace)
    }

    /// As [`Self::replace`], for an option that may be absent.
    pub fn replace_if_given(&mut self, path: Option<&Path>, kind: Kind) -> Result<Option<Output>> {
        path.map(|path| self.replace(path, kind)).transpose()
    }

    /// As [`Self::replace`], but the file may be an input: the caller writes back all that it held.
    pub fn rewrite(&mut self, path: &Path, kind: Kind) -> Result<Output> {
        self.output(path, kind, Access::Rewrite)
    }

    /// Claims a journal, book or study, which the library adds to, and refuses if it is any other file.
    pub fn keep(&mut self, path: &Path) -> Result<()> {
        self.add(path, Access::Keep)?;
        self.check_folder_of(path)?;
        check_writable(path).with_context(|| cannot_write(path))
    }

    /// Claims a folder that the library makes, and these files and folders in it. Outputs may then go beside them.
    pub fn keep_folder(&mut self, folder: &Path, entries: &[&str]) -> Result<()> {
        self.will_make(folder);
        entries.iter().try_for_each(|entry| self.add(&folder.join(entry), Access::Keep))
    }

    /// Says that the command makes this folder, and so those above it, before it writes there.
    pub fn will_make(&mut self, folder: &Path) {
        self.folders.push(folder.to_owned());
    }

    fn output(&mut self, path: &Path, kind: Kind, access: Access) -> Result<Output> {
        let is_stream = path == Path::new(STREAM);
        let is_device = path.exists() && !path.is_file() && !path.is_dir();
        // What goes to a terminal, a pipe or /dev/null replaces nothing.
        if !is_stream && !is_device {
            self.add(path, access)?;
        }
        kind.check_name(path)?;
        // With `>> log`, /dev/stdout names that log. Writing to the stream appends, where a rename would wipe it.
        let target = if is_stream || is_open_as(path, Handle::stdout()) {
            Target::Stdout
        } else if is_open_as(path, Handle::stderr()) {
            Target::Stderr
        } else {
            Target::File
        };
        if target == Target::File && !is_device {
            self.check_folder_of(path)?;
            if resolve(path).parent().is_some_and(Path::is_dir) {
                check_replaceable(path).with_context(|| cannot_write(path))?;
            }
            let is_free = self.force.force || access == Access::Rewrite || !has_contents(path);
            ensure!(
                is_free || kind.may_replace(path),
                "{} exists: choose another name, or add --force to replace it",
                path.display()
            );
        }
        Ok(Output { path: path.to_owned(), target })
    }

    fn check_folder_of(&self, path: &Path) -> Result<()> {
        let will_be_folder =
            |path: &Path| path.is_dir() || self.folders.iter().any(|made| is_within(made, path));
        ensure!(!will_be_folder(path), "{}: it is a folder", cannot_write(path));
        let has_folder = resolve(path).parent().is_some_and(will_be_folder);
        let folder = path.parent().unwrap_or(path).display();
        ensure!(has_folder, "{}: there is no folder {folder}", cannot_write(path));
        Ok(())
    }

    fn add(&mut self, path: &Path, access: Access) -> Result<()> {
        let new = Claim { path: path.to_owned(), access };
        for old in &self.claims {
            let (written, other) = if access == Access::Read { (old, &new) } else { (&new, old) };
            let verb = match (written.access, other.access) {
                (Access::Read | Access::Rewrite, Access::Read) => continue,
                (_, Access::Read) => "reads",
                _ => "also writes",
            };
            if written.overlaps(other) {
                bail!(
                    "{}: this command {verb} {}; choose another name",
                    cannot_write(&written.path),
                    other.name()
                );
            }
        }
        self.claims.push(new);
        Ok(())
    }
}

impl Claim {
    fn is_stdin(&self) -> bool {
        self.access == Access::Read && self.path == Path::new(STREAM)
    }

    fn overlaps(&self, other: &Self) -> bool {
        if other.is_stdin() {
            return is_open_as(&self.path, Handle::stdin());
        }
        let holds = |outer: &Self, inner: &Self| {
            let can_be_folder = outer.access == Access::Keep || outer.path.is_dir();
            // An input may lie inside a claimed folder, since reading it harms nothing. An output may not.
            can_be_folder && inner.access != Access::Read && is_within(&inner.path, &outer.path)
        };
        is_same_file(&self.path, &other.path) || holds(self, other) || holds(other, self)
    }

    fn name(&self) -> String {
        if self.is_stdin() { "it from standard input".into() } else { self.path.display().to_string() }
    }
}

pub fn has_contents(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0)
}

/// Has the shell connected this stream to the plain file at `path`?
fn is_open_as(path: &Path, stream: io::Result<Handle>) -> bool {
    path.is_file() && stream.is_ok_and(|stream| Handle::from_path(path).is_ok_and(|file| file == stream))
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// A place that has been checked, and may be written.
#[derive(Clone, Debug)]
pub struct Output {
    path: PathBuf,
    target: Target,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Target {
    File,
    Stdout,
    Stderr,
}

impl Output {
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Replaces the file, so that a crash leaves either the old contents or the new.
    #[expect(clippy::disallowed_methods, reason = "the file has been claimed")]
    pub fn write(&self, bytes: impl AsRef<[u8]>) -> Result<()> {
        match self.target {
            Target::File => replace_file(&self.path, bytes),
            Target::Stdout => io::stdout().write_all(bytes.as_ref()),
            Target::Stderr => io::stderr().write_all(bytes.as_ref()),
        }
        .with_context(|| cannot_write(&self.path))
    }
}
