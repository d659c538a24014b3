//! Rectangular boards: points and their names, sets of points, and text diagrams.

#[doc(hidden)]
mod bitboard;
mod diagram;
mod point;
mod size;

#[doc(hidden)]
pub use bitboard::{Bitboard, Cell, CellMap};
#[doc(hidden)]
pub use diagram::diagram;
pub use point::{Direction, Point};
pub use size::{PointError, Size, SizeError};
