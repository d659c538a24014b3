//! Lists of openings, one to a line, as Gomocup's offsets from the centre or as move strings.
//!
//! ```
//! use fivefold::game::Rule;
//! use fivefold::grid::Size;
//! use fivefold::record::openings::{self, Notation};
//!
//! let size = Size::default();
//! let list = openings::parse("0,0, 1,-1  # indirect\nh8h9\n", size, Rule::Renju)?;
//! assert_eq!(Notation::Moves.write(&list[0], size), "h8i9");
//! assert_eq!(Notation::Offsets.write(&list[1], size), "0,0, 0,-1");
//! # Ok::<(), fivefold::record::ReadError>(())
//! ```

use std::path::Path;

use super::builder::point_on;
use super::formats::link;
use super::text::{self, Passage};
use super::{Problem, ReadError, parse_moves};
use crate::game::{Position, Rule};
use crate::grid::{Point, Size, fields};

/// A way to write an opening.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Notation {
    /// `0,0, 1,-1`: right of and below the centre, as Gomocup's managers read them.
    Offsets,
    /// `h8i9`, with row 1 at the bottom.
    Moves,
}

impl Notation {
    /// One line of a list, without its line end.
    pub fn write(self, opening: &[Point], size: Size) -> String {
        let centre = size.centre();
        let offset = |from: u8, to: u8| i32::from(to) - i32::from(from);
        let pair = |point: &Point| format!("{},{}", offset(centre.x, point.x), offset(centre.y, point.y));
        match self {
            Self::Offsets => opening.iter().map(pair).collect::<Vec<_>>().join(", "),
            Self::Moves => size.names(opening).concat(),
        }
    }
}

/// Reads the list in a file. See [`parse`].
pub fn read(path: impl AsRef<Path>, size: Size, rule: Rule) -> Result<Vec<Vec<Point>>, ReadError> {
    parse(&text::decode(text::read_file(path.as_ref())?), size, rule)
}

/// Reads a list of at least one opening, each of which is legal and leaves a game to play. `#` starts a comment.
pub fn parse(list: &str, size: Size, rule: Rule) -> Result<Vec<Vec<Point>>, ReadError> {
    let openings = Passage::whole(list).lines().map(|(number, line)| {
        let line = strip_comment(line);
        parse_line(line, size, rule).map_err(|reason| Problem::on_line(number, text::one_line(&reason)))
    });
    let openings = openings.collect::<Result<Vec<_>, _>>()?;
    if openings.is_empty() { Err(ReadError::Empty) } else { Ok(openings) }
}

/// A link has a `#` of its own.
fn strip_comment(line: &str) -> &str {
    let starts_with_link = line.split_whitespace().next().is_some_and(link::is_link);
    line.split(if starts_with_link { ' ' } else { '#' }).next().unwrap_or(line)
}

fn parse_line(line: &str, size: Size, rule: Rule) -> Result<Vec<Point>, String> {
    let points = if line.contains(char::is_alphabetic) {
        parse_moves(line, size).map_err(|error| error.to_string())
    } else {
        parse_offsets(line, size)
    }?;
    let mut position = Position::new(size, rule);
    for &point in &points {
        let wins = position.would_win(point, position.turn());
        position.play(point).map_err(|error| error.to_string())?;
        if wins || position.stones().len() == size.area() {
            return Err(format!("{} ends the game", size.name(point)));
        }
    }
    if points.is_empty() { Err(format!("'{}' holds no moves", text::excerpt(line))) } else { Ok(points) }
}

fn parse_offsets(line: &str, size: Size) -> Result<Vec<Point>, String> {
    // Word processors and web pages turn a minus into a dash.
    let line = line.replace(['−', '–'], "-").replace(['(', ')', '[', ']'], " ");
    let number =
        |field: &str| field.parse().map_err(|_| format!("'{}' is not an offset", text::excerpt(field)));
    let numbers = fields(&line).map(number).collect::<Result<Vec<i32>, _>>()?;
    let (pairs, []) = numbers.as_chunks() else {
        return Err(format!("offsets come in pairs, but there are {} numbers", numbers.len()));
    };
    let centre = size.centre();
    let point = |&[dx, dy]: &[i32; 2]| {
        let (x, y) = (i64::from(centre.x) + i64::from(dx), i64::from(centre.y) + i64::from(dy));
        point_on(size, x, y, &format!("{dx},{dy}")).map_err(|error| format!("the offset {error}"))
    };
    pairs.iter().map(point).collect()
}
