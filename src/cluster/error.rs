//! Why a split command cannot go on.

use std::io;
use std::path::PathBuf;

use thiserror::Error;

use crate::arena::MatchError;
use crate::eval::WeightsError;
use crate::queens::internal::{Job, LedgerError};
use crate::report::queens::TotalError;
use crate::store::{JournalError, Shard};

#[derive(Debug, Error)]
pub enum ClusterError {
    #[error("cannot read {}", path.display())]
    Read { path: PathBuf, source: io::Error },
    #[error("cannot write {}", path.display())]
    Write { path: PathBuf, source: io::Error },
    #[error("{} holds no plan: make one with --shards K -- COMMAND", .0.display())]
    NoPlan(PathBuf),
    #[error("{} cannot be read: {detail}", path.display())]
    BadPlan { path: PathBuf, detail: String },
    #[error("{} is for `{found}`, not `{wanted}`: choose another folder", path.display())]
    OtherPlan { path: PathBuf, found: String, wanted: String },
    #[error("{} is in the way, and belongs to no plan: choose another folder", .0.display())]
    InTheWay(PathBuf),
    #[error("the path {} is not valid Unicode", .0.display())]
    NotUnicode(PathBuf),
    #[error("there is no {0} on the PATH: `fivefold cluster --help` shows how to run without Slurm")]
    NoSlurm(&'static str),
    #[error("{0}")]
    Untrackable(String),
    #[error("{tool} failed: {detail}")]
    Slurm { tool: &'static str, detail: String },
    #[error("there are too few {unit} for {shards} shards: some would have none")]
    TooManyShards { unit: &'static str, shards: u32 },
    #[error("there is no shard {index}: they run from 1 to {shards}")]
    NoShard { index: u32, shards: u32 },
    #[error("the openings, weights or journals have changed since {} was planned: restore them, or choose another folder", .0.display())]
    ChangedInputs(PathBuf),
    #[error("{} is not shard {shard} of {job}: move it away", path.display())]
    OtherPart { path: PathBuf, shard: Shard, job: Job },
    #[error(
        "{missing} of {total} {unit} are missing, and these shards are unfinished: {shards}. Submit or run them again"
    )]
    Unfinished { missing: u64, total: u64, unit: &'static str, shards: String },
    #[error("the test is undecided after {0} games: submit or run its shards again")]
    Undecided(u64),
    #[error("{0}")]
    Solve(String),
    #[error(transparent)]
    Journal(#[from] JournalError),
    #[error(transparent)]
    Ledger(#[from] LedgerError),
    #[error(transparent)]
    Total(#[from] TotalError),
    #[error(transparent)]
    Match(#[from] MatchError),
    #[error(transparent)]
    Weights(#[from] WeightsError),
}

impl ClusterError {
    /// Is a part's journal missing, or cut off in its header? Running its shard mends either.
    pub fn is_unstarted(&self) -> bool {
        let (Self::Journal(error)
        | Self::Ledger(LedgerError::Journal(error))
        | Self::Match(MatchError::Journal(error))) = self
        else {
            return false;
        };
        error.is_unstarted()
    }
}
