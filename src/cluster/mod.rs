//! One command, split into shards that Slurm or GNU parallel runs.
//!
//! A [`Folder`] holds the [`Plan`] and all that its shards make. A [`Submission`] hands shards to Slurm as a job array,
//! with a merge job after it. No state is kept twice: the shards' journals say what is finished, and the [`Queue`] says
//! what Slurm still holds.

mod allocation;
mod folder;
mod pace;
mod progress;
mod queue;
mod sbatch;
mod shell;
mod submission;
mod tool;

use std::io;
use std::path::PathBuf;

use thiserror::Error;

pub use allocation::Allocation;
pub use folder::{Folder, MOST_SHARDS, Plan, Report};
pub use pace::{Pace, Paces};
pub use progress::{PartProgress, Progress, ShardProgress};
pub use queue::Queue;
pub use sbatch::{SbatchOptions, SlurmRequest};
pub use shell::{quote_all, ranges};
pub use submission::Submission;

/// Why a folder cannot be used, or Slurm cannot be asked.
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
}
