//! A matrix that is being learned, with its optimiser: Muon for a dense layer's weights, and AdamW for the rest.

use super::matrix::{Matrix, vectorised};
use super::product::{Left, product};

const MUON_MOMENTUM: f32 = 0.95;
const ADAM_MOMENTA: [f32; 2] = [0.9, 0.99];

/// What decides a parameter's optimiser and its rate of learning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    /// A dense layer's inputs are all positive and much alike, so one direction dominates its gradient. Adam's steps
    /// along it would switch units off for good, while the other directions hardly moved.
    Dense,
    Plain,
    /// Rows that similar rows of a table share.
    Shared,
    /// Those rows' own parts. Their few gradients are mostly noise, which a large epsilon keeps from being scaled up.
    Rare,
}

impl Group {
    /// The highest rate of learning, the weight decay, and Adam's epsilon.
    fn settings(self) -> [f32; 3] {
        match self {
            Self::Dense => [0.01, 0.04, 0.0],
            Self::Plain => [0.003, 0.02, 1e-8],
            Self::Shared => [0.003, 0.03, 1e-8],
            Self::Rare => [0.002, 0.15, 2e-6],
        }
    }
}

pub struct Parameter {
    pub value: Matrix,
    group: Group,
    /// The running means of the gradient and of its square.
    mean: Matrix,
    square: Matrix,
    steps: i32,
}

impl Parameter {
    pub fn new(value: Matrix, group: Group) -> Self {
        Self { mean: value.zeros_like(), square: value.zeros_like(), value, group, steps: 0 }
    }

    /// `share` is of the group's highest rate.
    pub fn step(&mut self, gradient: &Matrix, share: f32) {
        let [rate, decay, epsilon] = self.group.settings();
        let descend = |value: &mut f32, direction: f32| *value -= share * rate * (direction + decay * *value);
        if self.group == Group::Dense {
            let direction = self.muon(gradient);
            return self.value.iter_mut().zip(direction.iter()).for_each(|(value, &way)| descend(value, way));
        }
        self.steps += 1;
        let [mean_scale, square_scale] =
            ADAM_MOMENTA.map(|momentum| (1.0 - momentum.powi(self.steps)).recip());
        let moments = self.mean.iter_mut().zip(self.square.iter_mut());
        vectorised(
            #[inline(always)]
            || {
                for (((mean, square), gradient), value) in
                    moments.zip(gradient.iter()).zip(self.value.iter_mut())
                {
                    // A row that is never met would decay to subnormal numbers, which are very slow.
                    *mean += (1.0 - ADAM_MOMENTA[0]) * (gradient + 1e-30 - *mean);
                    *square += (1.0 - ADAM_MOMENTA[1]) * (gradient * gradient + 1e-30 - *square);
                    descend(value, *mean * mean_scale / ((*square * square_scale).sqrt() + epsilon));
                }
            },
        );
    }

    /// The momentum, with its singular values brought near to 1 by Newton-Schulz steps.
    fn muon(&mut self, gradient: &Matrix) -> Matrix {
        /// Each round multiplies a small singular value by `GROWTH`, so this many bring a thousandth near to 1.
        const ROUNDS: usize = 7;
        const GROWTH: f32 = 2.5;
        let mut x = gradient.clone();
        for (x, mean) in x.iter_mut().zip(self.mean.iter_mut()) {
            *mean += (1.0 - MUON_MOMENTUM) * (*x - *mean);
            *x += MUON_MOMENTUM * (*mean - *x);
        }
        let length = x.iter().map(|number| number * number).sum::<f32>().sqrt();
        x.iter_mut().for_each(|number| *number /= length + 1e-12);
        for _ in 0..ROUNDS {
            let gram = product(Left::Plain(&x), &x.transposed());
            let mut factor = product(Left::Plain(&gram), &gram);
            factor.iter_mut().zip(gram.iter()).for_each(|(number, gram)| *number -= GROWTH * gram);
            factor.iter_mut().step_by(gram.columns + 1).for_each(|diagonal| *diagonal += GROWTH);
            x = product(Left::Plain(&factor), &x);
        }
        x
    }
}
