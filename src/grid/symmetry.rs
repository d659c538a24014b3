//! The rotations and reflections of a board.

use super::{Point, Size};

/// Mirrors the board and then, if it is square, may exchange its axes.
#[derive(Clone, Copy, Debug)]
pub struct Symmetry {
    flips_x: bool,
    flips_y: bool,
    transposes: bool,
}

impl Symmetry {
    /// The identity comes first, and those that exchange the axes last.
    pub fn eight() -> impl Iterator<Item = Self> {
        (0..8).map(|bits| Self { flips_x: bits & 1 != 0, flips_y: bits & 2 != 0, transposes: bits & 4 != 0 })
    }

    /// Its place among the [eight](Self::eight).
    #[cfg(feature = "study")]
    pub fn index(self) -> usize {
        usize::from(self.flips_x) + 2 * usize::from(self.flips_y) + 4 * usize::from(self.transposes)
    }

    /// Those that fit the board.
    pub fn all(size: Size) -> impl Iterator<Item = Self> {
        Self::eight().take(if size.width() == size.height() { 8 } else { 4 })
    }

    /// The image of the way from `origin` to `point`, whatever the board.
    pub fn offset(self, point: Point, origin: Point) -> (i32, i32) {
        let along =
            |flips: bool, to: u8, from: u8| (i32::from(to) - i32::from(from)) * if flips { -1 } else { 1 };
        let (x, y) = (along(self.flips_x, point.x, origin.x), along(self.flips_y, point.y, origin.y));
        if self.transposes { (y, x) } else { (x, y) }
    }

    pub fn apply(self, point: Point, size: Size) -> Point {
        self.transpose(self.flip(point, size))
    }

    pub fn undo(self, point: Point, size: Size) -> Point {
        self.flip(self.transpose(point), size)
    }

    fn flip(self, Point { x, y }: Point, size: Size) -> Point {
        let flip = |flips: bool, along: u8, side: u8| if flips { side - 1 - along } else { along };
        Point::new(flip(self.flips_x, x, size.width()), flip(self.flips_y, y, size.height()))
    }

    fn transpose(self, point: Point) -> Point {
        if self.transposes { Point::new(point.y, point.x) } else { point }
    }
}
