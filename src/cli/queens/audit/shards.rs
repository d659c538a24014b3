//! An audit under `fivefold cluster`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::{Args, report, verdict};
use crate::cli::claims::Claims;
use crate::cli::cluster::work::{Splittable, is_unstarted};
use crate::cluster::{Allocation, PartProgress, Report};
use crate::queens::internal::{Audit, LedgerError, Recounts};
use crate::store::Shard;

struct SplitAudit {
    args: Args,
    audit: Audit,
}

pub fn split(args: Args) -> Result<Box<dyn Splittable>> {
    ensure!(args.journal.is_none(), "leave out --journal: each shard is given its own");
    Ok(Box::new(SplitAudit { audit: args.audit()?, args }))
}

impl Splittable for SplitAudit {
    fn unit(&self) -> &'static str {
        "pieces"
    }

    fn size(&self, shard: Shard) -> u64 {
        self.audit.pieces(shard).count() as u64
    }

    fn input_checksum(&self) -> Result<u32> {
        Ok(self.audit.checksum())
    }

    fn claim(&self, mut claims: Claims) -> Result<()> {
        claims.read(&self.args.journals)
    }

    fn progress(&self, shard: Shard, part: &Path) -> Result<Option<PartProgress>> {
        let recounts = match self.audit.read(part) {
            Err(LedgerError::Journal(error)) if is_unstarted(&error) => return Ok(None),
            recounts => recounts?,
        };
        let units = self.audit.pieces(shard).filter(|&piece| recounts.has(piece)).count() as u64;
        Ok(Some(PartProgress { units, needs_repair: false }))
    }

    fn run(mut self: Box<Self>, shard: Shard, part: PathBuf, allocation: Allocation) -> Result<()> {
        self.args.threads = self.args.threads.or(allocation.cores);
        self.args.recount(&self.audit, shard, Some(&part)).map(|_| ())
    }

    fn can_merge_early(&self, _: bool) -> bool {
        false
    }

    fn merge(&self, parts: &[PathBuf], _: &Path) -> Result<Report> {
        let mut recounts = Recounts::default();
        for part in parts {
            recounts.add(self.audit.read(part)?);
        }
        Ok(report(&self.audit, &recounts))
    }

    fn verdict(&self, report: &Report) -> Result<()> {
        verdict(report)
    }

    fn wants_json(&self) -> bool {
        self.args.json
    }
}
