//! Reverse-mode automatic differentiation, for the few operations that the network is made of.

use std::borrow::Cow;
use std::ops::Range;

use super::matrix::{Bags, Matrix, add, add_row_products};

/// A matrix on a tape.
#[derive(Clone, Copy, Debug)]
pub struct Var(usize);

/// Given every value, and the gradient of one, adds to the gradients of those before it.
type Backward<'a> = Box<dyn FnOnce(&[Cow<'a, Matrix>], &Matrix, &mut [Matrix]) + 'a>;

/// The parameters, and then the result of each operation.
pub struct Tape<'a> {
    values: Vec<Cow<'a, Matrix>>,
    operations: Vec<Backward<'a>>,
}

impl<'a> Tape<'a> {
    pub fn new(parameters: &'a [Matrix]) -> Self {
        Self { values: parameters.iter().map(Cow::Borrowed).collect(), operations: Vec::new() }
    }

    pub fn parameter(index: usize) -> Var {
        Var(index)
    }

    pub fn value(&self, var: Var) -> &Matrix {
        &self.values[var.0]
    }

    /// From the gradients of some `results`, adds to those of the parameters.
    pub fn backward(self, results: impl IntoIterator<Item = (Var, Matrix)>, gradients: &mut Vec<Matrix>) {
        gradients.extend(self.values[gradients.len()..].iter().map(|value| value.zeros_like()));
        results.into_iter().for_each(|(var, gradient)| gradients[var.0] = gradient);
        for operation in self.operations.into_iter().rev() {
            let gradient = gradients.pop().expect("each operation has a result");
            operation(&self.values, &gradient, gradients);
        }
    }

