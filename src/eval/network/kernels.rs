//! A fully connected layer in integers, with AVX2, NEON or WebAssembly's SIMD where there is one.
//!
//! Compilers find neither `pmaddwd` nor `smlal` for this loop by themselves, so they are written out. With AVX-512 the
//! layers are quicker, but the search as a whole is a tenth slower on Ice Lake.

use super::lanes::Aligned;
use super::parameters::{LAYER_ONE, Layer};

/// Weights in the order that `pmaddwd` wants: for each pair of inputs and each output, the pair's two weights.
pub struct PackedLayer<const PAIRS: usize, const OUTPUTS: usize> {
    weights: Aligned<[[[i16; 2]; OUTPUTS]; PAIRS]>,
    pub biases: [i16; OUTPUTS],
}

impl<const PAIRS: usize, const OUTPUTS: usize> PackedLayer<PAIRS, OUTPUTS> {
    pub fn new<const INPUTS: usize>(layer: &Layer<i16, INPUTS, OUTPUTS>) -> Self {
        const { assert!(INPUTS == 2 * PAIRS && OUTPUTS.is_multiple_of(32)) };
        let pair = |pair: usize| {
            std::array::from_fn(|output| [0, 1].map(|half| layer.weights[2 * pair + half][output]))
        };
        Self { weights: Aligned(std::array::from_fn(pair)), biases: layer.biases }
    }

    /// The outputs for `inputs` and `biases`, none of them below `floor`.
    #[allow(unsafe_code)]
    #[inline]
    pub fn apply(&self, inputs: &[i16], biases: &[i16; OUTPUTS], floor: i16) -> [i16; OUTPUTS] {
        let pairs = inputs.as_chunks().0.try_into().expect("the layer has this many inputs");
        #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
        if has_vector_kernel() {
            // SAFETY: the CPU has the one feature that the function enables.
            return unsafe { self.apply_vector(pairs, biases, floor) };
        }
        #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
        if has_vector_kernel() {
            return self.apply_vector(pairs, biases, floor);
        }
        self.apply_portable(pairs, biases, floor)
    }

