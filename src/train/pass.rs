//! One sample's way through the model, forwards to the loss and backwards to the gradient.
//!
//! Everything is inlined into [`run`], which is compiled for each width of vector. Sums are taken in a fixed order,
//! so every width gives the same numbers.

use std::f32::consts::LN_2;
use std::ops::AddAssign;

use multiversion::multiversion;

use super::model::{Model, TABLE_GAIN};
use super::network::Activations;
use super::sample::Sample;
use crate::eval::table::{ATTACK, DEFENCE, MOVING, Table, WAITING};
use crate::eval::{Score, Swing};

/// The search does not use the chance of a draw, so it should cost the value little.
pub const DRAW_SHARE: f32 = 0.1;
/// The uncertainty's slopes are about ten times the value's. With this share it shapes the layers, and costs the value little.
pub const UNCERTAINTY_SHARE: f32 = 0.04;
/// A swing counts as no more than this many points, since a forced win has no distance.
const WIDEST_SWING: f32 = 500.0;
/// Uncertainty is learned only from values within this many points of even. Beyond, it decides nothing.
const UNDECIDED: f32 = 700.0;
/// Under [`Emphasis::Gain`], a move that raises the winning chance by this much has the weight 1.
const USUAL_GAIN: f32 = 1.0 / 15.0;

/// How the policy's loss counts.
#[derive(Clone, Copy, Debug)]
pub struct PolicyLoss {
    /// Its weight beside the value's. It is much the larger, and would crowd the value out of the channels that they share.
    pub share: f32,
    pub emphasis: Emphasis,
}

/// How much each of the search's moves counts in the policy's loss.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Emphasis {
    /// All count alike, so the policy learns which move is likely to be played.
    Even,
    /// A move counts by how far its score beat the value, so the policy learns which move is costly to overlook.
    ///
    /// A search loses nothing by pruning one of several equal moves, and everything by pruning a hidden win.
    Gain,
}

impl Emphasis {
    /// The weight of a move with `score`, where the model gives the winning chance `expected`. It has no gradient.
    #[inline(always)]
    fn weight(self, score: Score, expected: f32) -> f32 {
        match self {
            Self::Even => 1.0,
            Self::Gain => (score.winning_chance() as f32 - expected).max(0.0) / USUAL_GAIN,
        }
    }
}

/// Sums over samples. They are cross-entropies in nats, and for the uncertainty half a Poisson deviance.
#[derive(Clone, Copy, Debug, Default)]
pub struct Loss {
    pub value: f64,
    pub policy: f64,
    pub draw: f64,
    pub uncertainty: f64,
    pub samples: usize,
    /// The samples whose game has a result.
    pub ended: usize,
    /// The samples that teach uncertainty.
    pub undecided: usize,
    /// The samples that have a best move, and those among them where the policy ranks it first.
    pub ranked: usize,
    pub ranked_first: usize,
    /// The weights of those samples in `policy`.
    pub policy_weight: f64,
}

impl AddAssign for Loss {
    fn add_assign(&mut self, other: Self) {
        self.value += other.value;
        self.policy += other.policy;
        self.draw += other.draw;
        self.uncertainty += other.uncertainty;
        self.undecided += other.undecided;
        self.samples += other.samples;
        self.ended += other.ended;
        self.ranked += other.ranked;
        self.ranked_first += other.ranked_first;
        self.policy_weight += other.policy_weight;
    }
}

/// The loss of `samples`. Its gradient is added to `gradient`, if there is one.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
pub fn run(model: &Model, samples: &[Sample], policy: PolicyLoss, mut gradient: Option<&mut Model>) -> Loss {
    let (mut activations, mut outputs, mut loss) = (Activations::new(), Outputs::default(), Loss::default());
    for sample in samples {
        outputs.forward(model, sample, &mut activations);
        loss += outputs.replace_by_slopes(sample, policy);
        if let Some(gradient) = &mut gradient {
            outputs.backward_table(&mut gradient.table, sample);
            if let (Some(network), Some(gradient)) = (&model.network, &mut gradient.network) {
                activations.backward(network, gradient, sample, &outputs);
            }
        }
    }
    loss
}

/// What the model says of a sample, or the slopes of the loss for that.
#[derive(Default)]
pub struct Outputs {
    /// Natural logits. Only a network has the second.
    pub value: f32,
    pub draw: Option<f32>,
    /// The value's rise and fall, in doublings of the usual swing. Only a network has them.
    pub swings: Option<[f32; 2]>,
    /// The moves' logits, in bits.
    pub logits: Vec<f32>,
}

impl Outputs {
    #[inline(always)]
    pub fn forward(&mut self, model: &Model, sample: &Sample, activations: &mut Activations) {
        self.forward_table(&model.table, sample);
        if let Some(network) = &model.network {
            activations.forward(network, sample, self);
        }
    }

