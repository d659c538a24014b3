//! A board with stones on it, a rule, and a side to move.

use std::fmt;

use thiserror::Error;

use super::{Colour, Foul, Rule};
use crate::grid::{Point, Size, Symmetry, diagram};

/// What stands on a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Content {
    /// Nothing.
    Empty,
    /// A stone.
    Stone(Colour),
    /// A dead point, which acts like the edge of the board.
    Wall,
}

/// A stone on the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Stone {
    /// Where it stands.
    pub point: Point,
    /// Whose it is.
    pub colour: Colour,
}

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// This side won.
    Win(Colour),
    /// Nobody won.
    Draw,
}

impl Outcome {
    /// The name that JSON uses: `black`, `white` or `draw`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Win(colour) => colour.name(),
            Self::Draw => "draw",
        }
    }
}

/// Why a stone cannot go on a point. Each case holds the point's name.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum IllegalMove {
    /// The point is outside the board.
    #[error("{0} is off the board")]
    OffBoard(String),
    /// A stone or a wall is there.
    #[error("{0} is occupied")]
    Occupied(String),
    /// Renju forbids the point to Black.
    #[error("{0} is forbidden to Black: {1}")]
    Forbidden(String, Foul),
}

/// A game in progress, or any set-up of stones.
///
/// ```
/// use fivefold::game::{Colour, Outcome, Position, Rule};
/// use fivefold::grid::Size;
///
/// let size = Size::square(15)?;
/// let mut position = Position::from_moves(size, Rule::Renju, &size.parse_points("h8a1i8a3j8a5k8a7")?)?;
/// position.play(size.parse_point("l8")?)?;
/// assert_eq!(position.outcome(), Some(Outcome::Win(Colour::Black)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    size: Size,
    rule: Rule,
    turn: Colour,
    contents: Vec<Content>,
    stones: Vec<Stone>,
}

impl Position {
    /// An empty board with Black to move.
    pub fn new(size: Size, rule: Rule) -> Self {
        let contents = vec![Content::Empty; size.area()];
        Self { size, rule, turn: Colour::Black, contents, stones: Vec::new() }
    }

    /// The position after alternating `moves`, Black's first. A foul or a five among them is let pass.
    pub fn from_moves(size: Size, rule: Rule, moves: &[Point]) -> Result<Self, IllegalMove> {
        let mut position = Self::new(size, rule);
        moves.iter().try_for_each(|&point| position.place(point, position.turn))?;
        Ok(position)
    }

    /// The size of the board.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The rule in force.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// Changes the rule, and keeps the stones.
    pub fn set_rule(&mut self, rule: Rule) {
        self.rule = rule;
    }

    /// The side to move.
    pub fn turn(&self) -> Colour {
        self.turn
    }

    /// The side to move in a set-up that does not say: White if Black has more stones, and otherwise Black.
    pub fn turn_by_count(&self) -> Colour {
        let black = self.stones.iter().filter(|stone| stone.colour == Colour::Black).count();
        if 2 * black > self.stones.len() { Colour::White } else { Colour::Black }
    }

    /// Have the sides taken turns from Black's first stone on, up to the side that is to move?
    pub(crate) fn has_alternated(&self) -> bool {
        let colours = self.stones.iter().map(|stone| stone.colour).chain([self.turn]);
        colours.enumerate().all(|(ply, colour)| colour == Colour::after(ply))
    }

    /// Gives the move to `colour`.
    pub fn set_turn(&mut self, colour: Colour) {
        self.turn = colour;
    }

    /// What stands on `point`. Everything off the board is wall.
    pub fn content(&self, point: Point) -> Content {
        if self.size.contains(point) { self.contents[self.size.index(point)] } else { Content::Wall }
    }

    /// Is any point of the board dead?
    pub(crate) fn has_walls(&self) -> bool {
        // With no early exit, this compiles to a few vector instructions.
        self.contents.iter().fold(false, |found, &content| found | (content == Content::Wall))
    }

    /// The rotations and reflections that leave every point as it is.
    pub(crate) fn symmetries(&self) -> impl Iterator<Item = Symmetry> {
        let keeps = |symmetry: &Symmetry, point| {
            self.content(point) == self.content(symmetry.apply(point, self.size))
        };
        Symmetry::all(self.size)
            .filter(move |symmetry| self.size.points().all(|point| keeps(symmetry, point)))
    }

    /// `point`, and those on which a stone gives a mirror image of the same position. Some may come twice.
    pub(crate) fn images(&self, point: Point) -> impl Iterator<Item = Point> {
        self.symmetries().map(move |symmetry| symmetry.apply(point, self.size))
    }

    /// The stones, oldest first.
    pub fn stones(&self) -> &[Stone] {
        &self.stones
    }

    /// The points with nothing on them.
    pub fn empty_points(&self) -> impl Iterator<Item = Point> {
        self.size.points().filter(|&point| self.content(point) == Content::Empty)
    }

    /// Puts a stone of either colour on any empty point, even a forbidden one. The other side is then to move.
    pub fn place(&mut self, point: Point, colour: Colour) -> Result<(), IllegalMove> {
        self.check_empty(point)?;
        self.contents[self.size.index(point)] = Content::Stone(colour);
        self.stones.push(Stone { point, colour });
        self.turn = !colour;
        Ok(())
    }

    /// Makes an empty point dead.
    pub fn place_wall(&mut self, point: Point) -> Result<(), IllegalMove> {
        self.check_empty(point)?;
        self.contents[self.size.index(point)] = Content::Wall;
        Ok(())
    }

    /// Takes back the newest stone, and gives the move to its owner.
    pub fn undo(&mut self) -> Option<Stone> {
        self.remove(self.stones.last()?.point)
    }

    /// Takes back the stone on `point`, and gives the move to its owner.
    pub fn remove(&mut self, point: Point) -> Option<Stone> {
        let stone = self.stones.remove(self.stones.iter().rposition(|stone| stone.point == point)?);
        self.contents[self.size.index(point)] = Content::Empty;
        self.turn = stone.colour;
        Some(stone)
    }

    pub(super) fn check_empty(&self, point: Point) -> Result<(), IllegalMove> {
        if !self.size.contains(point) {
            Err(IllegalMove::OffBoard(point.to_string()))
        } else if self.content(point) != Content::Empty {
            Err(IllegalMove::Occupied(self.size.name(point)))
        } else {
            Ok(())
        }
    }
}

/// A diagram: `X` is Black, `O` is White, `#` is a wall, `!` is forbidden, and the newest stone has brackets.
impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let newest = self.stones.last().map(|stone| stone.point);
        f.write_str(&diagram(self.size.width(), self.size.height(), 3, |point| {
            let symbol = match self.content(point) {
                Content::Stone(Colour::Black) => 'X',
                Content::Stone(Colour::White) => 'O',
                Content::Wall => '#',
                Content::Empty if self.foul(point).is_some() => '!',
                Content::Empty => '.',
            };
            if newest == Some(point) { format!("[{symbol}]") } else { format!(" {symbol} ") }
        }))
    }
}
