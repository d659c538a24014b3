//! A folder together with the work that it is for.

use std::path::{Path, PathBuf};

use super::work::{Remark, Splittable};
use super::{ClusterError, Folder, Plan, Progress, ranges};
use crate::report::Report;
use crate::store::Shard;

pub struct SplitWork {
    pub folder: Folder,
    pub work: Box<dyn Splittable>,
}

impl SplitWork {
    /// Makes the folder at `path`, once the work has passed every check. It fills in the plan's `inputs`.
    pub fn create(
        path: &Path,
        plan: Plan,
        work: Box<dyn Splittable>,
        remark: Remark,
    ) -> Result<Self, ClusterError> {
        if plan.shards > 1 && plan.all_shards().last().is_some_and(|shard| work.size(shard) == Some(0)) {
            return Err(ClusterError::TooManyShards { unit: work.unit(), shards: plan.shards });
        }
        work.check(remark)?;
        let split =
            Self { folder: Folder::create(path, &Plan { inputs: work.input_checksum()?, ..plan })?, work };
        split.check_inputs().map(|()| split)
    }

    pub fn check_inputs(&self) -> Result<(), ClusterError> {
        let are_same = self.work.input_checksum()? == self.folder.plan().inputs;
        if are_same { Ok(()) } else { Err(ClusterError::ChangedInputs(self.folder.path().to_owned())) }
    }

    /// Gets the folder ready for a run of the shard with this number, and returns the shard and its part.
    pub fn begin(&self, index: u32) -> Result<(Shard, PathBuf), ClusterError> {
        let shards = self.folder.plan().shards;
        let shard = Shard::new(index, shards).map_err(|_| ClusterError::NoShard { index, shards })?;
        self.check_inputs()?;
        self.folder.prepare_for_parts()?;
        let part = self.folder.part(shard, self.work.extension());
        // A part that cannot be read is for the run itself to mend or refuse.
        let done = self.work.progress(shard, &part).map_or(0, |held| held.units);
        if self.work.size(shard).is_none_or(|size| done < size) {
            self.folder.note_start(shard, done)?;
        }
        Ok((shard, part))
    }

    pub fn progress(&self) -> Result<Progress, ClusterError> {
        // This comes first, so that no part that it counts is missed below.
        let (joined, mut progress) = (self.work.joined_progress(&self.folder)?, Progress::default());
        for shard in self.folder.plan().all_shards() {
            let part = self.folder.part(shard, self.work.extension());
            let held = match self.work.progress(shard, &part) {
                Err(error) if error.is_unstarted() => None,
                held => Some((part, held?)),
            };
            progress.add(shard, self.work.size(shard), held);
        }
        joined.into_iter().for_each(|joined| progress.join(joined));
        Ok(progress)
    }

    /// Puts the parts together, and saves the result if it is whole. A partial one has a failure that names the shards.
    pub fn merge(&self, as_json: bool, remark: Remark) -> Result<Report, ClusterError> {
        let Progress { done, total, unfinished, parts, .. } = self.progress()?;
        let merge = || self.work.merge(&parts, &self.folder, remark);
        if unfinished.is_empty() {
            let report = merge()?;
            return self.folder.save_report(&report).map(|()| report);
        }
        let (unit, shards) = (self.work.unit(), ranges(&unfinished));
        let error = match total {
            Some(total) => ClusterError::Unfinished { missing: total - done, total, unit, shards },
            None => ClusterError::Undecided(done),
        };
        if done == 0 || !self.work.can_merge_early(as_json) {
            return Err(error);
        }
        Ok(Report { failure: Some(error.to_string()), ..merge()? })
    }
}
