//! Arithmetic on whole rows of channels, inlined so that it takes on its caller's width of vector.

/// Starts on a cache line, so that no vector load straddles two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(64))]
pub struct Aligned<T>(pub T);

pub type Lanes<const COUNT: usize> = Aligned<[i16; COUNT]>;

impl<const COUNT: usize> Lanes<COUNT> {
    pub const ZERO: Self = Self([0; COUNT]);

    #[inline(always)]
    pub fn plus(&self, other: &Self) -> Self {
        self.combine(other, i16::wrapping_add)
    }

    #[inline(always)]
    pub fn minus(&self, other: &Self) -> Self {
        self.combine(other, i16::wrapping_sub)
    }

    #[inline(always)]
    pub fn map(&self, operation: impl Fn(i16) -> i16) -> Self {
        self.combine(self, |lane, _| operation(lane))
    }

    #[inline(always)]
    pub fn combine(&self, other: &Self, operation: impl Fn(i16, i16) -> i16) -> Self {
        let mut result = *self;
        for (result, &other) in result.0.iter_mut().zip(&other.0) {
            *result = operation(*result, other);
        }
        result
    }

    #[inline(always)]
    pub fn first<const FEWER: usize>(&self) -> Lanes<FEWER> {
        Aligned(*self.0.first_chunk().expect("there are enough lanes"))
    }
}

#[inline(always)]
pub fn dot<const LENGTH: usize>(a: &[i16; LENGTH], b: &[i16; LENGTH]) -> i32 {
    a.iter().zip(b).fold(0, |sum: i32, (&a, &b)| sum.wrapping_add(i32::from(a) * i32::from(b)))
}
