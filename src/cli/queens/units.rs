//! `fivefold queens units`.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use anyhow::Result;

use crate::queens::internal::Merged;
use crate::report::queens::unit_lines;

/// Print each finished unit of a count as CSV: its subtotal, its definition, and what counted it
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:
  fivefold queens units 1.journal 2.journal 3.journal > units.csv")]
pub struct Args {
    /// The journals of one count, finished or not
    #[arg(value_name = "JOURNAL", required = true)]
    journals: Vec<PathBuf>,
    /// Print a line of JSON for each unit
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    let (merged, mut out) = (Merged::read(&args.journals)?, BufWriter::new(io::stdout().lock()));
    unit_lines(&merged, args.json).try_for_each(|line| writeln!(out, "{line}"))?;
    Ok(out.flush()?)
}
