//! Drops the bits of masks that are settled. GFNI multiplies each byte by a matrix of bits, which can move any of them.

use std::arch::x86_64::{
    _mm512_cmpeq_epi8_mask, _mm512_gf2p8affine_epi64_epi8, _mm512_maskz_compress_epi8,
    _mm512_maskz_expand_epi8, _mm512_maskz_mov_epi8, _mm512_set1_epi8, _mm512_set1_epi64,
    _mm512_setzero_si512, _mm512_test_epi8_mask, _mm512_xor_si512,
};
use std::array;

use bytemuck::cast;

use super::planes::{MASK_BYTES, Vector, bytes};
use crate::queens::join::diagonals::Mask;

/// Brings some bits of `P` planes together in fewer planes. Their order changes.
pub struct Packing<const P: usize> {
    /// For each old plane and new plane, the matrix that takes bits from the one to the other.
    matrices: [[i64; MASK_BYTES]; P],
    pub planes: usize,
    /// The bits of the new masks that are in use.
    pub open: Mask,
}

impl<const P: usize> Packing<P> {
    /// Puts the `open` bits in the lowest `width` bits of so many `planes`, where they must fit.
    #[target_feature(enable = "avx512vbmi2,popcnt")]
    #[inline]
    pub fn new(open: Mask, planes: usize, width: u32) -> Self {
        // The rows of a matrix are bytes, and the last makes the lowest bit.
        let rows = u64::from_ne_bytes([0xFF << (8 - width); 8]);
        let place = |by_bit| _mm512_maskz_expand_epi8(rows, _mm512_maskz_compress_epi8(open, by_bit));
        let (old_planes, old_bits) = (place(bytes!(|bit| bit / 8)), place(bytes!(|bit| 1 << (bit % 8))));
        let matrices = array::from_fn(|plane| {
            cast(_mm512_maskz_mov_epi8(
                _mm512_cmpeq_epi8_mask(old_planes, _mm512_set1_epi8(plane as i8)),
                old_bits,
            ))
        });
        Self { matrices, planes, open: _mm512_test_epi8_mask(old_bits, old_bits).reverse_bits().swap_bytes() }
    }

    /// One of the new planes of a group.
    #[target_feature(enable = "avx512bw,gfni")]
    #[inline]
    pub fn plane(&self, plane: usize, old: &[Vector; P]) -> Vector {
        let mut new = _mm512_setzero_si512();
        for (&old, matrices) in old.iter().zip(&self.matrices) {
            let matrix = _mm512_set1_epi64(matrices[plane % MASK_BYTES]);
            new = _mm512_xor_si512(new, _mm512_gf2p8affine_epi64_epi8::<0>(old, matrix));
        }
        new
    }
}
