//! A match, split by its pairs of games.

use std::path::{Path, PathBuf};

use super::{Remark, Splittable};
use crate::arena::{Match, MatchSettings, RunOptions, shards};
use crate::cluster::{ClusterError, PartProgress};
use crate::report::Report;
use crate::report::matches::{notice_line, report};
use crate::store::Shard;

/// Where the games are merged, if the options have no folder.
const MERGED_FOLDER: &str = "match";

pub struct SplitMatch {
    pub settings: MatchSettings,
    /// Those of the merge. If it keeps the games, its report has a page.
    pub options: RunOptions,
}

impl Splittable for SplitMatch {
    fn unit(&self) -> &'static str {
        "games"
    }

    fn size(&self, shard: Shard) -> u64 {
        shards::scheduled_games(&self.settings, shard)
    }

    fn extension(&self) -> &'static str {
        ""
    }

    /// It changes if the file from which the openings were read does.
    fn input_checksum(&self) -> Result<u32, ClusterError> {
        Ok(crc32fast::hash(&serde_json::to_vec(&self.settings.openings).expect("openings are plain data")))
    }

    fn check(&self, remark: Remark) -> Result<(), ClusterError> {
        let merged = self.options.folder.as_ref().map(|folder| self.progress(Shard::WHOLE, folder));
        merged.and_then(Result::err).filter(|error| !error.is_unstarted()).map_or(Ok(()), Err)?;
        let options = RunOptions { folder: None, ..self.options.clone() };
        Match::open(self.settings.clone(), options, |notice| remark(notice_line(&notice)))?;
        Ok(())
    }

    fn progress(&self, shard: Shard, part: &Path) -> Result<PartProgress, ClusterError> {
        Ok(PartProgress { units: shards::saved_games(&self.settings, shard, part)?, needs_repair: false })
    }

    fn merge(&self, parts: &[PathBuf], folder: &Path, remark: Remark) -> Result<Report, ClusterError> {
        let mut options = self.options.clone();
        options.folder.get_or_insert(folder.join(MERGED_FOLDER));
        let contest = Match::merge(parts, options, |notice| remark(notice_line(&notice)))?;
        Ok(report(&contest, self.options.keep_games))
    }
}
