//! Reverse-mode automatic differentiation, for the few operations that the network is made of.
//!
//! An operation adds its result to a matrix in place, which saves a pass over memory for each term of a sum. The backward
//! pass reads the operands again, so a matrix must be complete before it is multiplied.

use std::borrow::Cow;
use std::mem::take;
use std::ops::{Index, IndexMut, Range};

use super::bags::Bags;
use super::matrix::{LANES, Matrix, add_lanes, greater, kept_if, lanes, round_to, vectorised};
use super::product::{Left, add_product, add_rough_product};
use crate::eval::nnue::{ACTIVATION_LIMIT, ACTIVATION_ONE, Edge};

/// A matrix on a tape.
#[derive(Clone, Copy, Debug)]
pub struct Var<const COLUMNS: usize>(pub usize);

pub struct Values<'a>(Vec<Cow<'a, Matrix>>);
pub struct Gradients<'a>(&'a mut [Matrix]);

impl<const W: usize> Index<Var<W>> for Values<'_> {
    type Output = [[f32; W]];

    #[inline(always)]
    fn index(&self, var: Var<W>) -> &Self::Output {
        self.0[var.0].as_rows()
    }
}

impl<const W: usize> Index<Var<W>> for Gradients<'_> {
    type Output = [[f32; W]];

    #[inline(always)]
    fn index(&self, var: Var<W>) -> &Self::Output {
        self.0[var.0].as_rows()
    }
}

impl<const W: usize> IndexMut<Var<W>> for Gradients<'_> {
    #[inline(always)]
    fn index_mut(&mut self, var: Var<W>) -> &mut Self::Output {
        self.0[var.0].as_rows_mut()
    }
}

impl Gradients<'_> {
    #[inline(always)]
    fn both<const A: usize, const B: usize>(
        &mut self,
        a: Var<A>,
        b: Var<B>,
    ) -> (&mut [[f32; A]], &mut [[f32; B]]) {
        let [a, b] = self.0.get_disjoint_mut([a.0, b.0]).expect("the two differ");
        (a.as_rows_mut(), b.as_rows_mut())
    }
}

/// Given every value, and the gradient of an operation's result, adds to the gradients of its operands.
type Backward<'a> = Box<dyn FnOnce(&Values<'a>, &Matrix, Gradients) + 'a>;

pub struct Tape<'a> {
    /// The parameters come first.
    pub values: Values<'a>,
    /// Each with the matrix that it added to.
    operations: Vec<(usize, Backward<'a>)>,
    /// Rounds neither activations nor factors.
    is_exact: bool,
}

impl<'a> Tape<'a> {
    pub fn new(parameters: &'a [Matrix], is_exact: bool) -> Self {
        Self {
            values: Values(parameters.iter().map(Cow::Borrowed).collect()),
            operations: Vec::new(),
            is_exact,
        }
    }

    pub fn zeros<const W: usize>(&mut self, rows: usize) -> Var<W> {
        self.values.0.push(Cow::Owned(Matrix::zeros(rows, W)));
        Var(self.values.0.len() - 1)
    }

    /// From the gradients of some `results`, adds to those of the parameters.
    pub fn backward(self, results: impl IntoIterator<Item = (usize, Matrix)>, gradients: &mut Vec<Matrix>) {
        let parameters = self.values.0.iter().take_while(|value| matches!(value, Cow::Borrowed(_))).count();
        gradients.extend(self.values.0[gradients.len()..].iter().map(|value| value.zeros_like()));
        results.into_iter().for_each(|(var, gradient)| gradients[var] = gradient);
        for (result, operation) in self.operations.into_iter().rev() {
            let gradient = take(&mut gradients[result]);
            operation(&self.values, &gradient, Gradients(gradients));
            gradients[result] = gradient;
        }
        gradients.truncate(parameters);
    }

    fn forward<const W: usize>(&mut self, to: Var<W>, work: impl FnOnce(&Values, &mut Matrix)) {
        let mut sums = take(self.values.0[to.0].to_mut());
        vectorised(
            #[inline(always)]
            || work(&self.values, &mut sums),
        );
        self.values.0[to.0] = Cow::Owned(sums);
    }

    fn record<const W: usize>(&mut self, to: Var<W>, work: impl FnOnce(&Values, &Matrix, Gradients) + 'a) {
        let backward: Backward = Box::new(|values, gradient, all| {
            vectorised(
                #[inline(always)]
                || work(values, gradient, all),
            )
        });
        self.operations.push((to.0, backward));
    }

    /// To each row, the sum of its bag's rows of `table`.
    pub fn add_bags<const W: usize>(&mut self, to: Var<W>, table: Var<W>, bags: Bags) {
        self.forward(to, |values, sums| bags.gather(&values.0[table.0], sums));
        self.record(to, move |_, gradient, all| bags.scatter(gradient, &mut all.0[table.0]));
    }

