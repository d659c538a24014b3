//! The rows of a study's tables. Notes and games are in postcard's encoding.
//!
//! These types, and those inside them, are the file format: a change to any of them needs a new version.

use redb::ReadableTable;
use serde::{Deserialize, Serialize};

use super::tables::{Board, Key};
use super::view::{self, View};
use super::{Note, StudyError};
use crate::game::{Colour, Outcome, Position, Rule};
use crate::grid::{Point, Size};
use crate::record::{Encoding, GameFile, Record};

pub fn pack_board(rule: Rule, size: Size) -> Board {
    (rule.gomocup_code(), size.width(), size.height())
}

pub fn unpack_board((rule, width, height): Board) -> Result<(Rule, Size), StudyError> {
    Rule::from_gomocup_code(rule).zip(Size::new(width.into(), height.into()).ok()).ok_or(StudyError::Damaged)
}

/// A note with its position, in the orientation of its key.
#[derive(Serialize, Deserialize)]
pub struct NoteRow {
    board: Board,
    is_whites_turn: bool,
    /// Black's, and then White's.
    stones: [Vec<Point>; 2],
    pub note: Note,
}

impl NoteRow {
    pub fn encode(position: &Position, view: &View, note: Note) -> Vec<u8> {
        let stones = Colour::ALL.map(|colour| {
            let stones = position.stones().iter().filter(|stone| stone.colour == colour);
            stones.map(|stone| view.to_stored(stone.point)).collect()
        });
        encode(&Self {
            board: pack_board(position.rule(), position.size()),
            is_whites_turn: position.turn() == Colour::White,
            stones,
            note: note.turned(|point| view.to_stored(point)),
        })
    }

    pub fn find(
        notes: &impl ReadableTable<Key, &'static [u8]>,
        key: Key,
    ) -> Result<Option<Self>, StudyError> {
        notes.get(key)?.map(|row| decode(row.value())).transpose()
    }

    /// The stones go down with colours in turn, as far as their numbers allow.
    pub fn position(&self) -> Result<Position, StudyError> {
        let (rule, size) = unpack_board(self.board)?;
        let mut position = Position::new(size, rule);
        for ply in 0..2 * self.stones[0].len().max(self.stones[1].len()) {
            if let Some(&point) = self.stones[ply % 2].get(ply / 2) {
                position.place(point, Colour::after(ply)).map_err(|_| StudyError::Damaged)?;
            }
        }
        position.set_turn(Colour::after(self.is_whites_turn.into()));
        Ok(position)
    }

    /// The note, with its points turned to suit `view`.
    pub fn into_note(self, view: &View) -> Note {
        self.note.turned(|point| view.to_board(point))
    }
}

#[derive(Serialize, Deserialize)]
pub struct GameRow<'a> {
    pub identity: GameIdentity<'a>,
    /// The whole record.
    pub sgf: &'a str,
}

/// The record in a [`GameRow`].
pub fn parse_sgf(sgf: &str) -> Result<Record, StudyError> {
    let file = GameFile::decode(sgf.into(), "", Some(Encoding::UTF_8)).map_err(|_| StudyError::Damaged)?;
    let game = file.games(Size::default()).next().and_then(Result::ok);
    game.map(|game| game.record).ok_or(StudyError::Damaged)
}

/// Two records that agree in all this are one game.
#[derive(Serialize, Deserialize)]
pub struct GameIdentity<'a> {
    pub board: Board,
    #[serde(borrow)]
    pub players: [Option<&'a str>; 2],
    pub ending: Ending,
    pub event: Option<&'a str>,
    pub round: Option<&'a str>,
    pub date: Option<&'a str>,
    /// The points of the main line's stones, with any set-up first.
    pub stones: Vec<Point>,
}

impl GameIdentity<'_> {
    pub fn hash(&self) -> u64 {
        view::hash(&encode(self))
    }
}

/// A game's result, as its place in [`Ending::OUTCOMES`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Ending(u8);

impl Ending {
    const OUTCOMES: [Option<Outcome>; 4] =
        [None, Some(Outcome::Win(Colour::Black)), Some(Outcome::Win(Colour::White)), Some(Outcome::Draw)];

    pub fn of(outcome: Option<Outcome>) -> Self {
        Self(Self::OUTCOMES.iter().position(|&listed| listed == outcome).expect("all are listed") as u8)
    }

    pub fn outcome(self) -> Option<Outcome> {
        *Self::OUTCOMES.get(usize::from(self.0))?
    }
}

/// A game's passage through a position. A row of the table is a run of these, so that it is added to by appending.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Visit {
    pub game: u32,
    /// The next move in the orientation of the key, or [`Visit::NO_MOVE`].
    pub next: Point,
    pub ending: Ending,
}

impl Visit {
    pub const NO_MOVE: Point = Point::new(u8::MAX, u8::MAX);

    /// The next move, if the game has one on this board.
    pub fn next_point(self, size: Size) -> Option<Point> {
        Some(self.next).filter(|&next| size.contains(next))
    }

    pub fn to_bytes(self) -> [u8; 7] {
        let [a, b, c, d] = self.game.to_le_bytes();
        [a, b, c, d, self.next.x, self.next.y, self.ending.0]
    }

    pub fn from_bytes([game @ .., x, y, ending]: [u8; 7]) -> Self {
        Self { game: u32::from_le_bytes(game), next: Point::new(x, y), ending: Ending(ending) }
    }
}

pub fn encode(row: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(row).expect("memory takes any write")
}

pub fn decode<'a, Row: Deserialize<'a>>(bytes: &'a [u8]) -> Result<Row, StudyError> {
    postcard::from_bytes(bytes).map_err(|_| StudyError::Damaged)
}
