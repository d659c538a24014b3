//! Books as files. docs/book.md gives the layout.

#[cfg(test)]
mod tests;

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use thiserror::Error;

use super::key::Key;
use super::{Book, BookMove, Entry, Tally};
use crate::eval::Score;
use crate::game::{Colour, Rule, Stone};
use crate::grid::{Point, Size};
use crate::proof::{Proof, ReadError};
use crate::record::text;
use crate::store::{Format, SealError, replace_file, seal, unseal};

const FORMAT: Format = Format { name: "opening book", magic: *b"5FOLDBOK", version: 1 };
/// Room for about two million positions.
const LARGEST_FILE: usize = 128 << 20;
/// Enough to tell what a file is.
const START_BYTES: u64 = 4096;

/// Why a book's file cannot be used.
#[derive(Debug, Error)]
#[non_exhaustive]
pub enum BookError {
    /// It cannot be read.
    #[error("cannot read {0}: {1}")]
    Unreadable(PathBuf, io::Error),
    /// It cannot be written.
    #[error("cannot write {0}: {1}")]
    Unwritable(PathBuf, io::Error),
    /// It holds no intact book.
    #[error("{0}: {1}")]
    Invalid(PathBuf, SealError),
    /// It starts as a proof does, but is none.
    #[error("{0}: {1}")]
    Proof(PathBuf, ReadError),
    /// It passes the limit on size.
    #[error("{0}: a book may hold at most {limit} MiB", limit = LARGEST_FILE >> 20)]
    TooLarge(PathBuf),
}

/// The whole file if its start `is_wanted`, and otherwise only that: no other file may use up memory or time.
fn read(path: &Path, is_wanted: impl Fn(&[u8]) -> bool) -> Result<Vec<u8>, BookError> {
    let unreadable = |error| BookError::Unreadable(path.to_owned(), error);
    let (file, mut bytes) = (File::open(path).map_err(unreadable)?, Vec::new());
    (&file).take(START_BYTES).read_to_end(&mut bytes).map_err(unreadable)?;
    if is_wanted(&bytes) {
        file.take(LARGEST_FILE as u64).read_to_end(&mut bytes).map_err(unreadable)?;
    }
    if bytes.len() > LARGEST_FILE { Err(BookError::TooLarge(path.to_owned())) } else { Ok(bytes) }
}

impl Book {
    /// How a book's file starts.
    #[cfg(feature = "study")]
    pub(crate) const MAGIC: [u8; 8] = FORMAT.magic;

    /// Reads a book's file, or a proof's, [to play from](Self::proved_move).
    pub fn load(path: &Path) -> Result<Self, BookError> {
        let is_proof = |start: &[u8]| Proof::check_start(&text::decode(start.to_vec())).is_ok();
        let bytes = read(path, |start| start.starts_with(&FORMAT.magic) || is_proof(start))?;
        if !is_proof(&bytes[..bytes.len().min(START_BYTES as usize)]) {
            return Self::decode(&bytes).map_err(|error| BookError::Invalid(path.to_owned(), error));
        }
        text::decode(bytes)
            .parse::<Proof>()
            .map(Self::from)
            .map_err(|error| BookError::Proof(path.to_owned(), error))
    }

    /// Reads a book that is to be added to, which a proof cannot be. It is empty if there is no such file yet.
    pub fn load_or_new(path: &Path) -> Result<Self, BookError> {
        let decode =
            |bytes: Vec<u8>| Self::decode(&bytes).map_err(|error| BookError::Invalid(path.to_owned(), error));
        match read(path, |start| start.starts_with(&FORMAT.magic)).and_then(decode) {
            Err(BookError::Unreadable(_, error)) if error.kind() == io::ErrorKind::NotFound => {
                Ok(Self::default())
            }
            loaded => loaded,
        }
    }

    /// Replaces the file whole. The same book always gives the same bytes.
    pub fn save(&self, path: &Path) -> Result<(), BookError> {
        let bytes = self.encode_to_fit().ok_or_else(|| BookError::TooLarge(path.to_owned()))?;
        replace_file(path, bytes).map_err(|error| BookError::Unwritable(path.to_owned(), error))
    }

