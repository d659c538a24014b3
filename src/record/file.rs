//! A file of games in any format.

use std::iter;
use std::path::Path;

use super::{Problem, ReadError, Record, moves, plain, psq, renlib, sgf, text};
use crate::grid::Size;

/// How many lines of title may stand above the first game.
const MAX_TITLE_LINES: usize = 20;

/// A game as it was read.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Game {
    /// All that made sense.
    pub record: Record,
    /// What did not, for the user to see.
    pub warnings: Vec<Problem>,
}

/// The content of an SGF, .psq, RenLib, plain or move-string file. Its games are parsed one at a time.
#[derive(Clone, Debug)]
pub struct GameFile {
    content: Content,
    warnings: Vec<Problem>,
}

#[derive(Clone, Debug)]
enum Content {
    Sgf(String),
    Psq(String),
    Plain(String),
    Moves(String),
    RenLib(Vec<u8>),
}

impl GameFile {
    /// Reads the file at `path`.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, ReadError> {
        Self::from_bytes(text::read_file(path.as_ref())?)
    }

    /// Works out the format and the encoding of `bytes`.
    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self, ReadError> {
        if bytes.len() as u64 > text::MAX_FILE_BYTES {
            return Err(ReadError::TooLarge);
        }
        if bytes.starts_with(renlib::MAGIC) {
            return Ok(Self { content: Content::RenLib(bytes), warnings: Vec::new() });
        }
        let declared = sgf::declared_encoding(&bytes);
        let (text, doubt) = text::decode_declared(bytes, declared);
        let (first_line, first) = text::content_lines(&text).next().ok_or(ReadError::Empty)?;
        let found = text::content_lines(&text)
            .take(MAX_TITLE_LINES)
            .find_map(|(number, line)| Some((number, recognise(line)?)));
        let Some((start, content)) = found else {
            let first = text::excerpt(first);
            let message = format!("'{first}' does not start an SGF, .psq, RenLib, plain or move-string game");
            return Err(Problem::on_line(first_line, message).into());
        };
        let skipped = (start > first_line).then(|| {
            Problem::on_line(first_line, format_args!("the text above line {start} is no part of a game"))
        });
        Ok(Self { content: content(text), warnings: doubt.into_iter().chain(skipped).collect() })
    }

    /// Doubts about the file as a whole, such as a guess at its encoding.
    pub fn warnings(&self) -> &[Problem] {
        &self.warnings
    }

    /// The games, of which there is at least one. One that cannot be read does not hide those after it.
    ///
    /// `size` serves for games that state none.
    pub fn games(&self, size: Size) -> impl Iterator<Item = Result<Game, ReadError>> {
        let games: Box<dyn Iterator<Item = Result<Game, Problem>>> = match &self.content {
            Content::Sgf(text) => Box::new(sgf::games(text, size)),
            Content::Psq(text) => Box::new(psq::games(text)),
            Content::Plain(text) => Box::new(iter::once_with(|| plain::read(text))),
            Content::Moves(text) => Box::new(moves::games(text, size)),
            Content::RenLib(bytes) => Box::new(iter::once_with(|| renlib::read(bytes))),
        };
        games.map(|game| Ok(game?))
    }
}

/// The format of which `line` could be the first line.
fn recognise(line: &str) -> Option<fn(String) -> Content> {
    if sgf::starts_game(line) {
        Some(Content::Sgf)
    } else if psq::is_header(line) {
        Some(Content::Psq)
    } else if plain::is_header(line) {
        Some(Content::Plain)
    } else if moves::starts_game(line) {
        Some(Content::Moves)
    } else {
        None
    }
}
