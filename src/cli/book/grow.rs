//! `fivefold book grow`.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::book::Book;
use crate::cli::claims::Claims;
use crate::cli::interrupt::stop_on_interrupt;
use crate::cli::options::{BoardOptions, ThreadOptions, WeightsOptions};
use crate::cli::output::progress_bar;
use crate::game::Rule;
use crate::grid::Size;
use crate::preparation::BookGrowth;

const EMBEDDED_GAMES: [(Rule, usize); 4] =
    [(Rule::Freestyle, 15), (Rule::Freestyle, 20), (Rule::Standard, 15), (Rule::Renju, 15)];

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
    /// The nodes to search in each position
    #[arg(long, value_name = "N", default_value_t = BookGrowth::DEFAULT_NODES, value_parser = clap::value_parser!(u64).range(1000..))]
    nodes: u64,
    /// How many of each position's best moves get a score
    #[arg(long, value_name = "K", default_value_t = BookGrowth::DEFAULT_LINES as u8, value_parser = clap::value_parser!(u8).range(1..))]
    lines: u8,
    /// How many moves into the game the book may reach
    #[arg(long, value_name = "N", default_value_t = BookGrowth::DEFAULT_PLIES)]
    plies: usize,
    #[command(flatten)]
    board: BoardOptions,
    /// Grow the four games of the embedded book: freestyle 15 and 20, standard 15 and renju 15
    #[arg(long, conflicts_with_all = ["rule", "size"])]
    main_games: bool,
    #[command(flatten)]
    weights: WeightsOptions,
    #[command(flatten)]
    threads: ThreadOptions,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    fn growth(&self) -> Result<BookGrowth> {
        let games = if self.main_games {
            EMBEDDED_GAMES
                .into_iter()
                .map(|(rule, side)| Ok((Size::square(side)?, rule)))
                .collect::<Result<_>>()?
        } else {
            vec![(self.board.size(), self.board.rule())]
        };
        let &Self { positions, plies, nodes, .. } = self;
        Ok(BookGrowth {
            games,
            positions,
            plies,
            nodes,
            lines: self.lines.into(),
            weights: self.weights.load()?,
        })
    }
}

pub fn run(args: &Args) -> Result<()> {
    let mut claims = Claims::default();
    claims.read(args.weights.file())?;
    claims.keep(&args.book)?;
    let (growth, pool, stop) = (args.growth()?, args.threads.pool()?, stop_on_interrupt()?);
    let bar = progress_bar(0, "positions");
    let searches = pool.install(|| {
        growth.run(&args.book, &stop, |progress| {
            bar.set_length(progress.planned as u64);
            bar.set_position(progress.searched as u64);
        })
    })?;
    bar.finish_and_clear();
    ensure!(!stop.is_requested(), "stopped with {searches} new searches saved: the same command resumes");
    super::summarise(&Book::load(&args.book)?, "searches", searches, args.json)
}
