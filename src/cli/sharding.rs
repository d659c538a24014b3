//! What `cluster` asks of the commands that it splits.

use std::path::PathBuf;

use anyhow::Result;

use super::claims::{Claims, Output};
use crate::cluster::{Allocation, Splittable};
use crate::store::Shard;

/// The arguments of a command that can be split.
pub trait ClusterArgs {
    /// It fails if an option cannot go with shards.
    fn work(&self) -> Result<Box<dyn Splittable>>;

    /// Claims what the command reads and what its merge writes, and returns the page's file.
    fn claim_for_merge(&self, _: Claims) -> Result<Option<Output>> {
        Ok(None)
    }

    fn run_shard(self: Box<Self>, shard: Shard, part: PathBuf, allocation: Allocation) -> Result<()>;

    /// Does the command have `--json`?
    fn wants_json(&self) -> bool;
}
