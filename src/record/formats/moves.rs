//! Move strings such as `h8i9j7`, numbered lists such as `1. h8 i9 2. j7`, and links. Each line is a game.
//!
//! `--` is a pass. A game may start with its winner, as in `black h8 i9`, or end with a score.

use std::iter;
use std::path::Path;

use thiserror::Error;

use super::{link, pgn, terms};
use crate::game::{IllegalMove, Outcome, Stone};
use crate::grid::{PASS, Point, PointError, Size, Token, tokens};
use crate::record::builder::{Builder, Games};
use crate::record::problem::Place;
use crate::record::text::{self, NumberedLine, Passage};
use crate::record::{Game, Problem, Record};

const WINNERS: [&str; 3] = ["black", "white", "draw"];
/// So many moves at the start of a line show a game, whatever follows. Fewer may be prose, like `A4 paper`.
const TELLING_MOVES: usize = 3;
/// How many lines are looked at to tell a list of short games from prose.
const SAMPLE_LINES: usize = 20;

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
    /// A move is on a stone.
    #[error(transparent)]
    Illegal(#[from] IllegalMove),
    /// The record in a link has a fault.
    #[error("the record in the link is damaged: {0}")]
    Record(Problem),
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
    if link::record(text).is_some() {
        let record = parse_game(text, size)?;
        let names = record.moves().map(|(stone, _)| record.size().name(stone.point));
        return Ok(size.parse_points(&names.collect::<String>())?);
    }
    let names = words(moves_in(text)?).filter(|word| !matches!(word, Word::Result(_)));
    names.map(|word| Ok(size.parse_point(word.text())?)).collect()
}

/// As [`parse_moves`], but keeps passes, the result, and all else that a link says about its game.
pub fn parse_game(text: &str, size: Size) -> Result<Record, MoveListError> {
    if let Some(record) = link::record(text) {
        let Game { record, warnings } = read_linked(&record, size).map_err(MoveListError::Record)?;
        let fault = warnings.first().map(|problem| problem.as_error().unwrap_or_else(|| problem.clone()));
        return fault.map_or(Ok(record), |fault| Err(MoveListError::Record(fault)));
    }
    let mut record = Record::new(size);
    for word in words(moves_in(text)?) {
        match word {
            Word::Pass => record.push_pass(),
            Word::Result(result) => record.result = result.or(record.result),
            Word::Point(name) | Word::Other(name) => _ = record.push(size.parse_point(name)?)?,
        }
    }
    Ok(record)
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

#[derive(Clone, Copy, PartialEq)]
enum Word<'a> {
    /// A letter and a number, which may be off the board.
    Point(&'a str),
    Pass,
    /// A winner or a score. `*` gives none.
    Result(Option<Outcome>),
    Other(&'a str),
}

impl<'a> Word<'a> {
    fn is_move(&self) -> bool {
        matches!(self, Self::Point(_) | Self::Pass)
    }

    fn text(self) -> &'a str {
        if let Self::Point(text) | Self::Other(text) = self { text } else { PASS }
    }
}

/// The words of a line, without its move numbers.
fn words(line: &str) -> impl Iterator<Item = Word<'_>> + Clone {
    let words = tokens(line).filter_map(|token| match token {
        Token::Number(_) => None,
        Token::Name(name) => Some(Word::Point(name)),
        Token::Word(PASS) => Some(Word::Pass),
        Token::Word(score) if terms::is_score(score) => Some(Word::Result(terms::result(score))),
        Token::Word(other) => Some(Word::Other(other)),
    });
    // Before a lone move, as in `Black h8`, a colour says whose move that is.
    let may_have_winner = words.clone().skip(1).take(2).filter(Word::is_move).count() == 2;
    let is_winner =
        move |text: &str| may_have_winner && WINNERS.iter().any(|name| name.eq_ignore_ascii_case(text));
    words.enumerate().map(move |word| match word {
        (0, Word::Other(text)) if is_winner(text) => Word::Result(terms::result(text)),
        (_, word) => word,
    })
}

pub(super) fn starts(passage: Passage) -> bool {
    let line = passage.first_line();
    if link::record(line).is_some() {
        return true;
    }
    // A numbered list may wrap straight after its `1.`.
    let wraps = tokens(line).eq([Token::Number(1)]);
    let line = if wraps { passage.lines().nth(1).map_or("", |(_, next)| next) } else { line };
    let sample = || passage.lines().take(SAMPLE_LINES).map(|(_, line)| line);
    is_moves(line) && (leading_moves(line) >= TELLING_MOVES || is_mostly_moves(sample()))
}

