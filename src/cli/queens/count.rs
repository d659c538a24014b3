//! `fivefold queens count`.

use std::path::PathBuf;

use anyhow::{Result, anyhow, ensure};
use serde_json::json;

use super::estimate::EstimateOptions;
use super::meter::{Meter, MeterOptions};
use super::solutions::board;
use crate::cli::claims::Claims;
use crate::cli::options::{ThreadOptions, parse_bytes};
use crate::cli::output::{note, warn};
use crate::cli::results::show;
use crate::cli::sharding::ClusterArgs;
use crate::cluster::{Allocation, SplitCount, Splittable};
use crate::queens::internal::{Job, Kernel, Method, Resources, Size, estimate, unique_from_total};
use crate::queens::{Count, CountError};
use crate::report::{Report, queens as reports};
use crate::stop::Stop;
use crate::store::Shard;

/// Count the solutions
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  fivefold queens count 18 --unique
  fivefold queens count 15 --method search
  fivefold queens count 24 --estimate
  fivefold queens count 28 --estimate --within 25%
  fivefold queens count 10 --placed '0 . 5 . . . . . . .'
  fivefold queens count 22 --shard 1/8 --journal 1.journal")]
pub struct Args {
    /// The side of the board, from 1 to 32
    #[arg(value_name = "N", allow_negative_numbers = true)]
    size: Size,
    /// Also count the solutions up to rotation and reflection
    #[arg(long)]
    unique: bool,
    /// join, or search: a much slower, independent check
    #[arg(long, default_value = "join")]
    method: Method,
    /// Count only share I of K, for `queens merge` to add up
    #[arg(long, value_name = "I/K", default_value_t)]
    shard: Shard,
    /// Save each finished unit of work here. The same command resumes from it
    #[arg(long, value_name = "FILE")]
    journal: Option<PathBuf>,
    #[command(flatten)]
    estimate: EstimateOptions,
    /// Count the completions of these queens: each row's column from 0, or . for a free row
    #[arg(long, value_name = "COLUMNS", allow_hyphen_values = true)]
    #[arg(conflicts_with_all = ["unique", "method", "shard", "journal", "estimate", "memory", "kernel", "progress"])]
    placed: Option<String>,
    /// The most memory to use [default: 2GiB]
    #[arg(long, value_name = "BYTES", value_parser = parse_memory)]
    memory: Option<u64>,
    /// The join's inner loops: avx512, avx2, neon or portable [default: the fastest that this processor has]
    #[arg(long)]
    kernel: Option<Kernel>,
    #[command(flatten)]
    threads: ThreadOptions,
    #[command(flatten)]
    meter: MeterOptions,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    fn job(&self) -> Job {
        Job { size: self.size, method: self.method }
    }
}

fn parse_memory(text: &str) -> Result<u64, String> {
    match parse_bytes(text)? {
        bytes if bytes < Resources::LEAST_MEMORY => {
            Err(format!("counting needs at least {}MiB", Resources::LEAST_MEMORY >> 20))
        }
        bytes => Ok(bytes),
    }
}

impl ClusterArgs for Args {
    fn work(&self) -> Result<Box<dyn Splittable>> {
        ensure!(!self.estimate.estimate, "--estimate counts nothing, so it cannot be split");
        ensure!(self.placed.is_none(), "a count with --placed has no units, so it cannot be split");
        let has_own_shard = self.shard != Shard::WHOLE || self.journal.is_some();
        ensure!(!has_own_shard, "leave out --shard and --journal: each shard is given its own");
        Ok(Box::new(SplitCount::new(self.job(), self.unique)))
    }

    fn run_shard(self: Box<Self>, shard: Shard, part: PathBuf, allocation: Allocation) -> Result<()> {
        // Slurm's limit also covers the journal's records and the program's own pages.
        let memory = self.memory.or(allocation.memory.map(|bytes| bytes / 4 * 3));
        let threads = self.threads.or(allocation.cores);
        run(Self { shard, journal: Some(part), memory, threads, unique: false, ..*self })
    }

    fn wants_json(&self) -> bool {
        self.json
    }
}

pub fn run(args: Args) -> Result<()> {
    show(&args.threads.pool()?.install(|| report(&args))?, args.json, None)
}

fn report(args: &Args) -> Result<Report> {
    let (job, memory) = (args.job(), args.memory.unwrap_or(Resources::default().memory));
    let (resources, shard) = (Resources { memory, kernel: args.kernel.unwrap_or_default() }, args.shard);
    if args.estimate.estimate {
        let estimate = args.estimate.sample(args.meter, |sampling| estimate(job, resources, sampling));
        return Ok(reports::estimate(job, estimate, shard));
    }
    let solutions = match &args.placed {
        Some(queens) => board(args.size.get(), Some(queens))?.map_or(Ok(0), |board| board.count())?,
        None => count(job, resources, args)?,
    };
    if shard == Shard::WHOLE {
        return Ok(reports::total(
            args.size,
            solutions,
            args.unique.then(|| unique_from_total(args.size, solutions)),
        ));
    }
    if args.unique {
        note("a shard has no count up to symmetry: give --unique to `queens merge`");
    }
    let json =
        json!({ "n": args.size.get(), "shard": shard.to_string(), "solutions": solutions.to_string() });
    Ok(Report::new(format!("{solutions} solutions in shard {shard}"), json))
}

fn count(job: Job, resources: Resources, args: &Args) -> Result<u128> {
    args.journal.iter().try_for_each(|path| Claims::default().keep(path))?;
    let mut count = Count::of_shard(job, resources, args.shard);
    if let Some(path) = &args.journal {
        count = count.journal(path);
    }
    let mut meter: Option<Meter> = None;
    // Ctrl-C simply ends the process: the journal is whole at any moment, and a unit may take minutes.
    let solutions = count.run(&Stop::new(), |progress| {
        if let Some(meter) = &mut meter {
            return meter.step();
        }
        if progress.found_damage {
            warn("the journal has torn or damaged records; their units are counted again");
        }
        meter = Some(args.meter.start("units", progress.units, progress.resumed));
    });
    solutions.map_err(|error| match error {
        CountError::Save(_) => {
            anyhow!(error).context("the count has stopped, and the same command will resume it")
        }
        _ => error.into(),
    })
}
