//! A fully connected layer in integers, with AVX2 where the CPU has it.
//!
//! Compilers do not find `pmaddwd` for this loop by themselves, so it is written out. With AVX-512 the layers are
//! quicker, but the search as a whole is a tenth slower on Ice Lake.

use super::lanes::Aligned;
use super::network::{LAYER_ONE, Layer};

/// Weights in the order that `pmaddwd` wants: for each pair of inputs and each output, the pair's two weights.
pub struct PackedLayer<const PAIRS: usize, const OUTPUTS: usize> {
    weights: Aligned<[[[i16; 2]; OUTPUTS]; PAIRS]>,
    pub biases: [i16; OUTPUTS],
}

impl<const PAIRS: usize, const OUTPUTS: usize> PackedLayer<PAIRS, OUTPUTS> {
    pub fn new<const INPUTS: usize>(layer: &Layer<i16, INPUTS, OUTPUTS>) -> Self {
        const { assert!(INPUTS == 2 * PAIRS && OUTPUTS.is_multiple_of(16)) };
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
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") {
            // SAFETY: the CPU has AVX2, which is all that the function needs.
            return unsafe { self.apply_avx2(pairs, biases, floor) };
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
    fn apply_avx2(&self, pairs: &[[i16; 2]; PAIRS], biases: &[i16; OUTPUTS], floor: i16) -> [i16; OUTPUTS] {
        use std::arch::x86_64::{__m256i, _mm256_add_epi32, _mm256_madd_epi16, _mm256_set1_epi32};

        let mut sums = biases.map(|bias| i32::from(bias) * LAYER_ONE);
        for (&pair, weights) in pairs.iter().zip(&self.weights.0) {
            let pair = _mm256_set1_epi32(bytemuck::cast(pair));
            for (sums, &weights) in sums.as_chunks_mut::<8>().0.iter_mut().zip(weights.as_chunks::<8>().0) {
                let products = _mm256_madd_epi16(pair, bytemuck::cast(weights));
                *sums = bytemuck::cast(_mm256_add_epi32(bytemuck::cast::<_, __m256i>(*sums), products));
            }
        }
        let mut outputs = [0; OUTPUTS];
        for (output, sum) in outputs.iter_mut().zip(sums) {
            *output = ((sum >> LAYER_ONE.ilog2()).clamp(i16::MIN.into(), i16::MAX.into()) as i16).max(floor);
        }
        outputs
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;

    #[test]
    fn the_vector_path_equals_the_portable_one() {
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
