//! `fivefold study export`.

use std::path::PathBuf;

use anyhow::{Result, anyhow, ensure};
use clap::ValueEnum;

use super::board::{board_of, position_on};
use crate::cli::claims::{Claims, Force, Kind};
use crate::cli::collection::InFile;
use crate::cli::options::LibraryOptions;
use crate::cli::output::warn;
use crate::cli::position::PositionArgs;
use crate::preparation::BookGrowth;
use crate::study::{Selection, Study, StudyFormat};

/// Write a study as SGF, a RenLib library, a Yixin database or an opening book
///
/// With a position, only what follows from it is written. --rule and --size pick one part of a study that has several.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  fivefold study export my.study all.sgf
  fivefold study export my.study kagetsu.lib h8h9i9 --rule renju
  fivefold study export my.study rapfi.db --lz4
  fivefold study export my.study my.book --plies 8")]
pub struct Args {
    /// The study
    study: PathBuf,
    /// The file to write: .sgf, .lib, .db or .book (- for standard output)
    #[arg(value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    position: PositionArgs,
    /// The format to write [default: from OUT's extension]
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    to: Option<Target>,
    /// How many moves of each game go into a library, database or book [default: all, but 12 for a book]
    #[arg(long, value_name = "N")]
    plies: Option<usize>,
    /// Pack a database with LZ4, which Rapfi reads and Yixin does not
    #[arg(long)]
    lz4: bool,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    library: LibraryOptions,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum Target {
    Sgf,
    Lib,
    Db,
    Book,
}

impl Args {
    fn target(&self) -> Result<Target> {
        let extension = self.output.extension().unwrap_or_default().to_string_lossy();
        let name = self.output.display();
        let unknown = || anyhow!("{name}: name it .sgf, .lib, .db or .book, or give the format with --to");
        self.to.or(Target::from_str(&extension, true).ok()).ok_or_else(unknown)
    }

    fn selection(&self, study: &Study, target: Target) -> Result<Selection> {
        let board = self.position.reading.board;
        let position = position_on(board_of(study, &self.study, board)?, &self.position)?;
        let part = if position.stones().is_empty() {
            Selection { rule: board.rule, size: board.size, ..Selection::default() }
        } else {
            Selection::branch(&position)
        };
        let game_plies = self.plies.or((target == Target::Book).then_some(BookGrowth::DEFAULT_PLIES));
        Ok(Selection { game_plies, ..part })
    }
}

pub fn run(args: &Args) -> Result<()> {
    let target = args.target()?;
    ensure!(target == Target::Db || !args.lz4, "--lz4 is only for a .db file");
    let (format, kind) = match target {
        Target::Sgf => (StudyFormat::Sgf, Kind::Games),
        Target::Lib => (StudyFormat::Library(args.library.encoding()), Kind::Library),
        Target::Db if args.lz4 => (StudyFormat::PackedDatabase, Kind::Database),
        Target::Db => (StudyFormat::Database, Kind::Database),
        Target::Book => (StudyFormat::Book, Kind::Book),
    };
    let mut claims = Claims::default().with(args.force);
    claims.read([&*args.study].into_iter().chain(args.position.file()))?;
    let file = claims.replace(&args.output, kind)?;
    let study = Study::open_checked(&args.study).in_file(&args.study)?;
    let selection = args.selection(&study, target)?;
    let exported = study.export(format, &selection).in_file(&args.study)?;
    file.write(exported.bytes)?;
    exported.warnings.iter().for_each(warn);
    Ok(())
}
