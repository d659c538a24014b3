//! The network's layers, from the sums over the board to the value and the policy's query.

use super::Score;
use super::accumulator::Features;
use super::kernels::PackedLayer;
use super::lanes::dot;
use super::network::{BANK, FEATURES, HIDDEN, LAYER_ONE, Layer, Network, TENSIONS, tension};
use super::table::Role;
use crate::game::Colour;
use crate::threats::Board;

pub struct Head {
    /// The hidden layer for each role.
    hidden: [PackedLayer<{ FEATURES / 2 }, HIDDEN>; Role::COUNT],
    /// The hidden layer's whole biases, by role and tension.
    contexts: [[[i16; HIDDEN]; TENSIONS]; Role::COUNT],
    second: PackedLayer<{ HIDDEN / 2 }, HIDDEN>,
    value: [i16; HIDDEN],
    query: PackedLayer<{ HIDDEN / 2 }, FEATURES>,
}

impl Head {
    pub fn new(network: &Network<i16>) -> Self {
        let sum =
            |a: [i16; HIDDEN], b: [i16; HIDDEN]| std::array::from_fn(|unit| a[unit].saturating_add(b[unit]));
        let Layer { weights, biases } = network.hidden;
        Self {
            hidden: network.role_weights.map(|own| {
                let weights: [_; FEATURES] = std::array::from_fn(|input| sum(weights[input], own[input]));
                PackedLayer::new(&Layer { weights, biases })
            }),
            contexts: network
                .roles
                .map(|role| network.tensions.map(|tension| sum(sum(biases, role), tension))),
            second: PackedLayer::new(&network.second),
            value: network.value,
            query: PackedLayer::new(&network.query),
        }
    }

    pub fn hidden<const WORDS: usize>(&self, board: &Board<WORDS>, mut inputs: Features) -> [i16; HIDDEN] {
        exchange_views_for(board.turn(), &mut inputs.0);
        let role = Role::of(board.rule(), board.turn()) as usize;
        self.hidden[role].apply(&inputs.0, &self.contexts[role][tension(board)], 0)
    }

    /// The network's share of the value, in points.
    pub fn value(&self, hidden: &[i16; HIDDEN]) -> i32 {
        let second = self.second.apply(hidden, &self.second.biases, 0);
        dot(&second, &self.value) / LAYER_ONE * Score::POINTS_PER_LOGIT as i32 / LAYER_ONE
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
