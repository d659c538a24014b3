//! The rows of a study's tables. Notes and games are in postcard's encoding.
//!
//! These types, and those inside them, are the file format: a change to any of them needs a new version.

use serde::{Deserialize, Serialize};

use super::view::{self, View};
use super::{Note, Results, StudyError, Tag, Value};
use crate::game::{Colour, Position, Rule};
use crate::grid::{Point, Size};

/// The rule's Gomocup code, the width and the height.
pub type Board = (u8, u8, u8);

pub fn pack_board(rule: Rule, size: Size) -> Board {
    (rule.gomocup_code(), size.width(), size.height())
}

pub fn unpack_board((rule, width, height): Board) -> Result<(Rule, Size), StudyError> {
    Rule::from_gomocup_code(rule).zip(Size::new(width.into(), height.into()).ok()).ok_or(StudyError::Damaged)
}

type Pair = [u8; 2];

/// A note with its position, in the orientation of its key.
#[derive(Serialize, Deserialize)]
pub struct NoteRow {
    board: Board,
    is_whites_turn: bool,
    /// Black's, and then White's.
    stones: [Vec<Pair>; 2],
    tag: Option<Tag>,
    value: Option<Value>,
    nodes: u64,
    pub comment: String,
    labels: Vec<(Pair, String)>,
    book_results: Vec<(Pair, Results)>,
}

impl NoteRow {
    pub fn new(position: &Position, view: &View, note: Note) -> Self {
        let pair = |Point { x, y }| [x, y];
        let stones = Colour::ALL.map(|colour| {
            let stones = position.stones().iter().filter(|stone| stone.colour == colour);
            stones.map(|stone| pair(view.to_stored(stone.point))).collect()
        });
        let Note { tag, value, comment, labels, nodes, book_results } =
            note.turned(|point| view.to_stored(point));
        Self {
            board: pack_board(position.rule(), position.size()),
            is_whites_turn: position.turn() == Colour::White,
            stones,
            tag,
            value,
            nodes,
            comment,
            labels: labels.into_iter().map(|(point, label)| (pair(point), label)).collect(),
            book_results: book_results.into_iter().map(|(point, results)| (pair(point), results)).collect(),
        }
    }

    /// The stones go down with colours in turn, as far as their numbers allow.
    pub fn position(&self) -> Result<Position, StudyError> {
        let (rule, size) = unpack_board(self.board)?;
        let mut position = Position::new(size, rule);
        for ply in 0..2 * self.stones[0].len().max(self.stones[1].len()) {
            if let Some(&[x, y]) = self.stones[ply % 2].get(ply / 2) {
                position.place(Point::new(x, y), Colour::after(ply)).map_err(|_| StudyError::Damaged)?;
            }
        }
        position.set_turn(Colour::after(self.is_whites_turn.into()));
        Ok(position)
    }

    /// The note, with its points turned to suit `view`.
    pub fn note(self, view: &View) -> Note {
        let Self { tag, value, nodes, comment, labels, book_results, .. } = self;
        let point = |[x, y]: Pair| view.to_board(Point::new(x, y));
        let labels = labels.into_iter().map(|(pair, label)| (point(pair), label)).collect();
        let book_results = book_results.into_iter().map(|(pair, results)| (point(pair), results)).collect();
        Note { tag, value, comment, labels, nodes, book_results }
    }
}

#[derive(Serialize, Deserialize)]
pub struct GameRow<'a> {
    pub identity: GameIdentity<'a>,
    /// The whole record.
    pub sgf: &'a str,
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
    pub stones: Vec<Pair>,
}

impl GameIdentity<'_> {
    pub fn hash(&self) -> u64 {
        view::hash(&encode(self))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Ending {
    Unknown,
    BlackWon,
    WhiteWon,
    Drawn,
}

/// A game's passage through a position. A row of the table is a run of these, so that it is added to by appending.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Visit {
    pub game: u32,
    /// The next move in the orientation of the key, or [`Visit::NO_MOVE`].
    pub next: Pair,
    pub ending: Ending,
}

impl Visit {
    pub const NO_MOVE: Pair = [u8::MAX; 2];

    pub fn to_bytes(self) -> [u8; 7] {
        let ([a, b, c, d], [x, y]) = (self.game.to_le_bytes(), self.next);
        [a, b, c, d, x, y, self.ending as u8]
    }

    pub fn from_bytes([game @ .., x, y, ending]: [u8; 7]) -> Self {
        const ENDINGS: [Ending; 4] = [Ending::Unknown, Ending::BlackWon, Ending::WhiteWon, Ending::Drawn];
        Self {
            game: u32::from_le_bytes(game),
            next: [x, y],
            ending: ENDINGS[usize::from(ending) % ENDINGS.len()],
        }
    }
}

pub fn encode(row: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(row).expect("memory takes any write")
}

pub fn decode<'a, Row: Deserialize<'a>>(bytes: &'a [u8]) -> Result<Row, StudyError> {
    postcard::from_bytes(bytes).map_err(|_| StudyError::Damaged)
}
