//! Depth in fractions of a ply, so that forcing moves can cost less than quiet ones.

use std::ops::{Add, AddAssign, Div, Sub, SubAssign};

/// The depth left to search, in hundredths of a ply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Depth(pub i32);

impl Depth {
    pub const ZERO: Self = Self(0);
    /// Just enough for a node to try moves.
    pub const LEAST: Self = Self(1);
    pub const PLY: Self = Self(100);
    /// The step in which the transposition table stores depths.
    const STORED_STEP: i32 = 25;

    pub const fn plies(plies: usize) -> Self {
        Self(plies as i32 * Self::PLY.0)
    }

    pub fn whole_plies(self) -> usize {
        (self.0.max(0) / Self::PLY.0) as usize
    }

    /// `per_ply` times this depth.
    pub const fn times(self, per_ply: i32) -> i32 {
        self.0 * per_ply / Self::PLY.0
    }

    /// The part of a `rate` of learning that a search of this depth earns. It is whole from `enough` on.
    pub fn trusted(self, rate: i32, enough: Self) -> i32 {
        rate * (self.clamp(Self::ZERO, enough) + Self::PLY).0 / (enough + Self::PLY).0
    }

    /// Rounds up, so that an entry is deep enough for the search that stored it.
    pub fn to_stored(self) -> u8 {
        u8::try_from((self.0.max(0) + Self::STORED_STEP - 1) / Self::STORED_STEP).unwrap_or(u8::MAX)
    }

    pub fn from_stored(stored: u8) -> Self {
        Self(i32::from(stored) * Self::STORED_STEP)
    }
}

impl From<i32> for Depth {
    fn from(hundredths: i32) -> Self {
        Self(hundredths)
    }
}

impl Add for Depth {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for Depth {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl Div<i32> for Depth {
    type Output = Self;

    fn div(self, divisor: i32) -> Self {
        Self(self.0 / divisor)
    }
}

impl AddAssign for Depth {
    fn add_assign(&mut self, other: Self) {
        self.0 += other.0;
    }
}

impl SubAssign for Depth {
    fn sub_assign(&mut self, other: Self) {
        self.0 -= other.0;
    }
}
