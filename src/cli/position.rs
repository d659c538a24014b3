//! The ways to name a position on the command line: a move string, a game file, or a set-up.

mod file;

use std::num::NonZeroUsize;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};

use crate::game::{Colour, Position};
use crate::record::{MoveListError, Record, is_link_or_numbered, parse_game};
use crate::source::is_match_folder;
pub use file::{ReadOptions, for_each_game, open, read_game};

#[derive(Clone, Debug, clap::Args)]
pub struct PositionArgs {
    /// Moves like h8i9j7 or "1. h8 i9", a gomocalc or PlayOK link, a game file (- for standard input), or a match's folder [default: the empty board]
    #[arg(value_name = "POSITION", conflicts_with_all = ["black", "white"])]
    words: Vec<String>,
    /// Which game of the file, from 1
    #[arg(long, value_name = "N", requires = "words")]
    game: Option<NonZeroUsize>,
    /// The position after this many moves [default: all of them]
    #[arg(long = "move", value_name = "N", requires = "words")]
    moves: Option<usize>,
    /// Set up Black's stones, like "h8 i9"
    #[arg(long, value_name = "POINTS")]
    black: Option<String>,
    /// Set up White's stones
    #[arg(long, value_name = "POINTS")]
    white: Option<String>,
    /// The side to move: black or white [default: White if Black has more stones]
    #[arg(long, value_name = "SIDE")]
    turn: Option<Colour>,
    #[command(flatten)]
    pub reading: ReadOptions,
}

impl PositionArgs {
    /// The position that the arguments name. Of several games, the first is meant.
    pub fn position(&self) -> Result<Position> {
        self.position_in(&self.record()?)
    }

    /// The whole game that the arguments name.
    pub fn record(&self) -> Result<Record> {
        match self.file() {
            Some(path) => read_game(path, self.reading, self.game),
            None => self.typed_record(),
        }
    }

    /// Hands `visit` each game that the arguments name, with its number.
    pub fn for_each_record(&self, mut visit: impl FnMut(usize, Record) -> Result<()>) -> Result<()> {
        match self.file() {
            Some(path) => for_each_game(path, self.reading, self.only_game(), visit).map(drop),
            None => visit(1, self.typed_record()?),
        }
    }

    /// The game that is picked, if not all are. `--move` alone means the first.
    pub fn only_game(&self) -> Option<NonZeroUsize> {
        self.game.or(self.moves.and(Some(NonZeroUsize::MIN)))
    }

    /// What was typed, if that is no file or set-up.
    pub fn words(&self) -> Option<String> {
        let is_typed =
            self.file().is_none() && self.black.is_none() && self.white.is_none() && self.turn.is_none();
        is_typed.then(|| self.words.join(" "))
    }

    /// A heading for a page about these games.
    pub fn title(&self) -> String {
        let name = self.file().and_then(Path::file_name).filter(|&name| name != "-");
        name.map_or("Gomoku".into(), |name| name.to_string_lossy().into_owned())
    }

    /// The position of `record` that `--move` and `--turn` name.
    pub fn position_in(&self, record: &Record) -> Result<Position> {
        let mut position = record.position(self.move_count(record)?);
        position.set_turn(self.turn.unwrap_or(position.turn()));
        Ok(position)
    }

    /// How many moves of `record` are meant.
    pub fn move_count(&self, record: &Record) -> Result<usize> {
        moves_up_to(record, self.moves)
    }

    /// The file or folder that is named: a word that is the name of one, or that looks like a path.
    pub fn file(&self) -> Option<&Path> {
        let [word] = &self.words[..] else { return None };
        let looks_like_path = word == "-" || word.contains(['.', '/', '\\']) && !is_link_or_numbered(word);
        let is_moves = || parse_game(word, self.reading.board.size()).is_ok();
        Some(Path::new(word)).filter(|path| {
            looks_like_path || path.is_file() || is_match_folder(path) || path.is_dir() && !is_moves()
        })
    }

    fn typed_record(&self) -> Result<Record> {
        ensure!(self.game.is_none_or(|game| game.get() == 1), "--game needs a file of several games");
        let size = self.reading.board.size();
        let is_setup = self.black.is_some() || self.white.is_some();
        let mut record = if is_setup {
            Record::from_setup(&self.setup()?)
        } else {
            parse_game(&self.words.join(" "), size).map_err(|error| match error {
                MoveListError::Illegal(_) | MoveListError::Record(_) => error.into(),
                _ => anyhow!(error).context("the position is neither a file nor a move string"),
            })?
        };
        record.rule = self.reading.board.rule.or(record.rule.filter(|_| !is_setup));
        Ok(record)
    }

    fn setup(&self) -> Result<Position> {
        let size = self.reading.board.size();
        let mut position = Position::new(size, self.reading.board.rule());
        for (colour, names) in Colour::ALL.into_iter().zip([&self.black, &self.white]) {
            let mut place = || -> Result<()> {
                let points = size.parse_points(names.as_deref().unwrap_or_default())?;
                Ok(points.iter().try_for_each(|&point| position.place(point, colour))?)
            };
            place().with_context(|| format!("--{}", colour.name()))?;
        }
        position.set_turn(self.turn.unwrap_or(position.turn_by_count()));
        Ok(position)
    }
}

/// Checks a `--move` option, whose default is the end of the game.
pub fn moves_up_to(record: &Record, wanted: Option<usize>) -> Result<usize> {
    let length = record.moves().count();
    let wanted = wanted.unwrap_or(length);
    ensure!(wanted <= length, "--move {wanted}: the game has only {length} moves");
    Ok(wanted)
}
