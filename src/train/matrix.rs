//! Matrices of floats, for training.

use multiversion::multiversion;

#[derive(Clone, Debug, PartialEq)]
pub struct Matrix {
    pub columns: usize,
    /// Row by row.
    pub numbers: Vec<f32>,
}

/// A matrix as a factor of a product, which may be transposed.
#[derive(Clone, Copy)]
pub struct Factor<'a> {
    numbers: &'a [f32],
    shape: [usize; 2],
    strides: [isize; 2],
}

impl Matrix {
    pub fn zeros(rows: usize, columns: usize) -> Self {
        Self { columns, numbers: vec![0.0; rows * columns] }
    }

    pub fn zeros_like(&self) -> Self {
        Self::zeros(self.row_count(), self.columns)
    }

    pub fn row_count(&self) -> usize {
        self.numbers.len() / self.columns
    }

    pub fn row(&self, row: usize) -> &[f32] {
        &self.numbers[row * self.columns..][..self.columns]
    }

    pub fn row_mut(&mut self, row: usize) -> &mut [f32] {
        &mut self.numbers[row * self.columns..][..self.columns]
    }

    pub fn plain(&self) -> Factor<'_> {
        Factor {
            numbers: &self.numbers,
            shape: [self.row_count(), self.columns],
            strides: [self.columns as isize, 1],
        }
    }

    pub fn transposed(&self) -> Factor<'_> {
        Factor {
            numbers: &self.numbers,
            shape: [self.columns, self.row_count()],
            strides: [1, self.columns as isize],
        }
    }

    pub fn product(left: Factor, right: Factor) -> Self {
        let mut product = Self::zeros(left.shape[0], right.shape[1]);
        product.add_product(left, right);
        product
    }

    #[allow(unsafe_code)]
    pub fn add_product(&mut self, left: Factor, right: Factor) {
        let ([rows, inner], columns) = (left.shape, self.columns);
        assert_eq!(([inner, columns], rows), (right.shape, self.row_count()));
        let ([a_rows, a_columns], [b_rows, b_columns]) = (left.strides, right.strides);
        let (a, b, c) = (left.numbers.as_ptr(), right.numbers.as_ptr(), self.numbers.as_mut_ptr());
        // SAFETY: each factor's shape and strides came from its matrix, and the shapes agree.
        unsafe {
            matrixmultiply::sgemm(
                rows,
                inner,
                columns,
                1.0,
                a,
                a_rows,
                a_columns,
                b,
                b_rows,
                b_columns,
                1.0,
                c,
                columns as isize,
                1,
            );
        }
    }
}

/// Rows to sum, for each row of a result.
#[derive(Clone, Debug, Default)]
pub struct Bags {
    /// A bag, and one of its rows.
    members: Vec<[u32; 2]>,
    pub count: usize,
}

impl Bags {
    /// Each bag with each of its rows.
    pub fn members(&self) -> impl Iterator<Item = [usize; 2]> {
        self.members.iter().map(|&[bag, row]| [bag as usize, row as usize])
    }

    pub fn sums(&self, table: &Matrix) -> Matrix {
        let mut sums = Matrix::zeros(self.count, table.columns);
        add_rows(&mut sums, table, self.members());
        sums
    }

    /// Adds the gradient of each sum to that of its rows.
    pub fn scatter(&self, of_sums: &Matrix, of_table: &mut Matrix) {
        add_rows(of_table, of_sums, self.members().map(|[bag, row]| [row, bag]));
    }
}

impl<Bag: IntoIterator<Item = Row>, Row: Into<usize>> FromIterator<Bag> for Bags {
    fn from_iter<I: IntoIterator<Item = Bag>>(bags: I) -> Self {
        let mut all = Self::default();
        for bag in bags {
            all.members.extend(bag.into_iter().map(|row| [all.count as u32, row.into() as u32]));
            all.count += 1;
        }
        all
    }
}

#[inline(always)]
pub fn add(sums: &mut [f32], terms: &[f32]) {
    in_vectors(sums, terms, terms, |sum, term, _| sum + term);
}

/// For each pair, adds the second row of `terms` to the first of `sums`.
#[multiversion(targets("x86_64+avx2"))]
fn add_rows(sums: &mut Matrix, terms: &Matrix, pairs: impl Iterator<Item = [usize; 2]>) {
    for [sum, term] in pairs {
        add(sums.row_mut(sum), terms.row(term));
    }
}

/// For each triple, adds to the first row of `sums` the products of the second of `a` and the third of `b`, as far as all reach.
#[multiversion(targets("x86_64+avx2"))]
pub fn add_row_products(
    sums: &mut Matrix,
    a: &Matrix,
    b: &Matrix,
    triples: impl Iterator<Item = [usize; 3]>,
) {
    for [sum, of_a, of_b] in triples {
        in_vectors(sums.row_mut(sum), a.row(of_a), b.row(of_b), |sum, a, b| sum + a * b);
    }
}

/// Rows are short, and the compiler's own loop would spend more on setting up than on them.
#[inline(always)]
fn in_vectors(sums: &mut [f32], a: &[f32], b: &[f32], operation: impl Fn(f32, f32, f32) -> f32) {
    const LANES: usize = 16;
    let length = sums.len().min(a.len()).min(b.len());
    let (sums, last_sums) = sums[..length].as_chunks_mut::<LANES>();
    let [(a, last_a), (b, last_b)] = [a[..length].as_chunks::<LANES>(), b[..length].as_chunks()];
    for (sums, (&a, &b)) in sums.iter_mut().zip(a.iter().zip(b)) {
        *sums = std::array::from_fn(|lane| operation(sums[lane], a[lane], b[lane]));
    }
    for (sum, (&a, &b)) in last_sums.iter_mut().zip(last_a.iter().zip(last_b)) {
        *sum = operation(*sum, a, b);
    }
}
