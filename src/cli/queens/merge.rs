//! `fivefold queens merge`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::count::{print_report, total};
use crate::cli::output::{note, print};
use crate::cluster::Report;
use crate::queens::internal::{Merged, Writer, check_total};

/// Add up the journals of a count's shards, or say which shards are still to run
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:
  fivefold queens merge 1.journal 2.journal 3.journal --unique")]
pub struct Args {
    /// The journals, in any order. A unit that several hold is counted once
    #[arg(value_name = "JOURNAL", required = true)]
    journals: Vec<PathBuf>,
    /// Also count the solutions up to rotation and reflection
    #[arg(long)]
    unique: bool,
    /// Print the result as JSON, or else the partial sum and what is missing
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    let merged = Merged::read(&args.journals)?;
    if args.json && merged.missing_units() > 0 {
        print(partial_sum(&merged))?;
    }
    Ok(print_report(&checked_total(&merged, args.unique)?, args.json)?)
}

/// It has no key `solutions`, so that no script can take it for a total.
pub fn partial_sum(merged: &Merged) -> Value {
    let shards: Vec<_> = merged.unfinished_shards().map(|shard| shard.to_string()).collect();
    json!({
        "n": merged.job.size.get(), "partial_sum": merged.sum().to_string(),
        "units": merged.units, "missing_units": merged.missing_units(), "missing_shards": shards,
    })
}

/// The total, if every unit is there and it passes the checks. What wrote it and how it was checked go to stderr.
pub fn checked_total(merged: &Merged, with_unique: bool) -> Result<Report> {
    let (size, solutions) = (merged.job.size, merged.total()?);
    let mut writers = BTreeMap::<Option<&Writer>, u64>::new();
    merged.entries.iter().for_each(|entry| *writers.entry(entry.writer.as_deref()).or_default() += 1);
    for (writer, units) in writers {
        note(format_args!("{units} of {} units were counted by {}", merged.units, describe(writer)));
    }
    let plausible =
        check_total(size, solutions).context("a unit is wrong, and `queens audit` can find it")?;
    let [low, high] = plausible.estimate.range();
    note(format_args!(
        "the symmetry classes are whole, and random probes give {low:.3e} to {high:.3e} solutions"
    ));
    Ok(total(size, solutions, with_unique.then_some(plausible.unique)))
}

fn describe(writer: Option<&Writer>) -> String {
    match writer {
        Some(Writer { version, kernel: Some(kernel) }) => format!("version {version} with kernel {kernel}"),
        Some(Writer { version, kernel: None }) => format!("version {version}"),
        None => "a version that the journal does not record".to_owned(),
    }
}
