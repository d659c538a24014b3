//! What a command must offer in order to be split.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::cli::claims::Claims;
use crate::cluster::{Allocation, PartProgress, Report};
use crate::store::{JournalError, JournalFault, Shard};

/// A command whose work is dealt among shards. Each keeps its *part* in a file or folder, from which it can resume.
pub trait Splittable {
    /// What the work is counted in, such as "games".
    fn unit(&self) -> &'static str;

    /// How many units fall to `shard`.
    fn size(&self, shard: Shard) -> u64;

    /// The extension of a part's name.
    fn extension(&self) -> &'static str {
        "journal"
    }

    /// A checksum of what the command reads from files.
    fn input_checksum(&self) -> Result<u32> {
        Ok(0)
    }

    /// Claims what the command reads, and what its merge writes. `claims` holds the files of the shards' folder.
    fn claim(&self, claims: Claims) -> Result<()>;

    /// Finds the faults that would otherwise show only after a wait in the queue.
    fn check(&self) -> Result<()> {
        Ok(())
    }

    /// What a part holds, or `None` if its shard has yet to start.
    fn progress(&self, shard: Shard, part: &Path) -> Result<Option<PartProgress>>;

    fn run(self: Box<Self>, shard: Shard, part: PathBuf, allocation: Allocation) -> Result<()>;

    /// Is there anything to merge before every shard has finished, as JSON or as text?
    fn can_merge_early(&self, _json: bool) -> bool {
        true
    }

    /// Makes what the command would have made on one machine. What it names no place for goes in `folder`.
    fn merge(&self, parts: &[PathBuf], folder: &Path) -> Result<Report>;

    /// Fails if the command would, after printing this result.
    fn verdict(&self, _: &Report) -> Result<()> {
        Ok(())
    }

    /// Does the command have `--json`?
    fn wants_json(&self) -> bool;
}

/// Is the journal missing, or cut off in its header? Running its shard mends either.
pub fn is_unstarted(error: &JournalError) -> bool {
    match &error.fault {
        JournalFault::Io(error) => error.kind() == ErrorKind::NotFound,
        fault => matches!(fault, JournalFault::NoHeader),
    }
}

/// A missing folder must not fail a merge that has waited for days.
pub fn make_folder_for(file: &Path) -> Result<()> {
    file.parent()
        .map_or(Ok(()), fs::create_dir_all)
        .with_context(|| format!("cannot write {}", file.display()))
}