    #[inline(always)]
    fn forward_table(&mut self, table: &Table<f32>, sample: &Sample) {
        let [ours, theirs] = sample.roles.map(|role| &table.entries[role as usize]);
        let mut value = table.tempo[sample.roles[0] as usize];
        self.logits.clear();
        for (index, cell) in sample.cells.iter().enumerate() {
            let (ours, theirs) = (ours[usize::from(cell.combos[0])], theirs[usize::from(cell.combos[1])]);
            value += ours[MOVING] - theirs[WAITING];
            if index < sample.moves {
                let near = |age: usize| table.nearness[age][usize::from(cell.nearness[age])];
                self.logits.push(ours[ATTACK] + theirs[DEFENCE] + near(0) + near(1));
            }
        }
        self.value = TABLE_GAIN * value;
    }

    /// Returns the loss, and leaves its slope with respect to each output in that output's place.
    #[inline(always)]
    fn replace_by_slopes(&mut self, sample: &Sample, policy: PolicyLoss) -> Loss {
        let mut loss = Loss { samples: 1, ..Loss::default() };
        let value = self.value * Score::POINTS_PER_LOGIT;
        let weight = policy.emphasis.weight(sample.score, 1.0 / (1.0 + (-self.value).exp()));
        self.swings = self.swings.filter(|_| value.abs() < UNDECIDED).map(|[rise, fall]| {
            let error = sample.score.points() as f32 - value;
            let [rise, fall] = [deviance(rise, error), deviance(fall, -error)];
            (loss.uncertainty, loss.undecided) = (rise.0 + fall.0, 1);
            [rise.1, fall.1].map(|slope| UNCERTAINTY_SHARE * slope)
        });
        (loss.value, self.value) = cross_entropy(self.value, sample.winning_chance);
        self.draw = self.draw.zip(sample.is_drawn).map(|(logit, is_drawn)| {
            let (entropy, slope) = cross_entropy(logit, f32::from(is_drawn));
            (loss.draw, loss.ended) = (entropy, 1);
            DRAW_SHARE * slope
        });
        let Some(best) = sample.best else {
            self.logits.clear();
            return loss;
        };
        let largest = self.logits.iter().copied().fold(f32::MIN, f32::max);
        let shortfall = largest - self.logits[best];
        let is_first = self.logits.iter().filter(|&&logit| logit >= self.logits[best]).count() == 1;
        self.logits.iter_mut().for_each(|logit| *logit = (*logit - largest).max(-40.0).exp2());
        let total: f32 = self.logits.iter().sum();
        let share = weight * policy.share * LN_2;
        self.logits.iter_mut().for_each(|odds| *odds *= share / total);
        self.logits[best] -= share;
        (loss.policy, loss.policy_weight) =
            ((weight * (total.ln() + shortfall * LN_2)).into(), weight.into());
        (loss.ranked, loss.ranked_first) = (1, usize::from(is_first));
        loss
    }

    #[inline(always)]
    fn backward_table(&self, gradient: &mut Table<f32>, sample: &Sample) {
        let ([us, them], slope) = (sample.roles.map(|role| role as usize), TABLE_GAIN * self.value);
        gradient.tempo[us] += slope;
        for cell in &sample.cells {
            gradient.entries[us][usize::from(cell.combos[0])][MOVING] += slope;
            gradient.entries[them][usize::from(cell.combos[1])][WAITING] -= slope;
        }
        for (cell, slope) in sample.cells.iter().zip(&self.logits) {
            gradient.entries[us][usize::from(cell.combos[0])][ATTACK] += slope;
            gradient.entries[them][usize::from(cell.combos[1])][DEFENCE] += slope;
            (0..2).for_each(|age| gradient.nearness[age][usize::from(cell.nearness[age])] += slope);
        }
    }
}

/// The loss of a `logit` against a chance, and its slope.
#[inline(always)]
fn cross_entropy(logit: f32, chance: f32) -> (f64, f32) {
    let softplus = logit.max(0.0) + (-logit.abs()).exp().ln_1p();
    ((softplus - chance * logit).into(), (logit - softplus).exp() - chance)
}

/// The loss of a `swing` against an `error` in points, and its slope. It is least at the mean of the positive errors.
#[inline(always)]
fn deviance(swing: f32, error: f32) -> (f64, f32) {
    let seen = error.clamp(f32::EPSILON, WIDEST_SWING) / Swing::USUAL_POINTS;
    // The limit keeps the slope finite while the weights are still wild.
    let expected = swing.min((2.0 * WIDEST_SWING / Swing::USUAL_POINTS).log2()).exp2();
    ((expected - seen + seen * (seen.ln() - swing * LN_2)).into(), (expected - seen) * LN_2)
}
