//! The kinds of work that can be split.

mod audit;
pub mod count;
pub mod matches;
pub mod selfplay;
pub mod sprt;
pub mod tuning;

use std::path::{Path, PathBuf};

use super::{ClusterError, Folder, JoinedProgress, PartProgress};
use crate::report::Report;
use crate::store::Shard;

/// Takes a line for the user that is no part of the result.
pub type Remark<'a> = &'a dyn Fn(String);

/// Work that is dealt among shards. Each keeps its *part* in a file or folder, from which it can resume.
pub trait Splittable {
    /// What the work is counted in, such as "games".
    fn unit(&self) -> &'static str;

    /// How many units fall to `shard`, unless a [`Dealer`](super::Dealer) hands them out.
    fn size(&self, shard: Shard) -> Option<u64>;

    /// The extension of a part's name.
    fn extension(&self) -> &'static str {
        "journal"
    }

    /// A checksum of what the work reads from files.
    fn input_checksum(&self) -> Result<u32, ClusterError> {
        Ok(0)
    }

    /// Finds the faults that would otherwise show only after a wait in the queue.
    fn check(&self, _: Remark) -> Result<(), ClusterError> {
        Ok(())
    }

    /// The folder into which the parts will be merged, if it holds some of this work. It fails if that holds other work.
    fn begun_merge(&self, folder: Option<&Path>) -> Result<Option<PathBuf>, ClusterError> {
        match folder.map(|folder| self.progress(Shard::WHOLE, folder)) {
            Some(Err(error)) => {
                if error.is_unstarted() {
                    Ok(None)
                } else {
                    Err(error)
                }
            }
            _ => Ok(folder.map(Path::to_owned)),
        }
    }

    /// What a part holds. If its shard has yet to start, the error [says so](ClusterError::is_unstarted).
    fn progress(&self, shard: Shard, part: &Path) -> Result<PartProgress, ClusterError>;

    /// Where the work stands as a whole, if a dealer hands it out.
    fn joined_progress(&self, _: &Folder) -> Result<Option<JoinedProgress>, ClusterError> {
        Ok(None)
    }

    /// Is there anything to merge before every shard has finished, as JSON or as text?
    fn can_merge_early(&self, _json: bool) -> bool {
        true
    }

    /// Makes what one machine would have made. What the command names no place for goes in `folder`.
    fn merge(&self, parts: &[PathBuf], folder: &Folder, remark: Remark) -> Result<Report, ClusterError>;
}
