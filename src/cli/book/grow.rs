//! `fivefold book grow`.

use std::path::PathBuf;

use anyhow::Result;

use crate::book::Book;
use crate::cli::claims::Claims;
use crate::cli::collection::{GrowthOptions, summarise_book};
use crate::cli::options::BoardOptions;
use crate::preparation::BookGrowth;

/// Score a book's positions by search, and follow the best moves to new ones
///
/// The same command resumes an interrupted run. More --positions extend a finished one, and more --nodes deepen it.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  fivefold book grow my.book --rule renju --positions 500 --nodes 5000000
  fivefold book grow all.book --main-games")]
pub struct Args {
    /// The book, which is created if need be
    book: PathBuf,
    /// How many positions should have scores, for each rule and size
    #[arg(long, value_name = "N", default_value_t = BookGrowth::DEFAULT_POSITIONS)]
    positions: usize,
    /// How many moves into the game the book may reach
    #[arg(long, value_name = "N", default_value_t = BookGrowth::DEFAULT_PLIES)]
    plies: usize,
    #[command(flatten)]
    board: BoardOptions,
    /// Grow the four games of the embedded book: freestyle 15 and 20, standard 15 and renju 15
    #[arg(long, conflicts_with_all = ["rule", "size"])]
    main_games: bool,
    #[command(flatten)]
    search: GrowthOptions,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let mut claims = Claims::default();
    claims.read(args.search.weights.file())?;
    claims.keep(&args.book)?;
    let (&Args { positions, plies, board, .. }, GrowthOptions { nodes, lines, weights, .. }) =
        (args, &args.search);
    let games = if args.main_games { BookGrowth::main_games() } else { vec![(board.size(), board.rule())] };
    let growth = BookGrowth {
        games,
        positions,
        plies,
        nodes: *nodes,
        lines: (*lines).into(),
        weights: weights.load()?,
    };
    let searches = args.search.run(|stop, progress| Ok(growth.run(&args.book, stop, progress)?))?;
    summarise_book(&Book::load(&args.book)?, "searches", searches, args.json)
}
