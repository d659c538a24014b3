//! A self-play game, and its record in a journal.
//!
//! A record is the game's number (`u64`), then a byte each for the rule's Gomocup code, the width, the height,
//! Black's result in half points and the length of the opening. The opening's moves follow as `x, y`, and then the
//! searched moves as `x, y, score` with an `i16` score. Numbers are little-endian.

use crate::eval::Score;
use crate::game::{Colour, Outcome, Position, Rule};
use crate::grid::{Point, Size};
use crate::record::{Record, SearchNote};

/// The kind of journal that holds these records.
pub const JOURNAL_KIND: &str = "selfplay";

const OUTCOMES: [Outcome; 3] = [Outcome::Win(Colour::White), Outcome::Draw, Outcome::Win(Colour::Black)];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SelfPlayGame {
    pub number: u64,
    pub rule: Rule,
    pub size: Size,
    pub outcome: Outcome,
    pub opening: Vec<Point>,
    /// Each move that a search chose, with its score in points for the side that played it.
    pub moves: Vec<(Point, i16)>,
}

impl SelfPlayGame {
    /// The position after the opening.
    pub fn start(&self) -> Position {
        Position::from_moves(self.size, self.rule, &self.opening).expect("the game was checked")
    }

    /// The game with its result, and its scores as comments. It ends where the result was plain.
    pub fn record(&self) -> Record {
        let mut record = Record::from_moves(self.size, &self.opening).expect("the game was checked");
        (record.rule, record.result) = (Some(self.rule), Some(self.outcome));
        for &(point, points) in &self.moves {
            let search = SearchNote {
                score: Score::from_stored(points, 0).to_string().parse().ok(),
                ..SearchNote::default()
            };
            record.push(point).expect("the game was checked").comment = search.to_string();
        }
        record
    }

    pub fn encode(&self) -> Vec<u8> {
        let half_points = OUTCOMES.iter().take_while(|&&outcome| outcome != self.outcome).count();
        let mut bytes = self.number.to_le_bytes().to_vec();
        bytes.extend([self.rule.gomocup_code(), self.size.width(), self.size.height()]);
        bytes.extend([half_points as u8, self.opening.len() as u8]);
        bytes.extend(self.opening.iter().flat_map(|point| [point.x, point.y]));
        for (point, score) in &self.moves {
            bytes.extend([[point.x, point.y], score.to_le_bytes()].as_flattened());
        }
        bytes
    }

    /// `None` unless the record is a game whose moves all fall on empty points.
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let (&number, rest) = bytes.split_first_chunk()?;
        let (&[rule, width, height, half_points, opening_length], rest) = rest.split_first_chunk()?;
        let (opening, moves) = rest.split_at_checked(2 * usize::from(opening_length))?;
        let (moves, []) = moves.as_chunks() else { return None };
        let game = Self {
            number: u64::from_le_bytes(number),
            rule: Rule::from_gomocup_code(rule)?,
            size: Size::new(width.into(), height.into()).ok()?,
            outcome: *OUTCOMES.get(usize::from(half_points))?,
            opening: opening.as_chunks().0.iter().map(|&[x, y]| Point::new(x, y)).collect(),
            moves: moves
                .iter()
                .map(|&[x, y, low, high]| (Point::new(x, y), i16::from_le_bytes([low, high])))
                .collect(),
        };
        let all: Vec<Point> =
            game.opening.iter().copied().chain(game.moves.iter().map(|&(point, _)| point)).collect();
        Position::from_moves(game.size, game.rule, &all).is_ok().then_some(game)
    }
}
