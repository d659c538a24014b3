//! The network's layers, from the sums over the board to the value, its uncertainty and the policy's query.

use super::accumulator::Features;
use super::kernels::PackedLayer;
use super::lanes::dot;
use super::parameters::{
    BANK, FEATURES, HIDDEN, HIDDEN_INPUTS, LAYER_ONE, Layer, Network, SEGMENT_FEATURES, THREAT_BUCKETS,
    threat_bucket,
};
use crate::eval::table::Role;
use crate::eval::{Score, Swing, Uncertainty};
use crate::game::Colour;
use crate::threats::Board;

pub struct Head {
    /// The hidden layer for each role.
    hidden: [PackedLayer<{ HIDDEN_INPUTS / 2 }, HIDDEN>; Role::COUNT],
    /// The hidden layer's whole biases, by role and threat bucket.
    contexts: [[[i16; HIDDEN]; THREAT_BUCKETS]; Role::COUNT],
    second: PackedLayer<{ HIDDEN / 2 }, HIDDEN>,
    value: [i16; HIDDEN],
    /// The weights and the bias, if they have been learned.
    draw: Option<([i16; HIDDEN], i16)>,
    /// The weights and the bias of the rise, and of the fall.
    swings: [([i16; HIDDEN], i16); 2],
    query: PackedLayer<{ HIDDEN / 2 }, FEATURES>,
}

impl Head {
    pub fn new(network: &Network<i16>) -> Self {
        let sum =
            |a: [i16; HIDDEN], b: [i16; HIDDEN]| std::array::from_fn(|unit| a[unit].saturating_add(b[unit]));
        let Layer { weights, biases } = network.hidden;
        Self {
            hidden: network.role_weights.map(|own| {
                let weights: [_; HIDDEN_INPUTS] =
                    std::array::from_fn(|input| sum(weights[input], own[input]));
                PackedLayer::new(&Layer { weights, biases })
            }),
            contexts: network.roles.map(|role| {
                network.threat_buckets.map(|threat_bucket| sum(sum(biases, role), threat_bucket))
            }),
            second: PackedLayer::new(&network.second),
            value: network.value,
            draw: (network.draw != [0; HIDDEN]).then_some((network.draw, network.draw_bias[0])),
            swings: [0, 1].map(|way| (network.swings[way], network.swing_biases[way])),
            query: PackedLayer::new(&network.query),
        }
    }

    pub fn hidden<const WORDS: usize>(
        &self,
        board: &Board<WORDS>,
        mut features: Features,
        of_segments: [i16; SEGMENT_FEATURES],
    ) -> [i16; HIDDEN] {
        exchange_views_for(board.turn(), &mut features.0);
        let mut inputs = [0; HIDDEN_INPUTS];
        inputs[..FEATURES].copy_from_slice(&features.0);
        inputs[FEATURES..].copy_from_slice(&of_segments);
        let role = Role::of(board.rule(), board.turn()) as usize;
        self.hidden[role].apply(&inputs, &self.contexts[role][threat_bucket(board)], 0)
    }

    /// The network's share of the value, in points, and the value's uncertainty.
    pub fn appraise(&self, hidden: &[i16; HIDDEN]) -> (i32, Uncertainty) {
        let second = self.second.apply(hidden, &self.second.biases, 0);
        let [rise, fall] = self.swings.each_ref().map(|(weights, bias)| {
            Swing::new(
                (dot(&second, weights) / LAYER_ONE + i32::from(*bias)) / (LAYER_ONE / Swing::UNITS_PER_BIT),
            )
        });
        let points = dot(&second, &self.value) / LAYER_ONE * Score::POINTS_PER_LOGIT as i32 / LAYER_ONE;
        (points, Uncertainty { rise, fall })
    }

    /// In natural units.
    pub fn draw_logit(&self, hidden: &[i16; HIDDEN]) -> Option<f64> {
        let (weights, bias) = self.draw.as_ref()?;
        let second = self.second.apply(hidden, &self.second.biases, 0);
        Some(f64::from(dot(&second, weights) / LAYER_ONE + i32::from(*bias)) / f64::from(LAYER_ONE))
    }

    /// What the policy looks for in a cell, with Black's view first as in the cells.
    pub fn query(&self, hidden: &[i16; HIDDEN], turn: Colour) -> [i16; FEATURES] {
        let mut query = self.query.apply(hidden, &self.query.biases, i16::MIN);
        exchange_views_for(turn, &mut query);
        query
    }
}

/// Converts between having Black's view first and having the view of `turn` first.
fn exchange_views_for(turn: Colour, features: &mut [i16; FEATURES]) {
    if turn == Colour::White {
        for views in features.as_chunks_mut::<BANK>().0.as_chunks_mut::<2>().0 {
            views.swap(0, 1);
        }
    }
}
