//! A fully connected layer, with 8-bit weights and activations.

use super::layout::{ACTIVATION_ONE, LARGEST_ACTIVATION};
use super::simd::{Aligned, Bytes, Simd, Sums, Words};
use crate::eval::tensors::Precision;

/// Sums have this many more bits of fraction than pre-activations do.
const SUM_SHIFT: u32 = (ACTIVATION_ONE * Precision::I8.one() / Precision::I16.one()).ilog2();
/// Pre-activations have this many more than activations do.
pub const ACTIVATION_SHIFT: u32 = (Precision::I16.one() / ACTIVATION_ONE).ilog2();

/// It has `4 * QUADS` inputs and `16 * VECTORS` outputs.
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
                packed[input / 4][output / 16].0[output % 16 * 4 + input % 4] = weight as u8;
            }
        }
        // The half makes the shift round to the nearest.
        let sum = |bias: i16| (i32::from(bias) << SUM_SHIFT) + (1 << (SUM_SHIFT - 1));
        let set = |set: &[i16]| {
            std::array::from_fn(|vector| Aligned(std::array::from_fn(|lane| sum(set[16 * vector + lane]))))
        };
        Self { weights: packed, biases: biases.chunks(16 * VECTORS).map(set).collect() }
    }

    /// The pre-activations for `BATCH` inputs at once, which share each load of the weights.
    #[inline(always)]
    pub fn apply<S: Simd, const BATCH: usize, const OUTPUTS: usize>(
        &self,
        simd: S,
        inputs: [&[u8]; BATCH],
        bias_set: usize,
        outputs: &mut [Words<OUTPUTS>; BATCH],
    ) {
        const { assert!(OUTPUTS == 16 * VECTORS) };
        let mut quads = [&[[0; 4]; QUADS]; BATCH];
        for (quads, inputs) in quads.iter_mut().zip(inputs) {
            *quads = inputs.as_chunks().0.try_into().expect("the layer has this many inputs");
        }
        let (weights, biases) = (&*self.weights, &self.biases[bias_set]);
        // As many vectors at a time as there are registers for.
        let width = const { (S::SUMS_IN_REGISTERS / BATCH).ilog2() };
        let width = (1 << width).min(VECTORS);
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
                let outputs = &mut outputs[item].0[16 * first..16 * (first + width)];
                for (outputs, sums) in outputs.as_chunks_mut::<16>().0.iter_mut().zip(&sums[item]) {
                    for (output, sum) in outputs.iter_mut().zip(sums.0) {
                        *output = (sum >> SUM_SHIFT).clamp(i16::MIN.into(), i16::MAX.into()) as i16;
                    }
                }
            }
        }
    }

    #[inline(always)]
    pub fn apply_one<S: Simd, const OUTPUTS: usize>(
        &self,
        simd: S,
        inputs: &[u8],
        bias_set: usize,
    ) -> Words<OUTPUTS> {
        let mut outputs = [Words::ZERO];
        self.apply(simd, [inputs], bias_set, &mut outputs);
        outputs[0]
    }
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
