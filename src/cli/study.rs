//! `fivefold study`.

mod board;
mod export;
mod games;
mod grow;
mod import;
mod show;

use anyhow::Result;

/// Keep games, analysis and comments in one file of positions
///
/// Positions are joined across move orders and mirror images. Yixin-Board's database works on the same file. A study
/// that holds one rule and size needs no --rule or --size.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  fivefold study import my.study games.sgf library.lib rapfi.db --rule renju
  fivefold study show my.study h8h9
  fivefold study games my.study --player ann --colour white --result loss
  fivefold study grow my.study h8h9i9 --opening-rule soosyrv
  fivefold study export my.study my.lib")]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, clap::Subcommand)]
enum Command {
    Import(import::Args),
    Show(show::Args),
    Games(games::Args),
    Grow(grow::Args),
    Export(export::Args),
}

pub fn run(args: Args) -> Result<()> {
    match args.command {
        Command::Import(args) => import::run(&args),
        Command::Show(args) => show::run(&args),
        Command::Games(args) => games::run(&args),
        Command::Grow(args) => grow::run(&args),
        Command::Export(args) => export::run(&args),
    }
}
