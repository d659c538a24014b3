//! Adam, with decoupled weight decay.

use multiversion::multiversion;

use super::factors::{Factors, Usage};

const MEAN_MEMORY: f32 = 0.9;
const SQUARE_MEMORY: f32 = 0.999;
/// Gradients are summed over a batch. This is large beside a rare one, so a seldom used weight takes small steps.
const EPSILON: f32 = 1e-3;
/// The decay of an input's own weight pulls it towards what it shares with others.
const WINDOW_DECAY: f32 = 1.5;
const COMBO_DECAY: f32 = 0.3;
const COMMON_DECAY: f32 = 0.04;

pub struct Adam {
    means: Factors,
    squares: Factors,
    steps: i32,
}

impl Adam {
    pub fn new(has_network: bool) -> Self {
        Self { means: Factors::zeroed(has_network), squares: Factors::zeroed(has_network), steps: 0 }
    }

    pub fn step(&mut self, weights: &mut Factors, gradient: &mut Factors, rate: f32) {
        self.steps += 1;
        // The averages start at zero, and this makes up for it.
        let corrected_rate =
            rate * (1.0 - SQUARE_MEMORY.powi(self.steps)).sqrt() / (1.0 - MEAN_MEMORY.powi(self.steps));
        let averages = self.means.parts_mut().zip(self.squares.parts_mut());
        for (((weights, usage), (gradient, _)), ((means, _), (squares, _))) in
            weights.parts_mut().zip(gradient.parts_mut()).zip(averages)
        {
            let decay = match usage {
                Usage::OneWindow => WINDOW_DECAY,
                Usage::OneCombo => COMBO_DECAY,
                Usage::Common => COMMON_DECAY,
            };
            let kept = 1.0 - rate * decay;
            update(weights, gradient, means, squares, corrected_rate, kept);
        }
    }
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn update(
    weights: &mut [f32],
    gradient: &[f32],
    means: &mut [f32],
    squares: &mut [f32],
    rate: f32,
    kept: f32,
) {
    // An unused weight's averages would decay into subnormal numbers, which some CPUs handle very slowly.
    const FLOOR: f32 = 1e-30;
    for (((weight, &gradient), mean), square) in weights.iter_mut().zip(gradient).zip(means).zip(squares) {
        *mean = MEAN_MEMORY * *mean + (1.0 - MEAN_MEMORY) * gradient + FLOOR;
        *square = SQUARE_MEMORY * *square + (1.0 - SQUARE_MEMORY) * gradient * gradient + FLOOR;
        *weight = kept * *weight - rate * *mean / (square.sqrt() + EPSILON);
    }
}
