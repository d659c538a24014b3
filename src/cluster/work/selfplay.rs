//! Self-play, split by its games.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::{Remark, Splittable};
use crate::cluster::{ClusterError, Folder, PartProgress, make_folder_for};
use crate::eval::WeightsError;
use crate::report::Report;
use crate::store::Shard;
use crate::train::journals::{game_numbers, gather, has_mixed_weights};
use crate::train::selfplay::{Run, SelfPlaySettings};

const MIXED_WEIGHTS: &str =
    "the embedded weights changed during this run, so not all its games had the same ones";

pub struct SplitSelfPlay<Load> {
    /// Where the merge puts the games.
    pub journal: PathBuf,
    pub games: u64,
    /// It reads the weights, which a merge must be able to do without.
    pub load_settings: Load,
}

impl<Load: Fn() -> Result<SelfPlaySettings, WeightsError>> Splittable for SplitSelfPlay<Load> {
    fn unit(&self) -> &'static str {
        "games"
    }

    fn size(&self, shard: Shard) -> Option<u64> {
        Some(shard.items(self.games).count() as u64)
    }

    fn input_checksum(&self) -> Result<u32, ClusterError> {
        Ok((self.load_settings)()?.weights.fingerprint())
    }

    fn check(&self, _: Remark) -> Result<(), ClusterError> {
        // The merge can add to a journal of the same settings, and to no other file.
        if self.journal.exists() {
            Run::open(&self.journal, (self.load_settings)()?)?;
        }
        Ok(())
    }

    fn progress(&self, shard: Shard, part: &Path) -> Result<PartProgress, ClusterError> {
        let games =
            game_numbers(part)?.into_iter().filter(|&number| number < self.games && shard.contains(number));
        Ok(PartProgress { units: games.count() as u64, needs_repair: false })
    }

    fn merge(&self, parts: &[PathBuf], _: &Folder, remark: Remark) -> Result<Report, ClusterError> {
        make_folder_for(&self.journal)?;
        gather(parts, &self.journal)?;
        let (journal, games) = (self.journal.display().to_string(), game_numbers(&self.journal)?.len());
        let mut text = format!("{journal} holds {games} games, ready for `fivefold train`");
        let mut json = json!({ "games": games, "journal": journal });
        if has_mixed_weights(&self.journal)? {
            // The result says so too, as a merge job's log may go unread.
            remark(format!("warning: {MIXED_WEIGHTS}"));
            text += &format!("\nNote: {MIXED_WEIGHTS}");
            json["mixed_weights"] = true.into();
        }
        Ok(Report::new(text, json))
    }
}
