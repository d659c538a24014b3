//! Reads games for a command, and prints their warnings.

use std::num::NonZeroUsize;
use std::path::Path;
use std::{io, mem};

use anyhow::{Context, Result, anyhow, bail};

use crate::cli::options::BoardOptions;
use crate::cli::output;
use crate::cli::ticker::Ticker;
use crate::game::Rule;
use crate::grid::Size;
use crate::record::{Encoding, Problem, ReadError, Record, text};
use crate::source::{GameSource, SourceError};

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
    /// For a game that states no size, if `--size` is not given.
    #[arg(skip)]
    pub usual_size: Option<Size>,
}

/// Opens `path`, or standard input for `-`, and prints no warning. It also returns whether a journal has lost games.
pub fn open(path: &Path, options: ReadOptions) -> Result<(GameSource, bool)> {
    let ticker = Ticker::start();
    let tell = |done: f64| ticker.tell(|| format!("{:.1}% of the proof checked", 100.0 * done));
    let from_stdin =
        || Ok((GameSource::from_bytes(text::read_all(io::stdin())?, path, options.encoding, tell)?, false));
    let source =
        if path == Path::new("-") { from_stdin() } else { GameSource::open(path, options.encoding, tell) };
    source.map_err(|error| match error {
        SourceError::Match(_) | SourceError::Journal(_) => error.into(),
        SourceError::File(ReadError::Invalid(problem)) => {
            anyhow!("{}: {}", path.display(), explain(&problem))
        }
        error => anyhow!("{}: {error}", path.display()),
    })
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
    let (name, board, (source, is_damaged)) = (path.display(), options.board, open(path, options)?);
    let mut warnings = Warnings::default();
    for problem in source.file().iter().flat_map(|file| file.warnings()) {
        warnings.add(format!("{name}: {}", explain(problem)));
    }
    if is_damaged {
        warnings.add(format!("{name} has damaged games, which are left out"));
    }
    let (mut count, mut visited, mut has_doubted_rule) = (0, 0, false);
    let mut games = source
        .games(board.size.or(options.usual_size).unwrap_or_default())
        .take(only.map_or(usize::MAX, NonZeroUsize::get))
        .peekable();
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
                // It is said once, and is not counted, since the record keeps the field as it was.
                if let Some(doubt) = settle_rule(&mut game.record, board.rule, source.file().is_some())
                    && !mem::replace(&mut has_doubted_rule, true)
                {
                    output::warn(format_args!("{}: {doubt}", place()));
                }
                visited += 1;
                visit(count, game.record)?;
            }
        }
    }
    if let (0, Some(only)) = (visited, only) {
        bail!("{name}: there is no game {only}, as it holds {count}");
    }
    Ok(warnings.0)
}

/// Applies `--rule`, and returns any doubt about the rule. A file may be wrong about it, but a match or self-play cannot.
fn settle_rule(record: &mut Record, wanted: Option<Rule>, is_file: bool) -> Option<String> {
    if is_file {
        record.rule = wanted.or(record.rule);
        return record.unknown_rule().map(|field| format!("'{field}' is not a known rule; see --rule"));
    }
    let played = record.rule.filter(|&played| wanted.is_some_and(|wanted| wanted != played))?;
    Some(format!("--rule is ignored, as the game was played under {played}"))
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
