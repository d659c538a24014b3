//! Every row, column and diagonal as one word, so that a cell's surroundings are a shift away.

use crate::game::{Colour, Content, Position};
use crate::grid::{Direction, Point, Size};

/// How far along a line a stone can matter. A five reaches four cells, and the next decides if it counts.
pub const REACH: i32 = 5;

const SLOT_BITS: i32 = 2;
const WALL: u64 = 0b11;

/// The board's lines, with two bits for each point: 0 empty, 1 Black, 2 White, 3 wall.
///
/// A line of 22 points and five walls at either end fill the word exactly.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lines([[u64; Lines::PER_DIRECTION]; 4]);

/// The part of a line around one point, out to twice [`REACH`] on either side.
#[derive(Clone, Copy, Debug, Default)]
pub struct Span(u64);

impl Lines {
    /// Every line's number is below this.
    pub const PER_DIRECTION: usize = 64;

    pub fn new(position: &Position) -> Self {
        let mut lines = Self([[u64::MAX; Self::PER_DIRECTION]; 4]);
        for point in position.size().points() {
            match position.content(point) {
                Content::Empty => lines.flip(point, WALL),
                Content::Stone(colour) => lines.flip(point, WALL ^ Span::slot_of(colour)),
                Content::Wall => {}
            }
        }
        lines
    }

    /// Puts a stone on an empty point, or takes it off again.
    pub fn toggle(&mut self, point: Point, colour: Colour) {
        self.flip(point, Span::slot_of(colour));
    }

    pub fn span(&self, point: Point, direction: Direction) -> Span {
        let (line, place) = Self::locate(point, direction);
        // What rotates in from the far end lies behind five walls, so it is never seen from the board.
        Span(self.0[direction as usize][line].rotate_right(((place - REACH) * SLOT_BITS) as u32))
    }

    /// The line through `point`, and the point's place on it.
    #[inline(always)]
    pub fn locate(point: Point, direction: Direction) -> (usize, i32) {
        let (x, y) = (i32::from(point.x), i32::from(point.y));
        let (line, place) = match direction {
            Direction::Across => (y, x),
            Direction::Down => (x, y),
            Direction::Falling => (x - y + i32::from(Size::MAX_SIDE), x),
            Direction::Rising => (x + y, x),
        };
        (line as usize % Self::PER_DIRECTION, place)
    }

    fn flip(&mut self, point: Point, bits: u64) {
        for direction in Direction::ALL {
            let (line, place) = Self::locate(point, direction);
            self.0[direction as usize][line] ^= bits << ((place + REACH) * SLOT_BITS);
        }
    }
}

impl Span {
    pub const fn slot_of(colour: Colour) -> u64 {
        colour as u64 + 1
    }

    /// This span with a stone on its empty middle.
    pub fn with_stone(self, colour: Colour) -> Self {
        Self(self.0 | Self::slot_of(colour) << (2 * REACH * SLOT_BITS))
    }

    /// The slots up to `distance` from the middle, as one number.
    pub fn within(self, distance: i32) -> u64 {
        self.0 >> ((2 * REACH - distance) * SLOT_BITS) & ((1 << ((2 * distance + 1) * SLOT_BITS)) - 1)
    }

    pub fn is_empty(self, offset: i32) -> bool {
        self.slots::<1>(offset) == 0
    }

    pub fn holds(self, offset: i32, colour: Colour) -> bool {
        self.slots::<1>(offset) as u64 == Self::slot_of(colour)
    }

    /// The `COUNT` slots that start at `offset` from the middle, the first in the lowest bits.
    pub fn slots<const COUNT: i32>(self, offset: i32) -> usize {
        (self.0 >> ((offset + 2 * REACH) * SLOT_BITS)) as usize & ((1 << (COUNT * SLOT_BITS)) - 1)
    }
}