    /// `None` if the file would be too large to load.
    pub(crate) fn encode_to_fit(&self) -> Option<Vec<u8>> {
        Some(self.encode()).filter(|bytes| bytes.len() <= LARGEST_FILE)
    }

    /// The contents of the book's file.
    pub fn encode(&self) -> Vec<u8> {
        let mut entries: Vec<Vec<u8>> =
            self.entries.iter().map(|(key, entry)| write_entry(key, entry)).collect();
        entries.sort_unstable();
        seal(FORMAT, &entries.concat())
    }

    /// Reads the contents of a book's file.
    pub fn decode(bytes: &[u8]) -> Result<Self, SealError> {
        let (mut reader, mut book) = (Reader(unseal(FORMAT, bytes)?.body), Self::default());
        while !reader.0.is_empty() {
            let new_entry = reader.entry().filter(|(key, _)| !book.entries.contains_key(key));
            let (key, entry) = new_entry.ok_or(SealError::Damaged(FORMAT.name))?;
            book.entries.insert(key, entry);
        }
        Ok(book)
    }
}

fn write_entry(key: &Key, entry: &Entry) -> Vec<u8> {
    let mut bytes = vec![key.rule.gomocup_code(), key.size.width(), key.size.height(), key.turn as u8];
    bytes.extend((key.stones.len() as u16).to_le_bytes());
    bytes.extend(key.stones.iter().flat_map(|stone| [stone.point.x, stone.point.y, stone.colour as u8]));
    bytes.extend(entry.nodes.unwrap_or(0).to_le_bytes());
    bytes.extend((entry.moves.len() as u16).to_le_bytes());
    for BookMove { point, score, tally } in &entry.moves {
        bytes.extend([point.x, point.y, u8::from(score.is_some())]);
        bytes.extend(score.unwrap_or_default().to_stored(0).to_le_bytes());
        bytes.extend([tally.games, tally.wins, tally.losses].into_iter().flat_map(u32::to_le_bytes));
    }
    bytes
}

/// Each method gives `None` for bytes that no book holds.
struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    fn entry(&mut self) -> Option<(Key, Entry)> {
        let [rule, width, height] = self.bytes()?;
        let (rule, size) = (Rule::from_gomocup_code(rule)?, Size::new(width.into(), height.into()).ok()?);
        let turn = self.colour()?;
        let stones =
            self.list(|reader| Some(Stone { point: reader.point(size)?, colour: reader.colour()? }))?;
        let nodes = Some(u64::from_le_bytes(self.bytes()?)).filter(|&nodes| nodes > 0);
        let moves = self.list(|reader| reader.book_move(size))?;
        let is_ordered =
            stones.is_sorted_by(|a, b| a.point < b.point) && moves.is_sorted_by(|a, b| a.point < b.point);
        is_ordered.then_some((Key { rule, size, turn, stones }, Entry { nodes, moves }))
    }

    fn book_move(&mut self, size: Size) -> Option<BookMove> {
        let (point, [is_scored]) = (self.point(size)?, self.bytes()?);
        let score = Score::from_stored(i16::from_le_bytes(self.bytes()?), 0);
        let mut count = || self.bytes().map(u32::from_le_bytes);
        let tally = Tally { games: count()?, wins: count()?, losses: count()? };
        Some(BookMove { point, score: (is_scored != 0).then_some(score), tally })
    }

    fn list<T>(&mut self, item: impl Fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        (0..u16::from_le_bytes(self.bytes()?)).map(|_| item(self)).collect()
    }

    fn point(&mut self, size: Size) -> Option<Point> {
        self.bytes().and_then(|[x, y]| size.point(x.into(), y.into()))
    }

    fn colour(&mut self) -> Option<Colour> {
        self.bytes().and_then(|[index]| Colour::ALL.get(usize::from(index)).copied())
    }

    fn bytes<const COUNT: usize>(&mut self) -> Option<[u8; COUNT]> {
        let (&bytes, rest) = self.0.split_first_chunk()?;
        self.0 = rest;
        Some(bytes)
    }
}
