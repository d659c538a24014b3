//! The game as the client describes it: in pairs of numbers, and without colours.

use crate::game::{Colour, Position, Rule};
use crate::grid::{Point, Size};
use crate::protocol::refusal::Refusal;

/// A point as it was sent. What it means depends on the board that is in use when its turn comes.
pub type Pair = [i32; 2];

/// The third number on a line of `BOARD`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Own,
    Opponent,
    Wall,
}

pub type Layout = Vec<(Pair, Field)>;

/// The order of a point's two numbers on the wire.
#[derive(Clone, Copy, Debug)]
pub enum Axes {
    /// Gomocup's `x,y`.
    ColumnFirst,
    /// Yixin-Board's `row,column`.
    RowFirst,
}

impl Axes {
    pub fn pair(self, point: Point) -> [u8; 2] {
        self.order([point.x, point.y])
    }

    /// The points as `7,7 8,6`.
    pub fn write(self, points: &[Point]) -> String {
        let texts = points.iter().map(|&point| self.pair(point)).map(|[a, b]| format!("{a},{b}"));
        texts.collect::<Vec<_>>().join(" ")
    }

    fn order<T>(self, [a, b]: [T; 2]) -> [T; 2] {
        match self {
            Self::ColumnFirst => [a, b],
            Self::RowFirst => [b, a],
        }
    }
}

#[derive(Clone, Debug)]
pub struct Board {
    pub position: Position,
    pub axes: Axes,
    /// Where in the order of moves the oldest stone stood that was taken back since the last move.
    oldest_taken_back: Option<usize>,
    /// The board was set up as a game in which the engine, as Black, has just moved.
    is_opponents_turn: bool,
}

impl Board {
    pub fn new(size: Size, rule: Rule, axes: Axes) -> Self {
        Self { position: Position::new(size, rule), axes, oldest_taken_back: None, is_opponents_turn: false }
    }

    pub fn emptied(&self) -> Self {
        Self::new(self.position.size(), self.position.rule(), self.axes)
    }

    pub fn point(&self, pair: Pair) -> Result<Point, Refusal> {
        let ([x, y], [a, b], size) = (self.axes.order(pair), pair, self.position.size());
        let reason = || format!("{a},{b} is off the {}x{} board", size.width(), size.height());
        size.point(x, y).ok_or_else(|| Refusal::error(reason()))
    }

    pub fn points(&self, pairs: &[Pair]) -> Result<Vec<Point>, Refusal> {
        pairs.iter().map(|&pair| self.point(pair)).collect()
    }

    /// The board after these moves. A foul is let pass, since the manager is the judge.
    pub fn after(&self, moves: &[Point]) -> Result<Self, Refusal> {
        let mut position = self.position.clone();
        for &point in moves {
            position.place(point, position.turn()).map_err(|_| self.occupied(point))?;
        }
        Ok(Self { position, axes: self.axes, oldest_taken_back: None, is_opponents_turn: false })
    }

    /// The board after the move in a `TURN`.
    pub fn after_turn(&self, pair: Pair) -> Result<Self, Refusal> {
        let mut board = self.clone();
        if self.is_opponents_turn {
            board.position.set_turn(Colour::White);
        }
        board.after(&[self.point(pair)?])
    }

    /// A board with only this layout on it, and the owner of field 1 to move.
    pub fn with_layout(&self, layout: &Layout) -> Result<Self, Refusal> {
        let (mut board, own) = (self.emptied(), own_colour(layout));
        for &(pair, field) in layout {
            let point = self.point(pair)?;
            let placed = match field {
                Field::Own => board.position.place(point, own),
                Field::Opponent => board.position.place(point, !own),
                Field::Wall => board.position.place_wall(point),
            };
            placed.map_err(|_| self.occupied(point))?;
        }
        board.position.set_turn(own);
        board.is_opponents_turn =
            own == Colour::Black && count(layout, Field::Own) == count(layout, Field::Opponent) + 1;
        Ok(board)
    }

    /// In whatever order stones are taken back, the owner of the oldest is to move.
    pub fn take_back(&mut self, pair: Pair) -> Result<(), Refusal> {
        let (point, turn) = (self.point(pair)?, self.position.turn());
        let Some(index) = self.position.stones().iter().position(|stone| stone.point == point) else {
            return Err(Refusal::error(format!("there is no stone on {}", self.axes.write(&[point]))));
        };
        self.position.remove(point);
        self.is_opponents_turn = false;
        if self.oldest_taken_back.is_some_and(|oldest| oldest <= index) {
            self.position.set_turn(turn);
        } else {
            self.oldest_taken_back = Some(index);
        }
        Ok(())
    }

    /// Black's forbidden points, as `FORBID` lists them.
    pub fn forbidden_digits(&self) -> String {
        let pairs = self.position.forbidden_points().map(|point| self.axes.pair(point));
        pairs.map(|[a, b]| format!("{a:02}{b:02}")).collect()
    }

    fn occupied(&self, point: Point) -> Refusal {
        Refusal::error(format!("{} is occupied", self.axes.write(&[point])))
    }
}

/// The counts of stones tell the colours. If no game gives such counts, the first stone listed is Black's.
fn own_colour(layout: &Layout) -> Colour {
    let mut stones = layout.iter().map(|&(_, field)| field).filter(|&field| field != Field::Wall);
    match count(layout, Field::Opponent).checked_sub(count(layout, Field::Own)) {
        Some(0) => Colour::Black,
        Some(1) => Colour::White,
        _ if stones.next() == Some(Field::Own) => Colour::Black,
        _ => Colour::White,
    }
}

fn count(layout: &Layout, wanted: Field) -> usize {
    layout.iter().filter(|&&(_, field)| field == wanted).count()
}

/// A line of just so many numbers.
pub fn numbers<const COUNT: usize>(text: &str) -> Option<[i32; COUNT]> {
    let words = text.split(|c: char| c == ',' || c.is_whitespace()).filter(|word| !word.is_empty());
    words.map(|word| word.parse().ok()).collect::<Option<Vec<i32>>>()?.try_into().ok()
}

pub fn parse_pair(text: &str) -> Result<Pair, Refusal> {
    numbers(text).ok_or_else(|| Refusal::expected("a point like 7,7", text))
}

pub fn parse_field(text: &str) -> Result<(Pair, Field), Refusal> {
    match numbers(text) {
        Some([a, b, 1]) => Ok(([a, b], Field::Own)),
        Some([a, b, 2]) => Ok(([a, b], Field::Opponent)),
        Some([a, b, 3]) => Ok(([a, b], Field::Wall)),
        _ => Err(Refusal::expected("a point and a field from 1 to 3, like 7,7,1", text)),
    }
}