    fn apply_portable(
        &self,
        pairs: &[[i16; 2]; PAIRS],
        biases: &[i16; OUTPUTS],
        floor: i16,
    ) -> [i16; OUTPUTS] {
        let mut sums = biases.map(|bias| i32::from(bias) * LAYER_ONE);
        for (pair, weights) in pairs.iter().zip(&self.weights.0) {
            for (sum, weights) in sums.iter_mut().zip(weights) {
                let [first, second] = [0, 1].map(|half| i32::from(pair[half]) * i32::from(weights[half]));
                *sum = sum.wrapping_add(first).wrapping_add(second);
            }
        }
        sums.map(|sum| (sum >> LAYER_ONE.ilog2()).clamp(floor.into(), i16::MAX.into()) as i16)
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2")]
    fn apply_vector(&self, pairs: &[[i16; 2]; PAIRS], biases: &[i16; OUTPUTS], floor: i16) -> [i16; OUTPUTS] {
        use std::arch::x86_64::{__m256i, _mm256_add_epi32, _mm256_madd_epi16, _mm256_set1_epi32};

        let mut sums = biases.map(|bias| i32::from(bias) * LAYER_ONE);
        for (&pair, weights) in pairs.iter().zip(&self.weights.0) {
            let pair = _mm256_set1_epi32(bytemuck::cast(pair));
            for (sums, &weights) in sums.as_chunks_mut::<8>().0.iter_mut().zip(weights.as_chunks::<8>().0) {
                let products = _mm256_madd_epi16(pair, bytemuck::cast(weights));
                *sums = bytemuck::cast(_mm256_add_epi32(bytemuck::cast::<_, __m256i>(*sums), products));
            }
        }
        narrow(sums, floor)
    }

    /// The two products of a pair are summed apart and added at the end, so the weights need no shuffling.
    #[cfg(target_arch = "aarch64")]
    #[target_feature(enable = "neon")]
    fn apply_vector(&self, pairs: &[[i16; 2]; PAIRS], biases: &[i16; OUTPUTS], floor: i16) -> [i16; OUTPUTS] {
        use std::arch::aarch64::{
            int16x8_t, int32x4_t, vaddq_s32, vdupq_n_s32, vget_low_s16, vmlal_high_s16, vmlal_s16, vpaddq_s32,
        };

        use bytemuck::cast;

        let mut sums = biases.map(|bias| i32::from(bias) * LAYER_ONE);
        // The partial sums of sixteen outputs stay in registers.
        for (block, sums) in sums.as_chunks_mut::<16>().0.iter_mut().enumerate() {
            let mut partials = [[vdupq_n_s32(0); 2]; 4];
            for (&pair, weights) in pairs.iter().zip(&self.weights.0) {
                let pair: int16x8_t = cast(vdupq_n_s32(cast(pair)));
                let weights: [int16x8_t; 4] = cast(weights.as_chunks::<16>().0[block]);
                for ([low, high], weights) in partials.iter_mut().zip(weights) {
                    *low = vmlal_s16(*low, vget_low_s16(weights), vget_low_s16(pair));
                    *high = vmlal_high_s16(*high, weights, pair);
                }
            }
            for (sums, [low, high]) in sums.as_chunks_mut::<4>().0.iter_mut().zip(partials) {
                *sums = cast(vaddq_s32(cast::<_, int32x4_t>(*sums), vpaddq_s32(low, high)));
            }
        }
        narrow(sums, floor)
    }

    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    fn apply_vector(&self, pairs: &[[i16; 2]; PAIRS], biases: &[i16; OUTPUTS], floor: i16) -> [i16; OUTPUTS] {
        use std::arch::wasm32::{i32x4_add, i32x4_dot_i16x8, i32x4_splat, v128};

        use bytemuck::cast;

        let mut sums = biases.map(|bias| i32::from(bias) * LAYER_ONE);
        // The sums of 32 outputs stay in registers.
        for (block, sums) in sums.as_chunks_mut::<32>().0.iter_mut().enumerate() {
            let mut partials: [v128; 8] = cast(*sums);
            for (&pair, weights) in pairs.iter().zip(&self.weights.0) {
                let pair = i32x4_splat(cast(pair));
                let weights: [v128; 8] = cast(weights.as_chunks::<32>().0[block]);
                for (partial, weights) in partials.iter_mut().zip(weights) {
                    *partial = i32x4_add(*partial, i32x4_dot_i16x8(pair, weights));
                }
            }
            *sums = cast(partials);
        }
        narrow(sums, floor)
    }
}

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128", test))]
#[inline]
fn has_vector_kernel() -> bool {
    #[cfg(target_arch = "x86_64")]
    return is_x86_feature_detected!("avx2");
    #[cfg(not(target_arch = "x86_64"))]
    cfg!(any(all(target_arch = "aarch64", target_feature = "neon"), target_feature = "simd128"))
}

/// Scales sums back to outputs, in the form that compiles to a saturating pack.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128"))]
#[inline(always)]
fn narrow<const OUTPUTS: usize>(sums: [i32; OUTPUTS], floor: i16) -> [i16; OUTPUTS] {
    let mut outputs = [0; OUTPUTS];
    for (output, sum) in outputs.iter_mut().zip(sums) {
        *output = ((sum >> LAYER_ONE.ilog2()).clamp(i16::MIN.into(), i16::MAX.into()) as i16).max(floor);
    }
    outputs
}

#[cfg(test)]
mod tests {
    use std::io::{self, Write};

    use rand::{Rng, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;

    #[test]
    fn the_vector_path_equals_the_portable_one() {
        if !has_vector_kernel() {
            // Unlike `eprintln!`, this gets past the test runner's capture.
            return writeln!(io::stderr(), "skipped: this CPU has no vector kernel for layers").unwrap();
        }
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        for (largest, floor) in [(100, 0), (2000, i16::MIN), (i16::MAX, 0), (i16::MAX, i16::MIN)] {
            let mut row =
                || -> [i16; 32] { std::array::from_fn(|_| random.random_range(-largest - 1..=largest)) };
            let layer =
                PackedLayer::<16, 32>::new(&Layer { weights: [(); 32].map(|()| row()), biases: row() });
            let inputs = row();
            let portable =
                layer.apply_portable(inputs.as_chunks().0.try_into().unwrap(), &layer.biases, floor);
            assert_eq!(layer.apply(&inputs, &layer.biases, floor), portable);
        }
    }
}
