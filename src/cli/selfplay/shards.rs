//! Self-play under `fivefold cluster`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde_json::json;

use super::Args;
use crate::cli::claims::Claims;
use crate::cli::cluster::work::{Splittable, is_unstarted, make_folder_for};
use crate::cli::output::warn;
use crate::cluster::{Allocation, PartProgress, Report};
use crate::store::Shard;
use crate::train::journals::{game_numbers, gather, has_mixed_weights};
use crate::train::selfplay::Run;

const MIXED_WEIGHTS: &str =
    "the embedded weights changed during this run, so not all its games had the same ones";

pub fn split(args: Args) -> Result<Box<dyn Splittable>> {
    ensure!(args.shard == Shard::WHOLE, "leave out --shard: each shard is given its own");
    ensure!(args.games > 0, "--games is 0, so there is nothing to split");
    Ok(Box::new(args))
}

impl Splittable for Args {
    fn unit(&self) -> &'static str {
        "games"
    }

    fn size(&self, shard: Shard) -> u64 {
        shard.items(self.games).count() as u64
    }

    fn input_checksum(&self) -> Result<u32> {
        Ok(self.weights.load()?.fingerprint())
    }

    fn claim(&self, mut claims: Claims) -> Result<()> {
        claims.will_make(self.journal.parent().unwrap_or(Path::new(".")));
        self.claim_files(&mut claims)
    }

    fn check(&self) -> Result<()> {
        // The merge can add to a journal of the same settings, and to no other file.
        if self.journal.exists() {
            Run::open(&self.journal, self.settings()?)?;
        }
        Ok(())
    }

    fn progress(&self, shard: Shard, part: &Path) -> Result<Option<PartProgress>> {
        let numbers = match game_numbers(part) {
            Err(error) if is_unstarted(&error) => return Ok(None),
            numbers => numbers?,
        };
        let games = numbers.into_iter().filter(|&number| number < self.games && shard.contains(number));
        Ok(Some(PartProgress { units: games.count() as u64, needs_repair: false }))
    }

    fn run(self: Box<Self>, shard: Shard, part: PathBuf, allocation: Allocation) -> Result<()> {
        super::run(Args { journal: part, shard, threads: self.threads.or(allocation.cores), ..*self })
    }

    fn merge(&self, parts: &[PathBuf], _: &Path) -> Result<Report> {
        make_folder_for(&self.journal)?;
        gather(parts, &self.journal)?;
        let (journal, games) = (self.journal.display().to_string(), game_numbers(&self.journal)?.len());
        let mut text = format!("{journal} holds {games} games, ready for `fivefold train`");
        let mut json = json!({ "games": games, "journal": journal });
        if has_mixed_weights(&self.journal)? {
            // The result says so too, as a merge job's log may go unread.
            warn(MIXED_WEIGHTS);
            text += &format!("\nNote: {MIXED_WEIGHTS}");
            json["mixed_weights"] = true.into();
        }
        Ok(Report { text, json })
    }

    fn wants_json(&self) -> bool {
        self.json
    }
}