/// Does the line start a game? It may go on to a fault, once it has shown that it is no prose.
fn is_moves(line: &str) -> bool {
    let Ok(moves) = moves_in(line) else { return false };
    let is_faultless = !words(moves).any(|word| matches!(word, Word::Other(_)));
    let least = if is_faultless { 1 } else { TELLING_MOVES };
    words(moves).any(|word| matches!(word, Word::Point(_)))
        && leading_moves(line) >= least
        && is_mostly_moves([line].into_iter())
}

fn leading_moves(line: &str) -> usize {
    let words = words(moves_in(line).unwrap_or_default());
    words.skip_while(|word| matches!(word, Word::Result(_))).take_while(Word::is_move).count()
}

fn is_mostly_moves<'a>(lines: impl Iterator<Item = &'a str>) -> bool {
    let vote = |word| match word {
        Word::Point(_) => 1,
        Word::Other(_) => -1,
        Word::Pass | Word::Result(_) => 0,
    };
    lines.flat_map(|line| words(moves_in(line).unwrap_or_default())).map(vote).sum::<i64>() > 0
}

/// Is the whole passage a single word, other than a link?
pub(in crate::record) fn is_one_word(passage: Passage) -> bool {
    is_lone_word(passage.first_line()) && passage.lines().nth(1).is_none()
}

fn is_lone_word(line: &str) -> bool {
    !link::is_link(line) && tokens(line).map(|token| token.text().is_some()).eq([true])
}

/// Does each line hold one move and no number?
pub(super) fn is_column(passage: Passage) -> bool {
    starts(passage) && passage.lines().all(|(_, line)| is_lone_word(line))
}

/// In a `.pos` file, each line is a game however short it is.
pub(super) fn may_be_column(path: &Path) -> bool {
    !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("pos"))
}

pub(super) fn games(passage: Passage<'_>, size: Size) -> Games<'_> {
    let mut lines = passage.lines().peekable();
    Box::new(iter::from_fn(move || {
        let first = lines.next()?;
        if let Some(record) = link::record(first.1) {
            return Some(
                read_linked(&record, size)
                    .map_err(|fault| Problem::on_line(first.0, MoveListError::Record(fault))),
            );
        }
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

/// Follows a numbered list's pairs, to tell a wrapped line from the start of the next game.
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
        let moves = || words(line).filter(|word| !matches!(word, Word::Result(_))).count();
        match (number, self.moves_since_number) {
            _ if link::is_link(line) => false,
            _ if matches!(words(line).next(), Some(Word::Result(_))) && moves() > 0 => false,
            (Some(number), _) => number > 1,
            (None, Some(earlier)) => earlier + moves() <= 2,
            (None, None) => false,
        }
    }
}

pub(super) fn read<'a>(lines: impl Iterator<Item = NumberedLine<'a>>, size: Size) -> Result<Game, Problem> {
    let mut builder = Builder::new(size);
    let mut first_line = None;
    for (number, line) in lines {
        first_line.get_or_insert((number, line));
        let moves = moves_in(line).map_err(|error| Problem::on_line(number, error))?;
        for word in words(moves) {
            match (word, builder.record.result) {
                (Word::Pass, _) => builder.pass(builder.turn()),
                (Word::Result(Some(score)), Some(winner)) if score != winner => {
                    builder.warn(Place::Line(number), "the game has two results, and the first is taken");
                }
                (Word::Result(result), earlier) => builder.record.result = result.or(earlier),
                (Word::Point(name) | Word::Other(name), _) => {
                    builder.play_named(Place::Line(number), name, builder.turn())
                }
            }
        }
    }
    let game = builder.finish();
    let is_doubtful = game.record.moves().count() < if game.warnings.is_empty() { 1 } else { 2 };
    match first_line {
        Some((number, line)) if is_doubtful && !is_moves(line) => {
            Err(Problem::on_line(number, format_args!("'{}' is not a move string", text::excerpt(line))))
        }
        _ => Ok(game),
    }
}

/// The game in a link's record, which is PlayOK's with its tags, or only its moves.
fn read_linked(record: &str, size: Size) -> Result<Game, Problem> {
    let passage = Passage::whole(record).tails().next();
    let game = passage.and_then(|passage| {
        if pgn::starts(passage) {
            pgn::games(passage, size).next()
        } else {
            Some(read(passage.lines(), size))
        }
    });
    game.unwrap_or_else(|| Err(Problem::on_line(1, "it is empty")))
}

pub(super) fn write(size: Size, stones: &[Stone]) -> String {
    stones.iter().map(|stone| size.name(stone.point)).collect::<String>() + "\n"
}
