//! The one move generator, on a field of open squares and walls.

/// A square, from 0 at the top left. Mazes are far larger than any [`Point`](crate::grid::Point) can name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Square {
    /// The column.
    pub x: usize,
    /// The row.
    pub y: usize,
}

/// A rectangle of squares.
#[derive(Clone, Debug)]
pub(super) struct Field {
    pub width: usize,
    /// Row by row.
    pub is_open: Vec<bool>,
}

impl Field {
    pub fn index(&self, square: Square) -> usize {
        square.y * self.width + square.x
    }

    pub fn square(&self, index: usize) -> Square {
        Square { x: index % self.width, y: index / self.width }
    }

    fn open_square(&self, from: Square, (dx, dy): (isize, isize)) -> Option<Square> {
        let square = Square { x: from.x.checked_add_signed(dx)?, y: from.y.checked_add_signed(dy)? };
        (square.x < self.width && *self.is_open.get(self.index(square))?).then_some(square)
    }
}

/// A way of moving.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Piece {
    /// One square up, down, left or right.
    Step,
    /// The chess knight, which jumps over walls.
    Knight,
    /// The xiangqi horse: a knight whose first, straight step must not be onto a wall.
    Horse,
}

const STEPS: [(isize, isize); 4] = [(1, 0), (0, 1), (-1, 0), (0, -1)];
const JUMPS: [(isize, isize); 8] = [(2, 1), (1, 2), (-1, 2), (-2, 1), (-2, -1), (-1, -2), (1, -2), (2, -1)];

impl Piece {
    /// The open squares that the piece reaches in one move.
    pub(super) fn moves(self, field: &Field, from: Square) -> impl Iterator<Item = Square> {
        let offsets: &[_] = if self == Self::Step { &STEPS } else { &JUMPS };
        // Halving a jump leaves just the first square along its longer side.
        let has_free_leg =
            move |&(dx, dy): &(isize, isize)| field.open_square(from, (dx / 2, dy / 2)).is_some();
        let allowed =
            offsets.iter().copied().filter(move |offset| self != Self::Horse || has_free_leg(offset));
        allowed.filter_map(move |offset| field.open_square(from, offset))
    }
}
