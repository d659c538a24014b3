//! One command, split into shards that Slurm or GNU parallel runs.
//!
//! A [`SplitWork`] is [`Splittable`] work with its [`Folder`], which holds the [`Plan`] and all that the shards make.
//! A [`Submission`] hands shards to Slurm as a job array,
//! with a merge job after it. No state is kept twice: the shards' journals say what is finished, and the [`Queue`] says
//! what Slurm still holds.

mod allocation;
mod error;
mod folder;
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
pub use error::ClusterError;
pub use folder::{Folder, MOST_SHARDS, Plan, make_folder_for};
pub use pace::{Pace, Paces};
pub use progress::{PartProgress, Progress, ShardProgress};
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
