//! `fivefold openings`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde_json::json;

use super::claims::{Claims, Force, Kind};
use super::options::{BoardOptions, ThreadOptions};
use super::output::{print, progress_bar, warn};
use crate::grid::Point;
use crate::preparation::BalancedOpenings;
use crate::record::openings::Notation;

/// Write balanced openings for matches, one to a line
///
/// Each has 3 to 7 stones. No two are mirror images, and the same seed gives the same list.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  fivefold openings --count 200 --rule renju --out renju.txt
  fivefold openings --size 20 --notation moves --seed 7")]
pub struct Args {
    /// How many openings to write
    #[arg(long, value_name = "N", default_value_t = 50, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    count: u32,
    /// How to write them
    #[arg(long, value_enum, default_value_t = Notation::Offsets)]
    notation: Notation,
    /// The nodes of the search that checks each opening
    #[arg(long, value_name = "N", default_value_t = BalancedOpenings::DEFAULT_NODES)]
    nodes: u64,
    /// The largest score that this search may give either side
    #[arg(long, value_name = "POINTS", default_value_t = BalancedOpenings::DEFAULT_MARGIN)]
    margin: u32,
    /// Chooses the openings
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Write them to this file [default: standard output]
    #[arg(long, value_name = "FILE", conflicts_with = "json")]
    out: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    board: BoardOptions,
    #[command(flatten)]
    threads: ThreadOptions,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    let out = Claims::default().with(args.force).replace_if_given(args.out.as_deref(), Kind::Openings)?;
    let (openings, size) = (find(&args)?, args.board.size());
    ensure!(!openings.is_empty(), "no opening is balanced enough: try a wider --margin");
    if openings.len() < args.count as usize {
        warn(format_args!("only {} openings were found: try a wider --margin", openings.len()));
    }
    if args.json {
        let names: Vec<_> = openings.iter().map(|moves| size.names(moves)).collect();
        return Ok(print(json!({ "openings": names }))?);
    }
    let text = openings.iter().map(|moves| args.notation.write(moves, size)).collect::<Vec<_>>().join("\n");
    match out {
        Some(file) => file.write(text + "\n"),
        None => Ok(print(text)?),
    }
}

fn find(args: &Args) -> Result<Vec<Vec<Point>>> {
    let &Args { count, nodes, margin, seed, board, .. } = args;
    let balanced = BalancedOpenings { size: board.size(), rule: board.rule(), nodes, margin, seed };
    let (pool, bar) = (args.threads.pool()?, progress_bar(count.into(), "openings"));
    let openings =
        pool.install(|| balanced.generate().take(count as usize).inspect(|_| bar.inc(1)).collect());
    bar.finish_and_clear();
    Ok(openings)
}
