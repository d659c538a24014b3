//! One sample's way through the model, forwards to the loss and backwards to the gradient.
//!
//! Everything is inlined into [`run`], which is compiled for each width of vector. Sums are taken in a fixed order,
//! so every width gives the same numbers.

use std::f32::consts::LN_2;
use std::ops::AddAssign;

use multiversion::multiversion;

use super::algebra::{
    add_product, add_scaled, backward_layer, backward_product, dot, forward_layer, plus, where_active,
};
use super::features::Features;
use super::model::{Model, TABLE_GAIN};
use super::sample::Sample;
use crate::eval::network::{FEATURES, HIDDEN, Network};
use crate::eval::table::{ATTACK, DEFENCE, MOVING, Table, WAITING};

/// The policy's loss is much larger than the value's, and would crowd it out of the channels that they share.
pub const POLICY_SHARE: f32 = 0.3;

/// Cross-entropies in nats, summed over samples.
#[derive(Clone, Copy, Debug, Default)]
pub struct Loss {
    pub value: f64,
    pub policy: f64,
    pub samples: usize,
    /// The samples that have a best move, and those among them where the policy ranks it first.
    pub ranked: usize,
    pub ranked_first: usize,
}

impl AddAssign for Loss {
    fn add_assign(&mut self, other: Self) {
        self.value += other.value;
        self.policy += other.policy;
        self.samples += other.samples;
        self.ranked += other.ranked;
        self.ranked_first += other.ranked_first;
    }
}

/// The loss of `samples`. Its gradient is added to `gradient`, if there is one.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
pub fn run(model: &Model, samples: &[Sample], mut gradient: Option<&mut Model>) -> Loss {
    let (mut pass, mut loss) = (Pass::new(), Loss::default());
    for sample in samples {
        pass.forward(model, sample);
        loss += pass.replace_outputs_by_slopes(sample);
        if let Some(gradient) = &mut gradient {
            pass.backward_table(&mut gradient.table, sample);
            if let (Some(network), Some(gradient)) = (&model.network, &mut gradient.network) {
                pass.backward_network(network, gradient, sample);
            }
        }
    }
    loss
}

/// The outputs of each stage.
pub struct Pass {
    pub value: f32,
    /// The moves' logits, in bits.
    pub logits: Vec<f32>,
    features: Features,
    sums: [f32; FEATURES],
    pub hidden: [f32; HIDDEN],
    second: [f32; HIDDEN],
    query: [f32; FEATURES],
}

impl Pass {
    pub fn new() -> Self {
        let (features, hidden) = ([0.0; FEATURES], [0.0; HIDDEN]);
        Self {
            value: 0.0,
            logits: Vec::new(),
            features: Features::default(),
            sums: features,
            hidden,
            second: hidden,
            query: features,
        }
    }

    #[inline(always)]
    pub fn forward(&mut self, model: &Model, sample: &Sample) {
        self.forward_table(&model.table, sample);
        if let Some(network) = &model.network {
            self.forward_network(network, sample);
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

    #[inline(always)]
    fn forward_network(&mut self, network: &Network<f32>, sample: &Sample) {
        self.features.forward(network, sample);
        let sums = self.features.of_board();
        self.sums = sums;
        let role = sample.roles[0] as usize;
        let mut hidden = forward_layer(&network.hidden, &sums);
        hidden = add_product(plus(hidden, network.roles[role]), &network.role_weights[role], &sums);
        add_scaled(&mut hidden, 1.0, &network.tensions[sample.tension]);
        self.hidden = hidden.map(|unit| unit.max(0.0));
        self.second = forward_layer(&network.second, &self.hidden).map(|unit| unit.max(0.0));
        self.value += dot(&self.second, &network.value);
        self.query = forward_layer(&network.query, &self.hidden);
        for (index, logit) in self.logits.iter_mut().enumerate() {
            *logit += dot(&self.features.of_move(sample, index), &self.query);
        }
    }

    /// Returns the loss, and leaves its slope with respect to each output in that output's place.
    #[inline(always)]
    fn replace_outputs_by_slopes(&mut self, sample: &Sample) -> Loss {
        let softplus = self.value.max(0.0) + (-self.value.abs()).exp().ln_1p();
        let mut loss = Loss {
            value: (softplus - sample.winning_chance * self.value).into(),
            samples: 1,
            ..Loss::default()
        };
        self.value = (self.value - softplus).exp() - sample.winning_chance;
        let Some(best) = sample.best else {
            self.logits.clear();
            return loss;
        };
        let largest = self.logits.iter().copied().fold(f32::MIN, f32::max);
        let shortfall = largest - self.logits[best];
        let is_first = self.logits.iter().filter(|&&logit| logit >= self.logits[best]).count() == 1;
        self.logits.iter_mut().for_each(|logit| *logit = (*logit - largest).max(-40.0).exp2());
        let total: f32 = self.logits.iter().sum();
        self.logits.iter_mut().for_each(|odds| *odds *= POLICY_SHARE * LN_2 / total);
        self.logits[best] -= POLICY_SHARE * LN_2;
        (loss.policy, loss.ranked, loss.ranked_first) =
            ((total.ln() + shortfall * LN_2).into(), 1, usize::from(is_first));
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

    #[inline(always)]
    fn backward_network(&mut self, network: &Network<f32>, gradient: &mut Network<f32>, sample: &Sample) {
        let mut query_slopes = [0.0; FEATURES];
        for (index, &slope) in self.logits.iter().enumerate() {
            add_scaled(&mut query_slopes, slope, &self.features.of_move(sample, index));
        }
        add_scaled(&mut gradient.value, self.value, &self.second);
        let second_slopes = where_active(network.value.map(|weight| weight * self.value), &self.second);
        let mut hidden_slopes =
            backward_layer(&network.second, &mut gradient.second, &self.hidden, &second_slopes);
        add_scaled(
            &mut hidden_slopes,
            1.0,
            &backward_layer(&network.query, &mut gradient.query, &self.hidden, &query_slopes),
        );
        let hidden_slopes = where_active(hidden_slopes, &self.hidden);
        let role = sample.roles[0] as usize;
        add_scaled(&mut gradient.roles[role], 1.0, &hidden_slopes);
        add_scaled(&mut gradient.tensions[sample.tension], 1.0, &hidden_slopes);
        let sum_slopes = plus(
            backward_layer(&network.hidden, &mut gradient.hidden, &self.sums, &hidden_slopes),
            backward_product(
                &network.role_weights[role],
                &mut gradient.role_weights[role],
                &self.sums,
                &hidden_slopes,
            ),
        );
        self.features.backward(gradient, sample, sum_slopes, (&self.logits, self.query));
    }
}
