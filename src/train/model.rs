//! The evaluator's numbers in floating point. Values are natural logits, and urges are in bits.

use rand::Rng;

use crate::eval::Score;
use crate::eval::network::{CHANNEL_ONE, HIDDEN, LAYER_ONE, Network, VIEWS};
use crate::eval::table::{LOGIT_UNITS_PER_BIT, Table, VALUE_UNITS_PER_POINT};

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

    /// Random layers, each scaled to keep the size of what passes through it.
    pub fn randomise_layers(&mut self, random: &mut impl Rng) {
        let Some(network) = self.network.as_deref_mut() else { return };
        let layers = [
            (network.hidden.weights.as_flattened_mut(), VIEWS),
            (network.second.weights.as_flattened_mut(), HIDDEN),
            (network.query.weights.as_flattened_mut(), HIDDEN),
            (&mut network.value, HIDDEN),
        ];
        for (weights, inputs) in layers {
            let limit = (3.0 / inputs as f32).sqrt();
            weights.fill_with(|| random.random_range(-limit..limit));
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
    pub fn quantise(&self) -> (Box<Table<i16>>, Option<Box<Network<i16>>>) {
        let value_unit = TABLE_GAIN * Score::POINTS_PER_LOGIT * VALUE_UNITS_PER_POINT as f32;
        let urge_unit = LOGIT_UNITS_PER_BIT as f32;
        let mut table: Box<Table<i16>> = bytemuck::zeroed_box();
        let units: [&[f32]; 3] =
            [&[value_unit, value_unit, urge_unit, urge_unit], &[value_unit], &[urge_unit]];
        for ((integers, floats), units) in table.parts_mut().into_iter().zip(self.table.parts()).zip(units) {
            round(integers, floats, units);
        }
        let network = self.network.as_deref().map(|floats| {
            let mut network: Box<Network<i16>> = bytemuck::zeroed_box();
            for (index, (integers, floats)) in network.parts_mut().into_iter().zip(floats.parts()).enumerate()
            {
                let unit =
                    if index < Network::<f32>::CHANNEL_PARTS { CHANNEL_ONE.into() } else { LAYER_ONE as f32 };
                round(integers, floats, &[unit]);
            }
            network
        });
        (table, network)
    }
}

/// `units` repeats for as long as it is needed.
fn round(integers: &mut [i16], floats: &[f32], units: &[f32]) {
    for ((integer, float), unit) in integers.iter_mut().zip(floats).zip(units.iter().cycle()) {
        *integer = (float * unit).round() as i16;
    }
}

/// Adds `factor` times `source` to `target`.
#[inline(always)]
pub fn add_scaled(target: &mut [f32], factor: f32, source: &[f32]) {
    target.iter_mut().zip(source).for_each(|(target, source)| *target += factor * source);
}
