//! `fivefold queens merge`.

use std::path::PathBuf;

use anyhow::Result;

use crate::cli::output::{note, print};
use crate::cli::results::show;
use crate::queens::internal::Merged;
use crate::report::queens::{checked_total, partial_sum};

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
    show(&checked_total(&merged, args.unique, note)?, args.json, None)
}
