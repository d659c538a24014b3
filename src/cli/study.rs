//! `fivefold study`.

mod export;
mod games;
mod grow;
mod import;
mod show;

use std::path::Path;

use anyhow::{Context, Result};

use super::collection::Contents;
use crate::study::{Section, Study, StudyError};

/// Keep games, analysis and comments in one file of positions
///
/// Positions are joined across move orders and mirror images. Yixin-Board's database works on the same file.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  fivefold study import my.study games.sgf library.lib rapfi.db --rule renju
  fivefold study show my.study h8h9 --rule renju
  fivefold study games my.study h8h9 --rule renju --player ann
  fivefold study grow my.study h8h9i9 --rule renju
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

/// Puts the name of its file in front of an error.
trait InFile<T> {
    fn in_file(self, path: &Path) -> Result<T>;
}

impl<T> InFile<T> for Result<T, StudyError> {
    fn in_file(self, path: &Path) -> Result<T> {
        self.with_context(|| path.display().to_string())
    }
}

fn contents(study: &Study, path: &Path) -> Result<Contents> {
    let row = |Section { rule, size, positions, games }| (rule, size, [games, positions]);
    Ok(Contents {
        headings: ["games", "positions"],
        rows: study.sections().in_file(path)?.into_iter().map(row).collect(),
    })
}
