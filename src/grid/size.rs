//! The size of a board, and everything about points that depends on it.

use std::fmt;
use std::str::FromStr;

use thiserror::Error;

use super::{Direction, Point, Token, tokens};
use crate::quoting::excerpt;

/// The width and height of a board, each from 5 to 22. It is written `15` or `20x8`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    width: u8,
    height: u8,
}

/// Text or numbers that give no supported [`Size`].
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[error("'{0}' is not a board size: each side must be from {min} to {max}", min = Size::MIN_SIDE, max = Size::MAX_SIDE)]
pub struct SizeError(String);

/// Text that names no point of the board.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum PointError {
    /// The text is not written as a point.
    #[error("'{0}' is not a point: write it like h8")]
    Unreadable(String),
    /// The point lies outside a board of this size.
    #[error("{0} is off the {width}x{height} board", width = .1.width, height = .1.height)]
    OffBoard(String, Size),
}

impl Size {
    /// The shortest side on which five stones fit.
    pub const MIN_SIDE: u8 = 5;
    /// The longest supported side.
    pub const MAX_SIDE: u8 = 22;

    /// A board of `width` columns and `height` rows.
    pub fn new(width: usize, height: usize) -> Result<Self, SizeError> {
        let side = |n: usize| u8::try_from(n).ok().filter(|n| (Self::MIN_SIDE..=Self::MAX_SIDE).contains(n));
        match (side(width), side(height)) {
            (Some(width), Some(height)) => Ok(Self { width, height }),
            _ => Err(SizeError(format!("{width}x{height}"))),
        }
    }

    /// A square board.
    pub fn square(side: usize) -> Result<Self, SizeError> {
        Self::new(side, side)
    }

    /// The number of columns.
    pub const fn width(self) -> u8 {
        self.width
    }

    /// The number of rows.
    pub const fn height(self) -> u8 {
        self.height
    }

    /// The number of points.
    pub const fn area(self) -> usize {
        self.width as usize * self.height as usize
    }

    /// The middle point; right of and below the middle where a side is even.
    pub const fn centre(self) -> Point {
        Point::new(self.width / 2, self.height / 2)
    }

    /// Is `point` on the board?
    pub const fn contains(self, point: Point) -> bool {
        point.x < self.width && point.y < self.height
    }

    /// The point at `x,y`, if that is on the board.
    pub fn point(self, x: i32, y: i32) -> Option<Point> {
        let point = Point::new(u8::try_from(x).ok()?, u8::try_from(y).ok()?);
        self.contains(point).then_some(point)
    }

    /// Every point, row by row from the top.
    pub fn points(self) -> impl Iterator<Item = Point> {
        (0..self.height).flat_map(move |y| (0..self.width).map(move |x| Point::new(x, y)))
    }

    /// The place of `point` in the order of [`points`](Self::points).
    #[doc(hidden)]
    pub const fn index(self, point: Point) -> usize {
        point.y as usize * self.width as usize + point.x as usize
    }

    /// The point `distance` steps from `from`, backwards if that is negative.
    #[doc(hidden)]
    pub fn step(self, from: Point, direction: Direction, distance: i32) -> Option<Point> {
        let (dx, dy) = direction.delta();
        self.point(i32::from(from.x) + dx * distance, i32::from(from.y) + dy * distance)
    }

    /// The name that players write, such as `h8`. Row 1 is the bottom row.
    pub fn name(self, point: Point) -> String {
        point.name(self.height)
    }

    /// The names of `points`, in order.
    pub fn names(self, points: &[Point]) -> Vec<String> {
        points.iter().map(|&point| self.name(point)).collect()
    }

    /// Reads one point, written `h8`, `H8` or `7,7`.
    pub fn parse_point(self, text: &str) -> Result<Point, PointError> {
        let text = text.trim();
        let number = |digits: &str| digits.trim().parse::<i16>().ok().map(i32::from);
        let coordinates = match (text.split_once(','), text.as_bytes()) {
            (Some((x, y)), _) => number(x).zip(number(y)),
            (None, [letter, digit, ..]) if letter.is_ascii_alphabetic() && digit.is_ascii_digit() => {
                let x = i32::from(letter.to_ascii_lowercase() - b'a');
                number(&text[1..]).map(|row| (x, i32::from(self.height) - row))
            }
            _ => None,
        };
        let (x, y) = coordinates.ok_or_else(|| PointError::Unreadable(excerpt(text)))?;
        self.point(x, y).ok_or_else(|| PointError::OffBoard(text.to_owned(), self))
    }

    /// Reads a list of names, such as `h8i9`, `h8, i9` or `1. h8 i9 2. j7`.
    pub fn parse_points(self, text: &str) -> Result<Vec<Point>, PointError> {
        tokens(text).filter_map(Token::text).map(|name| self.parse_point(name)).collect()
    }
}

impl Default for Size {
    fn default() -> Self {
        Self { width: 15, height: 15 }
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.width == self.height {
            write!(f, "{}", self.width)
        } else {
            write!(f, "{}x{}", self.width, self.height)
        }
    }
}

impl FromStr for Size {
    type Err = SizeError;

    fn from_str(text: &str) -> Result<Self, SizeError> {
        let (width, height) = text.split_once(['x', 'X']).unwrap_or((text, text));
        let side = |digits: &str| digits.trim().parse().ok();
        let size = side(width).zip(side(height)).and_then(|(width, height)| Self::new(width, height).ok());
        size.ok_or_else(|| SizeError(excerpt(text)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn row_one_is_at_the_bottom() {
        let size: Size = "20x8".parse().unwrap();
        assert_eq!(size.parse_point("A1"), Ok(Point::new(0, 7)));
        assert_eq!(size.parse_point(" 19, 0"), Ok(Point::new(19, 0)));
        for point in size.points() {
            assert_eq!(size.parse_point(&size.name(point)), Ok(point));
        }
    }

    #[test]
    fn lists_need_no_separators() {
        let size = Size::default();
        for text in ["h8I9, j10 a1", "1. h8 i9 2.j10 2... a1", "1) h8;\"i9\"\n2) j10a1"] {
            assert_eq!(size.names(&size.parse_points(text).unwrap()), ["h8", "i9", "j10", "a1"]);
        }
    }

    #[test]
    fn bad_points_are_named() {
        let size = Size::default();
        for text in ["p1", "a0", "a16"] {
            assert_eq!(size.parse_points(text), Err(PointError::OffBoard(text.into(), size)));
        }
        for text in ["h", "8", "hh8", "é8", "h-1", "h99999999999"] {
            assert_eq!(size.parse_points(text), Err(PointError::Unreadable(text.into())));
        }
    }

    #[test]
    fn sides_are_bounded() {
        for text in ["4", "23", "15x", "271", "fifteen", "15x4"] {
            assert_eq!(text.parse::<Size>(), Err(SizeError(text.into())));
        }
    }
}
