//! `fivefold openings`.

use std::path::PathBuf;

use ahash::AHashSet;
use anyhow::{Result, ensure};
use rand::{RngCore, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::iter::{IntoParallelIterator, ParallelIterator};
use serde_json::json;

use super::claims::{Claims, Kind};
use super::options::{BoardOptions, ThreadOptions};
use super::output::{print, progress_bar, warn};
use crate::book::{balanced_opening, shape_of};
use crate::engine::{Engine, Limits};
use crate::game::Position;
use crate::grid::Point;
use crate::record::openings::Notation;

/// After this many candidates in a row have failed, the board is taken to have no more openings.
const MOST_FAILURES: usize = 300;
/// The candidates that are tried at once, for each thread.
const BATCH_PER_THREAD: usize = 4;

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
    #[arg(long, value_enum, default_value_t = Style::Offsets)]
    notation: Style,
    /// The nodes of the search that checks each opening
    #[arg(long, value_name = "N", default_value_t = 50_000)]
    nodes: u64,
    /// The largest score that this search may give either side
    #[arg(long, value_name = "POINTS", default_value_t = 80)]
    margin: u32,
    /// Chooses the openings
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Write them to this file [default: standard output]
    #[arg(long, value_name = "FILE", conflicts_with = "json")]
    out: Option<PathBuf>,
    #[command(flatten)]
    board: BoardOptions,
    #[command(flatten)]
    threads: ThreadOptions,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Style {
    /// From the centre, as Gomocup's managers read them: 0,0, 1,-1
    Offsets,
    /// As players write them: h8i9
    Moves,
}

pub fn run(args: Args) -> Result<()> {
    let out = Claims::default().replace_if_given(args.out.as_deref(), Kind::Openings)?;
    let (openings, size) = (find(&args)?, args.board.size());
    ensure!(!openings.is_empty(), "no opening is balanced enough: try a wider --margin");
    if openings.len() < args.count as usize {
        warn(format_args!("only {} openings were found: try a wider --margin", openings.len()));
    }
    if args.json {
        return Ok(print(
            json!({ "openings": openings.iter().map(|moves| size.names(moves)).collect::<Vec<_>>() }),
        )?);
    }
    let notation = match args.notation {
        Style::Offsets => Notation::Offsets,
        Style::Moves => Notation::Moves,
    };
    let text = openings.iter().map(|moves| notation.write(moves, size)).collect::<Vec<_>>().join("\n");
    match out {
        Some(file) => file.write(text + "\n"),
        None => Ok(print(text)?),
    }
}

/// Candidates are taken in the order of their seeds, so the number of threads makes no difference.
fn find(args: &Args) -> Result<Vec<Vec<Point>>> {
    let (pool, bar) = (args.threads.pool()?, progress_bar(args.count.into(), "openings"));
    let mut seeds = Xoshiro256PlusPlus::seed_from_u64(args.seed);
    let mut candidates = std::iter::repeat_with(|| {
        let batch: Vec<u64> =
            (0..BATCH_PER_THREAD * args.threads.count()).map(|_| seeds.next_u64()).collect();
        pool.install(|| batch.into_par_iter().map(|seed| candidate(args, seed)).collect::<Vec<_>>())
    })
    .flatten();
    let (mut shapes, mut openings) = (AHashSet::new(), Vec::new());
    while openings.len() < args.count as usize {
        let mut balanced = candidates.by_ref().take(MOST_FAILURES).flatten();
        let Some(position) = balanced.find(|position| shapes.insert(shape_of(position))) else { break };
        openings.push(position.stones().iter().map(|stone| stone.point).collect());
        bar.inc(1);
    }
    bar.finish_and_clear();
    Ok(openings)
}

fn candidate(args: &Args, seed: u64) -> Option<Position> {
    let (size, rule) = (args.board.size(), args.board.rule());
    let position = Position::from_moves(size, rule, &balanced_opening(size, rule, seed)).ok()?;
    let score = Engine::new().search(&position, &Limits::nodes(args.nodes))?.score();
    (score.points().unsigned_abs() <= args.margin && !score.is_decisive()).then_some(position)
}
