//! A count of queens, split by its units.

use std::path::{Path, PathBuf};

use super::{Remark, Splittable};
use crate::cluster::{ClusterError, Folder, PartProgress};
use crate::queens::internal::{Counter, Job, Merged, Resources, Saved};
use crate::report::Report;
use crate::report::queens::{checked_total, partial_sum};
use crate::store::Shard;

pub struct SplitCount {
    job: Job,
    units: u64,
    with_unique: bool,
}

impl SplitCount {
    pub fn new(job: Job, with_unique: bool) -> Self {
        Self { job, units: Counter::new(job, Resources::default()).unit_count(), with_unique }
    }
}

impl Splittable for SplitCount {
    fn unit(&self) -> &'static str {
        "units"
    }

    fn size(&self, shard: Shard) -> Option<u64> {
        Some(shard.items(self.units).count() as u64)
    }

    fn progress(&self, shard: Shard, part: &Path) -> Result<PartProgress, ClusterError> {
        let saved = Saved::read(part)?;
        if !saved.is_of(self.job, shard) {
            return Err(ClusterError::OtherPart { path: part.to_owned(), shard, job: self.job });
        }
        Ok(PartProgress { units: saved.unit_count(), needs_repair: saved.damaged })
    }

    /// A partial sum is only for programs, since a reader could take it for the total.
    fn can_merge_early(&self, json: bool) -> bool {
        json
    }

    fn merge(&self, parts: &[PathBuf], _: &Folder, remark: Remark) -> Result<Report, ClusterError> {
        let merged = Merged::read(parts)?;
        if merged.missing_units() > 0 {
            return Ok(Report::new(String::new(), partial_sum(&merged)));
        }
        Ok(checked_total(&merged, self.with_unique, remark)?)
    }
}
