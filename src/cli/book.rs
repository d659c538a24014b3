//! `fivefold book`.

mod build;
mod grow;
mod list;

use std::fmt::Display;

use anyhow::Result;
use serde_json::json;

use super::output::print;
use super::table::{NAME_THEN_FIGURES, columns};
use crate::book::Book;

/// Build, grow and look into opening books
///
/// The engine plays from a book after `INFO book FILE`, or in UCI `setoption name BookFile value FILE`.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  fivefold book list h8h9 --rule renju
  fivefold book build my.book games.sgf library.lib --rule renju
  fivefold book grow my.book --rule renju --positions 500 --nodes 5000000
  fivefold book list h8h9 --rule renju --book my.book")]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, clap::Subcommand)]
enum Command {
    Build(build::Args),
    Grow(grow::Args),
    List(list::Args),
}

pub fn run(args: Args) -> Result<()> {
    match args.command {
        Command::Build(args) => build::run(&args),
        Command::Grow(args) => grow::run(&args),
        Command::List(args) => list::run(&args),
    }
}

/// Prints how many of `what` a command has added, and all that the book now holds.
fn summarise(book: &Book, what: &str, added: usize, as_json: bool) -> Result<()> {
    if as_json {
        let sections: Vec<_> = (book.sections().iter())
            .map(|section| {
                json!({
                    "rule": section.rule.name(),
                    "size": section.size.to_string(),
                    "positions": section.positions,
                    "searched": section.searched,
                })
            })
            .collect();
        return Ok(print(json!({ what: added, "sections": sections }))?);
    }
    print(format_args!("New {what}: {added}"))?;
    print_contents(book)
}

fn print_contents(book: &Book) -> Result<()> {
    let mut rows = vec![["rule", "size", "positions", "searched"].map(String::from)];
    rows.extend(book.sections().iter().map(|section| {
        [&section.rule as &dyn Display, &section.size, &section.positions, &section.searched]
            .map(ToString::to_string)
    }));
    Ok(print(columns(&rows, NAME_THEN_FIGURES))?)
}
