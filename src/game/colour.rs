//! The two sides.

use std::ops::{Index, IndexMut, Not};
use std::str::FromStr;

use thiserror::Error;

use crate::quoting::excerpt;

/// A side, or the colour of its stones. `!colour` is the other side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display)]
pub enum Colour {
    /// The side that moves first.
    Black,
    /// The side that moves second.
    White,
}

/// Text that names no [`Colour`].
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[error("'{0}' is not a side: write black or white")]
pub struct ColourError(String);

impl Colour {
    /// Both sides, Black first.
    pub const ALL: [Self; 2] = [Self::Black, Self::White];

    /// The name that commands, files and JSON use: `black` or `white`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Black => "black",
            Self::White => "white",
        }
    }

    /// The side to move after `moves` alternating moves from an empty board.
    #[doc(hidden)]
    pub const fn after(moves: usize) -> Self {
        Self::ALL[moves % 2]
    }
}

impl Not for Colour {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Black => Self::White,
            Self::White => Self::Black,
        }
    }
}

/// Reads a side's name or its first letter, in either case.
impl FromStr for Colour {
    type Err = ColourError;

    fn from_str(text: &str) -> Result<Self, ColourError> {
        let is_named = |colour: &Self| {
            [colour.name(), &colour.name()[..1]].iter().any(|name| name.eq_ignore_ascii_case(text.trim()))
        };
        Self::ALL.into_iter().find(is_named).ok_or_else(|| ColourError(excerpt(text)))
    }
}

/// A value for each side, Black's first, indexed by [`Colour`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ByColour<T>(pub [T; 2]);

impl<T> ByColour<T> {
    /// Asks `value` for each side's value.
    #[doc(hidden)]
    pub fn from_fn(mut value: impl FnMut(Colour) -> T) -> Self {
        Self([value(Colour::Black), value(Colour::White)])
    }
}

impl<T> Index<Colour> for ByColour<T> {
    type Output = T;

    fn index(&self, colour: Colour) -> &T {
        &self.0[colour as usize]
    }
}

impl<T> IndexMut<Colour> for ByColour<T> {
    fn index_mut(&mut self, colour: Colour) -> &mut T {
        &mut self.0[colour as usize]
    }
}
