//! Solves sparse, symmetric, positive definite systems exactly, by factoring the matrix as L D Lᵀ.

use multiversion::multiversion;

/// A matrix by rows, each a list of columns and values. Values in the same column add up.
pub type SparseMatrix = Vec<Vec<(usize, f64)>>;

/// This many vectors share each pass over the factors, which saves most of the time for reading those.
pub const LANES: usize = 32;

/// The same element of each of several vectors. It starts on a cache line, so that no load straddles two.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(align(64))]
pub struct Lanes(pub [f64; LANES]);

impl Lanes {
    #[inline(always)]
    pub fn add_scaled(&mut self, factor: f64, other: &Self) {
        for lane in 0..LANES {
            self.0[lane] += factor * other.0[lane];
        }
    }
}

pub struct Cholesky {
    /// The unknowns, in the order of their elimination. The other fields are in that order.
    order: Vec<usize>,
    /// The columns of L, below its diagonal of ones.
    columns: SparseMatrix,
    diagonal: Vec<f64>,
}

impl Cholesky {
    pub fn new(matrix: &SparseMatrix) -> Self {
        let (order, mut places) = (elimination_order(matrix), vec![0; matrix.len()]);
        order.iter().enumerate().for_each(|(place, &unknown)| places[unknown] = place);
        let mut factors = Self { order, columns: Vec::new(), diagonal: Vec::new() };
        for first in (0..matrix.len()).step_by(LANES) {
            let mut rows = vec![Lanes::default(); matrix.len()];
            for (lane, &unknown) in factors.order[first..].iter().take(LANES).enumerate() {
                matrix[unknown].iter().for_each(|&(column, value)| rows[places[column]].0[lane] += value);
            }
            factors.append(rows);
        }
        factors
    }

    /// The vectors that the matrix maps to `targets`.
    pub fn solve(&self, mut targets: Vec<Lanes>) -> Vec<Lanes> {
        let mut values: Vec<_> = self.order.iter().map(|&unknown| targets[unknown]).collect();
        substitute_forward(&self.columns, &mut values);
        substitute_back(&self.columns, &self.diagonal, &mut values);
        self.order.iter().zip(values).for_each(|(&unknown, value)| targets[unknown] = value);
        targets
    }

    /// Extends the factors by the matrix's next `rows`. Each row of the factors follows from those above it.
    fn append(&mut self, mut rows: Vec<Lanes>) {
        substitute_forward(&self.columns, &mut rows);
        for (lane, place) in (self.columns.len()..rows.len()).take(LANES).enumerate() {
            for column in 0..place {
                let factor = rows[column].0[lane] / self.diagonal[column];
                if factor != 0.0 {
                    let above = rows[column];
                    rows[place].add_scaled(-factor, &above);
                    self.columns[column].push((place, factor));
                }
            }
            self.columns.push(Vec::new());
            self.diagonal.push(rows[place].0[lane]);
        }
    }
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn substitute_forward(columns: &SparseMatrix, values: &mut [Lanes]) {
    for (place, column) in columns.iter().enumerate() {
        let value = values[place];
        if value != Lanes::default() {
            for &(row, factor) in column {
                values[row].add_scaled(-factor, &value);
            }
        }
    }
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn substitute_back(columns: &SparseMatrix, diagonal: &[f64], values: &mut [Lanes]) {
    for (place, column) in columns.iter().enumerate().rev() {
        let mut value = Lanes(values[place].0.map(|value| value / diagonal[place]));
        for &(row, factor) in column {
            value.add_scaled(-factor, &values[row]);
        }
        values[place] = value;
    }
}

/// The unknown with the fewest entries left goes next, which keeps the factors sparse.
fn elimination_order(matrix: &SparseMatrix) -> Vec<usize> {
    let mut degrees: Vec<_> = matrix.iter().map(Vec::len).collect();
    let mut left: Vec<_> = (0..matrix.len()).collect();
    let next = || {
        let unknown = left.swap_remove((0..left.len()).min_by_key(|&index| degrees[left[index]])?);
        matrix[unknown].iter().for_each(|&(other, _)| degrees[other] -= 1);
        Some(unknown)
    };
    std::iter::from_fn(next).collect()
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;
    use crate::arena::stats::assert_near;

    #[test]
    fn a_solution_maps_back_to_its_target() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        for size in 1..2 * LANES + 4 {
            let mut matrix: SparseMatrix = (0..size).map(|row| vec![(row, 0.01)]).collect();
            for _ in 0..random.random_range(0..4 * size) {
                let ([a, b], weight) =
                    ([(); 2].map(|()| random.random_range(0..size)), random.random::<f64>());
                matrix[a].extend([(a, weight), (b, -weight)]);
                matrix[b].extend([(b, weight), (a, -weight)]);
            }
            let targets: Vec<Lanes> = (0..size).map(|_| Lanes(random.random())).collect();
            let solutions = Cholesky::new(&matrix).solve(targets.clone());
            for (row, wanted) in matrix.iter().zip(targets) {
                for lane in [0, LANES - 1] {
                    let found = row.iter().map(|&(column, value)| value * solutions[column].0[lane]).sum();
                    assert_near(found, wanted.0[lane], 1e-9);
                }
            }
        }
    }
}
