//! Solves sparse, symmetric, positive definite systems exactly, by factoring the matrix as L D Lᵀ.

/// A matrix by rows, each a list of columns and values. Values in the same column add up.
pub type SparseMatrix = Vec<Vec<(usize, f64)>>;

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
        // Each row of the factors follows from those above it.
        for place in 0..matrix.len() {
            let mut row = vec![0.0; matrix.len()];
            matrix[factors.order[place]].iter().for_each(|&(column, value)| row[places[column]] += value);
            factors.substitute_forward(&mut row);
            let mut pivot = row[place];
            for column in (0..place).filter(|&column| row[column] != 0.0) {
                let factor = row[column] / factors.diagonal[column];
                pivot -= factor * row[column];
                factors.columns[column].push((place, factor));
            }
            factors.columns.push(Vec::new());
            factors.diagonal.push(pivot);
        }
        factors
    }

    /// The vector that the matrix maps to `target`.
    pub fn solve(&self, mut target: Vec<f64>) -> Vec<f64> {
        let mut values: Vec<_> = self.order.iter().map(|&unknown| target[unknown]).collect();
        self.substitute_forward(&mut values);
        for (place, column) in self.columns.iter().enumerate().rev() {
            let later: f64 = column.iter().map(|&(row, factor)| factor * values[row]).sum();
            values[place] = values[place] / self.diagonal[place] - later;
            target[self.order[place]] = values[place];
        }
        target
    }

    fn substitute_forward(&self, values: &mut [f64]) {
        for (place, column) in self.columns.iter().enumerate() {
            let value = values[place];
            if value != 0.0 {
                column.iter().for_each(|&(row, factor)| values[row] -= factor * value);
            }
        }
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
        for size in 1..40 {
            let mut matrix: SparseMatrix = (0..size).map(|row| vec![(row, 0.01)]).collect();
            for _ in 0..random.random_range(0..4 * size) {
                let ([a, b], weight) =
                    ([(); 2].map(|()| random.random_range(0..size)), random.random::<f64>());
                matrix[a].extend([(a, weight), (b, -weight)]);
                matrix[b].extend([(b, weight), (a, -weight)]);
            }
            let target: Vec<f64> = (0..size).map(|_| random.random()).collect();
            let solution = Cholesky::new(&matrix).solve(target.clone());
            for (row, wanted) in matrix.iter().zip(target) {
                assert_near(row.iter().map(|&(column, value)| value * solution[column]).sum(), wanted, 1e-9);
            }
        }
    }
}
