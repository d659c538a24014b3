//! `fivefold book`.

mod build;
mod grow;
mod list;

use anyhow::Result;
use serde_json::json;

use super::collection::Contents;
use super::output::print;
use crate::book::{Book, Section};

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
        return Ok(print(json!({ what: added, "sections": contents(book).json() }))?);
    }
    Ok(print(format_args!("New {what}: {added}\n{}", contents(book).table()))?)
}

fn contents(book: &Book) -> Contents {
    let row = |Section { rule, size, positions, searched }| (rule, size, [positions as u64, searched as u64]);
    Contents { headings: ["positions", "searched"], rows: book.sections().into_iter().map(row).collect() }
}
