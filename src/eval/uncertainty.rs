//! How far a search is likely to move the value.
//!
//! In a dead position that is a few points, and in a fight it is hundreds.

use bytemuck::{Pod, Zeroable};

/// For the side to move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Uncertainty {
    /// How much better than its value the position may prove, and how much worse.
    pub rise: Swing,
    pub fall: Swing,
}

/// The mean distance that a search moves the value one way, as a logarithm. The default is the usual distance.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Swing(pub(crate) i8);

impl Swing {
    pub const USUAL_POINTS: f32 = 50.0;
    /// A swing that is twice as wide is this much more.
    pub const UNITS_PER_BIT: i32 = 32;

    pub fn new(units: i32) -> Self {
        Self(units.clamp(i8::MIN.into(), i8::MAX.into()) as i8)
    }

    pub fn units(self) -> i32 {
        self.0.into()
    }
}
