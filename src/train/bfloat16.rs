//! Products of matrices with AVX-512's bfloat16, which is twice as quick as plain floats.
//!
//! One instruction multiplies pairs of numbers, so each factor is first folded in half along the side that the two share.

#![allow(unsafe_code)]

use std::arch::x86_64::{__m512, __m512bh, _mm512_dpbf16_ps};
use std::mem::transmute;

use super::matrix::{LANES, Matrix, lanes};
use super::product::Left;

/// Says whether it could.
pub fn add_product(sums: &mut Matrix, left: Left, right: &Matrix) -> bool {
    let is_able =
        is_x86_feature_detected!("avx512bf16") && sums.columns.is_multiple_of(LANES) && right.rows > 0;
    if is_able {
        assert_eq!(([sums.rows, right.rows], right.columns), (left.shape(), sums.columns));
        // SAFETY: the CPU has the feature.
        unsafe { Factors::new(left, right).add_to(sums) };
    }
    is_able
}

/// Matrices of pairs. `steps` lead to the next row of `left`, and to its next column.
struct Factors {
    left: Matrix,
    steps: [usize; 2],
    right: Matrix,
}

impl Factors {
    #[target_feature(enable = "avx512bf16")]
    fn new(left: Left, right: &Matrix) -> Self {
        let right = folded_rows(right);
        match left {
            Left::Plain(left) => Self { left: folded_columns(left), steps: [right.rows, 1], right },
            Left::Transposed(left) => Self { left: folded_rows(left), steps: [1, left.columns], right },
        }
    }

    #[target_feature(enable = "avx512bf16")]
    fn add_to(&self, sums: &mut Matrix) {
        let mut row = 0;
        while row < sums.rows {
            row += match (sums.rows - row >= 4, sums.columns.is_multiple_of(4 * LANES)) {
                (true, true) => self.add_rows::<4, 4>(sums, row),
                (true, false) => self.add_rows::<4, 1>(sums, row),
                (false, true) => self.add_rows::<1, 4>(sums, row),
                (false, false) => self.add_rows::<1, 1>(sums, row),
            };
        }
    }

    /// Works on `ROWS` rows from the `first`, with `VECTORS` of each in registers at a time, and returns `ROWS`.
    #[target_feature(enable = "avx512bf16")]
    fn add_rows<const ROWS: usize, const VECTORS: usize>(&self, sums: &mut Matrix, first: usize) -> usize {
        let ([row_step, pair_step], width, pairs) = (self.steps, sums.columns / LANES, self.right.rows);
        let sums: &mut [__m512] = bytemuck::cast_slice_mut(sums);
        let (left, right): (_, &[__m512]) =
            (&self.left[first * row_step..], bytemuck::cast_slice(&self.right));
        assert!((ROWS - 1) * row_step + (pairs - 1) * pair_step < left.len());
        for column in (0..width).step_by(VECTORS) {
            let places = |row: usize| (first + row) * width + column..;
            let mut block: [[__m512; VECTORS]; ROWS] =
                std::array::from_fn(|row| *sums[places(row)].first_chunk().expect("the row is wide enough"));
            for pair in 0..pairs {
                let right: &[_; VECTORS] =
                    right[pair * width + column..].first_chunk().expect("so is this one");
                for (row, block) in block.iter_mut().enumerate() {
                    // SAFETY: the assertion covers this index.
                    let left = bytemuck::must_cast(
                        [unsafe { *left.get_unchecked(row * row_step + pair * pair_step) }; LANES],
                    );
                    for (sum, &right) in block.iter_mut().zip(right) {
                        *sum = _mm512_dpbf16_ps(*sum, as_pairs(left), as_pairs(right));
                    }
                }
            }
            for (row, block) in block.iter().enumerate() {
                sums[places(row)][..VECTORS].copy_from_slice(block);
            }
        }
        ROWS
    }
}

#[inline(always)]
fn as_pairs(vector: __m512) -> __m512bh {
    // SAFETY: any bits are valid in both.
    unsafe { transmute::<__m512, __m512bh>(vector) }
}

#[inline(always)]
fn folded_rows(matrix: &Matrix) -> Matrix {
    let mut folded = Matrix::zeros(matrix.rows.div_ceil(2), matrix.columns);
    fold(matrix, &mut folded);
    folded
}

#[inline(always)]
fn folded_columns(matrix: &Matrix) -> Matrix {
    let width = matrix.columns.div_ceil(2);
    let mut folded = Matrix::zeros(matrix.rows, width);
    for (row, pairs) in matrix.chunks_exact(matrix.columns).zip(folded.chunks_exact_mut(width)) {
        fold(row, pairs);
    }
    folded
}

/// Pairs the high bits of each of the first numbers with those of one of the rest, or with zero.
#[inline(always)]
fn fold(numbers: &[f32], pairs: &mut [f32]) {
    let pair =
        |first: f32, second: f32| f32::from_bits(first.to_bits() >> 16 | second.to_bits() & 0xffff_0000);
    let (firsts, seconds) = numbers.split_at(pairs.len());
    let vectors = firsts.as_chunks::<LANES>().0.iter().zip(seconds.as_chunks::<LANES>().0);
    for (pairs, (firsts, seconds)) in pairs.as_chunks_mut::<LANES>().0.iter_mut().zip(vectors) {
        *pairs = lanes(|lane| pair(firsts[lane], seconds[lane]));
    }
    for (index, place) in pairs.iter_mut().enumerate().skip(seconds.len() / LANES * LANES) {
        *place = pair(firsts[index], seconds.get(index).copied().unwrap_or(0.0));
    }
}
