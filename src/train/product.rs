//! Products of matrices, which are most of the work of training.

use super::matrix::Matrix;

/// The left factor of a product.
#[derive(Clone, Copy)]
pub enum Left<'a> {
    Plain(&'a Matrix),
    Transposed(&'a Matrix),
}

impl Left<'_> {
    /// The rows and the columns.
    pub fn shape(self) -> [usize; 2] {
        match self {
            Self::Plain(matrix) => [matrix.rows, matrix.columns],
            Self::Transposed(matrix) => [matrix.columns, matrix.rows],
        }
    }
}

pub fn product(left: Left, right: &Matrix) -> Matrix {
    let mut product = Matrix::zeros(left.shape()[0], right.columns);
    add_product(&mut product, left, right);
    product
}

#[allow(unsafe_code)]
pub fn add_product(sums: &mut Matrix, left: Left, right: &Matrix) {
    let ([rows, inner], columns) = (left.shape(), sums.columns);
    assert_eq!([rows, inner, columns], [sums.rows, right.rows, right.columns]);
    let (a, [row_step, column_step]) = match left {
        Left::Plain(matrix) => (matrix.as_ptr(), [inner as isize, 1]),
        Left::Transposed(matrix) => (matrix.as_ptr(), [1, rows as isize]),
    };
    let (b, c, width) = (right.as_ptr(), sums.as_mut_ptr(), columns as isize);
    // SAFETY: each factor's shape and strides came from its matrix, and the shapes agree.
    unsafe {
        matrixmultiply::sgemm(
            rows,
            inner,
            columns,
            1.0,
            a,
            row_step,
            column_step,
            b,
            width,
            1,
            1.0,
            c,
            width,
            1,
        );
    }
}

/// Where the CPU is quicker so, it reads only the first eight bits of each factor's numbers. Those hold all of an engine's
/// activations and weights, and a gradient is far noisier than that.
pub fn add_rough_product(sums: &mut Matrix, left: Left, right: &Matrix) {
    #[cfg(target_arch = "x86_64")]
    if super::bfloat16::add_product(sums, left, right) {
        return;
    }
    add_product(sums, left, right);
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_xoshiro::SplitMix64;

    use super::*;

    #[test]
    fn products_of_small_whole_numbers_are_exact() {
        let mut random = SplitMix64::seed_from_u64(1);
        let mut matrix = |rows, columns| {
            let mut matrix = Matrix::zeros(rows, columns);
            matrix.fill_with(|| random.random_range(-127..=127i8).into());
            matrix
        };
        for [rows, inner, columns] in
            [[1, 32, 16], [7, 64, 64], [64, 45, 192], [6, 1, 32], [4, 0, 64], [0, 64, 64], [3, 5, 7]]
        {
            let (left, right, start) = (matrix(rows, inner), matrix(inner, columns), matrix(rows, columns));
            let expected = |index: usize| {
                let term = |step: usize| {
                    left[index / columns * inner + step] * right[step * columns + index % columns]
                };
                start[index] + (0..inner).map(term).sum::<f32>()
            };
            for multiply in [add_product, add_rough_product] {
                for left in [Left::Plain(&left), Left::Transposed(&left.transposed())] {
                    let mut sums = start.clone();
                    multiply(&mut sums, left, &right);
                    assert!(
                        sums.iter().copied().eq((0..sums.len()).map(expected)),
                        "{rows} {inner} {columns}"
                    );
                }
            }
        }
    }
}
