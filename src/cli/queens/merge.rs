//! `fivefold queens merge`.

use std::path::PathBuf;

use super::count::print_total;
use crate::queens::internal::merge;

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
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let (first, others) = args.journals.split_first().expect("a journal is required");
    let (job, solutions) = merge(first, others)?;
    Ok(print_total(job.size, solutions, args.unique, args.json)?)
}