    /// To each run of rows, one row of `terms`.
    pub fn add_to_runs<const W: usize>(&mut self, to: Var<W>, terms: Var<W>, runs: &'a [Range<usize>]) {
        self.forward(
            to,
            #[inline(always)]
            |values, sums| repeat(&values[terms], runs, sums.as_rows_mut()),
        );
        self.record(
            to,
            #[inline(always)]
            move |_, gradient, mut all| total(gradient.as_rows(), runs, &mut all[terms]),
        );
    }

    /// To each row, the sum of one run of the rows of `x`.
    pub fn add_totals<const W: usize>(&mut self, to: Var<W>, x: Var<W>, runs: &'a [Range<usize>]) {
        self.forward(
            to,
            #[inline(always)]
            |values, sums| total(&values[x], runs, sums.as_rows_mut()),
        );
        self.record(
            to,
            #[inline(always)]
            move |_, gradient, mut all| repeat(gradient.as_rows(), runs, &mut all[x]),
        );
    }

    /// To each row, the largest in each column of one run of the rows of `x`, or zero.
    pub fn add_peaks<const W: usize>(&mut self, to: Var<W>, x: Var<W>, runs: &'a [Range<usize>]) {
        let mut sources = vec![[u32::MAX; W]; runs.len()];
        self.forward(
            to,
            #[inline(always)]
            |values, sums| {
                for ((run, sum), place) in runs.iter().zip(sums.as_rows_mut::<W>()).zip(&mut sources) {
                    let (mut peaks, mut source) = ([0.0; W], *place);
                    for (row, index) in values[x][run.clone()].iter().zip(0..) {
                        source = lanes(|lane| if row[lane] > peaks[lane] { index } else { source[lane] });
                        peaks = lanes(|lane| greater(row[lane], peaks[lane]));
                    }
                    add_lanes(sum, |lane| peaks[lane]);
                    *place = source;
                }
            },
        );
        self.record(
            to,
            #[inline(always)]
            move |_, gradient, mut all| {
                for ((run, &gradient), source) in runs.iter().zip(gradient.as_rows::<W>()).zip(sources) {
                    for (row, index) in all[x][run.clone()].iter_mut().zip(0..) {
                        add_lanes(row, |lane| kept_if(source[lane] == index, gradient[lane]));
                    }
                }
            },
        );
    }

    /// A dense layer. `weights` has a row for each output, and `transposed` one for each input.
    pub fn add_product<const IN: usize, const OUT: usize>(
        &mut self,
        to: Var<OUT>,
        x: Var<IN>,
        weights: Var<IN>,
        transposed: &Matrix,
    ) {
        let multiply = if self.is_exact { add_product } else { add_rough_product };
        self.forward(to, |values, sums| multiply(sums, Left::Plain(&values.0[x.0]), transposed));
        self.record(to, move |values, gradient, all| {
            multiply(&mut all.0[x.0], Left::Plain(gradient), &values.0[weights.0]);
            multiply(&mut all.0[weights.0], Left::Transposed(gradient), &values.0[x.0]);
        });
    }

    /// `COUNT` columns of `x` from `first` on, to the columns from `at` on.
    pub fn add_columns<const COUNT: usize, const TO: usize, const FROM: usize>(
        &mut self,
        (to, at): (Var<TO>, usize),
        (x, first): (Var<FROM>, usize),
    ) {
        self.forward(
            to,
            #[inline(always)]
            |values, sums| add_part::<COUNT, _, _>(sums.as_rows_mut::<TO>(), at, &values[x], first),
        );
        self.record(
            to,
            #[inline(always)]
            move |_, gradient, mut all| {
                add_part::<COUNT, _, _>(&mut all[x], first, gradient.as_rows::<TO>(), at)
            },
        );
    }

    /// Scales by `factor`, and then clips and rounds as the engine does. Gradients pass the rounding unchanged.
    pub fn activate<const W: usize>(&mut self, x: Var<W>, factor: f32) -> Var<W> {
        let (to, is_exact) = (self.zeros(self.values[x].len()), self.is_exact);
        self.forward(
            to,
            #[inline(always)]
            |values, results| {
                for (result, x) in results.iter_mut().zip(values[x].as_flattened()) {
                    let clipped = (x * factor).clamp(0.0, ACTIVATION_LIMIT);
                    *result =
                        if is_exact { clipped } else { round_to(f32::from(ACTIVATION_ONE).recip(), clipped) };
                }
            },
        );
        self.record(
            to,
            #[inline(always)]
            move |values, gradient, mut all| {
                let results = gradient.iter().zip(values[to].as_flattened());
                for (sum, (gradient, &result)) in all[x].as_flattened_mut().iter_mut().zip(results) {
                    *sum += kept_if((0.0 < result) & (result < ACTIVATION_LIMIT), gradient * factor);
                }
            },
        );
        to
    }

