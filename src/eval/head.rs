//! The network's layers, from the sums over the board to the value and the policy's query.

use super::Score;
use super::accumulator::Channels;
use super::kernels::PackedLayer;
use super::network::{CHANNELS, HIDDEN, LAYER_ONE, Layer, Network, TENSIONS, VIEWS, tension};
use super::table::Role;
use crate::game::Colour;
use crate::threats::Board;

pub struct Head {
    /// The hidden layer for each role.
    hidden: [PackedLayer<CHANNELS, HIDDEN>; Role::COUNT],
    /// The hidden layer's whole biases, by role and tension.
    contexts: [[[i16; HIDDEN]; TENSIONS]; Role::COUNT],
    second: PackedLayer<{ HIDDEN / 2 }, HIDDEN>,
    value: [i16; HIDDEN],
    query: PackedLayer<{ HIDDEN / 2 }, VIEWS>,
}

impl Head {
    pub fn new(network: &Network<i16>) -> Self {
        let sum =
            |a: [i16; HIDDEN], b: [i16; HIDDEN]| std::array::from_fn(|unit| a[unit].saturating_add(b[unit]));
        let Layer { weights, biases } = network.hidden;
        Self {
            hidden: network.role_weights.map(|own| {
                let weights: [_; VIEWS] = std::array::from_fn(|input| sum(weights[input], own[input]));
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

    pub fn hidden<const WORDS: usize>(&self, board: &Board<WORDS>, sums: &Channels) -> [i16; HIDDEN] {
        // The sums are unsigned, and pass 32767 only on absurd boards.
        let mut inputs = sums.0.map(|sum| if sum < 0 { i16::MAX } else { sum });
        exchange_views_for(board.turn(), &mut inputs);
        let role = Role::of(board.rule(), board.turn()) as usize;
        self.hidden[role].apply(&inputs, &self.contexts[role][tension(board)], 0)
    }

    /// The network's share of the value, in points.
    pub fn value(&self, hidden: &[i16; HIDDEN]) -> i32 {
        let second = self.second.apply(hidden, &self.second.biases, 0);
        dot(&second, &self.value) / LAYER_ONE * Score::POINTS_PER_LOGIT as i32 / LAYER_ONE
    }

    /// What the policy looks for in a cell, with Black's view first as in the cells.
    pub fn query(&self, hidden: &[i16; HIDDEN], turn: Colour) -> [i16; VIEWS] {
        let mut query = self.query.apply(hidden, &self.query.biases, i16::MIN);
        exchange_views_for(turn, &mut query);
        query
    }
}

/// Converts between having Black's view first and having the view of `turn` first.
fn exchange_views_for(turn: Colour, views: &mut [i16; VIEWS]) {
    if turn == Colour::White {
        let (black, white) = views.split_at_mut(CHANNELS);
        black.swap_with_slice(white);
    }
}

#[inline(always)]
pub fn dot<const LENGTH: usize>(a: &[i16; LENGTH], b: &[i16; LENGTH]) -> i32 {
    a.iter().zip(b).fold(0, |sum: i32, (&a, &b)| sum.wrapping_add(i32::from(a) * i32::from(b)))
}
