//! What training lowers, and its gradients with respect to the network's outputs.

use std::f32::consts::LN_2;
use std::iter::Sum;

use serde::Serialize;

use super::sample::{Sample, sigmoid};
use crate::eval::nnue::Output;
use crate::eval::{Score, Swing};

/// How the losses are weighed, by both trainers.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct LossSettings {
    /// The policy's loss beside the eval's. The two share the network, and the eval matters far more to play.
    pub policy_share: f32,
    /// A move counts `base_weight` in the policy's loss, plus `gain_weight` times the expected score by which it beat the
    /// eval. A search loses nothing by pruning one of several equal moves, and everything by pruning a hidden win.
    pub base_weight: f32,
    pub gain_weight: f32,
    pub draw_share: f32,
    pub swing_share: f32,
    /// The largest swing that counts, and the largest eval whose swings are learned, in points.
    pub largest_swing: f32,
    pub lopsided_points: f32,
}

impl Default for LossSettings {
    fn default() -> Self {
        Self {
            policy_share: 0.06,
            base_weight: 0.3,
            gain_weight: 12.0,
            draw_share: 0.05,
            swing_share: 0.03,
            largest_swing: 500.0,
            lopsided_points: 700.0,
        }
    }
}

/// Sums over samples. They are cross-entropies in nats, and for the uncertainty half a Poisson deviance.
#[derive(Clone, Copy, Debug, Default)]
pub struct Loss {
    samples: usize,
    eval: f64,
    policy: f64,
    draw: f64,
    uncertainty: f64,
    /// The samples that have a best move, and those where the policy put it first.
    ranked: usize,
    right: usize,
}

/// Means over the positions of one set.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Measures {
    pub positions: usize,
    pub value_loss: f64,
    pub policy_loss: f64,
    pub draw_loss: f64,
    pub uncertainty_loss: f64,
    /// How often the policy's first move was the best.
    pub accuracy: f64,
}

impl Loss {
    /// Adds a sample, for which the network gave `outputs` and `logits`, and writes their gradients.
    pub(super) fn add(
        &mut self,
        sample: &Sample,
        settings: &LossSettings,
        [outputs, logits]: [&[f32]; 2],
        [of_outputs, of_logits]: [&mut [f32]; 2],
    ) {
        self.samples += 1;
        let mut logistic = |output: Output, target: f32, weight: f32| {
            let logit = outputs[output as usize];
            of_outputs[output as usize] = weight * (sigmoid(logit) - target);
            f64::from(logit.max(0.0) + (-logit.abs()).exp().ln_1p() - target * logit)
        };
        self.eval += logistic(Output::Eval, sample.expected_score, sample.weight);
        self.draw += sample.draw.map_or(0.0, |draw| logistic(Output::Draw, draw, settings.draw_share));

        let eval = outputs[Output::Eval as usize];
        let rise = sample.deeper_points - eval * Score::POINTS_PER_LOGIT;
        if eval.abs() * Score::POINTS_PER_LOGIT < settings.lopsided_points {
            // A Poisson loss makes each swing the mean of its targets.
            for (output, points) in [(Output::Rise, rise), (Output::Fall, -rise)] {
                let target = points.clamp(0.0, settings.largest_swing) / Swing::USUAL_POINTS;
                let swing = outputs[output as usize].exp2();
                of_outputs[output as usize] = settings.swing_share * (swing - target) * LN_2;
                self.uncertainty +=
                    f64::from(swing - target + target * (target.max(f32::MIN_POSITIVE) / swing).ln());
            }
        }

        let Some(best) = sample.best else { return };
        let gain = (sample.expected_score - sigmoid(eval)).max(0.0);
        let weight = settings.policy_share * (settings.base_weight + settings.gain_weight * gain);
        let top = logits.iter().copied().fold(f32::MIN, f32::max);
        // The floor keeps clear of subnormal numbers, which are very slow.
        of_logits.iter_mut().zip(logits).for_each(|(odds, logit)| *odds = (logit - top).max(-40.0).exp2());
        let total: f32 = of_logits.iter().sum();
        of_logits.iter_mut().for_each(|odds| *odds *= weight * LN_2 / total);
        of_logits[best] -= weight * LN_2;
        self.policy += f64::from(total.ln() + (top - logits[best]) * LN_2);
        self.ranked += 1;
        self.right += usize::from(logits[best] == top);
    }

    pub fn means(self) -> Measures {
        let mean = |sum: f64, count: usize| sum / count.max(1) as f64;
        Measures {
            positions: self.samples,
            value_loss: mean(self.eval, self.samples),
            policy_loss: mean(self.policy, self.ranked),
            draw_loss: mean(self.draw, self.samples),
            uncertainty_loss: mean(self.uncertainty, self.samples),
            accuracy: mean(self.right as f64, self.ranked),
        }
    }
}

impl Sum for Loss {
    fn sum<I: Iterator<Item = Self>>(losses: I) -> Self {
        losses.fold(Self::default(), |a, b| Self {
            samples: a.samples + b.samples,
            eval: a.eval + b.eval,
            policy: a.policy + b.policy,
            draw: a.draw + b.draw,
            uncertainty: a.uncertainty + b.uncertainty,
            ranked: a.ranked + b.ranked,
            right: a.right + b.right,
        })
    }
}
