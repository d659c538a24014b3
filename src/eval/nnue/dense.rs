//! A fully connected layer, with 8-bit weights and activations.

use std::ops::Range;

use super::layout::{ACTIVATION_ONE, LARGEST_ACTIVATION};
use super::simd::{Aligned, Bytes, Simd, Sums, Words};
use crate::eval::tensors::Precision;

/// Sums have this many more bits of fraction than pre-activations do.
const SUM_SHIFT: u32 = (ACTIVATION_ONE * Precision::I8.one() / Precision::I16.one()).ilog2();

/// It has `4 * QUADS` inputs, and up to `16 * VECTORS` outputs.
pub struct Dense<const QUADS: usize, const VECTORS: usize> {
    /// In the order that VNNI wants: for each four inputs and each output, the four weights.
    weights: Box<[[Bytes; VECTORS]; QUADS]>,
    biases: Vec<[Sums; VECTORS]>,
    /// The products of this many quads of inputs can be summed in 16 bits, whatever the activations.
    safe_quads: usize,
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
        let safe_quads =
            (1..=QUADS).rfind(|&run| packed.chunks(run).all(fit_16_bits)).expect("a pair always fits");
        let biases = biases.chunks(weights.len() / (4 * QUADS)).map(set).collect();
        Self { weights: packed, biases, safe_quads }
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
            let tile = Tile { quads, weights, first, width };
            if S::HAS_VNNI {
                tile.fold(
                    0..QUADS,
                    &mut sums,
                    #[inline(always)]
                    |sums, quad, weights| simd.add_products(sums, quad, weights),
                );
            } else {
                tile.add_in_pairs(simd, self.safe_quads, &mut sums);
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

/// The part of a layer whose sums stay in registers: `width` vectors from the `first` on, for each input.
///
/// Its loops are indexed and of known length, so that they are sure to be unrolled.
struct Tile<'a, const QUADS: usize, const VECTORS: usize, const BATCH: usize> {
    quads: [&'a [[u8; 4]; QUADS]; BATCH],
    weights: &'a [[Bytes; VECTORS]; QUADS],
    first: usize,
    width: usize,
}

#[allow(clippy::needless_range_loop)]
impl<const QUADS: usize, const VECTORS: usize, const BATCH: usize> Tile<'_, QUADS, VECTORS, BATCH> {
    #[inline(always)]
    fn fold<T>(
        &self,
        quads: Range<usize>,
        sums: &mut [[T; VECTORS]; BATCH],
        add: impl Fn(&T, [u8; 4], &Bytes) -> T,
    ) {
        for quad in quads {
            for item in 0..BATCH {
                for vector in 0..self.width {
                    let weights = &self.weights[quad][self.first + vector];
                    sums[item][vector] = add(&sums[item][vector], self.quads[item][quad], weights);
                }
            }
        }
    }

    /// Widening takes as long as multiplying, so it is done only once for each `run` of quads.
    #[inline(always)]
    fn add_in_pairs<S: Simd>(&self, simd: S, run: usize, sums: &mut [[Sums; VECTORS]; BATCH]) {
        let mut start = 0;
        while start < QUADS {
            let mut pairs = [[Words::ZERO; VECTORS]; BATCH];
            self.fold(
                start..QUADS.min(start + run),
                &mut pairs,
                #[inline(always)]
                |pairs, quad, weights| pairs.plus(&simd.pair_products(quad, weights)),
            );
            for item in 0..BATCH {
                for vector in 0..self.width {
                    sums[item][vector] =
                        sums[item][vector].zip(&simd.widen(&pairs[item][vector]), i32::wrapping_add);
                }
            }
            start += run;
        }
    }
}

/// Do the [pairs of products](Simd::pair_products) with these weights sum to 16 bits, even at the worst activations?
fn fit_16_bits<const VECTORS: usize>(quads: &[[Bytes; VECTORS]]) -> bool {
    (0..VECTORS).flat_map(|vector| (0..32).map(move |lane| (vector, lane))).all(|(vector, lane)| {
        let weights = quads.iter().flat_map(|quad| quad[vector].0.as_chunks::<2>().0[lane]);
        let products = weights.map(|weight| i32::from(weight as i8) * i32::from(LARGEST_ACTIVATION));
        let extremes =
            products.fold([0, 0], |[least, most], product| [least + product.min(0), most + product.max(0)]);
        extremes.into_iter().all(|sum| i16::try_from(sum).is_ok())
    })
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

/// The activations of a whole layer.
#[inline(always)]
pub fn activations<S: Simd>(simd: S, pre_activations: &Words<64>) -> Bytes {
    let [low, high] = bytemuck::must_cast::<_, [[i16; 32]; 2]>(pre_activations.0).map(Aligned);
    Aligned(bytemuck::must_cast([simd.activate(&low), simd.activate(&high)]))
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;
    use crate::eval::nnue::simd::{InstructionSet, Work};

    type Square = Dense<16, 4>;

    struct Apply<'a>(&'a Square, &'a [u8]);

    impl Work for Apply<'_> {
        type Output = [Sums; 4];

        #[inline(always)]
        fn run<S: Simd>(self, simd: S) -> [Sums; 4] {
            self.0.apply(simd, [self.1], 0)[0]
        }
    }

    #[test]
    fn sums_are_exact_at_the_worst_activations() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        // Thirty-two weights of 8 just fit 16 bits.
        assert_eq!(
            [8, 9, -9, -128].map(|weight| Square::new(&[weight; 64 * 64], &[0; 64]).safe_quads),
            [16, 14, 14, 1]
        );
        for range in [8..=8, 9..=9, -9..=-9, -30..=30, -128..=127] {
            let weights: Vec<i16> = (0..64 * 64).map(|_| random.random_range(range.clone())).collect();
            let dense = Square::new(&weights, &[0; 64]);
            for ((output, row), sign) in weights.chunks(64).enumerate().flat_map(|row| [(row, 1), (row, -1)])
            {
                let inputs: Vec<u8> =
                    row.iter().map(|weight| 127 * u8::from(weight.signum() == sign)).collect();
                let sum: i32 = row.iter().zip(&inputs).map(|(&a, &b)| i32::from(a) * i32::from(b)).sum();
                let (vector, lane) = Square::place_of(output);
                for instructions in InstructionSet::available() {
                    let found = instructions.run(Apply(&dense, &inputs))[vector].0[lane];
                    assert_eq!(found - dense.biases[0][vector].0[lane], sum, "{range:?} {instructions:?}");
                }
            }
        }
    }
}
