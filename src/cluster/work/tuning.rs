//! A tuning run, whose shards are dealt pairs, and share one set of values.

use std::path::{Path, PathBuf};

use serde_json::{Map, json};

use super::matches::openings_checksum;
use super::{Remark, Splittable};
use crate::arena::RunOptions;
use crate::arena::joined::Joined;
use crate::arena::tuning::{JoinedTuning, Tuning, TuningSettings, saved_games};
use crate::cluster::{ClusterError, Folder, JoinedProgress, PartProgress};
use crate::report::Report;
use crate::report::matches::notice_line;
use crate::report::tuning::{assignments, report, warning};
use crate::store::Shard;

/// Where the pairs are merged, if the options have no folder.
const MERGED_FOLDER: &str = "tune";

pub struct SplitTuning {
    pub settings: TuningSettings,
    /// Those of the merge.
    pub options: RunOptions,
}

impl SplitTuning {
    pub fn join(&self, folder: &Folder) -> Result<JoinedTuning, ClusterError> {
        Ok(JoinedTuning::read(&self.settings, &folder.pair_folders(self.merged_folder(folder)))?)
    }

    fn merged_folder(&self, folder: &Folder) -> PathBuf {
        self.options.folder.clone().unwrap_or_else(|| folder.path().join(MERGED_FOLDER))
    }
}

impl Splittable for SplitTuning {
    fn unit(&self) -> &'static str {
        "games"
    }

    fn size(&self, _: Shard) -> Option<u64> {
        None
    }

    fn extension(&self) -> &'static str {
        ""
    }

    fn input_checksum(&self) -> Result<u32, ClusterError> {
        Ok(openings_checksum(&self.settings.games))
    }

    fn check(&self, remark: Remark) -> Result<(), ClusterError> {
        let options =
            RunOptions { folder: self.begun_merge(self.options.folder.as_deref())?, ..self.options.clone() };
        Tuning::open(self.settings.clone(), options, |notice| remark(notice_line(&notice)))?;
        Ok(())
    }

    fn progress(&self, _: Shard, part: &Path) -> Result<PartProgress, ClusterError> {
        Ok(PartProgress { units: saved_games(&self.settings, part)?, needs_repair: false })
    }

    fn joined_progress(&self, folder: &Folder) -> Result<Option<JoinedProgress>, ClusterError> {
        let (run, parameters) = (self.join(folder)?, &self.settings.parameters);
        let values = run.latest_values();
        let by_name: Map<_, _> = parameters
            .iter()
            .zip(&values)
            .map(|(parameter, value)| (parameter.name.clone(), json!(value)))
            .collect();
        Ok(Some(JoinedProgress {
            done: run.counted_games(),
            total: Some(run.scheduled_games()),
            is_over: run.is_over(),
            standing: Report::new(assignments(parameters, &values, ""), json!({ "values": by_name })),
        }))
    }

    fn merge(&self, _: &[PathBuf], folder: &Folder, remark: Remark) -> Result<Report, ClusterError> {
        let options = RunOptions { folder: Some(self.merged_folder(folder)), ..self.options.clone() };
        let tuning = self.join(folder)?.merge(options, |notice| remark(notice_line(&notice)))?;
        warning(&tuning).inspect(|warning| remark(format!("warning: {warning}")));
        Ok(report(&tuning))
    }
}
