//! The table of formats. Each has a small reader, and some have a writer.

mod competition;
pub(super) mod link;
pub(super) mod moves;
pub(super) mod pgn;
mod pgn_entry;
mod plain;
mod playok;
mod psq;
mod rec;
mod renjunet;
pub(super) mod renlib;
mod renlib_pos;
mod sav;
pub(super) mod sgf;
pub(super) mod terms;
pub(super) mod writing;

use std::path::Path;

use super::builder::{Games, one_game};
use super::text::Passage;
use super::{Encoding, Game, Problem};
use crate::grid::Size;

/// A format that is read as bytes, and holds one game.
#[derive(Debug)]
pub(super) struct BinaryReader {
    pub fits: fn(&[u8]) -> bool,
    pub read: fn(&[u8], Option<Encoding>) -> Result<Game, Problem>,
}

/// A format that is read as text.
#[derive(Debug)]
pub(super) struct TextReader {
    /// Does a game start on the first line?
    pub starts: fn(Passage) -> bool,
    /// The size serves for games that state none.
    pub games: fn(Passage<'_>, Size) -> Games<'_>,
    /// May a file of this name be read so? Only two readers need to ask.
    pub fits_name: fn(&Path) -> bool,
}

pub(super) static BINARY_READERS: [BinaryReader; 2] = [
    BinaryReader { fits: renlib::fits, read: renlib::read },
    BinaryReader { fits: renlib_pos::fits, read: renlib_pos::read },
];

/// The first that fits is taken, so the loosest come last.
pub(super) static TEXT_READERS: [TextReader; 11] = [
    TextReader::new(renjunet::starts, renjunet::games),
    TextReader::new(competition::starts, competition::games),
    TextReader::new(pgn::starts, pgn::games),
    TextReader::new(psq::starts, psq::games),
    TextReader::new(sgf::starts, sgf::games),
    TextReader::new(rec::starts, |passage, _| one_game(rec::read_white_first(passage)))
        .only_if(rec::lists_white_first),
    TextReader::new(rec::starts, |passage, _| one_game(rec::read(passage))),
    TextReader::new(sav::starts, |passage, _| one_game(sav::read(passage))),
    TextReader::new(plain::starts, |passage, _| one_game(plain::read(passage))),
    // Only the name tells a game that is written downwards from a list of one-move games.
    TextReader::new(moves::is_column, |passage, size| one_game(moves::read(passage.lines(), size)))
        .only_if(moves::may_be_column),
    TextReader::new(moves::starts, moves::games),
];

impl TextReader {
    const fn new(starts: fn(Passage) -> bool, games: fn(Passage<'_>, Size) -> Games<'_>) -> Self {
        Self { starts, games, fits_name: |_| true }
    }

    const fn only_if(self, fits_name: fn(&Path) -> bool) -> Self {
        Self { fits_name, ..self }
    }
}
