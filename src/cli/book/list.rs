//! `fivefold book list`.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use crate::book::{Book, BookMove, Entry, Tally};
use crate::cli::collection::Contents;
use crate::cli::output::print;
use crate::cli::position::PositionArgs;
use crate::cli::table::{NAME_THEN_FIGURES, columns};
use crate::grid::Size;

/// List the moves that a book has for a position
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  fivefold book list h8h9 --rule renju
  fivefold book list game.sgf --move 4 --book my.book")]
pub struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// The book, or a proof [default: the embedded one]
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let book =
        args.book.as_deref().map_or_else(|| Ok(Book::embedded()), |path| Book::load(path).map(Arc::new))?;
    let position = args.position.position()?;
    let (entry, size) = (book.probe(&position).unwrap_or_default(), position.size());
    let proved = book.proved_move(&position).map(|point| size.name(point));
    if args.json {
        let mut json = entry.to_json(size);
        json["proved"] = proved.into();
        return Ok(print(json)?);
    }
    print(&position)?;
    let heading = format!("{} {size}, {} to move", position.rule(), position.turn());
    if let Some(name) = &proved {
        print(format_args!("{heading}: {name} is proved to win, so the engine plays it"))?;
    }
    if entry.moves.is_empty() && proved.is_some() {
        return Ok(());
    } else if entry.moves.is_empty() {
        let contents = Contents::of_book(&book).table();
        return Ok(print(format_args!("{heading}: the book has no move here. It holds:\n{contents}"))?);
    }
    let search = entry.nodes.map_or("not searched".to_owned(), |nodes| format!("searched to {nodes} nodes"));
    print(format_args!("{heading}, {search}"))?;
    print_table(&entry, size)?;
    if proved.is_none() {
        print("The engine chooses among the moves marked *, and their mirror images.")?;
    }
    Ok(())
}

fn print_table(entry: &Entry, size: Size) -> Result<()> {
    let playable = entry.playable();
    let mut rows = vec![["  move", "score", "games", "wins", "losses"].map(String::from)];
    for known @ BookMove { point, score, tally: Tally { games, wins, losses } } in &entry.moves {
        let mark = if playable.contains(known) { '*' } else { ' ' };
        let score = score.map_or("-".to_owned(), |score| score.to_string());
        let [games, wins, losses] = [games, wins, losses].map(ToString::to_string);
        rows.push([format!("{mark} {}", size.name(*point)), score, games, wins, losses]);
    }
    Ok(print(columns(&rows, NAME_THEN_FIGURES))?)
}
