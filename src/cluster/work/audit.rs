//! An audit of a count, split by the pieces of its units.

use std::path::{Path, PathBuf};

use super::{Remark, Splittable};
use crate::cluster::{ClusterError, Folder, PartProgress};
use crate::queens::internal::{Audit, Recounts};
use crate::report::{Report, queens};
use crate::store::Shard;

impl Splittable for Audit {
    fn unit(&self) -> &'static str {
        "pieces"
    }

    fn size(&self, shard: Shard) -> Option<u64> {
        Some(self.pieces(shard).count() as u64)
    }

    fn input_checksum(&self) -> Result<u32, ClusterError> {
        Ok(self.checksum())
    }

    fn progress(&self, shard: Shard, part: &Path) -> Result<PartProgress, ClusterError> {
        let recounts = self.read(part)?;
        let units = self.pieces(shard).filter(|&piece| recounts.has(piece)).count() as u64;
        Ok(PartProgress { units, needs_repair: false })
    }

    fn can_merge_early(&self, _: bool) -> bool {
        false
    }

    fn merge(&self, parts: &[PathBuf], _: &Folder, _: Remark) -> Result<Report, ClusterError> {
        let mut recounts = Recounts::default();
        for part in parts {
            recounts.add(self.read(part)?);
        }
        Ok(queens::audit(self, &recounts))
    }
}