    /// To each row of a run, the product of that row of `x` with the run's row of `queries`.
    pub fn add_dots<const W: usize>(
        &mut self,
        to: Var<1>,
        x: Var<W>,
        queries: Var<W>,
        runs: &'a [Range<usize>],
    ) {
        self.forward(
            to,
            #[inline(always)]
            |values, sums| {
                for (run, query) in runs.iter().zip(&values[queries]) {
                    for (sum, x) in sums[run.clone()].iter_mut().zip(&values[x][run.clone()]) {
                        let mut parts = [0.0; LANES];
                        for first in (0..W).step_by(LANES) {
                            add_lanes(&mut parts, |lane| x[first + lane] * query[first + lane]);
                        }
                        let parts: [f32; 4] = lanes(|lane| {
                            (parts[lane] + parts[lane + 8]) + (parts[lane + 4] + parts[lane + 12])
                        });
                        *sum += (parts[0] + parts[2]) + (parts[1] + parts[3]);
                    }
                }
            },
        );
        self.record(
            to,
            #[inline(always)]
            move |values, gradient, mut all| {
                let (of_x, of_queries) = all.both(x, queries);
                for ((run, &query), place) in runs.iter().zip(&values[queries]).zip(of_queries) {
                    let mut of_query = *place;
                    for row in run.clone() {
                        let (gradient, x) = (gradient[row], &values[x][row]);
                        add_lanes(&mut of_x[row], |lane| gradient * query[lane]);
                        add_lanes(&mut of_query, |lane| gradient * x[lane]);
                    }
                    *place = of_query;
                }
            },
        );
    }

    /// Along each edge, each end gets the first `SENT` columns of the other's row of `x`, times the weights of its kind.
    /// Each run of rows has a list of `edges`.
    pub fn add_messages<const SENT: usize, const W: usize>(
        &mut self,
        to: Var<W>,
        x: Var<W>,
        weights: Var<SENT>,
        runs: &'a [Range<usize>],
        edges: &'a [&'a [Edge]],
    ) {
        self.forward(
            to,
            #[inline(always)]
            |values, sums| {
                for (run, edges) in runs.iter().zip(edges) {
                    exchange(
                        edges,
                        &values[weights],
                        &values[x][run.clone()],
                        &mut sums.as_rows_mut()[run.clone()],
                    );
                }
            },
        );
        self.record(
            to,
            #[inline(always)]
            move |values, gradient, mut all| {
                let (of_x, of_weights) = all.both(x, weights);
                for (run, edges) in runs.iter().zip(edges) {
                    let (x, gradient) = (&values[x][run.clone()], &gradient.as_rows()[run.clone()]);
                    exchange(edges, &values[weights], gradient, &mut of_x[run.clone()]);
                    for Edge { ends, kind } in *edges {
                        let [a, b] = ends.map(usize::from);
                        let ([of_a, of_b], [a, b]) = ([&gradient[a], &gradient[b]], [&x[a], &x[b]]);
                        add_lanes(&mut of_weights[usize::from(*kind)], |lane| {
                            of_a[lane] * b[lane] + of_b[lane] * a[lane]
                        });
                    }
                }
            },
        );
    }
}

#[inline(always)]
fn exchange<const SENT: usize, const W: usize>(
    edges: &[Edge],
    weights: &[[f32; SENT]],
    x: &[[f32; W]],
    sums: &mut [[f32; W]],
) {
    for Edge { ends, kind } in edges {
        let ([a, b], weights) = (ends.map(usize::from), weights[usize::from(*kind)]);
        for (sent, receiver) in [(&x[a], b), (&x[b], a)] {
            let sums = sums[receiver].first_chunk_mut::<SENT>().expect("the columns exist");
            add_lanes(sums, |lane| sent[lane] * weights[lane]);
        }
    }
}

#[inline(always)]
fn repeat<const W: usize>(terms: &[[f32; W]], runs: &[Range<usize>], sums: &mut [[f32; W]]) {
    for (run, &term) in runs.iter().zip(terms) {
        for sum in &mut sums[run.clone()] {
            add_lanes(sum, |lane| term[lane]);
        }
    }
}

#[inline(always)]
fn total<const W: usize>(terms: &[[f32; W]], runs: &[Range<usize>], sums: &mut [[f32; W]]) {
    for (run, place) in runs.iter().zip(sums) {
        let mut sum = *place;
        for term in &terms[run.clone()] {
            add_lanes(&mut sum, |lane| term[lane]);
        }
        *place = sum;
    }
}

#[inline(always)]
fn add_part<const COUNT: usize, const TO: usize, const FROM: usize>(
    sums: &mut [[f32; TO]],
    at: usize,
    terms: &[[f32; FROM]],
    first: usize,
) {
    for (sum, term) in sums.iter_mut().zip(terms) {
        let term: &[f32; COUNT] = term[first..].first_chunk().expect("the columns exist");
        add_lanes::<COUNT>(sum[at..].first_chunk_mut().expect("the columns exist"), |lane| term[lane]);
    }
}
