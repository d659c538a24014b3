//! `fivefold queens audit`.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::estimate::EstimateOptions;
use super::meter::{Meter, MeterOptions};
use crate::cli::claims::{Claims, Output};
use crate::cli::options::ThreadOptions;
use crate::cli::results::show;
use crate::cli::sharding::ClusterArgs;
use crate::cluster::{Allocation, Splittable};
use crate::queens::internal::{Audit, Choice, Event, Merged, Recounts};
use crate::report::queens as reports;
use crate::store::Shard;

/// Recount some units of a count by a second algorithm, and name those that are wrong
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  fivefold queens audit 1.journal 2.journal 3.journal --sample 300 --seed 2718
  fivefold queens audit 1.journal --sample 300 --estimate
  fivefold queens audit 1.journal --unit 1200,1203 --journal audit.journal")]
#[command(group(clap::ArgGroup::new("choice").required(true).args(["sample", "unit"])))]
pub struct Args {
    /// The journals of one count, finished or not
    #[arg(value_name = "JOURNAL", required = true)]
    journals: Vec<PathBuf>,
    /// Recount this many units, drawn at random, or all
    #[arg(long, value_name = "K|all", value_parser = parse_sample)]
    sample: Option<usize>,
    /// Chooses the sample. Pick one that the count's author could not have known
    #[arg(long, default_value_t = 1, conflicts_with = "unit")]
    seed: u64,
    /// Recount the units with these numbers
    #[arg(long, visible_alias = "units", value_name = "K,...", value_delimiter = ',')]
    unit: Vec<u64>,
    /// Save the audit's own work here. The same command resumes from it, and so does a larger sample
    #[arg(long, value_name = "FILE")]
    journal: Option<PathBuf>,
    #[command(flatten)]
    estimate: EstimateOptions,
    #[command(flatten)]
    threads: ThreadOptions,
    #[command(flatten)]
    meter: MeterOptions,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

fn parse_sample(text: &str) -> Result<usize, &'static str> {
    let number =
        || text.parse().map(NonZeroUsize::get).map_err(|_| "write a number of units from 1 up, or all");
    if text == "all" { Ok(usize::MAX) } else { number() }
}

impl Args {
    fn audit(&self) -> Result<Audit> {
        let sample = self.sample.map(|units| Choice::Sample { units, seed: self.seed });
        let choice = sample.unwrap_or_else(|| Choice::Named(self.unit.clone()));
        Ok(Audit::new(&Merged::read(&self.journals)?, &choice)?)
    }

    fn recount(&self, audit: &Audit, shard: Shard, journal: Option<&Path>) -> Result<Recounts> {
        let mut claims = Claims::default();
        claims.read(&self.journals)?;
        journal.map_or(Ok(()), |path| claims.keep(path))?;
        let mut meter: Option<Meter> = None;
        let report = |event| match event {
            Event::Started { pieces, resumed } => meter = Some(self.meter.start("pieces", pieces, resumed)),
            Event::FinishedPiece => meter.iter_mut().for_each(Meter::step),
            Event::Found(wrong) => {
                meter.iter().for_each(|meter| meter.note(&format!("unit {} differs", wrong.unit)));
            }
        };
        Ok(self.threads.pool()?.install(|| audit.run(shard, journal, report))?)
    }
}

impl ClusterArgs for Args {
    fn work(&self) -> Result<Box<dyn Splittable>> {
        ensure!(!self.estimate.estimate, "--estimate audits nothing, so it cannot be split");
        ensure!(self.journal.is_none(), "leave out --journal: each shard is given its own");
        Ok(Box::new(self.audit()?))
    }

    fn claim_for_merge(&self, mut claims: Claims) -> Result<Option<Output>> {
        claims.read(&self.journals).map(|()| None)
    }

    fn run_shard(mut self: Box<Self>, shard: Shard, part: PathBuf, allocation: Allocation) -> Result<()> {
        self.threads = self.threads.or(allocation.cores);
        self.recount(&self.audit()?, shard, Some(&part)).map(drop)
    }

    fn wants_json(&self) -> bool {
        self.json
    }
}

pub fn run(args: Args) -> Result<()> {
    let audit = args.audit()?;
    if args.estimate.estimate {
        let sample = || args.estimate.sample(args.meter, |sampling| audit.estimate(sampling));
        return show(&reports::audit_estimate(&audit, args.threads.pool()?.install(sample)), args.json, None);
    }
    let recounts = args.recount(&audit, Shard::WHOLE, args.journal.as_deref())?;
    show(&reports::audit(&audit, &recounts), args.json, None)
}
