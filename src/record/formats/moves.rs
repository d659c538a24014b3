//! Move strings such as `h8i9j7`, numbered lists such as `1. h8 i9 2. j7`, and links. Each line is a game.

use std::iter;

use thiserror::Error;

use super::{Games, link, one_game, terms};
use crate::game::Stone;
use crate::grid::{Point, PointError, Size, Token, tokens};
use crate::record::builder::Builder;
use crate::record::problem::Place;
use crate::record::text::{self, NumberedLine, Passage};
use crate::record::{Game, Problem};

/// Why text is not a list of moves.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum MoveListError {
    /// A move is unreadable, or off the board.
    #[error(transparent)]
    Point(#[from] PointError),
    /// The link leads elsewhere, or names a game that only its site knows.
    #[error("'{0}' is not a gomocalc or PlayOK link with the moves in it, and nothing is fetched")]
    Link(String),
}

/// Reads a move string, a numbered list, or a gomocalc or PlayOK link. Nothing is fetched.
///
/// ```
/// use fivefold::grid::Size;
/// use fivefold::record::parse_moves;
///
/// let size = Size::default();
/// for text in ["h8i9j7", "1. h8 i9 2. j7 1-0", "https://www.gomocalc.com/#/h8i9j7"] {
///     assert_eq!(size.names(&parse_moves(text, size)?), ["h8", "i9", "j7"]);
/// }
/// # Ok::<(), fivefold::record::MoveListError>(())
/// ```
pub fn parse_moves(text: &str, size: Size) -> Result<Vec<Point>, MoveListError> {
    let names = tokens(moves_in(text)?).filter_map(Token::text).filter(|word| !terms::is_score(word));
    names.map(|name| Ok(size.parse_point(name)?)).collect()
}

/// Is `text` one of the forms of [`parse_moves`] that have dots in them, as a file's name has?
pub fn is_link_or_numbered(text: &str) -> bool {
    let mut tokens = tokens(text);
    link::is_link(text)
        || matches!((tokens.next(), tokens.next()), (Some(Token::Number(_)), Some(Token::Name(_))))
}

fn moves_in(line: &str) -> Result<&str, MoveListError> {
    if !link::is_link(line) {
        return Ok(line);
    }
    link::moves(line).ok_or_else(|| MoveListError::Link(text::excerpt(line)))
}

pub(super) fn starts(passage: Passage) -> bool {
    let line = passage.first_line();
    let wraps_at_once = || {
        tokens(line).eq([Token::Number(1)]) && passage.lines().nth(1).is_some_and(|(_, next)| is_moves(next))
    };
    is_moves(line) || wraps_at_once()
}

/// Prose may start with a word like `x86`, so at least half of the line must be moves.
fn is_moves(line: &str) -> bool {
    let Ok(line) = moves_in(line) else { return false };
    let mut words = tokens(line).filter(|token| token.text().is_some());
    let is_name = |token: Token| matches!(token, Token::Name(_));
    words.next().is_some_and(is_name)
        && words.map(|token| if is_name(token) { 1 } else { -1 }).sum::<i64>() >= -1
}

/// Does each line hold one move and no number?
pub(super) fn is_column(passage: Passage) -> bool {
    let is_lone_word =
        |line| !link::is_link(line) && tokens(line).map(|token| token.text().is_some()).eq([true]);
    is_moves(passage.first_line()) && passage.lines().all(|(_, line)| is_lone_word(line))
}

pub(super) fn column(passage: Passage<'_>, size: Size) -> Games<'_> {
    one_game(read(passage.lines(), size))
}

pub(super) fn games(passage: Passage<'_>, size: Size) -> Games<'_> {
    let mut lines = passage.lines().peekable();
    Box::new(iter::from_fn(move || {
        let first = lines.next()?;
        let mut numbering = Numbering::default();
        numbering.follow(first.1);
        let rest = iter::from_fn(|| {
            let next = lines.next_if(|(_, line)| numbering.is_continued_by(line))?;
            numbering.follow(next.1);
            Some(next)
        });
        Some(read(iter::once(first).chain(rest), size))
    }))
}

/// Where a numbered list stands, for it may wrap anywhere.
#[derive(Default)]
struct Numbering {
    /// How many moves have followed the last number, if there was one.
    moves_since_number: Option<usize>,
}

impl Numbering {
    fn follow(&mut self, line: &str) {
        for token in tokens(line) {
            self.moves_since_number = match token {
                Token::Number(_) => Some(0),
                Token::Name(_) | Token::Word(_) => self.moves_since_number.map(|moves| moves + 1),
            };
        }
    }

    /// A line carries on a game if its first number is not 1, or if it only completes the last pair.
    fn is_continued_by(&self, line: &str) -> bool {
        let number = tokens(line).find_map(|token| if let Token::Number(n) = token { Some(n) } else { None });
        let moves = || tokens(line).filter_map(Token::text).filter(|word| !terms::is_score(word)).count();
        match (number, self.moves_since_number) {
            _ if link::is_link(line) => false,
            (Some(number), _) => number > 1,
            (None, Some(earlier)) => earlier + moves() <= 2,
            (None, None) => false,
        }
    }
}

fn read<'a>(lines: impl Iterator<Item = NumberedLine<'a>>, size: Size) -> Result<Game, Problem> {
    let mut builder = Builder::new(size);
    let mut first_line = None;
    for (number, line) in lines {
        first_line.get_or_insert((number, line));
        let moves = moves_in(line).map_err(|error| Problem::on_line(number, error))?;
        for word in tokens(moves).filter_map(Token::text) {
            if terms::is_score(word) {
                builder.record.result = terms::result(word);
            } else {
                builder.play_name(Place::Line(number), word);
            }
        }
    }
    let game = builder.finish();
    match first_line {
        Some((number, line)) if !game.record.has_stones() && !is_moves(line) => {
            Err(Problem::on_line(number, format_args!("'{}' is not a move string", text::excerpt(line))))
        }
        _ => Ok(game),
    }
}

pub(super) fn write(size: Size, stones: &[Stone]) -> String {
    stones.iter().map(|stone| size.name(stone.point)).collect::<String>() + "\n"
}
