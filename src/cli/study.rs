//! `fivefold study`.

mod export;
mod games;
mod grow;
mod import;
mod show;

use std::fmt::Display;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::table::{NAME_THEN_FIGURES, columns};
use crate::study::{Section, StudyError};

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

fn sections_json(sections: &[Section]) -> Value {
    let describe = |&Section { rule, size, positions, games }: &Section| json!({ "rule": rule.name(), "size": size.to_string(), "positions": positions, "games": games });
    sections.iter().map(describe).collect()
}

fn sections_table(sections: &[Section]) -> String {
    let mut rows = vec![["rule", "size", "games", "positions"].map(String::from)];
    rows.extend(sections.iter().map(|Section { rule, size, positions, games }| {
        [rule as &dyn Display, size, games, positions].map(ToString::to_string)
    }));
    columns(&rows, NAME_THEN_FIGURES)
}
