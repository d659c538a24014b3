//! Steps for a layer's matrix that are equally long in every direction, as in the optimiser Muon.
//!
//! A layer's inputs are all positive and much alike. So one direction dominates its gradient, and Adam's steps along
//! it are large enough to switch units off for good, while the other directions hardly move.

use multiversion::multiversion;

use super::algebra::add_scaled;

const MEMORY: f32 = 0.95;
/// Each round multiplies a small singular value by [`GROWTH`], so this many bring a thousandth near to 1.
const ROUNDS: usize = 7;
const GROWTH: f32 = 2.5;

/// Updates the running `mean` of the `gradient`, and returns the direction to step against.
pub fn direction(gradient: &[f32], mean: &mut [f32], columns: usize) -> Vec<f32> {
    let blend = |(&gradient, mean): (&f32, &mut f32)| {
        *mean += (1.0 - MEMORY) * (gradient - *mean);
        MEMORY * *mean + (1.0 - MEMORY) * gradient
    };
    let ahead: Vec<f32> = gradient.iter().zip(mean).map(blend).collect();
    let rows = ahead.len() / columns;
    if rows >= columns {
        orthogonalise(ahead, columns)
    } else {
        transpose(&orthogonalise(transpose(&ahead, columns), rows), rows)
    }
}

/// Brings the singular values of a tall matrix near to 1, by Newton-Schulz steps.
fn orthogonalise(mut matrix: Vec<f32>, columns: usize) -> Vec<f32> {
    let length = matrix.iter().map(|number| number * number).sum::<f32>().sqrt();
    matrix.iter_mut().for_each(|number| *number /= length + 1e-12);
    for _ in 0..ROUNDS {
        let gram = product(&transpose(&matrix, columns), &matrix, columns);
        let mut factor = product(&gram, &gram, columns);
        add_scaled(&mut factor, -GROWTH, &gram);
        factor.iter_mut().step_by(columns + 1).for_each(|diagonal| *diagonal += GROWTH);
        matrix = product(&matrix, &factor, columns);
    }
    matrix
}

/// `columns` is the width of `right`.
#[multiversion(targets("x86_64+avx2"))]
fn product(left: &[f32], right: &[f32], columns: usize) -> Vec<f32> {
    let inner = right.len() / columns;
    let mut product = vec![0.0; left.len() / inner * columns];
    for (sums, factors) in product.chunks_exact_mut(columns).zip(left.chunks_exact(inner)) {
        for (&factor, row) in factors.iter().zip(right.chunks_exact(columns)) {
            add_scaled(sums, factor, row);
        }
    }
    product
}

fn transpose(matrix: &[f32], columns: usize) -> Vec<f32> {
    (0..columns).flat_map(|column| matrix[column..].iter().step_by(columns).copied()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_strong_and_a_weak_direction_come_out_alike() {
        let wide = [30.0, 40.0, 0.0, 0.0, 0.0, -0.5];
        for (gradient, expected, columns) in [
            (wide.to_vec(), vec![0.6, 0.8, 0.0, 0.0, 0.0, -1.0], 3),
            (transpose(&wide, 3), vec![0.6, 0.0, 0.8, 0.0, 0.0, -1.0], 2),
        ] {
            let found = direction(&gradient, &mut [0.0; 6], columns);
            assert!(
                found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 0.1),
                "{found:?}"
            );
        }
        assert_eq!(direction(&[0.0; 4], &mut [0.0; 4], 2), [0.0; 4]);
    }
}
