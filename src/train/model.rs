//! The evaluator's numbers in floating point. Values are natural logits, and the policy's are in bits.

use std::iter;

use rand::Rng;

use crate::eval::network::{CHANNEL_ONE, HIDDEN, HIDDEN_INPUTS, LAYER_ONE, Layer, Network};
use crate::eval::table::{LOGIT_UNITS_PER_BIT, MOVING, Table, VALUE_UNITS_PER_POINT, WAITING};
use crate::eval::{Score, Weights};

/// Table values are summed by the hundred, so they are scaled down to learn at the same rate as the rest.
pub const TABLE_GAIN: f32 = 1.0 / 16.0;

/// Weights, or anything else with a number for each weight, such as a gradient.
pub struct Model {
    pub table: Box<Table<f32>>,
    pub network: Option<Box<Network<f32>>>,
}

impl Model {
    pub fn zeroed(has_network: bool) -> Self {
        Self { table: bytemuck::zeroed_box(), network: has_network.then(bytemuck::zeroed_box) }
    }

    /// Random layers, each scaled to the number of its inputs.
    pub fn randomise_layers(&mut self, random: &mut impl Rng) {
        let Some(network) = self.network.as_deref_mut() else { return };
        // A unit that starts below zero may never learn.
        network.hidden.biases.fill(0.25);
        network.second.biases.fill(0.25);
        let layers = [
            (network.hidden.weights.as_flattened_mut(), HIDDEN_INPUTS),
            (network.second.weights.as_flattened_mut(), HIDDEN),
            (network.query.weights.as_flattened_mut(), HIDDEN),
            (&mut network.value, HIDDEN),
        ];
        for (weights, inputs) in layers {
            let limit = (1.0 / inputs as f32).sqrt();
            weights.fill_with(|| random.random_range(-limit..limit));
        }
    }

    /// Have any weights been learned for segments?
    pub fn has_segments(&self) -> bool {
        let rows = self.network.iter().flat_map(|network| network.segment_rows.as_flattened());
        rows.flatten().any(|&weight| weight != 0.0)
    }

    /// Zeroes every number that an output other than the policy depends on.
    pub fn keep_only_policy(&mut self) {
        self.table.tempo.fill(0.0);
        for entry in self.table.entries.as_flattened_mut() {
            (entry[MOVING], entry[WAITING]) = (0.0, 0.0);
        }
        if let Some(network) = self.network.as_deref_mut() {
            let Layer { weights, biases } = network.query;
            bytemuck::write_zeroes(network);
            network.query = Layer { weights, biases };
        }
    }

    pub fn parts(&self) -> impl Iterator<Item = &[f32]> {
        self.table.parts().into_iter().chain(self.network.as_deref().into_iter().flat_map(Network::parts))
    }

    pub fn parts_mut(&mut self) -> impl Iterator<Item = &mut [f32]> {
        self.table
            .parts_mut()
            .into_iter()
            .chain(self.network.as_deref_mut().into_iter().flat_map(Network::parts_mut))
    }

    /// The numbers as the engine uses them.
    pub fn quantise(&self) -> Weights {
        let mut table: Box<Table<i16>> = bytemuck::zeroed_box();
        let mut network: Option<Box<Network<i16>>> = self.network.is_some().then(bytemuck::zeroed_box);
        let parts = table
            .parts_mut()
            .into_iter()
            .chain(network.as_deref_mut().into_iter().flat_map(Network::parts_mut));
        for ((integers, floats), units) in parts.zip(self.parts()).zip(units()) {
            for ((integer, float), unit) in integers.iter_mut().zip(floats).zip(units.iter().cycle()) {
                *integer = (float * unit).round() as i16;
            }
        }
        Weights::new(table, network)
    }

    /// The inverse of [`quantise`](Self::quantise), for as many parts as both have.
    pub fn copy_from(&mut self, weights: &Weights) {
        for ((floats, integers), units) in self.parts_mut().zip(weights.parts()).zip(units()) {
            for ((float, &integer), unit) in floats.iter_mut().zip(integers).zip(units.iter().cycle()) {
                *float = f32::from(integer) / unit;
            }
        }
    }
}

/// For each part, the integers that stand for 1. They repeat along the part.
fn units() -> impl Iterator<Item = &'static [f32]> {
    const VALUE: f32 = TABLE_GAIN * Score::POINTS_PER_LOGIT * VALUE_UNITS_PER_POINT as f32;
    const LOGIT: f32 = LOGIT_UNITS_PER_BIT as f32;
    let table: [&[f32]; 3] = [&[VALUE, VALUE, LOGIT, LOGIT], &[VALUE], &[LOGIT]];
    let channels = iter::repeat_n::<&[f32]>(&[CHANNEL_ONE as f32], Network::<f32>::CHANNEL_PARTS);
    table.into_iter().chain(channels).chain(iter::repeat::<&[f32]>(&[LAYER_ONE as f32]))
}
