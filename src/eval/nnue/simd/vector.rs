//! Arithmetic on whole rows of lanes, inlined so that it takes on its caller's width of vector.

use bytemuck::{Pod, Zeroable};

/// Starts on a cache line, so that no vector load straddles two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Zeroable)]
#[repr(C, align(64))]
pub struct Aligned<T>(pub T);

pub type Bytes = Aligned<[u8; 64]>;
pub type Words<const COUNT: usize> = Aligned<[i16; COUNT]>;
pub type Sums = Aligned<[i32; 16]>;

// SAFETY: 64 bytes fill their alignment, so there is no padding, and any bytes are valid.
#[allow(unsafe_code)]
unsafe impl Pod for Bytes {}

pub trait Lane: Copy {
    const ZERO: Self;
}

impl Lane for u8 {
    const ZERO: Self = 0;
}

impl Lane for i16 {
    const ZERO: Self = 0;
}

impl Lane for i32 {
    const ZERO: Self = 0;
}

impl<T: Lane, const COUNT: usize> Aligned<[T; COUNT]> {
    pub const ZERO: Self = Self([T::ZERO; COUNT]);

    #[inline(always)]
    pub fn map<U: Lane>(&self, operation: impl Fn(T) -> U) -> Aligned<[U; COUNT]> {
        self.zip(
            self,
            #[inline(always)]
            |lane, _| operation(lane),
        )
    }

    #[inline(always)]
    pub fn zip<U: Lane>(&self, other: &Self, operation: impl Fn(T, T) -> U) -> Aligned<[U; COUNT]> {
        let mut result = Aligned::<[U; COUNT]>::ZERO;
        for lane in 0..COUNT {
            result.0[lane] = operation(self.0[lane], other.0[lane]);
        }
        result
    }
}

impl<const COUNT: usize> Words<COUNT> {
    #[inline(always)]
    pub fn plus(&self, other: &Self) -> Self {
        self.zip(other, i16::wrapping_add)
    }

    #[inline(always)]
    pub fn minus(&self, other: &Self) -> Self {
        self.zip(other, i16::wrapping_sub)
    }
}
