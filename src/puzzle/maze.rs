//! Mazes as text: `S` is the start, `G` the goal, `#` a wall, and `.` is open.
//!
//! Where a maze has dots, white space means nothing, so it may be indented or spaced out. Where it has none,
//! spaces are the open squares, and rows that lost theirs at the end get them back.

use thiserror::Error;

use super::Square;
use super::piece::Field;

/// 10,000 by 10,000. Squares can then be numbered in 32 bits.
const MAX_SQUARES: usize = 100_000_000;

/// A field with a start and a goal.
#[derive(Clone, Debug)]
pub struct Maze {
    pub(super) field: Field,
    pub(super) start: Square,
    pub(super) goal: Square,
    floor: char,
}

/// Why text is not a maze.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
pub enum MazeError {
    /// A line holds a character that means nothing.
    #[error("line {0}: {1:?} is none of S, G, # and .")]
    Character(usize, char),
    /// A line has another number of squares than the first row.
    #[error("line {0} has {1} squares, but the first row has {2}")]
    Ragged(usize, usize, usize),
    /// A line holds a second start or goal.
    #[error("line {0}: there is a second {1}")]
    Repeated(usize, char),
    /// There is no start, or no goal.
    #[error("the maze has no {0}")]
    Missing(char),
    /// The maze is over the limit.
    #[error("the maze has more than the limit of {MAX_SQUARES} squares")]
    TooLarge,
}

impl Maze {
    /// Reads a maze.
    pub fn parse(text: &str) -> Result<Self, MazeError> {
        let is_spaced = !text.contains('.') && text.lines().any(|line| line.trim().contains(' '));
        let floor = if is_spaced { ' ' } else { '.' };
        let lines =
            (1..).zip(text.trim_end().lines().map(str::trim_end)).skip_while(|(_, line)| line.is_empty());
        let rows = lines.filter(|(_, line)| is_spaced || !line.is_empty());
        let mut lengths = rows.clone().map(|(_, line)| symbols(line, floor).count());
        let width = if is_spaced { lengths.max() } else { lengths.next() }.unwrap_or(0);
        if width.saturating_mul(rows.clone().count()) > MAX_SQUARES {
            return Err(MazeError::TooLarge);
        }
        let (mut is_open, mut start, mut goal) = (Vec::new(), None, None);
        for (y, (number, line)) in rows.enumerate() {
            for (x, symbol) in symbols(line, floor).enumerate() {
                let is_repeated = match symbol.to_ascii_uppercase() {
                    'S' => start.replace(Square { x, y }).is_some(),
                    'G' => goal.replace(Square { x, y }).is_some(),
                    '#' | '.' | ' ' => false,
                    _ => return Err(MazeError::Character(number, symbol)),
                };
                if is_repeated {
                    return Err(MazeError::Repeated(number, symbol));
                }
                is_open.push(symbol != '#');
            }
            let length = is_open.len() - y * width;
            if length != width && !is_spaced {
                return Err(MazeError::Ragged(number, length, width));
            }
            is_open.resize((y + 1) * width, true);
        }
        let (start, goal) = (start.ok_or(MazeError::Missing('S'))?, goal.ok_or(MazeError::Missing('G'))?);
        Ok(Self { field: Field { width, is_open }, start, goal, floor })
    }

    /// Fails if no maze starts with this text.
    pub fn check_start(text: &str) -> Result<(), MazeError> {
        Self::parse(text).err().filter(|error| matches!(error, MazeError::Character(..))).map_or(Ok(()), Err)
    }

    /// The maze with a `*` on each square of `route`.
    pub fn draw(&self, route: &[Square]) -> String {
        let field = &self.field;
        let mut symbols: Vec<char> =
            field.is_open.iter().map(|&open| if open { self.floor } else { '#' }).collect();
        let marks = route.iter().map(|&square| (square, '*')).chain([(self.start, 'S'), (self.goal, 'G')]);
        marks.for_each(|(square, mark)| symbols[field.index(square)] = mark);
        symbols.chunks(field.width).flat_map(|row| row.iter().chain(&['\n'])).collect()
    }
}

fn symbols(line: &str, floor: char) -> impl Iterator<Item = char> {
    line.chars().filter(move |symbol| floor == ' ' || !symbol.is_whitespace())
}
