//! A count under `fivefold cluster`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::Args;
use crate::cli::claims::Claims;
use crate::cli::cluster::work::{Splittable, is_unstarted};
use crate::cli::queens::merge::{checked_total, partial_sum};
use crate::cluster::{Allocation, PartProgress, Report};
use crate::queens::internal::{Counter, LedgerError, Merged, Resources, Saved};
use crate::store::Shard;

struct SplitCount {
    args: Args,
    units: u64,
}

pub fn split(args: Args) -> Result<Box<dyn Splittable>> {
    ensure!(!args.estimate, "--estimate counts nothing, so it cannot be split");
    ensure!(args.placed.is_none(), "a count with --placed has no units, so it cannot be split");
    ensure!(
        args.shard == Shard::WHOLE && args.journal.is_none(),
        "leave out --shard and --journal: each shard is given its own"
    );
    let units = Counter::new(args.job(), Resources::default()).unit_count();
    Ok(Box::new(SplitCount { args, units }))
}

impl Splittable for SplitCount {
    fn unit(&self) -> &'static str {
        "units"
    }

    fn size(&self, shard: Shard) -> u64 {
        shard.items(self.units).count() as u64
    }

    /// A count has no file but its shards' journals.
    fn claim(&self, _: Claims) -> Result<()> {
        Ok(())
    }

    fn progress(&self, shard: Shard, part: &Path) -> Result<Option<PartProgress>> {
        let saved = match Saved::read(part) {
            Err(LedgerError::Journal(error)) if is_unstarted(&error) => return Ok(None),
            saved => saved?,
        };
        let job = self.args.job();
        ensure!(saved.is_of(job, shard), "{} is not shard {shard} of {job}: move it away", part.display());
        Ok(Some(PartProgress { units: saved.unit_count(), needs_repair: saved.damaged }))
    }

    fn run(self: Box<Self>, shard: Shard, part: PathBuf, allocation: Allocation) -> Result<()> {
        let args = self.args;
        // Slurm's limit also covers the journal's records and the program's own pages.
        let memory = args.memory.or(allocation.memory.map(|bytes| bytes / 4 * 3));
        let threads = args.threads.or(allocation.cores);
        super::run(Args { shard, journal: Some(part), memory, threads, unique: false, ..args })
    }

    /// A partial sum is only for programs, since a reader could take it for the total.
    fn can_merge_early(&self, json: bool) -> bool {
        json
    }

    fn merge(&self, parts: &[PathBuf], _: &Path) -> Result<Report> {
        let merged = Merged::read(parts)?;
        if merged.missing_units() > 0 {
            return Ok(Report { text: String::new(), json: partial_sum(&merged) });
        }
        checked_total(&merged, self.args.unique)
    }

    fn wants_json(&self) -> bool {
        self.args.json
    }
}