    fn record(
        &mut self,
        value: Matrix,
        backward: impl FnOnce(&[Cow<'a, Matrix>], &Matrix, &mut [Matrix]) + 'a,
    ) -> Var {
        self.values.push(Cow::Owned(value));
        self.operations.push(Box::new(backward));
        Var(self.values.len() - 1)
    }

    /// The sum of each bag's rows. Bags of one row look rows up, or repeat them.
    pub fn sums(&mut self, table: Var, bags: Bags) -> Var {
        self.record(bags.sums(self.value(table)), move |_, gradient, all| {
            bags.scatter(gradient, &mut all[table.0])
        })
    }

    /// The largest in each column of each bag's rows, or zero.
    pub fn peaks(&mut self, table: Var, bags: &Bags) -> Var {
        let x = self.value(table);
        let mut peaks = Matrix::zeros(bags.count, x.columns);
        let mut sources = vec![u32::MAX; peaks.numbers.len()];
        for [bag, row] in bags.members() {
            for ((peak, source), &number) in
                peaks.row_mut(bag).iter_mut().zip(&mut sources[bag * x.columns..]).zip(x.row(row))
            {
                (*peak, *source) = if number > *peak { (number, row as u32) } else { (*peak, *source) };
            }
        }
        self.record(peaks, move |_, gradient, all| {
            for (index, source) in sources.into_iter().enumerate().filter(|&(_, source)| source != u32::MAX) {
                all[table.0].row_mut(source as usize)[index % gradient.columns] += gradient.numbers[index];
            }
        })
    }

    /// `weights` has a row for each output.
    pub fn linear(&mut self, x: Var, weights: Var) -> Var {
        self.record(
            Matrix::product(self.value(x).plain(), self.value(weights).transposed()),
            move |values, gradient, all| {
                all[x.0].add_product(gradient.plain(), values[weights.0].plain());
                all[weights.0].add_product(gradient.transposed(), values[x.0].plain());
            },
        )
    }

    /// The two may differ in shape, but not in size. The sum has the shape of `a`.
    pub fn add(&mut self, a: Var, b: Var) -> Var {
        let mut sum = self.value(a).clone();
        add(&mut sum.numbers, &self.value(b).numbers);
        self.record(sum, move |_, gradient, all| {
            [a, b].into_iter().for_each(|term| add(&mut all[term.0].numbers, &gradient.numbers))
        })
    }

    /// Scales by `factor`, and clips to between zero and `limit`.
    pub fn clip(&mut self, x: Var, factor: f32, limit: f32) -> Var {
        let mut clipped = self.value(x).clone();
        clipped.numbers.iter_mut().for_each(|number| *number = (*number * factor).clamp(0.0, limit));
        self.record(clipped, move |values, gradient, all| {
            for ((sum, gradient), x) in
                all[x.0].numbers.iter_mut().zip(&gradient.numbers).zip(&values[x.0].numbers)
            {
                *sum += gradient * if (0.0 < *x) & (x * factor < limit) { factor } else { 0.0 };
            }
        })
    }

    /// Rounds to whole `step`s what is not negative. Gradients pass unchanged.
    pub fn round(&mut self, x: Var, step: f32) -> Var {
        // Adding this leaves a float no bits for a fraction, and unlike `round` it needs no call.
        const WHOLE: f32 = (1 << 23) as f32;
        let mut rounded = self.value(x).clone();
        rounded
            .numbers
            .iter_mut()
            .for_each(|number| *number = (*number * step.recip() + WHOLE - WHOLE) * step);
        self.record(rounded, move |_, gradient, all| add(&mut all[x.0].numbers, &gradient.numbers))
    }

    /// Some columns of each part, side by side.
    pub fn join<const PARTS: usize>(&mut self, parts: [(Var, Range<usize>); PARTS]) -> Var {
        let mut joined =
            Matrix { columns: parts.iter().map(|(_, columns)| columns.len()).sum(), numbers: Vec::new() };
        for row in 0..self.value(parts[0].0).row_count() {
            parts.iter().for_each(|(part, columns)| {
                joined.numbers.extend(&self.value(*part).row(row)[columns.clone()])
            });
        }
        self.record(joined, move |_, gradient, all| {
            for (row, mut rest) in gradient.numbers.chunks(gradient.columns).enumerate() {
                for (part, columns) in &parts {
                    add(&mut all[part.0].row_mut(row)[columns.clone()], rest);
                    rest = &rest[columns.len()..];
                }
            }
        })
    }

    /// The product of each row of `a` with the same row of `b`, as a column.
    pub fn dots(&mut self, a: Var, b: Var) -> Var {
        let (left, right) = (self.value(a), self.value(b));
        let dot = |row| left.row(row).iter().zip(right.row(row)).map(|(a, b)| a * b).sum();
        self.record(
            Matrix { columns: 1, numbers: (0..left.row_count()).map(dot).collect() },
            move |values, gradient, all| {
                for (row, gradient) in gradient.numbers.iter().enumerate() {
                    for (one, other) in [(a, b), (b, a)] {
                        all[one.0]
                            .row_mut(row)
                            .iter_mut()
                            .zip(values[other.0].row(row))
                            .for_each(|(sum, x)| *sum += gradient * x);
                    }
                }
            },
        )
    }

    /// What each row receives: along each edge, the first columns of the other end's row, times the weights of its kind.
    pub fn messages(&mut self, x: Var, weights: Var, edges: &'a [([usize; 2], usize)]) -> Var {
        let (sent, factors) = (self.value(x), self.value(weights));
        let mut received = Matrix::zeros(sent.row_count(), factors.columns);
        let triples =
            move |from: usize| edges.iter().map(move |&(ends, kind)| [ends[from], ends[1 - from], kind]);
        (0..2).for_each(|way| add_row_products(&mut received, sent, factors, triples(way)));
        self.record(received, move |values, gradient, all| {
            for way in 0..2 {
                add_row_products(&mut all[x.0], gradient, &values[weights.0], triples(way));
                add_row_products(
                    &mut all[weights.0],
                    gradient,
                    &values[x.0],
                    triples(way).map(|[a, b, kind]| [kind, a, b]),
                );
            }
        })
    }
}
