//! Solves sparse, symmetric, positive definite systems exactly, by factoring the matrix as L D Lᵀ.

/// A matrix by rows, each a list of columns and values. Values in the same column add up.
pub type SparseMatrix = Vec<Vec<(usize, f64)>>;

/// This many vectors share each pass over the factors, which saves most of the time for reading those.
pub const LANES: usize = 16;

/// The same element of each of several vectors.
pub type Lanes = [f64; LANES];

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
            let mut rows = vec![[0.0; LANES]; matrix.len()];
            for (lane, &unknown) in factors.order[first..].iter().take(LANES).enumerate() {
                matrix[unknown].iter().for_each(|&(column, value)| rows[places[column]][lane] += value);
            }
            factors.append(rows);
        }
        factors
    }

    /// The vectors that the matrix maps to `targets`.
    pub fn solve(&self, mut targets: Vec<Lanes>) -> Vec<Lanes> {
        let mut values: Vec<_> = self.order.iter().map(|&unknown| targets[unknown]).collect();
        self.substitute_forward(&mut values);
        for (place, column) in self.columns.iter().enumerate().rev() {
            let mut value = values[place].map(|value| value / self.diagonal[place]);
            column.iter().for_each(|&(row, factor)| add_scaled(&mut value, -factor, values[row]));
            (values[place], targets[self.order[place]]) = (value, value);
        }
        targets
    }

    /// Extends the factors by the matrix's next `rows`. Each row of the factors follows from those above it.
    fn append(&mut self, mut rows: Vec<Lanes>) {
        self.substitute_forward(&mut rows);
        for (lane, place) in (self.columns.len()..rows.len()).take(LANES).enumerate() {
            for column in 0..place {
                let (above, factor) = (rows[column], rows[column][lane] / self.diagonal[column]);
                if factor != 0.0 {
                    add_scaled(&mut rows[place], -factor, above);
                    self.columns[column].push((place, factor));
                }
            }
            self.columns.push(Vec::new());
            self.diagonal.push(rows[place][lane]);
        }
    }

    fn substitute_forward(&self, values: &mut [Lanes]) {
        for (place, column) in self.columns.iter().enumerate() {
            let value = values[place];
            if value != [0.0; LANES] {
                column.iter().for_each(|&(row, factor)| add_scaled(&mut values[row], -factor, value));
            }
        }
    }
}

#[inline]
pub fn add_scaled(sum: &mut Lanes, factor: f64, values: Lanes) {
    sum.iter_mut().zip(values).for_each(|(sum, value)| *sum += factor * value);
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
        for size in 1..40 {
            let mut matrix: SparseMatrix = (0..size).map(|row| vec![(row, 0.01)]).collect();
            for _ in 0..random.random_range(0..4 * size) {
                let ([a, b], weight) =
                    ([(); 2].map(|()| random.random_range(0..size)), random.random::<f64>());
                matrix[a].extend([(a, weight), (b, -weight)]);
                matrix[b].extend([(b, weight), (a, -weight)]);
            }
            let targets: Vec<Lanes> = (0..size).map(|_| random.random()).collect();
            let solutions = Cholesky::new(&matrix).solve(targets.clone());
            for (row, wanted) in matrix.iter().zip(targets) {
                for lane in [0, LANES - 1] {
                    let found = row.iter().map(|&(column, value)| value * solutions[column][lane]).sum();
                    assert_near(found, wanted[lane], 1e-9);
                }
            }
        }
    }
}
