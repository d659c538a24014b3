//! `fivefold convert`.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::options::BoardOptions;
use super::{output, position};
use crate::record::{Format, Loss, Record};
use crate::store::replace_file;

/// Convert a game file to another format
///
/// It reads SGF, .psq, RenLib .lib, plain .txt records and move strings, whatever the file is called, and
/// warns of anything that the new format cannot hold.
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
    board: BoardOptions,
}

pub fn run(args: Args) -> Result<()> {
    let format = args.to.map_or_else(|| format_of(&args.output), Ok)?;
    let (mut text, mut losses, mut games) = (String::new(), BTreeSet::new(), 0);
    position::for_each_game(&args.input, args.board, args.game, |_, record| {
        games += 1;
        if games == 1 || format.holds_many_games() {
            let written = format.write(&args.moves.map(|moves| record.up_to(moves)).unwrap_or(record));
            text += &written.text;
            losses.extend(written.losses);
        }
        Ok(())
    })?;
    write_output(&args.output, &text)?;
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

/// Writes one game in the format that the file's name asks for, and warns of what that drops.
pub fn save(path: &Path, record: &Record) -> Result<()> {
    let format = format_of(path)?;
    let written = format.write(record);
    write_output(path, &written.text)?;
    report_losses(format, written.losses);
    Ok(())
}

/// Replaces a file, or writes to standard output for `-`.
pub fn write_output(path: &Path, text: &str) -> Result<()> {
    if path == Path::new("-") {
        Ok(io::stdout().write_all(text.as_bytes())?)
    } else {
        replace_file(path, text).with_context(|| format!("cannot write {}", path.display()))
    }
}

fn report_losses(format: Format, losses: impl IntoIterator<Item = Loss>) {
    let losses: Vec<String> = losses.into_iter().map(|loss| loss.to_string()).collect();
    if !losses.is_empty() {
        output::warn(format_args!("the .{} format drops {}", format.extension(), losses.join(", ")));
    }
}
