//! The one check that keeps a command from destroying a file.
//!
//! Before it starts work, a command claims each file that it will read or write. Only a claim gives an
//! [`Output`], and only an `Output` can be written.

mod kind;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use same_file::Handle;

use crate::source::files_of;
use crate::store::{
    Access, ClaimList, check_replaceable, check_writable, has_contents, replace_file, resolve,
};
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
    list: ClaimList,
    force: Force,
    reads_stdin: bool,
}

impl Claims {
    /// Lets the outputs that are claimed from now on replace existing files, if `--force` was given.
    pub fn with(self, force: Force) -> Self {
        Self { force, ..self }
    }

    /// Claims files that are only read. `-` is standard input, and a match's folder stands for the match's own files.
    pub fn read(&mut self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<()> {
        for file in paths.into_iter().flat_map(|path| files_of(path.as_ref())) {
            if file == Path::new(STREAM) {
                self.reads_stdin = true;
            } else {
                self.list.add(&file, Access::Read)?;
            }
        }
        Ok(())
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
        self.list.check_place(path)?;
        check_writable(path).with_context(|| cannot_write(path))
    }

    /// Claims a folder that the library makes, and these files and folders in it. Outputs may then go beside them.
    pub fn keep_folder(&mut self, folder: &Path, entries: &[&str]) -> Result<()> {
        self.will_make(folder);
        entries.iter().try_for_each(|entry| self.add(&folder.join(entry), Access::Keep))
    }

    /// Says that the command makes this folder, and so those above it, before it writes there.
    pub fn will_make(&mut self, folder: &Path) {
        self.list.will_make(folder);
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
            self.list.check_place(path)?;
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

    fn add(&mut self, path: &Path, access: Access) -> Result<()> {
        let is_input = self.reads_stdin && access != Access::Rewrite && is_open_as(path, Handle::stdin());
        ensure!(
            !is_input,
            "{}: this command reads it from standard input; choose another name",
            cannot_write(path)
        );
        Ok(self.list.add(path, access)?)
    }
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
