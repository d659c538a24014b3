//! `fivefold book build`.

use std::path::PathBuf;

use anyhow::Result;

use crate::book::Book;
use crate::cli::claims::Claims;
use crate::cli::collection::{import_games, summarise_book};
use crate::cli::position::ReadOptions;

/// Add the moves of game files and RenLib libraries to a book, with all their variations
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  fivefold book build my.book games.sgf library.lib --rule renju
  fivefold book build short.book match.sgf --plies 6")]
pub struct Args {
    /// The book, which is created if need be
    book: PathBuf,
    /// Game files in any format (- for standard input), and folders of matches
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// How many moves of each line to take
    #[arg(long, value_name = "N", default_value_t = 12, value_parser = clap::value_parser!(u16).range(1..))]
    plies: u16,
    #[command(flatten)]
    reading: ReadOptions,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let mut claims = Claims::default();
    claims.read(&args.files)?;
    claims.keep(&args.book)?;
    let (mut book, mut moves) = (Book::load_or_new(&args.book)?, 0);
    for file in &args.files {
        import_games(file, args.reading, args.reading.board, |record| {
            moves += book.add_record(record, args.plies.into());
            Ok(())
        })?;
    }
    book.save(&args.book)?;
    summarise_book(&book, "moves", moves, args.json)
}
