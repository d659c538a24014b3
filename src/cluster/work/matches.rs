//! A match, split by its pairs of games.

use std::path::{Path, PathBuf};

use super::{Remark, Splittable};
use crate::arena::{Match, MatchSettings, RunOptions, shards};
use crate::cluster::{ClusterError, Folder, PartProgress};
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

impl SplitMatch {
    /// It warns of any that has changed since the games in `folder` were played.
    pub(super) fn try_engines(&self, folder: Option<PathBuf>, remark: Remark) -> Result<(), ClusterError> {
        let options = RunOptions { folder, ..self.options.clone() };
        Match::open(self.settings.clone(), options, |notice| remark(notice_line(&notice)))?;
        Ok(())
    }

    pub(super) fn merged_folder(&self, folder: &Folder) -> PathBuf {
        self.options.folder.clone().unwrap_or_else(|| folder.path().join(MERGED_FOLDER))
    }
}

/// It changes if the file from which the openings were read does.
pub(super) fn openings_checksum(settings: &MatchSettings) -> u32 {
    crc32fast::hash(&serde_json::to_vec(&settings.openings).expect("openings are plain data"))
}

impl Splittable for SplitMatch {
    fn unit(&self) -> &'static str {
        "games"
    }

    fn size(&self, shard: Shard) -> Option<u64> {
        Some(shards::scheduled_games(&self.settings, shard))
    }

    fn extension(&self) -> &'static str {
        ""
    }

    fn input_checksum(&self) -> Result<u32, ClusterError> {
        Ok(openings_checksum(&self.settings))
    }

    fn check(&self, remark: Remark) -> Result<(), ClusterError> {
        self.begun_merge(self.options.folder.as_deref())?;
        self.try_engines(None, remark)
    }

    fn progress(&self, shard: Shard, part: &Path) -> Result<PartProgress, ClusterError> {
        Ok(PartProgress { units: shards::saved_games(&self.settings, shard, part)?, needs_repair: false })
    }

    fn merge(&self, parts: &[PathBuf], folder: &Folder, remark: Remark) -> Result<Report, ClusterError> {
        let options = RunOptions { folder: Some(self.merged_folder(folder)), ..self.options.clone() };
        let contest = Match::merge(parts, options, |notice| remark(notice_line(&notice)))?;
        Ok(report(&contest, self.options.keep_games))
    }
}
