//! Reads game files for a command, and prints their warnings.

use std::io;
use std::num::NonZeroUsize;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};

use crate::cli::options::BoardOptions;
use crate::cli::output;
use crate::proof::Proof;
use crate::record::{Encoding, GameFile, Problem, ReadError, Record, text};

/// A damaged collection could have a warning for each of its games.
const MAX_WARNINGS: usize = 20;

/// What a command that reads game files can be told about them.
#[derive(Clone, Copy, Debug, clap::Args)]
pub struct ReadOptions {
    #[command(flatten)]
    pub board: BoardOptions,
    /// The encoding of a game file's text, like gbk, shift_jis or windows-1251 [default: detected]
    #[arg(long, value_name = "NAME")]
    pub encoding: Option<Encoding>,
}

/// Reads a whole file, or standard input for `-`.
fn read_input(path: &Path) -> Result<Vec<u8>> {
    let bytes = if path == Path::new("-") { text::read_all(io::stdin()) } else { text::read_file(path) };
    bytes.with_context(|| path.display().to_string())
}

/// Reads a game file or a proof, or standard input for `-`, and prints nothing.
pub fn open(path: &Path, options: ReadOptions) -> Result<GameFile> {
    let bytes = read_input(path)?;
    if let Some(file) = Proof::as_game_file(&bytes) {
        return file.with_context(|| path.display().to_string());
    }
    let file = GameFile::decode(bytes, path, options.encoding).map_err(|error| match error {
        ReadError::Invalid(problem) => anyhow!(explain(&problem)),
        error => error.into(),
    });
    file.with_context(|| path.display().to_string())
}

/// Reads one game of a file, by default the first.
pub fn read_game(path: &Path, options: ReadOptions, number: Option<NonZeroUsize>) -> Result<Record> {
    let mut found = None;
    for_each_game(path, options, number.or(Some(NonZeroUsize::MIN)), |_, record| {
        found = Some(record);
        Ok(())
    })?;
    found.with_context(|| format!("{} holds no game", path.display()))
}

/// Hands `visit` each game of a file with its number, or `only` one. It prints the warnings, and returns their number.
///
/// A game that cannot be read is skipped with a warning, unless no game can be.
pub fn for_each_game(
    path: &Path,
    options: ReadOptions,
    only: Option<NonZeroUsize>,
    mut visit: impl FnMut(usize, Record) -> Result<()>,
) -> Result<usize> {
    let (name, board, file) = (path.display(), options.board, open(path, options)?);
    let mut warnings = Warnings::default();
    file.warnings().iter().for_each(|problem| warnings.add(format!("{name}: {}", explain(problem))));
    let (mut count, mut visited) = (0, 0);
    let mut games = file.games(board.size()).take(only.map_or(usize::MAX, NonZeroUsize::get)).peekable();
    while let Some(game) = games.next() {
        count += 1;
        let is_last = games.peek().is_none();
        if only.is_some_and(|only| only.get() != count) {
            continue;
        }
        let place = || if count == 1 && is_last { name.to_string() } else { format!("{name}, game {count}") };
        match game {
            Err(error) if is_last && visited == 0 => return Err(error).context(place()),
            Err(error) => warnings.add(format!("{}: {error}; the game is skipped", place())),
            Ok(mut game) => {
                game.warnings
                    .iter()
                    .for_each(|problem| warnings.add(format!("{}: {}", place(), explain(problem))));
                let size = game.record.size();
                if board.size.is_some_and(|wanted| wanted != size) {
                    warnings.add(format!("{}: --size is ignored, as the game's size is {size}", place()));
                }
                game.record.rule = board.rule.or(game.record.rule);
                visited += 1;
                visit(count, game.record)?;
            }
        }
    }
    if let (0, Some(only)) = (visited, only) {
        bail!("{name}: there is no game {only}, as the file holds {count}");
    }
    Ok(warnings.0)
}

fn explain(problem: &Problem) -> String {
    format!("{problem}{}", if problem.is_about_encoding() { "; see --encoding" } else { "" })
}

/// Prints the first few warnings, and when dropped, how many more there were.
#[derive(Default)]
struct Warnings(usize);

impl Warnings {
    fn add(&mut self, warning: String) {
        self.0 += 1;
        if self.0 <= MAX_WARNINGS {
            output::warn(warning);
        }
    }
}

impl Drop for Warnings {
    fn drop(&mut self) {
        if self.0 > MAX_WARNINGS {
            output::warn(format_args!("and {} more", self.0 - MAX_WARNINGS));
        }
    }
}
