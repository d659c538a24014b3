//! NEON, on 64-bit Arm.

#![allow(unsafe_code)]

use std::arch::aarch64::{
    int8x16_t, int16x8_t, vget_low_s8, vmull_high_s8, vmull_s8, vpaddq_s16, vqrdmulhq_s16, vqtbl1q_u8,
};

use bytemuck::must_cast as cast;

use super::{Aligned, Bytes, Simd, Words};

#[derive(Clone, Copy, Debug)]
pub struct Neon(());

impl Neon {
    pub fn detect() -> Option<Self> {
        cfg!(target_feature = "neon").then_some(Self(()))
    }
}

impl Simd for Neon {
    #[inline(always)]
    fn pair_products(self, activations: [u8; 4], weights: &Bytes) -> Words<32> {
        let (mut quarters, activations): ([int16x8_t; 4], int8x16_t) =
            (cast([0i16; 32]), cast([activations; 4]));
        for (pairs, weights) in quarters.iter_mut().zip(cast::<_, [int8x16_t; 4]>(weights.0)) {
            // SAFETY: `self` shows that the CPU has these instructions.
            *pairs = unsafe {
                let low = vmull_s8(vget_low_s8(activations), vget_low_s8(weights));
                vpaddq_s16(low, vmull_high_s8(activations, weights))
            };
        }
        Aligned(cast(quarters))
    }

    #[inline(always)]
    fn scale(self, lanes: &Words<32>, factors: &Words<32>) -> Words<32> {
        let mut quarters: [int16x8_t; 4] = cast(lanes.0);
        for (lanes, factors) in quarters.iter_mut().zip(cast::<_, [int16x8_t; 4]>(factors.0)) {
            // SAFETY: as above.
            *lanes = unsafe { vqrdmulhq_s16(*lanes, factors) };
        }
        Aligned(cast(quarters))
    }

    #[inline(always)]
    fn shuffle(self, bytes: [u8; 16], order: [u8; 16]) -> [u8; 16] {
        // SAFETY: as above.
        cast(unsafe { vqtbl1q_u8(cast(bytes), cast(order)) })
    }
}
