//! Solves one sparse, symmetric, positive definite system.
//!
//! The two methods suit opposite cases. Conjugate gradients converge quickly where the unknowns are well mixed, which
//! would make the factors dense. They are slow along a chain, whose factors are sparse.

use super::cholesky::{Cholesky, LANES, Lanes, SparseMatrix};

const MOST_ITERATIONS: usize = 100;
/// The residual must shrink by this factor.
const PRECISION: f64 = 1e-12;

/// The vector that `matrix` maps to `target`.
pub fn solve(matrix: &SparseMatrix, target: &[f64]) -> Vec<f64> {
    iterate(matrix, target).unwrap_or_else(|| {
        let targets = target.iter().map(|&value| Lanes([value; LANES])).collect();
        Cholesky::new(matrix).solve(targets).iter().map(|lanes| lanes.0[0]).collect()
    })
}

/// The diagonal is the preconditioner.
fn iterate(matrix: &SparseMatrix, target: &[f64]) -> Option<Vec<f64>> {
    let diagonal_of = |(index, row): (usize, &Vec<(usize, f64)>)| {
        row.iter().filter(|&&(column, _)| column == index).map(|&(_, value)| value).sum()
    };
    let diagonal: Vec<f64> = matrix.iter().enumerate().map(diagonal_of).collect();
    let scaled = |vector: &[f64]| vector.iter().zip(&diagonal).map(|(value, scale)| value / scale).collect();
    let (mut solution, mut residual) = (vec![0.0; target.len()], target.to_vec());
    let mut direction: Vec<f64> = scaled(&residual);
    let mut squared_error = dot(&residual, &direction);
    let goal = squared_error * PRECISION.powi(2);
    for _ in 0..MOST_ITERATIONS {
        if squared_error <= goal {
            return Some(solution);
        }
        let change = product(matrix, &direction);
        let length = squared_error / dot(&direction, &change);
        add_scaled(&mut solution, length, &direction);
        add_scaled(&mut residual, -length, &change);
        let mut next_direction = scaled(&residual);
        let next_error = dot(&residual, &next_direction);
        add_scaled(&mut next_direction, next_error / squared_error, &direction);
        (direction, squared_error) = (next_direction, next_error);
    }
    None
}

fn product(matrix: &SparseMatrix, vector: &[f64]) -> Vec<f64> {
    matrix.iter().map(|row| row.iter().map(|&(column, value)| value * vector[column]).sum()).collect()
}

fn dot(first: &[f64], second: &[f64]) -> f64 {
    first.iter().zip(second).map(|(first, second)| first * second).sum()
}

fn add_scaled(sums: &mut [f64], factor: f64, values: &[f64]) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += factor * value);
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;
    use crate::arena::stats::assert_near;

    #[test]
    fn a_tangle_is_iterated_and_a_chain_is_factored_to_the_same_precision() {
        let (size, mut random) = (300, Xoshiro256PlusPlus::seed_from_u64(1));
        for shortcuts in [0, 10 * size] {
            let mut matrix: SparseMatrix = vec![Vec::new(); size];
            matrix[0].push((0, 1.0));
            let mut links: Vec<_> = (1..size).map(|row| [row - 1, row]).collect();
            links.extend((0..shortcuts).map(|_| [(); 2].map(|()| random.random_range(0..size))));
            for [a, b] in links {
                matrix[a].extend([(a, 1.0), (b, -1.0)]);
                matrix[b].extend([(b, 1.0), (a, -1.0)]);
            }
            let wanted: Vec<f64> = (0..size).map(|_| random.random()).collect();
            let target = product(&matrix, &wanted);
            assert_eq!(iterate(&matrix, &target).is_some(), shortcuts > 0);
            solve(&matrix, &target)
                .into_iter()
                .zip(wanted)
                .for_each(|(found, wanted)| assert_near(found, wanted, 1e-8));
        }
    }
}
