//! The sizes of board that can be counted and listed.

use std::fmt;
use std::str::FromStr;

use thiserror::Error;

/// The side of a board whose columns fit in a `u32`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size(u32);

/// A side of the board that is out of range.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[error("N must be a whole number from 1 to {largest}, not '{text}'")]
pub struct SizeError {
    text: String,
    largest: u32,
}

impl SizeError {
    pub(super) fn check(n: u32, largest: u32) -> Result<u32, Self> {
        if (1..=largest).contains(&n) { Ok(n) } else { Err(Self { text: n.to_string(), largest }) }
    }
}

impl Size {
    const LARGEST: u32 = u32::BITS;

    /// A side from 1 to 32.
    pub fn new(n: u32) -> Result<Self, SizeError> {
        SizeError::check(n, Self::LARGEST).map(Self)
    }

    /// The number of rows, and of queens.
    pub fn get(self) -> u32 {
        self.0
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for Size {
    type Err = SizeError;

    fn from_str(text: &str) -> Result<Self, SizeError> {
        let unreadable = |_| SizeError { text: text.chars().take(40).collect(), largest: Self::LARGEST };
        Self::new(text.parse().map_err(unreadable)?)
    }
}
