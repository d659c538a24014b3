//! Rectangular boards: their sizes, and points and their names.

#[doc(hidden)]
mod bitboard;
mod diagram;
mod notation;
mod point;
mod size;
mod symmetry;
pub(crate) mod view;

#[doc(hidden)]
pub use bitboard::{Bitboard, Cell, CellMap};
#[doc(hidden)]
pub use diagram::diagram;
pub(crate) use notation::{PASS, Token, fields, tokens};
#[doc(hidden)]
pub use point::Direction;
pub use point::Point;
pub use size::{PointError, Size, SizeError};
pub(crate) use symmetry::Symmetry;
