//! `fivefold book`.

mod build;
mod grow;
mod list;
mod outline;

use anyhow::Result;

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
    Outline(outline::Args),
}

pub fn run(args: Args) -> Result<()> {
    match args.command {
        Command::Build(args) => build::run(&args),
        Command::Grow(args) => grow::run(&args),
        Command::List(args) => list::run(&args),
        Command::Outline(args) => outline::run(&args),
    }
}
