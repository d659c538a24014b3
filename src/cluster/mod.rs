//! One command, split into shards that Slurm or GNU parallel runs.
//!
//! A [`SplitWork`] is [`Splittable`] work with its [`Folder`], which holds the [`Plan`] and all that the shards make.
//! A [`Submission`] hands shards to Slurm as a job array,
//! with a merge job after it. No state is kept twice: the shards' journals say what is finished, and the [`Queue`] says
//! what Slurm still holds.
//!
//! Most work gives each shard a fixed share. The shards of an SPRT or a tuning run get theirs from a [`Dealer`].

mod allocation;
mod dealer;
mod error;
mod folder;
mod leases;
mod pace;
mod progress;
mod queue;
mod sbatch;
mod shell;
mod split;
mod status;
mod submission;
mod tool;
mod work;

pub use allocation::Allocation;
pub use dealer::Dealer;
pub use error::ClusterError;
pub use folder::{Folder, MOST_SHARDS, Plan, make_folder_for};
pub use pace::{Pace, Paces};
pub use progress::{JoinedProgress, PartProgress, Progress, ShardProgress};
pub use queue::Queue;
pub use sbatch::{SbatchOptions, SlurmRequest};
pub use shell::{quote_all, ranges};
pub use split::SplitWork;
pub use status::status;
pub use submission::Submission;
pub use work::Splittable;
pub use work::count::SplitCount;
pub use work::matches::SplitMatch;
pub use work::selfplay::SplitSelfPlay;
pub use work::sprt::SplitTest;
pub use work::tuning::SplitTuning;
