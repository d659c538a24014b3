//! `fivefold convert`.

use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::claims::{Claims, Kind};
use super::output;
use super::position::{self, ReadOptions};
use crate::record::{Format, Loss};
use crate::store::is_same_file;

/// Convert a game file to another format
///
/// It reads SGF, Piskvork's .psq and .rec, RenLib's .lib and .pos, Yixin-Board's .sav, RenjuNet's XML, PlayOK's and C5
/// records, plain .txt records, move lists and links. It warns of anything that the new format cannot hold.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  fivefold convert game.psq game.sgf
  fivefold convert match.sgf third.psq --game 3
  fivefold convert match.sgf - --to pos")]
pub struct Args {
    /// The game file to read (- for standard input)
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// The file to write: .sgf, .psq, .txt or .pos (- for standard output)
    #[arg(value_name = "OUT")]
    output: PathBuf,
    /// The format to write: sgf, psq, txt or pos [default: from OUT's extension]
    #[arg(long, value_name = "FORMAT")]
    to: Option<Format>,
    /// Convert only this game of the file, from 1
    #[arg(long, value_name = "N")]
    game: Option<NonZeroUsize>,
    /// Keep only the main line, up to this move
    #[arg(long = "move", value_name = "N")]
    moves: Option<usize>,
    #[command(flatten)]
    reading: ReadOptions,
}

pub fn run(args: Args) -> Result<()> {
    let format = args.to.map_or_else(|| format_of(&args.output), Ok)?;
    let mut claims = Claims::default();
    claims.read([&args.input])?;
    let is_part = args.game.is_some() || args.moves.is_some();
    let is_in_place = !is_part && args.input != Path::new("-") && is_same_file(&args.input, &args.output);
    let claim = if is_in_place { Claims::rewrite } else { Claims::replace };
    let file = claim(&mut claims, &args.output, Kind::Games)?;
    let (mut text, mut losses, mut games) = (String::new(), BTreeSet::new(), 0);
    let warnings = position::for_each_game(&args.input, args.reading, args.game, |_, record| {
        games += 1;
        if games == 1 || format.holds_many_games() {
            let written = format.write(&args.moves.map(|moves| record.up_to(moves)).unwrap_or(record));
            text += &written.text;
            losses.extend(written.losses);
        }
        Ok(())
    })?;
    let is_whole = warnings == 0 && losses.is_empty() && (games == 1 || format.holds_many_games());
    let name = args.output.display();
    ensure!(
        is_whole || !is_in_place,
        "cannot write {name}: it is the input, and not all of it would be kept"
    );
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

/// The format that a file's name asks for.
fn format_of(path: &Path) -> Result<Format> {
    Format::from_path(path).with_context(|| path.display().to_string())
}

pub fn report_losses(format: Format, losses: impl IntoIterator<Item = Loss>) {
    let losses: Vec<String> = losses.into_iter().map(|loss| loss.to_string()).collect();
    if !losses.is_empty() {
        output::warn(format_args!("the .{} format drops {}", format.extension(), losses.join(", ")));
    }
}
