//! `fivefold study import`.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use super::board::board_of;
use crate::cli::claims::Claims;
use crate::cli::collection::{Contents, InFile, import_games};
use crate::cli::output::{print, warn};
use crate::cli::position::ReadOptions;
use crate::study::{Changes, Source, Study, StudyError};

/// Add games, libraries, databases, books and other studies
///
/// The same input twice adds nothing, and no comment or deeper result is dropped. If it fails or is stopped, the study
/// stays as it was.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  fivefold study import my.study games.sgf library.lib --rule renju
  fivefold study import my.study rapfi.db my.book other.study")]
pub struct Args {
    /// The study, which is created if need be
    study: PathBuf,
    /// Game files in any format (- for standard input), proofs, folders of matches, Yixin or Rapfi .db files, books and studies
    #[arg(required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    reading: ReadOptions,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let mut claims = Claims::default();
    claims.read(&args.files)?;
    claims.keep(&args.study)?;
    let study = Study::open(&args.study).in_file(&args.study)?;
    let board = board_of(&study, &args.study, args.reading.board)?;
    let mut edit = study.edit().in_file(&args.study)?;
    for file in &args.files {
        if Source::of(file) == Source::Records {
            import_games(file, args.reading, board, |record| edit.add_record(record).in_file(&args.study))?;
            continue;
        }
        match edit.add_file(file, args.reading.encoding) {
            Ok(warnings) => warnings.iter().for_each(|text| warn(format_args!("{}: {text}", file.display()))),
            Err(error @ StudyError::Unreadable(_)) => return Err(error).in_file(file),
            Err(error) => return Err(error).in_file(&args.study),
        }
    }
    let Changes { games, known_games, positions, updates } = edit.commit().in_file(&args.study)?;
    let sections = Contents::of_study(&study).in_file(&args.study)?;
    if args.json {
        return Ok(print(json!({
            "games": games,
            "known_games": known_games,
            "positions": positions,
            "updates": updates,
            "sections": sections.json(),
        }))?);
    }
    print(format_args!(
        "New games: {games}, known games: {known_games}, new positions: {positions}, updates: {updates}"
    ))?;
    Ok(print(sections.table())?)
}
