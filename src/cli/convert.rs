//! `fivefold convert`.

use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};

use super::claims::{Claims, Force, Kind, Output};
use super::options::LibraryOptions;
use super::output;
use super::position::{ReadOptions, for_each_game};
use crate::record::{Format, Library, Loss, PositionTable, Record};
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
    fn for_each_game(&self, mut visit: impl FnMut(Record)) -> Result<usize> {
        let mut visit = |_, record: Record| {
            visit(self.moves.map(|moves| record.up_to(moves)).unwrap_or(record));
            Ok(())
        };
        self.inputs.iter().map(|path| for_each_game(path, self.reading, self.game, &mut visit)).sum()
    }
}

pub fn run(args: Args) -> Result<()> {
    let extension = args.output.extension().unwrap_or(args.output.as_os_str()).to_string_lossy();
    let target = args.to.map_or_else(|| parse_target(&extension), Ok);
    let mut claims = Claims::default().with(args.force);
    claims.read(&args.inputs)?;
    match target.map_err(|error| anyhow!("{}: {error}", args.output.display()))? {
        Target::Games(format) => write_games(&args, claims, format),
        Target::Library => write_library(&args, claims),
        Target::Csv => {
            let (file, mut table) = (claims.replace(&args.output, Kind::Table)?, PositionTable::default());
            args.for_each_game(|record| table.add(&record))?;
            file.write(table.into_csv())
        }
    }
}

/// The output, and whether it is an input too.
fn claim_output(args: &Args, mut claims: Claims, kind: Kind) -> Result<(Output, bool)> {
    let is_part = args.game.is_some() || args.moves.is_some();
    let is_output = |input: &PathBuf| input != Path::new("-") && is_same_file(input, &args.output);
    let is_in_place = !is_part && args.inputs.iter().any(is_output);
    let claim = if is_in_place { Claims::rewrite } else { Claims::replace };
    Ok((claim(&mut claims, &args.output, kind)?, is_in_place))
}

fn would_lose(args: &Args) -> String {
    format!("cannot write {}: it is the input, and not all of it would be kept", args.output.display())
}

fn write_library(args: &Args, claims: Claims) -> Result<()> {
    let (file, is_in_place) = claim_output(args, claims, Kind::Library)?;
    let (mut library, mut outcome) = (Library::default(), Ok(()));
    let warnings = args.for_each_game(|record| outcome = outcome.and(library.add(&record)))?;
    outcome.with_context(|| format!("cannot write {}", args.output.display()))?;
    let (bytes, losses) = library.write(args.library.encoding());
    ensure!(!is_in_place || warnings == 0 && losses.is_empty(), would_lose(args));
    file.write(bytes)?;
    warn_of_losses("lib", losses);
    Ok(())
}

fn write_games(args: &Args, claims: Claims, format: Format) -> Result<()> {
    let (file, is_in_place) = claim_output(args, claims, Kind::Games)?;
    let (mut text, mut losses, mut games) = (String::new(), BTreeSet::new(), 0);
    let warnings = args.for_each_game(|record| {
        games += 1;
        if games == 1 || format.holds_many_games() {
            let written = format.write(&record);
            text += &written.text;
            losses.extend(written.losses);
        }
    })?;
    ensure!(games > 0, "there is no game to convert");
    let is_whole = warnings == 0 && losses.is_empty() && (games == 1 || format.holds_many_games());
    ensure!(is_whole || !is_in_place, would_lose(args));
    file.write(&text)?;
    let is_column =
        format == Format::Moves && games > 1 && text.matches(char::is_alphabetic).count() == games;
    if is_column && Format::from_path(&args.output) != Ok(format) {
        output::warn(
            "each game has one move, so they are read back as one game unless the name ends in .pos",
        );
    }
    if games > 1 && !format.holds_many_games() {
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
