//! A fully connected layer, with 8-bit weights and activations.

use super::layout::{ACTIVATION_ONE, LARGEST_ACTIVATION};
use super::simd::{Bytes, Simd, Sums, Words};
use crate::eval::tensors::Precision;

/// Sums have this many more bits of fraction than pre-activations do.
const SUM_SHIFT: u32 = (ACTIVATION_ONE * Precision::I8.one() / Precision::I16.one()).ilog2();
/// Pre-activations have this many more than activations do.
pub const ACTIVATION_SHIFT: u32 = (Precision::I16.one() / ACTIVATION_ONE).ilog2();

/// It has `4 * QUADS` inputs, and up to `16 * VECTORS` outputs.
pub struct Dense<const QUADS: usize, const VECTORS: usize> {
    /// In the order that VNNI wants: for each four inputs and each output, the four weights.
    weights: Box<[[Bytes; VECTORS]; QUADS]>,
    biases: Vec<[Sums; VECTORS]>,
}

impl<const QUADS: usize, const VECTORS: usize> Dense<QUADS, VECTORS> {
    /// `weights` has a row for each output. `biases` may hold several sets.
    pub fn new(weights: &[i16], biases: &[i16]) -> Self {
        let mut packed: Box<[[Bytes; VECTORS]; QUADS]> = bytemuck::zeroed_box();
        for (output, row) in weights.chunks(4 * QUADS).enumerate() {
            for (input, &weight) in row.iter().enumerate() {
                let (vector, lane) = Self::place_of(output);
                packed[input / 4][vector].0[4 * lane + input % 4] = weight as u8;
            }
        }
        // The half makes the shift round to the nearest.
        let sum = |bias: i16| (i32::from(bias) << SUM_SHIFT) + (1 << (SUM_SHIFT - 1));
        let set = |set: &[i16]| {
            let mut sums = [Sums::ZERO; VECTORS];
            for (output, &bias) in set.iter().enumerate() {
                let (vector, lane) = Self::place_of(output);
                sums[vector].0[lane] = sum(bias);
            }
            sums
        };
        Self { weights: packed, biases: biases.chunks(weights.len() / (4 * QUADS)).map(set).collect() }
    }

    /// The vector and the lane of an output's sum, such that [`Simd::narrow`] puts the outputs in order.
    fn place_of(output: usize) -> (usize, usize) {
        (output / 32 * 2 + output / 4 % 2, output % 32 / 8 * 4 + output % 4)
    }

    /// The sums for `BATCH` inputs at once, which share each load of the weights.
    #[inline(always)]
    pub fn apply<S: Simd, const BATCH: usize>(
        &self,
        simd: S,
        inputs: [&[u8]; BATCH],
        bias_set: usize,
    ) -> [[Sums; VECTORS]; BATCH] {
        let mut quads = [&[[0; 4]; QUADS]; BATCH];
        for (quads, inputs) in quads.iter_mut().zip(inputs) {
            *quads = inputs.as_chunks().0.try_into().expect("the layer has this many inputs");
        }
        let (weights, biases) = (&*self.weights, &self.biases[bias_set]);
        // As many vectors at a time as there are registers for.
        let width = const { (S::SUMS_IN_REGISTERS / BATCH).ilog2() };
        let width = (1 << width).min(VECTORS);
        let mut outputs = [[Sums::ZERO; VECTORS]; BATCH];
        for first in (0..VECTORS).step_by(width) {
            let mut sums = [[Sums::ZERO; VECTORS]; BATCH];
            for sums in &mut sums {
                sums.iter_mut().zip(&biases[first..first + width]).for_each(|(sums, bias)| *sums = *bias);
            }
            #[allow(clippy::needless_range_loop)]
            // Indexed loops of known length are sure to be unrolled into registers.
            for quad in 0..QUADS {
                for item in 0..BATCH {
                    for vector in 0..width {
                        simd.add_products(
                            &mut sums[item][vector],
                            quads[item][quad],
                            &weights[quad][first + vector],
                        );
                    }
                }
            }
            for item in 0..BATCH {
                outputs[item][first..first + width].copy_from_slice(&sums[item][..width]);
            }
        }
        outputs
    }

    #[inline(always)]
    pub fn apply_one<S: Simd, const OUTPUTS: usize>(
        &self,
        simd: S,
        inputs: &[u8],
        bias_set: usize,
    ) -> Words<OUTPUTS> {
        let [sums] = self.apply(simd, [inputs], bias_set);
        pre_activations(simd, &sums)
    }
}

/// From the sums that [`Dense::apply`] gives.
#[inline(always)]
pub fn pre_activations<S: Simd, const VECTORS: usize, const OUTPUTS: usize>(
    simd: S,
    sums: &[Sums; VECTORS],
) -> Words<OUTPUTS> {
    const { assert!(OUTPUTS == 16 * VECTORS && VECTORS.is_multiple_of(2)) };
    let mut outputs = Words::ZERO;
    for (outputs, [low, high]) in outputs.0.as_chunks_mut().0.iter_mut().zip(sums.as_chunks().0) {
        *outputs = simd.narrow(&[low.map(|sum| sum >> SUM_SHIFT), high.map(|sum| sum >> SUM_SHIFT)]).0;
    }
    outputs
}

/// The clipped ReLU, which keeps a pre-activation's precision.
#[inline(always)]
pub fn clip(pre_activation: i16) -> i16 {
    pre_activation.clamp(0, LARGEST_ACTIVATION << ACTIVATION_SHIFT)
}

/// The clipped ReLU, rounded to what a layer reads.
#[inline(always)]
pub fn activate(pre_activation: i16) -> u8 {
    (clip(pre_activation).wrapping_add(1 << (ACTIVATION_SHIFT - 1)) >> ACTIVATION_SHIFT) as u8
}
