//! `fivefold convert`.

use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};

use super::claims::{Claims, Force, Kind, Output};
use super::game_filter::GameFilter;
use super::options::LibraryOptions;
use super::output;
use super::position::{ReadOptions, for_each_game, open};
use crate::book::games::result_of;
use crate::record::{Format, GameFile, Library, Loss, PositionTable, Record};
use crate::store::is_same_file;

/// Convert games to another format
///
/// It reads SGF, Piskvork's .psq and .rec, RenLib's .lib and .pos, Yixin-Board's .sav, RenjuNet's XML, PlayOK's and C5
/// records, plain .txt records, move lists, links and proofs. It warns of anything that the new format cannot hold.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  fivefold convert game.psq game.sgf
  fivefold convert match.sgf third.psq --game 3
  fivefold convert match.sgf - --to pos
  fivefold convert first.psq second.psq both.sgf
  fivefold convert club.sgf losses.sgf --player ann --colour white --result loss
  fivefold convert games.sgf tree.lib
  fivefold convert match-folder games.journal positions.csv")]
pub struct Args {
    /// Game files (- for standard input), folders of matches, and self-play journals
    #[arg(value_name = "IN", required = true)]
    inputs: Vec<PathBuf>,
    /// The file to write: .sgf, .psq, .txt, .pos, .lib with all games as one tree, or .csv with a row for each position (- for standard output)
    #[arg(value_name = "OUT")]
    output: PathBuf,
    /// The format to write: sgf, psq, txt, pos, lib or csv [default: from OUT's extension]
    #[arg(long, value_name = "FORMAT", value_parser = parse_target)]
    to: Option<Target>,
    #[command(flatten)]
    force: Force,
    /// Convert only this game of each input, from 1
    #[arg(long, value_name = "N")]
    game: Option<NonZeroUsize>,
    #[command(flatten)]
    filter: GameFilter,
    /// Keep only the main line, up to this move
    #[arg(long = "move", value_name = "N")]
    moves: Option<usize>,
    #[command(flatten)]
    reading: ReadOptions,
    #[command(flatten)]
    library: LibraryOptions,
}

#[derive(Clone, Copy, Debug)]
enum Target {
    Games(Format),
    Library,
    Csv,
}

fn parse_target(text: &str) -> Result<Target, String> {
    match text.to_ascii_lowercase().as_str() {
        "lib" => Ok(Target::Library),
        "csv" => Ok(Target::Csv),
        _ => text.parse().map(Target::Games).map_err(|error| format!("{error}, lib, csv")),
    }
}

impl Args {
    /// Returns the number of warnings.
    fn for_each_game(&self, mut visit: impl FnMut(&Record) -> Result<()>) -> Result<usize> {
        let mut picked = 0;
        let mut visit = |_, record: Record| {
            if !self.filter.is_empty() && !self.filter.admits(&record.players, result_of(&record)) {
                return Ok(());
            }
            picked += 1;
            visit(&self.moves.map(|moves| record.up_to(moves)).unwrap_or(record))
        };
        let warnings =
            self.inputs.iter().map(|path| for_each_game(path, self.reading, self.game, &mut visit));
        let warnings = warnings.sum::<Result<usize>>()?;
        ensure!(picked > 0 || self.filter.is_empty(), "there is no such game to convert");
        Ok(warnings)
    }

    /// Is the output one of the inputs, which is converted whole?
    fn is_in_place(&self) -> bool {
        let is_output = |input: &PathBuf| input != Path::new("-") && is_same_file(input, &self.output);
        self.game.is_none()
            && self.moves.is_none()
            && self.filter.is_empty()
            && self.inputs.iter().any(is_output)
    }

    /// Fails if the output is an input, unless that is a plain game file and the conversion `is_lossless`.
    fn check_input_is_kept(&self, is_lossless: bool) -> Result<()> {
        if self.is_in_place() {
            let (source, _) = open(&self.output, self.reading)?;
            ensure!(
                is_lossless && source.file().is_some_and(GameFile::holds_only_games),
                "cannot write {}: it is the input, and not all of it would be kept",
                self.output.display()
            );
        }
        Ok(())
    }
}

pub fn run(args: Args) -> Result<()> {
    args.filter.check()?;
    let extension = args.output.extension().unwrap_or(args.output.as_os_str()).to_string_lossy();
    let target = args.to.map_or_else(|| parse_target(&extension), Ok);
    let mut claims = Claims::default().with(args.force);
    claims.read(&args.inputs)?;
    let claim = if args.is_in_place() { Claims::rewrite } else { Claims::replace };
    match target.map_err(|error| anyhow!("{}: {error}", args.output.display()))? {
        Target::Games(format) => write_games(&args, &claim(&mut claims, &args.output, Kind::Games)?, format),
        Target::Library => write_library(&args, &claim(&mut claims, &args.output, Kind::Library)?),
        Target::Csv => {
            let (file, mut table) = (claims.replace(&args.output, Kind::Table)?, PositionTable::default());
            args.for_each_game(|record| {
                table.add(record);
                Ok(())
            })?;
            file.write(table.into_csv())
        }
    }
}

fn write_library(args: &Args, file: &Output) -> Result<()> {
    let (mut library, refusal) = (Library::default(), || format!("cannot write {}", args.output.display()));
    let warnings = args.for_each_game(|record| library.add(record).with_context(refusal))?;
    let (bytes, losses) = library.write(args.library.encoding());
    args.check_input_is_kept(warnings == 0 && losses.is_empty())?;
    file.write(bytes)?;
    warn_of_losses("lib", losses);
    Ok(())
}

fn write_games(args: &Args, file: &Output, format: Format) -> Result<()> {
    let (mut text, mut losses, mut games) = (String::new(), BTreeSet::new(), 0);
    let warnings = args.for_each_game(|record| {
        games += 1;
        if games == 1 || format.holds_many_games() {
            let written = format.write(record);
            text += &written.text;
            losses.extend(written.losses);
        }
        Ok(())
    })?;
    ensure!(games > 0, "there is no game to convert");
    let has_all_games = games == 1 || format.holds_many_games();
    args.check_input_is_kept(warnings == 0 && losses.is_empty() && has_all_games)?;
    file.write(&text)?;
    let is_column =
        format == Format::Moves && games > 1 && text.matches(char::is_alphabetic).count() == games;
    if is_column && Format::from_path(&args.output) != Ok(format) {
        output::warn(
            "each game has one move, so they are read back as one game unless the name ends in .pos",
        );
    }
    if !has_all_games {
        let extension = format.extension();
        output::warn(format_args!(
            "a .{extension} file holds one game, so only the first of {games} is written; pick another with --game"
        ));
    }
    report_losses(format, losses);
    Ok(())
}

pub fn report_losses(format: Format, losses: impl IntoIterator<Item = Loss>) {
    warn_of_losses(format.extension(), losses);
}

fn warn_of_losses(extension: &str, losses: impl IntoIterator<Item = Loss>) {
    let losses: Vec<String> = losses.into_iter().map(|loss| loss.to_string()).collect();
    if !losses.is_empty() {
        output::warn(format_args!("the .{extension} format drops {}", losses.join(", ")));
    }
}
