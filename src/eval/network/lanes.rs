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

    /// Each lane times its share of 2^15, rounded down. Neither may be negative.
    #[inline(always)]
    pub fn scaled(&self, shares: &Self) -> Self {
        cfg_select! {
            target_feature = "simd128" => { Self(wasm::scale(self.0, &shares.0)) }
            // The high half of a product of 16-bit numbers is one instruction.
            _ => {
                self.combine(shares, |lane, share| {
                    ((u32::from(lane as u16) * u32::from((share as u16) << 1)) >> 16) as i16
                })
            }
        }
    }

    #[inline(always)]
    pub fn first<const FEWER: usize>(&self) -> Lanes<FEWER> {
        Aligned(*self.0.first_chunk().expect("there are enough lanes"))
    }
}

#[inline(always)]
pub fn dot<const LENGTH: usize>(a: &[i16; LENGTH], b: &[i16; LENGTH]) -> i32 {
    cfg_select! {
        target_feature = "simd128" => { wasm::dot(a, b) }
        _ => {
            // In a loop, the compiler would widen `b` beforehand, and so lose the instruction that multiplies pairs.
            let b = std::hint::black_box(b);
            a.iter().zip(b).fold(0, |sum: i32, (&a, &b)| sum.wrapping_add(i32::from(a) * i32::from(b)))
        }
    }
}

/// For WebAssembly, the compiler finds neither of these, and works in 32-bit lanes.
#[cfg(target_feature = "simd128")]
mod wasm {
    use std::arch::wasm32::{
        i16x8_add, i16x8_mul, i16x8_q15mulr_sat, i16x8_sub, i32x4_add, i32x4_dot_i16x8, i32x4_splat,
        u16x8_shr,
    };

    use bytemuck::cast;

    #[inline(always)]
    pub fn dot<const LENGTH: usize>(a: &[i16; LENGTH], b: &[i16; LENGTH]) -> i32 {
        const { assert!(LENGTH.is_multiple_of(8)) };
        let mut sums = i32x4_splat(0);
        for (&a, &b) in a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0) {
            sums = i32x4_add(sums, i32x4_dot_i16x8(cast(a), cast(b)));
        }
        cast::<_, [i32; 4]>(sums).into_iter().fold(0, i32::wrapping_add)
    }

    /// The only high product rounds to nearest. It has rounded up if the highest of the dropped bits is set.
    #[inline(always)]
    pub fn scale<const LENGTH: usize>(mut lanes: [i16; LENGTH], shares: &[i16; LENGTH]) -> [i16; LENGTH] {
        const { assert!(LENGTH.is_multiple_of(8)) };
        for (lanes, &shares) in lanes.as_chunks_mut::<8>().0.iter_mut().zip(shares.as_chunks::<8>().0) {
            let (a, b) = (cast(*lanes), cast(shares));
            let rounding = u16x8_shr(i16x8_mul(a, i16x8_add(b, b)), 15);
            *lanes = cast(i16x8_sub(i16x8_q15mulr_sat(a, b), rounding));
        }
        lanes
    }
}
