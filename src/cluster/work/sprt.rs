//! An SPRT, whose shards are dealt pairs until it is decided.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::{Remark, Splittable};
use crate::arena::joined::{Joined, JoinedTest};
use crate::arena::{Match, MatchSettings, Notice, RunOptions, Sprt, shards};
use crate::cluster::{ClusterError, Folder, JoinedProgress, PartProgress, SplitMatch};
use crate::report::Report;
use crate::report::matches::{notice_line, report};
use crate::source::is_match_folder;
use crate::store::Shard;

pub struct SplitTest {
    pub whole: SplitMatch,
    pub sprt: Sprt,
}

impl SplitTest {
    /// A shard has no test of its own, which would judge its games alone.
    pub fn shard_settings(&self) -> MatchSettings {
        MatchSettings { sprt: None, ..self.whole.settings.clone() }
    }

    pub fn join(&self, folder: &Folder) -> Result<JoinedTest, ClusterError> {
        let folders = folder.pair_folders(self.whole.merged_folder(folder));
        Ok(JoinedTest::read(self.sprt, self.whole.settings.games, &folders)?)
    }
}

impl Splittable for SplitTest {
    fn unit(&self) -> &'static str {
        self.whole.unit()
    }

    fn size(&self, _: Shard) -> Option<u64> {
        None
    }

    fn extension(&self) -> &'static str {
        self.whole.extension()
    }

    fn input_checksum(&self) -> Result<u32, ClusterError> {
        self.whole.input_checksum()
    }

    fn check(&self, remark: Remark) -> Result<(), ClusterError> {
        self.whole.try_engines(self.whole.begun_merge(self.whole.options.folder.as_deref())?, remark)
    }

    fn progress(&self, _: Shard, part: &Path) -> Result<PartProgress, ClusterError> {
        Ok(PartProgress {
            units: shards::saved_games(&self.shard_settings(), Shard::WHOLE, part)?,
            needs_repair: false,
        })
    }

    fn joined_progress(&self, folder: &Folder) -> Result<Option<JoinedProgress>, ClusterError> {
        let test = self.join(folder)?;
        let (llr, [lower, upper]) = (test.llr(), self.sprt.bounds());
        Ok(Some(JoinedProgress {
            done: test.counted_games(),
            total: None,
            is_over: test.is_over(),
            standing: Report::new(
                format!("LLR {llr:.2} ({lower:.2}, {upper:.2})"),
                json!({ "llr": llr, "bounds": [lower, upper] }),
            ),
        }))
    }

    fn merge(&self, parts: &[PathBuf], folder: &Folder, remark: Remark) -> Result<Report, ClusterError> {
        let (merged, games) = (self.whole.merged_folder(folder), self.join(folder)?.counted_games());
        let parts: Vec<_> = is_match_folder(&merged).then_some(&merged).into_iter().chain(parts).collect();
        let options = RunOptions { folder: Some(merged.clone()), ..self.whole.options.clone() };
        let notify = |notice: Notice| {
            if notice.is_warning() {
                remark(notice_line(&notice))
            }
        };
        let contest = Match::merge_test(&parts, self.sprt, games, options, notify)?;
        Ok(report(&contest, self.whole.options.keep_games))
    }
}
