//! `fivefold queens count`.

mod shards;

use std::io;
use std::path::PathBuf;

use anyhow::{Result, anyhow};
use indicatif::ProgressBar;
use serde_json::json;

use super::estimate;
use crate::cli::claims::Claims;
use crate::cli::options::{ThreadOptions, parse_bytes};
use crate::cli::output::{note, print, progress_bar, warn};
use crate::cluster::Report;
use crate::queens::internal::{Job, Kernel, Method, Resources, Size, unique_from_total};
use crate::queens::{Count, CountError, Progress};
use crate::stop::Stop;
use crate::store::Shard;
pub use shards::split;

/// Count the solutions
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  fivefold queens count 18 --unique
  fivefold queens count 15 --method search
  fivefold queens count 24 --estimate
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
    /// Do not count: time a sample, and project the whole run
    #[arg(long)]
    estimate: bool,
    /// The most memory to use [default: 2GiB]
    #[arg(long, value_name = "BYTES", value_parser = parse_memory)]
    memory: Option<u64>,
    /// The join's inner loops: avx512, avx2, neon or portable [default: the fastest that this processor has]
    #[arg(long)]
    kernel: Option<Kernel>,
    #[command(flatten)]
    threads: ThreadOptions,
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

pub fn run(args: Args) -> Result<()> {
    let (job, memory) = (args.job(), args.memory.unwrap_or(Resources::default().memory));
    let resources = Resources { memory, kernel: args.kernel.unwrap_or_default() };
    args.threads.pool()?.install(|| {
        if args.estimate {
            return Ok(estimate::run(job, resources, args.shard, args.json)?);
        }
        let solutions = count(job, resources, &args)?;
        if args.shard == Shard::WHOLE {
            return Ok(print_total(args.size, solutions, args.unique, args.json)?);
        }
        if args.unique {
            note("a shard has no count up to symmetry: give --unique to `queens merge`");
        }
        let shard = args.shard.to_string();
        Ok(if args.json {
            print(json!({ "n": args.size.get(), "shard": shard, "solutions": solutions.to_string() }))
        } else {
            print(format_args!("{solutions} solutions in shard {shard}"))
        }?)
    })
}

fn count(job: Job, resources: Resources, args: &Args) -> Result<u128> {
    args.journal.iter().try_for_each(|path| Claims::default().keep(path))?;
    let mut count = Count::of_shard(job, resources, args.shard);
    if let Some(path) = &args.journal {
        count = count.journal(path);
    }
    let mut bar = None;
    // Ctrl-C simply ends the process: the journal is whole at any moment, and a unit may take minutes.
    let solutions = count.run(&Stop::new(), |progress| {
        bar.get_or_insert_with(|| announce(progress)).set_position(progress.done - progress.resumed);
    });
    bar.inspect(ProgressBar::finish_and_clear);
    solutions.map_err(|error| match error {
        CountError::Save(_) => {
            anyhow!(error).context("the count has stopped, and the same command will resume it")
        }
        _ => error.into(),
    })
}

/// Says what the journal already holds, and starts a bar for the rest.
fn announce(Progress { units, resumed, found_damage, .. }: Progress) -> ProgressBar {
    if found_damage {
        warn("the journal has torn or damaged records; their units are counted again");
    }
    if resumed > 0 {
        note(format_args!("resuming: {resumed} of {units} units are done"));
    }
    progress_bar(units - resumed, "units")
}

/// Prints the count of a whole board.
pub fn print_total(size: Size, solutions: u128, with_unique: bool, json: bool) -> io::Result<()> {
    let report = total(size, solutions, with_unique);
    if json { print(report.json) } else { print(report.text) }
}

/// JSON has counts as strings, since they pass 2^53.
fn total(size: Size, solutions: u128, with_unique: bool) -> Report {
    let mut text = format!("{solutions} solution{}", if solutions == 1 { "" } else { "s" });
    let mut json = json!({ "n": size.get(), "solutions": solutions.to_string() });
    if with_unique {
        let unique = unique_from_total(size, solutions);
        text += &format!("\n{unique} up to symmetry");
        json["unique"] = unique.to_string().into();
    }
    Report { text, json }
}
