//! Lists of openings, one to a line, as Gomocup's offsets from the centre or as move strings.

use std::path::Path;

use super::builder::point_on;
use super::{Problem, ReadError, moves, text};
use crate::game::{Position, Rule};
use crate::grid::{Point, Size};

/// A way to write an opening.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    /// `0,0, 1,-1`: right of and below the centre.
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
pub fn read(path: &Path, size: Size, rule: Rule) -> Result<Vec<Vec<Point>>, ReadError> {
    parse(&text::decode(text::read_file(path)?), size, rule)
}

/// Reads a list of at least one opening, each of which is legal and leaves a game to play. `#` starts a comment.
pub fn parse(list: &str, size: Size, rule: Rule) -> Result<Vec<Vec<Point>>, ReadError> {
    let openings = text::content_lines(list).map(|(number, line)| {
        let line = line.split('#').next().unwrap_or(line);
        parse_line(line, size, rule).map_err(|reason| Problem::on_line(number, text::one_line(&reason)))
    });
    let openings = openings.collect::<Result<Vec<_>, _>>()?;
    if openings.is_empty() { Err(ReadError::Empty) } else { Ok(openings) }
}

fn parse_line(line: &str, size: Size, rule: Rule) -> Result<Vec<Point>, String> {
    let points = if line.contains(char::is_alphabetic) {
        moves::names(line).map(|name| size.parse_point(name).map_err(|error| error.to_string())).collect()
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
    let numbers = text::fields(&line).map(number).collect::<Result<Vec<i32>, _>>()?;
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
