//! Adam with decoupled weight decay, and for the layers' matrices [Muon](muon).

use multiversion::multiversion;
use rayon::iter::{IntoParallelIterator, ParallelIterator};

use super::factors::{Factors, Usage};
use super::muon;

const MEAN_MEMORY: f32 = 0.9;
const SQUARE_MEMORY: f32 = 0.999;
/// Gradients are summed over a batch. This is large beside a rare one, so a seldom used weight takes small steps.
const EPSILON: f32 = 1e-3;
/// The numbers that one thread takes at a time, outside the matrices.
const STEPPED_TOGETHER: usize = 1 << 14;

/// What a fit starts from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Start {
    Afresh,
    /// A network that has been trained before.
    Trained,
}

/// A weight's rate of learning and of decay, as multiples of the common rate.
///
/// The decay of an input's own weight pulls it towards what it shares with others. In a trained network, the weights of
/// rare inputs hold what earlier games taught, so they keep a slow pace. Any round has enough games for the rest.
fn pace_and_decay(usage: Usage, start: Start) -> (f32, f32) {
    let (afresh, trained, decay) = match usage {
        Usage::OneWindow => (0.5, 0.3, 0.15),
        Usage::OneCombo => (1.0, 0.6, 0.15),
        Usage::Common => (1.0, 0.8, 0.04),
        Usage::OneSegmentRow => (0.5, 3.0, 0.15),
        Usage::SegmentRows => (1.0, 6.0, 0.04),
        Usage::Everywhere => (0.3, 0.5, 0.01),
        // These may start from nothing while the rest is only refined.
        Usage::Draw | Usage::Uncertainty => (10.0, 10.0, 0.01),
        Usage::Matrix { copies: 1, .. } => (1.5, 4.0, 0.04),
        Usage::Matrix { .. } => (0.45, 0.7, 0.04),
    };
    (if start == Start::Afresh { afresh } else { trained }, decay)
}

pub struct Optimiser {
    means: Factors,
    squares: Factors,
    steps: i32,
    start: Start,
    /// If there is one, weights of any other usage stay as they are.
    only: Option<Usage>,
}

impl Optimiser {
    pub fn new(has_network: bool, start: Start, only: Option<Usage>) -> Self {
        Self {
            means: Factors::zeroed(has_network),
            squares: Factors::zeroed(has_network),
            steps: 0,
            start,
            only,
        }
    }

    pub fn step(&mut self, weights: &mut Factors, gradient: &mut Factors, rate: f32) {
        self.steps += 1;
        // The averages start at zero, and this makes up for it.
        let corrected_rate =
            rate * (1.0 - SQUARE_MEMORY.powi(self.steps)).sqrt() / (1.0 - MEAN_MEMORY.powi(self.steps));
        let averages = self.means.parts_mut().zip(self.squares.parts_mut());
        let mut pieces = Vec::new();
        for (((weights, usage), (gradient, _)), ((means, _), (squares, _))) in
            weights.parts_mut().zip(gradient.parts_mut()).zip(averages)
        {
            let length = match usage {
                Usage::Matrix { copies, .. } => weights.len() / copies,
                _ => STEPPED_TOGETHER,
            };
            let averages = means.chunks_mut(length).zip(squares.chunks_mut(length));
            let part = weights.chunks_mut(length).zip(gradient.chunks(length)).zip(averages);
            pieces.extend(part.map(|piece| (usage, piece)));
        }
        pieces.retain(|&(usage, _)| self.only.is_none_or(|only| usage == only));
        pieces.into_par_iter().for_each(|(usage, ((weights, gradient), (means, squares)))| {
            let (pace, decay) = pace_and_decay(usage, self.start);
            let kept = 1.0 - rate * decay;
            if let Usage::Matrix { columns, .. } = usage {
                for (weight, direction) in weights.iter_mut().zip(muon::direction(gradient, means, columns)) {
                    *weight = kept * *weight - pace * rate * direction;
                }
            } else {
                adam(weights, gradient, means, squares, pace * corrected_rate, kept);
            }
        });
    }
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn adam(weights: &mut [f32], gradient: &[f32], means: &mut [f32], squares: &mut [f32], rate: f32, kept: f32) {
    // An unused weight's averages would decay into subnormal numbers, which some CPUs handle very slowly.
    const FLOOR: f32 = 1e-30;
    for (((weight, &gradient), mean), square) in weights.iter_mut().zip(gradient).zip(means).zip(squares) {
        *mean = MEAN_MEMORY * *mean + (1.0 - MEAN_MEMORY) * gradient + FLOOR;
        *square = SQUARE_MEMORY * *square + (1.0 - SQUARE_MEMORY) * gradient * gradient + FLOOR;
        *weight = kept * *weight - rate * *mean / (square.sqrt() + EPSILON);
    }
}
