//! A self-play game, and its record in a journal.
//!
//! A record is the game's number (`u64`), then a byte each for the rule's Gomocup code, the width, the height,
//! Black's result in half points and the length of the opening. The opening's moves follow as `x, y`, and then the
//! searched moves as `x, y, score` with an `i16` score. Each detour then has the byte 255, and a byte each for its
//! fork and the lengths of its two lists, which follow in the same forms. Numbers are little-endian.

use crate::eval::Score;
use crate::game::{Colour, Outcome, Position, Rule};
use crate::grid::{Point, Size};
use crate::record::{Record, SearchNote};

/// The kind of journal that holds these records.
pub const JOURNAL_KIND: &str = "selfplay";

const OUTCOMES: [Outcome; 3] = [Outcome::Win(Colour::White), Outcome::Draw, Outcome::Win(Colour::Black)];
/// No move starts with this byte.
const DETOUR_MARK: u8 = u8::MAX;

/// A move that a search chose, with its score in points for the side that played it.
pub type ScoredMove = (Point, i16);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SelfPlayGame {
    pub number: u64,
    pub rule: Rule,
    pub size: Size,
    pub outcome: Outcome,
    pub opening: Vec<Point>,
    pub moves: Vec<ScoredMove>,
    pub detours: Vec<Detour>,
}

/// A few moves from a position that one of the game's searches looked at. It has no result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Detour {
    /// How many of the game's stones it starts with.
    pub fork: u8,
    /// The moves from there to that position.
    pub lead: Vec<Point>,
    pub moves: Vec<ScoredMove>,
}

impl SelfPlayGame {
    /// The position after the opening.
    pub fn start(&self) -> Position {
        Position::from_moves(self.size, self.rule, &self.opening).expect("the game was checked")
    }

    /// The position in which a detour's searched moves begin.
    pub fn start_of(&self, detour: &Detour) -> Position {
        let points: Vec<Point> = self.points_before(detour).collect();
        Position::from_moves(self.size, self.rule, &points).expect("the game was checked")
    }

    /// Those of the detours count too.
    pub fn searched_moves(&self) -> usize {
        self.moves.len() + self.detours.iter().map(|detour| detour.moves.len()).sum::<usize>()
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
        encode_moves(&mut bytes, &self.opening, &self.moves);
        for Detour { fork, lead, moves } in &self.detours {
            bytes.extend([DETOUR_MARK, *fork, lead.len() as u8, moves.len() as u8]);
            encode_moves(&mut bytes, lead, moves);
        }
        bytes
    }

    /// `None` unless the record is a game whose moves all fall on empty points.
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let (&number, rest) = bytes.split_first_chunk()?;
        let (&[rule, width, height, half_points, opening_length], mut rest) = rest.split_first_chunk()?;
        let opening = take_points(&mut rest, opening_length)?;
        let length = rest.chunks(4).take_while(|entry| entry[0] != DETOUR_MARK).count();
        let mut game = Self {
            number: u64::from_le_bytes(number),
            rule: Rule::from_gomocup_code(rule)?,
            size: Size::new(width.into(), height.into()).ok()?,
            outcome: *OUTCOMES.get(usize::from(half_points))?,
            opening,
            moves: take_scored_moves(&mut rest, length)?,
            detours: Vec::new(),
        };
        while let &[DETOUR_MARK, fork, lead_length, length, ref lists @ ..] = rest {
            rest = lists;
            let lead = take_points(&mut rest, lead_length)?;
            game.detours.push(Detour { fork, lead, moves: take_scored_moves(&mut rest, length.into())? });
        }
        (rest.is_empty() && game.is_playable()).then_some(game)
    }

    fn is_playable(&self) -> bool {
        let is_line = |points: Vec<Point>| Position::from_moves(self.size, self.rule, &points).is_ok();
        is_line(self.points().collect())
            && self
                .detours
                .iter()
                .all(|detour| is_line(self.points_before(detour).chain(points_of(&detour.moves)).collect()))
    }

    fn points(&self) -> impl Iterator<Item = Point> {
        self.opening.iter().copied().chain(points_of(&self.moves))
    }

    fn points_before(&self, detour: &Detour) -> impl Iterator<Item = Point> {
        self.points().take(detour.fork.into()).chain(detour.lead.iter().copied())
    }
}

fn points_of(moves: &[ScoredMove]) -> impl Iterator<Item = Point> {
    moves.iter().map(|&(point, _)| point)
}

fn encode_moves(bytes: &mut Vec<u8>, given: &[Point], searched: &[ScoredMove]) {
    bytes.extend(given.iter().flat_map(|point| [point.x, point.y]));
    for (point, score) in searched {
        bytes.extend([[point.x, point.y], score.to_le_bytes()].as_flattened());
    }
}

fn take_points(bytes: &mut &[u8], count: u8) -> Option<Vec<Point>> {
    let entries = bytes.split_off(..2 * usize::from(count))?.as_chunks().0;
    Some(entries.iter().map(|&[x, y]| Point::new(x, y)).collect())
}

fn take_scored_moves(bytes: &mut &[u8], count: usize) -> Option<Vec<ScoredMove>> {
    let entries = bytes.split_off(..4 * count)?.as_chunks().0;
    Some(
        entries
            .iter()
            .map(|&[x, y, low, high]| (Point::new(x, y), i16::from_le_bytes([low, high])))
            .collect(),
    )
}
